"""Stand-ins of the right size, with a hash in place of the maths. They are NOT cryptography.

They reject any altered bit and any wrong key, which is all that a simulated station can observe
through these interfaces. But a public key is enough to compute what they output.
"""

from functools import lru_cache
from random import Random
from statistics import NormalDist

from pqv2x._native import sha256
from pqv2x.crypto.interfaces import Kem, KeyPair, ProofSystem, Signature, draw_seed, require_length
from pqv2x.crypto.native import KEYS_KEPT, require_32_bits

_BLOCK = 32
# Fitted to liboqs' signatures; a test compares the two.
_LENGTHS = {"Falcon-512": NormalDist(655.1, 2.1), "Falcon-1024": NormalDist(1270.6, 3.1)}


def _stretch(block: bytes, length: int) -> bytes:
    return (block * (length // _BLOCK + 1))[:length]


@lru_cache(KEYS_KEPT)
def key_id(name: str, secret: bytes) -> bytes:
    return sha256(name.encode() + secret)


def _keygen(name: str, public_key_bytes: int, rng: Random) -> KeyPair:
    secret = draw_seed(rng)
    return KeyPair(_stretch(key_id(name, secret), public_key_bytes), secret)


class ModelledSignature(Signature):
    def keygen(self, rng: Random) -> KeyPair:
        return _keygen(self.name, self.public_key_bytes, rng)

    def sign(self, keys: KeyPair, message: bytes, rng: Random) -> bytes:
        if self.quantum_safe:
            draw_seed(rng)  # as the real backend does, so that both leave `rng` in one state
        return self._signature(key_id(self.name, keys.secret)[: self.public_key_bytes], message)

    def verify(self, public: bytes, message: bytes, signature: bytes) -> bool:
        own_id = public[:_BLOCK]
        return (
            len(public) == self.public_key_bytes
            and signature == self._signature(own_id, message)
            # It must be its first block repeated. A key may be too long to copy for this.
            and (public == own_id or public.startswith(memoryview(public)[_BLOCK:]))
        )

    def _signature(self, own_id: bytes, message: bytes) -> bytes:
        tag, length = sha256(own_id + message), self.signature_bytes
        if self.varies_in_length and self.name in _LENGTHS:
            length = round(_LENGTHS[self.name].inv_cdf((int.from_bytes(tag[:4]) + 0.5) / 2**32))
        return (tag * (length // _BLOCK + 1))[:length]


class ModelledKem(Kem):
    def keygen(self, rng: Random) -> KeyPair:
        return _keygen(self.name, self.public_key_bytes, rng)

    def encapsulate(self, public: bytes, rng: Random) -> tuple[bytes, bytes]:
        require_length("the public key", public, self.public_key_bytes)
        ciphertext = _stretch(sha256(draw_seed(rng)), self.ciphertext_bytes)
        return ciphertext, sha256(public + ciphertext)

    def decapsulate(self, keys: KeyPair, ciphertext: bytes) -> bytes:
        require_length("the ciphertext", ciphertext, self.ciphertext_bytes)
        public = _stretch(key_id(self.name, keys.secret), self.public_key_bytes)
        return sha256(public + ciphertext)


class ModelledProofs(ProofSystem):
    """Anyone can make a proof that verifies, as with the real range proofs."""

    def __init__(self, real: ProofSystem) -> None:
        self.name, self.proof_bytes = real.name, real.proof_bytes

    def prove(self, value: int, context: bytes, rng: Random) -> bytes:
        require_32_bits(value)
        return self._proof(sha256(draw_seed(rng) + value.to_bytes(4)), context)

    def verify(self, proof: bytes, context: bytes) -> bool:
        return proof == self._proof(proof[-_BLOCK:], context)

    def _proof(self, commitment: bytes, context: bytes) -> bytes:
        tag = sha256(commitment + context)
        return _stretch(tag, self.proof_bytes - _BLOCK) + commitment
