"""ECDSA on P-256, from AWS-LC: the classical baseline, and most of what a large run computes."""

from functools import lru_cache
from random import Random

from pqv2x._native import EcdsaSigningKey, EcdsaVerifyingKey
from pqv2x.crypto.interfaces import KeyPair, Signature, draw_seed, require_length

_ORDER = 0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551  # SEC 2, 2.4.2
# Parsing a key costs a good part of using it. This covers the largest fleet, in a few MB.
KEYS_KEPT = 16_384

_verifying_key = lru_cache(KEYS_KEPT)(EcdsaVerifyingKey)


@lru_cache(KEYS_KEPT)
def _signing_key(secret: bytes) -> EcdsaSigningKey:
    require_length("the secret key", secret, 32)
    return EcdsaSigningKey(secret)


def draw_scalar(rng: Random) -> int:
    return int.from_bytes(draw_seed(rng)) % (_ORDER - 1) + 1


class Ecdsa(Signature):
    """The public key is the x coordinate alone, and the signature is RFC 6979's raw r and s."""

    def keygen(self, rng: Random) -> KeyPair:
        scalar = draw_scalar(rng)
        x, odd_y = EcdsaSigningKey(scalar.to_bytes(32)).public_point()
        # Negating the scalar keeps x and makes y even, so no parity bit has to be sent.
        return KeyPair(x, (_ORDER - scalar if odd_y else scalar).to_bytes(32))

    def sign(self, keys: KeyPair, message: bytes, rng: Random) -> bytes:
        return _signing_key(keys.secret).sign(bytes(message))

    def verify(self, public: bytes, message: bytes, signature: bytes) -> bool:
        return _verifying_key(bytes(public)).verify(bytes(message), bytes(signature))
