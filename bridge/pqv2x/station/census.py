"""Who took part and for how long, and what their radios sensed."""

from collections import Counter

from pqv2x.protocols.host import Role
from pqv2x.seam import LaneChanged, Sensed
from pqv2x.station.roster import Station
from pqv2x.station.services import Services
from pqv2x.units import NS_PER_S, to_seconds

COUNTERS = ("busy_ns", "decoded", "lost_to_collision", "lost_to_errors", "lost_while_sending")


class Census:
    def __init__(self, services: Services) -> None:
        self._services = services
        self.sensed_totals: Counter[str] = Counter()
        self.lifetime_ns: Counter[Role] = Counter()
        self.vehicles: set[int] = set()
        self.lane_changes = 0
        self._next_sample_ns = NS_PER_S

    def close(self, station: Station) -> None:
        """The station has left, or the run is over."""
        now_ns = self._services.now_ns
        self.lifetime_ns[station.role] += now_ns - station.joined_ns
        if station.role is Role.VEHICLE:
            self.vehicles.add(station.number)
        stay = (to_seconds(station.joined_ns), to_seconds(now_ns))
        row = (station.number, station.name, station.role.value, station.pqc, *stay)
        self._services.ledger.add("stations", row)

    def lane_changed(self, event: LaneChanged) -> None:
        self.lane_changes += 1
        self._services.note(event.station, "lane-changed")

    def sensed(self, event: Sensed) -> None:
        services, roster = self._services, self._services.roster
        for counter in COUNTERS:
            self.sensed_totals[counter] += sum(getattr(event, counter).tolist())
        roster.busy_ns.put(event.stations, event.busy_ns)
        if services.settings.traffic.extrapolate:
            roster.extrapolate(event.time_ns)
        if event.time_ns >= self._next_sample_ns:
            self._next_sample_ns = event.time_ns - event.time_ns % NS_PER_S + NS_PER_S
            services.schedule(event.time_ns, self._sample)  # after this instant's other reports

    def _sample(self) -> None:
        services, roster = self._services, self._services.roster
        time_s = to_seconds(services.now_ns)
        x_m, y_m = roster.x_m.tolist(), roster.y_m.tolist()
        for number in sorted(roster.stations):
            backlog_s = to_seconds(services.backlog_ns(number))
            row = (time_s, number, x_m[number], y_m[number], roster.cbr(number), backlog_s)
            services.ledger.add("samples", row)
