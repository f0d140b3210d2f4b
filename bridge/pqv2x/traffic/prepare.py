"""Turn resolved settings into something to launch, to hash and to draw."""

import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from pqv2x.errors import InputError
from pqv2x.seam import Floats
from pqv2x.settings import RunSettings
from pqv2x.settings.run import resolved
from pqv2x.traffic.buildings import Polygon, distinct_outlines, outline, read_polygons
from pqv2x.traffic.built_in import BUILT_IN, config_path
from pqv2x.traffic.config import SumoConfig, read_config, with_referenced
from pqv2x.traffic.network import Bounds, read_lanes, survey
from pqv2x.traffic.notes import scenario_notes, scenario_warnings
from pqv2x.traffic.scenario import Scenario, launchable
from pqv2x.traffic.session import open_session
from pqv2x.traffic.sumo_xml import elements, may_hold, parse_shape

_ROAD_WIDTH_M = 50  # lanes can reach this far beyond a boundary drawn through junctions


class RoadMap(NamedTuple):
    roads: list[Floats]  # each lane's centre line
    buildings: list[Floats]
    bounds: Bounds


def input_files(settings: RunSettings) -> list[Path]:
    """Every file that the scenario is made from, its configuration first."""
    return read_config(config_path(settings.scenario)).files()


def prepare(settings: RunSettings, folder: Path, cache: Path | None = None) -> Scenario:
    """Everything SUMO writes, and every file made for it, goes to `folder`.

    Runs with one `cache_key` share their traffic if they are given the same `cache` folder.
    """
    folder = folder.absolute()
    folder.mkdir(parents=True, exist_ok=True)
    config = read_config(config_path(settings.scenario))
    scenario = launchable(settings, config, folder)
    files = with_referenced(list(config.additionals))
    polygons = [polygon for file in files for polygon in read_polygons(file)]
    buildings = [polygon for polygon in polygons if polygon.is_building]
    if settings.scenario in BUILT_IN:  # these repeat no outline, and are in metres
        outlines = [corners for each in buildings if (corners := outline(each.points)) is not None]
        extent = scenario.bounds
    else:
        extent = _extent(config, files, scenario)
        outlines = distinct_outlines(_in_metres(buildings, settings, config))
    return replace(
        scenario,
        buildings=outlines,
        extent=extent,
        cache=cache,
        notes=list(scenario_notes(settings, config, len(outlines), polygons)),
        warnings=list(scenario_warnings(settings, config, extent, len(outlines), len(polygons))),
    )


def road_map(settings: RunSettings) -> RoadMap:
    with tempfile.TemporaryDirectory(prefix="pqv2x-map-") as folder:
        scenario = prepare(settings, Path(folder))
        lanes = read_lanes(resolved(scenario.net))
        roads = [shape for lane in lanes if len(shape := lane.shape) >= 2]
    extent, bounds = resolved(scenario.extent), scenario.bounds
    is_stale = max(bounds.overhang_m(*corner) for corner in extent.corners) > _ROAD_WIDTH_M
    return RoadMap(roads, scenario.buildings, extent if is_stale else bounds)


def _extent(config: SumoConfig, additionals: list[Path], scenario: Scenario) -> Bounds:
    """The bounds of every lane and parking space."""
    extent = survey(config.net).extent
    if extent is None:
        with open_session(scenario):  # raises SUMO's own complaint, if it has one
            raise InputError(f"{config.net} is not a SUMO network: it has no lanes.")
    points = extent.corners
    for file in (file for file in additionals if may_hold(file, ["<space"])):
        for _, space in elements(file, {"space"}):
            points += parse_shape(f"{space.get('x')},{space.get('y')}").tolist()
    xs, ys = zip(*points, strict=True)
    return Bounds(min(xs), min(ys), max(xs), max(ys))


def _in_metres(
    buildings: list[Polygon], settings: RunSettings, config: SumoConfig
) -> list[Polygon]:
    if not any(building.is_geographic for building in buildings):
        return buildings
    # SUMO has the network's projection and the library to apply it.
    with (
        tempfile.TemporaryDirectory(prefix="pqv2x-projection-") as folder,
        open_session(launchable(settings, config, Path(folder))) as session,
        session.guarded() as sumo,
    ):

        def projected(building: Polygon) -> Polygon:
            metres = [sumo.simulation.convertGeo(*at, True) for at in building.points.tolist()]
            return replace(building, points=np.array(metres).reshape(-1, 2))

        return [projected(each) if each.is_geographic else each for each in buildings]
