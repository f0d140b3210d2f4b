"""Periodic broadcasts from every vehicle: CAMs, and optionally the larger CPMs."""

import struct
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from pqv2x.protocols import cam_rules, congestion
from pqv2x.protocols.host import Application, Arrival, Handler, Host, Kind, Role
from pqv2x.protocols.messenger import Messenger
from pqv2x.protocols.requests import CertificateRequests
from pqv2x.seam import SENSING_PERIOD_NS
from pqv2x.security.verifier import Verdicts
from pqv2x.security.wire import HEADER_BYTES, Purpose
from pqv2x.units import period_ns

_STATE = struct.Struct(">Bff")  # the kind, then position; certificate requests and padding follow
_PAYLOAD, _CPM = Purpose.PAYLOAD, Kind.CPM  # an enum's members are slow to look up


@dataclass(slots=True)
class _Vehicle:
    station: int
    rules: cam_rules.CamRules | None
    control: congestion.Reactive | congestion.Adaptive | None
    quiet_until_ns: int = 0


@dataclass(slots=True)
class _Stream:
    """The messages of one kind."""

    kind: Kind
    period_ns: int
    body_bytes: int


class Awareness(Application):
    def __init__(self, host: Host, messenger: Messenger) -> None:
        self._host = host
        self._messenger = messenger
        self._requests = (
            CertificateRequests(messenger) if messenger.suite.uses_certificates else None
        )
        protocol = host.settings.protocol
        self._follows_rules = protocol.rate == "etsi"
        cam_ns = cam_rules.CHECK_PERIOD_NS if protocol.rate == "etsi" else period_ns(protocol.rate)
        self._streams = [_Stream(Kind.CAM, cam_ns, protocol.payload - HEADER_BYTES)]
        if protocol.cpm_rate:
            cpm_bytes = protocol.cpm_payload - HEADER_BYTES
            self._streams.append(_Stream(Kind.CPM, period_ns(protocol.cpm_rate), cpm_bytes))
        self._duty_limit = host.settings.radio.duty_limit
        self._cams_made = 0

    def handlers(self) -> Mapping[Kind, Handler]:
        return {Kind.CAM: self._hear, Kind.CPM: self._hear}

    def counts(self) -> dict[str, int]:
        return {"cams_made": self._cams_made}

    def joined(self, station: int) -> None:
        host = self._host
        if host.role(station) != Role.VEHICLE:
            return
        rules = cam_rules.CamRules() if self._follows_rules else None
        vehicle = _Vehicle(station, rules, congestion.controller(host.settings.radio))
        for stream in self._streams:
            phase_ns = host.rng(station, "timers").randrange(stream.period_ns)
            host.at(host.now_ns + phase_ns, station, partial(self._tick, vehicle, stream))
        self._measure_load(vehicle)

    def left(self, station: int) -> None:
        if self._requests:
            self._requests.left(station)

    def _measure_load(self, vehicle: _Vehicle) -> None:
        if vehicle.control:
            vehicle.control.measure(self._host.cbr(vehicle.station))
            next_ns = self._host.now_ns + SENSING_PERIOD_NS
            self._host.at(next_ns, vehicle.station, partial(self._measure_load, vehicle))

    def _tick(self, vehicle: _Vehicle, stream: _Stream) -> None:
        host, station, requests = self._host, vehicle.station, self._requests
        again = partial(self._tick, vehicle, stream)
        if host.now_ns < vehicle.quiet_until_ns:
            host.at(vehicle.quiet_until_ns, station, again)
            return
        host.at(host.now_ns + stream.period_ns, station, again)
        motion, is_cpm = host.motion(station), stream.kind is _CPM
        if not is_cpm:
            if vehicle.rules and not vehicle.rules.due(host.now_ns, motion):
                return
            self._cams_made += 1
        body = _STATE.pack(is_cpm, motion.x_m, motion.y_m)
        if requests:
            body += requests.take(station, stream.body_bytes - len(body))
        pieces = [(_PAYLOAD, body.ljust(stream.body_bytes, b"\0"))]
        size = self._messenger.send(station, stream.kind, pieces)
        if size and requests:
            requests.sent(station)
        if size and (vehicle.control or self._duty_limit):
            gap_ns = self._gap_ns(vehicle, host.airtime_ns(size, stream.kind))
            vehicle.quiet_until_ns = host.now_ns + gap_ns

    def _gap_ns(self, vehicle: _Vehicle, airtime_ns: int) -> int:
        gap_ns = vehicle.control.gap_ns(airtime_ns) if vehicle.control else 0
        if self._duty_limit:
            return max(gap_ns, congestion.duty_gap_ns(airtime_ns, self._host.cbr(vehicle.station)))
        return gap_ns

    def _hear(self, arrival: Arrival) -> Verdicts:
        verdicts = self._messenger.check(arrival)
        if self._requests and verdicts.message:
            self._requests.hear(verdicts.message.body[_STATE.size :], verdicts)
        return verdicts
