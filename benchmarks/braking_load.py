"""Whether a preset's rate of hard braking gives enough events, and what their load costs.

    python benchmarks/braking_load.py europe full --schemes ecdsa anchor --seeds 10

For each scheme it prints how far the events move the tracked share, and the 95% interval that ten
seeds would give for the warned share's paired difference from the first scheme. All are in points.
"""

import argparse

import pandas as pd
import pqv2x
from scipy import stats

MEASURES = ["tracked_share", "warned_share", "braking_events"]
ENOUGH_SEEDS = 10


def measure(preset: str, settings: dict[str, object], seeds: int) -> pd.DataFrame:
    rows = []
    for seed in range(1, seeds + 1):
        with pqv2x.simulate(preset, settings | {"seed": seed}) as run:
            rows.append(run.finish()["runs"][MEASURES].astype(float))
    return pd.concat(rows, ignore_index=True)


def half_width(differences: "pd.Series[float]", seeds: int) -> float:
    return float(100 * stats.t.ppf(0.975, seeds - 1) * differences.std() / seeds**0.5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("preset")
    parser.add_argument("state")
    parser.add_argument("--schemes", nargs="+", default=["ecdsa", "anchor"])
    parser.add_argument("--seeds", type=int, default=ENOUGH_SEEDS)
    parser.add_argument("--rate", type=float, help="in place of the preset's braking_rate")
    given = parser.parse_args()
    rate = {"protocol.braking_rate": given.rate} if given.rate else {}
    baseline = None
    for scheme in given.schemes:
        settings: dict[str, object] = {"traffic.state": given.state, "security.scheme": scheme}
        settings |= {"security.backend": "modelled", "security.signature": "Falcon-512"}
        braking = measure(given.preset, settings | rate, given.seeds)
        calm = measure(given.preset, settings | {"protocol.braking_rate": 0}, given.seeds)
        baseline = braking if baseline is None else baseline
        moved = braking["tracked_share"] - calm["tracked_share"]
        gap = braking["warned_share"] - baseline["warned_share"]
        print(
            f"{given.preset} {given.state} {scheme}: "
            f"{braking['braking_events'].mean():.0f} events a run; "
            f"tracked {calm['tracked_share'].mean():.2%}, "
            f"moved by {100 * moved.mean():+.2f} ± {half_width(moved, given.seeds):.2f}; "
            f"warned {braking['warned_share'].mean():.2%}, "
            f"its difference ± {half_width(gap, ENOUGH_SEEDS):.2f} in ten seeds",
            flush=True,
        )


if __name__ == "__main__":
    main()
