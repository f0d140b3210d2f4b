"""ZKS-PQC, in which a zero-knowledge proof stands in for the post-quantum key and signature."""

from collections import deque
from random import Random

from pqv2x.crypto import ECDSA, commitment, proof_system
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

_PROOFS = "Okamoto"
_HASH_BYTES = 32
_KEPT_SIGNATURES = 16


@register_scheme
class Zks(Scheme):
    """As published. Its extension is the CA's proof, and its trailer the message's proof.

    The paper does not say what is proved. Its 640 bytes fit a 32-bit range proof with its
    commitment, so we prove that the first four bytes of the signature's hash are below 2^32.
    """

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


@register_scheme
class ZksBound(Scheme):
    """Our repair: the proof opens a certified commitment to the post-quantum key.

    Its extension is the commitment. Its trailer is a signature's hash, then the proof.
    """

    name = "zks-bound"
    label = Label(
        "classical on air, quantum-safe audit",
        "The proof rests on discrete logarithms, so a quantum attacker forges on air. A sender "
        "that cooperates can prove its real messages later.",
    )
    uses_settings = ("signature",)
    needs_pq_signature = True

    def set_up(self, rng: Random) -> dict[str, Key]:
        self._pq = self.meter.signature(self.settings.signature)
        # The authority's record, by commitment. A hash will do, as the vehicle brings the key.
        self._enrolled_key_hashes: dict[bytes, bytes] = {}
        self._ecdsa = ecdsa = self.meter.signature(ECDSA)
        profile = SecurityProfile(ecdsa, ecdsa, extension_bytes=commitment.COMMITMENT_BYTES)
        return self.use_profile(profile, rng)

    def issue(self, fields: bytes, rng: Random) -> tuple[dict[str, Key], bytes]:
        key, pq_key = self._ecdsa.keygen(rng), self._pq.keygen(rng)
        opening = self.meter.run(_PROOFS, "keygen", commitment.commit, pq_key.public, rng)
        self._enrolled_key_hashes[opening.public] = sha256(pq_key.public)
        keys = {"signing": key, "pq": pq_key, "opening": Key(opening, quantum_safe=False)}
        return keys, key.public + opening.public

    def enrol(self, clock_ns: int, rng: Random) -> Identity:
        identity = super().enrol(clock_ns, rng)
        identity.state = deque(maxlen=_KEPT_SIGNATURES)  # the latest, to hand over in an audit
        return identity

    def sign(self, identity: Identity, draft: Draft) -> Pieces:
        certificate_hash = identity.certificate.hash
        signature = self._pq.sign(identity.keys["pq"], draft.payload + certificate_hash, draft.rng)
        identity.state.append(signature)
        signature_hash = sha256(signature)
        context = certificate_hash + signature_hash + draft.payload
        opening = identity.keys["opening"].pair
        proof = self.meter.run(
            _PROOFS, "prove", commitment.prove_opening, opening, context, draft.rng
        )
        return [(Purpose.PROOF, signature_hash + proof)]

    def verify(self, message: Message, certificate: Certificate, pqc: bool) -> bool:
        signature_hash, proof = message.trailer[:_HASH_BYTES], message.trailer[_HASH_BYTES:]
        context = certificate.hash + signature_hash + message.payload
        statement = (self._commitment(certificate), context, proof)
        return self.verify_signature(message, certificate) and (
            not pqc or self.meter.run(_PROOFS, "verify", commitment.verify_opening, *statement)
        )

    def _commitment(self, certificate: Certificate) -> bytes:
        return certificate.content(self._ecdsa.public_key_bytes, commitment.COMMITMENT_BYTES)

    def audit(
        self, message: Message, certificate: Certificate, pq_public: bytes, signature: bytes
    ) -> bool:
        """Whether `signature` proves `message`, under the key that the authority recorded.

        An opening of the commitment would not do: a quantum attacker can open it to any key.
        """
        return (
            self._enrolled_key_hashes.get(self._commitment(certificate)) == sha256(pq_public)
            and message.trailer[:_HASH_BYTES] == sha256(signature)
            and self._pq.verify(pq_public, message.payload + certificate.hash, signature)
        )
