"""The notices on what was chosen, overridden or left out for a scenario."""

from collections.abc import Iterator

from pqv2x.measure.notices import Notice, notice
from pqv2x.measure.stretch import SHORTEST_OPEN_ROAD_M, added_road_m, counted_stretch
from pqv2x.settings import RunSettings
from pqv2x.traffic.buildings import Polygon
from pqv2x.traffic.built_in import ARRIVALS, BUILT_IN, GENERATED, scaled_vehicles
from pqv2x.traffic.config import SumoConfig
from pqv2x.traffic.network import Bounds, survey

_NAMED_STATIONS = 3
_FLAT_M = 2  # about an antenna's height
_TOWN_BLOCKS = 2  # a ring road or a bypass encloses one


def scenario_notes(
    settings: RunSettings, config: SumoConfig, buildings: int, polygons: list[Polygon]
) -> Iterator[Notice]:
    name, traffic = settings.scenario, settings.traffic
    begin_s, duration_s = traffic.begin or 0, settings.duration or 0
    if name not in BUILT_IN or begin_s != config.begin_s:
        yield _window(config, begin_s, begin_s + duration_s)
    if name not in GENERATED:
        yield notice("radios", radios=traffic.radios)
        yield notice("buildings", buildings=buildings, polygons=len(polygons))
        listed = [polygon for polygon in polygons if polygon.is_building]
        if repeats := max(len(listed) - buildings, 0):
            yield notice("buildings-merged", count=repeats)
        if any({"height", "building:levels"} & polygon.tags.keys() for polygon in listed):
            yield notice("building-heights-ignored")
        rsus = settings.rsu or ()
        for rsu in rsus[:_NAMED_STATIONS]:
            yield notice("rsu", x=rsu.x, y=rsu.y)
        if more := rsus[_NAMED_STATIONS:]:
            yield notice("more-rsus", count=len(more))
    if stretch := counted_stretch(traffic):
        yield notice("middle-counted", west=stretch.west_m, east=stretch.east_m)
        if added_m := added_road_m(traffic):
            yield notice("road-added", added=added_m)
    elif traffic.length and traffic.ends == "open":
        yield notice("short-road", length=SHORTEST_OPEN_ROAD_M)
    if traffic.scale != 1 and name in GENERATED:
        yield notice("vehicles-scaled", vehicles=traffic.vehicles, scaled=scaled_vehicles(traffic))
    elif traffic.scale != 1:
        yield notice("demand-scaled", scale=traffic.scale)
    if traffic.equipped != 1:
        yield notice("partly-equipped", share=traffic.equipped)
    if traffic.extrapolate:
        yield notice("positions-extrapolated", interval=traffic.update_interval, step=config.step_s)
    if settings.security.encoding != "compact" and not traffic.projection:
        yield notice("no-projection")
    if config.is_on("random"):
        yield notice("random-overridden")
    if "seed" in config.options:
        yield notice("seed-overridden")
    if config.is_on("mesosim"):
        yield notice("mesoscopic")
    if name in ARRIVALS and traffic.vehicles:
        vehicles = scaled_vehicles(traffic)
        headway_s = ARRIVALS[name].headway_s(vehicles, begin_s + duration_s)
        if (vehicles - 1) * headway_s >= begin_s + duration_s:
            yield notice("cars-still-entering", headway=headway_s)
    for accident in settings.accident or ():
        if accident.time is not None and accident.time >= duration_s:
            yield notice("accident-after-end", time=accident.time)
        elif (accident.time or 0) + (accident.duration or 0) > duration_s:
            yield notice("accident-outlasts-run", time=accident.time)


def scenario_warnings(
    settings: RunSettings, config: SumoConfig, extent: Bounds, buildings: int, polygons: int
) -> Iterator[Notice]:
    far = [
        (overhang_m, station)
        for station in settings.fixed_stations
        if (overhang_m := extent.overhang_m(station.x_m, station.y_m)) > settings.verdict.range
    ]
    (left, bottom), (right, top) = ((round(x_m), round(y_m)) for x_m, y_m in extent.corners)
    edges = {"left": left, "bottom": bottom, "right": right, "top": top}
    for overhang_m, (name, x_m, y_m) in far[:_NAMED_STATIONS]:
        yield notice("station-off-map", name=name, x=x_m, y=y_m, distance=overhang_m, **edges)
    if settings.scenario in BUILT_IN:
        return
    _, (lowest_m, highest_m), blocks = survey(config.net)
    if highest_m - lowest_m > _FLAT_M:
        yield notice("hills-ignored", lowest=lowest_m, highest=highest_m)
    if settings.radio.buildings and not buildings and (polygons or blocks >= _TOWN_BLOCKS):
        yield notice("no-buildings", polygons=polygons)
    if settings.accident and config.is_on("mesosim"):
        yield notice("mesoscopic-accident")


def _window(config: SumoConfig, begin_s: float, end_s: float) -> Notice:
    covered = {"begin": begin_s, "end": end_s}
    if (begin_s, round(end_s, 3)) == (config.begin_s, config.end_s):
        return notice("window-as-file", **covered)
    if config.end_s is None:
        return notice("window-of-endless-file", **covered, file_begin=config.begin_s)
    return notice("window", **covered, file_begin=config.begin_s, file_end=config.end_s)
