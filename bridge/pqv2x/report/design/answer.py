"""A search's answer in sentences, and what it rests on."""

from collections.abc import Iterator

from pqv2x.analysis.comparison import grouped
from pqv2x.analysis.design import FoundDesigns, Measured, Reason
from pqv2x.analysis.naming import listed
from pqv2x.analysis.paired import TRACKED, Verdict
from pqv2x.report.design.tables import conditions_of, name, share_of, shares_shown
from pqv2x.report.today.names import SHARE_NAMES, in_percent, with_margin
from pqv2x.report.wording import counted, spaced

QUESTION = "Which design is best?"

_VERDICTS = {
    Verdict.AS_TODAY: "On every share it is as safe as today.",
    Verdict.WORSE: "It is less safe than today.",
    Verdict.UNDECIDED: "These seeds cannot tell whether it is as safe as today.",
    Verdict.UNSTEADY: "Its runs never settled, so do not rely on these figures.",
}
_REASONS = {
    Reason.NOT_QUANTUM_SAFE: "not quantum-safe",
    Reason.NOT_LEGACY: "not verified by today's cars",
    Reason.NOT_SIGNED: "without a post-quantum signature on each message",
    Reason.NOT_STANDARD: "not standard or selected",
    Reason.CANNOT_RUN: "unable to run under these conditions",
    Reason.NO_TIMES: "without times for this device",
    Reason.TOO_LARGE: "too large for messages, with a signature over one frame or a key over two",
    Reason.TOO_SLOW: "too slow to sign ten messages a second",
    Reason.BEATEN: "no smaller and no quicker to check than another",
}
_MOST_NAMED = 4


def headline(found: FoundDesigns) -> str:
    if not found.measured:
        return "The search did not finish: repeat the command."
    record = found.record
    kind = spaced("standard" if record.standard_only else "", "design")
    limit = " that today's cars verify" if record.legacy else ""
    return f"The best {kind}{limit} that the search found is {name(found, 0)}."


def sentences(found: FoundDesigns) -> Iterator[str]:
    """How the best design did."""
    for each in found.of(0):
        yield spaced(*_result(found, each))
    if found.measured and found.design(0).is_unreviewed:
        yield "It is our own design, and nobody has reviewed it."
    if found.measured and (modelled := found.record.finalists[0].modelled_algorithms):
        yield f"{listed(modelled)} has no code here: it rests on published sizes and times."
    if found.is_overtaken:
        yield "On the fresh seeds that checked this choice, another design did better."


def _result(found: FoundDesigns, best: Measured) -> Iterator[str]:
    shares = {s: own for s in shares_shown(found) if (own := share_of(best.against_today, s))}
    values = listed(f"{in_percent(own)}% {SHARE_NAMES[share]}" for share, own in shares.items())
    yield f"With {conditions_of(found, best)}: {values}."
    if tracked := shares.get(TRACKED):
        said = f"Its tracked share is {with_margin(tracked)} points from today's ECDSA"
        if not found.design(found.record.best_ecdsa).is_today:
            ecdsas = with_margin(share_of(best.against_best_ecdsa, TRACKED))
            said += f", and {ecdsas} from ECDSA with the same freedom"
        yield f"{said}."
    yield _VERDICTS.get(best.verdict, "")


def notes(found: FoundDesigns) -> Iterator[str]:
    record = found.record
    schemes = listed(["ECDSA", *record.schemes], 2 * _MOST_NAMED)
    yield (
        f"The search tried {counted(record.designs_tried, 'design')} of {schemes} in "
        f"{counted(record.search_runs, 'run')}. It ranks them by the mean of their shares, and "
        "may miss a better one."
    )
    for alike in grouped(record.discarded, lambda each: each.reason):
        names = listed((each.name for each in alike), _MOST_NAMED)
        yield f"Not run, as {_REASONS[alike[0].reason]}: {names}."
    if not found.measured:
        return
    yield (
        f"Every figure is from {counted(len(record.fresh_seeds), 'paired seed')} that the search "
        "never saw, with its 95% interval."
    )
    if any(each.unsteady_runs for each in found.measured):
        yield "* Some of its runs were still drifting."
    if found.beaten:
        yield "A beaten design was behind another on those seeds, on every share and on load."
    yield "The standards are named as we know them, mostly at second hand."
    yield (
        "A design that suits this traffic may fail in other traffic. `pqv2x compare best.toml` "
        "tries the best one there, and checks it with real cryptography."
    )
