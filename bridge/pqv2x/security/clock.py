"""Stations' clocks, which messages are stamped by."""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from pqv2x.seam import Integers, Stations
from pqv2x.settings.stations import SecuritySettings
from pqv2x.units import NS_PER_S, to_ns

# Runs start in the middle of a `tesla` window, so that a newcomer hashes an average share of the
# chain, and so that a slow clock is never negative.
CLOCK_START_NS = 150 * NS_PER_S
WINDOW_END_NS = 300 * NS_PER_S

# Where bytes need a date, a run starts at midnight UTC on 1 January 2026.
START_UNIX_S = 1_767_225_600
# IEEE 1609.2 counts from 2004, and has had five leap seconds since.
# This is its time when a station's clock reads 0.
ITS_ZERO_US = (START_UNIX_S - 1_072_915_200 + 5) * 1_000_000 - CLOCK_START_NS // 1000


class Clocks(Struct, frozen=True, gc=False):
    """Every station's clock at one instant."""

    now_ns: int
    ahead_ns: Integers  # by station
    ahead_span_ns: tuple[int, int]  # the least and the most of those

    def read_ns(self, stations: Stations) -> Integers:
        return self.now_ns + self.ahead_ns[stations]

    def have_reached(self, clock_ns: int, stations: Stations) -> bool | NDArray[np.bool_]:
        """A flag for each station, or one for all if no two of the fleet's clocks disagree."""
        least_ns, most_ns = self.ahead_span_ns
        ahead_ns = clock_ns - self.now_ns
        if least_ns < ahead_ns <= most_ns:
            return self.ahead_ns[stations] >= ahead_ns
        return ahead_ns <= least_ns


def clock_start_ns(security: SecuritySettings) -> int:
    """What a true clock reads as the run starts."""
    change_s = security.pseudonym_change
    return CLOCK_START_NS if change_s is None else WINDOW_END_NS - to_ns(change_s)


def its_time_us(clock_ns: int) -> int:
    return ITS_ZERO_US + clock_ns // 1000


def station_clock_ns(time_us: int) -> int:
    return (time_us - ITS_ZERO_US) * 1000
