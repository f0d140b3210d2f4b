"""Run the same experiments on both engines, and compare the means. Exits with 1 on a mismatch.

Two means agree if their 95% intervals overlap, or if they are within 1% of each other: with next to
no spread, intervals say nothing.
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
BAND_M = 200
STUDIES = {
    "paper": (
        "paper",
        ["scenario", "protocol.name", "protocol.reply"],
        ["handshakes_completed", "alerts_accepted", "lane_changes", "latency"],
    ),
    "awareness": ("free-space", ["security.scheme"], ["cbr", "verified_pdr", "latency"]),
}
AWARENESS = {"traffic.vehicles": 50, "duration": 3, "security.scheme": ["ecdsa", "pqc"]}


def measures(folder: Path, cases: list[str], columns: list[str], by_distance: bool) -> pd.DataFrame:
    """One row for each run and measure."""
    tables = pqv2x.load(folder)
    runs = tables["runs"].set_index("run")
    values = runs[columns].astype(float).rename(columns={"latency": "latency, ms"})
    values["latency, ms"] *= 1000
    if by_distance:
        delivery = tables["delivery"]
        band = (delivery.distance // BAND_M * BAND_M).astype(int).rename("band")
        sums = delivery.groupby([delivery.run, band])[["received", "offered"]].sum()
        shares = (sums.received / sums.offered).unstack()
        values = values.join(shares.rename(columns=lambda m: f"received, {m} to {m + BAND_M} m"))
    # A setting that does nothing in a case is empty.
    values["case"] = runs[cases].agg(lambda row: ", ".join(row.dropna()), axis="columns")
    return values.melt("case", var_name="measure").dropna()


def compare(study: str, settings: dict[str, object], out: Path) -> pd.DataFrame:
    experiment, cases, columns = STUDIES[study]
    sides = {}
    for engine in ENGINES:
        folder = out / f"{study}-{engine}"
        pqv2x.run(experiment, settings, engine=engine, out=folder, report=False)
        values = measures(folder, cases, columns, by_distance=study == "awareness")
        grouped = values.groupby(["case", "measure"], sort=False).value
        sides[engine] = grouped.agg(runs="size", mean="mean", interval=interval)
    table = pd.concat(sides, axis="columns").sort_index(level=0, sort_remaining=False)
    ours, theirs = (table[engine] for engine in ENGINES)
    gap = (ours["mean"] - theirs["mean"]).abs()
    agrees = (gap <= ours.interval + theirs.interval) | (gap <= CLOSE_ENOUGH * theirs["mean"])
    table["both", "agrees"] = agrees
    return table[(ours["mean"] != 0) | (theirs["mean"] != 0)]


def markdown(table: pd.DataFrame) -> str:
    lines = ["| case | measure | runs | embedded | Veins | agrees |", "|---|---|--:|--:|--:|---|"]
    for (case, measure), row in table.iterrows():
        means = [f"{row[engine, 'mean']:.4g} ± {row[engine, 'interval']:.2g}" for engine in ENGINES]
        cells = [case, measure, f"{row['veins', 'runs']:.0f}", *means]
        lines.append(f"| {' | '.join(cells)} | {'yes' if row['both', 'agrees'] else 'NO'} |")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=STUDIES)
    parser.add_argument("--seeds", type=int, default=5, help="run seeds 1 to this")
    parser.add_argument("--profile", help="one device profile in place of the study's")
    parser.add_argument("--out", type=Path, help="keep the runs here, and reuse those there")
    given = parser.parse_args()
    settings: dict[str, object] = {"seed": list(range(1, given.seeds + 1))}
    settings |= AWARENESS if given.study == "awareness" else {}
    settings |= {"device.profile": given.profile} if given.profile else {}
    with tempfile.TemporaryDirectory() as scratch:
        table = compare(given.study, settings, given.out or Path(scratch))
    print(markdown(table))
    sys.exit(not table["both", "agrees"].all())


if __name__ == "__main__":
    main()
