"""The sidelink's CPU time against 802.11p's, and on a larger road. Exits with 1 on a miss."""

import argparse
import sys

from speed import median, run_ours

BEACONS = ["security.scheme=none", "duration=10"]
PRESETS = {"lte-v2x": [], "j3161": ["sidelink.rate_control=false"], "nr-v2x": []}
MOST_OVER_DOT11P = 2
MOST_FOR_TEN_TIMES = 15


def cpu_s(preset: str, vehicles: int, length_m: int, repeats: int) -> float:
    road = [f"traffic.vehicles={vehicles}", f"traffic.length={length_m}"]
    settings = [*BEACONS, f"radio.preset={preset}", *PRESETS.get(preset, []), *road]
    return median(repeats, lambda: run_ours("free-space", settings)).cpu_s


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    repeats = parser.parse_args().repeats
    dot11p_s = cpu_s("etsi", 200, 2000, repeats)
    print("| radio | 200 vehicles on 2 km | over `etsi` | 2000 on 20 km | over 200 |")
    print(f"|---|--:|--:|--:|--:|\n| `etsi` | {dot11p_s:.2f} s | | | |")
    missed = False
    for preset in PRESETS:
        small_s, large_s = cpu_s(preset, 200, 2000, repeats), cpu_s(preset, 2000, 20_000, 1)
        over, growth = small_s / dot11p_s, large_s / small_s
        row = f"| `{preset}` | {small_s:.2f} s | {over:.2f} | {large_s:.1f} s | {growth:.1f} |"
        print(row, flush=True)
        missed |= over > MOST_OVER_DOT11P or growth > MOST_FOR_TEN_TIMES
    sys.exit(int(missed))


if __name__ == "__main__":
    main()
