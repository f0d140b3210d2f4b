"""The one registry of every kind of plugin: ours and users'."""

import functools
import hashlib
import importlib
import importlib.metadata
import inspect
import re
import reprlib
import sys
import traceback
import types
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from pydantic import ValidationError

from pqv2x.errors import InputError, RunError, unknown_choice
from pqv2x.settings.section import Section
from pqv2x.tables import Cell

__all__ = ["PluginSettings", "Tunable", "load_plugin", "reads", "with_settings"]

ENTRY_POINT_GROUP = "pqv2x.plugins"

Code = TypeVar("Code")
PluginValues = Mapping[str, Mapping[str, Cell]]
"""By plugin and key."""

_SETTINGS, _DATA_FILES = "_pqv2x_settings", "_pqv2x_data_files"
_registries: list["Registry[Any]"] = []


class PluginSettings(Section):
    """A pydantic model whose fields become the keys `plugin.NAME.FIELD`."""


class Tunable:
    """Lets `pqv2x design` choose a plugin's setting, as in `Annotated[int, Tunable(5, 10, 20)]`.

    The plugin's claim must hold at each of these values, and at every number between them.
    """

    def __init__(self, *values: Cell) -> None:
        if not values or not all(isinstance(each, int | float | str | None) for each in values):
            raise InputError("Tunable takes the values themselves, as in Tunable(5, 10, 20).")
        self.values = values

    def covers(self, value: Cell) -> bool:
        numbers = [each for each in self.values if isinstance(each, int | float)]
        if numbers and isinstance(value, int | float):
            return min(numbers) <= value <= max(numbers)
        return value in self.values


def with_settings(model: type[PluginSettings]) -> Callable[[Code], Code]:
    """A decorator, to go under `register_...`, that gives a plugin settings of its own."""
    for key, field in model.model_fields.items():
        if not isinstance(field.default, int | float | str | None):
            raise InputError(f"{model.__name__}.{key} needs a default: a number, text or None.")

    def declare(code: Code) -> Code:
        setattr(code, _SETTINGS, model)
        return code

    return declare


def reads(*paths: str | Path) -> Callable[[Code], Code]:
    """A decorator that names a plugin's data files, relative to its own. An edit gives new runs."""
    folder = Path(inspect.stack(0)[1].filename).absolute().parent

    def declare(code: Code) -> Code:
        files = (*getattr(code, _DATA_FILES, ()), *(folder / path for path in paths))
        setattr(code, _DATA_FILES, files)
        return code

    return declare


def options_of(code: object, name: str, values: PluginValues) -> Any:
    """The plugin's settings in this run, or None if it declares none."""
    if (model := getattr(code, _SETTINGS, None)) is None:
        return None
    try:
        return model.model_validate(values.get(name, {}))
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(map(str, ("plugin", name, *problem["loc"])))
        raise InputError(f"{key}: {problem['msg'].removeprefix('Value error, ')}.") from None


class Returns(NamedTuple):
    """What a plugin's method must return."""

    described: str
    holds: Callable[..., bool]  # takes the value, then the method's arguments


FLAG = Returns("True or False", lambda value, *_: isinstance(value, bool | np.bool_))
WHOLE_NUMBER = Returns("a whole number", lambda value, *_: isinstance(value, int | np.integer))


def check_returns(plugin: object, name: str, expected: Mapping[str, Returns]) -> None:
    """From now on these methods fail on any other value, so that no mistake passes for a yes.

    Our own are left alone, as the type checker covers them.
    """
    for method_name, returns in expected.items():
        method = getattr(plugin, method_name, None)
        if method and not getattr(method, "__module__", "").startswith("pqv2x."):
            setattr(plugin, method_name, _checked(method, f"The {name}: {method_name}", returns))


def _checked(method: Callable[..., object], name: str, returns: Returns) -> Callable[..., object]:
    @functools.wraps(method)
    def checked(*arguments: object, **keywords: object) -> object:
        if not returns.holds(value := method(*arguments, **keywords), *arguments):
            raise RunError(f"{name} must return {returns.described}, not {reprlib.repr(value)}.")
        return value

    return checked


@dataclass(frozen=True)
class Plugin(Generic[Code]):
    kind: str
    name: str
    code: Code
    module: str
    """The one that defines it."""

    @property
    def declared_on(self) -> object:
        """The class or function on which `with_settings` and `reads` were applied."""
        return getattr(self.code, "implementation") if self.kind == "algorithm" else self.code  # noqa: B009

    @property
    def settings(self) -> type[PluginSettings] | None:
        return getattr(self.declared_on, _SETTINGS, None)

    @property
    def data_files(self) -> tuple[Path, ...]:
        return getattr(self.declared_on, _DATA_FILES, ())


class Registry(Generic[Code]):
    """The plugins of one kind.

    `built_in` names the module that registers each of ours. It is imported when first asked for.
    `reserved` is a value of the setting `key` that names no plugin, such as `none`.
    """

    def __init__(
        self, kind: str, key: str, built_in: Mapping[str, str], reserved: str = ""
    ) -> None:
        self._kind = kind
        self._key = key
        self._built_in, self._reserved = built_in, reserved
        self.loaded: dict[str, Plugin[Code]] = {}
        _registries.append(self)

    def register(self, code: Code) -> Code:
        """A class decorator that makes the class's `name` a value of the setting."""
        if not (name := getattr(code, "name", "")):
            raise InputError(f"The {self._kind} {getattr(code, '__name__', code)} needs a `name`.")
        self.add(name, code, code.__module__)
        return code

    def add(self, name: str, code: Code, module: str) -> None:
        if name == self._reserved or self._built_in.get(name, module) != module:
            raise InputError(f"{name!r} is a built-in {self._kind}. Give yours another name.")
        self.loaded[name] = Plugin(self._kind, name, code, module)

    def names(self) -> list[str]:
        _load_entry_points()
        return list({**self._built_in, **self.loaded})

    def find(self, name: str) -> Plugin[Code]:
        if name in self._built_in:
            importlib.import_module(self._built_in[name])
        elif name not in self.names():
            choices = [*self.names(), self._reserved] if self._reserved else self.names()
            raise unknown_choice(self._key, name, choices)
        return self.loaded[name]


def loaded_plugins() -> Iterator[Plugin[Any]]:
    _load_entry_points()
    for registry in _registries:
        yield from registry.loaded.values()


def place_in_plugin(error: BaseException) -> str:
    """The plugin's function that raised `error` or called the code that did, if there is one."""
    plugins = (plugin for registry in _registries for plugin in registry.loaded.values())
    modules = {plugin.module for plugin in plugins if not plugin.module.startswith("pqv2x.")}
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        if frame.f_globals.get("__name__") in modules:
            code = frame.f_code
            return f" (in {code.co_qualname}, {Path(code.co_filename).name}, line {line})"
    return ""


def configurable_plugin(spelling: str) -> Plugin[Any]:
    """The plugin that `plugin.SPELLING.KEY` means."""
    named = [r.find(n) for r in _registries for n in r.names() if _fold(n) == _fold(spelling)]
    found = [plugin for plugin in named if plugin.settings]
    if len(found) == 1:
        return found[0]
    if found:
        kinds = " and ".join(f"the {plugin.kind} {plugin.name!r}" for plugin in found)
        raise InputError(f"plugin.{spelling} could mean {kinds}. Rename one.")
    if named:
        raise InputError(f"The {named[0].kind} {named[0].name!r} has no settings of its own.")
    error = unknown_choice("plugin", spelling, (p.name for p in loaded_plugins() if p.settings))
    raise InputError(f"{error} A file's plugins are known only if it is given with --plugin.")


def _fold(name: str) -> str:
    return re.sub(r"[-_\s]+", "-", name.casefold())


def file_module(sha256: str) -> str:
    """The name under which a file with this content runs."""
    return f"pqv2x_plugin_{sha256[:16]}"


def load_plugin(path: Path) -> None:
    """Run a user's file. Running it again replaces what it registered."""
    try:
        source = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read the plugin {path}: {error.strerror}.") from error
    name = file_module(hashlib.sha256(source).hexdigest())
    sys.modules[name] = module = types.ModuleType(name)
    module.__file__ = str(path)
    if (folder := str(Path(path).absolute().parent)) not in sys.path:
        sys.path.append(folder)  # for the modules beside it; last, so that they hide no library
    try:
        # Compiled here, not imported, so that no __pycache__ appears in the user's folder.
        exec(compile(source, path, "exec"), module.__dict__)
    except Exception as error:
        raise InputError(f"The plugin {path} failed: {type(error).__name__}: {error}") from error


@functools.cache
def installed_plugins() -> importlib.metadata.EntryPoints:
    return importlib.metadata.entry_points(group=ENTRY_POINT_GROUP)


@functools.cache
def _load_entry_points() -> None:
    for entry_point in installed_plugins():
        entry_point.load()
