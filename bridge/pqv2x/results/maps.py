"""A scenario's roads and buildings, stored so that a report needs no scenario files."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pqv2x.results.integrity import DamageError, unreadable

Shape = NDArray[np.float64]


class StoredMap(NamedTuple):
    """Metres, in SUMO's coordinates. Each shape is an (n, 2) array."""

    roads: Sequence[Shape]
    buildings: Sequence[Shape]
    bounds: Sequence[float]


def write_map(path: Path, name: str, road_map: StoredMap) -> None:
    with path.open("wb") as file:
        np.savez_compressed(
            file,
            name=name,
            road_points=_points(road_map.roads),
            road_lengths=[len(shape) for shape in road_map.roads],
            building_points=_points(road_map.buildings),
            building_lengths=[len(shape) for shape in road_map.buildings],
            bounds=np.array(road_map.bounds, dtype=np.float64),
        )


def read_map(path: Path) -> StoredMap:
    """A zip archive has a checksum for each member, so reading it is also its check."""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as stored:
            if str(stored.get("name", path.stem)) != path.stem:
                raise ValueError(f"it is the map {stored['name']}")
            return StoredMap(
                roads=_shapes(stored["road_points"], stored["road_lengths"]),
                buildings=_shapes(stored["building_points"], stored["building_lengths"]),
                bounds=tuple(stored["bounds"].tolist()),
            )
    except OSError as error:
        raise unreadable(path, error) from None
    except Exception as error:  # zipfile, zlib and numpy raise a dozen kinds for a changed byte
        raise DamageError(f"{path} is damaged ({error}).") from None


def _points(shapes: Sequence[Shape]) -> Shape:
    return np.concatenate([np.empty((0, 2)), *shapes])


def _shapes(points: Shape, lengths: NDArray[np.int64]) -> list[Shape]:
    # np.split takes several times as long.
    return [points[start:end] for start, end in pairwise([0, *np.cumsum(lengths).tolist()])]
