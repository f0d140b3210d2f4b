"""What a design changes, and in which standard. We know most of those only at second hand."""

from collections.abc import Iterator
from typing import NamedTuple

from pqv2x.analysis.design import FoundDesigns
from pqv2x.analysis.naming import listed, setting_text
from pqv2x.analysis.today import Design
from pqv2x.tables import Cell

_DOT2 = "IEEE 1609.2"
_SECURITY_PROFILES = {"etsi": "ETSI TS 103 097", "wave": "SAE J2945/1"}
_PKIS = {"etsi": "ETSI TS 102 941", "wave": "IEEE 1609.2.1"}
_MESSAGE_RULES = {"etsi": "ETSI EN 302 637-2", "wave": "SAE J2945/1"}
_NETWORKS = {"etsi": "ETSI EN 302 636-4-1", "wave": "IEEE 1609.3"}
_ACCESS_LAYERS = {
    "etsi": "ETSI EN 302 663",
    "j3161": "SAE J3161/1",
    "lte-v2x": "ETSI EN 303 613",
    "nr-v2x": "ETSI EN 303 798",
}
_DELIVERY = "security.certificate_delivery"
_UNNAMED = "The deployment's profile"


class Change(NamedTuple):
    standard: str
    what: str


def changes(found: FoundDesigns, finalist: int) -> list[Change]:
    """One for each standard."""
    by_standard: dict[str, list[str]] = {}
    for standard, what in _each_change(found, finalist):
        by_standard.setdefault(standard, []).append(what)
    return [Change(standard, "; ".join(whats)) for standard, whats in by_standard.items()]


def _each_change(found: FoundDesigns, finalist: int) -> Iterator[Change]:
    design, todays = found.design(finalist), found.record.todays
    encoding = str(todays["security.encoding"])
    if new := found.record.finalists[finalist].new_algorithms:
        yield Change("NIST", f"a final standard for {listed(new)}")
    if design.quantum_safe:
        signature = f" with {design.signature}" if design.signature else ""
        yield Change(_DOT2, f"the fields of `{design.scheme}`{signature}")
        yield Change(_SECURITY_PROFILES.get(encoding, _UNNAMED), "allow those fields")
    if design.ca_signature:
        yield Change(_PKIS.get(encoding, _UNNAMED), f"CAs sign with {design.ca_signature}")
    for key, value in design.changes.items():
        if key == _DELIVERY:
            yield Change(_DOT2, f"a field for a certificate's {value}")
        was = "" if todays.get(key) is None else f" (now {setting_text(todays[key])})"
        yield Change(_standard_of(key, design, todays), f"{key}={setting_text(value)}{was}")
    if any(each.split_over for each in found.of(finalist)):
        yield Change(_NETWORKS.get(encoding, _UNNAMED), "split a message that is too long")


def _standard_of(key: str, design: Design, todays: dict[str, Cell]) -> str:
    encoding, radio = str(todays["security.encoding"]), str(todays["radio.preset"])
    if key.startswith(("security.", f"plugin.{design.scheme}.")):
        return _SECURITY_PROFILES.get(encoding, _UNNAMED)
    if key.startswith("protocol."):
        return _MESSAGE_RULES.get(encoding, _UNNAMED)
    if key == "radio.duty_limit":
        return "ETSI EN 302 571"
    if radio == "etsi" and key.startswith(
        ("radio.congestion_control", "radio.reactive_", "plugin.")
    ):
        return "The profile's choice from ETSI TS 102 687"
    return _ACCESS_LAYERS.get(radio, _UNNAMED)
