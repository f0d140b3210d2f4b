"""Delayed key disclosure, after RFC 4082, as parts that a scheme puts together."""

import struct
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from random import Random

from msgspec import Struct

from pqv2x.crypto import Meter, Operation, Work
from pqv2x.crypto.hashes import descend_chain, hmac_sha256, sha256
from pqv2x.security import (
    HASHED_ID8_BYTES,
    Certificate,
    Clocks,
    Confirm,
    Draft,
    Flags,
    Identity,
    Integers,
    KeyWait,
    MessageType,
    Pieces,
    Purpose,
    SchemeHost,
    StatefulScheme,
    Stations,
    when_both,
)
from pqv2x.units import NS_PER_MS, NS_PER_S, to_ns

KEY_BYTES = 16
SALT_BYTES = 16
TAG_BYTES = 8
ROOT_BYTES = 4 + SALT_BYTES + KEY_BYTES

Hash = Callable[[bytes], bytes]


@dataclass(frozen=True)
class Timetable:
    """The defaults are those of `tesla` and `anchor`."""

    window_ns: int = 300 * NS_PER_S  # a chain's life, in whole seconds
    interval_ns: int = 50 * NS_PER_MS
    # A message is tagged with the key that falls due this many intervals ahead.
    delay_intervals: int = 2
    checkpoint_intervals: int = 200
    # With no further message for this long, a key frame lets receivers confirm the last ones.
    key_frame_after_ns: int = 110 * NS_PER_MS

    @cached_property
    def last_index(self) -> int:
        return self.window_ns // self.interval_ns + self.delay_intervals - 1


class Root(Struct, frozen=True, gc=False):
    """What the authority certifies of a chain."""

    start_ns: int
    salt: bytes
    commitment: bytes  # the first key, or the root of a tree over the checkpoints

    @classmethod
    def decode(cls, data: bytes) -> "Root":
        start_ns = int.from_bytes(data[:4]) * NS_PER_S
        return cls(start_ns, data[4 : 4 + SALT_BYTES], data[4 + SALT_BYTES : ROOT_BYTES])

    def encode(self) -> bytes:
        return (self.start_ns // NS_PER_S).to_bytes(4) + self.salt + self.commitment

    def key_below(self, key: bytes, index: int, lower: int) -> bytes:
        """The key at `lower`, from the one at `index`."""
        return descend_chain(b"\0" + self.salt, key, index, lower)[:KEY_BYTES]

    def tag(self, meter: Meter, index: int, key: bytes, covered: bytes) -> bytes:
        tag_key = sha256(b"\1" + self.salt + index.to_bytes(2) + key)
        return meter.run("HMAC-SHA-256", "tag", hmac_sha256, tag_key, covered)[:TAG_BYTES]


class KeyChain:
    """A sender's keys for one window. It keeps the checkpoints, and the stretch that is in use."""

    def __init__(self, timetable: Timetable, clock_ns: int, rng: Random) -> None:
        self.timetable = timetable
        salt, self._last_key = rng.randbytes(SALT_BYTES), rng.randbytes(KEY_BYTES)
        keys = descend_chain(b"\0" + salt, self._last_key, timetable.last_index, 0)
        starts = range(0, len(keys), timetable.checkpoint_intervals * KEY_BYTES)
        self.checkpoints = [keys[at : at + KEY_BYTES] for at in starts]
        self.root = Root(clock_ns - clock_ns % timetable.window_ns, salt, self.checkpoints[0])
        self.end_ns = self.root.start_ns + timetable.window_ns
        self._lowest, self._stretch = 0, b""
        # For its sender: whether the last message had a tag, and the key frame that is planned.
        self.just_tagged = False
        self.key_frame_timer: int | None = None
        self.key_frame_ns: int | None = None

    def latest_due(self, clock_ns: int) -> int:
        """The index of the latest key that is no longer secret."""
        elapsed_ns = max(clock_ns - self.root.start_ns, 0)
        return min(elapsed_ns // self.timetable.interval_ns, self.timetable.last_index)

    def keys(self, index: int) -> tuple[bytes, bytes]:
        """The key at `index`, and the one `delay_intervals` later, if the chain is that long."""
        timetable, at = self.timetable, (index - self._lowest) * KEY_BYTES
        ahead = timetable.delay_intervals * KEY_BYTES
        if not 0 <= at < len(self._stretch) - ahead:
            above = (index + timetable.delay_intervals) // timetable.checkpoint_intervals + 1
            top = (self._last_key, timetable.last_index)
            if above < len(self.checkpoints):
                top = (self.checkpoints[above], above * timetable.checkpoint_intervals)
            self._stretch = descend_chain(b"\0" + self.root.salt, *top, index)
            self._lowest, at = index, 0
        stretch = self._stretch
        return stretch[at : at + KEY_BYTES], stretch[at + ahead : at + ahead + KEY_BYTES]


class CheckpointTree:
    """A Merkle tree over a chain's checkpoints, which spares a newcomer the walk to the first key.

    Node 1 is the root, and node n has the children 2n and 2n + 1. The leaves come last.
    """

    NODE_BYTES = 16

    def __init__(self, salt: bytes, values: list[bytes]) -> None:
        """There must be 2, 4, 8 or up to 128 values."""
        self._leaves = leaves = len(values)
        nodes = [b""] * leaves + [_node(b"\2", salt, *leaf) for leaf in enumerate(values)]
        for number in reversed(range(1, leaves)):
            nodes[number] = _node(b"\3", salt, number, nodes[2 * number] + nodes[2 * number + 1])
        self._nodes = nodes
        self.root = nodes[1]

    def path(self, leaf: int) -> bytes:
        """The siblings, from the leaf's up."""
        levels = range(self._leaves.bit_length() - 1)
        return b"".join([self._nodes[(self._leaves + leaf) >> level ^ 1] for level in levels])

    @classmethod
    def climb(cls, salt: bytes, leaf: int, value: bytes, path: bytes, hash: Hash = sha256) -> bytes:
        """The root that this leaf and path lead to. The caller checks the path's length."""
        number = 2 ** (len(path) // cls.NODE_BYTES) + leaf
        node = _node(b"\2", salt, leaf, value, hash)
        for at in range(0, len(path), cls.NODE_BYTES):
            sibling = path[at : at + cls.NODE_BYTES]
            children = sibling + node if number % 2 else node + sibling
            number //= 2
            node = _node(b"\3", salt, number, children, hash)
        return node


def _node(kind: bytes, salt: bytes, number: int, content: bytes, hash: Hash = sha256) -> bytes:
    return hash(kind + salt + bytes([number]) + content)[: CheckpointTree.NODE_BYTES]


KEY_FRAMES = MessageType("key-frame", secured=False, auxiliary=True)
KEY_FRAME = struct.Struct(f">{HASHED_ID8_BYTES}sH{KEY_BYTES}s")  # digest, index, key
_FIELDS = struct.Struct(f">H{KEY_BYTES}s{TAG_BYTES}s")
TESLA_FIELDS_BYTES = _FIELDS.size


class TeslaFields(Struct, frozen=True, gc=False):
    """How a tagged message's trailer begins."""

    tag_index: int  # of the key that made the tag
    disclosed_key: bytes  # the key `delay_intervals` before that
    tag: bytes

    @classmethod
    def decode(cls, trailer: bytes, timetable: Timetable) -> "TeslaFields | None":
        if len(trailer) < TESLA_FIELDS_BYTES:
            return None
        fields = cls(*_FIELDS.unpack_from(trailer))
        is_on_chain = timetable.delay_intervals <= fields.tag_index <= timetable.last_index
        return fields if is_on_chain else None


def read_key_frame(data: bytes, timetable: Timetable) -> tuple[bytes, int, bytes] | None:
    """The sender's digest, an index, and the key that it claims for that index."""
    if len(data) != KEY_FRAME.size:
        return None
    digest, index, key = KEY_FRAME.unpack(data)
    return (digest, index, key) if index <= timetable.last_index else None


class TeslaSender:
    """Makes all senders' tags and key frames. Each identity's `state` must be a `KeyChain`."""

    def __init__(self, scheme: StatefulScheme, timetable: Timetable) -> None:
        self._scheme, self._timetable = scheme, timetable

    def fields(self, identity: Identity, draft: Draft) -> bytes:
        chain: KeyChain = identity.state
        chain.just_tagged, due = True, chain.latest_due(draft.clock_ns)
        (disclosed, secret), index = chain.keys(due), due + self._timetable.delay_intervals
        covered = identity.certificate.hash + draft.payload
        tag = chain.root.tag(self._scheme.meter, index, secret, covered)
        return _FIELDS.pack(index, disclosed, tag)

    def after_send(self, station: int, identity: Identity) -> None:
        """Plan a key frame, in case no further message discloses the key."""
        chain: KeyChain = identity.state
        if chain.just_tagged:  # any other message discloses no key, so the earlier plan stands
            host, offer = self._scheme.host, partial(self._offer_key_frame, station, identity)
            if chain.key_frame_timer is not None:
                host.cancel(chain.key_frame_timer)
            chain.just_tagged = False
            chain.key_frame_ns = host.now_ns + self._timetable.key_frame_after_ns
            chain.key_frame_timer = host.at(chain.key_frame_ns, station, offer)

    def _offer_key_frame(self, station: int, identity: Identity) -> None:
        host, identity.state.key_frame_timer = self._scheme.host, None
        send = partial(self._send_key_frame, station, identity, host.now_ns)
        host.when_allowed(station, KEY_FRAMES, send)

    def _send_key_frame(self, station: int, identity: Identity, planned_ns: int) -> None:
        host, chain = self._scheme.host, identity.state
        if chain.key_frame_ns == planned_ns:  # no message has overtaken it at the gate
            chain.key_frame_ns, due = None, chain.latest_due(host.clock_ns(station))
            frame = _key_frame(identity, due, chain.keys(due)[0])
            host.send_unsecured(station, KEY_FRAMES, frame, identity=identity)

    # Attackers use only the victim's root and timetable, which they could read off the air.

    def false_key_frame(
        self, victim: Identity, clock_ns: int, rng: Random
    ) -> tuple[MessageType, Pieces]:
        """A false key: the latest that is due, or one from far ahead."""
        due, timetable = victim.state.latest_due(clock_ns), self._timetable
        far = min(due + timetable.checkpoint_intervals // 2, timetable.last_index)
        return KEY_FRAMES, _key_frame(victim, rng.choice((due, due, far)), rng.randbytes(KEY_BYTES))

    def false_fields(self, victim: Identity, stolen: Identity, draft: Draft) -> bytes:
        """Fields that are on time, from a chain that the attacker made with the victim's salt."""
        checkpoints, timetable = stolen.state.checkpoints, self._timetable
        top = (len(checkpoints) - 1) * timetable.checkpoint_intervals
        index = min(victim.state.latest_due(draft.clock_ns) + timetable.delay_intervals, top)
        key = victim.state.root.key_below(checkpoints[-1], top, index)
        return self._fields_under(key, index, victim, draft)

    def fields_under_disclosed(self, heard: bytes, victim: Identity, draft: Draft) -> bytes | None:
        """A true tag on `draft`, under the key that the trailer `heard` disclosed."""
        fields, delay = TeslaFields.decode(heard, self._timetable), self._timetable.delay_intervals
        if fields is None or fields.tag_index < 2 * delay:
            return None
        return self._fields_under(fields.disclosed_key, fields.tag_index - delay, victim, draft)

    def _fields_under(self, key: bytes, index: int, victim: Identity, draft: Draft) -> bytes:
        root, covered = victim.state.root, victim.certificate.hash + draft.payload
        earlier_key = root.key_below(key, index, index - self._timetable.delay_intervals)
        return _FIELDS.pack(index, earlier_key, root.tag(self._scheme.meter, index, key, covered))


def _key_frame(identity: Identity, index: int, key: bytes) -> Pieces:
    return [(Purpose.FRAMING, KEY_FRAME.pack(identity.certificate.digest, index, key))]


BUFFER_NS = 3 * NS_PER_S
# `trust` discards old messages first. This only bounds the buffer while no true key comes.
_SWEPT_FROM = 16
ONE_HASH = [Operation("SHA-256", "hash")]


class BufferedMessage(Struct):
    """A message that waits for the key at `index`."""

    payload: bytes
    index: int
    tag: bytes
    arrived_ns: int
    confirm: Confirm
    # Whether the tag is right is worked out once. Each receiver still pays for the work.
    check: tuple[bool, Work] | None = None


class TeslaReceiver:
    """All the receivers of one sender's chain. It keeps the latest key that any has proved."""

    def __init__(
        self,
        host: SchemeHost,
        timetable: Timetable,
        certificate: Certificate,
        root: Root,
        capacity: int | None = None,
    ) -> None:
        self.certificate, self.root = certificate, root
        self.heard_ns = host.now_ns
        self._host, self._interval_ns, self._capacity = host, timetable.interval_ns, capacity
        # When the first key falls due, on a clock that is as far behind as the bound allows.
        self._earliest_ns = root.start_ns - to_ns(host.settings.security.clock_bound)
        self._wait = KeyWait()
        self.steps, self.forget_at = self._wait.steps, self._wait.forget
        self._buffer: dict[int, BufferedMessage] = {}
        self._messages = 0
        self._proved_index, self._proved_key = -1, b""

    def where_due(self, index: int, stations: Stations, clocks: Clocks) -> Stations:
        """The stations by whose clocks the key is due. This bounds what a false key can cost."""
        due = clocks.have_reached(self._earliest_ns + index * self._interval_ns, stations)
        return stations if due is True else stations[:0] if due is False else stations[due]

    def is_secret(self, index: int, stations: Stations, clocks: Clocks) -> Flags:
        """TESLA's safety condition: no clock within the bound has reached the key's time."""
        return clocks.have_reached(self._earliest_ns + index * self._interval_ns, stations) ^ True

    def buffer(
        self, message: BufferedMessage, stations: Stations, clocks: Clocks, ready_ns: Integers
    ) -> None:
        """`clocks` are those of its arrival at the radio, before any queue."""
        if (safe := self.is_secret(message.index, stations, clocks)) is not True:
            kept = slice(0) if safe is False else safe
            stations, ready_ns = stations[kept], ready_ns[kept]
        if len(stations):
            self._buffer[self._messages] = message
            self._wait.hold(self._messages, message.index, stations, ready_ns)
        self._messages += 1
        if len(self._buffer) > _SWEPT_FROM:
            self._discard_old()

    def is_on_chain(self, index: int, key: bytes) -> bool:
        if index <= self._proved_index:
            return key == self.root.key_below(self._proved_key, self._proved_index, index)
        if self._proved_index < 0:
            return False
        return self._proved_key == self.root.key_below(key, index, self._proved_index)

    def trust(self, index: int, key: bytes, stations: Stations, from_ns: Integers) -> None:
        """These stations have found the key to be true, and check the tags that it opens."""
        host = self._host
        if index > self._proved_index:
            self._proved_index, self._proved_key = index, key
        self._discard_old()
        for number, holders, ready_ns, last in self._wait.trust(index, stations, from_ns):
            message = self._buffer.pop(number) if last else self._buffer[number]
            if message.check is None:
                message.check = host.meter.measure(self._has_true_tag, message)
            valid, work = message.check
            done_ns, _ = host.charge_checks(holders, work)
            if valid:  # on several cores, earlier checks may end later than this one
                message.confirm(*when_both(holders, done_ns, ready_ns))

    def _has_true_tag(self, message: BufferedMessage) -> bool:
        root, key, covered = self.root, self._proved_key, self.certificate.hash + message.payload
        if message.index < self._proved_index:
            key = root.key_below(key, self._proved_index, message.index)
        return message.tag == root.tag(self._host.meter, message.index, key, covered)

    def _discard_old(self) -> None:
        buffer, oldest_ns = self._buffer, self._host.now_ns - BUFFER_NS
        first = self._messages - self._capacity if self._capacity else 0
        while buffer and (
            (number := next(iter(buffer))) < first or buffer[number].arrived_ns < oldest_ns
        ):
            del buffer[number]
            self._wait.discard_before(number + 1)
