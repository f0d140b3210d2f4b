"""A certificate as parts or as erasure-coded shares, and how receivers put it together again.

Nothing can be verified before the certificate is whole, so anyone can send false ones. Hashes keep
those apart from the true: a part ends with the hash of the next, and a share with its path in a
Merkle tree over all the shares.
"""

from collections.abc import Callable, Iterator
from itertools import count

import numpy as np
from msgspec import Struct, field

from pqv2x._native import UncheckedBuffers
from pqv2x.crypto import Work, erasure
from pqv2x.crypto.hashes import sha256
from pqv2x.crypto.meter import Operation
from pqv2x.seam import Integers, Stations
from pqv2x.security.message import CertificatePart

HASH_BYTES = 16
MAX_PARTS = 32  # and the most shares that a certificate may need
# Of parts, shares and held messages at one receiver, which drops the oldest first. To push out a
# true one, an attacker must fill a 6 Mbit/s channel for 9 s, which would jam it anyway.
BUFFER_BYTES = 8 * 2**20
ITEM_BYTES = 64  # counted beside each one's own bytes, so that empty ones fill the buffer too
_LENGTH_BYTES = 4
_SHARES_PER_NEEDED = 4  # at least, so that a receiver with heavy loss seldom hears one twice
_HASH_BLOCK_BYTES = 64
_HASH, _DECODE = [Operation("SHA-256", "hash")], [Operation("Reed-Solomon", "decode")]


def cut_parts(data: bytes, size_bytes: int) -> list[CertificatePart]:
    """Each has `size_bytes` of the data, and all but the last the hash of the next."""
    starts = range(0, len(data), size_bytes)
    parts, link = [], b""
    for number, at in reversed(list(enumerate(starts))):
        parts.append(CertificatePart(number, len(starts), data[at : at + size_bytes] + link))
        link = _hash(parts[-1].data)
    return parts[::-1]


def cut_shares(data: bytes, needed: int) -> list[CertificatePart]:
    """Any `needed` of them rebuild the data."""
    depth = _depth(needed)
    total = 2**depth
    shares = erasure.encode(len(data).to_bytes(_LENGTH_BYTES) + data, needed, total)
    nodes = [b""] * total + [_node(total + n, share) for n, share in enumerate(shares)]
    for n in range(total - 1, 1, -1):
        nodes[n] = _node(n, nodes[2 * n] + nodes[2 * n + 1])
    paths = ([nodes[((total + n) >> up) ^ 1] for up in range(depth)] for n in range(total))
    return [CertificatePart(n, total, shares[n] + b"".join(p), needed) for n, p in enumerate(paths)]


def share_bytes(data_bytes: int, needed: int) -> int:
    """With its path."""
    return -(-(_LENGTH_BYTES + data_bytes) // needed) + HASH_BYTES * _depth(needed)


def _depth(needed: int) -> int:
    return (_SHARES_PER_NEEDED * needed - 1).bit_length()


def _hash(data: bytes) -> bytes:
    return sha256(data)[:HASH_BYTES]


def _node(number: int, data: bytes) -> bytes:
    """Node 1 is the root, and the children of node n are 2n and 2n + 1."""
    return _hash(bytes([number]) + data)


def _is_well_formed(part: CertificatePart) -> bool:
    if not part.needed:
        return part.number < part.total <= MAX_PARTS
    depth = _depth(part.needed)
    is_in_tree = part.needed <= MAX_PARTS and part.number < part.total == 2**depth
    return is_in_tree and len(part.data) > depth * HASH_BYTES


class _Heard(Struct):
    """One part or share, at whichever receivers have it."""

    item: int  # its number in their buffers
    number: int
    content: bytes
    # A part's own hash and the next part's, or the root that a share's path reaches. Each is
    # joined to the signer's digest and the numbers, so that nothing else can have the same name.
    name: tuple[object, ...]
    next_name: tuple[object, ...] | None = None
    heard_ns: int = 0


class _Index(Struct):
    """By name: the part that has it, or the shares under it; and the parts that lead to it."""

    named: dict[object, list[_Heard]] = field(default_factory=dict)
    before: dict[object, list[_Heard]] = field(default_factory=dict)

    def add(self, heard: _Heard) -> None:
        self.named.setdefault(heard.name, []).append(heard)
        if heard.next_name:
            self.before.setdefault(heard.next_name, []).append(heard)

    def chains_through(self, heard: _Heard) -> list[list[_Heard]]:
        """Each whole run of parts. A part has only one successor, but false ones can precede it."""
        rest = [heard]
        while name := rest[-1].next_name:
            if name not in self.named:
                return []
            rest += self.named[name]
        chains = [rest]
        for _ in range(heard.number):
            chains = [[one, *each] for each in chains for one in self.before.get(each[0].name, ())]
        return chains


Check = Callable[[Stations, bytes], Stations]
"""These receivers have rebuilt those bytes. Returns the ones that find them true."""


class PartStore:
    """One object serves all receivers. Each has only what it heard itself, within its own limit."""

    def __init__(
        self, charge: Callable[[Stations, Work, Integers | None, bool], object] | None = None
    ) -> None:
        self._charge = charge
        self.buffers, self.items = UncheckedBuffers(BUFFER_BYTES), count()
        self._heard: dict[tuple[bytes, CertificatePart], _Heard] = {}
        self._index = _Index()

    def hear(
        self, digest: bytes, part: CertificatePart, stations: Stations, now_ns: int, check: Check
    ) -> None:
        """At stations that lack what the signer with this digest is sending."""
        if not (len(stations) and _is_well_formed(part)):
            return
        if (heard := self._heard.get((digest, part))) is None:
            heard = self._heard[digest, part] = self._read(digest, part)
            self._index.add(heard)
        heard.heard_ns = now_ns
        self.buffers.keep(stations, heard.item, ITEM_BYTES + len(part.data), now_ns)
        self._charge_hashing(stations, len(part.data), _depth(part.needed) if part.needed else 0)
        if part.needed:
            self._decode(self._index.named[heard.name], part, stations, check)
            return
        for chain in self._index.chains_through(heard):
            items = [each.item for each in chain]
            if len(complete := self.buffers.having(stations, items, len(items))):
                data = b"".join(each.content for each in chain)
                self._charge_hashing(complete, len(data))
                self.buffers.remove(check(complete, data), items)
                # The others keep the later parts, which may be true though the first was not.
                self.buffers.remove(complete, items[:1])

    def forget_silent(self, since_ns: int) -> None:
        self.buffers.forget_before(since_ns)
        self._heard = {key: each for key, each in self._heard.items() if each.heard_ns >= since_ns}
        self._index = _Index()
        for heard in self._heard.values():
            self._index.add(heard)

    def _read(self, digest: bytes, part: CertificatePart) -> _Heard:
        number, total, data, needed = part
        item = next(self.items)
        if needed:
            end = len(data) - HASH_BYTES * _depth(needed)
            at = total + number
            node = _node(at, data[:end])
            for sibling in _nodes(data[end:]):
                node, at = _node(at // 2, sibling + node if at % 2 else node + sibling), at // 2
            return _Heard(item, number, data[:end], (digest, needed, node))
        name = (digest, total, number, _hash(data))
        if number == total - 1:
            return _Heard(item, number, data, name)
        next_name = (digest, total, number + 1, data[-HASH_BYTES:])
        return _Heard(item, number, data[:-HASH_BYTES], name, next_name)

    def _decode(
        self, shares: list[_Heard], part: CertificatePart, stations: Stations, check: Check
    ) -> None:
        items = [each.item for each in shares]
        if not len(complete := self.buffers.having(stations, items, part.needed)):
            return
        self.buffers.remove(complete, items)
        # Any of a true tree's shares give the same bytes, so one decoding serves all receivers.
        contents = {each.number: each.content for each in shares[: part.needed]}
        try:
            data = erasure.decode(contents, part.needed, part.total)
        except ValueError:
            return
        if self._charge:
            self._charge(complete, _DECODE, None, True)
        self._charge_hashing(complete, len(data))
        check(complete, data[_LENGTH_BYTES:][: int.from_bytes(data[:_LENGTH_BYTES])])

    def _charge_hashing(self, stations: Stations, data_bytes: int, nodes: int = 0) -> None:
        if self._charge:
            hashes = 1 + data_bytes // _HASH_BLOCK_BYTES + nodes
            self._charge(stations, _HASH, np.full(len(stations), hashes), True)


def _nodes(path: bytes) -> Iterator[bytes]:
    return (path[at : at + HASH_BYTES] for at in range(0, len(path), HASH_BYTES))
