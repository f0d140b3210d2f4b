"""Schemes and settings in plain words, for a reader who knows no key and no file name."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import NamedTuple

from pqv2x.analysis.comparison import grouped
from pqv2x.analysis.naming import Parts, setting_text


class Term(NamedTuple):
    """What a setting is called, and how its values are written."""

    noun: str
    unit: str = ""
    scale: float = 1

    def amount(self, value: float) -> str:
        gap = "" if self.unit in ("", "%", "×") else " "
        unit = "message" if (value, self.unit) == (1, "messages") else self.unit
        return f"{value * self.scale:,.6g}{gap}{unit}".replace("-", "−")

    @property
    def heading(self) -> str:
        return capitalised(f"{self.noun} ({self.unit})" if self.unit else self.noun)


class KnownScheme(NamedTuple):
    title: str
    """Its signature algorithm follows, if it has a choice of one."""
    description: str
    is_ours: bool = False


SCHEMES = {
    "none": KnownScheme("Unsigned", "no protection"),
    "raw": KnownScheme("", "a signature without a certificate"),
    "ecdsa": KnownScheme("ECDSA", "not quantum-safe"),
    "ecdsa-brainpool": KnownScheme("ECDSA Brainpool", "not quantum-safe"),
    "pqc": KnownScheme("", "signs every message"),
    "hybrid": KnownScheme("Hybrid", "signs every message twice"),
    "partially-hybrid": KnownScheme("Partially hybrid", "only its certificates are quantum-safe"),
    "chasm": KnownScheme("CHASM", "accepts either signature, so not quantum-safe"),
    "zks": KnownScheme("ZKS-PQC", "a proof in place of the post-quantum signature"),
    "zks-bound": KnownScheme("Repaired ZKS-PQC", "not quantum-safe on air", True),
    "tesla": KnownScheme("TESLA", "ECDSA, confirmed by a key that follows", True),
    "adaptive": KnownScheme("Adaptive", "each car picks a scheme by the load", True),
    "anchor": KnownScheme("Anchor", "confirmed by a key that follows", True),
    "anchor-hybrid": KnownScheme("Hybrid Anchor", "Anchor, with ECDSA for old cars", True),
    "stride": KnownScheme("Stride", "replaces most signatures", True),
    "stride-hybrid": KnownScheme("Hybrid Stride", "Stride, with ECDSA for old cars", True),
}

# The algorithm that these use signs only certificates or alerts, so it is no part of a title.
_WITHOUT_SIGNATURE = (
    "partially-hybrid",
    "tesla",
    "anchor",
    "anchor-hybrid",
    "stride",
    "stride-hybrid",
)

_TERMS = {
    "duration": Term("run length", "s"),
    "traffic.vehicles": Term("number of vehicles"),
    "traffic.length": Term("road length", "m"),
    "traffic.begin": Term("start time", "s"),
    "traffic.scale": Term("traffic demand", "×"),
    "traffic.equipped": Term("share of cars with a radio", "%", 100),
    "rsu.x": Term("roadside unit's place eastward", "m"),
    "rsu.y": Term("roadside unit's place northward", "m"),
    "fleet.share": Term("share of the first class of car", "%", 100),
    "protocol.rate": Term("message rate", "a second"),
    "protocol.payload": Term("message content", "bytes"),
    "protocol.cpm_rate": Term("rate of sensor messages", "a second"),
    "protocol.cpm_payload": Term("sensor message content", "bytes"),
    "protocol.braking_rate": Term("rate of hard braking", "a second"),
    "protocol.reply_window": Term("longest reply delay", "ms", 1000),
    "security.pqc_share": Term("share of post-quantum cars", "%", 100),
    "security.fragment_bytes": Term("largest frame", "bytes"),
    "security.certificate_parts": Term("number of certificate pieces"),
    "security.share_interval": Term("time between certificate pieces", "s"),
    "security.certificate_interval": Term("time between certificates", "s"),
    "security.certificate_spacing": Term("least gap between certificates", "messages"),
    "security.certificate_requests": Term("requests for certificates"),
    "security.certificate_on_new_neighbour": Term("extra certificates for new neighbours"),
    "security.accept_legacy": Term("trust in old cars"),
    "security.pseudonym_interval": Term("time between changes of identity", "s"),
    "security.clock_error": Term("clock error", "ms", 1000),
    "security.clock_bound": Term("assumed clock error", "ms", 1000),
    "device.speed": Term("processor speed", "×"),
    "device.cores": Term("number of processor cores"),
    "device.queue": Term("length of the processor's queue"),
    "device.cost_factor": Term("cost of one operation", "×"),
    "radio.tx_power_dbm": Term("transmit power", "dBm"),
    "radio.bitrate_mbps": Term("bit rate", "Mbit/s"),
    "radio.congestion_control": Term("congestion control"),
    "radio.reactive_table": Term("congestion control table"),
    "radio.duty_limit": Term("the legal limit on airtime"),
    "radio.buildings": Term("buildings"),
    "sidelink.mcs": Term("modulation and coding"),
    "sidelink.delay_budget": Term("longest wait for the channel", "ms", 1000),
    "sidelink.repeat": Term("a repeat of each transmission"),
    "sidelink.occupancy_limit": Term("limit on channel use"),
    "attack.rate": Term("attacker's rate", "a second"),
    "attack.share": Term("share of cars that attack", "%", 100),
    "attack.stations": Term("number of attackers"),
    "attack.quantum": Term("a quantum computer"),
    "verdict.range": Term("range", "m"),
    "verdict.deadline": Term("deadline", "ms", 1000),
    "verdict.confirm_deadline": Term("deadline for quantum-safe proof", "ms", 1000),
    "verdict.target": Term("target", "%", 100),
    "verdict.warmup": Term("warm-up", "s"),
}
_UNITS = {"dbm": "dBm", "db": "dB", "dbi": "dBi", "khz": "kHz", "bytes": "bytes"}
_NUMBER = re.compile(r"-?\d+(\.\d+)?(e[-+]\d+)?")
_VALUES = {
    "scenario": {
        "highway": "highway",
        "rural": "country road",
        "urban": "town",
        "erlangen": "city of Erlangen",
    },
    "device.profile": {
        "default": "server processor",
        "ideal": "infinitely fast processor",
        "cohda-mk6c": "Cohda MK6C on-board unit",
        "cohda-mk6c-hw-ecdsa": "Cohda MK6C with ECDSA hardware",
        "cortex-a53": "Cortex-A53 processor",
        "cortex-a72": "Cortex-A72 processor",
        "i5-8400": "Core i5 desktop",
        "ryzen5-5500u": "Ryzen 5 laptop",
        "laptop-i7-6600": "Core i7 laptop",
    },
    "radio.preset": {
        "veins": "802.11p radio",
        "etsi": "ITS-G5 radio",
        "lte-v2x": "LTE-V2X radio",
        "j3161": "US C-V2X radio",
        "nr-v2x": "5G NR-V2X radio",
    },
    "security.encoding": {
        "compact": "compact messages",
        "etsi": "European messages",
        "wave": "US messages",
    },
    "security.backend": {"real": "real cryptography", "modelled": "modelled cryptography"},
    "security.certificate_delivery": {
        "whole": "whole certificates",
        "parts": "certificates in parts",
        "shares": "certificates in coded pieces",
    },
    "protocol.rate": {"etsi": "Europe's message rate"},
    "attack.kind": {"none": "no attack", "forge": "forgery attack"},
    "engine": {"embedded": "built-in simulator", "veins": "Veins", "inet": "INET"},
    "traffic.state": {"jam": "jammed traffic"},
}
_TEMPLATES = {
    "traffic.state": "{} traffic",
    "traffic.vehicles": "{} vehicles",
    "protocol.reply": "{} replies",
    "protocol.name": "{} protocol",
    "attack.kind": "{} attack",
    **dict.fromkeys(("algorithm", "security.signature"), "{}"),
    "security.ca_signature": "{} certificates",
    "ca_algorithm": "{} certificates",
}
_FILES = {"scenario": "map", "device.profile": "computer", "protocol.capture": "recording"}
_FILE_ENDING = re.compile(r"(\.sumo)?\.[a-z]+(\.gz|\.xml)?$")


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def term(key: str) -> Term:
    """A key that has no term of its own, such as a plugin's, is spelt out."""
    if key in _TERMS:
        return _TERMS[key]
    spelt = re.split(r"[._]", key.removeprefix("plugin."))
    unit = _UNITS[spelt.pop()] if spelt[-1] in _UNITS else ""
    # Keys count RSUs and classes from 0, and people count from 1.
    spelt = [str(int(word) + 1) if word.isdecimal() else word for word in spelt]
    return Term(" ".join(spelt).replace("rsu", "roadside unit"), unit)


def is_own_file(key: str, value: object) -> bool:
    return key in _FILES and value not in _VALUES.get(key, ())


def setting(key: str, value: object) -> str:
    """Such as `bit rate 12 Mbit/s`, `busy traffic` or `without buildings`."""
    text, own = setting_text(value), term(key)
    if text in _VALUES.get(key, ()):
        return _VALUES[key][text]
    if text == "unset":
        return f"no set {own.noun}"
    if key in _FILES:
        return f"{_FILES[key]} “{_FILE_ENDING.sub('', str(PurePath(text)))}”"
    if key in _TEMPLATES:
        return _TEMPLATES[key].format(text)
    if text in ("true", "false"):
        return f"{'with' if text == 'true' else 'without'} {own.noun}"
    return f"{own.noun} {own.amount(float(text)) if _NUMBER.fullmatch(text) else text}"


def settings(values: Mapping[str, object]) -> str:
    """With several roadside units counted, and not each one placed."""
    places = [key for key in values if key.startswith("rsu.")]
    count = sum(key.endswith(".x") and values[key] != "unset" for key in places)
    if count < 2:
        return ", ".join(setting(*each) for each in values.items())
    rest = (setting(key, value) for key, value in values.items() if key not in places)
    return ", ".join([*rest, f"{count} roadside units"])


def scheme_title(parts: Parts) -> str:
    """From those of a scheme's parts that every name gives. `naming` explains parts."""
    scheme, algorithm = parts["security.scheme"], parts.get("algorithm", "")
    title = SCHEMES[scheme].title if scheme in SCHEMES else scheme
    name = (
        title if scheme in _WITHOUT_SIGNATURE else f"{title} {algorithm}".strip() or "Post-quantum"
    )
    if kem := parts.get("kem"):
        name = kem if scheme == "none" else f"{kem} with {name}"
    if mix := parts.get("fleet"):
        classes = (_FILE_ENDING.sub("", each) for each in mix.split(" + "))
        name += f" in a fleet of {' and '.join(classes)}"
    elif share := parts.get("security.pqc_share"):
        name += f" in {_TERMS['security.pqc_share'].amount(float(share))} of cars"
    if count := parts.get("rsus"):
        name += f" with {count} roadside unit{'' if count == '1' else 's'}"
    return name.replace("-P256", "")


def told_apart(names: Sequence[str], details: Sequence[Mapping[str, object]]) -> list[str]:
    """Names that are alike gain as many of their `details` as tell them apart."""
    told = list(names)
    shown: list[dict[str, object]] = [{} for _ in names]
    for alike in grouped(range(len(names)), names.__getitem__):
        for key in dict.fromkeys(key for index in alike for key in details[index]):
            for same in grouped(alike, lambda index: repr(shown[index])):
                if len({repr(details[index].get(key)) for index in same}) > 1:
                    for index in (each for each in same if key in details[each]):
                        shown[index][key] = details[index][key]
        for index in (each for each in alike if shown[each]):
            told[index] += f" ({settings(shown[index])})"
    return numbered(told)


def numbered(names: Sequence[str]) -> list[str]:
    """A name's repeats end in a number, so that no two things pass for one."""
    seen: Counter[str] = Counter()
    told = []
    for name in names:
        seen[name] += 1
        told.append(f"{name} ({seen[name]})" if seen[name] > 1 else name)
    return told
