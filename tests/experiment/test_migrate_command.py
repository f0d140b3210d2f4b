"""`pqv2x migrate` on a short road, its survival curves, and its strategies."""

import json

import numpy as np
import pandas as pd
import pqv2x
import pytest
from pqv2x import InputError
from pqv2x.analysis import analyse
from pqv2x.experiment.migrate.strategies import default_strategies, read_strategies
from pqv2x.experiment.migrate.survival import survival
from pqv2x.report.charts.years import over_the_years
from pqv2x.report.migration import answer

ROAD = {"traffic.vehicles": 16, "traffic.length": 200, "duration": 2, "verdict.warmup": 1}
SETTINGS = ROAD | {"protocol.braking_rate": 10, "security.signature": "Falcon-512"}
STRATEGIES = [
    {"name": "deaf", "scheme": "pqc", "security.certificate_interval": 0},
    {"name": "late", "scheme": {2040: "pqc"}, "updated_share": 1, "ecdsa_refused_from": 12},
    {"name": "cut", "scheme": {10: "hybrid"}, "ecdsa_refused_from": 10, "device": "default"},
]


def migrate(out, strategies=STRATEGIES, settings=(), **options):
    quiet = {"jobs": 1, "report": False, "progress": False}
    options = {"years": 12, "seeds": 2, "strategies": strategies} | quiet | options
    return pqv2x.migrate("free-space", SETTINGS | dict(settings), out=out, **options)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return migrate(tmp_path_factory.mktemp("migration"))


@pytest.fixture(scope="module")
def years(folder):
    return pd.read_csv(folder / "timeline.csv").set_index(["strategy", "year"])


@pytest.mark.parametrize(
    ("region", "shares"), [("europe", [28, 54, 90]), ("Eastern Europe", [18, 35, 66])]
)
def test_the_new_share_is_as_worked_out_from_the_mean_life(region, shares):
    assert [round(100 * survival(region).sold_within(year)) for year in (5, 10, 20)] == shares


def test_half_of_us_cars_reach_twenty_years():
    curve = survival("us")
    surviving = (curve.sold_within(20.01) - curve.sold_within(19.99)) / 0.02
    assert surviving * curve.lifetimes.mean_years == pytest.approx(0.5, abs=1e-4)


@pytest.mark.parametrize(
    "saved",
    [
        b"0,1\n10,1\n20,0\n",
        b"\xef\xbb\xbfAge;Surviving (%)\r\n10;100\r\n15;50,0\r\n20;0\r\n\r\n",
        "age\tleft\n0\t100\n10\t100\n20\t0".encode("utf-16"),
    ],
)
def test_a_users_curve_gives_the_areas_under_it(saved, tmp_path):
    (path := tmp_path / "curve.csv").write_bytes(saved)
    curve = survival(str(path))
    assert curve.lifetimes.mean_years == 15
    assert [curve.sold_within(year) * 15 for year in (0, 3, 15, 40)] == [0, 3, 13.75, 15]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("0,1\n10,0.5", "50% of cars"), ("0,1\n9,0.2\n10,0.3\n11,0", "must fall"), ("1,x\n", "row")],
)
def test_a_curve_that_gives_no_mean_life_is_refused(text, cause, tmp_path):
    (path := tmp_path / "curve.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        survival(str(path))


def test_old_cars_lose_exactly_the_cars_that_they_cannot_verify(years):
    deaf = years.loc["deaf"].drop(0)
    new = deaf["new_share"]
    assert list(new) == pytest.approx(
        list(map(survival("europe").sold_within, new.index)), abs=1e-6
    )
    assert list(deaf["tracked_share_old"]) == pytest.approx(list(1 - new), abs=0.01)
    assert list(deaf["tracked_share"]) == pytest.approx(list(1 - new * (1 - new)), abs=0.01)
    assert list(deaf["tracked_share_quantum_safe"]) == pytest.approx(list(new**2), abs=0.01)
    assert set(deaf["verdict"]) == {"worse"}
    assert list(deaf.index[deaf["worst_year"]]) == [(new - 0.5).abs().idxmin()] == [9]


def test_no_year_has_more_quantum_safe_pairs_than_pairs_of_new_cars(years):
    for measure in ("tracked_share_quantum_safe", "warned_share_quantum_safe"):
        assert (years[measure] <= years["new_share"] ** 2 + 1e-9).all()


def test_a_year_says_whether_it_was_simulated(years):
    deaf = years.loc["deaf"]
    is_between = deaf["basis"] == "interpolated"
    assert list(deaf.index[~is_between]) == [0, 1, 5, 12]
    assert list(deaf["tracked_share_difference_low"].isna()) == list(is_between)
    assert list(years.loc["late", "basis"]) == ["today"] * 12 + ["simulated"]


def test_refusing_ecdsa_shuts_out_the_quantum_attacker_and_the_old_cars(years):
    cut = years.loc["cut"]
    assert list(cut["can_pose_as_legacy"]) == [year < 10 for year in cut.index]
    assert cut["tracked_share_new"][9] > 0.98 < cut["tracked_share_old"][10]
    assert cut["tracked_share_new"][10] == pytest.approx(cut["new_share"][10], abs=0.02)
    last = years.loc["late", 12]
    assert (last["new_share"], last["quantum_claim"]) == (1, "accepted")
    assert np.isnan(last["tracked_share_old"]) and last["tracked_share_quantum_safe"] > 0.98


def test_old_cars_keep_todays_device_and_rules_for_certificates(folder):
    runs = pqv2x.load(folder, [])["runs"]
    assert runs["security.certificate_interval"].isna().all()
    assert runs["fleet.1.certificate_interval"].isna().all()
    assert set(runs["fleet.certificate_interval"].dropna()) == {0}


def test_the_answer_and_its_figure_name_each_strategy(folder):
    found = analyse(folder).migration
    said = dict(answer.findings(found))
    assert "2037" in said["deaf"] and "2038" in said["cut"]
    (legend,) = over_the_years(found).figure.legends
    assert [text.get_text() for text in legend.texts] == list(said)
    stored = json.loads((folder / "analysis.json").read_text())["migration"]
    assert stored["timelines"][0]["worst_year"] == 9


def test_a_repeat_runs_nothing(folder):
    def stamps():
        return {path: path.stat().st_mtime_ns for path in folder.glob("runs/*/run.json")}

    before, table = stamps(), (folder / "timeline.csv").read_text()
    migrate(folder)
    assert stamps() == before and (folder / "timeline.csv").read_text() == table


def test_a_file_of_strategies_takes_either_kind_of_year(tmp_path):
    (path := tmp_path / "own.toml").write_text(
        '[[Strategy]]\nscheme = { 2 = "hybrid", 2040 = "pqc" }\nECDSA-refused-from = 2041\n'
    )
    ((strategy, *_),), _ = read_strategies(path, 2030)
    assert strategy.schemes == {0: "ecdsa", 2: "hybrid", 10: "pqc"}
    assert strategy.ecdsa_refused_from == 11
    assert {each.strategy.ecdsa_refused_from for each in default_strategies(2028)} == {None, 8}


@pytest.mark.parametrize(
    ("strategy", "options", "cause"),
    [
        ({"name": "x"}, {}, "needs a `scheme`"),
        ({"scheme": "strde"}, {}, "stride"),
        ({"scheme": "pqc", "updated": 1}, {}, "updated_share"),
        ({"scheme": "pqc", "updated_share": 30}, {}, "updated_share cannot be 30"),
        ({"scheme": {99: "pqc"}}, {}, "cannot be 99"),
        ({"scheme": {9: "pqc"}, "ecdsa_refused_from": 5}, {}, "send nothing else"),
        ({"scheme": "pqc", "traffic.length": 500}, {}, "must share traffic.length"),
        ({"scheme": "pqc"}, {"settings": {"security.pqc_share": 0.5}}, "makes each year's fleet"),
        ({"scheme": "pqc"}, {"settings": {"security.scheme": "pqc"}}, "drop security.scheme"),
        ({"scheme": "pqc"}, {"survival": "europa"}, "europe"),
        ({"scheme": "pqc"}, {"years": 0}, "--years"),
    ],
)
def test_bad_input_is_refused_before_any_run(strategy, options, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        migrate(tmp_path / "out", [strategy], **options)
    assert not (tmp_path / "out").exists()


def test_the_budget_has_each_strategys_design_on_its_device_and_every_other_scheme(folder):
    table = pd.read_csv(folder / "lifecycle.csv").query("provisioning == 'today'")
    used = table.query("in_strategy").set_index("security.scheme")
    assert list(used.index) == ["ecdsa", "pqc", "hybrid"]
    assert used.upload_bytes_a_week.tolist() == [100 * 33, 100 * 897, 100 * (33 + 897)]
    assert used.device["hybrid"] == "default"
    assert {"stride", "anchor", "tesla"} < set(table.query("not in_strategy")["security.scheme"])
