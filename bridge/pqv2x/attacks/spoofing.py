"""Attackers that make GNSS time jump, to get at keys that should still be secret."""

from functools import partial

from pqv2x.attacks import AttackHost, Heard, register_attacker
from pqv2x.attacks.built_in import Forge
from pqv2x.attacks.gaps import Gap
from pqv2x.protocols import Arrival
from pqv2x.units import NS_PER_MS, NS_PER_S

_REWIND_NS = NS_PER_S
# Long enough for the senders to disclose again the keys that would confirm a forgery.
_REWOUND_FOR_NS = 1300 * NS_PER_MS
_REWIND_PAUSE_NS = 800 * NS_PER_MS
_HARVEST_NS = 140 * NS_PER_S
_HARVEST_FOR_NS = 500 * NS_PER_MS
# Keys of the victim's next pseudonym would be of no use now, so the jump stops short of its end.
_HARVEST_MARGIN_NS = 5 * NS_PER_S


@register_attacker
class Rewind(Forge):
    """Sets all clocks back alike, so that they still agree, and forges under keys that it has.

    It does so as it intercepts a message, whose key no receiver then trusts yet.
    """

    name = "rewind"
    rate_hz = 50
    possible_gaps = (Gap.NO_SECRET, Gap.FORGE_FROM)

    def __init__(self, host: AttackHost, station: int) -> None:
        super().__init__(host, station)
        self._next_ns = host.now_ns + _REWIND_PAUSE_NS
        self._victim: Heard | None = None
        self._spoofed: set[int] = set()

    def hear(self, arrival: Arrival) -> None:
        super().hear(arrival)
        host, heard = self.host, self.just_heard(arrival)
        if heard and not (self._victim or arrival.sent.type.alert) and host.now_ns >= self._next_ns:
            self._victim = heard
            self._spoof_all()
            host.at(host.now_ns + _REWOUND_FOR_NS, None, self._restore)

    def act(self) -> None:
        if not (heard := self._victim):
            return
        self._spoof_all()
        if posing := self.pose(heard, clock_ns=self.host.clock_ns(self.station) - _REWIND_NS):
            self.plant(heard.arrival.sent.type, posing.with_disclosed(), heard.arrival.receivers)

    def _spoof_all(self) -> None:
        for station in sorted(set(self.host.honest_stations().tolist()) - self._spoofed):
            self._spoofed.add(station)
            self.host.jump_gnss(station, -_REWIND_NS)

    def _restore(self) -> None:
        for station in sorted(self._spoofed):
            self.host.jump_gnss(station, _REWIND_NS)
        self._spoofed.clear()
        self._victim, self._next_ns = None, self.host.now_ns + _REWIND_PAUSE_NS


@register_attacker
class Harvest(Forge):
    """Sets one sender's clock far ahead for a moment, and forges later with what it disclosed."""

    name = "harvest"
    rate_hz = 50
    parts_clocks = True
    possible_gaps = (Gap.NO_SECRET, Gap.FORGE_FROM)

    def __init__(self, host: AttackHost, station: int) -> None:
        super().__init__(host, station)
        self._harvest: Heard | None = None  # the victim's message with the latest date
        self._harvest_ns = 0
        self._is_restored = False

    def hear(self, arrival: Arrival) -> None:
        super().hear(arrival)
        heard, message = self.just_heard(arrival), self.forger.parse(arrival.data)
        if not (heard and heard.victim and message) or arrival.sent.type.alert:
            return
        host, sender = self.host, arrival.sent.sender
        if self._harvest is None:
            jump_ns = _HARVEST_NS
            if end_ns := heard.victim.certificate.end_ns:
                jump_ns = min(jump_ns, end_ns - message.made_ns - _HARVEST_MARGIN_NS)
            if jump_ns < _HARVEST_MARGIN_NS:
                return
            host.jump_gnss(sender, jump_ns)
            host.at(host.now_ns + _HARVEST_FOR_NS, None, partial(self._restore, sender, jump_ns))
        elif sender != self._harvest.arrival.sent.sender or message.made_ns < self._harvest_ns:
            return
        self._harvest, self._harvest_ns = heard, message.made_ns

    def act(self) -> None:
        if self._is_restored and (heard := self._harvest) and (posing := self.pose(heard)):
            self.plant(heard.arrival.sent.type, posing.with_disclosed(), heard.arrival.receivers)

    def _restore(self, sender: int, jump_ns: int) -> None:
        self.host.jump_gnss(sender, -jump_ns)
        self._is_restored = True
