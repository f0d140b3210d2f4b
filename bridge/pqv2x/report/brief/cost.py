"""The brief's table of what each scheme costs against today's."""

import math
from typing import NamedTuple

from pqv2x.analysis import Analysis
from pqv2x.analysis import measures as m
from pqv2x.analysis.comparison import grouped
from pqv2x.analysis.costs import CRYPTO_TIME, DOWNLOAD, Cost
from pqv2x.analysis.measures import Measure
from pqv2x.analysis.words import capitalised
from pqv2x.report.brief.parts import left_out
from pqv2x.report.wording import number, spaced

_MAX_ROWS = 10
_HEADINGS = {
    m.MESSAGE_BYTES: "Bytes in a message",
    m.CBR: "Radio channel busy",
    m.PROCESSOR_LOAD: "Processor busy",
    m.MESSAGE_RATE: "Messages a second",
    m.AIRTIME: "Time on air",
    CRYPTO_TIME: "Time computing",
    DOWNLOAD: "Download each week",
}


class CostGroup(NamedTuple):
    place: str
    headings: list[str]
    rows: list[tuple[int, str, list[tuple[str, str]]]]
    """Each one's scheme, its label, and for each heading its value and its multiple of today's."""


class CostTable(NamedTuple):
    groups: list[CostGroup]
    note: str


def cost_table(analysis: Analysis) -> CostTable:
    points, costs, groups = analysis.points, analysis.costs, []
    for own in grouped(costs[:_MAX_ROWS], lambda each: each.protocol):
        shown = [each for each in _HEADINGS if any(_has(c, each) for c in own)]
        rows = [
            (c.point.scheme, points.label(c.point), [_cell(c, each) for each in shown]) for c in own
        ]
        there = next((each for each in own if not each.is_elsewhere), own[0])
        if shown:
            headings = [_HEADINGS[each] for each in shown]
            groups.append(CostGroup(capitalised(points.place(there.point)), headings, rows))
    note = "Today's cryptography did not run beside these, so they are not compared with it."
    if any(each.times_today for each in costs):
        note = "Each × is a multiple of today's figure."
    elif all(points.schemes[each.point.scheme].is_today for each in costs):
        note = "No other scheme ran under these conditions, so these are today's costs."
    if not groups:
        note = "No message was counted, so there is no cost to give."
    elif any(each.is_elsewhere for each in costs[:_MAX_ROWS]):
        note += " A scheme that did not run there has only its size, from its nearest run."
    return CostTable(groups, spaced(note, left_out(len(costs) - _MAX_ROWS, "more scheme")))


def _has(cost: Cost, measure: Measure) -> bool:
    return math.isfinite(cost.values.get(measure.column, math.nan))


def _cell(cost: Cost, measure: Measure) -> tuple[str, str]:
    if not _has(cost, measure):
        return "–", ""
    value = cost.values[measure.column] * measure.unit.scale
    if measure == m.MESSAGE_BYTES:
        text = f"{value:,.0f}"
    else:
        text = _two_digits(value) + {"%": "%", "ms": " ms", "kB": " kB"}.get(measure.unit.shown, "")
    times = cost.times_today.get(measure.column)
    if times is None:
        return text, ""
    return text, f"×{times:.1f}" if 0.1 <= times < 10 else f"×{_two_digits(times)}"


def _two_digits(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 else number(float(f"{value:.2g}"))
