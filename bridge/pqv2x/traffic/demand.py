"""When and where a user's traffic is, estimated from its route files without running SUMO."""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec import Struct, field

from pqv2x.seam import Floats
from pqv2x.traffic.config import SumoConfig, with_referenced
from pqv2x.traffic.network import read_lanes
from pqv2x.traffic.sumo_xml import cached_until_changed, elements, parse_time

_SINGLE = {"vehicle", "trip", "person"}
_FLOWS = {"flow", "personFlow"}
_PLANS = {"walk", "personTrip", "ride"}
_TAGS = _SINGLE | _FLOWS | _PLANS | {"route", "routeDistribution", "interval"}

_SAMPLED_JOURNEYS = 300
_SAMPLED_PLACES = 1500
_PLACES_PER_JOURNEY = 20
_TOWN_SPEED_M_PER_S = 10
_NEIGHBOURHOOD_M = 300


class _Journey(Struct):
    depart_s: float
    start_m: float
    edges: list[str] = field(default_factory=list)


class _Trip(NamedTuple):
    """The part of a journey that falls in a run. Hashable, as it keys a cache."""

    edges: tuple[str, ...]
    start_m: float
    reach_m: float


def stated_departure_s(config: SumoConfig) -> float | None:
    """The earliest among each file's first departure. An unsorted file may hide an earlier one."""
    return min((journey.depart_s for journey in _sample(config, config.begin_s, 1)), default=None)


def busiest_place(config: SumoConfig, begin_s: float, end_s: float) -> tuple[float, float]:
    """The point on a road that has the most traffic near it between these times."""
    journeys = [j for j in _sample(config, begin_s, _SAMPLED_JOURNEYS) if j.depart_s < end_s]
    journeys = journeys or _sample(config, config.begin_s, _SAMPLED_JOURNEYS)
    trips = tuple(
        _Trip(tuple(j.edges), j.start_m, max(end_s - j.depart_s, 0) * _TOWN_SPEED_M_PER_S)
        for j in journeys
    )
    return _busiest_place(config.net, trips)


@cached_until_changed
def _busiest_place(net: Path, trips: tuple[_Trip, ...]) -> tuple[float, float]:
    wanted = {edge for trip in trips for edge in trip.edges}
    shapes: dict[str, Floats] = {}
    any_road = [np.zeros((0, 2))]
    for lane in read_lanes(net):
        if lane.edge in wanted and lane.edge not in shapes:
            shapes[lane.edge] = lane.shape
            if len(shapes) == len(wanted):
                break
        elif len(any_road) < _SAMPLED_PLACES:
            any_road.append(lane.shape)
    visited = [
        _places_along(path, start_m, reach_m)
        for edges, start_m, reach_m in trips
        if (path := [shapes[edge] for edge in edges if len(shapes.get(edge, ()))])
    ]
    places = np.concatenate(visited or any_road)
    if not len(places):
        return 0, 0  # SUMO will refuse this network, and say why
    places = places[np.linspace(0, len(places) - 1, min(len(places), _SAMPLED_PLACES), dtype=int)]
    traffic_nearby = [
        np.maximum(_NEIGHBOURHOOD_M - np.hypot(*(places - place).T), 0).sum() for place in places
    ]
    x_m, y_m = places[np.argmax(traffic_nearby)]
    return round(float(x_m), 1), round(float(y_m), 1)


def _places_along(path: list[Floats], start_m: float, reach_m: float) -> Floats:
    points = np.concatenate(path)
    along_m = np.concatenate([[0], np.hypot(*np.diff(points, axis=0).T).cumsum()])
    marks_m = np.linspace(start_m, min(start_m + reach_m, along_m[-1]), _PLACES_PER_JOURNEY)
    # A trip lists only its ends, and the line between them is not a road.
    gap_ends = np.cumsum([len(shape) for shape in path])[:-1]
    following = np.searchsorted(along_m, marks_m).clip(max=len(points) - 1)
    marks_m = np.where(np.isin(following, gap_ends), along_m[following - 1], marks_m)
    return np.column_stack([np.interp(marks_m, along_m, axis) for axis in points.T])


def _sample(config: SumoConfig, from_s: float, per_file: int) -> list[_Journey]:
    """Each file's first journeys from this time on. SUMO wants them sorted by departure."""
    files = with_referenced([*config.additionals, *config.routes])
    return _sample_files(tuple(files), from_s, per_file)


@cached_until_changed
def _sample_files(files: tuple[Path, ...], from_s: float, per_file: int) -> list[_Journey]:
    routes: dict[str, list[str]] = {}
    return [
        journey
        for file in files
        for journey in itertools.islice(_journeys(file, from_s, routes), per_file)
    ]


def _journeys(file: Path, from_s: float, routes: dict[str, list[str]]) -> Iterator[_Journey]:
    current = None
    distribution: list[str] = []
    interval: dict[str, str] = {}
    for tag, attributes in elements(file, _TAGS):
        edges = _edges(attributes, routes)
        if tag == "interval":  # its flows take their times from it
            interval = {key: attributes[key] for key in ("begin", "end") if key in attributes}
        elif tag in _SINGLE or tag in _FLOWS:
            if current:
                yield current
            timed = attributes if "begin" in attributes else interval | attributes
            depart_s = _departure_s(tag, timed, from_s)
            start_m = max(parse_time(attributes.get("departPos", "")) or 0, 0)
            current = None if depart_s is None else _Journey(depart_s, start_m, edges)
        elif tag == "routeDistribution":
            distribution = routes[attributes.get("id", "")] = edges
        else:
            if "id" in attributes:
                routes[attributes["id"]] = edges
            elif current and not current.edges:
                current.edges = edges
            if not distribution:
                distribution.extend(edges)  # a distribution is represented by its first route
    if current:
        yield current


def _edges(attributes: dict[str, str], routes: dict[str, list[str]]) -> list[str]:
    names = " ".join(attributes.get(key, "") for key in ("route", "refId", "routes")).split()
    if names:
        return list(routes.get(names[0], ()))
    return " ".join(attributes.get(key, "") for key in ("edges", "from", "via", "to")).split()


def _departure_s(tag: str, attributes: dict[str, str], from_s: float) -> float | None:
    if tag in _FLOWS:
        end_s = parse_time(attributes.get("end", ""))
        if end_s is not None and end_s <= from_s:
            return None
        return max(parse_time(attributes.get("begin", "")) or 0, from_s)
    depart = attributes.get("depart", "")
    depart_s = from_s if depart == "begin" else parse_time(depart)
    return depart_s if depart_s is not None and depart_s >= from_s else None
