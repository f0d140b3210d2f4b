"""What the list says of each algorithm, and what a run says of those that it used."""

import re
from random import Random

import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import decode_dss_signature
from cryptography.hazmat.primitives.hashes import SHA256
from fleet_support import highway, run
from pqv2x import crypto
from pqv2x.cli.cryptography import algorithms

OURS = [entry for entry in crypto.algorithms() if entry.status != "from a plugin"]


def test_every_status_has_a_date_and_a_source():
    for entry in OURS:
        assert re.fullmatch(r"20\d\d-\d\d(-\d\d)?", entry.status_date) and entry.status_source


def test_just_the_fallen_algorithms_carry_a_caution():
    fallen = re.compile(r"cross-.*|MAYO-2|OV-(Ip|III|V)(-.*)?|.*Saber")
    assert {entry.name for entry in OURS if entry.caution} == {
        entry.name for entry in OURS if fallen.fullmatch(entry.name)
    }


def test_the_list_shows_status_date_source_and_what_is_modelled(capsys):
    algorithms()
    rows = {line.split()[0]: line for line in capsys.readouterr().out.splitlines() if line}
    assert re.search(r"below its level.*2026-05-09 +ePrint 2025/1143 +1 +4912 +186", rows["MAYO-2"])
    assert re.search(r"round 3 candidate; modelled .* 2928 +239", rows["MAYO-2-r3"])
    assert "eliminated" in rows["cross-rsdp-128-fast"]


@pytest.mark.parametrize(
    ("scheme", "security", "named"),
    [
        ("pqc", {"signature": "MAYO-2"}, ["MAYO-2"]),
        ("partially-hybrid", {"ca_signature": "OV-Ip"}, ["OV-Ip"]),
        ("partially-hybrid", {"ca_signature": "OV-Is"}, []),
        ("ecdsa", {"signature": "MAYO-2"}, []),  # named, and not used
    ],
)
def test_a_run_warns_of_the_fallen_algorithms_that_it_used(scheme, security, named):
    outcome = highway(scheme, 2, duration=0.5, security=security | {"backend": "modelled"})
    assert re.findall(r"Do not rely on (\S+):", outcome["warnings"]) == named


def test_a_modelled_algorithm_is_charged_its_published_times_and_says_so():
    outcome = run(security={"signature": "SQIsign-I"}, duration=15, accident=[{"time": 12}])
    charged = outcome["operations"].groupby("operation").charged_time.mean() * 1e6
    assert charged.to_dict() == pytest.approx({"keygen": 8782.6, "sign": 25956.8, "verify": 3224.7})
    assert outcome["modelled_algorithms"] == "SQIsign-I"
    assert "SQIsign-I is modelled, not run" in outcome["warnings"]


@pytest.mark.parametrize("seed", range(8))
def test_brainpool_keys_need_no_parity_bit_and_take_openssls_signatures(seed):
    ours = crypto.signature("brainpoolP256r1")
    keys = ours.keygen(Random(seed))
    theirs = ec.derive_private_key(int.from_bytes(keys.secret), ec.BrainpoolP256R1())
    r, s = decode_dss_signature(theirs.sign(b"ice", ec.ECDSA(SHA256())))
    signature = r.to_bytes(32) + s.to_bytes(32)
    assert ours.verify(keys.public, b"ice", signature)
    assert not crypto.signature("ECDSA").verify(keys.public, b"ice", signature)


def test_slh_dsa_is_not_sphincs():
    ours, rng = crypto.signature("SLH-DSA-SHA2-128f"), Random(1)
    keys = ours.keygen(rng)
    signature = ours.sign(keys, b"ice", rng)
    assert not crypto.signature("SPHINCS+-SHA2-128f").verify(keys.public, b"ice", signature)
