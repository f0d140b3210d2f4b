import contextlib
import os
import socket
import subprocess
import sys
import time

import psutil
import pytest
from pqv2x.errors import RunError
from pqv2x.seam import Joined
from pqv2x.traffic import open_traffic, prepare, session
from sumo_samples import comparable, of_kind, play, settings_for


def our_sumos():
    return [child for child in psutil.Process().children() if child.name() == "sumo"]


def run_python(script, folder, **keys):
    prelude = (
        "import sys, pathlib; from pqv2x.traffic import *; from pqv2x.settings import RunSettings\n"
        "settings = resolve(RunSettings(scenario='urban'))\n"
        "scenario = prepare(settings, pathlib.Path(sys.argv[1]))\n"
    )
    command = [sys.executable, "-c", prelude + script, folder]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **keys)


def test_another_sumo_on_path_or_in_sumo_home_is_ignored(tmp_path, monkeypatch):
    other = tmp_path / "bin" / "sumo"
    other.parent.mkdir()
    other.write_text("#!/bin/sh\nexit 1\n")
    other.chmod(0o755)
    monkeypatch.setenv("PATH", str(other.parent))
    monkeypatch.setenv("SUMO_HOME", str(tmp_path))
    for use_libsumo in (True, False):
        events = play(settings_for("rural", duration=1), tmp_path, use_libsumo=use_libsumo)
        assert of_kind(Joined, events)
    assert os.environ["SUMO_HOME"] == str(tmp_path)


def test_without_libsumo_traci_is_used(tmp_path):
    script = (
        "sys.modules['libsumo'] = None\n"
        "with open_traffic(settings, scenario) as traffic: print(traffic.step()[0].name)"
    )
    assert run_python(script, tmp_path).communicate()[0] == "car.0\n"


@pytest.mark.parametrize("first", ["", "import libsumo\n"])
def test_a_users_own_import_of_libsumo_gets_all_of_it(first, tmp_path):
    script = (
        f"{first}with open_traffic(settings, scenario) as traffic:\n"
        "    traffic.step(); import libsumo; traffic.step()\n"
        "    print(libsumo.isLibsumo(), libsumo.vehicle.isStopped('car.0'))"
    )
    assert run_python(script, tmp_path).communicate()[0] == "True False\n"


def test_resolving_and_preparing_load_no_sumo_client(tmp_path):
    script = "print({'libsumo', 'traci', 'sumolib'} & set(sys.modules))"
    assert run_python(script, tmp_path).communicate()[0] == "set()\n"


def test_three_runs_at_once_share_nothing(tmp_path):
    settings = settings_for("urban")
    with contextlib.ExitStack() as stack:
        runs = [
            stack.enter_context(open_traffic(settings, prepare(settings, tmp_path / name)))
            for name in "abc"
        ]
        for _ in range(10):
            first, second, third = (comparable(traffic.step()) for traffic in runs)
            assert first == second == third
    assert not our_sumos()


def test_a_taken_port_is_not_an_error(tmp_path, monkeypatch):
    ports = [session.free_port()]
    with socket.socket() as taken:
        taken.bind(("127.0.0.1", 0))
        ports.append(taken.getsockname()[1])
        monkeypatch.setattr(session, "free_port", ports.pop)
        assert play(settings_for("rural", duration=1), tmp_path, use_libsumo=False)
    assert not ports


def test_an_interrupt_stops_sumo(tmp_path):
    settings = settings_for("rural")
    traffic = open_traffic(settings, prepare(settings, tmp_path), use_libsumo=False)
    with pytest.raises(KeyboardInterrupt), traffic:
        (sumo,) = our_sumos()
        raise KeyboardInterrupt
    assert not sumo.is_running()


def test_a_killed_sumo_is_named(tmp_path):
    settings = settings_for("rural")
    opened = open_traffic(settings, prepare(settings, tmp_path), use_libsumo=False)
    with pytest.raises(RunError, match=r"SUMO stopped: .* signal 9"), opened as traffic:
        (sumo,) = our_sumos()
        sumo.kill()
        traffic.step()


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's parent-death signal")
def test_sumo_dies_with_us_even_while_it_waits_for_a_client(tmp_path):
    script = "print(start_sumo(scenario, free_port()).pid, flush=True); input()"
    with run_python(script, tmp_path, stdin=subprocess.PIPE) as parent:
        sumo = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    deadline = time.monotonic() + 10
    with contextlib.suppress(psutil.NoSuchProcess):
        while sumo.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.02)
