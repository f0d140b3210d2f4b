"""The receivers of one message, and the work of checking it."""

from collections.abc import Callable
from enum import IntEnum
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from pqv2x._native import Arrival, Processors
from pqv2x.seam import Integers, Stations
from pqv2x.security.meter import Work
from pqv2x.units import NS_PER_S

# Receivers drop what they keep on a sender that has been silent for this long.
FORGET_AFTER_NS = 120 * NS_PER_S


class Status(IntEnum):
    ACCEPTED = 0
    NO_CERTIFICATE = 1
    DROPPED = 2  # by the processor's queue
    REJECTED = 3
    STALE = 4
    DUPLICATE = 5


# Told which receivers confirmed a message that they had accepted earlier, and when.
OnConfirmed = Callable[[Stations, Integers], None]


class Receivers(Protocol):
    """What checking needs to know of the stations."""

    now_ns: int
    processors: Processors
    # From a sender, at each station: the longest backlog at which it takes a check. None for any.
    allowances_ns: Callable[[int, Stations], Integers] | None

    def pqc(self, stations: Stations) -> NDArray[np.bool_]: ...

    def clocks_ns(self, stations: Stations) -> Integers: ...

    def confirmation_of(self, arrival: Arrival) -> OnConfirmed: ...

    def charge_checks(
        self, stations: Stations, work: Work, repeats: Integers | None = None
    ) -> tuple[Integers, Integers]:
        """Queue other `work` at each: when it is done (NEVER if refused), and the time charged."""
