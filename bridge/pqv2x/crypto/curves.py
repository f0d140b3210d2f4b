"""The classical key exchanges, from OpenSSL: ECDH on P-256, and X25519."""

from functools import lru_cache
from random import Random

from cryptography.hazmat.primitives.asymmetric import ec, x25519

from pqv2x.crypto.ecdsa import KEYS_KEPT, draw_scalar
from pqv2x.crypto.interfaces import Kem, KeyPair, draw_seed, require_length

_P256 = ec.SECP256R1()
_UNCOMPRESSED = b"\x04"  # SEC 1, 2.3.3


@lru_cache(KEYS_KEPT)
def _private_key(secret: bytes) -> ec.EllipticCurvePrivateKey:
    require_length("the secret key", secret, 32)
    return ec.derive_private_key(int.from_bytes(secret), _P256)


def _uncompressed_point(key: ec.EllipticCurvePrivateKey) -> bytes:
    point = key.public_key().public_numbers()
    return _UNCOMPRESSED + point.x.to_bytes(32) + point.y.to_bytes(32)


class EcdhP256(Kem):
    """Diffie-Hellman as a KEM: the ciphertext is a fresh public key."""

    def keygen(self, rng: Random) -> KeyPair:
        secret = draw_scalar(rng).to_bytes(32)
        return KeyPair(_uncompressed_point(_private_key(secret)), secret)

    def encapsulate(self, public: bytes, rng: Random) -> tuple[bytes, bytes]:
        peer = self._peer(public)
        fresh = ec.derive_private_key(draw_scalar(rng), _P256)
        return _uncompressed_point(fresh), fresh.exchange(ec.ECDH(), peer)

    def decapsulate(self, keys: KeyPair, ciphertext: bytes) -> bytes:
        return _private_key(keys.secret).exchange(ec.ECDH(), self._peer(ciphertext))

    def _peer(self, point: bytes) -> ec.EllipticCurvePublicKey:
        require_length("the peer's point", point, self.public_key_bytes)
        return ec.EllipticCurvePublicKey.from_encoded_point(_P256, point)


class X25519(Kem):
    """Diffie-Hellman as a KEM: the ciphertext is a fresh public key."""

    def keygen(self, rng: Random) -> KeyPair:
        secret = draw_seed(rng)
        key = x25519.X25519PrivateKey.from_private_bytes(secret)
        return KeyPair(key.public_key().public_bytes_raw(), secret)

    def encapsulate(self, public: bytes, rng: Random) -> tuple[bytes, bytes]:
        peer = x25519.X25519PublicKey.from_public_bytes(public)
        fresh = x25519.X25519PrivateKey.from_private_bytes(draw_seed(rng))
        return fresh.public_key().public_bytes_raw(), fresh.exchange(peer)

    def decapsulate(self, keys: KeyPair, ciphertext: bytes) -> bytes:
        peer = x25519.X25519PublicKey.from_public_bytes(ciphertext)
        return x25519.X25519PrivateKey.from_private_bytes(keys.secret).exchange(peer)
