"""The question that a study asks, and its answer in a few plain sentences."""

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from pqv2x.analysis import Analysis
from pqv2x.analysis import measures as m
from pqv2x.analysis.capacity import CapacityEstimate
from pqv2x.analysis.comparison import Order, Sensitivity, Standings, grouped
from pqv2x.analysis.crossing import Status
from pqv2x.analysis.naming import listed
from pqv2x.analysis.notices import Forgeries, forgeries
from pqv2x.analysis.study import Study
from pqv2x.analysis.sweeps import Curve
from pqv2x.analysis.words import capitalised, term
from pqv2x.report import exchanges, wording
from pqv2x.report.exhibit import Exhibit, Finding
from pqv2x.report.wording import Estimates, counted, mark, span, terms, title

MAX_SENTENCES = 3
MAX_CURVES = 4
"""A sweep has a sentence for each of its worst curves."""

_SUBJECTS = {"key-exchange": "a handshake", "alert": "a signed alert"}
_READINGS = {
    m.TRACKED.column: "neighbours are tracked {} of the time",
    m.VERIFIED.column: "{} of messages are verified in time",
    m.MEDIAN_LATENCY.column: "the median delay is {}",
}
_OUTCOMES = ("heard none", "trusted none", "trusted none", "trusted some")
_OUTCOMES_IN_FULL = (
    "None reached a receiver, so nothing was tested,",
    "None was accepted",
    "Some were passed on at first, and never confirmed,",
    "Receivers trusted the attacker's messages",
)
_NO_VERDICT = "message had a receiver within range, so there is no verdict"


class Answer(NamedTuple):
    question: str
    sentences: list[str]
    findings: list[Finding]
    """What stands behind those sentences, and the same for each set of conditions."""


def answer(analysis: Analysis) -> Answer:
    """The question and the sentences have plain names. The findings have the tables' names."""
    plain = in_plain_names(analysis)
    study, standings = plain.study, plain.standings
    attack = []
    if outcomes := ", and ".join(_attack(study, plain.forgeries, _OUTCOMES)):
        kinds = listed(study.attacked().configurations["attack.kind"])
        attack.append(f"Of the attacker's messages ({kinds}), receivers {outcomes}.")
    room, found = MAX_SENTENCES - len(attack), findings(analysis)
    if not standings:
        found = [*exchanges.details(analysis), *found]
    if (sweep := analysis.study.sweep) and analysis.curves:
        question = f"What does the {term(sweep.key).noun} change?"
        return Answer(question, [*_sweep(analysis, term(sweep.key).noun), *attack], found)
    if not standings:
        subjects = [text for protocol, text in _SUBJECTS.items() if protocol in study.protocols]
        question = f"What does each algorithm cost in {listed(subjects)}?"
        return Answer(question, exchanges.sentences(analysis)[:room] + attack, found)
    first, sentences = analysis.capacities[0], _sentences(standings[0])
    # A search over another key has a sentence for each scheme, and none may be dropped.
    if len(standings) > 1 or (len(sentences) > room and not first.is_in_vehicles):
        sentences = _by_conditions([(each.conditions, _clause(each)) for each in standings], room)
    question = f"Which schemes {terms(first).question}?"
    if analysis.is_swept:
        question = "How many vehicles can each scheme serve?"
        if not first.is_in_vehicles:
            question = f"At what {term(first.over).noun} does each scheme meet the target?"
    return Answer(question, sentences[:room] + attack, found)


def in_plain_names(analysis: Analysis) -> Analysis:
    """Its study and standings with the names of its points, and with no mark on any capacity."""
    points, rows = analysis.points, analysis.study.configurations
    own = [points.of(number) for number in rows.index]
    rows = rows.assign(
        scheme=[points.label(each) if each else "" for each in own],
        conditions=[points.conditions[each.conditions] if each else "" for each in own],
    )
    names = rows.groupby("series_id")[["scheme", "conditions"]].first().T.to_dict()

    def renamed(each: CapacityEstimate) -> CapacityEstimate:
        return replace(each, series=replace(each.series, **names[each.series.id]), steady=None)

    standings = [
        Standings([renamed(each) for pair in table.pairs for each in pair])
        for table in analysis.standings
    ]
    study = dataclasses.replace(analysis.study, configurations=rows)
    return dataclasses.replace(analysis, study=study, standings=standings)


class Paper(NamedTuple):
    """What a paper adds to the report of a study that repeats it. The defaults add nothing."""

    title: str = ""
    introduction: str = ""
    exhibits: Callable[[Study], Iterable[Exhibit]] = lambda _: ()
    answer: Callable[[Analysis], Answer] = answer
    headline: Callable[[Analysis], str] = lambda _: ""
    """The brief's, if it is not that of any such study."""
    attacks_apart: bool = False
    """Whether its attacked runs appear only in the figure of forgeries."""


def findings(analysis: Analysis) -> list[Finding]:
    found = [Finding(each.conditions, " ".join(_sentences(each))) for each in analysis.standings]
    for protocol in analysis.study.protocols:
        part = analysis.study.of_protocol(protocol)
        if protocol != "awareness":
            found += exchanges.by_situation(part)
        for _, rows in part.attacked().configurations.groupby("conditions_id", sort=False):
            text = ". ".join(_attack(part, forgeries(part.only(rows.index)), _OUTCOMES_IN_FULL))
            found.append(Finding(f"Forgeries: {rows['conditions'].iloc[0]}", f"{text}."))
    return found


def _by_conditions(clauses: list[tuple[str, str]], room: int) -> list[str]:
    shown = [capitalised(": ".join(filter(None, each))) for each in clauses[:room]]
    if left_out := len(clauses) - len(shown):
        shown[-1] += f"; the full report has {counted(left_out, 'more case')}"
    return [f"{text}." for text in shown]


def reading(curve: Curve, index: int) -> str:
    """Such as `82.0% of messages are verified in time`."""
    return _READINGS[curve.measure].format(_value(curve, index))


def _value(curve: Curve, index: int) -> str:
    mean = curve.means[index]
    return wording.in_percent(mean) if curve.is_share else wording.duration([mean])


def _sweep(analysis: Analysis, noun: str) -> Iterator[str]:
    """Each curve's ends and its worst point, the worst curve first."""
    points, sign = analysis.points, 1 if analysis.curves[0].is_share else -1
    ranked = sorted(analysis.curves, key=lambda each: sign * each.means[each.worst])
    for curve in ranked[:MAX_CURVES]:
        ticks = [points.levels[each.level].tick for each in curve.points]
        conditions = points.conditions[curve.points[0].conditions]
        name = wording.spaced(points.label(curve.points[0]), conditions and f"({conditions})")
        start, last = f"With {name}, {reading(curve, 0)}", len(ticks) - 1
        if not last:
            yield f"{start} when the {noun} is {ticks[0]}."
        elif len({_value(curve, index) for index in range(last + 1)}) == 1:
            yield f"{start}, whatever the {noun}."
        else:
            between = f", with {_value(curve, curve.worst)}" if 0 < curve.worst < last else ""
            yield (
                f"{start} when the {noun} is {ticks[0]}, and {_value(curve, last)} when it is "
                f"{ticks[last]}. The worst point is at {ticks[curve.worst]}{between}."
            )
    if rest := ranked[MAX_CURVES:]:
        yield f"The full report has {counted(len(rest), 'more curve')}."


def _attack(study: Study, counts: list[Forgeries], outcomes: Sequence[str]) -> list[str]:
    """`outcomes` has the words for each `stage`. The gravest comes first."""
    schemes: dict[str, list[str]] = {}
    for each in sorted(counts, key=lambda each: -each.stage):
        schemes.setdefault(outcomes[each.stage], []).append(study.scheme_names[each.scheme_id])
    return [f"{words} under {listed(names, 12)}" for words, names in schemes.items()]


def _sentences(standings: Standings) -> list[str]:
    """All that there is to say of one set of conditions, the most telling first."""
    unsettled = [f"There is {_unsettled(standings)}."] if standings.unsettled else []
    if not standings.verified:
        return unsettled or [f"No {_NO_VERDICT}."]
    if not standings.is_swept:
        return _at_one_density(standings) + unsettled
    if not standings.verified[0].is_in_vehicles:
        return [_threshold(estimate) for estimate in standings.telling] + unsettled
    return [*_over_density(standings), *unsettled]


def _unsettled(standings: Standings) -> str:
    return f"no verdict on {_names(standings.unsettled)}, whose runs never settled"


def _clause(standings: Standings) -> str:
    """The gist, for where several sets of conditions must share the answer."""
    if not standings.verified:
        return f"there is {_unsettled(standings)}" if standings.unsettled else f"no {_NO_VERDICT}"
    if not standings.is_swept:
        shares = [f"{_share(each)} with {each.series.scheme}" for each in standings.verified]
        return f"{terms(standings.verified[0]).share} is {listed(shares, 4)}"
    if not standings.verified[0].is_in_vehicles:
        needs = [f"{_need(each)} for {_judged(each)}" for each in standings.telling]
        noun = term(standings.verified[0].over).noun
        return f"the {noun} that meets the target is {listed(needs, 5)}"
    today, safe = standings.ecdsa or standings.secured[0], standings.quantum_safe_leaders
    missed = "misses the target in the lightest traffic tried"
    met = f"serves {_amount(today)}" if today.is_met else missed
    start = f"{today.series.scheme} {met}, and quantum-safe {terms(today).noun}"
    if not safe:
        return f"{start} {_nowhere(standings)}"
    return f"{start} reaches {_amount(safe[0])} with {_names(safe)}{_although_forged(safe)}"


def _over_density(standings: Standings) -> Iterator[str]:
    noun = terms(standings.verified[0]).noun
    if len(standings.leaders) > 1:
        yield f"{_names(standings.leaders)} each serve {_amount(standings.leaders[0])}."
    elif standings.leaders:
        [best] = standings.leaders
        cause = wording.plain_cause(best.gave_out_first)
        limit = f", limited by {cause}" if cause else ""
        most = "the most: " if len(standings.secured) > 1 else ""
        yield f"{best.series.scheme} serves {most}{_amount(best)}{limit}."
    if safe := standings.quantum_safe_leaders:
        text = f"Quantum-safe {noun} reaches {_amount(safe[0])} with {_names(safe)}"
        if standings.ecdsa and (share := standings.share_of_ecdsa):
            text += f", {share:.0%} of what {standings.ecdsa.series.scheme} serves"
        yield f"{text}{_although_forged(safe)}."
    else:
        yield f"Quantum-safe {noun} {_nowhere(standings)}."
    if short := [each for each in standings.verified if not each.is_met]:
        names = listed((each.series.scheme for each in short), 4)
        yield f"With {names}, {noun} misses the target even in the lightest traffic tried."
    if standings.rates_differ:
        rates = span(each.message_rate for each in standings.verified)
        yield f"These are not like for like: congestion control allowed {rates} messages a second."


def _nowhere(standings: Standings) -> str:
    if any(each.met_again for each in standings.confirmed):
        return "misses the target in the lightest traffic tried"
    return "meets the target in no traffic tried"


def _threshold(estimate: CapacityEstimate) -> str:
    noun, start = term(estimate.over).noun, f"For {_judged(estimate)}, "
    cause = wording.plain_cause(estimate.gave_out_first)
    ends = (estimate.lowest_tried, estimate.highest_tried)
    tried = "from {} to {}".format(*(wording.key_amount(estimate.over, end) for end in ends))
    every = f"every {noun} tried{mark(estimate)}, {tried}"
    if not (estimate.is_met or estimate.met_again):
        return f"{start}the target is missed at {every}, through {cause}."
    if not estimate.missed:
        return f"{start}the target is met at {every}."
    if not _has_one_crossing(estimate):
        others = f"and met at the others tried{mark(estimate)}, {tried}"
        return f"{start}the target is missed where the {noun} is {_missed(estimate)}, {others}."
    side = "below" if estimate.increasing else "above"
    return f"{start}the {noun} must be {_need(estimate)}; {side} that the main loss is {cause}."


def _need(estimate: CapacityEstimate) -> str:
    if _has_one_crossing(estimate):
        value = wording.key_amount(estimate.over, estimate.answer.value)
        return f"{_bound(estimate)} {value}{mark(estimate)}"
    if not (estimate.is_met or estimate.met_again):
        return f"no value tried{mark(estimate)}"
    return wording.spaced(f"any value tried{mark(estimate)}", _missed(estimate, "but "))


def _has_one_crossing(estimate: CapacityEstimate) -> bool:
    dips = any(notice.code in ("also-missed", "met-again") for notice in estimate.notices)
    return estimate.status == Status.INTERPOLATED and not dips


def _missed(estimate: CapacityEstimate, prefix: str = "") -> str:
    amounts = [wording.key_amount(estimate.over, each) for each in estimate.missed]
    values = listed(amounts, len(amounts))
    return values and prefix + values


def _at_one_density(standings: Standings) -> list[str]:
    ways = []
    for alike in grouped(standings.verified, lambda each: each.is_met):
        entries = []
        for each in alike:
            cause = wording.plain_cause(each.gave_out_first)
            because = f", through {cause}" if cause else ""
            entries.append(f"{each.series.scheme} at {_share(each)}{because}")
        ways.append(f"{'met' if alike[0].is_met else 'missed'} by {listed(entries)}")
    safe = [each for each in standings.confirmed if each.is_met]
    vehicles = span(each.vehicles.value for each in standings.verified)
    speed = wording.pace((each.mean_speed for each in standings.verified), ())
    crowd = wording.spaced(f"{vehicles} vehicles", speed and f"at {speed}")
    subject = title(standings.confirmed[0]).capitalize()
    return [
        f"With {crowd}, the target is {'. It is '.join(ways)}.",
        f"{subject} meets it with {_names(safe)}{_although_forged(safe)}."
        if safe
        else f"{subject} does not meet it.",
    ]


def _amount(estimate: CapacityEstimate) -> str:
    is_near = estimate.status == Status.INTERPOLATED and not estimate.rough
    count = wording.plain_capacity(estimate) + mark(estimate)
    text = f"about {count} vehicles" if is_near else f"{count} vehicles"
    rate = span([round(estimate.message_rate, 1)])
    pace = wording.pace([estimate.mean_speed], ()), rate and f"{rate} messages a second each"
    return f"{text} ({', '.join(filter(None, pace))})" if any(pace) else text


def _share(estimate: CapacityEstimate) -> str:
    return wording.in_percent(estimate.delivery) + mark(estimate)


def _names(estimates: Iterable[CapacityEstimate]) -> str:
    return listed(each.series.scheme for each in estimates)


def _although_forged(estimates: Estimates) -> str:
    """What must end a sentence that calls these quantum-safe."""
    forged = [each for each in estimates if each.series.forged_by]
    return f", but receivers trusted forgeries under {_names(forged)}" if forged else ""


def _judged(estimate: CapacityEstimate) -> str:
    name = estimate.series.scheme
    return f"{title(estimate)} with {name}" if estimate.is_quantum_safe else name


def _bound(estimate: CapacityEstimate) -> str:
    return "at least" if estimate.increasing else "at most"


def subject(table: Sensitivity) -> str:
    first = table.estimates[0]
    return f"{first.series.conditions}: {title(first)}"


def conclusions(analysis: Analysis) -> list[Finding]:
    """Which rankings hold under every assumption, and which assumptions change the others."""
    return [
        Finding(subject(table), " ".join(_conclusions(table)))
        for table in analysis.sensitivities
        if table.rankings
    ]


def _conclusions(table: Sensitivity) -> Iterator[str]:
    names = table.names
    for alike in grouped((each for each in table.rankings if each.holds), lambda each: each.first):
        behind = listed((names[each.second] for each in alike), 12)
        yield f"Under every assumption, {names[alike[0].first]} is ahead of {behind}."
    for ranking in (each for each in table.rankings if not each.holds):
        first, second, given = names[ranking.first], names[ranking.second], ranking.orders[""]
        start = {
            Order.AHEAD: f"{first} is ahead of {second} as given",
            Order.BEHIND: f"{second} is ahead of {first} as given",
            Order.TOO_CLOSE: f"{first} and {second} are too close to call as given",
            Order.UNSTEADY: f"{first} and {second} are not steady enough to rank as given",
        }[given]
        changes = {
            Order.BEHIND: "the ranking flips" if given == Order.AHEAD else f"{second} leads",
            Order.AHEAD: f"{first} leads",
            Order.TOO_CLOSE: "they are too close to call",
            Order.UNSTEADY: "runs were not steady",
        }
        clauses = [
            f"{change} with {listed(under, 8)}"
            for order, change in changes.items()
            if order != given
            if (under := [table.assumptions[a] for a, to in ranking.orders.items() if to == order])
        ]
        yield "; ".join([start, *clauses]) + ("." if clauses else ", and under every assumption.")
