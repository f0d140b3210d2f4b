"""Schemes and policies by name: the built-in ones, and users' own."""

import functools
import hashlib
import importlib.metadata
import sys
import types
from pathlib import Path

from pqv2x.errors import InputError, unknown_choice
from pqv2x.security import adaptive
from pqv2x.security.adaptive import Policy
from pqv2x.security.scheme import Label, Scheme
from pqv2x.security.schemes import BUILT_IN

ENTRY_POINT_GROUP = "pqv2x.plugins"

_schemes: dict[str, type[Scheme]] = {scheme.name: scheme for scheme in BUILT_IN}
_policies: dict[str, Policy] = {"threshold": adaptive.threshold}
_RESERVED = {*_schemes, adaptive.ADAPTIVE}


def register_scheme(scheme: type[Scheme]) -> type[Scheme]:
    """A class decorator that makes `scheme.name` a value of `security.scheme`."""
    if scheme.name in _RESERVED:
        raise InputError(f"{scheme.name!r} is a built-in scheme. Give yours another name.")
    _schemes[scheme.name] = scheme
    return scheme


def register_policy(policy: Policy) -> Policy:
    """A function decorator that makes the function's name a value of `security.policy`."""
    _policies[policy.__name__] = policy
    return policy


def load_plugin(path: Path) -> None:
    """Run a user's file of schemes and policies. Running it again replaces what it registered."""
    try:
        source = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read the plugin {path}: {error.strerror}.") from error
    name = "pqv2x_plugin_" + hashlib.sha256(source).hexdigest()[:16]
    sys.modules[name] = module = types.ModuleType(name)
    module.__file__ = str(path)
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


def scheme_names() -> list[str]:
    _load_entry_points()
    return [*_schemes, adaptive.ADAPTIVE]


def scheme_type(name: str) -> type[Scheme]:
    if name not in _schemes and name not in scheme_names():
        raise unknown_choice("security.scheme", name, scheme_names())
    return _schemes[name]


def scheme_label(name: str) -> Label:
    return adaptive.LABEL if name == adaptive.ADAPTIVE else scheme_type(name).label


def policy(name: str) -> Policy:
    _load_entry_points()
    if name not in _policies:
        raise unknown_choice("security.policy", name, _policies)
    return _policies[name]
