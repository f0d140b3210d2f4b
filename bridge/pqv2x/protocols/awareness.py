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
from pqv2x.units import to_ns

_STATE = struct.Struct(">Bff")  # the kind, then position; certificate requests and padding follow


@dataclass(slots=True)
class _Vehicle:
    rules: cam_rules.CamRules | None
    control: congestion.Reactive | congestion.Adaptive | None
    quiet_until_ns: int = 0


class Awareness(Application):
    def __init__(self, host: Host, messenger: Messenger) -> None:
        self._host = host
        self._messenger = messenger
        self._requests = (
            CertificateRequests(messenger) if messenger.suite.uses_certificates else None
        )
        protocol = host.settings.protocol
        self._follows_rules = protocol.rate == "etsi"
        cam_ns = cam_rules.CHECK_PERIOD_NS if protocol.rate == "etsi" else to_ns(1 / protocol.rate)
        self._periods_ns = {Kind.CAM: cam_ns}
        if protocol.cpm_rate:
            self._periods_ns[Kind.CPM] = to_ns(1 / protocol.cpm_rate)
        self._payload_bytes = {Kind.CAM: protocol.payload, Kind.CPM: protocol.cpm_payload}
        self._vehicles: dict[int, _Vehicle] = {}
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
        self._vehicles[station] = _Vehicle(rules, congestion.controller(host.settings.radio))
        for kind, period_ns in self._periods_ns.items():
            phase_ns = host.rng(station, "timers").randrange(period_ns)
            host.at(host.now_ns + phase_ns, station, partial(self._tick, station, kind))
        self._measure_load(station)

    def left(self, station: int) -> None:
        self._vehicles.pop(station, None)
        if self._requests:
            self._requests.left(station)

    def _measure_load(self, station: int) -> None:
        if control := self._vehicles[station].control:
            control.measure(self._host.cbr(station))
            next_ns = self._host.now_ns + SENSING_PERIOD_NS
            self._host.at(next_ns, station, partial(self._measure_load, station))

    def _tick(self, station: int, kind: Kind) -> None:
        host, vehicle = self._host, self._vehicles[station]
        again = partial(self._tick, station, kind)
        if host.now_ns < vehicle.quiet_until_ns:
            host.at(vehicle.quiet_until_ns, station, again)
            return
        host.at(host.now_ns + self._periods_ns[kind], station, again)
        motion = host.motion(station)
        if kind is Kind.CAM:
            if vehicle.rules and not vehicle.rules.due(host.now_ns, motion):
                return
            self._cams_made += 1
        body_bytes = self._payload_bytes[kind] - HEADER_BYTES
        body = _STATE.pack(kind is Kind.CPM, motion.x_m, motion.y_m)
        if self._requests:
            body += self._requests.take(station, body_bytes - len(body))
        size = self._messenger.send(
            station, kind, [(Purpose.PAYLOAD, body.ljust(body_bytes, b"\0"))]
        )
        if size and self._requests:
            self._requests.sent(station)
        if size and (vehicle.control or host.settings.radio.duty_limit):
            vehicle.quiet_until_ns = host.now_ns + self._gap_ns(
                station, host.airtime_ns(size, kind)
            )

    def _gap_ns(self, station: int, airtime_ns: int) -> int:
        control = self._vehicles[station].control
        gap_ns = control.gap_ns(airtime_ns) if control else 0
        if self._host.settings.radio.duty_limit:
            return max(gap_ns, congestion.duty_gap_ns(airtime_ns, self._host.cbr(station)))
        return gap_ns

    def _hear(self, arrival: Arrival) -> Verdicts:
        verdicts = self._messenger.check(arrival)
        if self._requests and verdicts.message:
            self._requests.hear(verdicts.message.body[_STATE.size :], verdicts)
        return verdicts
