"""`pqv2x compare`, on a short road with real traffic and radios."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pqv2x
import pytest
from pqv2x.analysis import analyse
from pqv2x.analysis.today import CheckRecord, _real_check
from pqv2x.experiment import schema
from pqv2x.experiment.compare import designs
from pqv2x.experiment.compare.grid import lay_out
from pqv2x.experiment.matrix import from_assignments
from pqv2x.experiment.sources import open_experiment
from pqv2x.report.today import answer
from sweep_support import pqv2x_command, sabotage, stored_runs

QUIET = {"report": False, "progress": False, "jobs": 1}
SHORT = {"traffic.length": 100, "duration": 3.5, "verdict.warmup": 2}
FREE = SHORT | {"traffic.state": "free"}
SLOW_FALCON = {"security.scheme": "pqc", "security.signature": "Falcon-512", "protocol.rate": 1}


def table(folder):
    return pd.read_csv(folder / "comparison.csv")


def options(settings):
    return [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]


def laid_out(experiment, *assignments, baseline=(), plugins=()):
    chosen = open_experiment(experiment).with_settings(from_assignments(assignments))
    return lay_out(chosen, from_assignments(baseline), 1, plugins)[0]


@pytest.fixture(scope="module")
def slow_falcon(tmp_path_factory):
    """The folder, and what the command printed."""
    folder = tmp_path_factory.mktemp("compare")
    arguments = *options(SHORT | SLOW_FALCON), "--out", folder, "--no-report", "--jobs", 1
    done = pqv2x_command("compare", *arguments)
    assert done.returncode == 0, done.stderr
    return folder, done.stdout


@pytest.fixture
def folder(slow_falcon, tmp_path):
    return shutil.copytree(slow_falcon[0], tmp_path / "copy")


def test_falcon_at_one_message_a_second_is_not_as_today(slow_falcon):
    rows = table(slow_falcon[0]).set_index(["security.scheme", "traffic.state", "measure"])
    falcon = rows.loc["pqc", "free", "tracked_share_quantum_safe"]
    assert (falcon["as_today"], falcon["verdict"], falcon["meets_target"]) == (
        False,
        "worse",
        False,
    )
    assert falcon["difference"] < -0.3
    assert rows.loc["ecdsa", "free", "tracked_share"]["message_rate"] > 3 * falcon["message_rate"]
    assert slow_falcon[1].startswith("No scheme is as safe as today")


def test_a_difference_is_the_mean_over_paired_seeds_from_ecdsas_classical_share(slow_falcon):
    runs = pqv2x.load(slow_falcon[0], [])["runs"]
    runs = runs[(runs["traffic.state"] == "free") & (runs["security.backend"] == "modelled")]
    falcon, ecdsa = (runs[runs["security.scheme"] == s].set_index("seed") for s in ("pqc", "ecdsa"))
    gaps = (falcon["tracked_share_quantum_safe"] - ecdsa["tracked_share"]).dropna()
    row = table(slow_falcon[0]).query("judged and not baseline").iloc[0]
    assert (row["difference"], row["seeds"]) == pytest.approx((gaps.mean(), len(gaps)))


def test_a_scheme_that_has_clearly_failed_is_not_run_in_denser_traffic(slow_falcon):
    rows = table(slow_falcon[0]).query("measure == 'tracked_share'")
    falcon, ecdsa = rows[~rows["baseline"]], rows[rows["baseline"]]
    assert list(falcon["verdict"]) == ["worse", *["not run"] * 4]
    assert falcon["value"].iloc[1:].isna().all()
    assert not falcon["as_today"].any()
    assert list(ecdsa["traffic.state"]) == ["free", "busy", "full", "slow", "jam"]
    assert ecdsa["as_today"].all()
    assert ecdsa["mean_speed"].iloc[0] > 3 * ecdsa["mean_speed"].iloc[-1]


def test_each_scheme_is_checked_with_real_cryptography(slow_falcon):
    checks = json.loads((slow_falcon[0] / "analysis.json").read_text())["today"]["checks"]
    assert [check["agrees"] for check in checks] == [True, True]
    runs = pqv2x.load(slow_falcon[0], [])["runs"]
    assert list(runs["security.scheme"][runs["security.backend"] == "real"]) == ["ecdsa", "pqc"]


def test_the_next_comparison_reuses_ecdsas_runs_and_finds_ecdsa_as_today(folder):
    before = stored_runs(folder)
    unused = {"security.scheme": "ecdsa", "security.signature": "ML-DSA-65"}
    pqv2x.compare("europe", FREE | unused, seeds=3, out=folder, **QUIET)
    assert stored_runs(folder) == before
    rows = table(folder).query("judged")
    assert rows["as_today"].all()
    assert (rows["difference"] == 0).all()
    assert not table(folder / "earlier/001")["baseline"].all()


def test_the_report_is_written_again_from_the_folder(folder):
    before = (folder / "comparison.csv").read_text()
    (folder / "comparison.csv").unlink()
    assert pqv2x_command("report", folder).returncode == 0
    assert (folder / "comparison.csv").read_text() == before
    page = (folder / "report.html").read_text()
    assert answer.headline(analyse(folder).today) in page


def test_a_scheme_that_fails_only_with_real_cryptography_is_exposed(tmp_path):
    plugin = sabotage(
        tmp_path,
        "if settings.security.backend == 'real':",
        "    slow = settings.protocol.model_copy(update={'rate': 1})",
        "    settings = settings.model_copy(update={'protocol': slow})",
    )
    folder = pqv2x.compare(
        "europe",
        FREE | {"security.scheme": "ecdsa"},
        seeds=2,
        out=tmp_path / "out",
        plugins=[plugin],
        **QUIET,
    )
    found = analyse(folder).today
    assert found.checks[0].agrees is False
    assert answer.disagreement(found)


@pytest.mark.parametrize(("largest", "agrees"), [(2720, True), (2950, False)])
def test_a_mean_size_that_differs_only_by_how_often_certificates_went_is_no_alarm(
    slow_falcon, largest, agrees
):
    real = {"tracked_share": 0.85, "message_bytes": 1457, "max_message_bytes": 2723}
    real |= {"frames_received": 1, "modelled_algorithms": ""}
    rows = {"real": real, "twin": real | {"message_bytes": 1568, "max_message_bytes": largest}}
    record = analyse(slow_falcon[0]).today.record
    assert _real_check(CheckRecord(0, "twin", "real"), record, rows).agrees is agrees


def test_a_failed_run_stops_only_its_scheme(tmp_path):
    plugin = sabotage(tmp_path, "if settings.security.scheme == 'pqc':", "    raise ValueError")
    with pytest.raises(pqv2x.RunError):
        pqv2x.compare(
            "europe", FREE | SLOW_FALCON, seeds=2, out=tmp_path / "out", plugins=[plugin], **QUIET
        )
    rows = table(tmp_path / "out").groupby("security.scheme")["verdict"].first()
    assert rows.to_dict() == {"ecdsa": "as today", "pqc": "run failed"}


def test_sensitivity_changes_the_channel_for_both_schemes(folder):
    pqv2x.compare("europe", FREE | SLOW_FALCON, seeds=2, sensitivity=True, out=folder, **QUIET)
    varied = {each.pair.assumption: each for each in analyse(folder).today.varied}
    runs = pqv2x.load(folder, [])["runs"].set_index("run")
    pair = varied["no fading"].pair
    assert set(runs["radio.fading"][pair.runs + pair.baseline_runs]) == {"none"}
    assert all(each.of("tracked_share").difference.mean < -0.3 for each in varied.values())
    assert len(table(folder).query("measure == 'tracked_share'")) == 2
    assert answer.headline(analyse(folder).today).endswith("in free traffic.")


@pytest.mark.parametrize("deployment", ["europe", "us"])
def test_every_default_design_is_quantum_safe_and_shares_the_deployments_own_ecdsa(deployment):
    entries = laid_out(deployment, "traffic.state=full")
    [as_run] = laid_out(deployment, "traffic.state=full", "security.scheme=ecdsa")
    assert {each.pair.baseline.first.run for each in entries} == {as_run.pair.case.first.run}
    assert len(entries) > 3
    assert all(each.design.quantum_safe and each.design.ca_signature for each in entries[1:])
    assert not any("from a plugin" in each.design.standings.values() for each in entries)


def test_today_shares_a_cases_conditions_and_not_its_design(tmp_path):
    (study := tmp_path / "study.toml").write_text(
        'preset = "us"\ntraffic.state = "busy"\nsecurity.scheme = "anchor"\n'
        "[[case]]\nsidelink.delay_budget = 0.03\nsecurity.certificate_interval = 2\n"
        "[[case]]\ndevice.cores = 2\n"
    )
    first, second = (each for each in laid_out(study) if not each.design.is_today)
    todays = laid_out("us", "traffic.state=busy")[0].pair.case
    assert first.pair.baseline.first.run == todays.first.run
    assert set(first.design.changes) == {"sidelink.delay_budget", "security.certificate_interval"}
    assert second.pair.baseline.settings.device.cores == 2


def test_a_plugin_is_named_only_by_algorithms_that_it_is_known_to_use(tmp_path):
    def design(plugin, *assignments):
        given = "traffic.state=free", "security.scheme=compact-ca", *assignments
        return laid_out("europe", *given, plugins=[plugin])[1].design

    example = Path(__file__).parents[2] / "examples/compact_ca.py"
    own = design(example, "security.signature=Falcon-512")
    assert (own.signature, own.ca_signature, own.changes) == ("Falcon-512", None, {})
    source = example.read_text().replace("self.settings.signature", '"MAYO-1"')
    (fixed := tmp_path / "fixed.py").write_text(source.replace("needs_pq_signature = True", ""))
    own = design(fixed)
    assert (own.signature, own.ca_signature, list(own.standings)) == (None, None, ["compact-ca"])
    given = design(fixed, "security.ca_signature=ML-DSA-44")
    assert (given.ca_signature, given.named_by) == (None, ["security.ca_signature"])


def test_every_key_of_a_design_is_a_setting():
    assert set(designs._CHANNEL_KEYS) <= set(schema.FIELDS)


def test_the_user_can_say_what_today_is():
    given = "traffic.state=free", "security.scheme=ecdsa", "protocol.rate=5"
    assert [each.design.is_today for each in laid_out("europe", *given)] == [True, False]
    assert len(laid_out("europe", *given, baseline=["protocol.rate=5"])) == 1


def test_states_that_the_user_names_are_all_run_and_another_scenario_has_none():
    named = laid_out("europe", "security.scheme=pqc", "traffic.state=free,jam")
    assert [(e.level.value, e.pair.lighter) for e in named[2:]] == [("free", None), ("jam", None)]
    town = laid_out("europe", "security.scheme=pqc", "scenario=urban")
    assert [each.level.value for each in town] == ["urban", "urban"]


@pytest.mark.parametrize(
    ("experiment", "arguments", "cause"),
    [
        ("rural", {}, "periodic messages"),
        ("europe", {"seeds": 1}, "--seeds must be between"),
        ("europe", {"seeds": 3, "max_seeds": 5}, "cannot go with"),
        ("europe", {"baseline": {"traffic.length": 500}}, "must share traffic.length"),
        ("europe", {"baseline": {"security.scheme": "pqc"}}, "the baseline is ECDSA"),
        ("europe", {"settings": {"verdict.measure": "delivery"}}, "verdict.measure"),
    ],
)
def test_bad_input_is_refused_before_any_run(experiment, arguments, cause, tmp_path):
    with pytest.raises(pqv2x.InputError, match=cause):
        pqv2x.compare(experiment, out=tmp_path / "out", **arguments)
    assert not (tmp_path / "out").exists()
