"""`security.ca_signature`, wherever a post-quantum CA signs."""

import pytest
from fleet_support import highway
from pqv2x import crypto
from scheme_bench import Bench

PADDED = "Falcon-padded-512"


def run(scheme, **security):
    security = {"signature": PADDED, "backend": "modelled", **security}
    return highway(scheme, 2, duration=1, security=security)


@pytest.mark.parametrize("encoding", ["compact", "etsi", "wave"])
@pytest.mark.parametrize("scheme", ["pqc", "hybrid", "partially-hybrid"])
def test_the_ca_signs_with_it(scheme, encoding):
    whole = {"certificate_delivery": "whole"}
    unset, named, mayo = (
        run(scheme, encoding=encoding, ca_signature=name, **whole)
        for name in (None, PADDED, "MAYO-2")
    )
    assert unset["fingerprint"] == named["fingerprint"]
    saved_bytes = 666 - crypto.signature("MAYO-2").signature_bytes
    usual_bytes, mayo_bytes = (each["messages"].certificate_bytes.max() for each in (unset, mayo))
    assert usual_bytes - mayo_bytes == pytest.approx(saved_bytes, abs=4)  # lengths are encoded
    checks = mayo["operations"].query("algorithm == 'MAYO-2'")
    assert set(checks.operation) == {"verify"}
    assert mayo["verified_pdr"] == 1


@pytest.mark.parametrize("scheme", ["pqc", "hybrid"])
def test_without_it_the_ca_signs_as_vehicles_do_and_a_real_one_verifies(scheme):
    assert Bench(scheme, signature="ML-DSA-44").scheme.ca_signature == "ML-DSA-44"
    bench = Bench(scheme, ca_signature="ML-DSA-44")
    assert bench.hear(bench.make()) == "accepted"
    assert {("ML-DSA-44", "verify"), ("Falcon-512", "verify")} <= set(bench.take_charged())


@pytest.mark.parametrize(
    ("name", "share_bytes"), [(None, 241), ("Falcon-512", 263), ("MAYO-2", 121), ("ML-DSA-44", 679)]
)
def test_teslas_credential_is_signed_with_it(name, share_bytes):
    outcome = highway(
        "tesla", 2, duration=3, security={"ca_signature": name}, verdict={"warmup": 2}
    )
    assert 8 + share_bytes in set(outcome["messages"].certificate_bytes)
    assert outcome["confirmed_pdr"] == 1
    assert (name or PADDED) in set(outcome["operations"].algorithm)


def test_a_scheme_that_reads_the_setting_finds_the_released_default():
    assert Bench("ecdsa").scheme.settings.ca_signature == PADDED
