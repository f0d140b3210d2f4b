"""A fleet that a peer drives across the wire, and the checks of all that the peer sends.

No text from a peer is used as a path.
"""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from msgspec.structs import astuple
from numpy.typing import ArrayLike
from pydantic import BaseModel, ValidationError

from pqv2x import station, traffic
from pqv2x.capture.pattern import Pattern, is_inline
from pqv2x.device import read_profile
from pqv2x.errors import InputError
from pqv2x.seam import (
    SENSING_PERIOD_NS,
    Action,
    Event,
    Joined,
    LaneChanged,
    Left,
    Moved,
    Received,
    Released,
    Send,
    Sensed,
    Stations,
)
from pqv2x.service.wire import VERSION, Fault, Reply, RequestError
from pqv2x.settings import RunSettings
from pqv2x.tables import MemorySink
from pqv2x.units import NS_PER_S, to_ns

Model = TypeVar("Model", bound=BaseModel)

_MAX_AIRTIME_NS = 60 * NS_PER_S
_MAX_COUNT = 2**32 - 1
_MAX_MAGNITUDE = 10**9  # of a position, speed or heading; far beyond any map's coordinates
# The order in which the fleet takes the events of one instant.
_ORDER: tuple[type, ...] = (LaneChanged, Left, Joined, Moved, Sensed)


class Simulation:
    def __init__(self, settings: str, profile: str | None) -> None:
        self._settings = read_settings(settings)
        if self._settings.radio.is_sidelink:
            raise InputError(
                f"radio.preset={self._settings.radio.preset} is a sidelink, which only the "
                "embedded engine models."
            )
        station.check(self._settings)
        costs = read_profile(profile or self._settings.device.profile)
        self._sink = MemorySink()
        self._fleet: station.Fleet | None = station.Fleet(self._settings, costs, self._sink)
        self._reacts_to_receptions = self._fleet.reacts_to_receptions
        self._duration_ns = self._settings.duration_ns
        self._now_ns = self._quiet_until_ns = 0
        self._checks = EventChecks()

    def describe(self) -> Reply:
        """What an engine needs to know of the settings."""
        radio = self._settings.radio
        return {
            "version": VERSION,
            "duration_ns": self._duration_ns,
            "stack_latency_ns": to_ns(radio.stack_latency),
            "max_propagation_ns": radio.max_propagation_ns,
            "sensing_period_ns": SENSING_PERIOD_NS,
            "reacts_to_receptions": self._reacts_to_receptions,
            "fixed_stations": self._settings.fixed_stations,
        }

    def advance(self, now_ns: int, events: Sequence[Event], quiet_until_ns: int) -> Reply:
        self._check_time(now_ns)
        self._check_event_times(now_ns, events)
        self._checks.admit(events)
        quiet_until_ns = min(max(quiet_until_ns, self._quiet_until_ns), self._duration_ns)
        fleet = self._take_fleet()
        actions, next_timer_ns = fleet.advance(now_ns, events, quiet_until_ns)
        self._checks.expect(actions)
        self._fleet, self._now_ns, self._quiet_until_ns = fleet, now_ns, quiet_until_ns
        return self._with_new_rows({"actions": actions, "next_timer_ns": next_timer_ns})

    def finish(self, now_ns: int) -> Reply:
        self._check_time(now_ns)
        return self._with_new_rows({"summary": self._take_fleet().finish(now_ns)})

    def _with_new_rows(self, reply: Reply) -> Reply:
        sink = self._sink
        if sink.rows or sink.files:  # a client stores only the replies that have `tables`
            reply["tables"] = dict(sink.rows)
        if sink.files:
            reply["files"] = dict(sink.files)
        sink.rows.clear()
        sink.files.clear()
        return reply

    def _take_fleet(self) -> station.Fleet:
        """Take the fleet for one call. If the call raises, the fleet is not put back."""
        fleet, self._fleet = self._fleet, None
        if fleet is None:
            raise RequestError(Fault.REFUSED, "This simulation has finished or failed.")
        return fleet

    def _check_time(self, now_ns: int) -> None:
        if not self._now_ns <= now_ns <= self._duration_ns:
            raise InputError(
                f"now_ns is {now_ns}, outside {self._now_ns} to {self._duration_ns}: "
                "the last call's time and the end of the run."
            )

    def _check_event_times(self, now_ns: int, events: Sequence[Event]) -> None:
        for event in events:
            if not self._now_ns <= event.time_ns <= now_ns:
                raise InputError(f"An event at {event.time_ns} ns does not belong in this call.")
            if event.time_ns < self._quiet_until_ns and not isinstance(event, Released | Received):
                raise InputError(
                    f"A {type(event).__name__} at {event.time_ns} ns breaks the promise of "
                    f"quiet until {self._quiet_until_ns} ns."
                )


def read_settings(text: str) -> RunSettings:
    settings = _parse(RunSettings, text)
    if capture := settings.protocol.capture:
        if not is_inline(capture):
            raise InputError("The service opens no capture. Give `protocol.capture` as JSON.")
        Pattern.of(capture)
    if settings.scenario in traffic.BUILT_IN:
        return traffic.resolve(settings)
    if settings.duration is None:
        raise InputError(
            "The service opens no scenario file, so `duration` must be given, with any `rsu` and "
            f"`accident`, unless `scenario` is one of: {', '.join(traffic.BUILT_IN)}."
        )
    return settings


def _parse(model: type[Model], text: str) -> Model:
    try:
        return model.model_validate_json(text)
    except ValidationError as error:
        problems = (
            f"{'.'.join(map(str, problem['loc'])) or model.__name__}: {problem['msg']}"
            for problem in error.errors()
        )
        raise InputError("; ".join(problems)) from error


class EventChecks:
    """Refuses events that break what the fleet assumes of them.

    To do so it follows who is in the run, and which frames are queued or on air.
    """

    def __init__(self) -> None:
        self._numbered = 0
        self._present: set[int] = set()
        self._queued_since_ns: dict[int, int] = {}
        self._on_air_since_ns: dict[int, int] = {}

    def expect(self, actions: Sequence[Action]) -> None:
        for action in actions:
            if isinstance(action, Send):
                self._queued_since_ns[action.frame] = action.time_ns

    def admit(self, events: Sequence[Event]) -> None:
        """Check and record the events. On a bad one, raise InputError and record none."""
        releases = [event for event in events if isinstance(event, Released)]
        receptions = [event for event in events if isinstance(event, Received)]
        others = [event for event in events if not isinstance(event, Released | Received)]
        numbered, present = self._stations_after(others)
        left_queue = self._check_releases(releases)
        landed = self._check_receptions(receptions, left_queue, numbered)

        self._numbered, self._present = numbered, present
        for frame, release in left_queue.items():
            del self._queued_since_ns[frame]
            if release.airtime_ns:
                self._on_air_since_ns[frame] = release.time_ns
        for frame in landed:
            del self._on_air_since_ns[frame]

    def _stations_after(self, events: Sequence[Event]) -> tuple[int, set[int]]:
        if not events:
            return self._numbered, self._present
        numbered, present = self._numbered, set(self._present)
        # The fleet sizes its arrays by station number.
        for number in sorted(event.station for event in events if isinstance(event, Joined)):
            if not 0 <= number <= numbered:
                raise InputError(f"Station {number} joined, but the next number is {numbered}.")
            numbered = max(numbered, number + 1)
        for event in sorted(events, key=lambda event: (event.time_ns, _ORDER.index(type(event)))):
            if isinstance(event, Moved | Sensed):
                _check_arrays(event)
                _check_stations(event, event.stations, numbered)
            elif isinstance(event, Joined):
                _check_magnitudes("A Joined has a position", (event.x_m, event.y_m))
                if event.station in present:
                    raise InputError(f"Station {event.station} joined, and is already in the run.")
                present.add(event.station)
            elif isinstance(event, Left):
                if event.station not in present:
                    state = "has left" if 0 <= event.station < numbered else "has not joined"
                    raise InputError(f"A Left names station {event.station}, which {state}.")
                present.remove(event.station)
            elif isinstance(event, LaneChanged) and not 0 <= event.station < numbered:
                raise InputError("A LaneChanged names a station that has not joined.")
        return numbered, present

    def _check_releases(self, releases: list[Released]) -> dict[int, Released]:
        """Returns the final release of each frame that these events finish."""
        last: dict[int, Released] = {}
        for event in sorted(releases, key=lambda event: event.time_ns):
            if not 0 <= event.airtime_ns <= _MAX_AIRTIME_NS:
                raise InputError(
                    f"airtime_ns is {event.airtime_ns}, outside 0 to {_MAX_AIRTIME_NS}."
                )
            sent_ns = self._queued_since_ns.get(event.frame)
            if sent_ns is None or event.frame in last:
                raise InputError(f"A Released names frame {event.frame}, which is not queued.")
            if event.time_ns < sent_ns and event.airtime_ns:
                raise InputError(f"Frame {event.frame} went on air before its Send.")
            if event.last or not event.airtime_ns:
                last[event.frame] = event
        return last

    def _check_receptions(
        self, receptions: list[Received], released: dict[int, Released], numbered: int
    ) -> set[int]:
        landed: set[int] = set()
        for event in receptions:
            if not 0 <= event.fragments_decoded <= _MAX_COUNT:
                raise InputError(
                    f"fragments_decoded is {event.fragments_decoded}, which is no count."
                )
            _check_stations(event, event.receivers, numbered)
            since_ns = self._on_air_since_ns.get(event.frame)
            if (release := released.get(event.frame)) and release.airtime_ns:
                since_ns = release.time_ns
            if since_ns is None or event.time_ns < since_ns or event.frame in landed:
                raise InputError(f"A Received names frame {event.frame}, which is not on air.")
            landed.add(event.frame)
        return landed


def _check_stations(event: Event, stations: Stations, numbered: int) -> None:
    # For so few numbers, a list is quicker than numpy.
    numbers = stations.tolist()
    if numbers != sorted(set(numbers)):
        raise InputError(f"The stations of a {type(event).__name__} are not in rising order.")
    if numbers and numbers[-1] >= numbered:
        raise InputError(f"A {type(event).__name__} names a station that has not joined.")


def _check_magnitudes(subject: str, values: ArrayLike) -> None:
    if not (np.abs(values) <= _MAX_MAGNITUDE).all():  # also false for NaN
        raise InputError(f"{subject} that is not a finite number within ±{_MAX_MAGNITUDE:,}.")


def _check_arrays(event: Moved | Sensed) -> None:
    _, stations, *columns = astuple(event)
    if any(len(column) != len(stations) for column in columns):
        raise InputError(f"The arrays of a {type(event).__name__} differ in length.")
    if isinstance(event, Moved):
        _check_magnitudes("A Moved has a position, speed or heading", columns)
    elif len(stations):
        if np.min(columns) < 0 or np.max(columns[1:]) > _MAX_COUNT:
            raise InputError(f"A Sensed has a count below 0 or above {_MAX_COUNT}.")
        if event.busy_ns.max() > event.time_ns:
            raise InputError("A Sensed has a busy time that is longer than the run so far.")
