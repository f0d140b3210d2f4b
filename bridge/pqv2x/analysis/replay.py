"""Which runs' recordings the report replays, which two it opens with, and what each adds up to.

A pair of values is for any trust, and then for quantum-safe trust.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec
import numpy as np
import pandas as pd

from pqv2x.analysis.comparison import grouped
from pqv2x.analysis.losses import is_throttled
from pqv2x.analysis.paired import QUANTUM_SAFE, TRACKED
from pqv2x.analysis.points import Point, Points
from pqv2x.analysis.study import Study
from pqv2x.recording import STATES, Recording
from pqv2x.results.reading import load_recording, recording_bytes

MOST_CLIPS = 40
MOST_BYTES = 4_000_000
"""Of the recordings as they are stored. The page's copies are about as large."""


class WarningCount(msgspec.Struct, frozen=True):
    began: float
    receivers: int
    warned: tuple[int, int]


class ConflictLead(msgspec.Struct, frozen=True):
    due: float
    needed_lead: float
    lead: tuple[float, float]
    warned: tuple[bool, bool]


class Clip(msgspec.Struct, frozen=True):
    """One run's recording."""

    run: str
    scheme: int
    """Its place in the analysis's schemes."""
    quantum_safe: bool
    """Whether it is judged by quantum-safe trust, as `pqv2x compare` would judge it."""
    begins: float
    ends: float
    receivers: int
    receivers_left_out: int
    """Both in the frame that left out the most."""
    shares: tuple[dict[str, float], dict[str, float]]
    """Of the recorded pairs in all frames: those `tracked`, and those lost to each cause."""
    warnings: list[WarningCount]
    conflicts: list[ConflictLead]
    tracked_share: tuple[float, float]
    """This and the rest are of the whole run."""
    range: float
    message_bytes: float | None
    message_rate: float | None
    cbr: float | None
    is_throttled: bool
    """Whether congestion control, and not the rate itself, is why messages were not made."""
    has_buildings: bool
    modelled: bool


class Scene(msgspec.Struct, frozen=True):
    """The schemes that ran in one traffic, under one seed."""

    conditions: int
    level: int
    seed: int
    clips: list[Clip]


class Replay(msgspec.Struct, frozen=True):
    scenes: list[Scene]
    opening: list[str]
    """The runs shown first: the baseline, and the scheme that falls furthest below it."""
    clips_left_out: int


class _Recorded(NamedTuple):
    point: Point
    row: dict[Any, Any]
    quantum_safe: bool
    size_bytes: int

    @property
    def judged(self) -> float:
        return float(self.row[TRACKED + QUANTUM_SAFE if self.quantum_safe else TRACKED])


def choose_replay(study: Study, points: Points) -> Replay | None:
    """None if no run has a recording, as with alerts, key exchanges and older folders."""
    by_place = grouped(_recorded(study, points), lambda it: (it.point.conditions, it.point.level))
    scenes = [[it for it in own if it.row["seed"] == own[0].row["seed"]] for own in by_place]
    if not scenes:
        return None
    scenes.sort(key=lambda own: (own[0].point.conditions, own[0].point.level))
    opening, its_scene = max(
        ((pair, own) for own in scenes for pair in _pairs(own, points)),
        key=lambda each: _contrast(each[0]),
    )
    kept = _within_limits([*opening, *its_scene, *(each for own in scenes for each in own)])
    shown = [
        Scene(own[0].point.conditions, own[0].point.level, int(own[0].row["seed"]), clips)
        for own in scenes
        if (clips := [_clip(study, each) for each in own if _place(each) in kept])
    ]
    return Replay(shown, [each.row["run"] for each in opening], sum(map(len, scenes)) - len(kept))


def _recorded(study: Study, points: Points) -> Iterator[_Recorded]:
    """Each point's first run that has a recording, and had pairs to count."""
    if study.runs.empty:
        return
    rows: dict[int | None, tuple[dict[Any, Any], int]] = {}
    for row in study.runs.dropna(subset=TRACKED).to_dict("records"):
        if size_bytes := recording_bytes(study.folder, row["run"]):
            rows.setdefault(row["configuration"], (row, size_bytes))
    for point in sorted(points.points, key=lambda each: not points.schemes[each.scheme].is_today):
        if point.configuration in rows:
            row, size_bytes = rows[point.configuration]
            has_legacy = not np.isnan(row["verified_pdr_legacy"])
            quantum_safe = points.schemes[point.scheme].is_quantum_safe and not has_legacy
            yield _Recorded(point, row, quantum_safe, size_bytes)


def _pairs(scene: list[_Recorded], points: Points) -> list[list[_Recorded]]:
    """Each scheme beside today's or, without that, beside the best. One alone has no partner."""
    baseline = max(scene, key=lambda it: (points.schemes[it.point.scheme].is_today, it.judged))
    others = [each for each in scene if each.row["run"] != baseline.row["run"]]
    return [[baseline, each] for each in others] or [[baseline]]


def _contrast(pair: list[_Recorded]) -> tuple[int, bool, float]:
    """A run that needed a longer warm-up was recorded later, and so among other cars."""
    first, last = pair[0], pair[-1]
    is_same_time = first.row["verdict.warmup"] == last.row["verdict.warmup"]
    return len(pair), is_same_time, first.judged - last.judged


def _place(recorded: _Recorded) -> tuple[int, int, int]:
    return recorded.point.scheme, recorded.point.conditions, recorded.point.level


def _within_limits(by_priority: list[_Recorded]) -> set[tuple[int, int, int]]:
    sizes = {_place(each): each.size_bytes for each in by_priority}
    fitting = np.count_nonzero(np.cumsum(list(sizes.values())) <= MOST_BYTES)
    return set(list(sizes)[: min(max(int(fitting), 2), MOST_CLIPS)])


def _clip(study: Study, recorded: _Recorded) -> Clip:
    row, whole = recorded.row, load_recording(study.folder, recorded.row["run"])
    fullest = max(whole.frames, key=lambda each: (each.receivers_left_out, len(each.receivers)))
    return Clip(
        row["run"],
        recorded.point.scheme,
        recorded.quantum_safe,
        whole.frames[0].time,
        whole.frames[-1].time,
        len(fullest.receivers),
        fullest.receivers_left_out,
        _shares(whole),
        list(_warning_counts(whole)),
        list(_conflict_leads(whole)),
        (row[TRACKED], row[TRACKED + QUANTUM_SAFE]),
        row["verdict.range"],
        row["message_bytes"],
        row["message_rate"],
        row["cbr"],
        is_throttled=is_throttled(pd.DataFrame([row])),
        has_buildings=row["obstacles"] > 0,
        modelled=row["security.backend"] == "modelled",
    )


def _shares(whole: Recording) -> tuple[dict[str, float], dict[str, float]]:
    states = np.frombuffer(b"".join(each.states for each in whole.frames), np.uint8)
    in_range = states[states > 0]

    def shares(own: np.ndarray) -> dict[str, float]:
        counts = np.bincount(own, minlength=len(STATES)).tolist()
        return {state: n / len(own) for state, n in zip(STATES, counts, strict=True) if n}

    return shares(in_range & 15), shares(in_range >> 4)


def _warning_counts(whole: Recording) -> Iterator[WarningCount]:
    for each in whole.warnings:
        warned = [sum(times[kind] is not None for _, times in each.warned) for kind in (0, 1)]
        yield WarningCount(each.began, len(each.warned), (warned[0], warned[1]))


def _conflict_leads(whole: Recording) -> Iterator[ConflictLead]:
    for each in whole.conflicts:
        warned = (each.lead[0] >= each.needed_lead, each.lead[1] >= each.needed_lead)
        yield ConflictLead(each.due, each.needed_lead, each.lead, warned)
