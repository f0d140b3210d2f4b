"""`pqv2x design`, on a short road with real traffic and radios."""

import json
import shutil
import textwrap

import pandas as pd
import pqv2x
import pytest
from pqv2x.analysis.design import read_designs
from pqv2x.experiment.compare.designs import describe
from pqv2x.experiment.design.best_file import best_toml
from pqv2x.experiment.design.search import search
from pqv2x.experiment.design.space import lay_out
from pqv2x.experiment.design.task import read_task
from pqv2x.experiment.matrix import from_assignments
from pqv2x.experiment.plan import make_plan
from pqv2x.experiment.sources import open_experiment
from sweep_support import pqv2x_command, sabotage, stored_runs

QUIET = {"report": False, "progress": False, "jobs": 1}
# Only the message rate is left to choose, and at 1 Hz few neighbours are tracked.
SMALL = {
    "traffic.vehicles": 6,
    "traffic.length": 300,
    "traffic.ends": "closed",
    "duration": 3.5,
    "verdict.warmup": 2,
    "protocol.rate": [1, 10],
    "radio.bitrate_mbps": 6,
    "radio.congestion_control": "reactive",
    "radio.reactive_table": "A.2",
    "security.certificate_delivery": "whole",
    "security.certificate_interval": 0.95,
    "security.certificate_on_new_neighbour": True,
    "security.certificate_requests": True,
    "security.certificate_spacing": 1,
}
TAGGED = """
    from typing import Annotated
    from pqv2x.plugins import PluginSettings, Tunable, with_settings
    from pqv2x.security import register_scheme
    from pqv2x.security.schemes.signed import Pqc

    class Own(PluginSettings):
        tag_bytes: Annotated[int, Tunable(8, 16, 32)] = 16
        rounds: int = 10

    @register_scheme
    @with_settings(Own)
    class Tagged(Pqc):
        name = "tagged"
"""


def spaces(experiment, *assignments, plugins=(), **rules):
    """ECDSA's, the others' by scheme, and the reason for each discard."""
    chosen = open_experiment(experiment).with_settings(from_assignments(assignments))
    ecdsa, rivals, discarded = lay_out(read_task(chosen, plugins, {}, **rules))
    return ecdsa, {s.scheme: s for s in rivals}, {each.name: each.reason for each in discarded}


def values(space):
    return {each.key: each.values for each in space.dimensions}


@pytest.fixture
def tagged(tmp_path):
    path = tmp_path / "tagged.py"
    path.write_text(textwrap.dedent(TAGGED))
    return [path]


@pytest.fixture(scope="module")
def searched(tmp_path_factory):
    """The folder, and what the command printed."""
    folder = tmp_path_factory.mktemp("design")
    settings = [word for key, value in SMALL.items() for word in ("--set", f"{key}={value}")]
    arguments = "--standard-only", "--seeds", 2, "--out", folder, "--jobs", 1
    done = pqv2x_command("design", *settings, *arguments)
    assert done.returncode == 0, done.stderr
    return folder, done.stdout


def test_it_finds_the_better_rate_and_says_where_that_must_change(searched):
    folder, printed = searched
    rows = pd.read_csv(folder / "designs.csv")
    (best,) = rows[rows["best"]].to_dict("records")
    assert (best["security.scheme"], best["changes"]) == ("pqc", "protocol.rate=10")
    assert "ETSI EN 302 637-2: protocol.rate=10 (now etsi)" in best["standards"]
    assert "Falcon-padded-512" in printed.splitlines()[0]
    assert (folder / "figures/designs.pdf").exists()
    assert "best.toml" in (folder / "report.html").read_text()


def test_every_figure_is_from_seeds_that_the_search_never_saw(searched):
    record = json.loads((searched[0] / "analysis.json").read_text())["designs"]["record"]
    assert not set(record["fresh_seeds"]) & set(record["search_seeds"])
    runs = pqv2x.load(searched[0], [])["runs"]
    fresh = runs[runs["seed"].isin(record["fresh_seeds"])].set_index("seed")
    best = fresh[(fresh["security.scheme"] == "pqc") & (fresh["protocol.rate"] != "etsi")]
    best = best[best["message_rate"] > 2]["tracked_share_quantum_safe"]
    today = fresh[fresh["protocol.rate"] == "etsi"]["tracked_share"]
    row = pd.read_csv(searched[0] / "designs.csv").iloc[0]
    assert (len(best), len(today)) == (2, 2)
    assert row["tracked_share"] == pytest.approx(best.mean())
    assert row["tracked_share_from_today"] == pytest.approx((best - today).mean())


def test_best_toml_repeats_the_winners_runs_and_a_second_search_makes_none(searched, tmp_path):
    folder = shutil.copytree(searched[0], tmp_path / "copy")
    before, table = stored_runs(folder), (folder / "designs.csv").read_bytes()
    pqv2x.design("europe", SMALL, standard_only=True, seeds=2, out=folder, **QUIET)
    assert (folder / "designs.csv").read_bytes() == table
    record = json.loads((folder / "manifest.json").read_text())["design"]
    again = {"seed": record["fresh_seeds"], "security.backend": "modelled"}
    pqv2x.run(folder / "best.toml", again, out=folder, **QUIET)
    assert list(pqv2x.load(folder, [])["runs"]["run"]) == record["finalists"][0]["runs"][0]
    assert stored_runs(folder) == before
    assert (folder / "earlier/001/best.toml").exists()


def test_a_winner_that_fresh_seeds_put_behind_is_marked(searched, tmp_path):
    assert not read_designs(searched[0])[1].is_overtaken
    folder = shutil.copytree(searched[0], tmp_path / "copy")
    manifest = json.loads((folder / "manifest.json").read_text())
    finalists = manifest["design"]["finalists"]
    finalists[:2] = finalists[1::-1]
    (folder / "manifest.json").write_text(json.dumps(manifest))
    found = read_designs(folder)[1]
    # At 1 Hz it has the lighter load, so it is not behind on every measure.
    assert (found.design(0).changes, found.beaten) == ({"protocol.rate": 1}, [])
    assert found.is_overtaken


def test_what_only_follows_from_a_change_is_no_change():
    ecdsa = spaces("europe")[0]
    adaptive, today = (
        ecdsa.candidate(choice).cases[0]
        for choice in ({"radio.congestion_control": "adaptive"}, {})
    )
    assert adaptive.first.duration_s > today.first.duration_s
    assert describe(adaptive, today).changes == {"radio.congestion_control": "adaptive"}


def test_a_design_whose_run_fails_loses_and_the_failure_is_reported(tmp_path):
    plugin = sabotage(tmp_path, "if settings.protocol.rate == 10: raise ValueError('no')")
    options = {"standard_only": True, "seeds": 2, "plugins": [plugin], "out": tmp_path / "out"}
    with pytest.raises(pqv2x.RunError, match="2 of"):
        pqv2x.design("europe", SMALL, **options, **QUIET)
    assert pd.read_csv(tmp_path / "out/designs.csv")["changes"][0] == "protocol.rate=1"


def test_best_toml_keeps_the_users_conditions_and_files(tmp_path):
    profile = tmp_path / 'my "unit".toml'
    profile.write_text("format = 1\nname = 'mine'\nideal = true\n")
    given = ["traffic.state=free,full", f"device.profile={profile}", "rsu.x=5", "rsu.y=9"]
    space = spaces("us", *given, "security.scheme=stride")[1]["stride"]
    design = space.candidate({"sidelink.mcs": "5-15", "plugin.stride.alert_signature": "SNOVA-I-K"})
    (folder := tmp_path / "results").mkdir()
    (folder / "best.toml").write_text(best_toml(space.task, design, folder))
    modelled = from_assignments(["security.backend=modelled"])
    plan = make_plan(open_experiment(folder / "best.toml").with_settings(modelled))
    assert [job.run for job in plan.jobs] == [case.first.run for case in design.cases]
    assert str(tmp_path) not in (folder / "best.toml").read_text()


def test_the_search_follows_gains_and_makes_no_change_without_one():
    _, rivals, _ = spaces("europe", "security.scheme=pqc,stride")
    asked = set()

    def scores(designs, seeds):
        asked.update(designs)
        return [score(each.cases[0].settings, seeds) for each in designs]

    def score(settings, seeds):
        security = settings.security
        is_shared = security.certificate_delivery == "shares"
        # A count of parts is lucky under the first seed alone.
        luck = 0.005 * (is_shared and security.certificate_parts == 2 and seeds == range(1))
        gain = 0.1 * (security.scheme == "pqc") + 0.05 * is_shared + luck
        return 0.8 + gain - 0.005 * abs(settings.radio.bitrate_mbps - 18)

    ((best, _),) = search([list(rivals.values())], scores)
    assert best.choice["radio.bitrate_mbps"] == 18
    assert (best.choice["security.certificate_delivery"], best.changes) == ("shares", 2)
    assert len(asked) < 60


def test_standard_only_leaves_a_standard_signature_on_every_message():
    _, rivals, discarded = spaces("europe", standard_only=True)
    assert list(rivals) == ["pqc"]
    own = values(rivals["pqc"])
    assert own["security.signature"] == own["security.ca_signature"] == ("Falcon-padded-512",)
    reasons = [discarded[name] for name in ("stride", "hybrid", "ML-DSA-44", "SNOVA-I-K", "zks")]
    assert reasons == ["not signed", "beaten", "too large", "not standard", "not quantum-safe"]


def test_legacy_leaves_what_todays_cars_decode_and_verify():
    ecdsa, rivals, discarded = spaces("europe", legacy=True)
    assert {"hybrid", "stride-hybrid"} <= rivals.keys()
    assert discarded["pqc"] == discarded["stride"] == "not legacy"
    assert values(rivals["hybrid"])["radio.bitrate_mbps"] == (6, 12)
    shares = {"security.certificate_delivery": "shares", "security.signature": "Falcon-512"}
    assert rivals["hybrid"].candidate(shares) and not ecdsa.candidate(shares)
    rare_tickets = {"security.certificate_interval": 5.0, "security.certificate_requests": False}
    assert rivals["hybrid"].candidate(shares | rare_tickets) is rivals["hybrid"].candidate(shares)


@pytest.mark.parametrize("deployment", ["europe", "us"])
def test_ecdsa_has_the_same_freedom_and_starts_as_today(deployment):
    ecdsa, rivals, _ = spaces(deployment, "security.scheme=pqc")
    assert values(ecdsa) == values(rivals["pqc"])
    assert ecdsa.start.cases[0].first.run == ecdsa.task.todays[0].first.run
    assert ecdsa.task.conditions == [{"traffic.state": "busy"}]


def test_a_plugins_setting_is_searched_only_if_it_says_so(tagged):
    own = values(spaces("europe", "security.scheme=tagged", plugins=tagged)[1]["tagged"])
    assert {key: own[key] for key in own if key.startswith("plugin.")} == {
        "plugin.tagged.tag_bytes": (8, 16, 32)
    }


@pytest.mark.parametrize(
    ("given", "rules", "said"),
    [
        ("plugin.tagged.tag_bytes=4,8", {}, "tag_bytes=4 is outside the range"),
        ("plugin.tagged.rounds=1,10", {}, "declare it Tunable"),
        ("security.clock_bound=0.001,0.01", {}, "may change what a scheme claims"),
        ("security.scheme=zks", {}, "zks does not make messages quantum-safe"),
        ("security.scheme=pqc", {"legacy": True}, "cannot be verified by today's cars"),
        ("radio.bitrate_mbps=18", {"legacy": True}, "3, 6 and 12"),
        ("security.ca_signature=ov-is", {"standard_only": True}, "OV-Is is not standard"),
        ("radio.bitrate_mbps=6,7", {}, "no rate of 7"),
        ("fleet.share=1 fleet.scheme=pqc", {}, "all vehicles one design"),
        ("seed=1,2", {}, "--seeds"),
        ("radio.preset=etsi,j3161", {}, "one radio.preset"),
    ],
)
def test_what_a_search_may_not_choose_is_refused_before_any_run(tagged, given, rules, said):
    with pytest.raises(pqv2x.InputError, match=said):
        spaces("europe", *given.split(), plugins=tagged, **rules)
