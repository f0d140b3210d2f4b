"""The sidelink's rate control, which spaces the application's messages and holds no frame."""

import math
from collections.abc import Callable
from functools import partial
from random import Random
from typing import TYPE_CHECKING

from pqv2x.protocols import CongestionControl, Load
from pqv2x.seam import SENSING_PERIOD_NS, RenewGrants, Send
from pqv2x.security.message import MessageType
from pqv2x.units import NS_PER_MS, NS_PER_S

if TYPE_CHECKING:
    from pqv2x.station.host import FleetHost

Fix = tuple[int, float, float, float, float]
"""A time, then x, y, speed and heading."""

# SAE J3161/1's rate control, with the values of the sample configuration in Qualcomm's open SDK.
INTERVALS_MS = range(100, 601, 100)
_MS_A_STATION = 4
_SMOOTHING = 0.05
_HYSTERESIS = 0.05
_CHANCE_OF_CHANGE = 0.2
_COUNTS_A_WINDOW = 10  # each covers the stations heard in the last second
# SAE J2945/1's vTrackingErrMin, vTrackingErrMax and vErrSensitivity, from the same place.
_LEAST_ERROR_M, _MOST_ERROR_M, _ERROR_SENSITIVITY = 0.2, 0.5, 75


class ByDensity(CongestionControl):
    """4 ms for each near station, rounded to a period that a grant can have."""

    name = "by-density"

    def __init__(self, rng: Random, was_driving: bool = False) -> None:
        """One that `was_driving` before the run began would have smoothed its count by now."""
        self._rng, self._smoothed_stations, self._interval_ms = rng, 0.0, INTERVALS_MS[0]
        self._unsmoothed_counts = _COUNTS_A_WINDOW if was_driving else 0
        self._is_catching_up = was_driving

    def measure(self, load: Load) -> None:
        self._unsmoothed_counts -= 1
        smoothing = 1 if self._unsmoothed_counts >= 0 else _SMOOTHING
        self._smoothed_stations += smoothing * (load.near_stations - self._smoothed_stations)
        wanted_ms, half_step_ms = _MS_A_STATION * self._smoothed_stations, INTERVALS_MS.step / 2
        lowest_ms = (self._interval_ms - half_step_ms) * (1 - _HYSTERESIS)
        highest_ms = (self._interval_ms + half_step_ms) * (1 + _HYSTERESIS)
        if lowest_ms <= wanted_ms <= highest_ms:
            self._is_catching_up &= self._unsmoothed_counts > 0
        # Neighbours count much the same stations, so chance keeps them from reselecting together.
        elif self._rng.random() < _CHANCE_OF_CHANGE:
            if self._is_catching_up:  # it stops where hysteresis would have held a slow rise
                wanted_ms /= 1 + _HYSTERESIS
            self._interval_ms = min(INTERVALS_MS, key=lambda ms: abs(ms - wanted_ms))

    def gap_ns(self, airtime_ns: int) -> int:
        return self._interval_ms * NS_PER_MS if self._interval_ms > INTERVALS_MS[0] else 0


def tracking_error_m(sent: Fix, now: Fix) -> float:
    """How far a vehicle is from where it would be, had it kept the velocity that it last sent."""
    sent_ns, x_m, y_m, speed_m_per_s, heading_deg = sent
    driven_m, heading_rad = speed_m_per_s * (now[0] - sent_ns) / NS_PER_S, math.radians(heading_deg)
    east_m = now[1] - x_m - driven_m * math.sin(heading_rad)
    return math.hypot(east_m, now[2] - y_m - driven_m * math.cos(heading_rad))


def early_probability(error_m: float) -> float:
    """The chance that a BSM goes at once, at each of SAE J2945/1's checks of the tracking error."""
    if error_m >= _MOST_ERROR_M:
        return 1
    return 1 - math.exp(-_ERROR_SENSITIVITY * max(error_m - _LEAST_ERROR_M, 0) ** 2)


class RateGate:
    """One vehicle's. Each type of message keeps the gap for itself."""

    def __init__(self, host: "FleetHost", station: int, plugin: CongestionControl | None) -> None:
        self._timers, self._stations, self._emit = host, host.stations, host.link.emit
        self._station, self._rng = station, host.rng(station, "gate")
        was_driving = host.now_ns <= host.settings.update_interval_ns
        self._control = plugin or ByDensity(self._rng, was_driving)
        sidelink = host.settings.sidelink
        # A plugin's gap need not be a period that a grant can have.
        self._moves_grants = plugin is None and sidelink.period is None
        self._tracks = plugin is None and sidelink.early_on_tracking_error
        self._waiting: dict[MessageType, Callable[[], object]] = {}
        self._opens_ns: dict[MessageType, int] = {}
        self._let_through_ns: dict[MessageType, int] = {}  # of messages that are being made
        self._grants_gap_ns: int | None = 0  # None if the grants are out of step with the messages
        self._sent_fix: Fix | None = None
        first_ns = host.now_ns + SENSING_PERIOD_NS + self._rng.randrange(SENSING_PERIOD_NS)
        host.every(first_ns, SENSING_PERIOD_NS, station, self._measure)

    def request(self, type: MessageType, make: Callable[[], object]) -> None:
        """A later request of the same type takes the earlier one's place."""
        now_ns, opens_ns = self._timers.now_ns, self._opens_ns.get(type, 0)
        if now_ns >= opens_ns or self._goes_early(type):
            self._waiting.pop(type, None)
            self._let_through_ns[type] = now_ns
            make()
            return
        if type not in self._waiting:
            # A nanosecond late, so that a request of that instant is served in place of this one.
            self._timers.at(opens_ns + 1, self._station, partial(self._wake, type))
        self._waiting[type] = make

    def takes_alert(self) -> bool:
        return True

    def hold(self, type: MessageType, frames: list[Send], making_ns: int) -> None:
        if not (type.auxiliary or type.alert):
            gap_ns = self._control.gap_ns(0)
            # Counted from before any wait for a scheme's slot, so as to stay in step with a grant.
            self._opens_ns[type] = self._let_through_ns.pop(type, self._timers.now_ns) + gap_ns
            if self._moves_grants and gap_ns != self._grants_gap_ns:
                self._grants_gap_ns = gap_ns
                self._emit(RenewGrants(frames[0].time_ns, self._station, gap_ns))
            if gap_ns and self._tracks and type.service == "awareness":
                self._sent_fix = self._stations.fix(self._station)
        for send in frames:
            self._emit(send)

    def abandon(self) -> None:
        """The vehicle has left. No frame waits here."""

    def _goes_early(self, type: MessageType) -> bool:
        if self._sent_fix is None or type.service != "awareness":
            return False
        error_m = tracking_error_m(self._sent_fix, self._stations.fix(self._station))
        if error_m <= _LEAST_ERROR_M or self._rng.random() >= early_probability(error_m):
            return False
        self._grants_gap_ns = None
        return True

    def _wake(self, type: MessageType) -> None:
        if type in self._waiting and self._timers.now_ns >= self._opens_ns[type]:
            self.request(type, self._waiting[type])

    def _measure(self) -> None:
        stations, station = self._stations, self._station
        self._control.measure(Load(stations.cbr(station), stations.near_stations.item(station)))
