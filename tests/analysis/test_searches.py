"""The analysis of a search's folder."""

import json

import pandas as pd
import pytest
from pqv2x.analysis import analyse
from pqv2x.analysis.comparison import Order
from pqv2x.analysis.crossing import Status
from pqv2x.analysis.losses import Cause
from pqv2x.experiment.sweep import write_analysis
from pqv2x.report.chapters.verdict import sensitivity
from report_folders import losing, write_search

FADING = {"radio.fading": "nakagami"}
HIGHER_HELPS = {"increasing": {"verified_pdr": True}}
VEHICLES = "traffic.vehicles"


def at(key, value, loss, seeds=4, cause="on_air", **settings):
    spread = (0.001 * (seed - (seeds - 1) / 2) for seed in range(seeds))
    return [
        losing({key: value, "seed": seed} | settings, **{cause: loss + offset})
        for seed, offset in enumerate(spread)
    ]


def carrying(vehicles, scheme, **settings):
    settings |= {"security.scheme": scheme}
    return [
        *at(VEHICLES, vehicles - 5, 0.09, **settings),
        *at(VEHICLES, vehicles + 5, 0.11, **settings),
    ]


def first_verdict(folder):
    return analyse(folder).capacities[0]


def under(name, varies, runs):
    return runs, {"assumption": name.upper(), "assumption_id": name, "varies": varies}


def orders(folder):
    table = analyse(folder).sensitivities[0]
    schemes = {each.series.id: each.series.settings["security.scheme"] for each in table.estimates}
    return {(schemes[each.first], schemes[each.second]): each.orders for each in table.rankings}


def test_a_value_with_one_seed_is_shown_and_not_judged(tmp_path):
    longer = {"duration": 14.0, "verdict.warmup": 6.0}
    runs = [*at(VEHICLES, 95, 0.09), *at(VEHICLES, 105, 0.11, **longer), *at(VEHICLES, 120, 0, 1)]
    verdict = first_verdict(write_search(tmp_path, VEHICLES, (runs, {})))
    found = verdict.vehicles
    assert (found.low, found.value, found.high) == pytest.approx((98.97, 100, 101.03), abs=0.01)
    assert (verdict.highest_tried, verdict.seeds) == (120, 4)
    assert [notice.values for notice in verdict.notices] == [{"added_s": 4}]


def test_the_interval_spans_a_cliff_that_has_no_value_inside_it(tmp_path):
    runs = [*at("device.cores", 2, 0.5, cause="receiver"), *at("device.cores", 3, 0.02)]
    folder = write_search(tmp_path, "device.cores", (runs, HIGHER_HELPS))
    verdict = first_verdict(folder)
    assert (verdict.last_met, verdict.first_missed, verdict.vehicles.value) == (3, 2, 50)
    assert (verdict.value.low, verdict.value.value, verdict.value.high) == pytest.approx(
        (2, 17 / 6, 3)
    )
    assert verdict.gave_out_first == Cause.RECEIVER


@pytest.mark.parametrize(
    ("loss", "bound"), [(0.01, (Status.AT_MOST, 1)), (0.5, (Status.ABOVE, 64))]
)
def test_bounds_point_the_other_way_for_a_key_that_helps(tmp_path, loss, bound):
    runs = [*at("device.cores", 1, loss), *at("device.cores", 64, loss)]
    verdict = first_verdict(write_search(tmp_path, "device.cores", (runs, {"rising": True})))
    assert (verdict.status, verdict.value.value) == bound


def test_a_search_over_the_share_is_one_series_with_the_schemes_own_name(tmp_path):
    key, hybrid = "security.pqc_share", {"security.scheme": "hybrid"}
    runs = [*at(key, 0.2, 0.08, **hybrid), *at(key, 0.3, 0.12, **hybrid)]
    verdict = first_verdict(write_search(tmp_path, key, (runs, {})))
    assert (verdict.series.scheme, verdict.value.value) == ("hybrid", pytest.approx(0.25))


def test_it_says_which_rankings_hold_and_what_flips_the_others(tmp_path):
    folder = write_search(
        tmp_path,
        VEHICLES,
        (carrying(50, "pqc"), {}),
        (carrying(160, "ecdsa"), {}),
        (carrying(120, "tesla"), {}),
        under("queue", 2, carrying(40, "tesla", **{"device.queue": 8})),
        under("fading", 0, carrying(30, "pqc", **FADING)),
        under("fading", 1, carrying(91, "ecdsa", **FADING)),
        under("fading", 2, carrying(90, "tesla", **FADING)),
    )
    ahead = dict.fromkeys(("", "queue", "fading"), Order.AHEAD)
    assert orders(folder) == {
        ("ecdsa", "pqc"): ahead,
        ("ecdsa", "tesla"): ahead | {"fading": Order.TOO_CLOSE},
        ("tesla", "pqc"): ahead | {"queue": Order.BEHIND},
    }
    write_analysis(folder)
    given = pd.read_csv(folder / "verdict.csv").query("measure == 'verified_pdr'")
    assert given["vehicles"].tolist() == pytest.approx([50, 160, 120])
    assert len(json.loads((folder / "analysis.json").read_text())["capacities"]) == 2 * 7
    *_, rankings = sensitivity(analyse(folder))
    assert (len(rankings.data), len(rankings.grid.rows)) == (3 * 3, 2)


@pytest.mark.parametrize("schemes", [["ecdsa"], ["ecdsa", "pqc"]])
def test_rankings_that_never_change_are_still_reported(tmp_path, schemes):
    series = [(carrying(160 // n, scheme), {}) for n, scheme in enumerate(schemes, start=1)]
    series.append(under("fading", 0, carrying(150, "ecdsa", **FADING)))
    table, rankings = sensitivity(analyse(write_search(tmp_path, VEHICLES, *series)))
    assert len(table.grid.rows) == 2
    assert list(rankings.data["order"]) == [Order.AHEAD] * 2 * (len(schemes) - 1)


def test_an_old_searchs_assumptions_and_notes_are_kept(tmp_path):
    series = [
        (carrying(160, "ecdsa"), {"notes": {"verified_pdr": "Said then.", "confirmed_pdr": ""}}),
        (carrying(150, "ecdsa", **FADING), {"assumption": "fading", "varies": 0, "notes": {}}),
    ]
    path = write_search(tmp_path, VEHICLES, *series) / "manifest.json"
    manifest = json.loads(path.read_text())
    for each in manifest["search"]["series"]:
        del each["notices"]
    path.write_text(json.dumps(manifest))
    write_analysis(tmp_path)
    assert list(pd.read_csv(tmp_path / "verdict.csv")["note"].fillna("")) == ["Said then.", ""]
    assert list(analyse(tmp_path).sensitivities[0].under) == ["", "fading"]


def test_a_scheme_that_verifies_nothing_is_never_too_close_to_call(tmp_path):
    def nothing(scheme, **settings):
        return at(VEHICLES, 200, 1.0, **{"security.scheme": scheme}, **settings)

    series = [
        (carrying(160, "ecdsa"), {}),
        (carrying(50, "pqc"), {}),
        (nothing("anchor"), {}),
        under("fading", 1, nothing("pqc", **FADING)),
    ]
    for run in (*series[2][0], *series[3][0]):
        run.summary["verified_pdr"] = 0.0
    found = orders(write_search(tmp_path, VEHICLES, *series))
    assert found == {("ecdsa", "pqc"): {"": Order.AHEAD, "fading": Order.AHEAD}}


def test_a_road_too_empty_to_judge_does_not_cost_the_interval(tmp_path):
    runs = [
        losing({VEHICLES: vehicles, "seed": seed}, on_air=loss + seed / 1000)
        for vehicles, loss in ((2, 0), (50, 0.05), (100, 0.15))
        for seed in range(4)
    ]
    for run in runs[1:4]:
        run.summary["verified_pdr"] = None
    verdict = first_verdict(write_search(tmp_path, VEHICLES, (runs, {})))
    assert 50 <= verdict.vehicles.low < verdict.vehicles.value < verdict.vehicles.high <= 100
