"""Charts with a line for each scheme, and a panel for each set of conditions and measure."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter

from pqv2x.analysis.measures import Measure
from pqv2x.analysis.naming import listed
from pqv2x.report.charts import style
from pqv2x.report.exhibit import Abscissa, Chart
from pqv2x.report.wording import spaced

MAX_LINES = 16
MAX_PANELS = 12
_MARKERS = "os^DvPX<"
_MAX_MARKERS_A_LINE = 12


def lines(
    rows: pd.DataFrame,
    x: Abscissa,
    measures: Sequence[Measure],
    order: Sequence[str] = (),
    targets: Mapping[str, float] | None = None,
) -> Chart | None:
    """Means as lines, and intervals as bands. A missing value leaves a gap.

    `order` gives each `look` its style, so that a scheme looks alike in every figure.
    `targets` draws a rule across the panels of some measures.
    """
    valued = rows.dropna(subset="mean")
    measures = [measure for measure in measures if (valued["measure"] == measure.column).any()]
    if not measures:
        return None
    moving = set(valued.loc[valued["mean"] != 0, "measure"])
    zeros = [f"“{each.title}”" for each in measures if moving and each.column not in moving]
    measures = [each for each in measures if each.column in moving] or measures
    panels, present = list(valued["panel"].unique()), dict(valued[["line", "look"]].to_numpy())
    order = list(dict.fromkeys([*order, *present.values()]))
    if len(order) > MAX_LINES:
        order = list(dict.fromkeys(present.values()))[:MAX_LINES]
    looks = {
        line: _look(index)
        for index, look in enumerate(order)
        for line in present
        if present[line] == look
    }
    shown = panels[: MAX_PANELS if len(measures) == 1 else MAX_PANELS // 2]

    cells = [(panel, measure) for panel in shown for measure in measures]
    columns = len(measures) if len(measures) > 1 else min(len(shown), 3 - (len(shown) == 4))
    columns = 1 if style.narrow() else columns
    width = style.letters(100 if len(measures) > 1 else 88 // columns) - 2
    titles = {panel: style.wrapped(panel, width) for panel in shown}
    title_in = style.LINE_IN * max(map(style.line_count, titles.values()))
    height = math.ceil(len(cells) / columns)
    panel_in = 1.85 if columns > 1 or style.narrow() else 2.4
    figure = style.new_figure(height * (title_in + panel_in))
    by_cell = dict(iter(rows[rows["line"].isin(looks)].groupby(["panel", "measure"])))
    for index, (panel, measure) in enumerate(cells):
        axes = figure.add_subplot(height, columns, index + 1)
        _scale(axes, valued, x, measure)
        if style.names_panels(len(panels)) and (len(measures) == 1 or index % columns == 0):
            axes.set_title(titles[panel])
        if targets and measure.column in targets:
            level = targets[measure.column] * measure.unit.scale
            axes.axhline(level, color=style.MUTED, linewidth=0.7, linestyle=":")
        if (panel, measure.column) in by_cell:
            for name, points in by_cell[panel, measure.column].groupby("line", sort=False):
                _draw(axes, points.sort_values(x.column), x, measure, looks[str(name)])
    handles = [Line2D([], [], **look) for look in looks.values()]
    style.add_legend(figure, handles, list(looks), valued["modelled"].any())
    cut = len(shown) < len(panels) or len(looks) < len(present)
    note = (
        f"It shows {len(shown)} of {len(panels)} panels and {len(looks)} of {len(present)} lines; "
        "the CSV file has all."
    )
    zero_note = f"Left out, as 0 throughout: {listed(zeros)}." if zeros else ""
    return Chart(figure, spaced(note if cut else "", zero_note))


def _look(index: int) -> dict[str, Any]:
    lap, place = divmod(index, len(style.PALETTE))
    return {
        "color": style.PALETTE[place],
        "marker": _MARKERS[(place + 3 * lap) % len(_MARKERS)],
        "markerfacecolor": "white" if lap else style.PALETTE[place],
        "markersize": 3.2,
        "markeredgewidth": 0.7,
        "linestyle": "--" if lap else "-",
        "linewidth": 1.1,
    }


def _draw(
    axes: Axes, points: pd.DataFrame, x: Abscissa, measure: Measure, look: Mapping[str, Any]
) -> None:
    along = points[x.column].to_numpy(float) * x.scale
    mean = points["mean"].to_numpy(float) * measure.unit.scale
    valued = np.pad(~np.isnan(mean), 1)
    alone = valued[1:-1] & ~valued[:-2] & ~valued[2:]
    marked = np.arange(len(mean)) % math.ceil(len(mean) / _MAX_MARKERS_A_LINE) == 0
    axes.plot(along, mean, markevery=(alone | marked).tolist(), **look)
    if "low" in points and points["low"].notna().any():
        low, high = (points[end].to_numpy(float) * measure.unit.scale for end in ("low", "high"))
        axes.fill_between(along, low, high, color=look["color"], alpha=0.15, linewidth=0)


def _scale(axes: Axes, valued: pd.DataFrame, x: Abscissa, measure: Measure) -> None:
    """The same limits for a measure in every panel, so that panels can be compared."""
    axes.grid()
    axes.set_xlabel(x.title)
    points = valued[valued["measure"] == measure.column]
    along = (points if x.logarithmic else valued)[x.column] * x.scale
    if x.logarithmic:
        axes.set_xscale("log")
        axes.set_xlim(along.min() / 1.5, along.max() * 1.5)
        style.use_log_scale(axes.xaxis, along.min() / 1.5, along.max() * 1.5)
    else:
        least, most = (0 if x.from_zero else along.min()), along.max()
        margin = 0.04 * (most - least or 1)
        axes.set_xlim(0 if x.from_zero else least - margin, most + margin)
        axes.xaxis.set_major_locator(style.round_ticks(5, whole=most - least > 5))

    means, title = points["mean"] * measure.unit.scale, measure.heading
    if measure.unit.most == 1:
        axes.set_ylim(-3, 103)
    elif measure.unit.needs_log_scale(means.min(), means.max()):
        axes.set_yscale("log")
        axes.set_ylim(means.min() / 1.5, means.max() * 1.5)
        style.use_log_scale(axes.yaxis, means.min(), means.max())
        title = measure.log_heading
    else:
        least, most = min(0, means.min()), max(means.max(), measure.unit.stored == "count")
        margin = 0.08 * (most - least or 1)
        axes.set_ylim(least - margin / 2, most + margin)
        if measure.unit.stored == "count":
            axes.yaxis.set_major_locator(style.round_ticks(5, whole=True))
            axes.yaxis.set_major_formatter(EngFormatter(sep=""))
    if measure.unit.least < 0:
        axes.axhline(0, color=style.MUTED, linewidth=0.7)
    axes.set_ylabel(style.wrapped(title, 25))
