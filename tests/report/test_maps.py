"""Maps, whose shapes are drawn many at a time."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from pqv2x.report.charts import style
from pqv2x.report.charts.maps import Outlines, failure_maps, scenario_map
from pqv2x.results.maps import StoredMap

SQUARE = np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]])


def test_the_animation_keeps_the_largest_shapes_that_fit():
    shapes = [SQUARE, 5 * SQUARE[:3] + 9, np.empty((0, 2)), 3 * SQUARE]
    kept = Outlines.of(shapes).largest(most_points=8)
    assert [shape.tolist() for shape in kept] == [shapes[1].tolist(), shapes[3].tolist()]
    assert Outlines.of([]).largest(8) == []


def test_every_building_is_drawn_closed_and_apart_from_the_next():
    buildings = [SQUARE + 2 * np.array(divmod(number, 50)) for number in range(2500)]
    places = pd.DataFrame(columns=["what", "x", "y"])
    with style.house_style():
        figure = scenario_map(StoredMap([SQUARE[:2]], buildings, (0, 0, 99, 99)), places).figure
    paths = figure.axes[0].collections[0].get_paths()
    drawn = [ring.tolist() for path in paths for ring in path.to_polygons(closed_only=False)]
    assert drawn == [[*shape.tolist(), shape[0].tolist()] for shape in buildings]


@pytest.mark.parametrize("height_m", [8, 2000])
def test_the_failure_maps_scale_is_named_within_the_figure(height_m):
    road_map = StoredMap([SQUARE * (2000, height_m)], [], (0, 0, 2000, height_m))
    cells = pd.DataFrame(
        [{"panel": "a", "line": "b", "x": 0.0, "y": 0.0, "failed": 0.5, "modelled": False}]
    )
    with style.house_style():
        figure = failure_maps(road_map, cells, 50).figure
        FigureCanvasAgg(figure).draw()
    bar = figure.axes[-1]
    [label] = [axis.label for axis in (bar.xaxis, bar.yaxis) if axis.label.get_text()]
    assert all(figure.bbox.contains(*corner) for corner in label.get_window_extent().corners())
