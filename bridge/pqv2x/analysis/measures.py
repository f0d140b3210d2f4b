"""The quantities that are analysed, with their units."""

import math
from typing import NamedTuple

_LOG_ABOVE_RATIO = 40


class Unit(NamedTuple):
    stored: str
    """The unit in the result tables and in every CSV file."""
    shown: str
    scale: float = 1
    least: float = 0
    most: float = math.inf

    def needs_log_scale(self, smallest: float, largest: float) -> bool:
        is_duration = self.stored == "s" and self.least == 0
        return is_duration and 0 < _LOG_ABOVE_RATIO * smallest < largest


SHARE = Unit("share", "%", 100, most=1)
LOAD = Unit("share", "%", 100)
MILLISECONDS = Unit("s", "ms", 1e3)
MICROSECONDS = Unit("s", "µs", 1e6)
BYTES = Unit("B", "B")
COUNT = Unit("count", "")
HERTZ = Unit("Hz", "Hz")
KM_PER_HOUR = Unit("m/s", "km/h", 3.6)
PLAIN = Unit("", "", least=-math.inf)


class Measure(NamedTuple):
    column: str
    title: str
    unit: Unit

    @property
    def heading(self) -> str:
        return f"{self.title} ({self.unit.shown})" if self.unit.shown else self.title

    @property
    def log_heading(self) -> str:
        return f"{self.title} ({self.unit.shown}, log)"

    def as_difference(self) -> "Measure":
        shown = "points" if self.unit.shown == "%" else self.unit.shown
        return self._replace(unit=Unit(self.unit.stored, shown, self.unit.scale, -math.inf))


CBR = Measure("cbr", "Channel busy", SHARE)
PDR = Measure("pdr", "Received", SHARE)
VERIFIED = Measure("verified_pdr", "Verified in time", SHARE)
CONFIRMED = Measure("confirmed_pdr", "Quantum-safe in time", SHARE)
TRACKED = Measure("tracked_share", "Tracked", SHARE)
TRACKED_QUANTUM_SAFE = Measure("tracked_share_quantum_safe", "Tracked, quantum-safe", SHARE)
WARNED = Measure("warned_share", "Warned", SHARE)
WARNED_QUANTUM_SAFE = Measure("warned_share_quantum_safe", "Warned, quantum-safe", SHARE)
CONFLICTS = Measure("conflicts", "Conflicts", COUNT)
CONFLICTS_WARNED = Measure("conflict_warned_share", "Conflicts warned", SHARE)
CONFLICTS_WARNED_QUANTUM_SAFE = Measure(
    "conflict_warned_share_quantum_safe", "Conflicts warned, quantum-safe", SHARE
)
COLLISIONS = Measure("collision_probability", "Collisions", SHARE)
LATENCY = Measure("latency", "Mean latency", MILLISECONDS)
MEDIAN_LATENCY = Measure("latency_p50", "Median latency", MILLISECONDS)
MESSAGE_BYTES = Measure("message_bytes", "Message", BYTES)
AIRTIME = Measure("message_airtime", "Airtime", MILLISECONDS)
PROCESSOR_LOAD = Measure("processor_load", "Processor load", LOAD)
ACCELERATOR_LOAD = Measure("accelerator_load", "Hardware unit's load", LOAD)
MESSAGE_RATE = Measure("message_rate", "CAM rate", HERTZ)
MEAN_SPEED = Measure("mean_speed", "Mean speed", KM_PER_HOUR)
AWARENESS = Measure("awareness", "Neighbours known", SHARE)
GAP = Measure("gap_p95", "95th percentile gap", MILLISECONDS)
INFORMATION_AGE = Measure("information_age", "Age of information", MILLISECONDS)
HANDSHAKES = Measure("handshakes_completed", "Handshakes completed", COUNT)
HANDSHAKES_POSSIBLE = Measure("handshakes_possible", "Handshakes possible", COUNT)
ALERTS_ACCEPTED = Measure("alerts_accepted", "Alerts accepted", COUNT)
ALERTS_REJECTED = Measure("alerts_rejected", "Alerts rejected", COUNT)
LANE_CHANGES = Measure("lane_changes", "Lane changes", COUNT)
FORGERIES = Measure("forgeries_accepted", "Forgeries trusted", COUNT)


class JudgedPair(NamedTuple):
    any_trust: Measure
    quantum_safe: Measure


JUDGED_PAIRS = {
    "tracked": JudgedPair(TRACKED, TRACKED_QUANTUM_SAFE),
    "delivery": JudgedPair(VERIFIED, CONFIRMED),
}
"""The measures that have a capacity, for each value of `verdict.measure`."""
JUDGED = {
    TRACKED.column: TRACKED.column,
    TRACKED_QUANTUM_SAFE.column: TRACKED_QUANTUM_SAFE.column,
    VERIFIED.column: "judged_verified_pdr",
    CONFIRMED.column: "judged_confirmed_pdr",
}
"""For each of those, the column that is held against the target."""
QUANTUM_SAFE = frozenset(pair.quantum_safe.column for pair in JUDGED_PAIRS.values())


def of_column(column: str) -> Measure:
    """One of runs.csv's own numeric columns. None is negative, and no share is over 1."""
    is_share = {"pdr", "share", "cbr", "probability", "awareness"} & set(column.split("_"))
    return Measure(column, column, SHARE if is_share else Unit("", ""))
