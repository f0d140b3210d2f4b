"""What was run: the scenarios' maps, the settings, and an animation of one run."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pqv2x.analysis import naming
from pqv2x.analysis.study import Study
from pqv2x.report.charts.maps import Outlines, extent, is_strip, scenario_map
from pqv2x.report.exhibit import Exhibit, Grid, typical
from pqv2x.report.wording import number
from pqv2x.results.reading import load_map, run_batches, run_table

MAX_MAPS = 6
MAX_FRAMES = 300
MAX_STATIONS_A_FRAME = 1000
MAX_POSITIONS = 60_000
MAX_MAP_POINTS = 40_000
MAX_EVENTS = 5000
_GRID = 4000  # positions are whole numbers up to this, across the map
_FIXED = {"rsu": "Roadside unit", "attacker": "Attacker"}


def maps(study: Study) -> Iterator[Exhibit]:
    scenarios = study.runs.groupby("scenario", sort=False)
    names = naming.file_names(study.configurations["scenario"])
    for index, (_, runs) in enumerate(list(scenarios)[:MAX_MAPS], start=1):
        chosen = runs.loc[_liveliest(runs)].to_dict()
        road_map, places = load_map(study.folder, chosen["run"]), _places(study, chosen["run"])
        west, south, _, _ = extent(road_map, places)
        caption = (
            f"Buildings that attenuated the radio: {chosen['obstacles']}. The origin is at "
            f"x = {round(west)} m, y = {round(south)} m in SUMO's coordinates. Marks are from "
            f"one run: {describe(study, chosen['run'])}."
        )
        if index == MAX_MAPS and len(scenarios) > MAX_MAPS:
            caption += f" The other {len(scenarios) - MAX_MAPS} scenarios are not drawn."
        groups = {"Road": Outlines.of(road_map.roads), "Building": Outlines.of(road_map.buildings)}
        shapes = [
            pd.DataFrame({"what": what, "shape": group.shape_numbers}).assign(
                x=group.points[:, 0], y=group.points[:, 1]
            )
            for what, group in groups.items()
        ]
        data = pd.concat([*shapes, places.assign(shape=range(len(places)))])
        title = f"Map of {names[chosen['configuration']]}"
        yield Exhibit(f"map-{index}", title, caption, data, scenario_map(road_map, places))


def run_to_animate(study: Study) -> str:
    runs = typical(study).runs
    return str(runs["run"][_liveliest(runs)])


def describe(study: Study, run: str) -> str:
    row = study.runs[study.runs["run"] == run].iloc[0]
    configuration = study.configurations.loc[row["configuration"]].to_dict()
    return (
        f"{row['protocol.name']} with {configuration['scheme']} on {configuration['conditions']}, "
        f"{number(row['vehicles'])} vehicles, seed {row['seed']}"
    )


def settings_grids(study: Study) -> tuple[Grid, Grid]:
    """The settings that differ between runs, and those that do not."""
    keys = ["seed", *naming.setting_keys(study.runs)]
    values = {key: [naming.setting_text(v) for v in study.runs[key].unique()] for key in keys}
    differing = [[key, naming.listed(texts, 16)] for key, texts in values.items() if len(texts) > 1]
    constant = [[key, texts[0]] for key, texts in values.items() if len(texts) == 1]
    return Grid(["Setting", "Values"], differing), Grid(["Setting", "Value"], constant)


def _liveliest(runs: pd.DataFrame) -> int:
    """The index of a run with the most to see: an attack, lane changes, and many vehicles."""
    attacked, swerved = runs["attack.kind"] != "none", runs["lane_changes"] > 0
    return int(max(runs.index, key=lambda n: (attacked[n], swerved[n], runs["vehicles"][n])))


def _places(study: Study, run: str) -> pd.DataFrame:
    """Where the fixed stations stood, and where vehicles crashed."""
    stations = run_table(study.folder, run, "stations", ["station", "role"])
    marked = [(row[0], _FIXED[row[1]], 0.0) for row in stations.to_numpy() if row[1] in _FIXED]
    for batch in run_batches(study.folder, run, "events", ["station", "event", "time"]):
        crashes = batch[batch["event"] == "crashed"].to_numpy()
        marked += [(station, "Accident", time) for station, _, time in crashes]
    wanted = pd.DataFrame(marked, columns=["station", "what", "since"]).astype({"station": int})
    places = [pd.DataFrame(columns=["station", "what", "since", "time", "x", "y"])]
    for batch in run_batches(study.folder, run, "samples", ["time", "station", "x", "y"]):
        seen = wanted.merge(batch)
        places.append(seen[seen["time"] >= seen["since"]].drop_duplicates(list(wanted.columns)))
    found = pd.concat(places).drop_duplicates(list(wanted.columns))
    return found[["what", "x", "y"]].astype({"x": float, "y": float})


def animation(folder: Path, run: str) -> dict[str, Any] | None:
    """A bounded sample of one run for the page's canvas. None if it lasted under a second."""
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
