import pytest
from fleet_support import highway, run
from hypothesis import given
from hypothesis import strategies as st
from pqv2x import crypto
from pqv2x.protocols.key_exchange.messages import Frame, Offer, session_key
from pqv2x.security.message import join


def around_an_rsu(reply, vehicles=60, length=2000, scheme="none", attempts=None, **settings):
    protocol = {"name": "key-exchange", "reply": reply, "attempts": attempts}
    settings = {"duration": 4, "radio": {}, "accident": [], **settings}
    return highway(scheme, vehicles, length, protocol=protocol, **settings)


@pytest.mark.parametrize(
    "kem",
    ["ML-KEM-512", "ML-KEM-1024", "ECDH-P256", "HQC-128", "X25519+ML-KEM-768", "P256+ML-KEM-768"],
)
def test_rural_cars_agree_keys_and_act_on_the_sealed_alert(kem):
    outcome = run(
        scenario="rural",
        duration=35,
        protocol={"name": "key-exchange", "reply": "immediate"},
        security={"scheme": "none", "kem": kem},
    )
    counts = ("handshakes_completed", "alerts_accepted", "lane_changes")
    assert [outcome[name] for name in counts] == [6, 2, 2]
    owners = outcome.fleet.host.protocol.owners.values()
    assert len({key for owner in owners for key in owner.session_keys.values()}) == 6
    assert (
        outcome["messages"].query("kind == 'sealed-alert'").bytes.tolist() == [9 + 12 + 8 + 16] * 2
    )
    assert (outcome["exchanges"].queueing > 0).all()


def test_the_radio_loses_an_immediate_burst_and_not_a_spread_one():
    immediate, spread = (around_an_rsu(reply, attempts=1) for reply in ("immediate", "random"))
    assert immediate["handshakes_possible"] == spread["handshakes_possible"] > 20
    assert 2 * immediate["handshakes_completed"] < spread["handshakes_completed"]
    assert immediate["lost_to_collision"] > spread["lost_to_collision"]


def test_the_stacks_jitter_lets_some_of_a_burst_through():
    """The `default` device takes the same time at every vehicle, to 0.1 µs."""
    once = {"attempts": 1, "radio": {"preset": "etsi"}, "duration": 1.5}
    in_step = around_an_rsu("immediate", **once, device={"jitter": 0})
    real = around_an_rsu("immediate", **once)
    assert in_step["handshakes_completed"] == 0 and 3 <= real["handshakes_completed"] <= 12


def test_slots_serve_those_who_hear_the_rsu():
    outcome = around_an_rsu("slotted", duration=6)
    assert outcome["handshakes_completed"] >= 0.9 * outcome["handshakes_possible"] > 20


def test_a_served_vehicle_stops_replying():
    outcome = around_an_rsu("random", 6, 200, duration=6)
    assert (outcome["messages"].kind == "kem-ct").sum() == outcome["handshakes_completed"] == 6


def test_every_member_opens_the_same_group_key():
    exchange = around_an_rsu("group", 10, 200).fleet.host.protocol
    keys = [replier.sessions[0].group_key for replier in exchange.repliers.values()]
    assert keys == [exchange.owners[0].group_key] * 10


@pytest.mark.parametrize(
    ("scheme", "attack", "succeeds"),
    [("none", "forge", True), ("ecdsa", "forge", False), ("ecdsa", "quantum", True),
     ("pqc", "quantum", False), ("hybrid", "quantum", False)],
)  # fmt: skip
def test_a_man_in_the_middle_fails_only_against_signed_handshakes(scheme, attack, succeeds):
    outcome = around_an_rsu("random", 6, 200, scheme, duration=1.9, attack={"kind": attack})
    repliers = outcome.fleet.host.protocol.repliers
    (attacker,) = outcome.fleet.attackers.values()
    keys, stolen = attacker.kem_keys, []
    for station, replier in repliers.items():
        session = replier.sessions[0]
        secret = crypto.kem("ML-KEM-512").decapsulate(keys, session.ciphertext)
        key = session_key(crypto.Meter(), secret, 0, station, keys.public, session.ciphertext)
        stolen.append(key == session.key)
    assert outcome["forgeries_received"] > 0
    assert any(stolen) == (outcome["forgeries_accepted"] > 0) == succeeds
    assert succeeds or outcome["handshakes_completed"] == 6


station_lists = st.lists(st.integers(0, 2**32 - 1), max_size=5).map(tuple)


@given(
    st.builds(Offer, st.binary(max_size=40), station_lists, station_lists, st.integers(0, 10**6))
)
def test_an_offer_survives_encoding_and_a_cut_one_is_refused(offer):
    frame = Frame.decode(join(offer.pieces(7)))
    assert (frame.sender, Offer.decode(frame.body, len(offer.public_key))) == (7, offer)
    assert Offer.decode(frame.body[:-1], len(offer.public_key)) is None


def test_slots_leave_room_for_the_largest_scheme_that_adaptive_may_pick():
    security = {"ladder": "ecdsa+pqc", "backend": "modelled"}
    protocol = {"name": "key-exchange", "reply": "slotted", "offer_start": 0.2}
    settings = {"protocol": protocol, "security": security, "rsu": [{"x": 100, "y": 20}]}
    adaptive, pqc = (highway(name, 3, duration=3, **settings) for name in ("adaptive", "pqc"))
    assert adaptive["handshakes_completed"] == 3
    assert adaptive.fleet.host.signing_overhead_bytes == pqc.fleet.host.signing_overhead_bytes


def test_a_replayed_offer_completes_no_more_handshakes_than_are_possible():
    """The replay reaches vehicles that missed the RSU's only offer."""
    lossy = {"attempts": 1, "radio": {"frame_error_curve": "0:0.3 200:0.3"}}
    alone = around_an_rsu("random", 20, 200, **lossy)
    replayed = around_an_rsu("random", 20, 200, attack={"kind": "replay"}, **lossy)
    assert alone["handshakes_possible"] < replayed["handshakes_completed"]
    assert replayed["handshakes_completed"] <= replayed["handshakes_possible"] <= 20
