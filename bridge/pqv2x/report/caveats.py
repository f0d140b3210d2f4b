"""What a reader must know before quoting a number: failures, models, estimates and warnings."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd

from pqv2x.measure.notices import Notice, in_words, read_notices
from pqv2x.report.measures import counted, listed
from pqv2x.report.naming import MODELLED_MARK
from pqv2x.report.study import Study
from pqv2x.report.wording import is_drifting

MAX_OF_A_KIND = 20
UNKNOWN_STEADINESS = "Drift unknown"

_MODELLED = (
    f"Schemes marked {MODELLED_MARK} ran with security.backend=modelled, which keeps the sizes and "
    "the charged times, and skips the maths."
)
_EXTENSION = (
    "Under etsi and wave, the headers, the IEEE 1609.2 envelope, ECDSA tickets, CAMs, DENMs and "
    "BSMs are the standards'. Every post-quantum field, the tail that carries it, split messages, "
    "and BTP port 60000 and PSID 16000 for other messages are our own, and in no standard."
)


class Caveat(NamedTuple):
    kind: str
    text: str
    applies_to: str = ""


def missing_runs(study: Study) -> str:
    """A sentence on the planned runs that have no result; blank if all have."""
    planned, failed = len(study.manifest["runs"]), len(study.manifest["failed"])
    missing = planned - study.finished
    if not missing:
        return ""
    fate = "failed" if failed == missing else "failed or did not finish"
    rest = " Every figure leaves them out." if len(study.runs) else ""
    return f"{missing} of {counted(planned, 'run')} {fate}.{rest}"


def unsteady_verdicts(verdicts: pd.DataFrame) -> str:
    """A sentence on the verdicts that rest on runs that were still drifting; blank if none does."""
    schemes = {row["scheme"]: None for row in verdicts.to_dict("records") if is_drifting(row)}
    if not schemes:
        return ""
    return (
        f"Not steady: the verdict on {listed(list(schemes))} rests on runs in "
        "which delivery, load or backlog was still drifting, so the ranking may not last. Lengthen "
        "verdict.warmup and duration, and in your own scenario set traffic.begin to a time when "
        "the roads have filled."
    )


def caveats(study: Study) -> list[Caveat]:
    found = _bounded(list(_failures(study)), "manifest.json")
    if study.runs.empty:
        return found
    runs = study.runs.join(study.configurations[["scheme", "conditions"]], on="configuration")
    modelled = runs[runs["security.backend"] == "modelled"]
    if not modelled.empty:
        found.append(Caveat("Modelled", _MODELLED, _extent(modelled, runs, "scheme")))
    if not (real := runs[runs["security.encoding"].isin(["etsi", "wave"])]).empty:
        found.append(Caveat("Our extension", _EXTENSION, _extent(real, runs, "scheme")))
    found += _steadiness(runs)
    if not study.search and (study.configurations["seeds"] == 1).any():
        text = "A result from one seed has no interval. Add seeds with --set seed=1,2,3,4,5."
        alone = runs[runs["configuration"].map(study.configurations["seeds"]) == 1]
        found.append(Caveat("One seed", text, _extent(alone, runs, "scheme")))
    return [
        *found,
        *_bounded(list(_estimates(runs)), "runs.csv"),
        *_bounded(list(_remarks(runs, "Warning", "scheme")), "runs.csv"),
        *_bounded(list(_remarks(runs, "Note", "conditions")), "runs.csv"),
    ]


def _failures(study: Study) -> Iterator[Caveat]:
    labels: dict[str, list[str]] = {}
    for run, failure in study.manifest["failed"].items():
        labels.setdefault(failure["error"], []).append(failure["label"] or run)
    for error, names in labels.items():
        yield Caveat("Failed", error, f"{counted(len(names), 'run')}: {listed(names, 4)}")


def _steadiness(runs: pd.DataFrame) -> Iterator[Caveat]:
    periodic = runs[(runs["protocol_family"] == "awareness") & runs["verified_pdr"].notna()]
    if not (drifting := periodic[periodic["steady"].eq(False)]).empty:
        text = "Delivery, load or backlog drifted in the measured window: see steady in runs.csv."
        yield Caveat("Not steady", text, _extent(drifting, runs, "scheme"))
    if not (unknown := periodic[periodic["steady"].isna()]).empty:
        text = (
            "These runs do not say whether they were steady, so they may show a start-up transient."
        )
        yield Caveat(UNKNOWN_STEADINESS, text, _extent(unknown, runs, "scheme"))


def _estimates(runs: pd.DataFrame) -> Iterator[Caveat]:
    estimated = runs[runs["estimated_costs"].fillna("") != ""]
    for profile, rows in estimated.groupby("device.profile", sort=False):
        costs = rows["estimated_costs"].drop_duplicates().str.split("; ").explode()
        text = (
            f"The profile {profile} has no measurement of these costs, so they are assumed, or "
            f"scaled from the default profile: {', '.join(sorted(costs.unique()))}."
        )
        yield Caveat("Estimated", text, _extent(rows, runs, "scheme"))


def _remarks(runs: pd.DataFrame, kind: str, name: str) -> Iterator[Caveat]:
    """Notices that differ only in their numbers become one, with the range of each number."""
    by_subject: dict[object, list[tuple[Any, Notice]]] = {}
    for row, cell in runs["notices"].items():
        for notice in read_notices(cell):
            if notice.is_warning == (kind == "Warning"):
                by_subject.setdefault(notice.subject, []).append((row, notice))
    for alike in by_subject.values():
        rows = runs.loc[list(dict.fromkeys(row for row, _ in alike))]
        yield Caveat(kind, in_words(notice for _, notice in alike), _extent(rows, runs, name))


def _extent(rows: pd.DataFrame, runs: pd.DataFrame, name: str) -> str:
    if len(rows) == len(runs):
        return "every run"
    return f"{counted(len(rows), 'run')}: {listed(list(rows[name].unique()), 4)}"


def _bounded(found: list[Caveat], file: str) -> list[Caveat]:
    if len(found) <= MAX_OF_A_KIND:
        return found
    rest = Caveat(found[0].kind, f"{len(found) - MAX_OF_A_KIND} more are in {file}.")
    return [*found[:MAX_OF_A_KIND], rest]
