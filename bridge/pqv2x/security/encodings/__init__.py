"""A scheme makes and checks fields. An encoding says which bytes are signed, and where they lie."""

from abc import ABC, abstractmethod
from random import Random
from typing import ClassVar, Generic, Protocol, TypeVar

from pqv2x.security.encodings.fragmenter import Fragmenter
from pqv2x.security.message import (
    CertificatePart,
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

OwnDraft = TypeVar("OwnDraft", bound=Draft)


class World(Protocol):
    def fix(self, station: int, /) -> tuple[int, float, float, float, float]:
        """When it last learnt its place, by its own clock; then x, y, speed and heading."""

    def is_roadside(self, station: int, /) -> bool: ...


class Encoding(ABC, Generic[OwnDraft]):
    # Its packets bring their own network headers, so their sizes depend on their content.
    has_network_headers: ClassVar[bool]
    fragmenter: Fragmenter

    @abstractmethod
    def admit(self, scheme: Scheme, rng: Random) -> None:
        """Give the scheme its authority, which receivers then trust."""

    @abstractmethod
    def draft(
        self, scheme: Scheme, identity: Identity, request: SignRequest, rng: Random
    ) -> OwnDraft:
        """The message up to its trailer."""

    @abstractmethod
    def finish(self, draft: OwnDraft, trailer: Pieces, signature: bytes | None = None) -> Pieces:
        """The whole message, signed as the scheme's profile says unless `signature` is given."""

    def secure(
        self, scheme: Scheme, identity: Identity, request: SignRequest, rng: Random
    ) -> Pieces:
        draft = self.draft(scheme, identity, request, rng)
        return self.finish(draft, scheme.sign(identity, draft))

    @abstractmethod
    def unsigned(self, request: SignRequest) -> Pieces:
        """The whole message, as under the scheme `none`."""

    @abstractmethod
    def parse(self, data: bytes, type: MessageType | None = None) -> Message | None:
        """None if `data` is no message. Its requests are found only with its `type`."""

    def under(self, scheme: Scheme, message: Message) -> Message:
        """A parsed message as its scheme must see it, once the certificate has named the scheme."""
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

    def split(self, certificate: Certificate, body: Pieces, limit: int) -> list[CertificatePart]:
        """Parts that each fit a frame of `limit` bytes beside `body`. Empty if it goes whole."""
        return []

    def room_for_requests(self, scheme: Scheme, type: MessageType, body: Pieces) -> int:
        """How many certificates such a message can ask for."""
        return MAX_REQUESTS

    def forget(self, station: int) -> None:
        """Drop the state of a station that left the run."""
