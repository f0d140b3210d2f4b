"""The warm-up and the duration that a run gets."""

import pqv2x
import pytest
from pqv2x.errors import InputError
from pqv2x.experiment.api import _chosen
from pqv2x.experiment.plan import make_plan
from pqv2x.experiment.window import lengthened
from pqv2x.measure.notices import read_notices
from sumo_samples import write_scenario


def planned(preset, settings):
    return make_plan(_chosen(preset, settings, None)).jobs[0]


@pytest.mark.parametrize(
    ("preset", "settings", "warmup", "duration"),
    [
        ("europe", {}, 4, 8),
        ("europe", {"traffic.state": "slow"}, 4, 8),
        ("europe", {"traffic.state": "jam"}, 6, 10),
        ("europe", {"traffic.state": "jam", "protocol.rate": 10}, 4, 8),
        ("europe", {"traffic.state": "jam", "duration": 8}, 4, 8),
        ("europe", {"duration": 60}, 4, 60),
        ("europe", {"duration": 3}, 1.4, 3),
        ("us", {"duration": 5}, 3, 5),
        ("us", {"duration": 0.3}, 0, 0.3),
        ("us", {"scenario": "urban"}, 6, 80),
        ("europe", {"verdict.warmup": 20}, 20, 24),
        ("europe", {"verdict.confirm_deadline": 5}, 4, 12.75),
        ("europe", {"radio.congestion_control": "adaptive"}, 10, 14),
        ("europe", {"radio.congestion_control": "adaptive", "duration": 10}, 8, 10),
        ("europe", {"radio.congestion_control": "adaptive", "verdict.warmup": 1}, 1, 8),
        ("free-space", {}, 2, 10),
        ("free-space", {"duration": 4}, 0.8, 4),
        ("rural", {}, 0, 60),
    ],
)
def test_a_presets_window_gives_way_to_the_users(preset, settings, warmup, duration):
    chosen = planned(preset, settings).settings
    assert (chosen.verdict.warmup, chosen.duration) == (warmup, duration)


@pytest.mark.parametrize("settings", [{"duration": 5, "verdict.warmup": 7}, {"duration": 0.2}])
def test_a_window_with_nothing_in_it_is_refused(settings):
    with pytest.raises(InputError, match="leaves nothing to measure"):
        planned("us", settings)


# Each receiver first hashes its way along every neighbour's key chain, which takes some seconds.
SLOW_START = {
    "security.scheme": "tesla",
    "security.backend": "modelled",
    "device.profile": "cohda-mk6c-hw-ecdsa",
    "device.cost": "SHA-256 hash",
    "device.cost_factor": 20,
    "traffic.vehicles": 20,
    "traffic.length": 200,
}


def performed(folder, settings):
    pqv2x.run("free-space", settings, out=folder, jobs=1, report=False, progress=False)
    return pqv2x.load(folder)


def codes(row):
    return [each.code for each in read_notices(row["notices"])]


def test_a_transient_lengthens_the_warm_up_unless_the_window_is_the_users(tmp_path):
    tables = performed(tmp_path / "own", SLOW_START)
    settled = tables["runs"].iloc[0]
    assert (settled["verdict.warmup"], settled["duration"], settled["warmup_added"]) == (18, 26, 16)
    assert settled["steady"] and settled["verified_pdr"] > 0.95
    assert "warmup-lengthened" in codes(settled)
    assert tables["samples"].groupby("time").size().tolist() == [20] * 26
    given = performed(tmp_path / "given", SLOW_START | {"duration": 10})["runs"].iloc[0]
    assert (given["duration"], given["warmup_added"], given["steady"]) == (10, 0, False)
    assert given["verified_pdr"] < settled["verified_pdr"] - 0.05


def test_only_an_open_window_of_periodic_messages_is_lengthened():
    assert planned("europe", {}).lengthenings_s == (16, 56)
    assert planned("ranking", {"scenario": "urban"}).lengthenings_s == (16, 56)
    for preset, settings in [
        ("europe", {"duration": 8}),
        ("europe", {"verdict.warmup": 4}),
        ("europe", {"accident.time": 5}),
        ("rural", {}),
        ("zks-paper", {}),
    ]:
        assert planned(preset, settings).lengthenings_s == ()


def test_a_run_that_lasts_to_its_scenarios_end_gives_up_measured_time():
    job = planned("europe", {"scenario": "urban"})
    assert job.lengthenings_s == (16, 56)
    longest = lengthened(job.settings, 56)
    assert (longest.verdict.warmup, longest.duration) == (60, 80)


def test_an_unsteady_run_with_no_time_to_spare_gives_no_verdict(tmp_path):
    cars = "".join(
        f'<vehicle id="v{n}" route="r" depart="0" departPos="{14 * n}"/>' for n in range(20)
    )
    settings = {key: value for key, value in SLOW_START.items() if not key.startswith("traffic")}
    settings["scenario"] = write_scenario(tmp_path / "in", cars, end=10, step_length=0.1)
    row = performed(tmp_path / "out", settings)["runs"].iloc[0]
    assert (row["steady"], row["warmup_added"]) == (False, 0)
    assert "never-settled" in codes(row)


def test_vehicles_already_on_a_users_map_get_time_to_greet_each_other(tmp_path):
    flow = '<flow id="f" route="r" begin="0" end="600" period="4"/>'
    city = str(write_scenario(tmp_path, flow, end=600))
    for settings, warmup in [
        ({}, 24),
        ({"security.certificate_on_new_neighbour": False}, 4),
        ({"traffic.begin": 0}, 4),
        ({"duration": 30}, 4),
    ]:
        chosen = planned(city, settings).settings
        assert chosen.verdict.warmup == warmup
        assert chosen.duration >= warmup + 20
