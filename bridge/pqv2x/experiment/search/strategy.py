"""Which runs to ask for next, for one scheme under one set of conditions.

It does no I/O, and depends on nothing but the answers that it gets. So a repeated search asks for
the same runs, finds them stored, and goes on from where it stopped.
"""

import math
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from pqv2x.analysis.capacity import CLIFF
from pqv2x.analysis.crossing import Rule, crossing, higher_helps, interval, rule_for
from pqv2x.analysis.grouping import MIN_SEEDS, StudyNotice
from pqv2x.analysis.measures import QUANTUM_SAFE
from pqv2x.analysis.statistics import half_width
from pqv2x.experiment.search.grid import LEAP, SHARES, SearchGrid

_MOST_UNSTEADY = 1 / 3  # of a value's runs; fewer are left to the report to mention
_SEED_GROWTH = 1.5
# Four seeds now and then agree by chance, and give a narrow interval around a wrong value.
_CAREFUL_SEEDS = 8
_ROUGH_WIDTH = 0.2  # from here up, a search takes that risk to save time
_LEAST_GROWTH = 0.1  # roads are full if vehicles grow by less than this share of demand's growth
# Fewer vehicles than this neither slow down nor fill a channel, so no dip hides below it.
_SPARSE_VEHICLES = 40
_SURVEYED_RATIO = 10  # for any other key, how far on the easy side a dip is looked for


class Request(NamedTuple):
    value: float
    seeds: int


class Sample(NamedTuple):
    delivery: Mapping[str, float]
    """By measure; NaN if no message had a receiver in range."""
    unsteady: bool
    vehicles: float = math.nan
    """How many there were, if the key is a density."""
    verifies_late: bool = False
    """Whether messages miss the deadline by waiting for keys, which no value would change."""


Steps = Generator[list[Request], list[list[Sample]], None]


@dataclass
class Point:
    samples: Sequence[Sample] = ()

    @property
    def is_unsteady(self) -> bool:
        return sum(sample.unsteady for sample in self.samples) > _MOST_UNSTEADY * len(self.samples)

    def delivery(self, measure: str) -> tuple[float, float]:
        """The mean, and half of its 95% interval."""
        shares = [share for s in self.samples if not math.isnan(share := s.delivery[measure])]
        if len(shares) < 2:
            return (float(shares[0]) if shares else math.nan), math.nan
        return float(np.mean(shares)), float(half_width(np.std(shares, ddof=1), len(shares)))


@dataclass
class Search:
    key: str
    grid: SearchGrid
    first: float
    measures: Sequence[str]
    """That for any trust, and then that for quantum-safe trust."""
    target: float
    width: float
    max_seeds: int
    can_run: Callable[[float], bool] = lambda _: True
    near_first: bool = False
    """Whether the capacity is expected next to `first`, so that it starts with short strides."""
    increasing: dict[str, bool] = field(default_factory=dict)
    """For each measure, once that is known, whether the key's easy end is its highest value."""
    points: dict[float, Point] = field(default_factory=dict)
    notices: dict[str, StudyNotice] = field(default_factory=dict)
    capacity: float | None = None
    """For the first measure that it searched, once it is known."""

    def __post_init__(self) -> None:
        self._stride = self.grid.stride_for(self.width)
        known = {measure: higher_helps(self.key, measure) for measure in self.measures}
        self.increasing |= {measure: up for measure, up in known.items() if up is not None}

    def steps(self) -> Steps:
        """Yields each round's requests, and is sent their samples."""
        first = self.grid.nearest(self.first, self._stride)
        # A share can dip anywhere between its ends, as in a migration, so all of it is tried.
        across = filter(self.can_run, self.grid.every(LEAP)) if self.key in SHARES else ()
        yield from self._measure(dict.fromkeys((first, *across), 1))
        measures = self.measures[self.points[first].samples[0].verifies_late :]
        self._leading = measures[0]
        for measure in measures:
            is_zero = [not point.delivery(measure)[0] > 0 for point in self.points.values()]
            if measure in QUANTUM_SAFE and all(is_zero):
                break
            if measure not in self.increasing:
                yield from self._find_direction(measure)
            stages = (self._to_bracket, self._to_survey, self._to_narrow, self._to_recheck)
            while wanted := next(filter(None, (stage(measure) for stage in stages)), None):
                yield from self._measure(wanted)

    def _measure(self, seeds: Mapping[float, int]) -> Steps:
        """Bring each value up to its seeds."""
        answers = yield [Request(value, count) for value, count in seeds.items()]
        self.points |= {
            value: Point(samples) for value, samples in zip(seeds, answers, strict=True)
        }

    def _meets(self, value: float, measure: str) -> bool:
        """Whether the value meets the target. With no messages to judge (NaN), it does."""
        return not self.points[value].delivery(measure)[0] < self.target

    def _beyond(self, value: float, upward: bool, stride: int) -> float | None:
        """The next value that can run: at this stride, or else as far as a shorter one goes."""
        if upward and self._are_roads_full(value):
            self.notices[self._leading] = StudyNotice("roads-full")
            return None
        while stride >= self._stride:
            point = self.grid.beyond(value, upward, stride)
            if point is not None and self.can_run(point):
                return point
            stride //= 2
        return None

    def _are_roads_full(self, demand: float) -> bool:
        lower = max((value for value in self.points if 1.5 * value <= demand), default=None)
        if not lower:
            return False
        before, after = (self.points[value].samples[0].vehicles for value in (lower, demand))
        return after - before < _LEAST_GROWTH * before * (demand / lower - 1)

    def _find_direction(self, measure: str) -> Steps:
        """Go both ways until one value meets the target and another misses it."""
        while len({self._meets(value, measure) for value in self.points}) == 1:
            ends = ((min(self.points), False), (max(self.points), True))
            further = [v for end, up in ends if (v := self._beyond(end, up, LEAP)) is not None]
            if not further:
                break
            yield from self._measure(dict.fromkeys(further, 1))
        lowest, highest = (self.points[pick(self.points)] for pick in (min, max))
        self.increasing[measure] = highest.delivery(measure)[0] > lowest.delivery(measure)[0]

    def _split(self, measure: str) -> tuple[list[float], list[float]]:
        """From easy to hard, the values tried that meet the target, and those from the miss on."""
        values = sorted(self.points, reverse=self.increasing[measure])
        meets = [self._meets(value, measure) for value in values]
        is_lenient = rule_for(self.key, measure) == Rule.FIRST_FALL
        start = meets.index(True) if is_lenient and any(meets) else 0
        miss = [*meets, False].index(False, start)
        return values[start:miss], values[miss:]

    def _to_bracket(self, measure: str) -> dict[float, int]:
        """With one seed: leap until the target lies between two values, then halve the gap."""
        (met, rest), increasing = self._split(measure), self.increasing[measure]
        stride = min(self._stride << len(self.points) - 1, LEAP) if self.near_first else LEAP
        if met and rest:
            value = self.grid.between(met[-1], rest[0], self._stride)
        elif met:
            value = self._beyond(met[-1], not increasing, stride)
        else:
            value = self._beyond(rest[0], increasing, stride)
        return {} if value is None else {value: 1}

    def _to_survey(self, measure: str) -> dict[float, int]:
        """Look for a miss on the easy side: load can peak there and fall again, as in a jam.
        Once there is none, the two values that bracket the target get their first seeds."""
        met, rest = self._split(measure)
        value = met[-1] if met else None
        while value in met and not self._ends_survey(value, met[-1]):
            value = self._beyond(value, self.increasing[measure], LEAP)
        if value is not None and value not in self.points:
            return {value: 1}
        shares = [self.points[each].delivery(measure)[0] for each in met]
        for n in range(1, len(met) - 1):
            # A dip that is deeper than its margin over the target may hide a miss beside it.
            before, own, after = shares[n - 1 : n + 2]
            if own < min(before, after) and max(before, after) - own > own - self.target:
                stride = max(self._stride, LEAP // 4)
                beside = (self.grid.between(met[n], met[n + side], stride) for side in (-1, 1))
                if wanted := {each: 1 for each in beside if each is not None}:
                    return wanted
        return {each: MIN_SEEDS for each in met[-1:] + rest[:1] if self._seeds(each) < MIN_SEEDS}

    def _ends_survey(self, value: float, hardest_met: float) -> bool:
        if not math.isnan(vehicles := self.points[value].samples[0].vehicles):
            return vehicles <= _SPARSE_VEHICLES
        low, high = sorted((value, hardest_met))
        return not self.grid.span and high >= _SURVEYED_RATIO * low

    def _to_recheck(self, measure: str) -> dict[float, int]:
        """If values past the first miss met the target, make sure of one of them."""
        again = [value for value in self._split(measure)[1] if self._meets(value, measure)]
        if not again or any(self._seeds(value) >= MIN_SEEDS for value in again):
            return {}
        return {again[-1]: MIN_SEEDS}

    def _seeds(self, value: float | None) -> int:
        return len(self.points[value].samples) if value in self.points else 0

    def _to_narrow(self, measure: str) -> dict[float, int]:
        """The seeds that each value needs next; none once the estimate is as good as it gets."""
        increasing, rule = self.increasing[measure], rule_for(self.key, measure)
        enough_seeds = {
            value: delivery
            for value in sorted(self.points, reverse=increasing)
            if self._seeds(value) >= MIN_SEEDS
            if not math.isnan((delivery := self.points[value].delivery(measure))[1])
        }
        if not enough_seeds:
            return {}
        values, (means, margins) = list(enough_seeds), np.array(list(enough_seeds.values())).T
        levels, low, high = np.array(values), means - margins, means + margins
        found = crossing(levels, means, self.target, rule)
        easier, harder = interval(levels, low, high, self.target, rule, found.first_miss)
        if measure == self._leading:
            self.capacity = found.level

        miss = len(values) if found.first_miss is None else found.first_miss
        sides = values[max(miss - 1, 0) : miss + 1]
        new: list[float | None] = []
        if len(sides) == 2:
            # A straight line is a poor guide across a cliff.
            is_cliff = means[miss - 1] - means[miss] > CLIFF
            new.append(self.grid.between(sides[0], sides[1], 1 if is_cliff else self._stride))
        if math.isnan(easier):
            new.append(self._beyond(values[0], increasing, self._stride))
        if math.isnan(harder):
            new.append(self._beyond(values[-1], not increasing, self._stride))
        new = [value for value in new if value is not None and self._seeds(value) < MIN_SEEDS]

        ends = (
            values[0] if math.isnan(easier) else easier,
            values[-1] if math.isnan(harder) else harder,
        )
        width = self.grid.share_of(abs(ends[1] - ends[0]), found.level)
        # More seeds may close an open end, so add no new values while the interval is wide.
        is_wide = width > self.width and len(sides) == 2
        if new and (not is_wide or min(sides) < (new[0] or 0) < max(sides)):
            return {value: MIN_SEEDS for value in new if value is not None}
        if self.points[sides[0]].is_unsteady:
            return {}
        if width <= self.width:
            return self._to_confirm(sides) if len(sides) == 2 else {}
        if wanted := self._more_seeds(values, sides, ends):
            return wanted
        if not new:
            asked = {"seeds": self.max_seeds, "width": self.width}
            self.notices[measure] = StudyNotice("too-few-seeds", asked)
        return {value: MIN_SEEDS for value in new if value is not None}

    def _to_confirm(self, sides: list[float]) -> dict[float, int]:
        least = min(_CAREFUL_SEEDS, self.max_seeds) if self.width < _ROUGH_WIDTH else MIN_SEEDS
        return {value: least for value in sides if self._seeds(value) < least}

    def _more_seeds(
        self, values: list[float], sides: list[float], ends: tuple[float, float]
    ) -> dict[float, int]:
        """For the values that decide the interval, those with fewest seeds first."""
        nearest = [min(values, key=lambda value: abs(value - end)) for end in ends]
        deciding = {value: self._seeds(value) for value in (*sides, *nearest)}
        wanted = min(math.ceil(_SEED_GROWTH * min(deciding.values())), self.max_seeds)
        return {value: wanted for value, seeds in deciding.items() if seeds < wanted}
