"""A comparison with today in words and tables, for the terminal and the page alike."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from pqv2x.analysis.comparison import grouped
from pqv2x.analysis.naming import conditions_name, listed, setting_text
from pqv2x.analysis.paired import (
    CONFLICTS,
    FAR_BELOW,
    PRECISION,
    SHARES,
    TOLERANCE,
    TRACKED,
    WARNED,
    Difference,
    Verdict,
)
from pqv2x.analysis.today import AgainstToday, Design, Level, Outcome, RealCheck, Stop
from pqv2x.report.exhibit import Finding, Grid
from pqv2x.report.wording import counted, number, pace, percent, spaced

QUESTION = "Which schemes keep traffic as safe as today?"
SHARE_NAMES = {TRACKED: "tracked", WARNED: "warned", CONFLICTS: "conflicts warned"}
SHARE_MEANINGS = {
    TRACKED: "Tracked is the share of time for which a vehicle has a fresh, trusted message from "
    "each neighbour in range.",
    WARNED: "Warned is the share of neighbours that trust a warning of hard braking in time.",
    CONFLICTS: "Conflicts warned is the share of vehicles on a collision course that trust the "
    "other in time.",
}

_STATE = "traffic.state"
_NOT_RUN = {Stop.SKIPPED: "not run", Stop.RUN_FAILED: "run failed"}


class Block(NamedTuple):
    """The outcomes under one set of conditions."""

    conditions: str
    levels: list[Outcome]
    """Today's outcome at each level."""
    rows: list[list[Outcome]]
    """Each design's, today's first."""


def blocks(found: AgainstToday) -> Iterator[Block]:
    for alike in grouped(found.outcomes, lambda each: repr(each.pair.conditions)):
        conditions = {key: setting_text(value) for key, value in alike[0].pair.conditions.items()}
        levels = [same[0] for same in grouped(alike, lambda each: each.pair.level)]
        yield Block(conditions_name(conditions), levels, grouped(alike, lambda e: e.pair.design))


def at_level(row: Sequence[Outcome], level: Outcome) -> Outcome | None:
    return next((each for each in row if each.pair.level == level.pair.level), None)


# Names


def name(found: AgainstToday, design: Design) -> str:
    """Such as `Falcon-512 (OV-Is CA)`. Designs that would share a name give all changes."""
    short = _name(design, design.named_by)
    alike = sum(_name(other, other.named_by) == short for other in found.record.designs)
    return short if alike == 1 else _name(design, design.changes)


def _name(design: Design, keys: Iterable[str]) -> str:
    if design.is_today:
        return "ECDSA today"
    scheme = {"ecdsa": "ECDSA", "pqc": "", "none": "unsigned"}.get(design.scheme, design.scheme)
    head = spaced(scheme, design.signature or "")
    authority = f"{design.ca_signature} CA" if design.ca_signature else ""
    rest = ", ".join(filter(None, [authority, _assignments(design, keys)]))
    return f"{head} ({rest})" if rest else head


def _assignments(design: Design, keys: Iterable[str]) -> str:
    return ", ".join(f"{key}={setting_text(design.changes[key])}" for key in keys)


def standing(design: Design) -> str:
    scheme, *algorithms = design.standings.items()
    return ". ".join(
        [
            scheme[1][:1].upper() + scheme[1][1:],
            *(f"{name}: {status}" for name, status in algorithms),
        ]
    )


def level_name(level: Level) -> str:
    value = setting_text(level.value)
    if level.key == "traffic.vehicles":
        return f"{value} vehicles"
    return value if level.key in (_STATE, "scenario") else f"{level.key}={value}"


def level_heading(level: Outcome) -> str:
    """Its name, and on further lines its vehicles and their speed."""
    lines = [level_name(level.pair.level)]
    if level.seeds:
        lines += [f"{level.vehicles:.0f} vehicles", pace([level.mean_speed], [])]
    return "\n".join(dict.fromkeys(filter(None, lines)))


def _where(outcomes: Sequence[Outcome]) -> str:
    """Such as `in free and busy traffic`."""
    levels = [each.pair.level for each in outcomes]
    names = [level_name(level) for level in levels]
    if levels[0].key == _STATE:
        return f"in {listed('jammed' if each == 'jam' else each for each in names)} traffic"
    return f"{'in' if levels[0].key == 'scenario' else 'at'} {listed(names)}"


# Cells


def verdict_word(found: AgainstToday, outcome: Outcome) -> str:
    if outcome.verdict is None:
        return _NOT_RUN.get(outcome.pair.stop, "unfinished")
    is_today = found.design(outcome).is_today and outcome.verdict is Verdict.AS_TODAY
    return ("today" if is_today else outcome.verdict) + ("*" if outcome.unsteady_runs else "")


def shares_shown(outcomes: Sequence[Outcome]) -> list[str]:
    return [share for share in SHARES if any(each.of(share) for each in outcomes)]


def in_percent(share: Difference | None) -> str:
    return f"{100 * share.value.mean:.1f}" if share else "-"


def in_points(difference: float) -> str:
    return f"{round(100 * difference, 1) + 0.0:+.1f}".replace("-", "−")


def with_margin(share: Difference | None) -> str:
    """Its difference from today, such as `−1.4 ±0.6`."""
    if share is None:
        return ""
    margin = share.difference.margin
    return spaced(
        in_points(share.difference.mean), "" if math.isnan(margin) else f"±{100 * margin:.1f}"
    )


def rate(outcome: Outcome) -> str:
    return "" if math.isnan(outcome.message_rate) else f"{outcome.message_rate:.1f} Hz"


def _target_word(outcome: Outcome) -> str:
    if outcome.meets_target is None:
        return ""
    return ("met" if outcome.meets_target else "missed") + ("?" if outcome.target_in_doubt else "")


# Tables


def overview(found: AgainstToday, block: Block) -> Grid:
    """Designs by levels. A cell has the verdict, the shares and the message rate, a line each."""
    shares = shares_shown(found.outcomes)

    def cell(outcome: Outcome | None) -> str:
        if outcome is None:
            return ""
        values = " / ".join(in_percent(outcome.of(s)) for s in shares) if outcome.judged else ""
        return "\n".join(filter(None, [verdict_word(found, outcome), values, rate(outcome)]))

    rows = [
        [name(found, found.design(row[0])), *(cell(at_level(row, each)) for each in block.levels)]
        for row in block.rows
    ]
    return Grid(["Scheme", *map(level_heading, block.levels)], rows, len(block.levels))


def overview_key(found: AgainstToday) -> str:
    shares = " / ".join(SHARE_NAMES[share] for share in shares_shown(found.outcomes))
    return (
        f"Shares in percent ({shares}), and each vehicle's message rate. A quantum-safe scheme "
        "counts only quantum-safe trust."
    )


def details(found: AgainstToday, block: Block) -> Grid:
    """A line for each outcome that was run, with its differences from today in points."""
    shares = shares_shown(found.outcomes)
    rows = []
    for outcome in (each for row in block.rows for each in row if each.seeds):
        design = found.design(outcome)
        rows.append(
            [
                name(found, design),
                level_name(outcome.pair.level),
                verdict_word(found, outcome),
                _target_word(outcome),
                outcome.gave_out or "",
                *("" if design.is_today else with_margin(outcome.of(share)) for share in shares),
                str(outcome.seeds),
            ]
        )
    numbers = [*(SHARE_NAMES[share].capitalize() for share in shares), "Seeds"]
    return Grid(
        ["Scheme", "Traffic", "Verdict", "Target", "Gave out", *numbers], rows, len(numbers)
    )


def designs_grid(found: AgainstToday) -> Grid:
    rows = [
        [name(found, design), standing(design), _assignments(design, design.changes)]
        for design in found.record.designs
    ]
    return Grid(["Scheme", "Standing", "Other changes from today"], rows)


def sensitivity_grid(found: AgainstToday) -> Grid:
    rows = [
        [
            _subject(found, each),
            level_name(each.pair.level),
            each.pair.assumption,
            verdict_word(found, found.as_given(each)),
            verdict_word(found, each),
            with_margin(each.of(TRACKED)),
            with_margin(each.of(WARNED)),
        ]
        for each in found.varied
    ]
    headings = ["Scheme", "Traffic", "With", "As given", "Verdict", "Tracked", "Warned"]
    return Grid(headings, rows, 2)


def comparison_table(found: AgainstToday, outcomes: Sequence[Outcome]) -> pd.DataFrame:
    """A row for each measure of each outcome. One that was not run has its rows, with no values."""
    measures = dict.fromkeys(d.measure for each in found.outcomes for d in each.differences)
    rows = []
    for outcome in outcomes:
        design, pair = found.design(outcome), outcome.pair
        head = {
            "scheme": name(found, design),
            "security.scheme": design.scheme,
            "security.signature": design.signature,
            "security.ca_signature": design.ca_signature,
            "changes": _assignments(design, design.changes),
            _STATE: None,
            **pair.conditions,
            pair.level.key: pair.level.value,
            **({"assumption": pair.assumption} if pair.assumption else {}),
        }
        tail = {
            "verdict": outcome.verdict or verdict_word(found, outcome),
            "meets_target": outcome.meets_target,
            **{column: getattr(outcome, column) for column in _OUTCOME_COLUMNS},
            "baseline": design.is_today,
            "standing": standing(design),
        }
        own = {each.measure: each for each in outcome.differences}
        for measure in measures:
            cells = _cells(own.get(measure)) | {"judged": measure in outcome.judged}
            if outcome.verdict is Verdict.UNSTEADY:
                cells["as_today"] = None
            rows.append(head | {"measure": measure} | cells | tail)
    return pd.DataFrame(rows, columns=None if rows else ["security.scheme", _STATE, "measure"])


_OUTCOME_COLUMNS = ("gave_out", "vehicles", "mean_speed", "message_rate", "unsteady_runs")
_MEASURE_COLUMNS = (
    *("value", "low", "high", "difference", "difference_low", "difference_high"),
    *("as_today", "today", "seeds"),
)


def _cells(share: Difference | None) -> dict[str, object]:
    if share is None:
        return dict.fromkeys(_MEASURE_COLUMNS)
    numbers = (x for e in (share.value, share.difference) for x in (e.mean, e.low, e.high))
    cells = (*numbers, share.is_as_today, share.baseline, share.seeds)
    return dict(zip(_MEASURE_COLUMNS, cells, strict=True))


# Sentences


def headline(found: AgainstToday) -> str:
    rows = [row for block in blocks(found) for row in block.rows]
    rivals = grouped(
        (r for r in rows if not found.design(r[0]).is_today), lambda r: r[0].pair.design
    )
    if not rivals:
        return "Only today's ECDSA was run. Set security.scheme to compare another with it."
    if any(each.pair.stop in (Stop.UNFINISHED, Stop.RUN_FAILED) for each in found.outcomes):
        return "The comparison did not finish: repeat the command."
    everywhere = " in all the traffic tried" if len(found.outcomes) > len(rivals) + 1 else ""
    good = [
        name(found, found.design(own[0][0]))
        for own in rivals
        if all(each.verdict is Verdict.AS_TODAY for row in own for each in row)
    ]
    if good:
        return f"{listed(good)} {'is' if len(good) == 1 else 'are'} as safe as today{everywhere}."
    is_open = any(
        all(each.verdict is not Verdict.WORSE for row in own for each in row) for own in rivals
    )
    return f"No scheme {'was shown to be' if is_open else 'is'} as safe as today{everywhere}."


def findings(found: AgainstToday) -> list[Finding]:
    """Each design's result in words, those that are most often as today first."""
    rows = [row for block in blocks(found) for row in block.rows]
    rows.sort(key=lambda row: (found.design(row[0]).is_today, -len(_with(row, Verdict.AS_TODAY))))
    return [Finding(_subject(found, row[0]), spaced(*_sentences(found, row))) for row in rows]


def _subject(found: AgainstToday, outcome: Outcome) -> str:
    conditions = {key: setting_text(value) for key, value in outcome.pair.conditions.items()}
    own = name(found, found.design(outcome))
    return f"{own}, on {conditions_name(conditions)}" if conditions else own


def _with(row: Sequence[Outcome], verdict: Verdict) -> list[Outcome]:
    return [each for each in row if each.verdict is verdict]


def _sentences(found: AgainstToday, row: Sequence[Outcome]) -> Iterator[str]:
    design = found.design(row[0])
    if (good := _with(row, Verdict.AS_TODAY)) and not design.is_today:
        yield f"As today {_where(good)}."
    if worse := _with(row, Verdict.WORSE):
        worst = min(worse, key=lambda each: _worst_share(each)[1])
        share, difference = _worst_share(worst)
        extent = f"up to {-100 * difference:.1f}" if worse[1:] else f"{-100 * difference:.1f}"
        cause = f" What gave out: {worst.gave_out}." if worst.gave_out else ""
        yield f"Worse {_where(worse)}, by {extent} points of the {SHARE_NAMES[share]} share.{cause}"
    if undecided := _with(row, Verdict.UNDECIDED):
        yield f"Too close to call {_where(undecided)}."
    if unsteady := _with(row, Verdict.UNSTEADY):
        yield f"No verdict {_where(unsteady)}, where a run never settled."
    if empty := _with(row, Verdict.NO_DATA):
        yield f"No vehicle had a neighbour in range {_where(empty)}."
    if skipped := [each for each in row if each.pair.stop is Stop.SKIPPED]:
        yield f"Not run {_where(skipped)}, as it had clearly failed."
    if judged := [each for each in row if each.meets_target is not None]:
        target = f"the {percent(judged[0].target)} target"
        met = [each for each in judged if each.meets_target]
        missed = [each for each in judged if not each.meets_target]
        if met and missed:
            yield f"Meets {target} {_where(met)}, and misses it {_where(missed)}."
        else:
            yield f"{'Meets' if met else 'Misses'} {target}{' throughout' if judged[1:] else ''}."
    if not (design.quantum_safe or design.is_today):
        yield "It is not quantum-safe, so any trust counts."


def _worst_share(outcome: Outcome) -> tuple[str, float]:
    """The tracked share if that is worse, as only it is then refined, and else the worst one."""
    worse = {s: d.difference.mean for s in SHARES if (d := outcome.of(s)) and d.is_worse}
    share = TRACKED if TRACKED in worse else min(worse, key=worse.__getitem__)
    return share, worse[share]


def sensitivity_findings(found: AgainstToday) -> list[Finding]:
    said = []
    for own in grouped(found.varied, lambda each: _subject(found, each)):
        sentences = []
        for alike in grouped(own, lambda each: each.pair.level):
            given = found.as_given(alike[0])
            changed = [each for each in alike if each.verdict is not given.verdict]
            head = f"{str(given.verdict).capitalize()} {_where([given])}"
            others = [
                f"{verdict_word(found, same[0]).rstrip('*')} with "
                + listed((each.pair.assumption for each in same), len(same))
                for same in grouped(changed, lambda each: each.verdict)
            ]
            held = f"{head} under all {counted(len(alike), 'other assumption')}."
            sentences.append(f"{head}, but {'; '.join(others)}." if others else held)
        said.append(Finding(_subject(found, own[0]), spaced(*sentences)))
    skipped = found.record.not_repeated.items()
    return said + [Finding(f"Not repeated with {what}", why) for what, why in skipped]


def disagreement(found: AgainstToday) -> str:
    """Blank unless real cryptography gave another result than the modelled backend."""
    return spaced(
        *(
            f"Do not rely on the figures for {_checked(found, check)}: with real cryptography it "
            f"tracked {percent(check.shares[1])} with messages of {number(check.message_bytes[1])} "
            f"B, and modelled {percent(check.shares[0])} with {number(check.message_bytes[0])} B. "
            "Repeat this with --set security.backend=real."
            for check in found.checks
            if check.agrees is False
        )
    )


def _checked(found: AgainstToday, check: RealCheck) -> str:
    return name(found, found.record.designs[check.design])


def notes(found: AgainstToday) -> Iterator[str]:
    """What the answer rests on, and what the tables' marks mean."""
    record, outcomes = found.record, found.outcomes
    yield (
        f"A scheme is as today if it is surely no more than {number(100 * TOLERANCE)} points below "
        "ECDSA on each share, and worse if it is surely further below on one."
    )
    if len(record.looks) == 1:
        yield f"Intervals are 95%, over {record.looks[0]} paired seeds."
    else:
        yield (
            f"Paired seeds were added, up to {record.looks[-1]}, until each difference was known "
            f"to {counted(round(100 * PRECISION), 'point')}, or the scheme was surely worse. The "
            "95% intervals allow for that."
        )
        if wide := sum(each.pair.stop is Stop.LAST_LOOK for each in outcomes):
            yield f"{counted(wide, 'result')} reached that limit, which --max-seeds raises."
    if any(each.pair.stop is Stop.SKIPPED for each in outcomes):
        yield (
            f"A scheme that tracked over {number(100 * FAR_BELOW)} points less than ECDSA was not "
            "run in denser traffic. Naming states with --set traffic.state runs them."
        )
    if any(each.target_in_doubt and each.meets_target is not None for each in outcomes):
        yield "? The target lies within the interval."
    if any(each.unsteady_runs for each in outcomes):
        yield "* Some of its runs were still drifting."
    if record.baseline:
        changed = ", ".join(
            f"{key}={setting_text(value)}" for key, value in record.baseline.items()
        )
        yield f"Today's ECDSA was given {changed}."
    elif keys := listed(key for design in record.designs for key in design.named_by):
        yield f"Today's ECDSA keeps the deployment's own {keys}, unless --baseline sets another."
    yield from _check_notes(found)


def _check_notes(found: AgainstToday) -> Iterator[str]:
    if not found.checks:
        return
    said = "Cryptography was modelled: real sizes and charged times, without the maths."
    if agreed := [check for check in found.checks if check.agrees]:
        gap = max(abs(check.shares[0] - check.shares[1]) for check in agreed)
        which = (
            "each scheme" if agreed == found.checks else listed(_checked(found, c) for c in agreed)
        )
        result = (
            f"within {100 * gap:.1f} points of its modelled twin"
            if gap >= 0.0005
            else "as its modelled twin did"
        )
        said += f" One run of {which} with real cryptography tracked {result}."
    if unchecked := [_checked(found, check) for check in found.checks if check.agrees is None]:
        said += f" Not checked with real cryptography: {listed(unchecked)}."
    if stand_ins := listed(check.still_modelled for check in found.checks if check.still_modelled):
        said += f" {stand_ins} has no implementation here, and stayed modelled."
    yield said
