"""What an attack achieved, judged against what the honest stations really sent."""

from __future__ import annotations

from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from pqv2x.attacks import ATTACKERS
from pqv2x.attacks.forger import pseudonym_of, track_of
from pqv2x.attacks.gaps import Gap, gaps_against
from pqv2x.attacks.kinematics import Track
from pqv2x.measure.notices import Notice, notice
from pqv2x.protocols import PROTOCOLS, Role
from pqv2x.seam import Integers, Stations
from pqv2x.security.claim import Guarantee, MotionBound
from pqv2x.security.host import Verification
from pqv2x.security.message import Arrival, MessageType, Scope
from pqv2x.tables import Summary
from pqv2x.units import NS_PER_MS, NS_PER_S, to_ns, to_seconds

if TYPE_CHECKING:
    from pqv2x.station.host import FleetHost

_TRACKS_KEPT = 64  # for each pseudonym: more than a motion can wait for its proof
_PROOFS_KEPT = 50_000  # over two seconds of a thousand vehicles
_SAMPLE_PERIOD_NS = 100 * NS_PER_MS
_AWARE_NS = NS_PER_S  # as in `awareness`
_LEAST_SAMPLES = 10  # a vehicle that had a neighbour for under a second is left out


class AttackJudge:
    """Counts are of false messages times receivers."""

    def __init__(self, host: FleetHost) -> None:
        self._host, self._schemes = host, host.schemes
        self._attacker = ATTACKERS.find(host.settings.attack.kind).code
        self._service = Service(host)
        self._received = self._dropped = self._delivered = self._accepted = self._motions = 0
        self._cost_ns = self._most_cost_ns = 0
        self._forged_types: set[MessageType] = set()
        self._sends_cams = False
        self._proves_motion = any(scheme.reads_motion for scheme in host.schemes.all)
        self._tracks = defaultdict[bytes | None, deque[Track]](lambda: deque(maxlen=_TRACKS_KEPT))
        self._most_errors: tuple[float, float] | None = None
        # By message: who already counts as fooled, by a motion beyond the scheme's bound.
        self._misled: dict[int, Stations] = {}
        # By a true message's bytes and the scope of the proof: who has had that proof.
        self._proved = OrderedDict[tuple[bytes, Scope | None], Stations]()
        self._owners: dict[bytes, int] = {}  # of the pseudonyms that a listener has heard
        self._guesses: set[tuple[bytes, bytes]] = set()

    def note_honest(self, arrival: Arrival, is_overheard: bool) -> None:
        """Call it before any attacker has the message."""
        type, encoding = arrival.sent.type, self._schemes.encoding
        self._sends_cams |= type.service == "awareness"
        may_link = is_overheard and self._attacker.only_listens
        if not (type.secured and (self._proves_motion or may_link)):
            return
        if (message := encoding.parse(arrival.data)) is None:
            return
        pseudonym = pseudonym_of(encoding, message)
        if pseudonym and may_link:
            self._owners[pseudonym] = arrival.sent.sender
        if self._proves_motion and (track := track_of(encoding, arrival, message)):
            self._tracks[pseudonym].append(track)

    def guess_link(self, old: bytes, new: bytes, /) -> None:
        self._guesses.add((old, new))

    def count_arrival(self, arrival: Arrival, found: Verification, costs_ns: Integers) -> None:
        type, verdicts = arrival.sent.type, found.verdicts
        self._received += len(arrival.receivers)
        self._dropped += len(verdicts.stations_with("dropped"))
        self._cost_ns += int(costs_ns.sum())
        self._most_cost_ns = max(self._most_cost_ns, int(costs_ns.max()))
        self._forged_types.add(type)
        if type.auxiliary and not type.secured:
            return  # a control message, such as a key frame, says nothing that could be believed
        self.count_fooled(arrival, found)

    def count_fooled(self, arrival: Arrival, found: Verification) -> None:
        """As it arrives, and again where it was held until its certificate came."""
        fooled = _fooled(arrival, found)
        self._delivered += len(fooled)
        if found.scheme and found.scheme.security_claim().quantum is Guarantee.CONFIRMED:
            fooled = fooled[~self._host.pqc(fooled)]  # the others wait for confirmation
        self._accepted += len(fooled)

    def count_confirmation(self, arrival: Arrival, found: Verification) -> None:
        """Call it for honest messages too."""
        sent, fooled = arrival.sent, _fooled(arrival, found)
        if sent.honest or sent.first_hearers is not None:
            # A receiver may have held the original in vain, so only a second proof misleads it.
            key = (arrival.data, found.confirms)
            before = self._proved.get(key, fooled[:0])
            self._proved[key] = np.concatenate((before, fooled))
            if len(self._proved) > _PROOFS_KEPT:
                self._proved.popitem(last=False)
            fooled = fooled[:0] if sent.honest else np.intersect1d(fooled, before)
        if not len(fooled):
            return
        if found.confirms is Scope.MOTION:
            self._motions += len(fooled)
            if self._is_within_bound(arrival, found):
                return
        misled = self._misled.get(arrival.id, fooled[:0])
        self._accepted += len(np.setdiff1d(fooled, misled))
        if found.confirms is Scope.MOTION:
            self._misled[arrival.id] = np.union1d(misled, fooled)

    def _is_within_bound(self, arrival: Arrival, found: Verification) -> bool:
        """It compares the bytes of the two messages, and takes only the bound from the scheme."""
        assert found.message and found.scheme
        encoding, bound = self._schemes.encoding, found.scheme.security_claim().motion
        false = track_of(encoding, arrival, found.message)
        tracks = self._tracks.get(pseudonym_of(encoding, found.message))
        if not (false and tracks):
            return False
        true = min(tracks, key=lambda each: _excess(false, each, bound))
        position_m, velocity_m_per_s = _errors(false, true)
        most_m, most_m_per_s = self._most_errors or (0, 0)
        self._most_errors = (max(most_m, position_m), max(most_m_per_s, velocity_m_per_s))
        return _excess(false, true, bound) <= (0, 0)

    def columns(self) -> Summary:
        summary: Summary = {
            "forgeries_received": self._received,
            "forgeries_delivered": self._delivered,
            "forgeries_accepted": self._accepted,
            "forgeries_motion": self._motions,
        }
        if self._received:
            summary["forgery_cost"] = to_seconds(self._cost_ns) / self._received
            summary["forgery_cost_max"] = to_seconds(self._most_cost_ns)
        if self._most_errors:
            summary["false_position_max"], summary["false_velocity_max"] = self._most_errors
        if self._attacker.only_listens:
            owners = self._owners
            right = {new for old, new in self._guesses if owners.get(old, -1) == owners.get(new)}
            summary["pseudonym_changes"] = len(owners) - len(set(owners.values()))
            summary["pseudonyms_linked"] = len(right)
        return summary | self._service.columns()

    def notices(self) -> Iterator[Notice]:
        attack, attacker = self._host.settings.attack, self._attacker
        if not (attack.stations or self._received or attacker.only_listens):
            yield notice("attacking-vehicles-unheard")
        gaps = gaps_against(self._schemes, self._sends_cams, self._forged_types)
        for gap in (each for each in gaps if each in attacker.possible_gaps):
            yield notice("attack-untested", lack=gap.value)
        if self._received and self._dropped == self._received:
            yield notice("attack-untested", lack=Gap.UNCHECKED.value)


class Service:
    """`awareness` for each vehicle as a sender, from samples of the neighbour table."""

    def __init__(self, host: FleetHost) -> None:
        self._host = host
        self._samples: Counter[int] = Counter()
        self._pairs: Counter[int] = Counter()
        self._aware = {False: Counter[int](), True: Counter[int]()}  # by whether quantum-safe
        if PROTOCOLS.find(host.settings.protocol.name).code.family == "awareness":
            host.every(host.metrics.measured_ns[0], _SAMPLE_PERIOD_NS, None, self._sample)

    def _sample(self) -> None:
        host, stations = self._host, self._host.stations
        if host.now_ns > host.metrics.measured_ns[1]:
            return
        counted = stations.honest[stations.are_counted(stations.honest)]
        range_m = host.settings.verdict.range
        for sender in stations.honest.tolist():
            near = counted[(host.distances_m(sender, counted) <= range_m) & (counted != sender)]
            if len(near) and host.role(sender) is Role.VEHICLE:
                self._samples[sender] += 1
                self._pairs[sender] += len(near)
        for quantum_safe, aware in self._aware.items():
            receivers, senders, made_ns = host.neighbours(quantum_safe)
            x_m, y_m = (each[receivers] - each[senders] for each in (stations.x_m, stations.y_m))
            is_aware = (host.now_ns - made_ns <= _AWARE_NS) & (np.hypot(x_m, y_m) <= range_m)
            aware.update(senders[is_aware & np.isin(receivers, counted)].tolist())

    def columns(self) -> Summary:
        senders = [each for each, samples in self._samples.items() if samples >= _LEAST_SAMPLES]
        return {
            name: min((aware[each] / self._pairs[each] for each in senders), default=None)
            for name, aware in zip(
                ("awareness_worst", "awareness_worst_quantum_safe"),
                self._aware.values(),
                strict=True,
            )
        }


def _fooled(arrival: Arrival, found: Verification) -> Stations:
    stations, first_hearers = found.verdicts.stations_with("accepted"), arrival.sent.first_hearers
    return stations if first_hearers is None else np.intersect1d(stations, first_hearers)


def _errors(false: Track, true: Track) -> tuple[float, float]:
    """In position and in velocity, as of the false message's date."""
    true = true.at(false.made_ns)
    return (
        abs(false.position_m - true.position_m),
        abs(false.velocity_m_per_s - true.velocity_m_per_s),
    )


def _excess(false: Track, true: Track, bound: MotionBound) -> tuple[int, float]:
    """How far past the bound it is: in date, and then in the worse of position and velocity."""
    position_m, velocity_m_per_s = _errors(false, true)
    return (
        max(abs(false.made_ns - true.made_ns) - to_ns(bound.time_s), 0),
        max(position_m - bound.position_m, velocity_m_per_s - bound.velocity_m_per_s),
    )
