"""Write the manual's lists of settings, result columns and notices from the code that defines them.

Run it after changing any of those: `.venv/bin/python scripts/reference_docs.py`.
"""

import ast
import csv
import inspect
import io
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from types import NoneType
from typing import Annotated, Any, get_args, get_origin

from pqv2x.experiment.schema import FIELDS, REPEATED, alternatives
from pqv2x.measure.notices import NOTES, WARNINGS
from pqv2x.results.record import JUDGED_COLUMNS, SCENARIO_COLUMNS
from pqv2x.settings import RunSettings
from pqv2x.tables import SUMMARY_COLUMNS, TABLES
from pydantic.fields import FieldInfo

REFERENCE = Path(__file__).resolve().parents[1] / "docs/reference"

_TYPE_NAMES = {int: "integer", float: "number", str: "text", bool: "true or false"}
_BOUNDS = {"ge": "≥", "gt": ">", "le": "≤", "lt": "<"}

Rows = Iterator[Sequence[str]]


def settings() -> Rows:
    yield "key", "default", "values", "meaning"
    by_section = sorted(FIELDS.items(), key=lambda item: "." in item[0])
    for section, items in itertools.groupby(by_section, lambda item: item[0].rpartition(".")[0]):
        model = RunSettings
        if section:
            model = REPEATED.get(section, RunSettings.model_fields[section].annotation)
            if about := _meanings(RunSettings).get(section):
                yield section, "", "tables of the keys below", about
        meanings = _meanings(model)
        for key, field in items:
            yield key, _default(field), _values(field), meanings.get(key.split(".")[-1], "")


def columns() -> Rows:
    yield "table", "column", "type", "meaning"
    every = {"runs": ("one run", SUMMARY_COLUMNS + JUDGED_COLUMNS + SCENARIO_COLUMNS)}
    every |= {name: (table.row, table.columns) for name, table in TABLES.items()}
    for name, (row, own) in every.items():
        yield name, "", "", f"A row is {row}."
        yield from ((name, each.name, _TYPE_NAMES[each.type], each.meaning) for each in own)


def notices() -> Rows:
    yield "code", "kind", "sentence, with the names of its values"
    for kind, sentences in (("warning", WARNINGS), ("note", NOTES)):
        for code, sentence in sentences.items():
            yield code, kind, re.sub(r"\{(\w+)[^}]*\}", r"{\1}", sentence)


def as_csv(rows: Iterable[Sequence[str]]) -> str:
    text = io.StringIO()
    one_line = ([" ".join(cell.split()) for cell in row] for row in rows)
    csv.writer(text, lineterminator="\n").writerows(one_line)
    return text.getvalue()


def _meanings(model: type) -> dict[str, str]:
    """The text under each field. Pydantic would read it anew at every start of the program."""
    (definition,) = ast.parse(inspect.getsource(model)).body
    return {
        field.target.id: inspect.cleandoc(text.value.value)
        for field, text in itertools.pairwise(definition.body)
        if isinstance(field, ast.AnnAssign) and isinstance(text, ast.Expr)
    }


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    if field.default is None:
        return ""
    if isinstance(field.default, bool | str):
        return str(field.default).lower() if field.annotation is bool else field.default
    return f"{field.default:g}"


def _values(field: FieldInfo) -> str:
    constraints = [*field.metadata, *_inner_constraints(field.annotation)]
    bounds = ", ".join(
        f"{sign} {getattr(constraint, name):,.10g}"
        for name, sign in _BOUNDS.items()
        for constraint in constraints
        if hasattr(constraint, name)
    )
    return ", ".join(
        f"{_TYPE_NAMES[option]} {bounds}".strip() if isinstance(option, type) else f"`{option}`"
        for option in alternatives(field.annotation)
        if option is not NoneType
    )


def _inner_constraints(annotation: Any) -> list[Any]:
    return [
        constraint
        for option in get_args(annotation)
        if get_origin(option) is Annotated
        for constraint in option.__metadata__[0].metadata
    ]


FILES = {"settings.csv": settings, "columns.csv": columns, "notices.csv": notices}

if __name__ == "__main__":
    for file_name, rows in FILES.items():
        (REFERENCE / file_name).write_text(as_csv(rows()), encoding="utf-8")
