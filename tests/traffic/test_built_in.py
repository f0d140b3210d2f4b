import os
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest
from pqv2x.errors import InputError
from pqv2x.seam import Command, Drive, Joined, LaneChanged, Left, Moved
from pqv2x.traffic import prepare, resolve, road_map
from pqv2x.units import to_ns
from sumo_samples import comparable, of_kind, play, settings_for

SCENARIOS = Path(__file__).parents[2] / "sumo_scenarios"


def test_the_committed_scenarios_are_what_the_script_writes(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["generate.py", str(tmp_path)])
    runpy.run_path(str(SCENARIOS / "generate.py"), run_name="__main__")
    written = {file.relative_to(tmp_path): file.read_text() for file in tmp_path.glob("*/*")}
    committed = [*SCENARIOS.glob("*/*.xml"), *SCENARIOS.glob("*/*.sumocfg")]
    assert written == {file.relative_to(SCENARIOS): file.read_text() for file in committed}


@pytest.mark.parametrize(
    ("name", "duration", "interval", "accident", "rsus", "vehicles"),
    [
        ("rural", 60, 0.1, (20, 3), 0, 3),
        ("Urban", 200, 1, (73, 20), 1, 65),
        ("highway", 10, 0.1, (3, 5), 1, 100),
    ],
)
def test_defaults(name, duration, interval, accident, rsus, vehicles):
    settings = settings_for(name, "alert")
    assert (settings.duration, settings.traffic.update_interval) == (duration, interval)
    assert [(each.time, each.duration) for each in settings.accident] == [accident]
    assert (len(settings.rsu), settings.traffic.vehicles) == (rsus, vehicles)
    assert settings.traffic.extrapolate is False
    assert resolve(settings) == settings


def test_awareness_has_no_accident_and_extrapolates_coarse_updates():
    highway, urban = settings_for("highway"), settings_for("urban")
    assert (highway.accident, highway.rsu, highway.traffic.extrapolate) == ((), (), False)
    assert (urban.accident, urban.traffic.extrapolate) == ((), True)


def test_a_shortened_run_still_has_its_accident():
    assert settings_for("urban", "alert", duration=40).accident[0].time == 14.6


@pytest.mark.parametrize(
    ("name", "keys", "message"),
    [
        ("urbn", {}, "nearest valid choice is 'urban'"),
        ("missing.sumocfg", {}, "missing.sumocfg does not exist"),
        ("highway", {"traffic": {"vehicles": 1600}}, "holds 1599"),
        ("urban", {"traffic": {"vehicles": 500}}, "at most 200"),
        ("urban", {"traffic": {"length": 500}}, "'highway' only"),
        ("rural", {"traffic": {"update_interval": 0.25}}, "not a multiple"),
        ("urban", {"duration": 0.5}, "first appear"),
    ],
)
def test_refusals(name, keys, message):
    with pytest.raises(InputError, match=message):
        settings_for(name, **keys)


def test_rural_cars_stay_in_range_and_in_lane(tmp_path):
    settings = settings_for("rural")
    events = play(settings, tmp_path, [Drive(to_ns(20), 0, Command.STOP)])
    assert [(event.name, event.time_ns) for event in of_kind(Joined, events)] == [
        ("car.0", to_ns(0.1)),
        ("car.1", to_ns(5.1)),
        ("car.2", to_ns(10.1)),
    ]
    right_lane = road_map(settings).roads[0]
    for moved in of_kind(Moved, events):
        assert np.ptp(moved.x_m) < 200
        assert np.abs(moved.y_m - np.interp(moved.x_m, *right_lane.T)).max() < 0.1
    assert events[-1].speed_m_per_s.max() < 0.1  # queueing, with a free lane beside them


@pytest.mark.parametrize("seed", range(1, 6))
def test_urban_has_65_cars_entering_one_by_one_and_most_pass_the_rsu(seed, tmp_path):
    settings = settings_for("urban", "alert", seed=seed)
    events = play(settings, tmp_path)
    assert len({event.time_ns for event in of_kind(Joined, events)}) == 65
    assert [event.station for event in of_kind(Joined, events)] == list(range(1, 66))
    (rsu,) = settings.rsu
    passed = {
        station
        for moved in of_kind(Moved, events)
        for station in moved.stations[np.hypot(moved.x_m - rsu.x, moved.y_m - rsu.y) < 50]
    }
    assert len(passed) > 32


@pytest.mark.parametrize(
    ("keys", "cars"), [({"duration": 650}, 195), ({"traffic": {"vehicles": 130, "begin": 0}}, 130)]
)
def test_urban_with_more_cars(keys, cars, tmp_path):
    assert len(of_kind(Joined, play(settings_for("urban", **keys), tmp_path))) == cars


@pytest.mark.parametrize(("vehicles", "length"), [(1, 100), (60, 2000), (200, 500), (78, 100)])
def test_highway_keeps_its_density(vehicles, length, tmp_path):
    settings = settings_for(
        "highway", duration=60, traffic={"vehicles": vehicles, "length": length}
    )
    events = play(settings, tmp_path)
    assert [event.time_ns for event in of_kind(Joined, events)] == [to_ns(0.1)] * vehicles
    assert not of_kind(Left, events)
    for moved in of_kind(Moved, events):
        quarters, _ = np.histogram(moved.x_m, bins=4, range=(0, length))
        assert np.abs(quarters - vehicles / 4).max() <= 6
    assert len(set(events[-1].y_m.round(1))) == min(vehicles, 6)


@pytest.mark.parametrize("vehicles", [30, 100, 300])
def test_highway_loses_nobody_when_all_react_to_an_accident(vehicles, tmp_path):
    settings = settings_for("highway", duration=30, traffic={"vehicles": vehicles, "length": 1000})
    drives = [Drive(to_ns(3), 0, Command.STOP), Drive(to_ns(3), 1, Command.REROUTE)]
    drives += [Drive(to_ns(3.2), n, Command.CHANGE_LANE, to_ns(10)) for n in range(1, vehicles)]
    events = play(settings, tmp_path, drives)
    assert of_kind(LaneChanged, events)
    assert not of_kind(Left, events)
    assert events[-1].speed_m_per_s[0] == 0


@pytest.mark.parametrize("name", ["rural", "urban", "highway"])
def test_the_seed_fixes_the_traffic_with_libsumo_and_traci_alike(name, tmp_path):
    def events(seed, use_libsumo):
        settings = settings_for(name, duration=8, seed=seed)
        return comparable(play(settings, tmp_path, use_libsumo=use_libsumo))

    other_seed = events(2, True)
    assert events(1, True) == events(1, False) != other_seed


@pytest.mark.parametrize("name", ["rural", "urban", "highway"])
def test_the_attacker_stands_amid_the_traffic(name, tmp_path):
    settings = settings_for(name, "alert", attack={"kind": "forge"})
    attacker = settings.fixed_stations[-1]
    nearest_m = min(
        np.hypot(moved.x_m - attacker.x_m, moved.y_m - attacker.y_m).min()
        for moved in of_kind(Moved, play(settings, tmp_path))
    )
    assert 1 < nearest_m < 20


def test_erlangen_comes_from_veins_with_the_papers_rsu(shared, tmp_path, monkeypatch):
    (tmp_path / "examples").mkdir()
    (tmp_path / "examples" / "veins").symlink_to(shared / "scenarios" / "erlangen")
    monkeypatch.delenv("PQV2X_VEINS", raising=False)
    monkeypatch.setenv("VEINS_ROOT", os.fspath(tmp_path))
    settings = settings_for("erlangen", "alert")
    assert [(rsu.x, rsu.y) for rsu in settings.rsu] == [(646_440.09, 5_492_820.98)]
    assert len(prepare(settings, tmp_path / "run").buildings) == 743
    assert len(of_kind(Joined, play(settings, tmp_path / "run"))) == 67


def test_erlangen_without_veins_says_what_to_set(monkeypatch):
    monkeypatch.delenv("PQV2X_VEINS", raising=False)
    monkeypatch.delenv("VEINS_ROOT", raising=False)
    with pytest.raises(InputError, match="Set PQV2X_VEINS"):
        settings_for("erlangen")
