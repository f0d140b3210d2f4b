"""The part of an open highway that stands for an endless road, and the road that surrounds it.

Near an end a receiver has fewer neighbours and fewer hidden senders, so it fares too well. It also
hears cars that have just turned, which appear out of nowhere under a new pseudonym.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pqv2x.seam import Floats
from pqv2x.settings.run import resolved
from pqv2x.settings.traffic import TrafficSettings

SHORTEST_OPEN_ROAD_M = 900

# Under `europe`, whose receivers lock on to the weakest frames, an end's effect fades by here.
_MARGIN_M = 1200
_ENOUGH_RECEIVERS = 10


class Stretch(NamedTuple):
    west_m: float
    east_m: float

    def holds(self, x_m: Floats) -> NDArray[np.bool_]:
        return (self.west_m <= x_m) & (x_m <= self.east_m)


def counted_stretch(traffic: TrafficSettings) -> Stretch | None:
    """The middle third, or more of a long or nearly empty road. None if every place counts."""
    if not _is_open(traffic):
        return None
    length_m = resolved(traffic.length)
    radios = resolved(traffic.vehicles) * traffic.scale * traffic.equipped
    spare_m = max(length_m * (1 - _ENOUGH_RECEIVERS / radios) / 2, 0)
    inset_m = min(length_m / 3, _MARGIN_M, spare_m)
    return Stretch(inset_m, length_m - inset_m)


def added_road_m(traffic: TrafficSettings) -> int:
    """How far the road goes on beyond each end of `traffic.length`, to keep the middle's margin."""
    return max(round(_MARGIN_M - resolved(traffic.length) / 3), 0) if _is_open(traffic) else 0


def own_share(traffic: TrafficSettings) -> float:
    """Of the whole road and its vehicles, the share that lies on `traffic.length`."""
    added_m = added_road_m(traffic)
    return resolved(traffic.length) / (resolved(traffic.length) + 2 * added_m) if added_m else 1


def _is_open(traffic: TrafficSettings) -> bool:
    return traffic.ends == "open" and (traffic.length or 0) >= SHORTEST_OPEN_ROAD_M
