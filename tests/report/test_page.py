"""The whole report, on disk and in a browser."""

import csv
import json
import shutil
from io import BytesIO

import pandas as pd
import pqv2x
import pytest
from playwright.sync_api import expect
from pqv2x.analysis import analyse
from pqv2x.errors import InputError
from pqv2x.experiment.sweep import write_report
from pqv2x.report.answer import answer
from pqv2x.report.charts.style import house_style, new_figure
from report_folders import MadeUpRun, losing, write_folder

ODD_NAME = '=$a_{$ <b>x</b> & "y"\x07 北京'
ODD_EVENT = "</script><b>seen</b>"
FAILED = {"gone": {"label": "seed=3", "error": "SUMO said <b>no</b>.", "settings": {}}}


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    """A density sweep of a user's scheme that is not loaded, with odd names and a failed run."""
    runs = [
        losing({"security.scheme": ODD_NAME, "traffic.vehicles": n, "seed": seed}, on_air=n / 1000)
        for n in (50, 150)
        for seed in (1, 2)
    ]
    for run in runs:
        run.summary["security_label"] = ODD_NAME
        run.tables |= {
            "stations": [{"role": "vehicle"}],
            "samples": [{"time": float(t), "x": 100.0 * t} for t in range(5)],
            "events": [{"event": ODD_EVENT}],
        }
    folder = write_folder(tmp_path_factory.mktemp("sweep") / "out", runs, FAILED, ODD_NAME)
    write_report(folder)
    return folder


@pytest.fixture(scope="module")
def rural(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rural") / "out"
    signatures = {"security.signature": ["ML-DSA-44", "ECDSA-P256"], "seed": [1, 2]}
    pqv2x.run("rural", signatures, out=folder, jobs=1)
    return folder


def test_the_page_leads_with_the_answer_and_names_failed_runs(sweep, open_alone):
    page = open_alone(sweep)
    question, sentences, _ = answer(analyse(sweep))
    assert page.locator(".question").text_content() == question
    assert sentences[0] in page.locator("#brief").text_content()
    stored = json.loads((sweep / "analysis.json").read_text())["capacities"][0]
    shown = page.locator("#brief .cell").first.inner_text()
    assert float(shown) == pytest.approx(stored["vehicles"]["value"]) == 100
    assert "1 of 5" in page.get_by_role("alert").inner_text()


def test_errors_and_events_stay_text_in_the_page(sweep, open_alone):
    page = open_alone(sweep)
    assert "SUMO said <b>no</b>." in page.locator("#caveats").text_content()
    assert ODD_EVENT in page.locator("#replay .key").text_content()
    assert ODD_NAME in page.locator("#security").text_content()
    assert page.locator("main b:not([class])").count() == 0


def test_users_names_stay_text_in_spreadsheets(sweep):
    for path in (sweep / "verdict.csv", *sweep.glob("figures/*.csv")):
        with path.open(newline="", encoding="utf-8") as file:
            assert not any(cell.startswith("=") for row in csv.reader(file) for cell in row)
    assert set(pd.read_csv(sweep / "verdict.csv")["scheme"]) == {f"'{ODD_NAME}"}


def test_users_names_stay_text_in_latex(sweep):
    table = (sweep / "figures/security.tex").read_text()
    assert r"=\$a\_\{\$ \ensuremath{<}b\ensuremath{>}x" in table
    assert r"\& " in table and "\x07" not in table


def test_each_figure_also_fits_one_column(sweep, tmp_path):
    figures = shutil.copytree(sweep, tmp_path / "copy") / "figures"
    wide = list(figures.glob("*.pdf"))
    write_report(figures.parent, one_column=True)
    assert len(wide) > 3
    for path in wide:
        assert b"/MediaBox [ 0 0 244.8 " in path.with_stem(f"{path.stem}-column").read_bytes()
    assert pd.read_csv(figures / "index.csv")["file"].is_unique


def test_the_ranking_is_also_a_png(sweep):
    assert (sweep / "figures/ranking.png").read_bytes().startswith(b"\x89PNG")


def test_the_slider_and_the_play_button_move_the_replay(rural, open_alone):
    page = open_alone(rural)
    page.click("#replay > summary")
    slider, pictures = page.get_by_role("slider"), []
    for frame in ("10", "25", "10"):
        slider.fill(frame)
        pictures.append(page.evaluate("document.querySelector('canvas').toDataURL()"))
    assert pictures[0] == pictures[2] != pictures[1]
    before = page.locator("#replay output").inner_text()
    page.get_by_role("button", name="Play").click()
    expect(page.locator("#replay output")).not_to_have_text(before)


def test_every_figure_has_a_pdf_and_a_csv(rural, open_alone):
    page = open_alone(rural)
    figures = page.locator("figure:has(a[href$='.pdf'])")
    names = figures.evaluate_all("all => all.map(figure => figure.id)")
    assert {"alert-latency-split", "alert-operations", "alert-against-classical", "map-1"} < {
        *names
    }
    for name in names:
        assert (rural / f"figures/{name}.pdf").read_bytes().startswith(b"%PDF")
        assert not pd.read_csv(rural / f"figures/{name}.csv").empty
    for link in page.locator("a:not([href^='#'])").all():
        assert (rural / link.get_attribute("href")).is_file()


def test_a_real_alerts_sizes_and_latency_add_up(rural):
    sizes = pd.read_csv(rural / "figures/alert-bytes.csv")
    sizes = sizes.query("scheme == 'raw ML-DSA-44' and kind == 'alert'").set_index("measure")
    assert list(sizes["mean"][["key_bytes", "signature_bytes", "bytes"]]) == [1312, 2420, 3740]
    split = pd.read_csv(rural / "figures/alert-latency-split.csv")
    split = split.pivot(index="scheme", columns="measure", values="mean")
    del split["latency_p50"]
    assert list(split.pop("latency")) == pytest.approx(list(split.sum(axis="columns")))


def test_the_dataset_has_every_operation(rural):
    dataset = pd.read_csv(rural / "figures/operation-times.csv")
    stored = pqv2x.load(rural)["operations"]
    assert list(dataset["charged_time"]) == pytest.approx(list(stored["charged_time"]))


def test_a_study_whose_runs_all_failed_has_a_page_and_no_verdict(tmp_path):
    assert 'role="alert"' in write_report(write_folder(tmp_path, [], FAILED)).read_text()
    assert json.loads((tmp_path / "analysis.json").read_text())["capacities"] == []
    assert not (tmp_path / "verdict.csv").exists()


@pytest.mark.parametrize("protocol", ["awareness", "alert", "key-exchange"])
def test_a_run_in_which_nothing_happened_still_has_a_report(tmp_path, protocol):
    folder = write_folder(tmp_path / "out", [MadeUpRun({"protocol.name": protocol})])
    assert answer(analyse(folder)).sentences[0] in write_report(folder).read_text()


def test_drift_and_forgeries_are_alarms_above_the_first_figure(tmp_path):
    run = losing({"attack.kind": "forge"}, confirmed=1.0)
    run.summary |= {"steady": False, "forgeries_received": 9, "forgeries_accepted": 7}
    page = write_report(write_folder(tmp_path, [run])).read_text()
    assert page.partition('class="headline"')[0].count('role="alert"') == 2


def test_another_folder_is_refused_and_left_alone(tmp_path):
    with pytest.raises(InputError, match="not a folder of pqv2x results"):
        write_report(tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_figures_find_their_font_and_fall_back_for_other_letters(caplog):
    with house_style():
        figure = new_figure(1)
        figure.suptitle("Zürich ≥ 5", weight="bold")
        figure.savefig(pdf := BytesIO(), format="pdf")
    assert [record for record in caplog.records if record.levelname == "WARNING"] == []
    assert b"/FontFile2" in pdf.getvalue() and b"/Type3" not in pdf.getvalue()
