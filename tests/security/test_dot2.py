"""The encodings `etsi` and `wave` at our own receivers: the chain, forgeries and split messages."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest
from crypto_bits import flipped
from fleet_support import highway, run
from legacy_receiver import frames_of
from pqv2x import crypto, its
from pqv2x._native import ItsPacket
from pqv2x.errors import InputError, RunError
from pqv2x.protocols.awareness import CAM
from pqv2x.seam import Received, Released
from pqv2x.security.message import SignRequest, join
from pqv2x.security.pki.management import Pki
from pqv2x.security.scheme_set import SchemeSet
from pqv2x.units import NS_PER_S
from scheme_bench import BEACON, LEGACY, PQC, SENDER, Bench, body

WEEK_NS = 7 * 86_400 * NS_PER_S
both = pytest.mark.parametrize("encoding", ["etsi", "wave"])
WHOLE = {"backend": "modelled", "certificate_delivery": "whole"}


def bench_for(scheme, encoding="etsi", **security):
    return Bench(scheme, encoding=encoding, **WHOLE | security)


def judged(bench, identity, schemes=None):
    """Why a PQC receiver rejects a CAM under that identity, or None."""
    schemes, reasons = schemes or bench.schemes, []
    request = SignRequest(CAM, body(), bench.clock_ns, with_certificate=True)
    data = join(schemes.encoding.secure(schemes.all[0], identity, request, Random(1)))
    bench.host.protocol.hear = lambda _, verification: reasons.append(
        verification.reasons.get(True)
    )
    bench.hear(data)
    return reasons[0]


@both
def test_receivers_check_a_tickets_validity_permissions_and_issuer(encoding):
    bench, rng = bench_for("ecdsa", encoding, backend="real"), Random(2)
    scheme, pki = bench.scheme, bench.scheme.pki
    current = scheme.enrol(bench.clock_ns, rng)
    assert judged(bench, current) is None
    assert "not yet valid" in judged(bench, scheme.enrol(bench.clock_ns + WEEK_NS, rng))

    scheme.pki = replace(pki, permissions={its.DENM_PSID: b"\1"})
    assert "does not permit" in judged(bench, scheme.enrol(bench.clock_ns, rng))
    scheme.pki = pki

    other = SchemeSet(bench.schemes.settings, 99, crypto.Meter())
    assert "no known issuer" in judged(bench, other.all[0].enrol(bench.clock_ns, rng), other)
    other.all[0].pki = replace(pki, keys=other.all[0].authority)
    # An implicit certificate always yields a key, and then it is the message that fails.
    reason = "not trusted" if encoding == "etsi" else "signature, proof or tag is wrong"
    assert reason in judged(bench, other.all[0].enrol(bench.clock_ns, rng), other)

    for station in bench.host.stations.present:
        bench.host.stations.shift_clock(station, WEEK_NS)
    assert "expired" in judged(bench, current)
    assert judged(bench, scheme.enrol(bench.clock_ns, rng)) is None


def test_each_station_pays_for_the_aa_once_and_for_each_ticket_once():
    bench = bench_for("ecdsa")
    check = (crypto.ECDSA, "verify")
    assert bench.take_charged() == [check] * 10
    assert [bench.hear(bench.make(text, True)) for text in (b"a", b"b")] == ["accepted"] * 2
    assert bench.take_charged() == [check] * 3
    pki = bench.scheme.pki
    bench.scheme.pki = replace(pki, aa=flipped(pki.aa, 8 * len(pki.aa) - 1))
    with pytest.raises(RunError, match="root did not certify"):
        Pki(bench.host, bench.schemes)


@both
@pytest.mark.parametrize(
    "scheme",
    [
        "raw",
        "ecdsa-brainpool",
        "ecdsa",
        "pqc",
        "hybrid",
        "partially-hybrid",
        "zks",
        "zks-bound",
        "tesla",
    ],
)
@pytest.mark.parametrize("quantum", [False, True])
def test_the_same_forgeries_succeed_as_on_compact(scheme, encoding, quantum):
    def accepted(bench):
        heard = bench.make()
        assert [bench.hear(heard), bench.hear(heard)] == ["accepted", "duplicate"]
        return [bench.hear(each) == "accepted" for each in bench.forgeries(heard, quantum)]

    assert accepted(bench_for(scheme, encoding)) == accepted(bench_for(scheme, "compact"))


@both
@pytest.mark.parametrize("scheme", ["ecdsa", "pqc", "hybrid", "zks-bound", "tesla"])
def test_no_flipped_bit_passes_but_in_what_the_standard_leaves_unsigned(scheme, encoding):
    bench = bench_for(scheme, encoding)
    data = bench.make(type=CAM)
    # GeoNetworking's basic header and the form of a signature's r are outside the signature.
    free = {*range(4)} if encoding == "etsi" else set()
    free |= {at for at in range(1, len(data)) if data[at - 1 : at + 1] == b"\x80\x80"}
    for bit in range(0, 8 * len(data), 7 + len(data) // 40):
        if bit // 8 not in free:
            assert bench.hear(flipped(data, bit), type=CAM) != "accepted", bit
    assert bench.hear(data, type=CAM) == "accepted"


def test_a_ticket_without_its_annex_is_refused_and_does_not_shut_out_the_real_one():
    bench = bench_for("partially-hybrid")
    identity = bench.scheme.enrol(bench.clock_ns, Random(2))
    ticket = identity.certificate
    bare = bench.schemes.encoding.read_certificate(ticket.encoded[: ticket.standard_bytes])
    assert "not trusted" in judged(bench, replace(identity, certificate=bare))
    assert judged(bench, identity) is None
    request = SignRequest(BEACON, body(), bench.clock_ns)
    by_digest = join(bench.schemes.encoding.secure(bench.scheme, identity, request, Random(1)))
    del bench.host.protocol.hear
    assert bench.hear(by_digest) == "accepted"


@both
@pytest.mark.parametrize("frame_bytes", [100, 500, 2304])
@pytest.mark.parametrize(
    ("scheme", "signature"),
    [("hybrid", "ML-DSA-44"), ("pqc", "ML-DSA-44"), ("pqc", "SPHINCS+-SHA2-128f-simple")],
)
def test_no_packet_passes_a_limit_and_the_packets_hold_the_message(
    encoding, frame_bytes, scheme, signature
):
    bench = bench_for(scheme, encoding, signature=signature, fragment_bytes=frame_bytes)
    data, codec = bench.make(), bench.schemes.encoding
    assert bench.hear(data) == "accepted"
    cut, joined = codec.fragmenter.packets(SENDER, data, True, None), b""
    assert cut.legacy_needs_only_first == (scheme == "hybrid" and frame_bytes > 100)
    for number, sent in enumerate(cut.packets):
        packet = ItsPacket(codec.ethertype, sent)
        assert len(sent) <= min(frame_bytes, 1400 if encoding == "wave" else 2296)
        assert 4 + len(packet.message) + len(packet.extension) <= 1398
        joined += sent if cut.legacy_needs_only_first and not number else packet.extension[9:]
    assert joined == data
    assert sum(codec.fragmenter.packet_sizes(len(data), True)) == pytest.approx(
        sum(map(len, cut.packets)), rel=0.05
    )


@pytest.mark.parametrize(
    ("scheme", "radio", "most_bytes"),
    [
        ("hybrid", {"preset": "etsi", "bitrate_mbps": 3, "congestion_control": "adaptive"}, 1482),
        ("pqc", {"preset": "j3161"}, 2600),
    ],
)
def test_packets_are_cut_for_the_radio(scheme, radio, most_bytes):
    security, output = WHOLE | {"encoding": "etsi"}, {"pcap": True}
    outcome = highway(scheme, 2, duration=1, security=security, radio=radio, output=output)
    longest_bytes = max(map(len, frames_of(outcome.sink.files["air.pcapng"])))
    assert 0.95 * most_bytes < longest_bytes <= most_bytes


def test_a_legacy_receiver_needs_only_the_first_packet():
    bench, heard = bench_for("hybrid", pqc_share=0.5), []
    bench.host.protocol.hear = lambda _, verification: heard.extend(verification.verdicts.rows())
    bench.host.send(SENDER, BEACON, body())
    (first, second), _ = bench.fleet.advance(0, [])
    everyone, nobody = np.array([PQC, LEGACY], np.uint32), np.zeros(0, np.uint32)
    events = [Released(0, first.frame, 1), Released(0, second.frame, 1)]
    events += [Received(0, first.frame, everyone), Received(0, second.frame, nobody)]
    bench.fleet.advance(0, events)
    assert [row[:2] for row in heard] == [(LEGACY, "accepted")]


@both
def test_a_request_in_the_header_brings_the_certificate(encoding):
    bench = bench_for("ecdsa", encoding, certificate_interval=60)
    bench.make(type=CAM)  # with the certificate, and lost
    assert bench.hear(bench.make(type=CAM), type=CAM) == "no-certificate"
    asking = bench.make(station=PQC, type=CAM)
    packet = ItsPacket(bench.schemes.encoding.ethertype, asking)
    assert packet.requests == [bench.identity.certificate.digest[-3:]]
    bench.hear(asking, SENDER, CAM)
    assert bench.hear(bench.make(type=CAM), type=CAM) == "accepted"


@both
@pytest.mark.parametrize(
    ("protocol", "scheme"),
    [
        ("alert", "ecdsa"),
        ("alert", "raw"),
        ("alert", "none"),
        ("key-exchange", "none"),
        ("key-exchange", "pqc"),
    ],
)
def test_the_other_protocols_end_as_on_compact(encoding, protocol, scheme):
    def ends(encoding):
        security = {"scheme": scheme, "encoding": encoding, "backend": "modelled"}
        settings = {"accident": [{"time": 1.6}], "rsu": [{"x": 100, "y": 20}]}
        outcome = highway(scheme, 3, protocol={"name": protocol}, security=security, **settings)
        pairs = outcome["exchanges"][["kind", "sender", "receiver"]].values.tolist()
        return sorted(pairs), outcome["alerts_rejected"]

    assert ends(encoding) == (expected := ends("compact"))
    assert expected[0]


def test_a_run_says_what_it_split():
    security = WHOLE | {"encoding": "etsi"}
    outcome = highway("hybrid", 2, duration=0.5, security=security)
    assert f"{len(outcome['messages'])} messages were over GeoNetworking's" in outcome["warnings"]
    assert set(outcome["messages"].over_limit) == {"geonetworking"}
    messages = highway("pqc", 2, duration=0.5, security=security)["messages"]
    assert set(zip(messages.over_limit, messages.frames, strict=True)) == {("", 1), ("frame", 2)}
    with pytest.raises(InputError, match=r"traffic.projection"):
        run(security={"scheme": "ecdsa", **security}, traffic={"projection": "+proj=flat"})
