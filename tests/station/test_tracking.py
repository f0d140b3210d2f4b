"""The tracked share and its causes, against closed forms and a count from the trace."""

from itertools import pairwise

import numpy as np
import pytest
from fleet_support import highway, run
from pqv2x.tables import UNTRACKED_CAUSES
from straight_roads import write_abreast
from two_stations import TwoStations

ON_THE_WAY_S = 0.0011  # in TwoStations, whose vehicles stand still
MODELLED = {"backend": "modelled"}


def window_s(speed):
    return 0.3 + 4 / max(speed, 4)


def causes(outcome, ending=""):
    shares = {c.name: outcome[f"untracked_{c.name}_share{ending}"] for c in UNTRACKED_CAUSES}
    assert sum(shares.values()) == pytest.approx(1 - outcome[f"tracked_share{ending}"], abs=1e-9)
    return {name: share for name, share in shares.items() if share}


@pytest.fixture(scope="module")
def abreast(tmp_path_factory):
    """Eight vehicles side by side, by their speed."""
    folders = {speed: tmp_path_factory.mktemp("abreast") for speed in (3, 35)}
    return {speed: write_abreast(folder, [speed] * 8) for speed, folder in folders.items()}


@pytest.mark.parametrize(
    ("period_s", "chance", "delay_s", "speed", "share"),
    [
        (0.1, 0.9, 0.05, 35, 0.9996),
        (0.1, 0.6, 0.05, 35, 0.9607),
        (0.2, 0.9, 0, 35, 0.9906),
        (0.2, 0.9, 0.11, 35, 0.9469),
        (0.4, 0.9, 0.05, 35, 0.8196),
        (0.4, 0.9, 0.05, 3, 0.9991),
        (1, 0.9, 0, 3, 0.9270),
        (1, 1, 0, 35, 0.4143),
    ],
)
def test_the_closed_form(abreast, tmp_path, period_s, chance, delay_s, speed, share):
    """The radio loses each frame by chance, and the delay is the time that signing takes."""
    whole, fraction = divmod((window_s(speed) - delay_s) / period_s, 1)
    assert 1 - (1 - chance) ** whole * (1 - fraction * chance) == pytest.approx(share, abs=1e-4)
    profile = tmp_path / "unit.toml"
    profile.write_text(
        'format = 1\nname = "unit"\nideal = true\n[costs.ECDSA-P256]\n'
        f"sign = {{ mean_us = {delay_s * 1e6 + 1} }}"
    )
    outcome = run(
        scenario=abreast[speed],
        duration=2.25 + 120 * period_s,
        verdict={"warmup": 2},
        protocol={"name": "awareness", "rate": 1 / period_s},
        security={"scheme": "ecdsa", "certificate_interval": 0, **MODELLED},
        device={"profile": str(profile), "cores": 2},
        radio={"frame_error_curve": f"0:{1 - chance} 200:{1 - chance}"},
    )
    assert outcome["tracked_share"] == pytest.approx(share, abs=0.01)
    assert outcome["tracked_share_100m"] == outcome["tracked_share"]
    age_s = delay_s + period_s * (2 - chance) / (2 * chance)
    assert outcome["information_age"] == pytest.approx(age_s, rel=0.03)
    assert causes(outcome, "_quantum_safe") == {"classical": pytest.approx(1)}


def test_the_window_is_that_of_the_senders_speed(tmp_path):
    """At 1 Hz the slow vehicle is always tracked, and the fast one for 0.5 s of each second."""
    outcome = run(
        scenario=write_abreast(tmp_path, [2, 20]),
        duration=12.25,
        verdict={"warmup": 2},
        protocol={"name": "awareness", "rate": 1},
        security={"scheme": "none"},
    )
    assert outcome["tracked_share"] == pytest.approx((1 + 0.5) / 2, abs=0.001)


def test_a_slow_sender_is_blamed_for_withholding():
    outcome = TwoStations(protocol={"rate": 0.5}).run(22.25)
    assert outcome["tracked_share"] == pytest.approx((1.3 - ON_THE_WAY_S) / 2)
    assert causes(outcome) == pytest.approx({"withheld": 0.7 / 2, "access": ON_THE_WAY_S / 2})


def test_a_lost_message_is_blamed_while_it_would_have_tracked():
    """Of each 2 s, one message tracks for 1.3 s. The lost one would have covered the rest."""
    outcome = TwoStations(lambda send, number: number % 2, protocol={"rate": 1}).run(22.25)
    assert causes(outcome) == pytest.approx({"channel": (0.7 + ON_THE_WAY_S) / 2})


@pytest.mark.parametrize(
    ("cause", "scheme", "settings"),
    [
        ("waiting", "anchor", {"protocol": {"rate": 2.5}}),
        ("receiver", "ecdsa", {"device": {"speed": 0.001, "queue": 8}, "vehicles": 24}),
        (
            "certificate",
            "ecdsa",
            {
                "security": {"certificate_interval": 100, "certificate_requests": False},
                "radio": {"frame_error_curve": "0:0.3 200:0.3"},
            },
        ),
    ],
)
def test_what_gave_out(cause, scheme, settings):
    security = MODELLED | settings.get("security", {})
    settings = settings | {"security": security, "verdict": {"warmup": 2}}
    shares = causes(highway(scheme, length=1500, duration=4, **settings))
    assert max(shares, key=shares.get) == cause


def test_only_pairs_of_upgraded_vehicles_are_tracked_quantum_safe():
    outcome = run(
        scenario="highway",
        duration=2,
        traffic={"vehicles": 20, "length": 1000},
        protocol={"name": "awareness"},
        security={"scheme": "hybrid", "signature": "Falcon-512", "pqc_share": 0.5, **MODELLED},
    )
    assert 0.05 < outcome["tracked_share_quantum_safe"] < 0.5 < outcome["tracked_share"]
    shares = causes(outcome, "_quantum_safe")
    assert max(shares, key=shares.get) == "classical"


def tracked_by_sampling(outcome, speeds, outcomes, instants_s):
    """From the trace alone, for vehicles that start abreast."""
    rows = outcome["receptions"].query("kind == 'cam' and outcome in @outcomes").sort_values("done")
    by_pair = dict(list(rows.groupby(["sender", "receiver"])))
    tracked = in_range = 0
    for sender, receiver in np.argwhere(~np.eye(len(speeds), dtype=bool)):
        apart_m = (speeds[sender] - speeds[receiver]) * (instants_s - 0.1)
        near_s = instants_s[np.hypot(apart_m, 5 * (sender - receiver)) <= 150]
        in_range += len(near_s)
        if (own := by_pair.get((sender, receiver))) is not None:
            newest_s = np.append(-np.inf, np.maximum.accumulate(own.made))
            ages_s = near_s - newest_s[np.searchsorted(own.done, near_s, side="right")]
            tracked += np.sum(ages_s <= window_s(speeds[sender]))
    return tracked / in_range


def test_a_count_from_the_trace_agrees_on_a_crowded_channel(tmp_path):
    speeds = np.linspace(2, 48, 40).round(2)
    outcome = run(
        scenario=write_abreast(tmp_path, speeds),
        duration=5.25,
        verdict={"warmup": 2, "range": 150},
        protocol={"name": "awareness", "rate": 5, "payload": 2000},
        security={"scheme": "tesla", **MODELLED},
        device={"profile": "cohda-mk6c", "cores": 2},
        radio={"preset": "etsi", "frame_error_curve": "0:0.3 200:0.3"},
        output={"trace": True},
    )
    assert outcome["cbr"] > 0.5
    instants_s = np.random.default_rng(1).uniform(2, 5, 2000)
    for ending, outcomes in (("", ["accepted"]), ("_quantum_safe", ["confirmed"])):
        sampled = tracked_by_sampling(outcome, speeds, outcomes, instants_s)
        assert 0.1 < sampled < 0.97
        assert outcome[f"tracked_share{ending}"] == pytest.approx(sampled, abs=0.002)
        assert len(causes(outcome, ending)) >= 2


def test_sending_less_never_tracks_better_on_a_channel_with_room(abreast):
    outcomes = [
        run(
            scenario=abreast[35],
            duration=6.25,
            verdict={"warmup": 2},
            protocol={"name": "awareness", "rate": rate},
            security={"scheme": "pqc", "signature": "Falcon-512", **MODELLED},
            radio={"frame_error_curve": "0:0.1 200:0.1"},
        )
        for rate in (10, 5, 2.5, 2, 1)
    ]
    shares = [outcome["tracked_share_quantum_safe"] for outcome in outcomes]
    assert all(more > less for more, less in pairwise(shares))
    assert shares[0] > 0.99
    assert shares[-1] < window_s(35)
