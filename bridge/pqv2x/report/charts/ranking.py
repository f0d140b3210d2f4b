"""Every scheme by capacity and security: a panel for each device, or other set of conditions."""

import math
from collections.abc import Sequence

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from pqv2x.analysis.capacity import CapacityEstimate
from pqv2x.analysis.comparison import Standings
from pqv2x.analysis.crossing import Status
from pqv2x.report import wording
from pqv2x.report.charts import style
from pqv2x.report.exhibit import Chart, arranged
from pqv2x.report.wording import Estimates

MAX_LINES = 30
MAX_PANELS = 6
_BAR_HEIGHT = 0.82
_LETTER_IN = 0.046  # of the 6.5 pt text beside a bar
_FIELDS = ["scheme", "conditions", "scheme_id", "conditions_id", "security_label", "modelled"]


def placed(estimates: Estimates) -> pd.DataFrame:
    """A row for each, with its series' names and its `panel` and `line`."""
    rows = [[getattr(each.series, name) for name in _FIELDS] for each in estimates]
    return arranged(pd.DataFrame(rows, columns=_FIELDS))


def ranking(standings: Sequence[Standings]) -> Chart:
    ranked = [pair for each in standings for pair in each.pairs]
    estimates = [each for pair in ranked for each in pair]
    carried = placed([verified for verified, _ in ranked])
    pairs = dict(zip(zip(carried["panel"], carried["line"], strict=True), ranked, strict=True))
    carried[["verified", "confirmed"]] = [[each.carried for each in pair] for pair in ranked]
    means = carried.groupby("line", sort=False)[["verified", "confirmed"]].mean()
    # By the longer bar, as a scheme that waits for keys has only the quantum-safe one.
    means["longer"] = means.max(axis="columns")
    order = list(means.sort_values(["longer", "confirmed"], ascending=False).index)
    all_panels = list(carried["panel"].unique())
    lines, panels = order[:MAX_LINES], all_panels[:MAX_PANELS]
    labels = carried.groupby("line")["security_label"].first()
    names = [style.wrapped(line, 18 if style.narrow() else 30) for line in lines]
    securities = [style.wrapped(labels[line], 26 if style.narrow() else 40) for line in lines]
    text_lines = [
        sum(map(style.line_count, texts)) for texts in zip(names, securities, strict=True)
    ]
    edges = [sum(text_lines[:row]) + 0.55 * row for row in range(len(lines) + 1)]

    columns = 1 if style.narrow() else min(2, len(panels))
    height = math.ceil(len(panels) / columns)
    figure = style.new_figure(height * (0.7 + 0.128 * edges[-1]) + 0.2)
    if not style.narrow():
        title = f"Most vehicles up to which {wording.criterion(estimates)}"
        figure.suptitle(title, size=9, weight="bold")
    names_in = 1.5 if style.narrow() else 2.1
    most = _axis_end(ranked, (style.width_in() - names_in) / columns)
    for index, panel in enumerate(panels):
        axes = figure.add_subplot(height, columns, index + 1)
        if style.names_panels(len(panels)):
            axes.set_title(style.wrapped(panel, style.letters(64) // columns))
        axes.set(xlim=(0, most), ylim=(edges[-1] - 0.2, -0.35), yticks=[])
        own = [pair[0] for place, pair in pairs.items() if place[0] == panel]
        length_m = wording.shared(own, "traffic.length")
        axes.set_xlabel(f"Vehicles on {length_m / 1000:g} km of road" if length_m else "Vehicles")
        axes.xaxis.set_major_locator(style.round_ticks(7, whole=True))
        for row, line in enumerate(lines):
            if row % 2:
                axes.axhspan(edges[row] - 0.275, edges[row + 1] - 0.275, color="#f5f6f8", zorder=0)
            if (panel, line) in pairs:
                middle = edges[row] + text_lines[row] / 2
                _draw_pair(axes, middle, *pairs[panel, line])
        if index % columns == 0:
            _name_rows(axes, edges, names, securities)

    any_trust, safe = wording.judged(estimates[0])
    key = {any_trust.title: Patch(color=style.ORANGE), safe.title: Patch(color=style.BLUE)}
    whisker = {"95% interval": Line2D([], [], color=style.INK, linewidth=0.9)}
    entries = key | whisker if any(each.seeds > 1 for each in estimates) else key
    notes, modelled = wording.marks_explained(estimates), carried["modelled"].any()
    style.add_legend(figure, list(entries.values()), list(entries), modelled, notes)
    cut = len(order) > len(lines) or len(all_panels) > len(panels)
    note = (
        f"It shows {len(panels)} of {len(all_panels)} panels and the top {len(lines)} of "
        f"{len(order)} rows; the CSV file has all."
    )
    return Chart(figure, note if cut else "")


def _name_rows(
    axes: Axes, edges: Sequence[float], names: Sequence[str], securities: Sequence[str]
) -> None:
    """Names as major tick labels and security labels as minor ones, so both get room."""
    splits = [top + style.line_count(name) for top, name in zip(edges, names, strict=False)]
    axes.set_yticks([split - 0.02 for split in splits], names, va="bottom", weight="bold")
    axes.yaxis.remove_overlapping_locs = False
    axes.set_yticks([split + 0.1 for split in splits], securities, minor=True, va="top")
    axes.tick_params(axis="y", which="both", length=0, pad=5)
    axes.tick_params(axis="y", which="minor", labelsize=6.5, labelcolor=style.MUTED)


def _draw_pair(axes: Axes, y: float, verified: CapacityEstimate, late: CapacityEstimate) -> None:
    _draw_bar(axes, y - 0.48, verified, style.ORANGE, _caption(verified))
    if late.status == Status.NEVER:
        style.write_beside(axes, 0, y + 0.48, f"no {wording.title(late)}")
    elif late.status not in (Status.NO_DATA, Status.UNSETTLED):
        _draw_bar(axes, y + 0.48, late, style.BLUE, _amount(late))


def _draw_bar(axes: Axes, y: float, estimate: CapacityEstimate, colour: str, text: str) -> None:
    if estimate.carried:
        axes.barh(y, estimate.carried, _BAR_HEIGHT, color=colour)
    low, high = _whisker(estimate)
    if high > low:
        axes.plot([low, high], [y, y], color=style.INK, linewidth=0.9, solid_capstyle="butt")
    style.write_beside(axes, high, y, text, style.INK)


def _whisker(estimate: CapacityEstimate) -> tuple[float, float]:
    """The interval. An open end runs to 0, or to the highest density tried."""
    if not estimate.has_interval:
        return estimate.carried, estimate.carried
    low, high = estimate.vehicles.low, estimate.vehicles.high
    return 0 if math.isnan(low) else low, estimate.highest_tried if math.isnan(high) else high


def _amount(estimate: CapacityEstimate) -> str:
    return wording.at_pace(wording.capacity(estimate) or estimate.status, estimate)


def _caption(estimate: CapacityEstimate) -> str:
    text = _amount(estimate)
    return f"{text} · {estimate.gave_out_first}" if estimate.gave_out_first else text


def _axis_end(pairs: Sequence[Estimates], panel_in: float) -> float:
    """Far enough for every bar and the text after it."""
    needs = [1.0]
    for verified, late in pairs:
        for estimate, text in ((verified, _caption(verified)), (late, _amount(late))):
            free = max(0.2, 1 - (len(text) + 2) * _LETTER_IN / panel_in)
            needs.append(_whisker(estimate)[1] / free)
    return max(needs)
