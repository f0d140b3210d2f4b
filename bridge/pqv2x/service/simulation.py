"""A fleet, driven from across the wire."""

from collections.abc import Sequence

from pqv2x import station
from pqv2x.errors import InputError
from pqv2x.seam import SENSING_PERIOD_NS, Event, Received, Released
from pqv2x.service.event_checks import EventChecks
from pqv2x.service.inline import read_profile, read_settings
from pqv2x.service.wire import VERSION, Fault, Reply, RequestError
from pqv2x.tables import MemorySink
from pqv2x.units import to_ns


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
        """Take the fleet for one call. One that raises is not put back: its state is unsound."""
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
