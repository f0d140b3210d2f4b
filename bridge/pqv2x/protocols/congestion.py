"""Decentralised congestion control (DCC): how long a station waits between frames.

The figures of ETSI TS 102 687 and EN 302 571 are second-hand; docs/protocols.md says whose.
"""

import bisect

from pqv2x.protocols import CongestionControl, Load, register_congestion_control
from pqv2x.units import NS_PER_MS, NS_PER_S

MIN_GAP_NS = 25 * NS_PER_MS
MAX_GAP_NS = NS_PER_S
MAX_FRAME_NS = 4 * NS_PER_MS

_REACTIVE_CBR_LIMITS = (0.3, 0.4, 0.5, 0.6)
_REACTIVE_GAPS_MS = (100, 200, 400, 500, 1000)

_TARGET_CBR = 0.68
_MIN_DUTY, _MAX_DUTY = 0.0006, 0.03
_LIMITED_FROM_CBR = 0.62


@register_congestion_control
class Reactive(CongestionControl):
    """A table from load to gap, moving one state for each measurement."""

    name = "reactive"
    _state = 0
    _smoothed_cbr = 0.0

    def measure(self, load: Load) -> None:
        # As Vanetza's smoothing does. On the raw load, whole fleets swing between states in step.
        self._smoothed_cbr = (self._smoothed_cbr + load.cbr) / 2
        wanted = bisect.bisect_right(_REACTIVE_CBR_LIMITS, self._smoothed_cbr)
        self._state += (wanted > self._state) - (wanted < self._state)

    def gap_ns(self, airtime_ns: int) -> int:
        return _REACTIVE_GAPS_MS[self._state] * NS_PER_MS


@register_congestion_control
class Adaptive(CongestionControl):
    """LIMERIC: a linear controller that steers each station's duty cycle towards a target load."""

    name = "adaptive"
    _duty = (_MIN_DUTY + _MAX_DUTY) / 2  # as Vanetza starts
    _smoothed_cbr: float | None = None
    _earlier_cbr: float | None = None

    def measure(self, load: Load) -> None:
        if self._earlier_cbr is None:  # it steps every 200 ms, on two measurements
            self._earlier_cbr = load.cbr
            return
        mean_cbr = (self._earlier_cbr + load.cbr) / 2
        before_cbr = mean_cbr if self._smoothed_cbr is None else self._smoothed_cbr
        self._smoothed_cbr = (before_cbr + mean_cbr) / 2
        self._earlier_cbr = None
        step = min(max(0.0012 * (_TARGET_CBR - self._smoothed_cbr), -0.00025), 0.0005)
        self._duty = min(max(0.984 * self._duty + step, _MIN_DUTY), _MAX_DUTY)

    def gap_ns(self, airtime_ns: int) -> int:
        return min(max(round(airtime_ns / self._duty), MIN_GAP_NS), MAX_GAP_NS)


def duty_gap_ns(airtime_ns: int, cbr: float) -> int:
    """At most 3% of the time on air, and less on a loaded channel."""
    gap_ns = max(airtime_ns / _MAX_DUTY, airtime_ns + MIN_GAP_NS)
    if cbr >= _LIMITED_FROM_CBR:
        off_ns = airtime_ns * (4000 * (cbr - _LIMITED_FROM_CBR) / cbr - 1)
        gap_ns = max(gap_ns, airtime_ns + min(off_ns, MAX_GAP_NS))
    return round(gap_ns)
