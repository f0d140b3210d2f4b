"""The time before `traffic.begin`: its progress, and sharing it between runs."""

import pandas as pd
import pqv2x
import pytest
from pqv2x.seam import Command, Drive
from pqv2x.traffic import cache_key, open_traffic, prepare
from pqv2x.units import to_ns
from sumo_samples import comparable, settings_for, write_scenario

# Dawdling and random arrivals, so that any slip in SUMO's random state shows.
RANDOM_FLOW = '<flow id="f" route="r" begin="0" probability="0.3" departLane="best"/>'
REPLAYED = "come from the traffic cache"


@pytest.fixture
def town(tmp_path):
    return write_scenario(tmp_path / "in", RANDOM_FLOW, tripinfo_output="trips.xml")


@pytest.mark.parametrize("use_libsumo", [True, False], ids=["libsumo", "traci"])
def test_the_run_up_reports_in_short_slices(use_libsumo, town, tmp_path):
    settings, seen = settings_for(town, traffic={"begin": 1000}), []
    with open_traffic(settings, prepare(settings, tmp_path), seen.append, use_libsumo=use_libsumo):
        assert (seen[0], seen[-1]) == (-999, 0)
    assert all(0 < gap <= 100 for gap in pd.Series(seen).diff()[1:])


def play(settings, folder, cache, drives):
    """Every event, whether SUMO ran up, and its own record of the trips."""
    events, seen = [], []
    with open_traffic(settings, prepare(settings, folder, cache), seen.append) as traffic:
        for second in range(1, int(settings.duration)):
            if second in drives:
                traffic.drive(Drive(to_ns(second - 0.5), 10, drives[second]))
            events += traffic.step()
    return comparable(events), bool(seen), (folder / "trips.xml").read_text().partition("-->")[2]


@pytest.mark.parametrize("accident", [[], [{"time": 5}]], ids=["beacons", "accident"])
def test_a_cache_serves_only_runs_that_drive_alike(accident, town, tmp_path):
    settings = settings_for(town, duration=20, traffic={"begin": 200}, accident=accident)
    usual = {5: Command.STOP} if accident else {}
    other = usual | {9: Command.RESUME if accident else Command.STOP}
    cache, outcomes = tmp_path / "shared" / "cache", []
    for number, (drives, pays) in enumerate([(usual, True), (usual, False), (other, True)]):
        events, _, trips = play(settings, tmp_path / f"alone{number}", None, drives)
        assert play(settings, tmp_path / str(number), cache, drives) == (events, pays, trips)
        outcomes.append(events)
    assert outcomes[1] != outcomes[2]


def test_what_makes_the_traffic_differ(town):
    def name(**keys):
        return cache_key(settings_for(town, **{"traffic": {"begin": 200}} | keys))

    assert name() == name(security={"scheme": "pqc"}, radio={"preset": "etsi"})
    others = [{"seed": 2}, {"duration": 9}, {"rsu": [{"x": 0, "y": 0}]}, {"accident": [{}]}]
    others += [{"traffic": {"begin": 200, key: 0.5}} for key in ("scale", "equipped")]
    assert len({name(), *(name(**keys) for keys in others)}) == 1 + len(others)


def test_a_sweep_that_shares_its_run_ups_equals_its_runs_made_alone(town, tmp_path):
    def run(folder, **keys):
        settings = {"traffic.begin": 300, "duration": 3, "protocol.rate": 2} | keys
        out = pqv2x.run(town, settings, out=tmp_path / folder, jobs=1, report=False, progress=False)
        runs = pqv2x.load(out)["runs"]
        return dict(zip(runs.run, runs.fingerprint, strict=True))

    swept = run("swept", **{"security.scheme": ["none", "ecdsa"], "seed": [1, 2]})
    alone = {}
    for scheme, seed in [("none", 1), ("none", 2), ("ecdsa", 1), ("ecdsa", 2)]:
        alone |= run("alone", **{"security.scheme": scheme, "seed": seed})
    assert swept == alone and len(set(swept.values())) == 4
    logs = list((tmp_path / "swept").rglob("pqv2x-sumo.log"))
    assert [REPLAYED in log.read_text() for log in logs] == [True] * 4
    assert len(list((tmp_path / "swept").rglob("trips.xml"))) == 4
