"""`stride` and `stride-hybrid` among honest stations."""

import json
from random import Random

import pytest
import stride_vectors
from anchor_support import hashes_charged
from fleet_support import highway
from pqv2x.protocols import CPM
from pqv2x.protocols.alert import BRAKING_BSM
from pqv2x.security import Scope
from scheme_bench import ALERT, LEGACY, MS, SENDER, body, parse
from stride_support import Drive

BOTH = ["stride", "stride-hybrid"]


@pytest.mark.parametrize(("scheme", "status"), [*zip(BOTH, ["pending", "accepted"], strict=True)])
def test_motion_is_proved_at_once_and_the_rest_with_the_next_message(scheme, status):
    drive = Drive(scheme)
    first = drive.cam(lost=True)
    assert (drive.hear(first), drive.proved) == (status, [])
    second, third = drive.cams(2)
    whole, motion = Scope.WHOLE, Scope.MOTION
    assert drive.proved == [(first, whole), (second, motion), (second, whole), (third, motion)]


@pytest.mark.parametrize(
    ("scheme", "sizes"), [("stride", [469, 231, 1959]), ("stride-hybrid", [629, 295, 2119])]
)
def test_sizes_with_the_certificate_with_its_digest_and_of_an_alert(scheme, sizes):
    drive = Drive(scheme)
    messages = [*drive.cams(2), drive.make(type=ALERT, with_certificate=True)]
    assert list(map(len, messages)) == sizes


@pytest.mark.parametrize(("lost", "at_once"), [(0, True), (1, True), (2, True), (3, False)])
def test_at_1_hz_motion_is_proved_after_two_losses(lost, at_once):
    drive = Drive()
    *_, base = drive.cams(2, slots=10)
    drive.cams(lost, slots=10, lost=True)
    assert drive.has_motion(drive.cam(slots=10)) == at_once
    # A base that is older than `security.max_age` is itself not passed on.
    assert drive.has_whole(base) == (lost < 2)


@pytest.mark.parametrize("slots", [1, 2, 5, 10])
def test_braking_at_9_m_per_s2_is_proved_as_it_happens(slots):
    drive = Drive()
    drive.cams(2, slots=slots)
    braking = drive.cams(20 // slots, slots=slots, faster_m_per_s=-0.9 * slots)
    assert all(map(drive.has_motion, braking))


def test_after_an_impossible_change_of_speed_values_wait_until_no_level_falls():
    drive = Drive()
    drive.cams(2)
    sent = [drive.cam(faster_m_per_s=-10), *drive.cams(9)]
    assert [parse(each).trailer[0] > 0 for each in sent] == [False] * 6 + [True] * 4
    assert all(map(drive.has_whole, sent[:-1]))
    assert drive.has_motion(sent[-1])


def test_a_jump_in_position_costs_one_messages_motion():
    drive = Drive()
    drive.cams(4, slots=10)
    drive.y_m += 3.2
    sent = drive.cams(5, slots=10)
    assert [parse(each).trailer[0] for each in sent] == [2, 3, 4, 5, 5]
    assert list(map(drive.has_motion, sent)) == [False, True, True, True, True]


def test_only_the_first_cam_of_a_slot_has_values_and_other_messages_have_none():
    drive = Drive()
    drive.cam()
    sent = [drive.cam(), drive.cam(slots=0, text=b"again"), drive.make(type=CPM)]
    drive.hear(sent[-1], type=CPM)
    drive.cam()
    assert [parse(each).trailer[0] for each in sent] == [5, 0, 0]
    assert all(map(drive.has_whole, sent))


def test_chains_are_followed_across_checkpoints_and_windows():
    drive = Drive(certificate_interval=0)
    rng, sent = Random(1), []
    while drive.now_ns < 155_000 * MS:
        old = drive.identity
        sent.append(drive.cam(slots=10, faster_m_per_s=rng.uniform(-1, 1)))
        if drive.identity is not old:
            last = len(sent) - 2
    assert [n for n, each in enumerate(sent) if not drive.has_motion(each)] == [0, last + 1]
    assert [n for n, each in enumerate(sent[:-1]) if not drive.has_whole(each)] == [last]


def test_a_message_costs_35_hashes_for_each_slot_and_one_tag():
    drive = Drive()
    drive.cams(2)
    hashes_charged(drive)
    drive.cam(slots=3)
    assert hashes_charged(drive) == 3 * 35 + 1


@pytest.mark.parametrize("scheme", BOTH)
def test_an_alert_is_trusted_at_once(scheme):
    drive = Drive(scheme)
    alert = drive.make(type=ALERT, with_certificate=True)
    assert drive.hear(alert, type=ALERT) == "accepted"
    assert drive.has_whole(alert)
    assert drive.hear(drive.cam(lost=True), type=ALERT) == "rejected"


@pytest.mark.parametrize(("scheme", "status"), [*zip(BOTH, ["rejected", "accepted"], strict=True)])
def test_legacy_receivers_verify_only_the_hybrid(scheme, status):
    drive = Drive(scheme, pqc_share=0.5)
    assert drive.hear(drive.cam(lost=True), LEGACY) == status
    assert {algorithm for algorithm, _ in drive.take_charged()} <= {"ECDSA-P256"}


@pytest.mark.parametrize(
    ("scheme", "encoding", "radio", "security"),
    [
        ("stride", "compact", "etsi", {}),
        ("stride", "etsi", "etsi", {"backend": "real"}),
        ("stride", "wave", "j3161", {"ca_signature": "Falcon-padded-512"}),
        ("stride-hybrid", "etsi", "etsi", {"ca_signature": "Falcon-padded-512"}),
        ("stride-hybrid", "wave", "j3161", {}),
    ],
)
def test_a_run_has_fresh_motion_and_claims_no_more(scheme, encoding, radio, security):
    security = {"encoding": encoding, "backend": "modelled", **security}
    settings = {"radio": {"preset": radio}, "verdict": {"warmup": 1}, "accident": []}
    result = highway(scheme, 12, 2000, 3, {"rate": 5}, security, **settings)
    assert result["tracked_share_quantum_safe"] > 0.98
    assert result["information_age_quantum_safe"] < 0.15  # half an interval, and the radio's delay
    assert 0.19 < result["confirm_latency_p50"] < 0.25
    later_s = result["information_age_whole"] - result["information_age"]
    assert later_s == pytest.approx(0.2 if scheme == "stride" else 0, abs=0.02)
    assert (result["verified_pdr"] == 0) == (scheme == "stride")


def test_the_published_vectors_are_what_the_code_makes():
    assert json.loads(stride_vectors.PATH.read_text("utf-8")) == stride_vectors.vectors()


def test_on_a_busy_channel_one_message_in_three_has_the_ticket():
    def with_ticket(busy_ms, **security):
        drive = Drive(certificate_interval=0, **security)
        drive.host.stations.busy_ns[SENDER] = busy_ms * MS
        return [bool(parse(each).certificate) for each in drive.cams(17)]

    busy = with_ticket(10)
    assert (all(busy[:3]), sum(busy[5:])) == (True, 4)
    assert all(with_ticket(9))
    assert all(with_ticket(10, certificate_spacing=1))


@pytest.mark.parametrize(("radio", "messages"), [("etsi", 3), ("j3161", 6)])
def test_on_a_sidelink_each_event_bsm_has_a_short_echo(radio, messages):
    security = {"encoding": "wave", "backend": "modelled"}
    settings = {"radio": {"preset": radio}, "accident": []}
    result = highway("stride", 12, 2000, 3, {"braking_rate": 0.4}, security, **settings)
    sizes = result["messages"].query("kind == 'braking-bsm'")["bytes"][:messages]
    assert ((sizes > 1700).sum(), (sizes < 500).sum()) == (3, messages - 3)


def echoes(drive):
    drive.host.send(SENDER, BRAKING_BSM, body(b"braking"), is_echo=True)
    return drive._carry([])


def test_an_echo_is_trusted_only_once_its_key_has_come():
    drive = Drive(radio={"preset": "j3161"})
    drive.cams(2)
    (echo,) = echoes(drive)
    assert (drive.hear(echo, type=ALERT), drive.has_whole(echo)) == ("rejected", False)
    drive.hear(echo, type=BRAKING_BSM)
    assert not drive.has_whole(echo)
    drive.cam()
    assert drive.has_whole(echo)


@pytest.mark.parametrize("radio", ["etsi", "j3161"])
def test_no_other_tagged_message_passes_for_an_event(radio):
    """802.11p has no echoes, and a sidelink's have no motion values."""
    drive = Drive(radio={"preset": radio})
    drive.cams(2)
    (tagged,) = echoes(drive) if radio == "etsi" else [drive.cam(lost=True)]
    drive.hear(tagged, type=BRAKING_BSM)
    drive.cam()
    assert not (drive.has_whole(tagged) or drive.has_motion(tagged))


def test_no_echo_discloses_a_key_after_gnss_has_jumped():
    drive = Drive(radio={"preset": "j3161"})
    drive.host.jump_gnss(SENDER, 1000 * MS)
    assert echoes(drive) == []
