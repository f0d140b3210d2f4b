"""The crashed vehicle's alert: signed once and relayed by RSUs, or repeated as DENMs."""

import struct
from collections.abc import Mapping
from functools import partial

from pqv2x._native import Arrival, Outgoing, Verdicts
from pqv2x.protocols.driver import Driver
from pqv2x.protocols.host import Application, Handler, Host, Kind, Role, Trace
from pqv2x.protocols.messenger import Messenger
from pqv2x.security import wire
from pqv2x.security.reception import Status
from pqv2x.security.wire import Pieces, Purpose
from pqv2x.units import period_ns, to_ns

_ACCIDENT = struct.Struct(">IQ")  # the vehicle, and when it crashed
_REFUSALS = (Status.REJECTED, Status.STALE, Status.NO_CERTIFICATE)


def alert_body(station: int, crashed_ns: int, payload_bytes: int) -> Pieces:
    body = _ACCIDENT.pack(station, crashed_ns)
    return [(Purpose.PAYLOAD, body.ljust(payload_bytes - wire.HEADER_BYTES, b"\0"))]


class _AlertReceiver(Application):
    def __init__(self, host: Host, messenger: Messenger, driver: Driver) -> None:
        self._host = host
        self._messenger = messenger
        self._driver = driver

    def _hear(self, arrival: Arrival) -> Verdicts:
        verdicts = self._messenger.check(arrival)
        for station, status, done_ns, charged_ns in verdicts.checks.rows():
            if status in _REFUSALS:
                self._host.at(done_ns, station, partial(self._driver.reject, station))
            elif status == Status.ACCEPTED and verdicts.message:
                trace = self._host.trace_at(arrival, station, charged_ns)
                accept = partial(self._accept, station, verdicts.message, arrival.message, trace)
                self._host.at(done_ns, station, accept)
        return verdicts

    def _accept(self, station: int, alert: wire.Message, heard: Outgoing, trace: Trace) -> None:
        host, body = self._host, alert.body
        is_short = len(alert.payload) == wire.SHORT_ALERT_BYTES
        crashed = int.from_bytes(body[1:4] if is_short else body[:4])
        news = self._driver.accept(station, body[: _ACCIDENT.size], heard.kind, crashed, trace)
        if news and heard.kind is Kind.ALERT and host.role(station) == Role.RSU:
            now_ns = host.now_ns
            relayed = Outgoing(
                heard.kind,
                station,
                heard.pieces,
                now_ns,
                now_ns,
                trace=trace,
                honest=heard.honest,
                first_hearers=heard.first_hearers,
            )
            host.send(relayed)


class SignedAlert(_AlertReceiver):
    """The first paper's sequence: an unsigned alert, which all should reject, then a signed one."""

    def handlers(self) -> Mapping[Kind, Handler]:
        return {Kind.ALERT: self._hear, Kind.UNSIGNED_ALERT: self._hear}

    def joined(self, station: int) -> None:
        self._messenger.generate_keys(station)

    def crashed(self, station: int, until_ns: int) -> None:
        host = self._host
        if not self._messenger.suite.unsecured:
            unsigned = self._unsigned(station)
            host.send(Outgoing(Kind.UNSIGNED_ALERT, station, unsigned, host.now_ns, host.now_ns))
        signed_ns = host.now_ns + to_ns(host.settings.protocol.alert_gap)
        host.at(signed_ns, station, partial(self._send_signed, station))

    def _body(self, station: int) -> Pieces:
        return alert_body(station, self._host.now_ns, self._host.settings.protocol.payload)

    def _unsigned(self, station: int) -> Pieces:
        clock_ns = self._host.clock_ns(station)
        if not self._messenger.suite.uses_certificates:
            return [(Purpose.PAYLOAD, wire.short_alert(station, clock_ns))]
        return wire.unsigned(self._body(station), clock_ns)

    def _send_signed(self, station: int) -> None:
        if self._messenger.suite.uses_certificates:
            self._messenger.send(station, Kind.ALERT, self._body(station), with_certificate=True)
        else:
            self._messenger.outbox.send_short(station, Kind.ALERT)


class Denms(_AlertReceiver):
    """Alerts that repeat while the vehicle stands, and compete with CAMs by access category."""

    def handlers(self) -> Mapping[Kind, Handler]:
        return {Kind.DENM: self._hear}

    def crashed(self, station: int, until_ns: int) -> None:
        protocol = self._host.settings.protocol
        self._repeat(
            station, alert_body(station, self._host.now_ns, protocol.denm_payload), until_ns
        )

    def _repeat(self, station: int, body: Pieces, until_ns: int) -> None:
        self._messenger.send(station, Kind.DENM, body, with_certificate=True)
        next_ns = self._host.now_ns + period_ns(self._host.settings.protocol.denm_rate)
        if next_ns < until_ns:
            self._host.at(next_ns, station, partial(self._repeat, station, body, until_ns))
