"""The fleet's side of `protocols.Host`: it puts a run's parts together, and passes calls on."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from pqv2x.attacks.forger import Forger
from pqv2x.capture.pattern import Pattern
from pqv2x.crypto import Meter
from pqv2x.device import DeviceProfile
from pqv2x.device.cpus import Cpus
from pqv2x.measure.attack import AttackJudge
from pqv2x.measure.counters import Metrics
from pqv2x.measure.loads import Loads
from pqv2x.protocols import PROTOCOLS, Neighbours, Role
from pqv2x.seam import Integers, Stations
from pqv2x.security import sizes
from pqv2x.security.clock import Clocks
from pqv2x.security.entity import SecurityEntity
from pqv2x.security.message import Arrival, Journey, MessageType, Pieces, SignRequest, Transmission
from pqv2x.security.pki.management import Pki
from pqv2x.security.scheme_set import SchemeSet, run_encoding, scheme_types
from pqv2x.settings import RunSettings
from pqv2x.station.dead_reckoning import DeadReckoning
from pqv2x.station.deliveries import Deliveries
from pqv2x.station.event_log import EventLog
from pqv2x.station.gate import Maker, gate_type
from pqv2x.station.gnss import Gnss
from pqv2x.station.link import Link
from pqv2x.station.station_table import StationTable
from pqv2x.station.timers import Timers
from pqv2x.tables import TableSink, TableWriter
from pqv2x.units import LIGHT_M_PER_S, NS_PER_S


class FleetHost(Timers):
    """Most of its methods are those of its parts, bound here so that a call goes straight there."""

    def __init__(self, settings: RunSettings, profile: DeviceProfile, sink: TableSink) -> None:
        super().__init__()
        protocol = PROTOCOLS.find(settings.protocol.name).code
        is_periodic = protocol.family == "awareness"
        self.settings = settings
        self.meter = Meter(settings.security.backend == "modelled", settings.plugin)

        self.stations = stations = StationTable(settings)
        self.role, self.rng, self.motion = stations.role, stations.rng, stations.motion
        self.cbr, self.distances_m = stations.cbr, stations.distances_m
        self.set_clock_back = stations.set_clock_back

        self.cpus = cpus = Cpus(settings, profile, self)
        self.charge, self.charge_checks = cpus.charge, cpus.charge_checks
        self.charge_rest = cpus.charge_rest

        self.metrics = metrics = Metrics(settings, stations, warms_up=is_periodic)
        self.loads = Loads(self)
        self.measured = self.loads.measured
        sources = {"messages": metrics.take_messages, "operations": cpus.take_operations}
        self.tables = TableWriter(sink, sources)

        security, fleet = settings.security, settings.fleet
        reads_motion = any(each.reads_motion for each in scheme_types(security, fleet))
        world = DeadReckoning(stations, self) if reads_motion else stations
        encoding = run_encoding(settings, world)
        schemes = SchemeSet(security, settings.seed, self.meter, encoding=encoding, fleet=fleet)
        self.schemes, self.checks_nothing = schemes, schemes.all[0].checks_nothing
        self.uses_certificates = schemes.uses_certificates
        self.jump_gnss = Gnss(self).jump

        self._gate_type = gate_type(settings) if is_periodic else None
        self.has_slots = any(scheme.has_slots() for scheme in schemes.stateful.values())
        self.gated = self.has_slots or self._gate_type is not None
        self.link = link = Link(self, sink, gated=self._gate_type is not None)
        self.takes_message, self.send_unsecured = link.takes_message, link.send_unsecured
        self.queued_frames, self.airtime_ns = link.queued_frames, link.framing.airtime_ns

        self.log = log = EventLog(self)
        self.drive, self.note = log.drive, log.note
        self.complete, self.chose = log.complete, log.chose
        self.deliveries = Deliveries(self)
        self.delivered, self.is_followed = self.deliveries.delivered, self.deliveries.is_followed

        self.pki = pki = Pki(self, schemes)
        self.identity, self.add_certificate = pki.identity, pki.add_certificate
        self.revoke, self.request_certificate = pki.store.revoke, pki.requests.want_again
        self.security = SecurityEntity(self, schemes, pki, stations.receivers, metrics.counters)
        self.send = self.security.encapsulate
        self.send_short_alert = partial(self.send, body=[], is_short_alert=True)
        self.protocol = protocol(self)
        self.judge = AttackJudge(self) if settings.attack.kind != "none" else None
        # The fleet sets it, as only the fleet can make a frame arrive.
        self.carry_at_once: Callable[[Transmission, Stations], None]

    def admit(self, station: int) -> None:
        super().admit(station)
        if self._gate_type and self.role(station) is Role.VEHICLE:
            self.link.gates[station] = self._gate_type(self, station)

    def dismiss(self, station: int) -> None:
        super().dismiss(station)
        if gate := self.link.gates.pop(station, None):
            gate.abandon()

    def when_allowed(self, station: int, type: MessageType, make: Maker, /) -> None:
        if self.has_slots and station in self.pki.pseudonyms:  # an attacker has none
            make = partial(self._await_slot, station, type, make)
        if gate := self.link.gates.get(station):
            gate.request(type, make)
        else:
            make()

    def _await_slot(self, station: int, type: MessageType, make: Maker) -> None:
        waiting = self.stations.present[station].awaiting_slot
        is_first = type not in waiting
        waiting[type] = make
        if is_first:
            self._make_in_slot(station, type)

    def _make_in_slot(self, station: int, type: MessageType) -> None:
        clock_ns = self.clock_ns(station)
        pseudonym = self.pki.pseudonyms[station].current(clock_ns)
        scheme = self.schemes.stateful.get(pseudonym.scheme.code)
        if scheme and (wait_ns := scheme.wait_for_slot_ns(pseudonym.identity, type, clock_ns)) > 0:
            self.at(self.now_ns + wait_ns, station, partial(self._make_in_slot, station, type))
        else:
            self.stations.present[station].awaiting_slot.pop(type)()

    def unsigned(self, station: int, type: MessageType, body: Pieces) -> Pieces:
        request = SignRequest(type, body, self.clock_ns(station), station=station)
        return self.schemes.encoding.unsigned(request)

    def relay(self, station: int, arrival: Arrival, journey: Journey) -> None:
        times_ns = {"made_ns": self.now_ns, "ready_ns": self.now_ns, "signing_ns": 0}
        self.link.transmit(
            replace(arrival.sent, sender=station, recipient=None, journey=journey, **times_ns)
        )

    def inject(
        self, station: int, type: MessageType, pieces: Pieces, first_hearers: Stations | None
    ) -> None:
        self.link.transmit(self._forgery(station, type, pieces, first_hearers))

    def plant(
        self,
        station: int,
        type: MessageType,
        pieces: Pieces,
        receivers: Stations,
        first_hearers: Stations | None,
    ) -> None:
        honest = np.intersect1d(receivers, self.stations.honest).astype(np.uint32)
        self.carry_at_once(self._forgery(station, type, pieces, first_hearers), honest)

    def _forgery(
        self, station: int, type: MessageType, pieces: Pieces, first_hearers: Stations | None
    ) -> Transmission:
        forgery = Transmission(type, station, pieces, self.now_ns, self.now_ns, honest=False)
        forgery.first_hearers = first_hearers
        return forgery

    def honest_stations(self) -> Stations:
        return self.stations.honest

    def guess_link(self, old: bytes, new: bytes, /) -> None:
        assert self.judge
        self.judge.guess_link(old, new)

    def forger(self, station: int, quantum: bool) -> Forger:
        return Forger(self.schemes, self.settings.seed, self.rng(station, "keys"), quantum, station)

    def generate_keys(self, station: int) -> None:
        enrolment = self.pki.pseudonyms[station].current(self.clock_ns(station)).enrolment
        self.charge(station, [operation for operation in enrolment if operation.name == "keygen"])

    def captured_messages(self, station: int) -> Iterator[tuple[int, int]]:
        return self._pattern.repeat(self.rng(station, "capture"))

    @cached_property
    def _pattern(self) -> Pattern:
        return Pattern.of(self.settings.protocol.capture or "")

    @cached_property
    def signing_overhead_bytes(self) -> int:
        settings = self.settings
        return sizes.most_overhead_bytes(settings.security, settings.plugin, settings.fleet)

    @property
    def measured_vehicle_ns(self) -> int:
        return self.loads.stays_ns(Role.VEHICLE)

    def neighbours(self, quantum_safe: bool = False) -> Neighbours:
        return Neighbours(*self.metrics.counters.neighbours(self.now_ns, quantum_safe))

    def pqc(self, stations: Stations) -> NDArray[np.bool_]:
        return self.stations.pqc[stations]

    def clock_ns(self, station: int) -> int:
        return self.now_ns + self.stations.present[station].clock_ahead_ns

    def clocks(self) -> Clocks:
        return Clocks(self.now_ns, self.stations.clock_ahead_ns, self.stations.clock_ahead_span_ns)

    def backlog_ns(self, station: int) -> int:
        return self.cpus.queues.backlog_ns(station, self.now_ns)

    def backlogs_ns(self, stations: Stations, /) -> Integers:
        return self.cpus.queues.backlogs_ns(stations, self.now_ns)

    def journey_to(self, arrival: Arrival, receiver: int, charged_ns: int) -> Journey:
        sent = arrival.sent
        before = sent.journey or Journey(sent.made_ns)
        distance_m = self.stations.distance_m(sent.sender, receiver)
        return Journey(
            before.start_ns,
            before.crypto_ns + sent.signing_ns + charged_ns,
            before.airtime_ns + arrival.airtime_ns,
            before.propagation_ns + distance_m / LIGHT_M_PER_S * NS_PER_S,
            before.hops + 1,
        )
