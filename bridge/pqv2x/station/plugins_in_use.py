"""The plugins that a run uses, and their own settings."""

from typing import Any

from pqv2x.attacks import ATTACKERS
from pqv2x.crypto.catalogue import ALGORITHMS, find
from pqv2x.errors import unknown_choice
from pqv2x.plugins import Plugin, configurable_plugin, options_of
from pqv2x.protocols import CONGESTION_CONTROLS, PROTOCOLS
from pqv2x.security.adaptive import ADAPTIVE
from pqv2x.security.registry import POLICIES, SCHEMES
from pqv2x.security.scheme_set import scheme_types
from pqv2x.settings import RunSettings


def plugins_in_use(settings: RunSettings) -> list[Plugin[Any]]:
    """Those that the settings name. A scheme may take further algorithms from its meter."""
    security = settings.security
    used: list[Plugin[Any]] = [SCHEMES.find(scheme.name) for scheme in scheme_types(security)]
    if security.scheme == ADAPTIVE:
        used.append(POLICIES.find(security.policy))
    used.append(PROTOCOLS.find(settings.protocol.name))
    if settings.radio.congestion_control != "off":
        used.append(CONGESTION_CONTROLS.find(settings.radio.congestion_control))
    if settings.attack.kind != "none":
        used.append(ATTACKERS.find(settings.attack.kind))
    signatures = (name for name in (security.signature, security.ca_signature) if name)
    algorithms = [find(security.kem, "kem"), *(find(name, "signature") for name in signatures)]
    return used + [ALGORITHMS.find(algorithm.name) for algorithm in algorithms]


def with_plugin_settings(settings: RunSettings) -> RunSettings:
    """With every setting of the plugins that it uses, checked, and none of any other plugin's."""
    given = [configurable_plugin(name) for name in settings.plugin]
    for name, plugin in zip(settings.plugin, given, strict=True):
        if name != plugin.name:
            raise unknown_choice("plugin", name, [plugin.name])
    relevant = plugins_in_use(settings) + [each for each in given if each.kind == "algorithm"]
    values = {
        plugin.name: options.model_dump()
        for plugin in relevant
        if (options := options_of(plugin.declared_on, plugin.name, settings.plugin))
    }
    return settings.model_copy(update={"plugin": dict(sorted(values.items()))})
