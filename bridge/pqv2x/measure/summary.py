"""A finished run's row of runs.csv, its tables of delivery, and the notices of what limited it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from pqv2x.attacks import ATTACKERS
from pqv2x.capture.pattern import Pattern
from pqv2x.errors import RunError
from pqv2x.measure.channel import ChannelStats
from pqv2x.measure.classes import class_rows
from pqv2x.measure.loads import ratio
from pqv2x.measure.notices import Notice, notice, notice_columns
from pqv2x.measure.safety import safety_columns
from pqv2x.protocols import Protocol
from pqv2x.seam import Stations
from pqv2x.security.scheme_set import run_claim
from pqv2x.settings import RunSettings
from pqv2x.tables import (
    LATENCY_PARTS,
    OUTCOMES,
    PROTOCOL_COLUMNS,
    SUMMARY_COLUMNS,
    TABLES,
    WAITING,
    Summary,
)
from pqv2x.units import to_seconds

if TYPE_CHECKING:
    from pqv2x.station.host import FleetHost

_CLASSES = {"legacy": False, "pqc": True}
_MOMENTS = ("accepted", "confirmed", "first-verified")
_COUNTS = [
    column.name for column in TABLES["delivery"].columns if column.type is int and column != WAITING
]
_NAMED_RSUS = 3
_PERCENTILES = (50, 95, 99)
_LATENCIES = ["latency", *(f"latency_{part.name}" for part in LATENCY_PARTS)]

Histogram = Counter[float]


def summarise(
    host: FleetHost,
    stats: ChannelStats,
    protocols: Sequence[Protocol],
    missed: Iterable[Notice],
    others: Iterable[Notice],
) -> Summary:
    """`missed` are of accidents that never happened. `others` apply only if vehicles took part."""
    settings, metrics, sensed = host.settings, host.metrics, stats.sensed_totals
    can_tell = stats.steadiness.can_tell
    falling_behind = stats.steadiness.write_off() if can_tell else 0
    drifts = list(stats.steadiness.drifts(falling_behind)) if can_tell else []
    histograms = _record_delivery(host)
    for row in class_rows(settings.classes, metrics.counters):
        host.tables.add("classes", row)
    processors = host.cpus.queues
    frames_sent, frames_received, frames_dropped = host.link.frames.frame_counts()
    sized_messages, total_bytes, total_airtime_ns, max_bytes = metrics.counters.sizes()
    estimated = sorted(host.cpus.estimated())
    summary: Summary = dict.fromkeys(column.name for column in SUMMARY_COLUMNS)
    summary |= dict.fromkeys(column.name for column in host.protocol.columns)
    for protocol in protocols:
        summary |= _own_results(protocol, host.protocol)
    summary |= _delivery(host) | _latency(host, histograms) | _neighbours(host)
    summary |= host.loads.close()
    if host.protocol.family != "awareness":  # an exchange is judged among all that took part
        summary["vehicles"] = len(stats.vehicles)
    summary |= {
        "security_label": host.schemes.label(host.pki.any_identity()).short,
        "quantum_claim": run_claim(settings.security, settings.fleet).quantum.value,
        "estimated_costs": "; ".join(f"{name} {operation}" for name, operation in estimated),
        "modelled_algorithms": "; ".join(sorted(host.meter.paper_only)),
        "protocol_family": host.protocol.family,
        "steady": not drifts if can_tell else None,
        "frames_sent": frames_sent,
        "frames_received": frames_received,
        "lost_to_collision": sensed["lost_to_collision"],
        "lost_to_errors": sensed["lost_to_errors"],
        "lost_while_sending": sensed["lost_while_sending"],
        "certificate_share": ratio(host.security.with_certificate, host.security.measured_cams),
        "message_bytes": ratio(total_bytes, sized_messages),
        "max_message_bytes": max(max_bytes, metrics.max_oversized_bytes) or None,
        "message_airtime": ratio(to_seconds(total_airtime_ns), sized_messages),
        "processor_drops": processors.drops,
        "messages_unsent": metrics.unsent.total(),
        "actions_dropped": metrics.commands_dropped + frames_dropped,
    }
    if summary["alerts_accepted"] is not None or stats.lane_changes:
        summary["lane_changes"] = stats.lane_changes
    if host.judge:
        summary |= host.judge.columns()
    # What the processors did shows on air only in part, so its results join the fingerprint.
    work = (processors.core_busy_ns, processors.drops)
    metrics.fingerprint.update(repr((*work, sensed["busy_ns"], summary["verified_pdr"])).encode())
    summary["fingerprint"] = metrics.fingerprint.digest()[:16].hex()
    notices = [*_limits(host, summary), *missed, *drifts]
    if falling_behind:
        notices.append(notice("backlogs-growing", stations=falling_behind))
    if stats.vehicles:
        notices += others
    return summary | notice_columns(notices)


def _own_results(protocol: Protocol, main: Protocol) -> Summary:
    types = {column.name: column.type for column in (*PROTOCOL_COLUMNS, *main.columns)}
    results = protocol.results()
    if unknown := sorted(results.keys() - types.keys()):
        raise RunError(
            f"The protocol {main.name} gave {unknown[0]!r}, which is not in its `columns`."
        )
    return {
        name: None if cell is None or cell != cell else types[name](cell)
        for name, cell in results.items()
    }


def _record_delivery(host: FleetHost) -> dict[str, Histogram]:
    """Write the `delivery` and `latencies` tables, and return the histograms of all receivers."""
    counters = host.metrics.counters
    merged: dict[str, Histogram] = {moment: Counter() for moment in _MOMENTS}
    for name, pqc in _CLASSES.items():
        bands = zip(counters.bands(pqc), counters.tracking_by_band(pqc), strict=True)
        for (distance_m, counts, mean_ns), tracking_ns in bands:
            if counts["offered"] or any(tracking_ns):
                latency_s = None if mean_ns is None else to_seconds(mean_ns)
                pairs = (*map(counts.get, _COUNTS), latency_s, counts[WAITING.name])
                tracking_s = map(to_seconds, tracking_ns)
                host.tables.add("delivery", (name, distance_m, *pairs, *tracking_s))
        for moment, bins in zip(_MOMENTS, counters.histograms(pqc), strict=True):
            for centre_ns, count in bins:
                host.tables.add("latencies", (name, moment, to_seconds(centre_ns), count))
                merged[moment][to_seconds(centre_ns)] += count
    return merged


def _delivery(host: FleetHost) -> Summary:
    metrics = host.metrics
    by_class = {name: Counter(metrics.counters.within_range(pqc)) for name, pqc in _CLASSES.items()}
    pairs = by_class["legacy"] + by_class["pqc"]
    offered = pairs["offered"]
    return {
        "neighbours": ratio(offered, metrics.counters.messages_counted),
        "pdr": ratio(pairs["received"], offered),
        "verified_pdr": ratio(pairs["verified"], offered),
        "confirmed_pdr": ratio(pairs["confirmed"], offered),
        "clear_pdr": ratio(pairs["clear_received"], pairs["clear_offered"]),
        **{
            f"verified_pdr_{name}": ratio(c["verified"], c["offered"])
            for name, c in by_class.items()
        },
        **{f"{o.name}_share": ratio(pairs[o.name], offered) for o in (*OUTCOMES[1:], WAITING)},
    }


def _neighbours(host: FleetHost) -> Summary:
    counters = host.metrics.counters
    encounters, verified = counters.encounters()
    gaps = Counter({to_seconds(centre_ns): count for centre_ns, count in counters.gaps()})
    return {
        **safety_columns(counters),
        "gap_p95": _percentile(gaps, 95),
        "never_verified_share": ratio(encounters - verified, encounters),
    }


def _latency(host: FleetHost, histograms: dict[str, Histogram]) -> Summary:
    summary: Summary = {}
    if host.protocol.family == "awareness":
        pairs, (total, crypto, airtime, propagation) = host.metrics.counters.latency_sums()
        sums_ns = (total, crypto, total - crypto - airtime - propagation, airtime, propagation)
        means = [ratio(to_seconds(sum_ns), pairs) for sum_ns in sums_ns]
        spread = histograms["accepted"]
        summary["confirm_latency_p50"] = _percentile(histograms["confirmed"], 50)
        summary["first_verified_p50"] = _percentile(histograms["first-verified"], 50)
    elif host.log.exchanges:
        means = np.mean(host.log.exchanges, axis=0).tolist()
        spread = Counter(parts[0] for parts in host.log.exchanges)
    else:
        return summary
    summary |= dict(zip(_LATENCIES, means, strict=True))
    return summary | {f"latency_p{rank}": _percentile(spread, rank) for rank in _PERCENTILES}


def _percentile(histogram: Histogram, rank: int) -> float | None:
    remaining = histogram.total() * rank / 100
    for value in sorted(histogram):
        remaining -= histogram[value]
        if remaining <= 0:
            return value
    return None


def _limits(host: FleetHost, summary: Summary) -> Iterator[Notice]:
    metrics = host.metrics
    if not summary["vehicles"]:
        yield notice("no-vehicles")
    elif summary["pdr"] is None:
        yield notice("no-receivers")
    if host.judge:
        yield from host.judge.notices()
    if capture := host.settings.protocol.capture:
        for omission, count in Pattern.of(capture).left_out.items():
            yield notice(f"capture-{omission}", count=count)
    if metrics.oversized:
        size_bytes, airtime_ns = metrics.oversized
        yield notice("message-too-long", bytes=size_bytes, airtime=to_seconds(airtime_ns))
    for limit, count in sorted((+host.link.over_limit).items()):
        yield notice("messages-split", count=count, limit=limit)
    for outcome, count in sorted(metrics.unsent.items()):
        yield notice("messages-unsent", count=count, reason=outcome)
    if drops := host.cpus.queues.drops:
        yield notice("checks-dropped", count=drops)
    for name, caution in sorted(host.meter.cautions.items()):
        yield notice("algorithm-doubted", algorithm=name, caution=caution)
    for name, source in sorted(host.meter.paper_only.items()):
        yield notice("algorithm-modelled", algorithm=name, source=source.rstrip("."))
    if not host.cpus.is_ideal:
        for scheme, step in host.schemes.free_steps():
            yield notice("step-uncharged", scheme=scheme, step=step)
        if work := host.meter.unclaimed:
            yield notice("operation-uncharged", algorithm=work.algorithm, operation=work.name)


class CoverageCheck:
    """Whether each RSU and fixed attacker took any part in a run.

    Fixed stations have the lowest numbers: the RSUs, and then the attackers.
    """

    def __init__(self, settings: RunSettings) -> None:
        self.fixed = settings.fixed_stations
        self._rsus = len(settings.rsu or ())
        self._reached_nobody = set(range(len(self.fixed)))
        self._heard_no_vehicle = set(range(self._rsus))
        self._attackers_drive = settings.attack.share > 0
        kind = settings.attack.kind
        self._attackers_send = kind != "none" and not ATTACKERS.find(kind).code.only_listens
        self._sent: set[int] = set()

    def arrived(self, sender: int, receivers: Stations) -> None:
        first_vehicle = len(self.fixed)
        if sender < first_vehicle:
            self._sent.add(sender)
            # An RSU must reach a vehicle. An attacker may also aim at an RSU.
            if len(receivers) and (sender >= self._rsus or receivers.max() >= first_vehicle):
                self._reached_nobody.discard(sender)
        elif self._heard_no_vehicle:
            self._heard_no_vehicle.difference_update(receivers[receivers < self._rsus].tolist())

    def notices(self) -> Iterator[Notice]:
        rsus = sorted(number for number in self._reached_nobody if number < self._rsus)
        # An RSU that has nothing to send still takes part if it hears a vehicle.
        unheard_rsus = [n for n in rsus if n in self._sent or n in self._heard_no_vehicle]
        for number in unheard_rsus[:_NAMED_RSUS]:
            yield notice("rsu-unheard", **self._place(number))
        if more := unheard_rsus[_NAMED_RSUS:]:
            yield notice("more-rsus-unheard", count=len(more))
        attackers = set(range(self._rsus, len(self.fixed)))
        if self._attackers_send and (unheard := attackers & self._reached_nobody):
            first = min(unheard)
            code = "attacker-unheard" if first in self._sent else "attacker-silent"
            none_heard = unheard == attackers and not self._attackers_drive
            yield notice(
                code, **self._place(first), untested="attack" if none_heard else "attacker"
            )

    def _place(self, number: int) -> dict[str, int]:
        _, x_m, y_m = self.fixed[number]
        return {"x": round(x_m), "y": round(y_m)}
