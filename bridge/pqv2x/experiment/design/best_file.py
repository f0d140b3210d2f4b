"""best.toml: the experiment as the user gave it, with the best design's settings."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from pqv2x.experiment import schema
from pqv2x.experiment.compare.grid import STATE
from pqv2x.experiment.compare.pairs import PLACE, Case
from pqv2x.experiment.design.space import Candidate
from pqv2x.experiment.design.task import Task
from pqv2x.experiment.sources import CASE_NAME, FORMAT_VERSION
from pqv2x.results.record import dotted
from pqv2x.tables import Cell

_BARE_KEY = re.compile(r"[A-Za-z0-9_.-]+")


def best_toml(task: Task, best: Candidate, folder: Path) -> str:
    """Its paths start from `folder`. It leaves out the traffic state that a search assumes."""
    first = task.todays[0]
    deployed = first.matrix["protocol.name"].of_preset
    preset = deployed.origin if deployed else None
    cases = [_conditions(case, preset, folder) for case in task.todays]
    shared = {
        key: value
        for key, value in cases[0].items()
        if all(key in each and each[key] == value for each in cases)
    }
    head = {"format": FORMAT_VERSION} | ({"preset": preset} if preset else {})
    own = {key: value for key, value in shared.items() if key not in best.choice}
    lines = [*_comments(first), *_assignments(head | own), "", *_assignments(best.choice)]
    for each in cases if len(cases) > 1 else ():
        lines += ["", "[[case]]", *_assignments({k: each[k] for k in each if k not in shared})]
    return "\n".join([*lines, ""])


def _comments(case: Case) -> Iterator[str]:
    yield "# The best design that `pqv2x design` found, for `pqv2x compare` and `pqv2x run`."
    if STATE in case.matrix and case.matrix[STATE].place == PLACE:
        yield f"# It was chosen with --set {STATE}={case.settings.traffic.state}."
    if names := _quoted([plugin.name for plugin in case.plugins]):
        yield f"# Give --plugin again for {names}."


def _quoted(names: Sequence[str]) -> str:
    return ", ".join(map(json.dumps, names))


def _conditions(case: Case, preset: str | None, folder: Path) -> dict[str, Cell]:
    """The settings that neither the preset nor the search chose."""
    given = {
        key: axis.values[0]
        for key, axis in case.matrix.items()
        if axis.place != PLACE and not (axis.inherited and axis.origin == preset)
        if key != CASE_NAME
    }
    paths = dotted(case.settings)
    for key in given.keys() & case.first.file_names.keys():
        given[key] = os.path.relpath(str(paths[key]), folder.resolve())
    # A list of RSUs or accidents is known by its items' own keys, if they have any.
    listed = {key.partition(".")[0] for key in given if "." in key} & schema.REPEATED.keys()
    return {key: value for key, value in given.items() if key not in listed}


def _assignments(settings: Mapping[str, Cell]) -> Iterator[str]:
    for key, value in settings.items():
        # JSON's strings, numbers and flags are TOML's too.
        text = json.dumps("none" if value is None else value, ensure_ascii=False)
        if key in schema.REPEATED:
            text = f"[{', '.join(['{}'] * int(value or 0))}]"
        yield f"{key if _BARE_KEY.fullmatch(key) else json.dumps(key)} = {text}"
