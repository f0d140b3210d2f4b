"""The `receptions` table: what each receiver made of each message, when, and why."""

from typing import TYPE_CHECKING

from pqv2x.security.host import Verification
from pqv2x.security.message import Arrival, Scope
from pqv2x.tables import TableWriter
from pqv2x.units import to_seconds

if TYPE_CHECKING:
    from pqv2x.station.station_table import StationTable

_CONFIRMATIONS = {Scope.WHOLE: "confirmed", Scope.MOTION: "motion-confirmed"}
_REASONS = {
    "no-certificate": "the receiver lacks the sender's certificate",
    "dropped": "the receiver's processor was too busy to take the check",
    "stale": "by the receiver's clock it is older than security.max_age",
    "duplicate": "the receiver has accepted it before",
    "revoked": "the receiver holds the sender's certificate to be revoked",
    "pending": "nothing authenticates it until it is confirmed",
}


class Trace:
    def __init__(self, tables: TableWriter, stations: "StationTable") -> None:
        self._tables, self._stations = tables, stations

    def delivered(self, now_ns: int, arrival: Arrival, verification: Verification) -> None:
        sent = arrival.sent
        head = (to_seconds(now_ns), arrival.id, sent.type.name, sent.sender)
        times_s = (to_seconds(sent.made_ns), to_seconds(sent.ready_ns))
        for station, status, done_ns, _ in verification.verdicts.rows():
            outcome = _CONFIRMATIONS[verification.confirms] if verification.confirms else status
            reason = _REASONS.get(status)
            if status == "rejected":
                reason = verification.reasons[bool(self._stations.pqc[station])]
            distance_m = self._stations.distance_m(sent.sender, station)
            done_s = None if status == "dropped" else to_seconds(done_ns)
            self._tables.add(
                "receptions", (*head, station, distance_m, *times_s, done_s, outcome, reason)
            )
