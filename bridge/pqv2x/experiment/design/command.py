"""The steps of `pqv2x design`: discard by size, search, and measure the winners on fresh seeds."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec

from pqv2x.analysis.comparison import grouped
from pqv2x.analysis.design import DesignRecord, Discarded, Finalist, Merits, is_as_good, score
from pqv2x.crypto import catalogue
from pqv2x.errors import InputError
from pqv2x.experiment.checks import settings_in_effect
from pqv2x.experiment.compare.designs import SCHEME, TODAYS_SCHEME, describe
from pqv2x.experiment.compare.pairs import PairedRuns
from pqv2x.experiment.design import DEFAULT_SEEDS
from pqv2x.experiment.design.best_file import best_toml
from pqv2x.experiment.design.search import SEARCH_SEEDS, best_of, search
from pqv2x.experiment.design.space import Candidate, Space, lay_out
from pqv2x.experiment.design.task import Task, read_task
from pqv2x.experiment.design.trials import Trials
from pqv2x.experiment.matrix import Matrix
from pqv2x.experiment.search.rounds import MOST_SEEDS
from pqv2x.experiment.search.series import every_seed
from pqv2x.experiment.sources import Experiment
from pqv2x.experiment.sweep import OpenSweep, SweepOptions, SweepResult, open_sweep
from pqv2x.results import layout
from pqv2x.results.files import replacing
from pqv2x.security.scheme_set import run_claim

_LEAST_SEEDS = 2
_MOST_FINALISTS = 3  # beside ECDSA
# One seed cannot tell smaller differences from noise, in a share or in the load.
_NOISE = 0.02


@dataclass(frozen=True)
class DesignOptions:
    standard_only: bool = False
    legacy: bool = False
    seeds: int = DEFAULT_SEEDS
    baseline: Matrix = field(default_factory=dict)


def design(
    experiment: Experiment,
    plugins: Sequence[Path],
    options: DesignOptions,
    sweep_options: SweepOptions,
) -> SweepResult:
    if not _LEAST_SEEDS <= options.seeds <= MOST_SEEDS:
        raise InputError(
            f"--seeds must be between {_LEAST_SEEDS} and {MOST_SEEDS}, not {options.seeds}."
        )
    task = read_task(experiment, plugins, options.baseline, options.standard_only, options.legacy)
    ecdsa, rivals, discarded = lay_out(task)
    spaces = [(each.scheme, each.dimensions) for each in (ecdsa, *rivals)]
    decisive = spaces, options.standard_only, options.legacy, options.seeds
    with open_sweep(task.plan, sweep_options, search=decisive, reuses=True) as opened:
        return _Designing(opened, task, ecdsa, rivals, discarded, options.seeds).perform()


class _Designing:
    def __init__(
        self,
        sweep: OpenSweep,
        task: Task,
        ecdsa: Space,
        rivals: list[Space],
        discarded: list[Discarded],
        fresh_seeds: int,
    ) -> None:
        self._sweep, self._task, self._discarded = sweep, task, discarded
        self._ecdsa, self._rivals = ecdsa, rivals
        sequence = every_seed([task.todays[0].settings.seed])
        self._search_seeds = list(itertools.islice(sequence, SEARCH_SEEDS))
        self._fresh_seeds = list(itertools.islice(sequence, fresh_seeds))
        # Only the finalists are replayed.
        self._runs = PairedRuns(replace(sweep, replay_seed=self._fresh_seeds[0]), task.plan, (), ())
        self._trials = Trials(self._runs, self._write_manifest)
        self._tried: dict[Candidate, None] = {}
        self._finalists: list[Candidate] = []
        self._best_ecdsa = 0

    def perform(self) -> SweepResult:
        # Schemes that prove a message at once race apart from those that confirm it later. A
        # standards body may accept only the first kind, and they gain the most from tuning.
        groups = grouped(
            self._rivals, lambda it: run_claim(it.start.cases[0].settings.security).quantum
        )
        *ranked, (best_ecdsa, _) = search([*groups, [self._ecdsa]], self._scores)
        winners = [winner for winner, _ in sorted(ranked, key=lambda pair: -pair[1])]
        today = self._ecdsa.candidate({})
        assert today
        # An alternative has met only one seed, under which it may have lost by luck.
        rivals = [*winners, *self._alternatives(winners)]
        best = best_of(rivals, self._scores)
        rivals.sort(key=lambda each: each is not best)
        best_ecdsa = best_of([best_ecdsa, *self._ecdsa_on_channels_of(rivals)], self._scores)
        self._finalists = list(dict.fromkeys([*rivals, best_ecdsa, today]))
        self._best_ecdsa = self._finalists.index(best_ecdsa)
        self._trials.perform(self._finalists, self._fresh_seeds)
        result = self._sweep.finish(self._runs.failures)
        if self._trials.merits(best, self._fresh_seeds):
            with replacing(self._sweep.folder.path / layout.BEST_TOML) as draft:
                draft.write_text(best_toml(self._task, best, result.folder), encoding="utf-8")
        return result

    def _scores(self, candidates: Sequence[Candidate], seeds: range) -> list[float]:
        """The first seed only screens, so its runs are quick ones."""
        self._tried |= dict.fromkeys(candidates)
        own = self._search_seeds[seeds.start : seeds.stop]
        return self._trials.scores(candidates, own, is_quick=seeds.start == 0)

    def _alternatives(self, winners: list[Candidate]) -> list[Candidate]:
        """The best other designs that were clearly ahead of each winner on some measure."""
        screened: dict[Candidate, Merits] = {
            each: merits
            for each in self._tried
            if each.choice[SCHEME] != TODAYS_SCHEME
            if (merits := self._trials.merits(each, self._search_seeds[:1], is_quick=True))
        }
        kept = [each for each in winners if each in screened]
        for each in sorted(screened, key=lambda each: -score(screened[each])):
            if not any(is_as_good(screened[other], screened[each], _NOISE) for other in kept):
                kept.append(each)
        return [each for each in kept if each not in winners][: _MOST_FINALISTS - len(winners)]

    def _ecdsa_on_channels_of(self, rivals: list[Candidate]) -> Iterator[Candidate]:
        """ECDSA's own search may have stopped short of them, which would flatter the rivals."""
        for rival in rivals:
            channel = {k: v for k, v in rival.choice.items() if not k.startswith("security.")}
            if ecdsa := self._ecdsa.candidate(channel):
                yield ecdsa

    def _finalist(self, candidate: Candidate) -> Finalist:
        case, today = candidate.cases[0], self._task.todays[0]
        used = [catalogue.find(name, "signature") for name in candidate.sizes.algorithms]
        return Finalist(
            describe(case, today),
            [each.name for each in used if each.stage != "standard"],
            [each.name for each in used if not each.implementation],
            [[job.run for job in own] for own in self._trials.plan(candidate, self._fresh_seeds)],
        )

    def _write_manifest(self) -> None:
        """Before each round, so that an interrupted search can be reported on."""
        task, jobs = self._task, list(self._trials.jobs.values())
        today = task.todays[0].first.stored_settings | settings_in_effect(task.todays[0].settings)
        keys = [each.key for space in self._rivals for each in space.dimensions]
        record = DesignRecord(
            task.standard_only,
            task.legacy,
            task.conditions,
            {key: today.get(key) for key in ("radio.preset", "security.encoding", *keys)},
            [space.scheme for space in self._rivals],
            self._discarded,
            len(self._tried),
            sum(job.settings.seed in self._search_seeds for job in jobs),
            self._search_seeds,
            self._fresh_seeds,
            list(map(self._finalist, self._finalists)),
            self._best_ecdsa,
        )
        self._sweep.begin(self._runs.plan_of(jobs), design=msgspec.to_builtins(record))
