"""Each year of a migration against today, from the runs of the years that were simulated.

A run draws each car's class at random, so its mix is only near the year's. So we take its shares
for the four kinds of pair, old or new sender at old or new receiver, and weight them by the year's
exact mix. Other years take those four shares from the simulated years on either side.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from itertools import product
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pqv2x.analysis.migration import MANIFEST_KEY, OLD, MigrationRecord, TimelineRecord, YearRecord
from pqv2x.analysis.paired import (
    CONFLICTS,
    QUANTUM_SAFE,
    TRACKED,
    WARNED,
    Difference,
    Estimate,
    Row,
    Verdict,
    is_too_close_to_call,
    mean_of,
    paired_result,
)
from pqv2x.analysis.study import Study
from pqv2x.errors import InputError
from pqv2x.results.integrity import read_manifest
from pqv2x.results.reading import load_runs, run_table
from pqv2x.security.claim import Guarantee

AT_OLD, AT_NEW = "_old", "_new"
"""How a measure's name ends if it counts only those receivers."""
MEASURES = tuple(s + end for s in (TRACKED, WARNED) for end in ("", QUANTUM_SAFE, AT_OLD, AT_NEW))
# Few warnings reach a small class, too few to show that it is as today. It can still show worse.
_MUST_BE_AS_TODAY = (TRACKED + AT_OLD, TRACKED + AT_NEW, WARNED, CONFLICTS)
_WEIGHTS = {TRACKED: "pair_time", WARNED: "warnings"}
_COLUMNS = [share + end for share in _WEIGHTS for end in ("", QUANTUM_SAFE)]

Pairs = NDArray[np.float64]
"""By share, kind of trust, sender and receiver, with old before new. NaN if there was none."""


class Basis(StrEnum):
    TODAY = "today"  # every car still sends and checks what it does today
    SIMULATED = "simulated"
    PARTLY = "partly interpolated"  # a kind of pair was in none of its runs, and is another year's
    INTERPOLATED = "interpolated"
    UNFINISHED = "unfinished"


class Year(msgspec.Struct, frozen=True):
    record: YearRecord
    basis: Basis
    verdict: Verdict | None = None
    """An interpolated year has that of the simulated years on either side, if those agree."""
    shares: dict[str, Difference] = {}
    """An interpolated year's have no intervals."""
    seeds: int = 0

    @property
    def worse_shares(self) -> list[Difference]:
        return _worse(self.shares)

    def is_too_close_to_call(self, looks: Sequence[int]) -> bool:
        needed = [self.shares[name] for name in _MUST_BE_AS_TODAY if name in self.shares]
        others = (each for name, each in self.shares.items() if not name.endswith(QUANTUM_SAFE))
        return is_too_close_to_call(needed, others, looks[-1] - self.seeds, len(looks))


class Timeline(msgspec.Struct, frozen=True):
    record: TimelineRecord
    years: list[Year]
    verdict: Verdict | None
    """Over all years. None if a run is missing."""
    worst_year: int | None
    """That in which the whole fleet's tracked share is furthest below today's."""
    worst_year_for_old_cars: int | None


class Migration(msgspec.Struct, frozen=True):
    record: MigrationRecord
    timelines: list[Timeline]


class ClassShares:
    """The finished runs of a result folder, and each one's shares for the four kinds of pair."""

    def __init__(self, folder: Path, rows: Mapping[str, Row]) -> None:
        self._folder, self.rows = folder, rows
        self._read: dict[str, Pairs] = {}

    def of(self, run: str) -> Pairs:
        if run not in self._read:
            columns = ["sender", "receiver", *_WEIGHTS.values(), *_COLUMNS]
            self._read[run] = self._pairs(run, run_table(self._folder, run, "classes", columns))
        return self._read[run]

    def _pairs(self, run: str, table: pd.DataFrame) -> Pairs:
        pairs = np.full((len(_COLUMNS), 2, 2), math.nan)
        if table.empty:  # its cars are all alike
            pairs.T[...] = [mean_of([self.rows[run]], column) for column in _COLUMNS]
        senders, receivers = (table[end] != OLD for end in ("sender", "receiver"))
        for (index, column), sender, receiver in product(enumerate(_COLUMNS), (0, 1), (0, 1)):
            alike = table[(senders == sender) & (receivers == receiver)]
            weights = alike[_WEIGHTS[column.removesuffix(QUANTUM_SAFE)]]
            if weights.sum():
                pairs[index, sender, receiver] = (alike[column] * weights).sum() / weights.sum()
        return pairs.reshape(2, 2, 2, 2)


def read_migration(folder: Path) -> tuple[Study, Migration]:
    try:
        stored = read_manifest(folder)[MANIFEST_KEY]
        record = msgspec.convert(stored, MigrationRecord, str_keys=True)
    except msgspec.ValidationError as error:
        raise InputError(f"The manifest's {MANIFEST_KEY!r} is damaged: {error}.") from None
    runs = load_runs(folder)
    rows: dict[Any, Any] = runs.set_index("run", drop=False).to_dict("index")
    shares = ClassShares(folder, rows)
    timelines = [timeline(each, shares, len(record.looks)) for each in record.timelines]
    return Study.of(folder, runs, set(rows)), Migration(record, timelines)


def timeline(record: TimelineRecord, shares: ClassShares, looks: int) -> Timeline:
    planned = [each for each in record.years if each.runs]
    finished = [y for y in planned if all(run in shares.rows for run in y.runs + y.baseline_runs)]
    means = {each.year: _mean([shares.of(run) for run in each.runs]) for each in finished}
    filled = {each.year: _filled(each, finished, means) for each in finished}
    found = {
        each.year: _simulated(each, means[each.year], filled[each.year], shares, looks)
        for each in finished
    }
    years = []
    for each in record.years:
        before = max(other.year for other in planned if other.year <= each.year)
        after = min(other.year for other in planned if other.year >= each.year)
        if before not in found or after not in found:
            years.append(Year(each, Basis.UNFINISHED))
        elif each.runs:
            years.append(found[each.year])
        else:
            years.append(_between(each, found[before], found[after], filled[before], filled[after]))
    worst = (_worst_year(years, measure) for measure in (TRACKED, TRACKED + AT_OLD))
    return Timeline(record, years, _overall(years), *worst)


def _mean(runs: Sequence[Pairs]) -> Pairs:
    counts = np.isfinite(runs).sum(axis=0)
    mean: Pairs = np.nansum(runs, axis=0) / np.where(counts, counts, math.nan)
    return mean


def _filled(year: YearRecord, others: Sequence[YearRecord], means: Mapping[int, Pairs]) -> Pairs:
    """A kind of pair that none of its runs had comes from the nearest year under the same rules."""
    pairs = means[year.year]
    for other in sorted(others, key=lambda other: abs(other.year - year.year)):
        if other.year and (other.scheme, other.accepts_ecdsa) == (year.scheme, year.accepts_ecdsa):
            pairs = np.where(np.isnan(pairs), means[other.year], pairs)
    return pairs


def _weighted(year: YearRecord, pairs: Pairs) -> dict[str, float]:
    """Each of `MEASURES`. Once new cars rely on post-quantum proof, only that counts at them."""
    mix = np.array([1 - year.new_share, year.new_share])
    is_present = np.outer(mix, mix) > 0
    by_receiver = mix @ np.where(is_present, pairs, 0)
    new_trust = int(year.quantum_claim in (Guarantee.CONFIRMED, Guarantee.ACCEPTED))
    values = []
    for share in by_receiver:
        at_each = share[0, 0], share[new_trust, 1]
        values += [*share @ mix, *np.where(mix > 0, at_each, math.nan)]
    return dict(zip(MEASURES, map(float, values), strict=True))


def _simulated(
    year: YearRecord, mean: Pairs, filled: Pairs, shares: ClassShares, looks: int
) -> Year:
    runs = [shares.rows[run] for run in year.runs]
    baselines = [shares.rows[run] for run in year.baseline_runs]
    by_seed = [_weighted(year, np.where(np.isnan(p), filled, p)) for p in map(shares.of, year.runs)]
    whole = paired_result(
        [{**run, **own} for run, own in zip(runs, by_seed, strict=True)], baselines, False, looks
    )
    differences = whole.differences | dict(_by_receiver(year, runs, baselines, by_seed, looks))
    verdict = whole.verdict
    if _worse(differences):
        verdict = Verdict.WORSE
    elif verdict in (Verdict.AS_TODAY, Verdict.UNDECIDED):
        judged = (differences[name] for name in _MUST_BE_AS_TODAY if name in differences)
        verdict = Verdict.AS_TODAY if all(d.is_as_today for d in judged) else Verdict.UNDECIDED
    basis = Basis.TODAY if year.runs == year.baseline_runs else Basis.SIMULATED
    own, known = (_weighted(year, each).values() for each in (mean, filled))
    if sum(map(math.isnan, own)) > sum(map(math.isnan, known)):
        basis = Basis.PARTLY
    return Year(year, basis, verdict, differences, len(runs))


def _by_receiver(
    year: YearRecord,
    runs: Sequence[Row],
    baselines: Sequence[Row],
    by_seed: Sequence[Mapping[str, float]],
    looks: int,
) -> Iterator[tuple[str, Difference]]:
    """Old cars, and new ones, each against today's whole fleet."""
    for end, share in ((AT_OLD, 1 - year.new_share), (AT_NEW, year.new_share)):
        own = [
            {"run": run["run"], TRACKED: values[TRACKED + end], WARNED: values[WARNED + end]}
            for run, values in zip(runs, by_seed, strict=True)
        ]
        # Only this share of an event's neighbours are such receivers.
        todays = [{**run, "neighbours": share * mean_of([run], "neighbours")} for run in baselines]
        for name, found in paired_result(own, todays, False, looks).differences.items():
            yield name + end, msgspec.structs.replace(found, measure=name + end)


def _worse(shares: Mapping[str, Difference]) -> list[Difference]:
    return [d for name, d in shares.items() if d.is_worse and not name.endswith(QUANTUM_SAFE)]


def _between(year: YearRecord, before: Year, after: Year, first: Pairs, last: Pairs) -> Year:
    """On a straight line over the share of new cars, with which the load on the channel grows."""
    least, most = before.record.new_share, after.record.new_share
    along = (year.new_share - least) / (most - least) if most > least else 0
    # Once no old car is left, the last year has no pair with one.
    values = _weighted(year, first + along * np.nan_to_num(last - first))
    shares = {}
    for name, value in values.items():
        if name in before.shares and not math.isnan(value):
            ends = (
                before.shares[name].baseline,
                after.shares.get(name, before.shares[name]).baseline,
            )
            today = ends[0] + along * (ends[1] - ends[0])
            estimates = (Estimate(mean, math.nan, math.nan) for mean in (value, value - today))
            shares[name] = Difference(name, 0, next(estimates), today, next(estimates))
    verdict = before.verdict if before.verdict is after.verdict else Verdict.UNDECIDED
    return Year(year, Basis.INTERPOLATED, verdict, shares)


def _overall(years: Sequence[Year]) -> Verdict | None:
    verdicts = {each.verdict for each in years}
    worst_first = (None, Verdict.NO_DATA, Verdict.WORSE, Verdict.UNSTEADY, Verdict.UNDECIDED)
    return next((each for each in worst_first if each in verdicts), Verdict.AS_TODAY)


def _worst_year(years: Sequence[Year], measure: str) -> int | None:
    gaps = {
        y.record.year: y.shares[measure].difference.mean for y in years[1:] if measure in y.shares
    }
    return min(gaps, key=gaps.__getitem__, default=None)
