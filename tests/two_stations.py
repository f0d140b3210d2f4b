"""A real fleet of two vehicles, on a channel that carries any frame in 1 ms or loses it."""

from collections import Counter

import numpy as np
from fleet_support import MemorySink, Outcome
from pqv2x.device import load_profile
from pqv2x.seam import SENSING_PERIOD_NS, Joined, Moved, Received, Released, Send, Sensed
from pqv2x.settings import RunSettings
from pqv2x.station import Fleet

MS = 1_000_000
BOTH = np.array([0, 1], np.uint32)


class TwoStations:
    """`lost` is asked with each Send, and its number among its station's."""

    def __init__(self, lost=lambda *_: False, apart_m=lambda s: 100, cbr=0.0, **settings):
        self._lost, self._apart_m, self._cbr, self._settings = lost, apart_m, cbr, settings
        self.sends = []

    def run(self, duration, warmup=2, **verdict):
        given = {"security": {"scheme": "none"}, "device": {"profile": "ideal"}} | self._settings
        given["protocol"] = {"name": "awareness", **given.get("protocol", {})}
        settings = RunSettings(
            duration=duration,
            verdict={"warmup": warmup, **verdict},
            traffic={"update_interval": 0.1},
            **given,
        )
        sink, counts, end_ns = MemorySink(), Counter(), settings.duration_ns
        self.fleet = fleet = Fleet(settings, load_profile(settings.device.profile), sink)
        events = [Joined(0, n, str(n), False, n * self._apart_m(0), 0) for n in (0, 1)]
        now_ns = 0
        while now_ns <= end_ns:
            if now_ns % SENSING_PERIOD_NS == 0:
                events += self._reports(now_ns)
            due = [event for event in events if event.time_ns == now_ns]
            events = [event for event in events if event.time_ns > now_ns]
            actions, timer_ns = fleet.advance(now_ns, due)
            sends = [action for action in actions if isinstance(action, Send)]
            for send in sends:
                heard = [] if self._lost(send, counts[send.station]) else [1 - send.station]
                counts[send.station] += 1
                events.append(Released(send.time_ns, send.frame, MS))
                events.append(Received(send.time_ns + MS, send.frame, np.array(heard, np.uint32)))
            self.sends += sends
            tick_ns = (now_ns // SENSING_PERIOD_NS + 1) * SENSING_PERIOD_NS
            now_ns = min(tick_ns, timer_ns or tick_ns, *(event.time_ns for event in events))
        return Outcome(fleet.finish(end_ns), sink, fleet)

    def _reports(self, now_ns):
        x_m, zeros = np.array([0.0, self._apart_m(now_ns / 1e9)]), np.zeros(2)
        busy_ns, none = np.full(2, round(self._cbr * SENSING_PERIOD_NS)), np.zeros(2, np.int64)
        return [
            Moved(now_ns, BOTH, x_m, zeros, zeros, zeros),
            Sensed(now_ns, BOTH, busy_ns, none, none, none, none),
        ]
