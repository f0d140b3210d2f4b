"""A run's measures of safety, from the native sums. docs/safety.md defines them."""

from collections.abc import Iterator

import numpy as np

from pqv2x._native import DeliveryCounters
from pqv2x.tables import UNTRACKED_CAUSES, Cell, Summary
from pqv2x.units import to_seconds

# How the columns end for each kind of trust: any, then quantum-safe.
_ENDINGS = ("", "_quantum_safe")
_SHORT_LEAD_QUANTILE = 0.05

_Cells = Iterator[tuple[str, Cell]]


def safety_columns(counters: DeliveryCounters) -> Summary:
    """A measure for which there was nothing to count is left out."""
    return dict((*_tracking(counters), *_warnings(counters), *_conflicts(counters)))


def _tracking(counters: DeliveryCounters) -> _Cells:
    (far_ns, near_ns), (*motion_ages_ns2, whole_age_ns2) = counters.neighbour_sums()
    if not (in_range_ns := far_ns + near_ns):
        return
    yield "information_age_whole", to_seconds(whole_age_ns2) / in_range_ns
    for ending, age_ns2 in zip(_ENDINGS, motion_ages_ns2, strict=True):
        quantum_safe = bool(ending)
        (tracked_far_ns, tracked_near_ns), aware_ns, untracked_ns = counters.tracking(quantum_safe)
        yield f"tracked_share{ending}", (tracked_far_ns + tracked_near_ns) / in_range_ns
        yield f"awareness{ending}", aware_ns / in_range_ns
        if near_ns:
            yield f"tracked_share_100m{ending}", tracked_near_ns / near_ns
        # Under a classical scheme this age would only say how long the run was.
        if aware_ns or not quantum_safe:
            yield f"information_age{ending}", to_seconds(age_ns2) / in_range_ns
        for cause in UNTRACKED_CAUSES:
            yield f"untracked_{cause.name}_share{ending}", untracked_ns[cause.name] / in_range_ns


def _warnings(counters: DeliveryCounters) -> _Cells:
    events, pairs, warned = counters.warnings()
    if not events:
        return
    yield "braking_events", events
    for ending, (in_300_ms, in_150_ms) in zip(_ENDINGS, warned, strict=True):
        yield f"warned_share{ending}", in_300_ms / pairs
        yield f"warned_share_150ms{ending}", in_150_ms / pairs


def _conflicts(counters: DeliveryCounters) -> _Cells:
    if not (conflicts := counters.conflicts()):
        return
    needed_ns, leads_ns = map(np.array, zip(*conflicts, strict=True))
    yield "conflicts", len(conflicts)
    for ending, lead_ns in zip(_ENDINGS, leads_ns.T, strict=True):
        yield f"conflict_warned_share{ending}", float(np.mean(lead_ns >= needed_ns))
        short_ns = np.sort(lead_ns)[int(_SHORT_LEAD_QUANTILE * len(lead_ns))]
        yield f"conflict_lead_p5{ending}", to_seconds(int(short_ns))
