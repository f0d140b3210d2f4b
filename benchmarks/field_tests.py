"""Compares both radios with measurements on real units.

The ranges are 5GAA's (P-190033, 2019), and the congestion test is Qualcomm's (80-PE732-74, 2020).
docs/validation.md says which inputs had to be assumed.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from pqv2x.tables import Cell
from radio_road import Beacons, Road, measure, settings_of
from sidelink_checks import Check, read

RANGE_TOLERANCE = 0.15
CBR_TOLERANCE = 0.10
FREE_SPACE_AT_1_M_DB = 47.85

UNITS: dict[str, dict[str, Cell]] = {
    "802.11p": {"radio.preset": "veins", "radio.receive_antennas": 2},
    "lte": {
        "radio.preset": "lte-v2x",
        "sidelink.mcs": "5",
        "sidelink.repeat": True,
    },
}
TRACK: dict[str, Cell] = {
    "radio.path_loss": "two-ray",
    "radio.vehicle_antenna_height": 1.5,
    "radio.antenna_gain_dbi": 3,  # 6 dBi, less an assumed 3 dB of cable
}


def reach_m(keys: dict[str, Cell], size_bytes: int, distances_m: np.ndarray) -> float:
    """Where a lone sender's delivery last falls through 90%."""
    road = Road.parked(np.concatenate([[0], distances_m]))
    beacons = Beacons(0.1, [size_bytes], 0, 200, senders=1)
    settings = settings_of(keys | {"radio.interference_range": 20_000})
    pdr = measure(settings, road, beacons, distances_m).pdr
    last = np.flatnonzero(pdr >= 0.9)[-1]
    return float(np.interp(0.9, pdr[[last + 1, last]], distances_m[[last + 1, last]]))


def ranges(table: pd.DataFrame) -> Iterator[Check]:
    for row in table.itertuples():
        keys = UNITS[row.radio] | TRACK | {"radio.tx_power_dbm": float(row.tx_power_dbm)}
        ours_m = reach_m(keys, row.size_bytes, np.arange(25.0, 4000, 25))
        error = ours_m / row.range_90_m - 1
        # Where the track ended first, the range is only known to be longer.
        at_least = getattr(row, "beyond_track", "no") == "yes"
        yield Check(
            f"range, {row.radio} at {row.tx_power_dbm} dBm",
            f"{ours_m:.0f} m, {error:+.0%} from {'over ' * at_least}{row.range_90_m} m",
            f"{RANGE_TOLERANCE:.0%}",
            error >= -RANGE_TOLERANCE and (at_least or error <= RANGE_TOLERANCE),
        )


def winner_heights(table: pd.DataFrame) -> Iterator[Check]:
    """The same ranges under the path loss of `europe` and `us`, by both readings of its height."""
    for row in table.itertuples():
        keys = UNITS[row.radio] | TRACK | {"radio.tx_power_dbm": float(row.tx_power_dbm)}
        keys |= {"radio.path_loss": "winner-b1"}
        distances_m = np.arange(20.0, 2000, 20)
        ours_m, lower_m = (
            reach_m(keys | {"radio.winner_height": height_m}, row.size_bytes, distances_m)
            for height_m in (1.5, 0.5)
        )
        yield Check(
            f"range under WINNER+ B1, {row.radio} at {row.tx_power_dbm} dBm",
            f"{ours_m:.0f} m at 1.5 m, {lower_m:.0f} m at 0.5 m; measured {row.range_90_m} m",
            "nearer at 1.5 m",
            abs(ours_m - row.range_90_m) < abs(lower_m - row.range_90_m),
        )


def sensitivities(table: pd.DataFrame) -> Iterator[Check]:
    """On cables. Free space stands in for the attenuator."""
    for (radio, power_dbm, size), points in table.groupby(["radio", "tx_power_dbm", "size_bytes"]):
        rising = points.sort_values("path_loss_db")
        theirs_dbm = power_dbm - np.interp(0.1, rising.per.cummax(), rising.path_loss_db)
        keys = UNITS[radio] | {"radio.tx_power_dbm": 0.0}
        ours_m = reach_m(keys, size, np.arange(10.0, 1500, 10))
        ours_dbm = -FREE_SPACE_AT_1_M_DB - 20 * np.log10(ours_m)
        result = f"{ours_dbm:.1f} dBm, measured {theirs_dbm:.1f}"
        yield Check(f"10% loss on cables, {radio}", result, "", None)


def congestion(table: pd.DataFrame) -> Iterator[Check]:
    for row in table.itertuples():
        # Each unit stands for several cars. The interval that rate control chose is an input.
        interval_s = row.interval_ms / 1000 * row.units / row.stands_for_vehicles
        keys: dict[str, Cell] = {
            "radio.preset": "j3161",
            # The units were 70 to 105 dB apart, which free space gives from 12 to 600 m.
            "radio.path_loss": "free-space",
            "radio.shadowing_db": 3,
            "protocol.rate": 1 / interval_s,
            "sidelink.occupancy_limit": "off",
            "sidelink.rate_control": False,
        }
        road = Road.parked(np.linspace(0, 600, row.units))
        ours = measure(settings_of(keys), road, Beacons(interval_s, [383], 10, 5), np.zeros(1))
        error = ours.cbr - np.clip(ours.cbr, row.cbr_low, row.cbr_high)
        yield Check(
            f"CBR, {row.stands_for_vehicles} cars, rate control {row.rate_control}",
            f"{ours.cbr:.2f}, measured {row.cbr_low} to {row.cbr_high}; "
            f"{1 - ours.overall_pdr:.1%} lost",
            f"{CBR_TOLERANCE}",
            abs(error) <= CBR_TOLERANCE,
        )


def checks(folder: Path) -> Iterator[Check]:
    sender = ["radio", "tx_power_dbm", "size_bytes"]
    load = ["units", "stands_for_vehicles", "rate_control", "interval_ms", "cbr_low", "cbr_high"]
    for file, columns, check in [
        ("field-5gaa-range.csv", [*sender, "range_90_m"], ranges),
        ("field-5gaa-range.csv", [*sender, "range_90_m"], winner_heights),
        ("field-5gaa-lab.csv", [*sender, "path_loss_db", "per"], sensitivities),
        ("field-congestion.csv", load, congestion),
    ]:
        if (table := read(folder / file, columns)) is not None:
            yield from check(table)
