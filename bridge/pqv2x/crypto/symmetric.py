"""HKDF and AES-256-GCM. These are real under both backends."""

from random import Random

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from pqv2x.crypto.interfaces import require_length

KEY_BYTES = 32
NONCE_BYTES = 12
_TAG_BYTES = 16
SEAL_OVERHEAD_BYTES = NONCE_BYTES + _TAG_BYTES


def derive_key(secret: bytes, info: bytes) -> bytes:
    """HKDF-SHA-256 without a salt."""
    return HKDF(SHA256(), KEY_BYTES, salt=None, info=info).derive(secret)


def seal(key: bytes, plaintext: bytes, associated: bytes, rng: Random) -> bytes:
    """nonce | ciphertext | tag"""
    require_length("the key", key, KEY_BYTES)
    nonce = rng.randbytes(NONCE_BYTES)
    return nonce + AESGCM(key).encrypt(nonce, plaintext, associated)


def unseal(key: bytes, sealed: bytes, associated: bytes) -> bytes | None:
    """The plaintext, or None if the key or any byte is wrong."""
    if len(key) != KEY_BYTES or len(sealed) < SEAL_OVERHEAD_BYTES:
        return None
    try:
        return AESGCM(key).decrypt(sealed[:NONCE_BYTES], sealed[NONCE_BYTES:], associated)
    except InvalidTag:
        return None
