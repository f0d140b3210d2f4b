"""Decentralised congestion control (DCC): how long a station waits between frames.

The figures of ETSI TS 102 687 and EN 302 571 are second-hand; docs/models.md says whose.
"""

import bisect

from pqv2x.protocols import CongestionControl, Load, register_congestion_control
from pqv2x.units import NS_PER_MS, NS_PER_S

MIN_GAP_NS = 25 * NS_PER_MS
MAX_GAP_NS = NS_PER_S
MAX_FRAME_NS = 4 * NS_PER_MS

# TS 102 687's tables: the CBRs at which each later state starts, and every state's gap in ms.
_REACTIVE_TABLES = {
    "A.1": ((0.3, 0.4, 0.5, 0.6), (100, 200, 400, 500, 1000)),  # for frames of up to 1 ms
    "A.2": ((0.3, 0.4, 0.5, 0.65), (50, 100, 200, 250, 1000)),  # for frames of up to 0.5 ms
}

_TARGET_CBR = 0.68
_MIN_DUTY, _MAX_DUTY = 0.0006, 0.03
_LIMITED_FROM_CBR = 0.62
# Where its gate seldom holds a frame, LIMERIC has a time constant of 12.5 s. To start near its
# steady state, it fits 40 s of steps into its first 6 s: 13 at first, and then ever fewer.
_HURRIED_UPDATES, _MOST_EXTRA_STEPS = 30, 12
# The load answers a change late, so a larger one in one update would overshoot.
_MOST_HURRIED_CHANGE = 0.1


@register_congestion_control
class Reactive(CongestionControl):
    """A table from load to gap, moving one state for each measurement."""

    name = "reactive"

    def __init__(self, table: str = "A.2") -> None:
        self._cbr_limits, self._gaps_ms = _REACTIVE_TABLES[table]
        self._state, self._smoothed_cbr = 0, 0.0

    def measure(self, load: Load) -> None:
        # As Vanetza's smoothing does. On the raw load, whole fleets swing between states in step.
        self._smoothed_cbr = (self._smoothed_cbr + load.cbr) / 2
        wanted = bisect.bisect_right(self._cbr_limits, self._smoothed_cbr)
        self._state += (wanted > self._state) - (wanted < self._state)

    def gap_ns(self, airtime_ns: int) -> int:
        return self._gaps_ms[self._state] * NS_PER_MS


@register_congestion_control
class Adaptive(CongestionControl):
    """LIMERIC: a linear controller that steers each station's duty cycle towards a target load."""

    name = "adaptive"

    def __init__(self, was_driving: bool = False) -> None:
        """One that `was_driving` before the run began would have settled by now, so it hurries."""
        self._duty = (_MIN_DUTY + _MAX_DUTY) / 2  # as Vanetza starts
        self._smoothed_cbr: float | None = None
        self._earlier_cbr: float | None = None
        self._hurried_updates = _HURRIED_UPDATES if was_driving else 0

    def measure(self, load: Load) -> None:
        if self._earlier_cbr is None:  # it steps every 200 ms, on two measurements
            self._earlier_cbr = load.cbr
            return
        mean_cbr = (self._earlier_cbr + load.cbr) / 2
        before_cbr = mean_cbr if self._smoothed_cbr is None else self._smoothed_cbr
        self._smoothed_cbr = (before_cbr + mean_cbr) / 2
        self._earlier_cbr = None
        step = min(max(0.0012 * (_TARGET_CBR - self._smoothed_cbr), -0.00025), 0.0005)
        before_duty = self._duty
        for _ in range(1 + _MOST_EXTRA_STEPS * self._hurried_updates // _HURRIED_UPDATES):
            self._duty = min(max(0.984 * self._duty + step, _MIN_DUTY), _MAX_DUTY)
            if abs(self._duty - before_duty) > _MOST_HURRIED_CHANGE * before_duty:
                break
        self._hurried_updates = max(self._hurried_updates - 1, 0)

    def gap_ns(self, airtime_ns: int) -> int:
        return min(max(round(airtime_ns / self._duty), MIN_GAP_NS), MAX_GAP_NS)


def duty_gap_ns(airtime_ns: int, cbr: float) -> int:
    """EN 302 571's least gap: 25 ms of silence after a frame, and more on a loaded channel."""
    if cbr <= _LIMITED_FROM_CBR:
        return airtime_ns + MIN_GAP_NS
    off_ns = airtime_ns * (4000 * (cbr - _LIMITED_FROM_CBR) / cbr - 1)
    return airtime_ns + min(max(round(off_ns), MIN_GAP_NS), MAX_GAP_NS)
