import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from pqv2x import traffic
from pqv2x.cli import main
from pqv2x.results.integrity import read_manifest
from pqv2x.settings import RunSettings
from sweep_support import TINY, pqv2x_command, rows


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    """The command in this process, which saves a start for each case."""

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["pqv2x", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit_:
            main()
        return exit_.value.code, *capsys.readouterr()

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    return command


@pytest.fixture
def city(tmp_path):
    config = traffic.input_files(RunSettings(scenario="rural"))[0]
    shutil.copytree(config.parent, tmp_path / "city")
    return (tmp_path / "city" / config.name).rename(tmp_path / "city" / "=Köln [b].sumo.cfg")


@pytest.mark.parametrize(
    ("arguments", "parts"),
    [
        (["run", "rurl"], ["'rurl'", "'rural'"]),
        (["run", "--set", "security.shceme=pqc"], ["shceme", "'security.scheme'"]),
        (["run", "--set", "security.kem=ML-KEM-769"], ["ML-KEM-769", "ML-KEM-768"]),
        (["run", "--set", "seed"], ["KEY=VALUE"]),
        (["run", "--set", "seed=1,x"], ["--set seed", "'x'", "integer"]),
        (["run", "--engine", "vein"], ["'veins'"]),
        (["run", "--plugin", "gone.py"], ["gone.py"]),
        (["run", "rural", "--jobs", "0"], ["--jobs"]),
        (["run", "rural", "--gui", "--set", "seed=1,2"], ["--gui shows one run"]),
        (["run", "rural", "--gui"], ["--gui needs --engine veins"]),
        (["run", "rural", "--out", "/dev/null"], ["/dev/null"]),
        (["run", "gone\x1b[2J.toml"], ["gone\\x1b[2J.toml"]),
        (["report", "gone"], ["gone", "does not exist"]),
        (["report", "."], ["not a folder of pqv2x results"]),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(command, tmp_path, arguments, parts):
    status, out, err = command(*arguments)
    assert (status, out, len(err.splitlines()), list(tmp_path.iterdir())) == (2, "", 1, [])
    assert all(part in err for part in parts), err


def test_a_bare_configuration_gives_a_report_that_needs_only_its_folder(command, tmp_path, city):
    before = {path: path.read_bytes() for path in city.parent.iterdir()}
    status, out, _ = command("run", city, "--set", "duration=5")
    assert (status, out.splitlines()[-1]) == (0, "Report: results/=Köln [b]/report.html")
    assert {path: path.read_bytes() for path in city.parent.iterdir()} == before

    moved = (tmp_path / "results" / "=Köln [b]").rename(tmp_path / "moved")
    assert city.name in read_manifest(moved)["inputs"]
    shutil.rmtree(city.parent)
    (moved / "report.html").unlink()
    assert command("report", moved)[0] == 0
    assert "Köln" in (moved / "report.html").read_text(encoding="utf-8")


def test_a_broken_route_gives_sumos_complaint_and_no_result(command, tmp_path, city):
    routes = '<routes><vehicle id="v" depart="0"><route edges="nowhere"/></vehicle></routes>'
    city.with_name("rural.rou.xml").write_text(routes)
    status, _, err = command("run", city, "--out", "out", "--no-report")
    assert (status, "nowhere" in err) == (1, True)
    assert (rows(tmp_path / "out"), read_manifest(tmp_path / "out")["complete"]) == ([], False)


def test_a_single_run_without_a_report_loads_no_analysis_library(tmp_path):
    probe = (
        "import atexit, sys; from pqv2x.cli import main;"
        "heavy = {'pandas', 'scipy', 'matplotlib'};"
        "atexit.register(lambda: print(heavy & set(sys.modules))); main()"
    )
    arguments = ["run", *TINY, "--set", "security.backend=modelled"]
    out = subprocess.check_output(
        [sys.executable, "-c", probe, *arguments], cwd=tmp_path, text=True
    )
    assert out.splitlines()[-2:] == ["Results: results/free-space/runs.csv", "set()"]
    assert "cryptography was modelled" in out


def test_a_command_explains_its_arguments_and_asks_for_a_missing_one():
    assert "--jobs" in pqv2x_command("run", "--help", check=True).stdout
    assert pqv2x_command("inspect").returncode == 2


def test_help_lists_every_subcommand():
    listed = pqv2x_command("--help", check=True).stdout.partition("Commands:")[2].split()
    assert {"run", "report", "algorithms", "sizes", "bench", "serve", "doctor"} <= set(listed)


def test_an_ascii_terminal_gets_every_character_spelt_out(tmp_path, city):
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    options = {"env": os.environ | plain, "cwd": tmp_path, "check": True}
    settings = ("--set", "duration=3", "--set", "security.encoding=wave", "--no-report")
    city = city.rename(city.with_name("Köln.sumocfg"))
    city.with_name("rural.rou.xml").rename(city.with_name("straße.rou.xml"))
    city.write_text(city.read_text().replace("rural.rou", "straße.rou"), encoding="utf-8")
    assert "48 deg N" in pqv2x_command("run", city, *settings, "--out", "ö", **options).stdout
    assert rows(tmp_path / "ö")[0]["scenario"] == "Köln.sumocfg"
    assert "runs.csv: 1 row" in pqv2x_command("export", "ö", **options).stdout
    assert "report.html" in pqv2x_command("report", "ö", **options).stdout


def test_migrate_gives_the_budget_of_a_plugins_scheme_without_a_run(command, tmp_path):
    plugin = Path(__file__).parents[2] / "examples/compact_ca.py"
    chosen = ("--plugin", plugin, "--set", "security.signature=Falcon-512")
    status, out, _ = command("migrate", "us", "--budget-only", "--years", 1, *chosen)
    (row,) = (line.split() for line in out.splitlines() if line.startswith("compact-ca "))
    assert not status and not list(tmp_path.iterdir())
    assert row[1:5] == ["quantum-safe", "20", "21.5", "17.9"]  # 20 times 1074 B, and 897 B
