"""The warned share, against values worked out by hand."""

from collections import Counter

import pytest
from fleet_support import highway, run
from straight_roads import write_abreast
from two_stations import TwoStations

MODELLED = {"backend": "modelled"}


def losing_copies(count):
    """Loses the first copies of each event's three messages."""
    sent = Counter()

    def lost(send, _):
        sent[send.station] += (is_warning := send.label == "braking-denm")
        return is_warning and (sent[send.station] - 1) % 3 < count

    return lost


@pytest.mark.parametrize(("lost", "in_300_ms", "in_150_ms"), [(1, 1, 1), (2, 1, 0), (3, 0, 0)])
def test_a_warning_is_timed_from_the_event(lost, in_300_ms, in_150_ms):
    """Each copy takes 1.1 ms, and CAMs, which all arrive, warn nobody."""
    outcome = TwoStations(losing_copies(lost), protocol={"braking_rate": 1}).run(30)
    events = outcome["events"].query("event == 'braked' and 2 <= time <= 29.7")
    assert outcome["braking_events"] == len(events) > 2
    assert (outcome["warned_share"], outcome["warned_share_150ms"]) == (in_300_ms, in_150_ms)
    assert outcome["warned_share_quantum_safe"] == 0
    assert (outcome["verified_pdr"], outcome["max_message_bytes"]) == (1, 150)


def test_three_copies_on_a_lossy_channel(tmp_path):
    """Each frame is lost half the time, and a Falcon warning with its certificate has two."""
    scenario = write_abreast(tmp_path, [20] * 24)
    for scheme, chance in (("ecdsa", 1 / 2), ("pqc", 1 / 4)):
        outcome = run(
            scenario=scenario,
            duration=150,
            protocol={"name": "awareness", "rate": 0.1, "braking_rate": 2},
            security={"scheme": scheme, "signature": "Falcon-512", **MODELLED},
            radio={"frame_error_curve": "0:0.5 200:0.5"},
        )
        assert outcome["braking_events"] == pytest.approx(2 * 148, abs=1)
        assert outcome["warned_share"] == pytest.approx(1 - (1 - chance) ** 3, abs=0.02)
        assert outcome["warned_share_150ms"] == pytest.approx(1 - (1 - chance) ** 2, abs=0.02)
        assert outcome["warned_share_quantum_safe"] == outcome["warned_share"] * (scheme == "pqc")


@pytest.mark.parametrize(("encoding", "kind"), [("etsi", "braking-denm"), ("wave", "braking-bsm")])
def test_every_scheme_meets_the_same_events_and_anchor_sends_alerts(encoding, kind):
    given = {"protocol": {"braking_rate": 10}, "security": {"encoding": encoding, **MODELLED}}
    ecdsa, anchor = (highway(scheme, length=1500, **given) for scheme in ("ecdsa", "anchor"))
    assert len(ecdsa["events"]) > 3
    assert ecdsa["events"].equals(anchor["events"])
    warnings = anchor["messages"].query("kind == @kind")
    assert len(warnings) > 3
    assert warnings.signature_bytes.min() > 600
    assert anchor["warned_share_150ms_quantum_safe"] > 0.9


def test_a_denm_is_timed_from_its_accident():
    lossy = {"preset": "etsi", "frame_error_curve": "0:0.7 200:0.7"}
    outcome = highway("none", 20, 300, accident=[{"time": 0.5, "duration": 1}], radio=lossy)
    exchanges = outcome["exchanges"]
    accepted_s = outcome["events"].query("event == 'alert-accepted'").time
    assert list(exchanges.latency) == pytest.approx(list(accepted_s - 0.5))
    assert exchanges.latency.max() > 0.2
