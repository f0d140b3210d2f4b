"""Drives the real command, for the tests of sweeps."""

import csv
import subprocess
import sys
import time

import psutil

COMMAND = (sys.executable, "-m", "pqv2x")
TINY = ("free-space", "--set", "traffic.vehicles=4", "--set", "duration=1", "--no-report")

# A plugin that makes some seeds misbehave in whichever process performs them.
SABOTAGE = """
import os, signal, subprocess, sys, time
from pathlib import Path
from pqv2x.engines import embedded

simulate = embedded.run

def run(settings, *rest):
{body}
    return simulate(settings, *rest)

embedded.run = run
"""


def sabotage(folder, *lines):
    path = folder / "sabotage.py"
    path.write_text(SABOTAGE.format(body="\n".join(f"    {line}" for line in lines)))
    return path


def pqv2x_command(*arguments, **options):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, text=True, **options
    )


def start(*arguments):
    return subprocess.Popen([*COMMAND, *map(str, arguments)], stderr=subprocess.PIPE, text=True)


def seeds(count):
    return "--set", f"seed={','.join(map(str, range(1, count + 1)))}"


def rows(folder):
    with (folder / "runs.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def stored_runs(folder):
    """Each stored run, with a stamp that changes if it is performed again."""
    return {path.parent.name: path.stat().st_mtime_ns for path in folder.glob("runs/*/run.json")}


def wait_until(condition, timeout_s=120):
    deadline = time.monotonic() + timeout_s
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
