"""Certificates in parts and in shares: true ones, false ones, and the messages that wait."""

from pathlib import Path
from random import Random

import numpy as np
import pytest
from fleet_support import highway
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from pqv2x.protocols import CAM
from pqv2x.security import load_plugin
from pqv2x.security.message import CertificatePart
from pqv2x.security.pki import collector, parts
from scheme_bench import LEGACY, MS, PQC, SENDER, Bench, parse
from two_stations import TwoStations

DIGEST, TRUE = b"8 bytes!", Random(1).randbytes(1700)
CUTS = {"parts": parts.cut_parts(TRUE, 450), "shares": parts.cut_shares(TRUE, 4)}
DELIVERIES = pytest.mark.parametrize("delivery", CUTS)


class Receivers:
    def __init__(self):
        self.store, self.trusting, self.now_ns = parts.PartStore(), set(), 0

    def hear(self, part, *stations, digest=DIGEST):
        self.now_ns += 1
        self.store.hear(digest, part, np.array(stations, np.uint32), self.now_ns, self._check)

    def _check(self, stations, data):
        stations = stations if data == TRUE else stations[:0]
        self.trusting.update(stations.tolist())
        return stations


def altered(part, rng):
    """It keeps the true one's hashes."""
    return part._replace(data=rng.randbytes(8) + part.data[8:])


@DELIVERIES
def test_each_receiver_needs_enough_of_its_own(delivery):
    receivers, (first, *rest) = Receivers(), CUTS[delivery][:4]
    for part in rest:
        receivers.hear(part, 1, 2)
        receivers.hear(part, 2)
    receivers.hear(first, 1, 3)
    assert receivers.trusting == {1}
    assert receivers.store.buffers.used_bytes(1) == 0 < receivers.store.buffers.used_bytes(2)


@given(st.integers(2, parts.MAX_PARTS), st.randoms(use_true_random=True))
def test_any_needed_shares_rebuild_it_and_fewer_do_not(needed, rng):
    receivers, (last, *rest) = Receivers(), rng.sample(parts.cut_shares(TRUE, needed), needed)
    assert len(last.data) == parts.share_bytes(len(TRUE), needed)
    for share in rest:
        receivers.hear(share, 1)
    assert not receivers.trusting
    receivers.hear(last, 1)
    assert receivers.trusting == {1}


@DELIVERIES
@given(rng=st.randoms(use_true_random=True))
def test_false_ones_in_any_order_delay_nobody(delivery, rng):
    true = rng.sample(CUTS[delivery], 4)
    other = parts.cut_parts(bytes(1700), 450) + parts.cut_shares(bytes(1700), 4)
    heard = true + other + [altered(rng.choice(true), rng) for _ in range(20)]
    receivers, missing = Receivers(), set(true)
    for part in rng.sample(heard, len(heard)):
        receivers.hear(part, 1)
        missing.discard(part)
        assert bool(receivers.trusting) == (not missing)


@given(st.lists(st.tuples(*[st.integers(0, 9)] * 2, st.binary(max_size=70), st.integers(0, 255))))
def test_malformed_ones_give_nothing(fields):
    receivers = Receivers()
    for each in fields:
        receivers.hear(CertificatePart(*each), 1)
    assert not receivers.trusting


@DELIVERIES
def test_a_flood_fills_the_buffer_to_its_bound_and_a_newcomer_still_gets_through(delivery):
    """A megabyte of false ones, more than a second of the channel, precedes each true one."""
    receivers, rng, used = Receivers(), Random(2), []

    def flood(megabytes):
        for _ in range(500 * megabytes):
            false = rng.choice(CUTS[delivery])._replace(data=rng.randbytes(2000))
            receivers.hear(false, 1, digest=rng.choice([DIGEST, rng.randbytes(8)]))
            used.append(receivers.store.buffers.used_bytes(1))

    receivers.hear(CUTS[delivery][3], 1, 2)
    flood(9)
    for part in CUTS[delivery][:3]:
        flood(1)
        receivers.hear(part, 1, 2)
    assert receivers.trusting == {2}  # the flood pushed out the first that station 1 heard
    receivers.hear(CUTS[delivery][3], 1)
    assert receivers.trusting == {1, 2}
    assert parts.BUFFER_BYTES - 3000 < max(used) <= parts.BUFFER_BYTES


def test_parts_that_have_not_been_heard_for_long_are_forgotten():
    receivers, (first, *rest) = Receivers(), CUTS["parts"]
    receivers.hear(first, 1, 2)
    receivers.hear(first, 2)
    receivers.store.forget_silent(receivers.now_ns)
    for part in rest:
        receivers.hear(part, 1, 2)
    assert receivers.trusting == {2}


def bench_for(scheme, delivery, **security):
    given = {"certificate_parts": 4, "share_interval": 0, "backend": "modelled"} | security
    return Bench(scheme, certificate_delivery=delivery, **given)


def accepted(bench):
    """Each reception's status in turn, from now on."""
    statuses, delivered = [], bench.host.delivered

    def note(arrival, verification):
        statuses.extend(status for _, status, _, _ in verification.verdicts.rows())
        delivered(arrival, verification)

    bench.host.delivered = note
    return statuses


def cams(bench, count):
    for _ in range(count):
        bench.now_ns += 100 * MS
        yield bench.make(b"%d" % bench.now_ns, type=CAM)


@DELIVERIES
@pytest.mark.parametrize("encoding", ["compact", "etsi", "wave"])
@pytest.mark.parametrize("scheme", ["ecdsa", "pqc", "hybrid", "zks-bound", "compact-ca"])
def test_held_messages_are_checked_once_the_certificate_is_whole(scheme, encoding, delivery):
    load_plugin(Path(__file__).parents[2] / "examples/compact_ca.py")
    bench = bench_for(scheme, delivery, encoding=encoding)
    statuses = accepted(bench)
    for data in cams(bench, 5):
        bench.hear(data, type=CAM)
    assert statuses == ["no-certificate"] * 3 + ["accepted"] * 5


def test_only_a_signers_latest_messages_of_the_last_second_are_held():
    for step_ms, held in ((1, collector.MAX_HELD), (300, 3)):
        bench = bench_for("pqc", "parts", certificate_interval=1000)
        last, *first = [bench.make() for _ in range(4)]
        for number, data in enumerate(first + [None] * 20):
            bench.hear(data or bench.make(b"%d" % number))
            bench.now_ns += step_ms * MS
        statuses = accepted(bench)
        bench.hear(last)
        assert statuses[1:] == ["accepted"] * held


def test_a_held_forgery_is_rejected_and_a_held_copy_is_a_duplicate():
    bench = bench_for("pqc", "shares", backend="real")
    first, *rest = cams(bench, 4)
    statuses = accepted(bench)
    for data in (first, first, first[:20] + b"!" + first[21:], *rest):
        bench.hear(data, type=CAM)
    assert statuses[5:] == ["accepted"] * 2 + ["duplicate", "rejected"] + ["accepted"] * 2


@DELIVERIES
@pytest.mark.parametrize("encoding", ["etsi", "wave"])
def test_legacy_receivers_need_only_the_ticket_and_it_serves_no_other(encoding, delivery):
    bench = bench_for("hybrid", delivery, encoding=encoding, pqc_share=0.5)
    heard = [[bench.hear(data, each, CAM) for each in (LEGACY, PQC)] for data in cams(bench, 5)]
    assert heard == [["accepted", "no-certificate"]] * 3 + [["accepted", "accepted"]] * 2


@DELIVERIES
def test_a_false_annex_under_a_true_ticket_blocks_nobody(delivery):
    bench = bench_for("hybrid", delivery, encoding="etsi")
    true = list(cams(bench, 4))
    certificate, receivers = bench.identity.certificate, np.array([PQC], np.uint32)
    false = certificate.encoded[:-1] + bytes([certificate.encoded[-1] ^ 1])
    message = bench.schemes.encoding.parse(true[1])
    for data in true:
        for part in parts.cut_shares(false, 2)[:2]:
            bench.host.pki.collector.hear(replace(message, part=part), receivers)
        status = bench.hear(data, type=CAM)
    assert status == "accepted"


def test_shares_keep_their_interval_on_a_busy_channel_and_answer_at_once_on_a_quiet_one():
    security = {"scheme": "pqc", "signature": "Falcon-512", "backend": "modelled"}
    security |= {"certificate_delivery": "shares", "share_interval": 0.5}
    # For two seconds the one hears nothing of the other. Then it asks.
    lost = lambda send, number: send.station == 0 and number < 20  # noqa: E731
    waits = {}
    for cbr in (0, 0.3):
        outcome = TwoStations(lost, cbr=cbr, security=security).run(6, warmup=2)
        waits[cbr] = outcome["delivery"]["failed_certificate"].sum()
    assert outcome["certificate_share"] == pytest.approx(0.2, abs=0.02)
    assert waits[0] <= 5 and 14 <= waits[0.3] <= 20


@pytest.mark.parametrize(("deadline_s", "missed"), [(0.05, 6), (0.25, 2), (0.35, 0)])
def test_a_held_message_counts_only_from_its_check(deadline_s, missed):
    """Two stations each send four parts, 100 ms apart, so three messages of each must wait."""
    security = {"scheme": "partially-hybrid", "backend": "modelled", "certificate_parts": 4}
    outcome = TwoStations(security=security).run(2, warmup=0, deadline=deadline_s)
    counts = outcome["delivery"].sum(numeric_only=True)
    assert counts["failed_certificate"] == missed == counts["offered"] - counts["verified"]
    assert counts["received"] == counts["offered"] and counts["confirmed"] == 0


@DELIVERIES
@pytest.mark.parametrize("scheme", ["pqc", "stride"])
def test_a_poisoner_does_not_keep_neighbours_from_being_tracked(scheme, delivery):
    security = {"certificate_delivery": delivery, "certificate_parts": 3, "backend": "modelled"}
    outcome = highway(
        scheme,
        vehicles=4,
        duration=3,
        security=security | {"encoding": "etsi"},
        attack={"kind": "poison"},
        verdict={"warmup": 1.5},
    )
    assert outcome["forgeries_received"] > 500 and outcome["forgeries_accepted"] == 0
    assert outcome["tracked_share_quantum_safe"] > 0.97


@pytest.mark.parametrize(
    ("encoding", "signature", "delivery"),
    [
        ("compact", "Falcon-512", "whole"),
        ("etsi", "Falcon-512", "shares"),
        ("wave", "Falcon-512", "shares"),
        ("wave", "ML-DSA-44", "whole"),
    ],
)
@pytest.mark.parametrize("scheme", ["pqc", "hybrid"])
def test_shares_are_the_default_where_each_message_then_takes_one_frame(
    scheme, encoding, signature, delivery
):
    security = {"scheme": scheme, "encoding": encoding, "signature": signature}
    outcome = TwoStations(security=security | {"backend": "modelled"}).run(1.5, warmup=0.5)
    assert outcome.fleet.host.schemes.all[0].delivery == delivery
    assert delivery == "whole" or set(outcome["messages"].frames) == {1}


def test_shares_go_on_after_a_clock_is_set_back():
    bench = bench_for("pqc", "shares", share_interval=0.2)
    list(cams(bench, 6))
    bench.host.stations.shift_clock(SENDER, -60_000 * MS)
    assert sum(bool(parse(data).part) for data in cams(bench, 7)) == 3
