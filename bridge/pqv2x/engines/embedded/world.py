"""What changes on a schedule: traffic updates, positions between them, and channel reports."""

from collections import deque
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from pqv2x._native import Radio
from pqv2x.errors import RunError
from pqv2x.seam import (
    SENSING_PERIOD_NS,
    Drive,
    Event,
    Joined,
    Left,
    Moved,
    Released,
    Sensed,
    SidelinkSensed,
    Stations,
)
from pqv2x.settings import RunSettings
from pqv2x.streams import stream_seed
from pqv2x.units import to_seconds

_STREAM_PURPOSES = ("mac", "decoding", "fading")
_UPDATES_IN_A_ROW = 50


class TrafficPort(Protocol):
    def step(self) -> Sequence[Event]: ...

    def drive(self, action: Drive, /) -> None: ...


class ReadAhead:
    """Traffic that gets no commands, stepped many times in a row.

    SUMO and the fleet push each other out of the processor's caches, so fewer turns are faster.
    """

    def __init__(self, traffic: TrafficPort, settings: RunSettings) -> None:
        self._traffic = traffic
        # The run's last instant has no update. Stepping further would lengthen SUMO's outputs.
        self._updates_left = (settings.duration_ns - 1) // settings.update_interval_ns
        self._updates: deque[Sequence[Event]] = deque()

    def step(self) -> Sequence[Event]:
        if not self._updates:
            count = min(_UPDATES_IN_A_ROW, self._updates_left)
            self._updates.extend([self._traffic.step() for _ in range(count)])
            self._updates_left -= count
        return self._updates.popleft()

    def drive(self, action: Drive) -> None:
        raise RunError(f"{action} came after its traffic had been simulated.")


class World:
    """Keeps the radio's stations where the traffic has them."""

    def __init__(self, settings: RunSettings, radio: Radio, traffic: TrafficPort) -> None:
        self._settings = settings
        self._radio = radio
        self._traffic = traffic
        self._update_ns = settings.update_interval_ns
        self._end_ns = settings.duration_ns
        self._drives: list[Drive] = []
        self._moved: Moved | None = None

    def start(self) -> list[Event]:
        fixed = [
            Joined(0, number, station.name, True, station.x_m, station.y_m)
            for number, station in enumerate(self._settings.fixed_stations)
        ]
        for joined in fixed:
            self._join(joined)
        return list(fixed)

    def next_tick_ns(self, now_ns: int) -> int:
        periods_ns = (SENSING_PERIOD_NS, self._update_ns)
        return min(self._end_ns, *((now_ns // period + 1) * period for period in periods_ns))

    def drive(self, action: Drive) -> None:
        self._drives.append(action)

    def tick(self, now_ns: int) -> list[Event]:
        """The radio must have run up to `now_ns`."""
        events: list[Event] = []
        all_report = now_ns % SENSING_PERIOD_NS == 0 or now_ns == self._end_ns
        if all_report:
            events.append(self._sense(now_ns, self._radio.present()))
        if now_ns == self._end_ns:
            return events
        if now_ns % self._update_ns == 0:
            events += self._update(now_ns, all_report)
        elif self._settings.traffic.extrapolate and self._moved is not None:
            self._extrapolate(self._moved, now_ns)
        return events

    def _update(self, now_ns: int, all_reported: bool) -> list[Event]:
        due = [action for action in self._drives if action.time_ns <= now_ns]
        self._drives = [action for action in self._drives if action.time_ns > now_ns]
        for action in sorted(due, key=lambda action: (action.time_ns, action.station)):
            self._traffic.drive(action)

        self._moved = None
        events: list[Event] = []
        for event in self._traffic.step():
            if isinstance(event, Moved):
                self._moved = event
                self._radio.place(event.stations, event.x_m, event.y_m)
            elif isinstance(event, Joined):
                self._join(event)
            elif isinstance(event, Left):
                if not all_reported:
                    events.append(self._sense(now_ns, np.array([event.station], np.uint32)))
                events += [Released(now_ns, frame, 0) for frame in self._radio.leave(event.station)]
            events.append(event)
        return events

    def _join(self, joined: Joined) -> None:
        radio, seed = self._settings.radio, self._settings.seed
        height_m = radio.rsu_antenna_height if joined.fixed else radio.vehicle_antenna_height
        seeds = [stream_seed(seed, purpose, joined.name) for purpose in _STREAM_PURPOSES]
        self._radio.join(joined.station, (joined.x_m, joined.y_m, height_m), seeds)

    def _sense(self, now_ns: int, stations: Stations) -> Sensed:
        counters = self._radio.sense(stations)
        if self._settings.radio.is_sidelink:
            return SidelinkSensed(now_ns, stations, *counters)
        return Sensed(now_ns, stations, *counters[:-1])

    def _extrapolate(self, moved: Moved, now_ns: int) -> None:
        travelled_m = moved.speed_m_per_s * to_seconds(now_ns - moved.time_ns)
        heading = np.radians(moved.heading_deg)
        x_m = moved.x_m + travelled_m * np.sin(heading)
        y_m = moved.y_m + travelled_m * np.cos(heading)
        self._radio.place(moved.stations, x_m, y_m)
