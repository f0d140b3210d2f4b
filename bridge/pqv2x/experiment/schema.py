"""The dotted keys of RunSettings, and the values that each takes."""

import difflib
import re
from collections.abc import Mapping
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic.fields import FieldInfo

from pqv2x.errors import InputError, unknown_choice
from pqv2x.settings import Accident, Rsu, RunSettings, VehicleClass
from pqv2x.settings.fleet import MAX_CLASSES
from pqv2x.tables import Cell
from pqv2x.toml_file import plain

REPEATED: dict[str, type[BaseModel]] = {"rsu": Rsu, "accident": Accident, "fleet": VehicleClass}
MAX_REPEATS = 1000
PLUGIN = "plugin"
TABLE_KEYS = ("radio.frame_error_curve", "sidelink.block_error_curves")
"""These also take a table, as it is pasted from a spreadsheet."""

_OF_CLASSES = {"fleet.scheme": "security.scheme", "fleet.device": "device.profile"}
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_NUMBERED = re.compile(rf"({'|'.join(REPEATED)})\.([0-9]{{1,9}})\.(.*)")


def _fields() -> dict[str, FieldInfo]:
    fields: dict[str, FieldInfo] = {}
    for name, field in RunSettings.model_fields.items():
        section = REPEATED.get(name, field.annotation)
        if isinstance(section, type) and issubclass(section, BaseModel):
            fields |= {f"{name}.{key}": inner for key, inner in section.model_fields.items()}
        elif name != PLUGIN:
            fields[name] = field
    return fields


FIELDS = _fields()
SECTIONS = {key.partition(".")[0] for key in FIELDS if "." in key}


def fold(key: str) -> str:
    return re.sub(r"[-\s]+", "_", re.sub(r"\s*\.\s*", ".", plain(key).strip())).casefold()


def split_number(key: str) -> tuple[str, int]:
    """`rsu.1.x` is `rsu.x` of item 1."""
    found = _NUMBERED.fullmatch(key)
    return (f"{found[1]}.{found[3]}", int(found[2])) if found else (key, 0)


def general_key(key: str) -> str:
    """The key of the whole run for which a class's key stands in. Any other key is its own."""
    return _OF_CLASSES.get(split_number(key)[0], key)


def plugin_key(key: str) -> tuple[str, str] | None:
    """The name and the key in `plugin.NAME.KEY`."""
    found = re.fullmatch(rf"{PLUGIN}\.(.+)\.([^.]+)", key)
    return (found[1], found[2]) if found else None


def canonical_key(given: str, also: tuple[str, ...] = ()) -> str:
    """Raises InputError with the nearest key, which may be one of `also`."""
    key, number = split_number(fold(re.sub(r"\[(\d+)\]", r".\1", given)))
    if key.startswith("fleet.") and number >= MAX_CLASSES:
        raise InputError(f"{given!r} is past the limit of {MAX_CLASSES} classes of vehicle.")
    if number >= MAX_REPEATS:
        raise InputError(f"{given!r} is past the limit of {MAX_REPEATS} RSUs or accidents.")
    if key in FIELDS:
        return key.replace(".", f".{number}.") if number else key
    if plugin_key(key):
        return key
    if key.partition(".")[0] == PLUGIN:
        raise InputError(f"{given!r} is no key. A plugin's own are plugin.NAME.KEY.")
    if key in SECTIONS:
        inner = ", ".join(known for known in FIELDS if known.startswith(f"{key}."))
        raise InputError(f"{given!r} is a group of keys, not a key. Its keys are {inner}.")
    raise unknown_choice("key", given, [_nearest_key(key, [*FIELDS, *also])])


def _nearest_key(key: str, known: list[str]) -> str:
    """The nearest valid key. It allows for a wrong or missing group as well as a typo."""
    group, _, leaf = key.rpartition(".")
    if not difflib.get_close_matches(group[:100], ["fleet"]):  # whose keys echo the whole run's
        known = [each for each in known if not each.startswith("fleet.")]

    def likeness(candidate: str) -> tuple[float, float]:
        whole = difflib.SequenceMatcher(None, key[:100], candidate).ratio()
        last = difflib.SequenceMatcher(None, leaf[:100], candidate.rpartition(".")[2]).ratio()
        return max(whole, last), whole

    return max(known, key=likeness)


def alternatives(annotation: Any) -> list[Any]:
    """The plain types and literal words that a field takes."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Literal:
        return list(arguments)
    if origin is Annotated:
        return alternatives(arguments[0])
    if origin in (Union, UnionType):
        return [option for argument in arguments for option in alternatives(argument)]
    return [annotation]


def checked_value(key: str, given: object, field: FieldInfo | None = None) -> Cell:
    """The value in its field's own type, from TOML, Python or the text of a command line.

    A plugin's value stays as it is until the plugin is loaded, and its `field` known.
    """
    value = given
    if not isinstance(value, str | int | float | None):
        raise InputError(f"{key} takes a value or a flat list of values, not {_shown(given)}.")
    if field is None and plugin_key(key):
        return value
    field = field or FIELDS[split_number(key)[0]]
    options = alternatives(field.annotation)
    words = {_word(str(each)): each for each in options if isinstance(each, str | int | float)}
    if isinstance(value, bool) and "off" in words and not value:
        value = "off"
    if isinstance(value, bool) and bool not in options:
        raise InputError(f"{key} cannot be {str(value).lower()}.")
    if str in options:
        if isinstance(value, float):  # 7.10 would become "7.1"
            raise InputError(f"{key} is text, so its value needs quotes.")
        if value is not None and not str(value).strip():
            raise InputError(f"{key} cannot be empty.")
        if key not in TABLE_KEYS and _CONTROL.search(str(value)):
            raise InputError(
                f"{key} cannot be {_shown(given)}: it has a tab, line break or control character."
            )
        if value is not None:
            value = words.get(_word(plain(str(value)).strip()), str(value).strip())
        # Not for accident.vehicle, as a vehicle may be named "none".
        may_be_none = NoneType in options and key.split(".")[0] not in REPEATED
        if may_be_none and _word(str(value)) == "none":
            value = None
    elif isinstance(value, str):
        value = plain(value).strip().casefold()
        if _word(value) in words:
            value = words[_word(value)]
        elif value == "none" and NoneType in options:
            value = None
        elif len(words) == len(options):
            raise unknown_choice(key, str(given), map(str, words.values()))
    try:
        checked: Cell = _adapter(field).validate_python(value)
    except ValidationError as error:
        wanted = ", or ".join(
            problem["msg"].removeprefix("Input should be ").partition(", unable")[0]
            for problem in error.errors()
        )
        raise InputError(f"{key} cannot be {_shown(given)}: it must be {wanted}.") from None
    return checked


def _word(text: str) -> str:
    return re.sub(r"[_\s]+", "-", text.casefold())


def nested(given: Mapping[str, Cell]) -> dict[str, Any]:
    """Dotted keys and their values, in the shape of RunSettings."""
    sections: dict[str, Any] = {
        name: [{} for _ in range(int(given[name] or 0))] for name in REPEATED if name in given
    }
    for numbered_key, value in given.items():
        key, number = split_number(numbered_key)
        section, _, name = key.rpartition(".")
        if own := plugin_key(key):
            sections.setdefault(PLUGIN, {}).setdefault(own[0], {})[own[1]] = value
        elif section in REPEATED:
            items = sections.setdefault(section, [])
            items += [{} for _ in range(len(items), number + 1)]
            items[number][name] = value
        elif section:
            sections.setdefault(section, {})[name] = value
        elif name not in REPEATED:
            sections[name] = value
    return sections


def validated(sections: Mapping[str, Any]) -> RunSettings:
    try:
        return RunSettings.model_validate(sections)
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(str(part) for part in problem["loc"] if part != 0)
        if problem["type"] == "missing":
            raise InputError(f"{key} is missing.") from None
        reason = problem["msg"].removeprefix("Value error, ")
        raise InputError(f"{key}: {reason}." if key else f"{reason}.") from None


@cache
def _adapter(field: FieldInfo) -> TypeAdapter[Any]:
    annotation: Any = Annotated[field.annotation, *field.metadata, None]
    return TypeAdapter(annotation, config={"allow_inf_nan": False})


def _shown(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."
