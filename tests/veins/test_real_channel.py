"""The channel's models on the real simulators, beside the embedded engine's."""

import pqv2x
import pytest
from pqv2x.measure.notices import read_notices
from sumo_samples import write_scenario
from veins_support import needs_inet, needs_veins

pytestmark = needs_veins

ENGINES = ["veins", pytest.param("inet", marks=needs_inet)]
# Short beacons seldom collide, so what a station hears and senses shows the channel alone.
BEACONS = {
    "security.scheme": "none",
    "protocol.payload": 50,
    "traffic.vehicles": 24,
    "traffic.length": 1000,
    "duration": 2,
    "radio.preset": "veins",
    "radio.path_loss": "winner-b1",
    "radio.sensitivity_dbm": -88,
}
BAND_M = 200


def run(folder, experiment, settings, engine):
    quiet = {"jobs": 1, "report": False, "progress": False}
    return pqv2x.load(pqv2x.run(experiment, settings, engine=engine, out=folder / engine, **quiet))


def received_by_distance(tables):
    delivery = tables["delivery"]
    sums = delivery.groupby(delivery.distance // BAND_M)[["received", "offered"]].sum()
    return (sums.received / sums.offered)[sums.offered > 500].tolist()


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    "channel",
    [
        {"winner_height": 1.5, "antenna_gain_dbi": 3, "cbr_dbm": -75},
        {"antenna_gain_dbi": 3, "shadowing_db": 8, "vehicle_blockage": True},
        {"tx_power_dbm": 23, "fading": "nakagami", "nakagami_m": 0.5, "receive_antennas": 2},
    ],
    ids=["path loss and the CBR's threshold", "shadowing and blockage", "fading"],
)
def test_range_and_load_are_the_embedded_engines(channel, engine, tmp_path):
    settings = BEACONS | {f"radio.{name}": value for name, value in channel.items()}
    # INET puts 58 B of headers around a frame, so the embedded engine is given as many.
    padded = settings | {"radio.header_bytes": 68 if engine == "inet" else 10}
    ours = run(tmp_path, "free-space", settings, engine)
    embedded = run(tmp_path, "free-space", padded, "embedded")
    expected = received_by_distance(embedded)
    assert expected[0] > 0.8 and expected[-1] < 0.2
    assert received_by_distance(ours) == pytest.approx(expected, abs=0.035)
    assert ours["runs"].cbr[0] == pytest.approx(embedded["runs"].cbr[0], rel=0.04)


def test_a_pair_that_keeps_its_shadowing_stays_unheard(tmp_path):
    settings = BEACONS | {"radio.shadowing_db": 20, "radio.shadowing_hold": [0, 3600]}
    runs = run(tmp_path, "free-space", settings, "veins")["runs"]
    fresh, held = (row for _, row in runs.sort_values("radio.shadowing_hold").iterrows())
    assert fresh.pdr == pytest.approx(held.pdr, abs=0.1) and fresh.pdr < 0.75
    assert fresh.awareness > 0.95
    assert held.awareness == pytest.approx(held.pdr, abs=0.04)


def test_europe_agrees_with_the_embedded_engine(tmp_path):
    settings = {"traffic.vehicles": 32, "traffic.length": 800, "security.backend": "modelled"}
    settings |= {"duration": 5, "verdict.warmup": 2, "protocol.braking_rate": 2}
    veins, embedded = (
        run(tmp_path, "europe", settings, engine)["runs"].iloc[0]
        for engine in ("veins", "embedded")
    )
    assert veins.braking_events == embedded.braking_events > 0
    assert veins.cbr == pytest.approx(embedded.cbr, rel=0.05)
    for column in ("verified_pdr", "tracked_share", "warned_share"):
        assert veins[column] == pytest.approx(embedded[column], abs=0.02)
    assert "engine-nearest" not in [each.code for each in read_notices(veins.notices)]


@needs_inet
def test_inet_runs_the_defaults_on_its_nearest_access_and_says_so(tmp_path):
    settings = {"traffic.vehicles": 6, "traffic.length": 300, "duration": 3}
    row = run(tmp_path, "highway", settings, "inet")["runs"].iloc[0]
    assert row.verified_pdr > 0.9
    assert (row["radio.path_loss"], row["radio.category"]) == ("winner-b1", "VO")
    (nearest,) = (each for each in read_notices(row.notices) if each.code == "engine-nearest")
    assert (nearest.values["key"], nearest.values["wanted"]) == ("radio.category", "BE")
    for named in ({"radio.category": "BE"}, {"radio.preset": "etsi"}):
        with pytest.raises(pqv2x.InputError, match=r"radio\.category"):
            run(tmp_path / "named", "highway", settings | named, "inet")


@needs_inet
def test_inet_runs_a_bare_sumo_configuration(tmp_path):
    flow = '<flow id="car" route="r" begin="0" period="3"/>'
    config = write_scenario(tmp_path / "in", flow, end=20)
    row = run(tmp_path, config, {}, "inet")["runs"].iloc[0]
    assert row.verified_pdr > 0.9
    nearest = (each for each in read_notices(row.notices) if each.code == "engine-nearest")
    assert {each.values["key"] for each in nearest} == {"radio.category", "traffic.extrapolate"}
