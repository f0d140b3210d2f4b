"""A device profile, and the cost that it gives to an operation."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from functools import cache, partial
from pathlib import Path
from statistics import median
from tomllib import loads
from typing import Annotated, Any, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from pqv2x.crypto.catalogue import ECDSA, named
from pqv2x.device.operations import algorithm_name, family, operation_name
from pqv2x.errors import InputError, unknown_choice

FORMAT_VERSION = 1
BUILT_IN_FOLDER = Path(__file__).with_name("profiles")
_S_PER_US = 1e-6
_HOUR_US = 3.6e9

# Strict, or `true` would pass as one microsecond.
Microseconds = Annotated[float, Field(ge=0, le=_HOUR_US, strict=True)]


class Unit(StrEnum):
    """Where an operation runs. Each has its own queue."""

    CORE = "core"
    ACCELERATOR = "accelerator"
    HSM = "hsm"


class Cost(NamedTuple):
    mean_s: float
    sd_s: float
    estimated: bool
    """Scaled from the default profile, or assumed, and not measured on this device."""
    unit: Unit = Unit.CORE


def _rekeyed(table: Any, canonical: Callable[[str], str]) -> Any:
    """`table` under canonical keys. Two spellings of one key are an error."""
    if not isinstance(table, dict):
        return table
    spellings: dict[str, str] = {}
    for spelling in table:
        key = canonical(str(spelling))
        if key in spellings:
            raise ValueError(f"{spellings[key]!r} and {spelling!r} both mean {key!r}. Keep one.")
        spellings[key] = spelling
    return {key: table[spelling] for key, spelling in spellings.items()}


class _Table(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)

    @classmethod
    def _field_name(cls, spelling: str) -> str:
        name = spelling.strip().casefold().replace("-", "_").replace(" ", "_")
        if name not in cls.model_fields:
            raise unknown_choice("key", spelling, cls.model_fields)
        return name

    @model_validator(mode="before")
    @classmethod
    def _accept_any_spelling(cls, given: Any) -> Any:
        return _rekeyed(given, cls._field_name)


class Timing(_Table):
    mean_us: Annotated[Microseconds, Field(gt=0)] | None = None
    sd_us: Microseconds = 0
    between_us: tuple[Microseconds, Microseconds] | None = None
    """In place of a mean, for a figure below its clock's resolution: bounds on the estimate."""
    estimated: bool = False
    accelerated: bool = False
    hsm: bool = False
    """It runs on a hardware security module, which is apart from the accelerator."""

    @property
    def unit(self) -> Unit:
        return Unit.HSM if self.hsm else Unit.ACCELERATOR if self.accelerated else Unit.CORE

    @model_validator(mode="after")
    def _has_one_figure(self) -> Self:
        if (self.mean_us is None) == (self.between_us is None):
            raise ValueError("Give either mean_us or between_us.")
        if self.between_us and self.between_us[0] >= self.between_us[1]:
            raise ValueError("between_us must be a lower bound, then a higher one.")
        if self.accelerated and self.hsm:
            raise ValueError("Give either accelerated or hsm, as they are two units.")
        return self


class _Slowdown(NamedTuple):
    family: str
    operation: str
    factor: float


class DeviceProfile(_Table):
    format: int
    name: str = Field(min_length=1, max_length=200)
    description: str = ""
    source: str = ""
    caveats: tuple[str, ...] = ()
    ideal: bool = False
    """Operations that are not listed take no time, instead of an estimated one."""
    costs: dict[str, dict[str, Timing]] = {}

    @field_validator("format")
    @classmethod
    def _is_readable(cls, version: int) -> int:
        if version != FORMAT_VERSION:
            raise ValueError(f"This pqv2x reads format {FORMAT_VERSION}, not {version}.")
        return version

    @field_validator("costs", mode="before")
    @classmethod
    def _use_canonical_names(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {
            algorithm: _rekeyed(operations, partial(operation_name, algorithm))
            for algorithm, operations in _rekeyed(given, algorithm_name).items()
        }

    @model_validator(mode="after")
    def _can_be_scaled(self) -> Self:
        if not self.ideal and not any(self._measured_us()):
            raise ValueError(
                "A profile needs at least one mean_us that is neither estimated nor accelerated "
                "nor on an HSM, to scale the missing operations by."
            )
        return self

    def cost(self, algorithm: str, operation: str) -> Cost:
        """An estimate reads the whole profile, so callers on a hot path should cache the result."""
        algorithm = algorithm_name(algorithm)
        operation = operation_name(algorithm, operation)
        timing = self.costs.get(algorithm, {}).get(operation)
        if timing and timing.mean_us:
            mean_s, sd_s = timing.mean_us * _S_PER_US, timing.sd_us * _S_PER_US
            return Cost(mean_s, sd_s, timing.estimated, timing.unit)
        if timing and timing.between_us:
            low_s, high_s = (bound * _S_PER_US for bound in timing.between_us)
            free = self._estimate(algorithm, operation)
            mean_s = min(max(free.mean_s, low_s), high_s)
            return Cost(mean_s, free.sd_s * mean_s / free.mean_s, True, timing.unit)
        if self.ideal:
            return Cost(0, 0, False)
        if algorithm == "ECQV-P256":
            return self._reconstruction()
        if (entry := named(algorithm)) and entry.parts:
            return _in_sequence([self.cost(part, operation) for part in entry.parts])
        return self._estimate(algorithm, operation)

    @property
    def signs_on_hsm(self) -> bool:
        return any(each["sign"].hsm for each in self.costs.values() if "sign" in each)

    def _reconstruction(self) -> Cost:
        """It has an ECDSA check's arithmetic, so it scales with that and runs on the same unit."""
        default, check = built_in_profile("default"), self.cost(ECDSA, "verify")
        share = (
            default.cost("ECQV-P256", "reconstruct").mean_s / default.cost(ECDSA, "verify").mean_s
        )
        return Cost(check.mean_s * share, check.sd_s * share, True, check.unit)

    def _measured_us(self) -> Iterator[tuple[str, str, float]]:
        for algorithm, timings in self.costs.items():
            for operation, timing in timings.items():
                if timing.mean_us and not timing.estimated and timing.unit is Unit.CORE:
                    yield algorithm, operation, timing.mean_us

    def _estimate(self, algorithm: str, operation: str) -> Cost:
        """The default profile's cost, times this device's slowdown on the most similar work."""
        slowdowns = [
            _Slowdown(family(name), work, mean_us * _S_PER_US / reference.mean_s)
            for name, work, mean_us in self._measured_us()
            if (reference := _reference_cost(name, work))
        ]
        same_family = [entry for entry in slowdowns if entry.family == family(algorithm)]
        same_work = [entry for entry in same_family if entry.operation == operation]
        factor = _typical_factor(same_work or same_family or slowdowns) if slowdowns else 1
        if (base := _reference_cost(algorithm, operation)) is None:
            raise InputError(
                f"The device profile {self.name} has no time for {algorithm} {operation}. Give the "
                f"algorithm `times_us`, or measure it: pqv2x bench {algorithm} --plugin FILE."
            )
        return Cost(base.mean_s * factor, base.sd_s * factor, True)


def _reference_cost(algorithm: str, operation: str) -> Cost | None:
    """The cost in the default profile, or else the algorithm's own published time."""
    default, entry = built_in_profile("default"), named(algorithm)
    if entry is None or entry.parts or algorithm in default.costs:
        return default.cost(algorithm, operation)
    time_us = entry.times_us.get(operation)
    return Cost(time_us * _S_PER_US, 0, True) if time_us else None


def _typical_factor(slowdowns: Iterable[_Slowdown]) -> float:
    """The slowdown over all families. Each counts once, however many sets it has."""
    by_family = defaultdict(list)
    for slowdown in slowdowns:
        by_family[slowdown.family].append(slowdown.factor)
    return median(median(factors) for factors in by_family.values())


def _in_sequence(costs: list[Cost]) -> Cost:
    mean_s = sum(cost.mean_s for cost in costs)
    sd_s = sum(cost.sd_s**2 for cost in costs) ** 0.5
    return Cost(mean_s, sd_s, any(cost.estimated for cost in costs))


@cache
def built_in_profile(name: str) -> DeviceProfile:
    return DeviceProfile.model_validate(
        loads((BUILT_IN_FOLDER / f"{name}.toml").read_text("utf-8"))
    )
