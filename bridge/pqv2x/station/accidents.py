"""Stops a vehicle for each accident in the settings, and lets it go again."""

from collections.abc import Callable, Iterator
from functools import partial

from pqv2x.measure.notices import Notice, notice
from pqv2x.protocols import Role
from pqv2x.seam import SENSING_PERIOD_NS, Command
from pqv2x.settings import Accident
from pqv2x.station.host import FleetHost
from pqv2x.units import to_ns, to_seconds

# Near enough for the RSU to hear the alert, and far enough for its relay to reach other streets.
_DISTANCE_FROM_RSU_M = 80


class Accidents:
    def __init__(self, host: FleetHost, crashed: Callable[[int, int], None]) -> None:
        self._host = host
        self._crashed = crashed
        self._standing: set[int] = set()
        self._lasting: dict[int, tuple[int, int]] = {}  # by station: from and until when
        self.notices: list[Notice] = []
        self._to_come = list(host.settings.accident or ())
        for accident in self._to_come:
            host.at(to_ns(accident.time or 0), None, partial(self._happen, accident))

    def left(self, station: int, name: str, now_ns: int) -> None:
        from_ns, until_ns = self._lasting.pop(station, (0, 0))
        if now_ns < until_ns:
            times = {"time": from_ns, "ended": now_ns, "due": until_ns}
            seconds = {key: to_seconds(time_ns) for key, time_ns in times.items()}
            self.notices.append(notice("accident-cut-short", **seconds, vehicle=name))

    def missed(self) -> Iterator[Notice]:
        for accident in self._to_come:
            if accident.vehicle:
                yield notice(
                    "accident-vehicle-missed", time=accident.time, vehicle=accident.vehicle
                )
            else:
                yield notice("accident-missed", time=accident.time)

    def _happen(self, accident: Accident) -> None:
        host = self._host
        station = self._choose(accident)
        if station is None:  # wait until such a vehicle is on the road
            host.at(host.now_ns + SENSING_PERIOD_NS, None, partial(self._happen, accident))
            return
        self._to_come.remove(accident)
        self._standing.add(station)
        until_ns = host.now_ns + to_ns(accident.duration or 0)
        self._lasting[station] = (host.now_ns, until_ns)
        host.drive(station, Command.STOP)
        host.note(station, "crashed")
        host.at(until_ns, None, partial(self._clear, station))
        self._crashed(station, until_ns)

    def _clear(self, station: int) -> None:
        self._standing.discard(station)
        self._lasting.pop(station, None)
        self._host.drive(station, Command.RESUME)

    def _choose(self, accident: Accident) -> int | None:
        table = self._host.stations
        candidates = [
            number
            for number, station in table.present.items()
            if station.role is Role.VEHICLE
            and number not in self._standing
            and accident.vehicle in (None, station.name)
        ]
        if self._host.settings.rsu:
            off_m = {n: abs(table.distance_m(0, n) - _DISTANCE_FROM_RSU_M) for n in candidates}
            return min(candidates, key=lambda n: (off_m[n], n), default=None)
        return min(candidates, default=None)
