"""Implicit certificates, which `ecdsa` has under `wave`."""

from hashlib import sha256
from random import Random

import pytest
from fleet_support import highway
from pqv2x import crypto
from pqv2x._native import Dot2Certificate
from pqv2x.capture.certificates import Unchecked
from pqv2x.capture.reading import Capture
from pqv2x.capture.survey import survey
from pqv2x.crypto import ecqv
from pqv2x.device import load_profile
from pqv2x.security.clock import CLOCK_START_NS

backends = pytest.mark.parametrize("backend", ["real", "modelled"])


def on_wave(backend="real", **settings):
    settings = {"vehicles": 3, "length": 100, "duration": 1.5} | settings
    return highway("ecdsa", security={"encoding": "wave", "backend": backend}, **settings)


def test_the_key_is_that_of_camps_test_vector():
    point = bytes.fromhex("024A1890E30A584208DAD3838D0C5CECB1ED6B01D48893C684C59908F5B38E3D82")
    ca = bytes.fromhex("023BB8FFD19B25EE1BB939CD4935FBFA8FBAADBA64843338A95595A70ED7479B70")
    certificate = bytes.fromhex("54686973206973206120746573742100") + point
    hashed = (int.from_bytes(sha256(certificate).digest()) >> 1).to_bytes(32)  # as in SEC 4
    x = "6E89D7C0F910AAA4AD3137EBE01EF781C0BAB6748318D66FE714471F7F860EB2"
    assert ecqv.public_point(hashed, point, ca)[1:] == bytes.fromhex(x)
    assert ecqv.public_point(hashed, b"\2" + (1).to_bytes(32), ca) is None  # off the curve


@backends
@pytest.mark.parametrize("seed", range(4))
def test_a_key_signs_only_under_its_own_certificate_and_ca(backend, seed):
    is_modelled, rng = backend == "modelled", Random(seed)
    ecdsa = crypto.signature(crypto.ECDSA, is_modelled)
    scheme = ecqv.ModelledEcqv() if is_modelled else ecqv.Ecqv()
    requester, ca, other_ca = (ecdsa.keygen(rng) for _ in range(3))
    point, keys = scheme.issue(requester, ca, lambda point: sha256(point).digest(), rng)
    signature = ecdsa.sign(keys, b"here", rng)

    def holds(certificate, authority):
        key = scheme.reconstruct(sha256(certificate).digest(), point, authority.public)
        return ecdsa.verify(key, b"here", signature)

    assert (holds(point, ca), holds(point + b"!", ca), holds(point, other_ca)) == (1, 0, 0)


@backends
def test_each_receiver_pays_once_for_each_neighbours_key(backend):
    outcome = on_wave(backend)
    assert outcome["verified_pdr"] == outcome["pdr"] > 0.9
    assert outcome["operations"].query("operation == 'reconstruct'").times_charged.sum() == 3 * 2
    assert outcome["messages"].certificate_bytes.max() == 100  # real ones permit more services


def test_reconstruction_scales_with_a_check_and_runs_where_that_does():
    for name in ("default", "cohda-mk6c", "cohda-mk6c-hw-ecdsa"):
        profile = load_profile(name)
        cost, check = profile.cost(ecqv.NAME, "reconstruct"), profile.cost(crypto.ECDSA, "verify")
        assert cost.mean_s / check.mean_s == pytest.approx(1.55, abs=0.01)
        assert (cost.unit, cost.estimated) == (check.unit, name != "default")


@backends
def test_a_forgers_certificate_yields_a_key_but_is_never_cached(backend):
    outcome = on_wave(backend, attack={"kind": "forge"})
    assert outcome["forgeries_received"] > outcome["forgeries_accepted"] == 0
    entries = outcome.fleet.host.pki.store._entries.values()
    known = [any(station in entry.known for station in range(4)) for entry in entries]
    assert len(known) > sum(known) == 3


def test_inspect_trusts_our_capture_only_with_its_ca(tmp_path):
    for name, data in on_wave(output={"pcap": True}).sink.files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)
    (bsms,) = survey(tmp_path / "air.pcapng")["by_type"]
    assert bsms["trusted"] == bsms["verified"] == bsms["packets"] > 30
    (tmp_path / "pki").rename(tmp_path / "elsewhere")
    assert survey(tmp_path / "air.pcapng")["unverified"] == {Unchecked.IMPLICIT: bsms["packets"]}


def test_our_ticket_has_a_real_ones_fields(shared):
    packets = (m.packet for m in Capture(shared / "captures/jpo-ode/signed-bsms-rewrapped.pcap"))
    real = next(p.certificate for p in packets if p.certificate and p.certificate.length == 113)
    scheme = on_wave(duration=0.3).fleet.host.schemes.all[0]
    identity, _ = scheme.meter.measure(scheme.enrol, CLOCK_START_NS, Random(0))
    ours = Dot2Certificate(identity.certificate.encoded)
    assert ours.canonical[:4] == real.canonical[:4]  # implicit, and its issuer by digest
    assert ours.to_be_signed[:3] == real.to_be_signed[:3]  # a region; linkage, with a group's
    assert ours.to_be_signed[39:45] == real.to_be_signed[39:45]  # the US
    assert ours.to_be_signed[-34] == real.to_be_signed[-34]  # a reconstruction value
