"""Protocols that listen: deliveries, the neighbour table, and the hooks that schemes have."""

from collections import Counter

import numpy as np
import pytest
from fleet_support import highway
from msgspec.structs import astuple
from pqv2x.attacks import Attacker, register_attacker
from pqv2x.errors import InputError, RunError
from pqv2x.protocols import (
    CAM,
    DENM,
    Command,
    CongestionControl,
    Level,
    Protocol,
    built_in_protocol,
    register_congestion_control,
    register_protocol,
)
from pqv2x.security import (
    Label,
    Motion,
    Purpose,
    Scope,
    SecurityProfile,
    StatefulScheme,
    register_scheme,
)

MS = 1_000_000
MODELLED = {"backend": "modelled"}


class Application(Protocol):
    message_types = (CAM,)

    def __init__(self, host):
        super().__init__(host)
        self.heard, self.given, self.true_motions = [], [], []

    def hear(self, arrival, verification):
        self.heard += [(arrival.id, *row[:3]) for row in verification.verdicts.rows()]

    def delivered(self, each):
        # A claimed position is moved on from the last update of the traffic. The road runs east.
        x_m, y_m, speed, heading = astuple(self.host.motion(each.arrival.sent.sender))
        x_m += speed * np.sin(np.radians(heading)) * (self.host.now_ns % (100 * MS)) / 1e9
        self.true_motions.append(Motion(x_m, y_m, speed, heading))
        for station, time_ns in zip(each.receivers.tolist(), each.times_ns.tolist(), strict=True):
            self.given.append((each, station, time_ns))


@register_protocol
class TwoApplications(Protocol):
    name = "two-applications"

    def __init__(self, host):
        super().__init__(host)
        self.applications = [Application(host), Application(host)]
        self.companions = [built_in_protocol("awareness", host), *self.applications]
        self.tables = []
        host.every(30 * MS, 70 * MS, None, self.read)

    def read(self):
        self.tables.append((self.host.now_ns, self.host.neighbours(), self.host.neighbours(True)))


def listening(scheme, security=(), vehicles=4, **settings):
    settings |= {"protocol": {"name": "two-applications"}, "output": {"trace": True}}
    outcome = highway(scheme, vehicles, security=MODELLED | dict(security), **settings)
    return outcome, outcome.fleet.host.protocol


def traced(outcome, *outcomes):
    rows = outcome["receptions"].query("kind == 'cam' and outcome in @outcomes")
    return [(r.message, r.receiver, round(r.done * 1e9)) for r in rows.itertuples()]


@pytest.mark.parametrize("encoding", ["compact", "etsi", "wave"])
def test_two_applications_both_hear_each_anchor_cam_once_it_is_confirmed(encoding):
    outcome, protocol = listening("anchor", {"encoding": encoding})
    confirmed = traced(outcome, "confirmed")
    assert len(confirmed) == len({pair[:2] for pair in confirmed}) > 150
    for application in protocol.applications:
        assert [(d.arrival.id, *rest) for d, *rest in application.given] == confirmed
        assert [
            (id, at, ns) for id, at, said, ns in application.heard if said == "accepted"
        ] == confirmed
        assert {(d.level, d.scope, d.is_upgrade) for d, *_ in application.given} == {
            (Level.QUANTUM_SAFE, Scope.WHOLE, False)
        }
        assert min(ns - d.arrival.sent.made_ns for d, _, ns in application.given) > 50 * MS


@pytest.mark.parametrize(
    ("scheme", "levels"),
    [
        ("none", [(Level.NONE, False)]),
        ("ecdsa", [(Level.CLASSICAL, False)]),
        ("pqc", [(Level.QUANTUM_SAFE, False)]),
        ("tesla", [(Level.CLASSICAL, False), (Level.QUANTUM_SAFE, True)]),
    ],
)
def test_a_delivery_has_the_level_that_its_receivers_have_reached(scheme, levels):
    _, protocol = listening(scheme)
    by_pair = {}
    for delivery, station, _ in protocol.applications[1].given:
        by_pair.setdefault((delivery.arrival.id, station), []).append(
            (delivery.level, delivery.is_upgrade)
        )
    assert levels in by_pair.values()
    assert all(each == levels[: len(each)] for each in by_pair.values())


def test_only_a_pqc_pair_is_quantum_safe_in_a_mixed_fleet():
    outcome, protocol = listening("hybrid", {"pqc_share": 0.5}, vehicles=10)
    pqc = outcome.fleet.host.stations.pqc
    seen = Counter(
        (bool(pqc[d.arrival.sent.sender]), bool(pqc[station]), d.level)
        for d, station, _ in protocol.applications[0].given
    )
    assert {level for *both, level in seen if all(both)} == {Level.QUANTUM_SAFE}
    assert {level for *both, level in seen if not all(both)} == {Level.CLASSICAL}
    assert (True, False, Level.CLASSICAL) in seen


@pytest.mark.parametrize(
    ("scheme", "speed", "quantum_safe"),
    [("ecdsa", 1, ()), ("ecdsa", 0.001, ()), ("pqc", 1, ["accepted"]), ("tesla", 1, ["confirmed"]),
     ("anchor", 1, ["confirmed"])],
)  # fmt: skip
def test_the_neighbour_table_is_what_the_trace_gives(scheme, speed, quantum_safe):
    """At the lower speed, several messages of one sender wait in a receiver's processor."""
    outcome, protocol = listening(scheme, device={"speed": speed})
    sent = {
        row.message: (row.station, round(row.time * 1e9))
        for row in outcome["messages"].itertuples()
    }
    trusts = (traced(outcome, "accepted", "confirmed"), traced(outcome, *quantum_safe))
    for now_ns, *tables in protocol.tables:
        for table, rows in zip(tables, trusts, strict=True):
            newest = {}
            for message, receiver, done_ns in sorted(rows):
                if done_ns <= now_ns:
                    newest[receiver, sent[message][0]] = sent[message][1]
            found = zip(*(column.tolist() for column in table), strict=True)
            assert list(found) == sorted((*pair, made_ns) for pair, made_ns in newest.items())
    assert len(protocol.tables[-1][1].senders) == 4 * 3


@register_scheme
class Slotted(StatefulScheme):
    """It sends on a 100 ms grid, repeats its motion in the trailer, and proves nothing else."""

    name, label = "slotted", Label("a test", "")
    uses_certificates, reads_motion, confirms_late = False, True, True

    def set_up(self, rng):
        self.present, self.motions = set(), []
        return {}

    def issue(self, fields, rng):
        return {}, b""

    def check_certificate(self, certificate, pqc):
        return True

    def station_joined(self, station):
        self.present.add(station)

    def station_left(self, station):
        self.present.remove(station)

    def wait_for_slot_ns(self, identity, type, clock_ns):
        return -clock_ns % (100 * MS)

    def sign(self, identity, draft):
        return [(Purpose.PROOF, repr(draft.motion).encode())]

    def verify(self, message, certificate, pqc):
        return True

    def verify_at(self, reception):
        reception.pending = True
        return reception.message.trailer == repr(reception.motion).encode()

    def after_accept(self, reception, done_ns, confirm):
        self.motions.append((reception.message.made_ns, reception.motion))
        confirm(reception.receivers, done_ns, Scope.MOTION)


@pytest.mark.parametrize("encoding", ["compact", "etsi", "wave"])
def test_a_scheme_can_keep_to_slots_and_prove_motion_alone(encoding):
    outcome, protocol = listening("slotted", {"encoding": encoding}, duration=3)
    host = outcome.fleet.host
    (scheme,) = host.schemes.all
    assert scheme.present == set(host.stations.present)
    assert outcome["message_rate"] == pytest.approx(10, abs=0.5)
    assert {made_ns % (100 * MS) for made_ns, _ in scheme.motions} == {0}
    assert set(outcome["receptions"].outcome) == {"pending", "motion-confirmed"}
    assert (outcome["verified_pdr"], outcome["confirmed_pdr"]) == (0, 0)
    assert {d.scope for d, *_ in protocol.applications[0].given} == {Scope.MOTION}
    assert len(protocol.tables[-1][2].senders) == 4 * 3

    # The origin is the encoding's own, and a few messages are on air as the traffic moves on.
    pairs = zip(scheme.motions, protocol.applications[0].true_motions, strict=True)
    errors = np.array(
        [np.subtract(astuple(claimed), astuple(true)) for (_, claimed), true in pairs]
    )
    errors[:, :2] -= np.median(errors[:, :2], axis=0)
    assert np.percentile(np.abs(errors), 80, axis=0).max() < 0.1


@register_congestion_control
class Steady(CongestionControl):
    name = "steady"
    gap = 0

    def measure(self, load):
        self.gap = 250 * MS if load.cbr >= 0 else 0

    def gap_ns(self, airtime_ns):
        return self.gap


@pytest.mark.parametrize("preset", ["etsi", "j3161"])
def test_a_plugins_congestion_control_sets_the_rate_on_either_radio(preset):
    radio = {"preset": preset, "congestion_control": "steady"}
    outcome = highway("none", 4, length=2000, duration=5, radio=radio)
    assert outcome["message_rate"] == pytest.approx(4, abs=0.25)


@register_congestion_control
class Tenth(CongestionControl):
    name = "tenth"

    def __init__(self):
        self.gap = 100 * MS

    def measure(self, load):
        pass

    def gap_ns(self, airtime_ns):
        return self.gap


@register_scheme
class Dated(StatefulScheme):
    """Each vehicle has its own 100 ms grid, and signs the time of making."""

    name, label = "dated", Label("a test", "")

    def set_up(self, rng):
        ecdsa = self.meter.signature("ECDSA-P256")
        return self.use_profile(SecurityProfile(ecdsa, ecdsa), rng)

    def wait_for_slot_ns(self, identity, type, clock_ns):
        return (int.from_bytes(identity.certificate.digest) - clock_ns) % (100 * MS)

    def sign(self, identity, draft):
        return [(Purpose.PROOF, draft.clock_ns.to_bytes(8))]

    def verify(self, message, certificate, pqc):
        is_dated = message.trailer == message.made_ns.to_bytes(8)
        return is_dated and self.verify_signature(message, certificate)


@pytest.mark.parametrize("encoding", ["compact", "etsi"])
def test_a_gate_as_long_as_a_slot_costs_no_slot_and_both_sides_see_one_time(encoding):
    security = MODELLED | {"encoding": encoding}
    radio = {"preset": "etsi", "congestion_control": "tenth"}
    outcome = highway("dated", 4, duration=6, security=security, radio=radio, verdict={"warmup": 3})
    assert outcome["message_rate"] > 9.5
    assert outcome["verified_pdr"] > 0.95


@register_attacker
class Patient(Attacker):
    name = "patient"

    def act(self):
        noise = [(Purpose.PAYLOAD, b"noise")]
        self.host.when_allowed(self.station, CAM, lambda: self.send(CAM, noise))


def test_an_attacker_has_no_slot_to_wait_for():
    outcome = highway("dated", 2, security=MODELLED, attack={"kind": "patient"})
    assert (outcome["forgeries_received"] > 30, outcome["forgeries_accepted"]) == (True, 0)


def test_a_subject_that_the_profile_does_not_describe_is_refused(monkeypatch):
    monkeypatch.setattr(Dated, "issue", lambda *_: ({}, bytes(40)))
    with pytest.raises(RunError, match=r"dated: issue must return the 32 B .* not 40 B"):
        highway("dated", 2, security=MODELLED)


def test_a_scheme_without_a_profile_needs_every_method(monkeypatch):
    monkeypatch.delattr(Slotted, "verify")
    with pytest.raises(RunError, match="slotted needs its own verify"):
        highway("slotted", 2, security=MODELLED)


def test_a_trailer_before_a_signature_that_varies_in_length_is_refused(monkeypatch):
    def set_up(self, rng):
        falcon = self.meter.signature("Falcon-512")
        return self.use_profile(SecurityProfile(falcon, falcon), rng)

    monkeypatch.setattr(Dated, "set_up", set_up)
    with pytest.raises(RunError, match=r"dated: sign must return \[\], as"):
        highway("dated", 2, security=MODELLED)


def test_a_ticket_without_content_can_be_attacked(monkeypatch):
    monkeypatch.setattr(Slotted, "uses_certificates", True)
    security = MODELLED | {"encoding": "wave"}
    assert highway("slotted", 2, security=security, attack={"kind": "poison"})["forgeries_received"]


def test_a_label_that_is_only_text_is_refused_at_once():
    with pytest.raises(InputError, match="Texty needs a `label` that is a Label"):
        register_scheme(type("Texty", (Dated,), {"name": "texty", "label": "safe"}))


@register_protocol
class Warden(Protocol):
    """It revokes vehicle 0 by a certificate that it heard."""

    name, message_types, digest = "warden", (CAM,), None

    def __init__(self, host):
        super().__init__(host)
        self.companions = [built_in_protocol("awareness", host)]

    def hear(self, arrival, verification):
        if arrival.sent.sender == 0 and not self.digest:
            self.digest = verification.certificate.digest
            self.host.revoke(self.digest, [1], 1000 * MS)
            self.trusted_ns = self.host.add_certificate([2], verification.certificate.encoded)


@pytest.mark.parametrize("encoding", ["compact", "etsi"])
def test_a_protocol_can_revoke_a_certificate_that_it_heard(encoding):
    settings = {"protocol": {"name": "warden"}, "output": {"trace": True}}
    security = MODELLED | {"encoding": encoding, "certificate_delivery": "whole"}
    outcome = highway("hybrid", 3, security=security, **settings)
    revoked = outcome["receptions"].query("outcome == 'revoked'")
    assert set(zip(revoked.sender, revoked.receiver, strict=True)) == {(0, 1)}
    assert 1 <= revoked.time.min() < 1.11
    assert outcome.fleet.host.protocol.trusted_ns[0] < 200 * MS


@register_protocol
class Braking(Protocol):
    name = "braking"

    def __init__(self, host):
        super().__init__(host)
        self.companions = [built_in_protocol("awareness", host)]
        host.at(500 * MS, None, self.brake)

    def brake(self):
        self.speed = self.host.motion(0).speed_m_per_s
        self.host.send(0, DENM, [])
        self.host.drive(int(self.host.neighbours().receivers[0]), Command.STOP)


def test_an_application_that_only_reads_the_neighbour_table_can_drive():
    host = highway("none", 2, 2000, 3, {"name": "braking"}, verdict={"range": 1000}).fleet.host
    assert host.motion(0).speed_m_per_s < host.protocol.speed - 5
