"""Schemes against each other: in paired seeds, by capacity, and under other assumptions."""

import itertools
import math
from collections.abc import Callable, Hashable, Iterable, Iterator
from enum import StrEnum
from typing import TypeVar

import msgspec
import pandas as pd

from pqv2x.analysis import measures as m
from pqv2x.analysis import naming
from pqv2x.analysis.capacity import CapacityEstimate
from pqv2x.analysis.crossing import Status
from pqv2x.analysis.statistics import over_seeds
from pqv2x.analysis.study import Study

COMPARED = {
    "awareness": (m.TRACKED, m.VERIFIED, m.CBR, m.LATENCY),
    "alert": (m.LATENCY, m.AIRTIME, m.ALERTS_ACCEPTED),
    "key-exchange": (m.MEDIAN_LATENCY, m.AIRTIME, m.HANDSHAKES),
}
_SAME_RATE_HZ = 0.1

T = TypeVar("T")


def grouped(items: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    """The items that share a key, in order of appearance."""
    groups: dict[Hashable, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())


class Comparison(msgspec.Struct, frozen=True):
    """A configuration's result minus its classical baseline's. One seed gives both the same
    traffic, so the difference within a seed is far steadier than either result."""

    configuration: int
    measure: str
    unit: str
    seeds: int
    mean: float
    median: float
    sd: float
    low: float
    high: float
    baseline: int


def comparisons(study: Study) -> Iterator[Comparison]:
    for protocol in study.protocols:
        baseline_of = _baselines(study.of_protocol(protocol).configurations)
        compared = [measure.as_difference() for measure in COMPARED[protocol]]
        columns = [measure.column for measure in compared]
        runs = study.runs[["configuration", "seed", *columns]]
        pairs = runs.join(baseline_of, on="configuration", how="inner").merge(
            runs.rename(columns={"configuration": "baseline"}),
            on=["baseline", "seed"],
            suffixes=("", "_baseline"),
        )
        for column in columns:
            pairs[column] -= pairs[f"{column}_baseline"]
        rows = over_seeds(pairs, compared).join(baseline_of, on="configuration")
        for each in itertools.starmap(Comparison, rows.itertuples(index=False)):
            if runs[each.measure].notna().any():  # older results have no tracked share
                yield each


def is_classical(configurations: pd.DataFrame) -> "pd.Series[bool]":
    """Which are today's baseline: ECDH in a key exchange, and otherwise ECDSA."""
    scheme = configurations["security.scheme"]
    bare = scheme.isin(["raw", "pqc"]) & (configurations["algorithm"] == "ECDSA-P256")
    keyed = configurations["protocol_family"] == "key-exchange"
    return (configurations["security.kem"] == "ECDH-P256").where(keyed, bare | (scheme == "ecdsa"))


def _baselines(configurations: pd.DataFrame) -> "pd.Series[int]":
    """For each configuration, the classical one that differs only in `security`, and least."""
    configurations = naming.split_rsus(configurations)[0]
    security = naming.security_keys(configurations)
    others = [key for key in naming.setting_keys(configurations) if key not in security]
    settings = configurations[naming.varying(configurations, security)].map(naming.setting_text)
    classical, baseline_of = is_classical(configurations), {}
    for _, alike in settings.groupby(naming.group_numbers(configurations, others)):
        candidates = alike[classical[alike.index]]
        if not candidates.empty:
            for configuration, own in alike.drop(candidates.index).iterrows():
                baseline_of[configuration] = (candidates != own).sum(axis="columns").idxmin()
    return pd.Series(baseline_of, name="baseline").astype(int)


class Standings:
    """The capacities under one set of conditions, the best first."""

    def __init__(self, estimates: list[CapacityEstimate]) -> None:
        self.conditions = estimates[0].series.conditions
        self.is_swept = any(each.densities_tried > 1 for each in estimates)
        self.pairs = sorted(grouped(estimates, lambda e: e.series.id), key=lambda p: p[0].rank())
        """Each series' estimates for any trust and for quantum-safe trust."""
        self.unsettled = [pair[0] for pair in self.pairs if not _has_settled(pair)]
        judged = [p for p in self.pairs if p[0].status != Status.NO_DATA and _has_settled(p)]
        self.verified = [pair[0] for pair in judged]
        self.confirmed = sorted((pair[1] for pair in judged), key=CapacityEstimate.rank)
        self.telling = [each for own, safe in judged for each in _telling(own, safe)]
        """Of each series' two estimates, those that an answer must give."""
        schemes = [(each.series.settings["security.scheme"], each) for each in self.verified]
        self.secured = [each for scheme, each in schemes if scheme != "none"] or self.verified
        self.ecdsa = next((each for scheme, each in schemes if scheme == "ecdsa"), None)
        self.leaders, self.quantum_safe_leaders = _leaders(self.secured), _leaders(self.confirmed)

    @property
    def share_of_ecdsa(self) -> float | None:
        """The best quantum-safe capacity over ECDSA's verified one, if both can be quoted."""
        both = [*self.quantum_safe_leaders[:1], *filter(None, [self.ecdsa])]
        found = [each for each in both if each.status == Status.INTERPOLATED]
        known = [each for each in found if not (each.rough or each.is_drifting)]
        return known[0].carried / known[1].carried if len(known) == 2 else None

    @property
    def rates_differ(self) -> bool:
        """Whether congestion control left the schemes different message rates."""
        rates = pd.Series([each.throttled_rate for each in self.verified])
        return bool(rates.max() - rates.min() >= _SAME_RATE_HZ)


def _telling(own: CapacityEstimate, safe: CapacityEstimate) -> list[CapacityEstimate]:
    if safe.is_met and not own.is_met:  # a scheme that waits for keys is never verified in time
        return [safe]
    is_same = own.status == safe.status and own.answer.value == safe.answer.value
    return [own, safe] if safe.status == Status.INTERPOLATED and not is_same else [own]


def _has_settled(estimates: Iterable[CapacityEstimate]) -> bool:
    return all(each.status != Status.UNSETTLED for each in estimates)


def _leaders(ranked: list[CapacityEstimate]) -> list[CapacityEstimate]:
    """The first, and any that tie with it: as well known, and within 1% and half a vehicle."""
    return [
        each
        for best in ranked[:1]
        for each in ranked
        if each.carried
        and best.carried - each.carried <= min(0.5, 0.01 * best.carried)
        and (each.status, each.rough) == (best.status, best.rough)
        and (each.steady is False) == (best.steady is False)
    ]


class Order(StrEnum):
    AHEAD = "ahead"
    BEHIND = "behind"
    TOO_CLOSE = "too close to call"
    UNSTEADY = "not steady"


class Ranking(msgspec.Struct, frozen=True):
    """How the series `first` stands to `second`, by assumption id. The blank id is as given."""

    measure: str
    first: str
    second: str
    orders: dict[str, Order]

    @property
    def holds(self) -> bool:
        return set(self.orders.values()) == {Order.AHEAD}


class Sensitivity:
    """One measure's capacities under one set of conditions, and under each assumption."""

    def __init__(self, estimates: list[CapacityEstimate]) -> None:
        self.estimates = estimates
        self.assumptions = {each.series.assumption_id: each.series.assumption for each in estimates}
        self.names = {each.series.id: each.series.scheme for each in estimates}
        given = {
            each.series.scheme_id: each
            for each in sorted(estimates, key=CapacityEstimate.rank)
            if not (each.series.assumption_id or each.is_hopeless)
            if each.status not in (Status.NO_DATA, Status.UNSETTLED)
        }
        self.under: dict[str, dict[str, CapacityEstimate]] = {"": given}
        """By assumption and scheme. A scheme that an assumption does not touch is as given."""
        for each in estimates:
            if each.series.scheme_id in given:
                row = self.under.setdefault(each.series.assumption_id, dict(given))
                row[each.series.scheme_id] = each
        self.rankings = [
            Ranking(
                estimates[0].measure,
                given[first].series.id,
                given[second].series.id,
                {name: _order(row[first], row[second]) for name, row in self.under.items()},
            )
            for first, second in itertools.combinations(given, 2)
        ]


def _order(first: CapacityEstimate, second: CapacityEstimate) -> Order:
    if first.is_drifting or second.is_drifting:
        return Order.UNSTEADY
    if first.increasing == second.increasing:
        (first_worst, first_best), (second_worst, second_best) = _merit(first), _merit(second)
        if first_worst > second_best:
            return Order.AHEAD
        if second_worst > first_best:
            return Order.BEHIND
    return Order.TOO_CLOSE


def _merit(estimate: CapacityEstimate) -> tuple[float, float]:
    """The ends of its interval, signed so that more is better. An open end is infinite."""
    if estimate.is_hopeless:
        return -math.inf, -math.inf
    low, high = estimate.answer.low, estimate.answer.high
    worst, best = (-high, -low) if estimate.increasing else (low, high)
    return -math.inf if math.isnan(worst) else worst, math.inf if math.isnan(best) else best
