"""What the measures of safety add to a run's CPU time. Exits with 1 if that is over a tenth.

Each case runs as it is, and then with no braking and no neighbour table. SUMO's time is included,
and start-up and the writing of results are not. Each figure is the least of a few turns.
"""

import sys
import time

import pqv2x

CASES = [
    ("europe", "full", "ecdsa"),
    ("europe", "jam", "ecdsa"),
    ("europe", "full", "anchor"),
    ("us", "full", "ecdsa"),
]
TURNS = 3
LIMIT = 0.1
NO_STATION = 2**31


def cpu_s(preset: str, state: str, scheme: str, measured: bool) -> float:
    settings: dict[str, object] = {"traffic.state": state, "security.scheme": scheme}
    settings["security.backend"] = "modelled"
    if not measured:
        settings["protocol.braking_rate"] = 0
    with pqv2x.simulate(preset, settings) as run:
        if not measured:  # the table follows only stations from this number on
            run._fleet._stats._first_vehicle = NO_STATION
        start_s = time.process_time()
        run.run_until(run.duration)
        spent_s = time.process_time() - start_s
        assert run.finish()["runs"]["tracked_share"].notna().all() == measured
    return spent_s


if __name__ == "__main__":
    added = []
    for case in CASES:
        turns = [(cpu_s(*case, True), cpu_s(*case, False)) for _ in range(TURNS)]
        with_s, without_s = map(min, zip(*turns, strict=True))
        added.append(with_s / without_s - 1)
        print(*case, f"{with_s:.2f} s against {without_s:.2f} s: {added[-1]:+.1%}", flush=True)
    sys.exit(max(added) > LIMIT)
