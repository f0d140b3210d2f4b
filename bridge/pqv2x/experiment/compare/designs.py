"""Which settings are a design's own, what today's are, and the designs compared by default.

A design is what a standard could change: the scheme, how its certificates travel, the message rate
and the use of the channel. ECDSA as today keeps the deployment's values for those. It shares all
other settings, the conditions, with the design that it is paired with.
"""

from dataclasses import replace

from pqv2x.analysis.today import Design
from pqv2x.crypto import catalogue
from pqv2x.experiment import schema
from pqv2x.experiment.checks import idle_settings, settings_in_effect
from pqv2x.experiment.compare.pairs import PLACE, Case
from pqv2x.experiment.matrix import Axis, Matrix
from pqv2x.security.scheme_set import scheme_types
from pqv2x.settings import RunSettings
from pqv2x.tables import Cell

SCHEME, SIGNATURE, CA = "security.scheme", "security.signature", "security.ca_signature"
TODAYS_SCHEME = "ecdsa"

_PQC_SHARE = "security.pqc_share"
_SHARED_SECURITY_KEYS = ("security.encoding", "security.backend", "security.clock_error")
_SHARED_CLASS_KEYS = (".name", ".share", ".device")
# Whatever a preset says of these, it says for other schemes.
_NOT_ECDSAS_KEYS = (SIGNATURE, CA, _PQC_SHARE)
_CHANNEL_KEYS = (
    *("protocol.rate", "radio.bitrate_mbps", "radio.category", "radio.alert_category"),
    *("radio.congestion_control", "radio.reactive_table", "radio.reactive_scales_wait"),
    "radio.duty_limit",
    *("sidelink.mcs", "sidelink.least_subchannels", "sidelink.period", "sidelink.grants"),
    *("sidelink.delay_budget", "sidelink.keep_probability", "sidelink.one_shot_interleaving"),
    *("sidelink.repeat", "sidelink.oversize", "sidelink.fill_grant", "sidelink.segmentation"),
    *("sidelink.occupancy_limit", "sidelink.rate_control", "sidelink.early_on_tracking_error"),
)

_OURS = "our design, not reviewed"
_STANDINGS = {
    "none": "no security",
    "raw": "published; no certificates",
    "ecdsa": "deployed; not quantum-safe",
    "ecdsa-brainpool": "allowed by IEEE 1609.2; not quantum-safe",
    **dict.fromkeys(("pqc", "hybrid"), "signs every message; in no V2X standard yet"),
    **dict.fromkeys(("partially-hybrid", "zks"), "published; messages not quantum-safe"),
    "chasm": "published; accepts either signature, so not quantum-safe",
    **dict.fromkeys(("zks-bound", "tesla", "adaptive", "anchor", "anchor-hybrid"), _OURS),
    **dict.fromkeys(("stride", "stride-hybrid"), _OURS),
}


def default_designs(settings: RunSettings) -> list[Matrix]:
    """Each in the best form that we know for this deployment."""
    security = settings.security
    whole: dict[str, Cell] = {SCHEME: "pqc"}
    if security.certificate_on_new_neighbour:
        # A certificate of a kilobyte or more for every newcomer would crowd out the messages.
        whole["security.certificate_on_new_neighbour"] = False
    if security.certificate_requests:
        # One that takes a further frame is best left to those who ask for it.
        whole["security.certificate_interval"] = 5.0
    shares: dict[str, Cell] = {SCHEME: "pqc", "security.certificate_delivery": "shares"}
    if security.certificate_requests and security.certificate_on_new_neighbour:
        # A busy station sends no share sooner for a request, and a quiet one greets newcomers.
        shares["security.certificate_requests"] = False
    designs: list[dict[str, Cell]] = [
        whole | {SIGNATURE: "ML-DSA-44", CA: "ML-DSA-44"},
        shares | {SIGNATURE: "Falcon-512", CA: "Falcon-512"},
        shares | {SIGNATURE: "Falcon-512", CA: "OV-Is"},
        {SCHEME: "stride"},
    ]
    return [
        {key: Axis((value,), PLACE, inherited=True) for key, value in design.items()}
        for design in designs
    ]


def is_unreviewed(scheme: str) -> bool:
    return _STANDINGS.get(scheme) == _OURS


def is_design_key(key: str, case: Case) -> bool:
    if own := schema.plugin_key(key):
        return own[0] not in (case.settings.protocol.name, case.settings.attack.kind)
    is_security = key.startswith("security.") and key not in _SHARED_SECURITY_KEYS
    is_of_class = key.startswith("fleet.") and not key.endswith(_SHARED_CLASS_KEYS)
    return is_security or is_of_class or key in _CHANNEL_KEYS


def without_idle_keys(case: Case) -> Case:
    """A key that does nothing still changes a run's id, so a stored run would not be found."""
    idle = [key for key in idle_settings(case.settings) if key.startswith("security.")]
    return case.with_settings({}, idle) if case.matrix.keys() & idle else case


def today(case: Case, overrides: Matrix) -> Case:
    """ECDSA as deployed, under the case's conditions, and then `overrides`."""
    matrix = {}
    for key, axis in case.matrix.items():
        deployed = axis.of_preset
        if not is_design_key(key, case):
            matrix[key] = axis
        elif deployed and len(deployed.values) == 1 and key not in _NOT_ECDSAS_KEYS:
            matrix[key] = deployed
    matrix |= {SCHEME: Axis((TODAYS_SCHEME,), PLACE)} | overrides
    return without_idle_keys(replace(case, matrix=matrix))


def _algorithm_keys(case: Case) -> list[str]:
    """Those that can name the scheme. A plugin that lacks `uses_settings` may ignore either."""
    code = scheme_types(case.settings.security)[0]
    is_declared = "uses_settings" in vars(code) or code.name in _STANDINGS
    used = {
        SIGNATURE: is_declared or code.needs_pq_signature,
        CA: is_declared and code.uses_certificates,
    }
    return list(filter(used.__getitem__, used))


def _only_follows(key: str, value: Cell, case: Case, baseline: Case) -> bool:
    """Whether both were given the same, and this one's value comes from some other change.

    Adaptive congestion control, say, lengthens the warm-up and leaves the reactive table unused.
    """
    own, todays = case.matrix.get(key), baseline.matrix.get(key)
    is_shared = own is not None and todays is not None and own.values == todays.values
    return is_shared and (value is None or not is_design_key(key, case))


def describe(case: Case, baseline: Case) -> Design:
    own, todays = (
        e.first.stored_settings | settings_in_effect(e.settings) for e in (case, baseline)
    )
    algorithms = {key: str(own[key]) for key in _algorithm_keys(case) if own[key] is not None}
    changes = {
        key: own[key]
        for key in own
        if key in case.matrix | baseline.matrix and key != SCHEME and key not in algorithms
        if own[key] != todays.get(key) and (own[key] is not None or key in case.matrix)
        if key not in (SIGNATURE, CA) or (key in case.matrix and not case.matrix[key].inherited)
        if not _only_follows(key, own[key], case, baseline)
    }
    named_by = [key for key in changes if key in case.matrix and not case.matrix[key].inherited]
    if case.settings.fleet and own[_PQC_SHARE] != todays[_PQC_SHARE]:  # its classes imply that
        changes[_PQC_SHARE] = own[_PQC_SHARE]
        named_by.append(_PQC_SHARE)
    scheme = case.settings.security.scheme
    signature, ca = algorithms.get(SIGNATURE), algorithms.get(CA)
    standings = {scheme: _STANDINGS.get(scheme, "from a plugin")}
    for name in filter(None, (signature, ca)):
        standings[name] = catalogue.find(name, "signature").status
    is_today = case.first.run == baseline.first.run
    return Design(
        scheme,
        signature,
        ca,
        changes,
        named_by,
        standings,
        case.is_quantum_safe,
        is_today,
        is_unreviewed(scheme),
    )
