"""A result folder holds no absolute path, and does not depend on where it or its inputs are."""

import gzip
import shutil
import sys
from pathlib import Path
from xml.etree import ElementTree

import pqv2x
import pytest
from leak_search import files_with
from pqv2x import traffic
from pqv2x.cli import folders
from pqv2x.engines.veins.installation import find_installation
from pqv2x.results.integrity import read_manifest
from pqv2x.results.paths import portable_names, without_paths
from pqv2x.settings import RunSettings
from sweep_support import pqv2x_command, rows, sabotage, stored_runs
from veins_support import needs_veins

CHECKOUT = Path(__file__).parents[2]
STUDY = """
scenario = "city/rural.sumocfg"
preset = "free-space"
duration = 3
seed = [1, 2]
device.profile = "unit.toml"
output.pcap = true
security.encoding = "etsi"
"""
OUTPUTS = '<tripinfo-output value="trips.xml"/><fcd-output value="fcd.xml.gz"/><step'


def make_study(folder):
    """A scenario with outputs of its own, a device profile and an experiment file."""
    config = traffic.input_files(RunSettings(scenario="rural"))[0]
    own = shutil.copytree(config.parent, folder / "city") / config.name
    own.write_text(own.read_text().replace("<step", OUTPUTS))
    shutil.copy(CHECKOUT / "tests/released/9778ca7/unit.toml", folder)
    (folder / "study.toml").write_text(STUDY)
    return folder


@pytest.fixture(params=["zelda", "Zelda O'Quill, R&D 100%"])
def home(request, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / request.param))
    return tmp_path / request.param


def leaks(folder, tmp_path):
    words = ("elda", "Quill", "dissertation", tmp_path.name, str(CHECKOUT), sys.base_prefix)
    return files_with(folder, *words)


def test_no_file_names_its_place_and_a_moved_study_resumes(home, tmp_path):
    study, report = make_study(home / "dissertation"), home.name == "zelda"
    out = pqv2x.run(study / "study.toml", out=study / "out", jobs=1, report=report)
    folders.export(out)
    assert leaks(out, tmp_path) == {}
    assert (rows(out)[0]["scenario"], rows(out)[0]["device.profile"]) == (
        "rural.sumocfg",
        "unit.toml",
    )
    positions = next(out.glob("runs/*/simulator/fcd.xml.gz"))
    assert (
        ElementTree.fromstring(gzip.decompress(positions.read_bytes())).find("*/vehicle")
        is not None
    )

    moved = study.rename(tmp_path / "elsewhere")
    before = stored_runs(moved / "out")
    pqv2x.run(moved / "study.toml", out=moved / "out", jobs=1, report=False)
    assert stored_runs(moved / "out") == before and not (moved / "out/earlier").exists()


def test_failures_name_files_in_full_only_on_the_terminal(home, tmp_path):
    study = make_study(home / "dissertation")
    plugin = sabotage(
        study, "if settings.seed == 1: open(__file__ + '.missing')", "1 / (settings.seed - 2)"
    )
    arguments = ("--set", "seed=1,2,3", "--plugin", plugin, "--no-report", "--jobs", 1)
    (study / "city/rural.rou.xml").write_text(
        '<routes><vehicle id="v" depart="0" route="r"/></routes>'
    )
    done = pqv2x_command("run", study / "study.toml", *arguments, "--out", study / "out")
    assert done.returncode == 1 and f"{plugin}.missing" in done.stderr
    missing, fault, _ = read_manifest(study / "out")["failed"].values()
    assert "sabotage.py.missing" in missing["error"] and '"sabotage.py"' in fault["traceback"]
    assert list((study / "out").glob("failed/*/simulator/pqv2x-sumo.log"))
    assert leaks(study / "out", tmp_path) == {}


def test_scenarios_with_one_name_stay_apart_in_a_search(tmp_path):
    paths = [make_study(tmp_path / name) / "city/rural.sumocfg" for name in ("am", "pm")]
    settings = {"scenario": paths, "duration": 2, "security.backend": "modelled"}
    settings |= {"device.profile": "ideal"}
    out = pqv2x.capacity(
        "highway",
        settings,
        over="device.cores",
        out=tmp_path / "out",
        jobs=1,
        max_seeds=4,
        width=1,
        report=False,
    )
    names = {"am/city/rural.sumocfg", "pm/city/rural.sumocfg"}
    assert {row["scenario"] for row in rows(out)} == names
    assert leaks(out, tmp_path) == {}


def test_a_name_has_as_few_folders_as_tell_it_apart(monkeypatch):
    monkeypatch.setenv("HOME", "/home/zelda")
    expected = {
        "/home/zelda/maps/alone.sumocfg": "alone.sumocfg",
        "/home/zelda/run.sumocfg": "~/run.sumocfg",
        "/srv/maps/run.sumocfg": "maps/run.sumocfg",
        "/home/zelda/unit.toml": "unit.toml",
        "/home/zelda/old/unit.toml": "old/unit.toml",
        "/home/zelda/default": "./default",
    }
    assert portable_names([*expected, "highway", 3, None]) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("In '{0}/a.xml', line 3.", "In 'a.xml', line 3."),
        ('value="{0}/a.xml,{0}/gone/b.xml"', 'value="a.xml,b.xml"'),
        ("-n {0}/src;{0}/veins", "-n src;veins"),
        ("It is in {0}/My Maps/a.xml and/or b.xml.", "It is in a.xml and/or b.xml."),
        (r'keyFile = "{0}/M\xc3\xbc ller/a.keys"', 'keyFile = "a.keys"'),
        ("{0}/M%C3%BC ller/a.xml", "a.xml"),
        ("../../..{0}/a.xml", "a.xml"),
        ("Not in {0}.", "Not in .."),
        ("</tmp/> http://sumo.dlr.de/tmp/x maps/tmp/a ./tmp/a 5 m/s", None),
    ],
)
def test_only_absolute_paths_are_cut(tmp_path, text, expected):
    for name in ("My Maps", "Mü ller"):
        (tmp_path / name).mkdir()
    assert without_paths(text.format(tmp_path)) == (expected or text)


def test_the_search_for_leaks_finds_one_in_every_format(tmp_path):
    import numpy as np
    import pandas as pd
    from matplotlib.figure import Figure

    pd.DataFrame({"a": ["zelda" * 9]}).to_parquet(tmp_path / "a.parquet", compression="zstd")
    np.savez_compressed(tmp_path / "a.npz", name="zelda")
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"zelda" * 99))
    for kind in ("pdf", "png"):
        Figure().savefig(tmp_path / f"a.{kind}", metadata={"Title": "zelda"})
    assert set(files_with(tmp_path, "zelda")) == {path.name for path in tmp_path.iterdir()}


def test_an_old_folders_paths_reach_no_new_report_or_export(tmp_path):
    folder = shutil.copytree(CHECKOUT / "tests/released/9778ca7/results", tmp_path / "old")
    stored = pqv2x.load(folder, ())["runs"]["device.profile"][0]
    assert stored.startswith("/")
    folders.report(folder)
    folders.export(folder)
    old = ("runs", "manifest.json")
    assert [name for name in files_with(folder, stored) if not name.startswith(old)] == []


@needs_veins
def test_omnetpps_files_name_no_place(tmp_path):
    study = make_study(tmp_path / "Zelda Quill/dissertation")
    out = pqv2x.run(
        study / "study.toml", {"seed": 1}, engine="veins", out=study / "out", report=False
    )
    left = {path.name for path in out.glob("runs/*/simulator/*")}
    assert left >= {"run.ini", "settings.json", "omnetpp.log", "omnetpp.sca", "trips.xml"}
    assert leaks(out, tmp_path) == {}
    assert files_with(out, str(find_installation().veins_root), "/.cache/") == {}
