"""The attackers that forge, replay and flood over the radio, as any station could."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import ClassVar

from pqv2x.attacks import Attacker, AttackHost, Heard, Posing, register_attacker
from pqv2x.attacks.gaps import Gap
from pqv2x.protocols import Arrival, MessageType
from pqv2x.protocols.alert import ALERT, alert_body
from pqv2x.protocols.key_exchange.messages import Frame, Offer
from pqv2x.security import Pieces, Purpose
from pqv2x.units import NS_PER_MS, to_ns

_POISON_VICTIMS = 64
_TIMING_VICTIMS = 8
# Chosen so that a slow clock sees the forgery's key as still secret, and the one before as due.
_LEAD_NS = 75 * NS_PER_MS
_PAST_MAX_AGE_NS = 100 * NS_PER_MS


@register_attacker
class Forge(Attacker):
    """False messages in an honest station's name, by each way that the scheme offers in turn."""

    name = "forge"
    possible_gaps: ClassVar[tuple[Gap, ...]] = (Gap.FORGE_FROM,)

    def __init__(self, host: AttackHost, station: int) -> None:
        super().__init__(host, station)
        self._kem = host.meter.kem(host.settings.security.kem)
        self.kem_keys, _ = host.meter.measure(self._kem.keygen, self.rng)

    def act(self) -> None:
        host, heard = self.host, self.heard
        if heard and heard.arrival.sent.type is not ALERT:
            self._pass_off(heard.arrival.sent.type, self.falsified(heard.arrival))
        elif heard or ALERT in host.protocol.message_types:
            self._pass_off(ALERT, alert_body(self.station, 0, host.settings.protocol.payload))

    def _pass_off(self, type: MessageType, body: Pieces) -> None:
        heard, clock_ns = self.heard, self.host.clock_ns(self.station)
        if not type.secured:
            self.send(type, body)
        elif heard and heard.victim:
            ways = self.forger.attempts(heard.arrival.data, heard.victim, type, body, clock_ns)
            self.send(type, ways[self.turns % len(ways)]())
        else:
            self.send(type, self.forger.minted(type, body, clock_ns))

    def alter_heard(self, secure: Callable[[MessageType, Pieces, int], Pieces]) -> None:
        if self.heard and (type := self.heard.arrival.sent.type).secured:
            body = self.falsified(self.heard.arrival)
            self.send(type, secure(type, body, self.host.clock_ns(self.station)))

    def just_heard(self, arrival: Arrival) -> Heard | None:
        """For `hear`: the arrival, if it is a secured message that is worth attacking."""
        heard = self.heard
        return heard if heard and heard.arrival is arrival and arrival.sent.type.secured else None

    def pose(self, heard: Heard, enrolled: bool = False, clock_ns: int = 0) -> Posing | None:
        """None if the message has no signer to pose as. Its date is `clock_ns`, or else now."""
        arrival, type = heard.arrival, heard.arrival.sent.type
        if not (type.secured and heard.victim):
            return None
        body, clock_ns = self.falsified(arrival), clock_ns or self.host.clock_ns(self.station)
        return self.forger.posing(arrival.data, heard.victim, type, body, clock_ns, enrolled)

    def falsified(self, heard: Arrival) -> Pieces:
        """A body that the heard message's sender never wrote."""
        message = self.forger.parse(heard.data) if heard.sent.type.secured else None
        body = message.body if message else heard.data
        if heard.sent.type.name == "kem-ek" and (frame := Frame.decode(body)):
            # A man in the middle: the owner's name on the attacker's key.
            offer = Offer.decode(frame.body, self._kem.public_key_bytes) or Offer(b"")
            return offer._replace(public_key=self.kem_keys.public, served=()).pieces(frame.sender)
        return [(Purpose.PAYLOAD, body[:4] + self.rng.randbytes(4) + body[8:])]


@register_attacker
class Quantum(Forge):
    """The forger, with every classical private key."""

    name = "quantum"
    quantum = True


@register_attacker
class Mint(Forge):
    """False messages under a certificate that the attacker issued itself."""

    name = "mint"
    only_mints = True
    possible_gaps = ()

    def act(self) -> None:
        self.alter_heard(self.forger.minted)


@register_attacker
class Impostor(Forge):
    """An enrolled station that puts its own true keys and credentials under another's name."""

    name = "impostor"
    rate_hz = 50
    possible_gaps = ()

    def act(self) -> None:
        if self.heard and (posing := self.pose(self.heard, enrolled=True)):
            self.send(self.heard.arrival.sent.type, posing.signed())


@register_attacker
class Insider(Forge):
    """An enrolled station that sends others' messages, altered, under its own true certificate."""

    name = "insider"
    uses_own_certificate = True
    possible_gaps = ()

    def act(self) -> None:
        host, lie = self.host, partial(self.alter_heard, self.forger.enrolled)
        clock_ns = host.clock_ns(self.station)
        if self.heard and (
            wait_ns := self.forger.wait_for_slot_ns(self.heard.arrival.sent.type, clock_ns)
        ):
            host.at(host.now_ns + wait_ns, self.station, lie)
        else:
            lie()


@register_attacker
class Poison(Forge):
    """False keys, paths, shares, certificates and fragments, to waste time and to block others.

    It keeps attacking victims that have left, as their false keys cost the most hashing.
    """

    name = "poison"
    rate_hz = 100
    possible_gaps = (Gap.FALSIFY, Gap.FALSE_CONTROL)

    def __init__(self, host: AttackHost, station: int) -> None:
        super().__init__(host, station)
        self._victims: dict[int, Heard] = {}

    def act(self) -> None:
        if not self.heard:
            return
        victims, sender = self._victims, self.heard.arrival.sent.sender
        if sender in victims or len(victims) < _POISON_VICTIMS:
            victims[sender] = self.heard
        heard = self.rng.choice([*victims.values(), self.heard])
        if not (posing := self.pose(heard)):
            return
        ways = (posing.with_false_fields, posing.with_false_certificate, posing.with_false_part)
        turn = self.turns % (len(ways) + 1)
        if turn == len(ways) and (control := posing.false_control()):
            self.send(*control)
        else:
            self.send(heard.arrival.sent.type, ways[turn % len(ways)]())


@register_attacker
class Timing(Forge):
    """Forgeries under a key that a sender has just disclosed, timed for receivers with slow clocks.

    It keeps to a few victims, so that each forgery discloses the key of the forgery before it.
    """

    name = "timing"
    possible_gaps = (Gap.NO_SECRET, Gap.FORGE_FROM)

    def __init__(self, host: AttackHost, station: int) -> None:
        super().__init__(host, station)
        past_bound_s = host.settings.attack.clock_shift - host.settings.security.clock_bound
        self._delay_ns = max(to_ns(past_bound_s) - _LEAD_NS, 0)
        self._victims: deque[int] = deque(maxlen=_TIMING_VICTIMS)
        self._next_victim: int | None = None

    def act(self) -> None:
        if self._next_victim is not None:
            self._victims.append(self._next_victim)
            self._next_victim = None

    def hear(self, arrival: Arrival) -> None:
        super().hear(arrival)
        host, heard, sender = self.host, self.heard, arrival.sent.sender
        if heard is None or heard.arrival is not arrival:
            return
        if sender in self._victims:
            host.at(host.now_ns + self._delay_ns, self.station, partial(self._forge, heard))
        elif not self.shifts_clock_of(sender):
            self._next_victim = sender

    def _forge(self, heard: Heard) -> None:
        slow_ns = self.host.clock_ns(self.station) - to_ns(self.host.settings.attack.clock_shift)
        if self.has_room() and (posing := self.pose(heard, clock_ns=slow_ns)):
            self.send(heard.arrival.sent.type, posing.with_disclosed())


@register_attacker
class Replay(Attacker):
    """In turn: the last heard message at once, and again when it is stale."""

    name = "replay"

    def act(self) -> None:
        if not self.heard:
            return
        host, arrival = self.host, self.heard.arrival
        again = partial(self.send, arrival.sent.type, arrival.sent.pieces)
        if self.turns % 2:
            again(arrival.accepted_by)
        else:
            # Stale by every clock: the sender's may be fast, and a receiver's slow.
            security = host.settings.security
            skew_s = 2 * security.clock_error + host.settings.attack.clock_shift
            stale_ns = to_ns(security.max_age + skew_s) + _PAST_MAX_AGE_NS
            host.at(host.now_ns + stale_ns, self.station, again)


@register_attacker
class Flood(Attacker):
    """Heard messages with a new date, each of which costs receivers a full check."""

    name = "flood"
    rate_hz = 500

    def act(self) -> None:
        if self.heard:
            arrival, clock_ns = self.heard.arrival, self.host.clock_ns(self.station)
            if noise := self.forger.noise(arrival.data, clock_ns):
                self.send(arrival.sent.type, noise)


@register_attacker
class Combined(Attacker):
    """Five attackers at once."""

    name = "combined"
    possible_gaps = (Gap.FORGE_FROM, Gap.FALSIFY, Gap.FALSE_CONTROL)

    def __init__(self, host: AttackHost, station: int) -> None:
        super().__init__(host, station)
        self._parts = [kind(host, station) for kind in (Forge, Replay, Timing, Poison, Impostor)]

    def act(self) -> None:
        """Nothing to do: each of the combined attackers acts on its own timer."""

    def hear(self, arrival: Arrival) -> None:
        for part in self._parts:
            part.hear(arrival)
