import json
import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pqv2x.analysis import analyse
from pqv2x.analysis.crossing import Rule, Status, crossing
from pqv2x.analysis.losses import Cause
from pqv2x.analysis.measures import VERIFIED
from pqv2x.analysis.statistics import over_seeds
from report_folders import codes, losing, untracked, write_folder
from scipy import stats


def at(vehicles, seed=1, **settings):
    return {"traffic.vehicles": vehicles, "seed": seed} | settings


def verdicts(tmp_path, runs, measure="verified_pdr"):
    found = analyse(write_folder(tmp_path / "out", runs)).capacities
    return [each for each in found if each.measure == measure]


def test_capacity_lies_between_the_last_density_that_met_and_the_first_that_missed(tmp_path):
    losses = {200: 0.5, 50: 0.01, 100: 0.05, 150: 0.25}
    [verdict] = verdicts(tmp_path, [losing(at(n), on_air=loss) for n, loss in losses.items()])
    assert verdict.status == "interpolated"
    assert verdict.vehicles.value == pytest.approx(112.5)
    assert verdict.per_km.value == pytest.approx(56.25)
    assert verdict.neighbours.value == pytest.approx(33.75)
    assert (verdict.last_met, verdict.first_missed) == (100, 150)
    assert math.isnan(verdict.vehicles.low)
    assert not verdict.has_interval


def test_the_target_is_the_runs_own(tmp_path):
    lenient = {"verdict.target": 0.8}
    runs = [losing(at(n, **lenient), on_air=loss) for n, loss in ((100, 0.1), (200, 0.3))]
    assert verdicts(tmp_path, runs)[0].vehicles.value == pytest.approx(150)


@pytest.mark.parametrize(
    ("loss", "bound", "cause"),
    [(0.02, (Status.AT_LEAST, 100), None), (0.4, (Status.BELOW, 50), Cause.CHANNEL)],
)
def test_a_capacity_outside_the_densities_tried_is_only_a_bound(tmp_path, loss, bound, cause):
    runs = [losing(at(n, seed), on_air=loss) for n in (50, 100) for seed in (1, 2)]
    [verdict] = verdicts(tmp_path, runs)
    assert (verdict.status, verdict.vehicles.value) == bound and not verdict.has_interval
    assert verdict.gave_out_first == cause


def test_the_interval_is_where_the_band_over_seeds_crosses_the_target(tmp_path):
    runs = [
        losing(at(n, seed), on_air=loss + 0.01 * (seed - 2))
        for n, loss in ((100, 0.05), (200, 0.15))
        for seed in (1, 2, 3)
    ]
    [verdict] = verdicts(tmp_path, runs)
    margin = stats.t.ppf(0.975, 2) * 0.01 / math.sqrt(3) / 0.001  # 0.001 is lost a vehicle
    assert verdict.vehicles.low == pytest.approx(150 - margin)
    assert verdict.vehicles.high == pytest.approx(150 + margin)


def test_an_interval_that_leaves_the_densities_tried_is_open(tmp_path):
    runs = [
        losing(at(n, seed), on_air=loss + 0.03 * (seed - 2))
        for n, loss in ((100, 0.05), (200, 0.15))
        for seed in (1, 2, 3)
    ]
    [verdict] = verdicts(tmp_path, runs)
    assert verdict.has_interval and verdict.vehicles.value == pytest.approx(150)
    assert math.isnan(verdict.vehicles.low) and math.isnan(verdict.vehicles.high)


def test_the_interval_covers_the_true_capacity_at_least_nineteen_times_in_twenty():
    rng, densities, studies, seeds = np.random.default_rng(1), np.arange(40.0, 201, 40), 1000, 5
    index = pd.MultiIndex.from_product([range(studies), densities, range(seeds)])
    runs = index.to_frame(index=False, name=["study", "density", "seed"])
    runs["verified_pdr"] = 1 - runs["density"] / 1000 + rng.normal(0, 0.01, len(runs))
    bands = over_seeds(runs, [VERIFIED], ["study", "density"])
    low, high = (
        np.array(
            [
                crossing(densities, edge, 0.9, Rule.FIRST_MISS).level
                for edge in bands[end].to_numpy().reshape(studies, -1)
            ]
        )
        for end in ("low", "high")
    )
    assert np.mean((low <= 100) & (high >= 100)) >= 0.95
    assert np.median(high - low) < 30


@given(st.lists(st.floats(0, 1), min_size=1, max_size=8), st.floats(0.01, 1), st.floats(0, 0.5))
def test_better_delivery_never_lowers_capacity(delivery, target, gain):
    densities = 10.0 * np.arange(1, len(delivery) + 1)
    worse = crossing(densities, np.array(delivery), target, Rule.FIRST_MISS)
    better = crossing(densities, np.array(delivery) + gain, target, Rule.FIRST_MISS)
    assert densities[0] <= worse.level <= better.level + 1e-9 <= densities[-1] + 1e-9
    assert (worse.status == Status.BELOW) == (delivery[0] < target)


def test_the_tracked_share_is_judged_with_its_speed_rate_and_cause(tmp_path):
    runs = [
        untracked(at(200), 30, 8, channel=0.03),
        untracked(at(400), 20, 4, channel=0.02, withheld=0.05),
    ]
    verdict, quantum_safe = analyse(write_folder(tmp_path / "out", runs)).capacities
    assert (verdict.measure, quantum_safe.status) == ("tracked_share", Status.NEVER)
    found = verdict.vehicles.value, verdict.mean_speed, verdict.message_rate
    assert found == pytest.approx((300, 25, 6))
    assert verdict.gave_out_first == Cause.RATE
    assert verdict.losses == pytest.approx({Cause.RATE: 0.05, Cause.CHANNEL: 0.02})


@pytest.mark.parametrize(
    ("asked", "made_hz", "cause"),
    [(1, 1, Cause.RATE), (10, 4, Cause.WITHHELD), ("etsi", 4, Cause.WITHHELD)],
)
def test_congestion_control_is_blamed_only_if_it_slowed_the_rate(tmp_path, asked, made_hz, cause):
    gated = {"radio.congestion_control": "reactive", "protocol.rate": asked}
    runs = [
        untracked(at(200, **gated), rate=made_hz, channel=0.03),
        untracked(at(400, **gated), rate=made_hz, withheld=0.2),
    ]
    [verdict] = verdicts(tmp_path, runs, "tracked_share")
    assert verdict.gave_out_first == cause


@pytest.mark.parametrize(
    ("first_loss", "status", "vehicles", "missed"),
    [(0.05, Status.INTERPOLATED, 150, [200, 400]), (0.2, Status.BELOW, 100, [100, 200, 400])],
)
def test_a_jam_that_meets_the_target_does_not_hide_the_misses_before_it(
    tmp_path, first_loss, status, vehicles, missed
):
    losses = {100: first_loss, 200: 0.15, 400: 0.2, 1400: 0.01}
    [verdict] = verdicts(tmp_path, [losing(at(n), on_air=loss) for n, loss in losses.items()])
    assert (verdict.status, verdict.vehicles.value) == (status, pytest.approx(vehicles))
    assert (verdict.missed, verdict.met_again) == (missed, [1400])
    assert "met-again" in codes(verdict)


def test_an_old_folder_keeps_its_verdict_past_a_dip(tmp_path):
    losses = {10: 0.2, 50: 0.05, 100: 0.15}
    folder = write_folder(tmp_path, [losing(at(n), on_air=loss) for n, loss in losses.items()])
    manifest = json.loads((folder / "manifest.json").read_text())
    del manifest["paper"]
    (folder / "manifest.json").write_text(json.dumps(manifest))
    verdict = analyse(folder).capacities[0]
    assert verdict.vehicles.value == pytest.approx(75)
    assert [(n.code, n.values) for n in verdict.notices] == [("also-missed", {"densities": [10]})]


@pytest.mark.parametrize(
    ("dense", "cause"),
    [
        ({"on_air": 0.3}, "channel"),
        ({"access": 0.3}, "channel"),
        ({"on_air": 0.3, "clear": (1000, 720)}, "radio range"),
        ({"sender": 0.3, "on_air": 0.1}, "sender's processor"),
        ({"receiver": 0.3, "on_air": 0.1}, "receiver's processor"),
        ({"certificate": 0.3}, "missing certificates"),
        ({"check": 0.3}, "rejected or unreadable messages"),
    ],
)
def test_what_gave_out_first(tmp_path, dense, cause):
    runs = [losing(at(50), on_air=0.01), losing(at(100), **dense), losing(at(200), receiver=0.9)]
    assert verdicts(tmp_path, runs)[0].gave_out_first == cause


def test_a_steady_loss_is_not_blamed_for_what_density_did(tmp_path):
    runs = [losing(at(n), (1000, 920), on_air=loss) for n, loss in ((50, 0.085), (100, 0.12))]
    [verdict] = verdicts(tmp_path, runs)
    assert verdict.gave_out_first == "channel"
    assert verdict.losses == pytest.approx({Cause.RANGE: 0.08, Cause.CHANNEL: 0.04})


def test_a_few_clear_messages_do_not_outweigh_many_at_a_lower_density(tmp_path):
    runs = [losing(at(50), (5000, 5000), on_air=0.01), losing(at(100), (4, 0), on_air=0.4)]
    assert verdicts(tmp_path, runs)[0].gave_out_first == "channel"


def test_too_few_clear_messages_leave_the_cause_open(tmp_path):
    runs = [losing(at(n), (4, 0), on_air=0.4) for n in (50, 100)]
    assert verdicts(tmp_path, runs)[0].gave_out_first == "channel or radio range"


def test_quantum_safe_capacity_follows_confirmed_delivery(tmp_path):
    tesla = {"security.scheme": "tesla"}
    runs = [losing(at(n), on_air=0.01) for n in (50, 100)]
    runs += [losing(at(n, **tesla), confirmed=share) for n, share in ((50, 0.95), (100, 0.7))]
    classical, late = verdicts(tmp_path, runs, "confirmed_pdr")
    assert classical.status == Status.NEVER
    assert late.vehicles.value == pytest.approx(60)
    assert late.gave_out_first == "late or missing confirmation"


def test_a_wait_at_the_gate_is_blamed_on_congestion_control_and_only_where_it_loses(tmp_path):
    gated = {"security.scheme": "pqc", "radio.congestion_control": "reactive"}
    runs = [
        losing(at(50, **gated), confirmed=0.95, access=0.2, on_air=0.05),
        losing(at(100, **gated), confirmed=0.8, access=0.3, on_air=0.15),
    ]
    verified, confirmed = analyse(write_folder(tmp_path / "out", runs)).capacities
    assert verified.losses == pytest.approx({Cause.WITHHELD: 0.2, Cause.CHANNEL: 0.05})
    assert confirmed.losses == pytest.approx({Cause.CHANNEL: 0.15, Cause.WITHHELD: 0.05})


def test_another_swept_setting_gets_its_own_verdict(tmp_path):
    runs = [
        losing(at(n, **{"device.cores": cores}), receiver=n / (500 * cores))
        for cores in (1, 2)
        for n in (20, 200)
    ]
    found = {row.series.conditions: row.vehicles.value for row in verdicts(tmp_path, runs)}
    assert found == pytest.approx(
        {"highway, default, device.cores=1": 50, "highway, default, device.cores=2": 100}
    )


def test_a_duration_that_follows_density_stays_in_the_series_and_is_named(tmp_path):
    runs = [losing(at(50, duration=10.0)), losing(at(100, duration=5.0), on_air=0.2)]
    [verdict] = verdicts(tmp_path, runs)
    assert verdict.vehicles.value == pytest.approx(75)
    assert [notice.values for notice in verdict.notices] == [{"keys": ["duration"]}]


def test_a_duration_swept_on_its_own_splits_the_series(tmp_path):
    runs = [losing(at(n, duration=duration)) for n in (50, 100) for duration in (5.0, 10.0)]
    assert [row.densities_tried for row in verdicts(tmp_path, runs)] == [2, 2]


def test_a_users_own_city_gets_its_density_from_the_time_of_day(tmp_path):
    runs = []
    for begin, vehicles, loss in ((60.0, 100, 0.0), (120.0, 300, 0.2)):
        city = {"scenario": "/maps/city.sumocfg", "traffic.length": None, "traffic.begin": begin}
        runs.append(losing(at(None, **city), on_air=loss))
        runs[-1].summary["vehicles"] = vehicles
    [verdict] = verdicts(tmp_path, runs)
    assert verdict.series.conditions == "city.sumocfg, default"
    assert verdict.vehicles.value == pytest.approx(200)
    assert math.isnan(verdict.per_km.value)


@pytest.mark.parametrize(("dense", "vehicles", "rough"), [(140, 59, True), (60, 51, False)])
def test_a_cliff_in_a_wide_gap_is_marked_as_rough(tmp_path, dense, vehicles, rough):
    [verdict] = verdicts(tmp_path, [losing(at(50)), losing(at(dense), receiver=1.0)])
    assert (verdict.vehicles.value, verdict.rough) == (pytest.approx(vehicles), rough)
    assert ("rough" in codes(verdict)) == rough


@pytest.mark.parametrize(("second", "leaders"), [(100.4, 2), (99.4, 1)])
def test_a_tie_is_found_from_the_capacities_and_not_from_how_they_round(tmp_path, second, leaders):
    runs = [
        losing(at(n, **{"security.scheme": scheme}), on_air=0.1 + (n - capacity) / 1000)
        for scheme, capacity in (("ecdsa", 100.6), ("pqc", second), ("none", 140))
        for n in (50, 150)
    ]
    [standings] = analyse(write_folder(tmp_path / "out", runs)).standings
    schemes = [each.series.settings["security.scheme"] for each in standings.leaders]
    assert schemes == ["ecdsa", "pqc"][:leaders]


def test_quantum_safe_capacity_is_a_share_of_what_ecdsa_carries(tmp_path):
    runs = [losing(at(n), on_air=n / 1000) for n in (50, 150)]
    tesla = {"security.scheme": "tesla"}
    runs += [losing(at(n, **tesla), confirmed=1 - n / 750) for n in (50, 150)]
    [standings] = analyse(write_folder(tmp_path / "out", runs)).standings
    assert standings.share_of_ecdsa == pytest.approx(0.75)
