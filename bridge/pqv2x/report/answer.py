"""The question that a study asks, and its answer in at most three sentences."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from pqv2x.analysis import Analysis
from pqv2x.analysis import measures as m
from pqv2x.analysis.capacity import CapacityEstimate
from pqv2x.analysis.comparison import Order, Sensitivity, Standings, grouped
from pqv2x.analysis.crossing import Status
from pqv2x.analysis.naming import listed
from pqv2x.analysis.notices import Forgeries, forgeries
from pqv2x.analysis.study import SWEPT, Study
from pqv2x.report import exchanges, wording
from pqv2x.report.exhibit import Exhibit, Finding
from pqv2x.report.wording import Estimates, at_pace, counted, mark, number, span, terms, title

MAX_SENTENCES = 3

_SUBJECTS = {"key-exchange": "a handshake", "alert": "a signed alert"}
_MAX_CURVES = 4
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
    study, standings = analysis.study, analysis.standings
    attack = []
    if outcomes := ", and ".join(_attack(study, analysis.forgeries, _OUTCOMES)):
        kinds = listed(study.attacked().configurations["attack.kind"])
        attack.append(f"Of the attacker's messages ({kinds}), receivers {outcomes}.")
    room, found = MAX_SENTENCES - len(attack), findings(analysis)
    if not standings:
        subjects = [text for protocol, text in _SUBJECTS.items() if protocol in study.protocols]
        if len(study.protocols) == 1 and (
            curves := list(_sweep(study, m.MEDIAN_LATENCY, "the median latency"))
        ):
            sentences = _by_conditions(curves, room) + exchanges.outcomes(study)
        else:
            sentences = exchanges.sentences(analysis)
        question = f"What does each algorithm cost in {listed(subjects)}?"
        return Answer(question, sentences[:room] + attack, [*exchanges.details(analysis), *found])
    first, sentences = analysis.capacities[0], _sentences(standings[0])
    judged = wording.judged(first).any_trust
    if curves := list(_sweep(study.of_protocol("awareness"), judged, terms(first).share)):
        sentences = _by_conditions(curves, room)
    # A search over another key has a sentence for each scheme, and none may be dropped.
    elif len(standings) > 1 or (len(sentences) > room and not first.is_in_vehicles):
        sentences = _by_conditions([(each.conditions, _clause(each)) for each in standings], room)
    elif len(sentences) <= room:
        found = found[1:]  # the first would repeat the answer
    question = f"Which schemes {terms(first).question}?"
    if analysis.is_swept:
        question = "How many vehicles can each scheme serve?"
        if not first.is_in_vehicles:
            question = f"At what {first.over} does each scheme meet the target?"
    return Answer(question, sentences[:room] + attack, found)


class Paper(NamedTuple):
    """What a paper adds to the report of a study that repeats it. The defaults add nothing."""

    title: str = ""
    introduction: str = ""
    exhibits: Callable[[Study], Iterable[Exhibit]] = lambda _: ()
    answer: Callable[[Analysis], Answer] = answer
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
    shown = [f"On {conditions}, {clause}" for conditions, clause in clauses[:room]]
    if left_out := len(clauses) - len(shown):
        shown[-1] += f"; the report has {counted(left_out, 'more set')} of conditions"
    return [f"{text}." for text in shown]


def _sweep(study: Study, measure: m.Measure, what: str) -> Iterator[tuple[str, str]]:
    """Each set of conditions, and a clause on its curves' ends, and any worst point between."""
    if not study.sweep:
        return
    points = study.sweep.along(study.means.reset_index()).dropna(subset=measure.column)
    unit = "%" if measure.unit == m.SHARE else f" {measure.unit.shown}"
    for _, rows in points.groupby("conditions_id", sort=False):
        changes = []
        for _, curve in rows.groupby("scheme_id", sort=False):
            curve = curve.sort_values(SWEPT)
            along = curve[measure.column].to_numpy()
            worst = int(along.argmin() if measure.unit == m.SHARE else along.argmax())
            ends = curve.iloc[[0, worst, -1]].drop_duplicates(SWEPT)
            values = [
                f"{number(value * measure.unit.scale)}{unit} at {at:g}"
                for value, at in ends[[measure.column, SWEPT]].to_numpy()
            ]
            changes.append(f"{listed(values)} with {curve['scheme'].iloc[0]}")
        if len(changes) > _MAX_CURVES:
            changes[_MAX_CURVES:] = ["the figure has more"]
        clause = f"by {study.sweep.key}, {what} is {'; '.join(changes)}"
        yield rows["conditions"].iloc[0], clause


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
        return f"the {standings.verified[0].over} that meets the target is {listed(needs, 5)}"
    today, safe = standings.ecdsa or standings.secured[0], standings.quantum_safe_leaders
    missed = "misses the target at the lowest density tried"
    met = f"carries {_amount(today)}" if today.is_met else missed
    start = f"{today.series.scheme} {met}, and quantum-safe {terms(today).noun}"
    if not safe:
        return f"{start} {_nowhere(standings)}"
    return f"{start} reaches {_amount(safe[0])} with {_names(safe)}{_although_forged(safe)}"


def _over_density(standings: Standings) -> Iterator[str]:
    noun = terms(standings.verified[0]).noun
    if len(standings.leaders) > 1:
        yield f"The schemes {_names(standings.leaders)} each carry {_amount(standings.leaders[0])}."
    elif standings.leaders:
        [best] = standings.leaders
        name = f"{best.series.scheme} ({best.series.security_label})"
        limit = f", limited by {wording.cause(best)}" if best.gave_out_first else ""
        if len(standings.secured) > 1:
            yield f"Of the secured schemes, {name} carries the most: {_amount(best)}{limit}."
        else:
            yield f"The scheme {name} carries {_amount(best)}{limit}."
    if safe := standings.quantum_safe_leaders:
        text = f"Quantum-safe {noun} reaches {_amount(safe[0])} with {_names(safe)}"
        if standings.ecdsa and (share := standings.share_of_ecdsa):
            text += f", {share:.0%} of what {standings.ecdsa.series.scheme} carries"
        yield f"{text}{_although_forged(safe)}."
    else:
        yield f"Quantum-safe {noun} {_nowhere(standings)}."
    if short := [each for each in standings.verified if not each.is_met]:
        names = listed((f"{each.series.scheme} ({each.gave_out_first})" for each in short), 4)
        yield f"Verified {noun} misses the target at the lowest density tried with {names}."
    if standings.rates_differ:
        rates = span(each.message_rate for each in standings.verified)
        yield f"These are not like for like: congestion control allowed {rates} CAMs a second."


def _nowhere(standings: Standings) -> str:
    if any(each.met_again for each in standings.confirmed):
        return "misses the target at the lowest density tried"
    return "meets the target at no density tried"


def _threshold(estimate: CapacityEstimate) -> str:
    key, start, cause = estimate.over, f"For {_judged(estimate)}, ", wording.cause(estimate)
    tried = f"from {number(estimate.lowest_tried)} to {number(estimate.highest_tried)}"
    every = f"every {key} tried{mark(estimate)}, {tried}"
    if not (estimate.is_met or estimate.met_again):
        return f"{start}the target is missed at {every}, through {cause}."
    if not estimate.missed:
        return f"{start}the target is met at {every}."
    if not _has_one_crossing(estimate):
        others = f"and met at the others tried{mark(estimate)}, {tried}"
        return f"{start}the target is missed at {key}={_missed(estimate)}, {others}."
    value = f"{_bound(estimate)} {wording.capacity_with_interval(estimate)}"
    side = "below" if estimate.increasing else "above"
    return f"{start}{key} must be {value}; {side} that the main loss is {cause}."


def _need(estimate: CapacityEstimate) -> str:
    if _has_one_crossing(estimate):
        return f"{_bound(estimate)} {wording.capacity(estimate)}"
    if not (estimate.is_met or estimate.met_again):
        return f"no value tried{mark(estimate)}"
    return wording.spaced(f"any value tried{mark(estimate)}", _missed(estimate, "but "))


def _has_one_crossing(estimate: CapacityEstimate) -> bool:
    dips = any(notice.code in ("also-missed", "met-again") for notice in estimate.notices)
    return estimate.status == Status.INTERPOLATED and not dips


def _missed(estimate: CapacityEstimate, prefix: str = "") -> str:
    values = listed(map(number, estimate.missed), len(estimate.missed))
    return values and prefix + values


def _at_one_density(standings: Standings) -> list[str]:
    ways = []
    for alike in grouped(standings.verified, lambda each: each.is_met):
        entries = []
        for each in alike:
            cause = f"; main loss: {each.gave_out_first}" if each.gave_out_first else ""
            entries.append(f"{each.series.scheme} ({_share(each)}{cause})")
        ways.append(f"{'met' if alike[0].is_met else 'missed'} by {listed(entries)}")
    safe = [each for each in standings.confirmed if each.is_met]
    vehicles = span(each.vehicles.value for each in standings.verified)
    speed = wording.pace((each.mean_speed for each in standings.verified), ())
    crowd = wording.spaced(f"{vehicles} vehicles", speed and f"at {speed}")
    subject = title(standings.confirmed[0]).capitalize()
    return [
        f"With {crowd}, the target is {', and '.join(ways)}.",
        f"{subject} meets it with {_names(safe)}{_although_forged(safe)}."
        if safe
        else f"{subject} does not meet it.",
    ]


def _amount(estimate: CapacityEstimate) -> str:
    text = wording.capacity(estimate, words=True)
    if estimate.rough:
        ends = f"{number(estimate.last_met)} and {number(estimate.first_missed)}"
        text = f"between {ends}{mark(estimate)}"
    elif estimate.status == Status.INTERPOLATED:
        text = f"about {text}"
    return at_pace(f"{text} vehicles", estimate)


def _share(estimate: CapacityEstimate) -> str:
    rate = wording.message_rate(estimate)
    return wording.spaced(
        wording.percent(estimate.delivery) + mark(estimate), rate and f"at {rate}"
    )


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
