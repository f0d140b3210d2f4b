"""Times whole processes, alone or in pairs. Needs Linux."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

PQV2X = Path(sys.executable).with_name("pqv2x")
CORES = sorted(os.sched_getaffinity(0))
MIB = 2**20


class Timing(NamedTuple):
    wall_s: float
    cpu_s: float
    peak_bytes: float = 0


class Paired(NamedTuple):
    ours: Timing
    """The median."""
    cpu_ratios: list[float]
    """Our CPU time over the other's, for each round."""

    @property
    def cpu_ratio(self) -> float:
        return statistics.median(self.cpu_ratios)


def timed(
    command: Sequence[str | Path], cores: int = 1, variables: Mapping[str, str] = {}
) -> tuple[Timing, str]:
    """The CPU time includes that of the command's own child processes. Also returns its output."""
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        pinned = ["taskset", "--cpu-list", ",".join(map(str, CORES[-cores:])), *command]
        process = subprocess.Popen(
            pinned, stdout=output, stderr=output, env={**os.environ, **variables}
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall_s = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        printed = output.read()
    if process.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{printed}")
    return Timing(wall_s, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024), printed


def median(timings: Sequence[Timing]) -> Timing:
    return sorted(timings, key=lambda timing: timing.cpu_s)[len(timings) // 2]


def paired(rounds: int, ours: Callable[[], Timing], other: Callable[[], Timing]) -> Paired:
    """Runs both at once, so that they take turns on one core.

    A shared machine's speed wanders by a tenth within seconds, which hides a small difference
    between runs that follow each other. Runs that take turns meet the same speeds.
    """
    timings, ratios = [], []
    with ThreadPoolExecutor(1) as beside:
        for _ in range(rounds):
            others = beside.submit(other)
            timings.append(ours())
            ratios.append(timings[-1].cpu_s / others.result().cpu_s)
    return Paired(median(timings), ratios)
