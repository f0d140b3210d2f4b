"""The steps of `pqv2x migrate`: lay out each strategy's years, and add seeds until it is judged."""

import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import msgspec

from pqv2x.analysis import migration
from pqv2x.analysis.migration import (
    BudgetRecord,
    MigrationRecord,
    Strategy,
    TimelineRecord,
    YearRecord,
)
from pqv2x.analysis.naming import setting_text
from pqv2x.analysis.paired import Verdict
from pqv2x.analysis.timeline import ClassShares, timeline
from pqv2x.analysis.today import Level
from pqv2x.errors import InputError
from pqv2x.experiment.compare import designs, grid
from pqv2x.experiment.compare.command import CompareOptions, seeds_and_looks
from pqv2x.experiment.compare.pairs import PLACE, Case, PairedRuns
from pqv2x.experiment.matrix import Axis, Matrix, at
from pqv2x.experiment.migrate import DEFAULT_FIRST_YEAR, DEFAULT_MAX_SEEDS, DEFAULT_YEARS, years
from pqv2x.experiment.migrate.budgets import budget_records
from pqv2x.experiment.migrate.strategies import (
    CALENDAR_YEARS,
    FLEET_KEYS,
    MAX_YEARS,
    Given,
    Planned,
    default_strategies,
    read_strategies,
)
from pqv2x.experiment.migrate.survival import Survival, survival
from pqv2x.experiment.plan import Job, Plan, make_plan
from pqv2x.experiment.provenance import InputFile
from pqv2x.experiment.sources import Experiment
from pqv2x.experiment.sweep import OpenSweep, SweepOptions, SweepResult, open_sweep
from pqv2x.security.scheme_set import run_claim

MAX_TIMELINES = 60
_MOST_SEEDS_ONCE_WORSE = 5
# A scheme that copes with busy traffic can still fail on a full road, so both are judged.
DEFAULT_STATES = ("busy", "full")


@dataclass(frozen=True)
class MigrateOptions:
    strategies: Given | None = None
    survival: str | os.PathLike[str] | float | None = None
    years: int = DEFAULT_YEARS
    first_year: int = DEFAULT_FIRST_YEAR
    seeds: int | None = None
    max_seeds: int | None = None


class _Timeline(NamedTuple):
    record: TimelineRecord
    """As yet without runs."""
    todays: Case
    cases: dict[int, Case]
    """By year, for those that are simulated."""
    given: Case
    """As the user set it, with any keys of a design."""


def migrate(
    experiment: Experiment,
    plugins: Sequence[Path],
    options: MigrateOptions,
    sweep_options: SweepOptions,
) -> SweepResult:
    _check(experiment, options)
    seed_options = CompareOptions(options.seeds, options.max_seeds)
    seeds, looks = seeds_and_looks(experiment, seed_options, DEFAULT_MAX_SEEDS)
    timelines, curve, file = _lay_out_all(experiment, plugins, options, seeds[0])
    today = replace(timelines[0].todays.experiment, cases=[t.todays.matrix for t in timelines])
    starts = make_plan(today, plugins)
    files = [InputFile.read(path) for path in (file, curve.file) if path]
    starts = replace(starts, files=starts.files + files)
    head = MigrationRecord(looks, options.first_year, curve.lifetimes, [])
    decisive = head, seeds, [(t.record, [c.first.run for c in t.cases.values()]) for t in timelines]
    head = msgspec.structs.replace(head, budgets=_budgets_of(timelines))
    with open_sweep(starts, sweep_options, search=decisive, reuses=True) as opened:
        return _Rounds(opened, starts, head, seeds, timelines).perform()


def budgets(
    experiment: Experiment, plugins: Sequence[Path], options: MigrateOptions
) -> list[BudgetRecord]:
    """Those that `migrate` would give, without any run."""
    _check(experiment, options)
    return _budgets_of(_lay_out_all(experiment, plugins, options, seed=1)[0])


def _budgets_of(timelines: list[_Timeline]) -> list[BudgetRecord]:
    cases = (case for each in timelines for case in (each.todays, *each.cases.values()))
    return budget_records([case.first for case in cases], timelines[0].given.first)


def _lay_out_all(
    experiment: Experiment, plugins: Sequence[Path], options: MigrateOptions, seed: int
) -> tuple[list[_Timeline], Survival, Path | None]:
    """Each strategy under each case, the survival curve, and the user's file of strategies."""
    own, file = None, None
    if options.strategies is not None:
        own, file = read_strategies(options.strategies, options.first_year)
    given, swept = _given_cases(experiment, seed, plugins)
    region = "us" if given[0].settings.security.encoding == "wave" else "europe"
    curve = survival(region if options.survival is None else str(options.survival))
    planned = list(_planned(given, own, swept, options.first_year))
    _check_count(len(planned))
    return (
        [_lay_out(case, each, swept, curve, options.years) for case, each in planned],
        curve,
        file,
    )


def _check(experiment: Experiment, options: MigrateOptions) -> None:
    if not 1 <= options.years <= MAX_YEARS:
        raise InputError(f"--years must be between 1 and {MAX_YEARS}, not {options.years}.")
    if options.first_year not in CALENDAR_YEARS:
        raise InputError(
            f"--first-year must be between {CALENDAR_YEARS[0]} and {CALENDAR_YEARS[-1]}, "
            f"not {options.first_year}."
        )
    for key, axis in (item for case in experiment.cases for item in case.items()):
        if key.startswith(FLEET_KEYS) and key != designs.SCHEME:
            raise InputError(
                f"{axis.place}: `pqv2x migrate` makes each year's fleet itself, so it cannot take "
                f"{key}. --strategies says what new cars do."
            )
    sizes = (
        [len(a.values) for key, a in case.items() if key != "seed"] for case in experiment.cases
    )
    _check_count(sum(map(math.prod, sizes)))


def _check_count(timelines: int) -> None:
    if timelines > MAX_TIMELINES:
        raise InputError(f"This follows over {MAX_TIMELINES} migrations. Split it into several.")


def _given_cases(
    experiment: Experiment, seed: int, plugins: Sequence[Path]
) -> tuple[list[Case], list[str]]:
    """Each of the user's cases at each density, and the keys in which they differ."""
    first_seed = {"seed": Axis((seed,), PLACE)}
    matrices = [
        grid.with_defaults(one) for m in experiment.cases for one in grid.singly(m | first_seed)
    ]
    whole = make_plan(replace(experiment, cases=matrices), plugins)
    cases = []
    for case in (Case(whole.experiment, plugins, matrix) for matrix in matrices):
        grid.check(case, {}, "migrate")
        states = DEFAULT_STATES if grid.takes_every_state(case) else ()
        cases += [case.with_settings({grid.STATE: state}) for state in states] or [case]
    return cases, whole.swept


def _design_of(case: Case) -> Matrix:
    """What the user set of a design, other than its scheme."""
    return {
        key: axis
        for key, axis in case.matrix.items()
        if designs.is_design_key(key, case) and not axis.inherited and key != designs.SCHEME
    }


def _planned(
    given: list[Case], own: list[Planned] | None, swept: Sequence[str], first_year: int
) -> Iterator[tuple[Case, Planned]]:
    """The user's strategies, or else one for each scheme that they set, or else the defaults."""
    has_schemes = any(case.settings.security.scheme != designs.TODAYS_SCHEME for case in given)
    if own and has_schemes:
        raise InputError("Each strategy has its own `scheme`, so drop security.scheme.")
    for case in given:
        found = own
        if not (own or has_schemes):  # what the user set then holds for each
            design, defaults = _design_of(case), default_strategies(first_year)
            found = [each._replace(settings=each.settings | design) for each in defaults]
        yield from ((case, each) for each in _under(case, found, swept))


def _under(case: Case, found: list[Planned] | None, swept: Sequence[str]) -> Iterator[Planned]:
    """Each with the case's design, where it has no value of its own."""
    scheme, design = case.settings.security.scheme, _design_of(case)
    if found is None:
        found = [Planned(Strategy(scheme, {0: scheme}), {}, case.matrix[designs.SCHEME].place)]
    for each in found:
        for key, axis in each.settings.items():
            if not designs.is_design_key(key, case):
                raise InputError(
                    f"{axis.place}: today's fleet must share {key} with each strategy. Give it "
                    "with --set."
                )
        settings = design | each.settings
        values = {key: axis.values[0] for key, axis in settings.items()}
        named = [f"{key}={setting_text(values[key])}" for key in swept if key in design]
        strategy = msgspec.structs.replace(
            each.strategy,
            name=", ".join([each.strategy.name, *named]),
            settings=values,
            changes_old_cars=[key for key in values if years.reaches_old_cars(key)],
        )
        yield each._replace(strategy=strategy, settings=settings)


def _lay_out(
    case: Case, planned: Planned, swept: Sequence[str], curve: Survival, last_year: int
) -> _Timeline:
    todays = designs.today(case, {})
    mixes = [years.mix_in(year, planned.strategy, curve) for year in range(last_year + 1)]
    with at(f"The strategy {planned.strategy.name!r}"):
        fleets = [years.fleet_keys(mix, planned) for mix in mixes]
        simulated = [fleets[year] for year in (0, *years.simulated_years(mixes))]
        cases = {
            year: years.case_of(fleet, planned, todays)
            for year, fleet in enumerate(fleets)
            if fleet in simulated  # also any other year that has the very same fleet
        }
    records = []
    for year, mix in enumerate(mixes):
        # The rules change only in a year that is simulated.
        settings = cases[max(each for each in cases if each <= year)].settings
        scheme, claim = settings.security.scheme, run_claim(settings.security, settings.fleet)
        is_ours = designs.is_unreviewed(scheme)
        records.append(
            YearRecord(year, mix.new_share, scheme, is_ours, mix.accepts_ecdsa, claim.quantum)
        )
    key = grid.level_key(case, swept)
    level = Level(key, case.first.stored_settings[key])
    record = TimelineRecord(planned.strategy, grid.conditions(case, swept, key), level, records)
    return _Timeline(record, todays, cases, case)


class _Rounds:
    """Each round is one sweep of the seeds that the undecided years need next."""

    def __init__(
        self,
        sweep: OpenSweep,
        starts: Plan,
        head: MigrationRecord,
        seeds: list[int],
        timelines: list[_Timeline],
    ) -> None:
        self._sweep, self._head, self._timelines = sweep, head, timelines
        self._runs = PairedRuns(sweep, starts, seeds, head.looks)
        self._seeds: dict[str, int] = {}  # how many each case has, by its first run
        self._shares = ClassShares(sweep.folder.path, self._runs.rows)

    def perform(self) -> SweepResult:
        due = [case for each in self._timelines for case in each.cases.values()]
        for count in self._head.looks:
            self._seeds |= {case.first.run: count for case in due}
            self._runs.perform(self._write_manifest())
            due = [case for each in self._timelines for case in self._undecided(each)]
            if not due or self._runs.failures:
                break
        return self._sweep.finish(self._runs.failures)

    def _undecided(self, each: _Timeline) -> list[Case]:
        """Once a year is worse, no seed can make the strategy as safe, so few more are spent."""
        found = timeline(self._record(each)[0], self._shares, len(self._head.looks))
        most = _MOST_SEEDS_ONCE_WORSE if found.verdict is Verdict.WORSE else math.inf
        return [
            each.cases[year.record.year]
            for year in found.years
            if year.verdict is Verdict.UNDECIDED and 0 < year.seeds < most
            if not year.is_too_close_to_call(self._head.looks)
        ]

    def _record(self, each: _Timeline) -> tuple[TimelineRecord, list[Job]]:
        records, jobs = list(each.record.years), []
        for year, case in each.cases.items():
            count = self._seeds[case.first.run]
            own, todays = (self._runs.jobs(one, count) for one in (case, each.todays))
            runs = {"runs": [j.run for j in own], "baseline_runs": [j.run for j in todays]}
            records[year] = msgspec.structs.replace(records[year], **runs)
            jobs += todays + own
        return msgspec.structs.replace(each.record, years=records), jobs

    def _write_manifest(self) -> list[Job]:
        """Before each round, so that an interrupted command can be reported on."""
        records, jobs = zip(*map(self._record, self._timelines), strict=True)
        record = msgspec.structs.replace(self._head, timelines=list(records))
        plan = self._runs.plan_of([job for each in jobs for job in each])
        stored = msgspec.to_builtins(record, str_keys=True)
        self._sweep.begin(plan, **{migration.MANIFEST_KEY: stored})
        return plan.jobs
