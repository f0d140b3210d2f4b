"""Congestion control, frame by frame."""

import numpy as np
import pytest
from fleet_support import highway
from pqv2x._native import dot11p_airtime_ns
from pqv2x.seam import Left
from two_stations import MS, TwoStations

REACTIVE = {"preset": "etsi", "congestion_control": "reactive"}
A1 = {"reactive_table": "A.1"}
MODELLED = {"backend": "modelled"}
CRASH = [{"time": 3, "duration": 20}]


def gaps_ms(pair):
    times_ns = [send.time_ns for send in pair.sends if send.station == 0]
    return set(np.diff([time_ns for time_ns in times_ns if time_ns > 2000 * MS]) / MS)


@pytest.mark.parametrize(("cbr", "gap_ms"), [(0.35, 100), (0.45, 200), (0.62, 250)])
def test_each_fragment_waits_its_gap(cbr, gap_ms):
    pair = TwoStations(cbr=cbr, radio=REACTIVE, protocol={"payload": 3000})
    outcome = pair.run(10)
    assert gaps_ms(pair) == {gap_ms}
    assert outcome["message_rate"] == pytest.approx(500 / gap_ms, abs=0.1)
    assert outcome["failed_access_share"] == 1  # the second fragment is past the deadline


@pytest.mark.parametrize(("table", "in_time"), [({}, 1), (A1, 0)])
def test_on_a_quiet_channel_two_frames_meet_the_deadline_under_the_default_table(table, in_time):
    pair = TwoStations(cbr=0.1, radio=REACTIVE | table, protocol={"payload": 3000, "rate": 5})
    assert pair.run(6)["verified_pdr"] == in_time


def test_a_new_reactive_state_counts_from_the_last_frame():
    # As the load rises, every gap is some state's, and none is a blend of two.
    class Rising(TwoStations):
        def _reports(self, now_ns):
            self._cbr = 0.7 if now_ns > 3000 * MS else 0.35
            return super()._reports(now_ns)

    def blends_ms(**radio):
        pair = Rising(radio=REACTIVE | radio, protocol={"rate": 100})
        pair.run(7)
        assert {100, 1000} <= gaps_ms(pair)
        return gaps_ms(pair) - {100, 200, 250, 1000}

    assert (bool(blends_ms()), bool(blends_ms(reactive_scales_wait=True))) == (False, True)


def test_the_duty_limit_holds_over_each_second_and_not_for_each_frame():
    pair = TwoStations(radio={"preset": "etsi", "duty_limit": True}, protocol={"payload": 4000})
    pair.run(6)
    sends = [send for send in pair.sends if send.station == 0]
    times_ns = np.array([send.time_ns for send in sends])
    airtimes_ns = np.array([dot11p_airtime_ns(6, send.length_bytes) for send in sends])
    by_second_ns = [
        airtimes_ns[(times_ns >= t) & (times_ns < t + 1000 * MS)].sum() for t in times_ns
    ]
    assert 27 * MS < max(by_second_ns) <= 30 * MS
    assert (np.diff(times_ns) - airtimes_ns[:-1]).min() == 25 * MS


@pytest.mark.parametrize(("rate", "in_burst"), [(50, 20), (10, 10)])
def test_alerts_pass_in_one_burst_in_ten_seconds_and_else_take_the_gates_turns(rate, in_burst):
    pair = TwoStations(cbr=0.9, radio=REACTIVE, protocol={"denm_rate": rate}, accident=CRASH)
    pair.run(15)
    times_ms = np.array([send.time_ns / MS for send in pair.sends if send.label == "denm"])
    counts = np.histogram(times_ms, [3000, 4050, 13_000, 14_150])[0]
    # The gate opens once a second, so each burst's second may hold a frame or two more.
    assert counts[[0, 2]] == pytest.approx(in_burst + 1, abs=1)
    assert counts[1] in (8, 9)


def test_no_frame_lasts_over_4_ms():
    pair = TwoStations(radio={"duty_limit": True, "bitrate_mbps": 3}, protocol={"payload": 2000})
    pair.run(3)
    longest_ns = dot11p_airtime_ns(3, max(send.length_bytes for send in pair.sends))
    assert 3.99 * MS < longest_ns <= 4 * MS


def test_key_frames_pass_the_gate_and_take_no_cams_turn():
    tesla = {"radio": REACTIVE, "security": {"scheme": "tesla", **MODELLED}, "cbr": 0.45}
    for rate, cams_hz, between_ms in [(10, 5, {200}), (1, 1, {200, 800})]:
        pair = TwoStations(protocol={"rate": rate}, **tesla)
        assert pair.run(6)["message_rate"] == cams_hz
        assert gaps_ms(pair) == between_ms


def test_cams_and_cpms_take_turns_at_every_vehicle():
    radio = REACTIVE | A1
    outcome = highway("none", 20, 2000, 5, protocol={"cpm_rate": 10}, radio=radio)
    counts = outcome["messages"].query("time >= 2").groupby(["station", "kind"]).size()
    assert (len(counts), set(counts) <= {14, 15, 16}) == (40, True)


def test_frames_at_the_gate_of_a_vehicle_that_leaves_go_to_the_engine_to_be_dropped():
    pair = TwoStations(cbr=0.9, radio=REACTIVE | A1, protocol={"payload": 30_000})
    fleet = pair.run(3).fleet
    last, _ = fleet.advance(3000 * MS, [Left(3000 * MS, 0)])
    labels = [send.label for send in pair.sends + last if send.station == 0]
    assert (labels, len(last) > 5) == ([f"cam {n}/14" for n in range(1, 15)], True)
