"""Strategies as users write them: `[[strategy]]` tables in a file, or mappings from Python."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import Field
from pydantic.fields import FieldInfo

from pqv2x.analysis.migration import Strategy
from pqv2x.errors import InputError, unknown_choice
from pqv2x.experiment import schema
from pqv2x.experiment.matrix import Axis, Matrix, at, from_table
from pqv2x.settings.fleet import LEGACY_SCHEME
from pqv2x.toml_file import Document, KeyPath, parse, read_bounded

MAX_STRATEGIES = 12
MAX_YEARS = 60
CALENDAR_YEARS = range(2000, 2200)

_DEFAULTS = Path(__file__).with_name("strategies.toml")
_TEXT = FieldInfo.from_annotation(Annotated[str, Field(max_length=200)])  # type: ignore[arg-type]
_SHARE = FieldInfo.from_annotation(Annotated[float, Field(ge=0, le=1)])  # type: ignore[arg-type]
_YEAR = FieldInfo.from_annotation(int)
_OWN_KEYS = ("name", "scheme", "updated_share", "ecdsa_refused_from", "device")
# The command sets these for each year.
FLEET_KEYS = ("security.scheme", "security.pqc_share", "security.accept_legacy", "fleet")

Given = str | os.PathLike[str] | Sequence[Mapping[str, object]]


class Planned(NamedTuple):
    strategy: Strategy
    settings: Matrix
    """The design of the new cars' schemes."""
    place: str
    device: Axis | None = None


def default_strategies(first_year: int) -> list[Planned]:
    document = parse(_DEFAULTS.read_text("utf-8"), "the default strategies")
    return _of_document(document, Path(), first_year)


def read_strategies(given: Given, first_year: int) -> tuple[list[Planned], Path | None]:
    """Also returns their file, if they have one."""
    if not isinstance(given, str | os.PathLike):
        document = Document("strategies", {"strategy": given}, {})
        return _of_document(document, Path(), first_year), None
    path = Path(os.path.expanduser(given)).absolute()  # noqa: PTH111
    return _of_document(parse(read_bounded(path), os.fspath(given)), path.parent, first_year), path


def _of_document(document: Document, folder: Path, first_year: int) -> list[Planned]:
    spelling = next((key for key in document.data if schema.fold(key) == "strategy"), "")
    tables = document.data.get(spelling)
    tables = [tables] if isinstance(tables, Mapping) else tables
    are_tables = isinstance(tables, list | tuple) and all(isinstance(t, Mapping) for t in tables)
    if not (tables and are_tables) or len(document.data) > 1:
        raise InputError(f"{document.name} must hold only tables that each begin [[strategy]].")
    if len(tables) > MAX_STRATEGIES:
        raise InputError(f"{document.name} has more strategies than the limit of {MAX_STRATEGIES}.")
    found = [
        _of_table(table, document, (spelling, number), folder, first_year)
        for number, table in enumerate(tables)
    ]
    names = [each.strategy.name for each in found]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"{document.name}: give each strategy {repeated[0]!r} its own `name`.")
    return found


def _of_table(
    table: Mapping[str, Any], document: Document, path: KeyPath, folder: Path, first_year: int
) -> Planned:
    place = document.place(path)
    own: dict[str, Any] = {}
    settings: Matrix = {}
    for given, value in table.items():
        with at(document.place((*path, given))):
            if (key := schema.fold(given)) in _OWN_KEYS:
                own[key] = _checked(key, value, first_year)
                continue
            if key.partition(".")[0] not in (*schema.SECTIONS, schema.PLUGIN):
                raise unknown_choice("key of a strategy", given, _OWN_KEYS)
        settings |= from_table({given: value}, document, path, folder)
    for key, axis in settings.items():
        if key.startswith(FLEET_KEYS) or len(axis.values) > 1:
            raise InputError(
                f"{axis.place}: a strategy gives each setting one value, and has `scheme`, "
                "`updated_share` and `ecdsa_refused_from` for the fleet."
            )
    if "scheme" not in own:
        raise InputError(f"{place}: a strategy needs a `scheme`, which new cars send.")
    schemes = dict(sorted(({0: LEGACY_SCHEME} | own["scheme"]).items()))
    device = own.get("device")
    strategy = Strategy(
        own.get("name") or ", then ".join(schemes.values()),
        schemes,
        own.get("updated_share", 0.0),
        own.get("ecdsa_refused_from"),
        device and Path(device).name,
    )
    return Planned(strategy, settings, place, device and Axis((device,), place, folder))


def _checked(key: str, value: object, first_year: int) -> object:
    if key == "ecdsa_refused_from":
        return _year(key, value, first_year)
    if key != "scheme":
        return schema.checked_value(key, value, _SHARE if key == "updated_share" else _TEXT)
    by_year = value if isinstance(value, Mapping) else {0: value}
    years = [_year("A scheme's year", year, first_year) for year in by_year]
    names = [schema.checked_value(key, name, _TEXT) for name in by_year.values()]
    # Of several that began before the first sale, the one that is written last holds.
    return dict(zip(years, names, strict=True))


def _year(key: str, given: object, first_year: int) -> int:
    """Counted from the first sale."""
    year = int(str(schema.checked_value(key, given, _YEAR)))
    if year in CALENDAR_YEARS:
        return max(year - first_year, 0)
    if not 0 <= year <= MAX_YEARS:
        raise InputError(
            f"{key} cannot be {year}: give 0 to {MAX_YEARS} years since the first sale, or a "
            "calendar year."
        )
    return year
