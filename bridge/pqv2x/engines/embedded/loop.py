"""The radio and the fleet take turns, as seldom as the stack latency allows."""

from collections.abc import Callable, Sequence

from pqv2x._native import Conduit, Radio
from pqv2x.engines.embedded.world import TrafficPort, World
from pqv2x.errors import RunError
from pqv2x.seam import FleetPort, Floats, Received, Released, Send
from pqv2x.settings import RunSettings
from pqv2x.units import to_ns, to_seconds


def simulate(
    settings: RunSettings,
    buildings: Sequence[Floats],
    traffic: TrafficPort,
    fleet: FleetPort,
    progress: Callable[[float], None],
    window_ns: int | None = None,
    conduit: Conduit | None = None,
) -> None:
    """Run to the end. A `window_ns` shorter than the longest allowed only makes more calls.

    `conduit` is the fleet's, if it has one.
    """
    hold_received = window_ns is None and not fleet.reacts_to_receptions
    if window_ns is None:
        window_ns = to_ns(settings.radio.stack_latency) - 1
    outlines = [outline.tolist() for outline in buildings] if settings.radio.buildings else []
    radio = Radio(settings.radio, outlines, Released, Received, conduit)
    world = World(settings, radio, traffic)
    end_ns = settings.duration_ns

    now_ns, events, tick_ns = 0, world.start(), world.next_tick_ns(0)
    while True:
        actions, timer_ns = fleet.advance(now_ns, events, tick_ns if hold_received else 0)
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
            else:
                world.drive(action)
        if now_ns == end_ns:
            return

        if timer_ns is None or timer_ns + window_ns >= tick_ns:
            until_ns = tick_ns
        elif timer_ns > now_ns:
            until_ns = timer_ns + window_ns
        else:
            raise RunError(f"The fleet left a timer of {timer_ns} ns unrun at {now_ns} ns.")
        now_ns, events = radio.run(until_ns, window_ns, hold_received)
        if now_ns == tick_ns:
            events += world.tick(now_ns)
            tick_ns = world.next_tick_ns(now_ns)
            progress(to_seconds(now_ns))
