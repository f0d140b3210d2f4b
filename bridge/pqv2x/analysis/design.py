"""What `pqv2x design` found: its winners on fresh seeds, against ECDSA as today and at its best."""

import math
import statistics
from collections.abc import Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Any

import msgspec

from pqv2x.analysis.paired import (
    QUANTUM_SAFE,
    Difference,
    Estimate,
    Row,
    Verdict,
    estimate,
    mean_of,
    paired_result,
)
from pqv2x.analysis.study import Study
from pqv2x.analysis.today import Design
from pqv2x.errors import InputError
from pqv2x.measure.notices import read_notices
from pqv2x.results.integrity import read_manifest
from pqv2x.results.reading import load_runs
from pqv2x.tables import Cell

MANIFEST_KEY = "design"
LOAD = "cbr"
LOAD_WEIGHT = 0.01
"""A tenth of the channel counts as a tenth of a point, so load decides only between near equals."""
_CLEAR_LEAD = 0.005  # a smaller one may be what the search gave up to change fewer settings

Merits = Mapping[str, float]
"""A design's judged shares, and under `LOAD` the share of time that it leaves the channel idle."""


class Reason(StrEnum):
    """Why a scheme or an algorithm got no run."""

    NOT_QUANTUM_SAFE = "not quantum-safe"
    NOT_LEGACY = "not legacy"
    NOT_SIGNED = "not signed"
    NOT_STANDARD = "not standard"
    CANNOT_RUN = "cannot run"
    NO_TIMES = "no times"
    TOO_LARGE = "too large"
    TOO_SLOW = "too slow"
    BEATEN = "beaten"


class Discarded(msgspec.Struct, frozen=True):
    name: str
    reason: Reason


class Finalist(msgspec.Struct, frozen=True):
    design: Design
    new_algorithms: list[str]
    """Those that it uses and that no final standard has yet."""
    modelled_algorithms: list[str]
    """Those that have no implementation here."""
    runs: list[list[str]]
    """By conditions, and then by fresh seed."""


class DesignRecord(msgspec.Struct, frozen=True):
    """What `pqv2x design` leaves in the manifest."""

    standard_only: bool
    legacy: bool
    conditions: list[dict[str, Cell]]
    todays: dict[str, Cell]
    """The deployment's value for each key that the search could change, its radio and encoding."""
    schemes: list[str]
    """Those that got runs, beside ECDSA."""
    discarded: list[Discarded]
    designs_tried: int
    search_runs: int
    search_seeds: list[int]
    fresh_seeds: list[int]
    finalists: list[Finalist] = []
    """The best first, and last today's ECDSA. Empty until the search has ended."""
    best_ecdsa: int = 0
    """Its place among the finalists."""


class Measured(msgspec.Struct, frozen=True):
    """One finalist under one set of conditions. Both lists have its judged shares."""

    finalist: int
    conditions: int
    verdict: Verdict
    against_today: list[Difference]
    against_best_ecdsa: list[Difference]
    load: Estimate
    message_rate: float
    unsteady_runs: int
    split_over: list[str]
    """Each standard's limit that made it split a message."""

    @property
    def merits(self) -> Merits:
        return _merits(self.against_today, self.load.mean)


class FoundDesigns(msgspec.Struct, frozen=True):
    record: DesignRecord
    measured: list[Measured]
    """Empty unless every fresh run has finished."""
    beaten: list[int]
    """The quantum-safe finalists that another beat on the fresh seeds, on every measure."""
    is_overtaken: bool = False
    """Whether on those seeds another beat the first finalist, or had a clearly higher score."""

    def of(self, finalist: int) -> list[Measured]:
        return [each for each in self.measured if each.finalist == finalist]

    def design(self, finalist: int) -> Design:
        return self.record.finalists[finalist].design


def merits(runs: Sequence[Row], quantum_safe: bool) -> Merits:
    return _merits(paired_result(runs, runs, quantum_safe, 1).judged, mean_of(runs, LOAD))


def _merits(judged: Sequence[Difference], load: float) -> Merits:
    shares = {each.measure.removesuffix(QUANTUM_SAFE): each.value.mean for each in judged}
    return shares | {LOAD: 1 - load}


def pooled(by_conditions: Sequence[Merits]) -> Merits:
    names = dict.fromkeys(name for each in by_conditions for name in each)
    return {n: statistics.fmean(each[n] for each in by_conditions if n in each) for n in names}


def score(merits: Merits) -> float:
    """The mean of its shares, less a little for its load. NaN if it had nothing to count."""
    shares = [value for name, value in merits.items() if name != LOAD]
    return statistics.fmean(shares) - LOAD_WEIGHT * (1 - merits[LOAD]) if shares else math.nan


def is_as_good(first: Merits, second: Merits, margin: float = 0) -> bool:
    """Whether the first is on no measure further than `margin` behind the second."""
    return all(first[name] >= second[name] - margin for name in first.keys() & second.keys())


def read_designs(folder: Path) -> tuple[Study, FoundDesigns]:
    """The study has only the fresh runs, as the search's own flatter whatever it chose."""
    try:
        record = msgspec.convert(read_manifest(folder)[MANIFEST_KEY], DesignRecord)
    except msgspec.ValidationError as error:
        raise InputError(f"The manifest's {MANIFEST_KEY!r} is damaged: {error}.") from None
    runs = load_runs(folder)
    rows: dict[Any, Any] = runs.set_index("run", drop=False).to_dict("index")
    fresh = {run for each in record.finalists for own in each.runs for run in own}
    if not fresh or not fresh <= rows.keys():
        return Study.of(folder, runs, rows.keys()), FoundDesigns(record, [], [])
    measured = [
        _measured(record, finalist, conditions, rows)
        for finalist in range(len(record.finalists))
        for conditions in range(len(record.conditions))
    ]
    rivals = {
        number: pooled([each.merits for each in measured if each.finalist == number])
        for number, finalist in enumerate(record.finalists)
        if finalist.design.quantum_safe
    }
    beaten = [
        number
        for number, own in rivals.items()
        if any(other != own and is_as_good(other, own) for other in rivals.values())
    ]
    lead = max(map(score, rivals.values())) - score(rivals[0])
    found = FoundDesigns(record, measured, beaten, 0 in beaten or lead > _CLEAR_LEAD)
    return Study.of(folder, runs, fresh), found


def _measured(
    record: DesignRecord, finalist: int, conditions: int, rows: Mapping[str, Row]
) -> Measured:
    own, ecdsas, todays = (
        [rows[run] for run in record.finalists[number].runs[conditions]]
        for number in (finalist, record.best_ecdsa, -1)
    )
    quantum_safe = record.finalists[finalist].design.quantum_safe
    against_today = paired_result(own, todays, quantum_safe, 1)
    notices = [each for run in own for each in read_notices(run.get("notices"))]
    return Measured(
        finalist,
        conditions,
        against_today.verdict,
        against_today.judged,
        paired_result(own, ecdsas, quantum_safe, 1).judged,
        estimate([run[LOAD] for run in own], 1),
        mean_of(own, "message_rate"),
        sum(run["steady"] is False for run in own),
        sorted({str(each.values["limit"]) for each in notices if each.code == "messages-split"}),
    )
