import gzip
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pqv2x.errors import InputError, RunError
from pqv2x.seam import Joined, Left, Moved
from pqv2x.traffic import input_files, prepare, resolve, road_map, sumo_binary, updates
from pqv2x.traffic.sumo_xml import MAX_FILE_BYTES, parse_shape, parse_time
from pqv2x.units import to_ns
from sumo_samples import ONE_CAR, comparable, of_kind, play, settings_for, write_scenario

both_ways = pytest.mark.parametrize("use_libsumo", [True, False], ids=["libsumo", "traci"])

FLOW = '<flow id="f" route="r" begin="0" end="500" period="5"/>'
MIXED = (
    ONE_CAR
    + '<person id="car" depart="0"><walk edges="in"/></person>'
    + '<vehicle id="cyclist" type="bike" route="r" depart="5"/>'
    + '<person id="rider" depart="8"><ride from="in" to="out" lines="taxi"/></person>'
    + '<vehicle id="taxi" route="r" depart="triggered"/>'
)


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_each_update_is_the_state_that_sumo_itself_records(tmp_path):
    config = write_scenario(tmp_path / "in", FLOW, step_length=0.25)
    settings = settings_for(config, duration=20, seed=7, traffic={"begin": 0, "update_interval": 1})
    moves = of_kind(Moved, play(settings, tmp_path / "run"))
    plain = ["-c", config, "--seed", "7", "--end", "20", "--fcd-output", tmp_path / "fcd.xml"]
    subprocess.run([sumo_binary(), *plain], check=True, capture_output=True)
    # A step's record carries the time at which the step began.
    steps = ElementTree.parse(tmp_path / "fcd.xml").getroot()[3::4]
    assert [moved.time_ns for moved in moves] == [to_ns(t) for t in range(1, 21)]
    for moved, step in zip(moves, steps, strict=True):
        recorded = [[float(car.get(key)) for car in step] for key in ("x", "y", "speed", "angle")]
        ours = [moved.x_m, moved.y_m, moved.speed_m_per_s, moved.heading_deg]
        np.testing.assert_allclose(ours, recorded, atol=0.006)


@both_ways
@pytest.mark.parametrize("name", ["plain", "Città, 100%20 a:b $x RUNTIME"])
def test_outputs_go_to_the_run_and_nothing_to_the_terminal(name, use_libsumo, tmp_path, capfd):
    theirs, run = tmp_path / name / "in", tmp_path / name / "run"
    (theirs / "out").mkdir(parents=True)
    config = write_scenario(
        theirs,
        additional='<inductionLoop id="d" lane="in_1" pos="9" period="5" file="out/loop.xml"/>',
        tripinfo_output="trips.xml",
        summary=tmp_path / "summary.xml",
        log="log.txt",
        verbose="true",
        output_prefix="out/a-",
        remote_port=1,
        num_clients=2,
        **{"save-state.times": 5},
    )
    before = contents(theirs)
    capfd.readouterr()
    play(settings_for(config), run, use_libsumo=use_libsumo)
    assert capfd.readouterr() == ("", "")
    assert contents(theirs) == before
    outputs = {"a-loop.xml", "a-trips.xml", "a-summary.xml", "a-log.txt", "a-state_5.00.xml.gz"}
    assert outputs <= {file.name for file in run.iterdir()}
    assert ElementTree.parse(run / "a-trips.xml").find("tripinfo").get("id") == "car"


def compress(config):
    for file in config.parent.glob("*.xml"):
        file.with_suffix(".xml.gz").write_bytes(gzip.compress(file.read_bytes()))
        file.unlink()
    config.write_text(config.read_text().replace(".xml", ".xml.gz"))


def save_on_windows(config):
    for file in config.parent.iterdir():
        file.write_text(file.read_text(), encoding="utf-8-sig", newline="\r\n")


def save_as_utf16(config):
    config.write_text(config.read_text(), encoding="utf-16")


def abbreviate(config):
    (config.parent / "town.net.xml").rename(config.parent / "my town.net.xml")
    (config.parent / "more.xml").write_text("<additional/>")
    config.write_text(
        '<configuration><n v="my%20town.net.xml"/><routes>../in/town.rou.xml</routes>'
        '<a value="more.xml, town.add.xml"/><e value="0:00:30"/></configuration>'
    )


def nest(config):
    (config.parent / "town.add.xml").rename(config.parent / "inner.xml")
    (config.parent / "town.add.xml").write_text(
        '<additional><include href="inner.xml"/></additional>'
    )


@pytest.mark.parametrize("resave", [compress, save_on_windows, save_as_utf16, abbreviate, nest])
def test_other_ways_of_saving_give_the_same_run(resave, tmp_path, monkeypatch):
    house = '<poly id="h" type="building" shape="0,20 9,20 9,29"/>'
    config = write_scenario(tmp_path / "in", FLOW, house, end=30)
    clean = comparable(play(settings_for(config), tmp_path / "run"))
    resave(config)
    monkeypatch.chdir(tmp_path)
    settings = settings_for("in/town.sumocfg")
    monkeypatch.chdir("/")
    assert comparable(play(settings, tmp_path / "run")) == clean
    assert len(road_map(settings).buildings) == 1
    assert set(input_files(settings)) == set(config.parent.iterdir())


def test_random_is_overridden_and_noted(tmp_path):
    settings = settings_for(write_scenario(tmp_path / "in", FLOW, random="true"), duration=20)
    assert comparable(play(settings, tmp_path)) == comparable(play(settings, tmp_path))
    assert any(note.code == "random-overridden" for note in prepare(settings, tmp_path).notes)


@pytest.mark.parametrize(
    ("depart", "options", "begin", "duration", "interval"),
    [
        (0, {}, 0, 120, 1),
        (0, {"end": 45, "step_length": 0.04}, 0, 45, 0.12),
        (0, {"end": 86_400, "step_length": 2}, 0, 120, 2),
        (25_200, {"begin": "7:00:00", "end": "7:01:00"}, 25_200, 60, 1),
        (3600, {}, 3600, 120, 1),
    ],
)
def test_a_bare_run_starts_with_the_traffic(depart, options, begin, duration, interval, tmp_path):
    config = write_scenario(tmp_path / "in", ONE_CAR.replace('"0"', f'"{depart}"'), **options)
    settings = settings_for(config)
    traffic = settings.traffic
    assert (traffic.begin, settings.duration, traffic.update_interval) == (
        begin,
        duration,
        interval,
    )
    assert resolve(settings) == settings
    assert of_kind(Joined, play(settings, tmp_path))[0].time_ns == to_ns(interval)
    assert f"from {begin} s to {begin + duration} s" in str(prepare(settings, tmp_path).notes[0])


def test_a_later_begin_finds_the_roads_filled(tmp_path):
    config = write_scenario(tmp_path / "in", FLOW)
    whole = play(settings_for(config, duration=50, traffic={"begin": 0}), tmp_path)[-1]
    late = play(settings_for(config, duration=10, traffic={"begin": 40}), tmp_path)[-1]
    assert late.time_ns == to_ns(10)
    assert late.x_m.tolist() == whole.x_m.tolist()


def test_a_saved_state_sets_the_begin(tmp_path):
    saving = write_scenario(tmp_path / "first", FLOW, **{"save-state.times": 30})
    play(settings_for(saving, duration=35, traffic={"begin": 0}), tmp_path)
    config = write_scenario(tmp_path / "in", route_files="", load_state="../state_30.00.xml.gz")
    settings = settings_for(config, duration=5)
    assert settings.traffic.begin == 30
    assert len(of_kind(Moved, play(settings, tmp_path))[0].stations) >= 6


@both_ways
@pytest.mark.parametrize(
    ("radios", "names"),
    [
        ("vehicles", {"car", "cyclist", "taxi"}),
        ("motorised", {"car", "taxi"}),
        ("everyone", {"car", "cyclist", "taxi", "person car"}),
    ],
)
def test_who_carries_a_radio(radios, names, use_libsumo, tmp_path):
    config = write_scenario(tmp_path / "in", MIXED)
    settings = settings_for(config, duration=25, traffic={"radios": radios})
    events = play(settings, tmp_path, use_libsumo=use_libsumo)
    name_of = {event.station: event.name for event in of_kind(Joined, events)}
    last = events[-1]
    assert last.stations.tolist() == sorted(last.stations)
    speeds = dict(zip(map(name_of.get, last.stations), last.speed_m_per_s, strict=True))
    assert set(speeds) == names
    assert speeds.get("person car", 0) < 2 < speeds["taxi"]


@both_ways
def test_a_parked_car_keeps_its_radio_and_a_teleport_interrupts_it(use_libsumo, tmp_path):
    demand = (
        '<vehicle id="parker" route="r" depart="0">'
        '<stop edge="in" endPos="40" duration="99" parking="true"/></vehicle>'
        '<vehicle id="wreck" route="r" depart="0" departPos="150">'
        '<stop edge="in" endPos="150" duration="99"/></vehicle>'
        '<vehicle id="stuck" route="r" depart="10"/>'
    )
    config = write_scenario(tmp_path / "in", demand, time_to_teleport=5)
    events = play(settings_for(config, duration=45), tmp_path, use_libsumo=use_libsumo)
    comings = [(type(event), event.station) for event in events if not isinstance(event, Moved)]
    assert comings == [(Joined, 0), (Joined, 1), (Joined, 2), (Left, 2), (Joined, 2)]
    last = events[-1]
    assert last.speed_m_per_s[0] == 0
    assert 30 < last.x_m[0] < 50 < 150 < last.x_m[2]


@pytest.mark.parametrize(
    "demand",
    [
        '<flow id="f" from="up" to="down" begin="0" end="99" period="5"/>',
        '<vehicle id="v" depart="0"><route edges="up"/></vehicle>',
        '<routeDistribution id="d"><route edges="down" probability="1"/></routeDistribution>'
        '<vehicle id="v" route="d" depart="0"/>',
    ],
)
def test_an_alert_gets_an_rsu_an_accident_and_an_attacker_where_the_traffic_is(demand, tmp_path):
    config = write_scenario(tmp_path / "in", demand)
    settings = settings_for(config, "alert", duration=40, attack={"kind": "forge"})
    assert [(each.time, each.duration) for each in settings.accident] == [(20, 20)]
    moves = of_kind(Moved, play(settings, tmp_path))
    x_m, y_m = np.hstack([(moved.x_m, moved.y_m) for moved in moves])
    assert len(settings.fixed_stations) == 2
    for station in settings.fixed_stations:
        assert np.hypot(x_m - station.x_m, y_m - station.y_m).min() < 15


LATE = '<vehicle id="early" route="r" depart="3"/><vehicle id="next" route="r" depart="9"/>'


@both_ways
@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ({"demand": '<vehicle id="v" route="nowhere" depart="0"/>'}, "route 'nowhere'"),
        ({"demand": LATE + '<vehicle id="v" route="gone" depart="30"/>'}, "route 'gone'"),
        ({"demand": LATE + "<vehicle id="}, "town.rou.xml"),
        (
            {"demand": '<vehicle id="v" depart="9"><route edges="out in"/></vehicle>'},
            "no valid route",
        ),
        ({"additional": "<poly"}, "town.add.xml"),
        ({"no_such_option": 1}, r"no-such-option.* SUMO 1\.22\.0"),
        ({"net_file": "town.add.xml"}, "network"),
    ],
)
def test_a_broken_scenario_gives_sumos_complaint(keys, complaint, use_libsumo, tmp_path, capfd):
    config = write_scenario(tmp_path / "in", route_steps=1, **keys)
    capfd.readouterr()
    with pytest.raises(RunError, match=complaint):
        play(settings_for(config), tmp_path, use_libsumo=use_libsumo)
    assert capfd.readouterr() == ("", "")
    assert of_kind(Joined, play(settings_for("rural", duration=1), tmp_path))


@pytest.mark.parametrize(
    ("options", "keys", "message"),
    [
        ({"route_files": "gone.xml"}, {}, "gone.xml does not exist. It is named by route-files"),
        ({"gui_settings_file": "view.xml"}, {}, "view.xml does not exist"),
        ({"save_configuration": "copy.sumocfg"}, {}, "exit without simulating"),
        ({"net_file": ""}, {}, "with one net-file"),
        ({"begin": "<"}, {}, "line 5"),
        ({"step_length": "0,1"}, {}, "step-length .* is '0,1'"),
        ({"begin": 10, "end": 5}, {}, "before the end"),
        ({"begin": 10}, {"traffic": {"begin": 5}}, "begins at 10 s"),
        ({}, {"traffic": {"vehicles": 5}}, "come from its route files"),
    ],
)
def test_refusals(options, keys, message, tmp_path):
    with pytest.raises(InputError, match=message):
        settings_for(write_scenario(tmp_path, **options), **keys)


def test_limits(tmp_path, monkeypatch):
    config = write_scenario(tmp_path / "in", FLOW)
    monkeypatch.setattr(updates, "MAX_VEHICLES", 2)
    with pytest.raises(RunError, match="3 radios are on the road at 11 s"):
        play(settings_for(config, traffic={"begin": 0}), tmp_path)
    with (config.parent / "town.net.xml").open("r+b") as sparse:
        sparse.truncate(MAX_FILE_BYTES + 1)
        with pytest.raises(InputError, match="more than 4,096 MiB"):
            settings_for(config)
        sparse.truncate(0)


def test_bologna(shared, tmp_path):
    settings = settings_for(shared / "scenarios" / "bologna-acosta" / "run.sumocfg")
    neighbours = [
        (np.hypot(*(at[:, None] - at for at in (moved.x_m, moved.y_m))) < 300).sum(0).mean() - 1
        for moved in of_kind(Moved, play(settings, tmp_path))
    ]
    assert np.mean(neighbours) > 0.8 * 110  # as many as it has after 1,500 s
    assert {"tripinfos.xml", "sumo_log.txt", "e1_output.xml"} < {f.name for f in tmp_path.iterdir()}


@given(st.integers(0, 10**7))
def test_clock_times_equal_seconds(seconds):
    clock = f"{seconds // 86_400}:{seconds // 3600 % 24}:{seconds // 60 % 60}:{seconds % 60}"
    assert parse_time(clock) == parse_time(str(seconds)) == seconds


@given(st.text("0123456789,.: -einfa"))
def test_any_text_parses_or_is_declined(text):
    assert parse_shape(text).shape[1] == 2
    assert (seconds := parse_time(text)) is None or np.isfinite(seconds)
