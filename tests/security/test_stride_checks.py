"""Each of `stride`'s own checks stops an attack that succeeds once the check is removed."""

from random import Random

import pytest
from anchor_support import forged, hashes_charged
from hypothesis import given, settings
from hypothesis import strategies as st
from pqv2x.attacks.forger import Forger
from pqv2x.protocols import CAM
from pqv2x.security.message import join
from pqv2x.security.schemes.stride import SLOT_NS, Stride, StrideReceiver, StrideSender
from pqv2x.security.tesla import SignedAlerts
from scheme_bench import ALERT, MS, PQC, body, parse
from stride_support import Drive, edited


def passes_at_once(drive, false):
    drive.hear(false)
    return drive.has_motion(false)


def false_speed(drive):
    drive.cams(2)
    true = drive.cam(lost=True)
    return passes_at_once(drive, drive.with_best_values(edited(true, faster_m_per_s=-0.5), true))


def shifted_position(drive):
    drive.cams(2)
    return passes_at_once(drive, edited(drive.cam(lost=True), north_m=1.1))


def hidden_swerve(drive):
    """The attacker puts the car where it would be, had it not changed lanes."""
    drive.cams(2)
    drive.y_m += 3.2
    return passes_at_once(drive, edited(drive.cam(slots=10, lost=True), north_m=-3.2))


def speed_between_two_messages(drive):
    """If a level fell, the higher values of two messages cover every speed between them."""
    *_, before = drive.cams(3)
    lost = [drive.cam(lost=True, faster_m_per_s=8), drive.cam(lost=True, faster_m_per_s=-8)]
    if not parse(lost[-1]).trailer[0]:
        return False
    heard = [each for each in (before, *lost) if parse(each).trailer[0]]
    false = edited(lost[-1], faster_m_per_s=2)
    return passes_at_once(drive, drive.with_best_values(false, *heard))


def under_a_disclosed_key(drive, heard):
    """A false message of the slot before `heard`'s, with a true key and a true tag."""
    forger, made_ns = Forger(drive.schemes, 1, Random(3), True), parse(heard).made_ns - SLOT_NS
    return join(forger.posing(heard, drive.identity, CAM, body(b"false"), made_ns).with_disclosed())


def is_confirmed(drive, false):
    drive.hear(false)
    drive.cams(2)
    return drive.has_whole(false)


def back_dated(drive):
    drive.cams(2)
    return is_confirmed(drive, under_a_disclosed_key(drive, drive.cam(lost=True)))


def rewound(drive):
    """The receiver has heard the key, and then its clock is set back."""
    false = under_a_disclosed_key(drive, drive.cams(3)[-1])
    drive.host.stations.shift_clock(PQC, -100 * MS)
    drive.hear(false)
    drive.host.stations.shift_clock(PQC, 100 * MS)
    drive.cams(2)
    return drive.has_whole(false)


def guessed_tag(drive):
    drive.cams(2)
    return is_confirmed(drive, edited(drive.cam(lost=True), north_m=0.5))


def second_copy(drive):
    return passes_at_once(drive, edited(drive.cams(3)[-1], north_m=0.5))


def own_chain(drive, heard):
    sent = []
    for _ in range(2):
        drive.now_ns += SLOT_NS
        sent.append(forged(drive, heard, "with_false_fields", CAM))
        drive.hear(sent[-1])
    return drive.has_whole(sent[0])


def own_chain_at_a_newcomer(drive):
    return own_chain(drive, drive.cam(lost=True))


def own_chain_at_a_neighbour(drive):
    return own_chain(drive, drive.cams(2)[-1])


def false_alert(drive, way):
    alert = forged(drive, drive.make(type=ALERT, with_certificate=True), way, ALERT)
    return drive.hear(alert, type=ALERT) == "accepted"


def own_alert_key(drive):
    return false_alert(drive, "signed")


def own_alert_signature(drive):
    return false_alert(drive, "with_disclosed")


def passes(*_):
    return True


# Each attack, and the class and method whose replacement removes the check that stops it.
CHECKS = [
    (false_speed, StrideReceiver, "has_true_values", passes),
    (shifted_position, StrideReceiver, "is_near", passes),
    (hidden_swerve, StrideReceiver, "reach_slots", lambda *_: 35),
    (hidden_swerve, StrideSender, "reach", lambda *_: 4),
    (speed_between_two_messages, StrideSender, "may_release", passes),
    (back_dated, StrideReceiver, "is_secret", passes),
    (rewound, StrideReceiver, "is_unheard", passes),
    (guessed_tag, StrideReceiver, "has_true_tag", passes),
    (second_copy, StrideReceiver, "is_first", passes),
    (own_chain_at_a_newcomer, StrideReceiver, "is_checkpoint", passes),
    (own_chain_at_a_neighbour, StrideReceiver, "is_on_chain", passes),
    (own_alert_key, SignedAlerts, "is_alert_key", passes),
    (own_alert_signature, SignedAlerts, "is_alert_signature", passes),
]
PARTS = {StrideSender: "sender_type", StrideReceiver: "receiver_type", SignedAlerts: "alerts_type"}


@pytest.mark.parametrize(("attack", "part", "name", "removed"), CHECKS)
def test_an_attack_succeeds_only_without_the_check(attack, part, name, removed, monkeypatch):
    assert not attack(Drive())
    assert hasattr(part, name)
    monkeypatch.setattr(Stride, PARTS[part], type("Weakened", (part,), {name: removed}))
    assert attack(Drive())


def test_a_longer_reach_cannot_be_claimed():
    drive = Drive()
    drive.cams(2)
    drive.y_m += 3.2
    false = edited(drive.cam(slots=10, lost=True), north_m=-3.2)
    trailer = parse(false).trailer
    assert trailer[0] == 2
    assert not passes_at_once(drive, false.replace(trailer, b"\5" + trailer[1:]))


def test_a_copy_that_arrives_first_shifts_motion_within_the_bound_and_masks_nothing():
    drive = Drive()
    drive.cams(2)
    true = drive.cam(lost=True)
    false = edited(true, north_m=0.9)
    assert passes_at_once(drive, false)
    drive.hear(true)
    following = drive.cam()
    assert (drive.has_whole(true), drive.has_whole(false)) == (True, False)
    assert drive.has_motion(following)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(st.integers(1, 11), st.floats(-1.5, 1.5), st.floats(-1, 1)), max_size=3),
    st.lists(st.tuples(*[st.floats(-3, 3)] * 2, st.floats(-0.5, 0.5)), min_size=4, max_size=4),
)
def test_whatever_passes_at_once_is_within_the_stated_bound(legs, edits):
    drive = Drive()
    heard = drive.cams(2)
    for (slots, faster, swerve_m), edit in zip([*legs, (1, 0, 0)], edits, strict=False):
        drive.y_m += swerve_m
        heard.append(true := drive.cam(slots, lost=True, faster_m_per_s=faster))
        for scale in (1, 0.5, 0.1):
            if parse(true).trailer[0]:
                false = edited(true, *(scale * each for each in edit))
                false = drive.with_best_values(false, *(h for h in heard if parse(h).trailer[0]))
                if passes_at_once(drive, false):
                    claimed, truth = drive.state(false), drive.state(true)
                    assert abs(claimed.position_m - truth.position_m) <= 2.5
                    assert abs(claimed.velocity_m_per_s - truth.velocity_m_per_s) <= 0.25


def test_false_keys_at_50_hz_do_not_keep_a_stranger_unknown():
    drive = Drive(profile="cohda-mk6c-hw-ecdsa")
    heard, sent = drive.cam(lost=True), []
    for _ in range(2):
        sent.append(drive.cam(lost=True, with_certificate=True))
        for _ in range(2):
            drive.hear(forged(drive, heard, "with_false_fields", CAM))
            drive.now_ns += 20 * MS
        drive.hear(sent[-1])
        drive.now_ns -= 40 * MS - SLOT_NS
    assert drive.has_whole(sent[0])


def test_a_flood_of_false_keys_starts_no_long_walk_at_a_busy_processor():
    drive = Drive(profile="cohda-mk6c-hw-ecdsa")
    heard = drive.cam(lost=True)
    hashes_charged(drive)
    for _ in range(40):
        drive.hear(forged(drive, heard, "with_false_fields", CAM))
    assert 0 < hashes_charged(drive) * 3e-6 < 0.014


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.integers(0, 230), st.binary(min_size=1, max_size=4), st.integers(0, 60))
def test_no_altered_message_is_confirmed(at, noise, cut):
    drive = Drive()
    drive.cams(2)
    true = drive.cam(lost=True)
    false = (true[:at] + noise + true[at + len(noise) :])[: len(true) - cut % 2 * cut]
    assert is_confirmed(drive, false) == (false == true)
