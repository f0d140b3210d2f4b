"""An attacker that wants one vehicle to go unheard, and leaves the rest alone."""

import numpy as np

from pqv2x.attacks import AttackHost, Heard, register_attacker
from pqv2x.attacks.built_in import Forge
from pqv2x.attacks.gaps import Gap
from pqv2x.protocols import Arrival
from pqv2x.security import Pieces, StatefulScheme
from pqv2x.units import NS_PER_MS, NS_PER_S

_LISTENS_NS = NS_PER_S  # before it picks its victim
_AHEAD_NS = 200 * NS_PER_MS  # Europe's receivers take a date up to 220 ms ahead


@register_attacker
class Silence(Forge):
    """False messages in the name of the nearest vehicle, which its receivers must hold and check.

    In turn they have its true trailer, false fields, and false fields for a key that is yet to
    come. One also goes ahead of each true message. They take no airtime, so that what they do to
    the scheme is seen apart from what jamming would do.
    """

    name = "silence"
    rate_hz = 750
    possible_gaps = (Gap.FALSIFY,)

    def __init__(self, host: AttackHost, station: int) -> None:
        super().__init__(host, station)
        self._picks_ns = host.now_ns + _LISTENS_NS
        self._latest: dict[int, Heard] = {}  # by sender
        # Their signed alerts would keep them known, so they make poor victims.
        self._alerting: set[int] = set()
        self._victim: int | None = None

    def hear(self, arrival: Arrival) -> None:
        super().hear(arrival)
        heard, sender = self.just_heard(arrival), arrival.sent.sender
        if heard and arrival.sent.type.alert:
            self._alerting.add(sender)
        elif heard:
            self._latest[sender] = heard
            if sender == self._victim:
                self._plant(heard, 0)

    def act(self) -> None:
        host = self.host
        if host.now_ns >= self._picks_ns:
            heard = list(self._latest.keys() - self._alerting or self._latest)
            senders = np.intersect1d(host.honest_stations(), heard).astype(np.uint32)
            if len(senders) and self._victim not in senders:
                self._victim = int(senders[host.distances_m(self.station, senders).argmin()])
            self._picks_ns += _LISTENS_NS
        if self._victim is not None:
            self._plant(self._latest[self._victim], self.turns % 3)

    def _plant(self, heard: Heard, way: int) -> None:
        if false := self._false_message(heard, way):
            self.plant(heard.arrival.sent.type, false, heard.arrival.receivers)

    def _false_message(self, heard: Heard, way: int) -> Pieces | None:
        clock_ns = self.host.clock_ns(self.station)
        posing = self.pose(heard, clock_ns=clock_ns + (_AHEAD_NS if way == 2 else 0))
        if not (posing and isinstance(posing.scheme, StatefulScheme)):
            return self.forger.noise(heard.arrival.data, clock_ns)
        posing = posing.with_digest()
        return posing.with_false_fields() if way else posing.with_heard_fields()
