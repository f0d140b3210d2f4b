"""Small runs over every scheme, encoding, radio, protocol and attacker, and their recorded results.

A change that moves a result must be a correction, in a commit of its own that says why.

    python tests/fingerprints.py --check [PATTERN]    compares, and prints each measure that moved
    python tests/fingerprints.py [PATTERN]            records again

PATTERN is a regular expression, searched for in the names of the cases.
"""

import argparse
import io
import json
import re
import sys
import tempfile
from contextlib import redirect_stderr
from pathlib import Path

import pqv2x

RECORD = Path(__file__).with_name("released") / "fingerprints.json"
EXAMPLES = Path(__file__).resolve().parents[1] / "examples"

# Columns of runs.csv that are compared bit for bit. The fingerprint covers what went on air and
# what processors did, and the others cover the counting.
EXACT = [
    "fingerprint", "pdr", "confirmed_pdr", "failed_certificate_share", "failed_receiver_share",
    "failed_check_share", "latency", "forgeries_delivered", "forgeries_accepted",
]  # fmt: skip
# These columns, and the totals of the tables, say what moved. They are kept to nine digits, so
# that the order of a sum does not matter.
ROUNDED = [
    "frames_sent", "frames_received", "lost_to_collision", "cbr", "verified_pdr",
    "verified_pdr_legacy", "max_message_bytes", "latency_crypto", "confirm_latency_p50",
    "first_verified_p50", "awareness", "information_age", "processor_load", "accelerator_load",
    "processor_drops", "messages_unsent", "handshakes_completed", "alerts_accepted",
    "alerts_rejected", "lane_changes", "forgeries_received", "forgery_cost", "reselections",
    "one_shots", "segments", "padding_bytes", "list_holders",
]  # fmt: skip
_PARTS = ["payload", "key", "ciphertext", "signature", "certificate", "proof", "framing", "header"]
_OUTCOMES = [
    "offered", "received", "verified", "confirmed", "failed_sender", "failed_access",
    "failed_on_air", "failed_certificate", "failed_receiver", "failed_check", "failed_waiting",
]  # fmt: skip

SCHEMES = ["none", "raw", "ecdsa", "pqc", "hybrid", "partially-hybrid", "zks", "zks-bound", "tesla"]
_ROAD = {
    "seed": 1,
    "duration": 2,
    "traffic.vehicles": 12,
    "traffic.length": 1500,
    "device.profile": "cortex-a72",
    "security.signature": "ML-DSA-44",
    "security.backend": "modelled",
}
_REAL = {"security.backend": "real", "traffic.vehicles": 4, "traffic.length": 300, "duration": 1.2}
_ALERT = {"protocol.name": "alert", "accident.time": 0.5, "rsu.x": 700, "rsu.y": 10}
_EXCHANGE = {"protocol.name": "key-exchange", "protocol.offer_start": 0.2, "accident.time": 1.5}
_CROWD = {"traffic.vehicles": 40, "traffic.length": 600}
_MIXED = {"security.pqc_share": 0.5}
_ATTACK = {"traffic.vehicles": 5, "traffic.length": 600, "security.max_age": 0.5}
_LOSSY = {"radio.frame_error_curve": "0:0.3 200:0.3"}
_TRACE = {"output.trace": True}
_PSEUDONYMS = {"security.pseudonym_interval": 1, "duration": 3}
_DENMS = {"accident.time": 0.5}
_FEW = {"traffic.vehicles": 6, "traffic.length": 700}


def _compact_cases():
    for scheme in [*SCHEMES, "adaptive"]:
        yield f"awareness {scheme}", scheme, {}
        yield f"awareness {scheme} real", scheme, _REAL
    for scheme in ("pqc", "hybrid", "zks", "tesla", "adaptive"):
        yield f"mixed {scheme}", scheme, _MIXED
    for scheme in ("none", "raw", "ecdsa", "hybrid"):
        yield f"alert {scheme}", scheme, _ALERT
    yield "alert raw real", "raw", _ALERT | _REAL
    for reply in ("immediate", "random", "slotted", "group"):
        yield f"exchange {reply}", "none", _EXCHANGE | {"protocol.reply": reply, "duration": 3}
    yield "exchange signed", "pqc", _EXCHANGE | {"protocol.reply": "slotted", "duration": 3}
    yield "exchange pairwise real", "none", _EXCHANGE | _REAL | {"rsu": [], "duration": 2}
    for kind in ("forge", "quantum", "replay", "flood"):
        attack = _ATTACK | {"attack.kind": kind}
        for scheme in ("none", "ecdsa", "zks", "tesla"):
            yield f"{kind} {scheme}", scheme, attack
        yield f"{kind} mixed hybrid", "hybrid", attack | _MIXED
        yield f"{kind} alert", "raw", attack | _ALERT | {"rsu.x": 300}
        yield f"{kind} exchange", "ecdsa", attack | _EXCHANGE
    yield "forge unsigned exchange", "none", _ATTACK | _EXCHANGE | {"attack.kind": "forge"}
    yield "quantum tesla real", "tesla", _REAL | {"attack.kind": "quantum"}
    for name, (scheme, settings) in _STRESSED.items():
        yield name, scheme, settings


_STRESSED = {
    "falcon real": ("pqc", _REAL | {"security.signature": "Falcon-512"}),
    "brainpool real": ("ecdsa-brainpool", _REAL),
    "denms": ("ecdsa", {"accident.time": 0.5, "protocol.cpm_rate": 3}),
    "etsi rules": ("tesla", {"protocol.rate": "etsi", "duration": 4}),
    "reactive control": ("pqc", _CROWD | {"radio.congestion_control": "reactive"}),
    "adaptive control": (
        "none",
        _CROWD | {"radio.congestion_control": "adaptive", "radio.duty_limit": True},
    ),
    "full channel": ("hybrid", _CROWD | {"radio.queue_frames": 4, "radio.fading": "nakagami"}),
    "full unsigned channel": ("none", _CROWD | {"protocol.payload": 4000, "radio.queue_frames": 3}),
    "slow signer": ("zks", {"device.profile": "cohda-mk6c", "device.queue": 4}),
    "nearest first": (
        "ecdsa",
        _CROWD | {"device.profile": "cohda-mk6c", "device.verify": "nearest", "device.cores": 2},
    ),
    "hardware verifier": ("hybrid", {"device.profile": "cohda-mk6c-hw-ecdsa"}),
    "certificate in parts": (
        "partially-hybrid",
        {"security.ca_signature": "ML-DSA-65", "radio.fading": "nakagami"},
    ),
    "pseudonyms": (
        "tesla",
        {"security.pseudonym_interval": 1, "security.certificate_on_new_neighbour": True},
    ),
    "wrong clocks": ("tesla", {"security.clock_error": 0.2, "security.max_age": 0.25}),
    "too large to send": ("hybrid", {"security.signature": "OV-V", "traffic.vehicles": 2}),
    "vehicles leave": ("ecdsa", {"traffic.length": 200, "duration": 6, "traffic.vehicles": 6}),
}


def _anchor_cases():
    for scheme in ("anchor", "anchor-hybrid"):
        yield f"awareness {scheme}", scheme, _TRACE
        yield f"awareness {scheme} real", scheme, _REAL
        yield f"mixed {scheme}", scheme, _MIXED | _TRACE
        yield f"alert {scheme}", scheme, _ALERT
        yield f"denms {scheme} real", scheme, _REAL | _DENMS
        yield f"pseudonyms {scheme}", scheme, _FEW | _PSEUDONYMS
        yield f"lossy {scheme}", scheme, _FEW | _LOSSY | _TRACE | {"duration": 3}
        yield f"key frames {scheme}", scheme, _FEW | {"protocol.rate": 2, "duration": 4}
        yield f"wrong clocks {scheme}", scheme, _FEW | {"security.clock_error": 0.2}
    for scheme, encoding in (("stride", "etsi"), ("stride-hybrid", "wave")):
        yield f"lossy {scheme}", scheme, _FEW | _LOSSY | _TRACE | {"duration": 3}
        yield f"{encoding} denms {scheme}", scheme, _DENMS | {"security.encoding": encoding}
    yield "lazy anchor-hybrid", "anchor-hybrid", _MIXED | {"plugin.anchor-hybrid.lazy": True}
    yield "slow receiver anchor", "anchor", {"device.speed": 0.004, "device.queue": 4}
    yield "lossy tesla", "tesla", _FEW | _LOSSY | _TRACE | {"duration": 3}
    yield "adaptive with anchor", "adaptive", {"security.ladder": "ecdsa+anchor-hybrid"}
    # A key chain lasts 300 s, and these two vehicles stay together for longer.
    ring = {"scenario": str(RECORD.with_name("convoy.sumocfg")), "traffic.update_interval": 1}
    ring |= {"traffic.vehicles": None, "traffic.length": None, "protocol.rate": 1}
    for scheme in ("tesla", "anchor"):
        yield f"next chain {scheme}", scheme, ring | {"duration": 304, "verdict.warmup": 297}


def _encoding_cases():
    signed = ["ecdsa", "pqc", "hybrid", "partially-hybrid", "zks", "zks-bound", "tesla"]
    signed += ["anchor", "anchor-hybrid"]
    for encoding in ("etsi", "wave"):
        own = _FEW | {"security.encoding": encoding}
        for scheme in ("none", *signed, "adaptive"):
            yield f"{encoding} {scheme}", scheme, own
        for scheme in ("ecdsa", "hybrid", "tesla", "anchor"):
            yield f"{encoding} {scheme} real", scheme, own | _REAL
        for scheme in ("pqc", "hybrid", "anchor-hybrid"):
            yield f"{encoding} mixed {scheme}", scheme, own | _MIXED | _TRACE
        for scheme in ("ecdsa", "anchor"):
            yield f"{encoding} alert {scheme}", scheme, own | _ALERT | {"rsu.x": 300}
            yield f"{encoding} pseudonyms {scheme}", scheme, own | _PSEUDONYMS
        yield f"{encoding} denms anchor-hybrid", "anchor-hybrid", own | _DENMS | _MIXED
        yield f"{encoding} exchange", "pqc", own | _EXCHANGE | {"duration": 3}
        yield f"{encoding} lossy partially-hybrid", "partially-hybrid", own | _LOSSY | _TRACE
        for kind, scheme in (("quantum", "hybrid"), ("combined", "anchor"), ("replay", "ecdsa")):
            yield f"{encoding} {kind} {scheme}", scheme, own | _ATTACK | {"attack.kind": kind}
    etsi = _FEW | {"security.encoding": "etsi"}
    for scheme in ("pqc", "partially-hybrid", "zks", "zks-bound", "anchor-hybrid"):
        yield f"etsi {scheme} real", scheme, etsi | _REAL
    for scheme in ("partially-hybrid", "zks", "tesla", "anchor", "adaptive"):
        yield f"etsi mixed {scheme}", scheme, etsi | _MIXED
    yield "etsi lossy anchor", "anchor", etsi | _LOSSY | {"duration": 3}
    yield "etsi unsigned exchange", "none", etsi | _EXCHANGE
    yield "etsi cpms", "hybrid", etsi | {"protocol.cpm_rate": 3}
    for kind, scheme in (
        *(("quantum", scheme) for scheme in ("ecdsa", "zks", "tesla", "anchor-hybrid")),
        ("flood", "ecdsa"),
        ("mint", "pqc"),
        ("poison", "partially-hybrid"),
        ("insider", "hybrid"),
        ("impostor", "tesla"),
    ):
        yield f"etsi {kind} {scheme}", scheme, etsi | _ATTACK | {"attack.kind": kind}


def _sidelink_cases():
    for preset in ("lte-v2x", "j3161", "nr-v2x"):
        for scheme in ("ecdsa", "pqc", "anchor"):
            yield f"{preset} {scheme}", scheme, _FEW | {"radio.preset": preset}
    lte = _FEW | {"radio.preset": "lte-v2x"}
    yield "lte-v2x mixed etsi", "hybrid", lte | _MIXED | {"security.encoding": "etsi"}
    yield "lte-v2x unsegmented", "pqc", lte | {"sidelink.segmentation": False}
    yield "lte-v2x alert", "ecdsa", lte | _ALERT | {"rsu.x": 300}


def _attack_cases():
    for kind in ("mint", "timing", "poison", "insider", "impostor", "combined"):
        for scheme in ("ecdsa", "tesla", "anchor"):
            yield f"{kind} {scheme}", scheme, _ATTACK | {"attack.kind": kind}
    for kind in ("forge", "quantum", "replay", "flood"):
        yield f"{kind} anchor", "anchor", _ATTACK | {"attack.kind": kind}
    shifted = _ATTACK | {"attack.kind": "timing", "attack.clock_shift": 0.2}
    for scheme in ("tesla", "anchor"):
        yield f"timing {scheme} shifted clocks", scheme, shifted | {"attack.quantum": True}
    combined = _ATTACK | {"attack.kind": "combined", "attack.quantum": True}
    for scheme in ("pqc", "partially-hybrid", "zks", "zks-bound", "adaptive"):
        yield f"combined quantum {scheme}", scheme, combined
    yield "combined quantum mixed anchor-hybrid", "anchor-hybrid", combined | _MIXED | _TRACE
    yield "combined quantum anchor real", "anchor", combined | _REAL
    yield "quantum alert anchor", "anchor", _ATTACK | _ALERT | {"attack.kind": "quantum"}
    driving = {"attack.kind": "forge", "attack.stations": 0, "attack.share": 0.3}
    yield "forge while driving", "ecdsa", driving


def _plugin_cases():
    yield "plugin compact_ca", "compact-ca", _FEW
    yield "plugin compact_ca real", "compact-ca", _REAL
    yield "plugin compact_ca quantum", "compact-ca", _ATTACK | {"attack.kind": "quantum"}
    yield "plugin chained", "chained", _FEW
    yield "plugin chained lossy", "chained", _FEW | _LOSSY | _TRACE
    yield "plugin haetae", "pqc", _FEW | {"security.signature": "HAETAE-120"}
    yield "plugin revocation_list", "ecdsa", _FEW | {"protocol.name": "revocation", "duration": 3}
    yield "plugin false_certificates", "ecdsa", _ATTACK | {"attack.kind": "false-certificates"}


def _cases():
    """Each case's name, experiment and settings."""
    kinds = (_compact_cases, _anchor_cases, _encoding_cases, _sidelink_cases, _attack_cases)
    for cases in (*kinds, _plugin_cases):
        for name, scheme, own in cases():
            settings = _ROAD | {"security.scheme": scheme} | own
            yield name, "free-space", {k: v for k, v in settings.items() if v is not None}
    deployed = _FEW | {"seed": 1, "duration": 3, "verdict.warmup": 1}
    deployed |= {"security.backend": "modelled", "security.signature": "Falcon-512"}
    for preset in ("europe", "us"):
        for scheme in ("ecdsa", "hybrid", "tesla", "anchor", "anchor-hybrid"):
            yield f"{preset} {scheme}", preset, deployed | {"security.scheme": scheme}
        denms = {"security.scheme": "anchor", "accident.time": 1}
        yield f"{preset} denms", preset, deployed | denms
        crowd = _CROWD | _MIXED | {"security.scheme": "pqc", "security.signature": "ML-DSA-44"}
        yield f"{preset} crowd", preset, deployed | crowd


CASES = {name: (experiment, settings) for name, experiment, settings in _cases()}


def _totals(tables):
    """Named sums over a run's tables."""
    messages, operations = tables["messages"], tables["operations"]
    for (kind, honest), count in messages.groupby(["kind", "honest"]).size().items():
        yield f"{'sent' if honest else 'forged'} {kind}", count
    for part in _PARTS:
        yield f"{part} bytes", messages[f"{part}_bytes"].sum()
    for (algorithm, operation), rows in operations.groupby(["algorithm", "operation"]):
        yield f"{algorithm} {operation} charged", rows["times_charged"].sum()
    yield "seconds charged", (operations["charged_time"] * operations["times_charged"]).sum()
    for outcome in _OUTCOMES:
        yield f"pairs {outcome}", tables["delivery"][outcome].sum()
    counted = {"exchanges": "kind", "events": "event", "observations": "chosen"}
    for table, column in (counted | {"receptions": "outcome"}).items():
        for value, count in sorted(tables[table][column].value_counts().items()):
            yield f"{table} {value}", count


def measure(name, folder):
    """A case's measures by name. Of the rounded ones, those that are zero are left out."""
    experiment, settings = CASES[name]
    plugins = [EXAMPLES / f"{name.split()[1]}.py"] if name.startswith("plugin ") else []
    pqv2x.run(experiment, settings, out=folder, plugins=plugins, report=False, progress=False)
    tables = pqv2x.load(folder)
    (row,) = tables["runs"].to_dict("records")
    row = {key: value for key, value in row.items() if value == value}
    rounded = [*((key, row.get(key)) for key in ROUNDED), *_totals(tables)]
    exact = {key: row[key] for key in EXACT if key in row}
    return exact | {key: json.loads(f"{value:.9g}") for key, value in rounded if value}


def recorded():
    return json.loads(RECORD.read_text())


def moved(old, new):
    """A line for each measure that differs."""
    return [
        f"{key}: was {old.get(key, 'none')}, is {new.get(key, 'none')}"
        for key in old | new
        if old.get(key) != new.get(key)
    ]


def main():
    parser = argparse.ArgumentParser(description="Record the cases' results, or check them.")
    parser.add_argument("--check", action="store_true", help="compare, and record nothing")
    parser.add_argument("pattern", nargs="?", default="", help="only the cases that match")
    arguments = parser.parse_args()
    names = [name for name in CASES if re.search(arguments.pattern, name)]
    if not names:
        parser.error(f"no case matches {arguments.pattern!r}")
    results, different = recorded(), 0
    for name in names:
        # Most cases name a signature that their scheme ignores, and would each warn of it.
        with tempfile.TemporaryDirectory() as folder, redirect_stderr(io.StringIO()):
            try:
                measures = measure(name, folder)
            except (pqv2x.InputError, pqv2x.RunError) as error:
                if not arguments.check:
                    raise
                lines = [f"failed: {error}"]
            else:
                lines = moved(results.get(name, {}), measures)
                results[name] = measures
        if lines:
            different += 1
            print(name, *lines, sep="\n    ", flush=True)
    print(f"{different} of {len(names)} cases moved.")
    if arguments.check:
        return 1 if different else 0
    rows = [f"{json.dumps(name)}: {json.dumps(results[name])}" for name in CASES if name in results]
    RECORD.write_text("{\n" + ",\n".join(rows) + "\n}\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
