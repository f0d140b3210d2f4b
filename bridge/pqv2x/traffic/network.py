"""The road network's extent and shapes."""

import contextlib
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pqv2x.seam import Floats
from pqv2x.traffic.sumo_xml import cached_until_changed, elements, first_element, parse_shape


class Bounds(NamedTuple):
    x_min_m: float
    y_min_m: float
    x_max_m: float
    y_max_m: float

    def overhang_m(self, x_m: float, y_m: float) -> float:
        """How far outside a point lies, along either axis."""
        x_min, y_min, x_max, y_max = self
        return max(0, x_min - x_m, x_m - x_max, y_min - y_m, y_m - y_max)

    @property
    def corners(self) -> list[tuple[float, float]]:
        return [(self.x_min_m, self.y_min_m), (self.x_max_m, self.y_max_m)]


class Survey(NamedTuple):
    extent: Bounds | None
    """The bounds of the lanes. None if there are no lanes."""
    heights_m: tuple[float, float]
    blocks: int
    """How many areas the roads enclose, at least."""


class Lane(NamedTuple):
    edge: str
    shape_text: str

    @property
    def shape(self) -> Floats:
        return parse_shape(self.shape_text)


def read_bounds(net: Path) -> Bounds | None:
    """The boundary that the network declares, from which Veins takes its origin."""
    location = first_element(net, "location")
    with contextlib.suppress(KeyError, TypeError, ValueError):
        return Bounds(*map(float, location["convBoundary"].split(",")))
    return None


def read_projection(net: Path) -> tuple[str | None, float, float]:
    """Its projection and its offset. Without one, an offset that puts its middle at the origin."""
    location = first_element(net, "location")
    with contextlib.suppress(KeyError, ValueError, OverflowError):
        if projection := _projection(location):
            x_m, y_m, *_ = map(float, location["netOffset"].split(","))
            return projection, x_m, y_m
    x_min, y_min, x_max, y_max = read_bounds(net) or (0, 0, 0, 0)
    return None, (x_min + x_max) / 2, (y_min + y_max) / 2


def _projection(location: dict[str, str]) -> str | None:
    """A PROJ string or SUMO's simple projection. None if the map has no place on Earth."""
    name = location["projParameter"].strip()
    if name not in ("UTM", "DHDN", "DHDN_UTM"):
        # Some OpenDRIVE maps say "latlong" and hold metres, which SUMO converts to nonsense.
        return name if re.search(r"^-$|\+(init=|proj=(?!lat|lon))", name) else None
    # These leave the zone open. SUMO takes it from the middle of the original coordinates.
    west, _, east, _ = map(float, location["origBoundary"].split(","))
    middle = (west + east) / 2
    longitude = (middle - 500_000) / 1e6 * 3 if name == "DHDN_UTM" else middle
    if name != "UTM" and not 1 <= (zone := int(longitude / 3)) <= 5:
        return None
    if name == "DHDN":
        return f"+proj=tmerc +lon_0={3 * zone} +x_0={zone}500000 +ellps=bessel"
    return f"+proj=utm +zone={int(longitude + 180) // 6 + 1} +ellps=WGS84"


@cached_until_changed
def survey(net: Path) -> Survey:
    lowest, highest = [math.inf] * 3, [-math.inf] * 3
    roads: set[frozenset[str]] = set()
    for tag, attributes in elements(net, {"edge", "lane"}):
        if tag == "edge" and "from" in attributes:
            roads.add(frozenset((attributes["from"], attributes.get("to", ""))))
        elif tag == "lane" and not attributes.get("id", "").startswith(":"):
            points = (f"{point},0".split(",")[:3] for point in attributes.get("shape", "").split())
            with contextlib.suppress(ValueError):  # SUMO reports a malformed shape
                for axis, texts in enumerate(zip(*points, strict=True)):
                    values = list(map(float, texts))
                    lowest[axis] = min(lowest[axis], *values)
                    highest[axis] = max(highest[axis], *values)
    if not all(map(math.isfinite, lowest + highest)):
        return Survey(None, (0, 0), 0)
    junctions = {junction for road in roads for junction in road}
    extent = Bounds(*lowest[:2], *highest[:2])
    return Survey(extent, (lowest[2], highest[2]), len(roads) - len(junctions) + 1)


def read_lanes(net: Path) -> Iterator[Lane]:
    """Every lane outside junctions."""
    edge = None
    for tag, attributes in elements(net, {"edge", "lane"}):
        if tag == "edge":
            is_road = attributes.get("function", "normal") == "normal"
            edge = attributes.get("id") if is_road else None
        elif edge is not None:
            yield Lane(edge, attributes.get("shape", ""))
