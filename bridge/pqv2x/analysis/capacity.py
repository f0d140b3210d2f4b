"""The highest density at which delivery meets its target, and what gave out first.

After a search over another key, that key's value takes the place of density.
"""

import math
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

import msgspec
import numpy as np
import pandas as pd

from pqv2x.analysis.grouping import MIN_SEEDS, StudyNotice
from pqv2x.analysis.measures import CONFIRMED, JUDGED, of_column
from pqv2x.analysis.naming import DENSITY_KEYS
from pqv2x.analysis.statistics import Floats, over_seeds
from pqv2x.analysis.study import Series, Study
from pqv2x.settings.radio import DOT11P_PRESETS

CLIFF = 0.06
"""Where delivery falls by more between two values, a search trusts no straight line."""
ROUGH_GAP = 1.25  # as a ratio of densities
ROUGH_FALL = 0.3  # as a share of pairs
UNSTEADY_BY_CHANCE = 1 / 8
"""The test of steadiness flags a few settled runs in 100, so many seeds will often hold one."""
# With fewer pairs than this, a 10% loss is not known to within about 4 points.
MIN_CLEAR_PAIRS = 200


class Cause(StrEnum):
    """The values are stored in verdict.csv."""

    CHANNEL = "channel"
    SENDER = "sender's processor"
    RECEIVER = "receiver's processor"
    CERTIFICATES = "missing certificates"
    RANGE = "radio range"
    CHANNEL_OR_RANGE = "channel or radio range"
    REJECTED = "rejected or unreadable messages"
    WAITING = "waiting for keys"
    WITHHELD = "congestion control"
    CONFIRMATION = "late or missing confirmation"


class Status(StrEnum):
    """The values are stored in verdict.csv."""

    INTERPOLATED = "interpolated"
    AT_LEAST = "at least"
    BELOW = "below the lowest tried"
    # The last two, mirrored, for a key whose higher values help.
    AT_MOST = "at most"
    ABOVE = "above the highest tried"
    NEVER = "never confirmed"
    NO_DATA = "no messages in range"


_MIRRORED = {Status.AT_LEAST: Status.AT_MOST, Status.BELOW: Status.ABOVE}


class Interval(msgspec.Struct, frozen=True):
    """A value and its 95% interval. An end is NaN if it lies beyond the levels tried."""

    value: float = math.nan
    low: float = math.nan
    high: float = math.nan


class CapacityEstimate(msgspec.Struct):
    """A row of verdict.csv. docs/report.md explains each field."""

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
    awareness: float = math.nan
    notices: list[StudyNotice] = []

    @property
    def is_in_vehicles(self) -> bool:
        return self.over in ("", *DENSITY_KEYS)

    @property
    def answer(self) -> Interval:
        return self.vehicles if self.is_in_vehicles else self.value

    @property
    def is_met(self) -> bool:
        return self.status in (Status.INTERPOLATED, Status.AT_LEAST, Status.AT_MOST)

    @property
    def is_hopeless(self) -> bool:
        """Whether no lower value would meet the target either."""
        nothing = self.value.value == 0 or (bool(self.over) and self.delivery == 0)
        return self.status == Status.NEVER or (self.status == Status.BELOW and nothing)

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


class Crossing(NamedTuple):
    status: Status
    level: float
    """Interpolated; or else the hardest or easiest level tried, as a bound."""
    first_miss: int | None
    """The index of the next level tried."""


def crossing(levels: Floats, delivery: Floats, target: float) -> Crossing:
    """Where straight lines through the points fall below `target` for the last time.

    The points go from the easiest to the hardest, so `levels` may fall as well as rise.
    """
    meeting = np.flatnonzero(delivery >= target)
    if len(meeting) == 0:
        return Crossing(Status.BELOW, float(levels[0]), 0)
    last = int(meeting[-1])
    if last == len(levels) - 1:
        return Crossing(Status.AT_LEAST, float(levels[last]), None)
    along = (delivery[last] - target) / (delivery[last] - delivery[last + 1])
    level = levels[last] + along * (levels[last + 1] - levels[last])
    return Crossing(Status.INTERPOLATED, float(level), last + 1)


def interval(levels: Floats, low: Floats, high: Floats, target: float) -> tuple[float, float]:
    """Where the edges of delivery's own 95% band cross the target: the easier end, then the
    harder. An end is NaN beyond the points, and both are if a point has one seed."""
    if np.isnan(low).any():
        return math.nan, math.nan
    easier, harder = crossing(levels, low, target), crossing(levels, high, target)
    return (
        math.nan if easier.status == Status.BELOW else easier.level,
        math.nan if harder.status == Status.AT_LEAST else harder.level,
    )


def capacities(study: Study) -> Iterator[CapacityEstimate]:
    """For each series of awareness runs, the estimate for verified and for confirmed delivery."""
    study = study.of_protocol("awareness")
    curves = {
        measure: over_seeds(study.runs, [of_column(judged)]).set_index("configuration")
        for measure, judged in JUDGED.items()
    }
    over = study.search.over if study.search else ""
    for series, levels in study.each_series():
        increasing = bool(levels["increasing"].iloc[0])
        throttled = bool(levels["not_withheld_share"].notna().any())
        for measure, curve in curves.items():
            estimate = CapacityEstimate(series, measure, over, increasing, throttled)
            tried = levels.join(curve[["mean", "low", "high"]]).dropna(subset="mean")
            if not tried.empty:
                _estimate(estimate, study, tried)
            yield estimate


def _estimate(estimate: CapacityEstimate, study: Study, tried: pd.DataFrame) -> None:
    """Fill in `estimate` from the configurations `tried`, from the easiest to the hardest."""
    # On a road so empty that only one seed had a pair in range, delivery has no interval.
    enough_seeds = (tried["seeds"] >= MIN_SEEDS) & tried["low"].notna()
    levels = tried[enough_seeds] if study.search and enough_seeds.any() else tried
    estimate.lowest_tried, estimate.highest_tried = tried["density"].agg(["min", "max"])
    estimate.densities_tried, estimate.seeds = len(tried), int(levels["seeds"].min())
    if estimate.measure == CONFIRMED.column and not tried["mean"].any():
        estimate.status = Status.NEVER
        return

    target = float(levels["verdict.target"].iloc[0])
    along, delivery, low, high = levels[["level", "mean", "low", "high"]].to_numpy(float).T
    status, level, miss = crossing(along, delivery, target)
    ends = list(interval(along, low, high, target))[:: -1 if estimate.increasing else 1]
    estimate.status = _MIRRORED.get(status, status) if estimate.increasing else status
    deciding = levels.iloc[-1:] if miss is None else levels.iloc[max(miss - 1, 0) : miss + 1]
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
    if miss != 0:
        estimate.last_met = easier["density"]
    if miss is not None:
        estimate.first_missed = harder["density"]
        up_to_miss = pd.concat([tried.loc[: deciding.index[0]].iloc[:-1], deciding])
        blamed = _what_gave_out(study, up_to_miss, estimate.measure, target)
        estimate.gave_out_first, estimate.losses = blamed
    steady = study.only(deciding.index).runs["steady"]
    if (unsteady := int(steady.eq(False).sum())) or steady.notna().all():
        estimate.steady, estimate.unsteady_share = not unsteady, unsteady / len(steady)
    if unsteady:
        counts = {"runs": unsteady, "of": len(steady)}
        estimate.notices.append(StudyNotice("rests-on-unsteady", counts))
    estimate.notices += _notices(estimate, study, levels, miss)


def _interpolate(estimate: CapacityEstimate, levels: pd.DataFrame, at: list[float]) -> None:
    """The other quantities at the capacity and at its interval's ends, on straight lines."""

    def along(column: str) -> Floats:
        found = np.interp(at, levels["level"], levels[column].astype(float))
        return np.where(np.isnan(at), np.nan, found)

    estimate.vehicles = Interval(*along("vehicles").tolist())
    estimate.neighbours = Interval(*along("neighbours").tolist())
    estimate.per_km = Interval(*(along("vehicles") / (along("traffic.length") / 1000)).tolist())
    estimate.message_rate = float(along("message_rate")[0])
    estimate.awareness = float(along("awareness")[0])


def _notices(
    estimate: CapacityEstimate, study: Study, levels: pd.DataFrame, first_miss: int | None
) -> Iterator[StudyNotice]:
    if estimate.rough:
        yield StudyNotice("rough")
    easier = levels.iloc[:first_miss]
    if dips := easier["density"][easier["mean"] < easier["verdict.target"]].tolist():
        yield StudyNotice("also-missed", {"densities": dips})
    if followers := levels["changes_with_density"].iloc[0]:
        yield StudyNotice("follows-density", {"keys": followers})
    if study.search:
        searched = study.search.series[levels["searched"].iloc[0]]
        added_s = float(levels["duration"].max()) - float(searched.given["duration"] or 0)
        if added_s > 1e-9:
            yield StudyNotice("warmup-lengthened", {"added_s": added_s})
        yield from searched.notices.get(estimate.measure, ())


def _what_gave_out(
    study: Study, levels: pd.DataFrame, measure: str, target: float
) -> tuple[Cause, dict[Cause, float]]:
    """The cause to blame, and the share lost to each, largest first.

    `levels` are a series' configurations, from the easiest to the first that missed. The largest
    loss is to blame if it misses the target by itself. If none does, the one that grew most is,
    because density did not cause a loss that was there before.
    """
    # Any searched key but density may change the radio's range, so easier levels do not count.
    range_loss = _range_loss(study, levels.iloc[-1:] if study.searched_key else levels)
    blame = losses = _losses(study, levels.index[-1], range_loss, measure)
    if len(levels) > 1 and losses.max() <= 1 - target:
        blame = losses - _losses(study, levels.index[-2], range_loss, measure)
    largest = losses[losses > 0].sort_values(ascending=False, kind="stable")
    return Cause(str(blame.idxmax())), {Cause(str(cause)): lost for cause, lost in largest.items()}


def _losses(
    study: Study, configuration: int, range_loss: float | None, measure: str
) -> "pd.Series[float]":
    runs = study.runs[study.runs["configuration"] == configuration]

    def share(outcome: str) -> float:
        return float(runs[f"failed_{outcome}_share"].mean())

    waiting = runs["failed_waiting_share"]
    unconfirmed = float((runs["verified_pdr"] + waiting - runs["confirmed_pdr"]).mean())
    late = {stage: share(stage) for stage in ("access", "sender", "receiver")}
    if measure == CONFIRMED.column and unconfirmed < 0 < (all_late := sum(late.values())):
        # Some pairs that were too late to count as verified were in time to count as confirmed.
        late = {stage: part * max(0, 1 + unconfirmed / all_late) for stage, part in late.items()}
    # Congestion control keeps the channel so clear that any wait before sending is its own.
    control, radio = runs[["radio.congestion_control", "radio.preset"]].iloc[0]
    is_gated = pd.notna(control) and control != "off" and radio in DOT11P_PRESETS
    losses = {
        Cause.CHANNEL: 0 if is_gated else late["access"],
        Cause.WITHHELD: late["access"] if is_gated else 0,
        Cause.SENDER: late["sender"],
        Cause.RECEIVER: late["receiver"],
        Cause.CERTIFICATES: share("certificate"),
        Cause.REJECTED: share("check"),
    }
    on_air = share("on_air")
    if range_loss is None:
        losses[Cause.CHANNEL_OR_RANGE] = on_air
    else:
        # Only a message that was sent can be lost for lack of range.
        sent = min(1.0, float(runs["pdr"].mean()) + on_air)
        losses[Cause.RANGE] = min(on_air, range_loss * sent)
        losses[Cause.CHANNEL] += on_air - losses[Cause.RANGE]
    if measure == CONFIRMED.column:
        losses[Cause.CONFIRMATION] = max(0.0, unconfirmed)
    else:
        losses[Cause.WAITING] = float(waiting.mean())
    made = float(runs["not_withheld_share"].fillna(1).mean())
    of_owed = pd.Series(losses).fillna(0) * made
    of_owed[Cause.WITHHELD] += 1 - made
    return of_owed


def _range_loss(study: Study, levels: pd.DataFrame) -> float | None:
    """The share lost by messages that overlapped no other, or None if there were too few.

    Such messages are rare on a busy channel, so lower densities are added until there are enough.
    """
    offered = received = 0
    for configuration in reversed(levels.index):
        columns = ["distance", "clear_offered", "clear_received"]
        bands = study.only([configuration]).table("delivery", columns)
        near = bands[bands["distance"] < levels["verdict.range"].iloc[0]]
        offered += int(near["clear_offered"].sum())
        received += int(near["clear_received"].sum())
        if offered >= MIN_CLEAR_PAIRS:
            return 1 - received / offered
    return None
