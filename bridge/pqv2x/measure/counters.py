"""Counts what became of every message. The native `DeliveryCounters` does the sums."""

from collections import Counter
from typing import TYPE_CHECKING

from pqv2x._native import DeliveryCounters, RunningHash
from pqv2x.protocols.alert import BRAKING_BSM, BRAKING_DENM
from pqv2x.security.message import MessageType, Transmission
from pqv2x.settings import RunSettings
from pqv2x.tables import TABLES, Batch, Coded
from pqv2x.units import NS_PER_S, to_ns

if TYPE_CHECKING:
    from pqv2x.station.station_table import StationTable

# These are judged by the warned share, and are left out of delivery and sizes.
_OF_BRAKING = (BRAKING_DENM, BRAKING_BSM)
_DEFAULT_WARMUP_NS = 2 * NS_PER_S


def warmup_ns(settings: RunSettings, by_default: bool = True) -> int:
    if settings.verdict.warmup is not None:
        return to_ns(settings.verdict.warmup)
    return min(_DEFAULT_WARMUP_NS, settings.duration_ns // 5) if by_default else 0


class Metrics:
    def __init__(self, settings: RunSettings, stations: "StationTable", warms_up: bool) -> None:
        self._stations = stations
        verdict, end_ns = settings.verdict, settings.duration_ns
        from_ns = warmup_ns(settings, warms_up)
        deadlines_ns = (to_ns(verdict.deadline), to_ns(verdict.confirm_deadline))
        # Later messages would be cut off by the end of the run before their deadlines.
        counted_ns = (from_ns, end_ns - max(deadlines_ns))
        self.measured_ns = counted_ns
        self.counters = DeliveryCounters(verdict.range, deadlines_ns, counted_ns)
        self.fingerprint = RunningHash()
        self._kinds: dict[tuple[str, str], int] = {}
        self.commands_dropped = 0
        self.unsent: Counter[str] = Counter()
        self.oversized: tuple[int, int] | None = None  # bytes and airtime
        self.max_oversized_bytes = 0
        # While a replay records: each unsent message's sender and time, whether it warns, and why.
        self.refused: list[tuple[int, int, bool, str]] | None = None

    def kind_number(self, type: MessageType, over_limit: str) -> int:
        """The number by which the native counters know a row's `kind` and `over_limit`."""
        key = (type.name, over_limit)
        if key not in self._kinds and type in _OF_BRAKING:
            self.counters.add_warning_kind(len(self._kinds))
        return self._kinds.setdefault(key, len(self._kinds))

    def skip(self, station: int, type: MessageType, now_ns: int, outcome: str) -> None:
        """Count a message that was due and could not be made, under one of `tables.OUTCOMES`."""
        self._settle_unsent(Transmission(type, station, [], now_ns, now_ns), outcome)
        self.unsent[outcome] += 1

    def refuse_oversized(self, message: Transmission, size_bytes: int, airtime_ns: int) -> None:
        self._settle_unsent(message, "failed_access")
        if message.honest:
            self.unsent["failed_access"] += 1
            self.oversized = (size_bytes, airtime_ns)
            self.max_oversized_bytes = max(self.max_oversized_bytes, size_bytes)

    def take_messages(self) -> Batch | None:
        """The `messages` table's new rows."""
        if not len(cells := self.counters.take_cells()):
            return None
        columns = cells.reshape(-1, len(TABLES["messages"].columns) - 1).T
        made_ns, senders, kinds, honest, *counts, airtime_ns, ids = columns
        named, limits = (Coded(texts, kinds) for texts in zip(*self._kinds, strict=True))
        made_s, airtime_s = made_ns / NS_PER_S, airtime_ns / NS_PER_S
        return [made_s, senders, named, honest != 0, *counts, airtime_s, ids, limits]

    def _settle_unsent(self, message: Transmission, outcome: str) -> None:
        if self.refused is not None and message.honest and not message.type.auxiliary:
            warns = message.type in _OF_BRAKING
            self.refused.append((message.sender, message.made_ns, warns, outcome))
        if message.honest and not message.type.auxiliary and message.type not in _OF_BRAKING:
            addresses = (message.sender, message.recipient)
            self.counters.settle_unsent(
                self._stations.positions, addresses, message.made_ns, outcome
            )
