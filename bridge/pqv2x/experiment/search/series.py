"""An experiment as series: one for each combination of all but the seed and the searched key."""

import itertools
import math
import statistics
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from pqv2x import traffic
from pqv2x.analysis.grouping import StudyNotice
from pqv2x.errors import InputError
from pqv2x.experiment.checks import idle_settings
from pqv2x.experiment.matrix import Axis, Matrix
from pqv2x.experiment.plan import Job, Plan, make_plan
from pqv2x.experiment.search.grid import check_key
from pqv2x.experiment.search.strategy import Request
from pqv2x.experiment.sources import Experiment
from pqv2x.experiment.spelling import key_and_field
from pqv2x.protocols import PROTOCOLS
from pqv2x.results.record import dotted
from pqv2x.settings import RunSettings
from pqv2x.tables import Cell
from pqv2x.traffic.built_in import GENERATED

MAX_SERIES = 500
OWN_SCENARIO_DURATION_S = 10.0
_PLACE = "pqv2x capacity"
# So that searches from different seeds, such as 1 and 2, share none of the seeds that they add.
_SEED_STRIDE = 100_003
_SEED_LIMIT = 2**31
_DEADLINES = ("verdict.deadline", "verdict.confirm_deadline")


@dataclass(frozen=True)
class Series:
    experiment: Experiment
    plugins: Sequence[Path]
    over: str
    case: Matrix
    """With one value for each key, and none for the seed or for `over`."""
    seeds: Sequence[int]
    first: Job
    """Its run at the first value and seed, as the user gave it."""
    notices: Sequence[StudyNotice] = ()
    """What the search chose in the user's place."""

    @property
    def first_value(self) -> float | None:
        value = dotted(self.first.settings).get(self.over)
        return value if isinstance(value, int | float) else None

    @property
    def given(self) -> dict[str, Cell]:
        """The settings that differ between its runs, with the values that its name is made from."""
        settings = dotted(self.first.settings)
        window = {key: settings[key] for key in ("duration", "verdict.warmup")}
        return window | {self.over: dotted(RunSettings()).get(self.over)}

    def with_settings(self, settings: Mapping[str, Cell]) -> Self:
        changed = replace(self, case=self.case | _matrix(settings))
        first = {"seed": self.seeds[0], self.over: self.first_value} | dict(settings)
        job = _plan(self.experiment, changed.case | _matrix(first), self.plugins).jobs[0]
        return replace(changed, first=replace(job, warnings=self.first.warnings))

    def plan(self, request: Request) -> Plan:
        """Its runs, in the order of their seeds."""
        settings: dict[str, Cell] = {self.over: request.value}
        seeds = Axis(tuple(itertools.islice(every_seed(self.seeds), request.seeds)), _PLACE)
        plan = _plan(self.experiment, self.case | _matrix(settings) | {"seed": seeds}, self.plugins)
        label = f"{self.first.label}, {self.over}={request.value:g}"
        jobs = [replace(job, label=f"{label}, seed={job.settings.seed}") for job in plan.jobs]
        # Keep the first plan's warnings: only it knew which settings other series use.
        jobs = [replace(job, warnings=self.first.warnings) for job in jobs]
        return replace(plan, jobs=jobs)

    def can_run(self, value: float) -> bool:
        """False past what the scenario or the engine allows, such as a road that is full."""
        try:
            self.plan(Request(value, 1))
        except InputError:
            return False
        return True


def density_key(experiment: Experiment) -> str:
    scenarios = {
        str(name).casefold()
        for case in experiment.cases
        for name in (case["scenario"].values if "scenario" in case else ["rural"])
    }
    return "traffic.vehicles" if scenarios <= set(GENERATED) else "traffic.scale"


def expand(experiment: Experiment, over: str, plugins: Sequence[Path]) -> tuple[list[Series], Plan]:
    """The series, and the plan of their first runs. Raises InputError if one cannot run."""
    cases = [_without_densities(case, over) for case in experiment.cases]
    starts = [case | {"seed": _first_seed(case)} for case, _ in cases]
    if sum(math.prod(len(axis.values) for axis in case.values()) for case in starts) > MAX_SERIES:
        raise InputError(f"This asks for over {MAX_SERIES} searches. Split it into several.")
    whole = make_plan(replace(experiment, cases=starts), plugins)
    experiment = whole.experiment  # it has the names of all the series' files
    spelt = key_and_field(over)[0]
    check_key(spelt)
    planned = {job.run: job for job in whole.jobs}
    found: dict[str, Series] = {}
    for (case, notices), start in zip(cases, starts, strict=True):
        seeds = [int(seed or 0) for seed in case.get("seed", start["seed"]).values]
        for values in itertools.product(*(axis.values for axis in start.values())):
            one = {
                key: axis._replace(values=(value,))
                for (key, axis), value in zip(start.items(), values, strict=True)
            }
            first = _plan(experiment, one, plugins).jobs[0]
            _check_protocol(first.settings)
            if why := idle_settings(first.settings).get(spelt):
                raise InputError(f"There is nothing to search: {why}")
            if spelt in _DEADLINES and first.settings.verdict.measure != "delivery":
                raise InputError(f"There is nothing to search: only delivery depends on {spelt}.")
            rest = {key: axis for key, axis in one.items() if key not in ("seed", over)}
            series = Series(experiment, plugins, spelt, rest, seeds, first, notices)
            if first.settings.scenario not in traffic.BUILT_IN:
                series = _with_window(series)
            job = planned[first.run]
            labelled = replace(series.first, label=job.label, warnings=job.warnings)
            alike = dotted(labelled.settings) | {spelt: None, "seed": None}
            found.setdefault(repr(alike), replace(series, first=labelled))
    return list(found.values()), whole


def _without_densities(case: Matrix, over: str) -> tuple[Matrix, list[StudyNotice]]:
    """A list of values for the searched key only says where to start."""
    case, notices = dict(case), []
    if over in case:
        numbers = [value for value in case[over].values if isinstance(value, int | float)]
        middle = statistics.median_low(numbers) if numbers else case[over].values[0]
        case[over] = case[over]._replace(values=(middle,))
    if over in _DEADLINES and "verdict.measure" not in case:
        case |= _matrix({"verdict.measure": "delivery"})
        notices.append(StudyNotice("judged-by-delivery"))
    # In `pqv2x run`, a list of these is another way to sweep density.
    if over == "traffic.scale" and len(hours := case.get("traffic.begin", Axis((), "")).values) > 1:
        latest = max(hours, key=lambda begin_s: float(begin_s or 0))
        case["traffic.begin"] = case["traffic.begin"]._replace(values=(latest,))
        notices.append(StudyNotice("latest-begin", {"begin_s": latest}))
    return case, notices


def _with_window(series: Series) -> Series:
    """Give a user's scenario a short window, as a search takes many runs."""
    if "duration" in series.case:
        return series
    settings = series.first.settings
    own_s, step_s = settings.duration or 0, settings.traffic.update_interval or 0
    if own_s <= 2 * OWN_SCENARIO_DURATION_S or step_s >= OWN_SCENARIO_DURATION_S:
        return series
    # As an inherited value, it grows with the warm-up that a run needs.
    duration = Axis((OWN_SCENARIO_DURATION_S,), _PLACE, inherited=True)
    return replace(series, case=series.case | {"duration": duration}).with_settings({})


def _check_protocol(settings: RunSettings) -> None:
    if PROTOCOLS.find(settings.protocol.name).code.family != "awareness":
        raise InputError(
            f"A capacity is of periodic messages, and this experiment has protocol.name="
            f"{settings.protocol.name}. Add --set protocol.name=awareness, or start from 'highway'."
        )


def every_seed(given: Sequence[int]) -> Iterator[int]:
    seen = set()
    for lap in itertools.count():
        for seed in given:
            if (further := (seed + lap * _SEED_STRIDE) % _SEED_LIMIT) not in seen:
                seen.add(further)
                yield further


def _first_seed(case: Matrix) -> Axis:
    axis = case.get("seed", Axis((RunSettings().seed,), _PLACE))
    return axis._replace(values=axis.values[:1])


def _matrix(settings: Mapping[str, Cell]) -> Matrix:
    return {key: Axis((value,), _PLACE) for key, value in settings.items()}


def _plan(experiment: Experiment, case: Matrix, plugins: Sequence[Path]) -> Plan:
    return make_plan(replace(experiment, cases=[case]), plugins)
