"""Numbers and capacities, in words."""

import math
from collections.abc import Iterable, Sequence

from pqv2x.analysis.capacity import CapacityEstimate, Cause, Interval, Status
from pqv2x.analysis.measures import CONFIRMED, VERIFIED
from pqv2x.analysis.naming import MODELLED_MARK
from pqv2x.analysis.study import Study

Estimates = Sequence[CapacityEstimate]

PROTOCOL_TITLES = {"awareness": "Awareness", "alert": "Alerts", "key-exchange": "Key exchange"}
DELIVERY_TITLES = {VERIFIED.column: "verified", CONFIRMED.column: "quantum-safe"}
MODELLED_NOTE = f"{MODELLED_MARK} Modelled: real sizes and charged times, maths skipped."

_SIGNS = {Status.AT_LEAST: "≥ ", Status.BELOW: "< ", Status.AT_MOST: "≤ ", Status.ABOVE: "> "}
_WORDS = _SIGNS | {Status.AT_LEAST: "at least ", Status.BELOW: "fewer than "}
_WITH_ARTICLE = (Cause.CHANNEL, Cause.SENDER, Cause.RECEIVER, Cause.CHANNEL_OR_RANGE)
_NOTABLE_LOSS = 0.005


def number(value: float) -> str:
    """Three significant digits, or all the digits before the point. Blank if there is none."""
    if math.isnan(value):
        return ""
    if abs(value) >= 99.95:
        return f"{value:.0f}".replace("-", "−")
    if abs(value) < 1e-9:
        return "0"
    decimals = 2 - math.floor(math.log10(abs(value)))
    return f"{value:.{decimals}f}".rstrip("0").rstrip(".").replace("-", "−")


def percent(share: float) -> str:
    return "" if math.isnan(share) else f"{number(100 * share)}%"


def span(values: Iterable[float]) -> str:
    """Such as `2 to 3.8`, or one number if the ends read the same. Blank if there is none."""
    finite = sorted(value for value in values if math.isfinite(value))
    return " to ".join(dict.fromkeys(map(number, finite[:1] + finite[-1:])))


def percent_span(shares: Iterable[float]) -> str:
    """Such as `5 to 10%`, or `under 1%`."""
    points = [100 * share for share in shares if math.isfinite(share)]
    return "under 1%" if max(points) < 1 else f"{span(map(round, points))}%"


def duration(values_s: Iterable[float]) -> str:
    """Their `span`, in ms, or in s if all reach one."""
    finite = [value for value in values_s if math.isfinite(value)]
    if not finite:
        return ""
    return f"{span(finite)} s" if min(finite) >= 1 else f"{span(1e3 * v for v in finite)} ms"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def spaced(*texts: str) -> str:
    """Those that are not blank, with spaces between."""
    return " ".join(filter(None, texts))


def without_controls(name: str) -> str:
    """A terminal would obey the control characters in a user's name, and no font has them."""
    return "".join(letter if letter.isprintable() else " " for letter in name)


def level(study: Study, density: float) -> str:
    key = study.searched_key
    return f"{key}={number(density)}" if key else f"{number(density)} vehicles"


def mark(estimate: CapacityEstimate) -> str:
    return "*" if estimate.steady is False else ""


def marks_explained(estimates: Estimates) -> list[str]:
    notes = []
    if any(each.rough for each in estimates):
        notes.append("~ Rough: delivery collapses between two densities that are far apart.")
    if any(each.is_drifting for each in estimates):
        notes.append("* Rests on runs that were not steady, so do not quote it.")
    elif any(each.steady is False for each in estimates):
        notes.append("* Up to one in eight of the runs behind it was not steady.")
    return notes


def capacity(estimate: CapacityEstimate, of: Interval | None = None, words: bool = False) -> str:
    """Such as `118`, `~58`, `61*`, `≥ 200`, `< 10` or `none`; `of` another of its quantities."""
    if estimate.is_hopeless:
        return "none"
    of = of or estimate.answer
    if math.isnan(of.value):
        return ""
    prefix = "~" if estimate.rough else (_WORDS if words else _SIGNS).get(estimate.status, "")
    digits = number(of.value) if of is estimate.value else _vehicles(of.value)
    return prefix + digits + (mark(estimate) if of is estimate.answer else "")


def capacity_with_interval(estimate: CapacityEstimate) -> str:
    if not estimate.has_interval:
        return capacity(estimate)
    digits = _vehicles if estimate.is_in_vehicles else number
    low, high = estimate.answer.low, estimate.answer.high
    below, above = ("≤", ">") if estimate.increasing else ("<", "≥")
    start = f"{below} {digits(estimate.lowest_tried)}" if math.isnan(low) else digits(low)
    end = f"{above} {digits(estimate.highest_tried)}" if math.isnan(high) else digits(high)
    return f"{capacity(estimate)} ({start} to {end})"


def in_full(estimate: CapacityEstimate) -> str:
    return at_rate(capacity_with_interval(estimate) or estimate.status, estimate)


def message_rate(estimate: CapacityEstimate) -> str:
    return "" if math.isnan(estimate.throttled_rate) else f"{round(estimate.message_rate, 1):g} Hz"


def at_rate(text: str, estimate: CapacityEstimate) -> str:
    return text if math.isnan(estimate.throttled_rate) else f"{text} at {message_rate(estimate)}"


def cause(estimate: CapacityEstimate) -> str:
    """What gave out first, as it reads in a sentence."""
    blamed = estimate.gave_out_first
    return f"the {blamed}" if blamed in _WITH_ARTICLE else blamed or ""


def losses(estimate: CapacityEstimate) -> str:
    shares = estimate.losses.items()
    return ", ".join(f"{name} {share:.1%}" for name, share in shares if share >= _NOTABLE_LOSS)


def question(estimates: Estimates) -> str:
    """Such as `most vehicles at which 90% of messages within 300 m are verified within 100 ms`."""
    if estimates[0].is_in_vehicles:
        return f"most vehicles at which {criterion(estimates)}"
    ways = {"lowest" if each.increasing else "highest" for each in estimates}
    return f"{' or '.join(sorted(ways))} {estimates[0].over} at which {criterion(estimates)}"


def heading(estimate: CapacityEstimate) -> str:
    return f"{'Vehicles' if estimate.is_in_vehicles else estimate.over} (95%)"


def criterion(estimates: Estimates, confirmed: bool = False) -> str:
    """Such as `90% of messages within 300 m are verified within 100 ms`."""
    share, range_m = shared(estimates, "verdict.target"), shared(estimates, "verdict.range")
    return spaced(
        "the target share" if share is None else percent(share),
        "of messages within",
        "range" if range_m is None else f"{number(range_m)} m",
        "are proof against a quantum attacker" if confirmed else "are verified",
        deadline(estimates, confirmed),
    )


def deadline(estimates: Estimates, confirmed: bool) -> str:
    limit_s = shared(estimates, "verdict.confirm_deadline" if confirmed else "verdict.deadline")
    return "in time" if limit_s is None else f"within {number(limit_s * 1000)} ms"


def shared(estimates: Estimates, key: str) -> float | None:
    """The value of a numeric setting, if all have the same one."""
    first, *others = {each.series.settings.get(key) for each in estimates}
    return None if others or first is None else float(first)


def _vehicles(count: float) -> str:
    return f"{count:.0f}" if count >= 10 else f"{round(count, 1):g}"


def seeds_note(study: Study) -> str:
    if study.search:
        return "Means over seeds, with 95% intervals where the search used more than one."
    several = study.configurations["seeds"].max() > 1
    return "Means over seeds, with 95% intervals." if several else "One seed, so no intervals."


def pairs_note(study: Study) -> str:
    """The denominator of every delivery ratio."""
    ranges = study.configurations["verdict.range"].unique()
    reach = f"{number(ranges[0])} m" if len(ranges) == 1 else "verdict.range"
    return (
        f"Delivery is a share of pairs: each honest message made after the warm-up, times each "
        f"intended receiver within {reach}, those behind buildings included."
    )
