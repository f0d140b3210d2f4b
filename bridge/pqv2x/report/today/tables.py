"""A comparison's tables: those that are shown, and comparison.csv."""

from collections.abc import Sequence

import pandas as pd

from pqv2x.analysis.paired import (
    TRACKED,
    WARNED,
    Difference,
    Verdict,
)
from pqv2x.analysis.today import AgainstToday, Outcome
from pqv2x.report.exhibit import Grid
from pqv2x.report.today.names import (
    SHARE_NAMES,
    STATE,
    Block,
    assignments,
    at_level,
    in_percent,
    level_heading,
    level_name,
    name,
    rate,
    shares_shown,
    standing,
    subject_of,
    target_word,
    verdict_word,
    with_margin,
)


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
                target_word(outcome),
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
        [name(found, design), standing(design), assignments(design, design.changes)]
        for design in found.record.designs
    ]
    return Grid(["Scheme", "Standing", "Other changes from today"], rows)


def sensitivity_grid(found: AgainstToday) -> Grid:
    rows = [
        [
            subject_of(found, each),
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
            "changes": assignments(design, design.changes),
            STATE: None,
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
                cells["as_today"] = False
            rows.append(head | {"measure": measure} | cells | tail)
    return pd.DataFrame(rows, columns=None if rows else ["security.scheme", STATE, "measure"])


_OUTCOME_COLUMNS = ("gave_out", "vehicles", "mean_speed", "message_rate", "unsteady_runs")
_MEASURE_COLUMNS = (
    *("value", "low", "high", "difference", "difference_low", "difference_high"),
    *("as_today", "today", "seeds"),
)


def _cells(share: Difference | None) -> dict[str, object]:
    if share is None:
        return dict.fromkeys(_MEASURE_COLUMNS) | {"as_today": False}
    numbers = (x for e in (share.value, share.difference) for x in (e.mean, e.low, e.high))
    cells = (*numbers, share.is_as_today, share.baseline, share.seeds)
    return dict(zip(_MEASURE_COLUMNS, cells, strict=True))
