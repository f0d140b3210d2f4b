"""One run's stations, second by second, as data for the page's canvas. Its size is bounded."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pqv2x.report.charts.maps import Outlines, extent, is_strip
from pqv2x.results import load_map, run_batches, run_table

MAX_FRAMES = 300
MAX_STATIONS_A_FRAME = 1000
MAX_POSITIONS = 60_000
MAX_MAP_POINTS = 40_000
MAX_EVENTS = 5000
_GRID = 4000  # positions are whole numbers up to this, across the map


def animation(folder: Path, run: str) -> dict[str, Any] | None:
    """None if the run has no samples, as when it is shorter than a second."""
    stations = run_table(folder, run, "stations", ["station", "role"]).drop_duplicates("station")
    roles = stations.set_index("station")["role"]
    samples, step_s, one_in = _samples(folder, run, roles)
    if samples.empty:
        return None
    road_map = load_map(folder, run)
    west, south, width, height = extent(road_map, samples)
    scale = _GRID / np.array([width, height])

    def on_grid(points: np.ndarray) -> np.ndarray:
        return np.asarray(np.rint((points - (west, south)) * scale), dtype=int)

    def outlines(shapes: Sequence[np.ndarray]) -> list[list[int]]:
        largest = Outlines.of(shapes).largest(MAX_MAP_POINTS)
        return [on_grid(shape).ravel().tolist() for shape in largest]

    samples[["x", "y"]] = on_grid(samples[["x", "y"]].to_numpy())
    samples["cbr"] = (100 * samples["cbr"].fillna(0)).round()
    frames = samples.groupby("time")[["station", "x", "y", "cbr"]]
    return {
        "grid": _GRID,
        "width": width,
        "height": height,
        "stretched": is_strip(width, height),
        "roads": outlines(road_map.roads),
        "buildings": outlines(road_map.buildings),
        "roles": {str(station): role for station, role in roles.items() if role != "vehicle"},
        "times": [float(time) for time in samples["time"].drop_duplicates().sort_values()],
        "frames": [frame.to_numpy(int).ravel().tolist() for _, frame in frames],
        "events": _events(folder, run, samples["station"]),
        "step": step_s,
        "oneIn": one_in,
    }


def _samples(folder: Path, run: str, roles: "pd.Series[str]") -> tuple[pd.DataFrame, int, int]:
    """Samples of every nth second and every mth vehicle, with n and m."""
    per_second = pd.Series(dtype=float)
    for batch in run_batches(folder, run, "samples", ["time"]):
        per_second = per_second.add(batch["time"].value_counts(), fill_value=0)
    if per_second.empty:
        return pd.DataFrame(), 1, 1
    one_in = math.ceil(per_second.max() / MAX_STATIONS_A_FRAME)
    step = math.ceil(max(len(per_second) / MAX_FRAMES, per_second.sum() / one_in / MAX_POSITIONS))
    times, fixed = per_second.index.sort_values()[::step], roles.index[roles != "vehicle"]
    kept = [
        batch[
            batch["time"].isin(times)
            & ((batch["station"] % one_in == 0) | batch["station"].isin(fixed))
        ]
        for batch in run_batches(folder, run, "samples", ["time", "station", "x", "y", "cbr"])
    ]
    return pd.concat(kept, ignore_index=True).dropna(subset=["x", "y"]), step, one_in


def _events(folder: Path, run: str, shown: "pd.Series[int]") -> list[list[Any]]:
    """The first time that each kind of thing happened to each station."""
    first = pd.DataFrame(columns=["time", "station", "event"])
    for batch in run_batches(folder, run, "events", list(first.columns)):
        batch = batch[batch["station"].isin(shown)]
        first = batch if first.empty else pd.concat([first, batch])
        first = first.sort_values("time", kind="stable").drop_duplicates(["station", "event"])
        first = first.head(MAX_EVENTS)
    return [
        [round(time, 3), station, event] for time, station, event in first.itertuples(index=False)
    ]
