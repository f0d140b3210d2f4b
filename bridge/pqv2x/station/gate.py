"""Congestion control's gate between a vehicle and its MAC, which lets one frame out at a time."""

from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec.structs import replace

from pqv2x._native import dot11p_airtime_ns
from pqv2x.plugins import WHOLE_NUMBER, check_returns, options_of
from pqv2x.protocols import CONGESTION_CONTROLS, CongestionControl, Load
from pqv2x.protocols.congestion import Adaptive, Reactive, duty_gap_ns
from pqv2x.seam import SENSING_PERIOD_NS, Send
from pqv2x.security.message import MessageType
from pqv2x.settings import RunSettings
from pqv2x.station.budgets import BurstBudget, DutyBudget
from pqv2x.station.rate_gate import RateGate
from pqv2x.units import NS_PER_MS, to_ns

if TYPE_CHECKING:
    from pqv2x.station.host import FleetHost

Maker = Callable[[], object]

# Without a limit, one wait behind a backlog would make every later message early, and so stale.
_MOST_SLOT_LEAD_NS = 5 * NS_PER_MS
# At the start of a run, all vehicles' controls meet the load together. Until then waits are
# scaled, or the vehicles would all be released together and stay in step.
_START_NS = 2000 * NS_PER_MS


class Gate:
    """Messages are made only as the gate is about to open, so that they do not age in a queue."""

    def __init__(self, host: "FleetHost", station: int) -> None:
        settings, self._station, self._emit = host.settings, station, host.link.emit
        self._timers, self._stations, self._has_slots = host, host.stations, host.has_slots
        self._link = host.link
        self._control = _control_of(host)
        self._is_reactive = isinstance(self._control, Reactive)
        self._counts_from_last_frame = self._control is None or (
            self._is_reactive and not settings.radio.reactive_scales_wait
        )
        self._bitrate_mbps = settings.radio.bitrate_mbps
        self._duty = DutyBudget() if settings.radio.duty_limit else None
        self._burst = BurstBudget()
        self._stack_latency_ns = to_ns(settings.radio.stack_latency)
        self._waiting: dict[MessageType, Maker] = {}  # in the order of their turns
        self._frames: deque[Send] = deque()
        self._alerts: deque[Send] = deque()  # frames beyond the burst, which go before the others
        self._cbr = self._mean_cbr = 0.0
        self._last_airtime_ns = self._gap_ns = self._opens_ns = 0
        # When the duty limit allows a frame like the last, the best guess at one still to be made.
        self._budget_ns = 0
        self._making_ns = 0  # how long the last message took to reach the gate
        self._first_cycle_ns: int | None = 0
        self._wake_ns = -1
        self._serving = False
        first_ns = host.now_ns + SENSING_PERIOD_NS
        first_ns += host.rng(station, "gate").randrange(SENSING_PERIOD_NS)
        # Engines report all stations' loads over the same 100 ms, on which reactive control would
        # pull a fleet into step. Real units each have a window of their own, as in Artery. Its load
        # is estimated from the two reports that it overlaps, and this share of it is in the later.
        self._latest_share = host.rng(station, "gate").random() if self._is_reactive else 1
        host.every(first_ns, SENSING_PERIOD_NS, station, self._measure)

    def request(self, type: MessageType, make: Maker) -> None:
        """A later request of the same type takes the earlier one's place in the line."""
        self._waiting[type] = make
        self._serve()

    def takes_alert(self) -> bool:
        """Not while one waits, or repeated alerts would grow stale in a queue."""
        return not self._alerts or self._burst.allows(self._timers.now_ns)

    def hold(self, type: MessageType, frames: list[Send], making_ns: int) -> None:
        if type.alert:
            self._hold_alert(frames)
            return
        self._frames += frames
        # A message that is let through a microsecond after its slot would wait for the next slot.
        # So with slots the gate allows for the slowest signing, and holds the frame if it is early.
        if self._has_slots:
            making_ns = max(making_ns, min(self._making_ns, _MOST_SLOT_LEAD_NS))
        self._making_ns = making_ns
        self._serve()

    def abandon(self) -> None:
        """The vehicle has left, so the engine will report what is still here as dropped."""
        for send in self._alerts + self._frames:
            time_ns = max(send.time_ns, self._timers.now_ns + self._stack_latency_ns)
            self._emit(replace(send, time_ns=time_ns))

    def _hold_alert(self, frames: list[Send]) -> None:
        for send in frames:
            if self._burst.allows(send.time_ns):
                self._burst.spend(send.time_ns)
                self._emit(send)
            else:
                self._alerts.append(send)
        self._serve()

    def _serve(self) -> None:
        if self._serving:
            return
        self._serving, now_ns = True, self._timers.now_ns
        while (frames := self._alerts or self._frames) or self._waiting:
            if frames:
                airtime_ns = dot11p_airtime_ns(self._bitrate_mbps, frames[0].length_bytes)
                budget_ns = self._duty.allows_from_ns(airtime_ns) if self._duty else 0
                due_ns = max(self._opens_ns, budget_ns, frames[0].time_ns - self._stack_latency_ns)
            else:
                due_ns = self._opens_ns if self._opens_ns > self._budget_ns else self._budget_ns
                due_ns -= self._making_ns
            if due_ns > now_ns:
                if due_ns != self._wake_ns:
                    self._wake_ns = due_ns
                    self._timers.at(due_ns, self._station, self._serve)
                break
            if frames:
                self._let_out(frames.popleft(), airtime_ns, now_ns)
            elif len(self._waiting) == 1:
                self._waiting.popitem()[1]()
            else:  # control messages go last, so that they never take an ordinary message's turn
                self._waiting.pop(min(self._waiting, key=lambda type: type.auxiliary))()
        self._serving = False

    def _let_out(self, send: Send, airtime_ns: int, now_ns: int) -> None:
        self._last_airtime_ns = airtime_ns
        self._link.actions.append(replace(send, time_ns=now_ns + self._stack_latency_ns))
        if (passed := self._link.passed_gate) is not None:
            passed[self._station, send.time_ns] = now_ns
        if self._duty:
            self._duty.spend(now_ns, airtime_ns)
            self._budget_ns = self._duty.allows_from_ns(airtime_ns)
        self._gap_ns = self._current_gap_ns()
        self._opens_ns = now_ns + self._gap_ns + self._first_pause_ns()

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

    def _measure(self) -> None:
        now_ns, earlier_cbr = self._timers.now_ns, self._cbr
        self._cbr = self._stations.cbr(self._station)
        # The duty limit's rule is so steep that one loud report alone would silence a fleet.
        self._mean_cbr = (self._cbr + earlier_cbr) / 2
        if self._control:
            cbr = self._latest_share * self._cbr + (1 - self._latest_share) * earlier_cbr
            self._control.measure(Load(cbr, self._stations.near_stations.item(self._station)))
        from_last_frame = self._counts_from_last_frame and now_ns >= _START_NS
        follows_load = self._gap_ns and (from_last_frame or self._opens_ns > now_ns)
        if follows_load and (gap_ns := self._current_gap_ns()) != self._gap_ns:
            if from_last_frame:  # as Vanetza's reactive control does
                self._opens_ns += gap_ns - self._gap_ns
            else:  # ETSI TS 102 687, B.2: what is left of the wait is scaled
                self._opens_ns = now_ns + (self._opens_ns - now_ns) * gap_ns // self._gap_ns
            self._gap_ns = gap_ns
            self._serve()

    def _current_gap_ns(self) -> int:
        gap_ns = self._control.gap_ns(self._last_airtime_ns) if self._control else 0
        least_ns = duty_gap_ns(self._last_airtime_ns, self._mean_cbr) if self._duty else gap_ns
        return gap_ns if gap_ns > least_ns else least_ns


def _control_of(host: "FleetHost") -> CongestionControl | None:
    """For a vehicle that joins now."""
    settings = host.settings
    was_driving = host.now_ns <= settings.update_interval_ns
    if (name := settings.radio.congestion_control) == "off":
        return None
    if name == Adaptive.name:
        return Adaptive(was_driving)
    if name == Reactive.name:
        return Reactive(settings.radio.reactive_table)
    control = CONGESTION_CONTROLS.find(name).code()
    control.options = options_of(type(control), name, settings.plugin)
    check_returns(control, f"congestion control {name}", {"gap_ns": WHOLE_NUMBER})
    return control


def _rate_gate(host: "FleetHost", station: int) -> RateGate:
    return RateGate(host, station, _control_of(host))


def gate_type(settings: RunSettings) -> Callable[["FleetHost", int], Gate | RateGate] | None:
    radio = settings.radio
    if radio.congestion_control != "off" or radio.duty_limit or settings.sidelink.rate_control:
        return _rate_gate if radio.is_sidelink else Gate
    return None
