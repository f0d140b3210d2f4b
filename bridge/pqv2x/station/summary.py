"""Turns a finished run's accounts into its row of runs.csv, and its tables of delivery."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from pqv2x.protocols.host import Role
from pqv2x.security.suite import run_label
from pqv2x.settings import Accident
from pqv2x.station.census import Census
from pqv2x.station.services import Services
from pqv2x.station.warnings import warnings
from pqv2x.tables import LATENCY_PARTS, OUTCOMES, SUMMARY_COLUMNS, TABLES, Summary
from pqv2x.units import NS_PER_S, to_seconds

_CLASSES = {"legacy": False, "pqc": True}
_MOMENTS = ("accepted", "confirmed", "first-verified")
_COUNTS = [column.name for column in TABLES["delivery"].columns if column.type is int]
_PERCENTILES = (50, 95, 99)
_LATENCIES = ["latency", *(f"latency_{part.name}" for part in LATENCY_PARTS)]

Histogram = Counter[float]


def summarise(
    services: Services, census: Census, counts: dict[str, int], missed: Sequence[Accident]
) -> Summary:
    settings, accounts, sensed = services.settings, services.accounts, census.sensed_totals
    histograms = _record_delivery(services)
    honest_ns = census.lifetime_ns[Role.VEHICLE] + census.lifetime_ns[Role.RSU]
    processors = services.devices.processors
    flights = services.link.flights
    sized_messages, total_bytes, total_airtime_ns, max_bytes = accounts.tallies.sizes()
    estimated = sorted(services.devices.estimated)
    summary: Summary = dict.fromkeys(column.name for column in SUMMARY_COLUMNS)
    summary |= {name: count for name, count in counts.items() if name in summary}
    summary |= _delivery(services) | _latency(services, histograms)
    summary |= {
        "security_label": run_label(settings.security).short,
        "estimated_costs": "; ".join(f"{name} {operation}" for name, operation in estimated),
        "vehicles": len(census.vehicles),
        "frames_sent": flights.frames_sent,
        "frames_received": flights.frames_received,
        "lost_to_collision": sensed["lost_to_collision"],
        "lost_to_errors": sensed["lost_to_errors"],
        "lost_while_sending": sensed["lost_while_sending"],
        "collision_probability": _ratio(
            sensed["lost_to_collision"], sensed["lost_to_collision"] + sensed["decoded"]
        ),
        "cbr": _ratio(sensed["busy_ns"], census.lifetime_ns.total()),
        "message_bytes": _ratio(total_bytes, sized_messages),
        "max_message_bytes": max(max_bytes, accounts.max_oversized_bytes) or None,
        "message_airtime": _ratio(to_seconds(total_airtime_ns), sized_messages),
        "processor_load": _ratio(processors.core_busy_ns, honest_ns * settings.device.cores),
        "processor_drops": processors.drops,
        "messages_unsent": accounts.unsent.total(),
        "actions_dropped": accounts.commands_dropped + flights.frames_dropped,
    }
    if "cams_made" in counts:
        summary["message_rate"] = _ratio(
            counts["cams_made"] * NS_PER_S, census.lifetime_ns[Role.VEHICLE]
        )
    if "alerts_accepted" in counts:
        summary["lane_changes"] = census.lane_changes
    if settings.attack.kind != "none":
        for name in ("forgeries_received", "forgeries_delivered", "forgeries_accepted"):
            summary[name] = getattr(accounts, name)
    # What the processors did shows on air only in part, so its results join the fingerprint.
    results = (
        processors.core_busy_ns,
        processors.drops,
        sensed["busy_ns"],
        summary["verified_pdr"],
    )
    services.fingerprint.update(repr(results).encode())
    summary["fingerprint"] = services.fingerprint.digest()[:16].hex()
    summary["warnings"] = " ".join(warnings(services, summary, missed))
    return summary


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def _record_delivery(services: Services) -> dict[str, Histogram]:
    """Write the `delivery` and `latencies` tables, and return the histograms of all receivers."""
    tallies = services.accounts.tallies
    merged: dict[str, Histogram] = {moment: Counter() for moment in _MOMENTS}
    for name, pqc in _CLASSES.items():
        for distance_m, counts, mean_ns in tallies.bands(pqc):
            if counts[0]:
                latency_s = None if mean_ns is None else to_seconds(mean_ns)
                services.ledger.add("delivery", (name, distance_m, *counts, latency_s))
        for moment, bins in zip(_MOMENTS, tallies.histograms(pqc), strict=True):
            for centre_ns, count in bins:
                services.ledger.add("latencies", (name, moment, to_seconds(centre_ns), count))
                merged[moment][to_seconds(centre_ns)] += count
    return merged


def _delivery(services: Services) -> Summary:
    accounts = services.accounts
    by_class = {
        name: Counter(dict(zip(_COUNTS, accounts.tallies.within_range(pqc), strict=True)))
        for name, pqc in _CLASSES.items()
    }
    pairs = by_class["legacy"] + by_class["pqc"]
    offered = pairs["offered"]
    return {
        "neighbours": _ratio(offered, accounts.tallies.messages_counted),
        "pdr": _ratio(pairs["received"], offered),
        "verified_pdr": _ratio(pairs["verified"], offered),
        "confirmed_pdr": _ratio(pairs["confirmed"], offered),
        "clear_pdr": _ratio(pairs["clear_received"], pairs["clear_offered"]),
        **{
            f"verified_pdr_{name}": _ratio(c["verified"], c["offered"])
            for name, c in by_class.items()
        },
        **{f"{o.name}_share": _ratio(pairs[o.name], offered) for o in OUTCOMES[1:]},
    }


def _latency(services: Services, histograms: dict[str, Histogram]) -> Summary:
    summary: Summary = {}
    if services.settings.protocol.name == "awareness":
        pairs, total, crypto, airtime, propagation = services.accounts.tallies.latency_sums()
        sums_ns = (total, crypto, total - crypto - airtime - propagation, airtime, propagation)
        means = [_ratio(to_seconds(sum_ns), pairs) for sum_ns in sums_ns]
        spread = histograms["accepted"]
        summary["confirm_latency_p50"] = _percentile(histograms["confirmed"], 50)
        summary["first_verified_p50"] = _percentile(histograms["first-verified"], 50)
    elif services.exchanges:
        means = np.mean(services.exchanges, axis=0).tolist()
        spread = Counter(parts[0] for parts in services.exchanges)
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
