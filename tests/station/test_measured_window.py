"""Every mean covers the time after the warm-up, and on an open highway only its middle."""

import pqv2x
import pytest
from fleet_support import highway, run
from pqv2x.measure.notices import read_notices
from pqv2x.measure.stretch import counted_stretch
from pqv2x.settings.traffic import TrafficSettings

MODELLED = {"security.backend": "modelled"}


def finished(preset, settings):
    with pqv2x.simulate(preset, MODELLED | settings) as stepped:
        tables = stepped.finish()
    return tables["runs"].iloc[0], tables


def test_loads_and_sizes_leave_out_the_warm_up():
    # Rate control slows these 60 from 10 Hz to about 4 within the warm-up.
    row, tables = finished("us", {"traffic.vehicles": 60, "traffic.length": 100, "duration": 9})
    samples, messages = tables["samples"], tables["messages"].query("honest and frames > 0")
    late = messages[messages["time"] >= row["verdict.warmup"]]
    seconds = row["duration"] - row["verdict.warmup"]
    is_late = samples["time"] > row["verdict.warmup"]
    assert row["cbr"] == pytest.approx(samples["cbr"][is_late].mean())
    assert row["cbr"] < 0.85 * samples["cbr"][samples["time"] <= 1].mean()
    assert row["message_rate"] == pytest.approx(len(late) / 60 / seconds, rel=0.05)
    assert row["message_bytes"] == pytest.approx(late["bytes"].mean(), rel=0.01)


def test_a_processors_load_leaves_out_the_warm_up():
    window = {"duration": 3, "verdict": {"warmup": 1}}
    device = {"profile": "cohda-mk6c-hw-ecdsa"}
    outcome = highway("ecdsa", security={"backend": "modelled"}, device=device, **window)
    work = outcome["operations"].query("time > 1")
    charged_s = (work["charged_time"] * work["times_charged"]).sum()
    cores = outcome.fleet.host.settings.device.cores
    load = outcome["processor_load"] * cores + outcome["accelerator_load"]
    assert load == pytest.approx(charged_s / 6 / 2)


def test_a_count_of_vehicles_is_of_those_present():
    outcome = run(
        scenario="urban",
        duration=40,
        traffic={"vehicles": 150},
        protocol={"name": "awareness", "rate": 1},
        security={"scheme": "none"},
    )
    stays, samples = outcome["stations"].query("role == 'vehicle'"), outcome["samples"]
    present = samples[samples["station"].isin(stays["station"]) & (samples["time"] > 2)]
    assert outcome["vehicles"] == pytest.approx(present.groupby("time").size().mean(), abs=1)
    assert 70 < outcome["vehicles"] < 0.85 * len(stays)


@pytest.mark.parametrize(
    ("length", "vehicles", "stretch"),
    [
        (3000, 300, (1000, 2000)),
        (1500, 300, (500, 1000)),
        (6000, 300, (1200, 4800)),
        (2000, 20, (500, 1500)),
        (2000, 2, (0, 2000)),
        (800, 300, None),
    ],
)
def test_the_counted_stretch_keeps_clear_of_the_ends(length, vehicles, stretch):
    traffic = TrafficSettings(length=length, vehicles=vehicles, ends="open")
    assert counted_stretch(traffic) == stretch
    assert counted_stretch(traffic.model_copy(update={"ends": "closed"})) is None


def test_only_the_middle_of_an_open_highway_counts():
    road = {"traffic.vehicles": 60, "traffic.length": 1200, "duration": 4, "verdict.warmup": 2}
    row, tables = finished("europe", road)
    late = tables["samples"].query("time > 2")
    middle, outside = late.query("400 <= x <= 800"), late.query("x < 360 or x > 840")
    assert outside["offered"].sum() == 0 < middle["offered"].sum()
    assert row["cbr"] == pytest.approx(middle["cbr"].mean(), rel=0.02)
    assert row["cbr"] > 1.03 * late["cbr"].mean()
    assert row["mean_speed"] == pytest.approx(30, abs=1.5)
    assert row["vehicles"] == 60
    # 800 m more at each end put 1,200 m between the middle and either end.
    assert (late["x"].min(), late["x"].max()) == pytest.approx((-800, 2000), abs=40)
    assert late["station"].nunique() == 140


def test_oncoming_cars_stay_strangers():
    def share(ends, warmup):
        road = {"traffic.vehicles": 18, "traffic.length": 1500, "traffic.ends": ends}
        window = {"verdict.warmup": warmup, "duration": warmup + 15}
        return finished("europe", road | window)[0]["certificate_share"]

    late = share("open", 50)
    assert late == pytest.approx(share("open", 4), abs=0.03)
    assert share("closed", 50) < late - 0.03


def test_a_short_road_counts_whole_and_says_so():
    row, _ = finished("europe", {"traffic.vehicles": 2, "traffic.length": 200})
    assert row["verified_pdr"] > 0.95
    assert "short-road" in [each.code for each in read_notices(row["notices"])]
