"""Prints the CPU time of whole `pqv2x` processes, each on one core, as a Markdown table.

Rows are set against unmodified Veins where that is installed, and against release 0.1.0 if you
give its folder. Needs Linux and a quiet machine. Exits with 1 if a row misses its floor.
"""

import argparse
import functools
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from timing import CORES, MIB, PQV2X, Paired, Timing, median, paired, timed

HERE = Path(__file__).resolve().parent
VEINS_ROAD, VEINS_SECONDS, PAYLOAD_BYTES = HERE / "stock/highway-200.sumocfg", 10, 300
VEINS_WORK = [
    *(f"scenario={VEINS_ROAD}", f"duration={VEINS_SECONDS}", "traffic.begin=0"),
    *(f"protocol.payload={PAYLOAD_BYTES}", "protocol.rate=10", "radio.preset=veins"),
]
MODELLED = "security.backend=modelled"

# In a process of its own: a child inherits its parent's peak memory, which imports would raise.
FIND_VEINS = "import pqv2x.engines.veins.installation as veins; veins.require_installation()"


class Ratio(NamedTuple):
    value: float
    meaning: str
    least: float | None = None
    most: float | None = None

    @property
    def is_missed(self) -> bool:
        return self.value < (self.least or 0) or self.value > (self.most or self.value)

    def __str__(self) -> str:
        floor = self.least or self.most
        missed = ", MISSED" if self.is_missed else ""
        said = f"{self.value:#.3g} {self.meaning}"
        return f"{said} (floor {floor:g}{missed})" if floor else said


class Row(NamedTuple):
    work: str
    ours: Timing
    ratios: Sequence[Ratio] = ()


def run(experiment: str, settings: Sequence[str], program: Path = PQV2X) -> Timing:
    options = [word for setting in settings for word in ("--set", setting)]
    with tempfile.TemporaryDirectory() as out:
        command = [program, "run", experiment, *options, "--no-report", "--jobs", "1", "--out", out]
        return timed(command)[0]


@functools.cache
def veins(repeats: int) -> Timing:
    """Once for all rows, as it takes longer than most of them."""

    def once() -> Timing:
        options = ["--payload", str(PAYLOAD_BYTES), "--seconds", str(VEINS_SECONDS)]
        _, printed = timed([sys.executable, HERE / "stock_veins.py", VEINS_ROAD, *options])
        figures = json.loads(printed.splitlines()[-1])
        return Timing(figures["wall_s"], figures["cpu_s"])

    return median([once() for _ in range(repeats)])


def in_free_space(settings: Sequence[str], given: argparse.Namespace) -> Paired:
    ours = functools.partial(run, "free-space", settings)
    if not given.earlier:
        return Paired(median([ours() for _ in range(given.repeats)]), [])
    # In 0.1.0 these conditions had the name `highway`.
    earlier = functools.partial(run, "highway", settings, given.earlier / ".venv/bin/pqv2x")
    return paired(given.repeats, ours, earlier)


def over_earlier(times: Paired, least: float) -> list[Ratio]:
    if not times.cpu_ratios:
        return []
    return [Ratio(1 / times.cpu_ratio, "times as fast as 0.1.0", least=least)]


def beacons(given: argparse.Namespace) -> Iterator[Row]:
    if given.veins:
        yield Row("Unmodified Veins: 200 vehicles, 10 Hz, 10 s, unsigned", veins(given.repeats))
    works = {
        "unsigned": ["security.scheme=none"],
        "`ecdsa`, modelled": ["security.scheme=ecdsa", MODELLED],
        "`anchor`, modelled": ["security.scheme=anchor", MODELLED],
        "`ecdsa`, real": ["security.scheme=ecdsa"],
        "Falcon-512, real": ["security.scheme=pqc", "security.signature=Falcon-512"],
    }
    for name, settings in works.items():
        times = in_free_space([*VEINS_WORK, *settings], given)
        ratios = over_earlier(times, 1)
        if given.veins:
            faster = veins(given.repeats).cpu_s / times.ours.cpu_s
            ratios.insert(0, Ratio(faster, "times as fast as Veins"))
        yield Row(f"The traffic of the Veins run, {name}", times.ours, ratios)


def schemes(given: argparse.Namespace) -> Iterator[Row]:
    """No scheme of 0.1.0 may become slower. `beacons` has the others."""
    signed = ("raw", "ecdsa-brainpool", "pqc", "hybrid", "partially-hybrid", "adaptive")
    for name in (*signed, "tesla", "anchor-hybrid", "zks", "zks-bound"):
        settings = ["traffic.vehicles=200", "duration=10", f"security.scheme={name}", MODELLED]
        times = in_free_space(settings, given)
        yield Row(f"200 vehicles, 10 s, `{name}`, modelled", times.ours, over_earlier(times, 1))


def dense(given: argparse.Namespace) -> Iterator[Row]:
    works = (("ecdsa", "etsi", 1.7), ("anchor", "etsi", 2), ("ecdsa", "j3161", 2))
    for scheme, radio, floor in works:
        chosen = [f"security.scheme={scheme}", f"radio.preset={radio}"]
        times = in_free_space(["traffic.vehicles=300", "duration=20", MODELLED, *chosen], given)
        work = f"`free-space`, 300 vehicles, 20 s, `{scheme}` on `{radio}`, modelled"
        yield Row(work, times.ours, over_earlier(times, floor))


def stride(given: argparse.Namespace) -> Iterator[Row]:
    def on_full_road(scheme: str) -> Callable[[], Timing]:
        settings = ["traffic.state=full", MODELLED, f"security.scheme={scheme}"]
        return functools.partial(run, "europe", settings)

    times = paired(given.repeats, on_full_road("stride"), on_full_road("ecdsa"))
    ratio = Ratio(times.cpu_ratio, "times the time of `ecdsa`", most=2)
    yield Row("`europe`, full traffic, `stride`, modelled", times.ours, [ratio])


def scaling(given: argparse.Namespace) -> Iterator[Row]:
    """A highway under 3.6 km gets more road beyond its ends, which would flatter the ratio."""
    for deployment in ("europe", "us"):
        short, long = (
            run(deployment, ["traffic.state=busy", MODELLED, f"traffic.length={length_m}"])
            for length_m in (3600, 36_000)
        )
        ratios = [
            Ratio(long.cpu_s / short.cpu_s, "times the time of 3.6 km", most=11),
            Ratio(long.peak_bytes / short.peak_bytes, "times its memory", most=11),
        ]
        yield Row(f"`{deployment}`, busy traffic on 36 km, `ecdsa`, modelled", long, ratios)


def comparison(deployment: str, floor: int, given: argparse.Namespace) -> Iterator[Row]:
    """It finds no stored run and no cached traffic."""
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, deployment)
        command = [PQV2X, "compare", deployment, "--jobs", "1", "--out", out]
        ours, _ = timed(command, variables={"XDG_CACHE_HOME": scratch})
        if given.keep:
            shutil.copytree(out, given.keep / deployment)
    ratios = []
    if given.veins:
        ratios.append(Ratio(ours.cpu_s / veins(given.repeats).cpu_s, "Veins runs", most=floor))
    yield Row(f"`pqv2x compare {deployment}`, with its report", ours, ratios)


def install(given: argparse.Namespace) -> Iterator[Row]:
    def cold(checkout: Path) -> Timing:
        """Nothing is compiled beforehand. Cargo's downloads are kept, as they take no CPU time."""
        built = shutil.ignore_patterns(".*", "target", "runs", "*.so", "__pycache__")
        with tempfile.TemporaryDirectory() as scratch:
            copy = shutil.copytree(checkout, Path(scratch, "checkout"), ignore=built)
            command = ["make", "-C", copy, "install"]
            return timed(command, len(CORES), {"XDG_CACHE_HOME": scratch})[0]

    ours, ratios = cold(HERE.parent), []
    if given.earlier:
        ratios.append(Ratio(ours.cpu_s / cold(given.earlier).cpu_s, "of 0.1.0's time", most=0.7))
    yield Row("A first `make install`", ours, ratios)


GROUPS: dict[str, Callable[[argparse.Namespace], Iterator[Row]]] = {
    "beacons": beacons,
    "schemes": schemes,
    "dense": dense,
    "stride": stride,
    "scaling": scaling,
    "compare-europe": functools.partial(comparison, "europe", 10),
    "compare-us": functools.partial(comparison, "us", 20),
    "install": install,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"any of {', '.join(GROUPS)}; by default, all")
    parser.add_argument("--earlier", type=Path, help="a checkout of 0.1.0, after `make install`")
    parser.add_argument("--without-veins", action="store_true", help="even where it is installed")
    parser.add_argument("--repeats", type=int, default=3, help="rounds; the median is given")
    parser.add_argument("--keep", type=Path, help="a folder for the comparisons' results")
    given = parser.parse_args()
    if unknown := set(given.groups) - set(GROUPS):
        parser.error(f"no group is called {', '.join(sorted(unknown))}")
    if given.repeats < 1:
        parser.error("--repeats must be at least 1")

    found = subprocess.run([sys.executable, "-c", FIND_VEINS], capture_output=True, check=False)
    given.veins = found.returncode == 0 and not given.without_veins

    print("| Work | CPU s | MiB | Compared |\n|---|--:|--:|---|")
    missed = False
    for group in given.groups or GROUPS:
        for work, ours, ratios in GROUPS[group](given):
            missed |= any(ratio.is_missed for ratio in ratios)
            memory = f"{ours.peak_bytes / MIB:.0f}" if ours.peak_bytes else ""
            compared = "; ".join(map(str, ratios))
            print(f"| {work} | {ours.cpu_s:,.1f} | {memory} | {compared} |", flush=True)
    sys.exit(int(missed))


if __name__ == "__main__":
    main()
