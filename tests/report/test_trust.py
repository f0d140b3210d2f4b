"""A verdict says what it rests on, and is named only by what shaped it."""

import pandas as pd
import pytest
from pqv2x.report import wording, write_report
from pqv2x.report.capacity import capacities
from pqv2x.report.caveats import caveats, missing_runs, unsteady_verdicts
from pqv2x.report.chapters.failures import where_delivery_fails
from pqv2x.report.study import Study
from report_folders import losing, write_folder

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
    rows = capacities(Study.read(write_folder(tmp_path / "out", runs)))
    return rows[rows["measure"] == "verified_pdr"].to_dict("records")


@pytest.mark.parametrize(
    ("steady", "text", "recorded"),
    [
        ((True, True, False), "75", True),
        ((False, True, True), "75*", False),
        ((True, False, True), "75*", False),
        ((None, None, None), "75", None),
    ],
)
def test_a_verdict_is_marked_if_a_run_either_side_was_not_steady(tmp_path, steady, text, recorded):
    points = zip((50, 100, 200), (0.05, 0.15, 0.5), steady, strict=True)
    [verdict] = verified(tmp_path, [run(n, loss, {"steady": s}) for n, loss, s in points])
    assert (wording.capacity(verdict), verdict["steady"]) == (text, recorded)
    assert ("Not steady: 1 of the 2 runs" in verdict["note"]) == (recorded is False)
    assert bool(unsteady_verdicts(pd.DataFrame([verdict]))) == (recorded is False)
    kinds = {caveat.kind for caveat in caveats(Study.read(tmp_path / "out"))}
    assert ("Drift unknown" if recorded is None else "Not steady") in kinds


@pytest.mark.parametrize(("flagged", "drifting"), [(1, False), (2, True)])
def test_one_unsteady_run_in_eight_is_marked_and_more_raise_the_alarm(tmp_path, flagged, drifting):
    runs = [
        run(n, loss, {"steady": n == 50 or seed >= flagged}, seed=seed)
        for n, loss in ((50, 0.05), (100, 0.15))
        for seed in range(4)
    ]
    [verdict] = verified(tmp_path, runs)
    assert (wording.capacity(verdict), verdict["unsteady_share"]) == ("75*", flagged / 8)
    [note] = wording.marks_explained(pd.DataFrame([verdict]))
    assert ("do not quote" in note) == bool(unsteady_verdicts(pd.DataFrame([verdict]))) == drifting


def test_the_page_opens_with_what_was_not_steady_and_keeps_the_released_columns(tmp_path):
    folder = write_folder(tmp_path / "out", [run(50, 0.2, {"steady": False})])
    page = write_report(folder).read_text()
    assert page.index("Not steady: the verdict on ecdsa") < page.index("<figure")
    assert " ".join(pd.read_csv(folder / "verdict.csv").columns).startswith(RELEASED_COLUMNS)


def test_the_message_rate_is_beside_a_capacity_that_congestion_control_bought(tmp_path):
    runs = [
        run(n, loss, {"message_rate": rate}, **{"radio.congestion_control": control})
        for control, rates in (("off", (10, 10)), ("reactive", (6, 2)))
        for n, loss, rate in zip((100, 200), (0.05, 0.15), rates, strict=True)
    ]
    assert [wording.message_rate(verdict) for verdict in verified(tmp_path, runs)] == ["", "4 Hz"]


def test_a_fleet_that_falls_silent_misses_the_target(tmp_path):
    limited = {"radio.duty_limit": True}
    runs = [run(n, 0, {"message_rate": rate}, **limited) for n, rate in ((100, 2), (200, 0.5))]
    [verdict] = verified(tmp_path, runs)
    assert verdict["vehicles"] == pytest.approx(120)
    assert verdict["losses"] == "congestion control 50.0%"


def test_a_setting_that_did_nothing_names_nothing_and_adds_no_seeds(tmp_path):
    runs = [
        run(50, seed / 100, {"fingerprint": f"f{seed}"}, seed=seed, **{"security.signature": None})
        for seed in (1, 2, 1, 2)
    ]
    study = Study.read(write_folder(tmp_path / "out", runs))
    assert study.configurations[["scheme", "seeds"]].to_numpy().tolist() == [["ecdsa", 2]]
    assert not missing_runs(study)


def test_a_setting_that_changed_one_run_still_names_its_results(tmp_path):
    runs = [
        run(50, 0, {"fingerprint": f"f{seed * age}"}, seed=seed, **{"security.max_age": age})
        for age in (1.0, 2.0)
        for seed in (0, 1)
    ]
    names = [verdict["scheme"] for verdict in verified(tmp_path, runs)]
    assert names == ["ecdsa, security.max_age=1", "ecdsa, security.max_age=2"]


def test_a_post_quantum_ca_is_named_only_if_it_signed(tmp_path):
    runs = []
    for ca, used in (("MAYO-2", ["Falcon-512", "MAYO-2"]), (None, ["Falcon-512"])):
        pqc = {"security.scheme": "pqc", "security.signature": "Falcon-512"}
        runs.append(run(50, 0, **pqc, **{"security.ca_signature": ca}))
        runs[-1].tables["operations"] = [{"algorithm": name} for name in used]
    names = [verdict["scheme"] for verdict in verified(tmp_path, runs)]
    assert names == ["pqc Falcon-512 with a MAYO-2 CA", "pqc Falcon-512"]


@pytest.mark.parametrize("given", [None, 10])
def test_scaled_traffic_is_counted_as_the_vehicles_there_at_one_time(tmp_path, given):
    runs = []
    for scale, loss in ((1.5, 0.05), (3.0, 0.15)):
        runs.append(run(given, loss, **{"traffic.scale": scale}))
        halves = [{"role": "vehicle", "joined": t, "left": t + 5.0} for t in (0.0, 5.0)]
        runs[-1].tables["stations"] = [*halves * int(10 * scale), {"role": "rsu", "left": 10.0}]
    [verdict] = verified(tmp_path, runs)
    assert (verdict["vehicles"], verdict["note"]) == (pytest.approx(22.5), "")


def test_the_map_pools_seeds_in_cells_and_leaves_out_what_was_not_counted(tmp_path):
    runs = [run(50, 0, seed=seed) for seed in (1, 2)]
    for made, verified_here in zip(runs, (90, 50), strict=True):
        made.tables["samples"] = [
            {"x": 10.0, "offered": 100, "verified": verified_here},
            {"x": 1010.0, "offered": 100, "verified": 100},
            {"x": 1510.0, "offered": 0},
        ]
    [exhibit] = where_delivery_fails(Study.read(write_folder(tmp_path / "out", runs)))
    assert dict(exhibit.data[["x", "failed"]].to_numpy()) == pytest.approx({0: 0.3, 1000: 0})
