"""A migration's answer in sentences, and what it rests on."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from pqv2x.analysis.comparison import grouped
from pqv2x.analysis.naming import conditions_name, listed, setting_text
from pqv2x.analysis.paired import CONFLICTS, QUANTUM_SAFE, TOLERANCE, TRACKED, WARNED, Verdict
from pqv2x.analysis.timeline import AT_NEW, AT_OLD, Basis, Migration, Timeline, Year
from pqv2x.report.exhibit import Finding
from pqv2x.report.today.names import STATE, in_points, level_name
from pqv2x.report.wording import number, percent, spaced
from pqv2x.security.claim import Guarantee

QUESTION = "Which strategy keeps every year as safe as today?"

_SHARE_NAMES = {
    TRACKED: "the tracked share",
    WARNED: "the warned share",
    CONFLICTS: "the share of conflicts warned",
    **{
        share + end: f"{whose} cars' {word} share"
        for share, word in ((TRACKED, "tracked"), (WARNED, "warned"))
        for end, whose in ((AT_OLD, "old"), (AT_NEW, "new"))
    },
}
_REGIONS = {"europe": "western Europe", "eastern-europe": "eastern Europe", "us": "the US"}


def traffic_name(timeline: Timeline) -> str:
    """Such as `busy traffic`, with any conditions that differ."""
    level = timeline.record.level
    name = level_name(level)
    if level.key == STATE:
        name = f"{'jammed' if name == 'jam' else name} traffic"
    conditions = {key: setting_text(value) for key, value in timeline.record.conditions.items()}
    return ", ".join(filter(None, [name, conditions_name(conditions)]))


def by_strategy(found: Migration) -> list[list[Timeline]]:
    return grouped(found.timelines, lambda each: each.record.strategy.name)


def headline(found: Migration) -> str:
    if any(each.verdict is None for each in found.timelines):
        return "The migration did not finish: repeat the command."
    strategies, where = by_strategy(found), listed(map(traffic_name, found.timelines))
    good = [own for own in strategies if all(each.verdict is Verdict.AS_TODAY for each in own)]
    if good:
        names = listed(f"“{own[0].record.strategy.name}”" for own in good)
        verb = "keep" if good[1:] else "keeps"
        return spaced(f"{names} {verb} every year as safe as today ({where}).", _price(good))
    is_open = any(all(each.verdict is not Verdict.WORSE for each in own) for own in strategies)
    verb = "was shown to keep" if is_open else "keeps"
    return f"No strategy {verb} every year as safe as today ({where})."


def _price(good: list[list[Timeline]]) -> str:
    """A strategy can be as safe as today by never shutting the quantum attacker out."""
    closed = [own[0].record for own in good if not own[0].record.years[-1].accepts_ecdsa]
    if not closed:
        return "But a quantum attacker can then always pose as a legacy car."
    if all(each.strategy.updated_share == 1 for each in closed):
        return "Only with an update of every car was a quantum attacker also shut out."
    return ""


def findings(found: Migration) -> list[Finding]:
    said = []
    for own in by_strategy(found):
        sentences = [
            spaced(f"{traffic_name(each).capitalize()}:" if own[1:] else "", *_safety(found, each))
            for each in own
        ]
        said.append(
            Finding(own[0].record.strategy.name, spaced(*sentences, *_attacker(found, own)))
        )
    return said


def in_years(found: Migration, years: Iterable[Year]) -> str:
    """Such as `2029 to 2035 and 2040`."""
    numbers = [found.record.first_year + each.record.year for each in years]
    runs = itertools.groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    spans = ([year for _, year in run] for _, run in runs)
    return listed(f"{span[0]} to {span[-1]}" if span[1:] else str(span[0]) for span in spans)


def _safety(found: Migration, timeline: Timeline) -> Iterator[str]:
    years = timeline.years[1:]
    if timeline.verdict is None or timeline.worst_year is None:
        yield "It did not finish." if timeline.verdict is None else "No car had a neighbour."
        return
    for alike in grouped(years, lambda each: each.verdict):
        when = "every year" if len(alike) == len(years) else in_years(found, alike)
        yield f"{str(alike[0].verdict).capitalize()} in {when}."
    worst = timeline.years[timeline.worst_year]
    yield f"The worst year is {_loss(found, worst, TRACKED)}."
    worse = [(year, share) for year in years for share in year.worse_shares]
    if worse:
        year, share = min(worse, key=lambda pair: pair[1].difference.mean)
        yield f"The largest sure loss is in {_loss(found, year, share.measure)}."
    if safe := years[-1].shares.get(TRACKED + QUANTUM_SAFE):
        new_pairs = percent(years[-1].record.new_share ** 2)
        yield (
            f"In {in_years(found, years[-1:])}, {percent(safe.value.mean)} of pairs are tracked "
            f"quantum-safe; {new_pairs} are pairs of new cars."
        )


def _loss(found: Migration, year: Year, measure: str) -> str:
    mark = " (interpolated)" if year.basis is Basis.INTERPOLATED else ""
    points = in_points(year.shares[measure].difference.mean)
    return f"{in_years(found, [year])}{mark}, with {_SHARE_NAMES[measure]} at {points} points"


def _attacker(found: Migration, own: Sequence[Timeline]) -> Iterator[str]:
    years = own[0].years
    if not (closed := [each for each in years if not each.record.accepts_ecdsa]):
        yield "A quantum attacker can pose as a legacy car in every year."
        return
    since = in_years(found, closed[:1])
    yield f"From {since}, a quantum attacker cannot pose to new cars as a legacy car."
    weak = (Guarantee.NOTHING, Guarantee.CERTIFICATES)
    if forgeable := [each for each in closed if each.record.quantum_claim in weak]:
        yield f"It can still forge what new cars send in {in_years(found, forgeable)}."
    if closed[0].record.new_share < 1:
        yield "It can always fool old cars."


def notes(found: Migration) -> Iterator[str]:
    record, lives = found.record, found.record.lifetimes
    curve = f"the curve in {lives.source}"
    if lives.weibull_shape:
        region = f" as in {_REGIONS[lives.source]}" if lives.source else ""
        curve = f"an assumed Weibull curve of shape {lives.weibull_shape:g}{region}"
    yield (
        f"Every car sold from the start of {record.first_year} is new, and a year's fleet is that "
        f"of its first day. Sales are steady, and cars last {number(lives.mean_years)} years on "
        f"average, by {curve}."
    )
    yield (
        f"A year is as today if old cars and new cars each surely track no more than "
        f"{number(100 * TOLERANCE)} points less than ECDSA does today, and the whole fleet is "
        "warned as well. It is worse if any share is surely further below. Classical trust "
        "counts, but not at new cars once they refuse ECDSA for a quantum-safe scheme."
    )
    bases = {year.basis for each in found.timelines for year in each.years}
    if Basis.INTERPOLATED in bases:
        yield (
            "The first and last year under each set of rules, and about every fifth, are "
            "simulated. The others are interpolated, and have no interval."
        )
    if Basis.PARTLY in bases:
        yield (
            "A year is partly interpolated if its runs lacked a kind of pair, as when no new car "
            "braked. That share is then the nearest simulated year's."
        )
    if len(record.looks) == 1:
        yield f"Intervals are 95%, over {record.looks[0]} paired seeds."
    else:
        yield (
            f"Undecided years got up to {record.looks[-1]} paired seeds, and fewer if another year "
            "of the strategy was already worse, or if that many would probably have given no "
            "verdict either. The 95% intervals allow for that."
        )
    strategies = [own[0].record.strategy for own in by_strategy(found)]
    if keys := listed(key for each in strategies for key in each.changes_old_cars):
        yield f"Old cars were given the strategy's {keys} too, which would take an update."
    if ours := listed(y.scheme for t in record.timelines for y in t.years if y.is_unreviewed):
        yield f"Nobody has reviewed {ours}, which we designed."
