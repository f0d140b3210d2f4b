"""Times whole processes, alone or in pairs. Needs Linux."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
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
        process = subprocess.Popen(
            command,
            stdout=output,
            stderr=output,
            env={**os.environ, **variables},
            preexec_fn=lambda: os.sched_setaffinity(0, CORES[-cores:]),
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
    """A shared machine's speed wanders, so each other run is set against ours before and after."""
    timings, ratios = [ours()], []
    for _ in range(rounds):
        between = other()
        timings.append(ours())
        ratios.append(statistics.fmean(each.cpu_s for each in timings[-2:]) / between.cpu_s)
    return Paired(median(timings), ratios)
