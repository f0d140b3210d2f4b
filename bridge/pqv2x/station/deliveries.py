"""Every message ends here, as it arrives and again as it is confirmed, for all who subscribe."""

from collections import defaultdict
from collections.abc import Iterator

from pqv2x.measure.counters import Metrics
from pqv2x.measure.trace import Trace
from pqv2x.protocols import Delivery, Level, Protocol
from pqv2x.security.claim import Claim, Guarantee
from pqv2x.security.host import Verification
from pqv2x.security.message import Arrival, MessageType, Scope
from pqv2x.security.scheme_set import SchemeSet
from pqv2x.settings import RunSettings
from pqv2x.station.station_table import StationTable
from pqv2x.station.timers import Timers
from pqv2x.tables import TableWriter

_WHOLE = Scope.WHOLE  # enum members are slow to look up


def _level(claim: Claim) -> Level:
    if claim.quantum is Guarantee.ACCEPTED:
        return Level.QUANTUM_SAFE
    return Level.CLASSICAL if claim.classical is Guarantee.ACCEPTED else Level.NONE


class Deliveries:
    """The subscribers are the trace, the protocols that name a message's type, and the counters."""

    def __init__(
        self,
        settings: RunSettings,
        timers: Timers,
        stations: StationTable,
        metrics: Metrics,
        schemes: SchemeSet,
        tables: TableWriter,
    ) -> None:
        self._timers, self._stations, self._metrics = timers, stations, metrics
        self._counters = metrics.counters
        self.trace = Trace(tables, stations) if settings.output.trace else None
        self._level_on_acceptance = [*map(_level, schemes.claims)]  # by the scheme's code
        self._quantum_safe = {
            scheme
            for scheme in schemes.all
            if self._level_on_acceptance[scheme.code] is Level.QUANTUM_SAFE
        }
        self._protocols: defaultdict[MessageType, list[Protocol]] = defaultdict(list)

    def subscribe(self, protocol: Protocol) -> None:
        if _hears(protocol) or _takes_deliveries(protocol):
            for kind in dict.fromkeys(protocol.message_types):
                self._protocols[kind].append(protocol)

    def delivered(self, arrival: Arrival, verification: Verification) -> None:
        now_ns, verdicts, confirms = (
            self._timers.now_ns,
            verification.verdicts,
            verification.confirms,
        )
        if self.trace:
            self.trace.delivered(now_ns, arrival, verification)
        for protocol in self._protocols.get(arrival.sent.type, ()):
            if confirms is None or (confirms is _WHOLE and arrival.pending):
                protocol.hear(arrival, verification)
            if _takes_deliveries(protocol):
                for delivery in self._by_level(arrival, verification):
                    protocol.delivered(delivery)
        if confirms is None:
            quantum_safe = verification.scheme in self._quantum_safe
            self._counters.settle(arrival.reassembled, now_ns, verdicts, quantum_safe)
        elif not arrival.sent.honest:
            self._metrics.count_confirmed_forgery(arrival, verdicts)
        elif confirms is _WHOLE:
            self._counters.confirm(arrival.reassembled, now_ns, verdicts, arrival.pending)
        else:
            self._counters.confirm_motion(arrival.reassembled, now_ns, verdicts)

    def _by_level(self, arrival: Arrival, verification: Verification) -> Iterator[Delivery]:
        verdicts, scheme, confirms = (
            verification.verdicts,
            verification.scheme,
            verification.confirms,
        )
        receivers, times_ns = verdicts.stations_with("accepted"), verdicts.accepted_ns()
        body = verification.message.body if verification.message else arrival.data
        level = self._level_on_acceptance[scheme.code] if scheme else Level.NONE
        if confirms:
            level = Level.QUANTUM_SAFE
        # Legacy receivers have no post-quantum code, so they know at most the classical level.
        is_lower = ~self._stations.pqc[receivers] & (level is Level.QUANTUM_SAFE)
        for group, its_level in ((~is_lower, level), (is_lower, Level.CLASSICAL)):
            if group.any():
                yield Delivery(
                    *(arrival, body, receivers[group], times_ns[group], its_level),
                    scope=confirms or _WHOLE,
                    is_upgrade=confirms is not None and not arrival.pending,
                )


def _hears(protocol: Protocol) -> bool:
    return type(protocol).hear is not Protocol.hear


def _takes_deliveries(protocol: Protocol) -> bool:
    return type(protocol).delivered is not Protocol.delivered
