"""Plain names, the names of cases, schemes with RSUs, and the shares within other ranges."""

import json
import re

import pqv2x
import pytest
from pqv2x.analysis import analyse, words
from pqv2x.analysis.measures import JUDGED
from pqv2x.experiment import schema
from pqv2x.experiment.compare.designs import is_unreviewed
from pqv2x.experiment.plan import make_plan
from pqv2x.experiment.sources import open_experiment
from pqv2x.report.answer import Paper
from pqv2x.report.brief import brief
from pqv2x.security import scheme_names
from report_folders import fading, losing, write_folder

STUDY = """
preset = "europe"
{title}
traffic.vehicles = 14
traffic.length = 600
duration = 2
verdict.warmup = 1
security.backend = "modelled"
[[case]]
{name}
security.scheme = "stride"
"""
QUIET = {"report": False, "progress": False, "jobs": 1}


def experiment(folder, title='title = "Ring road"', name='name = "Our proposal"'):
    (folder / "study.toml").write_text(STUDY.format(title=title, name=name))
    return folder / "study.toml"


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("named")
    return pqv2x.compare(experiment(folder), seeds=2, out=folder / "out", **QUIET)


def test_a_title_and_a_name_change_no_run(tmp_path):
    named = make_plan(open_experiment(experiment(tmp_path)))
    plain = make_plan(open_experiment(experiment(tmp_path, "", "")))
    assert [job.run for job in named.jobs] == [job.run for job in plain.jobs]
    assert (named.experiment.title, named.jobs[0].case_name) == ("Ring road", "Our proposal")


@pytest.mark.parametrize(
    ("lines", "error"),
    [
        ({"title": "title = 3"}, "line 3: title must be"),
        ({"title": 'name = "x"'}, "line 3: name belongs in"),
        ({"name": 'name = " "'}, "line 10: name must be"),
        ({"name": f'name = "{"x" * 61}"'}, "limit is 60"),
    ],
)
def test_a_bad_title_or_name_is_refused(tmp_path, lines, error):
    with pytest.raises(pqv2x.InputError, match=error):
        open_experiment(experiment(tmp_path, **lines))


def test_a_comparison_names_the_case_and_not_its_baseline(compared):
    found = json.loads((compared / "analysis.json").read_text())
    assert [each["name"] for each in found["layout"]["schemes"]] == [
        "ECDSA (today)",
        "Our proposal",
    ]
    assert found["title"] == "Ring road"


def test_the_bands_add_up_to_the_shares_that_real_runs_count_themselves(compared):
    analysis = analyse(compared)
    means, bands = analysis.study.means, pqv2x.load(compared)["delivery"]
    near = [each for each in analysis.by_range.shares if each.range == 100]
    assert len(near) == 4
    for each in near:
        column = each.measure.replace("share", "share_100m")
        assert each.mean == pytest.approx(means[column][each.configuration], abs=1e-6)
    sums = bands.groupby("run").sum(numeric_only=True).loc[analysis.study.runs["run"]]
    for ending in ("", "_quantum_safe"):
        shares = sums[f"tracked_time{ending}"] / sums["pair_time"]
        assert list(shares) == pytest.approx(list(analysis.study.runs[f"tracked_share{ending}"]))


def test_at_its_own_range_and_target_a_capacity_is_the_verdicts(tmp_path):
    runs = [fading({"traffic.vehicles": n}, 1 - n / 1500) for n in (20, 60, 200)]
    analysis = analyse(write_folder(tmp_path, runs))
    at = {(each.range, each.target): each for each in analysis.by_range.capacities}
    assert at[300, 0.95].value == analysis.capacities[0].vehicles.value == pytest.approx(75)
    assert (at[200, 0.95].value, at[150, 0.95].status) == (pytest.approx(150), "at least")


def test_delivery_within_a_shorter_range_still_counts_withheld_messages_as_lost(tmp_path):
    run = losing({"radio.congestion_control": "reactive"}, on_air=0.2)
    run.summary["message_rate"] = 0.5
    run.tables["delivery"][0]["verified"] = 900
    analysis = analyse(write_folder(tmp_path, [run]))
    shares = {e.range: e.mean for e in analysis.by_range.shares if e.measure == "verified_pdr"}
    assert (shares[100], shares[300]) == pytest.approx((0.45, 0.4))
    assert shares[300] == analysis.study.means[JUDGED["verified_pdr"]][0]


@pytest.mark.parametrize(
    ("cases", "schemes", "conditions", "levels"),
    [
        ([{}, {"security.scheme": "stride"}], ["A", "B"], [""], ["50 vehicles"]),
        ([{}, {"radio.buildings": False}], ["ECDSA (today)"], ["A", "B"], ["50 vehicles"]),
        ([{}, {"traffic.vehicles": 80}], ["ECDSA (today)"], [""], ["A", "B"]),
    ],
)
def test_a_name_goes_to_what_sets_its_case_apart(tmp_path, cases, schemes, conditions, levels):
    names = {"run0": "A", "run1": "B"}
    points = analyse(write_folder(tmp_path, list(map(losing, cases)), case_names=names)).points
    assert [each.name for each in points.schemes] == schemes and points.conditions == conditions
    assert [each.name for each in points.levels] == levels


def test_a_scheme_with_rsus_stands_with_its_baseline(tmp_path):
    rsus = {"rsu.x": 500.0, "rsu.y": 0.0, "rsu.1.x": 1500.0, "rsu.1.y": 0.0}
    cases = [{}, {"security.scheme": "stride"}, {"security.scheme": "stride"} | rsus]
    analysis = analyse(write_folder(tmp_path, [fading(each, 0.9) for each in cases]))
    assert len(analysis.standings) == 1 and analysis.points.conditions == [""]
    assert {(each.configuration, each.baseline) for each in analysis.comparisons} == {
        (1, 0),
        (2, 0),
    }
    assert analysis.points.schemes[2].name == "Stride with 2 roadside units"


def test_rsus_are_a_condition_if_the_baseline_ran_with_them_too(tmp_path):
    layouts = [{}, {"rsu.x": 500.0, "rsu.y": 0.0}]
    cases = [{"security.scheme": s} | each for s in ("ecdsa", "stride") for each in layouts]
    analysis = analyse(write_folder(tmp_path, [fading(each, 0.9) for each in cases]))
    assert (len(analysis.standings), len(analysis.points.schemes)) == (2, 2)


def test_a_sweeps_brief_names_its_worst_point_and_no_key_file_or_mark(tmp_path):
    shared = {"scenario": "run.sumocfg", "device.profile": "obu.toml"}
    shared["security.backend"] = "modelled"
    runs = [
        losing(shared | {"security.scheme": scheme, "security.pqc_share": share}, on_air=loss)
        for share, own in {0.1: 0.18, 0.5: 0.99, 1.0: 0.6}.items()
        for scheme, loss in (("ecdsa", 0.07), ("hybrid", own))
    ]
    found = brief(analyse(write_folder(tmp_path, runs)), Paper())
    headline, [hybrid, ecdsa] = found.argument.headline, found.argument.statements
    assert re.findall(r"[\d.]+%", headline) == ["1.0%", "50%"]
    assert re.findall(r"[\d.]+%", hybrid.text) == ["82.0%", "10%", "40.0%", "100%", "50%", "1.0%"]
    assert re.findall(r"[\d.]+%", ecdsa.text) == ["93.0%"]
    text = " ".join([found.argument.question, headline, hybrid.text, ecdsa.text, *found.rests_on])
    assert not re.search(r"[†*=_]|[a-z]\.[a-z]", text)


def test_every_key_and_scheme_has_plain_words():
    assert not [key for key in schema.FIELDS if re.search(r"[._]", words.term(key).noun)]
    ours = {name: words.SCHEMES[name].is_ours for name in words.SCHEMES}
    assert ours == {name: is_unreviewed(name) for name in ours} and ours.keys() <= {*scheme_names()}
