from types import SimpleNamespace

import pytest
from pqv2x.experiment import terminal

JOBS = [SimpleNamespace(run=name, duration_s=10) for name in "ab"]


@pytest.fixture
def display(monkeypatch):
    monkeypatch.setattr(terminal, "_LINE_INTERVAL_S", 0)
    return terminal.ProgressDisplay(JOBS, visible=True)


def test_a_failed_run_is_not_progress(display, capsys):
    display.advance(JOBS[0], 9)
    display.end(JOBS[0], failed=True)
    display.end(JOBS[1], failed=False)
    assert capsys.readouterr().err.splitlines()[1:] == [
        "  0%  0 of 2 runs, 1 failed, 0 of 20 s simulated",
        " 50%  1 of 2 runs, 1 failed, 10 of 20 s simulated",
    ]


def test_a_run_up_is_shown_and_not_counted(display, capsys):
    display.advance(JOBS[0], -28_800)
    display.advance(JOBS[0], 0)
    assert capsys.readouterr().err.splitlines() == [
        "  0%  0 of 2 runs, 0 of 20 s simulated, SUMO is running up: 28,800 s to go",
        "  0%  0 of 2 runs, 0 of 20 s simulated",
    ]
