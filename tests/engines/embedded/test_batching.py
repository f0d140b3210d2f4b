"""With the real fleet, a run is the same however its events are split between calls, or carried."""

import pytest
from fleet_support import MemorySink
from pqv2x import traffic
from pqv2x.device import load_profile
from pqv2x.engines import embedded
from pqv2x.engines.embedded.loop import simulate
from pqv2x.engines.embedded.read_ahead import ReadAhead
from pqv2x.engines.options import EngineOptions
from pqv2x.settings import RunSettings
from pqv2x.station import Fleet

CROWD = {"scenario": "highway", "duration": 1.5, "traffic": {"vehicles": 30}}
RUNS = {
    "signed beacons on a full, fading channel": CROWD
    | {
        "protocol": {"name": "awareness", "payload": 2500},
        "security": {"scheme": "ecdsa"},
        "radio": {"preset": "etsi", "fading": "nakagami"},
    },
    "beacons confirmed later, whose receptions are held back": CROWD
    | {
        "protocol": {"name": "awareness"},
        "security": {"scheme": "tesla", "backend": "modelled", "pqc_share": 0.7},
    },
    "plain beacons, whose receptions are held back": CROWD
    | {"protocol": {"name": "awareness"}, "security": {"scheme": "none"}},
    "plain beacons that fill their queues, so that timers cannot run ahead": CROWD
    | {
        "protocol": {"name": "awareness", "payload": 3000, "rate": 50},
        "security": {"scheme": "none"},
        "radio": {"queue_frames": 5},
    },
    "plain beacons under congestion control, with CPMs too long to send": CROWD
    | {
        "protocol": {"name": "awareness", "rate": "etsi", "cpm_rate": 2, "cpm_payload": 60_000},
        "security": {"scheme": "none", "max_age": 0.05},
        "radio": {"congestion_control": "adaptive"},
    },
    "a burst of replies": CROWD | {"protocol": {"name": "key-exchange", "reply": "immediate"}},
    "an alert and its lane changes": CROWD | {"duration": 3, "accident": [{"time": 0.5}]},
}


@pytest.mark.parametrize("name", RUNS)
def test_the_gathering_window_changes_nothing(name, tmp_path):
    settings = traffic.resolve(RunSettings.model_validate(RUNS[name]))
    scenario = traffic.prepare(settings, tmp_path)
    profile, sinks = load_profile("cortex-a53"), [MemorySink()]
    # As the engine runs it: the longest window, a conduit, and traffic stepped ahead if it may be.
    options = EngineOptions(tmp_path)
    summaries = [embedded.run(settings, profile, scenario, sinks[0], lambda _: None, options)]
    for window_ns in (37_000, 0):
        sinks.append(MemorySink())
        fleet = Fleet(settings, profile, sinks[-1])
        with traffic.open_traffic(settings, scenario) as cars:
            simulate(settings, scenario.buildings, cars, fleet, lambda _: None, window_ns)
        summaries.append(fleet.finish(settings.duration_ns))
    assert summaries[0]["frames_received"] > 0
    assert summaries[0] == summaries[1] == summaries[2]
    for table in ("messages", "delivery", "latencies", "samples"):
        assert sinks[0].rows[table] == sinks[1].rows[table] == sinks[2].rows[table] != []


@pytest.mark.parametrize("duration", [0.2, 0.25, 5.1, 5.2])
def test_traffic_stepped_ahead_ends_where_it_would_have(duration, tmp_path):
    beacons = {"protocol": {"name": "awareness"}, "security": {"scheme": "none"}}
    settings = traffic.resolve(
        RunSettings(scenario="rural", duration=duration, accident=(), **beacons)
    )
    scenario, next_updates_ns = traffic.prepare(settings, tmp_path), []
    for wrap in (lambda cars: ReadAhead(cars, settings), lambda cars: cars):
        fleet = Fleet(settings, load_profile("ideal"), MemorySink())
        with traffic.open_traffic(settings, scenario) as cars:
            simulate(settings, scenario.buildings, wrap(cars), fleet, lambda _: None)
            next_updates_ns.append(cars.step()[-1].time_ns)
    assert next_updates_ns[0] == next_updates_ns[1]
