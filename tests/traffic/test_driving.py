import numpy as np
import pytest
from pqv2x.seam import Command, Drive, LaneChanged, Moved
from pqv2x.traffic import road_map
from pqv2x.units import to_ns
from sumo_samples import ONE_CAR, of_kind, play, settings_for, write_scenario

pytestmark = pytest.mark.parametrize("use_libsumo", [True, False], ids=["libsumo", "traci"])


def change_lane(time_s, hold_s=10, station=0):
    return Drive(to_ns(time_s), station, Command.CHANGE_LANE, to_ns(hold_s))


def test_stop_and_resume(use_libsumo, tmp_path):
    drives = [
        Drive(to_ns(5), 0, Command.STOP),
        Drive(to_ns(5), 0, Command.COLOUR, colour="#ff8000"),
        Drive(to_ns(12), 0, Command.RESUME),
    ]
    events = play(settings_for("rural", duration=20), tmp_path, drives, use_libsumo)
    speed = {moved.time_ns: moved.speed_m_per_s[0] for moved in of_kind(Moved, events)}
    assert speed[to_ns(5.1)] == pytest.approx(speed[to_ns(5)] - 0.45)
    assert speed[to_ns(9)] == speed[to_ns(12)] == 0
    assert speed[to_ns(20)] > 13


def test_a_lane_change_goes_left_and_from_the_leftmost_lane_right(use_libsumo, tmp_path):
    settings = settings_for("rural", duration=8)
    events = play(settings, tmp_path, [change_lane(2), change_lane(4)], use_libsumo)
    assert of_kind(LaneChanged, events) == [LaneChanged(to_ns(2.1), 0), LaneChanged(to_ns(4.1), 0)]
    right_lane = road_map(settings).roads[0]
    offset_m = {
        moved.time_ns: moved.y_m[0] - np.interp(moved.x_m[0], *right_lane.T)
        for moved in of_kind(Moved, events)
    }
    assert [offset_m[to_ns(t)] for t in (2, 2.1, 4.1)] == pytest.approx([0, 3.2, 0], abs=0.1)


@pytest.mark.parametrize(("hold_s", "changes"), [(40, 1), (5, 0)])
def test_a_lane_change_waits_for_a_second_lane_and_shuns_the_pavement(
    hold_s, changes, use_libsumo, tmp_path
):
    settings = settings_for(write_scenario(tmp_path / "in"), duration=45)
    events = play(settings, tmp_path, [change_lane(2, hold_s)], use_libsumo)
    assert [event.time_ns > to_ns(15) for event in of_kind(LaneChanged, events)] == [True] * changes


def test_a_blocked_lane_change_is_not_reported(use_libsumo, tmp_path):
    side_by_side = "".join(
        f'<vehicle id="{lane}" depart="0" departLane="{lane}" departPos="50">'
        f'<route edges="out"/><stop lane="out_{lane}" endPos="50" duration="99"/></vehicle>'
        for lane in (1, 2)
    )
    settings = settings_for(write_scenario(tmp_path / "in", side_by_side), duration=15)
    events = play(settings, tmp_path, [change_lane(2)], use_libsumo)
    assert len(events[-1].stations) == 2
    assert not of_kind(LaneChanged, events)


def test_reroute_avoids_a_blocked_road(use_libsumo, tmp_path):
    blocked = '<vehicle id="wreck" depart="0"><route edges="middle"/></vehicle>'
    crash = Drive(to_ns(5), 0, Command.STOP)
    config = write_scenario(tmp_path / "in", blocked + ONE_CAR.replace('"0"', '"150"'))
    settings = settings_for(config, duration=200)

    def furthest_north_m(drives):
        moves = of_kind(Moved, play(settings, tmp_path, [crash, *drives], use_libsumo))
        return max(moved.y_m.max() for moved in moves)

    assert furthest_north_m([Drive(to_ns(152), 1, Command.REROUTE)]) > furthest_north_m([]) + 50


def test_nothing_happens_for_a_station_that_is_fixed_or_has_left(use_libsumo, tmp_path):
    settings = settings_for(write_scenario(tmp_path / "in"), rsu=[{"x": 0, "y": 0}])
    drives = [
        Drive(to_ns(time_s), station, command, to_ns(10), "#000000")
        for command in Command
        for time_s, station in [(5, 0), (110, 1)]
    ]
    events = play(settings, tmp_path, drives, use_libsumo)
    assert len(events[-1].stations) == 0
    assert not of_kind(LaneChanged, events)


def test_a_mesoscopic_run_reports_no_lane_change(use_libsumo, tmp_path):
    flow = '<flow id="f" route="r" begin="0" end="50" period="5"/>'
    config = write_scenario(tmp_path / "in", flow, mesosim="true")
    settings = settings_for(config, duration=50, traffic={"begin": 0})
    drives = [change_lane(30, station=station) for station in range(6)]
    events = play(settings, tmp_path, drives, use_libsumo)
    assert len(events[-1].stations) == 10
    assert not of_kind(LaneChanged, events)
