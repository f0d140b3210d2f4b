"""The brief of `pqv2x compare`: schemes by traffic states."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pqv2x.analysis.comparison import grouped
from pqv2x.analysis.naming import listed
from pqv2x.analysis.paired import SHARES, TOLERANCE, TRACKED, Verdict
from pqv2x.analysis.points import Point, Points
from pqv2x.analysis.today import AgainstToday, Outcome, Stop
from pqv2x.analysis.words import capitalised
from pqv2x.report.brief import parts
from pqv2x.report.brief.parts import Argument, Statement, Tile, TileBlock, Tiles
from pqv2x.report.today import names
from pqv2x.report.today.answer import QUESTION
from pqv2x.report.wording import counted, number, pace, plain_cause, spaced

_MAX_ROWS, _MAX_COLUMNS = 10, 6
_KINDS = {Verdict.AS_TODAY: "good", Verdict.WORSE: "bad"}
_OPEN = {
    Verdict.UNDECIDED: "too close to call",
    Verdict.UNSTEADY: "without a verdict, as the runs never settled,",
    Verdict.NO_DATA: "without a verdict, as no car had a neighbour,",
}


class _Result(NamedTuple):
    point: Point
    outcome: Outcome


Row = Sequence[_Result]
"""One scheme's, under all conditions and at all levels."""


def argument(found: AgainstToday, points: Points) -> Argument:
    results = list(map(_Result, points.points, found.outcomes))
    rows = grouped(results, lambda each: each.point.scheme)
    rivals = sorted((r for r in rows if not found.design(r[0].outcome).is_today), key=_rank)
    is_finished = all(map(_is_finished, found.outcomes))
    headline, advice = "The comparison did not finish, so it has no answer yet.", ""
    if not rivals:
        headline = "Only today's ECDSA was run, so there is nothing to compare."
    elif is_finished:
        headline, advice = _headline(points, rivals), _advice(points, rivals)
    shares = names.shares_shown(found.outcomes)
    figure, is_cut = _tiles(found, points, results, shares)
    caption = spaced(
        parts.meanings(shares),
        parts.ONLY_QUANTUM_SAFE,
        "The full report has more schemes or traffic." if is_cut else "",
    )
    rule = (
        f"“As today” means surely no more than {number(100 * TOLERANCE)} percentage points below "
        "ECDSA in the same traffic, on each share. “Worse” means surely further below on one."
    )
    said = [
        Statement(spaced(*_sentences(points, row)), points.schemes[scheme].name, scheme)
        for row in rivals[: parts.MAX_STATEMENTS]
        for scheme in [row[0].point.scheme]
    ]
    key = " / ".join(f"%\u00a0{parts.SHARE_TITLES[share].lower()}" for share in shares)
    title = spaced("Schemes by traffic", key and f"({key})")
    return Argument(QUESTION, headline, said, advice, title, figure, caption, [rule])


def _is_finished(outcome: Outcome) -> bool:
    has_all_runs = outcome.seeds == len(outcome.pair.runs)
    return has_all_runs and outcome.pair.stop not in (Stop.UNFINISHED, Stop.RUN_FAILED)


def _with(row: Row, verdict: Verdict) -> list[_Result]:
    return [each for each in row if each.outcome.verdict is verdict]


def _rank(row: Row) -> tuple[float, ...]:
    """Lowest for the best."""
    failures = len(_with(row, Verdict.WORSE)) + sum(not each.outcome.verdict for each in row)
    return failures / len(row), -len(_with(row, Verdict.AS_TODAY))


def _names(points: Points, rows: Sequence[Row]) -> str:
    return listed((points.schemes[row[0].point.scheme].name for row in rows), 3)


def _where(points: Points, some: Row, row: Row) -> str:
    return parts.where(points, [each.point for each in some], len(row))


def _good(rivals: Sequence[Row]) -> list[Row]:
    return [row for row in rivals if len(_with(row, Verdict.AS_TODAY)) == len(row)]


def _never_worse(rivals: Sequence[Row]) -> list[Row]:
    return [row for row in rivals if not _with(row, Verdict.WORSE)]


def _headline(points: Points, rivals: Sequence[Row]) -> str:
    best = rivals[0]
    if good := _good(rivals):
        verb = "keep" if good[1:] else "keeps"
        start = f"{_names(points, good)} {verb} traffic as safe as today"
        is_alike = len({repr([each.point.level for each in row]) for row in good}) == 1
        return spaced(start, _where(points, best, best) if is_alike else "where tried") + "."
    verb = "was shown to be" if _never_worse(rivals) else "is"
    extent = "in all the traffic tried" if best[1:] else _where(points, best, best)
    is_ahead = _with(best, Verdict.AS_TODAY) and rivals[1:]
    closest = f"{_names(points, [best])} comes closest." if is_ahead else ""
    return spaced(spaced(f"No scheme {verb} as safe as today", extent) + ".", closest)


def _advice(points: Points, rivals: Sequence[Row]) -> str:
    safe = [row for row in rivals if points.schemes[row[0].point.scheme].is_quantum_safe]
    if not safe:
        return "None of these is quantum-safe, so none is a way past ECDSA's weakness."
    if candidates := _good(safe):
        advice = f"Take {_names(points, candidates)} further."
    elif candidates := _never_worse(safe):
        advice = (
            f"Do not switch yet. Of the quantum-safe schemes, {_names(points, candidates)} may "
            "still prove as safe as today, which only more runs can settle."
        )
    else:
        return "None of these quantum-safe schemes should replace ECDSA as it is, in such traffic."
    if ours := [row for row in candidates if points.schemes[row[0].point.scheme].is_unreviewed]:
        advice += f" {_names(points, ours)} would first need an independent security review."
    return advice


def _sentences(points: Points, row: Row) -> Iterator[str]:
    verdicts = {Verdict.AS_TODAY: "as safe as today", **_OPEN, Verdict.WORSE: "less safe"}
    clauses = [
        spaced(words, _where(points, alike, row)).rstrip(",")
        for verdict, words in verdicts.items()
        if (alike := _with(row, verdict))
    ]
    if clauses and any(each.outcome.pair.stop is Stop.SKIPPED for each in row):
        clauses[-1] += ", and so not run in denser traffic"
    yield capitalised("; ".join(clauses) or "not run") + "."
    failures = [
        (share != TRACKED, found.difference.mean, share, found, each.outcome.gave_out)
        for each in _with(row, Verdict.WORSE)
        for share in SHARES
        if (found := each.outcome.of(share)) and found.is_worse
    ]
    if failures:
        *_, share, found, cause = min(failures, key=lambda each: each[:2])
        start = "At worst, " if _with(row, Verdict.WORSE)[1:] else ""
        because = f", mainly through {plain_cause(cause)}" if cause and share == TRACKED else ""
        yield capitalised(f"{start}{parts.against_today(share, found)}{because}.")
    if not points.schemes[row[0].point.scheme].is_quantum_safe:
        yield "It is not quantum-safe."


def _tiles(
    found: AgainstToday, points: Points, results: Row, shares: list[str]
) -> tuple[Tiles, bool]:
    """The figure, and whether something did not fit."""
    blocks, room, is_cut = [], _MAX_ROWS, False
    for alike in grouped(results, lambda each: each.point.conditions):
        levels = [same[0] for same in grouped(alike, lambda each: each.point.level)]
        lines = grouped(alike, lambda each: each.point.scheme)
        is_cut |= len(lines) > room or len(levels) > _MAX_COLUMNS
        levels, rows = levels[:_MAX_COLUMNS], []
        for line in lines[: room if room > 1 else 0]:
            tiles = {each.point.level: _tile(found, each.outcome, shares) for each in line}
            cells = [tiles.get(level.point.level) for level in levels]
            rows.append((line[0].point.scheme, points.label(line[0].point), cells))
        room -= len(rows)
        if rows:
            heading = capitalised(points.conditions[alike[0].point.conditions])
            blocks.append(TileBlock(heading, [_heading(points, each) for each in levels], rows))
    return Tiles(blocks), is_cut


def _heading(points: Points, result: _Result) -> tuple[str, str]:
    name, outcome = capitalised(points.levels[result.point.level].tick), result.outcome
    if not outcome.seeds:
        return name, ""
    cars = "" if name.endswith(" vehicles") else counted(round(outcome.vehicles), "car")
    return name, "\n".join(filter(None, [cars, pace([outcome.mean_speed], ())]))


def _tile(found: AgainstToday, outcome: Outcome, shares: list[str]) -> Tile:
    if outcome.verdict is None:
        return Tile("blank", "not run", [])
    values = [names.in_percent(outcome.of(share)) for share in shares]
    if found.design(outcome).is_today and outcome.verdict is Verdict.AS_TODAY:
        return Tile("today", "today", values)
    return Tile(_KINDS.get(outcome.verdict, "open"), outcome.verdict, values)
