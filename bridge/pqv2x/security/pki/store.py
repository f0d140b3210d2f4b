"""What each receiver trusts: the certificates that it has checked, and those it holds revoked."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from pqv2x._native import CertificateRequests, KnownFrom, StationMap
from pqv2x.crypto import Work
from pqv2x.device.cpus import Flags
from pqv2x.seam import Integers, Stations
from pqv2x.security.message import Message
from pqv2x.security.pki.certificate import Certificate


@dataclass(slots=True)
class StoredCertificate:
    certificate: Certificate
    heard_ns: int = 0
    known: KnownFrom = field(init=False)
    rejected: KnownFrom = field(default_factory=lambda: KnownFrom(rejected=True))
    # By whether the receiver is PQC: the check's result, which is reached once, and its work,
    # for which each receiver pays.
    checks: dict[bool, tuple[bool, Work]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.known = KnownFrom(implicit=self.certificate.implicit)


class CertificateStore:
    """One object holds the stores of all receivers, as most certificates are in many."""

    def __init__(self, read: Callable[[bytes], Certificate], requests: CertificateRequests) -> None:
        self._read, self._requests = read, requests
        self._entries: dict[bytes, StoredCertificate] = {}
        self._by_encoded: dict[bytes, Certificate] = {}  # of those entries
        # By digest: from when each receiver rejects the certificate. It is never forgotten.
        self.revoked: dict[bytes, StationMap] = {}
        # By scheme, if only some receivers have its CA's certificate: from when each does.
        self.issuer_known_ns: dict[int | None, StationMap] = {}
        self._watchers: list[Callable[[Certificate], object]] = []

    def read(self, encoded: bytes) -> Certificate:
        """Raises ValueError if it is unreadable. One that is stored is not read again."""
        return self._by_encoded.get(encoded) or self._read(encoded)

    def watch(self, look_at: Callable[[Certificate], object]) -> None:
        """Show it each certificate that anyone has heard, or hears from now on."""
        self._watchers.append(look_at)
        for entry in self._entries.values():
            look_at(entry.certificate)

    def knows_issuer(self, certificate: Certificate, stations: Stations, now_ns: int) -> Flags:
        known_ns = self.issuer_known_ns.get(certificate.scheme_code)
        return known_ns is None or known_ns.get(stations) <= now_ns

    def hear(self, message: Message, now_ns: int) -> tuple[StoredCertificate | None, bool]:
        """The signer's certificate if anyone has heard it, and whether this message brings it."""
        if message.certificate is not None:
            return self.add(self.read(message.certificate), now_ns), True
        if entry := self._entries.get(message.digest or b""):
            entry.heard_ns = now_ns
        return entry, False

    def lacking(self, digest: bytes, stations: Stations) -> Stations:
        """Those that do not trust the certificate."""
        entry = self._entries.get(digest)
        return entry.known.strangers_among(stations) if entry else stations

    def revoke(self, digest: bytes, stations: Stations, from_ns: Integers) -> None:
        revoked = self.revoked.setdefault(digest, StationMap())
        stations = np.asarray(stations, np.uint32)
        revoked.set(stations, np.minimum(revoked.get(stations), from_ns))

    def forget_silent(self, since_ns: int, periods: int) -> dict[bytes, Stations]:
        """Call it once a period, with the time `periods` ago. Returns who forgot which digest."""
        silent = [digest for digest, entry in self._entries.items() if entry.heard_ns < since_ns]
        self._requests.forget_silent(since_ns, silent)
        for digest in silent:
            del self._by_encoded[self._entries.pop(digest).certificate.encoded]
        forgotten = {}
        for digest, entry in self._entries.items():
            entry.rejected.forget_silent(periods)
            if len(stations := entry.known.forget_silent(periods)):
                forgotten[digest] = stations
        return forgotten

    def add(self, certificate: Certificate, now_ns: int) -> StoredCertificate:
        if (entry := self._entries.get(certificate.digest)) is None:
            self._keep(entry := StoredCertificate(certificate))
            for look_at in self._watchers:
                look_at(certificate)
        entry.heard_ns = now_ns
        if entry.certificate is certificate or entry.certificate.encoded == certificate.encoded:
            return entry
        # Anyone can make a second certificate with the same digest, by changing a ticket's annex.
        # It is checked afresh, and replaces the first unless PQC receivers trust that.
        other = StoredCertificate(certificate, now_ns)
        if not (True in entry.checks and entry.checks[True][0]):
            if certificate.hash == entry.certificate.hash:  # legacy receivers see no difference
                other.known = entry.known
            self._keep(other)
        return other

    def add_for_legacy(self, ticket: Certificate, now_ns: int) -> None:
        """A ticket without its annex. One that has an annex serves legacy receivers as well."""
        if ticket.digest not in self._entries:
            self.add(ticket, now_ns)

    def _keep(self, entry: StoredCertificate) -> None:
        certificate = entry.certificate
        if replaced := self._entries.get(certificate.digest):
            del self._by_encoded[replaced.certificate.encoded]
        self._entries[certificate.digest], self._by_encoded[certificate.encoded] = (
            entry,
            certificate,
        )
        self._requests.follow(certificate.digest, entry.known, entry.rejected)
