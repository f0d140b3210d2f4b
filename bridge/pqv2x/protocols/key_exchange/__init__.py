"""Gives each station its side of the key exchange, and seals the alert with the keys agreed."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from pqv2x.crypto import Work
from pqv2x.protocols import (
    Arrival,
    Cell,
    Host,
    Journey,
    MessageType,
    Protocol,
    Role,
    Verification,
    register_protocol,
    short_alert,
)
from pqv2x.protocols.alert import SignedAlert
from pqv2x.protocols.key_exchange import messages
from pqv2x.protocols.key_exchange.messages import Channel, Frame, Offer
from pqv2x.protocols.key_exchange.sides import Owner, Replier
from pqv2x.security.message import Transmission
from pqv2x.units import to_ns


def _tell(sides: Mapping[int, Any], hear: Callable[..., None], station: int, *heard: Any) -> None:
    """Pass a message to the station's side of the exchange, if it has that side."""
    if side := sides.get(station):
        hear(side, *heard)


@register_protocol
class KeyExchange(Protocol):
    name = family = "key-exchange"
    default_scheme = "none"
    uses_settings = (
        "kem",
        "reply",
        "attempts",
        "offer_start",
        "offer_period",
        "reply_window",
        "payload",
        "alert_gap",
        "lane_hold",
    )
    timed_exchange = "handshake"  # not the alert that follows

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._channel = Channel(host)
        self.pairwise = not host.settings.rsu
        self.owners: dict[int, Owner] = {}
        self.repliers: dict[int, Replier] = {}
        # Pairs of owner and replier.
        self._possible: set[tuple[int, int]] = set()
        self._completed: set[tuple[int, int]] = set()
        alert = SignedAlert(host)
        self._driver = alert.driver
        # With an RSU, vehicles share no keys, so Gonçalves and Leithardt send the alert unsealed.
        self.companions = [alert.driver if self.pairwise else alert]
        self._steps: dict[MessageType, Callable[[int, Frame, Journey], None]] = {
            messages.HELLO: partial(_tell, self.owners, Owner.hear_hello),
            self._channel.reply: partial(_tell, self.owners, Owner.hear_reply),
            messages.GROUP_KEY: partial(_tell, self.repliers, Replier.hear_group_key),
            messages.SEALED_ALERT: self._sealed_alert,
        }
        self.targets = [self._channel.offer]
        self.message_types = [*self.targets, *self._steps]

    def results(self) -> dict[str, Cell]:
        return {
            "handshakes_possible": len(self._possible),
            "handshakes_completed": len(self._completed),
        }

    def joined(self, station: int) -> None:
        host, protocol = self.host, self.host.settings.protocol
        is_vehicle = host.role(station) == Role.VEHICLE
        if is_vehicle:
            self.repliers[station] = Replier(self._channel, station)
        if self.pairwise or not is_vehicle:
            # Owners that all offered at one instant would collide every time.
            is_first_rsu = not self.pairwise and not self.owners
            phase_s = (
                0 if is_first_rsu else host.rng(station, "timers").uniform(0, protocol.offer_period)
            )
            owner = self.owners[station] = Owner(self._channel, station, self._agreed)
            start_ns = host.now_ns if is_vehicle else to_ns(protocol.offer_start)
            host.at(max(start_ns + to_ns(phase_s), owner.ready_ns), station, owner.offer)

    def left(self, station: int) -> None:
        self.owners.pop(station, None)
        self.repliers.pop(station, None)

    def crashed(self, station: int, until_ns: int) -> None:
        host = self.host
        if owner := self.owners.get(station):
            alert, meter = short_alert(station, host.clock_ns(station)), host.meter
            for peer, key in owner.session_keys.items():
                rng = host.rng(station, "keys")
                sealed = meter.measure(messages.seal, meter, key, station, peer, alert, rng)
                host.send_unsecured(station, messages.SEALED_ALERT, *sealed, recipient=peer)

    def hear(self, arrival: Arrival, verification: Verification) -> None:
        host, sent, message = self.host, arrival.sent, verification.message
        if (frame := Frame.decode(message.body if message else arrival.data)) is None:
            return
        # Timed from here, as in Gonçalves and Leithardt, so the offer's own journey is left out.
        offered = partial(self._offer, host.now_ns, sent)
        step = self._steps.get(sent.type, offered)
        for station, status, done_ns, charged_ns in verification.verdicts.rows():
            if status == "accepted":
                journey = host.journey_to(arrival, station, charged_ns)
                host.at(done_ns, station, partial(step, station, frame, journey))

    def _offer(
        self, arrived_ns: int, sent: Transmission, station: int, frame: Frame, journey: Journey
    ) -> None:
        offer = Offer.decode(frame.body, self._channel.kem.public_key_bytes)
        if offer and frame.sender != station and (replier := self.repliers.get(station)):
            if sent.honest:
                self._possible.add((frame.sender, station))
            replier.hear_offer(frame, offer, arrived_ns, journey.crypto_ns - sent.signing_ns)

    def _agreed(self, owner: int, station: int, key: bytes, journey: Journey) -> None:
        """Only the simulation can see both keys, and so count the handshake."""
        replier = self.repliers.get(station)
        session = replier.sessions.get(owner) if replier else None
        if session is None or session.key != key:
            self._completed.discard((owner, station))
        elif (owner, station) not in self._completed:
            self._completed.add((owner, station))
            self._possible.add((owner, station))  # it may have heard only a replay of the offer
            self.host.note(station, "key-agreed")
            self.host.complete("handshake", station, owner, journey)

    def _sealed_alert(self, station: int, frame: Frame, journey: Journey) -> None:
        replier = self.repliers.get(station)
        session = replier.sessions.get(frame.sender) if replier else None
        alert, work, meter = None, Work(), self.host.meter
        if session:
            alert, work = meter.measure(messages.unseal, meter, session.key, frame)

        def opened(journey: Journey) -> None:
            if alert is None:
                self._driver.reject(station)
            else:
                kind = messages.SEALED_ALERT.name
                self._driver.accept(station, alert, kind, frame.sender, journey)

        self._channel.compute(station, work, journey, opened)
