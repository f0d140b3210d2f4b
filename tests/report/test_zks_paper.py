"""The preset `zks-paper`, on two of its signatures and a few of its runs."""

import json
import shutil

import pqv2x
import pytest
from pqv2x import crypto
from pqv2x.experiment import signature_tables
from pqv2x.report.answer import answer
from pqv2x.report.capacity import capacities
from pqv2x.report.chapters import zks_paper
from pqv2x.report.chapters.verdict import capacity
from pqv2x.report.charts.style import house_style
from pqv2x.report.study import Study
from report_folders import losing, write_folder

SMALL = {"seed": 1, "security.scheme": "zks-bound", "duration": 1, "traffic.vehicles": 2}


def run_preset(folder):
    chosen = [each for each in crypto.algorithms() if each.name in ("Falcon-512", "OV-Ip-pkc")]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(signature_tables, "algorithms", lambda: chosen)
        return pqv2x.run("zks-paper", SMALL, out=folder, report=False, progress=False)


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    return run_preset(tmp_path_factory.mktemp("zks") / "out")


def answered(folder):
    study = Study.read(folder)
    _, sentences, details, _ = answer(study, capacities(study))
    return " ".join([*sentences, *(detail.text for detail in details)])


def test_tables_ii_and_iii_are_measured_and_set_beside_the_papers(measured):
    sizes, signatures, proofs = (e.grid.rows[0] for e in zks_paper.exhibits(Study.read(measured)))
    assert " ".join(sizes) == "Falcon-512 897 752 2765 2765 1644 1644 40.542 40.542 yes"
    assert signatures[2:4] + signatures[5:] == ["0.003", "2.000", "<0.001", "<0.001"]
    assert proofs[2:4] == ["19.259", "81.099"]
    assert 0 < float(signatures[1]) < float(proofs[1])
    text = answered(measured)
    assert "over 95% for 1 of the 2 signatures" in text and "for all of them" in text


def test_a_size_that_differs_from_the_papers_is_shown_to(measured, tmp_path):
    file = shutil.copytree(measured, tmp_path / "copy") / "signatures.json"
    stored = json.loads(file.read_text())
    stored["rows"][0]["sizes"]["c_cert"] += 1
    file.write_text(json.dumps(stored))
    table = next(zks_paper.exhibits(Study.read(file.parent)))
    assert [row[-1] for row in table.grid.rows] == ["no", "yes"]
    assert "equal the paper's for 1 of them" in answered(file.parent)


def test_the_tables_are_measured_again_only_if_damaged(measured, tmp_path):
    file = shutil.copytree(measured, tmp_path / "copy") / "signatures.json"
    before = file.read_bytes()
    run_preset(file.parent)
    assert file.read_bytes() == before
    file.write_bytes(before[:100])
    assert "lacks Tables II and III" in answered(file.parent)
    run_preset(file.parent)
    assert "1644 B" in answered(file.parent)


def test_the_answer_gives_capacity_and_the_share_of_forgeries_trusted(tmp_path):
    runs = [
        losing({"security.scheme": scheme, "traffic.vehicles": n}, on_air=n / at_half / 2)
        for scheme, at_half in (("zks", 100), ("ecdsa", 150))
        for n in (10, 40)
    ]
    for scheme, trusted in (("zks", 30), ("ecdsa", 0)):
        runs.append(losing({"security.scheme": scheme, "attack.kind": "forge"}))
        runs[-1].summary |= {"forgeries_received": 40, "forgeries_accepted": trusted}
    folder = write_folder(tmp_path / "out", runs, None, "zks-paper")
    assert "carries 20 vehicles on default, against 30 with ecdsa." in answered(folder)
    assert "trusted is 75% under zks, and none under ecdsa." in answered(folder)
    with house_style():
        [ranking] = capacity(capacities(Study.read(folder)))
    assert len(ranking.chart.figure.axes) == 1  # the attack ran at one density
