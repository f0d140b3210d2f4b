"""The stations' processors, and what the device profile says that their work costs."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from pqv2x._native import CpuQueues, KnownFrom, Verdicts
from pqv2x.crypto.meter import Work
from pqv2x.device.charging import charged_cost
from pqv2x.device.profile import DeviceProfile
from pqv2x.seam import Floats, Integers, Stations
from pqv2x.settings import RunSettings
from pqv2x.tables import Batch, Coded
from pqv2x.units import NS_PER_S, to_ns

Flags = bool | NDArray[np.bool_]
"""One answer for all receivers, or one for each."""

# With `device.verify=nearest`, a check from this far away is taken only by an idle processor.
_FARTHEST_M = 1000


class Clock(Protocol):
    now_ns: int


class Cpus:
    def __init__(self, settings: RunSettings, profile: DeviceProfile, clock: Clock) -> None:
        self._profile, self._device, self._clock = profile, settings.device, clock
        self.is_ideal = profile.ideal
        self._nearest_allowance_ns = to_ns(settings.verdict.deadline) / 2
        self.queues = CpuQueues(settings.device.cores, settings.device.queue)
        self._priced: list[tuple[str, str]] = []
        self.estimated: set[tuple[str, str]] = set()

    def charge(self, station: int, work: Work) -> tuple[int, int]:
        try:
            return self.queues.run_own(station, self._clock.now_ns, [*work])
        except LookupError:
            return self._with_prices(work).run_own(station, self._clock.now_ns, [*work])

    def charge_checks(
        self,
        stations: Stations,
        work: Work,
        repeats: Integers | None = None,
        admitted: bool = False,
    ) -> tuple[Integers, Integers]:
        now_ns = self._clock.now_ns
        try:
            return self.queues.run_checks(stations, now_ns, [*work], repeats, admitted)
        except LookupError:
            return self._with_prices(work).run_checks(stations, now_ns, [*work], repeats, admitted)

    def verify(
        self,
        stations: Stations,
        valid: Flags,
        work: Work,
        known: KnownFrom | None,
        certificate_attached: Flags,
        certificate_work: Work,
        distances_m: Floats | None,
    ) -> Verdicts:
        """Check one message at each station that knows its certificate, or gets it with this.

        With `distances_m`, a busy processor keeps its time for the nearest senders.
        """
        allowances_ns = None
        if distances_m is not None:
            nearness = np.maximum(1 - distances_m / _FARTHEST_M, 0)
            allowances_ns = (self._nearest_allowance_ns * nearness).astype(np.int64)
        first = [] if certificate_attached is False else certificate_work
        now_ns = self._clock.now_ns
        check = (stations, now_ns, valid, work, known, certificate_attached, first, allowances_ns)
        try:
            return self.queues.verify(*check)
        except LookupError:
            return self._with_prices(first + work).verify(*check)

    def take_operations(self) -> Batch | None:
        """The `operations` table's new rows."""
        if not len(cells := self.queues.take_cells()):
            return None
        times_ns, prices, host_ns, totals_ns, runs = cells.reshape(-1, 5).T
        algorithms, operations = zip(*self._priced, strict=True)
        return [
            times_ns / NS_PER_S,
            Coded(algorithms, prices),
            Coded(operations, prices),
            np.where(host_ns < 0, np.nan, host_ns / NS_PER_S),
            totals_ns / runs / NS_PER_S,
            runs,
            np.array([key in self.estimated for key in self._priced])[prices],
        ]

    def _with_prices(self, work: Work) -> CpuQueues:
        """The queues, now with the prices for which they refused `work`.

        Only what is charged gets a price, so a profile needs none for the CA's own work.
        """
        for operation in work:
            if (names := (operation.algorithm, operation.name)) not in self._priced:
                cost = charged_cost(self._profile, self._device, *names)
                if cost.estimated:
                    self.estimated.add(names)
                self._priced.append(names)
                times_ns = (cost.mean_s * NS_PER_S, cost.sd_s * NS_PER_S)
                self.queues.add_price(names, *times_ns, cost.accelerated)
        return self.queues
