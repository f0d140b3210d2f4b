"""What a vehicle may still send under Europe's limits on airtime and on bursts of alerts."""

from collections import deque

from pqv2x.units import NS_PER_MS, NS_PER_S

# ETSI EN 302 571's 3%, which holds over a second.
_DUTY_WINDOW_NS = NS_PER_S
_DUTY_AIRTIME_NS = 30 * NS_PER_MS

# The CAR 2 CAR Communication Consortium's Basic System Profile, as Vanetza has it.
_BURST_FRAMES = 20
_BURST_NS = NS_PER_S
_BURST_PERIOD_NS = 10 * NS_PER_S


class DutyBudget:
    """Keeps the airtime of the frames that start in any second within the limit."""

    def __init__(self) -> None:
        self._frames: deque[tuple[int, int]] = deque()  # each one's start and airtime
        self._used_ns = 0

    def spend(self, now_ns: int, airtime_ns: int) -> None:
        self._frames.append((now_ns, airtime_ns))
        self._used_ns += airtime_ns
        while self._frames[0][0] <= now_ns - _DUTY_WINDOW_NS:
            self._used_ns -= self._frames.popleft()[1]

    def allows_from_ns(self, airtime_ns: int) -> int:
        """When enough earlier frames will have left the window to make room for this one."""
        excess_ns, from_ns = self._used_ns + airtime_ns - _DUTY_AIRTIME_NS, 0
        for start_ns, earlier_ns in self._frames if excess_ns > 0 else ():
            excess_ns, from_ns = excess_ns - earlier_ns, start_ns + _DUTY_WINDOW_NS
            if excess_ns <= 0:
                break
        return from_ns


class BurstBudget:
    """The frames of alerts that may pass congestion control without waiting."""

    def __init__(self) -> None:
        self._start_ns, self._frames = -_BURST_PERIOD_NS, 0

    def allows(self, now_ns: int) -> bool:
        since_ns = now_ns - self._start_ns
        in_burst = since_ns < _BURST_NS and self._frames < _BURST_FRAMES
        return in_burst or since_ns >= _BURST_PERIOD_NS

    def spend(self, now_ns: int) -> None:
        if now_ns - self._start_ns >= _BURST_PERIOD_NS:
            self._start_ns, self._frames = now_ns, 0
        self._frames += 1
