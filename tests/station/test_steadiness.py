"""Drift in the measured window, and backlogs that grow for ever."""

import numpy as np
import pytest
from fleet_support import highway
from pqv2x.measure.channel import drift
from two_stations import MS, TwoStations

MODELLED = {"backend": "modelled"}


@pytest.mark.parametrize(
    "values",
    [
        np.linspace(0.8, 0.9, 12),
        [0.5] + [0.9] * 11,
        [0.9] * 4 + [0.7, 0.5, 0.5, 0.7] + [0.9] * 4,
    ],
)
def test_a_trend_a_start_and_a_hump_are_drift(values):
    noise = np.random.default_rng(1).normal(0, 0.005, 12)
    assert drift("delivery", values + noise, 0.03)


def test_noise_is_seldom_drift_even_with_no_tolerance():
    noise = np.random.default_rng(1).normal(size=(1000, 12))
    assert sum(drift("delivery", values, 0) is not None for values in noise) < 50


def test_a_run_says_whether_it_was_steady():
    assert TwoStations().run(6)["steady"] is True
    assert TwoStations().run(3)["steady"] is None
    outcome = TwoStations(lambda send, _: send.time_ns < 4000 * MS).run(8.25)
    assert outcome["steady"] is False
    assert "verified delivery was 0 and later 1" in outcome["warnings"]


def test_teslas_start_is_not_steady():
    def run(warmup):
        device = {"profile": "cohda-mk6c-hw-ecdsa", "cost": "SHA-256 hash", "cost_factor": 10}
        given = {"device": device, "security": MODELLED, "verdict": {"warmup": warmup}}
        return highway("tesla", 20, duration=warmup + 3, **given)

    early, late = run(1), run(4)
    assert (early["steady"], late["steady"]) == (False, True)
    assert early["verified_pdr"] < 0.8 < 0.95 < late["verified_pdr"]


def loaded(load, duration=3, **device):
    """Each of ten vehicles checks 90 messages a second, at 1438.8 µs, and signs 10, at 587.5."""
    speed = (90 * 1438.8e-6 + 10 * 587.5e-6) / load
    device = {"profile": "cortex-a53", "speed": speed, **device}
    given = {"security": MODELLED, "device": device, "verdict": {"deadline": 0.3}}
    return highway("ecdsa", 10, 100, duration, **given)


def test_a_backlog_that_grows_for_ever_is_a_miss_however_short_the_run():
    short, long = loaded(1.1), loaded(1.1, 12)
    assert short["latency_p50"] < 0.3
    assert max(short["verified_pdr"], long["verified_pdr"]) < 0.1
    assert short["failed_receiver_share"] > 0.8
    assert "backlog grew" in short["warnings"]
    assert short["steady"] is False


def test_a_busy_processor_and_a_queue_that_drops_in_time_are_no_such_backlog():
    for outcome in (loaded(0.9), loaded(1.1, queue=12)):
        assert "backlog grew" not in outcome["warnings"]
        assert outcome["verified_pdr"] > 0.6
