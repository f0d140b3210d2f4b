"""The record of our extension that carries a part or a share of the signer's certificate."""

import struct

from pqv2x.security.message import CertificatePart, SignRequest
from pqv2x.security.pki.certificate import Certificate

_HEADER = struct.Struct("BBB?")  # number, count, shares needed, and whether it follows the ticket
PART_RECORD_BYTES = _HEADER.size


def write_part(request: SignRequest, certificate: Certificate) -> bytes:
    """A first part begins with the ticket, which need not go twice if it is the signer too."""
    assert request.part
    number, total, data, needed = request.part
    ticket = certificate.encoded[: certificate.legacy_bytes] if request.with_ticket else b""
    rest = data.removeprefix(ticket)
    return _HEADER.pack(number, total, needed, len(rest) < len(data)) + rest


def read_part(record: bytes, ticket: bytes | None) -> CertificatePart | None:
    if len(record) < _HEADER.size:
        return None
    number, total, needed, follows_ticket = _HEADER.unpack_from(record)
    start = ticket if ticket and follows_ticket else b""
    return CertificatePart(number, total, start + record[_HEADER.size :], needed)
