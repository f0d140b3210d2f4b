"""Real searches, on a processor so slow that a few vehicles fill it."""

import re
from pathlib import Path

import pandas as pd
import pqv2x
import pytest
from pqv2x.analysis import analyse
from pqv2x.experiment.matrix import from_assignments
from pqv2x.experiment.search.grid import SearchGrid
from pqv2x.experiment.search.series import density_key, expand
from pqv2x.experiment.search.strategy import Request
from pqv2x.experiment.sources import open_experiment
from report_folders import codes
from sumo_samples import write_scenario
from sweep_support import pqv2x_command, sabotage, stored_runs

# One check takes 10 ms, so a station at 10 Hz keeps up with 10 neighbours at the most.
UNIT = """
format = 1
name = "unit"
[costs.ECDSA-P256]
keygen = { mean_us = 1 }
sign = { mean_us = 1 }
verify = { mean_us = 10000, sd_us = 1000, estimated = true }
"""
QUIET = {"report": False, "progress": False}


@pytest.fixture
def small(tmp_path):
    (tmp_path / "unit.toml").write_text(UNIT)
    return {
        "device.profile": tmp_path / "unit.toml",
        "security.backend": "modelled",
        "verdict.measure": "delivery",
        "traffic.length": 100,
        "traffic.vehicles": 10,
        "verdict.warmup": 3,
        "duration": 6,
    }


def command(settings, *options):
    sets = [text for key, value in settings.items() for text in ("--set", f"{key}={value}")]
    return pqv2x_command("capacity", "free-space", *sets, *options, "--no-report")


def verified(folder):
    return pd.read_csv(folder / "verdict.csv").iloc[0]


def series_of(experiment, *assignments):
    chosen = open_experiment(experiment).with_settings(from_assignments(assignments))
    return expand(chosen, density_key(chosen), ())[0]


def test_it_finds_the_capacity_that_arithmetic_gives_and_repeats_no_run(small, tmp_path):
    out = tmp_path / "out"
    done = command(small, "--width", 0.4, "--out", out)
    assert done.returncode == 0, done.stderr
    verdict = verified(out)
    assert 10 <= verdict["vehicles"] <= 12
    assert verdict["vehicles_low"] < verdict["vehicles"] < verdict["vehicles_high"]
    assert verdict["gave_out_first"] == "receiver's processor"
    assert "receiver's processor" in done.stdout

    before, text = stored_runs(out), (out / "verdict.csv").read_text()
    pqv2x.capacity("free-space", small, width=0.4, out=out, **QUIET)
    assert (stored_runs(out), (out / "verdict.csv").read_text()) == (before, text)


def test_a_failed_run_ends_its_search_and_the_verdict_says_so(small, tmp_path):
    plugin = sabotage(tmp_path, "assert settings.traffic.vehicles == 10")
    done = command(small, "--plugin", plugin, "--out", tmp_path / "out")
    assert done.returncode == 1
    assert re.search(r"traffic.vehicles=\d+, seed=1", done.stderr)
    assert "run-failed" in codes(analyse(tmp_path / "out").capacities[0])


@pytest.mark.parametrize(
    ("experiment", "options", "complaint"),
    [
        ("free-space", {"over": "device.sped"}, "nearest valid choice is 'device.speed'"),
        ("free-space", {"over": "security.scheme"}, "not a number"),
        ("free-space", {"over": "seed"}, "stands for chance"),
        ("free-space", {"over": "radio.bitrate_mbps"}, "802.11p has no rate"),
        ("free-space", {"over": "security.pseudonym_interval"}, "no number to start from"),
        ("free-space", {"over": "device.cost_factor"}, "needs device.cost"),
        ("free-space", {"width": 10}, "--width is a share"),
        ("free-space", {"max_seeds": 1}, "--max-seeds"),
        ("rural", {}, "protocol.name=awareness"),
    ],
)
def test_what_cannot_be_searched_is_refused_before_any_run(
    tmp_path, experiment, options, complaint
):
    with pytest.raises(pqv2x.InputError, match=complaint):
        pqv2x.capacity(experiment, out=tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_the_densities_of_an_experiment_only_say_where_to_start():
    [series] = series_of("free-space", "traffic.vehicles=20,50,400", "seed=7,8")
    jobs = series.plan(Request(63, 3)).jobs
    assert series.first_value == 50
    assert [job.settings.seed for job in jobs] == [7, 8, 100_010]
    assert all(job.lengthenings_s for job in jobs)


def test_a_search_over_a_deadline_judges_delivery_and_says_so():
    experiment = open_experiment("free-space")
    [series], _ = expand(experiment, "verdict.deadline", ())
    verdict = series.first.settings.verdict
    assert (verdict.measure, verdict.target, codes(series)) == (
        "delivery",
        0.9,
        ["judged-by-delivery"],
    )
    tracked = experiment.with_settings(from_assignments(["verdict.measure=tracked"]))
    with pytest.raises(pqv2x.InputError, match="only delivery"):
        expand(tracked, "verdict.deadline", ())


def test_a_plugins_own_key_can_be_searched():
    plugin = Path(__file__).parents[2] / "examples/false_certificates.py"
    attacked = open_experiment("free-space").with_settings(
        from_assignments(["attack.kind=false-certificates", "plugin.false-certificates.burst=20"])
    )
    [series], _ = expand(attacked, "plugin.false_certificates.burst", [plugin])
    assert (series.first_value, max(SearchGrid.around(series.over, 20).strides)) == (20, 1000)
    assert series.plan(Request(32, 1)).jobs[0].settings.plugin["false-certificates"] == {
        "burst": 32
    }


def test_a_users_own_map_is_scaled_in_short_runs_once_it_has_filled(tmp_path):
    demand = '<flow id="f" route="r" begin="0" end="3600" period="3"/>'
    [series] = series_of(write_scenario(tmp_path, demand))
    assert (series.over, series.first.duration_s) == ("traffic.scale", 28)  # 24 s of greetings
    [quiet] = series_of(write_scenario(tmp_path, demand), "radio.preset=j3161")
    assert quiet.first.duration_s == 10
    assert series.first.settings.traffic.begin > 60 and series.first.lengthenings_s
