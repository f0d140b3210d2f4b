"""A scheme makes and checks fields. An encoding says which bytes are signed, and where they lie."""

import struct
from abc import ABC, abstractmethod
from collections.abc import Callable
from itertools import count
from random import Random
from typing import ClassVar, Protocol

from msgspec import Struct

from pqv2x.security.message import (
    Message,
    MessageType,
    Motion,
    Pieces,
    SignRequest,
)
from pqv2x.security.pki.certificate import Certificate
from pqv2x.security.scheme import Draft, Identity, Scheme

HASHED_ID3_BYTES = 3  # a request for a certificate is the end of its HashedId8
MAX_REQUESTS = 8
LAST_NS = 2**62 - 1  # a message dated later is unreadable, as differences could overflow
FRAGMENT_HEADER = struct.Struct(">HHH")  # message, index, count


class Packets(Struct, gc=False):
    """One message as it goes on air."""

    packets: list[bytes]
    over_limit: str = ""  # the standard's limit that it passed: `geonetworking`, `wsmp` or `frame`
    legacy_needs_only_first: bool = False


class Fragmenter:
    """Splits a message that is too long for a frame. This one adds no network headers."""

    def __init__(self, frame_bytes: int) -> None:
        self._numbers = count()
        self.fit_frames(frame_bytes)

    def fit_frames(self, frame_bytes: int) -> None:
        """`frame_bytes` is the longest packet that the run's radio takes."""
        self._fragment_bytes = frame_bytes

    @property
    def unsplit_bytes(self) -> int:
        return self._fragment_bytes

    def is_packet(self, data: bytes, secured: bool) -> bool:
        """True only if the message goes on air as it is, in one packet."""
        return len(data) <= self._fragment_bytes

    def packets(self, station: int, data: bytes, secured: bool, digest: bytes | None) -> Packets:
        """`digest` names the pseudonym whose address to use, if not the station's latest."""
        return Packets([data] if len(data) <= self._fragment_bytes else self._fragments(data))

    def packet_sizes(self, data_bytes: int, secured: bool) -> list[int]:
        """The lengths of a message's packets. With network headers it is only an estimate."""
        if data_bytes <= self._fragment_bytes:
            return [data_bytes]
        full, rest = divmod(data_bytes, self._fragment_bytes - FRAGMENT_HEADER.size)
        return [self._fragment_bytes] * full + ([rest + FRAGMENT_HEADER.size] if rest else [])

    def fragments_holding(self, first_bytes: int) -> int:
        return -(-first_bytes // (self._fragment_bytes - FRAGMENT_HEADER.size))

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


Finish = Callable[[Pieces, bytes | None], Pieces]
"""Makes the whole message from its trailer. It signs, unless an attacker gives a signature."""


class World(Protocol):
    def fix(self, station: int, /) -> tuple[int, float, float, float, float]:
        """The time of the station's position, by its own clock; then x, y, speed and heading."""

    def is_roadside(self, station: int, /) -> bool: ...


class Encoding(ABC):
    # Its packets bring their own network headers, so their sizes depend on their content.
    has_network_headers: ClassVar[bool]
    # Legacy receivers rebuild certificates too, as the layout has nothing else for them.
    legacy_reads_parts: ClassVar[bool]
    fragmenter: Fragmenter

    @abstractmethod
    def admit(self, scheme: Scheme, rng: Random) -> None:
        """Give the scheme its authority, which receivers then trust."""

    @abstractmethod
    def draft(
        self, scheme: Scheme, identity: Identity, request: SignRequest, rng: Random
    ) -> tuple[Draft, Finish]:
        """The message up to its trailer, and the function that completes it."""

    def secure(
        self, scheme: Scheme, identity: Identity, request: SignRequest, rng: Random
    ) -> Pieces:
        draft, finish = self.draft(scheme, identity, request, rng)
        return finish(scheme.sign(identity, draft), None)

    @abstractmethod
    def unsigned(self, request: SignRequest, digest: bytes | None = None) -> Pieces:
        """The whole message, as under the scheme `none`. `digest` names the sender's pseudonym."""

    @abstractmethod
    def parse(self, data: bytes, type: MessageType | None = None) -> Message | None:
        """None if `data` is no message. Its requests are found only with its `type`."""

    def under(self, scheme: Scheme, message: Message) -> Message:
        """A parsed message as its scheme must see it, once the certificate has named the scheme.

        Until then its `trailer`, `signature` and `tbs_data` are as they came off the air.
        """
        return message

    @abstractmethod
    def claimed_motion(self, data: bytes) -> Motion | None:
        """What a CAM or BSM says of its sender, under a scheme that `reads_motion`."""

    @abstractmethod
    def redated(self, data: bytes, clock_ns: int) -> Pieces | None:
        """A message with a new date and its old signature. None if it has no date."""

    @abstractmethod
    def read_certificate(self, encoded: bytes) -> Certificate:
        """Raises ValueError if it is unreadable, which a parsed message's never is."""

    def frames_for_legacy(self, data: bytes, packets: Packets | None) -> int | None:
        """How many of a split message's frames a legacy receiver needs. None stands for all."""
        return 1 if packets and packets.legacy_needs_only_first else None

    @abstractmethod
    def room_for_part(
        self,
        scheme: Scheme,
        request: SignRequest,
        trailer_bytes: int,
        signature_bytes: int,
        ticket_bytes: int,
    ) -> int:
        """The bytes that a frame has left for a part or share, beside messages like this one."""

    def forget(self, station: int) -> None:  # noqa: B027 (only `dot2` keeps any)
        """Drop the state of a station that left the run."""
