"""Attackers on a real road, against every built-in label."""

import pytest
from fleet_support import highway
from pqv2x.attacks.built_in import Forge
from pqv2x.experiment.attack import Trial
from pqv2x.security import Label
from pqv2x.security.claim import Guarantee
from pqv2x.security.schemes.signed import Ecdsa

MODELLED = {"backend": "modelled"}
# Whether a classical attacker forges, and whether a quantum one does.
FORGED = {
    "none": (True, True),
    "raw": (True, True),
    "ecdsa": (False, True),
    "ecdsa-brainpool": (False, True),
    "pqc": (False, False),
    "hybrid": (False, False),
    "partially-hybrid": (False, True),
    "chasm": (False, True),
    "zks": (True, True),
    "zks-bound": (False, True),
    "tesla": (False, False),
    "adaptive": (False, False),
    "anchor": (False, False),
    "anchor-hybrid": (False, False),
}


def attacked(scheme, kind, security=(), vehicles=6, length=900, **attack):
    result = highway(
        scheme,
        vehicles,
        length,
        duration=1.6,
        security=MODELLED | dict(security),
        attack={"kind": kind, **attack},
    )
    return result, Trial(result.fleet.host.settings, "", [result.summary])


@pytest.mark.parametrize("quantum", [False, True])
@pytest.mark.parametrize("scheme", FORGED)
def test_no_built_in_label_is_contradicted(scheme, quantum):
    result, trial = attacked(scheme, "combined", quantum=quantum, rate=20)
    assert (result["forgeries_accepted"] > 0) == FORGED[scheme][quantum]
    assert trial.fault is None
    assert (trial.guarantee is Guarantee.NOTHING) == FORGED[scheme][quantum]


@pytest.mark.parametrize("encoding", ["etsi", "wave"])
@pytest.mark.parametrize("scheme", ["anchor", "anchor-hybrid"])
def test_the_standards_bytes_withstand_them_too(scheme, encoding):
    result, _ = attacked(scheme, "combined", {"encoding": encoding}, quantum=True, rate=20)
    assert (result["forgeries_received"] > 100, result["forgeries_accepted"]) == (True, 0)
    assert result["confirmed_pdr"] > 0.9


@pytest.mark.parametrize(("shift_s", "forges"), [(0.01, False), (0.1, True), (0.7, True)])
@pytest.mark.parametrize(("scheme", "quantum"), [("anchor", False), ("anchor-hybrid", True)])
def test_timing_forges_only_past_the_clock_bound(scheme, quantum, shift_s, forges):
    result, trial = attacked(
        scheme, "timing", {"clock_error": 0}, quantum=quantum, clock_shift=shift_s
    )
    assert result["forgeries_received"] > 0
    assert (result["forgeries_accepted"] > 0, trial.fault) == (forges, None)


def test_only_an_insiders_own_certificate_gets_it_trusted():
    assert attacked("anchor", "insider")[0]["forgeries_accepted"] > 0
    assert attacked("anchor", "impostor")[0]["forgeries_accepted"] == 0


def test_a_quantum_attacker_cannot_mint_a_certificate_that_is_signed_twice():
    for scheme, mints in (("ecdsa", True), ("partially-hybrid", False)):
        result, trial = attacked(scheme, "mint", quantum=True)
        assert (result["forgeries_accepted"] > 0, trial.guarantee is Guarantee.NOTHING) == (
            mints,
            mints,
        )


def test_several_stand_and_some_drive():
    result, _ = attacked("ecdsa", "forge", vehicles=12, stations=3, spacing=150, share=0.3)
    stations = result["stations"]
    attackers = stations[stations["role"] == "attacker"].set_index("name")["station"]
    assert list(attackers.index[:3]) == ["attacker", "attacker1", "attacker2"]
    assert 3 < len(attackers) < 12
    messages = result["messages"]
    assert set(messages[~messages["honest"]]["station"]) == set(attackers)
    assert not set(messages[messages["honest"]]["station"]) & set(attackers)
    first, east, west = result["samples"].groupby("station")["x"].first()[attackers[:3]]
    assert (east - first, west - first) == pytest.approx((150, -150))


def test_a_forgery_costs_what_its_check_does():
    result = highway("ecdsa", attack={"kind": "flood"}, device={"profile": "cortex-a72"})
    operations = result["operations"]
    check_s = operations[operations["operation"] == "verify"]["charged_time"].median()
    assert result["forgery_cost"] == pytest.approx(check_s, rel=0.1)
    assert check_s <= result["forgery_cost_max"] < 4 * check_s


def test_a_claim_comes_from_the_class_and_never_from_its_label():
    worded = type("Worded", (Ecdsa,), {"label": Label("quantum-safe", "")})
    assert worded.security_claim().quantum is Guarantee.NOTHING
    declared = type("Declared", (Ecdsa,), {"quantum_safe": True})
    assert declared.security_claim().quantum is Guarantee.ACCEPTED


@pytest.mark.parametrize("encoding", ["etsi", "wave"])
@pytest.mark.parametrize("scheme", ["none", "raw", "ecdsa-brainpool", "adaptive"])
def test_every_attacker_runs_against_a_scheme_of_any_shape(scheme, encoding):
    result, trial = attacked(scheme, "combined", {"encoding": encoding}, quantum=True, rate=20)
    assert (result["forgeries_accepted"] > 0, trial.fault) == (FORGED[scheme][True], None)


def test_an_attacker_at_the_vehicles_own_rate_does_not_keep_to_one_victim(monkeypatch):
    victims = set()

    def note_victim(attacker):
        if attacker.heard:
            victims.add(attacker.heard.arrival.sent.sender)

    monkeypatch.setattr(Forge, "act", note_victim)
    attacked("ecdsa", "forge", length=200)
    assert len(victims) >= 4
