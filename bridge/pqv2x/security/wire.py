"""A secured message as pieces. Its bytes are laid out in rust/security/src/wire.rs."""

from enum import IntEnum
from operator import itemgetter

from pqv2x._native import (
    CERTIFICATE_FIELDS_BYTES,
    CERTIFICATE_LENGTH_BYTES,
    DIGEST_BYTES,
    HEADER_BYTES,
    SHORT_ALERT_BYTES,
    Message,
    header,
    parse,
    short_alert,
)

__all__ = [
    "CERTIFICATE_FIELDS_BYTES",
    "CERTIFICATE_LENGTH_BYTES",
    "DIGEST_BYTES",
    "HEADER_BYTES",
    "SHORT_ALERT_BYTES",
    "Message",
    "Pieces",
    "Purpose",
    "SignerForm",
    "header",
    "join",
    "parse",
    "short_alert",
    "unsigned",
]


class Purpose(IntEnum):
    """What bytes are spent on, in the order of `tables.BYTE_PURPOSES`."""

    PAYLOAD = 0
    KEY = 1
    CIPHERTEXT = 2
    SIGNATURE = 3
    CERTIFICATE = 4
    PROOF = 5
    FRAMING = 6


Pieces = list[tuple[Purpose, bytes]]
_DATA = itemgetter(1)


class SignerForm(IntEnum):
    NONE = 0
    DIGEST = 1
    CERTIFICATE = 2
    PART = 3


def join(pieces: Pieces) -> bytes:
    return b"".join(map(_DATA, pieces))


def unsigned(body: Pieces, clock_ns: int) -> Pieces:
    """A whole message under the scheme `none`."""
    return [(body[0][0], header(0, SignerForm.NONE, len(join(body)), clock_ns)), *body]
