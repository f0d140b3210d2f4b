"""The steps of `pqv2x compare`: the grid, the check with real cryptography, and sensitivity."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import msgspec

from pqv2x.analysis.comparison import grouped
from pqv2x.analysis.paired import Verdict, looks_up_to
from pqv2x.analysis.today import CheckRecord, CompareRecord, Design, PairRecord
from pqv2x.errors import InputError
from pqv2x.experiment.assumptions import assumptions
from pqv2x.experiment.compare import DEFAULT_MAX_SEEDS
from pqv2x.experiment.compare.grid import STATE, Entry, lay_out
from pqv2x.experiment.compare.pairs import Case, Pair, PairedRuns
from pqv2x.experiment.matrix import Matrix
from pqv2x.experiment.plan import Job
from pqv2x.experiment.search.rounds import MOST_SEEDS
from pqv2x.experiment.search.series import every_seed
from pqv2x.experiment.sources import Experiment
from pqv2x.experiment.sweep import OpenSweep, SweepOptions, SweepResult, open_sweep
from pqv2x.settings import RunSettings
from pqv2x.tables import Cell
from pqv2x.traffic.highway import VEHICLES_IN_STATE

_LEAST_SEEDS = 2
_CHECK_DURATION_S = 12.0


@dataclass(frozen=True)
class CompareOptions:
    seeds: int | None = None
    max_seeds: int | None = None
    sensitivity: bool = False
    baseline: Matrix = field(default_factory=dict)


class _Check(NamedTuple):
    design: Design
    modelled: Job
    real: Job


def compare(
    experiment: Experiment,
    plugins: Sequence[Path],
    options: CompareOptions,
    sweep_options: SweepOptions,
) -> SweepResult:
    seeds, looks = seeds_and_looks(experiment, options)
    entries, given = lay_out(experiment, options.baseline, seeds[0], plugins)
    if options.sensitivity and any(job.settings.device.cost for job in given.jobs):
        raise InputError("--sensitivity sets device.cost itself, so the experiment must not.")
    if len(looks) == 1 and not options.max_seeds:  # a fixed number of seeds, in every state
        for entry in entries:
            entry.pair.lighter = None
    checks = list(_checks(entries))
    pairs = [
        (e.pair.case.first.run, e.pair.baseline.first.run, bool(e.pair.lighter)) for e in entries
    ]
    decisive = pairs, seeds, looks, options.sensitivity
    with open_sweep(given, sweep_options, search=decisive, reuses=True) as opened:
        runs = PairedRuns(opened, given, seeds, looks)
        comparison = _Comparison(opened, runs, looks, options, entries, checks)
        comparison.perform()
        return opened.finish(runs.failures)


def seeds_and_looks(
    experiment: Experiment, options: CompareOptions, usual_most: int = DEFAULT_MAX_SEEDS
) -> tuple[list[int], list[int]]:
    """Several seeds from the user are a fixed number. One is where the sequence starts."""
    axes = (case.get("seed") for case in experiment.cases)
    lists = {
        (axis.values[:1] if axis.inherited else axis.values) if axis else (RunSettings().seed,)
        for axis in axes
    }
    if len(lists) > 1:
        raise InputError("Seeds are paired, so every case needs the same `seed`.")
    given = [int(seed or 0) for seed in lists.pop()]
    if options.seeds is not None and options.max_seeds is not None:
        raise InputError("--seeds fixes the number of seeds, so it cannot go with --max-seeds.")
    for option, count in (("--seeds", options.seeds), ("--max-seeds", options.max_seeds)):
        if count is not None and not _LEAST_SEEDS <= count <= MOST_SEEDS:
            raise InputError(
                f"{option} must be between {_LEAST_SEEDS} and {MOST_SEEDS}, not {count}."
            )
    if options.seeds or (len(given) > 1 and not options.max_seeds):
        looks = [options.seeds or len(given)]
    else:
        looks = looks_up_to(options.max_seeds or usual_most)
    return list(itertools.islice(every_seed(given), looks[-1])), looks


def _checks(entries: Sequence[Entry]) -> Iterator[_Check]:
    """For each modelled design, a short run with real cryptography and its modelled twin."""
    modelled = (e for e in entries if e.pair.case.settings.security.backend == "modelled")
    for alike in grouped(modelled, lambda entry: repr(entry.design)):
        short = _shortened(alike[0].pair.case)
        yield _Check(
            alike[0].design, short.first, short.with_settings({"security.backend": "real"}).first
        )


def _shortened(case: Case) -> Case:
    lightest, fewest = next(iter(VEHICLES_IN_STATE.items()))
    traffic = case.settings.traffic
    if traffic.state:
        case = case.with_settings({STATE: lightest})
    elif case.settings.scenario == "highway" and (traffic.vehicles or 0) > fewest:
        case = case.with_settings({"traffic.vehicles": fewest})
    if case.first.duration_s <= 2 * _CHECK_DURATION_S:
        return case
    window: dict[str, Cell] = {"duration": _CHECK_DURATION_S, "traffic.begin": traffic.begin}
    try:
        return case.with_settings(window, without=["verdict.warmup"])
    except InputError:  # as when an accident comes later
        return case


class _Comparison:
    def __init__(
        self,
        sweep: OpenSweep,
        runs: PairedRuns,
        looks: list[int],
        options: CompareOptions,
        entries: list[Entry],
        checks: list[_Check],
    ) -> None:
        self._sweep, self._runs, self._looks, self._options = sweep, runs, looks, options
        self._entries, self._checks = entries, checks
        self._varied: list[tuple[str, Entry]] = []
        self._not_repeated: dict[str, str] = {}

    def perform(self) -> None:
        self._runs.settle([entry.pair for entry in self._entries], self._write_manifest)
        self._extend_todays()
        self._runs.perform([job for check in self._checks for job in (check.modelled, check.real)])
        if self._options.sensitivity:
            self._varied = [each for entry in self._deciding() for each in self._repeats(entry)]
            self._runs.settle([entry.pair for _, entry in self._varied], self._write_manifest)
        self._write_manifest()

    def _extend_todays(self) -> None:
        """Today's own figures rest on every seed that some design was paired with."""
        for alike in grouped(self._entries, lambda entry: entry.pair.baseline.first.run):
            longest = max((entry.pair.baseline_jobs for entry in alike), key=len)
            for entry in alike:
                if entry.design.is_today:
                    entry.pair.jobs = entry.pair.baseline_jobs = longest

    def _deciding(self) -> Iterator[Entry]:
        """Each design's first level that is not as today, and the level before it."""
        judged = (e for e in self._entries if e.pair.result and not e.design.is_today)
        for row in grouped(judged, lambda entry: repr((entry.design, entry.conditions))):
            verdicts = [entry.pair.result and entry.pair.result.verdict for entry in row]
            good = len(list(itertools.takewhile(Verdict.AS_TODAY.__eq__, verdicts)))
            yield from row[max(good - 1, 0) : good + 1]

    def _repeats(self, entry: Entry) -> Iterator[tuple[str, Entry]]:
        pair = entry.pair
        todays_costs = self._estimated_costs(pair.baseline_jobs)
        costs = self._estimated_costs(pair.jobs) | todays_costs
        for name, changes in assumptions(pair.case.settings, costs):
            if pair.case.settings.traffic.state:  # a state is a density, on any length of road
                changes.pop("traffic.vehicles", None)
            is_todays_too = "device.cost" not in changes or changes["device.cost"] in todays_costs
            try:
                case = pair.case.with_settings(changes)
                baseline = pair.baseline.with_settings(changes) if is_todays_too else pair.baseline
            except InputError as error:  # this engine or radio has no such model
                self._not_repeated[name] = str(error)
                continue
            yield name, entry._replace(pair=Pair(case, baseline))

    def _estimated_costs(self, jobs: Sequence[Job]) -> set[str]:
        rows = (self._runs.rows.get(job.run, {}) for job in jobs)
        return {
            cost for row in rows for cost in (row.get("estimated_costs") or "").split("; ") if cost
        }

    def _write_manifest(self) -> None:
        """Also called before each round, so that an interrupted comparison can be reported on."""
        every = [*(("", entry) for entry in self._entries), *self._varied]
        designs = [alike[0].design for alike in grouped(self._entries, lambda e: repr(e.design))]
        pairs = [
            PairRecord(
                designs.index(design),
                conditions,
                level,
                assumption,
                [job.run for job in pair.jobs],
                [job.run for job in pair.baseline_jobs],
                pair.stop,
            )
            for assumption, (design, conditions, level, pair) in every
        ]
        checks = [
            CheckRecord(designs.index(design), modelled.run, real.run)
            for design, modelled, real in self._checks
        ]
        baseline = {key: axis.values[0] for key, axis in self._options.baseline.items()}
        record = CompareRecord(self._looks, designs, pairs, checks, baseline, self._not_repeated)
        jobs = [job for _, entry in every for job in entry.pair.baseline_jobs + entry.pair.jobs]
        jobs += [job for check in self._checks for job in (check.modelled, check.real)]
        self._sweep.begin(self._runs.plan_of(jobs), compare=msgspec.to_builtins(record))
