"""A verdict says what it rests on, and is named only by what shaped it."""

import math

import pandas as pd
import pqv2x
import pytest
from pqv2x.analysis import analyse, breakdowns
from pqv2x.analysis.crossing import Status
from pqv2x.analysis.grouping import Attack
from pqv2x.analysis.losses import Cause
from pqv2x.analysis.study import Study
from pqv2x.experiment.sweep import write_analysis, write_report
from pqv2x.measure.notices import notice, notice_columns
from pqv2x.report.answer import answer
from report_folders import codes, losing, write_folder

RELEASED_COLUMNS = (
    "series scheme conditions security_label scenario traffic.length security.scheme algorithm "
    "security.backend device.profile device.cores verdict.range verdict.deadline "
    "verdict.confirm_deadline verdict.target measure status rough vehicles vehicles_low "
    "vehicles_high per_km per_km_low per_km_high neighbours neighbours_low neighbours_high "
    "last_met first_missed delivery lowest_tried highest_tried densities_tried seeds "
    "gave_out_first losses note"
)


def run(vehicles, loss, summary=(), **settings):
    made = losing({"traffic.vehicles": vehicles} | settings, on_air=loss)
    made.summary |= dict(summary)
    return made


def verified(tmp_path, runs):
    return analyse(write_folder(tmp_path / "out", runs)).capacities[::2]


@pytest.mark.parametrize(
    ("steady", "recorded"),
    [
        ((True, True, False), True),
        ((False, True, True), False),
        ((True, False, True), False),
        ((None, None, None), None),
    ],
)
def test_a_verdict_is_marked_if_a_run_either_side_was_not_steady(tmp_path, steady, recorded):
    points = zip((50, 100, 200), (0.05, 0.15, 0.5), steady, strict=True)
    [verdict] = verified(tmp_path, [run(n, loss, {"steady": s}) for n, loss, s in points])
    assert (verdict.vehicles.value, verdict.steady) == (pytest.approx(75), recorded)
    expected = [{"runs": 1, "of": 2}] if recorded is False else []
    assert [notice.values for notice in verdict.notices] == expected
    assert ("steadiness-unknown" if recorded is None else "unsteady") in codes(
        analyse(tmp_path / "out")
    )


def test_seeds_with_different_warm_ups_are_of_one_configuration(tmp_path):
    runs = [
        run(50, 0.05, {"warmup_added": added}, seed=seed, duration=10 + added, **warmup)
        for seed, added in enumerate((0, 8, 0))
        for warmup in [{"verdict.warmup": 2.1 + added}]
    ]
    [verdict] = verified(tmp_path, runs)
    assert (verdict.seeds, verdict.densities_tried) == (3, 1)


@pytest.mark.parametrize("densities", [[50], [50, 100]])
def test_runs_that_never_settled_give_no_verdict(tmp_path, densities):
    never = notice_columns([notice("never-settled", added=56)]) | {"steady": False}
    folder = write_folder(tmp_path / "out", [run(n, 0.01, never) for n in densities])
    analysis = analyse(folder)
    verdict = analysis.capacities[0]
    assert (verdict.status, verdict.is_met) == (Status.UNSETTLED, False)
    assert math.isnan(verdict.vehicles.value)
    [sentence] = answer(analysis).sentences
    assert "no verdict" in sentence
    assert "never settled" in write_report(folder).read_text()


def test_a_towns_vehicles_are_those_present_and_not_all_that_enter(tmp_path):
    made = run(150, 0.01, {"vehicles": 73}, scenario="urban", **{"traffic.length": None})
    assert verified(tmp_path, [made])[0].vehicles.value == 73


@pytest.mark.parametrize(("flagged", "drifting"), [(1, False), (2, True)])
def test_one_unsteady_run_in_eight_is_marked_and_more_raise_the_alarm(tmp_path, flagged, drifting):
    runs = [
        run(n, loss, {"steady": n == 50 or seed >= flagged}, seed=seed)
        for n, loss in ((50, 0.05), (100, 0.15))
        for seed in range(4)
    ]
    [verdict] = verified(tmp_path, runs)
    assert (verdict.steady, verdict.unsteady_share) == (False, flagged / 8)
    assert ("drifting" in codes(analyse(tmp_path / "out"))) == verdict.is_drifting == drifting


def test_verdict_csv_keeps_the_released_columns(tmp_path):
    write_analysis(write_folder(tmp_path, [run(50, 0.2)]))
    assert " ".join(pd.read_csv(tmp_path / "verdict.csv").columns).startswith(RELEASED_COLUMNS)


def test_the_message_rate_is_beside_a_capacity_that_congestion_control_bought(tmp_path):
    runs = [
        run(n, loss, {"message_rate": rate}, **{"radio.congestion_control": control})
        for control, rates in (("off", (10, 10)), ("reactive", (6, 2)))
        for n, loss, rate in zip((100, 200), (0.05, 0.15), rates, strict=True)
    ]
    rates = [verdict.throttled_rate for verdict in verified(tmp_path, runs)]
    assert rates == pytest.approx([math.nan, 4], nan_ok=True)


def test_a_fleet_that_falls_silent_misses_the_target_in_a_column_of_runs_csv(tmp_path):
    limited = {"radio.duty_limit": True}
    runs = [run(n, 0, {"message_rate": rate}, **limited) for n, rate in ((100, 2), (200, 0.5))]
    [verdict] = verified(tmp_path, runs)
    assert verdict.vehicles.value == pytest.approx(120)
    assert verdict.losses == {Cause.WITHHELD: 0.5}
    stored = pd.read_csv(tmp_path / "out/runs.csv")
    assert (list(stored["verified_pdr"]), list(stored["judged_verified_pdr"])) == ([1, 1], [1, 0.5])


@pytest.mark.parametrize(
    ("claim", "label", "alarm"),
    [("accepted", "unbreakable", True), ("nothing", "not quantum-safe; FORGED here under", False)],
)
def test_a_forgery_is_held_against_a_schemes_claim_whatever_its_label(
    tmp_path, claim, label, alarm
):
    def claiming(scheme, forged, **settings):
        summary = {"security_label": label, "quantum_claim": claim, "forgeries_accepted": forged}
        return run(50, 0, summary, **{"security.scheme": scheme}, **settings)

    attack = {"attack.kind": "forge", "attack.quantum": True}
    runs = [claiming("hybrid", None), claiming("hybrid", 7, **attack), claiming("pqc", 0, **attack)]
    series = [verdict.series for verdict in verified(tmp_path, runs)]
    beaten = [Attack("forge", quantum=True, shifted_clocks=False)]
    assert [each.forged_by for each in series] == [beaten, beaten, []]
    forged = [
        n.values["scheme_ids"] for n in analyse(tmp_path / "out").notices if n.code == "forged"
    ]
    assert forged == ([[series[0].scheme_id]] if alarm else [])


def test_a_run_stores_its_schemes_claim_and_an_old_one_gets_the_same_from_its_label(tmp_path):
    claims = {
        "ecdsa": "nothing",
        "zks-bound": "nothing",
        "partially-hybrid": "certificates",
        "tesla": "confirmed",
        "anchor": "confirmed",
        "hybrid": "accepted",
    }
    tiny = {"traffic.vehicles": 2, "duration": 0.3, "security.backend": "modelled"}
    settings = tiny | {"security.scheme": list(claims)}
    pqv2x.run("free-space", settings, out=tmp_path / "new", jobs=1, report=False, progress=False)
    assert list(pd.read_csv(tmp_path / "new/runs.csv")["quantum_claim"]) == list(claims.values())
    labels = [
        "classical only",
        "classical on air, quantum-safe audit",
        "quantum-safe certificates, classical messages",
        "classical at once, quantum-safe once confirmed (experimental)",
        "nothing at once, quantum-safe once confirmed (experimental)",
        "quantum-safe at once; but its authority's keys are classical",
    ]
    old = [run(50, 0, {"security_label": label, "quantum_claim": None}) for label in labels]
    loaded = pqv2x.load(write_folder(tmp_path / "old", old), tables=[])["runs"]
    assert list(loaded["quantum_claim"]) == list(claims.values())


def test_a_setting_that_did_nothing_names_nothing_and_adds_no_seeds(tmp_path):
    runs = [
        run(50, seed / 100, {"fingerprint": f"f{seed}"}, seed=seed, **{"security.signature": None})
        for seed in (1, 2, 1, 2)
    ]
    study = Study.read(write_folder(tmp_path / "out", runs))
    assert study.configurations[["scheme", "seeds"]].to_numpy().tolist() == [["ecdsa", 2]]
    assert "missing-runs" not in codes(analyse(study.folder))


def test_a_setting_that_changed_one_run_still_names_its_results(tmp_path):
    runs = [
        run(50, 0, {"fingerprint": f"f{seed * age}"}, seed=seed, **{"security.max_age": age})
        for age in (1.0, 2.0)
        for seed in (0, 1)
    ]
    names = [verdict.series.scheme for verdict in verified(tmp_path, runs)]
    assert names == ["ecdsa, security.max_age=1", "ecdsa, security.max_age=2"]


def test_a_post_quantum_ca_is_named_only_if_it_signed(tmp_path):
    runs = []
    for ca, used in (("MAYO-2", ["Falcon-512", "MAYO-2"]), (None, ["Falcon-512"])):
        pqc = {"security.scheme": "pqc", "security.signature": "Falcon-512"}
        runs.append(run(50, 0, **pqc, **{"security.ca_signature": ca}))
        runs[-1].tables["operations"] = [{"algorithm": name} for name in used]
    names = [verdict.series.scheme for verdict in verified(tmp_path, runs)]
    assert names == ["pqc Falcon-512 with a MAYO-2 CA", "pqc Falcon-512"]


@pytest.mark.parametrize("given", [None, 10])
def test_scaled_traffic_is_counted_as_the_vehicles_there_at_one_time(tmp_path, given):
    runs = []
    for scale, loss in ((1.5, 0.05), (3.0, 0.15)):
        runs.append(run(given, loss, **{"scenario": "urban", "traffic.scale": scale}))
        halves = [{"role": "vehicle", "joined": t, "left": t + 5.0} for t in (0.0, 5.0)]
        runs[-1].tables["stations"] = [*halves * int(10 * scale), {"role": "rsu", "left": 10.0}]
    [verdict] = verified(tmp_path, runs)
    assert (verdict.vehicles.value, verdict.notices) == (pytest.approx(22.5), [])


def test_the_map_pools_seeds_in_cells_and_leaves_out_what_was_not_counted(tmp_path):
    runs = [run(50, 0, seed=seed) for seed in (1, 2)]
    for made, verified_here in zip(runs, (90, 50), strict=True):
        made.tables["samples"] = [
            {"x": 10.0, "offered": 100, "verified": verified_here},
            {"x": 1010.0, "offered": 100, "verified": 100},
            {"x": 1510.0, "offered": 0},
        ]
    cells = breakdowns.by_place(Study.read(write_folder(tmp_path / "out", runs)), [0, 0], 50)
    assert dict(cells[["x", "failed"]].to_numpy()) == pytest.approx({0: 0.3, 1000: 0})
