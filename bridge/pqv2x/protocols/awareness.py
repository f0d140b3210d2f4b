"""Periodic broadcasts from every vehicle: CAMs, and optionally the larger CPMs."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from pqv2x._native import Beacons
from pqv2x.protocols import cam_rules, congestion
from pqv2x.protocols.host import Application, Handler, Host, Kind, Role
from pqv2x.protocols.messenger import Messenger
from pqv2x.seam import SENSING_PERIOD_NS
from pqv2x.security.wire import HEADER_BYTES
from pqv2x.units import period_ns


@dataclass(slots=True)
class _Vehicle:
    station: int
    rules: cam_rules.CamRules | None
    control: congestion.Reactive | congestion.Adaptive | None
    quiet_until_ns: int = 0


class _Stream(NamedTuple):
    """The messages of one kind."""

    number: int
    kind: Kind
    period_ns: int
    body_bytes: int


class Awareness(Application):
    def __init__(self, host: Host, messenger: Messenger) -> None:
        self._host = host
        protocol = host.settings.protocol
        self._follows_rules = protocol.rate == "etsi"
        cam_ns = cam_rules.CHECK_PERIOD_NS if protocol.rate == "etsi" else period_ns(protocol.rate)
        self._streams = [_Stream(0, Kind.CAM, cam_ns, protocol.payload - HEADER_BYTES)]
        if protocol.cpm_rate:
            cpm_bytes = protocol.cpm_payload - HEADER_BYTES
            self._streams.append(_Stream(1, Kind.CPM, period_ns(protocol.cpm_rate), cpm_bytes))
        self._duty_limit = host.settings.radio.duty_limit
        self._beacons = Beacons(
            messenger.outbox,
            messenger.verifier.checker,
            [(stream.kind, stream.body_bytes) for stream in self._streams],
            messenger.suite.uses_certificates and host.settings.security.certificate_requests,
        )

    def handlers(self) -> Mapping[Kind, Handler]:
        return {Kind.CAM: self._beacons.hear, Kind.CPM: self._beacons.hear}

    def counts(self) -> dict[str, int]:
        return {"cams_made": self._beacons.cams_made}

    def joined(self, station: int) -> None:
        host = self._host
        if host.role(station) != Role.VEHICLE:
            return
        rules = cam_rules.CamRules() if self._follows_rules else None
        vehicle = _Vehicle(station, rules, congestion.controller(host.settings.radio))
        for stream in self._streams:
            first_ns = host.now_ns + host.rng(station, "timers").randrange(stream.period_ns)
            if rules or vehicle.control or self._duty_limit:
                host.at(first_ns, station, partial(self._send_if_allowed, vehicle, stream))
            else:
                send = partial(self._beacons.send, station, stream.number)
                host.every(first_ns, stream.period_ns, station, send)
        self._measure_load(vehicle)

    def left(self, station: int) -> None:
        self._beacons.left(station)

    def _measure_load(self, vehicle: _Vehicle) -> None:
        if vehicle.control:
            vehicle.control.measure(self._host.cbr(vehicle.station))
            next_ns = self._host.now_ns + SENSING_PERIOD_NS
            self._host.at(next_ns, vehicle.station, partial(self._measure_load, vehicle))

    def _send_if_allowed(self, vehicle: _Vehicle, stream: _Stream) -> None:
        host, station = self._host, vehicle.station
        again = partial(self._send_if_allowed, vehicle, stream)
        if host.now_ns < vehicle.quiet_until_ns:
            host.at(vehicle.quiet_until_ns, station, again)
            return
        host.at(host.now_ns + stream.period_ns, station, again)
        rules = vehicle.rules if stream.kind is Kind.CAM else None
        if rules and not rules.due(host.now_ns, host.motion(station)):
            return
        size = self._beacons.send(station, stream.number)
        if size and (vehicle.control or self._duty_limit):
            gap_ns = self._gap_ns(vehicle, host.airtime_ns(size, stream.kind))
            vehicle.quiet_until_ns = host.now_ns + gap_ns

    def _gap_ns(self, vehicle: _Vehicle, airtime_ns: int) -> int:
        gap_ns = vehicle.control.gap_ns(airtime_ns) if vehicle.control else 0
        if self._duty_limit:
            return max(gap_ns, congestion.duty_gap_ns(airtime_ns, self._host.cbr(vehicle.station)))
        return gap_ns
