"""The receivers of one message, and the work of checking it."""

from collections.abc import Callable
from enum import IntEnum
from typing import Protocol

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from pqv2x._native import Checks, StationMap
from pqv2x.seam import Integers, Stations
from pqv2x.security.meter import Work


class Status(IntEnum):
    ACCEPTED = 0
    NO_CERTIFICATE = 1
    DROPPED = 2  # by the processor's queue
    REJECTED = 3
    STALE = 4
    DUPLICATE = 5


class Task(Struct):
    """What checking one message takes, and what it finds."""

    valid: bool
    work: Work
    # Paid first, and once, by the `holders`: those to whom this message gives the certificate.
    certificate_work: Work
    known_from_ns: StationMap | None
    holders: NDArray[np.bool_] | None


# Told which receivers confirmed a message that they had accepted earlier, and when.
OnConfirmed = Callable[[Stations, Integers], None]


class Receivers(Protocol):
    """What checking needs to know of the stations."""

    now_ns: int

    def pqc(self, stations: Stations) -> NDArray[np.bool_]: ...

    def clocks_ns(self, stations: Stations) -> Integers: ...

    def charge_message(self, stations: Stations, task: Task, sender: int) -> Checks: ...

    def charge_checks(
        self, stations: Stations, work: Work, repeats: Integers | None = None
    ) -> tuple[Integers, Integers]:
        """Queue other `work` at each: when it is done (NEVER if refused), and the time charged."""
