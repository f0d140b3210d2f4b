"""liboqs and our ECDSA against OpenSSL, and ECDSA against its RFC."""

from random import Random

import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import decode_dss_signature
from cryptography.hazmat.primitives.hashes import SHA256
from hypothesis import given
from hypothesis import strategies as st
from pqv2x import crypto

# pqv2x itself also runs on releases of `cryptography` that lack these.
mldsa = pytest.importorskip("cryptography.hazmat.primitives.asymmetric.mldsa")
mlkem = pytest.importorskip("cryptography.hazmat.primitives.asymmetric.mlkem")

MESSAGE = b"accident ahead"


@pytest.mark.parametrize("level", [44, 65, 87])
def test_ml_dsa_interoperates_both_ways(level):
    ours, rng = crypto.signature(f"ML-DSA-{level}"), Random(level)
    keys = ours.keygen(rng)
    their_view = getattr(mldsa, f"MLDSA{level}PublicKey").from_public_bytes(keys.public)
    their_view.verify(ours.sign(keys, MESSAGE, rng), MESSAGE)  # raises if it is not valid

    theirs = getattr(mldsa, f"MLDSA{level}PrivateKey").from_seed_bytes(rng.randbytes(32))
    assert ours.verify(theirs.public_key().public_bytes_raw(), MESSAGE, theirs.sign(MESSAGE))


@pytest.mark.parametrize("level", [768, 1024])  # the cryptography package has no ML-KEM-512
def test_ml_kem_interoperates_both_ways(level):
    ours, rng = crypto.kem(f"ML-KEM-{level}"), Random(level)
    keys = ours.keygen(rng)
    their_view = getattr(mlkem, f"MLKEM{level}PublicKey").from_public_bytes(keys.public)
    secret, ciphertext = their_view.encapsulate()
    assert ours.decapsulate(keys, ciphertext) == secret

    theirs = getattr(mlkem, f"MLKEM{level}PrivateKey").from_seed_bytes(rng.randbytes(64))
    ciphertext, secret = ours.encapsulate(theirs.public_key().public_bytes_raw(), rng)
    assert theirs.decapsulate(ciphertext) == secret


def test_round_3_kyber_is_not_ml_kem():
    rng = Random(1)
    keys = crypto.kem("Kyber512").keygen(rng)
    ciphertext, secret = crypto.kem("Kyber512-r3").encapsulate(keys.public, rng)
    assert crypto.kem("Kyber512").decapsulate(keys, ciphertext) != secret


def test_ecdsa_gives_the_signature_of_rfc_6979_a_2_5():
    secret = bytes.fromhex("C9AFA9D845BA75166B5C215767B1D6934E50C3DB36E89B127B8A622B120F6721")
    signature = crypto.signature("ECDSA").sign(crypto.KeyPair(b"", secret), b"sample", Random(1))
    assert signature == bytes.fromhex(
        "EFD48B2AACB6A8FD1140DD9CD45E81D69D2C877B56AAF991C34D0EA84EAF3716"
        "F7CB1C942D657C41D436C7A1B6E29F65F3E900DBB9AFF4064DC4AB2F843ACDA8"
    )


@given(st.integers(), st.binary())
def test_ecdsa_makes_openssls_keys_and_signatures(seed, message):
    ours, rng = crypto.signature("ECDSA"), Random(seed)
    keys = ours.keygen(rng)
    theirs = ec.derive_private_key(int.from_bytes(keys.secret), ec.SECP256R1())
    point = theirs.public_key().public_numbers()
    assert (point.x.to_bytes(32), point.y % 2) == (keys.public, 0)
    r, s = decode_dss_signature(theirs.sign(message, ec.ECDSA(SHA256(), True)))
    assert ours.sign(keys, message, rng) == r.to_bytes(32) + s.to_bytes(32)
    r, s = decode_dss_signature(theirs.sign(message, ec.ECDSA(SHA256())))
    assert ours.verify(keys.public, message, r.to_bytes(32) + s.to_bytes(32))


@pytest.mark.parametrize("part", [bytes(32), b"\xff" * 32])
def test_ecdsa_refuses_numbers_outside_the_group(part):
    ours, rng = crypto.signature("ECDSA"), Random(1)
    keys = ours.keygen(rng)
    signature = ours.sign(keys, MESSAGE, rng)
    for wrong in (part + signature[32:], signature[:32] + part, part + part):
        assert not ours.verify(keys.public, MESSAGE, wrong)
    assert not ours.verify(part, MESSAGE, signature)
    with pytest.raises(ValueError, match="secret key"):
        ours.sign(crypto.KeyPair(keys.public, part), MESSAGE, rng)


@pytest.mark.parametrize("kind", [bytearray, memoryview])
def test_ecdsa_takes_any_bytes_like_object(kind):
    ours, rng = crypto.signature("ECDSA"), Random(1)
    keys = ours.keygen(rng)
    signature = ours.sign(keys, kind(MESSAGE), rng)
    assert ours.verify(kind(keys.public), kind(MESSAGE), kind(signature))
