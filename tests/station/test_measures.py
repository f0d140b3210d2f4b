"""Two stations on a channel whose losses the test chooses, against values worked out by hand."""

from random import Random

import numpy as np
import pytest
from fleet_support import highway
from two_stations import MS, TwoStations


def test_every_other_message_lost():
    outcome = TwoStations(lambda send, number: number % 2).run(22.25)
    assert outcome["verified_pdr"] == 0.5
    assert outcome["gap_p95"] == pytest.approx(0.2, rel=0.01)
    # Each arrives 1.1 ms old, and is the newest for 200 ms.
    assert outcome["information_age"] == pytest.approx(0.0011 + 0.1)
    assert outcome["awareness"] == 1
    assert outcome["message_rate"] == pytest.approx(10, abs=0.05)
    samples = outcome["samples"].query("3 < time <= 22")
    assert (set(samples.offered), set(samples.verified)) == ({10}, {5})


def test_one_message_in_twenty_arrives():
    outcome = TwoStations(lambda send, number: number % 20).run(22.25)
    assert outcome["gap_p95"] == pytest.approx(2, rel=0.01)
    assert outcome["information_age"] == pytest.approx(0.0011 + 1)
    assert outcome["awareness"] == pytest.approx((1 - 0.0011) / 2)


def test_independent_losses():
    lost, rng = 0.7, Random(1)
    outcome = TwoStations(lambda *_: rng.random() < lost).run(200)
    assert outcome["awareness"] == pytest.approx(1 - lost**10, abs=0.015)
    assert outcome["information_age"] == pytest.approx(0.1 * (0.5 + lost / (1 - lost)), rel=0.07)
    assert outcome["gap_p95"] == pytest.approx(0.9, rel=0.01)  # 0.7 ** 9 is the first under 5%


def test_a_fleet_that_is_nearly_silent_delivers_all_and_knows_little():
    outcome = TwoStations(protocol={"rate": 0.25}).run(44.25, warmup=4)
    assert outcome["verified_pdr"] == 1
    assert outcome["awareness"] == pytest.approx((1 - 0.0011) / 4)


def test_the_first_verified_message_is_timed_from_entering_range():
    def lost(send, number):
        return send.station == 1 or send.time_ns < 5500 * MS

    outcome = TwoStations(lost, apart_m=lambda s: 900 if s < 5 else 100).run(10)
    made_s = outcome["messages"].query("station == 0 and time >= 5.4999").time.min()
    assert outcome["first_verified_p50"] == pytest.approx(made_s + 0.0011 - 5, rel=0.01)
    assert outcome["never_verified_share"] == 0.5
    aware_s = 9.75 - (made_s + 0.0011)
    assert outcome["awareness"] == pytest.approx(aware_s / (2 * 4.75))


def test_pairs_that_met_in_the_warm_up_are_no_encounters():
    outcome = TwoStations().run(10)
    assert (outcome["first_verified_p50"], outcome["never_verified_share"]) == (None, None)


def test_the_hardware_unit_has_a_load_of_its_own():
    outcome = highway("ecdsa", device={"profile": "cohda-mk6c-hw-ecdsa"}, verdict={"warmup": 0})
    checks = outcome["operations"].query("operation == 'verify'")
    station_s = np.sum(outcome["stations"].left - outcome["stations"].joined)
    busy_s = np.sum(checks.charged_time * checks.times_charged)
    assert outcome["accelerator_load"] == pytest.approx(busy_s / station_s)
    assert highway("ecdsa")["accelerator_load"] is None
