"""What was run: the scenarios' maps, the settings, and the run to animate."""

from collections.abc import Iterator

import pandas as pd

from pqv2x.analysis import naming
from pqv2x.analysis.study import Study
from pqv2x.report.charts.maps import Outlines, extent, scenario_map
from pqv2x.report.exhibit import Exhibit, Grid, typical
from pqv2x.report.wording import number
from pqv2x.results import load_map, run_batches, run_table

MAX_MAPS = 6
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
