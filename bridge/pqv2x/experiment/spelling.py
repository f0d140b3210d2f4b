"""The names that people write for scenarios, devices, schemes and algorithms, as runs have them."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from pydantic.fields import FieldInfo

from pqv2x import crypto, security, traffic
from pqv2x.attacks import ATTACKERS
from pqv2x.device import DeviceProfile, built_in_profiles
from pqv2x.errors import unknown_choice
from pqv2x.experiment import schema
from pqv2x.experiment.matrix import Axis, Matrix, at
from pqv2x.experiment.sources import SUMO_SUFFIXES, not_found
from pqv2x.plugins import configurable_plugin
from pqv2x.protocols import CONGESTION_CONTROLS, PROTOCOLS
from pqv2x.security.adaptive import ladder_names
from pqv2x.toml_file import plain

_FREE_TEXT_KEYS = ("traffic.projection", "security.policy", "sidelink.mcs", *schema.TABLE_KEYS)


def canonical_case(case: Matrix, profile_of: Callable[[str], DeviceProfile]) -> Matrix:
    """Names in their one spelling, and paths made absolute."""
    modelled = "security.backend" in case and case["security.backend"].values == ("modelled",)

    def profile(name: str, folder: Path) -> str:
        is_built_in = schema.fold(name) in map(schema.fold, built_in_profiles())
        name = plain(name) if is_built_in else _located(name, folder)
        loaded = profile_of(name)
        return name if Path(name).is_absolute() else loaded.name

    spellers: dict[str, Callable[[str, Path], str | None]] = {
        "scenario": _scenario,
        "device.profile": profile,
        "protocol.name": lambda name, _: _one_of(PROTOCOLS.names(), "protocol.name", name),
        "protocol.capture": _capture,
        "attack.kind": lambda name, _: _one_of(["none", *ATTACKERS.names()], "attack.kind", name),
        "security.scheme": lambda name, _: _one_of(
            security.scheme_names(), "security.scheme", name
        ),
        "security.ladder": lambda names, _: "+".join(
            _one_of(security.scheme_names(), "security.ladder scheme", name)
            for name in ladder_names(plain(names))
        ),
        "radio.congestion_control": lambda name, _: _one_of(
            ["off", *CONGESTION_CONTROLS.names()], "radio.congestion_control", name
        ),
        "security.signature": lambda name, _: crypto.signature(plain(name), modelled).name,
        "security.ca_signature": lambda name, _: crypto.signature(plain(name), modelled).name,
        "security.kem": lambda name, _: crypto.kem(plain(name), modelled).name,
        **dict.fromkeys(_FREE_TEXT_KEYS, lambda text, _: plain(text)),
    }
    canonical = dict(_canonical_plugin_key(*item) for item in case.items())
    spelt = [
        (key, spellers[of]) for of in spellers for key in case if schema.general_key(key) == of
    ]
    for key, spell in spelt:
        axis = case[key]
        with at(axis.place):
            names = [value and spell(str(value), axis.folder) for value in axis.values]
        canonical[key] = axis._replace(values=tuple(dict.fromkeys(names)), folder=Path())
    return canonical


def _canonical_plugin_key(key: str, axis: Axis) -> tuple[str, Axis]:
    """A plugin's key as the plugin spells it, with its values checked. Other keys are unchanged."""
    if not schema.plugin_key(key):
        return key, axis
    with at(axis.place):
        key, field = key_and_field(key)
        values = (schema.checked_value(key, value, field) for value in axis.values)
        return key, axis._replace(values=tuple(dict.fromkeys(values)))


def key_and_field(key: str) -> tuple[str, FieldInfo]:
    """A key as runs have it, and what it takes. A plugin's key needs that plugin loaded."""
    if not (own := schema.plugin_key(key)):
        return key, schema.FIELDS[schema.split_number(key)[0]]
    plugin = configurable_plugin(own[0])
    fields = plugin.settings.model_fields if plugin.settings else {}
    by_key = {f"plugin.{plugin.name}.{name}": field for name, field in fields.items()}
    key = _one_of(list(by_key), "key", f"plugin.{plugin.name}.{own[1]}")
    return key, by_key[key]


def _one_of(names: Sequence[str], key: str, name: str) -> str:
    known = {schema.fold(each): each for each in names}
    if schema.fold(name) not in known:
        raise unknown_choice(key, name, known.values())
    return known[schema.fold(name)]


def _scenario(name: str, folder: Path) -> str:
    if schema.fold(name) in traffic.BUILT_IN:
        return schema.fold(name)
    located = _located(name, folder)
    if not os.path.isfile(located):  # noqa: PTH113
        raise not_found("scenario", located, SUMO_SUFFIXES, "a built-in name", traffic.BUILT_IN)
    return located


def _capture(name: str, folder: Path) -> str | None:
    """`none` means no capture, so that one sweep can compare a capture with generated CAMs."""
    is_none = schema.fold(name) == "none"
    return None if is_none else str((folder / _located(name, folder)).absolute())


def _located(name: str, folder: Path) -> str:
    """The absolute path, if `name` is a file in `folder` or is written like one; else `name`."""
    spellings = [os.path.expanduser(text) for text in (name, name.replace("\\", "/"))]  # noqa: PTH111
    for spelling in spellings:
        if os.path.isfile(folder / spelling):  # noqa: PTH113
            path = folder / spelling
            # SUMO finds a configuration's files beside the name it is given, even a link.
            return str(path.parent.resolve() / path.name)
    return str((folder / spellings[1]).absolute()) if {"/", "."} & set(spellings[1]) else name
