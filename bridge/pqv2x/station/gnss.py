"""GNSS time, which a spoofer can make jump, and how stations' clocks follow it."""

from functools import partial
from typing import TYPE_CHECKING

from pqv2x.units import NS_PER_MS, to_ns

if TYPE_CHECKING:
    from pqv2x.station.host import FleetHost

# A steady clock is slewed at 100 ppm.
_SLEW_PERIOD_NS = 100 * NS_PER_MS
_SLEW_STEP_NS = 10_000


class Gnss:
    """An ordinary clock is set from GNSS. A steady one is only slewed, and ignores a jump."""

    def __init__(self, host: "FleetHost") -> None:
        self._host, self._stations = host, host.stations
        self._bound_ns = to_ns(host.settings.security.clock_bound)
        self._is_steady = any(each.uses_steady_clock for each in host.schemes.stateful.values())

    def jump(self, number: int, by_ns: int) -> None:
        if (station := self._stations.present.get(number)) is None:
            return
        if not (self._is_steady and station.pqc):
            self._stations.shift_clock(number, by_ns)
            return
        if station.gnss_ahead_ns is None:
            first_ns, slew = self._host.now_ns + _SLEW_PERIOD_NS, partial(self._slew, number)
            self._host.every(first_ns, _SLEW_PERIOD_NS, number, slew)
        station.gnss_ahead_ns = (station.gnss_ahead_ns or 0) + by_ns
        station.holds_over = abs(station.gnss_ahead_ns) > self._bound_ns

    def _slew(self, number: int) -> None:
        station = self._stations.present[number]
        if station.gnss_ahead_ns and not station.holds_over:
            step_ns = min(max(station.gnss_ahead_ns, -_SLEW_STEP_NS), _SLEW_STEP_NS)
            station.gnss_ahead_ns -= step_ns
            self._stations.shift_clock(number, step_ns)
