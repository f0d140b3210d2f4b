"""A revocation list and a CA's certificate, as they spread over the air."""

from itertools import count

import pqv2x
import pytest

SMALL = {
    "seed": 1,
    "duration": 2.5,
    "verdict.warmup": 0.5,
    "traffic.vehicles": 4,
    "traffic.length": 200,
    "security.scheme": "ecdsa",
    "security.signature": "Falcon-padded-512",
    "security.backend": "modelled",
}
CRL = {"protocol.name": "crl", "plugin.crl.issued": 0.5, "plugin.crl.entries": 300}
INSIDER = CRL | {"attack.kind": "insider", "output.trace": True}
P2PCD = {"protocol.name": "p2pcd", "plugin.p2pcd.share": 0.5, "output.trace": True}


def losing(share):
    return {"radio.frame_error_curve": f"0:{share} 200:{share}"}


@pytest.fixture
def run(tmp_path):
    folders = (tmp_path / str(number) for number in count())

    def run(settings):
        options = {"out": next(folders), "report": False, "progress": False, "jobs": 1}
        tables = pqv2x.load(pqv2x.run("free-space", SMALL | settings, **options))
        return tables["runs"].iloc[0], tables

    return run


@pytest.mark.parametrize(
    "settings",
    [
        {"security.encoding": "wave", "security.backend": "real"},
        {"security.encoding": "etsi", "security.scheme": "hybrid", "security.pqc_share": 0.5},
        # The insider takes a new ticket after the list has come, which must name that one too.
        {"security.encoding": "wave", "security.scheme": "stride", "security.pseudonym_change": 2},
        {"security.scheme": "stride", "security.pseudonym_change": 2},
    ],
    ids=["linkage values", "hashes", "a value for each window", "a hash for each window"],
)
def test_exactly_those_that_hold_the_list_reject_the_insider(run, settings):
    result, tables = run(INSIDER | losing(0.3) | settings)
    held = tables["events"].query("event == 'crl-held'").set_index("station").time
    (insider,) = tables["stations"].query("role == 'attacker'").station
    heard = tables["receptions"].query("outcome not in ('confirmed', 'motion-confirmed')")
    holds_list = heard.time >= heard.receiver.map(held)
    assert (heard.outcome == "revoked").equals(holds_list & (heard.sender == insider))
    assert held.nunique() > 2 and result.crl_holders == 1
    assert heard.query("outcome == 'revoked'").time.max() > 2.2
    assert result.insider_revoked == (heard.outcome == "revoked").sum()
    assert 0 < result.insider_trusted_for < result.crl_wait_p95 + 0.01
    assert result.crl_wait_p95 == pytest.approx(held.max() - 0.5)
    assert result.insider_accepted > 0 == result.honest_revoked


@pytest.mark.parametrize("scheme", ["ecdsa", "pqc"])
def test_ten_thousand_vehicles_spread_through_loss(run, scheme):
    settings = {"security.scheme": scheme, "security.encoding": "wave", "protocol.rate": 1}
    settings |= {"plugin.crl.entries": 10_000, "plugin.crl.rate": 200, "duration": 4.5}
    result, _ = run(CRL | losing(0.2) | settings | {"traffic.vehicles": 2})
    assert (result.crl_bytes, result.crl_holders) == (44 + 10_000 * 33, 1)
    assert result.crl_wait_p50 > 330 / 200  # each packet has 1000 B of it


def test_vehicles_take_the_list_beyond_the_rsus_range(run):
    road = {"traffic.vehicles": 16, "traffic.length": 4000, "rsu.x": 0, "rsu.y": 10}
    settings = CRL | road | {"plugin.crl.entries": 10, "protocol.rate": 1, "duration": 5}
    alone, _ = run(settings | {"plugin.crl.relay_rate": 0})
    relayed, _ = run(settings)
    assert 0 < alone.crl_holders < relayed.crl_holders


@pytest.mark.parametrize(
    ("scheme", "quantum", "succeeds"),
    [("ecdsa", False, False), ("hybrid", True, False), ("ecdsa", True, True)],
)
def test_a_false_list_revokes_nobody_unless_its_signature_is_broken(run, scheme, quantum, succeeds):
    attack = {"attack.kind": "false-crl", "attack.quantum": quantum, "security.scheme": scheme}
    result, tables = run(CRL | attack | {"security.backend": "real"})
    assert (result.honest_revoked > 0) == succeeds
    assert tables["events"].event.eq("false-crl-held").any() == succeeds
    assert result.forgeries_received > 100 and result.crl_holders == 1


@pytest.mark.parametrize(
    ("settings", "ca_bytes", "rounds"),
    [
        ({"security.encoding": "wave", "security.certificate_requests": False}, None, 1),
        # Here a request crosses the first answers, and starts a second round.
        ({"security.scheme": "hybrid"}, (32 + 897) + (4 + 64) + (4 + 666), 2),
    ],
)
def test_a_vehicle_accepts_nothing_until_it_has_learned_the_ca(run, settings, ca_bytes, rounds):
    result, tables = run(P2PCD | settings | {"traffic.vehicles": 10, "duration": 1.5})
    heard = tables["receptions"]
    first_answer = heard.query("kind == 'p2pcd'").time.min()
    (entered,) = set(tables["stations"].joined)
    first_accepted = heard.query("kind == 'cam' and outcome == 'accepted'")
    first_accepted = first_accepted.groupby("receiver").time.min()
    assert len(first_accepted) == 10 and 0 < (first_accepted > first_answer).sum() < 10
    assert result.ca_learned == 1 and first_answer < entered + result.ca_wait_p50 < 0.6
    assert 1 <= result.ca_answers <= 3 * rounds and ca_bytes in (None, result.ca_bytes)


def test_nobody_learns_a_ca_that_no_neighbour_has(run):
    result, tables = run(P2PCD | {"plugin.p2pcd.share": 1, "duration": 1})
    assert (result.ca_learned, result.ca_answers) == (0, 0)
    assert set(tables["receptions"].outcome) == {"no-certificate"}


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (CRL | {"security.scheme": "raw"}, "CA"),
        (CRL | {"plugin.crl.issued": 9}, "plugin.crl.issued"),
        (P2PCD | {"security.scheme": "stride"}, "412,"),
        ({"attack.kind": "false-crl"}, "protocol.name=crl"),
    ],
)
def test_what_cannot_work_is_refused(run, settings, cause):
    with pytest.raises(pqv2x.InputError, match=cause):
        run(settings)
