"""Traffic that nobody steers, stepped many times in a row.

SUMO and the rest of a run push each other out of the processor's caches. Taking turns seldom
makes both faster.
"""

from collections import deque
from collections.abc import Sequence

from pqv2x.engines.embedded.world import TrafficPort
from pqv2x.errors import RunError
from pqv2x.seam import Drive, Event
from pqv2x.settings import RunSettings

_UPDATES_IN_A_ROW = 50


class ReadAhead:
    def __init__(self, traffic: TrafficPort, settings: RunSettings) -> None:
        self._traffic = traffic
        # There is none at the run's last instant, and SUMO's own outputs must end where they would.
        self._updates_left = (settings.duration_ns - 1) // settings.update_interval_ns
        self._updates: deque[Sequence[Event]] = deque()

    def step(self) -> Sequence[Event]:
        if not self._updates:
            count = min(_UPDATES_IN_A_ROW, self._updates_left)
            self._updates.extend([self._traffic.step() for _ in range(count)])
            self._updates_left -= count
        return self._updates.popleft()

    def drive(self, action: Drive) -> None:
        raise RunError(f"{action} came after its traffic had been simulated.")
