"""Where a curve of shares falls below its target. The curve may dip and rise again."""

import math
from enum import Enum, StrEnum, auto
from typing import NamedTuple

import numpy as np

from pqv2x.analysis.measures import QUANTUM_SAFE
from pqv2x.analysis.naming import DENSITY_KEYS
from pqv2x.analysis.statistics import Floats

_PQC_SHARE = "security.pqc_share"
_HIGHER_HELPS = dict.fromkeys(
    ("device.speed", "device.cores", "verdict.deadline", "verdict.confirm_deadline"), True
) | dict.fromkeys((*DENSITY_KEYS, "traffic.equipped", _PQC_SHARE, "device.cost_factor"), False)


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
    UNSETTLED = "never settled"


class Rule(Enum):
    """Which fall below the target counts, if there are several."""

    FIRST_MISS = auto()
    """The target must be met all the way from the easy end, as traffic passes every density."""
    FIRST_FALL = auto()
    """Misses before the first level that meets it do not count, as neither end need be easy."""
    LAST_FALL = auto()


class Crossing(NamedTuple):
    status: Status
    level: float
    """Interpolated; or else the hardest or easiest level tried, as a bound."""
    first_miss: int | None
    """The index of the next level tried."""


def higher_helps(key: str, measure: str) -> bool | None:
    """Whether the key's easy end is its highest value. None if only runs can tell."""
    if key == _PQC_SHARE and measure in QUANTUM_SAFE:  # more cars can give it, on a fuller channel
        return None
    return _HIGHER_HELPS.get(key)


def rule_for(key: str, measure: str) -> Rule:
    return Rule.FIRST_FALL if higher_helps(key, measure) is None else Rule.FIRST_MISS


def crossing(levels: Floats, shares: Floats, target: float, rule: Rule) -> Crossing:
    """Where straight lines through the points fall below `target`.

    The points go from the easiest to the hardest, so `levels` may fall as well as rise.
    """
    meeting = np.flatnonzero(shares >= target)
    if len(meeting) == 0 or (rule == Rule.FIRST_MISS and meeting[0] > 0):
        return Crossing(Status.BELOW, float(levels[0]), 0)
    gaps = np.flatnonzero(np.diff(meeting) > 1)
    last = int(meeting[gaps[0] if len(gaps) and rule != Rule.LAST_FALL else -1])
    if last == len(levels) - 1:
        return Crossing(Status.AT_LEAST, float(levels[last]), None)
    along = (shares[last] - target) / (shares[last] - shares[last + 1])
    level = levels[last] + along * (levels[last + 1] - levels[last])
    return Crossing(Status.INTERPOLATED, float(level), last + 1)


def interval(
    levels: Floats, low: Floats, high: Floats, target: float, rule: Rule, first_miss: int | None
) -> tuple[float, float]:
    """Where the edges of the shares' own 95% band cross the target either side of `first_miss`:
    the easier end, then the harder. An end is NaN beyond the points, and both are if a point has
    one seed."""
    if np.isnan(low).any():
        return math.nan, math.nan
    miss = len(levels) if first_miss is None else first_miss
    before, after = slice(miss + 1), slice(max(miss - 1, 0), None)
    easier = crossing(levels[before], low[before], target, Rule.LAST_FALL)
    harder = crossing(levels[after], high[after], target, rule)
    return (
        math.nan if easier.status == Status.BELOW else easier.level,
        math.nan if harder.status == Status.AT_LEAST else harder.level,
    )
