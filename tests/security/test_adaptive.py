"""What a policy sees, and what it may choose."""

import pickle

import pytest
from fleet_support import highway
from pqv2x.errors import InputError
from pqv2x.security import Observation
from pqv2x.security.scheme_set import run_label, scheme_types
from pqv2x.settings.stations import SecuritySettings

MODELLED = {"backend": "modelled"}


def test_an_observation_unpacks_into_four():
    seen = Observation(0.5, 0.01, 2, "tesla", neighbours=7, speed=30.0, received=65.0, failed=0.1)
    assert [*seen] == [0.5, 0.01, 2, "tesla"]
    assert pickle.loads(pickle.dumps(seen)).vector() == [0.5, 0.01, 2, 7, 30, 65, 0.1, 1]


def test_what_a_policy_saw_agrees_with_the_trace():
    outcome = highway(
        "adaptive", 8, length=1500, duration=4, security=MODELLED, output={"trace": True}
    )
    heard = outcome["receptions"].query("kind == 'cam' and outcome != 'confirmed'")
    seen = outcome["observations"]
    seen["since"] = seen.groupby("station").time.shift(fill_value=outcome["stations"].joined.max())
    for row in seen.itertuples():
        own = heard[(heard.receiver == row.station) & heard.time.between(row.since, row.time)]
        assert row.neighbours == own.sender.nunique()
        assert row.received == pytest.approx(len(own) / (row.time - row.since))
        assert row.failed == pytest.approx((own.outcome != "accepted").mean())
    assert seen.neighbours.nunique() > 1 and seen.failed.max() > 0
    assert seen.speed.between(15, 50).all()


def test_threshold_climbs_any_ladder_and_receivers_follow():
    ladder = ["ecdsa", "zks-bound", "partially-hybrid", "tesla", "pqc"]
    security = MODELLED | {"ladder": "+".join(ladder)}
    outcome = highway("adaptive", 2, duration=7, security=security, verdict={"warmup": 5})
    for _, own in outcome["observations"].groupby("station"):
        assert list(own.previous)[:5] == ladder
    assert outcome["confirmed_pdr"] == outcome["pdr"] > 0.9
    assert outcome["security_label"] == "classical only"


def test_a_ladder_can_hold_schemes_that_hold_messages_back():
    security = MODELLED | {"ladder": "anchor+pqc"}
    outcome = highway("adaptive", 3, duration=3, security=security, verdict={"warmup": 0.5})
    assert set(outcome["observations"].previous) == {"anchor", "pqc"}
    assert outcome["verified_pdr"] < 0.9 < outcome["confirmed_pdr"]


def test_a_ladder_without_ecdsa_says_when_it_takes_legacy_senders():
    settings = SecuritySettings(scheme="adaptive", ladder="tesla+pqc", pqc_share=0.5)
    assert "legacy senders accepted" in run_label(settings).short


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"ladder": "ecdsa"}, "two or more"),
        ({"ladder": ""}, "two or more"),
        ({"ladder": "pqc+pqc"}, "different"),
        ({"ladder": "ecdsa+adaptive"}, "other than adaptive"),
        ({"ladder": "raw+pqc"}, "cannot hold raw"),
        ({"ladder": "hybrid+tesla"}, "tesla protects less"),
        ({"ladder": "tesla+zks"}, "zks protects less"),
        ({"ladder": "ecdsa+zks"}, "zks protects less"),
        ({"ladder": "partially-hybrid+ecdsa"}, "ecdsa protects less"),
        ({"ladder": "ecdsa+telsa"}, "tesla"),
    ],
)
def test_a_bad_ladder_is_refused(settings, cause):
    with pytest.raises(InputError, match=cause):
        scheme_types(SecuritySettings(scheme="adaptive", **settings))
