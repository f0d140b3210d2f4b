"""IEEE 1609.2 certificates: a root, an authorisation authority (AA), and stations' tickets."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from typing import Self

from pqv2x import its
from pqv2x._native import (
    Dot2Certificate,
    assemble_certificate,
    certificate_to_be_signed,
    encode_extension,
    parse_extension,
)
from pqv2x.crypto import ECDSA, Key, MeteredSignature
from pqv2x.crypto.hashes import sha256
from pqv2x.its import HASHED_ID8_BYTES, Algorithm, Record
from pqv2x.security.clock import its_time_us, station_clock_ns
from pqv2x.security.pki.certificate import SERIAL_BYTES, Authority, Certificate
from pqv2x.security.pki.linkage import week_of
from pqv2x.units import NS_PER_S

TICKET_HOURS = 168  # a week, as many real tickets last
_S_PER_HOUR = 3600
_TICKET_S = TICKET_HOURS * _S_PER_HOUR
_AA_HOURS, _ROOT_HOURS = 4 * 8766, 7 * 8766
_TICKET_SERIAL_BYTES = 8
_EVEN_Y = b"\2"  # SEC 1, 2.3.3. Our ECDSA keys are x alone, and always have an even y.
_CURVES = {ECDSA: Algorithm.NIST_P256, "ECDSA-Brainpool-P256": Algorithm.BRAINPOOL_P256}
_TAGS = _CURVES | {"Falcon-padded-512": Algorithm.FN_DSA_512}

Permissions = Mapping[int, bytes]
"""Each PSID that a ticket may sign for, with its bitmap of service-specific permissions (SSP)."""


def _tag(algorithm: MeteredSignature | None) -> int:
    return _TAGS.get(algorithm.name if algorithm else "", Algorithm.OWN).value


def _key_prefix(tag: int) -> bytes:
    return _EVEN_Y if tag in _CURVES.values() else b""


class Ticket(Certificate, frozen=True):
    """`encoded` is the standard's certificate, then the records of our annex.

    The hash covers the standard's certificate alone, as a legacy receiver knows no more.
    """

    standard_bytes: int = 0
    signed: bytes = b""  # what the AA's signature covers
    signature: bytes = b""
    annex: bytes = b""
    pq_signature: bytes = b""  # the AA's, on the hash and the annex

    @classmethod
    def read(cls, encoded: bytes, issuers: Mapping[bytes | None, "TicketAuthority"]) -> "Ticket":
        """Raises ValueError if it is unreadable. `issuers` are the trusted AAs, by digest."""
        read = Dot2Certificate(encoded)
        records, hashed = dict(parse_extension(encoded[read.length :])), sha256(read.canonical)
        names = (encoded, hashed, hashed[-HASHED_ID8_BYTES:])
        issuer = issuers.get(read.issuer)
        key = issuer.holder_key(read) if issuer and issuer.could_issue(read) else None
        if issuer is None or key is None:
            return cls(*names, None, b"", b"", standard_bytes=read.length)
        permissions, annex = dict(read.permissions), records.get(Record.PQ_KEY, b"")
        signature = read.signature[1] if read.signature else b""
        if issuer.profile:
            fields, subject = b"", key + permissions.get(its.OWN_PSID, b"") + annex
        else:
            fields, subject = issuer.fields_of(key, read.to_be_signed), signature
        return cls(
            *(*names, issuer.code, fields, subject),
            start_ns=station_clock_ns(read.start_us),
            end_ns=station_clock_ns(read.end_us),
            psids=frozenset(permissions),
            implicit=read.key is None,
            legacy_bytes=read.length if issuer.has_annexes else 0,
            standard_bytes=read.length,
            signed=sha256(read.to_be_signed) + issuer.aa_hash,
            signature=signature,
            annex=annex,
            pq_signature=records.get(Record.PQ_CERTIFICATION, b""),
        )


@dataclass(frozen=True)
class TicketAuthority(Authority):
    """One scheme's AA. Each scheme has its own, so a ticket's issuer tells its scheme.

    Under a profile, the key and the CA's signature are the ticket's own. The rest of the subject is
    an SSP, or goes after the ticket if a post-quantum CA signs too. Without a profile, the ticket's
    key is a serial, and the scheme's content stands where the signature would. Such a scheme has
    no root or AA certificate: receivers have its keys on trust.
    """

    permissions: Permissions
    root: bytes = b""
    aa: bytes = b""
    # While it enrols a vehicle that may be revoked: a ticket's value, from its start and lifetime.
    linkage_value: Callable[[int, int], bytes] | None = None

    def with_chain(self, rng: Random) -> Self:
        """With a new root, which certifies the scheme's key as the AA's."""
        if self.profile is None:
            return self
        key = self.profile.ca.keygen(rng)
        root = self._signed(self._of_authority("pqv2x root", _ROOT_HOURS, 2, key), None, key, rng)
        aa = self._of_authority("pqv2x AA", _AA_HOURS, 1, self.keys["signing"])
        return replace(self, root=root, aa=self._signed(aa, sha256(root), key, rng))

    @cached_property
    def tag(self) -> int:
        """Of the algorithm of its tickets' keys, and of messages under them."""
        return _tag(self.profile.algorithm if self.profile else None)

    @cached_property
    def has_annexes(self) -> bool:
        """Its tickets are whole for legacy receivers, and have post-quantum records after them."""
        return bool(self.profile and self.profile.pq_ca and self.profile.is_classical)

    @cached_property
    def aa_hash(self) -> bytes:
        return sha256(self.aa or b"pqv2x AA %d" % self.code)

    @property
    def aa_digest(self) -> bytes:
        return self.aa_hash[-HASHED_ID8_BYTES:]

    @property
    def chain(self) -> dict[str, bytes]:
        return {"root": self.root, "aa": self.aa} if self.aa else {}

    def new_fields(self, clock_ns: int, rng: Random) -> bytes:
        if self.profile and self.profile.algorithm:
            return b""  # the station's key tells such tickets apart
        serial = super().new_fields(clock_ns, rng)[1 : 1 + _TICKET_SERIAL_BYTES]
        return self.fields_of(serial, self._of_ticket(serial, b"", clock_ns))

    def fields_of(self, serial: bytes, to_be_signed: bytes) -> bytes:
        """They hold the ticket's hash, so a CA that signs them also signs validity and services."""
        return bytes([self.code]) + (serial + sha256(to_be_signed)).ljust(SERIAL_BYTES, b"\0")

    def certify(self, fields: bytes, content: bytes, clock_ns: int, rng: Random) -> Ticket:
        """A ticket for the present week, or the present window of the profile's `lifetime_s`."""
        issuers: dict[bytes | None, TicketAuthority] = {self.aa_digest: self}
        if (profile := self.profile) is None:
            to_be_signed = self._of_ticket(fields[1 : 1 + _TICKET_SERIAL_BYTES], b"", clock_ns)
            encoded = assemble_certificate(self.aa_digest, to_be_signed, (self.tag, content))
            return Ticket.read(encoded, issuers)
        key_bytes = profile.key_bytes or profile.extension_bytes
        key, rest = content[:key_bytes], content[key_bytes:]
        # A post-quantum key may be long, and only what follows the ticket can be split.
        to_be_signed = self._of_ticket(key, b"" if profile.pq_ca else rest, clock_ns)
        encoded = self._signed(to_be_signed, self.aa_hash, self.keys["signing"], rng)
        if profile.pq_ca:
            signature = profile.pq_ca.sign(self.keys["pq"], sha256(encoded) + rest, rng)
            encoded += encode_extension(
                [(Record.PQ_KEY, rest), (Record.PQ_CERTIFICATION, signature)]
            )
        return Ticket.read(encoded, issuers)

    def annex(self, certificate: Certificate) -> bytes:
        profile = self._profile
        return certificate.content(profile.key_bytes + profile.extension_bytes, profile.annex_bytes)

    def verify_chain(self) -> bool:
        """A receiver has the root on trust, and the AA's certificate from a trust list."""
        if self.profile is None:
            return True
        root, aa, ca = Dot2Certificate(self.root), Dot2Certificate(self.aa), self.profile.ca
        if not (root.key and aa.signature and aa.may_issue and _within(aa, root)):
            return False
        key = root.key[1][len(_key_prefix(_tag(ca))) :]
        return ca.verify(key, sha256(aa.to_be_signed) + sha256(self.root), aa.signature[1])

    def could_issue(self, ticket: Dot2Certificate) -> bool:
        """Whether the AA may grant what the ticket claims."""
        return not ticket.may_issue and (not self.aa or _within(ticket, self._read_aa))

    @cached_property
    def _read_aa(self) -> Dot2Certificate:
        """It is read only once, as a post-quantum key can take hundreds of kilobytes."""
        return Dot2Certificate(self.aa)

    def holder_key(self, ticket: Dot2Certificate) -> bytes | None:
        """None if the ticket does not have the form and the algorithms of the AA's."""
        key, signature, prefix = ticket.key, ticket.signature, _key_prefix(self.tag)
        tags = (self.tag, _tag(self.profile.ca if self.profile else None))
        if key and signature and (key[0], signature[0]) == tags and key[1].startswith(prefix):
            return key[1][len(prefix) :]
        return None

    def _signature(self, certificate: Certificate) -> tuple[bytes, bytes]:
        assert isinstance(certificate, Ticket)
        return certificate.signed, certificate.signature

    def _pq_signature(self, certificate: Certificate) -> tuple[bytes, bytes]:
        assert isinstance(certificate, Ticket)
        return certificate.hash + certificate.annex, certificate.pq_signature

    def _of_authority(self, name: str, hours: int, chain_length: int, key: Key) -> bytes:
        tag, start_s = _tag(self._profile.ca), its_time_us(0) // 1_000_000
        public = (tag, _key_prefix(tag) + key.public)
        return certificate_to_be_signed(
            name, start_s, hours * _S_PER_HOUR, [], chain_length, public
        )

    def _of_ticket(self, key: bytes, ssp: bytes, clock_ns: int, implicit: bool = False) -> bytes:
        """`ssp` goes under our own PSID. An implicit ticket's `key` is its whole point."""
        permissions = [(psid, bitmap, False) for psid, bitmap in self.permissions.items()]
        permissions.append((its.OWN_PSID, ssp, True))
        lifetime_s = (self.profile and self.profile.lifetime_s) or _TICKET_S
        start_s = its_time_us(clock_ns - clock_ns % (lifetime_s * NS_PER_S)) // 1_000_000
        public = (self.tag, key if implicit else _key_prefix(self.tag) + key)
        linkage = (
            self._linkage(key, start_s, lifetime_s) if its.BSM_PSID in self.permissions else None
        )
        return certificate_to_be_signed(
            None, start_s, lifetime_s, permissions, 0, public, linkage, implicit
        )

    def _linkage(
        self, key: bytes, start_s: int, lifetime_s: int
    ) -> tuple[int, bytes, bytes, bytes]:
        """A US pseudonym's week and linkage values. A hash stands in for those that no list has."""
        values = sha256(key)
        own = self.linkage_value(start_s, lifetime_s) if self.linkage_value else values[:9]
        return week_of(start_s), own, values[9:13], values[13:22]

    def _signed(
        self, to_be_signed: bytes, issuer_hash: bytes | None, key: Key, rng: Random
    ) -> bytes:
        """A whole certificate, by IEEE 1609.2, 5.3.1. A root has no issuer."""
        ca = self._profile.ca
        signature = ca.sign(key, sha256(to_be_signed) + (issuer_hash or sha256(b"")), rng)
        digest = issuer_hash and issuer_hash[-HASHED_ID8_BYTES:]
        return assemble_certificate(digest, to_be_signed, (_tag(ca), signature))


def _within(certificate: Dot2Certificate, issuer: Dot2Certificate) -> bool:
    return issuer.start_us <= certificate.start_us and certificate.end_us <= issuer.end_us
