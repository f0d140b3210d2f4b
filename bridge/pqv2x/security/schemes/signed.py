"""Signatures alone: ECDSA, a post-quantum algorithm, or both."""

import math
from random import Random
from typing import ClassVar

from pqv2x.crypto import ECDSA, signature
from pqv2x.security import (
    Certificate,
    CertificateDelivery,
    Draft,
    Identity,
    Key,
    Label,
    Message,
    Pieces,
    Purpose,
    Scheme,
    SecurityProfile,
    SecuritySettings,
    register_scheme,
)

# Twardokus et al. count 162 B for the ECDSA certificate and 30 B of post-quantum fields.
_PARTIAL_FIELDS_BYTES = (162 - 150) + 30
# Shares pay where a signed message fits a frame, and its certificate would about fill another.
_SMALL_BYTES = 900


def _best_delivery(settings: SecuritySettings, ca_signature: str) -> CertificateDelivery:
    """For a post-quantum signature on every message. `compact` keeps to the papers."""
    if settings.encoding == "compact":
        return "whole"
    algorithm, ca = (signature(name, modelled=True) for name in (settings.signature, ca_signature))
    certificate_bytes = algorithm.public_key_bytes + ca.signature_bytes
    return "shares" if algorithm.signature_bytes < _SMALL_BYTES < certificate_bytes else "whole"


@register_scheme
class Ecdsa(Scheme):
    name = "ecdsa"
    label = Label("classical only", "Sound today. A quantum attacker forges at will.")
    uses_settings = ()

    def set_up(self, rng: Random) -> dict[str, Key]:
        ecdsa = self.meter.signature(ECDSA)
        return self.use_profile(SecurityProfile(ecdsa, ecdsa, implicit=True), rng)


@register_scheme
class EcdsaBrainpool(Scheme):
    name = "ecdsa-brainpool"
    label = Ecdsa.label
    uses_settings = ()

    def set_up(self, rng: Random) -> dict[str, Key]:
        ecdsa = self.meter.signature("ECDSA-Brainpool-P256")
        return self.use_profile(SecurityProfile(ecdsa, ecdsa), rng)


@register_scheme
class Pqc(Scheme):
    name = "pqc"
    label = Label(
        "quantum-safe at once",
        "Post-quantum certificates and signatures. Legacy receivers can verify nothing.",
    )
    uses_settings = ("signature", "ca_signature")
    quantum_safe = True
    needs_pq_signature = True
    default_ca_signature = None

    @classmethod
    def default_delivery(cls, settings: SecuritySettings) -> CertificateDelivery:
        return _best_delivery(settings, cls.ca_signature_under(settings))

    def set_up(self, rng: Random) -> dict[str, Key]:
        algorithm, ca = map(self.meter.signature, (self.settings.signature, self.ca_signature))
        return self.use_profile(SecurityProfile(ca, algorithm), rng)


@register_scheme
class Hybrid(Scheme):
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
    certificate_interval_s: ClassVar[float] = 0
    reserved_bytes: ClassVar[int] = 0

    @classmethod
    def default_delivery(cls, settings: SecuritySettings) -> CertificateDelivery:
        return _best_delivery(settings, cls.ca_signature_under(settings))

    def set_up(self, rng: Random) -> dict[str, Key]:
        self._pq = self.meter.signature(self.settings.signature)
        self._ecdsa, pq_ca = self.meter.signature(ECDSA), self.meter.signature(self.ca_signature)
        profile = SecurityProfile(
            self._ecdsa,
            self._ecdsa,
            extension_bytes=self._pq.public_key_bytes,
            pq_ca=pq_ca,
            reserved_bytes=self.reserved_bytes,
        )
        return self.use_profile(profile, rng)

    def issue(self, fields: bytes, rng: Random) -> tuple[dict[str, Key], bytes]:
        key, pq_key = self._ecdsa.keygen(rng), self._pq.keygen(rng)
        return {"signing": key, "pq": pq_key}, key.public + pq_key.public

    def sign(self, identity: Identity, draft: Draft) -> Pieces:
        signed = draft.head + identity.certificate.hash
        return [(Purpose.SIGNATURE, self._pq.sign(identity.keys["pq"], signed, draft.rng))]

    def verify(self, message: Message, certificate: Certificate, pqc: bool) -> bool:
        return self.verify_signature(message, certificate) and (
            not pqc or self._verify_pq(message, certificate)
        )

    def _verify_pq(self, message: Message, certificate: Certificate) -> bool:
        key = certificate.content(self._ecdsa.public_key_bytes, self._pq.public_key_bytes)
        return self._pq.verify(key, message.head + certificate.hash, message.trailer)


@register_scheme
class Chasm(Hybrid):
    """After Twardokus and Rahbari (CHASM, TechRxiv 2025). The layout is our reading.

    Their choice of MCS for fragments is left out, as the paper gives no values for it.
    """

    name = "chasm"
    label = Label(
        "either signature accepted, so classical until ECDSA is switched off",
        "Messages carry both signatures, and either is enough. So a quantum attacker forges once "
        "it has broken a vehicle's ECDSA key, though on our reading it cannot mint certificates. "
        "`hybrid` with `parts` sends the same, and requires both.",
    )
    uses_settings = ("signature", "ca_signature")
    quantum_safe = False
    quantum_safe_certificates = True
    certificate_interval_s = math.inf
    certificate_interval_messages = 5
    reserved_bytes = _PARTIAL_FIELDS_BYTES

    @classmethod
    def default_delivery(cls, settings: SecuritySettings) -> CertificateDelivery:
        return "parts"

    def verify(self, message: Message, certificate: Certificate, pqc: bool) -> bool:
        return self.verify_signature(message, certificate) or (
            pqc and self._verify_pq(message, certificate)
        )


@register_scheme
class PartiallyHybrid(Scheme):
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
        ecdsa, pq_ca = self.meter.signature(ECDSA), self.meter.signature(self.ca_signature)
        profile = SecurityProfile(ecdsa, ecdsa, reserved_bytes=_PARTIAL_FIELDS_BYTES, pq_ca=pq_ca)
        return self.use_profile(profile, rng)
