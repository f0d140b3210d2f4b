"""How a message that is too long for a frame becomes several packets."""

import struct
from itertools import count

from msgspec import Struct

FRAGMENT_HEADER = struct.Struct(">HHH")  # message, index, count


class Packets(Struct, gc=False):
    """One message as it goes on air."""

    packets: list[bytes]
    over_limit: str = ""  # the standard's limit that it passed: `geonetworking`, `wsmp` or `frame`
    legacy_needs_only_first: bool = False


class Fragmenter:
    """This one serves an encoding without network headers."""

    def __init__(self, frame_bytes: int) -> None:
        self._numbers = count()
        self.fit_frames(frame_bytes)

    def fit_frames(self, frame_bytes: int) -> None:
        """`frame_bytes` is the longest packet that the run's radio takes."""
        self._fragment_bytes = frame_bytes

    def packets(self, station: int, data: bytes, secured: bool, digest: bytes | None) -> Packets:
        """`digest` names the pseudonym whose address to use, if not the station's latest."""
        return Packets([data] if len(data) <= self._fragment_bytes else self._fragments(data))

    def packet_sizes(self, data_bytes: int, secured: bool) -> list[int]:
        """The lengths of a message's packets. With network headers it is only an estimate."""
        if data_bytes <= self._fragment_bytes:
            return [data_bytes]
        full, rest = divmod(data_bytes, self._fragment_bytes - FRAGMENT_HEADER.size)
        return [self._fragment_bytes] * full + ([rest + FRAGMENT_HEADER.size] if rest else [])

    def address(self, station: int, digest: bytes | None) -> bytes:
        """The MAC address from which its packets come."""
        return b"\2" + station.to_bytes(5)

    def _fragments(self, data: bytes) -> list[bytes]:
        size, number = self._fragment_bytes - FRAGMENT_HEADER.size, next(self._numbers)
        starts = range(0, len(data), size)
        return [
            FRAGMENT_HEADER.pack(number % 2**16, index % 2**16, len(starts) % 2**16)
            + data[at : at + size]
            for index, at in enumerate(starts)
        ]
