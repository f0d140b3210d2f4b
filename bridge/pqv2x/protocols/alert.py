"""The crashed vehicle's alert: signed once and relayed by RSUs, or repeated as DENMs."""

import struct
from functools import partial

from pqv2x.protocols import (
    DENM,
    HEADER_BYTES,
    SHORT_ALERT_BYTES,
    Arrival,
    Cell,
    Command,
    Host,
    Journey,
    MessageType,
    Protocol,
    Role,
    Verification,
    register_protocol,
    short_alert,
)
from pqv2x.security import Message, Pieces, Purpose
from pqv2x.units import period_ns, to_ns

ALERT = MessageType("alert", alert=True, service="hazard")
UNSIGNED_ALERT = MessageType("unsigned-alert", alert=True, auxiliary=True, service="hazard")
# What a vehicle sends as it brakes hard: a DENM in Europe, and an early BSM in the US.
BRAKING_DENM = MessageType("braking-denm", alert=True, service="hazard")
BRAKING_BSM = MessageType("braking-bsm", alert=True, service="awareness")

_ACCIDENT = struct.Struct(">IQ")  # the vehicle, and when it crashed


def alert_body(station: int, crashed_ns: int, payload_bytes: int) -> Pieces:
    body = _ACCIDENT.pack(station, crashed_ns)
    return [(Purpose.PAYLOAD, body.ljust(payload_bytes - HEADER_BYTES, b"\0"))]


class Driver(Protocol):
    """What a station does with an alert, whichever way it came."""

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._warned_of: dict[int, set[bytes]] = {}
        self._accepted = 0
        self._rejected = 0

    def results(self) -> dict[str, Cell]:
        return {"alerts_accepted": self._accepted, "alerts_rejected": self._rejected}

    def left(self, station: int) -> None:
        self._warned_of.pop(station, None)

    def accept(
        self, station: int, alert_id: bytes, kind: str, crashed: int, journey: Journey
    ) -> bool:
        """Act on an alert, and say whether it was news."""
        host, known = self.host, self._warned_of.setdefault(station, set())
        if alert_id in known or station == crashed:
            return False
        known.add(alert_id)
        self._accepted += 1
        host.note(station, "alert-accepted")
        host.complete(kind, crashed, station, journey)
        if host.role(station) == Role.VEHICLE:
            host.drive(station, Command.CHANGE_LANE, to_ns(host.settings.protocol.lane_hold))
        return True

    def reject(self, station: int) -> None:
        self._rejected += 1
        self.host.note(station, "alert-rejected")


class _AlertReceiver(Protocol):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.driver = Driver(host)
        self.companions = [self.driver]

    def hear(self, arrival: Arrival, verification: Verification) -> None:
        for station, status, done_ns, charged_ns in verification.verdicts.rows():
            if status in ("rejected", "revoked", "stale", "no-certificate"):
                self.host.at(done_ns, station, partial(self.driver.reject, station))
            elif status == "accepted" and verification.message:
                journey = self.host.journey_to(arrival, station, charged_ns)
                accept = partial(self._accept, station, verification.message, arrival, journey)
                self.host.at(done_ns, station, accept)

    def _accept(self, station: int, alert: Message, arrival: Arrival, journey: Journey) -> None:
        body, type = alert.body, arrival.sent.type
        is_short = len(alert.payload) == SHORT_ALERT_BYTES
        crashed = int.from_bytes(body[1:4] if is_short else body[:4])
        news = self.driver.accept(station, body[: _ACCIDENT.size], type.name, crashed, journey)
        if news and type is ALERT and self.host.role(station) == Role.RSU:
            self.host.relay(station, arrival, journey)


@register_protocol
class SignedAlert(_AlertReceiver):
    """As in Gonçalves and Leithardt: an unsigned alert, to be rejected, then a signed one."""

    name = family = "alert"
    uses_settings = ("payload", "alert_gap", "lane_hold")
    message_types = (ALERT, UNSIGNED_ALERT)

    def joined(self, station: int) -> None:
        self.host.generate_keys(station)

    def crashed(self, station: int, until_ns: int) -> None:
        host = self.host
        if not host.checks_nothing:
            host.send_unsecured(station, UNSIGNED_ALERT, self._unsigned(station))
        signed_ns = host.now_ns + to_ns(host.settings.protocol.alert_gap)
        host.at(signed_ns, station, partial(self._send_signed, station))

    def _body(self, station: int) -> Pieces:
        return alert_body(station, self.host.now_ns, self.host.settings.protocol.payload)

    def _unsigned(self, station: int) -> Pieces:
        clock_ns = self.host.clock_ns(station)
        if not self.host.uses_certificates:
            return [(Purpose.PAYLOAD, short_alert(station, clock_ns))]
        return self.host.unsigned(station, UNSIGNED_ALERT, self._body(station))

    def _send_signed(self, station: int) -> None:
        if self.host.uses_certificates or self.host.settings.security.encoding != "compact":
            self.host.send(station, ALERT, self._body(station), with_certificate=True)
        else:
            self.host.send_short_alert(station, ALERT)


class Denms(_AlertReceiver):
    """Alerts that repeat while the vehicle stands, and compete with CAMs by access category."""

    message_types = (DENM,)

    def crashed(self, station: int, until_ns: int) -> None:
        body = alert_body(station, self.host.now_ns, self.host.settings.protocol.denm_payload)
        # Every copy is timed from the accident, so the wait for one that gets through counts.
        self._repeat(station, body, Journey(self.host.now_ns), until_ns)

    def _repeat(self, station: int, body: Pieces, journey: Journey, until_ns: int) -> None:
        host = self.host
        host.send(station, DENM, body, journey=journey, with_certificate=True)
        next_ns = host.now_ns + period_ns(host.settings.protocol.denm_rate)
        if next_ns < until_ns:
            host.at(next_ns, station, partial(self._repeat, station, body, journey, until_ns))
