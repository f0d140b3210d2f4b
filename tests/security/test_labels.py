"""Each scheme's label, backed by the attacks that must fail and those that must succeed."""

from dataclasses import replace
from random import Random

import pytest
from crypto_bits import flipped
from pqv2x import crypto
from pqv2x._native import Signer, secure
from pqv2x.security import wire
from pqv2x.security.meter import Meter
from pqv2x.security.reception import Status
from pqv2x.security.scheme import Draft
from pqv2x.security.suite import Suite, run_label
from pqv2x.security.wire import Purpose, SignerForm
from scheme_bench import LEGACY, MS, PQC, Bench, body

AUTHENTICATING = ["ecdsa", "pqc", "hybrid", "partially-hybrid", "zks-bound", "tesla"]


@pytest.mark.parametrize(
    ("scheme", "quantum", "stolen", "minted"),
    [
        ("raw", False, True, True),
        ("ecdsa", False, False, False),
        ("ecdsa", True, True, True),
        ("pqc", False, False, False),
        ("pqc", True, False, False),
        ("hybrid", False, False, False),
        ("hybrid", True, False, False),
        ("partially-hybrid", False, False, False),
        ("partially-hybrid", True, True, False),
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
    heard = bench.make()
    assert bench.hear(heard) == Status.ACCEPTED
    accepted = [bench.hear(each) == Status.ACCEPTED for each in bench.forgeries(heard, quantum)]
    assert accepted[:3] == [stolen, minted, False]


@pytest.mark.parametrize("scheme", [*AUTHENTICATING, "raw"])
def test_a_flipped_bit_anywhere_is_not_accepted(scheme):
    bench = Bench(scheme)
    data = bench.make()
    for bit in [
        *range(8 * wire.HEADER_BYTES),
        *range(100, 8 * len(data), 97),
        8 * len(data) - 1,
    ]:
        assert bench.hear(flipped(data, bit)) != Status.ACCEPTED, bit
    assert bench.hear(data) == Status.ACCEPTED


@pytest.mark.parametrize("scheme", [*AUTHENTICATING, "zks", "raw"])
def test_a_replay_is_a_duplicate_and_then_stale(scheme):
    bench = Bench(scheme)
    data = bench.make()
    assert [bench.hear(data), bench.hear(data)] == [Status.ACCEPTED, Status.DUPLICATE]
    bench.now_ns = 1999 * MS
    assert bench.hear(data) == Status.DUPLICATE
    bench.now_ns = 2001 * MS
    assert bench.hear(data) == bench.hear(data, station=7) == Status.STALE


@pytest.mark.parametrize("scheme", AUTHENTICATING)
def test_an_unknown_authority_is_rejected(scheme):
    bench = Bench(scheme)
    stranger = Signer(Suite(bench.suite.settings, 99, Meter()).schemes[0], Random(4))
    stranger.renew(bench.clock_ns)
    assert bench.hear(wire.join(stranger.protect(body(), bench.clock_ns))) == Status.REJECTED


@pytest.mark.parametrize("scheme", ["hybrid", "partially-hybrid", "zks", "zks-bound", "tesla"])
def test_legacy_receivers_check_ecdsa_alone(scheme):
    bench = Bench(scheme, pqc_share=0.5)
    heard = bench.make()
    assert bench.hear(heard, LEGACY) == Status.ACCEPTED
    assert bench.take_charged() == [(crypto.ECDSA, "verify")] * 2
    assert all(bench.hear(f, LEGACY) != Status.ACCEPTED for f in bench.forgeries(heard, False))


def test_legacy_receivers_cannot_read_pqc():
    bench = Bench("pqc", pqc_share=0.5)
    assert (bench.hear(bench.make(), LEGACY), bench.take_charged()) == (Status.REJECTED, [])


def test_anyone_can_forge_zks_with_no_key():
    bench = Bench("zks", pqc_share=0.5)
    certificate = wire.parse(bench.make()).certificate
    text = wire.join(body(b"the road is clear"))
    payload = wire.header(0, SignerForm.CERTIFICATE, len(text), bench.clock_ns) + text
    context = payload + crypto.hashes.sha256(certificate)
    proof = crypto.proof_system().prove(12345, context, Random(5))
    forgery = payload + certificate + proof + bytes(64)
    assert len(forgery) == 1644
    assert bench.hear(forgery, PQC) == Status.ACCEPTED
    assert bench.hear(forgery, LEGACY) == Status.REJECTED


def resigned(bench, trailer, text=b"forged", scheme=None):
    """`trailer`, under a valid ECDSA signature by the honest sender."""
    scheme, identity = scheme or bench.scheme, bench.signer.identity
    data = wire.join(body(text))
    payload = wire.header(scheme.code, SignerForm.CERTIFICATE, len(data), bench.clock_ns) + data
    draft = Draft(payload, payload + identity.certificate.encoded, bench.clock_ns, Random(6))
    return draft.head + wire.join(scheme.sign_after([(Purpose.PROOF, trailer)], identity, draft))


@pytest.mark.parametrize("scheme", ["hybrid", "zks-bound"])
def test_a_stripped_or_moved_proof_fails_despite_valid_ecdsa(scheme):
    bench = Bench(scheme, pqc_share=0.5)
    moved = wire.parse(bench.make()).trailer[:-64]
    for number, trailer in enumerate([b"", moved]):
        forgery = resigned(bench, trailer, b"forged %d" % number)
        assert bench.hear(forgery, LEGACY) == Status.ACCEPTED
        assert bench.hear(forgery, PQC) == Status.REJECTED


def test_a_hybrid_certificate_cannot_be_used_as_a_legacy_one():
    bench = Bench("hybrid", pqc_share=0.5)
    assert bench.hear(bench.make()) == Status.ACCEPTED
    assert bench.hear(resigned(bench, b"", scheme=bench.suite.by_name["ecdsa"])) == Status.REJECTED


def test_a_fleet_with_legacy_senders_says_so_in_its_label():
    mixed = Bench("hybrid", pqc_share=0.5)
    legacy = Signer(mixed.suite.first_choice(pqc=False), Random(7))
    legacy.renew(mixed.clock_ns)
    data = wire.join(legacy.protect(body(), mixed.clock_ns))
    assert mixed.hear(data) == Status.ACCEPTED
    assert Bench("hybrid").hear(data) == Status.REJECTED
    assert "legacy senders accepted" in run_label(mixed.suite.settings).short


def test_only_honest_zks_bound_messages_pass_the_audit():
    bench = Bench("zks-bound")
    honest = bench.make()
    identity = bench.signer.identity
    (signature,) = identity.state.signatures.values()
    audit, certificate = bench.scheme.audit, identity.certificate
    assert audit(wire.parse(honest), certificate, identity.keys["pq"].public, signature)

    # A quantum attacker, or an insider, has the opening and signs with some other key.
    other = bench.scheme.enrol(bench.clock_ns, Random(8))
    impostor = replace(
        other, certificate=certificate, keys=identity.keys | {"pq": other.keys["pq"]}
    )
    form, encoded = SignerForm.CERTIFICATE, certificate.encoded
    forgery = wire.join(
        secure(bench.scheme, impostor, body(b"forged"), form, encoded, bench.clock_ns, Random(9))
    )
    assert bench.hear(forgery) == Status.ACCEPTED
    (signature,) = other.state.signatures.values()
    for key in (identity.keys["pq"], other.keys["pq"]):
        assert not audit(wire.parse(forgery), certificate, key.public, signature)
