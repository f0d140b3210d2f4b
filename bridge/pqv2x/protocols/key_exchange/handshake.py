"""Gives each station its side of the key exchange, and seals the alert with the keys agreed."""

from collections.abc import Mapping
from functools import partial

from pqv2x._native import Arrival, Verdicts
from pqv2x.protocols.driver import Driver
from pqv2x.protocols.host import Application, Handler, Host, Kind, Role, Trace
from pqv2x.protocols.key_exchange import messages
from pqv2x.protocols.key_exchange.channel import Channel
from pqv2x.protocols.key_exchange.messages import Frame, Offer
from pqv2x.protocols.key_exchange.owner import Owner
from pqv2x.protocols.key_exchange.replier import Replier
from pqv2x.protocols.messenger import Messenger
from pqv2x.security import wire
from pqv2x.units import to_ns


class KeyExchange(Application):
    def __init__(self, host: Host, messenger: Messenger, driver: Driver) -> None:
        self._host = host
        self._driver = driver
        self._channel = Channel(host, messenger)
        self._kem = host.meter.kem(host.settings.security.kem)
        self.pairwise = not host.settings.rsu
        self.owners: dict[int, Owner] = {}
        self.repliers: dict[int, Replier] = {}
        # Pairs of owner and replier.
        self._possible: set[tuple[int, int]] = set()
        self._completed: set[tuple[int, int]] = set()

    def handlers(self) -> Mapping[Kind, Handler]:
        hear, hear_bare = self._channel.hear, self._channel.hear_bare
        return {
            Kind.HELLO: partial(hear_bare, self._hello),
            Kind.OFFER: self._hear_offer,
            Kind.REPLY: partial(hear, self._reply),
            Kind.GROUP_KEY: partial(hear_bare, self._group_key),
            Kind.SEALED_ALERT: partial(hear_bare, self._sealed_alert),
        }

    def counts(self) -> dict[str, int]:
        return {
            "handshakes_possible": len(self._possible),
            "handshakes_completed": len(self._completed),
        }

    def joined(self, station: int) -> None:
        host, protocol = self._host, self._host.settings.protocol
        is_vehicle = host.role(station) == Role.VEHICLE
        if is_vehicle:
            self.repliers[station] = Replier(host, self._channel, self._kem, station)
        if self.pairwise or not is_vehicle:
            # Owners that all offered at one instant would collide every time.
            is_first_rsu = not self.pairwise and not self.owners
            phase_s = (
                0 if is_first_rsu else host.rng(station, "timers").uniform(0, protocol.offer_period)
            )
            owner = self.owners[station] = Owner(
                host, self._channel, self._kem, station, self._agreed
            )
            start_ns = host.now_ns if is_vehicle else to_ns(protocol.offer_start)
            host.at(max(start_ns + to_ns(phase_s), owner.ready_ns), station, owner.offer)

    def left(self, station: int) -> None:
        self.owners.pop(station, None)
        self.repliers.pop(station, None)

    def crashed(self, station: int, until_ns: int) -> None:
        host = self._host
        if owner := self.owners.get(station):
            alert = wire.short_alert(station, host.clock_ns(station))
            for peer, key in owner.session_keys.items():
                pieces = messages.seal(
                    host.meter, key, station, peer, alert, host.rng(station, "keys")
                )
                self._channel.send_bare(station, Kind.SEALED_ALERT, pieces, peer)

    def _hello(self, station: int, frame: Frame, trace: Trace) -> None:
        if owner := self.owners.get(station):
            owner.hear_hello(frame)

    def _hear_offer(self, arrival: Arrival) -> Verdicts:
        # The exchange starts here, as in the first paper, so the offer's own journey is left out.
        signing_ns = arrival.message.signing_ns
        deliver = partial(self._offer, self._host.now_ns, signing_ns, arrival.message.honest)
        return self._channel.hear(deliver, arrival)

    def _offer(
        self,
        arrived_ns: int,
        signing_ns: int,
        honest: bool,
        station: int,
        frame: Frame,
        trace: Trace,
    ) -> None:
        offer = Offer.decode(frame.body, self._kem.public_key_bytes)
        if offer and frame.sender != station and (replier := self.repliers.get(station)):
            if honest:
                self._possible.add((frame.sender, station))
            replier.hear_offer(frame, offer, arrived_ns, trace.crypto_ns - signing_ns)

    def _reply(self, station: int, frame: Frame, trace: Trace) -> None:
        if owner := self.owners.get(station):
            owner.hear_reply(frame, trace)

    def _agreed(self, owner: int, station: int, key: bytes, trace: Trace) -> None:
        """Only the simulation can see both keys, and so count the handshake."""
        replier = self.repliers.get(station)
        session = replier.sessions.get(owner) if replier else None
        if session is None or session.key != key:
            self._completed.discard((owner, station))
        elif (owner, station) not in self._completed:
            self._completed.add((owner, station))
            self._host.note(station, "key-agreed")
            self._host.complete("handshake", station, owner, trace)

    def _group_key(self, station: int, frame: Frame, trace: Trace) -> None:
        if replier := self.repliers.get(station):
            replier.hear_group_key(frame, trace)

    def _sealed_alert(self, station: int, frame: Frame, trace: Trace) -> None:
        replier = self.repliers.get(station)
        session = replier.sessions.get(frame.sender) if replier else None
        alert = messages.unseal(self._host.meter, session.key, frame) if session else None

        def opened(trace: Trace) -> None:
            if alert is None:
                self._driver.reject(station)
            else:
                self._driver.accept(station, alert, Kind.SEALED_ALERT, frame.sender, trace)

        self._channel.compute(station, trace, opened)
