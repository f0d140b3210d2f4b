"""ZKS-PQC as published: a zero-knowledge proof stands in for the post-quantum key and signature.

The paper does not say what is proved. Its 640 bytes fit a 32-bit range proof with its commitment,
so we prove that the first four bytes of the signature's hash are below 2^32. That is our reading.
"""

from random import Random

from pqv2x.crypto import ECDSA, proof_system
from pqv2x.crypto.hashes import sha256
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


@register_scheme
class Zks(Scheme):
    """Its extension is the CA's proof, and its trailer the message's."""

    name = "zks"
    label = Label(
        "forgeable at PQC receivers",
        "On our reading of the paper the proof involves no key, and PQC receivers check nothing "
        "else, so anyone can forge for them. Legacy receivers have ECDSA's security.",
    )
    uses_settings = ("signature",)  # its CA's post-quantum signature is never sent
    authenticates = False
    needs_pq_signature = True
    certificate_interval_s = 0

    def set_up(self, rng: Random) -> dict[str, Key]:
        self._ecdsa = ecdsa = self.meter.signature(ECDSA)
        self._pq = self.meter.signature(self.settings.signature)
        self._proofs = proof_system("Bulletproofs", modelled=self.meter.modelled)
        self.security_profile = SecurityProfile(
            ecdsa, ecdsa, extension_bytes=self._proofs.proof_bytes, signs_payload_only=True
        )
        return {"signing": ecdsa.keygen(rng), "pq": self._pq.keygen(rng)}

    def issue(self, fields: bytes, rng: Random) -> tuple[dict[str, Key], bytes]:
        key, pq_key = self._ecdsa.keygen(rng), self._pq.keygen(rng)
        signature = self._pq.sign(self.authority["pq"], fields + key.public + pq_key.public, rng)
        proof = self._prove(signature, fields + key.public, rng)
        return {"signing": key, "pq": pq_key}, key.public + proof

    def check_certificate(self, certificate: Certificate, pqc: bool) -> bool:
        # The paper's MsgVrfy has PQC receivers check the message's proof and nothing else.
        return pqc or self.pki.verify(certificate)

    def sign(self, identity: Identity, draft: Draft) -> Pieces:
        """The paper's MsgGen."""
        signature = self._pq.sign(identity.keys["pq"], draft.payload, draft.rng)
        context = draft.payload + identity.certificate.hash
        return [(Purpose.PROOF, self._prove(signature, context, draft.rng))]

    def verify(self, message: Message, certificate: Certificate, pqc: bool) -> bool:
        """The paper's MsgVrfy."""
        if not pqc:
            return self.verify_signature(message, certificate)
        proofs, context = self._proofs, message.payload + certificate.hash
        return self.meter.run(proofs.name, "verify", proofs.verify, message.trailer, context)

    def _prove(self, signature: bytes, context: bytes, rng: Random) -> bytes:
        value = int.from_bytes(sha256(signature)[:4])
        return self.meter.run(self._proofs.name, "prove", self._proofs.prove, value, context, rng)
