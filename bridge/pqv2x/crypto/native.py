"""The algorithms of our Rust module: ECDSA on P-256, FAEST, SLH-DSA and Bulletproofs."""

from functools import lru_cache
from random import Random

from pqv2x import _native
from pqv2x.crypto.catalogue import Algorithm
from pqv2x.crypto.interfaces import KeyPair, ProofSystem, Signature, draw_seed, require_length

ORDER = 0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551  # SEC 2, 2.4.2
# Parsing a key costs a good part of using it. This covers the largest fleet, in a few MB.
KEYS_KEPT = 16_384

_verifying_key = lru_cache(KEYS_KEPT)(_native.EcdsaVerifyingKey)


@lru_cache(KEYS_KEPT)
def _signing_key(secret: bytes) -> _native.EcdsaSigningKey:
    require_length("the secret key", secret, 32)
    return _native.EcdsaSigningKey(secret)


def draw_scalar(rng: Random) -> int:
    """A secret key on P-256."""
    return int.from_bytes(draw_seed(rng)) % (ORDER - 1) + 1


class Ecdsa(Signature):
    """The public key is the x coordinate alone, and the signature is RFC 6979's raw r and s."""

    def keygen(self, rng: Random) -> KeyPair:
        scalar = draw_scalar(rng)
        x, odd_y = _native.EcdsaSigningKey(scalar.to_bytes(32)).public_point()
        # Negating the scalar keeps x and makes y even, so no parity bit has to be sent.
        return KeyPair(x, (ORDER - scalar if odd_y else scalar).to_bytes(32))

    def sign(self, keys: KeyPair, message: bytes, rng: Random) -> bytes:
        return _signing_key(keys.secret).sign(bytes(message))

    def verify(self, public: bytes, message: bytes, signature: bytes) -> bool:
        return _verifying_key(bytes(public)).verify(bytes(message), bytes(signature))


class CrateSignature(Signature):
    """FAEST and SLH-DSA."""

    def __init__(self, algorithm: Algorithm) -> None:
        super().__init__(algorithm)
        self._parameter_set = _native.ParameterSet(self.name)

    def keygen(self, rng: Random) -> KeyPair:
        return KeyPair(*self._parameter_set.keygen(draw_seed(rng)))

    def sign(self, keys: KeyPair, message: bytes, rng: Random) -> bytes:
        return self._parameter_set.sign(keys.secret, message, draw_seed(rng))

    def verify(self, public: bytes, message: bytes, signature: bytes) -> bool:
        return self._parameter_set.verify(public, message, signature)


def require_32_bits(value: int) -> None:
    if not 0 <= value < 2**32:
        raise ValueError("a proved value must be from 0 to 2**32 - 1")


class Bulletproofs(ProofSystem):
    name = "Bulletproofs"
    proof_bytes = 640  # the range proof's 608, then the commitment

    def prove(self, value: int, context: bytes, rng: Random) -> bytes:
        require_32_bits(value)
        return _native.range_prove(value, context, draw_seed(rng))

    def verify(self, proof: bytes, context: bytes) -> bool:
        return _native.range_verify(proof, context)
