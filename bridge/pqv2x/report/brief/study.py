"""The brief of a run, a sweep or a search for capacity."""

import math
from collections.abc import Sequence

from pqv2x.analysis import Analysis
from pqv2x.analysis import measures as m
from pqv2x.analysis.capacity import CapacityEstimate
from pqv2x.analysis.comparison import grouped
from pqv2x.analysis.crossing import Status
from pqv2x.analysis.exchanges import ExchangeCost
from pqv2x.analysis.naming import listed
from pqv2x.analysis.points import Point
from pqv2x.analysis.sweeps import Curve
from pqv2x.analysis.words import capitalised, term
from pqv2x.report import wording
from pqv2x.report.answer import Paper, reading
from pqv2x.report.brief import parts
from pqv2x.report.brief.parts import Argument, Bar, Bars, Column, Curves, Panel, Scale, Statement
from pqv2x.report.exchanges import NOUNS
from pqv2x.report.wording import duration, in_percent, number, percent, spaced

_MAX_PANELS = 2
_LOG_ABOVE_RATIO = 20
_TRUSTS = ("Any trust", "Quantum-safe trust")
_QUANTUM_SAFE = (
    "Any trust counts all that a car accepts, and quantum-safe trust only what a quantum computer "
    "cannot forge."
)


def argument(analysis: Analysis, paper: Paper) -> Argument:
    question, sentences, findings = paper.answer(analysis)
    if analysis.study.sweep and analysis.curves:
        drawn = _over_a_key(analysis)
    elif analysis.is_swept:
        drawn = _capacities(analysis)
    elif analysis.standings:
        drawn = _one_density(analysis)
    else:
        drawn = _exchanges(analysis)
    # Where there is nothing to sum up, the answer's first sentence leads.
    headline, *rest = filter(None, [paper.headline(analysis) or drawn.headline, *sentences])
    statements = [*map(Statement, rest), *(() if paper.title else drawn.statements)]
    return drawn._replace(
        question=question, headline=headline, statements=statements, findings=findings
    )


def _targets(estimates: Sequence[CapacityEstimate]) -> list[str]:
    return [f"The target is that {wording.criterion(estimates)}."] if estimates else []


def _first_points(analysis: Analysis) -> dict[str, Point]:
    """By series."""
    ids = analysis.study.configurations["series_id"].to_dict()
    return {ids[p.configuration]: p for p in analysis.points.points if p.configuration is not None}


def _one_density(analysis: Analysis) -> Argument:
    points, point_of = analysis.points, _first_points(analysis)
    pairs = [pair for each in analysis.standings for pair in each.pairs]
    target = wording.shared(analysis.capacities, "verdict.target")
    rows = [
        (points.place(point), point, [_share_bar(each) for each in pair])
        for pair in pairs
        for point in [point_of[pair[0].series.id]]
    ]
    columns = [Column(title, 1, target or math.nan) for title in _TRUSTS]
    figure, left_out = parts.bars(points, columns, rows)
    judged = wording.judged(pairs[0][0]).any_trust
    caption = spaced(
        parts.meanings([judged.column]),
        _QUANTUM_SAFE,
        "The upright line is the target." if target else "",
        left_out,
    )
    goal = f"the {percent(target)} target" if target else "the target"
    schemes = grouped(pairs, lambda pair: point_of[pair[0].series.id].scheme)

    def meeting(trust: int) -> list[str]:
        good = (own for own in schemes if all(pair[trust].is_met for pair in own))
        return [points.schemes[point_of[own[0][0].series.id].scheme].name for own in good]

    extent = " wherever tried" if analysis.standings[1:] else ""
    safe, any_trust = meeting(1), meeting(0)
    if not any(each.verified for each in analysis.standings):
        headline = ""
    elif safe:
        headline = f"{_they(safe, 'meet')} {goal} with quantum-safe trust{extent}."
    elif any_trust:
        headline = f"{_they(any_trust, 'meet')} {goal}{extent}, but not with quantum-safe trust."
    else:
        headline = f"No scheme meets {goal}{' in every case' if extent else ''}."
    assumes = _targets(analysis.capacities)
    return Argument("", headline, (), "", judged.title, figure, caption, assumes)


def _they(names: Sequence[str], verb: str) -> str:
    return f"{listed(names, 3)} {verb}{'' if names[1:] else 's'}"


def _share_bar(estimate: CapacityEstimate) -> Bar:
    if math.isnan(estimate.delivery):
        return Bar(0, "none" if estimate.status == Status.NEVER else "no verdict")
    return Bar(estimate.delivery, in_percent(estimate.delivery))


def _capacities(analysis: Analysis) -> Argument:
    points, point_of = analysis.points, _first_points(analysis)
    standings = [each for each in analysis.standings if each.is_swept]
    pairs = [pair for each in standings for pair in each.pairs]
    first = pairs[0][0]
    rows = [
        (points.conditions[point.conditions], point, [_capacity_bar(each) for each in pair])
        for pair in pairs
        for point in [point_of[pair[0].series.id]]
    ]
    ends = [end for *_, cells in rows for bar in cells for end in (bar.value, bar.high)]
    full = max((end for end in ends if end > 0), default=1)
    figure, left_out = parts.bars(points, [Column(title, full) for title in _TRUSTS], rows)
    title = "The most vehicles that each scheme serves"
    if not first.is_in_vehicles:
        title = f"The {term(first.over).noun} at which each scheme meets the target"
    caption = spaced(
        parts.meanings([wording.judged(first).any_trust.column]),
        _QUANTUM_SAFE,
        _whiskers(figure),
        left_out,
    )
    said = []
    if first.is_in_vehicles and not analysis.study.search and analysis.curves:
        said = [Statement(f"The worst point: {_worst(analysis)}")]
    headline = _best_capacity(analysis) if first.is_in_vehicles else ""
    return Argument("", headline, said, "", title, figure, caption, _targets([first]))


def _best_capacity(analysis: Analysis) -> str:
    points, point_of = analysis.points, _first_points(analysis)
    standings = [each for each in analysis.standings if each.is_swept]
    leaders = [each for own in standings for each in own.quantum_safe_leaders[:1]]
    names = listed((points.label(point_of[each.series.id]) for each in leaders), 3)
    ratios = [each.share_of_ecdsa for each in standings if each.share_of_ecdsa]
    if len(ratios) == len(standings):
        return (
            f"The best quantum-safe scheme, {names}, serves {wording.percent_span(ratios)} as many "
            "vehicles as today's ECDSA."
        )
    if leaders:
        extent = "" if len(leaders) == len(standings) else ", but not in every case tried"
        return f"With quantum-safe trust, the most vehicles are served by {names}{extent}."
    if any(each.is_quantum_safe for each in points.schemes) and all(e.verified for e in standings):
        return "No scheme meets the target with quantum-safe trust, even in the lightest traffic."
    return ""


def _capacity_bar(estimate: CapacityEstimate) -> Bar:
    text = wording.plain_capacity(estimate)
    if not (estimate.is_met if estimate.is_in_vehicles else estimate.status == Status.INTERPOLATED):
        return Bar(0, text)
    answer = estimate.answer
    return Bar(answer.value, text, *((answer.low, answer.high) if estimate.has_interval else ()))


def _whiskers(figure: Bars) -> str:
    has_any = any(bar.high > bar.low for bar in figure.cells)
    return "Thin lines are 95% intervals." if has_any else ""


def _worst(analysis: Analysis) -> str:
    """A sentence's end, on the worst point of all the curves."""
    sign = 1 if analysis.curves[0].is_share else -1
    curve = min(analysis.curves, key=lambda each: sign * each.means[each.worst])
    point = curve.points[curve.worst]
    place = analysis.points.place(point)
    return f"{reading(curve, curve.worst)} with {analysis.points.label(point)} ({place})."


def _over_a_key(analysis: Analysis) -> Argument:
    points, first = analysis.points, analysis.curves[0]
    target = wording.shared(analysis.capacities, "verdict.target") if analysis.capacities else None
    sets = grouped(analysis.curves, lambda each: each.points[0].conditions)
    scale = 100 if first.is_share else m.MILLISECONDS.scale
    most = 100 if first.is_share else 1.05 * scale * max(max(c.means) for c in analysis.curves)
    y = parts.round_scale(0, most, "%" if first.is_share else " ms")
    panels = [
        Panel(
            capitalised(points.conditions[own[0].points[0].conditions]),
            y,
            {c.points[0].scheme: _line(analysis, c, scale) for c in own[: parts.MAX_LINES]},
            100 * target if target else math.nan,
        )
        for own in sets[:_MAX_PANELS]
    ]
    is_cut = sets[_MAX_PANELS:] or any(own[parts.MAX_LINES :] for own in sets)
    caption = spaced(
        parts.meanings([first.measure]) if first.is_share else "",
        "Any trust counts here, quantum-safe or not." if first.is_share else "",
        "The dotted line is the target." if target else "",
        "The full report has more curves." if is_cut else "",
    )
    titles = {each.column: each.title for each in (m.TRACKED, m.VERIFIED, m.MEDIAN_LATENCY)}
    figure = Curves(points.axis, _axis([level.value for level in points.levels]), panels)
    headline, assumes = f"At worst, {_worst(analysis)}", _targets(analysis.capacities)
    return Argument("", headline, (), "", titles[first.measure], figure, caption, assumes)


def _line(analysis: Analysis, curve: Curve, scale: float) -> list[tuple[float, float, str]]:
    return [
        (analysis.points.levels[point.level].value, scale * mean, reading(curve, index))
        for index, (point, mean) in enumerate(zip(curve.points, curve.means, strict=True))
    ]


def _axis(values: Sequence[float]) -> Scale:
    least, most = min(values), max(values)
    if not 0 < _LOG_ABOVE_RATIO * least < most:
        return parts.round_scale(least, most, whole=all(each % 1 == 0 for each in values))
    powers = range(math.ceil(math.log10(least)), math.floor(math.log10(most)) + 1)
    return Scale([(10.0**n, f"{10.0**n:g}") for n in powers], least, most, is_logarithmic=True)


def _exchanges(analysis: Analysis) -> Argument:
    points, costs = analysis.points, analysis.exchange_costs
    if not costs:
        return Argument("", "")
    rows = []
    for cost in costs:
        if point := points.of(cost.configuration):
            place = points.place(point) or f"one {NOUNS[cost.protocol]}"
            rows.append((place, point, [Bar(cost.latency, duration([cost.latency]))]))
    figure, left_out = parts.bars(points, [Column("", max(each.latency for each in costs))], rows)
    added = [
        text for own in grouped(costs, lambda each: each.protocol) if (text := _added_time(own))
    ]
    headline = (
        f"In the case shown, going post-quantum adds {', and '.join(added)}." if added else ""
    )
    nouns = listed(NOUNS[each.protocol] for each in costs).replace(" and ", " or ")
    caption = spaced(
        f"The median time of one {nouns}, with its computing, waiting and sending.",
        "A handshake agrees a secret key between a car and a roadside unit."
        if any(each.protocol == "key-exchange" for each in costs)
        else "",
        left_out,
    )
    return Argument("", headline, (), "", "How long each algorithm takes", figure, caption)


def _added_time(costs: Sequence[ExchangeCost]) -> str:
    todays = [each.latency for each in costs if each.classical]
    if not todays or len(todays) == len(costs):
        return ""
    added_ms = 1e3 * (max(each.latency for each in costs if not each.classical) - todays[0])
    amount = f"up to {number(float(f'{added_ms:.2g}'))}\u00a0ms" if added_ms > 0 else "no time"
    return f"{amount} to the median {NOUNS[costs[0].protocol]}"
