"""The fleet's side of `protocols.Host`: a message's way to the link, and the run's records."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from pqv2x.attacks.forger import Forger
from pqv2x.capture.pattern import Pattern
from pqv2x.crypto import Meter, Work
from pqv2x.device import DeviceProfile
from pqv2x.device.cpus import Cpus
from pqv2x.protocols import PROTOCOLS, Role
from pqv2x.seam import Command, Drive, Integers, Stations
from pqv2x.security import sizes
from pqv2x.security.clock import Clocks
from pqv2x.security.codecs import SignRequest
from pqv2x.security.codecs.choice import run_codec
from pqv2x.security.codecs.compact import HEADER_BYTES
from pqv2x.security.entity import SecurityEntity
from pqv2x.security.message import Arrival, Journey, MessageType, Pieces, Transmission
from pqv2x.security.scheme import Identity
from pqv2x.security.suite import Suite
from pqv2x.settings import RunSettings
from pqv2x.station.gate import Maker, gate_type
from pqv2x.station.link import Link
from pqv2x.station.metrics import Metrics
from pqv2x.station.roster import Roster, Station
from pqv2x.station.timers import Timers
from pqv2x.station.trace import Trace
from pqv2x.tables import Cell, TableSink, TableWriter
from pqv2x.units import LIGHT_M_PER_S, NS_PER_S, to_ns, to_seconds

# The Okabe-Ito palette, which colour-blind viewers can tell apart.
_COLOURS = {
    "crashed": "#d55e00",
    "key-agreed": "#0072b2",
    "alert-rejected": "#f0e442",
    "alert-accepted": "#009e73",
}
# No two processors keep step: a wait behind other work is longer by up to this share.
_WAIT_SPREAD = 0.1


class FleetHost(Timers):
    def __init__(self, settings: RunSettings, profile: DeviceProfile, sink: TableSink) -> None:
        super().__init__()
        protocol = PROTOCOLS.find(settings.protocol.name).code
        self.settings = settings
        self.meter = Meter(settings.security.backend == "modelled", settings.plugin)
        self.roster = roster = Roster(settings)
        self.cpus = Cpus(settings, profile)
        self.metrics = Metrics(settings, roster, warms_up=protocol.family == "awareness")
        sources = {"messages": self.metrics.take_messages, "operations": self.cpus.take_operations}
        self.tables = TableWriter(sink, sources)
        self._gate_type = gate_type(settings) if protocol.family == "awareness" else None
        self.gated = self._gate_type is not None
        suite = Suite(
            settings.security, settings.seed, self.meter, codec=run_codec(settings, roster)
        )
        self.link = Link(settings, roster, self.metrics, suite, sink, self.gated)
        self.role, self.rng, self.motion = roster.role, roster.rng, roster.motion
        self.cbr, self.distances_m = roster.cbr, roster.distances_m
        self.queued_frames, self.airtime_ns = self.link.queued_frames, self.link.framing.airtime_ns
        self.trace = Trace(self.tables, roster) if settings.output.trace else None
        self.warmup_ns = self.metrics.measured_ns[0]
        self.checks_nothing, self.uses_certificates = suite.checks_nothing, suite.uses_certificates
        self.security = SecurityEntity(self, suite, self.cpus)
        self.identity = self.security.identity
        # Each exchange's latency, crypto, queueing, airtime and propagation, in seconds.
        self.exchanges: list[tuple[float, ...]] = []
        self._stack_latency_ns = to_ns(settings.radio.stack_latency)
        self._max_age_ns = to_ns(settings.security.max_age)
        self._queue_frames, self._cores = settings.radio.queue_frames, settings.device.cores
        self._ever_crashed: set[int] = set()
        self.protocol = protocol(self)

    def admit(self, station: int) -> None:
        super().admit(station)
        if self._gate_type and self.role(station) is Role.VEHICLE:
            gate = self._gate_type(self.settings, self, self.roster, station, self.link.emit)
            self.link.gates[station] = gate

    def dismiss(self, station: int) -> None:
        super().dismiss(station)
        if gate := self.link.gates.pop(station, None):
            gate.abandon()

    def when_allowed(self, station: int, type: MessageType, make: Maker, /) -> None:
        if gate := self.link.gates.get(station):
            gate.request(type, make)
        else:
            make()

    def send(
        self,
        station: int,
        type: MessageType,
        body: Pieces,
        *,
        recipient: int | None = None,
        journey: Journey | None = None,
        with_certificate: bool = False,
    ) -> int:
        security, sender = self.security, self.roster.stations[station]
        requests = security.take_requests(station, type, body)
        if self._is_too_busy(sender, type):
            return 0
        clock_ns = self.now_ns + sender.clock_ahead_ns
        pseudonym = security.pseudonym(station, clock_ns)
        request = SignRequest(type, body, clock_ns, with_certificate, requests, None, station)
        pieces, work = security.sign(pseudonym, request)
        size_bytes = self._send_signed(sender, type, pieces, work, recipient, journey)
        security.sent(station, type, pseudonym)
        return size_bytes

    def unsigned(self, station: int, type: MessageType, body: Pieces) -> Pieces:
        request = SignRequest(type, body, self.clock_ns(station), station=station)
        return self.security.suite.codec.unsigned(request)

    def send_short_alert(self, station: int, type: MessageType) -> int:
        security, sender, clock_ns = (
            self.security,
            self.roster.stations[station],
            self.clock_ns(station),
        )
        if self._is_too_busy(sender, type):
            return 0
        pseudonym = security.pseudonym(station, clock_ns)
        pieces, work = security.sign_short_alert(station, pseudonym, clock_ns)
        size_bytes = self._send_signed(sender, type, pieces, work, None, None)
        security.sent(station, type, pseudonym)
        return size_bytes

    def _is_too_busy(self, sender: Station, type: MessageType) -> bool:
        """Whether the message would only lengthen a queue. If so, it is counted as lost."""
        now_ns, station = self.now_ns, sender.number
        if sender.signed_by_ns.get(type, 0) > now_ns:
            outcome = "failed_sender"
        elif self.cpus.queues.backlog_ns(station, now_ns) > self._max_age_ns:
            outcome = "failed_receiver"
        elif self.queued_frames(station, type) >= self._queue_frames:
            outcome = "failed_access"
        else:
            return False
        self.metrics.skip(station, type, now_ns, outcome)
        return True

    def _send_signed(
        self,
        sender: Station,
        type: MessageType,
        pieces: Pieces,
        work: Work,
        recipient: int | None,
        journey: Journey | None,
    ) -> int:
        now_ns, station = self.now_ns, sender.number
        ready_ns, signing_ns = self._finish(station, work) if work else (now_ns, 0)
        # Replies to different stations are separate jobs, not one stream falling behind.
        if work and recipient is None:
            sender.signed_by_ns[type] = now_ns + signing_ns // self._cores
        return self.link.send(
            Transmission(type, station, pieces, now_ns, ready_ns, signing_ns, recipient, journey)
        )

    def _finish(self, station: int, work: Work) -> tuple[int, int]:
        """When a message that needs this work reaches the radio, and the time charged."""
        done_ns, charged_ns = self.cpus.charge(station, self.now_ns, work)
        # Receivers of one frame would end its check, sign and send in one instant, and collide.
        if (waited_ns := done_ns - self.now_ns - charged_ns) > 0:
            done_ns += int(self.rng(station, "wait").random() * _WAIT_SPREAD * waited_ns)
        return done_ns, charged_ns

    def send_unsecured(
        self,
        station: int,
        type: MessageType,
        pieces: Pieces,
        work: Work | None = None,
        *,
        recipient: int | None = None,
        journey: Journey | None = None,
        identity: Identity | None = None,
    ) -> int:
        times_ns = (self.now_ns, *self._finish(station, work or []))
        message = Transmission(type, station, pieces, *times_ns, recipient, journey)
        message.digest = identity.certificate.digest if identity else None
        return self.link.send(message)

    def relay(self, station: int, arrival: Arrival, journey: Journey) -> None:
        times_ns = {"made_ns": self.now_ns, "ready_ns": self.now_ns, "signing_ns": 0}
        self.link.send(
            replace(arrival.sent, sender=station, recipient=None, journey=journey, **times_ns)
        )

    def inject(
        self, station: int, type: MessageType, pieces: Pieces, first_hearers: Stations | None
    ) -> None:
        forgery = Transmission(type, station, pieces, self.now_ns, self.now_ns, honest=False)
        forgery.first_hearers = first_hearers
        self.link.send(forgery)

    def forger(self, station: int, quantum: bool) -> Forger:
        return Forger(
            self.security.suite, self.settings.seed, self.rng(station, "keys"), quantum, station
        )

    def set_clock_back(self, station: int) -> None:
        self.roster.set_clock_back(station)

    def generate_keys(self, station: int) -> None:
        enrolment = self.security.pseudonym(station, self.clock_ns(station)).enrolment
        self.charge(station, [operation for operation in enrolment if operation.name == "keygen"])

    def captured_messages(self, station: int) -> Iterator[tuple[int, int]]:
        return self._pattern.repeat(self.rng(station, "capture"))

    @cached_property
    def _pattern(self) -> Pattern:
        return Pattern.of(self.settings.protocol.capture or "")

    @cached_property
    def signing_overhead_bytes(self) -> int:
        return sizes.measure_settings(
            self.settings.security, HEADER_BYTES, self.settings.plugin
        ).max_message_bytes

    @property
    def vehicle_time_ns(self) -> int:
        return self.roster.lifetimes_ns(self.now_ns)[Role.VEHICLE]

    def pqc(self, stations: Stations) -> NDArray[np.bool_]:
        return self.roster.pqc[stations]

    def clock_ns(self, station: int) -> int:
        return self.now_ns + self.roster.stations[station].clock_ahead_ns

    def clocks(self) -> Clocks:
        return Clocks(self.now_ns, self.roster.clock_ahead_ns, self.roster.clock_ahead_span_ns)

    def backlog_ns(self, station: int) -> int:
        return self.cpus.queues.backlog_ns(station, self.now_ns)

    def charge(self, station: int, work: Work) -> tuple[int, int]:
        return self.cpus.charge(station, self.now_ns, work)

    def charge_checks(
        self, stations: Stations, work: Work, repeats: Integers | None = None
    ) -> tuple[Integers, Integers]:
        return self.cpus.charge_checks(stations, self.now_ns, work, repeats)

    def confirmed(self, arrival: Arrival, stations: Stations, times_ns: Integers) -> None:
        self.metrics.confirm(self.now_ns, arrival, stations, times_ns)
        if self.trace:
            self.trace.confirmed(self.now_ns, arrival, stations, times_ns)

    def journey_to(self, arrival: Arrival, receiver: int, charged_ns: int) -> Journey:
        sent = arrival.sent
        before = sent.journey or Journey(sent.made_ns)
        distance_m = self.roster.distance_m(sent.sender, receiver)
        return Journey(
            before.start_ns,
            before.crypto_ns + sent.signing_ns + charged_ns,
            before.airtime_ns + arrival.airtime_ns,
            before.propagation_ns + distance_m / LIGHT_M_PER_S * NS_PER_S,
            before.hops + 1,
        )

    def drive(self, station: int, command: Command, hold_ns: int = 0, colour: str = "") -> None:
        if station not in self.roster.stations:
            self.metrics.commands_dropped += 1
            return
        time_ns = self.now_ns + self._stack_latency_ns
        self.link.actions.append(Drive(time_ns, station, command, hold_ns, colour))

    def note(self, station: int, event: str) -> None:
        self.record("events", station, event)
        known = self.roster.stations.get(station)
        shown = event in _COLOURS and station not in self._ever_crashed
        if shown and known and known.role is Role.VEHICLE:
            self.drive(station, Command.COLOUR, colour=_COLOURS[event])
        if event == "crashed":
            self._ever_crashed.add(station)

    def complete(self, kind: str, sender: int, receiver: int, journey: Journey) -> None:
        start_ns, crypto_ns, airtime_ns, propagation_ns, hops = journey
        latency_ns = self.now_ns - start_ns
        waited_ns = latency_ns - crypto_ns - airtime_ns - propagation_ns
        parts = tuple(
            map(to_seconds, (latency_ns, crypto_ns, waited_ns, airtime_ns, propagation_ns))
        )
        row = (to_seconds(start_ns), kind, sender, receiver, hops)
        self.tables.add("exchanges", [*row, *parts])
        self.metrics.fingerprint.update(repr((*row, parts[0])).encode())
        if self.protocol.timed_exchange in (None, kind):
            self.exchanges.append(parts)

    def speed_m_per_s(self, station: int) -> float:
        return self.roster.speed_m_per_s.item(station)

    def record(self, table: str, *cells: int | float | str, derived: Sequence[float] = ()) -> None:
        row: tuple[Cell, ...] = (to_seconds(self.now_ns), *cells)
        self.tables.add(table, (*row, *derived))
        self.metrics.fingerprint.update(repr(row).encode())
