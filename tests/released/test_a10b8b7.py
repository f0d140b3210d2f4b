"""What the manual of a10b8b7 showed keeps working, and what that release stored opens whole.

a10b8b7/ holds programs and plugins from that manual, two experiment files, and their result
folders without the simulator's files. Never edit it. Each program makes its own assertions.
"""

import json
import os
import runpy
import shutil
import sys
from pathlib import Path

import pandas as pd
import pqv2x
import pytest
from sweep_support import pqv2x_command

RELEASED = Path(__file__).with_name("a10b8b7")
QUIET = {"jobs": 1, "report": False, "progress": False}
DELIVERS = "pdr > 0.5 and verified_pdr > 0"

# Each plugin's settings, and what must hold of its run.
PLUGINS = {
    "compact_ca": ({"security.scheme": "compact-ca"}, DELIVERS),
    "chained": (
        {"security.scheme": "chained", "plugin.chained.signed_every": 5},
        f"{DELIVERS} and `plugin.chained.signed_every` == 5",
    ),
    "policy": (
        {
            "security.scheme": "adaptive",
            "security.policy": "cautious",
            "plugin.cautious.busy_above": 0.1,
        },
        DELIVERS,
    ),
    "revocation_list": (
        {"protocol.name": "revocation", "plugin.revocation.entries": 10},
        "list_holders > 0.5",
    ),
    "false_certificates": (
        {"attack.kind": "false-certificates", "plugin.false-certificates.burst": 2},
        "forgeries_received > 0 and forgeries_accepted == 0",
    ),
    "haetae": (
        {"security.scheme": "pqc", "security.signature": "HAETAE-120"},
        f"{DELIVERS} and modelled_algorithms == 'HAETAE-120'",
    ),
    "own_algorithm": ({"security.scheme": "pqc", "security.signature": "Mine"}, DELIVERS),
}


@pytest.fixture
def copy(tmp_path, monkeypatch):
    """Work in a copy of the release's files, with this environment's `pqv2x` on the path."""
    monkeypatch.chdir(shutil.copytree(RELEASED, tmp_path / "copy"))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


@pytest.mark.parametrize("program", ["stored", "api", "stepped", "learning", "wire_client"])
def test_a_program_from_the_manual_runs(program, copy):
    runpy.run_path(f"programs/{program}.py")


@pytest.mark.parametrize("plugin", PLUGINS)
def test_a_plugin_from_the_manual_runs(plugin, tmp_path):
    settings, condition = PLUGINS[plugin]
    small = {"traffic.vehicles": 4, "traffic.length": 300, "duration": 3}
    plugins = [RELEASED / f"plugins/{plugin}.py"]
    pqv2x.run("highway", small | settings, plugins=plugins, out=tmp_path, **QUIET)
    assert len(pqv2x.load(tmp_path, [])["runs"].query(condition)) == 1


def test_an_experiment_file_runs(tmp_path):
    runs = pqv2x.load(pqv2x.run(RELEASED / "study.toml", out=tmp_path, **QUIET), [])["runs"]
    assert runs["security.scheme"].tolist() == ["anchor-hybrid", "ecdsa"]
    assert (runs["pdr"] > 0.5).all()


def test_a_stored_capture_verifies():
    (capture,) = RELEASED.glob("results/runs/*/air.pcapng")
    found = json.loads(pqv2x_command("inspect", "--json", capture, check=True).stdout)
    assert (found["frames"], found["signed"], found["verified"]) == (174, 174, 174)


def test_a_stored_trace_exports(copy):
    pqv2x_command("export", "results", check=True)
    assert len(pd.read_csv("results/csv/receptions.csv")) == 1710


def test_a_stored_search_reports_the_same_capacity(copy):
    Path("capacity/verdict.csv").unlink()
    pqv2x_command("report", "capacity", check=True)
    verdict = pd.read_csv("capacity/verdict.csv").iloc[0]
    assert verdict[["status", "last_met", "first_missed"]].tolist() == ["interpolated", 5, 6]
    assert Path("capacity/report.html").stat().st_size > 0
