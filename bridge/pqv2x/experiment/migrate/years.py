"""A strategy as the fleet of each year, and the runs of the years that are simulated."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from pqv2x.analysis.migration import NEW, OLD, Strategy
from pqv2x.errors import InputError
from pqv2x.experiment import schema
from pqv2x.experiment.compare import designs
from pqv2x.experiment.compare.pairs import Case
from pqv2x.experiment.matrix import Axis, Matrix
from pqv2x.experiment.migrate.strategies import Planned
from pqv2x.experiment.migrate.survival import Survival
from pqv2x.settings.fleet import CERTIFICATE_KEYS, LEGACY_SCHEME
from pqv2x.tables import Cell

_STEP_YEARS = 5
_LEAST_GAP_YEARS = 3
_SHARE_DIGITS = 6
NEW_CARS_KEYS = {f"security.{key}": key for key in CERTIFICATE_KEYS}
"""Old cars keep today's values for these."""
_SECURITY_KEYS_OF_ALL = (
    *("security.certificate_requests", "security.pseudonym_interval"),
    *("security.max_age", "security.max_lead", "security.fragment_bytes"),
)


class Mix(NamedTuple):
    scheme: str
    """What new cars send."""
    accepts_ecdsa: bool
    sold_share: float
    updated_share: float
    """Of the whole fleet, like `sold_share`."""

    @property
    def new_share(self) -> float:
        return round(self.sold_share + self.updated_share, _SHARE_DIGITS)


def mix_in(year: int, strategy: Strategy, survival: Survival) -> Mix:
    """In year 0 nothing has been sold or updated yet."""
    scheme = strategy.schemes[max(each for each in strategy.schemes if each <= year)]
    refused_from = strategy.ecdsa_refused_from
    sold = round(survival.sold_within(year), _SHARE_DIGITS)
    updated = round((1 - sold) * strategy.updated_share, _SHARE_DIGITS) if year else 0
    return Mix(scheme, not year or refused_from is None or year < refused_from, sold, updated)


def simulated_years(mixes: list[Mix]) -> Iterator[int]:
    """The first and last under each set of rules, and every fifth that is not near those."""
    for _, alike in itertools.groupby(range(1, len(mixes)), lambda year: mixes[year][:2]):
        years = list(alike)
        first, last = years[0], years[-1]
        inner = range(first + _LEAST_GAP_YEARS, last - _LEAST_GAP_YEARS + 1)
        yield from sorted({first, last, *(year for year in inner if year % _STEP_YEARS == 0)})


def fleet_keys(mix: Mix, planned: Planned) -> Matrix:
    """Its classes. There are none while it sends, and computes on, what today's fleet does."""
    is_ecdsa = schema.fold(mix.scheme) == LEGACY_SCHEME
    if is_ecdsa and not mix.accepts_ecdsa:
        raise InputError("New cars cannot refuse ECDSA while they send nothing else.")
    if not mix.new_share or (is_ecdsa and not planned.device):
        return {}

    def axes(**values: Cell) -> Matrix:
        return {key: Axis((value,), planned.place) for key, value in values.items()}

    new = axes(name=NEW, share=mix.new_share, scheme=mix.scheme, legacy=False)
    new |= {own: planned.settings[k] for k, own in NEW_CARS_KEYS.items() if k in planned.settings}
    classes = [new]
    if planned.device:  # an update changes no hardware
        updated = new | axes(name="updated", share=mix.updated_share)
        sold = new | axes(share=mix.sold_share) | {"device": planned.device}
        classes = [sold, updated] if mix.updated_share else [sold]
    classes.append(axes(name=OLD, scheme=LEGACY_SCHEME, legacy=True))
    keys = {
        f"fleet.{number}.{key}" if number else f"fleet.{key}": axis
        for number, each in enumerate(classes)
        for key, axis in each.items()
    }
    return keys | ({} if mix.accepts_ecdsa else axes(**{"security.accept_legacy": False}))


def case_of(fleet: Matrix, planned: Planned, todays: Case) -> Case:
    if not fleet:
        return todays
    shared = {key: axis for key, axis in planned.settings.items() if key not in NEW_CARS_KEYS}
    conditions = {key: axis for key, axis in todays.matrix.items() if key != designs.SCHEME}
    return designs.without_idle_keys(replace(todays, matrix=conditions | shared | fleet))


def reaches_old_cars(key: str) -> bool:
    """Whether a design's key changes what legacy cars do too, as one run has one value for it."""
    return not key.startswith(("security.", "plugin.")) or key in _SECURITY_KEYS_OF_ALL
