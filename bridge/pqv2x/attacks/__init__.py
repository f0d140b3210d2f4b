"""What a simulated attacker is: a station that hears the channel and sends real bytes."""

import typing
from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

from pqv2x.attacks.forger import Forger, Posing
from pqv2x.attacks.gaps import Gap
from pqv2x.plugins import Registry, options_of
from pqv2x.protocols import Host, Protocol
from pqv2x.seam import Stations
from pqv2x.security.message import Arrival, MessageType, Pieces
from pqv2x.security.scheme import Identity
from pqv2x.units import period_ns

__all__ = ["AttackHost", "Attacker", "Heard", "Posing", "register_attacker"]


class AttackHost(Host, typing.Protocol):
    protocol: Protocol

    def forger(self, station: int, quantum: bool) -> Forger: ...

    def identity(self, station: int, /) -> Identity | None:
        """A station's keys. A `Forger` uses only those that its attacker could have."""

    def set_clock_back(self, station: int, /) -> None:
        """Set a station's clock back by `attack.clock_shift`. A second call does nothing.

        Even a steady clock moves, as under a spoofer that has had the time to slew it.
        """

    def jump_gnss(self, station: int, by_ns: int, /) -> None:
        """Move a station's GNSS time at once. Its clock follows, unless that is a steady one."""

    def inject(
        self, station: int, type: MessageType, pieces: Pieces, first_hearers: Stations | None
    ) -> None: ...

    def plant(
        self,
        station: int,
        type: MessageType,
        pieces: Pieces,
        receivers: Stations,
        first_hearers: Stations | None,
    ) -> None: ...

    def honest_stations(self) -> Stations: ...

    def guess_link(self, old: bytes, new: bytes, /) -> None:
        """Say that the certificates with these digests are one station's."""


class Heard(NamedTuple):
    arrival: Arrival
    victim: Identity | None


class Attacker(ABC):
    """The base of all attackers. Their cryptography takes no simulated time."""

    name: ClassVar[str]
    # How often `act` is called, unless `attack.rate` is set.
    rate_hz: ClassVar[float] = 10
    # The value of `protocol.name` without which it has nothing to attack, if there is one.
    needs_protocol: ClassVar[str | None] = None
    # It holds every private key that is not quantum-safe, the authority's included.
    quantum: ClassVar[bool] = False
    # It lies under a true certificate of its own, which no label promises to stop.
    uses_own_certificate: ClassVar[bool] = False
    # It sends only certificates of its own making.
    only_mints: ClassVar[bool] = False
    # It makes GNSS time jump at some stations only, which parts any clocks that follow GNSS.
    parts_clocks: ClassVar[bool] = False
    # It sends nothing, and is judged by the pseudonyms that it links.
    only_listens: ClassVar[bool] = False
    # What a run may lack that it would need. The run then says that it was not tested.
    possible_gaps: ClassVar[tuple[Gap, ...]] = ()

    def __init__(self, host: AttackHost, station: int) -> None:
        self.host = host
        self.station = station
        # Its own settings, if it declares any with `with_settings`.
        self.options = options_of(type(self), self.name, host.settings.plugin)
        self.rng = host.rng(station, "keys")
        self.forger = host.forger(station, self.quantum or host.settings.attack.quantum)
        self.heard: Heard | None = None  # the last honest message worth attacking
        self.turns = 0
        self._type: MessageType | None = None
        every_ns = period_ns(host.settings.attack.rate or self.rate_hz)
        timers = host.rng(station, "timers")

        def plan_turn() -> None:
            # In step with the vehicles' own timers, it would hear the same victim before each turn.
            host.at(host.now_ns + timers.randrange(every_ns), station, self._take_turn)

        host.every(host.now_ns, every_ns, station, plan_turn)

    @abstractmethod
    def act(self) -> None:
        """Its turn has come, and its radio's queue has room."""

    def hear(self, arrival: Arrival) -> None:
        """Called with every message that its radio receives."""
        sent, targets = arrival.sent, self.host.protocol.targets
        if sent.honest and self.shifts_clock_of(sent.sender):
            self.host.set_clock_back(sent.sender)
        if sent.honest and (sent.type in targets if targets else not sent.type.auxiliary):
            self.heard, self._type = Heard(arrival, self.host.identity(sent.sender)), sent.type

    def send(
        self, type: MessageType, pieces: Pieces, first_hearers: Stations | None = None
    ) -> None:
        """Whoever accepts it is fooled. With a replay, only its `first_hearers` can be."""
        self._type = self._type or type
        self.host.inject(self.station, type, pieces, first_hearers)

    def plant(
        self,
        type: MessageType,
        pieces: Pieces,
        receivers: Stations,
        first_hearers: Stations | None = None,
    ) -> None:
        """As `send`, but these stations have it at once, as if the attacker ruled the channel.

        From within `hear`, it reaches them before the message that is being heard.
        """
        self.host.plant(self.station, type, pieces, receivers, first_hearers)

    def shifts_clock_of(self, station: int) -> bool:
        """True for every second station: if all clocks were shifted, they would still agree."""
        return self.host.settings.attack.clock_shift > 0 and station % 2 == 1

    def has_room(self) -> bool:
        """Whether its radio's queue can take another message."""
        queued = self.host.queued_frames(self.station, self._type) if self._type else 0
        return queued < self.host.settings.radio.queue_frames

    def _take_turn(self) -> None:
        if self.has_room():
            self.turns += 1
            self.act()


_KINDS = {
    "built_in": (
        *("forge", "replay", "flood", "quantum", "mint"),
        *("timing", "poison", "insider", "impostor", "combined"),
    ),
    "spoofing": ("rewind", "harvest"),
    "interception": ("false-speed", "false-position", "backdate", "first-copy"),
    "silence": ("silence",),
    "linking": ("link",),
    "false_crl": ("false-crl",),
}
_BUILT_IN = {kind: f"{__name__}.{module}" for module, kinds in _KINDS.items() for kind in kinds}
ATTACKERS = Registry[type[Attacker]]("attacker", "attack.kind", _BUILT_IN, reserved="none")
register_attacker = ATTACKERS.register
