"""Sweeps of real, tiny runs: what is stored, reused and left behind when things go wrong."""

import errno
import os
import signal

import pandas as pd
import pqv2x
import psutil
import pytest
from pqv2x.experiment import plan
from pqv2x.results.integrity import read_manifest
from sweep_support import (
    TINY,
    is_gone,
    pqv2x_command,
    rows,
    sabotage,
    seeds,
    start,
    stored_runs,
    wait_until,
)

SMALL = {"traffic.vehicles": 4, "duration": 1}
QUIET = {"report": False, "progress": False}


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    out = tmp_path_factory.mktemp("undisturbed")
    return pqv2x.run("free-space", SMALL | {"seed": range(1, 41)}, out=out, jobs=1, **QUIET)


def assert_same_tables(folder, other):
    ours, theirs = pqv2x.load(folder), pqv2x.load(other)
    for tables in (ours, theirs):
        del tables["operations"]["host_time"]
    for name, table in theirs.items():
        pd.testing.assert_frame_equal(ours[name], table)
    assert (folder / "runs.csv").read_bytes() == (other / "runs.csv").read_bytes()


def test_a_killed_parallel_sweep_resumes_to_the_serial_tables(undisturbed, tmp_path):
    arguments = ("run", *TINY, *seeds(40), "--jobs", 2, "--out", tmp_path)
    with start(*arguments) as sweep:
        wait_until(lambda: len(stored_runs(tmp_path)) >= 5)
        workers = psutil.Process(sweep.pid).children(recursive=True)
        sweep.kill()
    wait_until(lambda: all(map(is_gone, workers)), timeout_s=20)
    survivors = stored_runs(tmp_path)
    assert len(workers) >= 2 and len(survivors) < 40
    assert not read_manifest(tmp_path)["complete"]

    assert f"{len(survivors)} already stored" in pqv2x_command(*arguments, check=True).stderr
    assert survivors.items() <= stored_runs(tmp_path).items()
    assert_same_tables(tmp_path, undisturbed)
    assert len({row["fingerprint"] for row in rows(tmp_path)}) == 40


def test_a_run_alone_equals_its_twin_in_a_sweep(undisturbed, tmp_path):
    pqv2x.run("free-space", SMALL | {"seed": 40}, out=tmp_path, **QUIET)
    assert rows(tmp_path) == rows(undisturbed)[-1:]


def test_failures_and_crashes_do_not_stop_the_rest(undisturbed, tmp_path):
    plugin = sabotage(
        tmp_path,
        "if settings.seed == 1: os.kill(os.getpid(), signal.SIGSEGV)",
        "if settings.seed == 2: 1 / 0",
    )
    out = tmp_path / "out"
    done = pqv2x_command("run", *TINY, *seeds(3), "--jobs", 1, "--plugin", plugin, "--out", out)
    assert done.returncode == 1
    assert "2 of 3 runs failed" in done.stderr
    assert [row["fingerprint"] for row in rows(out)] == [rows(undisturbed)[2]["fingerprint"]]
    crash, fault = read_manifest(out)["failed"].values()
    assert (crash["label"], "Segmentation" in crash["error"]) == ("seed=1", True)
    assert "ZeroDivisionError" in fault["error"] and "sabotage.py" in fault["error"]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_ending_the_command_ends_workers_and_their_children(tmp_path, ending):
    started = tmp_path / "started"
    plugin = sabotage(
        tmp_path,
        "child = subprocess.Popen(['sleep', '600'])",
        f"Path({str(started)!r}).touch()",
        "sum(range(10**15))",  # one long call, in which Python handles no signal
    )
    out = tmp_path / "out"
    with start("run", *TINY, *seeds(2), "--jobs", 1, "--plugin", plugin, "--out", out) as sweep:
        wait_until(started.exists)
        family = psutil.Process(sweep.pid).children(recursive=True)
        sweep.send_signal(ending)
        assert "Traceback" not in sweep.stderr.read()
    assert len(family) == 3  # with the worker's watchdog
    wait_until(lambda: all(map(is_gone, family)), timeout_s=20)
    assert sweep.returncode == (-ending if ending == signal.SIGKILL else 130)


def test_a_full_disk_stops_the_sweep_and_loses_nothing(undisturbed, tmp_path, monkeypatch):
    def fill_after_two(_):
        if len(stored_runs(tmp_path)) == 2:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    settings = SMALL | {"seed": range(1, 5)}
    with monkeypatch.context() as patch, pytest.raises(pqv2x.RunError, match="disk is full"):
        patch.setattr(os, "fsync", fill_after_two)
        pqv2x.run("free-space", settings, out=tmp_path, jobs=1, **QUIET)
    survivors = stored_runs(tmp_path)
    pqv2x.run("free-space", settings, out=tmp_path, jobs=1, **QUIET)
    assert len(survivors) == 2 and survivors.items() <= stored_runs(tmp_path).items()
    assert rows(tmp_path) == rows(undisturbed)[:4]


def test_changed_code_profiles_and_plugins_are_never_reused(tmp_path, monkeypatch):
    profile, plugin, out = tmp_path / "unit.toml", tmp_path / "plugin.py", tmp_path / "out"
    unit = 'format = 1\nname = "unit"\ncosts.ECDSA-P256.verify.mean_us = {}\n'

    def runs_after_repeat():
        settings = SMALL | {"device.profile": profile}
        return len(
            stored_runs(pqv2x.run("free-space", settings, out=out, plugins=[plugin], **QUIET))
        )

    profile.write_text(unit.format(100))
    plugin.write_text("# one")
    assert (runs_after_repeat(), runs_after_repeat()) == (1, 1)
    profile.write_text(unit.format(200))
    assert runs_after_repeat() == 2
    plugin.write_text("# two")
    assert runs_after_repeat() == 3
    edited = plan.versions() | {"source": "edited"}
    monkeypatch.setattr(plan, "versions", lambda: edited)
    assert runs_after_repeat() == 4
    assert len(rows(out)) == 1
    assert set(read_manifest(out)["inputs"]) >= {profile.name, plugin.name}


def test_an_input_that_changes_during_a_run_fails_it(tmp_path):
    plugin = sabotage(tmp_path, "Path(__file__).write_text('# edited')")
    done = pqv2x_command("run", *TINY, "--plugin", plugin, "--out", tmp_path / "out")
    assert (done.returncode, stored_runs(tmp_path / "out")) == (1, {})
    assert "sabotage.py changed during the sweep" in done.stderr


def test_two_sweeps_into_one_folder_perform_each_run_once(undisturbed, tmp_path):
    arguments = ("run", *TINY, *seeds(3), "--jobs", 1, "--out", tmp_path)
    with start(*arguments) as first, start(*arguments) as second:
        said = first.stderr.read() + second.stderr.read()
    assert (first.returncode, second.returncode, said.count("3 already stored")) == (0, 0, 1)
    assert rows(tmp_path) == rows(undisturbed)[:3]


SIZED = """
from pqv2x.protocols import PROTOCOLS, register_protocol
{at_top}

@register_protocol
class Sized(PROTOCOLS.find("awareness").code):
    name = "sized"

    def __init__(self, *given, **more):
        {inside}
        print("bytes:", sizes.BYTES)
        super().__init__(*given, **more)
"""


@pytest.mark.parametrize(
    ("at_top", "inside"),
    [
        ("import sizes", ""),
        ("", "import sizes"),
        ("import importlib; sizes = importlib.import_module('si' + 'zes')", ""),
    ],
)
def test_an_edit_of_a_module_that_a_plugin_imports_gives_new_runs(tmp_path, capfd, at_top, inside):
    plugin, values = tmp_path / "sized.py", tmp_path / "package/values.py"
    plugin.write_text(SIZED.format(at_top=at_top, inside=inside))
    (tmp_path / "sizes.py").write_text("from package.values import BYTES")
    values.parent.mkdir()

    def repeat(seed=1):
        settings = SMALL | {"protocol.name": "sized", "seed": seed}
        out = pqv2x.run("free-space", settings, out=tmp_path / "out", plugins=[plugin], **QUIET)
        return len(stored_runs(out)), set(capfd.readouterr().out.split()) - {"bytes:"}

    for size, runs in ((100, 1), (200, 2)):
        values.write_text(f"BYTES = {size}")
        os.utime(values, (1e9, 1e9))  # Python takes the same size and second for the same source
        assert repeat() == (runs, {str(size)})
    (tmp_path / "unrelated.py").write_text("BYTES = 1")
    assert repeat() == (2, set())
    assert repeat(seed=[1, 2]) == (3, {"200"})
