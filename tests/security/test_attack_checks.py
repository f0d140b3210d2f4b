"""The runs of `pqv2x attack`: each attack fails, and succeeds once the check against it is gone."""

from functools import cache

import pytest
from fleet_support import run
from pqv2x._native import Verifier
from pqv2x.attacks.gaps import Gap
from pqv2x.experiment.attack import Fault, Trial, plan_attacks
from pqv2x.experiment.matrix import from_assignments
from pqv2x.security import Scheme, StatefulScheme, entity
from pqv2x.security.claim import Guarantee, MotionBound
from pqv2x.security.registry import scheme_type
from pqv2x.security.schemes.stride import Strided, StrideReceiver
from pqv2x.security.tesla import AnchoredReceiver, SignedAlerts, TeslaReceiver, TeslaSender
from pqv2x.station.host import FleetHost

EUROPE, US = "etsi", "j3161"
# Each scheme is tried in one deployment, and each family of schemes in both.
SCHEMES = {
    "stride": EUROPE,
    "stride-hybrid": US,
    "anchor": US,
    "anchor-hybrid": EUROPE,
    "tesla": US,
}
SMALL = ["security.backend=modelled", "traffic.vehicles=4", "traffic.length=300"]
SMALL += ["security.pseudonym_change=2.4", "accident.time=0.5"]


@cache
def planned(scheme, *sets):
    radio = f"radio.preset={SCHEMES.get(scheme, EUROPE)}"
    return plan_attacks(scheme, from_assignments([radio, *SMALL, *sets]), ()).jobs


def attack(scheme, kind, *sets, shift_s=None):
    """The command's last run of that kind, which has its strongest attacker."""
    found = [job.settings for job in planned(scheme, *sets) if job.settings.attack.kind == kind]
    settings = [each for each in found if shift_s in (None, each.attack.clock_shift)][-1]
    return Trial(settings, "", [run(**settings.model_dump(warnings=False)).summary])


def passes(*_):
    return True


def assert_withstood(trial):
    assert trial.total("forgeries_received") > 20
    assert (trial.has_succeeded, trial.fault, trial.gaps) == (False, None, [])
    assert trial.guarantee is Guarantee.CONFIRMED


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_rewind_forges_only_where_clocks_follow_gnss(scheme, monkeypatch):
    assert_withstood(attack(scheme, "rewind"))
    monkeypatch.setattr(scheme_type(scheme), "uses_steady_clock", False)
    assert attack(scheme, "rewind").fault is Fault.CONTRADICTED  # as the clocks still agree


@pytest.mark.parametrize("scheme", SCHEMES)
def test_keys_are_harvested_only_where_clocks_follow_gnss(scheme, monkeypatch):
    early = ("security.pseudonym_change=0.2", "duration=2")
    assert_withstood(attack(scheme, "harvest", *early))
    monkeypatch.setattr(scheme_type(scheme), "uses_steady_clock", False)
    trial = attack(scheme, "harvest", *early)
    assert (trial.has_succeeded, trial.guarantee) == (True, Guarantee.NOTHING)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_backdated_message_fails_while_its_key_must_be_secret(scheme, monkeypatch):
    assert_withstood(attack(scheme, "backdate", "attack.rate=5", shift_s=0.01))
    monkeypatch.setattr(TeslaReceiver, "is_secret", passes)
    assert attack(scheme, "backdate", "attack.rate=5", shift_s=0.01).fault is Fault.CONTRADICTED


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_victim_is_silenced_only_if_a_false_message_takes_its_place(scheme, monkeypatch):
    sets = ("attack.rate=30", "security.pseudonym_change=9")
    assert attack(scheme, "silence", *sets).awareness == pytest.approx((1, 1), abs=0.02)
    buffer, taken = TeslaReceiver.buffer, set()

    def first_only(self, message, stations, clocks, ready_ns):
        count = 0 if (key := (self.root.salt, message.index)) in taken else len(stations)
        taken.add(key)
        return buffer(self, message, stations[:count], clocks, ready_ns[:count])

    monkeypatch.setattr(TeslaReceiver, "buffer", first_only)
    mean, worst = attack(scheme, "silence", *sets).awareness
    assert worst < 0.5 < 0.7 < mean


@pytest.mark.parametrize("scheme", SCHEMES)
def test_no_pseudonym_is_linked(scheme):
    trial = attack(scheme, "link")
    assert (trial.total("pseudonym_changes"), trial.total("pseudonyms_linked")) == (4, 0)
    assert trial.fault is None


@pytest.mark.parametrize("scheme", ["anchor", "tesla"])
def test_a_key_frame_after_the_change_links_the_pseudonyms(scheme, monkeypatch):
    monkeypatch.setattr(TeslaSender, "may_send_under", passes)
    monkeypatch.setattr(FleetHost, "cancel", passes)
    trial = attack(scheme, "link")
    assert (trial.total("pseudonyms_linked") >= 3, trial.fault) == (True, Fault.CONTRADICTED)


def test_a_key_that_outlives_its_certificate_links_the_pseudonyms(monkeypatch):
    assert attack("ecdsa", "link").fault is None
    by_station = cache(Scheme.issue)  # each station has a random stream of its own
    monkeypatch.setattr(scheme_type("pqc"), "issue", lambda s, _, rng: by_station(s, b"", rng))
    trial = attack(
        "pqc", "link", "security.signature=Falcon-padded-512", "security.encoding=compact"
    )
    assert (trial.total("pseudonyms_linked"), trial.fault) == (4, Fault.CONTRADICTED)
    monkeypatch.setattr(scheme_type("pqc"), "unlinkable", False)
    assert Trial(trial.settings, "", trial.summaries).fault is None


@pytest.mark.parametrize("scheme", ["stride", "stride-hybrid"])
@pytest.mark.parametrize(
    ("kind", "column", "bound", "check", "removed"),
    [
        ("false-speed", "false_velocity_max", 0.25, "has_true_values", passes),
        ("false-position", "false_position_max", 2.5, "is_near", passes),
    ],
)
def test_false_motion_keeps_within_the_bound_only_with_its_check(
    scheme, kind, column, bound, check, removed, monkeypatch
):
    assert_withstood(trial := attack(scheme, kind))
    assert 0 < max(trial.values(column)) <= bound
    monkeypatch.setattr(StrideReceiver, check, removed)
    trial = attack(scheme, kind)
    assert (max(trial.values(column)) > bound, trial.fault) == (True, Fault.CONTRADICTED)


def test_a_lane_change_is_hidden_only_if_a_base_may_be_older_than_the_sender_says(monkeypatch):
    monkeypatch.setattr(StrideReceiver, "reach_slots", lambda *_: 35)
    trial = attack("stride", "false-position")
    assert max(trial.values("false_position_max")) == pytest.approx(3.6, abs=0.5)  # a lane's width
    assert trial.fault is Fault.CONTRADICTED


def test_motion_is_judged_by_the_bound_that_the_scheme_states(monkeypatch):
    monkeypatch.setattr(Strided, "motion_bound", MotionBound(0.5, 0.25, 0.1))
    assert attack("stride", "false-position").fault is Fault.CONTRADICTED


@pytest.mark.parametrize(
    ("scheme", "kind", "part", "check"),
    [
        ("stride", "first-copy", TeslaReceiver, "has_true_tag"),
        ("anchor", "first-copy", TeslaReceiver, "has_true_tag"),
        ("stride", "poison", TeslaReceiver, "is_on_chain"),
        ("anchor", "poison", AnchoredReceiver, "is_checkpoint"),
        ("stride", "impostor", SignedAlerts, "is_alert_key"),
        ("stride", "forge", SignedAlerts, "is_alert_signature"),
        ("stride", "mint", Strided, "check_certificate"),
    ],
)
def test_without_a_check_an_attack_contradicts_the_claim(scheme, kind, part, check, monkeypatch):
    monkeypatch.setattr(part, check, passes)
    assert attack(scheme, kind).fault is Fault.CONTRADICTED


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_an_insider_keeps_to_the_slots_and_is_believed(seed):
    trial = attack("stride-hybrid", "insider", f"seed={seed}", "duration=2")
    assert trial.total("forgeries_accepted") > 0.7 * trial.total("forgeries_received")


def test_a_replay_counts_only_where_the_original_was_proved_too(monkeypatch):
    assert attack("stride", "replay", "attack.rate=40").fault is None
    monkeypatch.setattr(entity, "Verifier", lambda *args, **_: Verifier(*args, remembered_ns=-1))
    assert attack("stride", "replay", "attack.rate=40").fault is Fault.CONTRADICTED


@pytest.mark.parametrize(
    ("kind", "gap"),
    [("forge", Gap.FORGE_FROM), ("poison", Gap.FALSIFY), ("poison", Gap.FALSE_CONTROL)],
)
def test_without_a_hook_an_attack_is_not_tested(kind, gap, monkeypatch):
    monkeypatch.setattr(scheme_type("anchor"), gap.value, getattr(StatefulScheme, gap.value))
    trial = attack("anchor", kind, "attack.rate=5")
    assert (trial.gaps, trial.fault) == ([gap], Fault.NOT_TESTED)


def test_a_hook_that_could_never_forge_tests_nothing(monkeypatch):
    within = attack("anchor", "backdate", "attack.rate=5", shift_s=0.01)
    within.control = attack("anchor", "backdate", "attack.rate=5", shift_s=1)
    assert (within.control.has_succeeded, within.fault) == (True, None)
    monkeypatch.setattr(scheme_type("anchor"), "forge_from", lambda *_: [])
    within.control = attack("anchor", "backdate", "attack.rate=5", shift_s=1)
    assert (within.gaps, within.fault) == ([Gap.NEVER_WINS], Fault.NOT_TESTED)
