"""Charts with a row for each scheme, under a heading for each set of conditions."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from pqv2x.analysis.measures import Measure
from pqv2x.report.charts import style
from pqv2x.report.exhibit import Chart
from pqv2x.report.wording import number

MAX_ROWS = 72
_ROW_IN = 0.165
_ROWS_FOR_TWO_SCALES = 20
_RING: dict[str, Any] = {"marker": "o", "ms": 6.5, "mew": 0.6, "mfc": "none", "linestyle": ""}


class _Rows:
    """Axes side by side that share their rows. `rows` keeps those that fit, each with its `y`."""

    def __init__(
        self, rows: pd.DataFrame, widths: Sequence[float], row_in: float = _ROW_IN
    ) -> None:
        names = rows[["panel", "line"]].drop_duplicates()
        names = names.iloc[np.argsort(pd.factorize(names["panel"])[0], kind="stable")]
        self._left_out = len(names) - MAX_ROWS
        headings, ticks, places, depth = [], [], [], 0.0
        for panel, lines in names.head(MAX_ROWS).groupby("panel", sort=False)["line"]:
            heading = style.wrapped(str(panel), 30 if style.narrow() else 62)
            if style.names_panels(names["panel"].nunique()):
                headings.append((heading, depth, depth + style.line_count(heading)))
                depth += style.line_count(heading)
            depth += 0.2
            for line in lines:
                ticks.append(style.wrapped(line, 20 if style.narrow() else 34))
                places.append((panel, line, depth + style.line_count(ticks[-1]) / 2))
                depth += style.line_count(ticks[-1])
            depth += 0.3
        placed = pd.DataFrame(places, columns=["panel", "line", "y"])
        self.rows = rows.merge(placed)

        across = 1 if style.narrow() else len(widths)
        down = len(widths) // across
        two_scales = depth > _ROWS_FOR_TWO_SCALES
        self.figure = style.new_figure(down * (0.65 + row_in * (depth + two_scales)))
        grid = self.figure.subplots(down, across, width_ratios=widths[:across], squeeze=False)
        self.axes: list[Axes] = list(grid.ravel())
        for axes in self.axes:
            axes.set_ylim(depth, 0)
            axes.set_yticks([])
            axes.grid(axis="x")
            axes.xaxis.set_label_position("top")
            axes.tick_params(axis="x", labeltop=two_scales)
            axes.spines["left"].set_visible(False)
            most_ticks = 4 if len(widths) > 2 or style.narrow() else 6
            axes.xaxis.set_major_locator(style.round_ticks(most_ticks))
            for _, top, bottom in headings:
                axes.axhspan(top, bottom, color=style.BAND, linewidth=0, zorder=2)
        for first in grid[:, 0]:
            first.set_yticks(placed["y"], ticks)
            first.tick_params(axis="y", length=0)
            for heading, top, bottom in headings:
                self.figure.text(
                    0,
                    (top + bottom) / 2,
                    heading,
                    transform=first.get_yaxis_transform(),
                    va="center",
                    weight="bold",
                    size=7.5,
                    bbox={"facecolor": style.BAND, "linewidth": 0, "pad": 0.6},
                ).set_in_layout(False)

    def finish(self, handles: Sequence[Line2D | Patch] = (), labels: Sequence[str] = ()) -> Chart:
        style.add_legend(self.figure, handles, labels, self.rows["modelled"].any())
        note = f"{self._left_out} more rows are only in the CSV file." if self._left_out > 0 else ""
        return Chart(self.figure, note)


def dots(rows: pd.DataFrame, measures: Sequence[Measure], hue: str | None = None) -> Chart | None:
    """A column for each measure: means as dots, with their intervals. `hue` splits each row.

    Values in a column `published` are drawn as rings.
    """
    rows = rows.dropna(subset="mean")
    measures = [measure for measure in measures if (rows["measure"] == measure.column).any()]
    if not measures:
        return None
    hues = list(rows[hue].unique()) if hue else []
    # In one column the panels stand on each other, and taller rows would run off a page.
    row_in = _ROW_IN if style.narrow() else _ROW_IN * max(1, len(hues) / 2)
    chart = _Rows(rows, [1] * len(measures), row_in)
    for axes, measure in zip(chart.axes, measures, strict=True):
        points = chart.rows[chart.rows["measure"] == measure.column]
        columns = 2 if style.narrow() else len(measures)
        _scale(axes, points, measure, columns, room_for_values=not hue)
        if hue is None:
            _draw_dots(axes, points, measure, 0)
            _write_values(axes, points, measure)
        for index, name in enumerate(hues):
            offset = (index - (len(hues) - 1) / 2) * 0.72 / len(hues)
            shifted = points.assign(y=points["y"] + offset)
            _draw_dots(axes, shifted[shifted[hue] == name], measure, index)
    handles = [Line2D([], [], linestyle="", **_dot_style(n)) for n in range(len(hues))]
    if "published" in rows and rows["published"].notna().any():
        return chart.finish([*handles, Line2D([], [], color=style.INK, **_RING)], [*hues, "Paper"])
    return chart.finish(handles, hues)


def stacks(
    rows: pd.DataFrame, parts: Mapping[Measure, str], axis_title: str, total: Measure | None = None
) -> Chart | None:
    """Each row's parts end to end, by colour. A `total` is a dot, with its parts as shares."""
    rows = rows.dropna(subset="mean")
    if not rows["measure"].isin([part.column for part in parts]).any():
        return None
    chart = _Rows(rows, [1] if total is None else [1, 1.3])
    means = chart.rows.pivot(index="y", columns="measure", values="mean")
    means = means.reindex(columns=[part.column for part in parts]).fillna(0)
    means *= [part.unit.scale for part in parts]
    bars = chart.axes[-1]
    if total is not None:
        points = chart.rows[chart.rows["measure"] == total.column]
        _scale(chart.axes[0], points, total, 2, room_for_values=True)
        _draw_dots(chart.axes[0], points, total, 0)
        _write_values(chart.axes[0], points, total)
        means = 100 * means.div(means.sum(axis="columns"), axis="index").fillna(0)
    ends = np.zeros(len(means))
    key: dict[str, Patch] = {}
    for part, colour in parts.items():
        lengths = means[part.column].to_numpy()
        if lengths.any():
            drawn = lengths > 0
            bars.barh(means.index[drawn], lengths[drawn], 0.74, ends[drawn], color=colour)
            key[part.title] = Patch(color=colour)
            ends = ends + lengths
    bars.set_xlabel(style.wrapped(axis_title, style.letters(78)))
    if np.allclose(ends[ends > 0], 100):
        bars.set_xlim(0, 100)
    else:
        bars.set_xlim(0, ends.max() * (1.2 if style.narrow() else 1.1))
        for y, end in zip(means.index, ends, strict=True):
            style.write_beside(bars, end, y, number(end))
    return chart.finish(list(key.values()), list(key))


def _dot_style(index: int) -> dict[str, Any]:
    return {"color": style.PALETTE[index], "marker": "oDs"[index], "markersize": 3.4 - index / 2}


def _draw_dots(axes: Axes, points: pd.DataFrame, measure: Measure, index: int) -> None:
    mean, low, high = (points[end] * measure.unit.scale for end in ("mean", "low", "high"))
    low = low.clip(lower=axes.get_xlim()[0])
    axes.hlines(points["y"], low, high, color=style.PALETTE[index], linewidth=1, zorder=3)
    axes.plot(mean, points["y"], linestyle="", zorder=4, clip_on=False, **_dot_style(index))
    if "published" in points:
        theirs = points["published"] * measure.unit.scale
        axes.plot(theirs, points["y"], color=style.PALETTE[index], clip_on=False, **_RING)


def _scale(
    axes: Axes, points: pd.DataFrame, measure: Measure, columns: int, room_for_values: bool
) -> None:
    marks = points.filter(["mean", "low", "high", "published"])
    values = marks.to_numpy(float) * measure.unit.scale
    title = measure.heading
    if len(values):
        smallest, largest = values[:, 0].min(), values[:, 0].max()
        least, most = min(0, np.nanmin(values)), max(0, np.nanmax(values))
        room = 0.05 + (0.09 * columns if room_for_values else 0)
        if measure.unit.needs_log_scale(smallest, largest):
            axes.set_xscale("log")
            axes.set_xlim(smallest / 2, most * (2 * most / smallest) ** room)
            style.use_log_scale(axes.xaxis, smallest, most)
            title = measure.log_heading
        else:
            span = most - least or 1
            axes.set_xlim(least - 0.04 * span, least + span * (1 + room))
            if measure.unit.most == 1 and most > 60:
                axes.set_xticks([0, 50, 100])
            elif measure.unit.stored == "count":
                axes.xaxis.set_major_locator(style.round_ticks(4, whole=True))
    if measure.unit.least < 0:
        axes.axvline(0, color="#b4bcc4", linewidth=1, zorder=1.8)
    axes.set_xlabel(style.wrapped(title, 78 // columns))


def _write_values(axes: Axes, points: pd.DataFrame, measure: Measure) -> None:
    values = points[["mean", "high"]].to_numpy(float) * measure.unit.scale
    for y, (mean, high) in zip(points["y"], values, strict=True):
        style.write_beside(axes, np.fmax(mean, high), y, number(mean))
