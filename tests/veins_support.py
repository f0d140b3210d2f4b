"""A real service for tests, and the mark for those that need OMNeT++ and Veins."""

import contextlib
import csv
import shlex
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from pqv2x.bundled import OMNETPP_PROJECT
from pqv2x.engines.veins.installation import find_installation, require_installation
from pqv2x.engines.veins.model import compiled_model
from pqv2x.traffic import sumo_binary

PQV2X = str(Path(sys.executable).with_name("pqv2x"))

_found = find_installation()
needs_veins = pytest.mark.skipif(
    bool(_found.omnetpp_problem or _found.veins_problem),
    reason="needs OMNeT++ 6 and Veins 5.3; see `pqv2x doctor`",
)
needs_inet = pytest.mark.skipif(
    bool(_found.omnetpp_problem or _found.veins_problem or _found.inet_problem),
    reason="needs OMNeT++ 6, Veins 5.3 and INET 4.5; see `pqv2x doctor`",
)


@contextlib.contextmanager
def serving(*options):
    """Yields `pqv2x serve` on a free loopback port, and its address."""
    command = [PQV2X, "serve", "--listen", "tcp://127.0.0.1:0", *map(str, options)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as service:
        try:
            yield service, service.stdout.readline().split()[-1]
        finally:
            service.kill()


def nix_prefix(workspace, **variables):
    program = [sys.executable, str(Path(__file__).with_name("nix_prefix.py")), str(workspace)]
    return shlex.join([*program, *(f"{name}={value}" for name, value in variables.items()), "-c"])


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result


def is_running(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def listeners(process):
    """The name and address of each listener, TCP or UDP, in a process and its descendants."""
    found = set()
    with contextlib.suppress(psutil.NoSuchProcess):
        for member in (process, *process.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                waiting = (each for each in member.net_connections() if not each.raddr)
                found |= {(member.name(), each.laddr.ip) for each in waiting}
    return found


def listeners_during(command):
    """Every listener that a command's processes are seen to have while it runs."""
    seen = set()
    with psutil.Popen(command) as process:
        while process.poll() is None:
            seen |= listeners(process)
            time.sleep(0.005)
    assert process.returncode == 0
    return seen


def project_command(config, folder, *options):
    """Runs a configuration of the hand-written omnetpp.ini, with its results in `folder`."""
    found = require_installation()
    model = compiled_model(found)
    ned_path = f"{model}/src;{model}/example;{found.veins_root}/src/veins"
    words = ["opp_run_release", "-u", "Cmdenv", "-c", config, "-l", f"{model}/out/pqv2x"]
    words += ["-n", ned_path, f"--result-dir={folder}", f'--*.manager.command="{sumo_binary()}"']
    return found.command(OMNETPP_PROJECT / "simulations", [*words, *options])


def run_project(config, folder, *options):
    subprocess.run(project_command(config, folder, *options), check=True)


def recorded_by_omnetpp(folder):
    """A run's scalars and vectors by name, as `opp_scavetool` exports them."""
    words = ["opp_scavetool", "export", "-F", "CSV-R", "-o", "-", "omnetpp.sca", "omnetpp.vec"]
    command = require_installation().command(folder, words)
    exported = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    rows = list(csv.DictReader(exported.splitlines()))
    scalars = {row["name"]: float(row["value"]) for row in rows if row["type"] == "scalar"}
    vectors = {
        row["name"]: [*map(float, row["vecvalue"].split())]
        for row in rows
        if row["type"] == "vector"
    }
    return scalars, vectors
