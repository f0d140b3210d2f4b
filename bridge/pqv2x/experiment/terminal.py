"""What a command prints: text, tables and progress. It imports little, as `--help` loads it."""

from __future__ import annotations

import codecs
import io
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import timedelta
from typing import TYPE_CHECKING, Self, TypeVar

if TYPE_CHECKING:
    from rich.progress import Progress

    from pqv2x.experiment.plan import Job

_Item = TypeVar("_Item")
_LINE_INTERVAL_S = 5
_ESTIMATE_FROM_SHARE = 0.03  # below this share, start-up time would distort the estimate
_IN_ASCII = {
    "°": " deg",
    "µ": "u",
    "±": "+-",
    "≥": ">=",
    "≤": "<=",
    "≈": "~",
    "…": "...",
    "→": "->",
    "\N{MULTIPLICATION SIGN}": "x",
    "\N{EN DASH}": "-",
    "\N{MINUS SIGN}": "-",
    "†": "+",
}


def tolerate_any_encoding() -> None:
    """Spell out each character that the terminal's encoding lacks, where Python would fail."""

    def spelt(error: UnicodeError) -> tuple[str, int]:
        assert isinstance(error, UnicodeEncodeError)
        character = error.object[error.start]
        return _IN_ASCII.get(character, ascii(character)[1:-1]), error.start + 1

    codecs.register_error("pqv2x", spelt)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="pqv2x")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def printable(text: str) -> str:
    """Names from users' files must not act as a terminal's control codes."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def say(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def print_table(
    title: str, headings: Sequence[str], rows: Sequence[Sequence[str]], text_columns: int = 1
) -> None:
    """One line a row, never wrapped or cut short, so that the output can be searched."""
    rule = ["-" * width for width in _widths([headings, *rows])]
    print(title)
    for line in aligned([headings, rule, *rows], text_columns):
        print(line.rstrip())
    print()


def aligned(rows: Sequence[Sequence[str]], text_columns: int = 0) -> Iterator[str]:
    """The first `text_columns` to the left, and the rest to the right."""
    widths = _widths(rows)
    for row in rows:
        yield "  ".join(
            cell.ljust(width) if column < text_columns else cell.rjust(width)
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
        )


def _widths(rows: Sequence[Sequence[str]]) -> list[int]:
    return [max(map(len, column)) for column in zip(*rows, strict=True)]


def with_progress(items: Iterable[_Item], title: str, total: int) -> Iterable[_Item]:
    """Shows a bar on a terminal while the items are taken."""
    from rich.console import Console
    from rich.progress import track

    shown = Console(stderr=True)
    return track(items, title, total, console=shown, transient=True, disable=not shown.is_terminal)


def throttled(report: Callable[[float], None], interval_s: float) -> Callable[[float], None]:
    """Passes a call on only if the last one that it passed on was at least this long ago."""
    due = 0.0

    def call(simulated_s: float) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + interval_s
            report(simulated_s)

    return call


class ProgressDisplay:
    """A sweep's progress in simulated time: a bar on a terminal, and plain lines elsewhere."""

    def __init__(self, jobs: Sequence[Job], visible: bool) -> None:
        self._visible = visible
        self._runs, self._runs_finished, self._runs_failed = len(jobs), 0, 0
        self._total_s = sum(job.duration_s for job in jobs)
        self._done_s = self._failed_s = 0.0
        self._run_up_left_s: dict[str, float] = {}
        self._reached_s: dict[str, float] = {}
        self._started = self._last_line = time.monotonic()
        self._bar: Progress | None = None

    def __enter__(self) -> Self:
        if self._visible and self._runs and sys.stderr.isatty():
            self._bar = _bar()
            self._bar.add_task(self._position(), total=self._total_s)
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()

    def advance(self, job: Job, simulated_s: float) -> None:
        """A negative time is what remains of SUMO's run-up to `traffic.begin`."""
        self._run_up_left_s.pop(job.run, None)
        if simulated_s < 0:
            self._run_up_left_s[job.run], simulated_s = -simulated_s, 0
        self._done_s += simulated_s - self._reached_s.get(job.run, 0)
        self._reached_s[job.run] = simulated_s
        if self._bar:
            task = self._bar.task_ids[0]
            self._bar.update(task, completed=self._done_s, description=self._position())
        elif self._visible and time.monotonic() - self._last_line >= _LINE_INTERVAL_S:
            self._last_line = time.monotonic()
            say(f"{self._done_s / self._total_s:4.0%}  {self._position()}{self._time_left()}")

    def end(self, job: Job, failed: bool) -> None:
        """A failed run's simulated time is taken off the progress again."""
        if failed:
            self._runs_failed += 1
            self._failed_s += job.duration_s
        else:
            self._runs_finished += 1
        self.advance(job, 0 if failed else job.duration_s)

    def _position(self) -> str:
        parts = [f"{self._runs_finished:,} of {count(self._runs, 'run')}"]
        if self._runs_failed:
            parts.append(f"{self._runs_failed:,} failed")
        parts.append(f"{self._done_s:,.0f} of {self._total_s:,.0f} s simulated")
        if self._run_up_left_s:
            parts.append(f"SUMO is running up: {max(self._run_up_left_s.values()):,.0f} s to go")
        return ", ".join(parts)

    def _time_left(self) -> str:
        possible_s = self._total_s - self._failed_s
        if not _ESTIMATE_FROM_SHARE * self._total_s <= self._done_s < possible_s:
            return ""
        left_s = (time.monotonic() - self._started) * (possible_s / self._done_s - 1)
        return f", about {timedelta(seconds=round(left_s))} left"


def _bar() -> Progress:
    from rich import progress
    from rich.console import Console

    return progress.Progress(
        progress.BarColumn(bar_width=None),
        progress.TaskProgressColumn(),
        progress.TextColumn("{task.description}"),
        progress.TimeRemainingColumn(elapsed_when_finished=True),
        console=Console(stderr=True),
        refresh_per_second=4,
        speed_estimate_period=120,
    )
