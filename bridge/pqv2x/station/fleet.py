"""Hands each of the engine's events to the part that it concerns."""

from typing import TYPE_CHECKING

from pqv2x import protocols
from pqv2x._native import Arrival, Conduit, Dispatcher, Verdicts
from pqv2x.device import DeviceProfile
from pqv2x.protocols.host import Kind, Role
from pqv2x.protocols.messenger import Messenger
from pqv2x.seam import (
    Joined,
    LaneChanged,
    Left,
    Moved,
    Received,
    Released,
    Sensed,
)
from pqv2x.security.suite import Suite
from pqv2x.settings import RunSettings
from pqv2x.station.accidents import Accidents
from pqv2x.station.accounts import KINDS
from pqv2x.station.census import Census
from pqv2x.station.services import Services
from pqv2x.station.summary import summarise
from pqv2x.streams import stream_seed
from pqv2x.tables import Summary, TableSink
from pqv2x.units import NS_PER_S, to_ns

if TYPE_CHECKING:
    from pqv2x.protocols.attacker import Attacker

_TIDY_PERIOD_NS = 30 * NS_PER_S


class Fleet:
    """Implements `seam.FleetPort`. With a `conduit`, frames go through that instead."""

    def __init__(
        self,
        settings: RunSettings,
        profile: DeviceProfile,
        sink: TableSink,
        conduit: Conduit | None = None,
    ) -> None:
        self.services = services = Services(settings, profile, sink, conduit)
        suite = Suite(settings.security, settings.seed, services.meter)
        self._messenger = Messenger(services, suite, lambda n: services.roster.stations[n].pqc)
        self.applications = [self._messenger, *protocols.applications(services, self._messenger)]
        handlers = {k: h for each in self.applications for k, h in each.handlers().items()}
        # Plain beacons change nothing at a receiver, and are most of what large runs carry.
        if suite.unsecured:
            handlers = {k: h for k, h in handlers.items() if k not in (Kind.CAM, Kind.CPM)}
        self._handlers = handlers
        disturbed = bool(settings.accident) or settings.attack.kind != "none"
        self.reacts_to_receptions = disturbed or settings.protocol.name != "awareness"
        # A message too long to send is counted as it is made, which must be in step with the rest.
        longest_bytes = max(settings.protocol.payload, settings.protocol.cpm_payload)
        sendable = services.airtime_ns(longest_bytes, Kind.CAM) <= to_ns(settings.security.max_age)
        runs_ahead = sendable and suite.unsecured and not self.reacts_to_receptions
        self._census = Census(services)
        self._accidents = Accidents(services, self._crashed)
        self.attacker: Attacker | None = None
        self._attacker_number = -1
        # At one instant they come in this order, and before timers. So a teleport's Left comes
        # before its Joined. The dispatcher follows the first two itself.
        reactions = [
            (Released, None),
            (Received, None),
            (LaneChanged, self._census.lane_changed),
            (Left, self._left),
            (Joined, self._joined),
            (Moved, self._moved),
            (Sensed, self._sensed),
        ]
        # An attacker listens to everything.
        attacked = settings.attack.kind != "none"
        hearers = [self._hear_under_attack if attacked else handlers.get(kind) for kind in KINDS]
        parts = (services.timers, services.link.flights, services.accounts.tallies)
        self._dispatcher = Dispatcher(parts, services, reactions, hearers, runs_ahead)
        self.advance = self._dispatcher.advance
        self._tidy()

    def finish(self, now_ns: int) -> Summary:
        services = self.services
        services.now_ns = now_ns
        services.link.flights.abandon(services.accounts.tallies, now_ns)
        for station in services.roster.stations.values():
            self._census.close(station)
        # Apart from the rest of the fingerprint, as timers may run ahead of receptions.
        services.fingerprint.update(self._dispatcher.receptions_digest())
        counts = {name: n for each in self.applications for name, n in each.counts().items()}
        summary = summarise(services, self._census, counts, self._accidents.never_happened)
        services.ledger.flush()
        return summary

    def _tidy(self) -> None:
        self._messenger.verifier.forget_silent()
        self.services.schedule(self.services.now_ns + _TIDY_PERIOD_NS, self._tidy)

    def _joined(self, event: Joined) -> None:
        services, number = self.services, event.station
        station = services.roster.join(event)
        services.timers.admit(number)
        services.fingerprint.update(repr((event.time_ns, number, event.name)).encode())
        seed = stream_seed(services.settings.seed, "device", services.roster.stream_name(number))
        services.devices.processors.add(number, seed)
        if station.role is Role.ATTACKER:
            from pqv2x.protocols.attacker import Attacker  # loads OpenSSL

            self.attacker = Attacker(services, self._messenger, number)
            self._attacker_number = number
            return
        for application in self.applications:
            application.joined(number)

    def _left(self, event: Left) -> None:
        services, number = self.services, event.station
        self._census.close(services.roster.leave(number))
        services.devices.processors.remove(number)
        services.accounts.tallies.forget_sender(number)
        services.timers.dismiss(number)
        for application in self.applications:
            application.left(number)

    def _moved(self, event: Moved) -> None:
        self.services.roster.move(event)
        self.services.fingerprint.update_metres(event.x_m)
        self.services.fingerprint.update_metres(event.y_m)

    def _sensed(self, event: Sensed) -> None:
        self._census.sensed(event)
        self.services.ledger.collect()

    def _crashed(self, station: int, until_ns: int) -> None:
        for application in self.applications:
            application.crashed(station, until_ns)

    def _hear_under_attack(self, arrival: Arrival) -> Verdicts | None:
        """None if the receivers made no checks."""
        message, receivers = arrival.message, arrival.receivers
        if self.attacker and self._attacker_number in receivers:
            receivers = receivers[receivers != self._attacker_number]
            arrival = Arrival(message, receivers, arrival.airtime_ns, arrival.scene)
            self.attacker.hear(arrival)
        handler = self._handlers.get(message.kind)
        verdicts = handler(arrival) if handler and len(receivers) else None
        if not message.honest:
            self.services.accounts.count_forgery(arrival, verdicts)
        return verdicts
