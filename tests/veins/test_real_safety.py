"""The measures of safety on the real simulators, against values worked out by hand."""

import pqv2x
import pytest
from pqv2x.results.reading import load_recording
from straight_roads import write_roads
from veins_support import needs_inet, needs_veins

pytestmark = needs_veins


@pytest.mark.parametrize("engine", ["veins", pytest.param("inet", marks=needs_inet)])
def test_two_cars_meet_at_a_junction(engine, tmp_path):
    """At 14 m/s a message tracks for 0.586 s. Each car sends one a second, and neither is lost."""
    roads = [((-200, 0), (200, 0)), ((0, -200), (0, 200))]
    settings = {
        "scenario": write_roads(tmp_path, roads, [(0, 102, 14), (1, 102, 14)]),
        "traffic.begin": 0,
        "duration": 9.25,
        "verdict.warmup": 2,
        "protocol.rate": 1,
        "security.certificate_interval": 0,
        "protocol.braking_rate": [0, 0.25],
    }
    quiet = {"jobs": 1, "report": False, "progress": False}
    folder = pqv2x.run("free-space", settings, engine=engine, out=tmp_path / "out", **quiet)
    runs = pqv2x.load(folder)["runs"].sort_values("protocol.braking_rate")
    calm, braking = runs.to_dict("records")
    assert calm["tracked_share"] == pytest.approx(0.3 + 4 / 14, abs=0.003)
    assert calm["untracked_withheld_share"] == pytest.approx(0.7 - 4 / 14, abs=0.003)
    assert (calm["conflicts"], calm["conflict_warned_share"]) == (2, 1)
    assert 6 <= calm["conflict_lead_p5"] <= 7
    assert braking["warned_share_150ms"] == 1
    conflicts = load_recording(folder, calm["run"]).conflicts
    assert min(each.lead[0] for each in conflicts) == calm["conflict_lead_p5"]
    assert all(each.receptions for conflict in conflicts for each in conflict.journeys)


@pytest.mark.parametrize("engine", ["veins", pytest.param("inet", marks=needs_inet)])
def test_a_fleet_has_its_classes_and_their_devices(engine, tmp_path):
    (tmp_path / "slow.toml").write_text(
        'format = 1\nname = "slow"\n[costs."ECDSA-P256"]\nsign = { mean_us = 20000 }\n'
        "verify = { mean_us = 500 }\n"
    )
    old = {"name": "old", "scheme": "ecdsa", "device": tmp_path / "slow.toml"}
    settings = {
        "traffic": {"vehicles": 8, "length": 200},
        "duration": 2,
        "security.signature": "Falcon-512",
        "fleet": [{"name": "new", "scheme": "pqc", "share": 0.5}, old],
    }
    quiet = {"report": False, "progress": False}
    folder = pqv2x.run("free-space", settings, engine=engine, out=tmp_path / "out", **quiet)
    tables = pqv2x.load(folder, ["classes", "operations"])
    tracked = tables["classes"].set_index(["sender", "receiver"])["tracked_share"]
    assert tracked["new", "old"] == 0
    assert tracked.drop(("new", "old")).min() > 0.9
    signing = tables["operations"].query("algorithm == 'ECDSA-P256' and operation == 'sign'")
    assert signing["charged_time"].mean() == pytest.approx(0.02)
