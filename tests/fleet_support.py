"""Runs the fleet in process, on real SUMO and the embedded radio, with its insides in reach."""

import tempfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from pqv2x import station, traffic
from pqv2x._native import Conduit
from pqv2x.device import load_profile
from pqv2x.engines.embedded.loop import simulate
from pqv2x.settings import RunSettings
from pqv2x.tables import TABLES, TableSink


class MemorySink(TableSink):
    def __init__(self):
        self.rows = defaultdict(list)

    def write(self, table, rows):
        self.rows[table].extend(rows)


class Outcome(NamedTuple):
    summary: dict
    sink: MemorySink
    fleet: station.Fleet

    def __getitem__(self, name):
        """A table, or a column of the summary."""
        if name not in TABLES:
            return self.summary[name]
        return pd.DataFrame(self.sink.rows[name], columns=[c.name for c in TABLES[name].columns])

    def application(self, kind):
        return next(each for each in self.fleet.applications if isinstance(each, kind))


def run(window_ns=None, **settings):
    resolved = traffic.resolve(RunSettings(**settings))
    station.check(resolved)
    sink = MemorySink()
    conduit = Conduit()
    fleet = station.Fleet(resolved, load_profile(resolved.device.profile), sink, conduit)
    with tempfile.TemporaryDirectory() as folder:
        scenario = traffic.prepare(resolved, Path(folder))
        with traffic.open_traffic(resolved, scenario) as cars:
            simulate(resolved, scenario.buildings, cars, fleet, lambda _: None, window_ns, conduit)
    return Outcome(fleet.finish(resolved.duration_ns), sink, fleet)


def highway(scheme, vehicles=6, length=200, duration=2, protocol=(), security=(), **settings):
    """A short stretch, on which every vehicle hears every other."""
    return run(
        scenario="highway",
        duration=duration,
        traffic={"vehicles": vehicles, "length": length},
        protocol={"name": "awareness", **dict(protocol)},
        security={"scheme": scheme, "signature": "Falcon-512", **dict(security)},
        **{"radio": {"preset": "etsi"}, **settings},
    )
