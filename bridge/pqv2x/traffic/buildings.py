"""Which of a scenario's polygons are buildings, and their outlines."""

import math
import re
from dataclasses import dataclass
from itertools import chain, pairwise
from pathlib import Path

import numpy as np

from pqv2x.seam import Floats
from pqv2x.traffic.sumo_xml import cached_until_changed, elements, is_true, parse_shape

# polyconvert writes "building", or "building.house" and the like with --osm.keep-full-type.
_BUILDING_TYPE = re.compile(r"\s*buildings?\b", re.IGNORECASE)


@dataclass
class Polygon:
    points: Floats
    is_geographic: bool  # longitude and latitude
    is_building: bool


@cached_until_changed
def read_polygons(additional: Path) -> list[Polygon]:
    polygons: list[Polygon] = []
    in_polygon = False
    for tag, attributes in elements(additional, {"poly", "poi", "param"}):
        if tag == "poly":
            polygons.append(
                Polygon(
                    parse_shape(attributes.get("shape", "")),
                    is_geographic=is_true(attributes.get("geo", "")),
                    is_building=bool(_BUILDING_TYPE.match(attributes.get("type", ""))),
                )
            )
        if tag != "param":
            in_polygon = tag == "poly"
        elif in_polygon and attributes.get("key") == "building":
            # A school or shop from OpenStreetMap has that as its type, and keeps this tag.
            polygons[-1].is_building |= attributes.get("value") != "no"
    return polygons


def outline(points: Floats) -> Floats | None:
    """The corners, each wall once and the last wall implied. None if they enclose nothing."""
    listed = points.tolist()  # a handful, which numpy is slow at
    corners = [one for one, other in pairwise(listed + listed[:1]) if one != other]
    is_finite = all(map(math.isfinite, chain.from_iterable(corners)))
    return np.array(corners) if len(corners) >= 3 and is_finite else None
