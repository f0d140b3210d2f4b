"""How long a receiver takes from first hearing a sender within 300 m to confirming a message.

As a run starts, every vehicle is new to every other, and sends its certificate at once.
"""

import numpy as np
import pandas as pd
import pqv2x

SCHEMES = ("tesla", "anchor-hybrid", "anchor")
SEEDS = range(1, 11)
DURATION_S, RANGE_M = 1.5, 300


def waits_s(scheme: str, seed: int) -> "pd.Series[float]":
    settings = {
        "seed": seed,
        "duration": DURATION_S,
        "traffic.vehicles": 12,
        "traffic.length": 600,
        "security.scheme": scheme,
        "security.backend": "modelled",
        "device.profile": "laptop-i7-6600",
        "output.trace": True,
    }
    with pqv2x.simulate("free-space", settings) as run:
        run.run_until(DURATION_S)
        trace = run.finish()["receptions"]
    pairs = ["sender", "receiver"]
    met = trace.groupby(pairs).agg(made=("made", "min"), distance=("distance", "first"))
    first = trace[trace["outcome"] == "confirmed"].groupby(pairs)["done"].min()
    return (first - met["made"])[met["distance"] <= RANGE_M].fillna(np.inf)


if __name__ == "__main__":
    for name in SCHEMES:
        waits = pd.concat([waits_s(name, seed) for seed in SEEDS])
        print(f"{name}: median {waits.median():.3f} s, 95% {waits.quantile(0.95):.3f} s")
