"""Stations' positions as of this instant, for a scheme that proves a message's motion."""

import math

from pqv2x.station.station_table import StationTable
from pqv2x.station.timers import Timers
from pqv2x.units import NS_PER_S


class DeadReckoning:
    """An encoding's `World`. It moves the latest fix on, so its time is that of the message."""

    def __init__(self, stations: StationTable, timers: Timers) -> None:
        self._stations, self._timers = stations, timers
        self.is_roadside = stations.is_roadside

    def fix(self, station: int, /) -> tuple[int, float, float, float, float]:
        fix_ns, x_m, y_m, speed_m_per_s, heading_deg = self._stations.fix(station)
        clock_ns = self._timers.now_ns + self._stations.present[station].clock_ahead_ns
        driven_m = speed_m_per_s * (clock_ns - fix_ns) / NS_PER_S
        x_m += driven_m * math.sin(heading_rad := math.radians(heading_deg))
        y_m += driven_m * math.cos(heading_rad)
        return clock_ns, x_m, y_m, speed_m_per_s, heading_deg
