"""What is due when. Timers of one instant run in the order of setting."""

from collections.abc import Callable
from heapq import heappop, heappush, heapreplace
from itertools import count
from operator import index

from pqv2x.errors import RunError

Action = Callable[[], object]

# Far more than the largest fleet sets at one instant, and reached within two seconds by a loop.
_MOST_AT_ONCE = 1_000_000


class Timers:
    def __init__(self) -> None:
        self.now_ns = 0
        # A heap of: the time, the order of setting, the action, its period or 0, station and stay.
        self.waiting: list[tuple[int, int, Action, int, int | None, object]] = []
        self._order = count()
        self._at_once = [0, 0]  # an instant, and how many timers were set then for that instant
        self._cancelled: set[int] = set()
        # A new object for each stay, so that a station's old timers stay void if it returns.
        self._stays: dict[int | None, object] = {None: object()}

    def admit(self, station: int) -> None:
        self._stays[station] = object()

    def dismiss(self, station: int) -> None:
        del self._stays[station]

    def at(self, time_ns: int, station: int | None, action: Action, period_ns: int = 0, /) -> int:
        if time_ns < self.now_ns:
            raise RunError(f"A timer was set for {time_ns} ns, which is past at {self.now_ns} ns.")
        if time_ns == self.now_ns:
            self._count_at_once(action)
        number = next(self._order)
        if stay := self._stays.get(station):
            timer = (index(time_ns), number, action, index(period_ns), station, stay)
            heappush(self.waiting, timer)
        return number

    def cancel(self, timer: int, /) -> None:
        self._cancelled.add(timer)

    def every(self, first_ns: int, period_ns: int, station: int | None, action: Action, /) -> None:
        if period_ns < 1:
            raise RunError(f"A timer cannot repeat every {period_ns} ns.")
        self.at(first_ns, station, action, period_ns)

    def run_until(self, until_ns: int, is_held: Callable[[], object] | None = None) -> None:
        """Run what is due up to and including `until_ns`, or until `is_held` says to stop."""
        waiting, stays, cancelled = self.waiting, self._stays, self._cancelled
        while waiting:
            time_ns, number, action, period_ns, station, stay = waiting[0]
            # A cancelled timer goes even before it is due, so that the engine does not stop for it.
            if number in cancelled:
                cancelled.remove(number)
                heappop(waiting)
                continue
            if time_ns > until_ns or (is_held and is_held()):
                return
            if stays.get(station) is not stay:
                heappop(waiting)
                continue
            if period_ns:
                again = (time_ns + period_ns, next(self._order), action, period_ns, station, stay)
                heapreplace(waiting, again)
            else:
                heappop(waiting)
            self.now_ns = time_ns
            action()

    def _count_at_once(self, action: Action) -> None:
        if self._at_once[0] != self.now_ns:
            self._at_once = [self.now_ns, 0]
        self._at_once[1] += 1
        if self._at_once[1] > _MOST_AT_ONCE:
            name = getattr(getattr(action, "func", action), "__qualname__", repr(action))
            raise RunError(
                f"Time cannot advance past {self.now_ns} ns: over {_MOST_AT_ONCE:,} timers were "
                f"set for that instant, the last for {name}. A timer must not set itself for now."
            )
