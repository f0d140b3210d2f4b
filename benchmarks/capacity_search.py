"""Checks `pqv2x capacity` against a dense grid. Exits 1 if it misses one of its bars.

    .venv/bin/python benchmarks/capacity_search.py highway --out DIR
    .venv/bin/python benchmarks/capacity_search.py town CITY.sumocfg --begin 600 --out DIR

The grid's densities are the search's own values, so one folder serves both and no run is repeated.
The searches of the coverage check share no seed with each other. On the highway, the grid's seeds
are doubled until its own interval is half the width asked of a search, or its noise would count as
the search's error. The search's time is set against the grid before any doubling.
"""

import argparse
import json
import math
import sys
from collections.abc import Mapping
from pathlib import Path

import pandas as pd
import pqv2x
from pqv2x.experiment.search import DEFAULT_WIDTH
from pqv2x.experiment.search.grid import SearchGrid
from pqv2x.experiment.sweep import write_analysis

SCHEMES = {
    "ecdsa": {"security.scheme": "ecdsa"},
    "tesla": {"security.scheme": "tesla"},
    "falcon": {"security.scheme": "pqc", "security.signature": "Falcon-512"},
}
MODELLED = {"security.backend": "modelled", "verdict.measure": "delivery"}
TOWN = MODELLED | {
    "protocol.rate": "etsi",
    "radio.congestion_control": "reactive",
    "radio.buildings": False,
    "device.profile": "cohda-mk6c-hw-ecdsa",
}
MOST_ERROR, MOST_TIME, LEAST_COVERED = 0.1, 0.5, 17 / 20
MOST_DOUBLINGS = 3
GRID_STRIDE, GRID_REACH = 4, 1.6  # densities 12% apart, within this factor of the capacity

Settings = Mapping[str, object]


def verdict(folder: Path) -> pd.Series:
    row = pd.read_csv(folder / "verdict.csv").iloc[0].copy()
    search = json.loads((folder / "manifest.json").read_text()).get("search")
    durations_s = pd.read_csv(folder / "runs.csv")["duration"]
    row["simulated_s"] = search["simulated_s"] if search else durations_s.sum()
    return row


def search(options: argparse.Namespace, settings: Settings) -> pd.Series:
    shared = {"out": options.out, "jobs": options.jobs, "report": False, "progress": False}
    settings = {"scenario": options.scenario, **settings}
    return verdict(pqv2x.capacity("free-space", settings, width=options.width, **shared))


def grid(
    options: argparse.Namespace, settings: Settings, found: pd.Series, seeds: int
) -> pd.Series:
    """With seeds that the search compared with it did not use."""
    key, centre, reach = found["over"], found["value"], options.reach
    values = SearchGrid.around(key, centre).every(GRID_STRIDE)
    densities = [point for point in values if centre / reach <= point <= centre * reach]
    sweep = {"scenario": options.scenario, key: densities, "seed": range(2, 2 + seeds)}
    shared = {"out": options.out, "jobs": options.jobs, "report": False, "progress": False}
    write_analysis(pqv2x.run("free-space", {**settings, **sweep}, **shared))
    return verdict(options.out)


def shown(row: pd.Series) -> str:
    steady = {True: "steady", False: "NOT steady"}.get(row["steady"], "steadiness unknown")
    if row["unsteady_share"] > 0:
        steady += f" in {row['unsteady_share']:.0%} of its runs"
    return (
        f"{row['vehicles']:.1f} ({row['vehicles_low']:.1f} to {row['vehicles_high']:.1f}), "
        f"{row['status']}, {steady}, {row['simulated_s']:.0f} s simulated"
    )


def on_highway(options: argparse.Namespace, name: str) -> bool:
    settings = MODELLED | SCHEMES[name] | {"duration": options.duration}
    found = search(options, settings)
    print(f"{name}: search {shown(found)}")
    grids = []
    for seeds in (options.grid_seeds << doublings for doublings in range(MOST_DOUBLINGS + 1)):
        grids.append(dense := grid(options, settings, found, seeds))
        print(f"{name}: grid of {seeds} seeds {shown(dense)}", flush=True)
        if dense["vehicles_high"] - dense["vehicles_low"] <= dense["vehicles"] * options.width / 2:
            break
    error = found["vehicles"] / dense["vehicles"] - 1
    time = found["simulated_s"] / grids[0]["simulated_s"]
    print(f"{name}: the search is {error:+.1%} off, in {time:.0%} of the time", flush=True)
    covered = 0
    for seed in range(2, 2 + options.searches):
        again = search(options, settings | {"seed": seed})
        covered += again["vehicles_low"] <= dense["vehicles"] <= again["vehicles_high"]
        print(f"  from seed {seed}: {shown(again)}; {covered} covered so far", flush=True)
    return (
        abs(error) <= MOST_ERROR
        and time < MOST_TIME
        and covered >= math.ceil(LEAST_COVERED * options.searches)
    )


def in_town(options: argparse.Namespace, name: str) -> bool:
    """A search with short runs, against a grid of long ones. Their intervals must overlap."""
    settings = TOWN | SCHEMES[name] | {"traffic.begin": options.begin}
    found = search(options, settings | {"duration": options.duration})
    print(f"{name}: search {shown(found)}. {found['note']}", flush=True)
    long = {"duration": options.long, "verdict.warmup": options.long / 2}
    dense = grid(options, settings | long, found, options.grid_seeds)
    print(f"{name}: grid {shown(dense)}", flush=True)
    return (
        not (
            found["vehicles_high"] < dense["vehicles_low"]
            or dense["vehicles_high"] < found["vehicles_low"]
        )
        and found["status"] == dense["status"]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("study", choices=("highway", "town"))
    parser.add_argument("scenario", nargs="?", default="highway")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--schemes", nargs="+", choices=SCHEMES, default=list(SCHEMES))
    parser.add_argument("--duration", type=float, default=8)
    parser.add_argument("--width", type=float, default=DEFAULT_WIDTH)
    parser.add_argument("--grid-seeds", type=int, default=20)
    parser.add_argument("--reach", type=float, default=GRID_REACH, help="of the grid, as a factor")
    parser.add_argument("--searches", type=int, default=20, help="highway: for coverage")
    parser.add_argument("--begin", type=float, default=600, help="town: traffic.begin")
    parser.add_argument("--long", type=float, default=40, help="town: the grid's duration")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    check = on_highway if options.study == "highway" else in_town
    passed = [check(options, name) for name in options.schemes]
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
