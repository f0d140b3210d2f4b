"""Attackers whose copy of a message reaches its receivers before the message itself."""

import cmath
import math
from abc import abstractmethod

from pqv2x.attacks import AttackHost, Heard, register_attacker
from pqv2x.attacks.built_in import Forge
from pqv2x.attacks.gaps import Gap
from pqv2x.attacks.kinematics import Track
from pqv2x.protocols import Arrival
from pqv2x.security.message import Pieces, Purpose, join
from pqv2x.units import NS_PER_MS, to_ns

# Each list goes from the boldest lie down, as a receiver may take only the first that passes.
_FALSE_SPEEDS_M_PER_S = (5, 1, 0.4, 0.2, 0.1)
_FALSE_POSITIONS_M = (10, 3, 1.5, 0.95, 0.4)
_SWERVE_M = 1  # a vehicle that is this far off its course has swerved
_BACKDATINGS_NS = (100 * NS_PER_MS, 50 * NS_PER_MS, 200 * NS_PER_MS)
_BACKDATED_SPEED_M_PER_S = 0.5


class Interceptor(Forge):
    """On each turn it takes the next secured message that it hears."""

    def __init__(self, host: AttackHost, station: int) -> None:
        super().__init__(host, station)
        self._has_turn = False

    @abstractmethod
    def intercept(self, heard: Heard) -> None:
        """The message's other receivers do not have it yet."""

    def act(self) -> None:
        self._has_turn = True

    def hear(self, arrival: Arrival) -> None:
        super().hear(arrival)
        if (heard := self.just_heard(arrival)) and len(arrival.receivers) and self._has_turn:
            self._has_turn = False
            self.intercept(heard)

    def put_first(self, true: Arrival, copy: Pieces) -> None:
        """A copy with the true payload tells no lie, so whoever accepts it is not fooled."""
        parsed = [self.forger.parse(data) for data in (true.data, join(copy))]
        is_true = parsed[0] and parsed[1] and parsed[0].payload == parsed[1].payload
        self.plant(true.sent.type, copy, true.receivers, true.receivers[:0] if is_true else None)

    def lie(self, heard: Heard, false: Track) -> None:
        """Put first a copy that has this date and motion, and the best trailer that it can make."""
        if posing := self.pose(heard, clock_ns=false.made_ns):
            self.put_first(heard.arrival, posing.claiming(false.motion).with_disclosed())

    def any_way(self) -> complex:
        return cmath.rect(1, self.rng.uniform(0, math.tau))


@register_attacker
class FalseSpeed(Interceptor):
    """The message with another velocity."""

    name = "false-speed"
    possible_gaps = (Gap.NO_MOTION, Gap.FORGE_FROM)

    def intercept(self, heard: Heard) -> None:
        if true := self.forger.track(heard.arrival):
            way = self.any_way()
            for m_per_s in _FALSE_SPEEDS_M_PER_S:
                self.lie(heard, true.plus(velocity_m_per_s=m_per_s * way))


@register_attacker
class FalsePosition(Interceptor):
    """The message with another position. It also hides each swerve, whether or not in its turn."""

    name = "false-position"
    possible_gaps = (Gap.NO_MOTION, Gap.FORGE_FROM)

    def __init__(self, host: AttackHost, station: int) -> None:
        super().__init__(host, station)
        self._tracks: dict[int, Track] = {}  # the latest of each sender

    def hear(self, arrival: Arrival) -> None:
        sender = arrival.sent.sender
        if arrival.sent.honest and (true := self.forger.track(arrival)):
            on_course_m = self._tracks.get(sender, true).at(true.made_ns).position_m
            self._tracks[sender] = true
            if abs(on_course_m - true.position_m) > _SWERVE_M:
                heard = Heard(arrival, self.host.identity(sender))
                self.lie(heard, true._replace(position_m=on_course_m))
        super().hear(arrival)

    def intercept(self, heard: Heard) -> None:
        if true := self.forger.track(heard.arrival):
            way = self.any_way()
            for distance_m in _FALSE_POSITIONS_M:
                self.lie(heard, true.plus(position_m=distance_m * way))


@register_attacker
class Backdate(Interceptor):
    """False messages dated so early that the heard one discloses the secrets that they need."""

    name = "backdate"
    rate_hz = 20
    possible_gaps = (Gap.NO_SECRET, Gap.FORGE_FROM)

    def intercept(self, heard: Heard) -> None:
        if (message := self.forger.parse(heard.arrival.data)) is None:
            return
        true, shift_s = self.forger.track(heard.arrival), self.host.settings.attack.clock_shift
        for earlier_ns in filter(None, (to_ns(shift_s), *_BACKDATINGS_NS)):
            made_ns = message.made_ns - earlier_ns
            if true:
                change = _BACKDATED_SPEED_M_PER_S * self.any_way()
                self.lie(heard, true.at(made_ns).plus(velocity_m_per_s=change))
            elif posing := self.pose(heard, clock_ns=made_ns):
                self.put_first(heard.arrival, posing.with_disclosed())


@register_attacker
class FirstCopy(Interceptor):
    """The very bytes with one bit changed: in turn, of the body and of what authenticates it."""

    name = "first-copy"
    rate_hz = 50
    possible_gaps = ()

    def intercept(self, heard: Heard) -> None:
        arrival, data = heard.arrival, bytearray(heard.arrival.data)
        if (message := self.forger.parse(arrival.data)) is None:
            return
        fields = (message.body, message.trailer, message.body, message.signature)
        field = fields[self.turns % len(fields)]
        # A field that an encoding has taken apart is not in the bytes as one run.
        start = data.find(field) if field else -1
        at = start + self.rng.randrange(len(field)) if start >= 0 else self.rng.randrange(len(data))
        data[at] ^= 1 << self.rng.randrange(8)
        self.put_first(arrival, [(Purpose.PAYLOAD, bytes(data))])
