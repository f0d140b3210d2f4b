"""The US deployment's rules: the BSM, the selection window, and rate control."""

import math
from random import Random

import numpy as np
import pytest
from fleet_support import highway
from pqv2x import its
from pqv2x._native import FrameReports, ItsPacket, ItsStation
from pqv2x.capture.reading import Capture
from pqv2x.engines.embedded.radio import make_radio
from pqv2x.protocols import Load
from pqv2x.settings import RunSettings
from pqv2x.station.rate_gate import ByDensity, early_probability, tracking_error_m

MS = 1_000_000
PART_II_BIT, POINT_BITS = 24 + 293, 68


def bits_of(bsm):
    return "".join(f"{byte:08b}" for byte in bsm)


def driving(seconds, radius_m=1e7):
    """North at 20 m/s, and round a bend."""
    station = ItsStation(its.WSMP, bytes(6), False)
    for step in range(10 * seconds + 1):
        turn = 2 * step / radius_m
        north_m, east_m = radius_m * math.sin(turn), radius_m * (1 - math.cos(turn))
        degrees = (north_m / 111_319, east_m / 111_319)
        station.locate(10**9 + 100 * step, degrees, 20, math.degrees(turn))
    return station


def path_of(bsm):
    """Each point's metres north of the vehicle, and its age in seconds."""
    bits, at = bits_of(bsm), PART_II_BIT + 3 + 14 + 5 + 8
    starts = range(at, at + POINT_BITS * (int(bits[at - 5 : at], 2) + 1), POINT_BITS)
    return [
        ((int(bits[n + 4 : n + 22], 2) - 2**17) * 0.0111319, int(bits[n + 52 : n + 68], 2) / 100)
        for n in starts
    ]


@pytest.mark.parametrize("seconds", [0, 7, 45])
def test_a_bsm_on_a_straight_road_has_three_points_over_300_m(seconds):
    bsm = driving(seconds).bsm()
    assert len(bsm) == 73
    path = path_of(bsm)
    assert path[0][0] - path[-1][0] >= 300
    assert [north_m for north_m, _ in path] == pytest.approx([-20 * s for _, s in path], abs=0.5)


def test_bends_lengthen_a_bsm_and_a_new_pseudonym_forgets_the_path():
    assert 73 < len(driving(60, radius_m=2000).bsm()) <= 104
    station = driving(60, radius_m=40)
    assert len(path_of(station.bsm()[2:])) == 15  # each of two lengths takes a byte more
    whole = station.draft(its.BSM_PSID, station.bsm(), 0, []).unsigned(b"")
    assert len(ItsPacket(its.WSMP, whole).message) == 177
    station.change_address(bytes(5) + b"\1")
    assert (len(station.bsm()), len(station.bsm(hard_braking=True))) == (56, 57)


def test_part_two_has_a_real_ones_layout(shared):
    capture = Capture(shared / "captures/jpo-ode/signed-bsms-rewrapped.pcap")
    real = {len(each.packet.message): bits_of(each.packet.message) for each in capture}
    for bsm in (driving(20).bsm(), driving(20).bsm(with_path=False)):
        ours, theirs = bits_of(bsm), real[len(bsm)]
        points_end = PART_II_BIT + 30 + POINT_BITS * len(path_of(bsm))
        # The lengths, flags and count of points; then the prediction of a straight path.
        for field in (
            slice(27),
            slice(PART_II_BIT, PART_II_BIT + 34),
            slice(points_end, points_end + 17),
        ):
            assert ours[field] == theirs[field]


def beacons(vehicles, duration, **sidelink):
    return highway(
        "none", vehicles=vehicles, length=100, duration=duration, radio={"preset": "j3161"},
        sidelink=sidelink,
    )  # fmt: skip


def test_a_quiet_channel_has_a_20_ms_window_unless_a_delay_budget_fixes_it():
    assert 0.012 < beacons(10, 2)["latency_p99"] < 0.023
    assert 0.07 < beacons(10, 2, delay_budget=0.09)["latency_p99"] < 0.093


def test_rate_control_rounds_4_ms_a_station_to_100_ms_with_hysteresis():
    control = ByDensity(Random(1))
    steps = [(39, 0), (40, 200), (36, 200), (35, 0), (75, 300), (200, 600), (132, 600), (125, 500)]
    for near_stations, gap_ms in steps:
        for _ in range(300):
            control.measure(Load(0, near_stations))
        assert control.gap_ns(0) == gap_ms * MS


@pytest.mark.parametrize("near_stations", [30, 40, 64, 67, 90, 200])
def test_a_vehicle_that_was_driving_soon_has_the_interval_of_a_long_warm_up(near_stations):
    def gaps_ns(was_driving, counts):
        controls = [ByDensity(Random(seed), was_driving) for seed in range(20)]
        for control in controls * counts:
            control.measure(Load(0, near_stations))
        return {control.gap_ns(0) for control in controls}

    settled_ns = gaps_ns(False, 300)
    assert gaps_ns(True, 45) == settled_ns
    assert (gaps_ns(False, 45) == settled_ns) is (near_stations in (30, 64, 200))


def test_a_slowed_vehicle_keeps_its_grant():
    outcome = beacons(60, 12, one_shot_interleaving=False)
    gaps = outcome["messages"].query("time > 6").groupby("station").time.diff().dropna()
    assert (gaps.round(4) == 0.2).mean() > 0.8
    assert set(gaps.round(4)) <= {0.1, 0.2}  # the shorter where it turns at the road's end
    assert outcome["reselections"] < 0.1 * len(outcome["messages"])


def test_the_tracking_error_and_its_chance_are_j2945s():
    sent = (0, 100, 50, 20, 90)
    assert tracking_error_m(sent, (500 * MS, 110, 50, 20, 90)) == pytest.approx(0, abs=1e-9)
    assert tracking_error_m(sent, (500 * MS, 109.7, 50.4, 19, 85)) == pytest.approx(0.5)
    chances = [early_probability(error_m) for error_m in (0, 0.2, 0.3, 0.5)]
    assert chances == pytest.approx([0, 0, 0.528, 1], abs=1e-3)


def test_only_a_vehicle_that_leaves_its_predicted_path_sends_early():
    def early_gaps(early_on_tracking_error):
        sidelink = {"early_on_tracking_error": early_on_tracking_error}
        late = beacons(60, 9, **sidelink)["messages"].query("time > 6")
        return (late.groupby("station").time.diff() < 0.15).sum(), len(late)

    (early, messages), (without, _) = early_gaps(True), early_gaps(False)
    assert without == 0 < early < 0.2 * messages


def test_a_unit_emits_7_db_below_the_mask():
    def busy_subchannels(distance_m, **sidelink):
        settings = RunSettings(radio={"preset": "j3161"}, sidelink=sidelink)
        radio = make_radio(settings)
        for station, x_m in enumerate((0, distance_m)):
            radio.join(station, (x_m, 0, 1.5), (1, 2, 3))
        for frame in range(50):
            radio.send(1 + frame * 100 * MS, 0, frame, 383, 3, None)
        radio.run(FrameReports(), 6000 * MS, 0, True)
        return radio.sense(np.array([1], np.uint32))[0].item() / (100 * MS / 10)

    # In free space, 7 dB is 2.24 times the distance.
    assert busy_subchannels(15) == busy_subchannels(15 * 10**0.35, emission_margin_db=0)
    assert 2 < busy_subchannels(15) < busy_subchannels(15, emission_margin_db=0)
