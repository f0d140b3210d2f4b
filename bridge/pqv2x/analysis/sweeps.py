"""A sweep's curves: the judged share, or the median latency, along the levels of each scheme."""

import math
from collections.abc import Iterator

import msgspec

from pqv2x.analysis import measures as m
from pqv2x.analysis.comparison import grouped
from pqv2x.analysis.points import Point, Points
from pqv2x.analysis.study import Study


class Curve(msgspec.Struct, frozen=True):
    measure: str
    points: list[Point]
    """From the lowest level to the highest."""
    means: list[float]
    worst: int
    """The index of the lowest share, or of the longest latency."""

    @property
    def is_share(self) -> bool:
        return self.measure != m.MEDIAN_LATENCY.column


def curves(study: Study, found: Points) -> Iterator[Curve]:
    """Of the awareness runs, or else of the study's only protocol."""
    if "awareness" in study.protocols:
        study = study.of_protocol("awareness")
        measure = study.judged.any_trust.column
        means = study.means[m.JUDGED[measure]].to_dict()
    elif len(study.protocols) == 1:
        measure = m.MEDIAN_LATENCY.column
        means = study.means[measure].to_dict()
    else:
        return
    valued = (p for p in found.points if not math.isnan(means.get(p.configuration, math.nan)))
    for line in grouped(valued, lambda each: (each.conditions, each.scheme)):
        own = [means[each.configuration] for each in line]
        worst = max(own) if measure == m.MEDIAN_LATENCY.column else min(own)
        yield Curve(measure, line, own, own.index(worst))
