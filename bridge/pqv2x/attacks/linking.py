"""An attacker that only listens, and tries to tell which pseudonyms are one vehicle's."""

from typing import NamedTuple

from pqv2x.attacks import Attacker, AttackHost, register_attacker
from pqv2x.attacks.gaps import Gap
from pqv2x.attacks.kinematics import Track
from pqv2x.protocols import Arrival
from pqv2x.security import Message
from pqv2x.units import NS_PER_S

_RUN_BYTES = 16  # two random fields never share so many by chance
_MOST_BYTES = 4096  # of each field
_NEW_FOR_NS = 2 * NS_PER_S
# Positions are of the traffic's last update, and a car drives up to this far between two.
_SAME_PLACE_M = 8


class _Newcomer(NamedTuple):
    first_ns: int  # when its first frame was made
    track: Track


@register_attacker
class Link(Attacker):
    """Joins two pseudonyms that share bytes, or that are both in use at one place and time.

    It does not follow a vehicle's path, which links pseudonyms under every scheme.
    """

    name = "link"
    only_listens = True
    possible_gaps = (Gap.NO_PSEUDONYM,)

    def __init__(self, host: AttackHost, station: int) -> None:
        super().__init__(host, station)
        self._first_ns: dict[bytes, int] = {}  # by pseudonym
        self._newcomers: dict[bytes, _Newcomer] = {}
        self._runs: dict[bytes, list[bytes]] = {}  # the pseudonyms that have sent each run of bytes
        self._read: set[bytes] = set()

    def act(self) -> None:
        since_ns = self.host.now_ns - _NEW_FOR_NS
        self._newcomers = {p: n for p, n in self._newcomers.items() if n.first_ns > since_ns}

    def hear(self, arrival: Arrival) -> None:
        sent = arrival.sent
        if not sent.honest:
            return
        if not sent.type.secured:  # it names a pseudonym in its bytes, or by its address
            named = (each for each in self._first_ns if each in arrival.data)
            pseudonym = next(named, sent.digest)
        elif message := self.forger.parse(arrival.data):
            pseudonym = self.forger.pseudonym(message)
            if pseudonym and (message.certificate or message.part) and pseudonym not in self._read:
                self._compare_bytes(pseudonym, message)
        else:
            return
        if pseudonym and sent.sender in self.host.honest_stations():
            self._compare_places(pseudonym, arrival)

    def _compare_bytes(self, pseudonym: bytes, message: Message) -> None:
        """Some runs are in every certificate, so it guesses only by those that others lack."""
        self._read.add(pseudonym)
        certificate = message.part.data if message.part else message.certificate or b""
        fields = (certificate, message.trailer, message.signature)
        ends = ((field, min(len(field), _MOST_BYTES) - _RUN_BYTES + 1) for field in fields)
        for run in {field[at : at + _RUN_BYTES] for field, end in ends for at in range(end)}:
            senders = self._runs.setdefault(run, [])
            senders.append(pseudonym)
            if len(senders) == 2 and len(self._read) > 3 and len(set(run)) > _RUN_BYTES // 2:
                self.host.guess_link(*senders)

    def _compare_places(self, pseudonym: bytes, arrival: Arrival) -> None:
        """A frame's header gives its sender's position, or else a direction finder does."""
        made_ns = arrival.sent.made_ns
        here = Track.of(self.host.motion(arrival.sent.sender), self.host.now_ns)
        if pseudonym not in self._first_ns:
            self._first_ns[pseudonym] = made_ns
            self._newcomers[pseudonym] = _Newcomer(made_ns, here)
        for other, (first_ns, track) in self._newcomers.items():
            is_overlap = self._first_ns[pseudonym] < first_ns < made_ns
            apart_m = abs(track.at(here.made_ns).position_m - here.position_m)
            if is_overlap and apart_m < _SAME_PLACE_M:
                self.host.guess_link(pseudonym, other)
