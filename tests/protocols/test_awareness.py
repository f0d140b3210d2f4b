import pytest
from fleet_support import highway
from pqv2x.protocols import Load, Motion, congestion
from pqv2x.protocols.awareness import CamRules

MS = 1_000_000


def cam_times_ms(motion_at):
    rules = CamRules()
    return [ms for ms in range(0, 3001, 100) if rules.due(ms * MS, motion_at(ms / 1000))]


def test_etsi_rules_follow_the_vehicles_motion():
    assert cam_times_ms(lambda s: Motion(0, 0, 0, 0)) == [0, 1000, 2000, 3000]
    assert cam_times_ms(lambda s: Motion(14 * s, 0, 14, 90)) == list(range(0, 3001, 300))
    assert cam_times_ms(lambda s: Motion(0, 0, 0, (359 + s) % 360)) == [0, 1000, 2000, 3000]
    # A change at 200 ms sets the interval for three more CAMs.
    assert cam_times_ms(lambda s: Motion(0, 0, s >= 0.2, 0)) == [0, 200, 400, 600, 800, 1800, 2800]


@pytest.mark.parametrize(
    ("table", "expected_ms"),
    [
        ("A.1", [100, 200, 400, 500, 1000, 1000, 500, 400]),
        ("A.2", [50, 100, 200, 250, 1000, 1000, 250, 200]),
    ],
)
def test_reactive_control_moves_one_state_at_a_time(table, expected_ms):
    control, gaps_ms = congestion.Reactive(table), []
    for cbr in (0.1, 1, 1, 1, 1, 1, 0, 0):
        control.measure(Load(cbr, 0))
        gaps_ms.append(control.gap_ns(MS) // MS)
    assert gaps_ms == expected_ms


def test_adaptive_control_settles_where_its_equation_does():
    control, stations, cbr = congestion.Adaptive(), 200, 1.0
    for _ in range(2000):
        control.measure(Load(cbr, 0))
        cbr = min(stations * MS / control.gap_ns(MS), 1)
    assert cbr == pytest.approx(0.68 * stations * 0.0012 / (0.016 + stations * 0.0012), rel=1e-3)


@pytest.mark.parametrize("stations", [10, 100, 500])
def test_adaptive_control_that_was_driving_has_settled_in_10_s(stations):
    def gap_ns(was_driving, seconds):
        control, cbr = congestion.Adaptive(was_driving), 0.0
        for _ in range(10 * seconds):
            control.measure(Load(cbr, 0))
            cbr = min(stations * MS / max(control.gap_ns(MS), 200 * MS), 1)
        return control.gap_ns(MS)

    settled_ns = gap_ns(False, 200)
    assert gap_ns(True, 10) == pytest.approx(settled_ns, rel=0.03)
    assert gap_ns(False, 5) != pytest.approx(settled_ns, rel=0.03)


def test_adaptive_control_starts_between_its_limits_and_from_the_load_that_it_finds():
    control = congestion.Adaptive()
    assert control.gap_ns(MS) == pytest.approx(MS / 0.0153)
    control.measure(Load(0.68, 0))
    control.measure(Load(0.68, 0))
    assert control.gap_ns(MS) == pytest.approx(MS / (0.984 * 0.0153))


def test_the_duty_limit():
    assert congestion.duty_gap_ns(3 * MS, 0.1) == 28 * MS
    assert congestion.duty_gap_ns(MS, 0.8) == pytest.approx(900 * MS)


@pytest.mark.parametrize("radio", [{"congestion_control": "reactive"}, {"duty_limit": True}])
def test_congestion_control_trades_rate_for_load(radio):
    free, controlled = (
        highway(
            "none", 40, protocol={"payload": 2000}, duration=4, radio={"preset": "etsi", **each}
        )
        for each in ({}, radio)
    )
    assert free["message_rate"] == pytest.approx(10)
    assert controlled["message_rate"] < 8
    assert controlled["cbr"] < free["cbr"] - 0.2


def test_requests_fetch_certificates_that_would_not_come_in_time():
    def unknown_share(**security):
        security |= {"certificate_interval": 1000}
        outcome = highway(
            "ecdsa", 20, 2000, 12, security=security, radio={}, verdict={"range": 500}
        )
        return outcome["failed_certificate_share"]

    silent = unknown_share(certificate_requests=False)
    assert silent > 0.02
    assert unknown_share() < silent / 4


def test_hearing_a_new_station_brings_the_certificate_forward():
    def certificates(**security):
        return (highway("ecdsa", security=security)["messages"].certificate_bytes == 150).sum()

    assert certificates(certificate_on_new_neighbour=True) > certificates()


def test_cpms_go_beside_cams():
    messages = highway("none", protocol={"cpm_rate": 5, "cpm_payload": 700})["messages"]
    assert messages.groupby("kind").bytes.mean().to_dict() == {"cam": 150, "cpm": 700}
    assert (messages.kind == "cam").mean() == pytest.approx(2 / 3, abs=0.02)


def test_a_mixed_fleet_is_reported_by_receiver():
    outcome = highway("pqc", 10, security={"pqc_share": 0.5})
    pqc = outcome["stations"].pqc.sum()
    assert 0 < pqc < 10
    assert outcome["verified_pdr_pqc"] > 0.95
    assert outcome["verified_pdr_legacy"] == pytest.approx((10 - pqc - 1) / 9, abs=0.03)


@pytest.mark.parametrize("rate", [10, "etsi", 1])
def test_tesla_confirms_in_about_100_ms_at_any_rate(rate):
    outcome = highway("tesla", duration=5, protocol={"rate": rate}, verdict={"warmup": 2})
    assert outcome["confirmed_pdr"] > 0.95
    assert outcome["latency_p50"] < 0.005
    assert 0.099 < outcome["confirm_latency_p50"] < 0.112


def test_clocks_past_the_bound_cost_tesla_confirmations():
    outcome = highway("tesla", duration=4, security={"clock_error": 0.15})
    assert outcome["verified_pdr"] > 0.95 > 0.8 > outcome["confirmed_pdr"]


@pytest.mark.parametrize(
    ("scheme", "attack", "accepted"),
    [("zks", "forge", True), ("ecdsa", "forge", False), ("pqc", "forge", False),
     ("hybrid", "forge", False), ("ecdsa", "quantum", True), ("tesla", "quantum", False),
     ("none", "replay", True), ("ecdsa", "replay", False)],
)  # fmt: skip
def test_attackers_on_the_air(scheme, attack, accepted):
    outcome = highway(scheme, 3, security={"max_age": 0.5}, attack={"kind": attack})
    assert outcome["forgeries_received"] > 30
    assert (outcome["forgeries_accepted"] > 0) == accepted


def test_a_flood_fills_slow_verification_queues():
    def flooded(kind):
        return highway(
            "ecdsa", attack={"kind": kind, "rate": 1500}, device={"profile": "cortex-a53"}
        )

    quiet, flood = flooded("none"), flooded("flood")
    assert (quiet["processor_drops"], flood["forgeries_accepted"]) == (0, 0)
    assert flood["failed_receiver_share"] > 0.2


def test_adaptive_stations_step_up_when_quiet_and_keep_their_floor_under_load():
    assert set(highway("adaptive", 3)["observations"].chosen) == {"hybrid"}
    busy = highway("adaptive", 20, duration=3, protocol={"payload": 1500})["observations"]
    assert set(busy.chosen) == {"tesla"}


@pytest.mark.parametrize("on_new_neighbour", [False, True])
def test_a_rejected_certificate_is_neither_asked_for_nor_new_again(on_new_neighbour):
    security = {"pqc_share": 0.5, "certificate_on_new_neighbour": on_new_neighbour}
    outcome = highway("pqc", 10, duration=6, security={"backend": "modelled", **security})
    late = outcome["messages"].query("time > 2")
    assert (late.certificate_bytes > 100).mean() == pytest.approx(0.1, abs=0.02)
    assert outcome["failed_certificate_share"] == 0


@pytest.mark.parametrize("max_age", [0.15, 0.5])
def test_a_replay_fools_nobody_to_whom_it_is_new_and_fresh(max_age):
    security = {"clock_error": 0.2, "max_age": max_age, "backend": "modelled"}
    radio = {"preset": "etsi", "fading": "nakagami"}
    attack = {"kind": "replay", "rate": 50}
    outcome = highway("ecdsa", 12, 2000, 3, security=security, radio=radio, attack=attack)
    assert outcome["forgeries_received"] > 300
    assert outcome["forgeries_accepted"] == 0
