"""Times `pqv2x report` on one run in a town of 100,000 buildings, which it generates.

Needs Linux. Exits with 1 if the report takes over 500 MiB.
"""

import argparse
import math
import shutil
import sys
import tempfile
from pathlib import Path
from random import Random

from timing import MIB, PQV2X, timed

URBAN = Path(__file__).resolve().parents[1] / "sumo_scenarios/urban"
BUILDINGS = 100_000
PLOT_M = 30
MOST_MIB = 500


def write_town(folder: Path) -> Path:
    """The roads and traffic of `urban`, in a corner of a grid of L-shaped buildings."""
    shutil.copytree(URBAN, folder)
    rng, across = Random(1), math.ceil(math.sqrt(BUILDINGS))
    with (folder / "urban.poly.xml").open("w") as file:
        file.write("<additional>\n")
        for number in range(BUILDINGS):
            y, x = (PLOT_M * place + rng.uniform(2, 6) for place in divmod(number, across))
            w, h = rng.uniform(10, 22), rng.uniform(10, 22)
            corners = [(0, 0), (w, 0), (w, h / 2), (w / 2, h / 2), (w / 2, h), (0, h), (0, 0)]
            shape = " ".join(f"{x + east:.2f},{y + north:.2f}" for east, north in corners)
            file.write(f'<poly id="b{number}" type="building" fill="1" shape="{shape}"/>\n')
        file.write("</additional>\n")
    return folder / "urban.sumocfg"


def main() -> int:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        town, results = write_town(Path(scratch, "town")), Path(scratch, "results")
        timed([PQV2X, "run", town, "--set", "duration=30", "--no-report", "--out", results])
        timing, _ = timed([PQV2X, "report", results])
    print(f"{timing.cpu_s:.1f} s of CPU time, {timing.peak_bytes / MIB:.0f} MiB")
    met = timing.peak_bytes < MOST_MIB * MIB
    print("Met." if met else "Missed.")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
