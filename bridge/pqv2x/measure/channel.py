"""Who took part and for how long, and what their radios sensed."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from pqv2x.measure.steadiness import Steadiness
from pqv2x.protocols import Role
from pqv2x.seam import SENSING_PERIOD_NS, LaneChanged, Sensed, SidelinkSensed
from pqv2x.units import NS_PER_S, to_seconds

if TYPE_CHECKING:
    from pqv2x.station.host import FleetHost
    from pqv2x.station.station_table import Station

COUNTERS = ("busy_ns", "decoded", "lost_to_collision", "lost_to_errors", "lost_while_sending")
_SECONDS_A_BATCH = 5  # each batch of rows has a fixed cost to write


class ChannelStats:
    def __init__(self, host: FleetHost) -> None:
        self._host = host
        self.sensed_totals: Counter[str] = Counter()
        self.vehicles: set[int] = set()
        self.lane_changes = 0
        self.steadiness = Steadiness(host)
        self._next_report_ns, self._surveyed_ns = SENSING_PERIOD_NS, -1
        self._next_sample_ns = NS_PER_S
        self._sampled_ns = 0
        self._first_vehicle = len(host.settings.fixed_stations)
        self._sampled_pairs: dict[int, tuple[int, int]] = {}

    def close(self, station: Station) -> None:
        """The station has left, or the run is over."""
        now_ns = self._host.now_ns
        if station.role is Role.VEHICLE:
            self.vehicles.add(station.number)
        stay = (to_seconds(station.joined_ns), to_seconds(now_ns))
        row = (station.number, station.name, station.role.value, station.pqc, *stay)
        self._host.tables.add("stations", row)

    def lane_changed(self, event: LaneChanged) -> None:
        self.lane_changes += 1
        self._host.note(event.station, "lane-changed")

    def sensed(self, event: Sensed) -> None:
        host, table = self._host, self._host.stations
        for counter in COUNTERS:
            self.sensed_totals[counter] += sum(getattr(event, counter).tolist())
        table.busy_ns.put(event.stations, event.busy_ns)
        if isinstance(event, SidelinkSensed):
            table.near_stations.put(event.stations, event.near_stations)
        table.unsampled_busy_ns[event.stations] += event.busy_ns
        if host.settings.traffic.extrapolate:
            table.extrapolate(event.time_ns)
        if event.time_ns >= self._next_report_ns:
            self._next_report_ns = (event.time_ns // SENSING_PERIOD_NS + 1) * SENSING_PERIOD_NS
            self.survey_soon()
        if event.time_ns >= self._next_sample_ns:
            self._next_sample_ns = event.time_ns - event.time_ns % NS_PER_S + NS_PER_S
            host.at(event.time_ns, None, self._sample)  # after this instant's other reports

    def survey_soon(self) -> None:
        """Note who is in whose range, once this instant's other events are in."""
        host = self._host
        if host.protocol.family == "awareness" and self._surveyed_ns < host.now_ns:
            self._surveyed_ns = host.now_ns
            host.at(host.now_ns, None, self._survey)

    def _survey(self) -> None:
        host = self._host
        host.metrics.counters.survey(host.stations.positions, self._first_vehicle, host.now_ns)
        self.steadiness.observe()

    def _sample(self) -> None:
        host, table = self._host, self._host.stations
        if host.now_ns // NS_PER_S % _SECONDS_A_BATCH == 0:
            host.tables.collect()
        time_s = to_seconds(host.now_ns)
        x_m, y_m = table.x_m.tolist(), table.y_m.tolist()
        busy_ns = table.unsampled_busy_ns.tolist()
        for number in sorted(table.present):
            backlog_s = to_seconds(host.backlog_ns(number))
            sensed_ns = host.now_ns - max(self._sampled_ns, table.present[number].joined_ns)
            cbr = min(busy_ns[number] / sensed_ns, 1.0) if sensed_ns else 0.0
            row = (time_s, number, x_m[number], y_m[number], cbr, backlog_s)
            host.tables.add("samples", (*row, *self._take_pairs(number)))
        table.unsampled_busy_ns[:], self._sampled_ns = 0, host.now_ns

    def _take_pairs(self, station: int) -> tuple[int, int]:
        """The messages offered to the station, and those it verified, since its last sample."""
        offered, verified, _ = self._host.metrics.counters.station_pairs(station)
        offered_before, verified_before = self._sampled_pairs.get(station, (0, 0))
        self._sampled_pairs[station] = (offered, verified)
        return offered - offered_before, verified - verified_before
