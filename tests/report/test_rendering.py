"""The page and its figures show what the analysis holds."""

import re
from dataclasses import replace

import pytest
from msgspec import structs
from pqv2x.analysis import analyse
from pqv2x.analysis.capacity import CapacityEstimate, Interval, Status
from pqv2x.analysis.comparison import Standings
from pqv2x.analysis.study import Study
from pqv2x.report import wording
from pqv2x.report.answer import MAX_SENTENCES, answer
from pqv2x.report.chapters import delivery, setup
from pqv2x.report.chapters.verdict import verdict_grid
from report_folders import MadeUpRun, key_exchanges, losing, write_folder


def numbers(text):
    return [float(each) for each in re.findall(r"(?<![\w.-])\d+(?:\.\d+)?", text)]


@pytest.fixture(scope="module")
def keyed(tmp_path_factory):
    return analyse(write_folder(tmp_path_factory.mktemp("keyed") / "out", key_exchanges()))


@pytest.mark.parametrize(
    ("fields", "text"),
    [
        ({}, "150 (120 to 180)"),
        ({"seeds": 1, "rough": True, "steady": False}, "~150*"),
        ({"vehicles": Interval(150)}, "150 (< 100 to ≥ 200)"),
        ({"status": Status.AT_LEAST, "vehicles": Interval(200, 200)}, "≥ 200"),
        ({"status": Status.BELOW, "over": "traffic.vehicles", "delivery": 0}, "none"),
        (
            {"status": Status.AT_MOST, "over": "device.speed", "value": Interval(0.25, high=0.25)},
            "any tried",
        ),
        (
            {
                "status": Status.BELOW,
                "over": "device.queue",
                "value": Interval(1),
                "met_again": [8],
            },
            "some tried",
        ),
        ({"status": Status.UNSETTLED, "over": "radio.tx_power_dbm"}, ""),
    ],
)
def test_a_capacity_is_written_with_its_bounds_and_marks(fields, text):
    plain = CapacityEstimate(None, "", "", False, False, Status.INTERPOLATED, seeds=4)
    plain = structs.replace(
        plain, vehicles=Interval(150, 120, 180), lowest_tried=100, highest_tried=200
    )
    assert wording.capacity_with_interval(structs.replace(plain, **fields)) == text


def test_the_answer_and_the_table_follow_the_analysis_and_not_the_runs(tmp_path):
    runs = [losing({"traffic.vehicles": n}, on_air=n / 1000) for n in (50, 150)]
    analysis = analyse(write_folder(tmp_path, runs))
    analysis.capacities[0].vehicles = Interval(4321)
    standings = Standings(analysis.capacities)
    assert numbers(answer(replace(analysis, standings=[standings])).sentences[0]) == [4321]
    assert "4321" in verdict_grid(standings, analysis.study).rows[0]


def test_a_key_exchange_is_answered_with_its_medians_and_the_delays_worth(keyed):
    _, sentences, findings = answer(keyed)
    assert [numbers(each) for each in sentences] == [[2, 4, 0.5], [4, 3, 3, 250], []]
    assert numbers(findings[0].text) == [5, 10, 60]


def test_many_conditions_and_an_attack_still_take_three_sentences(tmp_path):
    runs = [
        losing({"device.profile": device, "traffic.vehicles": n}, on_air=n / 500)
        for device in ("default", "i5-8400", "cohda-mk6c")
        for n in (10, 100)
    ]
    runs.append(losing({"attack.kind": "forge"}))
    runs[-1].summary |= {"forgeries_received": 40, "forgeries_accepted": 0}
    sentences = answer(analyse(write_folder(tmp_path / "out", runs))).sentences
    assert len(sentences) == MAX_SENTENCES and "forge" in sentences[-1]
    assert [numbers(each) for each in sentences] == [[50], [50, 2], []]


def test_a_figure_leaves_out_what_does_not_differ(keyed):
    study = keyed.study
    [both] = delivery.exchanges(study)
    assert len(both.chart.figure.axes) == len(both.chart.figure.axes[0].get_yticks()) == 2
    [one] = delivery.exchanges(study.where(study.configurations["protocol.reply"] == "random"))
    assert one.chart is None and len(one.grid.rows) == 9


def test_a_numeric_sweep_is_drawn_as_a_curve_over_its_key(tmp_path):
    key, losses = "security.pqc_share", {0.25: 0.1, 0.5: 0.2, 1.0: 0.4}
    runs = [
        losing({"security.scheme": "hybrid", key: value}, on_air=loss)
        for value, loss in losses.items()
    ]
    overall, *_, outcomes = delivery.overall(Study.read(write_folder(tmp_path, runs)))
    axes = overall.chart.figure.axes[0]
    assert axes.get_xlabel() == key and axes.get_xlim()[0] > 0
    assert axes.lines[0].get_xydata().ravel() == pytest.approx([0.25, 90, 0.5, 80, 1, 60])
    [lost] = outcomes.chart.figure.axes
    assert lost.lines[0].get_ydata() == pytest.approx([10, 20, 40])
    assert numbers(answer(analyse(tmp_path)).sentences[0]) == [90, 25, 60, 100, 100]


def test_a_long_crowded_run_is_thinned_for_animation_and_keeps_its_fixed_stations(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(setup, "MAX_STATIONS_A_FRAME", 10)
    monkeypatch.setattr(setup, "MAX_POSITIONS", 200)
    stations = [{"station": n, "role": "rsu" if n == 1 else "vehicle"} for n in range(40)]
    samples = [{"time": float(t), "station": n, "x": 2000.0} for t in range(100) for n in range(40)]
    data = setup.animation(
        write_folder(tmp_path, [MadeUpRun(tables={"stations": stations, "samples": samples})]),
        "run0",
    )
    assert (data["step"], data["oneIn"], len(data["frames"])) == (5, 4, 20)
    assert data["frames"][-1][:8] == [0, data["grid"], 0, 0, 1, data["grid"], 0, 0]
