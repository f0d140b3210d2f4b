"""What is due when. Timers of one instant run in the order of setting."""

from collections.abc import Callable

from pqv2x._native import Agenda
from pqv2x.errors import RunError

Action = Callable[[], object]

# Far more than the largest fleet sets at one instant, and reached within two seconds by a loop.
_MOST_AT_ONCE = 1_000_000


class Timers:
    """The native agenda keeps their order, and the fleet runs their actions."""

    def __init__(self) -> None:
        self.now_ns = 0
        self.agenda = Agenda()
        self.actions: dict[int, Action] = {}  # by the agenda's slot
        self._at_once = [0, 0]  # an instant, and how many timers were set then for that instant

    def admit(self, station: int) -> None:
        self.agenda.admit(station)

    def dismiss(self, station: int) -> None:
        self.agenda.dismiss(station)

    def at(self, time_ns: int, station: int | None, action: Action, period_ns: int = 0, /) -> int:
        if time_ns <= self.now_ns:
            self._check_undelayed(time_ns, action)
        timer, slot = self.agenda.add(time_ns, station, period_ns)
        self.actions[slot] = action
        return timer

    def cancel(self, timer: int, /) -> None:
        self.agenda.cancel(timer)

    def every(self, first_ns: int, period_ns: int, station: int | None, action: Action, /) -> None:
        if period_ns < 1:
            raise RunError(f"A timer cannot repeat every {period_ns} ns.")
        self.at(first_ns, station, action, period_ns)

    def _check_undelayed(self, time_ns: int, action: Action) -> None:
        if time_ns < self.now_ns:
            raise RunError(f"A timer was set for {time_ns} ns, which is past at {self.now_ns} ns.")
        if self._at_once[0] != self.now_ns:
            self._at_once = [self.now_ns, 0]
        self._at_once[1] += 1
        if self._at_once[1] > _MOST_AT_ONCE:
            name = getattr(getattr(action, "func", action), "__qualname__", repr(action))
            raise RunError(
                f"Time cannot advance past {self.now_ns} ns: over {_MOST_AT_ONCE:,} timers were "
                f"set for that instant, the last for {name}. A timer must not set itself for now."
            )
