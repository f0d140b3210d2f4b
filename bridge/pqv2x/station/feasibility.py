"""The plugins that a run uses, and the combinations of settings that cannot run."""

from typing import Any

from pqv2x import crypto
from pqv2x.attacks import ATTACKERS
from pqv2x.crypto.catalogue import ALGORITHMS, find
from pqv2x.device import charging
from pqv2x.errors import InputError, unknown_choice
from pqv2x.plugins import Plugin, configurable_plugin, options_of
from pqv2x.protocols import CONGESTION_CONTROLS, PROTOCOLS
from pqv2x.security.adaptive import ADAPTIVE
from pqv2x.security.registry import POLICIES, SCHEMES
from pqv2x.security.scheme import StatefulScheme
from pqv2x.security.scheme_set import geodesy_of, scheme_types
from pqv2x.settings import RunSettings

MAX_KEY_MEMORY_BYTES = 4 * 2**30
_COPIES_OF_A_KEY = 4  # the public key, the secret key, the certificate, and a message in flight


def check(settings: RunSettings) -> None:
    """Refuses them before any run starts."""
    security, protocol = settings.security, settings.protocol
    schemes = scheme_types(security, settings.fleet)
    with_plugin_settings(settings)
    charging.check(settings.device)
    if security.ca_signature and not crypto.signature(security.ca_signature).quantum_safe:
        raise InputError(
            f"security.ca_signature must be post-quantum, not {security.ca_signature}."
        )
    attack = settings.attack
    if attack.kind != "none" and not attack.stations and not attack.share:
        raise InputError(
            f"attack.kind={attack.kind} needs attack.stations or attack.share above 0."
        )
    needed = None if attack.kind == "none" else ATTACKERS.find(attack.kind).code.needs_protocol
    if needed not in (None, protocol.name):
        raise InputError(f"attack.kind={attack.kind} needs protocol.name={needed}.")
    PROTOCOLS.find(protocol.name).code.check_settings(settings)
    family = PROTOCOLS.find(protocol.name).code.family
    late = [s for s in schemes if issubclass(s, StatefulScheme) and s.confirms_late]
    if family != "awareness" and any(
        family != "alert" or not s.confirms_alerts_at_once for s in late
    ):
        raise InputError(
            f"security.scheme={late[0].name if settings.fleet else security.scheme} confirms "
            "a message through the next ones, so it needs protocol.name=awareness, "
            f"not {protocol.name}."
        )
    if protocol.capture and family != "awareness":
        raise InputError(f"protocol.capture needs protocol.name=awareness, not {protocol.name}.")
    if security.encoding != "compact":
        geodesy_of(settings.traffic)
    if security.pqc_share < 1 and not schemes[0].uses_certificates:
        raise InputError(
            f"security.pqc_share needs a scheme with certificates, not {security.scheme}."
        )
    key_bytes = crypto.signature(security.signature).public_key_bytes
    memory_bytes = (settings.traffic.vehicles or 0) * key_bytes * _COPIES_OF_A_KEY
    if any(each.needs_pq_signature for each in schemes) and memory_bytes > MAX_KEY_MEMORY_BYTES:
        raise InputError(
            f"{settings.traffic.vehicles} vehicles with {security.signature} keys need about "
            f"{memory_bytes / 2**30:.0f} GiB. The limit is {MAX_KEY_MEMORY_BYTES // 2**30} GiB. "
            "Lower traffic.vehicles."
        )


def plugins_in_use(settings: RunSettings) -> list[Plugin[Any]]:
    """Those that the settings name. A scheme may take further algorithms from its meter."""
    security = settings.security
    schemes = scheme_types(security, settings.fleet)
    used: list[Plugin[Any]] = [SCHEMES.find(scheme.name) for scheme in schemes]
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
