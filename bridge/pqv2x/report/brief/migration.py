"""The brief of `pqv2x migrate`: each strategy over the years."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pqv2x.analysis.comparison import grouped
from pqv2x.analysis.naming import listed
from pqv2x.analysis.paired import QUANTUM_SAFE, TOLERANCE, TRACKED, Verdict
from pqv2x.analysis.points import Point, Points
from pqv2x.analysis.timeline import Basis, Migration, Timeline
from pqv2x.report.brief import parts
from pqv2x.report.brief.parts import Argument, Curves, Panel, Statement
from pqv2x.report.migration.answer import QUESTION, in_years
from pqv2x.report.wording import in_percent, number, spaced
from pqv2x.security.claim import Guarantee

_PANELS = {TRACKED: "Tracked", TRACKED + QUANTUM_SAFE: "Tracked with quantum-safe trust"}
_SIMULATED = (Basis.SIMULATED, Basis.PARTLY)
_OPEN = {
    Verdict.UNDECIDED: "Too close to call",
    Verdict.UNSTEADY: "The runs never settled",
    Verdict.NO_DATA: "No car had a neighbour",
}


class _Line(NamedTuple):
    first: Point
    timeline: Timeline


Strategy = Sequence[_Line]
"""Its timeline under each set of conditions."""


def argument(found: Migration, points: Points) -> Argument:
    starts = itertools.accumulate((len(each.years) for each in found.timelines), initial=0)
    lines = [_Line(points.points[n], own) for own, n in zip(found.timelines, starts, strict=False)]
    strategies = sorted(grouped(lines, lambda each: each.first.scheme), key=_rank)
    headline, advice = "The migration did not finish, so it has no answer yet.", ""
    if all(each.verdict for each in found.timelines):
        headline, advice = _headline(points, strategies), _advice(points, strategies)
    said = [
        Statement(spaced(*_sentences(found, points, own)), points.schemes[scheme].name, scheme)
        for own in strategies[: parts.MAX_STATEMENTS]
        for scheme in [own[0].first.scheme]
    ]
    hardest = min(lines, key=lambda each: _worst_gap(each.timeline)).first.conditions
    shown = [each for each in lines if each.first.conditions == hardest]
    caption = spaced(
        parts.meanings([TRACKED]),
        "Dots are simulated years, and the lines between them are interpolated.",
        "This is the traffic with the largest loss." if points.conditions[1:] else "",
        parts.left_out(len(shown) - parts.MAX_LINES, "more line"),
    )
    record = found.record
    assumes = (
        f"Every car sold from {record.first_year} is of the new kind, and cars last "
        f"{number(record.lifetimes.mean_years)} years on average. A year is as safe as today if "
        f"old and new cars surely lose no more than {number(100 * TOLERANCE)} percentage points."
    )
    title = ": ".join(filter(None, ["Strategies over the years", points.conditions[hardest]]))
    figure = _curves(found, points, shown[: parts.MAX_LINES])
    return Argument(QUESTION, headline, said, advice, title, figure, caption, [assumes])


def _worst_gap(timeline: Timeline) -> float:
    year = timeline.worst_year
    return 0 if year is None else timeline.years[year].shares[TRACKED].difference.mean


def _is_always(own: Strategy, verdict: Verdict) -> bool:
    return all(each.timeline.verdict is verdict for each in own)


def _is_ever_worse(own: Strategy) -> bool:
    return any(each.timeline.verdict is Verdict.WORSE for each in own)


def _rank(own: Strategy) -> tuple[float, ...]:
    worst = min(_worst_gap(each.timeline) for each in own)
    is_good = _is_always(own, Verdict.AS_TODAY)
    return _is_ever_worse(own), not is_good, not (is_good and _shuts_out(own)), -worst


def _names(points: Points, strategies: Sequence[Strategy]) -> str:
    return listed((f"“{points.schemes[own[0].first.scheme].name}”" for own in strategies), 3)


def _headline(points: Points, strategies: Sequence[Strategy]) -> str:
    if good := [own for own in strategies if _is_always(own, Verdict.AS_TODAY)]:
        closing = [own for own in good if _shuts_out(own)]
        best = closing or good
        price = (
            "and in the end a quantum attacker is" if closing else "but a quantum attacker is never"
        )
        names = _names(points, best)
        who = f"The strategies {names} keep" if best[1:] else f"The strategy {names} keeps"
        return f"{who} every year as safe as today, {price} shut out."
    verb = "keeps" if all(map(_is_ever_worse, strategies)) else "was shown to keep"
    closest = f"The closest is {_names(points, strategies[:1])}." if strategies[1:] else ""
    return spaced(f"No strategy {verb} every year as safe as today.", closest)


def _shuts_out(own: Strategy) -> bool:
    """Whether, in the end, a quantum attacker cannot fool new cars."""
    last = own[0].timeline.years[-1].record
    is_sound = last.quantum_claim in (Guarantee.CONFIRMED, Guarantee.ACCEPTED)
    return is_sound and not last.accepts_ecdsa


def _advice(points: Points, strategies: Sequence[Strategy]) -> str:
    closing = [own for own in strategies if _shuts_out(own)]
    if not closing:
        return "None of these shuts a quantum attacker out, so plan a year in which ECDSA ends."
    if not (viable := [own for own in closing if not _is_ever_worse(own)]):
        return (
            "Each strategy that shuts a quantum attacker out makes some years less safe. Weigh "
            "that loss against the risk of a quantum computer."
        )
    by_sales = [own for own in viable if own[0].timeline.record.strategy.updated_share < 1]
    if not by_sales:
        return (
            "Only an update of every car shut a quantum attacker out without a proven loss. Few "
            "fleets can be updated whole, so make new cars updatable."
        )
    is_sure = all(_is_always(own, Verdict.AS_TODAY) for own in by_sales)
    loss = "without a loss of safety" if is_sure else "and more runs can show at what loss"
    return f"Take {_names(points, by_sales)} further: a quantum attacker is shut out, {loss}."


def _sentences(found: Migration, points: Points, own: Strategy) -> Iterator[str]:
    gravest = (Verdict.WORSE, *_OPEN, None, Verdict.AS_TODAY)
    first, timeline = min(
        own, key=lambda each: (gravest.index(each.timeline.verdict), _worst_gap(each.timeline))
    )
    place = f" ({points.conditions[first.conditions]})" if own[1:] else ""
    years = [each for each in timeline.years[1:] if each.verdict is timeline.verdict]
    when = "every year" if len(years) == len(timeline.years) - 1 else in_years(found, years)
    if timeline.verdict is None:
        yield "It did not finish."
    elif timeline.verdict is Verdict.AS_TODAY:
        yield "As safe as today in every year."
    else:
        words = _OPEN.get(timeline.verdict, "Less safe")
        yield f"{words} in {when or 'the first year'}{place}."
    if (
        timeline.verdict is Verdict.WORSE
        and timeline.worst_year
        and _worst_gap(timeline) < -TOLERANCE
    ):
        year = timeline.years[timeline.worst_year]
        share = year.shares[TRACKED]
        yield (f"At worst, in {in_years(found, [year])}, {parts.against_today(TRACKED, share)}.")
    elif timeline.verdict is Verdict.WORSE:
        yield "The loss is in warnings, or falls on old or new cars alone."
    if _shuts_out(own):
        closed = [each for each in timeline.years if not each.record.accepts_ecdsa]
        weak = (Guarantee.NOTHING, Guarantee.CERTIFICATES)
        sound = [each for each in closed if each.record.quantum_claim not in weak]
        yield f"New cars are quantum-safe from {in_years(found, sound[:1])}."
    else:
        yield "A quantum attacker is never shut out."


def _curves(found: Migration, points: Points, lines: Sequence[_Line]) -> Curves:
    first_year, years = found.record.first_year, lines[0].timeline.years
    x = parts.round_scale(first_year, first_year + years[-1].record.year, whole=True)
    panels = []
    for measure, title in _PANELS.items():
        drawn = {
            first.scheme: [
                (
                    float(first_year + year.record.year),
                    100 * share.value.mean,
                    in_percent(share.value.mean) if year.basis in _SIMULATED else "",
                )
                for year in timeline.years
                if (share := year.shares.get(measure))
            ]
            for first, timeline in lines
        }
        if today := years[0].shares.get(measure):
            flat = [(end, 100 * today.value.mean, "") for end in (x.least, x.most)]
            drawn = {len(points.schemes) - 1: flat} | drawn
        panels.append(Panel(title, parts.round_scale(0, 100, "%"), drawn))
    return Curves("", x, panels)
