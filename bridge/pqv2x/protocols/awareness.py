"""Periodic broadcasts from every vehicle: CAMs, and optionally the larger CPMs."""

import math
from collections.abc import Iterator
from functools import partial
from random import Random
from typing import NamedTuple

from pqv2x.protocols import (
    CAM,
    CPM,
    HEADER_BYTES,
    STATE,
    Cell,
    Host,
    MessageType,
    Motion,
    Protocol,
    Role,
    register_protocol,
)
from pqv2x.protocols.alert import Denms
from pqv2x.security import Purpose
from pqv2x.units import NS_PER_MS, NS_PER_S, period_ns

CHECK_PERIOD_NS = 100 * NS_PER_MS
_LONGEST_INTERVAL_NS = NS_PER_S
_MOVE_M, _TURN_DEG, _SPEED_CHANGE_M_PER_S = 4, 4, 0.5
_REPEATS = 3  # CAMs that keep a shortened interval
_PAYLOAD = Purpose.PAYLOAD  # enum members are slow to look up


class CamRules:
    """When a CAM is due under ETSI EN 302 637-2: from 1 to 10 Hz, as the motion changes."""

    def __init__(self, extra_ns: int | None = None, phase: float = 0) -> None:
        """There are two ways to put it out of step with vehicles that started with it.

        One is an extra CAM at `extra_ns`. The other is to start with the share `phase` of the
        interval that its speed gives still to go.
        """
        self._extra_ns, self._phase = extra_ns, phase
        self._first_ns: int | None = None
        self._last: tuple[int, Motion] | None = None
        self._interval_ns = _LONGEST_INTERVAL_NS
        self._repeats = 0

    def due(self, now_ns: int, motion: Motion) -> bool:
        """Asked every CHECK_PERIOD_NS, or as the gate opens. A yes counts as a CAM sent."""
        if self._last:
            sent_ns, sent = self._last
            if now_ns - sent_ns < CHECK_PERIOD_NS:
                return False
            if self._extra_ns is not None and now_ns >= self._extra_ns:
                self._extra_ns = None
            elif _has_changed(sent, motion):
                self._interval_ns = min(now_ns - sent_ns, _LONGEST_INTERVAL_NS)
                self._repeats = 0
            elif now_ns - sent_ns >= self._interval_ns:
                self._repeats += 1
                if self._repeats >= _REPEATS:
                    self._interval_ns = _LONGEST_INTERVAL_NS
            else:
                return False
        else:
            if self._first_ns is None:
                checks = int(self._phase * _checks_between_cams(motion.speed_m_per_s))
                self._first_ns = now_ns + checks * CHECK_PERIOD_NS
            if now_ns < self._first_ns:
                return False
        self._last = (now_ns, motion)
        return True


class Sensors:
    """A vehicle's motion without the jumps of SUMO's step, at which all would send together.

    It takes up SUMO's speed and heading once a step, at a phase of its own, and moves to them
    evenly over the next. The position follows from these, and is good only for distances driven.
    """

    def __init__(self, step_ns: int, phase: float) -> None:
        self._step_ns, self._phase_ns = step_ns, round(phase * step_ns)
        self._last: tuple[int, Motion] | None = None

    def read(self, now_ns: int, reported: Motion) -> Motion:
        if self._step_ns <= CHECK_PERIOD_NS:
            return reported
        step, into_ns = divmod(now_ns - self._phase_ns, self._step_ns)
        if self._last is None:
            self._step, self._from, self._to = step, reported, reported
        elif step != self._step:
            self._step, self._from, self._to = step, self._to, reported
        before, after, along = self._from, self._to, into_ns / self._step_ns
        speed = before.speed_m_per_s + along * (after.speed_m_per_s - before.speed_m_per_s)
        heading_deg = before.heading_deg + along * _turn_deg(before, after)
        read_ns, last = self._last or (now_ns, reported)
        driven_m, heading_rad = speed * (now_ns - read_ns) / NS_PER_S, math.radians(heading_deg)
        x_m = last.x_m + driven_m * math.sin(heading_rad)
        y_m = last.y_m + driven_m * math.cos(heading_rad)
        self._last = (now_ns, Motion(x_m, y_m, speed, heading_deg))
        return self._last[1]


def _checks_between_cams(speed_m_per_s: float) -> int:
    """At a constant speed on a straight road."""
    most, step_m = (
        _LONGEST_INTERVAL_NS // CHECK_PERIOD_NS,
        speed_m_per_s * CHECK_PERIOD_NS / NS_PER_S,
    )
    return int(_MOVE_M / step_m) + 1 if step_m * most > _MOVE_M else most


def _turn_deg(before: Motion, after: Motion) -> float:
    return (after.heading_deg - before.heading_deg + 180) % 360 - 180


def _has_changed(before: Motion, after: Motion) -> bool:
    return (
        math.hypot(after.x_m - before.x_m, after.y_m - before.y_m) > _MOVE_M
        or abs(_turn_deg(before, after)) > _TURN_DEG
        or abs(after.speed_m_per_s - before.speed_m_per_s) > _SPEED_CHANGE_M_PER_S
    )


class _Stream(NamedTuple):
    """The messages of one type."""

    number: int
    type: MessageType
    period_ns: int
    body_bytes: int


@register_protocol
class Awareness(Protocol):
    name = "awareness"
    uses_settings = (
        "rate",
        "payload",
        "cpm_rate",
        "cpm_payload",
        "denm_rate",
        "denm_payload",
        "lane_hold",
    )
    message_types = (CAM, CPM)
    reacts_to_receptions = False

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.companions = [Denms(host)] if host.settings.accident else []
        protocol = host.settings.protocol
        self._follows_rules = protocol.rate == "etsi"
        cam_ns = CHECK_PERIOD_NS if protocol.rate == "etsi" else period_ns(protocol.rate)
        self._streams = [_Stream(0, CAM, cam_ns, protocol.payload - HEADER_BYTES)]
        if protocol.cpm_rate:
            cpm_bytes = protocol.cpm_payload - HEADER_BYTES
            self._streams.append(_Stream(1, CPM, period_ns(protocol.cpm_rate), cpm_bytes))
        self._cams_made = 0

    def results(self) -> dict[str, Cell]:
        if not (vehicle_ns := self.host.measured_vehicle_ns):
            return {}
        return {"message_rate": self._cams_made * NS_PER_S / vehicle_ns}

    def joined(self, station: int) -> None:
        host = self.host
        if host.role(station) != Role.VEHICLE:
            return
        rng = host.rng(station, "timers")
        for stream in self._streams:
            make = partial(self._send, station, stream)
            if self._follows_rules and stream.type is CAM:
                sensors = Sensors(host.settings.update_interval_ns, rng.random())
                make = partial(self._send_if_due, station, stream, self._rules(rng), sensors)
            if host.gated:
                make = partial(host.when_allowed, station, stream.type, make)
            first_ns = host.now_ns + rng.randrange(stream.period_ns)
            if stream.type is CAM and host.settings.protocol.capture:
                self._await_captured(station, host.captured_messages(station))
            else:
                host.every(first_ns, stream.period_ns, station, make)

    def _rules(self, rng: Random) -> CamRules:
        host, radio = self.host, self.host.settings.radio
        # If the first vehicles all sent at once, congestion control would react to that, hold back
        # their extra CAMs, and keep them in step for the whole run.
        is_controlled = radio.congestion_control != "off" or radio.duty_limit
        if is_controlled and host.now_ns <= host.settings.update_interval_ns:
            return CamRules(phase=rng.random())
        return CamRules(host.now_ns + rng.randrange(NS_PER_S))

    def _send(self, station: int, stream: _Stream) -> None:
        motion = self.host.motion(station)
        body = STATE.pack(stream.number, motion.x_m, motion.y_m).ljust(stream.body_bytes, b"\0")
        self._cams_made += stream.type is CAM and station in self.host.measured
        self.host.send(station, stream.type, [(_PAYLOAD, body)])

    def _send_if_due(
        self, station: int, stream: _Stream, rules: CamRules, sensors: Sensors
    ) -> None:
        now_ns = self.host.now_ns
        if rules.due(now_ns, sensors.read(now_ns, self.host.motion(station))):
            self._send(station, stream)

    def _await_captured(self, station: int, captured: Iterator[tuple[int, int]]) -> None:
        host, (after_ns, payload_bytes) = self.host, next(captured)
        stream = self._streams[0]._replace(body_bytes=payload_bytes - HEADER_BYTES)

        def send() -> None:
            self._send(station, stream)
            self._await_captured(station, captured)

        host.at(host.now_ns + after_ns, station, partial(host.when_allowed, station, CAM, send))
