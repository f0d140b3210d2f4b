"""Implicit tickets, as US vehicles have them: IEEE 1609.2's form of ECQV."""

from dataclasses import dataclass, replace
from random import Random

from pqv2x import its
from pqv2x._native import Dot2Certificate, assemble_certificate
from pqv2x.crypto import Key, Meter, ecqv
from pqv2x.security.pki.certificate import Certificate
from pqv2x.security.pki.tickets import Ticket, TicketAuthority


@dataclass(frozen=True, kw_only=True)
class ImplicitAuthority(TicketAuthority):
    """Its tickets have no signature. Only a valid message shows that the AA issued one."""

    meter: Meter

    @property
    def _ecqv(self) -> ecqv.Ecqv:
        return ecqv.ModelledEcqv() if self.meter.modelled else ecqv.Ecqv()

    def enrol(
        self, fields: bytes, keys: dict[str, Key], content: bytes, clock_ns: int, rng: Random
    ) -> tuple[Certificate, dict[str, Key]]:
        def to_be_signed(point: bytes) -> bytes:
            return self._of_ticket(point, b"", clock_ns, implicit=True)

        def hash_with(point: bytes) -> bytes:
            return its.implicit_hash(to_be_signed(point), self.aa_hash)

        point, pair = self._ecqv.issue(
            keys["signing"].pair, self.keys["signing"].pair, hash_with, rng
        )
        encoded = assemble_certificate(self.aa_digest, to_be_signed(point), None)
        ticket = Ticket.read(encoded, {self.aa_digest: self})
        return ticket, keys | {"signing": replace(keys["signing"], pair=pair)}

    def holder_key(self, ticket: Dot2Certificate) -> bytes | None:
        if (point := ticket.reconstruction_value) is None:
            return super().holder_key(ticket)
        hashed = its.implicit_hash(ticket.to_be_signed, self.aa_hash)
        return self._ecqv.reconstruct(hashed, point, self.keys["signing"].public)

    def verify(self, certificate: Certificate) -> bool:
        """Reading the ticket found its key already, but here each receiver pays for that."""
        if not certificate.implicit:
            return super().verify(certificate)
        read = Dot2Certificate(certificate.encoded)
        return bool(self.meter.run(ecqv.NAME, "reconstruct", self.holder_key, read))
