"""A chain of keys, its timetable, and the tree that certifies its checkpoints."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from random import Random

from msgspec import Struct

from pqv2x.crypto import Meter
from pqv2x.crypto.hashes import descend_chain, hmac_sha256, sha256
from pqv2x.units import NS_PER_MS, NS_PER_S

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
    # Further keys, for a timetable that begins up to this many intervals before its window.
    lead_intervals: int = 0
    # How long a receiver holds a message for its key.
    buffer_ns: int = 3 * NS_PER_S

    @cached_property
    def last_index(self) -> int:
        return self.window_ns // self.interval_ns + self.lead_intervals + self.delay_intervals - 1

    @property
    def window_s(self) -> int:
        return self.window_ns // NS_PER_S

    @cached_property
    def tree_depth(self) -> int:
        """Of an `AnchoredChain`'s tree, whose leaves are the checkpoints and the alert key."""
        return (self.last_index // self.checkpoint_intervals + 1).bit_length()

    @cached_property
    def path_bytes(self) -> int:
        return self.tree_depth * CheckpointTree.NODE_BYTES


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

    def tag(self, meter: Meter | None, index: int, key: bytes, covered: bytes) -> bytes:
        """Without a `meter`, the caller charges for it."""
        tag_key = sha256(b"\1" + self.salt + index.to_bytes(2) + key)
        if meter is None:
            return hmac_sha256(tag_key, covered)[:TAG_BYTES]
        return meter.run("HMAC-SHA-256", "tag", hmac_sha256, tag_key, covered)[:TAG_BYTES]


class KeyChain:
    """A sender's keys for one window. It keeps the checkpoints, and the stretch that is in use."""

    def __init__(self, timetable: Timetable, clock_ns: int, rng: Random) -> None:
        self.timetable, self._last_index = timetable, timetable.last_index
        salt, self.last_key = rng.randbytes(SALT_BYTES), rng.randbytes(KEY_BYTES)
        keys = descend_chain(b"\0" + salt, self.last_key, timetable.last_index, 0)
        starts = range(0, len(keys), timetable.checkpoint_intervals * KEY_BYTES)
        self.checkpoints = [keys[at : at + KEY_BYTES] for at in starts]
        self.root = Root(clock_ns - clock_ns % timetable.window_ns, salt, self.checkpoints[0])
        self.end_ns = self.root.start_ns + timetable.window_ns
        self._lowest, self._stretch = 0, b""

    def latest_due(self, clock_ns: int) -> int:
        """The index of the latest key that is no longer secret."""
        index = (clock_ns - self.root.start_ns) // self.timetable.interval_ns
        return 0 if index < 0 else index if index < self._last_index else self._last_index

    def keys(self, index: int) -> tuple[bytes, bytes]:
        """The key at `index`, and the one `delay_intervals` later, if the chain is that long."""
        timetable, at = self.timetable, (index - self._lowest) * KEY_BYTES
        ahead = timetable.delay_intervals * KEY_BYTES
        if not 0 <= at < len(self._stretch) - ahead:
            above = (index + timetable.delay_intervals) // timetable.checkpoint_intervals + 1
            top = (self.last_key, timetable.last_index)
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
        self._latest_path = (-1, b"")  # its leaf too, which stays the same for many messages
        self.root = nodes[1]

    def path(self, leaf: int) -> bytes:
        """The siblings, from the leaf's up."""
        if self._latest_path[0] != leaf:
            levels = range(self._leaves.bit_length() - 1)
            siblings = [self._nodes[(self._leaves + leaf) >> level ^ 1] for level in levels]
            self._latest_path = (leaf, b"".join(siblings))
        return self._latest_path[1]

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


class AnchoredChain(KeyChain):
    """Its root is that of a tree over its checkpoints and, in the last leaf, a key for alerts."""

    def __init__(self, timetable: Timetable, clock_ns: int, alert_key: bytes, rng: Random) -> None:
        super().__init__(timetable, clock_ns, rng)
        if len(self.checkpoints) != 2**timetable.tree_depth - 1:
            raise ValueError("an AnchoredChain needs 1, 3, 7 or up to 127 checkpoints")
        self.tree = CheckpointTree(self.root.salt, [*self.checkpoints, alert_key])
        self.root = Root(self.root.start_ns, self.root.salt, self.tree.root)

    def path(self, index: int) -> bytes:
        """Of the checkpoint at or below that key."""
        return self.tree.path(index // self.timetable.checkpoint_intervals)
