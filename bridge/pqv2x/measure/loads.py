"""The loads, speeds and numbers of the counted stations, from the end of the warm-up on."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from pqv2x.measure.stretch import own_share
from pqv2x.protocols import Role
from pqv2x.seam import SENSING_PERIOD_NS, Moved, Sensed
from pqv2x.tables import Summary

if TYPE_CHECKING:
    from pqv2x.station.host import FleetHost


class Loads:
    """A sum takes off a station's running total as it starts to count, and adds it as it stops."""

    def __init__(self, host: FleetHost) -> None:
        self._host, self._from_ns = host, host.metrics.measured_ns[0]
        self.measured: set[int] = set()
        """The stations that count now: none during the warm-up."""
        self._is_open = not self._from_ns
        self._stays_ns = dict.fromkeys(Role, 0)
        self._cores_ns = self._accelerators_ns = 0
        self._busy_ns = self._collided = self._decoded = 0.0
        self._speeds_m_per_s, self._speeds = 0.0, 0
        self._earlier_vehicles_ns = 0
        if self._from_ns:
            host.at(self._from_ns, None, self._end_warmup)

    def _end_warmup(self) -> None:
        self._is_open = True
        self._earlier_vehicles_ns = self._host.stations.lifetimes_ns(self._from_ns)[Role.VEHICLE]
        self._follow_places()

    def joined(self, station: int) -> None:
        if self._is_open and self._host.stations.are_counted(np.array([station], np.uint32))[0]:
            self._start(station)

    def leaves(self, station: int) -> None:
        if station in self.measured:
            self.measured.remove(station)
            self._add(station, 1)

    def moved(self, event: Moved) -> None:
        if not self._is_open:
            return
        if self._host.stations.stretch:
            self._follow_places()
        speeds_m_per_s = event.speed_m_per_s[self._host.stations.are_counted(event.stations)]
        self._speeds_m_per_s += float(speeds_m_per_s.sum())
        self._speeds += len(speeds_m_per_s)

    def sensed(self, event: Sensed) -> None:
        if event.time_ns <= self._from_ns:
            return
        share = 1.0  # of the report's period that lies after the warm-up
        if event.time_ns - self._from_ns < SENSING_PERIOD_NS and self._from_ns % SENSING_PERIOD_NS:
            into_period_ns = (event.time_ns - 1) % SENSING_PERIOD_NS + 1
            share = min((event.time_ns - self._from_ns) / into_period_ns, 1)
        counted = self._host.stations.are_counted(event.stations)
        self._busy_ns += share * int(event.busy_ns[counted].sum())
        self._collided += share * int(event.lost_to_collision[counted].sum())
        self._decoded += share * int(event.decoded[counted].sum())

    def stays_ns(self, role: Role) -> int:
        """The time that stations in this role have been measured so far, summed."""
        ongoing = sum(self._host.role(station) is role for station in self.measured)
        return self._stays_ns[role] + ongoing * self._host.now_ns

    def mean_measured(self) -> float:
        """How many stations were measured at a time, so far."""
        return sum(map(self.stays_ns, Role)) / max(self._host.now_ns - self._from_ns, 1)

    def close(self) -> Summary:
        host = self._host
        for station in list(self.measured):
            self.leaves(station)
        honest_ns = self._stays_ns[Role.VEHICLE] + self._stays_ns[Role.RSU]
        return {
            "vehicles": self._mean_present(),
            "mean_speed": ratio(self._speeds_m_per_s, self._speeds),
            "collision_probability": ratio(self._collided, self._collided + self._decoded),
            "cbr": ratio(self._busy_ns, sum(self._stays_ns.values())),
            "processor_load": ratio(self._cores_ns, honest_ns * host.settings.device.cores),
            "accelerator_load": ratio(self._accelerators_ns, honest_ns) or None,
        }

    def _mean_present(self) -> int:
        """Of the vehicles on the road, counted or not. At least 1, if any was there at all."""
        host = self._host
        present_ns = host.stations.lifetimes_ns(host.now_ns)[Role.VEHICLE]
        if not self._is_open or not (present_ns := present_ns - self._earlier_vehicles_ns):
            return 0
        # Vehicles first appear one traffic update into the run.
        since_ns = max(self._from_ns, host.settings.update_interval_ns)
        present = present_ns / (host.now_ns - since_ns)
        return max(round(present * own_share(host.settings.traffic)), 1)

    def _follow_places(self) -> None:
        stations = self._host.stations
        present = np.array(list(stations.present), np.uint32)
        counted = set(present[stations.are_counted(present)].tolist())
        for station in self.measured - counted:
            self.leaves(station)
        for station in counted - self.measured:
            self._start(station)

    def _start(self, station: int) -> None:
        self.measured.add(station)
        self._add(station, -1)

    def _add(self, station: int, sign: int) -> None:
        host = self._host
        role = host.role(station)
        self._stays_ns[role] += sign * host.now_ns
        if role is not Role.ATTACKER:
            cores_ns, accelerator_ns = host.cpus.queues.busy_ns(station)
            self._cores_ns += sign * cores_ns
            self._accelerators_ns += sign * accelerator_ns


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
