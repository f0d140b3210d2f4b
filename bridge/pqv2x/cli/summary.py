"""What `run` and `report` print at the end."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pqv2x.experiment.terminal import aligned, printable
from pqv2x.measure.notices import Notice, in_words, read_notices
from pqv2x.results import layout
from pqv2x.results.record import RunRecord
from pqv2x.tables import Cell

if TYPE_CHECKING:
    from rich.console import Console

    from pqv2x.analysis.migration import BudgetRecord

_PIPED_WIDTH = 200
_MAX_PLAIN_ROWS = 40
_MEASURES = (
    "vehicles",
    "mean_speed",
    "message_rate",
    "frames_sent",
    "message_bytes",
    "cbr",
    "pdr",
    "verified_pdr",
    "tracked_share",
    "latency",
    "handshakes_completed",
    "alerts_accepted",
    "lane_changes",
    "forgeries_accepted",
)


def _console() -> "Console":
    from rich.console import Console

    console = Console()
    if not console.is_terminal:
        console.width = _PIPED_WIDTH
    return console


def print_budgets(records: Sequence["BudgetRecord"]) -> None:
    from pqv2x.report.terminal import budgets

    _console().print(budgets(records))


def print_summary(folder: Path, has_page: bool = True) -> None:
    from pqv2x import papers
    from pqv2x.analysis import analyse
    from pqv2x.report.terminal import summary

    console = _console()
    analysis = analyse(folder)
    console.print(summary(analysis, papers.of(analysis)))
    table = layout.COMPARISON_CSV if analysis.today else layout.VERDICT_CSV
    if analysis.migration:
        table = layout.TIMELINE_CSV
    if analysis.designs:
        table = layout.DESIGNS_CSV
    if analysis.designs and analysis.designs.measured:
        print(printable(f"Best design: {folder / layout.BEST_TOML}"))
    last = f"Report: {folder / layout.REPORT}" if has_page else f"Results: {folder / table}"
    print(printable(last))


def print_plain_summary(folder: Path, records: Sequence[RunRecord], swept: Sequence[str]) -> None:
    """One line a run, without the seconds that importing the report's libraries takes."""
    rows = [record.row() for record in records[:_MAX_PLAIN_ROWS]]
    names = [name for name in (*swept, *_MEASURES) if any(r.get(name) is not None for r in rows)]
    lines = [names, *([_text(row.get(name)) for name in names] for row in rows)]
    print(*aligned(lines), sep="\n")
    if len(records) > len(rows):
        print(f"... and {len(records) - len(rows):,} more")
    if any(record.settings["security.backend"] == "modelled" for record in records):
        print("Note: cryptography was modelled, not run (security.backend=modelled).")
    for costs in filter(None, dict.fromkeys(r.summary.get("estimated_costs") for r in records)):
        print(printable(f"Note: these costs are estimated, as the profile lacks them: {costs}"))
    by_subject: dict[object, list[Notice]] = {}
    for record in records:
        for notice in read_notices(record.summary.get("notices")):
            by_subject.setdefault(notice.subject, []).append(notice)
    for alike in sorted(by_subject.values(), key=lambda alike: alike[0].is_warning):
        print(printable(f"{'Warning' if alike[0].is_warning else 'Note'}: {in_words(alike)}"))
    print(printable(f"Results: {folder / layout.RUNS_CSV}"))


def _text(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:.4g}" if abs(cell) < 1000 else f"{cell:.0f}"
    return "" if cell is None else printable(str(cell))
