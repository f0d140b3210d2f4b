"""The `receptions` table: what each receiver made of each message, when, and why."""

from collections.abc import Iterable

from pqv2x.seam import Integers, Stations
from pqv2x.security.message import Arrival
from pqv2x.security.verifier import Verification
from pqv2x.station.roster import Roster
from pqv2x.tables import TableWriter
from pqv2x.units import to_seconds

_REASONS = {
    "no-certificate": "the receiver lacks the sender's certificate",
    "dropped": "the receiver's processor was too busy to take the check",
    "stale": "by the receiver's clock it is older than security.max_age",
    "duplicate": "the receiver has accepted it before",
    "pending": "nothing authenticates it until it is confirmed",
}


class Trace:
    def __init__(self, tables: TableWriter, roster: Roster) -> None:
        self._tables, self._roster = tables, roster

    def received(self, now_ns: int, arrival: Arrival, verification: Verification) -> None:
        outcomes = []
        for station, status, done_ns, _ in verification.verdicts.rows():
            reason = _REASONS.get(status)
            if status == "rejected":
                reason = verification.reasons[bool(self._roster.pqc[station])]
            outcomes.append((station, None if status == "dropped" else done_ns, status, reason))
        self._add(now_ns, arrival, outcomes)

    def confirmed(self, now_ns: int, arrival: Arrival, stations: Stations, at_ns: Integers) -> None:
        pairs = zip(stations.tolist(), at_ns.tolist(), strict=True)
        self._add(now_ns, arrival, [(station, ns, "confirmed", None) for station, ns in pairs])

    def _add(
        self,
        now_ns: int,
        arrival: Arrival,
        outcomes: Iterable[tuple[int, int | None, str, str | None]],
    ) -> None:
        sent = arrival.sent
        head = (to_seconds(now_ns), arrival.id, sent.type.name, sent.sender)
        times_s = (to_seconds(sent.made_ns), to_seconds(sent.ready_ns))
        for station, done_ns, outcome, reason in outcomes:
            distance_m = self._roster.distance_m(sent.sender, station)
            done_s = None if done_ns is None else to_seconds(done_ns)
            self._tables.add(
                "receptions", (*head, station, distance_m, *times_s, done_s, outcome, reason)
            )
