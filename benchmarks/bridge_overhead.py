"""Time `pqv2x run --engine veins` beside unmodified Veins sending the same beacons.

Both are timed from launch to exit, in turn, once the model is compiled. Exits with 1 if the
bridge is over its limit.
"""

import argparse
import ctypes
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from pqv2x.engines.veins.installation import require_installation
from pqv2x.engines.veins.model import compiled_model
from stock_veins import children_cpu_s, run_stock

LIMIT = 1.3
SCENARIO = Path(__file__).resolve().parent / "stock/highway-100.sumocfg"
PAYLOAD_BYTES, SECONDS = 300, 10
PR_SET_CHILD_SUBREAPER = 36  # linux/prctl.h


def run_bridged(scenario: Path, seed: int) -> tuple[float, float]:
    """Wall and CPU seconds."""
    settings = {
        "scenario": scenario,
        "security.scheme": "none",
        "radio.preset": "veins",
        "protocol.payload": PAYLOAD_BYTES,
        "duration": SECONDS,
        "seed": seed,
    }
    command = [Path(sys.executable).with_name("pqv2x"), "run", "free-space", "--engine=veins"]
    command += [f"--set={key}={value}" for key, value in settings.items()]
    with tempfile.TemporaryDirectory() as out:
        wall_s, cpu_s = time.perf_counter(), children_cpu_s()
        subprocess.run([*command, "--no-report", "--out", out], check=True, capture_output=True)
        wall_s = time.perf_counter() - wall_s
    try:
        while True:
            os.wait()
    except ChildProcessError:
        return wall_s, children_cpu_s() - cpu_s


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario", nargs="?", type=Path, default=SCENARIO)
    parser.add_argument("--pairs", type=int, default=5)
    given = parser.parse_args()
    compiled_model(require_installation())
    # The service's processes end as orphans. Adopt them, or their CPU time would go uncounted.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)

    wall_ratios, cpu_ratios = [], []
    for seed in range(1, given.pairs + 1):
        stock = run_stock(str(given.scenario), PAYLOAD_BYTES, SECONDS, seed)
        wall_s, cpu_s = run_bridged(given.scenario, seed)
        wall_ratios.append(wall_s / stock.wall_s)
        cpu_ratios.append(cpu_s / stock.cpu_s)
        print(
            f"seed {seed}: Veins {stock.wall_s:.1f} s ({stock.cpu_s:.1f} s CPU), "
            f"bridged {wall_s:.1f} s ({cpu_s:.1f} s CPU), load {os.getloadavg()[0]:.1f}",
            flush=True,
        )
    wall, cpu = statistics.median(wall_ratios), statistics.median(cpu_ratios)
    print(f"median ratio: {wall:.2f} elapsed (limit {LIMIT}), {cpu:.2f} CPU")
    sys.exit(wall > LIMIT)


if __name__ == "__main__":
    main()
