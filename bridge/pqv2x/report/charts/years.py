"""The figure of a migration: a line for each strategy over the years, and the regulators' dates."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from pqv2x.analysis.comparison import grouped
from pqv2x.analysis.paired import QUANTUM_SAFE, TRACKED
from pqv2x.analysis.timeline import AT_NEW, AT_OLD, Basis, Migration, Timeline
from pqv2x.report.charts import style
from pqv2x.report.exhibit import Chart
from pqv2x.report.migration.answer import by_strategy, traffic_name

PANELS = {
    TRACKED: "Tracked by all cars",
    TRACKED + AT_OLD: "Tracked by old cars",
    TRACKED + AT_NEW: "Tracked by new cars",
    TRACKED + QUANTUM_SAFE: "Tracked quantum-safe",
}
# Each falls at the end of a year, and so at the start of the one given.
_DEADLINES = {2031: "EU: high-risk uses", 2036: "EU: medium risk; NIST: no P-256"}
_MARKERS = "osD^vP<>"
_MAX_STRATEGIES, _MAX_COLUMNS = len(_MARKERS), 3
_PANEL_IN = 1.75
_NOTES = (
    "A mark is a simulated year, and the lines between are interpolated. A ring is the worst year.",
    "While a line is dashed, a quantum attacker can pose as a legacy car. The grey line is today.",
)


def over_the_years(found: Migration) -> Chart:
    """Each density has a column of panels. A single one has them two by two."""
    every = grouped(found.timelines, traffic_name)
    blocks = every[: 1 if style.narrow() else _MAX_COLUMNS]
    names = [own[0].record.strategy.name for own in by_strategy(found)]
    columns = len(blocks) if blocks[1:] or style.narrow() else 2
    rows = len(PANELS) * len(blocks) // columns
    figure = style.new_figure(_PANEL_IN * rows + 0.3)
    panels = figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False)
    for index, axes in enumerate(panels.flat):
        measure, block = list(PANELS)[index // len(blocks)], blocks[index % len(blocks)]
        title = f"{PANELS[measure]} (%), {traffic_name(block[0])}"
        axes.set_title(style.wrapped(title, style.letters(104) // columns))
        _frame(axes, found, block[0], measure)
        for timeline in block:
            if (number := names.index(timeline.record.strategy.name)) < _MAX_STRATEGIES:
                _draw(axes, found.record.first_year, timeline, measure, number)
    shown = names[:_MAX_STRATEGIES]
    handles = [Line2D([], [], **_look(number)) for number in range(len(shown))]
    style.add_legend(figure, handles, shown, notes=_NOTES)
    is_cut = len(every) > len(blocks) or len(names) > len(shown)
    return Chart(figure, "The tables have the rest." if is_cut else "")


def _look(number: int, **changes: object) -> dict[str, Any]:
    own = {"color": style.PALETTE[number], "marker": _MARKERS[number]}
    return {**own, "markersize": 3.2, "linewidth": 1.1, **changes}


def _frame(axes: Axes, found: Migration, timeline: Timeline, measure: str) -> None:
    first_year = found.record.first_year
    last_year = first_year + timeline.years[-1].record.year
    axes.set(xlim=(first_year - 0.3, last_year + 0.5), ylim=(-5, 106))
    axes.xaxis.set_major_locator(style.round_ticks(5, whole=True))
    axes.grid(axis="y")
    if today := timeline.years[0].shares.get(TRACKED):
        axes.axhline(100 * today.value.mean, color=style.GREY, linewidth=2.5, alpha=0.5)
    for year, name in _DEADLINES.items():
        if first_year <= year <= last_year:
            axes.axvline(year, color=style.MUTED, linewidth=0.6, linestyle=":")
            if measure.endswith(QUANTUM_SAFE):  # its lines leave room at the left
                place: dict[str, Any] = {"ha": "left", "va": "top", "rotation": 90}
                text = name.replace("; ", "\n")
                axes.text(year + 0.2, 90, text, size=6, color=style.MUTED, **place)


def _draw(axes: Axes, first_year: int, timeline: Timeline, measure: str, number: int) -> None:
    years = timeline.years
    x = np.array([first_year + each.record.year for each in years])
    y = 100 * np.array([s.value.mean if (s := e.shares.get(measure)) else math.nan for e in years])
    is_open = [each.record.accepts_ecdsa for each in years]
    dashed = _up_to_next(is_open)
    axes.plot(x[dashed], y[dashed], **_look(number, marker="", linestyle=(number, (4, 1.5))))
    solid = ~np.array(is_open)
    axes.plot(x[solid], y[solid], **_look(number, marker=""))
    marked = np.array([each.basis in (Basis.SIMULATED, Basis.PARTLY) for each in years])
    axes.plot(x[marked], y[marked], **_look(number, linestyle=""))
    worst = {TRACKED: timeline.worst_year, TRACKED + AT_OLD: timeline.worst_year_for_old_cars}
    if year := worst.get(measure):
        axes.plot(
            x[year], y[year], "o", color=style.PALETTE[number], markersize=8, fillstyle="none"
        )


def _up_to_next(flags: Sequence[bool]) -> slice:
    """The leading true ones, and one more, so that the two parts of a line meet."""
    return slice(sum(flags) + 1)
