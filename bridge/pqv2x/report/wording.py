"""Numbers and capacities, in words."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pqv2x.analysis.capacity import CapacityEstimate, Interval
from pqv2x.analysis.crossing import Status
from pqv2x.analysis.losses import Cause
from pqv2x.analysis.measures import JUDGED_PAIRS, KM_PER_HOUR, JudgedPair
from pqv2x.analysis.naming import MODELLED_MARK, listed
from pqv2x.analysis.study import Study
from pqv2x.analysis.words import term

Estimates = Sequence[CapacityEstimate]

PROTOCOL_TITLES = {"awareness": "Awareness", "alert": "Alerts", "key-exchange": "Key exchange"}
MODELLED_NOTE = f"{MODELLED_MARK} Modelled: real sizes and charged times, maths skipped."
TRACKED_NOTE = (
    "A neighbour within range is tracked while the receiver trusts a message from it that is fresh "
    "enough for its speed: 0.41 s old at 126 km/h, and 1.3 s at a standstill."
)

_SIGNS = {Status.AT_LEAST: "≥ ", Status.BELOW: "< "}
_WORDS = {Status.AT_LEAST: "at least ", Status.BELOW: "fewer than "}
_NOTABLE_LOSS = 0.005
_PLAIN_CAUSES: dict[str, str] = {
    Cause.CHANNEL: "a crowded radio channel",
    Cause.SENDER: "the time that signing takes",
    Cause.RECEIVER: "the time that checking takes",
    Cause.RANGE: "the radio's range",
    Cause.CHANNEL_OR_RANGE: "a crowded channel or the radio's range",
    Cause.WAITING: "the wait for keys",
    Cause.WITHHELD: "messages that congestion control holds back",
    Cause.RATE: "too few messages",
    Cause.CLASSICAL: "a lack of quantum-safe proof",
}


class Terms(NamedTuple):
    """How sentences speak of what is judged."""

    noun: str
    share: str
    question: str


_TERMS = {
    "tracked": Terms("tracking", "the tracked share", "let cars keep track of their neighbours"),
    "delivery": Terms(
        "delivery", "the share verified in time", "get their messages verified in time"
    ),
}


def terms(estimate: CapacityEstimate) -> Terms:
    return _TERMS[str(estimate.series.settings["verdict.measure"])]


def judged(estimate: CapacityEstimate) -> JudgedPair:
    return JUDGED_PAIRS[str(estimate.series.settings["verdict.measure"])]


def title(estimate: CapacityEstimate) -> str:
    """Such as `quantum-safe tracking`."""
    return f"{'quantum-safe' if estimate.is_quantum_safe else 'verified'} {terms(estimate).noun}"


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


def in_percent(share: float) -> str:
    """Always with one decimal, so that a column of them lines up."""
    return f"{100 * share:.1f}%"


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


def pace(speeds_m_per_s: Iterable[float], rates_hz: Iterable[float]) -> str:
    """Such as `108 km/h, 4.1 to 7.4 Hz`. A density means little without these."""
    speeds = span(round(speed * KM_PER_HOUR.scale, 0) for speed in speeds_m_per_s)
    rates = span(round(rate, 1) for rate in rates_hz)
    return ", ".join(filter(None, (speeds and f"{speeds} km/h", rates and f"{rates} Hz")))


def level(study: Study, density: float) -> str:
    """Such as `194 vehicles (108 km/h, 7.4 Hz)`, or the searched key's value."""
    if study.searched_key:
        return levels(study, [density])
    there = study.configurations[study.configurations["density"] == density]
    detail = pace(there["mean_speed"], there["message_rate"])
    return spaced(levels(study, [density]), detail and f"({detail})")


def levels(study: Study, densities: Sequence[float]) -> str:
    """Such as `250 and 400 vehicles`, with every one named."""
    numbers, key = listed(map(number, densities), len(densities)), study.searched_key
    return f"{key}={numbers}" if key else f"{numbers} vehicles"


def mark(estimate: CapacityEstimate) -> str:
    return "*" if estimate.steady is False else ""


def marks_explained(estimates: Estimates) -> list[str]:
    notes = []
    if any(each.rough for each in estimates):
        notes.append("~ Rough: the share collapses between two densities that are far apart.")
    if any(each.is_drifting for each in estimates):
        notes.append("* Rests on runs that were not steady, so do not quote it.")
    elif any(each.steady is False for each in estimates):
        notes.append("* Up to one in eight of the runs behind it was not steady.")
    return notes


def capacity(estimate: CapacityEstimate, of: Interval | None = None) -> str:
    """Such as `118`, `~58`, `61*`, `≥ 200`, `< 10` or `none`; `of` another of its quantities."""
    if estimate.is_hopeless:
        return "none"
    of = of or estimate.answer
    if math.isnan(of.value):
        return ""
    if of is estimate.value and _has_no_threshold(estimate):
        return f"{_values_met(estimate)} tried{mark(estimate)}"
    prefix = "~" if estimate.rough else _SIGNS.get(estimate.status, "")
    digits = number(of.value) if of is estimate.value else _vehicles(of.value)
    return prefix + digits + (mark(estimate) if of is estimate.answer else "")


def plain_capacity(estimate: CapacityEstimate) -> str:
    """Without signs or marks: `118`, `40 to 80`, `at least 200`, `up to 30%` or `none`."""
    if estimate.is_hopeless:
        return "none"
    if math.isnan(value := estimate.answer.value):
        return "no verdict"
    if _has_no_threshold(estimate):
        return f"{_values_met(estimate)} tried"
    if not estimate.is_in_vehicles:
        return _directed(key_amount(estimate.over, value), estimate)
    if estimate.rough:
        return f"{_vehicles(estimate.last_met)} to {_vehicles(estimate.first_missed)}"
    return _WORDS.get(estimate.status, "") + _vehicles(value)


def key_amount(key: str, value: float) -> str:
    """A value of a numeric key, to three digits and with its unit."""
    return term(key).amount(float(f"{value:.3g}"))


def _has_no_threshold(estimate: CapacityEstimate) -> bool:
    """Of a key that is no density, a bound such as `≤ 0.01` would read as the values that pass."""
    return estimate.status != Status.INTERPOLATED and not estimate.is_in_vehicles


def _values_met(estimate: CapacityEstimate) -> str:
    if estimate.is_met:
        return "some" if estimate.missed else "any"
    return "some" if estimate.met_again else "none"


def capacity_with_interval(estimate: CapacityEstimate) -> str:
    if not estimate.has_interval or _has_no_threshold(estimate):
        return capacity(estimate)
    digits = _vehicles if estimate.is_in_vehicles else number
    low, high = estimate.answer.low, estimate.answer.high
    below, above = ("≤", ">") if estimate.increasing else ("<", "≥")
    start = f"{below} {digits(estimate.lowest_tried)}" if math.isnan(low) else digits(low)
    end = f"{above} {digits(estimate.highest_tried)}" if math.isnan(high) else digits(high)
    return f"{capacity(estimate)} ({start} to {end})"


def _directed(text: str, estimate: CapacityEstimate) -> str:
    """A key's value with the side on which the target is met, as each measure has its own."""
    if estimate.is_in_vehicles or estimate.status != Status.INTERPOLATED:
        return text
    return f"{'from' if estimate.increasing else 'up to'} {text}"


def in_full(estimate: CapacityEstimate) -> str:
    return at_pace(_in_a_table(estimate), estimate)


def over_its_pace(estimate: CapacityEstimate) -> str:
    """A table's cell, with the speed and the message rate on a second line."""
    return "\n".join(filter(None, (_in_a_table(estimate), _pace_of(estimate))))


def _in_a_table(estimate: CapacityEstimate) -> str:
    return _directed(capacity_with_interval(estimate) or estimate.status, estimate)


def _pace_of(estimate: CapacityEstimate) -> str:
    return "" if estimate.is_hopeless else pace([estimate.mean_speed], [estimate.message_rate])


def message_rate(estimate: CapacityEstimate) -> str:
    return pace((), [estimate.message_rate])


def at_pace(text: str, estimate: CapacityEstimate) -> str:
    detail = _pace_of(estimate)
    return f"{text} at {detail.replace(', ', ' and ')}" if detail else text


def plain_cause(cause: str | None) -> str:
    """What gave out, as it reads in a sentence."""
    return _PLAIN_CAUSES.get(cause or "", cause or "")


def losses(estimate: CapacityEstimate) -> str:
    shares = estimate.losses.items()
    return ", ".join(f"{name} {share:.1%}" for name, share in shares if share >= _NOTABLE_LOSS)


def question(estimates: Estimates) -> str:
    """Such as `most vehicles up to which neighbours within 300 m are tracked 95% of the time`."""
    if estimates[0].is_in_vehicles:
        return f"most vehicles up to which {criterion(estimates)}"
    found = [each for each in estimates if each.status == Status.INTERPOLATED]
    ways = {"lowest" if each.increasing else "highest" for each in found or estimates}
    return f"{' or '.join(sorted(ways))} {estimates[0].over} at which {criterion(estimates)}"


def heading(estimate: CapacityEstimate) -> str:
    return f"{'Vehicles' if estimate.is_in_vehicles else estimate.over} (95%)"


def criterion(estimates: Estimates, quantum_safe: bool = False) -> str:
    """Such as `90% of messages within 300 m are verified within 100 ms`."""
    target, range_m = shared(estimates, "verdict.target"), shared(estimates, "verdict.range")
    share = "the target share" if target is None else percent(target)
    reach = "range" if range_m is None else f"{number(range_m)} m"
    measures = {each.series.settings["verdict.measure"] for each in estimates}
    if len(measures) > 1:
        return f"the {'quantum-safe ' if quantum_safe else ''}share meets its target"
    if measures == {"tracked"}:
        how = " by messages that are proof against a quantum attacker" if quantum_safe else ""
        return f"neighbours within {reach} are tracked {share} of the time{how}"
    limit_s = shared(estimates, "verdict.confirm_deadline" if quantum_safe else "verdict.deadline")
    return spaced(
        f"{share} of messages within {reach}",
        "are proof against a quantum attacker" if quantum_safe else "are verified",
        "in time" if limit_s is None else f"within {number(limit_s * 1000)} ms",
    )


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
