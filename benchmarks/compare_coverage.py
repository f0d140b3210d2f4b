"""Checks that the intervals of `pqv2x compare` cover the truth. Exits 1 if they seldom do.

    .venv/bin/python benchmarks/compare_coverage.py --out DIR

It repeats one comparison over 20 sets of seeds, each under the default stopping rule. A long
comparison of a fixed number of seeds stands in for the truth. No two of them share a seed.
"""

import argparse
import sys
from pathlib import Path

import pandas as pd
import pqv2x

SETS, LEAST_COVERED = 20, 17
# Free traffic on a short road is cheap. At low power both schemes lose messages and now and then
# a warning, so the differences are noisy, and the warned share's are far from normal.
SETTINGS = {
    "traffic.state": "free",
    "traffic.length": 600,
    "radio.tx_power_dbm": 8,
    "security.scheme": "pqc",
    "security.signature": "Falcon-512",
    "security.ca_signature": "OV-Is",
    "security.certificate_on_new_neighbour": False,
}


def differences(folder: Path, first_seed: int, seeds: int | None, jobs: int | None) -> pd.DataFrame:
    settings = SETTINGS | {"seed": first_seed}
    pqv2x.compare(
        "europe", settings, seeds=seeds, out=folder, jobs=jobs, report=False, progress=False
    )
    rows = pd.read_csv(folder / "comparison.csv")
    return rows[rows["judged"] & ~rows["baseline"]].set_index("measure")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--long", type=int, default=200, help="the long comparison's seeds")
    parser.add_argument("--jobs", type=int)
    given = parser.parse_args()
    truth = differences(given.out / "long", SETS + 1, given.long, given.jobs)
    sets = pd.concat(
        differences(given.out / f"set-{seed}", seed, None, given.jobs)
        for seed in range(1, SETS + 1)
    )
    fewest = SETS
    for measure, rows in sets.groupby("measure"):
        true = truth.loc[measure]
        low, high = rows["difference_low"], rows["difference_high"]
        covered = int(((low <= true["difference"]) & (true["difference"] <= high)).sum())
        fewest = min(fewest, covered)
        print(
            f"{measure}: {100 * true['difference']:+.2f} points over {true['seeds']:.0f} seeds "
            f"({100 * true['difference_low']:+.2f} to {100 * true['difference_high']:+.2f}). "
            f"{covered} of {len(rows)} intervals cover it. They took {rows['seeds'].min():.0f} to "
            f"{rows['seeds'].max():.0f} seeds, and reach {50 * (high - low).median():.2f} points "
            "either way at the median."
        )
    sys.exit(fewest < LEAST_COVERED)


if __name__ == "__main__":
    main()
