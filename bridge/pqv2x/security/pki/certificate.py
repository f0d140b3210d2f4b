"""A certificate as schemes see it, the profile that says what it holds, and its authority."""

import sys
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from pqv2x.crypto import ECDSA, Key, MeteredSignature
from pqv2x.crypto.hashes import sha256
from pqv2x.its import HASHED_ID8_BYTES
from pqv2x.units import NS_PER_S

# In the `compact` encoding the fields are the length, the scheme's code and a serial.
LENGTH_BYTES = 4
SERIAL_BYTES = 49  # it fills the room of a real certificate's other fields
FIELDS_BYTES = LENGTH_BYTES + 1 + SERIAL_BYTES
_START_BYTES = 4


class Certificate(Struct, frozen=True):
    """Fields that the CA must sign, then the scheme's content."""

    encoded: bytes
    hash: bytes
    digest: bytes
    scheme_code: int | None  # None if no authority of the run can have issued it
    fields: bytes
    subject: bytes  # the content, which `content` cuts up
    # By stations' clocks. Without an end it is valid at any time.
    start_ns: int = 0
    end_ns: int | None = None
    psids: frozenset[int] = frozenset()  # only IEEE 1609.2 names services
    implicit: bool = False  # it has no signature, and its subject is the key that it yields
    # The length of its start, if that is a whole ticket to legacy receivers and others need more.
    legacy_bytes: int = 0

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


@dataclass(frozen=True)
class SecurityProfile:
    """The standard signatures that a scheme builds on. pqv2x makes them, in the run's encoding.

    With a profile, `issue` returns the subject alone: the key, then any extension, then any annex.
    """

    ca: MeteredSignature
    """Signs each certificate, with `authority["signing"]`."""
    algorithm: MeteredSignature | None
    """Signs each message after its trailer, with `keys["signing"]`. Legacy receivers know ECDSA."""
    _: KW_ONLY
    extension_bytes: int = 0
    """Of the subject, after the key. Without an algorithm the extension is the whole subject."""
    pq_ca: MeteredSignature | None = None
    """Signs each certificate a second time, with `authority["pq"]`. Legacy receivers skip that."""
    annex_bytes: int = 0
    """At the subject's end, and covered only by that second signature."""
    lifetime_s: int | None = None
    """Each certificate is valid for one window of this length, on one grid for all stations."""

    # The rest apply where an encoding leaves the choice, so that a published layout can be kept.
    context: bytes = b""
    """Goes before whatever a post-quantum CA signs, to keep its uses apart."""
    reserved_bytes: int = 0
    """Room after the extension, for further fields that a real certificate has."""
    signs_payload_only: bool = False
    """A message's signature covers neither its trailer nor its certificate."""
    implicit: bool = False
    """Under `wave` its certificates are implicit. They can then hold an ECDSA key and no more."""

    def __post_init__(self) -> None:
        if self.annex_bytes and not self.pq_ca:
            raise ValueError("a SecurityProfile with annex_bytes needs a pq_ca to sign the annex")
        is_ecdsa = self.algorithm and self.ca.name == self.algorithm.name == ECDSA
        if self.implicit and (not is_ecdsa or self.extension_bytes or self.pq_ca):
            raise ValueError(f"an implicit SecurityProfile has {ECDSA} alone, and no extension")

    @cached_property
    def key_bytes(self) -> int:
        return self.algorithm.public_key_bytes if self.algorithm else 0

    @property
    def subject_bytes(self) -> int:
        return self.key_bytes + self.extension_bytes + self.annex_bytes

    @property
    def is_classical(self) -> bool:
        """Whether a legacy receiver has the code for its certificates and messages."""
        return not (self.ca.quantum_safe or (self.algorithm and self.algorithm.quantum_safe))

    @cached_property
    def signature_at(self) -> int:
        """The index at which a trailer ends and the signature that follows it begins."""
        if self.algorithm is None:
            return sys.maxsize
        return 0 if self.algorithm.varies_in_length else -self.algorithm.signature_bytes


@dataclass(frozen=True)
class Authority:
    """Issues and checks one scheme's certificates in the `compact` encoding.

    Content: key | extension | reserved | CA's signature | annex | post-quantum CA's signature.
    Without a profile, the scheme lays the content out and signs it itself.
    """

    code: int
    profile: SecurityProfile | None
    keys: dict[str, Key]

    def new_fields(self, clock_ns: int, rng: Random) -> bytes:
        """What a new certificate says before the scheme's content."""
        serial = rng.randbytes(SERIAL_BYTES)
        if lifetime_s := self.profile and self.profile.lifetime_s:
            start_s = clock_ns // NS_PER_S // lifetime_s * lifetime_s
            serial = serial[:-_START_BYTES] + start_s.to_bytes(_START_BYTES)
        return bytes([self.code]) + serial

    def dated(self, certificate: Certificate) -> Certificate:
        """With its validity, if the profile limits that. The serial then ends with the start."""
        if not (lifetime_s := self.profile and self.profile.lifetime_s):
            return certificate
        start_ns = int.from_bytes(certificate.fields[-_START_BYTES:]) * NS_PER_S
        return replace(certificate, start_ns=start_ns, end_ns=start_ns + lifetime_s * NS_PER_S)

    def enrol(
        self, fields: bytes, keys: dict[str, Key], content: bytes, clock_ns: int, rng: Random
    ) -> tuple[Certificate, dict[str, Key]]:
        """The certificate, and the keys that sign under it. An implicit one changes the keys."""
        return self.certify(fields, content, clock_ns, rng), keys

    def certify(self, fields: bytes, content: bytes, clock_ns: int, rng: Random) -> Certificate:
        """The certificate for what the scheme's `issue` returned."""
        if (profile := self.profile) is None:
            return Certificate.assemble(fields, content)
        annex_at = len(content) - profile.annex_bytes
        first, annex = content[:annex_at] + bytes(profile.reserved_bytes), content[annex_at:]
        first += profile.ca.sign(self.keys["signing"], self._first_signed(fields, first), rng)
        if profile.pq_ca is None:
            return self.dated(Certificate.assemble(fields, first))
        signed = self._second_signed(fields, first, annex)
        signature = profile.pq_ca.sign(self.keys["pq"], signed, rng)
        return self.dated(Certificate.assemble(fields, first + annex + signature))

    def verify(self, certificate: Certificate) -> bool:
        """Check the signature of the profile's `ca`."""
        return self._profile.ca.verify(self.keys["signing"].public, *self._signature(certificate))

    def verify_pq(self, certificate: Certificate) -> bool:
        """Check the signature of the profile's `pq_ca`."""
        pq_ca = self._profile.pq_ca
        assert pq_ca, "the scheme's security_profile has no pq_ca"
        return pq_ca.verify(self.keys["pq"].public, *self._pq_signature(certificate))

    def annex(self, certificate: Certificate) -> bytes:
        return certificate.content(self._annex_at, self._profile.annex_bytes)

    def verify_chain(self) -> bool:
        """What a receiver checks of the authority itself, once. Here it has the keys on trust."""
        return True

    @property
    def chain(self) -> dict[str, bytes]:
        """The authorities' own certificates, by name."""
        return {}

    def _signature(self, certificate: Certificate) -> tuple[bytes, bytes]:
        """What the CA signed, and its signature."""
        profile, at = self._profile, self._signature_at
        signed = self._first_signed(certificate.fields, certificate.content(0, at))
        return signed, certificate.content(at, self._annex_at - at if profile.pq_ca else None)

    def _pq_signature(self, certificate: Certificate) -> tuple[bytes, bytes]:
        first, annex = certificate.content(0, self._annex_at), self.annex(certificate)
        signed = self._second_signed(certificate.fields, first, annex)
        return signed, certificate.content(self._annex_at + self._profile.annex_bytes)

    def _first_signed(self, fields: bytes, content: bytes) -> bytes:
        profile = self._profile
        return (profile.context if profile.ca.quantum_safe else b"") + fields + content

    def _second_signed(self, fields: bytes, first: bytes, annex: bytes) -> bytes:
        """An annex is bound to the hash of the certificate that a legacy receiver would see."""
        signed = Certificate.assemble(fields, first).hash + annex if annex else fields + first
        return self._profile.context + signed

    @property
    def _signature_at(self) -> int:
        profile = self._profile
        return profile.key_bytes + profile.extension_bytes + profile.reserved_bytes

    @property
    def _annex_at(self) -> int:
        return self._signature_at + self._profile.ca.signature_bytes

    @property
    def _profile(self) -> SecurityProfile:
        assert self.profile, "a scheme without a security_profile checks its own certificates"
        return self.profile
