"""The sidelink under the real fleet. bridge/rust/radio/tests/sidelink has its rules one by one."""

import pytest
from fleet_support import highway, run
from pqv2x.attacks import ATTACKERS
from pqv2x.security import scheme_names

PRESETS = ["lte-v2x", "j3161", "nr-v2x"]
# The first seed's timers lie within 7 ms, so in a 20 ms window wide blocks would often meet.
WIDE = {"delay_budget": 0.09}
MODELLED = {"backend": "modelled"}


def beacons(payload, preset="j3161", sidelink=(), **settings):
    radio = {"preset": preset}
    protocol = {"payload": payload}
    return highway("none", protocol=protocol, radio=radio, sidelink=dict(sidelink), **settings)


@pytest.mark.parametrize(
    ("preset", "airtime"), [("lte-v2x", 1e-3), ("j3161", 2e-3), ("nr-v2x", 5e-4)]
)
def test_a_message_waits_for_its_grant_and_takes_whole_slots(preset, airtime):
    outcome = beacons(150, preset, WIDE, vehicles=12, duration=4)
    assert outcome["verified_pdr"] > 0.93
    assert outcome["latency_airtime"] == pytest.approx(airtime, rel=0.02)
    assert 0.035 < outcome["latency_queueing"] < 0.065
    assert outcome["latency_p99"] < 0.093
    assert outcome["reselections"] > 0
    assert outcome["segments"] == outcome["messages_unsent"] == 0
    assert "extrapolated" not in outcome["warnings"]


def test_padding_and_load_are_those_of_the_blocks():
    # With its header, 170 B in a block of 193 B, on 2 of 10 subchannels for 1 ms in 100.
    outcome = beacons(150, sidelink={"repeat": False, "in_band_emission": False})
    assert outcome["padding_share"] == pytest.approx(23 / 193)
    assert outcome["cbr"] == pytest.approx(6 * 0.002, rel=0.1)
    assert highway("none")["padding_share"] is None


def test_a_message_above_the_largest_block_is_segmented_or_counted_as_unsendable():
    cut = beacons(2500)
    sent = cut["messages"].query("frames > 0")
    assert cut["segments"] == 2 * len(cut["messages"])
    assert sent.frames.median() == 4
    assert cut["pdr"] > 0.85
    assert "extrapolated above 550 B" in cut["warnings"]

    whole = beacons(2500, sidelink={"segmentation": False})
    assert whole["messages_too_large"] == whole["messages_unsent"] == len(whole["messages"]) > 0
    assert (whole["pdr"], whole["failed_access_share"], whole["actions_dropped"]) == (0, 1, 0)
    assert "a block holds 2,124 B at most" in whole["warnings"]


def test_a_message_above_the_largest_packet_arrives_in_fragments():
    outcome = beacons(
        9000, sidelink=WIDE | {"occupancy_limit": "off", "rate_control": False}, vehicles=2
    )
    assert outcome["messages_unsent"] == 0
    assert outcome["pdr"] > 0.9


def test_a_fragment_size_that_is_set_applies_before_the_radio():
    outcome = beacons(2500, security={"fragment_bytes": 900}, sidelink={"repeat": False})
    assert (outcome["segments"], outcome["messages"].frames.median()) == (0, 3)


def test_a_standard_encoding_has_only_the_sidelinks_own_header_added():
    outcome = highway("ecdsa", security={"encoding": "wave"}, radio={"preset": "j3161"})
    assert set(outcome["messages"].header_bytes) == {15}
    assert outcome["verified_pdr"] > 0.9


def test_the_occupancy_limit_drops_messages_and_says_so():
    outcome = beacons(2000, "lte-v2x", vehicles=50, length=400)
    assert outcome["messages_over_limit"] > 100
    assert outcome["failed_access_share"] > 0.1
    assert "sidelink.occupancy_limit" in outcome["warnings"]


@pytest.mark.parametrize("scheme", scheme_names())
def test_every_scheme_runs(scheme):
    outcome = highway(
        scheme, vehicles=3, security=MODELLED, radio={"preset": "j3161"}, sidelink=WIDE
    )
    assert outcome["pdr"] > 0.9


# `link` sends nothing, and `false-crl` needs a revocation list.
@pytest.mark.parametrize("kind", [n for n in ATTACKERS.names() if n not in ("false-crl", "link")])
def test_every_attacker_is_heard_and_only_an_insider_fools_a_post_quantum_scheme(kind):
    # Only the standards' messages state a motion that could be falsified.
    security = {"encoding": "wave"} if kind in ("false-speed", "false-position") else {}
    settings = {"attack": {"kind": kind}, "radio": {"preset": "nr-v2x"}}
    outcome = highway("pqc", vehicles=3, security=security, **settings)
    assert outcome["forgeries_received"] > 0
    assert (outcome["forgeries_accepted"] > 0) == (kind == "insider")


@pytest.mark.parametrize("preset", PRESETS)
def test_alerts_and_handshakes_go_one_shot(preset):
    road = {"scenario": "highway", "duration": 3, "traffic": {"vehicles": 5, "length": 300}}
    radio = {"preset": preset}
    alert = run(**road, radio=radio, accident=[{"time": 0.5}])
    assert alert["alerts_accepted"] > 0
    keys = run(**road, radio=radio, protocol={"name": "key-exchange"}, security={"scheme": "none"})
    assert keys["handshakes_completed"] == keys["handshakes_possible"] > 0
    assert alert["reselections"] == keys["reselections"] == 0 < keys["one_shots"]
