"""Which part of a scenario runs by default, and what a run says about its map."""

import re
import subprocess

import pytest
from pqv2x.engines.veins.configuration import Playground
from pqv2x.errors import InputError
from pqv2x.seam import Joined, Moved
from pqv2x.traffic import prepare, rehearsal, resolve, road_map, sumo_binary
from sumo_samples import of_kind, play, settings_for, write_scenario


def car(depart, name="car", kind="DEFAULT_TAXITYPE"):
    return f'<vehicle id="{name}" depart="{depart}" type="{kind}"><route edges="in"/></vehicle>'


WALKER = '<person id="p" depart="{}"><walk edges="in"/></person>'
CALIBRATOR = (
    '<route id="c" edges="in middle"/><calibrator id="c" edge="in" pos="5">'
    '<flow begin="700" end="800" route="c" vehsPerHour="3600" speed="10"/></calibrator>'
)


@pytest.mark.parametrize(
    ("demand", "additional", "radios", "begin", "duration"),
    [
        ("", car(5000, "late") + car(0), "vehicles", 0, 120),
        ("", car(800, "late") + car(400), "vehicles", 400, 120),
        (car("0:10:00"), "", "vehicles", 600, 120),
        (
            '<interval begin="500" end="600"><flow id="f" route="r" number="5"/></interval>',
            "",
            "vehicles",
            500,
            120,
        ),
        ('<flow id="f" route="r" begin="500" probability="0.2"/>', "", "vehicles", 500, 120),
        (
            '<flow id="f" route="r" begin="0" end="9" number="0"/>' + car(300),
            "",
            "vehicles",
            300,
            120,
        ),
        ("", CALIBRATOR, "vehicles", 700, 120),
        (WALKER.format(0) + car(600), "", "vehicles", 600, 120),
        (WALKER.format(200) + car(600), "", "everyone", 200, 120),
        (car(0, "cyclist", kind="bike") + car(600), "", "motorised", 600, 120),
        (car(950), "", "vehicles", 950, 50),
        (car(999), "", "vehicles", 998, 2),
    ],
)
def test_the_window_starts_with_the_first_radio_and_ends_within_the_file(
    demand, additional, radios, begin, duration, tmp_path
):
    config = write_scenario(tmp_path / "in", demand, additional, end=1000)
    settings = settings_for(config, "alert", traffic={"radios": radios})
    assert (settings.traffic.begin, settings.duration) == (begin, duration)
    assert resolve(settings) == settings
    assert of_kind(Joined, play(settings, tmp_path))


STEADY_DEMAND = '<flow id="f" route="r" begin="0" end="{}" period="3" departSpeed="max"/>'


def on_the_road(settings, folder):
    return [len(event.stations) for event in of_kind(Moved, play(settings, folder))]


@pytest.mark.parametrize("duration", [None, 10])
def test_periodic_messages_are_judged_once_the_roads_have_filled(duration, tmp_path):
    config = write_scenario(tmp_path / "in", STEADY_DEMAND.format(3600), end=3600)
    settings = settings_for(config, duration=duration)
    assert settings.duration == (duration or 120)
    assert resolve(settings) == settings
    late = on_the_road(settings_for(config, duration=60, traffic={"begin": 600}), tmp_path)
    assert min(on_the_road(settings, tmp_path)) >= 0.9 * min(late) > 15


def test_the_window_ends_before_the_traffic_ebbs(tmp_path):
    settings = settings_for(write_scenario(tmp_path / "in", STEADY_DEMAND.format(130)))
    counts = on_the_road(settings, tmp_path)
    assert settings.duration >= 20 and min(counts) > 0.6 * max(counts) > 10


def test_a_start_an_accident_or_a_long_run_keeps_the_scenarios_start(tmp_path):
    config = write_scenario(tmp_path, STEADY_DEMAND.format(3600), end=3600)
    for keys in ({"traffic": {"begin": 0}}, {"accident": [{"time": 5}]}, {"duration": 600}):
        assert settings_for(config, **keys).traffic.begin == 0
        assert settings_for("urban", **keys).traffic.begin == 0


def test_the_town_is_judged_once_it_has_filled(tmp_path):
    counts = on_the_road(settings_for("urban"), tmp_path)
    assert min(counts) > 0.8 * max(counts) > 25


def test_a_departure_after_the_files_end_moves_nothing(tmp_path):
    assert settings_for(write_scenario(tmp_path, car(5000), end=1000)).traffic.begin == 0


def test_a_short_run_is_not_spent_on_empty_roads(tmp_path):
    config = write_scenario(tmp_path, car(30))
    assert [settings_for(config, duration=d).traffic.begin for d in (10, 100)] == [30, 0]


def test_a_large_network_is_asked_in_another_process(tmp_path, monkeypatch):
    monkeypatch.setattr(rehearsal, "_QUICK_TO_LOAD_BYTES", 0)
    config = write_scenario(tmp_path, "", car(800, "late") + car(430.5), step_length=0.5)
    assert settings_for(config).traffic.begin == 430.5


def edit_network(config, pattern, replacement):
    net = config.with_name("town.net.xml")
    net.write_text(re.sub(pattern, replacement, net.read_text()))


def warnings(config, folder, **keys):
    return " ".join(map(str, prepare(settings_for(config, **keys), folder).warnings))


def test_a_station_off_the_map_is_named_with_the_maps_bounds(tmp_path):
    config = write_scenario(tmp_path / "in")
    assert warnings(config, tmp_path, rsu=[{"x": -100, "y": 200}]) == ""
    far = {"rsu": [{"x": 600_000, "y": 5_000_000}], "attack": {"kind": "forge", "x": -900, "y": 0}}
    said = warnings(config, tmp_path, **far)
    assert re.search(r"rsu0 at \(600000, 5000000\) is 4,999,8\d\d m outside .* to \(86\d, ", said)
    assert "attacker at (-900, 0) is 900 m outside" in said


def test_heights_that_are_dropped_are_named(tmp_path):
    config = write_scenario(tmp_path / "in")
    edit_network(config, r'(id="up_0".* shape="[^ "]+)', r"\1,35")
    assert "heights from 0 to 35 m" in warnings(config, tmp_path)


def test_a_town_without_buildings_says_so(tmp_path):
    park = '<poly id="p" type="unknown" shape="0,20 9,20 9,29"/>'
    assert "has 1 polygons and no buildings" in warnings(
        write_scenario(tmp_path / "a", additional=park), tmp_path
    )
    config = write_scenario(tmp_path / "b", route_files="", end=9)
    grid = ["--grid", "--grid.number", "3", "-o", config.with_name("town.net.xml")]
    subprocess.run([sumo_binary("netgenerate"), *grid], check=True, capture_output=True)
    assert "no buildings" in warnings(config, tmp_path)
    assert warnings(config, tmp_path, radio={"buildings": False}) == ""


def test_the_map_and_the_playground_hold_what_a_stale_boundary_leaves_out(tmp_path):
    bay = '<parkingArea id="p" lane="in_1"><space x="50" y="-400"/></parkingArea>'
    config = write_scenario(tmp_path / "in", additional=bay)
    edit_network(config, r'convBoundary="[^"]*"', 'convBoundary="0,0,100,100"')
    settings = settings_for(config)
    assert road_map(settings).bounds.x_max_m > 860
    playground = Playground.around(settings, prepare(settings, tmp_path))
    for x_m, y_m in [playground.place(868, 20), playground.place(50, -400)]:
        assert 0 < x_m < playground.width_m and 0 < y_m < playground.height_m


def test_a_network_without_a_boundary_runs_or_is_named(tmp_path):
    config = write_scenario(tmp_path / "in", end=3)
    edit_network(config, r"<location [^>]*>", "")
    settings = settings_for(config)
    assert of_kind(Joined, play(settings, tmp_path))
    with pytest.raises(InputError, match=r"convBoundary in .*town\.net\.xml"):
        Playground.around(settings, prepare(settings, tmp_path))
