"""What a search is asked: the conditions to design for, and the values that it may choose from."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pqv2x.device import load_profile
from pqv2x.errors import InputError
from pqv2x.experiment.compare import designs, grid
from pqv2x.experiment.compare.pairs import PLACE, Case
from pqv2x.experiment.matrix import Axis, Matrix
from pqv2x.experiment.plan import Plan, make_plan
from pqv2x.experiment.sources import Experiment
from pqv2x.experiment.spelling import canonical_case
from pqv2x.tables import Cell

DEFAULT_STATE = "busy"
MAX_CONDITIONS = 10
_DENSITY_KEYS = (grid.STATE, "traffic.vehicles", "traffic.scale")


class Task(NamedTuple):
    todays: list[Case]
    """ECDSA as deployed, under each set of conditions. One design must serve them all."""
    given: Matrix
    """The keys of a design that the user set, each with all of its values."""
    plan: Plan
    """The first run of each of `todays`."""
    standard_only: bool
    legacy: bool

    @property
    def conditions(self) -> list[dict[str, Cell]]:
        """For each of `todays`, its traffic and whatever else tells it from the others."""
        traffic = [key for key in _DENSITY_KEYS if key in self.todays[0].matrix]
        keys = dict.fromkeys([*(traffic or ["scenario"]), *self.plan.swept])
        return [{key: case.first.stored_settings.get(key) for key in keys} for case in self.todays]


def read_task(
    experiment: Experiment,
    plugins: Sequence[Path],
    baseline: Matrix,
    standard_only: bool = False,
    legacy: bool = False,
) -> Task:
    """Raises InputError, before any run, if the conditions or a given value cannot run."""
    given: Matrix = {}
    conditions: list[Matrix] = []
    for matrix in experiment.cases:
        if "seed" in matrix and len(matrix["seed"].values) > 1 and not matrix["seed"].inherited:
            raise InputError(
                f"{matrix['seed'].place}: a search needs new seeds as it goes, so give one seed "
                "to start from. --seeds says on how many the winners are measured."
            )
        first = {key: axis._replace(values=axis.values[:1]) for key, axis in matrix.items()}
        sample = Case(experiment, plugins, grid.with_defaults(first))
        grid.check(sample, baseline, "design")
        own = {key: axis for key, axis in matrix.items() if designs.is_design_key(key, sample)}
        chosen = {key: axis for key, axis in own.items() if not axis.inherited}
        if of_class := [axis for key, axis in chosen.items() if key.startswith("fleet.")]:
            raise InputError(
                f"{of_class[0].place}: a search gives all vehicles one design, so classes may "
                "differ only in their device. Try best.toml's settings in your fleet afterwards."
            )
        for key, axis in canonical_case(chosen, load_profile).items():
            for value in axis.values[1:]:  # a slip must not pass for a design that cannot run
                replace(sample, matrix=sample.matrix | {key: axis._replace(values=(value,))})
            earlier = given[key].values if key in given else ()
            given[key] = axis._replace(values=tuple(dict.fromkeys(earlier + axis.values)))
        shared = matrix | {key: first[key] for key in (*own, "seed") if key in first}
        _check_count(math.prod(len(axis.values) for axis in shared.values()))
        conditions += map(_with_defaults, grid.singly(shared))
    todays = [designs.today(Case(experiment, plugins, each), baseline) for each in conditions]
    todays = list({case.first.run: case for case in todays}.values())
    _check_count(len(todays))
    for case in todays:
        grid.check(case, baseline, "design")
    _check_alike(todays)
    plan = make_plan(replace(experiment, cases=[case.matrix for case in todays]), plugins)
    todays = [replace(case, experiment=plan.experiment) for case in todays]
    return Task(todays, given, plan, standard_only, legacy)


def _with_defaults(matrix: Matrix) -> Matrix:
    matrix = grid.with_defaults(matrix)
    if grid.STATE in matrix and matrix[grid.STATE].place == PLACE:
        return matrix | {grid.STATE: Axis((DEFAULT_STATE,), PLACE)}
    return matrix


def _check_count(conditions: int) -> None:
    if conditions > MAX_CONDITIONS:
        raise InputError(
            f"Every design would run under {conditions:,} sets of conditions, and the limit is "
            f"{MAX_CONDITIONS}. Search under fewer, and give best.toml to `pqv2x compare`."
        )


def _check_alike(todays: Sequence[Case]) -> None:
    for key in ("radio.preset", "security.encoding", "seed"):
        if len({case.first.stored_settings[key] for case in todays}) > 1:
            raise InputError(f"One search designs for one {key}. Run it once for each.")
