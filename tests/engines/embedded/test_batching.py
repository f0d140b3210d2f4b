"""With the real fleet, a run is the same however its events are split between calls."""

import pytest
from fleet_support import MemorySink, run
from pqv2x import traffic
from pqv2x.device import load_profile
from pqv2x.engines.embedded.simulation import Simulation
from pqv2x.engines.embedded.world import ReadAhead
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
    "segments and repeats on a sidelink, under rate control": CROWD
    | {
        "duration": 2.5,
        "traffic": {"vehicles": 45, "length": 100},
        "protocol": {"name": "awareness", "payload": 2500},
        "security": {"scheme": "none"},
        "radio": {"preset": "j3161", "shadowing_db": 3, "shadowing_hold": 0.3},
    },
    "handshakes on NR": CROWD
    | {"protocol": {"name": "key-exchange"}, "radio": {"preset": "nr-v2x"}},
    "a burst of replies": CROWD | {"protocol": {"name": "key-exchange", "reply": "immediate"}},
    "an alert and its lane changes": CROWD | {"duration": 3, "accident": [{"time": 0.5}]},
}


@pytest.mark.parametrize("name", RUNS)
def test_where_a_run_pauses_changes_nothing(name):
    # The shorter step is under the stack latency, so it splits what an engine may gather.
    settings = RUNS[name] | {"device": {"profile": "cortex-a53"}}
    whole, *stepped = (run(step_ns, **settings) for step_ns in (None, 33_333_333, 37_000))
    assert whole["frames_received"] > 0
    for outcome in stepped:
        assert outcome.summary == whole.summary
        for table in ("messages", "delivery", "latencies", "samples"):
            assert outcome.sink.rows[table] == whole.sink.rows[table] != []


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
            simulation = Simulation(settings, scenario.buildings, wrap(cars), fleet, lambda _: None)
            simulation.run_until(settings.duration_ns)
            next_updates_ns.append(cars.step()[-1].time_ns)
    assert next_updates_ns[0] == next_updates_ns[1]
