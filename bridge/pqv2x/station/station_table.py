"""Who is in the run, and where."""

import math
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import accumulate
from random import Random

import numpy as np
from msgspec import Struct, field
from numpy.typing import NDArray

from pqv2x._native import Positions, Receivers
from pqv2x.measure.stretch import counted_stretch
from pqv2x.protocols import MessageType, Motion, Role
from pqv2x.seam import SENSING_PERIOD_NS, Floats, Joined, Moved, Stations
from pqv2x.security.clock import clock_start_ns
from pqv2x.settings import RunSettings
from pqv2x.settings.fleet import leading
from pqv2x.settings.run import ATTACKER_NAME
from pqv2x.streams import stream
from pqv2x.units import to_ns, to_seconds


class Station(Struct):
    number: int
    name: str
    role: Role
    pqc: bool
    vehicle_class: int  # its place in `StationTable.classes`
    joined_ns: int
    clock_ahead_ns: int
    clock_shifted: bool = False
    # Once GNSS time has jumped at a steady clock: how far it is ahead, and whether it is ignored.
    gnss_ahead_ns: int | None = None
    holds_over: bool = False
    streams: dict[str, Random] = field(default_factory=dict)
    # When its last message of each type would be signed, on a processor with nothing else to do.
    signed_by_ns: dict[MessageType, int] = field(default_factory=dict)
    # How to make the message of each type that waits for its scheme's slot.
    awaiting_slot: dict[MessageType, Callable[[], object]] = field(default_factory=dict)


class _Motions(dict[int, Motion]):
    """Makes every station's motion when one is first asked for, as most will be before a move."""

    def __init__(self, make: Callable[[], Iterable[tuple[int, Motion]]]) -> None:
        self._make = make

    def __missing__(self, number: int) -> Motion:
        if self:
            raise KeyError(number)
        self.update(made := dict(self._make()))
        return made[number]


class StationTable:
    """Arrays are indexed by station number."""

    def __init__(self, settings: RunSettings) -> None:
        self._settings = settings
        self.stretch = counted_stretch(settings.traffic)
        self.present: dict[int, Station] = {}
        self.x_m, self.y_m = np.zeros(0), np.zeros(0)
        self.speed_m_per_s, self.heading_deg = np.zeros(0), np.zeros(0)
        self.busy_ns = np.zeros(0, np.int64)  # in the last sensing period
        self.near_stations = np.zeros(0, np.int64)
        self.unsampled_busy_ns = np.zeros(0, np.int64)  # since the last row of `samples`
        self.pqc = np.zeros(0, bool)
        self.vehicle_class = np.zeros(0, np.uint8)
        self.classes = classes = settings.classes
        self._leading_class = classes.index(leading(classes))
        # Legacy classes take the highest draws. So under one seed, a vehicle that is new stays new
        # as the share of new ones grows.
        self._drawn_classes = sorted(range(len(classes)), key=lambda n: bool(classes[n].legacy))
        self._class_limits = list(accumulate(classes[n].share or 0 for n in self._drawn_classes))
        self._class_limits.pop()
        self.clock_ahead_ns = np.zeros(0, np.int64)
        error_ns = to_ns(settings.security.clock_error)
        self._clock_start_ns = start_ns = clock_start_ns(settings.security)
        self.clock_ahead_span_ns = (start_ns - error_ns, start_ns + error_ns)
        self.receivers = Receivers()  # `pqc` and `clock_ahead_ns` again, for the native checks
        self._last_move: Moved | None = None
        self._motions = _Motions(self._make_motions)
        self.motion: Callable[[int], Motion] = self._motions.__getitem__
        self._placed_ns = 0
        self._ended_stays_ns: Counter[Role] = Counter()

    def join(self, event: Joined) -> Station:
        number, security = event.station, self._settings.security
        if number >= len(self.x_m):
            self._grow(2 * number + 16)
        role = Role.VEHICLE
        if event.fixed:
            role = Role.ATTACKER if event.name.startswith(ATTACKER_NAME) else Role.RSU
        elif self._drives_to_attack(event.name):
            role = Role.ATTACKER
        draws = stream(self._settings.seed, "fleet", _stream_name(event.name, role))
        drawn = self._drawn_classes[bisect(self._class_limits, draws.random())]
        self.vehicle_class[number] = own_class = self._leading_class if event.fixed else drawn
        pqc = not self.classes[own_class].legacy
        ahead_ns = self._clock_start_ns + to_ns(
            draws.uniform(-security.clock_error, security.clock_error)
        )
        station = Station(number, event.name, role, pqc, own_class, event.time_ns, ahead_ns)
        self.present[number] = station
        self.x_m[number], self.y_m[number] = event.x_m, event.y_m
        self.pqc[number], self.clock_ahead_ns[number] = pqc, ahead_ns
        self.receivers.set(number, pqc, ahead_ns)
        self._outdate("positions", "honest")
        return station

    def _drives_to_attack(self, name: str) -> bool:
        attack = self._settings.attack
        if attack.kind == "none" or not attack.share:
            return False
        return stream(self._settings.seed, "fleet", f"attacks\0{name}").random() < attack.share

    def set_clock_back(self, number: int) -> None:
        if (station := self.present.get(number)) and not station.clock_shifted:
            station.clock_shifted = True
            self.shift_clock(number, -to_ns(self._settings.attack.clock_shift))

    def shift_clock(self, number: int, by_ns: int) -> None:
        station, (least_ns, most_ns) = self.present[number], self.clock_ahead_span_ns
        ahead_ns = station.clock_ahead_ns = station.clock_ahead_ns + by_ns
        self.clock_ahead_ns = self.clock_ahead_ns.copy()  # an earlier `Clocks` keeps the old one
        self.clock_ahead_ns[number] = ahead_ns
        self.receivers.set(number, station.pqc, ahead_ns)
        self.clock_ahead_span_ns = (min(least_ns, ahead_ns), max(most_ns, ahead_ns))

    def leave(self, number: int, now_ns: int) -> Station:
        station = self.present.pop(number)
        self._ended_stays_ns[station.role] += now_ns - station.joined_ns
        self._outdate("positions", "honest")
        return station

    def turning(self, event: Moved) -> list[int]:
        """Those that it takes round an end of the open highway, whose middle line is y = 0."""
        if not self.stretch:
            return []
        turning: list[int] = event.stations[event.y_m * self.y_m[event.stations] < 0].tolist()
        return turning

    def move(self, event: Moved) -> None:
        rows = event.stations.astype(np.intp)  # converted once, and not by each of four lookups
        self.x_m[rows], self.y_m[rows] = event.x_m, event.y_m
        self.speed_m_per_s[rows], self.heading_deg[rows] = event.speed_m_per_s, event.heading_deg
        self._last_move, self._placed_ns = event, event.time_ns
        self._outdate("positions")

    def extrapolate(self, now_ns: int) -> None:
        if (move := self._last_move) and now_ns > move.time_ns:
            travelled_m = move.speed_m_per_s * to_seconds(now_ns - move.time_ns)
            heading_rad = np.radians(move.heading_deg)
            self.x_m[move.stations] = move.x_m + travelled_m * np.sin(heading_rad)
            self.y_m[move.stations] = move.y_m + travelled_m * np.cos(heading_rad)
            self._placed_ns = now_ns
            self._outdate("positions")

    @cached_property
    def positions(self) -> Positions:
        """The honest stations as they stand now. It does not change afterwards."""
        counted = self.stretch.holds(self.x_m) if self.stretch else np.ones(len(self.x_m), bool)
        motions = (self.x_m, self.y_m, self.speed_m_per_s, self.heading_deg)
        return Positions(self.honest, *motions, self.pqc, self.vehicle_class, counted)

    def are_counted(self, stations: Stations) -> NDArray[np.bool_]:
        """Whether each is at a place that the measures cover."""
        if self.stretch:
            return self.stretch.holds(self.x_m[stations])
        return np.ones(len(stations), bool)

    @cached_property
    def honest(self) -> Stations:
        honest = (n for n, each in self.present.items() if each.role is not Role.ATTACKER)
        return np.array(sorted(honest), np.uint32)

    def _outdate(self, *cached: str) -> None:
        for name in cached:
            self.__dict__.pop(name, None)
        self._motions.clear()

    def lifetimes_ns(self, now_ns: int) -> Counter[Role]:
        """The time that stations have spent in the run, summed."""
        lifetimes_ns = self._ended_stays_ns.copy()
        for station in self.present.values():
            lifetimes_ns[station.role] += now_ns - station.joined_ns
        return lifetimes_ns

    def role(self, number: int) -> Role:
        return self.present[number].role

    def stream_name(self, number: int) -> str:
        """Unique to this stay, so that a vehicle that returns does not repeat its draws."""
        station = self.present[number]
        return f"{_stream_name(station.name, station.role)}\0{station.joined_ns}"

    def rng(self, number: int, purpose: str) -> Random:
        streams = self.present[number].streams
        if purpose not in streams:
            streams[purpose] = stream(self._settings.seed, purpose, self.stream_name(number))
        return streams[purpose]

    def _make_motions(self) -> Iterator[tuple[int, Motion]]:
        columns = (self.x_m, self.y_m, self.speed_m_per_s, self.heading_deg)
        present = list(self.present)
        made = map(Motion, *(column[present].tolist() for column in columns))
        return zip(present, made, strict=True)

    def fix(self, number: int) -> tuple[int, float, float, float, float]:
        """When its position dates from, by its own clock; then x, y, speed and heading."""
        station, at = self.present[number], self._motions[number]
        since_ns = self._placed_ns if self._placed_ns > station.joined_ns else station.joined_ns
        return since_ns + station.clock_ahead_ns, at.x_m, at.y_m, at.speed_m_per_s, at.heading_deg

    def is_roadside(self, number: int) -> bool:
        return self.present[number].role is Role.RSU

    def cbr(self, number: int) -> float:
        busy_ns: int = self.busy_ns.item(number)
        return busy_ns / SENSING_PERIOD_NS if busy_ns < SENSING_PERIOD_NS else 1.0

    def distance_m(self, one: int, other: int) -> float:
        return math.hypot(self.x_m[one] - self.x_m[other], self.y_m[one] - self.y_m[other])

    def distances_m(self, origin: int, stations: Stations) -> Floats:
        x_m, y_m = self.x_m, self.y_m
        distances_m: Floats = np.hypot(x_m[stations] - x_m[origin], y_m[stations] - y_m[origin])
        return distances_m

    def _grow(self, size: int) -> None:
        self._outdate("honest")  # the one array that is not indexed by station
        for name, array in vars(self).items():
            if isinstance(array, np.ndarray):
                setattr(self, name, np.pad(array, (0, size - len(array))))


def _stream_name(name: str, role: Role) -> str:
    return f"{role}\0{name}"
