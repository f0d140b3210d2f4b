"""Performs searches side by side: each round is one sweep of what all of them ask for next."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from pqv2x.analysis.grouping import MIN_SEEDS, SearchedSeries, SearchRecord, StudyNotice
from pqv2x.analysis.measures import JUDGED, JUDGED_PAIRS
from pqv2x.analysis.naming import DENSITY_KEYS
from pqv2x.errors import InputError
from pqv2x.experiment import schema
from pqv2x.experiment.assumptions import assumptions
from pqv2x.experiment.plan import Job, Plan
from pqv2x.experiment.search.grid import SearchGrid
from pqv2x.experiment.search.series import Series, density_key, expand
from pqv2x.experiment.search.strategy import Request, Sample, Search
from pqv2x.experiment.sources import Experiment
from pqv2x.experiment.sweep import OpenSweep, SweepOptions, SweepResult, open_sweep
from pqv2x.results.integrity import whole_record
from pqv2x.results.record import RunRecord, dotted

MOST_SEEDS = 1000
_UNFINISHED = StudyNotice("unfinished")


@dataclass(frozen=True)
class SearchOptions:
    over: str | None
    sensitivity: bool
    width: float
    max_seeds: int


@dataclass
class _Searching:
    series: Series
    search: Search
    assumption: tuple[str, str] = ("", "")
    """Its name and its id."""
    varies: int | None = None
    jobs: dict[float, list[Job]] = field(default_factory=dict)
    """Each value's runs."""
    stopped: StudyNotice | None = _UNFINISHED
    """Why the search has no answer; None once it has."""

    def __post_init__(self) -> None:
        self.steps = self.search.steps()
        self.requests: list[Request] = next(self.steps)

    def record(self) -> SearchedSeries:
        shared = [*self.series.notices, self.stopped]
        own = self.search.notices
        notices = {m: list(filter(None, [*shared, own.get(m)])) for m in self.search.measures}
        runs = [job.run for value in sorted(self.jobs) for job in self.jobs[value]]
        given, increasing = self.series.given, self.search.increasing
        return SearchedSeries(runs, given, increasing, notices, *self.assumption, self.varies)


def search(
    experiment: Experiment,
    plugins: Sequence[Path],
    options: SearchOptions,
    sweep_options: SweepOptions,
) -> SweepResult:
    over = schema.canonical_key(options.over) if options.over else density_key(experiment)
    every_series, starts = expand(experiment, over, plugins)
    over = every_series[0].over
    _check(options, over, starts)
    searches = [_Searching(series, _strategy(series, options)) for series in every_series]
    for each in searches:
        each.series.plan(each.requests[0])  # raises now if the key takes only certain values
    seeds = [series.seeds for series in every_series]  # `starts` has only the first of each
    with open_sweep(starts, sweep_options, search=(options, seeds)) as opened:
        rounds = _Rounds(opened, starts, over, options.width, searches)
        rounds.finish_all()
        if options.sensitivity:
            searches += [
                varied
                for index, given in enumerate(searches)
                if not given.stopped
                for varied in _varied(given, index, rounds.estimated_costs(given), options)
            ]
            rounds.finish_all()
        rounds.write_manifest()
        return opened.finish(rounds.failures)


def _check(options: SearchOptions, over: str, starts: Plan) -> None:
    if not 0.01 <= options.width <= 1:
        raise InputError(f"--width is a share from 0.01 to 1, such as 0.1, not {options.width:g}.")
    if not MIN_SEEDS <= options.max_seeds <= MOST_SEEDS:
        raise InputError(
            f"--max-seeds must be between {MIN_SEEDS} and {MOST_SEEDS}, not {options.max_seeds}."
        )
    scales_a_cost = [bool(job.settings.device.cost) for job in starts.jobs]
    if options.sensitivity and any(scales_a_cost):
        raise InputError("--sensitivity sets device.cost itself, so the experiment must not.")
    if over == "device.cost_factor" and not all(scales_a_cost):
        raise InputError("--over device.cost_factor needs device.cost, such as 'SHA-256 hash'.")


def _strategy(series: Series, options: SearchOptions) -> Search:
    if (first := series.first_value) is None:
        raise InputError(
            f"{series.over} has no number to start from in this experiment. Give it one with "
            f"--set {series.over}=NUMBER."
        )
    verdict = series.first.settings.verdict
    return Search(
        series.over,
        SearchGrid.around(series.over, first),
        first,
        [measure.column for measure in JUDGED_PAIRS[verdict.measure]],
        verdict.target,
        options.width,
        options.max_seeds,
        cache(series.can_run),
    )


def _varied(
    given: _Searching, index: int, estimated: set[str], options: SearchOptions
) -> Iterator[_Searching]:
    """The same search under each other assumption, starting from its answer."""
    over, answer = given.series.over, given.search.capacity
    if answer is None:
        return
    at_answer = given.series.with_settings({over: given.search.grid.nearest(answer, 1)})
    for name, settings in assumptions(at_answer.first.settings, estimated):
        if over in settings and over != "traffic.vehicles":
            continue
        try:
            series = at_answer.with_settings(settings)
        except InputError as error:  # this engine or radio has no such model
            skipped = StudyNotice("not-repeated", {"assumption": name, "error": str(error)})
            given.series = replace(given.series, notices=[*given.series.notices, skipped])
            continue
        label = f"{given.series.first.label}, with {name}"
        series = replace(series, first=replace(series.first, label=label), notices=())
        strategy = _strategy(series, options)
        strategy.increasing, strategy.near_first = dict(given.search.increasing), True
        # The vehicles that a longer road starts with differ from scheme to scheme.
        changed = (f"{key}={value}" for key, value in settings.items() if key != "traffic.vehicles")
        yield _Searching(series, strategy, (name, ", ".join(changed)), index)


class _Rounds:
    def __init__(
        self, sweep: OpenSweep, starts: Plan, over: str, width: float, searches: list[_Searching]
    ) -> None:
        self.failures: dict[str, dict[str, Any]] = {}
        self._sweep, self._starts, self._searches = sweep, starts, searches
        self._over, self._width = over, width
        self._asked: dict[str, Job] = {}
        self._records: dict[str, RunRecord] = {}
        self._count = 0

    def finish_all(self) -> None:
        while active := [each for each in self._searches if each.requests]:
            for each in active:
                each.jobs |= {ask.value: each.series.plan(ask).jobs for ask in each.requests}
            self.write_manifest()
            self._perform([job for each in active for jobs in each.jobs.values() for job in jobs])
            for each in active:
                self._answer(each)

    def estimated_costs(self, each: _Searching) -> set[str]:
        records = (self._records[job.run] for jobs in each.jobs.values() for job in jobs)
        lists = (str(record.summary.get("estimated_costs") or "") for record in records)
        return {cost for text in lists for cost in text.split("; ") if cost}

    def write_manifest(self) -> None:
        """Also called before each round, so that an interrupted search can be reported on."""
        jobs = {j.run: j for each in self._searches for jobs in each.jobs.values() for j in jobs}
        simulated_s = sum(job.duration_s for job in (self._asked | jobs).values())
        series = [each.record() for each in self._searches]
        record = SearchRecord(self._over, self._width, simulated_s, series)
        settings = [dotted(job.settings) for job in jobs.values()]
        swept = [key for key in settings[0] if len({each.get(key) for each in settings}) > 1]
        plan = replace(self._starts, jobs=list(jobs.values()), swept=swept)
        self._sweep.begin(plan, search=msgspec.to_builtins(record))

    def _perform(self, jobs: Sequence[Job]) -> None:
        new = {job.run: job for job in jobs if job.run not in self._asked}
        if not new:
            return
        self._asked |= new
        self._count += 1
        experiment = self._starts.experiment
        named = replace(experiment, name=f"{experiment.name}, round {self._count}")
        plan = replace(self._starts, experiment=named, jobs=list(new.values()))
        self.failures |= self._sweep.perform(plan)
        folder = self._sweep.folder.path
        self._records |= {run: whole_record(folder, run) for run in new if run not in self.failures}

    def _answer(self, each: _Searching) -> None:
        asked, each.requests = [each.jobs[request.value] for request in each.requests], []
        if any(job.run in self.failures for jobs in asked for job in jobs):
            each.stopped = StudyNotice("run-failed")
            return
        samples = [[_sample(self._records[job.run], self._over) for job in jobs] for jobs in asked]
        try:
            each.requests = each.steps.send(samples)
        except StopIteration:
            each.stopped = None


def _sample(record: RunRecord, over: str) -> Sample:
    row = record.row()
    judged = {m: math.nan if row[c] is None else float(row[c] or 0) for m, c in JUDGED.items()}
    vehicles = float(row["vehicles"] or 0) if over in DENSITY_KEYS else math.nan
    any_trust = judged[JUDGED_PAIRS[str(row["verdict.measure"])].any_trust.column]
    waits = float(row["failed_waiting_share"] or 0) > 1 / 2 and not any_trust
    return Sample(judged, row["steady"] is False, vehicles, waits and over in DENSITY_KEYS)
