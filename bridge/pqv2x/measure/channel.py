"""Who took part, what their radios sensed, and whether that was steady in the measured window."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from statistics import median
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from pqv2x.measure.notices import Notice, notice
from pqv2x.measure.replay import ReplayRecorder
from pqv2x.protocols import Role
from pqv2x.seam import SENSING_PERIOD_NS, Floats, Integers, LaneChanged, Sensed, SidelinkSensed
from pqv2x.units import NS_PER_S, to_ns, to_seconds

if TYPE_CHECKING:
    from pqv2x.station.host import FleetHost
    from pqv2x.station.station_table import Station

_SHORTEST_WINDOW_NS = NS_PER_S
_LEAST_SLICES = 6
_PARTS = 3
_STANDARD_ERRORS = 4
_MOST_FALLING_BEHIND = 0.05
_MEDIAN_STEP_SDS = 0.954  # the median distance between two independent normal draws


def drift(measure: str, values: Floats, tolerance: float) -> Notice | None:
    """A notice if two thirds of the window differ by more than `tolerance` and than chance.

    `values` has one number for each slice of the window. It compares thirds, and not halves,
    as a transient can rise and fall within the window. Chance is judged from the median step
    between slices, which neither a trend nor a short transient inflates much.
    """
    values = values[~np.isnan(values)]
    if len(values) < _LEAST_SLICES:
        return None
    means = [float(part.mean()) for part in np.array_split(values, _PARTS)]
    earlier, later = max(combinations(means, 2), key=lambda pair: abs(pair[1] - pair[0]))
    sd = median(np.abs(np.diff(values)).tolist()) / _MEDIAN_STEP_SDS
    by_chance = _STANDARD_ERRORS * sd * np.sqrt(2 * _PARTS / len(values))
    if abs(later - earlier) > max(tolerance, by_chance):
        return notice("drift", measure=measure, earlier=earlier, later=later)
    return None


class Steadiness:
    """Also finds queues that grow for ever, as a short run ends before they make anything late."""

    def __init__(self, host: FleetHost) -> None:
        self._host = host
        self._from_ns, self._to_ns = host.metrics.measured_ns
        # By slice: the stations seen, and their summed CBR and backlog in seconds.
        self._sums = np.zeros((len(host.metrics.counters.slices()), 3))
        # By slice: the pairs' time in range, tracked, and tracked under quantum-safe trust.
        self._tracking_ns, self._tracked_so_far_ns = np.zeros_like(self._sums), np.zeros(3)
        # By queue (processor, radio), third of the window and station: the least backlog seen.
        self._least = np.zeros((2, _PARTS, 0))

    def observe(self) -> None:
        """Take each honest station's load and backlogs, if the measured window is open."""
        host, stations = self._host, self._host.stations.honest
        if not (self._from_ns < host.now_ns <= self._to_ns and len(stations)):
            return
        elapsed_ns, window_ns = host.now_ns - self._from_ns, self._to_ns - self._from_ns + 1
        backlogs_ns = host.cpus.queues.backlogs_ns(stations, host.now_ns)
        cbr, backlog_s = host.stations.busy_ns[stations] / SENSING_PERIOD_NS, backlogs_ns / NS_PER_S
        slice_number = int(elapsed_ns / window_ns * len(self._sums))
        self._sums[slice_number] += (len(stations), cbr.sum(), backlog_s.sum())
        counters = host.metrics.counters
        by_zone_ns = (counters.neighbour_sums(), counters.tracking(False), counters.tracking(True))
        so_far_ns = np.array([sum(each[0]) for each in by_zone_ns])
        self._tracking_ns[slice_number] += so_far_ns - self._tracked_so_far_ns
        self._tracked_so_far_ns = so_far_ns
        if (new := int(stations[-1]) + 1 - self._least.shape[2]) > 0:
            self._least = np.pad(self._least, ((0, 0), (0, 0), (0, new)), constant_values=np.nan)
        least = self._least[:, elapsed_ns * _PARTS // window_ns]
        backlogs = (backlogs_ns, host.link.queue_lengths(stations))
        least[:, stations] = np.fmin(least[:, stations], backlogs)

    @property
    def can_tell(self) -> bool:
        long_enough = self._to_ns - self._from_ns >= _SHORTEST_WINDOW_NS
        return long_enough and int(np.count_nonzero(self._sums[:, 0])) >= _LEAST_SLICES

    def drifts(self, falling_behind: int) -> Iterator[Notice]:
        """`falling_behind` is the number of stations whose own backlog grew throughout."""
        host = self._host
        offered, verified, confirmed = np.array(host.metrics.counters.slices(), float).T
        stations, cbr, backlog_s = self._sums.T
        offered[offered == 0] = np.nan
        in_range_ns, tracked_ns, quantum_safe_ns = self._tracking_ns.T
        in_range_ns = np.where(in_range_ns == 0, np.nan, in_range_ns)
        stations = np.where(stations == 0, np.nan, stations)
        # One sender that meets a hidden terminal moves delivery by its share of all messages.
        receivers = max(host.loads.mean_measured(), 1)
        # Off the highway the traffic itself changes, as vehicles meet, part and pass buildings.
        wander = 0 if host.settings.traffic.length else 1 / np.sqrt(receivers)
        delivery = 0.03 + max(1 / receivers, wander)
        deadline_s = host.settings.verdict.deadline
        found = (
            drift("verified_pdr", verified / offered, delivery),
            drift("confirmed_pdr", confirmed / offered, delivery),
            drift("tracked_share", tracked_ns / in_range_ns, delivery),
            drift("tracked_share_quantum_safe", quantum_safe_ns / in_range_ns, delivery),
            drift("cbr", cbr / stations, 0.05 + 2 * wander * np.nanmean(cbr / stations)),
            drift("backlog", backlog_s / stations, deadline_s / 10),
        )
        yield from filter(None, found)
        if falling_behind > _MOST_FALLING_BEHIND * np.nanmean(stations):
            yield notice("drift", measure="falling_behind", earlier=0, later=falling_behind)

    def write_off(self) -> int:
        """Count as missed what the stations with a growing queue sent and checked in time.

        Returns the number of those stations.
        """
        host, counters = self._host, self._host.metrics.counters
        rose = np.diff(self._least, axis=1) > 0
        at_processor, at_radio = (np.flatnonzero(each.all(axis=0)) for each in rose)
        processors = {int(station) for station in at_processor if self._will_be_late(int(station))}
        radios = set(map(int, at_radio)) - processors
        if not processors and not radios:
            return 0
        numbers = np.arange(len(host.stations.pqc))
        _, received, sent = np.array([counters.station_pairs(n) for n in numbers.tolist()]).T
        slow, blocked = np.isin(numbers, list(processors)), np.isin(numbers, list(radios))
        for pqc in (False, True):
            alike = host.stations.pqc == pqc
            # An estimate: a pair's sender and receiver are taken to fall behind independently.
            counters.write_off(pqc, _share(received[alike], slow[alike]), "failed_receiver")
            counters.write_off(pqc, _share(sent, slow), "failed_receiver")
            counters.write_off(pqc, _share(sent[~slow], blocked[~slow]), "failed_access")
        return len(processors | radios)

    def _will_be_late(self, station: int) -> bool:
        """False for a queue so short that it drops checks before they can be late."""
        host = self._host
        since_ns = self._from_ns + (self._to_ns - self._from_ns) // _PARTS
        full_ns = host.cpus.queues.full_backlog_ns(station, since_ns, host.now_ns)
        return host.settings.device.verify == "all" and full_ns > to_ns(
            host.settings.verdict.deadline
        )


def _share(pairs: Integers, chosen: NDArray[np.bool_]) -> float:
    return float(pairs[chosen].sum() / max(pairs.sum(), 1))


COUNTERS = ("busy_ns", "decoded", "lost_to_collision", "lost_to_errors", "lost_while_sending")
_SECONDS_A_BATCH = 5  # each batch of rows has a fixed cost to write


class ChannelStats:
    def __init__(self, host: FleetHost) -> None:
        self._host = host
        self.sensed_totals: Counter[str] = Counter()
        self.vehicles: set[int] = set()
        self.lane_changes = 0
        self.steadiness = Steadiness(host)
        self.replay = ReplayRecorder(host) if host.settings.output.replay else None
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
        vehicle_class = self._host.stations.classes[station.vehicle_class]
        self._host.tables.add("stations", (*row, vehicle_class.name))

    def lane_changed(self, event: LaneChanged) -> None:
        self.lane_changes += 1
        self._host.note(event.station, "lane-changed")

    def sensed(self, event: Sensed) -> None:
        host, table = self._host, self._host.stations
        for counter in COUNTERS:
            self.sensed_totals[counter] += sum(getattr(event, counter).tolist())
        host.loads.sensed(event)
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
        positions, frames = host.stations.positions, host.link.frames
        host.metrics.counters.survey(positions, self._first_vehicle, frames, host.now_ns)
        self.steadiness.observe()
        if self.replay:
            self.replay.observe()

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
