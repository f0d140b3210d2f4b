"""Alerts, which cannot wait for a key: each is signed under the last leaf of a chain's tree."""

from typing import Annotated

from pydantic import field_validator

from pqv2x.crypto import Meter, signature
from pqv2x.crypto.hashes import sha256
from pqv2x.plugins import PluginSettings, Tunable
from pqv2x.security import Certificate, Draft, Identity, Message, Pieces, Purpose
from pqv2x.security.tesla.chain import CheckpointTree, Root, Timetable


class AlertSettings(PluginSettings):
    alert_signature: Annotated[str, Tunable("Falcon-padded-512", "SNOVA-I-K")] = "Falcon-padded-512"
    """The post-quantum algorithm that signs alerts."""

    @field_validator("alert_signature")
    @classmethod
    def _is_post_quantum(cls, name: str) -> str:
        if not (algorithm := signature(name)).quantum_safe:
            raise ValueError(f"it must be post-quantum, not {name}")
        return algorithm.name


class SignedAlerts:
    """Trailer: the alert key | its path | a signature.

    An identity needs the key `alert`, and an `AnchoredChain` for its `state`.
    """

    def __init__(self, meter: Meter, algorithm: str, timetable: Timetable, context: bytes) -> None:
        self._meter, self._algorithm, self._context = meter, meter.signature(algorithm), context
        self._leaf, self._path_bytes = 2**timetable.tree_depth - 1, timetable.path_bytes
        self.keygen = self._algorithm.keygen

    def sign(self, identity: Identity, draft: Draft) -> Pieces:
        key, signed = identity.keys["alert"], identity.certificate.hash + draft.payload
        return [
            (Purpose.KEY, key.public),
            (Purpose.CERTIFICATE, identity.state.tree.path(self._leaf)),
            (Purpose.SIGNATURE, self._algorithm.sign(key, self._context + signed, draft.rng)),
        ]

    def verify(self, message: Message, certificate: Certificate, root: Root) -> bool:
        trailer, at = message.trailer, self._algorithm.public_key_bytes
        key, path = trailer[:at], trailer[at : at + self._path_bytes]
        signed = self._context + certificate.hash + message.payload
        return (
            len(path) == self._path_bytes
            and self.is_alert_key(root, key, path)
            and self.is_alert_signature(key, signed, trailer[at + self._path_bytes :])
        )

    def is_alert_key(self, root: Root, key: bytes, path: bytes) -> bool:
        return CheckpointTree.climb(root.salt, self._leaf, key, path, self._hash) == root.commitment

    def is_alert_signature(self, key: bytes, signed: bytes, signature: bytes) -> bool:
        return self._algorithm.verify(key, signed, signature)

    def forge_from(self, heard: Message, stolen: Identity, draft: Draft) -> Pieces:
        """For attackers: the heard key and path, with a signature under their own key."""
        certified = heard.trailer[: self._algorithm.public_key_bytes + self._path_bytes]
        return [(Purpose.KEY, certified), self.sign(stolen, draft)[-1]]

    def _hash(self, data: bytes) -> bytes:
        return self._meter.run("SHA-256", "hash", sha256, data)
