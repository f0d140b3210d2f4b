"""The part of the highway that stands for a longer road.

Near an end a receiver has fewer neighbours and fewer hidden senders, so it fares too well. It also
hears cars that have just turned, which appear out of nowhere under a new pseudonym.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pqv2x.seam import Floats
from pqv2x.settings.traffic import TrafficSettings

_LEAST_MARGIN_M = 300  # the usual `verdict.range`
_MOST_MARGIN_M = 1000  # that range, and beyond it the reach of those who interfere
_ENOUGH_RECEIVERS = 10
SHORTEST_OPEN_ROAD_M = 3 * _LEAST_MARGIN_M


class Stretch(NamedTuple):
    west_m: float
    east_m: float

    def holds(self, x_m: Floats) -> NDArray[np.bool_]:
        return (self.west_m <= x_m) & (x_m <= self.east_m)


def counted_stretch(traffic: TrafficSettings) -> Stretch | None:
    """The middle third, or more of a long or nearly empty road. None if every place counts."""
    length_m, vehicles = traffic.length, traffic.vehicles
    if traffic.ends == "closed" or not length_m or not vehicles or length_m < SHORTEST_OPEN_ROAD_M:
        return None
    radios = vehicles * traffic.scale * traffic.equipped
    spare_m = length_m * (1 - _ENOUGH_RECEIVERS / radios) / 2
    margin_m = max(min(length_m / 3, _MOST_MARGIN_M, spare_m), _LEAST_MARGIN_M)
    return Stretch(margin_m, length_m - margin_m)
