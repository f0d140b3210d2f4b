"""The judged share within other ranges, and the capacity at other targets, from the stored runs.

The report's sliders look these up. Runs store their counts in bands of distance, so a shorter range
needs no new run. Neighbours are followed only within `verdict.range`, so tracking ends there.
"""

from collections.abc import Iterator, Sequence

import msgspec
import numpy as np
import pandas as pd

from pqv2x.analysis import measures as m
from pqv2x.analysis.capacity import CapacityEstimate, judged_levels, mirrored, rule_of
from pqv2x.analysis.comparison import grouped
from pqv2x.analysis.crossing import Status, crossing
from pqv2x.analysis.statistics import over_seeds
from pqv2x.analysis.study import Study

_STEP_M, _FURTHEST_DELIVERY_M = 50, 500
_TARGETS = (0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.88, 0.9, 0.92, 0.94, 0.95, 0.96, 0.97, 0.98, 0.99)
# Each measure's numerator and denominator in the table `delivery`.
_COUNTS = {
    m.TRACKED: ("tracked_time", "pair_time"),
    m.TRACKED_QUANTUM_SAFE: ("tracked_time_quantum_safe", "pair_time"),
    m.VERIFIED: ("verified", "offered"),
    m.CONFIRMED: ("confirmed", "offered"),
}
_AS_RUN = 0.0  # in place of a range, where the runs do not share one


class ShareWithin(msgspec.Struct, frozen=True):
    configuration: int
    measure: str
    range: float
    seeds: int
    mean: float
    low: float
    high: float
    highest_target_met: float
    """0 if it meets none of the targets."""


class CapacityAt(msgspec.Struct, frozen=True):
    series: str
    measure: str
    range: float
    target: float
    status: Status
    value: float
    """In vehicles, or in the searched key's unit."""
    between: list[float]
    """The values tried on either side of one that is interpolated."""


class ByRange(msgspec.Struct, frozen=True):
    own_range: float
    """The runs' own `verdict.range`. It is 0, and the only range, if theirs differ."""
    own_target: float
    ranges: list[float]
    targets: list[float]
    shares: list[ShareWithin]
    capacities: list[CapacityAt]
    runs_without_bands: int
    """Stored before the tracked time was kept by distance. If any was, there is only one range."""


def by_range(study: Study, estimates: Sequence[CapacityEstimate]) -> ByRange | None:
    if study.runs.empty or "awareness" not in study.protocols:
        return None
    study = study.of_protocol("awareness")
    runs = study.runs.set_index("run")
    own_range, *other_ranges = map(float, runs["verdict.range"].unique())
    columns = list(dict.fromkeys(column for pair in _COUNTS.values() for column in pair))
    bands = study.table("delivery", ["distance", *columns]).astype(dict.fromkeys(columns, float))
    is_tracked = runs["verdict.measure"] == "tracked"
    has_bands = runs.index.isin(bands["run"][bands["pair_time"].notna()])
    lacking = int((is_tracked & runs[m.TRACKED.column].notna() & ~has_bands).sum())
    furthest_m = own_range if is_tracked.any() else max(own_range, _FURTHEST_DELIVERY_M)
    own_range = _AS_RUN if other_ranges else own_range
    steps = () if lacking or other_ranges else range(_STEP_M, int(furthest_m) + 1, _STEP_M)
    ranges = sorted({own_range, *map(float, steps)})
    by_run = [_within(runs, bands, each, each == own_range) for each in ranges]
    rows = over_seeds(pd.concat(by_run), list(_COUNTS), ["configuration", "range"])
    targets = sorted({*_TARGETS, *map(float, runs["verdict.target"])})
    rows = rows[rows["seeds"] > 0].copy()
    rows["highest_target_met"] = np.take([0, *targets], np.digitize(rows["mean"], targets))
    cells = rows[list(ShareWithin.__struct_fields__)].itertuples(index=False)
    shares = [ShareWithin(*each) for each in cells]
    capacities = list(_capacities(study, estimates, shares, targets))
    own_target = float(runs["verdict.target"].iloc[0])
    return ByRange(own_range, own_target, ranges, targets, shares, capacities, lacking)


def _within(runs: pd.DataFrame, bands: pd.DataFrame, range_m: float, is_own: bool) -> pd.DataFrame:
    """Each run's two judged shares. Its own range need not end at the edge of a band."""
    sums = bands[bands["distance"] < range_m].groupby("run").sum().reindex(runs.index)
    # As in the verdict, delivery counts the CAMs that congestion control withheld as lost.
    made = {"tracked": pd.Series(1, runs.index), "delivery": runs["not_withheld_share"].fillna(1)}
    shares = {}
    for name, pair in m.JUDGED_PAIRS.items():
        for measure in pair:
            part, whole = _COUNTS[measure]
            share = sums[part] / sums[whole] * made[name]
            share = runs[m.JUDGED[measure.column]] if is_own else share
            shares[measure.column] = share.where(runs["verdict.measure"] == name)
    return pd.DataFrame({"configuration": runs["configuration"], "range": range_m, **shares})


def _capacities(
    study: Study,
    estimates: Sequence[CapacityEstimate],
    shares: Sequence[ShareWithin],
    targets: Sequence[float],
) -> Iterator[CapacityAt]:
    rows = study.configurations
    series_of = rows["series_id"].to_dict()
    curves = grouped(shares, lambda each: (series_of[each.configuration], each.measure, each.range))
    judged = {
        (each.series.id, each.measure): each
        for each in estimates
        if each.densities_tried > 1 and each.status not in (Status.UNSETTLED, Status.NEVER)
    }
    for curve in curves:
        series, measure, range_m = (
            series_of[curve[0].configuration],
            curve[0].measure,
            curve[0].range,
        )
        if not (estimate := judged.get((series, measure))):
            continue
        own = pd.DataFrame(map(msgspec.structs.asdict, curve))
        tried = own.join(rows[["level", "density"]], on="configuration")
        levels = judged_levels(study, tried.sort_values("level", ascending=not estimate.increasing))
        along, means = levels[["density", "mean"]].to_numpy(float).T
        rule = rule_of(study, estimate)
        for target in targets:
            status, value, miss = crossing(along, means, target, rule)
            between = sorted(along[miss - 1 : miss + 1].tolist()) if miss else []
            status = mirrored(status, estimate)
            yield CapacityAt(series, measure, range_m, target, status, value, between)
