"""The chapters of the two papers, and which studies get them."""

import json
import shutil

import pqv2x
import pytest
from pqv2x import crypto, papers
from pqv2x.analysis import analyse
from pqv2x.analysis.study import Study
from pqv2x.experiment.sources import open_experiment
from pqv2x.papers import goncalves_leithardt, zks_pqc, zks_tables
from pqv2x.report.chapters.verdict import opening
from report_folders import handshakes, key_exchanges, losing, write_folder

SMALL = {"seed": 1, "security.scheme": "zks-bound", "duration": 1, "traffic.vehicles": 2}


def run_preset(folder):
    chosen = [each for each in crypto.algorithms() if each.name in ("Falcon-512", "OV-Ip-pkc")]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(zks_tables, "algorithms", lambda: chosen)
        return pqv2x.run("zks-paper", SMALL, out=folder, report=False, progress=False)


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    return run_preset(tmp_path_factory.mktemp("zks") / "out")


def test_tables_ii_and_iii_are_measured_and_set_beside_the_papers(measured):
    sizes, signatures, proofs = (e.grid.rows[0] for e in zks_pqc.exhibits(Study.read(measured)))
    assert " ".join(sizes) == "Falcon-512 897 752 2765 2765 1644 1644 40.542 40.542 yes"
    assert signatures[2:4] + signatures[5:] == ["0.003", "2.000", "<0.001", "<0.001"]
    assert proofs[2:4] == ["19.259", "81.099"]
    assert 0 < float(signatures[1]) < float(proofs[1])
    assert papers.of(analyse(measured)) is zks_pqc.PAPER


def test_a_size_that_differs_from_the_papers_is_shown_to(measured, tmp_path):
    file = shutil.copytree(measured, tmp_path / "copy") / "signatures.json"
    stored = json.loads(file.read_text())
    stored["rows"][0]["sizes"]["c_cert"] += 1
    file.write_text(json.dumps(stored))
    table = next(zks_pqc.exhibits(Study.read(file.parent)))
    assert [row[-1] for row in table.grid.rows] == ["no", "yes"]


def test_the_tables_are_measured_again_only_if_damaged(measured, tmp_path):
    file = shutil.copytree(measured, tmp_path / "copy") / "signatures.json"
    before = file.read_bytes()
    run_preset(file.parent)
    assert file.read_bytes() == before
    file.write_bytes(before[:100])
    assert not list(zks_pqc.exhibits(Study.read(file.parent)))
    run_preset(file.parent)
    assert zks_tables.read_signatures(file.parent).rows[0].sizes["g_zks_cam"] == 1644


def test_the_answer_gives_capacity_and_the_share_of_forgeries_trusted(tmp_path):
    runs = [
        losing({"security.scheme": scheme, "traffic.vehicles": n}, on_air=n / at_half / 2)
        for scheme, at_half in (("zks", 100), ("ecdsa", 150))
        for n in (10, 40)
    ]
    for scheme, trusted in (("zks", 30), ("ecdsa", 0)):
        runs.append(losing({"security.scheme": scheme, "attack.kind": "forge"}))
        runs[-1].summary |= {"forgeries_received": 40, "forgeries_accepted": trusted}
    analysis = analyse(write_folder(tmp_path / "out", runs))
    _, traffic, forgery = zks_pqc.PAPER.answer(analysis).sentences
    assert {"20", "30"} < set(traffic.split()) and "75%" in forgery
    [ranking] = opening(analysis)
    assert len(ranking.chart.figure.axes) == 1  # the attack ran at one density


def test_the_key_chooses_a_paper_and_a_files_name_does_not(tmp_path):
    own = tmp_path / "paper.toml"
    own.write_text('preset = "paper"')
    assert (open_experiment("paper").paper, open_experiment(own).paper) == (
        "goncalves-leithardt",
        None,
    )
    own.write_text('preset = "rural"\nPaper = "ZKS-PQC"')
    assert open_experiment(own).paper == "zks-pqc"
    own.write_text('preset = "rural"\npaper = "zks"')
    with pytest.raises(pqv2x.InputError, match=r"line 2.*zks-pqc"):
        open_experiment(own)


@pytest.mark.parametrize(
    ("name", "inputs", "paper"),
    [
        ("paper-omnetpp", {"/maps/erlangen.sumocfg": ""}, goncalves_leithardt.PAPER),
        ("zks-paper", {}, zks_pqc.PAPER),
        ("paper", {"/home/me/paper.toml": ""}, None),
    ],
)
def test_an_old_folder_has_a_paper_only_if_it_came_from_the_preset(tmp_path, name, inputs, paper):
    path = write_folder(tmp_path, [losing({})], None, name, inputs=inputs) / "manifest.json"
    manifest = json.loads(path.read_text())
    del manifest["paper"]
    path.write_text(json.dumps(manifest))
    assert papers.of(analyse(tmp_path)) is paper


def test_a_study_is_set_beside_the_paper_only_in_what_it_ran(tmp_path):
    [comparison] = goncalves_leithardt.exhibits(Study.read(write_folder(tmp_path, key_exchanges())))
    assert [row[1:] for row in comparison.grid.rows] == [
        ("15 of 65", "3 of 50"),
        ("41 of 65", "4 of 50"),
        ("9.87 to 11 s", "250 ms"),
    ]


def test_the_papers_figure_has_its_own_times_for_that_place_beside_ours(tmp_path):
    run = handshakes("ML-KEM-512", "immediate", [0.001] * 3, 0.0002)
    run.settings["device.profile"] = "i5-8400"
    work = {"algorithm": "ML-KEM-512", "operation": "encapsulate", "times_charged": 1}
    run.tables["operations"] = [
        work | {"charged_time": 50e-6, "host_time": host_s} for host_s in (20e-6, 30e-6, 1.0)
    ]
    study = Study.read(write_folder(tmp_path / "out", [run]))
    _, figure = goncalves_leithardt.exhibits(study)
    assert figure.name == "paper-figure-6"
    assert figure.grid.rows == [["Kyber-512", "encapsulate", "64", "50", "30"]]
    drawn = [x for line in figure.chart.figure.axes[0].lines for x in line.get_xdata() if x == x]
    assert drawn == pytest.approx([50, 63.98, 30], rel=1e-3)
