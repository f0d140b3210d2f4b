"""The data that the page's controls look up: the figures' rows, and the shares by range."""

import itertools
import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from pqv2x.analysis import Analysis
from pqv2x.analysis import measures as m
from pqv2x.analysis.comparison import grouped
from pqv2x.analysis.crossing import Status
from pqv2x.analysis.ranges import ByRange, CapacityAt
from pqv2x.report.colours import PART_COLOURS, scheme_colours
from pqv2x.report.exhibit import Exhibit, Plot, typical
from pqv2x.report.wording import key_amount

MAX_LEVELS_TO_PICK = 8
MAX_POINTS_IN_DETAIL = 120
"""Of a figure with a bar or a curve for each point."""

_BOUNDS = {Status.AT_LEAST: "at least {}", Status.BELOW: "fewer than {}"}
_OTHER_BOUNDS = {Status.AT_LEAST: "any tried", Status.AT_MOST: "any tried"}


def page_data(analysis: Analysis, exhibits: Iterable[Exhibit]) -> dict[str, Any]:
    points = analysis.points
    schemes = zip(points.schemes, scheme_colours(points), strict=True)
    table = _points_table(analysis)
    return {
        "schemes": [
            {"name": each.name, "colour": colour, "isQuantumSafe": each.is_quantum_safe}
            for each, colour in schemes
        ],
        "conditions": points.conditions,
        "levels": [{"name": e.name, "tick": e.tick, "value": e.value} for e in points.levels],
        "levelsArePicked": can_pick_levels(analysis),
        "axis": {"title": points.axis, "isOrdinal": points.is_ordinal},
        "points": [[p.scheme, p.conditions, p.level, points.label(p)] for p in points.points],
        "figures": {each.name: _figure(each.plot, table) for each in exhibits if each.plot},
        "target": analysis.by_range and _target(analysis, analysis.by_range, table),
    }


def can_pick_levels(analysis: Analysis) -> bool:
    """Whether there are few, and the schemes share them. A search gives each scheme its own."""
    return len(analysis.points.levels) <= MAX_LEVELS_TO_PICK and not analysis.study.search


def _points_table(analysis: Analysis) -> pd.DataFrame:
    """Each `point` that ran, its `configuration`, and whether figures show it `in_detail`."""
    ran = {n: p for n, p in enumerate(analysis.points.points) if p.configuration is not None}
    detailed = list(ran)
    if not can_pick_levels(analysis):
        usual = typical(analysis.study).configurations.index
        candidates = (n for n in ran if ran[n].configuration in usual)
        lines = grouped(candidates, lambda n: (ran[n].scheme, ran[n].conditions))
        detailed = [line[-1] for line in lines]
    table = pd.DataFrame(
        {"point": ran.keys(), "configuration": [p.configuration for p in ran.values()]}
    )
    return table.assign(in_detail=table["point"].isin(detailed[:MAX_POINTS_IN_DETAIL]))


def _figure(plot: Plot, table: pd.DataFrame) -> dict[str, Any]:
    valued = set(plot.rows["measure"][plot.rows["mean"].notna()])
    measures = [each for each in plot.measures if each.column in valued]
    # A curve keeps its blanks, which are gaps in it.
    rows = plot.rows if plot.along else plot.rows.dropna(subset="mean")
    if "point" not in rows:
        rows = rows.merge(table[table["in_detail"]] if plot.along or plot.is_stacked else table)
    numbers = {each.column: number for number, each in enumerate(measures)}
    rows = rows[rows["measure"].isin(numbers)]
    rows = rows.assign(**{end: math.nan for end in ("low", "high") if end not in rows})
    scales = rows["measure"].map({each.column: each.unit.scale for each in measures}).astype(float)
    split_numbers, splits = pd.factorize(rows[plot.split] if plot.split else np.zeros(len(rows)))
    colours = dict(zip(plot.measures, itertools.cycle(PART_COLOURS)))
    return {
        "kind": "curves" if plot.along else "parts" if plot.is_stacked else "values",
        "along": plot.along
        and {"title": plot.along.title, "unit": plot.along.unit, "isLog": plot.along.logarithmic},
        "measures": [
            {
                "title": each.title,
                "unit": each.unit.shown,
                "isShare": each.unit.most == 1,
                "colour": colours[each],
            }
            for each in measures
        ],
        "splits": list(splits) if len(splits) > 1 else [""],
        "columns": {
            "point": rows["point"].tolist(),
            "measure": rows["measure"].map(numbers).tolist(),
            "split": split_numbers.tolist(),
            **{end: _short(rows[end] * scales) for end in ("mean", "low", "high")},
            **({"x": _short(rows[plot.along.column] * plot.along.scale)} if plot.along else {}),
        },
    }


def _short(values: Iterable[float]) -> list[float | None]:
    """Five digits are more than any figure shows."""
    return [float(f"{each:.5g}") if math.isfinite(each) else None for each in values]


def _target(analysis: Analysis, found: ByRange, table: pd.DataFrame) -> dict[str, Any] | None:
    if not found.shares:
        return None
    points_of = table.groupby("configuration")["point"].agg(list).to_dict()
    shares = [
        (point, each) for each in found.shares for point in points_of.get(each.configuration, ())
    ]
    series = analysis.study.configurations["series_id"].to_dict()
    first_points = {series[number]: own[0] for number, own in points_of.items()}
    title = analysis.study.of_protocol("awareness").judged.any_trust.title
    return {
        "title": title,
        "ranges": found.ranges,
        "targets": found.targets,
        "shares": {
            "point": [point for point, _ in shares],
            "isQuantumSafe": [int(each.measure in m.QUANTUM_SAFE) for _, each in shares],
            "range": [each.range for _, each in shares],
            "highestTargetMet": [each.highest_target_met for _, each in shares],
            **{
                end: _short(100 * getattr(each, end) for _, each in shares)
                for end in ("mean", "low", "high")
            },
        },
        "capacities": [
            {
                "point": first_points[own[0].series],
                "isQuantumSafe": int(own[0].measure in m.QUANTUM_SAFE),
                "range": own[0].range,
                "byTarget": [_capacity(each, analysis.study.searched_key) for each in own],
            }
            for own in grouped(found.capacities, lambda e: (e.series, e.measure, e.range))
        ],
    }


def _capacity(found: CapacityAt, key: str) -> str:
    def written(value: float) -> str:
        return key_amount(key, value) if key else f"{value:.0f}"

    if found.status == Status.INTERPOLATED:
        return f"{written(found.value)} (runs at {' and '.join(map(written, found.between))})"
    if key:
        return _OTHER_BOUNDS.get(found.status, "missed at the easiest tried")
    return _BOUNDS[found.status].format(written(found.value))


def table_names(analysis: Analysis) -> list[list[str]]:
    """For each scheme, what the tables for colleagues and the files for papers call it."""
    names, found = analysis.study.configurations["scheme"], analysis.points
    called: list[dict[str, None]] = [{} for _ in found.schemes]
    for point in found.points:
        if point.configuration is not None:
            called[point.scheme][names[point.configuration]] = None
    return list(map(list, called))
