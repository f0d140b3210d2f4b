"""Our repair of ZKS-PQC: the proof opens a certified commitment to the post-quantum key."""

from collections import OrderedDict
from dataclasses import dataclass, field
from random import Random

from pqv2x.crypto import ECDSA, commitment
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


@dataclass(slots=True)
class AuditLog:
    """A sender's latest post-quantum signatures, by their hashes, to hand over in an audit."""

    signatures: OrderedDict[bytes, bytes] = field(default_factory=OrderedDict)

    def keep(self, signature: bytes) -> bytes:
        self.signatures[signature_hash := sha256(signature)] = signature
        if len(self.signatures) > _KEPT_SIGNATURES:
            self.signatures.popitem(last=False)
        return signature_hash


@register_scheme
class ZksBound(Scheme):
    """Its extension is the commitment. Its trailer is a signature's hash, then the proof."""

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
        extension_bytes = commitment.COMMITMENT_BYTES
        self.security_profile = SecurityProfile(ecdsa, ecdsa, extension_bytes=extension_bytes)
        return {"signing": ecdsa.keygen(rng)}

    def issue(self, fields: bytes, rng: Random) -> tuple[dict[str, Key], bytes]:
        key, pq_key = self._ecdsa.keygen(rng), self._pq.keygen(rng)
        opening = self.meter.run(_PROOFS, "keygen", commitment.commit, pq_key.public, rng)
        self._enrolled_key_hashes[opening.public] = sha256(pq_key.public)
        keys = {"signing": key, "pq": pq_key, "opening": Key(opening, quantum_safe=False)}
        return keys, key.public + opening.public

    def check_certificate(self, certificate: Certificate, pqc: bool) -> bool:
        return self.pki.verify(certificate)

    def enrol(self, clock_ns: int, rng: Random) -> Identity:
        identity = super().enrol(clock_ns, rng)
        identity.state = AuditLog()
        return identity

    def sign(self, identity: Identity, draft: Draft) -> Pieces:
        certificate_hash = identity.certificate.hash
        signature = self._pq.sign(identity.keys["pq"], draft.payload + certificate_hash, draft.rng)
        signature_hash = identity.state.keep(signature)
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
