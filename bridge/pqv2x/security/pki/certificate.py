"""A certificate as schemes see it: fields that the CA must sign, then the scheme's content."""

from random import Random

from msgspec import Struct

from pqv2x.crypto.hashes import sha256
from pqv2x.its import HASHED_ID8_BYTES

# In the `compact` encoding the fields are the length, the scheme's code and a serial.
LENGTH_BYTES = 4
SERIAL_BYTES = 49  # it fills the room of a real certificate's other fields
FIELDS_BYTES = LENGTH_BYTES + 1 + SERIAL_BYTES


class Certificate(Struct, frozen=True):
    encoded: bytes
    hash: bytes
    digest: bytes
    scheme_code: int | None  # None if no authority of the run can have issued it
    fields: bytes
    subject: bytes  # the content, which `content` cuts up
    # By stations' clocks. Without an end it is valid at any time, for any service.
    start_ns: int = 0
    end_ns: int | None = None
    psids: frozenset[int] = frozenset()

    @staticmethod
    def of(encoded: bytes) -> "Certificate":
        """From its bytes in the `compact` encoding."""
        hashed, fields = sha256(encoded), encoded[LENGTH_BYTES:FIELDS_BYTES]
        code, digest = fields[0] if fields else None, hashed[-HASHED_ID8_BYTES:]
        return Certificate(encoded, hashed, digest, code, fields, encoded[FIELDS_BYTES:])

    @staticmethod
    def assemble(fields: bytes, content: bytes) -> "Certificate":
        # The CA cannot sign the length, as a Falcon signature's own length is not known before.
        length = FIELDS_BYTES + len(content)
        return Certificate.of(length.to_bytes(LENGTH_BYTES) + fields + content)

    def content(self, offset: int, length: int | None = None) -> bytes:
        """`length` bytes from `offset` after the fields, or all the rest."""
        return self.subject[offset : None if length is None else offset + length]


NO_CERTIFICATE = Certificate(b"", b"", b"", None, b"", b"")
"""What a scheme without certificates verifies under."""


def new_fields(scheme_code: int, rng: Random) -> bytes:
    return bytes([scheme_code]) + rng.randbytes(SERIAL_BYTES)
