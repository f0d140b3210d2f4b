"""The algorithms that take a curve from OpenSSL: ECDH, X25519, their hybrids, and Brainpool."""

from functools import lru_cache
from random import Random

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric import ec, utils, x25519
from cryptography.hazmat.primitives.hashes import SHA256

from pqv2x.crypto.catalogue import Algorithm
from pqv2x.crypto.interfaces import Kem, KeyPair, Signature, draw_seed, require_length
from pqv2x.crypto.native import KEYS_KEPT, draw_scalar
from pqv2x.crypto.symmetric import derive_key

_P256, _BRAINPOOL = ec.SECP256R1(), ec.BrainpoolP256R1()
# RFC 5639, 3.4
_BRAINPOOL_ORDER = 0xA9FB57DBA1EEA9BC3E660A909D838D718C397AA3B561A6F7901E0E82974856A7
_EVEN_Y, _UNCOMPRESSED = b"\2", b"\4"  # SEC 1, 2.3.3
_SECRET_BYTES = 32


@lru_cache(KEYS_KEPT)
def _private_key(secret: bytes, curve: ec.EllipticCurve) -> ec.EllipticCurvePrivateKey:
    require_length("the secret key", secret, _SECRET_BYTES)
    return ec.derive_private_key(int.from_bytes(secret), curve)


@lru_cache(KEYS_KEPT)
def _brainpool_public_key(x: bytes) -> ec.EllipticCurvePublicKey:
    return ec.EllipticCurvePublicKey.from_encoded_point(_BRAINPOOL, _EVEN_Y + x)


def _uncompressed_point(key: ec.EllipticCurvePrivateKey) -> bytes:
    point = key.public_key().public_numbers()
    return _UNCOMPRESSED + point.x.to_bytes(32) + point.y.to_bytes(32)


class EcdhP256(Kem):
    """Diffie-Hellman as a KEM: the ciphertext is a fresh public key."""

    def keygen(self, rng: Random) -> KeyPair:
        secret = draw_scalar(rng).to_bytes(32)
        return KeyPair(_uncompressed_point(_private_key(secret, _P256)), secret)

    def encapsulate(self, public: bytes, rng: Random) -> tuple[bytes, bytes]:
        peer = self._peer(public)
        fresh = ec.derive_private_key(draw_scalar(rng), _P256)
        return _uncompressed_point(fresh), fresh.exchange(ec.ECDH(), peer)

    def decapsulate(self, keys: KeyPair, ciphertext: bytes) -> bytes:
        return _private_key(keys.secret, _P256).exchange(ec.ECDH(), self._peer(ciphertext))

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


class HybridKem(Kem):
    """Secret while either half is. Keys and ciphertexts have the post-quantum half first."""

    def __init__(self, algorithm: Algorithm, classical: Kem, post_quantum: Kem) -> None:
        super().__init__(algorithm)
        self._classical, self._post_quantum = classical, post_quantum

    def keygen(self, rng: Random) -> KeyPair:
        rng = Random(draw_seed(rng))
        first, second = self._post_quantum.keygen(rng), self._classical.keygen(rng)
        return KeyPair(first.public + second.public, first.secret + second.secret)

    def encapsulate(self, public: bytes, rng: Random) -> tuple[bytes, bytes]:
        require_length("the public key", public, self.public_key_bytes)
        rng = Random(draw_seed(rng))
        split = self._post_quantum.public_key_bytes
        first, first_secret = self._post_quantum.encapsulate(public[:split], rng)
        second, second_secret = self._classical.encapsulate(public[split:], rng)
        ciphertext = first + second
        return ciphertext, derive_key(first_secret + second_secret, public + ciphertext)

    def decapsulate(self, keys: KeyPair, ciphertext: bytes) -> bytes:
        require_length("the ciphertext", ciphertext, self.ciphertext_bytes)
        key_split, split = self._post_quantum.public_key_bytes, self._post_quantum.ciphertext_bytes
        first = KeyPair(keys.public[:key_split], keys.secret[:-_SECRET_BYTES])
        second = KeyPair(keys.public[key_split:], keys.secret[-_SECRET_BYTES:])
        first_secret = self._post_quantum.decapsulate(first, ciphertext[:split])
        second_secret = self._classical.decapsulate(second, ciphertext[split:])
        return derive_key(first_secret + second_secret, keys.public + ciphertext)


class Brainpool(Signature):
    """ECDSA on IEEE 1609.2's other 256-bit curve, with keys and signatures in P-256's form."""

    def keygen(self, rng: Random) -> KeyPair:
        scalar = Random(draw_seed(rng)).randrange(1, _BRAINPOOL_ORDER)
        point = ec.derive_private_key(scalar, _BRAINPOOL).public_key().public_numbers()
        secret = _BRAINPOOL_ORDER - scalar if point.y % 2 else scalar
        return KeyPair(point.x.to_bytes(32), secret.to_bytes(32))

    def sign(self, keys: KeyPair, message: bytes, rng: Random) -> bytes:
        encoded = _private_key(keys.secret, _BRAINPOOL).sign(
            message, ec.ECDSA(SHA256(), deterministic_signing=True)
        )
        r, s = utils.decode_dss_signature(encoded)
        return r.to_bytes(32) + s.to_bytes(32)

    def verify(self, public: bytes, message: bytes, signature: bytes) -> bool:
        if len(signature) != self.signature_bytes:
            return False
        r, s = int.from_bytes(signature[:32]), int.from_bytes(signature[32:])
        try:
            key = _brainpool_public_key(bytes(public))
            key.verify(utils.encode_dss_signature(r, s), message, ec.ECDSA(SHA256()))
        except (InvalidSignature, ValueError):
            return False
        return True
