"""What the measures of safety add to a run's CPU time. Exits with 1 if that is over a tenth.

Each case runs as it is, and also with no neighbour table and no search for conflicts. The two
simulate the same frames, and take turns of a tenth of a simulated second, so that other work on the
machine slows both alike. Both send the three event messages a second of hard braking. Start-up and
the writing of results are left out, which makes the share larger than that of a whole command.
"""

import sys
import time
from multiprocessing import Pipe, Process
from multiprocessing.connection import Connection

import pqv2x

CASES = [
    ("europe", "full", "ecdsa"),
    ("europe", "jam", "ecdsa"),
    ("europe", "full", "stride"),
    ("us", "full", "ecdsa"),
]
LIMIT = 0.1
TURNS_A_SECOND = 10
NO_STATION = 2**31


def take_turns(pipe: Connection, case: tuple[str, str, str], measured: bool) -> None:
    """Sends each turn's CPU time, and None at the end. A process holds only one SUMO."""
    preset, state, scheme = case
    settings: dict[str, object] = {"traffic.state": state, "security.scheme": scheme}
    settings["security.backend"] = "modelled"
    with pqv2x.simulate(preset, settings) as run:
        if not measured:  # the table follows only stations from this number on
            run._fleet._stats._first_vehicle = NO_STATION
        for turn in range(round(run.duration * TURNS_A_SECOND)):
            pipe.recv()
            start_s = time.process_time()
            run.run_until((turn + 1) / TURNS_A_SECOND)
            pipe.send(time.process_time() - start_s)
        assert run.finish()["runs"]["tracked_share"].notna().all() == measured
    pipe.recv()
    pipe.send(None)


def cpu_s(case: tuple[str, str, str]) -> list[float]:
    """With the measures, and without."""
    pipes = []
    for measured in (True, False):
        ours, theirs = Pipe()
        Process(target=take_turns, args=(theirs, case, measured), daemon=True).start()
        theirs.close()
        pipes.append(ours)
    totals_s = [0.0, 0.0]
    while True:
        turns_s = []
        for pipe in pipes:
            pipe.send("go")
            turns_s.append(pipe.recv())
        if None in turns_s:
            return totals_s
        totals_s = [total + turn for total, turn in zip(totals_s, turns_s, strict=True)]


if __name__ == "__main__":
    added = []
    for case in CASES:
        with_s, without_s = cpu_s(case)
        added.append(with_s / without_s - 1)
        print(*case, f"{with_s:.2f} s against {without_s:.2f} s: {added[-1]:+.1%}", flush=True)
    sys.exit(max(added) > LIMIT)
