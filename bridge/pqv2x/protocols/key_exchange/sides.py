"""The two sides of a key exchange."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from pqv2x.crypto import symmetric
from pqv2x.protocols import Journey
from pqv2x.protocols.key_exchange import messages
from pqv2x.protocols.key_exchange.messages import Channel, Frame, Offer, Type
from pqv2x.security import Purpose
from pqv2x.units import NS_PER_MS, to_ns

SLOTTED_REPLIES = ("slotted", "group")
# The first slot starts this long after the offer, to leave time to encapsulate.
SLOT_LEAD_NS = 50 * NS_PER_MS
# More than one best-effort channel access (110 us + 15 slots of 13 us), for each frame.
_GUARD_NS = 400_000
_MAX_LISTED = 1000


class Owner:
    """The station that offers a key, and decapsulates the replies."""

    def __init__(
        self, channel: Channel, station: int, agreed: Callable[[int, int, bytes, Journey], None]
    ) -> None:
        self._host, self._kem = host, kem = channel.host, channel.kem
        self._channel, self._station, self._agreed = channel, station, agreed
        self._protocol = host.settings.protocol
        self._rng = host.rng(station, "keys")
        self._keys, work = host.meter.measure(kem.keygen, self._rng)
        self.ready_ns, _ = host.charge(station, work)
        self.group_key = self._rng.randbytes(symmetric.KEY_BYTES)
        self.session_keys: dict[int, bytes] = {}
        self._ciphertexts: dict[int, bytes] = {}
        self._served: dict[int, None] = {}
        self._waiting: dict[int, None] = {}
        self._offers = 0
        self._slots_end_ns = 0

    def offer(self) -> None:
        host, protocol = self._host, self._protocol
        slot_ns = self._slot_ns() if protocol.reply in SLOTTED_REPLIES else 0
        period_ns = to_ns(protocol.offer_period)
        # The second half of a period stays free for hellos and group keys.
        room = max((period_ns // 2 - SLOT_LEAD_NS) // slot_ns, 1) if slot_ns else 0
        called = tuple(self._waiting)[: min(room, _MAX_LISTED)]
        served = tuple(self._served)[:_MAX_LISTED]
        for station in called:
            del self._waiting[station]
        self._served.clear()
        offer = Offer(self._keys.public, served, called, -(-slot_ns // 1000))
        self._channel.send(self._station, self._channel.offer, offer.pieces(self._station))
        self._slots_end_ns = host.now_ns + SLOT_LEAD_NS + (len(called) + 2) * slot_ns
        self._offers += 1
        if self._offers != protocol.attempts:
            host.at(host.now_ns + period_ns, self._station, self.offer)

    def hear_hello(self, frame: Frame, journey: Journey) -> None:
        if frame.sender not in self._served:
            self._waiting[frame.sender] = None

    def hear_reply(self, frame: Frame, journey: Journey) -> None:
        replier, ciphertext = frame.sender, frame.body
        if frame.peer != self._station or len(ciphertext) != self._kem.ciphertext_bytes:
            return
        if self._ciphertexts.get(replier) == ciphertext:
            self._acknowledge(replier)
            return
        key, work = self._host.meter.measure(self._derive, replier, ciphertext)
        keep = partial(self._keep, replier, ciphertext, key) if key else lambda _: None
        self._channel.compute(self._station, work, journey, keep)

    def _derive(self, replier: int, ciphertext: bytes) -> bytes | None:
        try:
            secret = self._kem.decapsulate(self._keys, ciphertext)
        except ValueError:
            return None
        return messages.session_key(
            self._host.meter, secret, self._station, replier, self._keys.public, ciphertext
        )

    def _slot_ns(self) -> int:
        reply_bytes = messages.FRAMING_BYTES + self._kem.ciphertext_bytes
        if self._channel.reply.secured:
            reply_bytes += self._host.signing_overhead_bytes
        frames = -(-reply_bytes // self._host.settings.security.fragment_bytes)
        return self._host.airtime_ns(reply_bytes, self._channel.reply) + frames * _GUARD_NS

    def _keep(self, replier: int, ciphertext: bytes, key: bytes, journey: Journey) -> None:
        self._ciphertexts[replier], self.session_keys[replier] = ciphertext, key
        self._agreed(self._station, replier, key, journey)
        self._acknowledge(replier)

    def _acknowledge(self, replier: int) -> None:
        self._waiting.pop(replier, None)
        if self._protocol.reply == "group":
            # The sealed key is the acknowledgement. It waits, so as not to take anyone's slot.
            send_ns = max(self._host.now_ns, self._slots_end_ns)
            self._host.at(send_ns, self._station, partial(self._send_group_key, replier))
        else:
            self._served[replier] = None

    def _send_group_key(self, replier: int) -> None:
        meter, key, station = self._host.meter, self.session_keys[replier], self._station
        sealed = meter.measure(
            messages.seal, meter, key, station, replier, self.group_key, self._rng
        )
        self._host.send_unsecured(station, messages.GROUP_KEY, *sealed, recipient=replier)


@dataclass(slots=True)
class Session:
    public_key: bytes
    ciphertext: bytes
    key: bytes
    # Set once encapsulation has finished. Every retry belongs to the same exchange.
    journey: Journey | None = None
    reply_waiting: bool = False
    acknowledged: bool = False
    group_key: bytes | None = None


class Replier:
    """The station that hears a key, encapsulates, and replies until the owner has its reply."""

    def __init__(self, channel: Channel, station: int) -> None:
        self._host = host = channel.host
        self._channel, self._kem, self._station = channel, channel.kem, station
        self._protocol = host.settings.protocol
        self._timers = host.rng(station, "timers")
        self._slotted = self._protocol.reply in SLOTTED_REPLIES
        self.sessions: dict[int, Session] = {}
        if self._slotted:
            self._plan_hello(host.now_ns)

    def hear_offer(self, frame: Frame, offer: Offer, arrived_ns: int, check_ns: int) -> None:
        owner, session = frame.sender, self.sessions.get(frame.sender)
        if session and session.public_key == offer.public_key:
            session.acknowledged |= self._station in offer.served
            self._plan_reply(owner, session, offer, arrived_ns)
        elif not (session and session.acknowledged):
            self._encapsulate(owner, offer, Journey(arrived_ns, check_ns))

    def hear_group_key(self, frame: Frame, journey: Journey) -> None:
        session = self.sessions.get(frame.sender)
        if session and not session.acknowledged:
            meter = self._host.meter
            key, work = meter.measure(messages.unseal, meter, session.key, frame)
            self._channel.compute(self._station, work, journey, lambda _: self._join(session, key))

    def _join(self, session: Session, group_key: bytes | None) -> None:
        if group_key:
            session.group_key, session.acknowledged = group_key, True
            self._host.note(self._station, "group-key-opened")

    def _encapsulate(self, owner: int, offer: Offer, journey: Journey) -> None:
        session, work = self._host.meter.measure(self._new_session, owner, offer.public_key)

        def encapsulated(journey: Journey) -> None:
            if session:
                session.journey = journey
                self._plan_reply(owner, session, offer, journey.start_ns)

        if self._channel.compute(self._station, work, journey, encapsulated) and session:
            self.sessions[owner] = session

    def _new_session(self, owner: int, public_key: bytes) -> Session | None:
        host, station = self._host, self._station
        try:
            ciphertext, secret = self._kem.encapsulate(public_key, host.rng(station, "keys"))
        except ValueError:
            return None
        key = messages.session_key(host.meter, secret, owner, station, public_key, ciphertext)
        return Session(public_key, ciphertext, key)

    def _plan_reply(self, owner: int, session: Session, offer: Offer, arrived_ns: int) -> None:
        if session.journey is None or session.acknowledged or session.reply_waiting:
            return
        send_ns = self._host.now_ns
        if self._slotted:
            if self._station not in offer.called:
                return
            slot_ns = SLOT_LEAD_NS + offer.called.index(self._station) * offer.slot_us * 1000
            send_ns = max(send_ns, arrived_ns + slot_ns)
        elif self._protocol.reply == "random":
            send_ns += to_ns(self._timers.uniform(0, self._protocol.reply_window))
        session.reply_waiting = True
        self._host.at(send_ns, self._station, partial(self._reply, owner, session))

    def _reply(self, owner: int, session: Session) -> None:
        session.reply_waiting = False
        pieces = messages.reply_pieces(self._station, owner, session.ciphertext)
        self._channel.send(self._station, self._channel.reply, pieces, owner, session.journey)

    def _plan_hello(self, period_start_ns: int) -> None:
        """One hello at a random moment of each period, standing in for the vehicle's CAMs."""
        period_ns = to_ns(self._protocol.offer_period)
        hello_ns = period_start_ns + self._timers.randrange(period_ns)
        self._host.at(hello_ns, self._station, partial(self._hello, period_start_ns + period_ns))

    def _hello(self, next_period_ns: int) -> None:
        self._plan_hello(next_period_ns)
        if not self.sessions or not all(s.acknowledged for s in self.sessions.values()):
            hello = [(Purpose.FRAMING, messages.framing(Type.HELLO, self._station))]
            self._host.send_unsecured(self._station, messages.HELLO, hello)
