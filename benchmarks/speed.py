"""Times whole `pqv2x run --no-report` processes beside unmodified Veins, on one core each.

Needs Linux and a quiet machine. Exits with 1 if a row misses its floor.
"""

import argparse
import functools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
PQV2X = Path(sys.executable).with_name("pqv2x")
CORES = sorted(os.sched_getaffinity(0))
PAYLOAD_BYTES = 300
BEACONS = [f"protocol.payload={PAYLOAD_BYTES}", "protocol.rate=10", "radio.preset=veins"]
MIB = 2**20

# In a process of its own: a child inherits its parent's peak memory, which pandas would raise.
CRYPTO_SECONDS = "import sys, pqv2x; print(pqv2x.load(sys.argv[1])['operations'].host_time.sum())"


class Timing(NamedTuple):
    wall_s: float
    cpu_s: float
    peak_bytes: float = 0
    crypto_share: float = 0

    def __str__(self) -> str:
        return f"{self.wall_s:.2f} s (CPU {self.cpu_s:.2f})"


class Row(NamedTuple):
    work: str
    ours: Timing
    against: str
    result: str
    floor: str
    met: bool | None


def timed(command: Sequence[str | Path], cores: int = 1) -> tuple[Timing, str]:
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        process = subprocess.Popen(
            command,
            stdout=output,
            stderr=output,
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


def median(repeats: int, measure: Callable[[], Timing]) -> Timing:
    return sorted(measure() for _ in range(repeats))[repeats // 2]


def compare(
    rounds: int, fast: Callable[[], Timing], slow: Callable[[], Timing], runs_a_side: int
) -> tuple[Timing, Timing, float, str]:
    """The median round's two timings and their ratio, and that ratio with its range as text.

    A shared machine's speed wanders, so each slow run is set against the fast runs around it.
    """
    measured = []
    for _ in range(rounds):
        around = [fast() for _ in range(runs_a_side)]
        between = slow()
        around += [fast() for _ in range(runs_a_side)]
        mean = Timing(*map(statistics.fmean, zip(*around, strict=True)))
        measured.append((between.wall_s / mean.wall_s, mean, between))
    measured.sort()
    ratio, mean, between = measured[(rounds - 1) // 2]
    spread = f"{measured[0][0]:.3g} to {measured[-1][0]:.3g}"
    return mean, between, ratio, f"{ratio:.3g}× faster ({spread})"


def run_ours(experiment: str | Path, settings: Sequence[str], cores: int = 1) -> Timing:
    with tempfile.TemporaryDirectory() as out:
        options = [word for setting in settings for word in ("--set", setting)]
        options += ["--no-report", "--out", out, "--jobs", str(cores)]
        timing, _ = timed([PQV2X, "run", experiment, *options], cores)
        _, crypto_s = timed([sys.executable, "-c", CRYPTO_SECONDS, out])
    return timing._replace(crypto_share=float(crypto_s) / (cores * timing.wall_s))


def run_veins(scenario: Path, seconds: int) -> Timing:
    options = ["--payload", str(PAYLOAD_BYTES), "--seconds", str(seconds)]
    _, printed = timed([sys.executable, HERE / "stock_veins.py", scenario, *options])
    figures = json.loads(printed.splitlines()[-1])
    return Timing(figures["wall_s"], figures["cpu_s"])


def against_veins(
    file: str, seconds: int, scheme: str, floor: int, given: argparse.Namespace
) -> Row:
    scenario = given.reference / "scenarios" / file
    settings = [*BEACONS, f"duration={seconds}", f"security.scheme={scheme}"]
    work, least = f"{scenario.name.partition('.')[0]}, {seconds} s, `{scheme}`", f"{floor}×"
    if given.without_veins:
        ours = median(given.repeats, lambda: run_ours(scenario, settings))
        return Row(work, ours, "", "", least, None)
    ours, veins, ratio, result = compare(
        given.repeats, lambda: run_ours(scenario, settings), lambda: run_veins(scenario, seconds), 2
    )
    return Row(work, ours, f"Veins, unsigned: {veins}", result, least, ratio >= floor)


def scaling(given: argparse.Namespace) -> Row:
    common = [f"duration={given.scaling_seconds}", "security.scheme=ecdsa"]
    small, large = (
        run_ours("highway", [*common, f"traffic.vehicles={n}", f"traffic.length={10 * n}"])
        for n in (200, 2000)
    )
    ratio = large.wall_s / small.wall_s
    return Row(
        f"2,000 vehicles on 20 km, {given.scaling_seconds} s, `ecdsa`",
        large,
        f"200 on 2 km: {small}",
        f"{ratio:.1f}× the time",
        "at most 25×, under 2 GiB",
        ratio <= 25 and large.peak_bytes < 2048 * MIB,
    )


def sweep(given: argparse.Namespace) -> Row:
    if len(CORES) < 2:
        sys.exit("The sweep row needs two cores.")
    seeds = ",".join(str(seed + 1) for seed in range(given.sweep_runs))
    settings = ["traffic.vehicles=200", "duration=10", f"seed={seeds}"]
    on_cores = functools.partial(run_ours, "highway", settings)
    two, one, ratio, result = compare(given.repeats, lambda: on_cores(2), lambda: on_cores(1), 1)
    work = f"{given.sweep_runs} seeds of 200 vehicles, 10 s, `ecdsa`, on two cores"
    return Row(work, two, f"one core: {one}", result, "1.8×", ratio >= 1.8)


def show_help(given: argparse.Namespace) -> Row:
    ours = median(3 * given.repeats, lambda: timed([PQV2X, "--help"])[0])
    return Row("`pqv2x --help`", ours, "", "", "at most 0.3 s", ours.wall_s <= 0.3)


ROWS: dict[str, Callable[[argparse.Namespace], Row]] = {
    "plain": functools.partial(against_veins, "highway/highway-200.sumocfg", 10, "none", 20),
    "ecdsa": functools.partial(against_veins, "highway/highway-200.sumocfg", 10, "ecdsa", 8),
    "erlangen": functools.partial(against_veins, "erlangen/erlangen.sumo.cfg", 200, "none", 10),
    "scaling": scaling,
    "sweep": sweep,
    "help": show_help,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"any of {', '.join(ROWS)}; by default, all")
    parser.add_argument("--reference", type=Path, default=HERE.parents[1] / "shared")
    parser.add_argument("--without-veins", action="store_true", help="time only our side")
    parser.add_argument("--repeats", type=int, default=3, help="rounds; the median is given")
    parser.add_argument("--scaling-seconds", type=int, default=60)
    parser.add_argument("--sweep-runs", type=int, default=24)
    given = parser.parse_args()
    if unknown := set(given.rows) - set(ROWS):
        parser.error(f"no row is called {', '.join(sorted(unknown))}")
    if given.repeats < 1:
        parser.error("--repeats must be at least 1")

    print("| work | time | memory | in cryptography | against | result | floor | met |")
    print("|---|--:|--:|--:|---|--:|---|---|")
    missed = False
    for name in given.rows or ROWS:
        row = ROWS[name](given)
        missed |= row.met is False
        memory = f"{row.ours.peak_bytes / MIB:.0f} MiB"
        share = f"{row.ours.crypto_share:.0%}"
        verdict = {True: "yes", False: "NO", None: ""}[row.met]
        cells = [
            row.work,
            str(row.ours),
            memory,
            share,
            row.against,
            row.result,
            row.floor,
            verdict,
        ]
        print(f"| {' | '.join(cells)} |", flush=True)
    sys.exit(int(missed))


if __name__ == "__main__":
    main()
