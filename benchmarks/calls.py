"""How many Python functions run for each CAM, from its timer to its last receiver.

    python benchmarks/calls.py [--list]

It counts the calls of six seconds of 200 vehicles on `free-space`, after three to settle in, and
divides by the CAMs made. Whatever else runs then, such as the traffic's updates, is included.
"""

import argparse
import sys
from collections import Counter
from types import FrameType

import pqv2x

# The scheme, its encoding, and the most calls that it may take.
CASES = [("ecdsa", "compact", 35), ("anchor", "etsi", 70)]
VEHICLES, RATE_HZ, FROM_S, TO_S = 200, 10, 3, 9


def calls_a_cam(scheme: str, encoding: str, backend: str) -> dict[str, float]:
    settings = {"seed": 1, "duration": TO_S, "traffic.vehicles": VEHICLES, "protocol.rate": RATE_HZ}
    settings |= {"security.scheme": scheme, "security.encoding": encoding}
    calls: Counter[str] = Counter()

    def count(frame: FrameType, event: str, _: object) -> None:
        if event == "call":
            calls[frame.f_code.co_qualname] += 1

    with pqv2x.simulate("free-space", settings | {"security.backend": backend}) as run:
        run.run_until(FROM_S)
        sys.setprofile(count)
        run.run_until(TO_S)
        sys.setprofile(None)
        messages = run.finish()["messages"]
    cams = len(messages.query(f"kind == 'cam' and {FROM_S} < time <= {TO_S}"))
    return {name: number / cams for name, number in calls.most_common()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--list", action="store_true", help="also list the functions")
    listed, missed = parser.parse_args().list, False
    for scheme, encoding, most in CASES:
        for backend in ("modelled", "real"):
            calls = calls_a_cam(scheme, encoding, backend)
            total = sum(calls.values())
            missed |= total > most
            print(f"{scheme} under {encoding}, {backend}: {total:.1f} calls (at most {most})")
            for name, each in calls.items():
                if listed and each >= 0.05:
                    print(f"    {each:5.2f} {name}")
    sys.exit(missed)
