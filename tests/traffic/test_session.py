import contextlib
import errno
import os
import subprocess
import sys
import time

import psutil
import pytest
import traci
from pqv2x.errors import RunError
from pqv2x.seam import Joined
from pqv2x.traffic import SUMO_VERSION, loopback, open_traffic, prepare
from pqv2x.traffic.session import open_session, reserved_port, start_sumo
from sumo_samples import comparable, of_kind, play, settings_for
from veins_support import eventually, listeners


def our_sumos():
    return [child for child in psutil.Process().children() if child.name() == "sumo"]


def run_python(script, folder, **keys):
    prelude = (
        "import sys, pathlib; from pqv2x.traffic import *; from pqv2x.settings import RunSettings\n"
        "from pqv2x.traffic.session import reserved_port, start_sumo\n"
        "settings = resolve(RunSettings(scenario='urban'))\n"
        "scenario = prepare(settings, pathlib.Path(sys.argv[1]))\n"
    )
    command = [sys.executable, "-u", "-c", prelude + script, folder]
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


def test_a_refusal_is_recognised_in_this_process_and_beside_it(tmp_path):
    first, second = (prepare(settings_for("rural"), tmp_path / name) for name in "ab")
    with open_session(first) as one, open_session(second) as other:
        for session in (one, other):
            with pytest.raises(session.refusal):
                session.sumo.vehicle.getSpeed("nobody")


def test_sumo_listens_on_loopback_only(tmp_path):
    scenario = prepare(settings_for("rural"), tmp_path)
    with reserved_port() as port, start_sumo(scenario, port) as child:
        sumo = psutil.Process(child.pid)
        eventually(lambda: sumo.name() == "sumo" and sumo.status() == psutil.STATUS_SLEEPING)
        assert listeners(sumo) == {("sumo", "127.0.0.1")}
        client = traci.connect(port, numRetries=0, host="127.0.0.1", proc=child)
        assert client.getVersion()[1] == f"SUMO {SUMO_VERSION}"
        client.close()
    assert child.returncode == 0


def test_a_bind_that_escapes_the_filter_fails():
    # Python asks for its sockets with a flag that SUMO does not use.
    script = "import socket, sys; socket.create_server(('', int(sys.argv[-1])))"
    with reserved_port() as port:
        server = [sys.executable, "-c", script, "--remote-port", str(port)]
        ended = subprocess.run(
            [sys.executable, "-I", loopback.__file__, *server], capture_output=True
        )
    assert ended.returncode == 1 and f"[Errno {errno.EADDRINUSE}]".encode() in ended.stderr


def test_sumo_does_not_start_where_its_port_cannot_be_confined(tmp_path):
    script = (
        "import ctypes; ctypes.CDLL(None).personality(8)\n"  # children now see a 32-bit machine
        "with open_traffic(settings, scenario, use_libsumo=False): print('started')"
    )
    output, errors = run_python(script, tmp_path, stderr=subprocess.PIPE).communicate()
    assert not output and "RunError" in errors and "loopback" in errors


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
    script = "with reserved_port() as port: print(start_sumo(scenario, port).pid); input()"
    with run_python(script, tmp_path, stdin=subprocess.PIPE) as parent:
        sumo = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    deadline = time.monotonic() + 10
    with contextlib.suppress(psutil.NoSuchProcess):
        while sumo.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.02)
