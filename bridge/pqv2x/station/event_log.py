"""What protocols and policies did: rows of `events`, `exchanges` and `observations`, and drives."""

from typing import TYPE_CHECKING

from pqv2x.protocols import PROTOCOLS, Role
from pqv2x.seam import Command, Drive
from pqv2x.security.adaptive import Observation
from pqv2x.security.message import Journey
from pqv2x.units import to_ns, to_seconds

if TYPE_CHECKING:
    from pqv2x.station.host import FleetHost

# How Qtenv shows each event, in the Okabe-Ito palette, which colour-blind viewers can tell apart.
_COLOURS = {
    "crashed": "#d55e00",
    "key-agreed": "#0072b2",
    "alert-rejected": "#f0e442",
    "alert-accepted": "#009e73",
}


class EventLog:
    def __init__(self, host: "FleetHost") -> None:
        settings, self._timers, self._stations = host.settings, host, host.stations
        self._metrics, self._tables, self._emit = host.metrics, host.tables, host.link.emit
        self._stack_latency_ns = to_ns(settings.radio.stack_latency)
        self._timed_exchange = PROTOCOLS.find(settings.protocol.name).code.timed_exchange
        self._ever_crashed: set[int] = set()
        # Each exchange's latency, crypto, queueing, airtime and propagation, in seconds.
        self.exchanges: list[tuple[float, ...]] = []

    def drive(self, station: int, command: Command, hold_ns: int = 0, colour: str = "") -> None:
        if station in self._stations.present:
            time_ns = self._timers.now_ns + self._stack_latency_ns
            self._emit(Drive(time_ns, station, command, hold_ns, colour))
        else:
            self._metrics.commands_dropped += 1

    def note(self, station: int, event: str) -> None:
        row = (to_seconds(self._timers.now_ns), station, event)
        self._tables.add("events", row)
        self._metrics.fingerprint.update(repr(row).encode())
        known = self._stations.present.get(station)
        shown = event in _COLOURS and station not in self._ever_crashed
        if shown and known and known.role is Role.VEHICLE:
            self.drive(station, Command.COLOUR, colour=_COLOURS[event])
        if event == "crashed":
            self._ever_crashed.add(station)

    def complete(self, kind: str, sender: int, receiver: int, journey: Journey) -> None:
        start_ns, crypto_ns, airtime_ns, propagation_ns, hops = journey
        latency_ns = self._timers.now_ns - start_ns
        waited_ns = latency_ns - crypto_ns - airtime_ns - propagation_ns
        parts = tuple(
            map(to_seconds, (latency_ns, crypto_ns, waited_ns, airtime_ns, propagation_ns))
        )
        row = (to_seconds(start_ns), kind, sender, receiver, hops)
        self._tables.add("exchanges", [*row, *parts])
        self._metrics.fingerprint.update(repr((*row, parts[0])).encode())
        if self._timed_exchange in (None, kind):
            self.exchanges.append(parts)

    def chose(self, station: int, seen: Observation, scheme: str) -> None:
        row = (to_seconds(self._timers.now_ns), station, *seen, scheme)
        rest = (seen.neighbours, seen.speed, seen.received, seen.failed)
        self._tables.add("observations", (*row, *rest))
        self._metrics.fingerprint.update(repr(row).encode())
