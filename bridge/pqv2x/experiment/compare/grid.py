"""An experiment as a grid: each design at each traffic state, paired with ECDSA as today."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pqv2x.analysis.today import Design, Level
from pqv2x.errors import InputError
from pqv2x.experiment import schema
from pqv2x.experiment.compare import designs
from pqv2x.experiment.compare.pairs import PLACE, Case, Pair
from pqv2x.experiment.matrix import Axis, Matrix
from pqv2x.experiment.plan import Plan, make_plan
from pqv2x.experiment.sources import Experiment
from pqv2x.protocols import PROTOCOLS
from pqv2x.tables import Cell
from pqv2x.traffic.highway import VEHICLES_IN_STATE

MAX_CASES = 500
STATE = "traffic.state"
_DENSITY_KEYS = (STATE, "traffic.vehicles", "traffic.scale")
_LEVEL_KEYS = (*_DENSITY_KEYS, "traffic.begin")


class Entry(NamedTuple):
    design: Design
    conditions: dict[str, Cell]
    """The settings that tell its conditions from others in the experiment."""
    level: Level
    pair: Pair


def lay_out(
    experiment: Experiment, baseline: Matrix, seed: int, plugins: Sequence[Path]
) -> tuple[list[Entry], Plan]:
    """Every pair, today's first, and the plan of the experiment as given. All are checked."""
    first_seed = {"seed": Axis((seed,), PLACE)}
    matrices = [case | first_seed for case in experiment.cases]
    if sum(math.prod(len(axis.values) for axis in m.values()) for m in matrices) > MAX_CASES:
        raise InputError(f"This compares over {MAX_CASES} cases. Split it into several.")
    matrices = [with_defaults(one) for each in matrices for one in singly(each)]
    whole = make_plan(replace(experiment, cases=matrices), plugins)
    warnings = {job.run: job.warnings for job in whole.jobs}
    given = [Case(whole.experiment, plugins, matrix) for matrix in matrices]
    given = [replace(case, warnings=warnings[case.first.run]) for case in given]
    for case in given:
        check(case, baseline, "compare")
    chose_schemes = any(_has_chosen_scheme(case) for case in given)
    entries: dict[tuple[str, str], Entry] = {}
    for case in given:
        todays = designs.today(case, baseline)
        own = [todays, designs.without_idle_keys(case)]
        if not chose_schemes:
            own += _default_cases(case)
        key_of_level = level_key(case, whole.swept)
        differing = conditions(case, whole.swept, key_of_level)
        for each in own:
            design, lighter = designs.describe(each, todays), None
            for level, pair in _levels(each, todays, key_of_level):
                pair.lighter = None if design.is_today else lighter
                # A pair that two of the user's cases share, as today's is, is listed once.
                key = pair.case.first.run, pair.baseline.first.run
                lighter = entries.setdefault(key, Entry(design, differing, level, pair)).pair
    return sorted(entries.values(), key=lambda entry: not entry.design.is_today), whole


def with_defaults(case: Matrix) -> Matrix:
    """Modelled, and on the highway in the lightest state, unless the user chose otherwise."""
    if not _is_chosen(case, "security.backend"):
        case = case | {"security.backend": Axis(("modelled",), PLACE, inherited=True)}
    on_highway = "scenario" in case and schema.fold(str(case["scenario"].values[0])) == "highway"
    if not on_highway or any(_is_chosen(case, key) for key in _DENSITY_KEYS):
        return case
    kept = {key: axis for key, axis in case.items() if key != "traffic.vehicles"}
    return kept | {STATE: Axis((next(iter(VEHICLES_IN_STATE)),), PLACE)}


def singly(case: Matrix) -> Iterator[Matrix]:
    for values in itertools.product(*(axis.values for axis in case.values())):
        yield {
            key: axis._replace(values=(value,))
            for (key, axis), value in zip(case.items(), values, strict=True)
        }


def _is_chosen(matrix: Matrix, key: str) -> bool:
    return key in matrix and not matrix[key].inherited


def _has_chosen_scheme(case: Case) -> bool:
    is_todays = case.settings.security.scheme == designs.TODAYS_SCHEME
    return _is_chosen(case.matrix, designs.SCHEME) or not is_todays


def check(case: Case, baseline: Matrix, command: str) -> None:
    protocol = case.settings.protocol.name
    if PROTOCOLS.find(protocol).code.family != "awareness":
        raise InputError(
            f"`pqv2x {command}` judges periodic messages, and this experiment has protocol.name="
            f"{protocol}. Start from a deployment, as in `pqv2x {command} europe --set "
            "scenario=urban`."
        )
    if case.settings.verdict.measure != "tracked":
        raise InputError(
            f"`pqv2x {command}` judges the tracked and warned shares, so it cannot take "
            f"verdict.measure={case.settings.verdict.measure}. `pqv2x capacity` can."
        )
    for key, axis in baseline.items():
        if key == designs.SCHEME or len(axis.values) > 1:
            raise InputError(f"{axis.place}: the baseline is ECDSA, with one value for each key.")
        if not designs.is_design_key(key, case):
            raise InputError(
                f"{axis.place}: ECDSA must share {key} with the schemes that it is paired with. "
                "Give it with --set."
            )


def _default_cases(case: Case) -> Iterator[Case]:
    """What the user set holds for each of them."""
    for design in designs.default_designs(case.settings):
        own = {key: axis for key, axis in design.items() if not _is_chosen(case.matrix, key)}
        yield designs.without_idle_keys(replace(case, matrix=case.matrix | own))


def level_key(case: Case, swept: Sequence[str]) -> str:
    """The key that sets its density. Where there is none, its one level is its scenario."""
    if takes_every_state(case):
        return STATE
    chosen = [key for key in _LEVEL_KEYS if _is_chosen(case.matrix, key)]
    return next((key for key in chosen if key in swept), chosen[0] if chosen else "scenario")


def conditions(case: Case, swept: Sequence[str], key_of_level: str) -> dict[str, Cell]:
    settings = case.first.stored_settings
    return {
        key: settings[key]
        for key in swept
        if key != key_of_level and settings.get(key) is not None
        if not designs.is_design_key(key, case)
    }


def takes_every_state(case: Case) -> bool:
    return STATE in case.matrix and case.matrix[STATE].place == PLACE


def _levels(case: Case, todays: Case, key: str) -> Iterator[tuple[Level, Pair]]:
    if not takes_every_state(case):
        yield Level(key, case.first.stored_settings[key]), Pair(case, todays)
        return
    for state in VEHICLES_IN_STATE:
        own, baseline = (each.with_settings({STATE: state}) for each in (case, todays))
        yield Level(STATE, state), Pair(own, baseline)
