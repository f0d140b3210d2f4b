"""ECDSA with post-quantum signatures beside it: on everything, or on certificates alone."""

import math
from random import Random

from pqv2x.crypto import ECDSA
from pqv2x.security import (
    Certificate,
    Draft,
    Identity,
    Key,
    Label,
    Message,
    Pieces,
    Purpose,
    Scheme,
    SecurityProfile,
    register_scheme,
)

# Twardokus et al. count 162 B for the ECDSA certificate and 30 B of post-quantum fields.
_PARTIAL_FIELDS_BYTES = (162 - 150) + 30


class _TwiceCertified(Scheme):
    """An ECDSA certificate, which a post-quantum CA signs too."""

    def use(self, rng: Random, extension_bytes: int = 0, reserved_bytes: int = 0) -> dict[str, Key]:
        self._ecdsa, pq_ca = self.meter.signature(ECDSA), self.meter.signature(self.ca_signature)
        self.security_profile = SecurityProfile(
            *(self._ecdsa, self._ecdsa),
            extension_bytes=extension_bytes,
            reserved_bytes=reserved_bytes,
            pq_ca=pq_ca,
        )
        return {"signing": self._ecdsa.keygen(rng), "pq": pq_ca.keygen(rng)}

    def check_certificate(self, certificate: Certificate, pqc: bool) -> bool:
        return self.pki.verify(certificate) and (not pqc or self.pki.verify_pq(certificate))


@register_scheme
class Hybrid(_TwiceCertified):
    """Its extension is a post-quantum key, and its trailer a signature under that key."""

    name = "hybrid"
    label = Label(
        "quantum-safe at once",
        "PQC receivers require all four signatures. Legacy receivers check ECDSA alone.",
    )
    uses_settings = ("signature", "ca_signature")
    quantum_safe = True
    needs_pq_signature = True
    default_ca_signature = None
    certificate_interval_s = 0

    def set_up(self, rng: Random) -> dict[str, Key]:
        self._pq = self.meter.signature(self.settings.signature)
        return self.use(rng, extension_bytes=self._pq.public_key_bytes)

    def issue(self, fields: bytes, rng: Random) -> tuple[dict[str, Key], bytes]:
        key, pq_key = self._ecdsa.keygen(rng), self._pq.keygen(rng)
        return {"signing": key, "pq": pq_key}, key.public + pq_key.public

    def sign(self, identity: Identity, draft: Draft) -> Pieces:
        signed = draft.head + identity.certificate.hash
        return [(Purpose.SIGNATURE, self._pq.sign(identity.keys["pq"], signed, draft.rng))]

    def verify(self, message: Message, certificate: Certificate, pqc: bool) -> bool:
        key = certificate.content(self._ecdsa.public_key_bytes, self._pq.public_key_bytes)
        return self.verify_signature(message, certificate) and (
            not pqc or self._pq.verify(key, message.head + certificate.hash, message.trailer)
        )


@register_scheme
class PartiallyHybrid(_TwiceCertified):
    """After Twardokus, Bindel, Rahbari and McCarthy (NDSS 2024). The layout is our reading."""

    name = "partially-hybrid"
    label = Label(
        "quantum-safe certificates, classical messages",
        "A quantum attacker cannot mint certificates, and forges once it has broken a vehicle's "
        "ECDSA key. It holds only while that takes longer than the certificate lives.",
    )
    uses_settings = ("ca_signature",)
    quantum_safe_certificates = True
    splits_certificates = True
    certificate_interval_s = math.inf
    certificate_interval_messages = 5

    def set_up(self, rng: Random) -> dict[str, Key]:
        return self.use(rng, reserved_bytes=_PARTIAL_FIELDS_BYTES)

    def issue(self, fields: bytes, rng: Random) -> tuple[dict[str, Key], bytes]:
        key = self._ecdsa.keygen(rng)
        return {"signing": key}, key.public

    def sign(self, identity: Identity, draft: Draft) -> Pieces:
        return []

    def verify(self, message: Message, certificate: Certificate, pqc: bool) -> bool:
        return self.verify_signature(message, certificate)
