"""The fleet's side of `protocols.host.Host`: timers, processors, the radio and the records."""

from collections.abc import Callable
from functools import partial
from random import Random

import numpy as np
from numpy.typing import NDArray

from pqv2x._native import Arrival, Conduit, Fingerprint, Timers
from pqv2x.device import DeviceProfile
from pqv2x.protocols.host import Kind, Role, Trace
from pqv2x.seam import Action, Command, Drive, Integers, Stations
from pqv2x.security.meter import Meter, Work
from pqv2x.security.reception import OnConfirmed
from pqv2x.settings import RunSettings
from pqv2x.station.accounts import Accounts
from pqv2x.station.devices import Devices
from pqv2x.station.ledger import Ledger
from pqv2x.station.link import Link
from pqv2x.station.roster import Roster
from pqv2x.tables import Cell, TableSink
from pqv2x.units import LIGHT_M_PER_S, NS_PER_S, to_ns, to_seconds

# The Okabe-Ito palette, which colour-blind viewers can tell apart.
_COLOURS = {
    "crashed": "#d55e00",
    "key-agreed": "#0072b2",
    "alert-rejected": "#f0e442",
    "alert-accepted": "#009e73",
}


class Services:
    def __init__(
        self,
        settings: RunSettings,
        profile: DeviceProfile,
        sink: TableSink,
        conduit: Conduit | None,
    ) -> None:
        self.settings = settings
        self.now_ns = 0
        self.meter = Meter(settings.security.backend == "modelled")
        self.roster = Roster(settings)
        self.devices = Devices(settings, profile)
        self.accounts = Accounts(settings, self.roster)
        self.ledger = Ledger(
            sink,
            {"messages": self.accounts.take_messages, "operations": self.devices.take_operations},
        )
        self.actions: list[Action] = []
        self.fingerprint = Fingerprint()
        self.link = Link(
            settings, self.roster, self.accounts, self.fingerprint, self.actions, conduit
        )
        self.launcher = self.link.launcher
        self.timers = Timers()
        self.send = self.launcher.send
        self.at, self.every = self.timers.at, self.timers.every
        self.motion = self.roster.motion
        self.queued_frames = self.launcher.queued_frames
        # Each exchange's latency, crypto, queueing, airtime and propagation, in seconds.
        self.exchanges: list[tuple[float, ...]] = []
        self.processors = self.devices.processors
        self._stack_latency_ns = to_ns(settings.radio.stack_latency)
        self.allowances_ns: Callable[[int, Stations], Integers] | None = None
        if settings.device.verify == "nearest":
            self.allowances_ns = self._allowances_by_distance_ns
        self._ever_crashed: set[int] = set()

    def schedule(self, time_ns: int, action: Callable[[], None]) -> None:
        self.timers.at(time_ns, None, action)

    def role(self, station: int) -> Role:
        return self.roster.stations[station].role

    def rng(self, station: int, purpose: str) -> Random:
        return self.roster.rng(station, purpose)

    def pqc(self, stations: Stations) -> NDArray[np.bool_]:
        return self.roster.pqc[stations]

    def clock_ns(self, station: int) -> int:
        return self.now_ns + self.roster.stations[station].clock_ahead_ns

    def clocks_ns(self, stations: Stations) -> Integers:
        return self.now_ns + self.roster.clock_ahead_ns[stations]

    def cbr(self, station: int) -> float:
        return self.roster.cbr(station)

    def backlog_ns(self, station: int) -> int:
        return self.processors.backlog_ns(station, self.now_ns)

    def airtime_ns(self, message_bytes: int, kind: Kind) -> int:
        return self.link.framing.airtime_ns(message_bytes, kind)

    def charge(self, station: int, work: Work) -> tuple[int, int]:
        return self.processors.run_own(station, self.now_ns, work)

    def charge_checks(
        self, stations: Stations, work: Work, repeats: Integers | None = None
    ) -> tuple[Integers, Integers]:
        return self.processors.run_checks(stations, self.now_ns, work, repeats)

    def _allowances_by_distance_ns(self, sender: int, stations: Stations) -> Integers:
        return self.devices.allowances_ns(self.roster.distances_m(sender, stations))

    def confirmation_of(self, arrival: Arrival) -> OnConfirmed:
        return partial(self.accounts.confirm, arrival.message, arrival.scene)

    def trace_at(self, arrival: Arrival, receiver: int, charged_ns: int) -> Trace:
        message = arrival.message
        before = message.trace or Trace(message.made_ns)
        distance_m = self.roster.distance_m(message.sender, receiver)
        return Trace(
            before.start_ns,
            before.crypto_ns + message.signing_ns + charged_ns,
            before.airtime_ns + arrival.airtime_ns,
            before.propagation_ns + distance_m / LIGHT_M_PER_S * NS_PER_S,
            before.hops + 1,
        )

    def skip(self, station: int, kind: Kind, outcome: str) -> None:
        self.accounts.skip(station, kind, self.now_ns, outcome)

    def drive(self, station: int, command: Command, hold_ns: int = 0, colour: str = "") -> None:
        if station not in self.roster.stations:
            self.accounts.commands_dropped += 1
            return
        self.actions.append(
            Drive(self.now_ns + self._stack_latency_ns, station, command, hold_ns, colour)
        )

    def note(self, station: int, event: str) -> None:
        self.record("events", station, event)
        known = self.roster.stations.get(station)
        shown = event in _COLOURS and station not in self._ever_crashed
        if shown and known and known.role is Role.VEHICLE:
            self.drive(station, Command.COLOUR, colour=_COLOURS[event])
        if event == "crashed":
            self._ever_crashed.add(station)

    def complete(self, kind: str, sender: int, receiver: int, trace: Trace) -> None:
        latency_ns = self.now_ns - trace.start_ns
        waited_ns = latency_ns - trace.crypto_ns - trace.airtime_ns - trace.propagation_ns
        parts_ns = (latency_ns, trace.crypto_ns, waited_ns, trace.airtime_ns, trace.propagation_ns)
        parts = tuple(map(to_seconds, parts_ns))
        row = (to_seconds(trace.start_ns), str(kind), sender, receiver, trace.hops)
        self.ledger.add("exchanges", [*row, *parts])
        self.fingerprint.update(repr((*row, parts[0])).encode())
        # A key exchange is about its handshakes, not the alert that follows them.
        if (kind == "handshake") == (self.settings.protocol.name == "key-exchange"):
            self.exchanges.append(parts)

    def record(self, table: str, *cells: int | float | str) -> None:
        row: tuple[Cell, ...] = (to_seconds(self.now_ns), *cells)
        self.ledger.add(table, row)
        self.fingerprint.update(repr(row).encode())
