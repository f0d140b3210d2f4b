import gc
import weakref

import numpy as np
import pandas as pd
import pytest
from fleet_support import MemorySink, highway
from hypothesis import given
from hypothesis import strategies as st
from pqv2x import station, traffic
from pqv2x._native import NEVER, CpuQueues, Operation
from pqv2x.device import load_profile
from pqv2x.errors import InputError, RunError
from pqv2x.protocols.awareness import CAM
from pqv2x.seam import Received
from pqv2x.security.encodings import FRAGMENT_HEADER, Fragmenter
from pqv2x.settings import RunSettings
from pqv2x.tables import BYTE_PURPOSES, OUTCOMES, SUMMARY_COLUMNS

MODELLED = {"backend": "modelled"}


@pytest.fixture(scope="module")
def crowded():
    return highway(
        "hybrid", 50, 2000, security={"pqc_share": 0.6}, device={"profile": "cortex-a53"}
    )


def test_every_offered_pair_has_one_outcome():
    # Six vehicles in range of each other make 10 CAMs each in the counted second.
    outcome = highway("pqc", security={"pqc_share": 0.5}, verdict={"warmup": 0.75})
    pqc = int(outcome["stations"].pqc.sum())
    totals = outcome["delivery"][["offered", "received", *(each.name for each in OUTCOMES)]].sum()
    assert totals.offered == 6 * 10 * 5 == totals.received + totals.failed_on_air
    unreadable = 10 * pqc * (6 - pqc)  # by legacy receivers
    refused = totals.failed_check + totals.failed_certificate
    assert 0 < unreadable - totals.failed_on_air <= refused <= unreadable
    assert totals.verified == totals.received - refused


def test_the_summary_agrees_with_the_table_of_delivery(crowded):
    near = crowded["delivery"].query("distance < 300")
    assert crowded["pdr"] == pytest.approx(near.received.sum() / near.offered.sum())
    assert 0 < crowded["confirmed_pdr"] < crowded["verified_pdr"] < 1
    assert list(crowded.summary) == [column.name for column in SUMMARY_COLUMNS]


def test_bytes_are_counted_by_their_purpose():
    security = {"signature": "ML-DSA-44", **MODELLED}
    messages = highway("hybrid", 2, duration=0.5, security=security)["messages"]
    # Each certificate: its fields, then two keys and the authority's two signatures.
    sizes = {"payload": 150, "signature": 2420 + 64, "certificate": 54 + 32 + 1312 + 64 + 2420}
    expected = {purpose.name: 0 for purpose in BYTE_PURPOSES}
    expected |= {f"{purpose}_bytes": size for purpose, size in sizes.items()}
    expected |= {"bytes": 6516, "header_bytes": 3 * (82 + FRAGMENT_HEADER.size)}
    assert messages[list(expected)].drop_duplicates().to_dict("records") == [expected]


def test_a_finished_fleet_is_freed():
    outcome = highway("ecdsa", 2, duration=0.5)
    parts = [weakref.ref(outcome.fleet), weakref.ref(outcome.fleet.host.cpus)]
    del outcome
    gc.collect()
    assert [part() for part in parts] == [None, None]


@pytest.mark.parametrize("rate", [1e-30, 5e-324])
def test_a_rate_too_low_to_repeat_is_no_fault(rate):
    protocol, attack = {"cpm_rate": rate, "denm_rate": rate}, {"kind": "forge", "rate": rate}
    outcome = highway("none", 3, protocol=protocol, attack=attack, accident=[{"time": 0.5}])
    kinds = outcome["messages"].kind.value_counts()
    assert (kinds["denm"], "cpm" in kinds, outcome["forgeries_received"]) == (1, False, 0)


@pytest.mark.parametrize(
    ("frame", "receivers", "complaint"),
    [(9, [1], "frame 9, which is not in flight"), (0, [1, 1], "rising"), (0, [1, 0], "rising")],
)
def test_an_engines_impossible_report_is_named(frame, receivers, complaint):
    settings = traffic.resolve(RunSettings(scenario="highway", duration=1))
    fleet = station.Fleet(settings, load_profile("ideal"), MemorySink())
    with pytest.raises(RunError, match=complaint):
        fleet.advance(5, [Received(5, frame, np.array(receivers, np.uint32))])


def test_a_lost_fragment_loses_the_message():
    def pdr(fragment_bytes):
        radio = {"shadowing_db": 8}
        security = {"fragment_bytes": fragment_bytes}
        return highway("none", 12, 1000, 3, {"payload": 1000}, security, radio=radio)["pdr"]

    whole, in_four = pdr(2304), pdr(260)
    assert 0 < in_four < whole - 0.1


def empty_fleet():
    settings = traffic.resolve(RunSettings(scenario="highway", duration=1))
    return station.Fleet(settings, load_profile("ideal"), MemorySink())


def test_timers_keep_their_order_refuse_the_past_and_end_with_their_station():
    fleet, ran = empty_fleet(), []
    timers = fleet.host
    timers.admit(3)
    for time_ns, station_number, name in [
        (7, None, "c"),
        (5, 3, "a"),
        (9, 3, "void"),
        (5, None, "b"),
    ]:
        timers.at(time_ns, station_number, lambda name=name: ran.append(name))
    fleet.advance(7, [])
    with pytest.raises(RunError, match="6 ns, which is past at 7 ns"):
        timers.at(6, None, print)
    timers.dismiss(3)
    timers.admit(3)
    timers.every(8, 2, 3, lambda: ran.append(timers.now_ns))
    fleet.advance(11, [])
    assert ran == ["a", "b", "c", 8, 10]


def test_a_cancelled_timer_neither_runs_nor_stops_the_engine():
    fleet, ran = empty_fleet(), []
    timers = fleet.host
    first = timers.at(5, None, lambda: ran.append(5))
    timers.at(9, None, lambda: ran.append(9))
    timers.cancel(first)
    assert fleet.advance(1, []) == ([], 9)
    fleet.advance(9, [])
    assert ran == [9]


@pytest.mark.parametrize("scheme", ["hybrid", "zks"])
def test_the_modelled_backend_agrees_with_the_real_one(scheme):
    real, modelled = (
        highway(
            scheme,
            4,
            security={"signature": "ML-DSA-44", "backend": backend},
            attack={"kind": "forge"},
        )
        for backend in ("real", "modelled")
    )
    assert real.summary | {"fingerprint": ""} == modelled.summary | {"fingerprint": ""}
    pd.testing.assert_frame_equal(real["delivery"], modelled["delivery"])
    assert real["operations"].host_time.notna().any()
    assert modelled["operations"].host_time.isna().all()


def test_a_sender_too_slow_for_its_rate_is_named():
    security = {"signature": "SPHINCS+-SHA2-128s-simple", **MODELLED}
    outcome = highway("zks", 4, duration=20, security=security, device={"profile": "cohda-mk6c"})
    assert outcome["verified_pdr"] == 0
    assert outcome["failed_sender_share"] > 0.95
    assert "signing is too slow" in outcome["warnings"]


def test_a_certificate_too_large_to_arrive_fresh_is_named():
    outcome = highway("hybrid", 2, duration=1, security={"signature": "OV-V", **MODELLED})
    assert (outcome["frames_sent"], outcome["max_message_bytes"]) == (0, 2_870_324)
    assert "2,870,324 B" in outcome["warnings"]


def test_an_overloaded_channel_keeps_a_bounded_queue():
    outcome = highway("none", 20, duration=4, protocol={"payload": 20_000})
    assert outcome["failed_access_share"] > 0.5
    host, frames_a_message = outcome.fleet.host, outcome["messages"]["frames"].max()
    queued = [host.queued_frames(station, CAM) for station in range(20)]
    assert 0 < max(queued) < host.settings.radio.queue_frames + frames_a_message


def test_more_cores_and_nearest_first_both_relieve_a_slow_verifier():
    def zks(**device):
        device = {"profile": "cohda-mk6c", **device}
        return highway("zks", 12, 900, 4, {"rate": 5}, MODELLED, device=device,
                       verdict={"deadline": 0.2, "range": 150})  # fmt: skip

    busy = highway("ecdsa", 100, 1000, 3, security=MODELLED, device={"profile": "cortex-a53"})
    assert busy["failed_receiver_share"] > 0.1
    assert zks(cores=4)["latency"] < zks()["latency"]
    nearest = highway("ecdsa", 100, 1000, 3, security=MODELLED,
                      device={"profile": "cortex-a53", "verify": "nearest"})  # fmt: skip
    assert nearest["verified_pdr"] > busy["verified_pdr"] + 0.05


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"security": {"scheme": "tesla"}}, "protocol.name=awareness"),
        ({"security": {"scheme": "hybird"}}, "'hybrid'"),
        ({"security": {"scheme": "pqc", "signature": "ECDSA-P256"}}, "post-quantum"),
        ({"security": {"scheme": "raw", "pqc_share": 0.5}}, "certificates"),
        ({"security": {"scheme": "pqc", "signature": "OV-V"}, "traffic": {"vehicles": 900}}, "GiB"),
    ],
)
def test_combinations_that_cannot_run_are_refused(settings, cause):
    with pytest.raises(InputError, match=cause):
        station.check(RunSettings(**settings))


@given(st.integers(1, 20_000), st.integers(64, 3000))
def test_fragments_carry_the_message_within_the_limit(size, limit):
    fragmenter = Fragmenter(limit)
    sizes, header_bytes = fragmenter.packet_sizes(size, True), FRAGMENT_HEADER.size * (size > limit)
    data = bytes(at % 251 for at in range(size))
    parts = fragmenter.packets(0, data, True, None).packets
    assert b"".join(part[header_bytes:] for part in parts) == data
    assert [*map(len, parts)] == sizes
    assert all(each == limit for each in sizes[:-1]) and 0 < sizes[-1] <= limit


@given(
    st.integers(1, 4),
    st.integers(1, 6),
    st.lists(st.tuples(st.integers(0, 50), st.integers(1, 99))),
)
def test_a_processor_never_exceeds_its_cores_or_its_queue(cores, limit, jobs):
    processors, now_ns, spans = CpuQueues(cores, limit), 0, []
    processors.add(0, 1)
    for gap_ns, cost_ns in jobs:
        now_ns += gap_ns
        held = sum(end > now_ns for _, end in spans)
        work = [Operation(str(cost_ns), "verify")]
        processors.add_price((str(cost_ns), "verify"), [(cost_ns, 0, "core")])
        (done_ns,), _ = processors.run_checks(np.zeros(1, np.uint32), now_ns, work, None)
        assert (done_ns == NEVER) == (held >= limit)
        if done_ns != NEVER:
            start_ns = done_ns - cost_ns
            assert start_ns == now_ns if held < cores else start_ns > now_ns
            assert sum(start <= start_ns < end for start, end in spans) < cores
            spans.append((start_ns, done_ns))


def test_charges_have_the_profiles_mean_and_spread():
    processors = CpuQueues(1, 1)
    work = [Operation("any", "verify")]
    processors.add_price(("any", "verify"), [(1e6, 3e5, "core")])
    stations = np.arange(20_000, dtype=np.uint32)
    for number in stations.tolist():
        processors.add(number, number)
    _, charged_ns = processors.run_checks(stations, 0, work, None)
    assert (charged_ns.mean(), charged_ns.std()) == pytest.approx((1e6, 3e5), rel=0.02)
