"""Implicit certificates on P-256 (ECQV, SEC 4), from AWS-LC's operations on points.

Such a certificate holds one point, in place of a key and the CA's signature. From the certificate's
hash e, its point P and the CA's key Q, anyone finds the holder's key: eP + Q.
"""

from collections.abc import Callable
from random import Random

from pqv2x._native import EcdsaSigningKey, p256_multiply_and_add, sha256
from pqv2x.crypto.catalogue import ECDSA
from pqv2x.crypto.interfaces import KeyPair, draw_seed
from pqv2x.crypto.modelled import key_id
from pqv2x.crypto.native import ORDER, draw_scalar

NAME = "ECQV-P256"
_EVEN_Y = b"\2"  # SEC 1, 2.3.3. Our ECDSA keys are x alone, and always have an even y.


def public_point(hashed: bytes, point: bytes, ca_point: bytes) -> bytes | None:
    """SEC 4, 3.5, on compressed points. None if either is not on the curve."""
    return p256_multiply_and_add(hashed, point, ca_point)


def _times_base(scalar: int) -> bytes:
    x, odd_y = EcdsaSigningKey(scalar.to_bytes(32)).public_point()
    return bytes([_EVEN_Y[0] + odd_y]) + x


class Ecqv:
    def issue(
        self, requester: KeyPair, ca: KeyPair, hash_with: Callable[[bytes], bytes], rng: Random
    ) -> tuple[bytes, KeyPair]:
        """Both sides of SEC 4, 3.4 and 3.6: the certificate's point, and its holder's keys.

        `hash_with` gives the hash of the certificate that has a given point.
        """
        draws = Random(draw_seed(rng))
        while True:  # two tries on average, until the key is one with an even y
            scalar = (int.from_bytes(requester.secret) + draw_scalar(draws)) % ORDER
            point = _times_base(scalar)
            secret = (int.from_bytes(hash_with(point)) * scalar + int.from_bytes(ca.secret)) % ORDER
            if (public := _times_base(secret)).startswith(_EVEN_Y):
                return point, KeyPair(public[1:], secret.to_bytes(32))

    def reconstruct(self, hashed: bytes, point: bytes, ca_public: bytes) -> bytes:
        """The holder's ECDSA key. It is empty if `point` is none, and then verifies nothing."""
        return (public_point(hashed, point, _EVEN_Y + ca_public) or b"")[1:]


class ModelledEcqv(Ecqv):
    """A stand-in, as in `modelled`: a key that is issued with another CA's keys signs nothing."""

    def issue(
        self, requester: KeyPair, ca: KeyPair, hash_with: Callable[[bytes], bytes], rng: Random
    ) -> tuple[bytes, KeyPair]:
        point = _EVEN_Y + sha256(requester.public + draw_seed(rng))
        secret = sha256(hash_with(point) + ca.public)
        return point, KeyPair(key_id(ECDSA, secret), secret)

    def reconstruct(self, hashed: bytes, point: bytes, ca_public: bytes) -> bytes:
        return key_id(ECDSA, sha256(hashed + ca_public))
