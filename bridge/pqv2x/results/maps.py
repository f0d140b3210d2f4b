"""A scenario's roads and buildings, stored so that a report needs no scenario files."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pqv2x.results.integrity import as_damage
from pqv2x.seam import Floats


class StoredMap(NamedTuple):
    """Metres, in SUMO's coordinates. Each shape is an (n, 2) array."""

    roads: Sequence[Floats]
    buildings: Sequence[Floats]
    bounds: Sequence[float]


def write_map(path: Path, name: str, road_map: StoredMap) -> None:
    arrays: dict[str, Any] = {"name": name}
    for kind, shapes in (("road", road_map.roads), ("building", road_map.buildings)):
        arrays[f"{kind}_points"] = np.concatenate([np.empty((0, 2)), *shapes])
        arrays[f"{kind}_lengths"] = [len(shape) for shape in shapes]
    with path.open("wb") as file:
        np.savez_compressed(file, **arrays, bounds=np.array(road_map.bounds, dtype=np.float64))


def read_map(path: Path) -> StoredMap:
    """A zip archive has a checksum for each member, so reading it is also its check."""
    with as_damage(path), path.open("rb") as file, np.lib.npyio.NpzFile(file) as stored:
        if str(stored.get("name", path.stem)) != path.stem:
            raise ValueError(f"it is the map {stored['name']}")
        roads, buildings = _shapes(stored, "road"), _shapes(stored, "building")
        return StoredMap(roads, buildings, tuple(stored["bounds"].tolist()))


def _shapes(stored: Mapping[str, Any], kind: str) -> list[Floats]:
    points, ends = stored[f"{kind}_points"], np.cumsum(stored[f"{kind}_lengths"]).tolist()
    return [points[start:end] for start, end in pairwise([0, *ends])]  # np.split is much slower
