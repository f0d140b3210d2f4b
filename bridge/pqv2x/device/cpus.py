"""The stations' processors, and what the device profile says that their work costs."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from pqv2x._native import CpuQueues, KnownFrom, Verdicts
from pqv2x.crypto.meter import Work
from pqv2x.device.charging import charged_cost
from pqv2x.device.files import read_profile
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
        """`profile` is that of `device.profile`. Other classes have a built-in name, or JSON."""
        device = self._device = settings.device
        self._clock = clock
        of_class = [str(each.device) for each in settings.classes]
        names = list(dict.fromkeys(of_class))
        self._profiles = [profile if n == device.profile else read_profile(n) for n in names]
        self.device_of_class = [names.index(name) for name in of_class]
        # How many messages a station of each class can sign at once.
        self.signers_of_class = [
            1 if self._profiles[n].signs_on_hsm else device.cores for n in self.device_of_class
        ]
        self.is_ideal = all(each.ideal for each in self._profiles)
        self._nearest_allowance_ns = to_ns(settings.verdict.deadline) / 2
        self.queues = CpuQueues(device.cores, device.queue, len(names))
        self._priced: list[tuple[str, str]] = []
        self._estimated_on: list[int] = []  # for each price, a bit for each device that lacks it

    def charge(self, station: int, work: Work) -> tuple[int, int]:
        try:
            return self.queues.run_own(station, self._clock.now_ns, [*work])
        except LookupError:
            return self.with_prices(work).run_own(station, self._clock.now_ns, [*work])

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
            return self.with_prices(work).run_checks(stations, now_ns, [*work], repeats, admitted)

    def charge_rest(
        self, stations: Stations, work: Work, repeats: Integers, from_ns: Integers | None = None
    ) -> Integers:
        now_ns = self._clock.now_ns
        try:
            return self.queues.run_rest(stations, now_ns, [*work], repeats, from_ns)
        except LookupError:
            return self.with_prices(work).run_rest(stations, now_ns, [*work], repeats, from_ns)

    def check_certificate(
        self, stations: Stations, trusted: bool, work: Work, known: KnownFrom
    ) -> Verdicts:
        """At each station that does not know it already."""
        now_ns = self._clock.now_ns
        return self.with_prices(work).verify(stations, now_ns, trusted, [], known, work, None)

    def allowances_ns(self, distances_m: Floats) -> Integers:
        """The longest backlog at which each takes a check, if it keeps its time for the nearest."""
        nearness = np.maximum(1 - distances_m / _FARTHEST_M, 0)
        return (self._nearest_allowance_ns * nearness).astype(np.int64)

    def estimated(self) -> set[tuple[str, str]]:
        """The operations whose cost is an estimate, on a device that was asked for them."""
        prices = zip(self._priced, self._estimated_on, self.queues.charged_on(), strict=True)
        return {names for names, lacking, charged in prices if lacking & (charged or lacking)}

    def take_operations(self) -> Batch | None:
        """The `operations` table's new rows."""
        if not len(cells := self.queues.take_cells()):
            return None
        times_ns, prices, host_ns, totals_ns, runs = cells.reshape(-1, 5).T
        algorithms, operations = zip(*self._priced, strict=True)
        estimated = self.estimated()
        return [
            times_ns / NS_PER_S,
            Coded(algorithms, prices),
            Coded(operations, prices),
            np.where(host_ns < 0, np.nan, host_ns / NS_PER_S),
            totals_ns / runs / NS_PER_S,
            runs,
            np.array([key in estimated for key in self._priced])[prices],
        ]

    def with_prices(self, work: Work) -> CpuQueues:
        """The queues, now with the prices without which they refuse `work` with a LookupError.

        Only what is charged gets a price, so a profile needs none for the CA's own work.
        """
        for operation in work:
            if (names := (operation.algorithm, operation.name)) not in self._priced:
                costs = [charged_cost(each, self._device, *names) for each in self._profiles]
                self._priced.append(names)
                self._estimated_on.append(sum(c.estimated << n for n, c in enumerate(costs)))
                self.queues.add_price(
                    names, [(c.mean_s * NS_PER_S, c.sd_s * NS_PER_S, c.unit) for c in costs]
                )
        return self.queues
