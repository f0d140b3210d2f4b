"""A run's recording for the report's replay: a few seconds of one stretch of road.

Times are seconds and distances metres. A pair of values is for any trust, and then for
quantum-safe trust. A time that never came is None.
"""

import gzip
from typing import Self

import msgspec

from pqv2x.tables import UNTRACKED_CAUSES

FILE = "replay.msgpack.gz"
STATES = ("out-of-range", "tracked", *(cause.name for cause in UNTRACKED_CAUSES))

MOST_SECONDS = 5
MOST_PAIRS_A_FRAME = 12_000
MOST_WARNINGS = 4
MOST_CONFLICTS = 4

ByTrust = tuple[float | None, float | None]


class Frame(msgspec.Struct, frozen=True):
    """The neighbour table at one instant, for the receivers nearest to the recording's centre."""

    time: float
    stations: list[int]
    """Those receivers, and all around them that could be in their range, from west to east."""
    x_dm: list[int]
    y_dm: list[int]
    """From the centre."""
    heading_deg: list[int]
    receivers: list[int]
    receivers_left_out: int
    """Those that the measures count, and that were past the limit on pairs."""
    states: bytes
    """A row for each of `receivers`, with a byte for each of `stations`. The low four bits are a
    place in `STATES` under any trust, and the high four under quantum-safe trust."""


class Reception(msgspec.Struct, frozen=True, array_like=True):
    receiver: int
    checked: float
    cause: str
    """What its first check left missing: one of `UNTRACKED_CAUSES`."""
    trusted: ByTrust


class Journey(msgspec.Struct, frozen=True):
    """One message. If it has several frames, it is gated and on air when its last frame is."""

    made: float
    message: int | None = None
    """Its id in the table `messages`. None if its sender refused it."""
    size_bytes: int = 0
    frames: int = 0
    signed: float | None = None
    gated: float | None = None
    on_air: float | None = None
    arrived: float | None = None
    missed_as: str = "channel"
    """The cause at a station that has no reception."""
    receptions: list[Reception] = []


class BrakingWarning(msgspec.Struct, frozen=True):
    sender: int
    began: float
    warned: list[tuple[int, ByTrust]]
    """Each receiver that the warned share counts, and when it was warned, if that was in time."""
    journeys: list[Journey]


class JunctionConflict(msgspec.Struct, frozen=True):
    """One receiver's side of it."""

    receiver: int
    sender: int
    found: float
    """From when the sender's messages are followed."""
    due: float
    needed_lead: float
    lead: tuple[float, float]
    journeys: list[Journey]


class Recording(msgspec.Struct, frozen=True):
    centre: tuple[float, float]
    """In SUMO's coordinates."""
    frames: list[Frame]
    warnings: list[BrakingWarning]
    conflicts: list[JunctionConflict]

    def packed(self) -> bytes:
        return gzip.compress(msgspec.msgpack.encode(self), compresslevel=1, mtime=0)

    @classmethod
    def unpacked(cls, data: bytes) -> Self:
        return msgspec.msgpack.decode(gzip.decompress(data), type=cls)
