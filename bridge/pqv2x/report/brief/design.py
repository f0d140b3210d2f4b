"""The brief of `pqv2x design`: the best design, beside today's ECDSA and the best ECDSA."""

from collections.abc import Iterator

from pqv2x.analysis.design import FoundDesigns, Measured
from pqv2x.analysis.naming import listed
from pqv2x.analysis.paired import TRACKED, Verdict
from pqv2x.analysis.points import Point, Points
from pqv2x.analysis.words import capitalised
from pqv2x.report.brief import parts
from pqv2x.report.brief.parts import Argument, Bar, Column, Statement
from pqv2x.report.design.standards import changes
from pqv2x.report.design.tables import share_of, shares_shown
from pqv2x.report.wording import counted, in_percent, spaced

_QUESTION = "Which quantum-safe design is best?"
# The gravest comes first.
_VERDICTS = {
    Verdict.WORSE: "It is less safe than today.",
    Verdict.UNSTEADY: "Its runs never settled, so its figures are not reliable.",
    Verdict.NO_DATA: "No car had a neighbour, so there is no verdict.",
    Verdict.UNDECIDED: "The runs cannot tell whether it is as safe as today.",
    Verdict.AS_TODAY: "It is as safe as today in the traffic tried.",
}
_MAX_CONDITIONS = 2


def argument(found: FoundDesigns, points: Points) -> Argument:
    if not found.measured:
        return Argument(_QUESTION, "The search did not finish, so it has no answer yet.")
    record, best = found.record, points.schemes[0]
    verdict = next(each for each in _VERDICTS if any(m.verdict is each for m in found.of(0)))
    kind = spaced("standard" if record.standard_only else "", "design")
    limit = " that today's cars can check" if record.legacy else ""
    headline = f"The best {kind}{limit} that was found uses {best.family}. {_VERDICTS[verdict]}"
    advice = "Do not adopt it as it is: no design that was found keeps up with today's ECDSA."
    if verdict is not Verdict.WORSE:
        review = ", and have its security reviewed independently" if best.is_unreviewed else ""
        advice = f"Before adopting it, compare it with ECDSA in all other traffic{review}."
    elif any(each.verdict is not Verdict.WORSE for each in _rivals(found)):
        advice = "Do not adopt it as it is. Compare the finalists with ECDSA in all traffic first."
    shares = shares_shown(found)
    columns = [Column(parts.SHARE_TITLES[share], 1) for share in shares]
    rows = [
        (points.place(point), point, [_bar(each, share) for share in shares])
        for point, each in zip(points.points, found.measured, strict=True)
    ]
    figure, left_out = parts.bars(points, columns, rows)
    is_tuned = not found.design(record.best_ecdsa).is_today
    caption = spaced(
        parts.meanings(shares),
        parts.ONLY_QUANTUM_SAFE,
        "Thin lines are 95% intervals.",
        "Tuned ECDSA had the same freedom as the designs." if is_tuned else "",
        left_out,
    )
    search = (
        f"The search tried {counted(record.designs_tried, 'design')}, and may have missed a better "
        "one. The figures here are from fresh runs, which it never saw."
    )
    said = list(_statements(found, points))
    title = "The best designs, beside ECDSA"
    return Argument(_QUESTION, headline, said, advice, title, figure, caption, [search])


def _rivals(found: FoundDesigns) -> list[Measured]:
    return [e for e in found.measured if e.finalist and found.design(e.finalist).quantum_safe]


def _statements(found: FoundDesigns, points: Points) -> Iterator[Statement]:
    best = points.schemes[0]
    results = [(p, e) for p, e in zip(points.points, found.measured, strict=True) if not e.finalist]
    results.sort(key=lambda pair: list(_VERDICTS).index(pair[1].verdict))
    said = [_result(found, points, *each) for each in results[:_MAX_CONDITIONS]]
    yield Statement(spaced(*said), best.name, 0)
    yield Statement(f"{best.description}.", "How it differs from today")
    if standards := [each.standard for each in changes(found, 0)]:
        yield Statement(f"{listed(standards)}.", "Standards that would have to change")
    if modelled := found.record.finalists[0].modelled_algorithms:
        yield Statement(f"{listed(modelled)} was not run: it rests on published sizes and times.")
    if found.is_overtaken:
        yield Statement("In the runs that checked this choice, another design did better.")


def _result(found: FoundDesigns, points: Points, point: Point, own: Measured) -> str:
    shares = {s: each for s in shares_shown(found) if (each := share_of(own.against_today, s))}
    if not shares:
        return ""
    told = [s for s, each in shares.items() if s == TRACKED or each.is_worse]
    text = ", and ".join(parts.against_today(share, shares[share]) for share in told)
    tuned = share_of(own.against_best_ecdsa, TRACKED)
    said = capitalised(", ".join(filter(None, [parts.where(points, [point], 1), text]))) + "."
    if tuned and not found.design(found.record.best_ecdsa).is_today:
        said += f" Tuned ECDSA tracks them {in_percent(tuned.baseline)} of the time."
    return said


def _bar(measured: Measured, share: str) -> Bar:
    if not (own := share_of(measured.against_today, share)):
        return Bar(0, "–")
    return Bar(own.value.mean, in_percent(own.value.mean), own.value.low, own.value.high)
