import csv
import os
import subprocess
import sys

import pytest
from pqv2x import crypto
from pqv2x.errors import InputError


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("Dilithium-44", "ML-DSA-44"),
        ("CRYSTALS-Dilithium-87", "ML-DSA-87"),
        ("ML_DSA_44", "ML-DSA-44"),
        (" mldsa65 ", "ML-DSA-65"),
        ("ML\u2011DSA\u201344", "ML-DSA-44"),
        ("DILITHIUM2", "Dilithium2"),
        ("ECDSA P-256", "ECDSA-P256"),
        ("ecdsa", "ECDSA-P256"),
        ("SECP256R1", "ECDSA-P256"),
        ("FALCON512", "Falcon-512"),
        ("FN-DSA-1024", "Falcon-1024"),
        ("sphincs-sha2-128f", "SPHINCS+-SHA2-128f-simple"),
        ("UOV_Is_pkc", "OV-Is-pkc"),
        ("FAEST128f", "FAEST-128f"),
    ],
)
def test_signature_spellings(spelling, name):
    assert crypto.signature(spelling).name == name


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("kyber512", "ML-KEM-512"),
        ("Kyber512", "ML-KEM-512"),
        ("Kyber-1024", "ML-KEM-1024"),
        ("kyber-512-R3", "Kyber512-r3"),
        ("ECDH P-256", "ECDH-P256"),
        ("ecdh", "ECDH-P256"),
        ("X25519MLKEM768", "X25519+ML-KEM-768"),
        ("SecP256r1MLKEM768", "P256+ML-KEM-768"),
        ("ECDH-P256+Kyber-768", "P256+ML-KEM-768"),
        ("ML-KEM-768+X25519", "X25519+ML-KEM-768"),
    ],
)
def test_key_exchange_spellings(spelling, name):
    assert crypto.kem(spelling).name == name


def test_no_algorithm_hides_another():
    for entry in crypto.algorithms():
        look_up = crypto.signature if entry.kind == "signature" else crypto.kem
        assert look_up(entry.name).name == entry.name
        assert look_up(entry.paper_name or entry.name.upper()).name == entry.name


@pytest.mark.parametrize(
    ("look_up", "given", "nearest"),
    [
        (crypto.signature, "Falcon-513", "Falcon-512"),
        (crypto.signature, "ML-DSA-45", "ML-DSA-44"),
        (crypto.signature, "dilithum-65", "ML-DSA-65"),
        (crypto.signature, "falcon", "Falcon-512"),
        (crypto.signature, "ML-DSA", "ML-DSA-44"),
        (crypto.kem, "kyber513", "ML-KEM-512"),
        (crypto.proof_system, "bulletproof", "Bulletproofs"),
    ],
)
def test_an_unknown_name_gets_the_nearest_choice(look_up, given, nearest):
    with pytest.raises(InputError, match=f"{given}.*nearest valid choice is '{nearest}'"):
        look_up(given)


def test_a_name_of_the_other_kind_is_refused():
    with pytest.raises(InputError, match="signature algorithm"):
        crypto.signature("ECDH-P256")


def test_the_sixty_rows_of_table_ii_are_here_with_the_papers_sizes(shared):
    rows = list(csv.DictReader((shared / "data/zks-sizes.csv").read_text().splitlines()))
    assert len(rows) == 1 + 60  # ECDSA comes first
    for row in rows:
        scheme = crypto.signature(row["algorithm"])
        assert scheme.name == crypto.signature(row["mechanism"]).name
        assert scheme.public_key_bytes == int(row["a_public_key"])
        assert scheme.signature_bytes == int(row["b_signature"])


def test_liboqs_waits_for_the_first_key_then_loads_quietly_from_the_package(tmp_path):
    script = """
import os, random, sys
from pqv2x import crypto
scheme = crypto.signature("Falcon-512")
assert scheme.signature_bytes == 752 and "oqs" not in sys.modules
scheme.keygen(random.Random(1))
assert "_liboqs" in sys.modules["oqs"].native()._name
assert os.environ["OQS_INSTALL_PATH"] == sys.argv[1]
"""
    environment = os.environ | {"OQS_INSTALL_PATH": str(tmp_path)}
    command = [sys.executable, "-c", script, str(tmp_path)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_versions_name_every_library():
    versions = crypto.versions()
    assert versions["liboqs"].startswith("0.13")
    assert {"aws-lc-sys", "bulletproofs", "faest", "rfc6979", "cryptography"} <= versions.keys()
