"""The stations' processors, and what the device profile says that their work costs."""

import numpy as np

from pqv2x._native import Processors
from pqv2x.device import DeviceProfile
from pqv2x.seam import Floats, Integers
from pqv2x.settings import RunSettings
from pqv2x.tables import Batch, Coded
from pqv2x.units import NS_PER_S, to_ns

# With `device.verify=nearest`, a check from this far away is taken only by an idle processor.
_FARTHEST_M = 1000


class Devices:
    def __init__(self, settings: RunSettings, profile: DeviceProfile) -> None:
        self._profile = profile
        self._nearest_allowance_ns = to_ns(settings.verdict.deadline) / 2
        self.processors = Processors(settings.device.cores, settings.device.queue, self._price)
        self._priced: list[tuple[str, str]] = []  # the processors know each by its place here
        self.estimated: set[tuple[str, str]] = set()

    def allowances_ns(self, distances_m: Floats) -> Integers:
        """The longest backlog at which a processor still takes a check from each distance."""
        nearness = np.maximum(1 - distances_m / _FARTHEST_M, 0)
        return (self._nearest_allowance_ns * nearness).astype(np.int64)

    def take_operations(self, least_rows: int) -> Batch | None:
        """The `operations` table's new rows, if there are that many."""
        if not len(rows := self.processors.take_rows(least_rows)):
            return None
        times_ns, prices, host_ns, totals_ns, runs = rows.T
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

    def _price(self, algorithm: str, operation: str) -> tuple[float, float, bool]:
        cost = self._profile.cost(algorithm, operation)
        self._priced.append((algorithm, operation))
        if cost.estimated:
            self.estimated.add((algorithm, operation))
        return cost.mean_s * NS_PER_S, cost.sd_s * NS_PER_S, cost.accelerated
