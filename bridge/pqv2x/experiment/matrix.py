"""A matrix gives each key a list of values, and stands for every combination of them."""

import csv
import math
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from pqv2x.errors import InputError
from pqv2x.experiment import schema
from pqv2x.tables import Cell
from pqv2x.toml_file import Document, KeyPath, plain

MAX_RUNS = 50_000


class Axis(NamedTuple):
    values: tuple[Cell, ...]
    place: str
    """The file and line, or the option, that set the key. Errors name it."""
    folder: Path = Path()
    """The folder that relative paths among the values start from."""
    inherited: bool = False
    """Whether a preset chose the values, and not the user."""
    origin: str = ""
    """The preset whose file holds inherited values. Others may have inherited them from it."""
    assumed: bool = False
    """Whether they are inherited although the experiment names no preset."""
    replaced: "Axis | None" = None
    """The inherited values that the user's have taken the place of."""

    @property
    def of_preset(self) -> "Axis | None":
        """What a preset chose for the key, whether or not the user has changed it since."""
        return self if self.inherited else self.replaced

    def over(self, old: "Axis | None") -> "Axis":
        return self._replace(replaced=old.of_preset) if old else self


# The keys `rsu`, `accident` and `fleet` hold how many there are, where a list of them was given.
Matrix = dict[str, Axis]


@contextmanager
def at(place: str) -> Iterator[None]:
    """Name the place in any InputError."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def check_size(matrices: Iterable[Matrix]) -> None:
    total = 0
    for matrix in matrices:
        total += math.prod(len(axis.values) for axis in matrix.values())
        if total > MAX_RUNS:
            raise InputError(
                f"This sweep has at least {total:,} runs, and the limit is {MAX_RUNS:,}. Split it "
                "into several experiments."
            )


def from_table(
    table: Mapping[str, object], document: Document, path: KeyPath, folder: Path
) -> Matrix:
    """The settings in a TOML table that lies at `path`, or in a Python mapping."""
    matrix: Matrix = {}
    for given, inner_path, value in _leaves(table, "", path):
        place = document.place(inner_path)
        with at(place):
            key, values = _entry(given, value, also=("case", "format", "preset", "title", "name"))
            if key in matrix:
                raise InputError(f"{key} is set twice; the first is at {matrix[key].place}.")
        matrix[key] = Axis(values, place, folder)
    return matrix


def from_assignments(assignments: Iterable[str], option: str = "--set") -> Matrix:
    """The settings in `--set KEY=VALUE` options. The last one for a key wins."""
    matrix: Matrix = {}
    for assignment in assignments:
        given, equals, text = assignment.partition("=")
        place = f"{option} {given.strip()[:80]}"
        with at(place):
            if not equals:
                raise InputError("Write KEY=VALUE without spaces, as in --set seed=1,2,3.")
            if schema.fold(given) in schema.REPEATED and text.strip().casefold() in ("none", "[]"):
                key, values = _entry(given, _Count(0))
            elif schema.fold(given) in schema.TABLE_KEYS and {*"\t\r\n"} & {*text.strip()}:
                key, values = _entry(given, text)  # a table's commas make no sweep
            else:
                key, values = _entry(given, _split(text))
        matrix[key] = Axis(values, place)
    return matrix


class _Count(int):
    """How many RSUs, accidents or classes a list held."""


def _leaves(
    table: Mapping[str, Any], prefix: str, path: KeyPath
) -> Iterator[tuple[str, KeyPath, object]]:
    for name, value in table.items():
        key, inner_path = f"{prefix}{name}", (*path, *str(name).split("."))
        repeated, is_list = schema.fold(key) in schema.REPEATED, isinstance(value, list | tuple)
        is_table = isinstance(value, Mapping) and key.count(".") < 2
        if repeated and is_list and all(isinstance(each, Mapping) for each in value):
            yield key, inner_path, _Count(len(value))
            for number, item in enumerate(value):
                yield from _leaves(item, f"{key}.{number}.", (*inner_path, number))
        elif repeated and is_table and not value:
            yield key, inner_path, _Count(1)
        elif is_table and (value or schema.fold(key) in schema.SECTIONS):
            yield from _leaves(value, f"{key}.", inner_path)
        else:
            yield key, inner_path, value


def _entry(given: str, value: object, also: tuple[str, ...] = ()) -> tuple[str, tuple[Cell, ...]]:
    if isinstance(value, _Count):
        return schema.fold(given), (int(value),)
    key = schema.canonical_key(given, also)
    values: dict[Cell, None] = {}
    items: Iterable[object] = [value]
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping):
        items = value
    for count, item in enumerate(items, 1):
        if count > MAX_RUNS:
            raise InputError(f"{key} has more values than the limit of {MAX_RUNS:,} runs.")
        values[schema.checked_value(key, _builtin(item))] = None
    if not values:
        raise InputError(f"{key} has no value.")
    return key, tuple(values)


def _builtin(value: object) -> object:
    """Paths and numpy's numbers, as the Python API may be given, in plain types."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.item() if getattr(value, "shape", None) == () and hasattr(value, "item") else value


def _split(text: str) -> list[str]:
    """Values parted by commas, with or without TOML's brackets and quotes."""
    text = text.strip()
    if os.path.isfile(text):  # noqa: PTH113 (never raises, whatever the text)
        return [text]
    if text.startswith("[") and text.endswith("]"):
        text = text[1:-1]
    try:
        items = next(csv.reader([text], skipinitialspace=True), [])
    except csv.Error as error:
        raise InputError(f"Cannot read the value: {error}.") from None
    return [_unquoted(item.strip()) for item in items if item.strip()]


def _unquoted(text: str) -> str:
    ends = plain(text[0] + text[-1])
    return text[1:-1] if len(text) > 1 and ends in ("''", '""') else text
