"""What `pqv2x compare` found: each design in each traffic state, against ECDSA as today."""

import math
import statistics
from collections.abc import Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Any

import msgspec

from pqv2x.analysis.losses import Losses, losses
from pqv2x.analysis.paired import (
    CONFLICTS,
    QUANTUM_SAFE,
    TOLERANCE,
    TRACKED,
    Difference,
    PairedResult,
    Row,
    Verdict,
    mean_of,
    paired_result,
)
from pqv2x.analysis.study import Study
from pqv2x.errors import InputError
from pqv2x.results.integrity import read_manifest
from pqv2x.results.reading import load_runs
from pqv2x.tables import Cell

MANIFEST_KEY = "compare"
WARNINGS, FIRST_CONTACT = "late or lost warnings", "late first contact"
"""What gave out, where neighbours were tracked well enough and another share was not."""

# Real signatures differ from modelled ones by a few bytes, which changes who collides with whom.
# So the two backends differ as two seeds do.
_LEAST_SHARE_GAP = 0.03
_SEED_GAP_SDS = 3 * math.sqrt(2)
_SIZE_GAP = 0.05


class Design(msgspec.Struct, frozen=True):
    """A scheme with all that would have to change for it, such as its CA or the message rate."""

    scheme: str
    signature: str | None
    ca_signature: str | None
    changes: dict[str, Cell]
    """Its other settings that are not today's."""
    named_by: list[str]
    """Those of `changes` that its name must give."""
    standings: dict[str, str]
    """Where the scheme and each of its algorithms stand, such as `FIPS 204`."""
    quantum_safe: bool
    is_today: bool
    is_unreviewed: bool


class Level(msgspec.Struct, frozen=True):
    """A traffic state, or a value of whichever other key sets the density."""

    key: str
    value: Cell


class Stop(StrEnum):
    """Why a pair got no more seeds."""

    SETTLED = "settled"
    LAST_LOOK = "last look"
    TOO_CLOSE = "too close to call"  # it would probably have been undecided at the last look too
    SKIPPED = "skipped"  # its design had clearly failed in lighter traffic
    RUN_FAILED = "run failed"
    UNFINISHED = "unfinished"


class PairRecord(msgspec.Struct, frozen=True):
    design: int
    conditions: dict[str, Cell]
    """The settings that tell its conditions from others in the comparison."""
    level: Level
    assumption: str
    """What `--sensitivity` changed; blank if nothing."""
    runs: list[str]
    baseline_runs: list[str]
    stop: Stop


class CheckRecord(msgspec.Struct, frozen=True):
    design: int
    modelled_run: str
    real_run: str


class CompareRecord(msgspec.Struct, frozen=True):
    """What `pqv2x compare` leaves in the manifest."""

    looks: list[int]
    designs: list[Design]
    pairs: list[PairRecord]
    checks: list[CheckRecord]
    baseline: dict[str, Cell]
    """What `--baseline` set."""
    not_repeated: dict[str, str]
    """Each assumption that could not be tried, and why."""


class Outcome(msgspec.Struct, frozen=True):
    """One design at one level, under one set of conditions."""

    pair: PairRecord
    seeds: int
    verdict: Verdict | None = None
    """None if it was not run."""
    differences: list[Difference] = []
    judged: list[str] = []
    """The measures that decide its verdict."""
    clearly_failed: bool = False
    target: float = math.nan
    held_to_target: list[str] = []
    meets_target: bool | None = None
    target_in_doubt: bool = False
    gave_out: str | None = None
    vehicles: float = math.nan
    mean_speed: float = math.nan
    message_rate: float = math.nan
    unsteady_runs: int = 0

    def of(self, share: str) -> Difference | None:
        """One of the shares, in the kind of trust that is judged."""
        names = {share, share + QUANTUM_SAFE}.intersection(self.judged)
        return next((each for each in self.differences if each.measure in names), None)


class RealCheck(msgspec.Struct, frozen=True):
    """One run with real cryptography, beside the same run modelled."""

    design: int
    agrees: bool | None
    """None if a run is missing, or had nothing to count."""
    identical: bool = False
    shares: tuple[float, float] = (math.nan, math.nan)
    """The tracked share: modelled, and real."""
    message_bytes: tuple[float, float] = (math.nan, math.nan)
    still_modelled: str = ""
    """Its algorithms that have no implementation here."""


class AgainstToday(msgspec.Struct, frozen=True):
    record: CompareRecord
    outcomes: list[Outcome]
    varied: list[Outcome]
    """Those under other assumptions."""
    checks: list[RealCheck]

    def design(self, outcome: Outcome) -> Design:
        return self.record.designs[outcome.pair.design]

    def as_given(self, varied: Outcome) -> Outcome:
        """The outcome that `varied` repeats under its assumption."""
        return next(each for each in self.outcomes if _place(each.pair) == _place(varied.pair))


def read_comparison(folder: Path) -> tuple[Study, AgainstToday]:
    """The study holds only the runs as given: none under another assumption, and no check."""
    try:
        record = msgspec.convert(read_manifest(folder)[MANIFEST_KEY], CompareRecord)
    except msgspec.ValidationError as error:
        raise InputError(f"The manifest's {MANIFEST_KEY!r} is damaged: {error}.") from None
    runs = load_runs(folder)
    as_given = {r for p in record.pairs if not p.assumption for r in p.runs + p.baseline_runs}
    study = Study.of(folder, runs, as_given)
    rows: dict[Any, Any] = runs.set_index("run", drop=False).to_dict("index")
    every = [_outcome(pair, record, rows, study) for pair in record.pairs]
    given = [each for each in every if not each.pair.assumption]
    varied = [each for each in every if each.pair.assumption]
    checks = [_real_check(check, record, rows) for check in record.checks]
    return study, AgainstToday(record, given, varied, checks)


def _place(pair: PairRecord) -> object:
    return pair.design, pair.conditions, pair.level


def _outcome(
    pair: PairRecord, record: CompareRecord, rows: Mapping[str, Row], study: Study
) -> Outcome:
    finished = [
        (rows[run], rows[baseline])
        for run, baseline in zip(pair.runs, pair.baseline_runs, strict=True)
        if run in rows and baseline in rows
    ]
    if not finished:
        return Outcome(pair, 0)
    runs, baselines = zip(*finished, strict=True)
    quantum_safe = record.designs[pair.design].quantum_safe
    result = paired_result(runs, baselines, quantum_safe, len(record.looks))
    target, held = runs[0]["verdict.target"], _held_to_target(result, runs)
    meets_target = all(each.value.mean >= target for each in held) if held else None
    surely_meets = all(each.value.low >= target for each in held)
    surely_misses = any(each.value.high < target for each in held)
    return Outcome(
        pair,
        len(runs),
        result.verdict,
        list(result.differences.values()),
        [each.measure for each in result.judged],
        result.has_clearly_failed,
        target,
        [each.measure for each in held],
        meets_target,
        not (surely_meets or surely_misses),
        _gave_out(result, [each for each in held if each.value.mean < target], pair, study),
        mean_of(runs, "vehicles"),
        mean_of(runs, "mean_speed"),
        mean_of(runs, "message_rate"),
        len({run["run"] for run in (*runs, *baselines) if run["steady"] is False}),
    )


def _held_to_target(result: PairedResult, runs: Sequence[Row]) -> list[Difference]:
    """Among buildings, most pairs in range can never meet. Those on a collision course can."""
    conflicts = result.of(CONFLICTS)
    return [conflicts] if conflicts and runs[0]["obstacles"] else result.judged


def _gave_out(
    result: PairedResult, missed: list[Difference], pair: PairRecord, study: Study
) -> str | None:
    """Of a worse case, the loss that grew most. Of one that misses the target, the largest."""
    tracked, is_worse = result.of(TRACKED), result.verdict is Verdict.WORSE
    if not (tracked and (is_worse or missed)) or pair.assumption:
        return None
    if not (tracked.difference.mean < -TOLERANCE if is_worse else tracked in missed):
        failed = [each for each in result.judged if each.is_worse] if is_worse else missed
        return FIRST_CONTACT if failed == [result.of(CONFLICTS)] else WARNINGS
    own = _losses(study, pair.runs, tracked.measure)
    todays = _losses(study, pair.baseline_runs, TRACKED) if is_worse else {}
    return max(own, key=lambda cause: own[cause] - todays.get(cause, 0), default=None)


def _losses(study: Study, runs: Sequence[str], measure: str) -> Losses:
    configurations = study.runs["configuration"][study.runs["run"].isin(runs)]
    return {} if configurations.empty else losses(study, configurations.mode().iloc[0], measure)


def _real_check(check: CheckRecord, record: CompareRecord, rows: Mapping[str, Row]) -> RealCheck:
    if check.modelled_run not in rows or check.real_run not in rows:
        return RealCheck(check.design, None)
    modelled, real = rows[check.modelled_run], rows[check.real_run]
    column = TRACKED + QUANTUM_SAFE if record.designs[check.design].quantum_safe else TRACKED
    shares = mean_of([modelled], column), mean_of([real], column)
    sizes = mean_of([modelled], "message_bytes"), mean_of([real], "message_bytes")
    if math.isnan(sum(shares)):
        return RealCheck(check.design, None)
    lightest = next(pair for pair in record.pairs if pair.design == check.design)
    by_seed = [mean_of([rows[run]], column) for run in lightest.runs if run in rows]
    by_seed = [share for share in by_seed if not math.isnan(share)]
    spread = statistics.stdev(by_seed) if len(by_seed) > 1 else 0
    agrees = abs(shares[0] - shares[1]) <= max(_LEAST_SHARE_GAP, _SEED_GAP_SDS * spread)
    # The mean size also moves with how often certificates were asked for, which is chance. A field
    # of the wrong size moves the largest message too.
    agrees &= not all(
        abs(mean_of([modelled], size) - mean_of([real], size)) > _SIZE_GAP * mean_of([real], size)
        for size in ("message_bytes", "max_message_bytes")
    )
    identical = shares[0] == shares[1] and modelled["frames_received"] == real["frames_received"]
    still_modelled = (
        real["modelled_algorithms"] if isinstance(real["modelled_algorithms"], str) else ""
    )
    return RealCheck(check.design, agrees, identical, shares, sizes, still_modelled)
