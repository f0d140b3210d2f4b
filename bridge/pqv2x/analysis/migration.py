"""What `pqv2x migrate` leaves in the manifest: its strategies, their years, and their runs."""

import msgspec

from pqv2x.analysis.today import Level
from pqv2x.security.claim import Guarantee
from pqv2x.security.lifecycle import Budget
from pqv2x.tables import Cell

MANIFEST_KEY = "migrate"
OLD, NEW = "old", "new"
"""The names of the fleet's classes. Any class but `OLD` counts as new cars."""


class Lifetimes(msgspec.Struct, frozen=True):
    source: str
    """A region or a file; blank if the user gave only the mean."""
    mean_years: float
    weibull_shape: float | None = None
    """None for a curve from a file."""


class Strategy(msgspec.Struct, frozen=True):
    """Years count from the first sale."""

    name: str
    schemes: dict[int, str]
    """What all new cars send, by the year from which they do."""
    updated_share: float = 0
    """Of the old cars. They count as new from year 1."""
    ecdsa_refused_from: int | None = None
    device: str | None = None
    """Of the cars that are sold, if it is not today's."""
    settings: dict[str, Cell] = {}
    changes_old_cars: list[str] = []
    """Those of `settings` that old cars follow too."""


class YearRecord(msgspec.Struct, frozen=True):
    year: int
    new_share: float
    scheme: str
    is_unreviewed: bool
    """Whether the scheme is one of our own."""
    accepts_ecdsa: bool
    """While new cars do, a quantum attacker can pose to them as a legacy car."""
    quantum_claim: Guarantee
    """What a quantum attacker cannot achieve at a new car."""
    runs: list[str] = []
    """Empty if the year is interpolated."""
    baseline_runs: list[str] = []


class TimelineRecord(msgspec.Struct, frozen=True):
    """One strategy at one density, under one set of conditions."""

    strategy: Strategy
    conditions: dict[str, Cell]
    level: Level
    years: list[YearRecord]


class BudgetRecord(msgspec.Struct, frozen=True):
    """What one design costs a vehicle off the air."""

    today: Budget
    lean: Budget
    device: str
    security: str
    """The scheme's label."""
    is_unreviewed: bool
    is_in_strategy: bool
    """Today's scheme is too."""


class MigrationRecord(msgspec.Struct, frozen=True):
    looks: list[int]
    first_year: int
    """The calendar year at whose start the first new car is sold."""
    lifetimes: Lifetimes
    timelines: list[TimelineRecord]
    budgets: list[BudgetRecord] = []
