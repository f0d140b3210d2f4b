"""The bytes of a secured message: payload | signer | trailer. Integers are big-endian.

The payload (the papers' `m`) begins with a header, so the header costs no extra bytes.
"""

import struct
from enum import IntEnum
from operator import itemgetter
from typing import NamedTuple

from msgspec import Struct

from pqv2x.units import NS_PER_MS

DIGEST_BYTES = 8
CERTIFICATE_FIELDS_BYTES = 54

# scheme, signer form, payload length, time of making in nanoseconds
_HEADER = struct.Struct(">BBHQ")
HEADER_BYTES = _HEADER.size
# The first paper's alert has 8 bytes in all: this mark, the station, and the time in milliseconds.
_SHORT_MARK = 0xFF
SHORT_ALERT_BYTES = 8
# index, count and length of one part of a certificate
_PART = struct.Struct(">HHH")
PART_OVERHEAD_BYTES = DIGEST_BYTES + _PART.size
CERTIFICATE_LENGTH_BYTES = 4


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


# As plain numbers, which compare several times faster.
_NONE, _DIGEST, _CERTIFICATE, _PART_FORM = map(int, SignerForm)


class Part(NamedTuple):
    number: int
    total: int
    data: bytes


class Message(Struct, frozen=True):
    scheme_code: int
    made_ns: int  # by the sender's clock
    payload: bytes
    digest: bytes | None
    certificate: bytes | None
    part: Part | None
    head: bytes  # payload | signer
    trailer: bytes

    @property
    def body(self) -> bytes:
        """What the protocol wrote."""
        return self.payload if self.payload[0] == _SHORT_MARK else self.payload[HEADER_BYTES:]


def join(pieces: Pieces) -> bytes:
    return b"".join(map(_DATA, pieces))


def header(scheme_code: int, form: int, body_bytes: int, clock_ns: int) -> bytes:
    return _HEADER.pack(scheme_code, form, HEADER_BYTES + body_bytes, clock_ns)


def unsigned(body: Pieces, clock_ns: int) -> Pieces:
    """A whole message under the scheme `none`."""
    return [(body[0][0], header(0, _NONE, len(join(body)), clock_ns)), *body]


def short_alert(station: int, clock_ns: int) -> bytes:
    return bytes([_SHORT_MARK]) + station.to_bytes(3) + (clock_ns // NS_PER_MS).to_bytes(4)


def part_signer(digest: bytes, part: Part) -> bytes:
    return digest + _PART.pack(part.number, part.total, len(part.data)) + part.data


def parse(data: bytes) -> Message | None:
    """The message in `data`, or None if it is not one."""
    if len(data) >= SHORT_ALERT_BYTES and data[0] == _SHORT_MARK:
        payload, trailer = data[:SHORT_ALERT_BYTES], data[SHORT_ALERT_BYTES:]
        made_ns = int.from_bytes(payload[4:]) * NS_PER_MS
        return Message(0, made_ns, payload, None, None, None, payload, trailer)
    if len(data) < HEADER_BYTES:
        return None
    code, form, start, made_ns = _HEADER.unpack_from(data)
    digest = certificate = part = None
    if form == _DIGEST:
        end = start + DIGEST_BYTES
        digest = data[start:end]
    elif form == _CERTIFICATE:
        length = int.from_bytes(data[start : start + CERTIFICATE_LENGTH_BYTES])
        end = start + max(length, CERTIFICATE_FIELDS_BYTES)
        certificate = data[start:end]
    elif form == _PART_FORM and start + PART_OVERHEAD_BYTES <= len(data):
        number, total, length = _PART.unpack_from(data, start + DIGEST_BYTES)
        end = start + PART_OVERHEAD_BYTES + length
        digest = data[start : start + DIGEST_BYTES]
        part = Part(number, total, data[end - length : end])
    elif form == _NONE:
        end = start
    else:
        return None
    if start < HEADER_BYTES or end > len(data) or made_ns >= 2**62:
        return None
    return Message(code, made_ns, data[:start], digest, certificate, part, data[:end], data[end:])
