"""Reports on the folder of a search."""

import pandas as pd
import pytest
from pqv2x.report import sensitivity, wording, write_report
from pqv2x.report.capacity import capacities
from pqv2x.report.findings import findings
from pqv2x.report.study import Study
from report_folders import losing, write_search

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
    return capacities(Study.read(folder)).iloc[0].to_dict()


def test_a_value_with_one_seed_is_shown_and_not_judged(tmp_path):
    longer = {"duration": 14.0, "verdict.warmup": 6.0}
    runs = [*at(VEHICLES, 95, 0.09), *at(VEHICLES, 105, 0.11, **longer), *at(VEHICLES, 120, 0, 1)]
    verdict = first_verdict(write_search(tmp_path, VEHICLES, (runs, {})))
    assert wording.capacity_with_interval(verdict) == "100 (99 to 101)"
    assert (verdict["highest_tried"], verdict["seeds"]) == (120, 4)
    assert verdict["note"] == "The warm-up was lengthened by up to 4 s."


def test_the_interval_spans_a_cliff_that_has_no_value_inside_it(tmp_path):
    runs = [*at("device.cores", 2, 0.5, cause="receiver"), *at("device.cores", 3, 0.02)]
    folder = write_search(tmp_path, "device.cores", (runs, {"rising": True}))
    study, verdict = Study.read(folder), first_verdict(folder)
    assert (verdict["last_met"], verdict["first_missed"], verdict["vehicles"]) == (3, 2, 50)
    assert next(findings(study, capacities(study))).text == (
        "For ecdsa, device.cores must be at least 2.83 (2 to 3); past that the main loss is the "
        "receiver's processor."
    )


@pytest.mark.parametrize(("loss", "text"), [(0.01, "≤ 1"), (0.5, "> 64")])
def test_bounds_point_the_other_way_for_a_key_that_helps(tmp_path, loss, text):
    runs = [*at("device.cores", 1, loss), *at("device.cores", 64, loss)]
    verdict = first_verdict(write_search(tmp_path, "device.cores", (runs, {"rising": True})))
    assert wording.capacity_with_interval(verdict) == text


def test_a_search_over_the_share_is_one_series_with_the_schemes_own_name(tmp_path):
    key, hybrid = "security.pqc_share", {"security.scheme": "hybrid"}
    runs = [*at(key, 0.2, 0.08, **hybrid), *at(key, 0.3, 0.12, **hybrid)]
    verdict = first_verdict(write_search(tmp_path, key, (runs, {})))
    assert (verdict["scheme"], verdict["value"]) == ("hybrid", pytest.approx(0.25))


def test_the_report_says_which_rankings_hold_and_what_flips_the_others(tmp_path):
    def under(name, varies, vehicles, scheme, **settings):
        return carrying(vehicles, scheme, **settings), {"assumption": name, "varies": varies}

    fading, short_queue = {"radio.fading": "nakagami"}, {"device.queue": 8}
    folder = write_search(
        tmp_path,
        VEHICLES,
        (carrying(50, "pqc"), {}),
        (carrying(160, "ecdsa"), {}),
        (carrying(120, "tesla"), {}),
        under("a short queue", 2, 40, "tesla", **short_queue),
        under("fading", 0, 30, "pqc", **fading),
        under("fading", 1, 91, "ecdsa", **fading),
        under("fading", 2, 90, "tesla", **fading),
    )
    comparisons = sensitivity.comparisons(sensitivity.verdicts(Study.read(folder)))
    [(subject, text)] = sensitivity.conclusions(comparisons)
    assert subject == "highway, default: verified delivery"
    assert text == (
        "Under every assumption, ecdsa is ahead of pqc. "
        "ecdsa is ahead of tesla as given; they are too close to call with fading. "
        "tesla is ahead of pqc as given; the ranking flips with a short queue."
    )
    assert text in write_report(folder).read_text()
    given = pd.read_csv(folder / "verdict.csv").query("measure == 'verified_pdr'")
    assert given["vehicles"].tolist() == pytest.approx([50, 160, 120])
    assert len(pd.read_csv(folder / "figures/rankings.csv")) == 3 * 3


def test_a_scheme_that_verifies_nothing_is_never_too_close_to_call(tmp_path):
    def nothing(scheme, **settings):
        return at(VEHICLES, 200, 1.0, **{"security.scheme": scheme}, **settings)

    fading = {"radio.fading": "nakagami"}
    series = [
        (carrying(160, "ecdsa"), {}),
        (carrying(50, "pqc"), {}),
        (nothing("anchor"), {}),
        (nothing("pqc", **fading), {"assumption": "fading", "varies": 1}),
    ]
    for run in (*series[2][0], *series[3][0]):
        run.summary["verified_pdr"] = 0.0
    verdicts = sensitivity.verdicts(Study.read(write_search(tmp_path, VEHICLES, *series)))
    [(_, text)] = sensitivity.conclusions(sensitivity.comparisons(verdicts))
    assert text == "Under every assumption, ecdsa is ahead of pqc."


def test_a_road_too_empty_to_judge_does_not_cost_the_interval(tmp_path):
    runs = [
        losing({VEHICLES: vehicles, "seed": seed}, on_air=loss + seed / 1000)
        for vehicles, loss in ((2, 0), (50, 0.05), (100, 0.15))
        for seed in range(4)
    ]
    for run in runs[1:4]:
        run.summary["verified_pdr"] = None
    verdict = first_verdict(write_search(tmp_path, VEHICLES, (runs, {})))
    assert 50 <= verdict["vehicles_low"] < verdict["vehicles"] < verdict["vehicles_high"] <= 100
