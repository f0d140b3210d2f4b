"""Compares examples/published-curves.toml with the curves of Sepulcre et al. Exits 1 on a mismatch.

The published values are under the GPL, so nothing that this prints or draws holds them.
"""

import argparse
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pqv2x

ROOT = Path(__file__).resolve().parents[1]
EXPERIMENT = ROOT / "examples" / "published-curves.toml"
DATA = "data/sepulcre-pdr.csv"
REFERENCE = f"a folder that holds {DATA}, as reference-data.csv describes"
TOLERANCE = 0.02
BAND_M = 25
RING_KM = 10
KEYS = ["density_veh_km", "rate_hz", "size_bytes", "tx_power_dbm", "bitrate_mbps"]
SETTINGS = ["protocol.rate", "protocol.payload", "radio.tx_power_dbm", "radio.bitrate_mbps"]


class Curve(NamedTuple):
    configuration: tuple[float, ...]
    """The values of KEYS."""
    pdr: pd.Series
    """Ours, by the middle of each band of distance."""
    mean_error: float
    worst_error: float
    cbr_error: float
    """NaN where none was published."""

    @property
    def agrees(self) -> bool:
        return self.mean_error <= TOLERANCE and not abs(self.cbr_error) > TOLERANCE


def compare(
    reference: Path, out: Path, settings: Mapping[str, object], jobs: int | None = None
) -> list[Curve]:
    published = pd.read_csv(reference / DATA)
    pqv2x.run(EXPERIMENT, settings, out=out, jobs=jobs, report=False, progress=False)
    tables = pqv2x.load(out)
    runs, delivery = tables["runs"], tables["delivery"]
    ours = runs.groupby([runs.vehicles / RING_KM, *(runs[key].astype(float) for key in SETTINGS)])
    curves = []
    for configuration, theirs in published.groupby(KEYS):
        same = ours.get_group(configuration)
        bands = delivery[delivery.run.isin(same.run)].groupby("distance")
        pdr = (bands.received.sum() / bands.offered.sum()).rename(lambda near: near + BAND_M / 2)
        errors = np.abs(np.interp(theirs.distance_m, pdr.index, pdr) - theirs.pdr)
        cbr_error = same.cbr.mean() - theirs.cbr.iloc[0]
        curves.append(Curve(configuration, pdr, errors.mean(), errors.max(), cbr_error))
    return curves


def markdown(curves: list[Curve]) -> str:
    lines = [
        "| vehicles/km | Hz | B | dBm | Mbit/s "
        "| mean PDR error | worst point | CBR error | agrees |",
        "|" + "--:|" * 8 + "---|",
    ]
    for curve in curves:
        cbr = "" if np.isnan(curve.cbr_error) else f"{curve.cbr_error:+.3f}"
        cells = [
            *map(str, curve.configuration),
            f"{curve.mean_error:.3f}",
            f"{curve.worst_error:.3f}",
        ]
        lines.append(f"| {' | '.join(cells)} | {cbr} | {'yes' if curve.agrees else 'NO'} |")
    return "\n".join(lines)


def plot(curves: list[Curve], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(11, 6.5), layout="constrained")
    loads = sorted({curve.configuration[:2] for curve in curves})
    panels = figure.subplots(2, 2, sharex=True, sharey=True).flat
    for axes, load in zip(panels, loads, strict=True):
        for curve in (curve for curve in curves if curve.configuration[:2] == load):
            label = "{} B, {} dBm, {} Mbit/s".format(*curve.configuration[2:])
            axes.plot(curve.pdr, label=f"{label}: {curve.mean_error:.3f}")
        axes.set_title("{} vehicles/km, {} Hz".format(*load), fontsize=10)
        axes.set(xlim=(0, 800), ylim=(0, 1))
        axes.legend(title="mean error from the published curve", fontsize=8, title_fontsize=8)
        axes.grid(alpha=0.3)
    figure.supxlabel("Distance (m)", fontsize=10)
    figure.supylabel("Delivery ratio of the embedded engine", fontsize=10)
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reference", type=Path, metavar="DIR", required=True, help=REFERENCE)
    parser.add_argument("--seeds", type=int, default=1, help="run seeds 1 to this")
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--out", type=Path, help="keep the runs here")
    parser.add_argument("--plot", type=Path, help="write an image here")
    given = parser.parse_args()
    if not (given.reference / DATA).is_file():
        parser.error(f"--reference must be {REFERENCE}")
    with tempfile.TemporaryDirectory() as scratch:
        settings = {"seed": range(1, given.seeds + 1)}
        try:
            curves = compare(given.reference, given.out or Path(scratch), settings, given.jobs)
        except (pqv2x.InputError, FileNotFoundError) as error:
            parser.error(str(error))
    print(markdown(curves))
    if given.plot:
        plot(curves, given.plot)
    sys.exit(0 if all(curve.agrees for curve in curves) else 1)


if __name__ == "__main__":
    main()
