"""The values that a search may try. They are the same in every search, so runs can be shared."""

import math
from dataclasses import dataclass
from types import NoneType
from typing import Self

from pqv2x.errors import InputError
from pqv2x.experiment import schema
from pqv2x.experiment.spelling import key_and_field

STEPS = 80  # in a decade, or in a bounded key's range
LEAP = 16
"""Steps between values while the capacity is not yet bracketed: a factor of 1.6."""
_DECADES = 2  # either side of the first value
_UNBOUNDED_REACH = 1000.0  # metres, for a coordinate
SHARES = ("security.pqc_share", "traffic.equipped")
# Searched in whole seconds, which is SUMO's default step.
_WHOLE = ("traffic.begin",)
_NOT_SEARCHABLE = {
    "seed": "it only stands for chance",
    "duration": "the search lengthens it as needed",
    "verdict.warmup": "the search lengthens it as needed",
    "verdict.target": "it changes no result",
}


def check_key(key: str) -> None:
    if key in _NOT_SEARCHABLE:
        raise InputError(f"{key} cannot be searched: {_NOT_SEARCHABLE[key]}.")
    if not {int, float} & set(_types(key)):
        raise InputError(f"{key} cannot be searched: it is not a number.")


@dataclass(frozen=True)
class SearchGrid:
    strides: dict[float, int]
    """Each value, in rising order, with the longest stride at which a search may land on it."""
    span: float | None
    """The range of a key whose steps are equal. None if each is a factor."""

    @classmethod
    def around(cls, key: str, first: float) -> Self:
        least, most = _bounds(key)
        span = None
        if key in SHARES or least < 0:
            low = least if math.isfinite(least) else round(first) - _UNBOUNDED_REACH
            span = most - least if math.isfinite(least) else 2 * _UNBOUNDED_REACH
            steps = {step: round(low + span * step / STEPS, 6) for step in range(STEPS + 1)}
        else:
            middle = LEAP * round(math.log10(min(first or 1, most)) * STEPS / LEAP)
            reach = range(middle - _DECADES * STEPS, middle + _DECADES * STEPS + 1)
            steps = {step: float(f"{10 ** (step / STEPS):.3g}") for step in reach}
        whole = key in _WHOLE or float not in _types(key)
        strides: dict[float, int] = {}
        for step, exact in steps.items():
            value = min(max(round(exact) if whole else exact, least), most)
            value = round(value) if whole else value
            strides[value] = max(strides.get(value, 1), math.gcd(step, LEAP))
        return cls({value: n for value, n in strides.items() if _is_valid(key, value)}, span)

    def every(self, stride: int) -> list[float]:
        """Each `stride`th value, and both ends."""
        ends = min(self.strides), max(self.strides)
        return [value for value, own in self.strides.items() if own >= stride or value in ends]

    def nearest(self, value: float, stride: int) -> float:
        return min(self.every(stride), key=lambda point: abs(point - value))

    def beyond(self, value: float, upward: bool, stride: int) -> float | None:
        if upward:
            return min((point for point in self.every(stride) if point > value), default=None)
        return max((point for point in self.every(stride) if point < value), default=None)

    def between(self, one: float, other: float, stride: int) -> float | None:
        """The coarsest point between two values. Of several, the middle one."""
        low, high = sorted((one, other))
        inside = [point for point in self.every(stride) if low < point < high]
        longest = max((self.strides[point] for point in inside), default=0)
        roundest = [point for point in inside if self.strides[point] == longest]
        return roundest[len(roundest) // 2] if roundest else None

    def stride_for(self, width: float) -> int:
        """The longest stride whose step is at most 1.25 times `width`."""
        step = 1 / STEPS if self.span else math.log(10) / STEPS
        return max((n for n in (2, 4, 8, LEAP) if n * step <= 1.25 * width), default=1)

    def share_of(self, distance: float, value: float) -> float:
        """A distance as a share of the value that it lies around, or else of the key's range."""
        whole = self.span or value
        return distance / whole if whole else math.inf


def _types(key: str) -> list[object]:
    annotation = key_and_field(key)[1].annotation
    return [option for option in schema.alternatives(annotation) if option is not NoneType]


def _bounds(key: str) -> tuple[float, float]:
    constraints = key_and_field(key)[1].metadata
    found = {
        name: getattr(constraint, name)
        for constraint in constraints
        for name in ("ge", "gt", "le", "lt")
        if hasattr(constraint, name)
    }
    # A key that states no bounds is a coordinate, or takes a word too and checks its own numbers.
    unstated = -math.inf if key.endswith((".x", ".y")) else 0
    return found.get("ge", found.get("gt", unstated)), found.get("le", found.get("lt", math.inf))


def _is_valid(key: str, value: float) -> bool:
    try:
        schema.checked_value(key, value, key_and_field(key)[1])
    except InputError:
        return False
    return True
