"""The simulated attacker: a fixed station that hears the channel and sends real bytes."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from pqv2x._native import Arrival, Outgoing
from pqv2x.protocols import alert
from pqv2x.protocols.host import AUXILIARY_KINDS, Host, Kind
from pqv2x.protocols.key_exchange import messages
from pqv2x.protocols.key_exchange.messages import Frame, Offer
from pqv2x.protocols.messenger import Messenger
from pqv2x.seam import Stations
from pqv2x.security import wire
from pqv2x.security.forger import Forger
from pqv2x.security.meter import Meter
from pqv2x.security.scheme import Identity
from pqv2x.security.wire import Pieces, Purpose
from pqv2x.units import NS_PER_MS, period_ns, to_ns

_DEFAULT_RATES_HZ = {"flood": 500}
_DEFAULT_RATE_HZ = 10
_PAST_MAX_AGE_NS = 100 * NS_PER_MS


class _Heard(NamedTuple):
    message: Outgoing
    data: bytes
    hearers: Stations
    victim: Identity | None


class Attacker:
    def __init__(self, host: Host, messenger: Messenger, station: int) -> None:
        self._host = host
        self._messenger = messenger
        self._station = station
        settings = host.settings
        self._kind = settings.attack.kind
        rate_hz = settings.attack.rate or _DEFAULT_RATES_HZ.get(self._kind, _DEFAULT_RATE_HZ)
        self._period_ns = period_ns(rate_hz)
        self._rng = host.rng(station, "keys")
        self._forger = Forger(messenger.suite, settings.seed, self._rng, self._kind == "quantum")
        self._meter = Meter(host.meter.modelled)
        self._kem = self._meter.kem(settings.security.kem)
        self._kem_keys = self._kem.keygen(self._rng)
        self._heard: _Heard | None = None
        self._turns = 0
        host.at(host.rng(station, "timers").randrange(self._period_ns), station, self._tick)

    def hear(self, arrival: Arrival) -> None:
        message = arrival.message
        if not message.honest or message.kind in AUXILIARY_KINDS:
            return
        if self._host.settings.protocol.name != "key-exchange" or message.kind is Kind.OFFER:
            signer = self._messenger.signer(message.sender)
            victim = signer.identity if signer and signer.is_enrolled else None
            self._heard = _Heard(message, arrival.data, arrival.receivers, victim)

    def session_key(self, owner: int, replier: int, ciphertext: bytes) -> bytes:
        """The key that a vehicle believes it shares with `owner`, if it took a forged offer."""
        secret = self._kem.decapsulate(self._kem_keys, ciphertext)
        public = self._kem_keys.public
        return messages.session_key(self._meter, secret, owner, replier, public, ciphertext)

    def _tick(self) -> None:
        host, heard = self._host, self._heard
        host.at(host.now_ns + self._period_ns, self._station, self._tick)
        kind = heard.message.kind if heard else Kind.ALERT
        if host.queued_frames(self._station, kind) >= host.settings.radio.queue_frames:
            return
        self._turns += 1
        if self._kind in ("forge", "quantum"):
            self._forge(heard)
        elif heard and self._kind == "flood":
            self._send(kind, self._forger.noise(heard.data, host.clock_ns(self._station)))
        elif heard and self._turns % 2:
            self._send(kind, heard.message.pieces, heard.hearers)
        elif heard:
            stale_ns = host.now_ns + to_ns(host.settings.security.max_age) + _PAST_MAX_AGE_NS
            host.at(stale_ns, self._station, partial(self._send, kind, heard.message.pieces))

    def _forge(self, heard: _Heard | None) -> None:
        host = self._host
        clock_ns = host.clock_ns(self._station)
        is_alert = (
            heard.message.kind is Kind.ALERT if heard else host.settings.protocol.name == "alert"
        )
        if is_alert:
            kind = Kind.ALERT
            body = alert.alert_body(self._station, 0, host.settings.protocol.payload)
        elif heard:
            kind, body = heard.message.kind, self._falsify(heard)
        else:
            return
        if kind is Kind.OFFER and self._messenger.suite.unsecured:
            self._send(kind, body)
            return
        ways: list[Callable[[], Pieces]] = [partial(self._forger.minted, body, clock_ns)]
        if heard and heard.victim:
            ways = self._forger.attempts(heard.data, heard.victim, body, clock_ns)
        self._send(kind, ways[self._turns % len(ways)]())

    def _falsify(self, heard: _Heard) -> Pieces:
        """A body that the heard message's sender never wrote."""
        bare = heard.message.kind is Kind.OFFER and self._messenger.suite.unsecured
        message = None if bare else wire.parse(heard.data)
        body = message.body if message else heard.data
        if heard.message.kind is Kind.OFFER and (frame := Frame.decode(body)):
            # A man in the middle: the owner's name on the attacker's key.
            offer = Offer.decode(frame.body, self._kem.public_key_bytes) or Offer(b"")
            return offer._replace(public_key=self._kem_keys.public, served=()).pieces(frame.sender)
        return [(Purpose.PAYLOAD, body[:4] + self._rng.randbytes(4) + body[8:])]

    def _send(self, kind: Kind, pieces: Pieces | None, hearers: Stations | None = None) -> None:
        if pieces:
            now_ns = self._host.now_ns
            self._host.send(
                Outgoing(
                    kind, self._station, pieces, now_ns, now_ns, honest=False, first_hearers=hearers
                )
            )
