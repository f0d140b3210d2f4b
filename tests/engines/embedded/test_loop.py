"""The engine's side of the seam, on real SUMO, against a fleet that follows a script."""

from itertools import starmap

import numpy as np
import pytest
from pqv2x import traffic
from pqv2x._native import FrameReports
from pqv2x.engines.embedded.simulation import Simulation
from pqv2x.errors import RunError
from pqv2x.seam import (
    Category,
    Command,
    Drive,
    Joined,
    Left,
    Moved,
    Received,
    Released,
    Send,
    Sensed,
)
from pqv2x.settings import RunSettings
from pqv2x.units import NS_PER_MS as MS

LATENCY_NS = 100_000


class ScriptedFleet:
    """Gives each action one stack latency before its time, and checks when it is called."""

    reacts_to_receptions = True

    def __init__(self, actions):
        self.waiting = sorted(actions, key=lambda action: action.time_ns)
        self.events, self.reports = [], FrameReports()
        self.now_ns = -1

    def advance(self, now_ns, events, quiet_until_ns):
        released, received = self.reports.take()
        events = [*starmap(Released, released), *starmap(Received, received), *events]
        assert now_ns > self.now_ns
        assert all(self.now_ns < e.time_ns <= now_ns for e in events)
        assert all(now_ns - e.time_ns < LATENCY_NS for e in events if type(e) is not Released)
        self.now_ns = now_ns
        self.events += events
        due = [action for action in self.waiting if action.time_ns - LATENCY_NS <= now_ns]
        del self.waiting[: len(due)]
        return due, self.waiting[0].time_ns - LATENCY_NS if self.waiting else None

    def saw(self, kind):
        return [event for event in self.events if isinstance(event, kind)]


def send(time_ns, station, frame, length_bytes=310):
    return Send(time_ns, station, frame, length_bytes, Category.VO, None, "")


@pytest.fixture
def play(tmp_path):
    """One car, `car`, drives east at 20 m/s from x = 0 and leaves a 2 km road at `arrival_m`."""

    def play(fleet, arrival_m=1900, **given):
        (tmp_path / "road.net.xml").write_text(
            '<net version="1.20"><location netOffset="0,0" convBoundary="0,0,2000,0" '
            'origBoundary="0,0,2000,0" projParameter="!"/><edge id="east" from="a" to="b">'
            '<lane id="east_0" index="0" speed="20" length="2000" shape="0,0 2000,0"/></edge>'
            '<junction id="a" type="dead_end" x="0" y="0" incLanes="" intLanes=""/>'
            '<junction id="b" type="dead_end" x="2000" y="0" incLanes="east_0" intLanes=""/></net>'
        )
        (tmp_path / "road.rou.xml").write_text(
            '<routes><vType id="even" sigma="0" speedDev="0"/><vehicle id="car" type="even" '
            f'depart="0" departPos="0" departSpeed="20" arrivalPos="{arrival_m}">'
            '<route edges="east"/></vehicle></routes>'
        )
        (tmp_path / "road.sumocfg").write_text(
            '<configuration><net-file value="road.net.xml"/><route-files value="road.rou.xml"/>'
            '<step-length value="0.05"/></configuration>'
        )
        usual = {
            "scenario": str(tmp_path / "road.sumocfg"),
            "duration": 1,
            "protocol": {"name": "awareness"},
            "rsu": [{"x": 0, "y": 0}],
        }
        settings = traffic.resolve(RunSettings.model_validate(usual | given))
        scenario = traffic.prepare(settings, tmp_path)
        with traffic.open_traffic(settings, scenario) as cars:
            simulation = Simulation(settings, scenario.buildings, cars, fleet, lambda _: None)
            simulation.run_until(settings.duration_ns)
        return fleet

    return play


def test_a_frame_is_released_received_and_sensed(play):
    fleet = play(ScriptedFleet([send(500 * MS, 0, 7)]), duration=0.55)
    assert [(e.time_ns, e.station, e.name, e.fixed) for e in fleet.saw(Joined)] == [
        (0, 0, "rsu0", True),
        (100 * MS, 1, "car", False),
    ]
    assert fleet.saw(Released) == [Released(500_000_000 + 13_000, 7, 464_000)]
    (received,) = fleet.saw(Received)
    assert (received.time_ns, list(received.receivers)) == (500_477_000 + 8673, [1])
    assert [e.time_ns // MS for e in fleet.saw(Sensed)] == [100, 200, 300, 400, 500, 550]
    last = fleet.saw(Sensed)[-1]
    assert (list(last.busy_ns), list(last.decoded)) == ([465_000, 464_000], [0, 1])


def test_a_station_that_leaves_reports_and_every_frame_of_its_is_released(play):
    frames = [send(200 * MS + frame, 1, frame, 60_000) for frame in range(5)]
    fleet = ScriptedFleet([*frames, send(900 * MS, 1, 5)])
    play(fleet, arrival_m=5.5, traffic={"update_interval": 0.05})
    assert fleet.saw(Left) == [Left(350 * MS, 1)]
    released = fleet.saw(Released)
    assert [(e.frame, e.airtime_ns > 0) for e in released] == [(n, n < 2) for n in range(6)]
    assert [e.time_ns // MS for e in released[2:]] == [350, 350, 350, 900]
    (parting,) = (e for e in fleet.saw(Sensed) if e.time_ns == 350 * MS)
    assert (list(parting.stations), list(parting.busy_ns)) == ([1], [50 * MS])
    assert [list(e.receivers) for e in fleet.saw(Received)] == [[0], [0]]


@pytest.mark.parametrize(("extrapolate", "heard"), [(True, 5), (False, 9)])
def test_positions_hold_or_follow_straight_lines_between_updates(play, extrapolate, heard):
    # The car is at 19 m after 1 s, and passes the radio's range of 28 m just before 1.5 s.
    fleet = ScriptedFleet([send((1050 + 100 * n) * MS, 0, n) for n in range(9)])
    updates = {"update_interval": 1, "extrapolate": extrapolate}
    play(fleet, duration=2, traffic=updates, radio={"interference_range": 28})
    assert [len(e.receivers) for e in fleet.saw(Received)] == [1] * heard + [0] * (9 - heard)


@pytest.mark.parametrize(("time_ns", "slowed_ms"), [(500 * MS, 500), (500 * MS + 1, 600)])
def test_sumo_acts_at_the_first_update_that_is_not_before_the_command(play, time_ns, slowed_ms):
    fleet = play(ScriptedFleet([Drive(time_ns, 1, Command.STOP)]))
    slowed = (e.time_ns for e in fleet.saw(Moved) if np.any(e.speed_m_per_s < 20))
    assert next(slowed) == slowed_ms * MS


@pytest.mark.parametrize(
    ("answer", "complaint"),
    [
        (lambda now_ns: ([send(now_ns, 0, 0)], None), "too late"),
        (lambda now_ns: ([Drive(now_ns, 1, Command.STOP)], None), "too late"),
        (lambda now_ns: ([], now_ns), "timer"),
    ],
)
def test_a_late_fleet_is_fatal(play, answer, complaint):
    class LateFleet:
        reports = FrameReports()
        reacts_to_receptions = True

        def advance(self, now_ns, events, quiet_until_ns):
            return answer(now_ns)

    with pytest.raises(RunError, match=complaint):
        play(LateFleet())


@pytest.mark.parametrize(
    ("radio", "least", "most"),
    [
        ({}, 100, 100),
        ({"tx_power_dbm": 0}, 0, 0),
        ({"bitrate_mbps": 27}, 0, 0),
        ({"noise_dbm": -85}, 0, 0),
        ({"sensitivity_dbm": -85}, 0, 0),
        ({"path_loss": "winner-b1"}, 0, 0),
        ({"path_loss": "two-ray", "rsu_antenna_height": 3.17}, 0, 0),  # the rays cancel
        ({"path_loss": "two-ray", "rsu_antenna_height": 2.24, "sensitivity_dbm": -85}, 100, 100),
        ({"shadowing_db": 6}, 65, 90),
        ({"fading": "nakagami", "sensitivity_dbm": -85}, 10, 35),
        ({"fading": "nakagami-capped", "sensitivity_dbm": -85}, 0, 0),
        ({"fading": "nakagami", "nakagami_m": 500}, 100, 100),
        ({"frame_error_curve": "0:0.5 50:0.5"}, 35, 65),
    ],
)
def test_each_radio_setting_reaches_the_channel(play, radio, least, most):
    # In free space the frames arrive at -86.8 dBm, 11 dB above the noise.
    fleet = ScriptedFleet([send((1 + n) * MS, 0, n, 100) for n in range(100)])
    play(fleet, duration=0.2, rsu=[{"x": 0, "y": 0}, {"x": 0, "y": 395}], radio=radio)
    assert least <= sum(1 in e.receivers for e in fleet.saw(Received)) <= most
