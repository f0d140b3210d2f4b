"""Holds `stride` to its page, with a receiver that was written from the page alone."""

import copy
import json
from base64 import b64decode
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest
from fleet_support import highway
from legacy_receiver import LegacyReceiver
from stride_verifier import (
    ALERT_SIGNATURE_BYTES,
    SECOND_NS,
    SLOT_NS,
    Receiver,
    Sender,
)
from stride_verifier_bytes import (
    MalformedError,
    ca_key_in,
    captured_packets,
    read_compact,
    read_secured,
)

VECTORS = json.loads((Path(__file__).parents[2] / "docs" / "stride-vectors.json").read_text())
CLOCK_BOUND_NS, MAX_AGE_NS = 10_000_000, 2 * SECOND_NS
RADIOS = {"etsi": "etsi", "wave": "j3161"}
SCHEMES_AND_ENCODINGS = [(s, e) for s in ("stride", "stride-hybrid") for e in RADIOS]


def test_it_agrees_with_the_vectors():
    receiver = Receiver(
        VECTORS["ca_algorithm"],
        bytes.fromhex(VECTORS["ca_public_key"]),
        VECTORS["clock_bound_ns"],
        VECTORS["max_age_ns"],
    )
    messages = []
    for vector in VECTORS["messages"]:
        data = bytes.fromhex(vector["bytes"])
        messages.append(read_compact(data, vector["type"], ALERT_SIGNATURE_BYTES))
        receiver.receive(messages[-1], vector["arrival_ns"])
    found = [(message in receiver.at_once, message in receiver.confirmed) for message in messages]
    assert found == [(each["motion_at_once"], each["confirmed"]) for each in VECTORS["messages"]]
    assert len(set(found)) == 4


class Heard(NamedTuple):
    time_ns: int
    packet: bytes
    message: object


class Capture:
    """A run's `air.pcapng` and `pki/`, with real cryptography and the default CA."""

    def __init__(self, scheme, encoding):
        self.files = highway(
            scheme,
            vehicles=3,
            length=2000,
            duration=2,
            protocol={"braking_rate": 2},
            security={"encoding": encoding},
            radio={"preset": RADIOS[encoding]},
            output={"pcap": True},
        ).sink.files
        self.hybrid = scheme == "stride-hybrid"
        self.ca_certificate = self.files["pki/aa.oer"]
        if self.hybrid:
            self.ca_key = b64decode(json.loads(self.files["pki/aa.json"])["post_quantum_key"])
        else:
            self.ca_key = ca_key_in(self.ca_certificate)
        # A sidelink sends each packet twice.
        first_times = {}
        for time_ns, packet in captured_packets(self.files["air.pcapng"]):
            first_times.setdefault(packet, time_ns)
        # Only the hybrid's alerts, which are split, may be left out.
        self.heard = [
            Heard(time_ns, packet, self.read(packet))
            for packet, time_ns in first_times.items()
            if not (self.hybrid and len(packet) > 1300)
        ]

    def read(self, packet):
        return read_secured(packet, self.ca_certificate, self.hybrid)

    def receiver(self, heard=()):
        return hearing(Receiver("OV-Is", self.ca_key, CLOCK_BOUND_NS, MAX_AGE_NS), heard)

    def beacons_by_sender(self):
        senders = {}
        for each in self.heard:
            if not each.message.is_alert:
                senders.setdefault(each.message.digest, []).append(each)
        return list(senders.values())

    def one_senders_beacons(self):
        """Those with motion values, which are one a slot."""
        return [each for each in max(self.beacons_by_sender(), key=len) if each.message.trailer[0]]


captured = cache(Capture)


def hearing(receiver, heard):
    for time_ns, _, message in heard:
        receiver.receive(message, time_ns)
    return receiver


def slot_start_ns(heard, ticket):
    time_ns = heard.message.time_ns
    return time_ns - (time_ns - Sender(ticket).due_ns(0)) % SLOT_NS


@pytest.mark.parametrize(("scheme", "encoding"), SCHEMES_AND_ENCODINGS)
def test_it_accepts_a_run(scheme, encoding):
    capture = captured(scheme, encoding)
    receiver = capture.receiver(capture.heard)
    assert len(capture.beacons_by_sender()) >= 3
    assert len(receiver.at_once) >= 20
    for beacons in capture.beacons_by_sender():
        last_slot_ns = slot_start_ns(beacons[-1], beacons[0].message.ticket)
        messages = [each.message for each in beacons]
        with_values = [message for message in messages if message.trailer[0]]
        assert [each for each in messages if each in receiver.at_once] == with_values[1:]
        assert [each for each in messages if each in receiver.confirmed] == [
            each for each in messages if each.time_ns < last_slot_ns
        ]


@pytest.mark.parametrize("encoding", RADIOS)
def test_a_legacy_receiver_accepts_the_hybrid(encoding):
    capture = captured("stride-hybrid", encoding)
    legacy = LegacyReceiver(capture.files["pki/root.oer"], capture.ca_certificate)
    assert all(legacy.verify(each.packet) for each in capture.one_senders_beacons())


def altered_copies(capture, heard, step=1):
    """For each byte's place, the message with a bit of that byte flipped, if it can be read."""
    for at in range(0, len(heard.packet), step):
        packet = bytearray(heard.packet)
        packet[at] ^= 1 << at % 8
        with suppress(MalformedError):
            yield at, Heard(heard.time_ns, packet, capture.read(bytes(packet)))


def uncovered(capture, encoding, packet):
    """The places that the page puts under no tag: GeoNetworking's length field, and ECDSA."""
    payload_at = 7 + (packet[6] - 0x80 if packet[6] > 0x80 else 0)
    length = range(payload_at + 4, payload_at + 6) if encoding == "etsi" else ()
    ecdsa = range(len(packet) - 65, len(packet)) if capture.hybrid else ()
    return {*length, *ecdsa}


@pytest.mark.parametrize(("scheme", "encoding"), SCHEMES_AND_ENCODINGS)
def test_no_altered_byte_of_a_strangers_message_is_confirmed(scheme, encoding):
    """It has every field: the ticket, the CA's signature and the path too.

    The hybrid's ECDSA is ignored, as a quantum attacker would make it anew.
    """
    capture = captured(scheme, encoding)
    first, second = capture.one_senders_beacons()[:2]
    assert capture.receiver([first, second]).confirmed == [first.message]
    confirmed = {
        at
        for at, altered in altered_copies(capture, first)
        if capture.receiver([altered, second]).confirmed
    }
    assert confirmed <= uncovered(capture, encoding, first.packet)


@pytest.mark.parametrize("encoding", RADIOS)
def test_no_altered_byte_of_a_neighbours_message_moves_it_beyond_the_bounds(encoding):
    capture = captured("stride", encoding)
    beacons = capture.one_senders_beacons()
    number = next(n for n, each in enumerate(beacons) if n > 1 and not each.message.ticket)
    true, following = beacons[number : number + 2]
    before = capture.receiver(beacons[:number])
    true_motion = hearing(copy.deepcopy(before), [true]).at_once[true.message]
    values = range(len(true.packet) - 48, len(true.packet))
    moved = 0
    for at, altered in altered_copies(capture, true):
        receiver = hearing(copy.deepcopy(before), [altered, following])
        if altered.message in receiver.confirmed:
            assert at in uncovered(capture, encoding, true.packet)
        if motion := receiver.at_once.get(altered.message):
            assert at not in values
            assert motion.slot == true_motion.slot
            assert abs(motion.velocity - true_motion.velocity) <= 0.25
            assert abs(motion.metres_from(true_motion)) <= 2.5
            moved += motion != true_motion
    assert moved


def test_an_alert_is_confirmed_at_once_and_no_altered_one():
    capture = captured("stride", "etsi")
    alerts = [each for each in capture.heard if each.message.is_alert]
    assert alerts
    assert all(capture.receiver([each]).confirmed == [each.message] for each in alerts)
    # An alert has 2 KB, and each of its keys, hashes and signatures is longer than the step.
    confirmed = {
        at
        for at, altered in altered_copies(capture, alerts[0], step=7)
        if capture.receiver([altered]).confirmed
    }
    assert confirmed <= uncovered(capture, "etsi", alerts[0].packet)


@pytest.mark.parametrize("encoding", RADIOS)
def test_a_message_counts_only_while_its_tags_key_is_secret(encoding):
    capture = captured("stride", encoding)
    first, second, third = capture.one_senders_beacons()[:3]
    deadline_ns = slot_start_ns(second, first.message.ticket) + SLOT_NS - CLOCK_BOUND_NS

    def outcome(*heard):
        receiver = capture.receiver([first, *heard])
        return second.message in receiver.at_once, second.message in receiver.confirmed

    assert outcome(second._replace(time_ns=deadline_ns - 1), third) == (True, True)
    assert outcome(second._replace(time_ns=deadline_ns), third) == (False, False)
    assert outcome(third, second, third) == (False, False)  # the clock has gone back
