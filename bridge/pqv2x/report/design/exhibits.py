"""A search's figure of shares against channel load, and its tables, as the page shows them."""

from collections.abc import Iterator

from matplotlib.artist import Artist
from matplotlib.axes import Axes

from pqv2x.analysis.design import FoundDesigns, Measured
from pqv2x.analysis.paired import Estimate
from pqv2x.report.charts import style
from pqv2x.report.design import tables
from pqv2x.report.exhibit import Chart, Exhibit
from pqv2x.report.today.names import SHARE_MEANINGS, SHARE_NAMES
from pqv2x.report.wording import spaced

_PANEL_IN = 2.3
_MARKERS = "o^vP"


def opening(found: FoundDesigns) -> Iterator[Exhibit]:
    if found.measured:
        caption = spaced(
            *(SHARE_MEANINGS[share] for share in tables.shares_shown(found)),
            "Up and to the left is better. Bars are 95% intervals over the fresh seeds.",
        )
        yield Exhibit(
            "designs", "Safety and load", caption, tables.designs_table(found), _chart(found)
        )


def results(found: FoundDesigns) -> Iterator[Exhibit]:
    data = tables.designs_table(found)
    for number, each in enumerate(found.of(0)):
        title, grid = f"With {tables.conditions_of(found, each)}", tables.results(found, number)
        yield Exhibit(f"results-{number + 1}", title, tables.results_key(found), data, grid=grid)
    if found.measured:
        caption = "Each design's changes from the deployment."
        grid = tables.changes_grid(found)
        yield Exhibit("standards", "What must change", caption, data, grid=grid)


def _chart(found: FoundDesigns) -> Chart:
    """A panel for each share, and a row of those for each set of conditions."""
    shares, conditions = tables.shares_shown(found), found.of(0)
    columns = 1 if style.narrow() else max(len(shares), 1)
    rows = max(len(conditions) * len(shares) // columns, 1)
    figure = style.new_figure(_PANEL_IN * rows)
    panels = figure.subplots(rows, columns, squeeze=False).flat
    handles: dict[int, Artist] = {}
    for axes, (best, share) in zip(
        panels, ((best, share) for best in conditions for share in shares), strict=False
    ):
        for each in found.measured:
            own = tables.share_of(each.against_today, share)
            if own and each.conditions == best.conditions:
                handles[each.finalist] = _point(axes, found, each, own.value)
        axes.set(xlabel="Channel busy, %", ylabel=f"{SHARE_NAMES[share].capitalize()}, %")
        axes.set_xlim(left=0)
        axes.set_title(style.wrapped(tables.conditions_of(found, best), 48))
    labels = [tables.full_name(found, finalist) for finalist in handles]
    style.add_legend(figure, list(handles.values()), labels)
    return Chart(figure)


def _point(axes: Axes, found: FoundDesigns, measured: Measured, share: Estimate) -> Artist:
    design, number = found.design(measured.finalist), measured.finalist
    marker, colour = _MARKERS[number % len(_MARKERS)], style.PALETTE[number]
    if not design.quantum_safe:
        marker, colour = ("s", style.INK) if design.is_today else ("D", style.GREY)
    (x, *x_bar), (y, *y_bar) = (
        (100 * each.mean, [100 * (each.mean - each.low)], [100 * (each.high - each.mean)])
        for each in (measured.load, share)
    )
    bars = axes.errorbar(x, y, y_bar, x_bar, marker, color=colour, ms=5, elinewidth=0.8)
    return bars.lines[0]
