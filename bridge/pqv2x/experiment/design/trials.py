"""Runs designs under given seeds, and says how they did."""

import math
from collections.abc import Callable, Sequence

from pqv2x.analysis.design import Merits, merits, pooled, score
from pqv2x.errors import InputError
from pqv2x.experiment.compare.pairs import Case, PairedRuns
from pqv2x.experiment.design.space import Candidate
from pqv2x.experiment.plan import Job


class Trials:
    """Every design meets the same traffic under one seed. No run is made twice.

    A *quick* run is not repeated with a longer warm-up if it is not steady.
    """

    def __init__(self, runs: PairedRuns, before_round: Callable[[], None]) -> None:
        self.jobs: dict[str, Job] = {}
        """All that were asked for, in that order."""
        self._runs, self._before_round = runs, before_round
        self._planned: dict[tuple[str, int, bool], Job] = {}

    def scores(
        self, candidates: Sequence[Candidate], seeds: Sequence[int], is_quick: bool = False
    ) -> list[float]:
        """A design with a failed run comes last."""
        self.perform(candidates, seeds, is_quick)
        found = (self.merits(each, seeds, is_quick) for each in candidates)
        scores = [score(each) if each else -math.inf for each in found]
        if any(map(math.isnan, scores)):
            raise InputError(
                "No vehicle had a neighbour in range, so nothing tells one design from another. "
                "Add traffic, or raise verdict.range."
            )
        return scores

    def perform(
        self, candidates: Sequence[Candidate], seeds: Sequence[int], is_quick: bool = False
    ) -> None:
        jobs = [
            job for each in candidates for own in self.plan(each, seeds, is_quick) for job in own
        ]
        if new := {job.run: job for job in jobs if job.run not in self.jobs}:
            self.jobs |= new
            self._before_round()
            self._runs.perform(jobs)

    def merits(
        self, candidate: Candidate, seeds: Sequence[int], is_quick: bool = False
    ) -> Merits | None:
        """As means over the seeds and the conditions. None unless all those runs have finished."""
        jobs, rows = self.plan(candidate, seeds, is_quick), self._runs.rows
        if not all(job.run in rows for own in jobs for job in own):
            return None
        is_quantum_safe = candidate.cases[0].is_quantum_safe
        return pooled([merits([rows[job.run] for job in own], is_quantum_safe) for own in jobs])

    def plan(
        self, candidate: Candidate, seeds: Sequence[int], is_quick: bool = False
    ) -> list[list[Job]]:
        """By conditions, and then by seed."""
        return [[self._job(case, seed, is_quick) for seed in seeds] for case in candidate.cases]

    def _job(self, case: Case, seed: int, is_quick: bool) -> Job:
        if (key := (case.first.run, seed, is_quick)) not in self._planned:
            if is_quick:  # a window that is given is never lengthened
                window = {"duration": case.first.duration_s}
                case = case.with_settings(window | {"verdict.warmup": case.settings.verdict.warmup})
            self._planned[key] = case.jobs([seed])[0]
        return self._planned[key]
