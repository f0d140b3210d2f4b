"""What a command tells the user while it works. It imports little, as `--help` loads it too."""

from __future__ import annotations

import codecs
import io
import sys
import time
from collections.abc import Sequence
from datetime import timedelta
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from rich.progress import Progress

    from pqv2x.experiment.plan import Job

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
