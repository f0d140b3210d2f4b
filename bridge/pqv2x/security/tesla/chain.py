"""A one-way chain of keys, and the timetable by which they are disclosed."""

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
