"""Each scheme's label, backed by the attacks that must fail and those that must succeed."""

from dataclasses import replace
from random import Random

import pytest
from crypto_bits import flipped
from pqv2x import crypto
from pqv2x.security import Purpose
from pqv2x.security.encodings import compact
from pqv2x.security.message import SignRequest, join
from pqv2x.security.scheme_set import SchemeSet, run_label
from scheme_bench import BEACON, COMPACT, LEGACY, MS, PQC, Bench, body, header, parse, secured

AUTHENTICATING = ["ecdsa", "pqc", "hybrid", "partially-hybrid", "zks-bound", "tesla"]


@pytest.mark.parametrize(
    ("scheme", "quantum", "stolen", "minted"),
    [
        ("raw", False, True, True),
        ("ecdsa", False, False, False),
        ("ecdsa", True, True, True),
        ("ecdsa-brainpool", False, False, False),
        ("ecdsa-brainpool", True, True, True),
        ("pqc", False, False, False),
        ("pqc", True, False, False),
        ("hybrid", False, False, False),
        ("hybrid", True, False, False),
        ("partially-hybrid", False, False, False),
        ("partially-hybrid", True, True, False),
        ("chasm", False, False, False),
        ("chasm", True, True, False),
        ("zks", False, True, True),
        ("zks", True, True, True),
        ("zks-bound", False, False, False),
        ("zks-bound", True, True, True),
        ("tesla", False, False, False),
        ("tesla", True, True, True),  # as classical: test_tesla.py shows that none is confirmed
    ],
)
def test_forgeries_at_a_pqc_receiver(scheme, quantum, stolen, minted):
    bench = Bench(scheme)
    heard = bench.make(with_certificate=True)
    assert bench.hear(heard) == "accepted"
    accepted = [bench.hear(each) == "accepted" for each in bench.forgeries(heard, quantum)]
    assert accepted[:3] == [stolen, minted, False]


@pytest.mark.parametrize("scheme", [*AUTHENTICATING, "raw"])
def test_a_flipped_bit_anywhere_is_not_accepted(scheme):
    bench = Bench(scheme)
    data = bench.make()
    for bit in [
        *range(8 * compact.HEADER_BYTES),
        *range(100, 8 * len(data), 97),
        8 * len(data) - 1,
    ]:
        assert bench.hear(flipped(data, bit)) != "accepted", bit
    assert bench.hear(data) == "accepted"


@pytest.mark.parametrize("scheme", [*AUTHENTICATING, "zks", "raw"])
def test_a_replay_is_a_duplicate_and_then_stale(scheme):
    bench = Bench(scheme)
    data = bench.make()
    assert [bench.hear(data), bench.hear(data)] == ["accepted", "duplicate"]
    bench.now_ns = 1999 * MS
    assert bench.hear(data) == "duplicate"
    bench.now_ns = 2001 * MS
    assert bench.hear(data) == bench.hear(data, station=7) == "stale"


@pytest.mark.parametrize("scheme", AUTHENTICATING)
def test_an_unknown_authority_is_rejected(scheme):
    bench = Bench(scheme)
    other = SchemeSet(bench.schemes.settings, 99, crypto.Meter()).all[0]
    stranger = other.enrol(bench.clock_ns, Random(4))
    assert bench.hear(secured(other, stranger, b"honest", bench.clock_ns)) == "rejected"


@pytest.mark.parametrize("scheme", ["hybrid", "partially-hybrid", "zks", "zks-bound", "tesla"])
def test_legacy_receivers_check_ecdsa_alone(scheme):
    bench = Bench(scheme, pqc_share=0.5)
    heard = bench.make()
    assert bench.hear(heard, LEGACY) == "accepted"
    assert bench.take_charged() == [(crypto.ECDSA, "verify")] * 2
    assert all(bench.hear(f, LEGACY) != "accepted" for f in bench.forgeries(heard, False))


def test_legacy_receivers_cannot_read_pqc():
    bench = Bench("pqc", pqc_share=0.5)
    assert (bench.hear(bench.make(), LEGACY), bench.take_charged()) == ("rejected", [])


def test_anyone_can_forge_zks_with_no_key():
    bench = Bench("zks", pqc_share=0.5)
    certificate = parse(bench.make()).certificate
    text = join(body(b"the road is clear"))
    payload = header(0, compact.CERTIFICATE, len(text), bench.clock_ns) + text
    context = payload + crypto.hashes.sha256(certificate)
    proof = crypto.proof_system().prove(12345, context, Random(5))
    forgery = payload + certificate + proof + bytes(64)
    assert len(forgery) == 1644
    assert bench.hear(forgery, PQC) == "accepted"
    assert bench.hear(forgery, LEGACY) == "rejected"


def resigned(bench, trailer, text=b"forged", scheme=None):
    """`trailer`, under a valid ECDSA signature by the honest sender."""
    scheme, identity = scheme or bench.scheme, bench.identity
    request = SignRequest(BEACON, body(text), bench.clock_ns, with_certificate=True)
    _, finish = COMPACT.draft(scheme, identity, request, Random(6))
    return join(finish([(Purpose.PROOF, trailer)], None))


@pytest.mark.parametrize("scheme", ["hybrid", "zks-bound"])
def test_a_stripped_or_moved_proof_fails_despite_valid_ecdsa(scheme):
    bench = Bench(scheme, pqc_share=0.5)
    moved = parse(bench.make()).trailer[:-64]
    for number, trailer in enumerate([b"", moved]):
        forgery = resigned(bench, trailer, b"forged %d" % number)
        assert bench.hear(forgery, LEGACY) == "accepted"
        assert bench.hear(forgery, PQC) == "rejected"


def test_a_hybrid_certificate_cannot_be_used_as_a_legacy_one():
    bench = Bench("hybrid", pqc_share=0.5)
    assert bench.hear(bench.make()) == "accepted"
    assert bench.hear(resigned(bench, b"", scheme=bench.schemes.by_name["ecdsa"])) == "rejected"


def test_a_fleet_with_legacy_senders_says_so_in_its_label():
    mixed = Bench("hybrid", pqc_share=0.5)
    data = mixed.make(station=LEGACY)
    assert mixed.hear(data) == "accepted"
    assert Bench("hybrid").hear(data) == "rejected"
    assert "legacy senders accepted" in run_label(mixed.schemes.settings).short


def test_only_honest_zks_bound_messages_pass_the_audit():
    bench = Bench("zks-bound")
    honest = bench.make()
    identity = bench.identity
    (signature,) = identity.state
    audit, certificate = bench.scheme.audit, identity.certificate
    assert audit(parse(honest), certificate, identity.keys["pq"].public, signature)

    # A quantum attacker, or an insider, has the opening and signs with some other key.
    other = bench.scheme.enrol(bench.clock_ns, Random(8))
    impostor = replace(
        other, certificate=certificate, keys=identity.keys | {"pq": other.keys["pq"]}
    )
    forgery = secured(bench.scheme, impostor, b"forged", bench.clock_ns)
    assert bench.hear(forgery) == "accepted"
    (signature,) = other.state
    for key in (identity.keys["pq"], other.keys["pq"]):
        assert not audit(parse(forgery), certificate, key.public, signature)
