"""Every message ends here, as it arrives and again as it is confirmed, for all who subscribe."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from pqv2x.protocols import Delivery, Level, Protocol
from pqv2x.security.claim import Guarantee
from pqv2x.security.host import Verification
from pqv2x.security.message import Arrival, MessageType, Scope
from pqv2x.security.scheme import Scheme
from pqv2x.units import to_seconds

if TYPE_CHECKING:
    from pqv2x.station.host import FleetHost

_WHOLE, _QUANTUM_SAFE = Scope.WHOLE, Level.QUANTUM_SAFE  # enum members are slow to look up
_CONFIRMATIONS = {Scope.WHOLE: "confirmed", Scope.MOTION: "motion-confirmed"}
_REASONS = {
    "no-certificate": "the receiver lacks the sender's certificate",
    "dropped": "the receiver's processor was too busy to take the check",
    "stale": "by the receiver's clock it is beyond security.max_age or security.max_lead",
    "duplicate": "the receiver has accepted it before",
    "revoked": "the receiver holds the sender's certificate to be revoked",
    "pending": "nothing authenticates it until it is confirmed",
}


def _level(scheme: Scheme) -> Level:
    claim = scheme.security_claim()
    if claim.quantum is Guarantee.ACCEPTED:
        return Level.QUANTUM_SAFE
    return Level.CLASSICAL if claim.classical is Guarantee.ACCEPTED else Level.NONE


class Deliveries:
    """The subscribers are the trace, the protocols that name a message's type, and the counters.

    A message may be confirmed many times, by a few receivers each. So the native check tells the
    counters of those itself, and they come here only if the message `is_followed`.
    """

    def __init__(self, host: "FleetHost") -> None:
        self._host, self._counters = host, host.metrics.counters
        self._traces = host.settings.output.trace
        self._follows_all = self._traces or host.settings.attack.kind != "none"
        # What a PQC receiver knows as it accepts a message under each scheme.
        self._levels: dict[Scheme | None, Level] = {s: _level(s) for s in host.schemes.all}
        self._confirm_late = {
            s for s in host.schemes.all if s.security_claim().quantum is Guarantee.CONFIRMED
        }
        self._prove_at_once = {s for s, level in self._levels.items() if level is _QUANTUM_SAFE}
        if self._confirm_late or self._prove_at_once:
            self._counters.expect_proof()
        self._protocols: defaultdict[MessageType, list[Protocol]] = defaultdict(list)

    def subscribe(self, protocol: Protocol) -> None:
        if protocol.reacts_to_receptions:
            for kind in dict.fromkeys(protocol.message_types):
                self._protocols[kind].append(protocol)

    def is_followed(self, type: MessageType) -> bool:
        """Whether more than the counters want to know what becomes of such messages."""
        return self._follows_all or type in self._protocols

    def delivered(self, arrival: Arrival, verification: Verification) -> None:
        if self._traces:
            self._trace(arrival, verification)
        if self._protocols:
            self._tell_protocols(arrival, verification)
        verdicts, scheme, host = verification.verdicts, verification.scheme, self._host
        if verification.confirms:
            if host.judge:
                host.judge.count_confirmation(arrival, verification)
        elif verification.was_held:
            at_once = scheme in self._prove_at_once
            self._counters.settle_held(arrival.reassembled, host.now_ns, verdicts, at_once)
            if host.judge and not arrival.sent.honest:
                host.judge.count_fooled(arrival, verification)
        else:
            at_once, later = scheme in self._prove_at_once, scheme in self._confirm_late
            self._counters.settle(arrival.reassembled, verdicts, at_once, later)

    def _tell_protocols(self, arrival: Arrival, verification: Verification) -> None:
        confirms = verification.confirms
        for protocol in self._protocols.get(arrival.sent.type, ()):
            if confirms is None or (confirms is _WHOLE and arrival.pending):
                protocol.hear(arrival, verification)
            if type(protocol).delivered is not Protocol.delivered:
                for delivery in self._by_level(arrival, verification):
                    protocol.delivered(delivery)

    def _by_level(self, arrival: Arrival, verification: Verification) -> Iterator[Delivery]:
        verdicts, confirms = verification.verdicts, verification.confirms
        receivers, times_ns = verdicts.stations_with("accepted"), verdicts.accepted_ns()
        body = verification.message.body if verification.message else arrival.data
        level = _QUANTUM_SAFE if confirms else self._levels.get(verification.scheme, Level.NONE)
        # Legacy receivers have no post-quantum code, so they know at most the classical level.
        is_lower = ~self._host.pqc(receivers) & (level is Level.QUANTUM_SAFE)
        for group, its_level in ((~is_lower, level), (is_lower, Level.CLASSICAL)):
            if group.any():
                yield Delivery(
                    *(arrival, body, receivers[group], times_ns[group], its_level),
                    scope=confirms or _WHOLE,
                    is_upgrade=confirms is not None and not arrival.pending,
                )

    def _trace(self, arrival: Arrival, verification: Verification) -> None:
        """Add each receiver's row to `receptions`."""
        host, sent = self._host, arrival.sent
        head = (to_seconds(host.now_ns), arrival.id, sent.type.name, sent.sender)
        times_s = (to_seconds(sent.made_ns), to_seconds(sent.ready_ns))
        for station, status, done_ns, _ in verification.verdicts.rows():
            outcome = _CONFIRMATIONS[verification.confirms] if verification.confirms else status
            reason = _REASONS.get(status)
            if status == "rejected":
                reason = verification.reasons[bool(host.stations.pqc[station])]
            distance_m = host.stations.distance_m(sent.sender, station)
            done_s = None if status == "dropped" else to_seconds(done_ns)
            host.tables.add(
                "receptions", (*head, station, distance_m, *times_s, done_s, outcome, reason)
            )
