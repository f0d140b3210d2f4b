"""The radio and the fleet take turns, as seldom as the stack latency allows."""

from collections.abc import Callable, Sequence

from pqv2x.engines.embedded.radio import make_radio, with_totals
from pqv2x.engines.embedded.world import TrafficPort, World
from pqv2x.errors import RunError
from pqv2x.seam import Event, FleetPort, Floats, RenewGrants, Send
from pqv2x.settings import RunSettings
from pqv2x.tables import Summary
from pqv2x.units import to_ns, to_seconds


class Simulation:
    def __init__(
        self,
        settings: RunSettings,
        buildings: Sequence[Floats],
        traffic: TrafficPort,
        fleet: FleetPort,
        progress: Callable[[float], None],
    ) -> None:
        self.now_ns, self._settings = 0, settings
        self._fleet, self._progress, self._end_ns = fleet, progress, settings.duration_ns
        self._window_ns = to_ns(settings.radio.stack_latency) - 1
        self._radio = make_radio(settings, buildings)
        self._world = World(settings, self._radio, traffic)
        self._events: Sequence[Event] = self._world.start()

    def run_until(self, time_ns: int) -> None:
        """Up to and including that instant. Where a run pauses does not change its result."""
        if not self.now_ns <= time_ns <= self._end_ns:
            raise ValueError(f"{time_ns} ns is outside {self.now_ns} to {self._end_ns} ns")
        fleet, radio, world, window_ns = self._fleet, self._radio, self._world, self._window_ns
        reports, hold_received = fleet.reports, not fleet.reacts_to_receptions
        now_ns, events, self._events = self.now_ns, self._events, []
        tick_ns = world.next_tick_ns(now_ns)
        while True:
            stop_ns = tick_ns if tick_ns < time_ns else time_ns
            actions, timer_ns = fleet.advance(now_ns, events, stop_ns if hold_received else 0)
            for action in actions:
                if action.time_ns <= now_ns:
                    raise RunError(f"The fleet acted too late: {action} came at {now_ns} ns.")
                if isinstance(action, Send):
                    radio.send(
                        action.time_ns,
                        action.station,
                        action.frame,
                        action.length_bytes,
                        action.category,
                        action.recipient,
                    )
                elif isinstance(action, RenewGrants):
                    radio.renew_grants(action.time_ns, action.station, action.period_ns)
                else:
                    world.drive(action)
            if now_ns == time_ns:
                self.now_ns = now_ns
                return

            if timer_ns is not None and timer_ns + window_ns < stop_ns:
                if timer_ns <= now_ns:
                    raise RunError(f"The fleet left a timer of {timer_ns} ns unrun at {now_ns} ns.")
                stop_ns = timer_ns + window_ns
            now_ns, events = radio.run(reports, stop_ns, window_ns, hold_received), ()
            if now_ns == tick_ns:
                events = world.tick(now_ns)
                tick_ns = world.next_tick_ns(now_ns)
                self._progress(to_seconds(now_ns))

    def with_radio_results(self, summary: Summary) -> Summary:
        """The fleet's summary, with what only the radio has counted."""
        totals = self._radio.scheduling_totals()
        return summary if totals is None else with_totals(summary, totals, self._settings)
