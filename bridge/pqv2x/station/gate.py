"""Congestion control's gate between a vehicle and its MAC, which lets one frame out at a time."""

from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec.structs import replace

from pqv2x._native import dot11p_airtime_ns
from pqv2x.plugins import WHOLE_NUMBER, check_returns, options_of
from pqv2x.protocols import CONGESTION_CONTROLS, CongestionControl, Load
from pqv2x.protocols.congestion import duty_gap_ns
from pqv2x.seam import SENSING_PERIOD_NS, Send
from pqv2x.security.message import MessageType
from pqv2x.settings import RunSettings
from pqv2x.station.rate_gate import RateGate
from pqv2x.units import to_ns

if TYPE_CHECKING:
    from pqv2x.station.host import FleetHost

Maker = Callable[[], object]


class Gate:
    """Messages are made only as the gate is about to open, so that they do not age in a queue."""

    def __init__(self, host: "FleetHost", station: int) -> None:
        settings, self._station, self._emit = host.settings, station, host.link.emit
        self._timers, self._stations, self._has_slots = host, host.stations, host.has_slots
        self._control = _control_of(settings)
        self._bitrate_mbps = settings.radio.bitrate_mbps
        self._duty_limit = settings.radio.duty_limit
        self._stack_latency_ns = to_ns(settings.radio.stack_latency)
        self._waiting: dict[MessageType, Maker] = {}  # in the order of their turns
        self._frames: deque[Send] = deque()
        self._cbr = 0.0
        self._last_airtime_ns = self._gap_ns = self._opens_ns = 0
        self._making_ns = 0  # how long the last message took to reach the gate
        self._first_cycle_ns: int | None = 0
        self._wake_ns = -1
        self._serving = False
        first_ns = host.now_ns + SENSING_PERIOD_NS
        first_ns += host.rng(station, "gate").randrange(SENSING_PERIOD_NS)
        host.every(first_ns, SENSING_PERIOD_NS, station, self._measure)

    def request(self, type: MessageType, make: Maker) -> None:
        """A later request of the same type takes the earlier one's place in the line."""
        self._waiting[type] = make
        self._serve()

    def hold(self, type: MessageType, frames: list[Send], making_ns: int) -> None:
        self._frames += frames
        # A message that is let through a microsecond after its slot would wait for the next slot.
        # So with slots the gate allows for the slowest signing, and holds the frame if it is early.
        self._making_ns = max(making_ns, self._making_ns) if self._has_slots else making_ns
        self._serve()

    def abandon(self) -> None:
        """The vehicle has left, so the engine will report what is still here as dropped."""
        for send in self._frames:
            time_ns = max(send.time_ns, self._timers.now_ns + self._stack_latency_ns)
            self._emit(replace(send, time_ns=time_ns))

    def _serve(self) -> None:
        if self._serving:
            return
        self._serving, now_ns = True, self._timers.now_ns
        while (due_ns := self._next_due_ns()) is not None and due_ns <= now_ns:
            if self._frames:
                send = self._frames.popleft()
                self._last_airtime_ns = dot11p_airtime_ns(self._bitrate_mbps, send.length_bytes)
                self._emit(replace(send, time_ns=now_ns + self._stack_latency_ns))
                self._gap_ns = self._current_gap_ns()
                self._opens_ns = now_ns + self._gap_ns + self._first_pause_ns()
            else:  # control messages go last, so that they never take an ordinary message's turn
                self._waiting.pop(min(self._waiting, key=lambda type: type.auxiliary))()
        self._serving = False
        if due_ns is not None and due_ns != self._wake_ns:
            self._wake_ns = due_ns
            self._timers.at(due_ns, self._station, self._serve)

    def _first_pause_ns(self) -> int:
        """A random pause after the first message, so that vehicles do not stay in step."""
        if self._first_cycle_ns is None:
            return 0
        self._first_cycle_ns += self._gap_ns
        if self._frames:
            return 0
        cycle_ns, self._first_cycle_ns = self._first_cycle_ns, None
        if cycle_ns <= SENSING_PERIOD_NS:  # their timers' random phases already spread them
            return 0
        return self._stations.rng(self._station, "gate").randrange(cycle_ns)

    def _next_due_ns(self) -> int | None:
        if self._frames:
            return max(self._opens_ns, self._frames[0].time_ns - self._stack_latency_ns)
        return self._opens_ns - self._making_ns if self._waiting else None

    def _measure(self) -> None:
        self._cbr = self._stations.cbr(self._station)
        if self._control:
            self._control.measure(Load(self._cbr, self._stations.near_stations.item(self._station)))
        now_ns = self._timers.now_ns
        is_closed = self._gap_ns and self._opens_ns > now_ns
        if is_closed and (gap_ns := self._current_gap_ns()) != self._gap_ns:
            # ETSI TS 102 687, B.2: what is left of the wait is scaled. Were it counted anew from
            # the last frame, stations that sense the same load would fall into step.
            self._opens_ns = now_ns + (self._opens_ns - now_ns) * gap_ns // self._gap_ns
            self._gap_ns = gap_ns
            self._serve()

    def _current_gap_ns(self) -> int:
        gap_ns = self._control.gap_ns(self._last_airtime_ns) if self._control else 0
        if self._duty_limit:
            return max(gap_ns, duty_gap_ns(self._last_airtime_ns, self._cbr))
        return gap_ns


def _control_of(settings: RunSettings) -> CongestionControl | None:
    if (name := settings.radio.congestion_control) == "off":
        return None
    control = CONGESTION_CONTROLS.find(name).code()
    control.options = options_of(type(control), name, settings.plugin)
    check_returns(control, f"congestion control {name}", {"gap_ns": WHOLE_NUMBER})
    return control


def _rate_gate(host: "FleetHost", station: int) -> RateGate:
    return RateGate(host, station, _control_of(host.settings))


def gate_type(settings: RunSettings) -> Callable[["FleetHost", int], Gate | RateGate] | None:
    radio = settings.radio
    if radio.congestion_control != "off" or radio.duty_limit or settings.sidelink.rate_control:
        return _rate_gate if radio.is_sidelink else Gate
    return None
