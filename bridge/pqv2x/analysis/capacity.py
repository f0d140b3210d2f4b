"""The highest density up to which the judged share meets its target, and what gave out first.

After a search over another key, that key's value takes the place of density.
"""

import math
from collections.abc import Iterator

import msgspec
import numpy as np
import pandas as pd

from pqv2x.analysis.crossing import Rule, Status, crossing, interval, rule_for
from pqv2x.analysis.grouping import MIN_SEEDS, StudyNotice
from pqv2x.analysis.losses import Cause, what_gave_out
from pqv2x.analysis.measures import JUDGED, JUDGED_PAIRS, QUANTUM_SAFE, of_column
from pqv2x.analysis.naming import DENSITY_KEYS
from pqv2x.analysis.statistics import Floats, over_seeds
from pqv2x.analysis.study import Series, Study
from pqv2x.measure.notices import read_notices

CLIFF = 0.06
"""Where the share falls by more between two values, a search trusts no straight line."""
ROUGH_GAP = 1.25  # as a ratio of densities
ROUGH_FALL = 0.3  # as a share of pairs
UNSTEADY_BY_CHANCE = 1 / 8
"""The test of steadiness flags a few settled runs in 100, so many seeds will often hold one."""
_MIRRORED = {Status.AT_LEAST: Status.AT_MOST, Status.BELOW: Status.ABOVE}


class Interval(msgspec.Struct, frozen=True):
    """A value and its 95% interval. An end is NaN if it lies beyond the levels tried."""

    value: float = math.nan
    low: float = math.nan
    high: float = math.nan


class CapacityEstimate(msgspec.Struct):
    """A row of verdict.csv. docs/reference/files.csv explains each field."""

    series: Series
    measure: str
    over: str
    increasing: bool
    throttled: bool
    status: Status = Status.NO_DATA
    rough: bool = False
    vehicles: Interval = Interval()
    per_km: Interval = Interval()
    neighbours: Interval = Interval()
    value: Interval = Interval()
    last_met: float = math.nan
    first_missed: float = math.nan
    missed: list[float] = []
    met_again: list[float] = []
    delivery: float = math.nan
    lowest_tried: float = math.nan
    highest_tried: float = math.nan
    densities_tried: int = 0
    seeds: int = 0
    gave_out_first: Cause | None = None
    losses: dict[Cause, float] = {}
    steady: bool | None = None
    unsteady_share: float = math.nan
    message_rate: float = math.nan
    mean_speed: float = math.nan
    awareness: float = math.nan
    notices: list[StudyNotice] = []

    @property
    def is_in_vehicles(self) -> bool:
        return self.over in ("", *DENSITY_KEYS)

    @property
    def is_quantum_safe(self) -> bool:
        return self.measure in QUANTUM_SAFE

    @property
    def answer(self) -> Interval:
        return self.vehicles if self.is_in_vehicles else self.value

    @property
    def is_met(self) -> bool:
        return self.status in (Status.INTERPOLATED, Status.AT_LEAST, Status.AT_MOST)

    @property
    def is_hopeless(self) -> bool:
        """Whether no easier value would meet the target either."""
        nothing = self.value.value == 0 or (bool(self.over) and self.delivery == 0)
        is_missed = self.status in (Status.BELOW, Status.ABOVE) and not self.met_again
        return self.status == Status.NEVER or (is_missed and nothing)

    @property
    def is_drifting(self) -> bool:
        """Whether more of its runs were unsteady than chance explains."""
        return self.unsteady_share > UNSTEADY_BY_CHANCE

    @property
    def has_interval(self) -> bool:
        """Whether the interval says more than the value or the bound does."""
        is_end = self.answer.value in (self.answer.low, self.answer.high)
        is_bound = self.status != Status.INTERPOLATED and is_end
        return self.seeds > 1 and not (self.is_hopeless or is_bound)

    @property
    def carried(self) -> float:
        """The vehicles that it was shown to carry: 0 if it never met the target."""
        return self.vehicles.value if self.is_met else 0.0

    @property
    def throttled_rate(self) -> float:
        """The message rate, wherever congestion control could have lowered it."""
        return self.message_rate if self.throttled else math.nan

    def rank(self) -> tuple[float, float]:
        """Lowest for the best."""
        place = self.answer.value if self.increasing else -self.answer.value
        return place if self.is_met else math.inf, -float(np.nan_to_num(self.delivery))


def capacities(study: Study) -> Iterator[CapacityEstimate]:
    """For each series of awareness runs, the estimate for any trust and for quantum-safe trust."""
    study = study.of_protocol("awareness")
    curves = {
        measure: over_seeds(study.runs, [of_column(judged)]).set_index("configuration")
        for measure, judged in JUDGED.items()
    }
    over = study.search.over if study.search else ""
    for series, levels in study.each_series():
        searched = study.search.series[levels["searched"].iloc[0]] if study.search else None
        throttled = bool(levels["not_withheld_share"].notna().any())
        for measure, *_ in JUDGED_PAIRS[str(series.settings["verdict.measure"])]:
            increasing = bool(searched and searched.increasing.get(measure))
            estimate = CapacityEstimate(series, measure, over, increasing, throttled)
            tried = levels.join(curves[measure][["mean", "low", "high"]]).dropna(subset="mean")
            if not tried.empty:
                _estimate(estimate, study, tried.iloc[:: -1 if increasing else 1])
            yield estimate


def _estimate(estimate: CapacityEstimate, study: Study, tried: pd.DataFrame) -> None:
    """Fill in `estimate` from the configurations `tried`, from the easiest to the hardest."""
    levels = judged_levels(study, tried)
    estimate.lowest_tried, estimate.highest_tried = tried["density"].agg(["min", "max"])
    estimate.densities_tried, estimate.seeds = len(tried), int(levels["seeds"].min())
    if estimate.is_quantum_safe and not tried["mean"].any():
        estimate.status = Status.NEVER
        return

    target = float(levels["verdict.target"].iloc[0])
    rule = rule_of(study, estimate)
    along, shares, low, high = levels[["level", "mean", "low", "high"]].to_numpy(float).T
    status, level, miss = crossing(along, shares, target, rule)
    ends = list(interval(along, low, high, target, rule, miss))[:: -1 if estimate.increasing else 1]
    estimate.status = mirrored(status, estimate)
    deciding = levels.iloc[-1:] if miss is None else levels.iloc[max(miss - 1, 0) : miss + 1]
    if _never_settled(study.only(deciding.index).runs):
        estimate.status, estimate.steady = Status.UNSETTLED, False
        estimate.notices.append(StudyNotice("never-settled"))
        return
    easier, harder = deciding.iloc[0].to_dict(), deciding.iloc[-1].to_dict()
    fall = easier["mean"] - harder["mean"]
    if study.search:
        estimate.seeds = int(deciding["seeds"].min())
        if fall > CLIFF:
            # The search found no value left between these two, and the cliff may be anywhere there.
            least, most = sorted((easier["level"], harder["level"]))
            ends = [float(np.minimum(ends[0], least)), float(np.maximum(ends[1], most))]
        estimate.value = Interval(level, *ends)
    else:
        # A straight line says little about a cliff in a wide gap, however well the seeds agree.
        estimate.rough = harder["density"] > ROUGH_GAP * easier["density"] and fall > ROUGH_FALL
    _interpolate(estimate, levels.sort_values("level"), [level, *ends])

    estimate.delivery = harder["mean"]
    estimate.missed = sorted(tried["density"][tried["mean"] < target])
    if miss != 0:
        estimate.last_met = easier["density"]
    if miss is not None:
        estimate.first_missed = harder["density"]
        beyond = levels.iloc[miss:]
        estimate.met_again = sorted(beyond["density"][beyond["mean"] >= target])
        up_to_miss = pd.concat([tried.loc[: deciding.index[0]].iloc[:-1], deciding])
        blamed = what_gave_out(study, up_to_miss, estimate.measure, target)
        estimate.gave_out_first, estimate.losses = blamed
    steady = study.only(deciding.index).runs["steady"]
    if (unsteady := int(steady.eq(False).sum())) or steady.notna().all():
        estimate.steady, estimate.unsteady_share = not unsteady, unsteady / len(steady)
    if unsteady:
        counts = {"runs": unsteady, "of": len(steady)}
        estimate.notices.append(StudyNotice("rests-on-unsteady", counts))
    estimate.notices += _notices(estimate, study, levels)


def judged_levels(study: Study, tried: pd.DataFrame) -> pd.DataFrame:
    """Without those that only showed a search where to look."""
    # On a road so empty that only one seed had a pair in range, delivery has no interval.
    enough_seeds = (tried["seeds"] >= MIN_SEEDS) & tried["low"].notna()
    return tried[enough_seeds] if study.search and enough_seeds.any() else tried


def rule_of(study: Study, estimate: CapacityEstimate) -> Rule:
    if study.manifest.get("judged_at_last_fall"):
        return Rule.LAST_FALL
    return rule_for(estimate.over or DENSITY_KEYS[0], estimate.measure)


def mirrored(status: Status, estimate: CapacityEstimate) -> Status:
    """A crossing's status, for a key whose higher values may be the easy ones."""
    return _MIRRORED.get(status, status) if estimate.increasing else status


def _never_settled(runs: pd.DataFrame) -> bool:
    """Whether more of them than chance explains were unsteady even after the longest warm-up."""
    codes = [each.code for cell in runs["notices"] for each in read_notices(cell)]
    return codes.count("never-settled") > UNSTEADY_BY_CHANCE * len(runs)


def _interpolate(estimate: CapacityEstimate, levels: pd.DataFrame, at: list[float]) -> None:
    """The other quantities at the capacity and at its interval's ends, on straight lines."""

    def along(column: str) -> Floats:
        found = np.interp(at, levels["level"], levels[column].astype(float))
        return np.where(np.isnan(at), np.nan, found)

    estimate.vehicles = Interval(*along("vehicles").tolist())
    estimate.neighbours = Interval(*along("neighbours").tolist())
    estimate.per_km = Interval(*(along("vehicles") / (along("traffic.length") / 1000)).tolist())
    estimate.message_rate = float(along("message_rate")[0])
    estimate.mean_speed = float(along("mean_speed")[0])
    estimate.awareness = float(along("awareness")[0])


def _notices(
    estimate: CapacityEstimate, study: Study, levels: pd.DataFrame
) -> Iterator[StudyNotice]:
    if estimate.rough:
        yield StudyNotice("rough")
    sign = -1 if estimate.increasing else 1
    if dips := [each for each in estimate.missed if sign * each < sign * estimate.last_met]:
        yield StudyNotice("also-missed", {"densities": dips})
    if estimate.met_again:
        yield StudyNotice("met-again", {"densities": estimate.missed, "met": estimate.met_again})
    if followers := levels["changes_with_density"].iloc[0]:
        yield StudyNotice("follows-density", {"keys": followers})
    if study.search:
        searched = study.search.series[levels["searched"].iloc[0]]
        added_s = float(study.only(levels.index).runs["warmup_added"].astype(float).max())
        if math.isnan(added_s):  # earlier releases gave a longer run a configuration of its own
            added_s = float(levels["duration"].max()) - float(searched.given["duration"] or 0)
        if added_s > 1e-9:
            yield StudyNotice("warmup-lengthened", {"added_s": added_s})
        yield from searched.notices.get(estimate.measure, ())
