"""What a report opens with, and which figures it draws."""

import pandas as pd
import pytest
from pqv2x.report import summary_table
from pqv2x.report.answer import answer
from pqv2x.report.capacity import capacities
from pqv2x.report.chapters import delivery, exchanges, goncalves_leithardt, paired
from pqv2x.report.study import Study
from report_folders import MadeUpRun, losing, write_folder
from rich.console import Console


def handshakes(kem, reply, latencies, crypto, completed=3):
    settings = {"scenario": "urban", "protocol.name": "key-exchange", "security.scheme": "none"}
    rows = [
        {"kind": "handshake", "latency": latency, "crypto": crypto, "airtime": latency - crypto}
        for latency in latencies
    ]
    summary = {
        "latency": sum(latencies) / len(latencies),
        "latency_p50": latencies[1],
        "latency_crypto": crypto,
        "handshakes_possible": 4,
        "handshakes_completed": completed,
    }
    tables = {"exchanges": [*rows, {"kind": "sealed-alert", "latency": 50.0}]}
    return MadeUpRun(settings | {"security.kem": kem, "protocol.reply": reply}, summary, tables)


@pytest.fixture(scope="module")
def keyed(tmp_path_factory):
    runs = [
        handshakes("ML-KEM-512", "immediate", [0.001, 0.002, 8.997], 0.0002),
        handshakes("ML-KEM-1024", "immediate", [0.003, 0.004, 9.0], 0.0002),
        handshakes("ECDH-P256", "immediate", [0.0005, 0.0005, 9.0], 0.0003),
        *(
            handshakes(kem, "random", [0.1, 0.2, 0.45], 0.0002, completed=4)
            for kem in ("ML-KEM-512", "ML-KEM-1024", "ECDH-P256")
        ),
    ]
    return Study.read(write_folder(tmp_path_factory.mktemp("keyed") / "out", runs, None, "paper"))


def test_a_key_exchange_is_answered_with_medians_secrecy_and_the_delays_worth(keyed):
    _, sentences, details, _ = answer(keyed, pd.DataFrame())
    assert sentences == [
        "The median handshake takes 2 to 4 ms with ML-KEM (Kyber), against 0.5 ms with ECDH.",
        "The network dominates, except with ECDH; a random reply delay completes 4 handshakes "
        "instead of 3, and takes their mean time, retries included, from 3 s to 250 ms.",
        "ML-KEM keeps the secret from a quantum attacker, and ECDH does not.",
    ]
    part, delay = (found.text for found in details)
    assert "cryptography is 5 to 10% with ML-KEM and 60% with ECDH" in part
    assert "all 4 possible handshakes a run complete, against 3 with immediate replies" in delay
    assert "from 3 s to 250 ms, and the median from 2 ms to 200 ms" in delay


def test_the_terminal_gives_the_same_answer(keyed):
    console = Console(width=80, color_system=None)
    with console.capture() as capture:
        console.print(summary_table(keyed.folder))
    printed = " ".join(capture.get().split())
    assert " ".join(answer(keyed, pd.DataFrame()).sentences) in printed


def test_many_conditions_and_an_attack_still_take_three_sentences(tmp_path):
    runs = [
        losing({"device.profile": device, "traffic.vehicles": n}, on_air=n / 500)
        for device in ("default", "i5-8400", "cohda-mk6c")
        for n in (10, 100)
    ]
    runs.append(losing({"attack.kind": "forge"}))
    runs[-1].summary |= {"forgeries_received": 40, "forgeries_accepted": 0}
    study = Study.read(write_folder(tmp_path / "out", runs))
    first, second, attack = answer(study, capacities(study)).sentences
    assert first == (
        "On highway, default, ecdsa carries about 50 vehicles, and quantum-safe delivery meets "
        "the target nowhere."
    )
    assert second.endswith("; the report has 2 more sets of conditions.")
    assert attack == "Of the attacker's messages (forge), receivers trusted none under ecdsa."


def test_only_the_papers_presets_are_set_beside_it_and_only_in_what_they_ran(keyed):
    [comparison] = goncalves_leithardt.exhibits(keyed)
    assert [row[1:] for row in comparison.grid.rows] == [
        ("15 of 65", "3 of 50"),
        ("41 of 65", "4 of 50"),
        ("9.87 to 11 s", "250 ms"),
    ]
    other = Study(keyed.folder, {"experiment": "mine"}, keyed.runs, keyed.configurations)
    assert list(goncalves_leithardt.exhibits(other)) == []


def test_a_figure_leaves_out_what_does_not_differ_and_says_so(keyed):
    [both] = exchanges.outcome(keyed)
    assert "shows only ML-KEM-512" in both.caption
    assert "leaves out “Handshakes possible”" in both.caption and len(both.chart.figure.axes) == 2
    assert len(both.chart.figure.axes[0].get_yticks()) == 2
    [one] = exchanges.outcome(keyed.where(keyed.configurations["protocol.reply"] == "random"))
    assert one.chart is None and "no difference" in one.caption and len(one.grid.rows) == 9


@pytest.mark.parametrize("key", ["radio.noise_dbm", "security.max_age", "security.pqc_share"])
def test_a_numeric_sweep_is_one_curve(tmp_path, key):
    losses = {0.25: 0.1, 0.5: 0.2, 1.0: 0.4}
    runs = [losing({key: value}, on_air=loss) for value, loss in losses.items()]
    study = Study.read(write_folder(tmp_path / "out", runs))
    axes = next(delivery.overall(study)).chart.figure.axes[0]
    [curve] = axes.lines
    assert axes.get_xlabel() == key and axes.get_xlim()[0] > 0
    assert "0 throughout: “Quantum-safe in time”" in next(delivery.overall(study)).chart.left_out
    assert curve.get_xydata().ravel() == pytest.approx([0.25, 90, 0.5, 80, 1, 60])
    [sentence] = answer(study, capacities(study)).sentences
    assert sentence.endswith(
        f"{key}, the share verified in time is 90% at 0.25 and 60% at 1 with ecdsa."
    )
    *_, outcomes = delivery.overall(study)
    [lost] = outcomes.chart.figure.axes
    assert (lost.get_xlabel(), lost.get_ylabel()) == (key, "Lost on air (%)")
    assert lost.lines[0].get_ydata() == pytest.approx([10, 20, 40])


def test_a_scheme_with_settings_of_its_own_is_still_set_against_ecdsa(tmp_path):
    own = {"security.scheme": "anchor-hybrid", "plugin.anchor-hybrid.lazy": False}
    runs = [losing({}, on_air=0.1), losing(own, on_air=0.3)]
    [difference] = paired.against_baseline(Study.read(write_folder(tmp_path / "out", runs)))
    assert difference.data.set_index("measure")["mean"]["verified_pdr"] == pytest.approx(-0.2)


def test_the_papers_figure_has_its_own_times_for_that_place_beside_ours(tmp_path):
    run = handshakes("ML-KEM-512", "immediate", [0.001] * 3, 0.0002)
    run.settings["device.profile"] = "i5-8400"
    work = {"algorithm": "ML-KEM-512", "operation": "encapsulate", "times_charged": 1}
    run.tables["operations"] = [
        work | {"charged_time": 50e-6, "host_time": host_s} for host_s in (20e-6, 30e-6, 1.0)
    ]
    study = Study.read(write_folder(tmp_path / "out", [run], None, "paper"))
    _, figure = goncalves_leithardt.exhibits(study)
    assert figure.name == "paper-figure-6"
    assert figure.grid.rows == [["Kyber-512", "encapsulate", "64", "50", "30"]]
    drawn = [x for line in figure.chart.figure.axes[0].lines for x in line.get_xdata() if x == x]
    assert drawn == pytest.approx([50, 63.98, 30], rel=1e-3)
