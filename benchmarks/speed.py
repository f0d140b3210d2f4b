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
RUNS_BESIDE_VEINS = 2  # before each run of Veins, and as many after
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
    # A shared machine's speed wanders, so each run of Veins is compared with those around it.
    rounds = []
    for _ in range(given.repeats):
        around = [run_ours(scenario, settings) for _ in range(RUNS_BESIDE_VEINS)]
        veins = run_veins(scenario, seconds)
        around += [run_ours(scenario, settings) for _ in range(RUNS_BESIDE_VEINS)]
        ours = Timing(*map(statistics.fmean, zip(*around, strict=True)))
        rounds.append((veins.wall_s / ours.wall_s, ours, veins))
    rounds.sort()
    ratio, ours, veins = rounds[(len(rounds) - 1) // 2]
    result = f"{ratio:.1f}× faster ({rounds[0][0]:.1f} to {rounds[-1][0]:.1f})"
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


def sweep(_: argparse.Namespace) -> Row:
    if len(CORES) < 2:
        sys.exit("The sweep row needs two cores.")
    settings = ["traffic.vehicles=200", "duration=10", "seed=1,2,3,4,5,6,7,8"]
    one, two = (run_ours("highway", settings, cores) for cores in (1, 2))
    ratio = one.wall_s / two.wall_s
    work = "eight seeds of 200 vehicles, 10 s, `ecdsa`, on two cores"
    return Row(work, two, f"one core: {one}", f"{ratio:.2f}× faster", "1.8×", ratio >= 1.8)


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
