"""One signature on each certificate, and one on each message."""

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
    Scheme,
    SecurityProfile,
    register_scheme,
)


class _Signed(Scheme):
    def use(self, algorithm: str, ca_algorithm: str, rng: Random) -> dict[str, Key]:
        self._algorithm, ca = self.meter.signature(algorithm), self.meter.signature(ca_algorithm)
        self.security_profile = SecurityProfile(ca, self._algorithm)
        return {"signing": ca.keygen(rng)}

    def issue(self, fields: bytes, rng: Random) -> tuple[dict[str, Key], bytes]:
        key = self._algorithm.keygen(rng)
        return {"signing": key}, key.public

    def check_certificate(self, certificate: Certificate, pqc: bool) -> bool:
        return (pqc or not self.quantum_safe) and self.pki.verify(certificate)

    def sign(self, identity: Identity, draft: Draft) -> Pieces:
        return []  # the profile's signature is all that it needs

    def verify(self, message: Message, certificate: Certificate, pqc: bool) -> bool:
        return self.verify_signature(message, certificate)


@register_scheme
class Ecdsa(_Signed):
    name = "ecdsa"
    label = Label("classical only", "Sound today. A quantum attacker forges at will.")
    uses_settings = ()

    def set_up(self, rng: Random) -> dict[str, Key]:
        return self.use(ECDSA, ECDSA, rng)


@register_scheme
class EcdsaBrainpool(_Signed):
    name = "ecdsa-brainpool"
    label = Ecdsa.label
    uses_settings = ()

    def set_up(self, rng: Random) -> dict[str, Key]:
        return self.use("ECDSA-Brainpool-P256", "ECDSA-Brainpool-P256", rng)


@register_scheme
class Pqc(_Signed):
    name = "pqc"
    label = Label(
        "quantum-safe at once",
        "Post-quantum certificates and signatures. Legacy receivers can verify nothing.",
    )
    uses_settings = ("signature", "ca_signature")
    quantum_safe = True
    needs_pq_signature = True
    default_ca_signature = None

    def set_up(self, rng: Random) -> dict[str, Key]:
        return self.use(self.settings.signature, self.ca_signature, rng)
