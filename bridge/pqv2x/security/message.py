"""A message as its sender requests it, as the link carries it, and as a receiver reads it."""

import reprlib
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import Literal, NamedTuple

from msgspec import Struct

from pqv2x._native import Reassembled
from pqv2x.seam import Stations


class Purpose(IntEnum):
    """What bytes are spent on. Each has its column in `tables.BYTE_PURPOSES`."""

    PAYLOAD = 0
    KEY = 1
    CIPHERTEXT = 2
    SIGNATURE = 3
    CERTIFICATE = 4
    PROOF = 5
    FRAMING = 6


Pieces = list[tuple[Purpose, bytes]]


def join(pieces: Pieces) -> bytes:
    return pieces[0][1] if len(pieces) == 1 else b"".join([data for _, data in pieces])


_PURPOSES = frozenset(Purpose)


def is_pieces(value: object, *_: object) -> bool:
    if not isinstance(value, list | tuple):
        return False
    for piece in value:
        match piece:
            case tuple([int(purpose), bytes() | bytearray()]) if purpose in _PURPOSES:
                continue
        return False
    return True


def check_pieces(value: object) -> None:
    if not is_pieces(value):
        raise TypeError(f"a message must be a list of (Purpose, bytes), not {reprlib.repr(value)}")


@dataclass(frozen=True, eq=False)
class MessageType:
    """Which protocol a message is for, as a PSID or a port number would say."""

    name: str
    """The `kind` of its rows in `messages`."""
    secured: bool = True
    """Receivers verify it under the run's scheme. If not, they accept it as it arrives."""
    alert: bool = False
    """It takes `radio.alert_category` and `radio.alert_header_bytes`."""
    auxiliary: bool = False
    """It serves other messages, and counts towards load but not towards delivery or sizes."""
    requests_at: int | None = None
    """From this offset its body is padding, in which the encoding may ask for certificates."""
    service: Literal["awareness", "hazard"] | None = None
    """Under `etsi` and `wave`, a real CAM or BSM, or a real DENM, takes the place of its body."""


class Motion(Struct, frozen=True, gc=False):
    x_m: float
    y_m: float
    speed_m_per_s: float
    heading_deg: float


class Scope(StrEnum):
    """How much of a message has been authenticated."""

    MOTION = "motion"  # only the sender's position and velocity
    WHOLE = "whole"


class CertificatePart(NamedTuple):
    """One part of a certificate, or one of its erasure-coded shares."""

    number: int
    total: int
    data: bytes
    needed: int = 0  # how many shares rebuild the certificate. It is 0 for a part


class SignRequest(Struct, gc=False):
    """A body to secure. Its signer is named by the certificate, a `part` of it, or its digest."""

    type: MessageType
    body: Pieces
    clock_ns: int
    with_certificate: bool = False
    requests: Sequence[bytes] = ()  # the HashedId3s that it asks for, as far as it has room
    station: int = 0
    part: CertificatePart | None = None
    # An attacker's CAM or BSM claims this, in the plane of `Encoding.claimed_motion`.
    false_motion: Motion | None = None
    with_ticket: bool = False  # only the certificate's `legacy_bytes`, as the rest goes in parts


class Journey(NamedTuple):
    """Where an exchange's time has gone so far. The rest of it was spent waiting."""

    start_ns: int
    crypto_ns: int = 0
    airtime_ns: int = 0
    propagation_ns: float = 0
    hops: int = 0

    def plus_crypto(self, charged_ns: int) -> "Journey":
        return self._replace(crypto_ns=self.crypto_ns + charged_ns)


class Transmission(Struct):
    """A message as it was sent. Only its type and its bytes are on the air."""

    type: MessageType
    sender: int
    pieces: Pieces
    made_ns: int
    ready_ns: int
    signing_ns: int = 0
    recipient: int | None = None
    # The exchange that it belongs to, up to the making of this message.
    journey: Journey | None = None
    honest: bool = True
    # For a replay that is still fresh: only these accepted it before, so only they can be fooled.
    first_hearers: Stations | None = None
    # The pseudonym whose address an unsecured message has, if not the sender's latest.
    digest: bytes | None = None


class Arrival(Struct):
    """A reassembled message at the stations that got every fragment."""

    id: int
    sent: Transmission
    data: bytes
    receivers: Stations
    airtime_ns: int
    reassembled: Reassembled
    # Its PQC receivers only hold it, until it is confirmed.
    pending: bool = False
    # Filled in once it is verified, if an attacker heard it.
    accepted_by: Stations | None = None


class Message(Struct, frozen=True, gc=False):
    """A secured message, as a receiver reads it."""

    scheme_code: int
    made_ns: int  # by the sender's clock
    payload: bytes
    body: bytes  # what the protocol wrote: the payload without its header
    head: bytes  # all that the sender had in `Draft.head`
    trailer: bytes  # what the scheme's `sign` returned
    digest: bytes | None = None  # the certificate's HashedId8
    certificate: bytes | None = None
    part: CertificatePart | None = None
    requests: Sequence[bytes] = ()
    # Under a `SecurityProfile` with an algorithm: its signature, and what that covers besides the
    # certificate's hash. Without `tbs_data` the signature covers the payload alone.
    signature: bytes = b""
    tbs_data: bytes | None = None
    psid: int | None = None  # only IEEE 1609.2 names the service
    # Only in the message that `forge_from` and `falsify` are given: what a CAM or BSM claims.
    motion: Motion | None = None
