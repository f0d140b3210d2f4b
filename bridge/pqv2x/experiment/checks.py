"""Settings that do nothing in a run, given its other settings.

Such a key has an empty column in runs.csv, cannot be searched over, and gets a warning if the user
gave it.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping

from pqv2x.experiment import schema
from pqv2x.measure.notices import Notice, notice
from pqv2x.protocols import PROTOCOLS
from pqv2x.security.adaptive import ADAPTIVE
from pqv2x.security.scheme_set import has_legacy_senders, scheme_types
from pqv2x.settings import RunSettings
from pqv2x.tables import Cell

_OF_SCHEMES = ("signature", "ca_signature", "clock_bound")
_OF_CERTIFICATES = (
    "certificate_delivery",
    "certificate_interval",
    "certificate_spacing",
    "certificate_requests",
    "certificate_on_new_neighbour",
)
_OF_CAMS = ("path_history", "optional_fields")
_OF_ATTACKS = ("rate", "quantum", "clock_shift", "share", "stations", "spacing", "x", "y")
_OF_PROTOCOLS = (
    "rate", "payload", "cpm_rate", "cpm_payload", "denm_rate", "denm_payload", "reply", "attempts",
    "offer_start", "offer_period", "reply_window", "alert_gap", "lane_hold",
)  # fmt: skip

# A notice's code, and its values other than the key.
_Cause = tuple[str, dict[str, str]]
# A section, some of its keys, and why they do nothing.
_Idle = tuple[str, Iterable[str], _Cause]


def idle_settings(settings: RunSettings, given: Iterable[str] = ()) -> dict[str, Notice]:
    """Each key that does nothing, and why. Of plugins' keys, only the `given` are looked at."""
    idle: dict[str, Notice] = {}
    for find in (_of_security, _of_protocol, _of_the_rest):
        for section, names, (code, cause) in find(settings):
            for key in (f"{section}.{name}" for name in names):
                idle.setdefault(key, notice(code, key=key, **cause))
    for key in sorted(given):
        if (own := schema.plugin_key(key)) and own[0] not in settings.plugin:
            idle[key] = notice("idle-plugin", key=key, plugin=own[0])
    return idle


def idle_warnings(
    runs: Mapping[str, tuple[RunSettings, Collection[str]]], swept: Collection[str]
) -> dict[str, tuple[Notice, ...]]:
    """Each run's warnings, from its settings and the keys that the user gave for it.

    A key is no mistake if some run uses it, and it is a plugin's or has one value in all runs.
    """
    given = {key for _, keys in runs.values() for key in keys}
    idle = {run: idle_settings(settings, given) for run, (settings, _) in runs.items()}
    mistaken = {key for key in given if all(key in each for each in idle.values())}
    mistaken |= {key for key in swept if not schema.plugin_key(key)}
    return {
        run: tuple(why for key, why in idle[run].items() if key in mistaken and key in keys)
        for run, (_, keys) in runs.items()
    }


def settings_in_effect(settings: RunSettings) -> dict[str, Cell]:
    """Where runs.csv differs from the settings: the scheme's choices, and none for idle keys."""
    signers = {
        scheme.ca_signature_under(settings.security)
        for scheme in scheme_types(settings.security, settings.fleet)
        if "ca_signature" in _used_by(scheme, _OF_SCHEMES)
    }
    ca_signature = signers.pop() if len(signers) == 1 else None
    unused = [*idle_settings(settings), *_sizes_not_given(settings)]
    delivery = scheme_types(settings.security)[0].delivery_under(settings.security)
    chosen = {"security.ca_signature": ca_signature, "security.certificate_delivery": delivery}
    return chosen | dict.fromkeys(unused)


def _sizes_not_given(settings: RunSettings) -> Iterator[str]:
    """A real CAM, DENM or BSM that is not padded has the size of its own fields."""
    protocol, encoding = settings.protocol, settings.security.encoding
    code = PROTOCOLS.find(protocol.name).code
    if encoding == "compact" or "uses_settings" not in vars(code):
        return
    if not protocol.pad_payload and (encoding == "etsi" or code.family == "awareness"):
        yield "protocol.payload"
    if not protocol.pad_denm_payload and encoding == "etsi":
        yield "protocol.denm_payload"


def _used_by(code: type, candidates: Collection[str]) -> Collection[str]:
    """A class that does not itself declare `uses_settings` may use any of the `candidates`."""
    used: Collection[str] = vars(code).get("uses_settings", candidates)
    return used


def _under(key: str, value: object) -> _Cause:
    return "idle-under", {"cause": key, "value": str(value)}


def _with(key: str) -> _Cause:
    return "idle-with", {"cause": key}


def _without(key: str) -> _Cause:
    return "idle-without", {"cause": key}


def _of_security(settings: RunSettings) -> Iterator[_Idle]:
    schemes = scheme_types(settings.security, settings.fleet)
    used = {name for scheme in schemes for name in _used_by(scheme, _OF_SCHEMES)}
    cause = _under("security.scheme", settings.security.scheme)
    yield "security", [name for name in _OF_SCHEMES if name not in used], cause
    if not has_legacy_senders(settings.security, settings.fleet):
        yield "security", ["accept_legacy"], _without("security.pqc_share")
    if settings.security.scheme != ADAPTIVE:
        yield "security", ("floor", "ladder", "policy"), cause
    elif settings.security.ladder:  # whose first scheme is the floor
        yield "security", ["floor"], _with("security.ladder")
    if not schemes[0].uses_certificates:
        yield "security", (*_OF_CERTIFICATES, "certificate_parts", "share_interval"), cause
    deliveries = {scheme.delivery_under(settings.security) for scheme in schemes}
    if "shares" not in deliveries:
        delivery = "parts" if "parts" in deliveries else "whole"
        idle = ["share_interval", *(["certificate_parts"] if delivery == "whole" else [])]
        yield "security", idle, _under("security.certificate_delivery", delivery)


def _of_protocol(settings: RunSettings) -> Iterator[_Idle]:
    protocol, code = settings.protocol, PROTOCOLS.find(settings.protocol.name).code
    used, cause = _used_by(code, (*_OF_PROTOCOLS, "kem")), _under("protocol.name", protocol.name)
    yield "protocol", [name for name in _OF_PROTOCOLS if name not in used], cause
    if "kem" not in used:
        yield "security", ["kem"], cause
    if code.family != "awareness":
        yield "radio", ("congestion_control", "duty_limit"), cause
        yield "radio", ("reactive_table", "reactive_scales_wait"), cause
        yield "sidelink", ("rate_control", "early_on_tracking_error"), cause
        yield "protocol", ("braking_rate", *_OF_CAMS), cause
    if "uses_settings" not in vars(code):
        return
    if not protocol.cpm_rate:
        yield "protocol", ["cpm_payload"], _without("protocol.cpm_rate")
    if protocol.reply != "random":
        yield "protocol", ["reply_window"], _under("protocol.reply", protocol.reply)
    if not settings.accident:
        yield "protocol", ("denm_rate", "alert_gap"), _without("accident.time")
        if not protocol.braking_rate or settings.security.encoding == "wave":
            yield "protocol", ["denm_payload"], _without("accident.time")
        if settings.attack.kind == "none":  # a forged alert moves drivers too
            yield "protocol", ["lane_hold"], _without("accident.time")
    if protocol.capture:
        yield "protocol", ["payload"], _with("protocol.capture")
        if not settings.radio.is_sidelink:  # whose grants take their period from the rate
            yield "protocol", ["rate"], _with("protocol.capture")
    if protocol.name == "awareness":  # in which no message answers another
        yield "device", ["jitter"], cause


def _of_the_rest(settings: RunSettings) -> Iterator[_Idle]:
    radio, attack = settings.radio, settings.attack
    encoding = _under("security.encoding", settings.security.encoding)
    if settings.security.encoding == "compact":
        yield "protocol", ("pad_payload", "pad_denm_payload"), encoding
    else:  # its packets have their own headers
        yield "radio", ("header_bytes", "alert_header_bytes"), encoding
    if settings.security.encoding != "etsi":
        yield "protocol", _OF_CAMS, encoding
    elif settings.protocol.pad_payload or settings.protocol.capture:
        padded_by = "protocol.capture" if settings.protocol.capture else "protocol.payload"
        yield "protocol", _OF_CAMS, _with(padded_by)
    if radio.congestion_control != "reactive":
        control = _under("radio.congestion_control", radio.congestion_control)
        yield "radio", ("reactive_table", "reactive_scales_wait"), control
    if radio.is_sidelink:
        yield "radio", ("category", "alert_category"), _under("radio.preset", radio.preset)
        if not settings.sidelink.rate_control:
            yield "sidelink", ["early_on_tracking_error"], _under("sidelink.rate_control", "false")
        if not settings.sidelink.in_band_emission:
            yield "sidelink", ["emission_margin_db"], _under("sidelink.in_band_emission", "false")
    if settings.scenario != "highway":
        yield "traffic", ["ends"], _without("traffic.length")
    if attack.kind == "none":
        yield "attack", _OF_ATTACKS, _without("attack.kind")
    elif attack.stations < 2:
        yield "attack", ["spacing"], _under("attack.stations", attack.stations)
    if radio.fading == "none":
        yield "radio", ["nakagami_m"], _without("radio.fading")
    if radio.path_loss != "two-ray":
        yield "radio", ["ground_permittivity"], _under("radio.path_loss", radio.path_loss)
    if not radio.buildings:
        yield "radio", ("wall_loss_db", "indoor_loss_db_per_m"), _under("radio.buildings", "false")
