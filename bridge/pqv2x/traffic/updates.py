"""SUMO's traffic as the seam's events, one update at a time.

Stations come and go as Veins' modules do. They first appear at one update interval. A parked
vehicle keeps its radio. A teleport takes a vehicle off the air, even if it ends before the next
update.
"""

import contextlib
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from pqv2x.errors import RunError
from pqv2x.seam import Drive, Event, Floats, Joined, LaneChanged, Left, Moved
from pqv2x.settings import RunSettings
from pqv2x.settings.traffic import MAX_VEHICLES
from pqv2x.traffic.driving import Driver
from pqv2x.traffic.scenario import Scenario
from pqv2x.traffic.session import Session, in_slices, open_session
from pqv2x.units import to_seconds

# A person may share a vehicle's id, and no SUMO id holds a space.
_PERSON = "person "
_SPEED, _POSITION, _ANGLE = 0x40, 0x42, 0x43  # TraCI's variable numbers


class StateReader:
    """Reads positions, speeds and headings in one of SUMO's domains: `vehicle` or `person`."""

    def __init__(self, session: Session, domain: str) -> None:
        self._domain = getattr(session.sumo, domain)
        self._in_process = session.in_process
        if session.in_process:
            names = ("getPosition", "getSpeed", "getAngle")
            # SWIG's Python wrapper around each getter would double its cost.
            self._getters = [getattr(session.sumo._libsumo, f"{domain}_{name}") for name in names]

    def follow(self, sumo_id: str) -> None:
        # Over a socket, a subscription saves three round trips an update. In process it costs
        # several times as much as the plain calls.
        if not self._in_process:
            self._domain.subscribe(sumo_id, (_POSITION, _SPEED, _ANGLE))

    def read(self, ids: Sequence[str]) -> Floats:
        """Four rows: x, y, speed and heading."""
        if not ids:
            return np.empty((4, 0))
        if self._in_process:
            positions, speeds, angles = [list(map(get, ids)) for get in self._getters]
        else:
            by_id = self._domain.getAllSubscriptionResults()
            positions, speeds, angles = (
                [by_id[sumo_id][variable] for sumo_id in ids]
                for variable in (_POSITION, _SPEED, _ANGLE)
            )
        xs, ys = zip(*positions, strict=True)
        return np.fromiter([*xs, *ys, *speeds, *angles], np.float64).reshape(4, -1)


class Traffic:
    def __init__(self, settings: RunSettings, scenario: Scenario, session: Session) -> None:
        self._session = session
        self._scenario = scenario
        self._interval_ns = settings.update_interval_ns
        self._with_pedestrians = settings.traffic.radios == "everyone"
        self._first_number = len(settings.fixed_stations)
        self._vehicle_reader = StateReader(session, "vehicle")
        self._person_reader = StateReader(session, "person")
        self._driver = Driver(session)
        self._now_ns = 0
        self._numbers: dict[str, int] = {}  # everyone who ever joined
        self._listed: tuple[str, ...] = ()  # everyone on the road, with or without a radio
        self._on_air: set[str] = set()
        self._vehicles: dict[int, str] = {}  # on the air, by rising station number
        self._persons: dict[int, str] = {}
        self._stations = np.empty(0, np.uint32)
        self._order = np.empty(0, np.intp)  # from vehicles-then-persons to rising numbers

    def step(self) -> list[Event]:
        """Advance one update interval. Events come as LaneChanged, Left, Joined, then Moved."""
        self._now_ns += self._interval_ns
        now_ns = self._now_ns
        with self._session.guarded() as sumo:
            sumo.simulation.step(round(self._scenario.begin_s + to_seconds(now_ns), 3))
            left, joined = self._update_presence()
            changed = self._driver.changed_lane(now_ns)
            x_m, y_m, speeds, headings = self._read_states()
        events: list[Event] = [LaneChanged(now_ns, self._numbers[name]) for name in changed]
        events += [Left(now_ns, self._numbers[name]) for name in left]
        for name in joined:
            number = self._numbers[name]
            row = self._stations.searchsorted(number)
            events.append(Joined(now_ns, number, name, False, float(x_m[row]), float(y_m[row])))
        events.append(Moved(now_ns, self._stations, x_m, y_m, speeds, headings))
        return events

    def drive(self, action: Drive) -> None:
        """SUMO acts at its next step. Only a vehicle that is on the air can be driven."""
        if (sumo_id := self._vehicles.get(action.station)) is not None:
            self._driver.drive(sumo_id, action)

    def _update_presence(self) -> tuple[list[str], list[str]]:
        """Who left and who joined, by name."""
        sumo = self._session.sumo
        listed = sumo.vehicle.getIDList()
        if self._with_pedestrians:
            on_foot = (each for each in sumo.person.getIDList() if not sumo.person.getVehicle(each))
            listed += tuple(_PERSON + each for each in on_foot)
        teleported = sumo.simulation.getStartingTeleportIDList()
        if listed == self._listed and not teleported:
            return [], []
        stayed = set(self._listed).intersection(listed).difference(teleported)
        left = sorted(self._on_air - stayed)
        joined = sorted(name for name in listed if name not in stayed and self._has_radio(name))
        self._listed = listed
        self._on_air = self._on_air.difference(left).union(joined)
        if len(self._on_air) > MAX_VEHICLES:
            raise RunError(
                f"{len(self._on_air):,} radios are on the road at {to_seconds(self._now_ns):g} s, "
                f"and the limit is {MAX_VEHICLES:,}. Use a smaller part of the scenario."
            )
        for name in left:
            self._driver.forget(name)
        for name in joined:
            self._numbers.setdefault(name, self._first_number + len(self._numbers))
            reader = self._person_reader if name.startswith(_PERSON) else self._vehicle_reader
            reader.follow(name.removeprefix(_PERSON))
        self._index_stations()
        return left, joined

    def _has_radio(self, name: str) -> bool:
        if not self._scenario.equipment.includes(name):
            return False
        silent = self._scenario.silent_classes
        return not silent or self._session.sumo.vehicle.getVehicleClass(name) not in silent

    def _index_stations(self) -> None:
        self._vehicles, self._persons = {}, {}
        for name in sorted(self._on_air, key=self._numbers.__getitem__):
            group = self._persons if name.startswith(_PERSON) else self._vehicles
            group[self._numbers[name]] = name.removeprefix(_PERSON)
        numbers = np.array([*self._vehicles, *self._persons], np.uint32)
        self._order = numbers.argsort()
        self._stations = numbers[self._order]

    def _read_states(self) -> Floats:
        states = self._vehicle_reader.read(list(self._vehicles.values()))
        if not self._persons:
            return states
        on_foot = self._person_reader.read(list(self._persons.values()))
        return np.ascontiguousarray(np.hstack([states, on_foot])[:, self._order])


@contextlib.contextmanager
def live_traffic(
    settings: RunSettings, scenario: Scenario, progress: Callable[[float], None], use_libsumo: bool
) -> Iterator[Traffic]:
    """Start SUMO, and step it up to `traffic.begin`."""
    with open_session(scenario, use_libsumo) as session:
        for now_s in in_slices(session, scenario, scenario.begin_s):
            progress(now_s - scenario.begin_s)
        yield Traffic(settings, scenario, session)
