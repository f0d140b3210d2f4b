"""A certificate revocation list: IEEE 1609.2's `CrlContents` in OER, and whom it names.

It is a `fullLinkedCrl` with one group of vehicles, or a `fullHashCrl`.
"""

import struct
from collections.abc import Sequence
from dataclasses import dataclass, field

from pqv2x._native import Dot2Certificate
from pqv2x.security.clock import its_time_us
from pqv2x.security.pki.certificate import Certificate
from pqv2x.security.pki.linkage import (
    SEED_BYTES,
    VALUE_BYTES,
    WEEK_S,
    LinkageSeed,
    linkage_values,
    week_of,
    window_of,
)
from pqv2x.units import NS_PER_S

AUTHORITY_IDS = (b"\0\1", b"\0\2")
HASHED_ID10_BYTES = 10
# Each entry starts with the byte that says that it has no extensions.
LINKED_ENTRY_BYTES = 1 + 2 * SEED_BYTES
HASHED_ENTRY_BYTES = 1 + HASHED_ID10_BYTES + 4
BY_WINDOW = 0  # our value of `jmax`: a ticket's index is its window's number in the week
_FULL_HASH, _FULL_LINKED = 0x80, 0x82
_WEEKS_LISTED = 156
_HEAD = struct.Struct(">BH8sIIBB")  # version, series, CRACA, dates, no priority, type
_HASHED = struct.Struct(">BI")  # no extensions, serial
# Each level is a list of one group: iRev and its index, jmax, both authorities, then iMax.
_LINKED = struct.Struct(">BHB2s BB2s B2s2s2s BH")
_HAS_INDIVIDUAL, _ONE = 0x40, b"\1\1"
_LINKAGE_DATA = 0x80
_NEVER_S = 2**32 - 1


def time32(clock_ns: int) -> int:
    return its_time_us(clock_ns) // 1_000_000


@dataclass(frozen=True)
class HashedCrl:
    """It names each ticket by the end of its hash."""

    ids: frozenset[bytes]

    def names(self, certificate: Certificate) -> bool:
        return certificate.hash[-HASHED_ID10_BYTES:] in self.ids


@dataclass(frozen=True)
class LinkedCrl:
    """It names each vehicle by its seeds of one week."""

    week: int
    last_week: int
    jmax: int
    vehicles: Sequence[Sequence[LinkageSeed]]
    _values: dict[tuple[int, range], frozenset[bytes]] = field(default_factory=dict)

    def names(self, certificate: Certificate) -> bool:
        if not (linkage := linkage_of(certificate)) or certificate.end_ns is None:
            return False
        week, value = linkage
        if not self.week <= week <= self.last_week:
            return False
        indices = range(self.jmax)
        if self.jmax == BY_WINDOW:
            lifetime_s = (certificate.end_ns - certificate.start_ns) // NS_PER_S
            if not 0 < lifetime_s < WEEK_S:
                return False
            index = window_of(time32(certificate.start_ns), lifetime_s)
            indices = range(index, index + 1)
        if (week, indices) not in self._values:
            seeds = [[seed.after(week - self.week) for seed in each] for each in self.vehicles]
            self._values[week, indices] = frozenset(linkage_values(seeds, indices))
        return value in self._values[week, indices]


Crl = HashedCrl | LinkedCrl


def linkage_of(certificate: Certificate) -> tuple[int, bytes] | None:
    """A US pseudonym's week and linkage value. They are the first fields that its CA signs."""
    if not certificate.psids:
        return None
    fields = Dot2Certificate(certificate.encoded).to_be_signed
    if fields[1] != _LINKAGE_DATA:
        return None
    return int.from_bytes(fields[3:5]), fields[5 : 5 + VALUE_BYTES]


def hashed_entry(certificate: Certificate) -> bytes:
    expiry_s = _NEVER_S if certificate.end_ns is None else time32(certificate.end_ns)
    return b"\0" + certificate.hash[-HASHED_ID10_BYTES:] + expiry_s.to_bytes(4)


def linked_entry(seeds: Sequence[LinkageSeed]) -> bytes:
    return b"\0" + b"".join(each.seed for each in seeds)


def encode_hashed(entries: Sequence[bytes], clock_ns: int) -> bytes:
    return _head(_FULL_HASH, clock_ns) + _HASHED.pack(0, 1) + _sequence_of(entries)


def encode_linked(entries: Sequence[bytes], jmax: int, clock_ns: int) -> bytes:
    """The entries have the seeds of the present week."""
    week = week_of(time32(clock_ns))
    groups = (_ONE, 0, jmax, _ONE, 0, *AUTHORITY_IDS, _ONE, 0, week + _WEEKS_LISTED)
    fields = _LINKED.pack(_HAS_INDIVIDUAL, week, 0, *groups)
    return _head(_FULL_LINKED, clock_ns) + fields + _sequence_of(entries)


def decode(data: bytes) -> Crl:
    """Raises ValueError unless it has one of the two forms that we write."""
    try:
        version, *_, kind = _HEAD.unpack_from(data)
        if (version, kind) == (1, _FULL_HASH):
            entries = _entries(data[_HEAD.size + _HASHED.size :], HASHED_ENTRY_BYTES)
            return HashedCrl(frozenset(entry[:HASHED_ID10_BYTES] for entry in entries))
        has, week, _, a, _, jmax, b, _, *ids, c, _, last = _LINKED.unpack_from(data, _HEAD.size)
    except struct.error:
        raise ValueError("the list is cut short") from None
    if (version, kind, has, a, b, c) != (1, _FULL_LINKED, _HAS_INDIVIDUAL, _ONE, _ONE, _ONE):
        raise ValueError("the list is of another form")
    vehicles = [
        (LinkageSeed(ids[0], entry[:SEED_BYTES]), LinkageSeed(ids[1], entry[SEED_BYTES:]))
        for entry in _entries(data[_HEAD.size + _LINKED.size :], LINKED_ENTRY_BYTES)
    ]
    return LinkedCrl(week, last, jmax, vehicles)


def _head(kind: int, clock_ns: int) -> bytes:
    now_s = time32(clock_ns)
    return _HEAD.pack(1, 0, bytes(8), now_s, now_s + WEEK_S, 0, kind)


def _sequence_of(entries: Sequence[bytes]) -> bytes:
    count = len(entries).to_bytes(max((len(entries).bit_length() + 7) // 8, 1))
    return bytes([len(count)]) + count + b"".join(entries)


def _entries(data: bytes, entry_bytes: int) -> list[bytes]:
    start = 1 + (data[0] if data else 0)
    if len(data) != start + int.from_bytes(data[1:start]) * entry_bytes:
        raise ValueError("the list does not have the entries that it counts")
    return [data[at + 1 : at + entry_bytes] for at in range(start, len(data), entry_bytes)]
