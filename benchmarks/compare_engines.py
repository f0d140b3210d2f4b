"""Run the same experiments on both engines, and compare the means. Exits with 1 on a mismatch.

Two means agree if their 95% intervals overlap, or if they are within 1% of each other: with next to
no spread, intervals say nothing. Under `europe` the test is a fixed one: every share, the CBR too,
must be within 0.02.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import pandas as pd
import pqv2x
from validate_stock import interval

ENGINES = ("embedded", "veins")
CLOSE_ENOUGH = 0.01
SHARE_TOLERANCE = 0.02
BAND_M = 200
STUDIES = {
    "paper": (
        "paper",
        ["scenario", "protocol.name", "protocol.reply"],
        ["handshakes_completed", "alerts_accepted", "lane_changes", "latency"],
    ),
    "awareness": ("free-space", ["security.scheme"], ["cbr", "verified_pdr", "latency"]),
    "europe": (
        "europe",
        ["security.scheme", "traffic.vehicles"],
        ["cbr", "verified_pdr", "tracked_share", "warned_share"],
    ),
}
SETTINGS = {
    "awareness": {"traffic.vehicles": 50, "duration": 3, "security.scheme": ["ecdsa", "pqc"]},
    "europe": {
        "traffic.vehicles": [82, 194],
        "security.scheme": ["ecdsa", "pqc"],
        "security.signature": "Falcon-512",
        "security.backend": "modelled",
        # A given window is never lengthened, so both engines measure the same seconds.
        "duration": 8,
        "verdict.warmup": 4,
    },
}


def measures(folder: Path, cases: list[str], columns: list[str], by_distance: bool) -> pd.DataFrame:
    """One row for each run and measure."""
    tables = pqv2x.load(folder)
    runs = tables["runs"].set_index("run")
    values = runs[columns].astype(float).rename(columns={"latency": "latency, ms"})
    if "latency" in columns:
        values["latency, ms"] *= 1000
    if by_distance:
        delivery = tables["delivery"]
        band = (delivery.distance // BAND_M * BAND_M).astype(int).rename("band")
        sums = delivery.groupby([delivery.run, band])[["received", "offered"]].sum()
        shares = (sums.received / sums.offered).unstack()
        values = values.join(shares.rename(columns=lambda m: f"received, {m} to {m + BAND_M} m"))
    # A setting that does nothing in a case is empty.
    values["case"] = runs[cases].agg(lambda row: ", ".join(map(str, row.dropna())), axis="columns")
    return values.melt("case", var_name="measure").dropna()


def compare(study: str, settings: dict[str, object], out: Path, jobs: int | None) -> pd.DataFrame:
    experiment, cases, columns = STUDIES[study]
    sides = {}
    for engine in ENGINES:
        folder = out / f"{study}-{engine}"
        pqv2x.run(experiment, settings, engine=engine, out=folder, jobs=jobs, report=False)
        values = measures(folder, cases, columns, by_distance=study == "awareness")
        grouped = values.groupby(["case", "measure"], sort=False).value
        sides[engine] = grouped.agg(runs="size", mean="mean", interval=interval)
    table = pd.concat(sides, axis="columns").sort_index(level=0, sort_remaining=False)
    ours, theirs = (table[engine] for engine in ENGINES)
    gap = (ours["mean"] - theirs["mean"]).abs()
    agrees = (gap <= ours.interval + theirs.interval) | (gap <= CLOSE_ENOUGH * theirs["mean"])
    table["both", "agrees"] = gap <= SHARE_TOLERANCE if study == "europe" else agrees
    return table[(ours["mean"] != 0) | (theirs["mean"] != 0)]


def markdown(table: pd.DataFrame) -> str:
    lines = ["| case | measure | runs | embedded | Veins | agrees |", "|---|---|--:|--:|--:|---|"]
    for (case, measure), row in table.iterrows():
        means = [f"{row[engine, 'mean']:.4g}" for engine in ENGINES]
        if row["veins", "runs"] > 1:
            pairs = zip(means, ENGINES, strict=True)
            means = [f"{mean} ± {row[engine, 'interval']:.2g}" for mean, engine in pairs]
        cells = [case, measure, f"{row['veins', 'runs']:.0f}", *means]
        lines.append(f"| {' | '.join(cells)} | {'yes' if row['both', 'agrees'] else 'NO'} |")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=STUDIES)
    parser.add_argument("--seeds", type=int, default=5, help="run seeds 1 to this")
    parser.add_argument("--profile", help="one device profile in place of the study's")
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--out", type=Path, help="keep the runs here, and reuse those there")
    given = parser.parse_args()
    settings: dict[str, object] = {"seed": list(range(1, given.seeds + 1))}
    settings |= SETTINGS.get(given.study, {})
    settings |= {"device.profile": given.profile} if given.profile else {}
    with tempfile.TemporaryDirectory() as scratch:
        table = compare(given.study, settings, given.out or Path(scratch), given.jobs)
    print(markdown(table))
    sys.exit(not table["both", "agrees"].all())


if __name__ == "__main__":
    main()
