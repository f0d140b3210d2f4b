"""A scenario's map, with its roadside units and accidents, or shaded by where delivery fails."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection, PolyCollection
from matplotlib.colors import Normalize
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.path import Path
from numpy.typing import NDArray

from pqv2x.analysis.statistics import Floats
from pqv2x.report.charts import style
from pqv2x.report.exhibit import Chart
from pqv2x.results.maps import StoredMap

MAX_FAILURE_MAPS = 6
_MAX_ASPECT = 6
_MAX_VECTOR_POINTS = 40_000
_SHAPES_A_PATH = 1000
_COLOUR_BAR_IN = 0.2
_ROOF, _WALL = "#e6d9c3", "#c4b394"
_MARKS = {
    "Roadside unit": ("^", style.BLUE),
    "Attacker": ("s", style.INK),
    "Accident": ("X", style.VERMILION),
}


class Outlines(NamedTuple):
    """A map's roads or buildings as one array. A city has too many to handle one by one."""

    points: Floats
    """Every shape's points, shape after shape, in metres."""
    lengths: NDArray[np.int64]

    @classmethod
    def of(cls, shapes: Sequence[Floats]) -> Self:
        lengths = np.fromiter(map(len, shapes), np.int64, len(shapes))
        return cls(np.concatenate([np.empty((0, 2)), *shapes]), lengths)

    @property
    def starts(self) -> NDArray[np.int64]:
        return np.cumsum(self.lengths) - self.lengths

    @property
    def shape_numbers(self) -> NDArray[np.int64]:
        """For each point, the shape that it belongs to."""
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    def largest(self, most_points: int) -> list[Floats]:
        """By width plus height, as many as have `most_points` in all."""
        starts, lengths = self.starts[self.lengths > 0], self.lengths[self.lengths > 0]
        spans = np.maximum.reduceat(self.points, starts) - np.minimum.reduceat(self.points, starts)
        order = np.argsort(-spans.sum(axis=1), kind="stable")
        order = order[np.cumsum(lengths[order]) <= most_points]
        return [self.points[starts[index] :][: lengths[index]] for index in order]


def extent(road_map: StoredMap, places: pd.DataFrame) -> tuple[float, float, float, float]:
    """West, south, width and height of all that is drawn."""
    points = np.concatenate(
        [
            np.reshape(road_map.bounds, (2, 2)),
            places[["x", "y"]].to_numpy(float),
            *road_map.roads,
            *road_map.buildings,
        ]
    )
    west, south = points.min(axis=0)
    width, height = np.maximum(np.ptp(points, axis=0), 1)
    return float(west), float(south), float(width), float(height)


def is_strip(width: float, height: float) -> bool:
    """Whether a map is so thin that its lanes would merge if it were drawn to scale."""
    return width > _MAX_ASPECT * height


def scenario_map(road_map: StoredMap, places: pd.DataFrame) -> Chart:
    """`places` has a `what`, `x` and `y` for each mark."""
    west, south, width, height = extent(road_map, places)
    strip = is_strip(width, height)
    to_scale_in = min(5.0, 0.6 + (style.width_in() - 0.8) * height / width)
    figure = style.new_figure(1.5 if strip else to_scale_in)
    axes = figure.add_subplot()
    roads, buildings = Outlines.of(road_map.roads), Outlines.of(road_map.buildings)
    heavy = len(roads.points) + len(buildings.points) > _MAX_VECTOR_POINTS
    key: dict[str, Artist] = {}
    if road_map.buildings:
        # In a city, a building is smaller than its outline would be.
        look: dict[str, Any] = {"facecolor": _WALL, "linewidth": 0}
        if not heavy:
            look = {"facecolor": _ROOF, "edgecolor": _WALL, "linewidth": 0.3}
        walls = _paths(buildings, (west, south), closed=True)
        axes.add_collection(PathCollection(walls, rasterized=heavy, **look), autolim=False)
        key["Building"] = Patch(**look)
    _draw_roads(axes, _paths(roads, (west, south)), 0.6, heavy)
    key["Road"] = Line2D([], [], color=style.MUTED, linewidth=0.6)
    for what, (marker, colour) in _MARKS.items():
        marks = places[places["what"] == what]
        if not marks.empty:
            x, y = marks["x"] - west, marks["y"] - south
            [key[what]] = axes.plot(x, y, marker, color=colour, markersize=8, mec="white")
    margin = 0.25 if strip else 0.02
    axes.set(xlim=(-0.02 * width, 1.02 * width), ylim=(-margin * height, (1 + margin) * height))
    axes.set_aspect("auto" if strip else "equal")
    axes.set(xlabel="East (m)", ylabel="North (m)")
    style.add_legend(figure, list(key.values()), list(key))
    return Chart(figure, "North is stretched, so that the lanes show." if strip else "")


def _paths(shapes: Outlines, origin_m: tuple[float, float], closed: bool = False) -> list[Path]:
    """Many shapes to a path, as matplotlib spends far longer on a path than on a point."""
    points, starts = shapes.points - origin_m, shapes.starts[shapes.lengths > 0]
    codes = np.full(len(points), Path.LINETO)
    codes[starts] = Path.MOVETO
    if closed:
        ends = starts + shapes.lengths[shapes.lengths > 0]
        points = np.insert(points, ends, points[starts], axis=0)
        codes = np.insert(codes, ends, Path.CLOSEPOLY)
    cuts = np.flatnonzero(codes == Path.MOVETO)[_SHAPES_A_PATH::_SHAPES_A_PATH]
    return list(map(Path, np.split(points, cuts), np.split(codes, cuts)))


def _draw_roads(axes: Axes, roads: list[Path], width_pt: float, rasterized: bool) -> None:
    drawn = PathCollection(roads, facecolor="none", edgecolor=style.MUTED, linewidth=width_pt)
    drawn.set_rasterized(rasterized)
    axes.add_collection(drawn, autolim=False)


def cell_size_m(road_map: StoredMap) -> float:
    """A round size that gives 20 to 50 cells along the map's longer side."""
    west, south, east, north = road_map.bounds
    ticks = style.round_ticks(50).tick_values(0, max(east - west, north - south, 1))
    return float(ticks[1] - ticks[0])


def failure_maps(road_map: StoredMap, cells: pd.DataFrame, cell_m: float) -> Chart:
    """A map for each `panel` and `line` of `cells`, shaded by the share that `failed`."""
    west, south, width, height = extent(road_map, cells)
    strip = is_strip(width, height)
    every = list(cells.groupby(["panel", "line"], sort=False))
    shown = every[: MAX_FAILURE_MAPS * (2 if strip else 1)]
    columns = 1 if strip or style.narrow() else min(len(shown), 2)
    rows = math.ceil(len(shown) / columns)
    map_in = 0.3 if strip else min(4.5, (style.width_in() - 1.4) / columns * height / width)
    figure = style.new_figure(1.05 + rows * (map_in + (0.3 if strip else 0.5)))
    bar = _COLOUR_BAR_IN / figure.get_figheight()
    grid = figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False).ravel()
    shades = Normalize(0, max(10, 100 * cells["failed"].max()))
    square = cell_m * np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) - (west, south)
    roads = _paths(Outlines.of(road_map.roads), (west, south))
    for axes, ((panel, line), own) in zip(grid, shown, strict=False):
        squares = list(own[["x", "y"]].to_numpy()[:, np.newaxis] + square)
        shaded = PolyCollection(squares, array=100 * own["failed"], cmap="YlOrRd", norm=shades)
        axes.add_collection(shaded)
        _draw_roads(axes, roads, 0.25, rasterized=True)
        letters = style.letters(100) // columns - (14 if style.narrow() else 4)
        axes.set_title(style.wrapped(f"{line}; {panel}", letters))
        axes.set(xlim=(0, width), ylim=(0, height), aspect="auto" if strip else "equal")
        axes.yaxis.set_visible(not strip)
    for axes in grid[len(shown) :]:
        axes.set_visible(False)
    for axes in grid[len(shown) - columns : len(shown)]:
        axes.set_xlabel("East (m)")
    grid[0].set_ylabel("North (m)")
    # On top, as beside a strip or two the bar would be shorter than its label.
    figure.colorbar(
        shaded, ax=grid, label="Not verified in time (%)", location="top", fraction=bar, aspect=30
    )
    style.add_legend(figure, [], [], cells["modelled"].any())
    cut = f"It shows {len(shown)} of {len(every)} maps; the CSV file has all."
    return Chart(figure, cut if len(shown) < len(every) else "")
