"""Periodic broadcasts from every vehicle: CAMs, and optionally the larger CPMs."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from pqv2x.protocols import (
    CAM,
    CPM,
    HEADER_BYTES,
    Cell,
    Host,
    MessageType,
    Protocol,
    Role,
    cam_rules,
    register_protocol,
)
from pqv2x.protocols.alert import Denms
from pqv2x.protocols.base import STATE
from pqv2x.security import Purpose
from pqv2x.units import NS_PER_S, period_ns

_PAYLOAD = Purpose.PAYLOAD  # enum members are slow to look up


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
    ignores_receptions = True

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.companions = [Denms(host)] if host.settings.accident else []
        protocol = host.settings.protocol
        self._follows_rules = protocol.rate == "etsi"
        cam_ns = cam_rules.CHECK_PERIOD_NS if protocol.rate == "etsi" else period_ns(protocol.rate)
        self._streams = [_Stream(0, CAM, cam_ns, protocol.payload - HEADER_BYTES)]
        if protocol.cpm_rate:
            cpm_bytes = protocol.cpm_payload - HEADER_BYTES
            self._streams.append(_Stream(1, CPM, period_ns(protocol.cpm_rate), cpm_bytes))
        self._cams_made = self._warmup_vehicle_ns = 0
        host.at(host.warmup_ns, None, self._end_warmup)

    def _end_warmup(self) -> None:
        self._cams_made, self._warmup_vehicle_ns = 0, self.host.vehicle_time_ns

    def results(self) -> dict[str, Cell]:
        vehicle_ns = self.host.vehicle_time_ns - self._warmup_vehicle_ns
        if not vehicle_ns or self.host.now_ns < self.host.warmup_ns:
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
                sensors = cam_rules.Sensors(host.settings.update_interval_ns, rng.random())
                rules = cam_rules.CamRules(host.now_ns + rng.randrange(NS_PER_S))
                make = partial(self._send_if_due, station, stream, rules, sensors)
            if host.gated:
                make = partial(host.when_allowed, station, stream.type, make)
            first_ns = host.now_ns + rng.randrange(stream.period_ns)
            if stream.type is CAM and host.settings.protocol.capture:
                self._await_captured(station, host.captured_messages(station))
            else:
                host.every(first_ns, stream.period_ns, station, make)

    def _send(self, station: int, stream: _Stream) -> None:
        motion = self.host.motion(station)
        body = STATE.pack(stream.number, motion.x_m, motion.y_m).ljust(stream.body_bytes, b"\0")
        self._cams_made += stream.type is CAM
        self.host.send(station, stream.type, [(_PAYLOAD, body)])

    def _send_if_due(
        self, station: int, stream: _Stream, rules: cam_rules.CamRules, sensors: cam_rules.Sensors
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
