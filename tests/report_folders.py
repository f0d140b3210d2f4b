"""Result folders with made-up numbers, so that a test knows what the analysis must find."""

from dataclasses import dataclass, field

import msgspec
import numpy as np
from pqv2x.analysis.today import CompareRecord, Design, Level, PairRecord, Stop
from pqv2x.results.folder import ResultFolder
from pqv2x.results.maps import StoredMap
from pqv2x.results.parquet import ParquetSink
from pqv2x.results.record import RunRecord, dotted
from pqv2x.settings import RunSettings
from pqv2x.tables import OUTCOMES, SUMMARY_COLUMNS, TABLES, UNTRACKED_CAUSES

_ROAD = StoredMap([np.array([[0.0, y], [2000, y]]) for y in (0, 4, 8)], [], (0, 0, 2000, 8))
_AWARENESS = {
    "scenario": "highway",
    "protocol.name": "awareness",
    "security.scheme": "ecdsa",
    "traffic.vehicles": 50,
    "traffic.length": 2000.0,
    "verdict.measure": "delivery",
    "verdict.target": 0.9,
}


@dataclass
class MadeUpRun:
    """An awareness run on the highway, but for what `settings` and `summary` say.

    `tables` gives rows as dicts; a column that is left out is zero.
    """

    settings: dict = field(default_factory=dict)
    summary: dict = field(default_factory=dict)
    tables: dict = field(default_factory=dict)
    notes: list = field(default_factory=list)
    obstacles: int = 0


def losing(settings, clear=(1000, 1000), confirmed=0.0, **shares):
    """A run that loses these shares of its pairs, such as `on_air=0.2`, and verifies the rest.

    `clear` is the pairs offered and received by messages that had the air to themselves.
    """
    summary = {f"{o.name}_share": shares.get(o.name.removeprefix("failed_"), 0) for o in OUTCOMES}
    before_receiver = sum(shares.get(name, 0) for name in ("sender", "access", "on_air"))
    summary |= {
        "verified_pdr": 1 - sum(shares.values()),
        "pdr": 1 - before_receiver,
        "confirmed_pdr": confirmed,
    }
    band = {"receivers": "pqc", "offered": 1000, "clear_offered": clear[0]}
    return MadeUpRun(settings, summary, {"delivery": [band | {"clear_received": clear[1]}]})


def untracked(settings, speed=30.0, rate=10.0, **shares):
    """A run judged by the tracked share, which loses these shares, such as `withheld=0.2`."""
    run = losing({"verdict.measure": "tracked", "verdict.target": 0.95} | settings, on_air=0.1)
    run.summary |= {f"untracked_{c.name}_share": shares.get(c.name, 0) for c in UNTRACKED_CAUSES}
    run.summary |= {"tracked_share": 1 - sum(shares.values()), "tracked_share_quantum_safe": 0.0}
    run.summary |= {"mean_speed": speed, "message_rate": rate}
    return run


def handshakes(kem, reply, latencies, crypto, completed=3):
    settings = {"scenario": "urban", "protocol.name": "key-exchange", "security.scheme": "none"}
    rows = [
        {"kind": "handshake", "latency": latency, "crypto": crypto, "airtime": latency - crypto}
        for latency in latencies
    ]
    summary = {
        "latency": sum(latencies) / len(latencies),
        "latency_p50": latencies[1],
        "latency_crypto": crypto,
        "handshakes_possible": 4,
        "handshakes_completed": completed,
    }
    tables = {"exchanges": [*rows, {"kind": "sealed-alert", "latency": 50.0}]}
    return MadeUpRun(settings | {"security.kem": kem, "protocol.reply": reply}, summary, tables)


def key_exchanges():
    return [
        handshakes("ML-KEM-512", "immediate", [0.001, 0.002, 8.997], 0.0002),
        handshakes("ML-KEM-1024", "immediate", [0.003, 0.004, 9.0], 0.0002),
        handshakes("ECDH-P256", "immediate", [0.0005, 0.0005, 9.0], 0.0003),
        *(
            handshakes(kem, "random", [0.1, 0.2, 0.45], 0.0002, completed=4)
            for kem in ("ML-KEM-512", "ML-KEM-1024", "ECDH-P256")
        ),
    ]


def codes(holder):
    return [notice.code for notice in holder.notices]


def write_folder(path, runs, failed=None, experiment="made-up", **manifest):
    names = [f"run{number}" for number in range(len(runs))]
    failed = failed or {}
    with ResultFolder.claim(path) as folder:
        folder.begin([*names, *failed], {"experiment": experiment, "paper": None} | manifest)
        folder.ensure_map("road", lambda: _ROAD)
        for name, run in zip(names, runs, strict=True):
            with ParquetSink(folder.draft(name), name) as sink:
                for table, rows in run.tables.items():
                    columns = TABLES[table].columns
                    sink.write(table, [[r.get(c.name, c.type()) for c in columns] for r in rows])
            settings = dotted(RunSettings(duration=10)) | _AWARENESS | run.settings
            vehicles = settings["traffic.vehicles"] or 0
            summary = dict.fromkeys(column.name for column in SUMMARY_COLUMNS) | {
                "security_label": "classical only",
                "quantum_claim": "nothing",
                "vehicles": vehicles,
                "neighbours": 0.3 * vehicles,
            }
            summary |= run.summary
            folder.store(RunRecord(name, settings, summary, run.obstacles, run.notes, "road"))
        folder.publish(failed)
    return path


def write_search(path, over, *series):
    """Each of `series` is its runs, and what else the manifest says of it."""
    runs, described = [], []
    for own, more in series:
        names = [f"run{len(runs) + number}" for number in range(len(own))]
        given = {"duration": 10, "verdict.warmup": None, over: dotted(RunSettings())[over]}
        described.append({"runs": names, "given": given, "notices": {}} | more)
        runs += own
    search = {"over": over, "width": 0.15, "simulated_s": 10 * len(runs), "series": described}
    return write_folder(path, runs, search=search)


STATES = {"free": (82, 30.0), "busy": (194, 30.0), "full": (336, 22.5), "slow": (500, 13.3)}
STATES |= {"jam": (876, 5.0)}


def fading(settings, tracked, **summary):
    """A run whose pairs spend equal times in each band to 300 m, and are lost only in the last six.

    So within 150 m it tracks all, and within 200 m it loses half of what it does within 300 m.
    """
    run = untracked(settings, channel=1 - tracked)
    is_safe = run.settings.get("security.scheme", "ecdsa") != "ecdsa"
    bands = [(25.0 * band, 1 if band < 6 else max(2 * tracked - 1, 0)) for band in range(12)]
    run.tables["delivery"] = [
        run.tables["delivery"][0]
        | {"distance": distance, "received": round(1000 * share), "verified": round(900 * share)}
        | {"pair_time": 1.0, "tracked_time": share, "tracked_time_quantum_safe": share * is_safe}
        for distance, share in bands
    ]
    run.summary |= {"tracked_share_quantum_safe": tracked * is_safe} | summary
    run.summary |= {"untracked_channel_share_quantum_safe": 1 - tracked}
    run.summary["quantum_claim"] = "accepted" if is_safe else "nothing"
    return run


def write_comparison(path, tracked, seeds=3, **manifest):
    """`tracked` has each design's share in the first few `STATES`, today's first. A design is its
    scheme, its signature and its CA's."""
    runs, designs, pairs = [], [], []
    for number, ((scheme, signature, authority), shares) in enumerate(tracked.items()):
        standings = {scheme: "made up"}
        flags = number > 0, number == 0, scheme == "stride"
        designs.append(Design(scheme, signature, authority, {}, [], standings, *flags))
        for place, (state, (vehicles, speed)) in enumerate(STATES.items()):
            if place == len(next(iter(tracked.values()))):
                break
            first = len(runs)
            for seed in range(seeds if place < len(shares) else 0):
                settings = {"security.scheme": scheme, "security.signature": signature}
                settings |= {"security.ca_signature": authority, "seed": seed}
                settings |= {"traffic.state": state, "traffic.vehicles": vehicles}
                settings |= {"security.backend": "modelled"}
                costs = {"message_bytes": 300.0 * (1 + number), "cbr": 0.05 * (1 + number + place)}
                costs |= {"warned_share": 0.99, "warned_share_quantum_safe": 0.99 * (number > 0)}
                share = shares[place] + 0.0005 * (seed - 1) * (number + 1)
                runs.append(fading(settings, share, mean_speed=speed, processor_load=0.2, **costs))
            own = [f"run{each}" for each in range(first, len(runs))]
            todays = [f"run{place * seeds + seed}" for seed in range(len(own))]
            stop = Stop.SETTLED if own else Stop.SKIPPED
            level = Level("traffic.state", state)
            pairs.append(PairRecord(number, {}, level, "", own, todays, stop))
    record = CompareRecord([seeds], designs, pairs, [], {}, {})
    return write_folder(path, runs, compare=msgspec.to_builtins(record), **manifest)
