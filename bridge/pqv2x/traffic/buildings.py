"""Which of a scenario's polygons are buildings, and their outlines.

polyconvert lists a way once for each of its tags, gives a courtyard the tags of its building,
and may leave an outline in the pieces from which OpenStreetMap builds it.
"""

import math
import re
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
from msgspec import Struct, field

from pqv2x.seam import Floats
from pqv2x.traffic.sumo_xml import cached_until_changed, elements, is_true, parse_shape

# polyconvert writes "building", or "building.house" and the like with --osm.keep-full-type.
_BUILDING_TYPE = re.compile(r"\s*buildings?\b(?:\.(.*))?", re.IGNORECASE)
_WITHOUT_WALLS = {"no", "roof"}  # values of OpenStreetMap's `building`
_SAME_AREA = 0.98  # two files may round one outline differently


class Polygon(Struct, frozen=True):
    points: Floats
    attributes: dict[str, str]
    has_location: bool
    """Its file states its projection, as polyconvert's do."""
    tags: dict[str, str] = field(default_factory=dict)

    @property
    def is_geographic(self) -> bool:
        return is_true(self.attributes.get("geo", ""))

    @property
    def kind(self) -> str | None:
        """OpenStreetMap's `building`, from a parameter or the full type."""
        named = _BUILDING_TYPE.match(self.attributes.get("type", ""))
        return self.tags.get("building") or (named[1] if named else None)

    @property
    def is_building(self) -> bool:
        own_type = self.attributes.get("type", "")
        if own_type == "inner" or self.tags.get("location") == "underground":
            return False
        if self.kind is None:
            return bool(_BUILDING_TYPE.match(own_type))
        return self.kind.casefold() not in _WITHOUT_WALLS

    @property
    def is_converted(self) -> bool:
        return self.has_location or self.kind is not None

    @property
    def is_piece(self) -> bool:
        is_open = len(self.points) >= 2 and (self.points[0] != self.points[-1]).any()
        is_line = not is_true(self.attributes.get("fill", "true"))
        return bool(is_open and is_line and np.isfinite(self.points).all())


@cached_until_changed
def read_polygons(additional: Path) -> list[Polygon]:
    polygons: list[Polygon] = []
    in_polygon = has_location = False
    for tag, attributes in elements(additional, {"location", "poly", "poi", "param"}):
        has_location |= tag == "location"
        if tag == "poly":
            points = parse_shape(attributes.pop("shape", ""))
            polygons.append(Polygon(points, attributes, has_location))
        if tag != "param":
            in_polygon = tag == "poly"
        elif in_polygon:
            polygons[-1].tags[attributes.get("key", "")] = attributes.get("value", "")
    return polygons


def outline(points: Floats) -> Floats | None:
    """The corners, each wall once and the last wall implied. None if they enclose nothing."""
    listed = points.tolist()  # a handful, which numpy is slow at
    corners = [one for one, other in pairwise(listed + listed[:1]) if one != other]
    is_finite = all(map(math.isfinite, chain.from_iterable(corners)))
    return np.array(corners) if len(corners) >= 3 and is_finite else None


def distinct_outlines(buildings: list[Polygon]) -> list[Floats]:
    """Each building once, in the file's order, from polygons that are in metres."""
    shapes = [(each.points, each.is_converted) for each in buildings if not each.is_piece]
    rings = _joined([each.points for each in buildings if each.is_piece])
    outlines, is_converted = [], []
    for shape, converted in [*shapes, *((ring, True) for ring in rings)]:
        if (corners := outline(shape)) is not None:
            outlines.append(corners)
            is_converted.append(converted)
    repeated = _repeated(outlines, np.array(is_converted))
    return [corners for number, corners in enumerate(outlines) if number not in repeated]


def _joined(pieces: list[Floats]) -> list[Floats]:
    """The rings that these lines close, and the lines that close none."""
    if len(pieces) < 2:
        return pieces
    import shapely

    lines = dict.fromkeys(shapely.LineString(piece).normalize() for piece in pieces)
    areas, *left_over = shapely.polygonize_full(list(lines))
    rings = [area.exterior for area in areas.geoms]
    return [shapely.get_coordinates(line) for line in chain(rings, *(g.geoms for g in left_over))]


def _repeated(outlines: list[Floats], is_converted: Floats) -> set[int]:
    """Outlines to drop: repeats, and courtyards or parts inside a polyconvert building."""
    if len(outlines) < 2:
        return set()
    import shapely

    areas = shapely.make_valid([shapely.Polygon(corners) for corners in outlines])
    one, other = shapely.STRtree(areas).query(areas, predicate="intersects")
    one, other = one[one != other], other[one != other]
    common = shapely.area(shapely.intersection(areas[one], areas[other]))
    is_within = common > _SAME_AREA * shapely.area(areas[one])
    is_around = common > _SAME_AREA * shapely.area(areas[other])
    # Veins counts both of two nested outlines, and its example map has some.
    is_repeat = is_within & np.where(is_around, one > other, is_converted[one])
    return set(one[is_repeat].tolist())
