"""Runs any cases beside their baselines, and adds seeds to each pair until it is settled."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from pqv2x.analysis.paired import PairedResult, Row, Verdict, is_too_close_to_call, paired_result
from pqv2x.analysis.today import Stop
from pqv2x.experiment.matrix import Axis, Matrix
from pqv2x.experiment.plan import Job, Plan, make_plan
from pqv2x.experiment.sources import Experiment
from pqv2x.experiment.sweep import OpenSweep
from pqv2x.measure.notices import Notice
from pqv2x.results.integrity import whole_record
from pqv2x.results.record import dotted
from pqv2x.security.claim import Guarantee
from pqv2x.security.scheme_set import has_legacy_senders, run_claim
from pqv2x.settings import RunSettings
from pqv2x.tables import Cell

PLACE = "pqv2x compare"


@dataclass(frozen=True)
class Case:
    """One value for each key. Making one checks it, and raises InputError if it cannot run."""

    experiment: Experiment
    plugins: Sequence[Path]
    matrix: Matrix
    warnings: tuple[Notice, ...] = ()
    """Those that hold for the whole experiment. A key that another case uses needs none."""
    first: Job = field(init=False)
    """Its run under the matrix's own seed. Two cases are the same if this has the same id."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "first", self._planned(self.matrix)[0])

    @property
    def settings(self) -> RunSettings:
        return self.first.settings

    @property
    def is_quantum_safe(self) -> bool:
        """A fleet with legacy cars is not, even where the new ones refuse them."""
        claim = run_claim(self.settings.security, self.settings.fleet)
        is_mixed = has_legacy_senders(self.settings.security, self.settings.fleet)
        return not is_mixed and claim.quantum in (Guarantee.CONFIRMED, Guarantee.ACCEPTED)

    def with_settings(self, settings: Mapping[str, Cell], without: Sequence[str] = ()) -> Self:
        kept = {key: axis for key, axis in self.matrix.items() if key not in without}
        return replace(self, matrix=kept | {k: Axis((v,), PLACE) for k, v in settings.items()})

    def jobs(self, seeds: Sequence[int]) -> list[Job]:
        return self._planned(self.matrix | {"seed": Axis(tuple(seeds), PLACE)})

    def _planned(self, matrix: Matrix) -> list[Job]:
        jobs = make_plan(replace(self.experiment, cases=[matrix]), self.plugins).jobs
        return [replace(job, label=_label(job), warnings=self._kept(job)) for job in jobs]

    def _kept(self, job: Job) -> tuple[Notice, ...]:
        return tuple(each for each in job.warnings if each in self.warnings)


def _label(job: Job) -> str:
    settings = job.stored_settings
    density = "traffic.state" if settings["traffic.state"] else "traffic.vehicles"
    keys = ("security.scheme", "security.backend", density, "seed")
    return ", ".join(f"{key}={settings[key]}" for key in keys if settings[key] is not None)


@dataclass(eq=False)
class Pair:
    case: Case
    baseline: Case
    lighter: "Pair | None" = None
    """The same design in lighter traffic. If that clearly fails, this pair is not run."""
    jobs: list[Job] = field(default_factory=list)
    baseline_jobs: list[Job] = field(default_factory=list)
    """Both in the order of the seeds."""
    result: PairedResult | None = None
    stop: Stop = Stop.UNFINISHED


class PairedRuns:
    """Each round is one sweep of the seeds that all open pairs need next. No run is made twice."""

    def __init__(
        self, sweep: OpenSweep, starts: Plan, seeds: Sequence[int], looks: Sequence[int]
    ) -> None:
        """A pair may stop after as many `seeds` as any of `looks` says."""
        self.rows: dict[str, Row] = {}
        self.failures: dict[str, dict[str, Any]] = {}
        self._sweep, self._starts, self._seeds, self._looks = sweep, starts, seeds, looks
        self._rounds = itertools.count(1)
        self._planned: dict[str, list[Job]] = {}

    def settle(self, pairs: Sequence[Pair], before_round: Callable[[], None]) -> None:
        """Give each pair its `result` and its `stop`. Lighter traffic must come first."""
        while active := [pair for pair in pairs if self._is_due(pair)]:
            jobs = []
            for pair in active:
                count = next(seeds for seeds in self._looks if seeds > len(pair.jobs))
                pair.jobs = self.jobs(pair.case, count)
                pair.baseline_jobs = self.jobs(pair.baseline, count)
                jobs += pair.jobs + pair.baseline_jobs
            before_round()
            self.perform(jobs)
            for pair in active:
                self._look_at(pair)

    def jobs(self, case: Case, count: int) -> list[Job]:
        """Its runs under the first `count` seeds."""
        planned = self._planned.setdefault(case.first.run, [])
        if missing := self._seeds[len(planned) : count]:
            planned += case.jobs(missing)
        return planned[:count]

    def perform(self, jobs: Sequence[Job]) -> None:
        """Put each run in `rows` or in `failures`. The folder's stored runs are not repeated."""
        new = {job.run: job for job in jobs if job.run not in self.rows | self.failures}
        if not new:
            return
        experiment = self._starts.experiment
        named = replace(experiment, name=f"{experiment.name}, round {next(self._rounds)}")
        plan = replace(self._starts, experiment=named, jobs=list(new.values()))
        self.failures |= self._sweep.perform(plan)
        for run in new.keys() - self.failures.keys():
            self.rows[run] = whole_record(self._sweep.folder.path, run).row()

    def plan_of(self, jobs: Sequence[Job]) -> Plan:
        """The plan that lists these runs in the folder's manifest, each of them once."""
        jobs = list({job.run: job for job in jobs}.values())
        settings = [dotted(job.settings) for job in jobs]
        swept = [key for key in settings[0] if len({each.get(key) for each in settings}) > 1]
        return replace(self._starts, jobs=jobs, swept=swept)

    def _is_due(self, pair: Pair) -> bool:
        lighter = pair.lighter
        if pair.stop is not Stop.UNFINISHED or not lighter or pair.jobs:
            return pair.stop is Stop.UNFINISHED
        if lighter.stop is Stop.RUN_FAILED:
            pair.stop = Stop.RUN_FAILED
        elif lighter.stop is Stop.SKIPPED or (lighter.result and lighter.result.has_clearly_failed):
            pair.stop = Stop.SKIPPED
        if pair.stop is not Stop.UNFINISHED or not lighter.result:
            return False
        # One that is about to fail clearly is waited for, as denser traffic costs far more.
        return lighter.stop is not Stop.UNFINISHED or not lighter.result.is_far_below

    def _look_at(self, pair: Pair) -> None:
        if any(job.run in self.failures for job in pair.jobs + pair.baseline_jobs):
            pair.stop = Stop.RUN_FAILED
            return
        runs = [self.rows[job.run] for job in pair.jobs]
        baselines = [self.rows[job.run] for job in pair.baseline_jobs]
        result = paired_result(runs, baselines, pair.case.is_quantum_safe, len(self._looks))
        pair.result = result
        more_seeds = self._looks[-1] - len(runs)
        if result.is_settled:
            pair.stop = Stop.SETTLED
        elif not more_seeds:
            pair.stop = Stop.LAST_LOOK
        elif result.verdict is Verdict.UNDECIDED and is_too_close_to_call(
            result.judged, (), more_seeds, len(self._looks)
        ):
            pair.stop = Stop.TOO_CLOSE
