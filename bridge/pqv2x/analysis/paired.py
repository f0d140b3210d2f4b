"""One case against its baseline in paired seeds: the differences, and what they decide.

A comparison looks at its intervals a few times, and stops when it has seen enough. An ordinary 95%
interval would then be too narrow, as it stops most readily after seeds that happen to agree. So
the looks share the 5% between them (Bonferroni). All their intervals then hold together at least
95% of the time, whichever rule picks the last.
"""

import math
import statistics
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

import msgspec
from scipy.special import stdtr, stdtrit

from pqv2x.analysis.capacity import UNSTEADY_BY_CHANCE
from pqv2x.measure.notices import read_notices

TRACKED, WARNED, CONFLICTS = "tracked_share", "warned_share", "conflict_warned_share"
SHARES = (TRACKED, WARNED, CONFLICTS)
QUANTUM_SAFE = "_quantum_safe"

TOLERANCE = 0.02
"""A case is as today if it is surely no further than this below its baseline."""
FAR_BELOW = 0.10
"""A case has clearly failed if it is surely worse, and a share's mean is this far below."""

_FIRST_LOOKS = (3, 5, 10)
_ERROR_RATE = 0.05
# A few seeds can agree exactly, as at 100%, and still hide a rare loss.
_LEAST_SD = 0.001
# A few seeds can miss a rare, large loss. So they end a comparison as "as today" only if the
# interval is narrow too.
_SEEDS_FOR_RARE_LOSSES, _NARROW_MARGIN = 10, 0.01
_SEEDS_FOR_A_FORECAST = 5  # fewer say too little of their own spread
_WORTHWHILE_CHANCE = 0.5

Row = Mapping[str, Any]
"""One run's cells in runs.csv."""


def looks_up_to(max_seeds: int) -> list[int]:
    """The numbers of seeds at which a comparison may stop: 3, 5, 10, 20, 40 and so on."""
    looks = list(_FIRST_LOOKS)
    while looks[-1] < max_seeds:
        looks.append(2 * looks[-1])
    return [*(seeds for seeds in looks if seeds < max_seeds), max_seeds]


class Estimate(msgspec.Struct, frozen=True):
    """A mean over seeds, and its interval. NaN where there are too few seeds."""

    mean: float
    low: float
    high: float

    @property
    def margin(self) -> float:
        return max(self.mean - self.low, self.high - self.mean)


def estimate(
    values: Sequence[float], looks: int, trials: float = math.inf, least: float = 0
) -> Estimate:
    """Of a share of so many `trials` in all, or with `least=-1` of a difference between two."""
    mean = statistics.fmean(values) if values else math.nan
    if len(values) < 2:
        return Estimate(mean, math.nan, math.nan)
    margin = _margin(_sd(values), len(values), looks)
    # The "rule of three": a failure this rare could have struck none of the trials.
    margin = max(margin, -math.log(_ERROR_RATE / looks) / trials)
    return Estimate(mean, max(mean - margin, least), min(mean + margin, 1))


def _sd(values: Sequence[float]) -> float:
    return max(statistics.stdev(values), _LEAST_SD) if len(values) > 1 else math.nan


def _margin(sd: float, seeds: int, looks: int) -> float:
    return float(stdtrit(seeds - 1, 1 - _ERROR_RATE / looks / 2)) * sd / math.sqrt(seeds)


class Difference(msgspec.Struct, frozen=True):
    """One measure of a case. A quantum-safe one is set against the baseline's classical one."""

    measure: str
    seeds: int
    """Those in which both runs had something to count."""
    value: Estimate
    baseline: float
    difference: Estimate
    sd: float = math.nan
    """Of one seed's difference."""

    @property
    def is_as_today(self) -> bool:
        return self.difference.low > -TOLERANCE

    @property
    def is_worse(self) -> bool:
        return self.difference.high < -TOLERANCE

    def chances(self, more_seeds: int, looks: int) -> tuple[float, float]:
        """That it will be as today after so many further seeds, and that it will be worse.

        The later mean is predicted by Student's distribution, at the spread seen so far.
        """
        seeds = self.seeds + more_seeds
        margin, spare = _margin(self.sd, seeds, looks), self.difference.mean + TOLERANCE
        scale = self.sd * math.sqrt(1 / self.seeds - 1 / seeds)
        as_today, worse = (stdtr(self.seeds - 1, (gap - margin) / scale) for gap in (spare, -spare))
        return float(as_today), float(worse)


def is_too_close_to_call(
    needed: Sequence[Difference], others: Iterable[Difference], more_seeds: int, looks: int
) -> bool:
    """Whether an undecided case would probably be undecided after `more_seeds` too.

    It is as today once all `needed` are, and worse once any of those or of `others` is. To give up
    on it can only withhold a verdict, so that adds no wrong one.
    """
    if not more_seeds or any(each.seeds < _SEEDS_FOR_A_FORECAST for each in needed):
        return False
    as_today = min(each.chances(more_seeds, looks)[0] for each in needed)
    worse = max(each.chances(more_seeds, looks)[1] for each in (*needed, *others) if each.seeds > 1)
    return as_today + worse < _WORTHWHILE_CHANCE


class Verdict(StrEnum):
    AS_TODAY = "as today"
    WORSE = "worse"
    UNDECIDED = "undecided"
    UNSTEADY = "not steady"
    NO_DATA = "no data"


class PairedResult(NamedTuple):
    differences: dict[str, Difference]
    """By column, for each share that the runs counted, in both kinds of trust."""
    quantum_safe: bool
    """Whether the case claims that, and so is judged by its quantum-safe shares."""
    never_settled: bool
    """Whether more runs than chance explains still drifted after the longest warm-up."""

    def of(self, share: str) -> Difference | None:
        """One of `SHARES`, in the kind of trust that is judged."""
        return self.differences.get(share + QUANTUM_SAFE if self.quantum_safe else share)

    @property
    def judged(self) -> list[Difference]:
        return [each for share in SHARES if (each := self.of(share))]

    @property
    def verdict(self) -> Verdict:
        if not self.of(TRACKED):
            return Verdict.NO_DATA
        if any(each.is_worse for each in self.judged):
            return Verdict.WORSE
        if self.never_settled:
            return Verdict.UNSTEADY
        is_as_today = all(each.is_as_today for each in self.judged)
        return Verdict.AS_TODAY if is_as_today else Verdict.UNDECIDED

    @property
    def is_far_below(self) -> bool:
        return any(each.difference.mean < -FAR_BELOW for each in self.judged)

    @property
    def has_clearly_failed(self) -> bool:
        return self.is_far_below and self.verdict is Verdict.WORSE

    @property
    def is_settled(self) -> bool:
        """Whether its verdict needs no further seed."""
        if self.verdict is not Verdict.AS_TODAY:
            return self.verdict is not Verdict.UNDECIDED
        return all(
            each.seeds >= _SEEDS_FOR_RARE_LOSSES or each.difference.margin <= _NARROW_MARGIN
            for each in self.judged
        )


def paired_result(
    runs: Sequence[Row], baseline_runs: Sequence[Row], quantum_safe: bool, looks: int
) -> PairedResult:
    """Both lists have the same seeds in the same order. `looks` counts all that were allowed."""
    differences = {}
    # The highway's cars keep their lanes and speeds, so none is truly on a collision course.
    on_highway = runs[0].get("scenario") == "highway"
    for share in (TRACKED, WARNED) if on_highway else SHARES:
        trials = _trials(share, baseline_runs)
        for measure in (share, share + QUANTUM_SAFE):
            pairs = [
                (run[measure], baseline[share])
                for run, baseline in zip(runs, baseline_runs, strict=True)
                if _is_number(run.get(measure)) and _is_number(baseline.get(share))
            ]
            if not pairs:
                continue
            own, baseline = zip(*pairs, strict=True)
            gaps = [first - second for first, second in pairs]
            gap = estimate(gaps, looks, trials, least=-1)
            if measure == share and runs[0]["run"] == baseline_runs[0]["run"]:
                gap = Estimate(0.0, 0.0, 0.0)  # the very same runs leave no doubt
            value = estimate(own, looks, trials)
            differences[measure] = Difference(
                measure, len(pairs), value, statistics.fmean(baseline), gap, _sd(gaps)
            )
    is_adrift = _never_settled(runs) or _never_settled(baseline_runs)
    return PairedResult(differences, quantum_safe, is_adrift)


def _trials(share: str, runs: Sequence[Row]) -> float:
    """About how many receptions or conflicts the share counts. The tracked share is of time."""
    factors = {WARNED: ("braking_events", "neighbours"), CONFLICTS: ("conflicts",)}.get(share)
    if not factors:
        return math.inf
    total = len(runs) * math.prod(mean_of(runs, column) for column in factors)
    return total if total > 0 else math.inf


def _never_settled(runs: Sequence[Row]) -> bool:
    codes = [each.code for run in runs for each in read_notices(run.get("notices"))]
    return codes.count("never-settled") > UNSTEADY_BY_CHANCE * len(runs)


def mean_of(runs: Sequence[Row], column: str) -> float:
    """Over the runs that have a value; NaN if none has."""
    values = [run[column] for run in runs if _is_number(run.get(column))]
    return statistics.fmean(values) if values else math.nan


def _is_number(cell: Any) -> bool:
    return cell is not None and not math.isnan(cell)
