"""Counts what became of every message. `Tallies` has those that went to the radio."""

from collections import Counter

import numpy as np

from pqv2x._native import Arrival, Outgoing, Scene, Tallies, Verdicts
from pqv2x.protocols.host import AUXILIARY_KINDS, Kind
from pqv2x.seam import Integers, Stations
from pqv2x.security.deferred import DeferredScheme
from pqv2x.settings import RunSettings
from pqv2x.station.roster import Roster
from pqv2x.tables import Batch, Coded
from pqv2x.units import NS_PER_S, to_ns

KINDS = tuple(Kind)  # the native module knows a kind by its place here
_DEFAULT_WARMUP_NS = 2 * NS_PER_S


class Accounts:
    def __init__(self, settings: RunSettings, roster: Roster) -> None:
        self._roster = roster
        verdict, end_ns = settings.verdict, settings.duration_ns
        from_ns = 0
        if verdict.warmup is not None:
            from_ns = to_ns(verdict.warmup)
        elif settings.protocol.name == "awareness":
            from_ns = min(_DEFAULT_WARMUP_NS, end_ns // 5)
        deadlines_ns = (to_ns(verdict.deadline), to_ns(verdict.confirm_deadline))
        # Later messages would be cut off by the end of the run before their deadlines.
        self.tallies = Tallies(verdict.range, deadlines_ns, (from_ns, end_ns - max(deadlines_ns)))
        self.commands_dropped = 0
        self.unsent: Counter[str] = Counter()
        self.oversized: tuple[int, int] | None = None  # bytes and airtime
        self.max_oversized_bytes = 0
        self.forgeries_received = self.forgeries_delivered = self.forgeries_accepted = 0

    def skip(self, station: int, kind: Kind, now_ns: int, outcome: str) -> None:
        self._settle_unsent(Outgoing(kind, station, [], now_ns, now_ns), outcome)
        self.unsent[outcome] += 1

    def refuse_oversized(self, message: Outgoing, size_bytes: int, airtime_ns: int) -> None:
        self._settle_unsent(message, "failed_access")
        if message.honest:
            self.unsent["failed_access"] += 1
            self.oversized = (size_bytes, airtime_ns)
            self.max_oversized_bytes = max(self.max_oversized_bytes, size_bytes)

    def confirm(
        self, message: Outgoing, scene: Scene, stations: Stations, times_ns: Integers
    ) -> None:
        if message.honest:
            self.tallies.confirm(scene, message.sender, message.made_ns, stations, times_ns)
        else:
            self.forgeries_accepted += len(_among(message.first_hearers, stations))

    def count_forgery(self, arrival: Arrival, verdicts: Verdicts | None) -> None:
        """Without `verdicts`, every receiver accepted it."""
        self.forgeries_received += len(arrival.receivers)
        fooled = arrival.receivers[verdicts.checks.accepted] if verdicts else arrival.receivers
        fooled = _among(arrival.message.first_hearers, fooled)
        self.forgeries_delivered += len(fooled)
        if verdicts and isinstance(verdicts.scheme, DeferredScheme):
            fooled = fooled[~self._roster.pqc[fooled]]  # the others wait for confirmation
        self.forgeries_accepted += len(fooled)

    def take_messages(self, least_rows: int) -> Batch | None:
        """The `messages` table's new rows, if there are that many."""
        if not len(rows := self.tallies.take_rows(least_rows)):
            return None
        made_ns, senders, kinds, honest, *counts, airtime_ns = rows.T
        named = Coded([kind.value for kind in KINDS], kinds)
        return [made_ns / NS_PER_S, senders, named, honest != 0, *counts, airtime_ns / NS_PER_S]

    def _settle_unsent(self, message: Outgoing, outcome: str) -> None:
        if message.honest and message.kind not in AUXILIARY_KINDS:
            addresses = (message.sender, message.recipient)
            self.tallies.settle_unsent(self._roster.scene, addresses, message.made_ns, outcome)


def _among(first_hearers: Stations | None, stations: Stations) -> Stations:
    return stations if first_hearers is None else np.intersect1d(stations, first_hearers)
