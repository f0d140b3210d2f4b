"""Times whole `pqv2x run --no-report` processes, on one core each.

Each row is set against unmodified Veins where that is installed. Needs Linux and a quiet machine.
Exits with 1 if a row misses its limit.
"""

import argparse
import csv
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
ERLANGEN = "scenarios/erlangen/erlangen.sumo.cfg"
MODELLED = "security.backend=modelled"
FALCON = ("security.scheme=pqc", "security.signature=Falcon-512")
ANCHOR = ("security.scheme=anchor",)
MIB = 2**20

# In processes of their own: a child inherits its parent's peak memory, which imports would raise.
FIND_VEINS = "import pqv2x.engines.veins.installation as veins; veins.require_installation()"
TOTALS = """
import sys, pqv2x
tables = pqv2x.load(sys.argv[1])
print(tables["operations"].host_time.sum(), (tables["messages"].kind == "cam").sum())
"""


class Timing(NamedTuple):
    wall_s: float
    cpu_s: float
    peak_bytes: float = 0
    crypto_share: float = 0
    cams: float = 0

    def __str__(self) -> str:
        return f"{self.wall_s:.2f} s (CPU {self.cpu_s:.2f})"


class Work(NamedTuple):
    settings: Sequence[str]
    erlangen: bool = False
    seconds: int = 10
    # Other work, whose CPU time this must not exceed.
    against: str | None = None
    least_crypto_share: float = 0


class Row(NamedTuple):
    work: str
    ours: Timing
    comparisons: Sequence[str] = ()
    met: bool = True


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
    rounds: int,
    ours: Callable[[], Timing],
    other: Callable[[], Timing],
    ratio_of: Callable[[Timing, Timing], float],
) -> tuple[Timing, float, str]:
    """Our median timing, the median ratio, and that ratio with its range as text.

    A shared machine's speed wanders, so each other run is set against the two of ours around it.
    """
    timings, ratios = [ours()], []
    for _ in range(rounds):
        between = other()
        timings.append(ours())
        around = Timing(*map(statistics.fmean, zip(*timings[-2:], strict=True)))
        ratios.append(ratio_of(around, between))
    ratio = statistics.median(ratios)
    text = f"{ratio:#.3g}× ({min(ratios):#.3g} to {max(ratios):#.3g})"
    return sorted(timings)[len(timings) // 2], ratio, text


def speed_up(ours: Timing, other: Timing) -> float:
    return other.wall_s / ours.wall_s


def cpu_ratio(ours: Timing, other: Timing) -> float:
    return ours.cpu_s / other.cpu_s


def run_ours(experiment: str | Path, settings: Sequence[str], cores: int = 1) -> Timing:
    with tempfile.TemporaryDirectory() as out:
        options = [word for setting in settings for word in ("--set", setting)]
        options += ["--no-report", "--out", out, "--jobs", str(cores)]
        timing, _ = timed([PQV2X, "run", experiment, *options], cores)
        crypto_s, cams = map(float, timed([sys.executable, "-c", TOTALS, out])[1].split())
    return timing._replace(crypto_share=crypto_s / (cores * timing.wall_s), cams=cams)


@functools.cache
def time_veins(scenario: Path, seconds: int, repeats: int) -> Timing:
    """Once for all rows, as it takes longer than any of them."""

    def run() -> Timing:
        options = ["--payload", str(PAYLOAD_BYTES), "--seconds", str(seconds)]
        _, printed = timed([sys.executable, HERE / "stock_veins.py", scenario, *options])
        figures = json.loads(printed.splitlines()[-1])
        return Timing(figures["wall_s"], figures["cpu_s"])

    return median(repeats, run)


def beacons(name: str, work: Work, given: argparse.Namespace) -> Row:
    scenario = given.reference / ERLANGEN if work.erlangen else HERE / "stock/highway-200.sumocfg"

    def run(work: Work = work) -> Timing:
        settings = {setting.partition("=")[0]: setting for setting in [*BEACONS, *work.settings]}
        own = [f"scenario={scenario}", f"duration={work.seconds}", "traffic.begin=0"]
        return run_ours("free-space", [*settings.values(), *own])

    if work.against:
        other = functools.partial(run, WORKS[work.against])
        ours, ratio, text = compare(given.repeats, run, other, cpu_ratio)
        comparisons, met = [f"{text} the CPU time of {work.against}; limit 1"], ratio <= 1
    else:
        ours, comparisons, met = median(given.repeats, run), [], True
    if given.veins:
        veins = time_veins(scenario, work.seconds, given.repeats)
        comparisons.append(f"{veins.cpu_s / ours.cpu_s:.1f}× as fast as unsigned Veins, {veins}")
    return Row(name, ours, comparisons, met and ours.crypto_share >= work.least_crypto_share)


def scaling(given: argparse.Namespace) -> Row:
    common = [f"duration={given.scaling_seconds}", "protocol.rate=etsi", *ANCHOR, MODELLED]
    small, large = (
        run_ours("free-space", [*common, f"traffic.vehicles={n}", f"traffic.length={10 * n}"])
        for n in (200, 5000)
    )
    ratio = (large.cpu_s / large.cams) / (small.cpu_s / small.cams)
    return Row(
        f"5,000 vehicles on 50 km, {given.scaling_seconds} s, ETSI's CAM rules, anchor-modelled",
        large,
        [f"{ratio:.2f}× the time for each CAM of 200 on 2 km; limit 1.3, and 1024 MiB"],
        ratio <= 1.3 and large.peak_bytes < 1024 * MIB,
    )


def search(given: argparse.Namespace) -> Row:
    """All that `migration` ranks, searched to the median width of that study's intervals."""
    with tempfile.TemporaryDirectory() as grid_out, tempfile.TemporaryDirectory() as search_out:
        grid, _ = timed([PQV2X, "run", "migration", "--jobs", "1", "--out", grid_out])
        with Path(grid_out, "verdict.csv").open(encoding="utf-8-sig") as file:
            width = statistics.median(
                (float(row["vehicles_high"]) - float(row["vehicles_low"])) / float(row["vehicles"])
                for row in csv.DictReader(file)
                if row["vehicles_low"] and row["vehicles_high"] and float(row["vehicles"])
            )
        options = ["--width", f"{width:.2f}", "--max-seeds", "10", "--jobs", "1"]
        ours, _ = timed([PQV2X, "capacity", "migration", *options, "--out", search_out])
    ratio = cpu_ratio(ours, grid)
    text = f"{ratio:.2f}× the CPU time of `pqv2x run migration`, {grid}; limit 1"
    return Row(f"`pqv2x capacity migration --width {width:.2f}`", ours, [text], ratio <= 1)


def sweep(given: argparse.Namespace) -> Row:
    if len(CORES) < 2:
        sys.exit("The sweep row needs two cores.")
    seeds = ",".join(str(seed + 1) for seed in range(given.sweep_runs))
    settings = ["traffic.vehicles=200", "duration=10", f"seed={seeds}"]
    on_cores = functools.partial(run_ours, "free-space", settings)
    two, ratio, text = compare(given.repeats, lambda: on_cores(2), lambda: on_cores(1), speed_up)
    work = f"{given.sweep_runs} seeds of 200 vehicles, 10 s, `ecdsa`, on two cores"
    return Row(work, two, [f"{text} as fast as one core"], ratio >= 1.8)


def show_help(given: argparse.Namespace) -> Row:
    ours = median(3 * given.repeats, lambda: timed([PQV2X, "--help"])[0])
    return Row("`pqv2x --help`", ours, met=ours.wall_s <= 0.3)


WORKS = {
    "plain": Work(["security.scheme=none"]),
    "ecdsa": Work(["security.scheme=ecdsa"]),
    "ecdsa-modelled": Work(["security.scheme=ecdsa", MODELLED]),
    "falcon": Work(FALCON, least_crypto_share=0.8),
    "falcon-modelled": Work([*FALCON, MODELLED]),
    "tesla": Work(["security.scheme=tesla"]),
    "tesla-modelled": Work(["security.scheme=tesla", MODELLED]),
    "anchor": Work(ANCHOR, against="tesla"),
    "anchor-modelled": Work([*ANCHOR, MODELLED], against="tesla-modelled"),
    "etsi": Work(["security.scheme=ecdsa", "security.encoding=etsi"]),
    "lte-v2x": Work(["security.scheme=ecdsa", "radio.preset=lte-v2x"]),
    "erlangen": Work(["security.scheme=none"], erlangen=True, seconds=200),
}
ROWS: dict[str, Callable[[argparse.Namespace], Row]] = {
    **{name: functools.partial(beacons, name, work) for name, work in WORKS.items()},
    "scaling": scaling,
    "search": search,
    "sweep": sweep,
    "help": show_help,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"any of {', '.join(ROWS)}; by default, all")
    parser.add_argument("--reference", type=Path, help="a folder with scenarios/erlangen")
    parser.add_argument("--without-veins", action="store_true", help="even where it is installed")
    parser.add_argument("--repeats", type=int, default=3, help="rounds; the median is given")
    parser.add_argument("--scaling-seconds", type=int, default=10)
    parser.add_argument("--sweep-runs", type=int, default=24)
    given = parser.parse_args()
    if unknown := set(given.rows) - set(ROWS):
        parser.error(f"no row is called {', '.join(sorted(unknown))}")
    if "erlangen" in given.rows and not given.reference:
        parser.error("erlangen needs --reference")
    if given.repeats < 1:
        parser.error("--repeats must be at least 1")

    found = subprocess.run([sys.executable, "-c", FIND_VEINS], capture_output=True, check=False)
    given.veins = found.returncode == 0 and not given.without_veins

    print("| work | time | memory | in cryptography | compared | limit |")
    print("|---|--:|--:|--:|---|---|")
    missed = False
    for name in given.rows or [name for name in ROWS if given.reference or name != "erlangen"]:
        row = ROWS[name](given)
        missed |= not row.met
        cells = [
            row.work,
            str(row.ours),
            f"{row.ours.peak_bytes / MIB:.0f} MiB",
            f"{row.ours.crypto_share:.0%}",
            "; ".join(row.comparisons),
            "" if row.met else "MISSED",
        ]
        print(f"| {' | '.join(cells)} |", flush=True)
    sys.exit(int(missed))


if __name__ == "__main__":
    main()
