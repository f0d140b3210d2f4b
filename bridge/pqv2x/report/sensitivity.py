"""Which rankings hold under every assumption that a search varied, and which one flips the rest."""

import itertools
import math
from collections.abc import Iterator
from enum import StrEnum

import pandas as pd

from pqv2x.report import wording
from pqv2x.report.capacity import capacities
from pqv2x.report.crossing import Status
from pqv2x.report.measures import CONFIRMED, VERIFIED, listed
from pqv2x.report.study import Study
from pqv2x.report.wording import Verdict

AS_GIVEN = "as given"
MEASURE_TITLES = {VERIFIED.column: "verified", CONFIRMED.column: "quantum-safe"}


class Order(StrEnum):
    AHEAD = "ahead"
    BEHIND = "behind"
    TOO_CLOSE = "too close to call"
    UNSTEADY = "not steady"


def verdicts(whole: Study) -> pd.DataFrame:
    """The rows of verdict.csv under each `assumption`; none if no assumption was varied."""
    if whole.runs.empty or (whole.configurations["assumption"] == "").all():
        return pd.DataFrame()
    rows = capacities(whole)
    assumptions = whole.configurations.groupby("series")["assumption"].first().replace("", AS_GIVEN)
    rows.insert(1, "assumption", rows["series"].map(assumptions))
    return rows


def by_assumption(rows: pd.DataFrame) -> dict[str, dict[str, Verdict]]:
    """For one measure and set of conditions, each scheme's verdict, the best as given first.

    A scheme that an assumption does not touch was not searched again, and keeps its verdict.
    """
    found: dict[str, dict[str, Verdict]] = {AS_GIVEN: {}}
    for row in sorted(rows.to_dict("records"), key=wording.rank):
        has_a_place = row["status"] != Status.NO_DATA and wording.capacity(row) != "none"
        if row["assumption"] == AS_GIVEN and has_a_place:
            found[AS_GIVEN][row["scheme"]] = row
    for row in rows.to_dict("records"):
        if row["scheme"] in found[AS_GIVEN]:
            found.setdefault(row["assumption"], dict(found[AS_GIVEN]))[row["scheme"]] = row
    return found


def comparisons(verdicts: pd.DataFrame) -> pd.DataFrame:
    """A row for each pair of schemes under each assumption: how `first` stands to `second`."""
    if verdicts.empty:
        return verdicts
    rows = [
        (conditions, measure, first, second, assumption, _order(of[first], of[second]).value)
        for (conditions, measure), alike in verdicts.groupby(["conditions", "measure"], sort=False)
        for assumption, of in by_assumption(alike).items()
        for first, second in itertools.combinations(of, 2)
    ]
    return pd.DataFrame(
        rows, columns=["conditions", "measure", "first", "second", "assumption", "order"]
    )


def _order(first: Verdict, second: Verdict) -> Order:
    if wording.is_drifting(first) or wording.is_drifting(second):
        return Order.UNSTEADY
    if first["higher_helps"] == second["higher_helps"]:
        (first_worst, first_best), (second_worst, second_best) = _merit(first), _merit(second)
        if first_worst > second_best:
            return Order.AHEAD
        if second_worst > first_best:
            return Order.BEHIND
    return Order.TOO_CLOSE


def _merit(verdict: Verdict) -> tuple[float, float]:
    """The ends of its interval, signed so that more is better. An open end is infinite."""
    if wording.capacity(verdict) == "none":
        return -math.inf, -math.inf
    low, high = (verdict[wording.headline(verdict) + end] for end in ("_low", "_high"))
    worst, best = (-high, -low) if verdict["higher_helps"] else (low, high)
    return -math.inf if math.isnan(worst) else worst, math.inf if math.isnan(best) else best


def conclusions(comparisons: pd.DataFrame) -> list[tuple[str, str]]:
    """A subject and its sentences, for each set of conditions and measure."""
    if comparisons.empty:
        return []
    return [
        (f"{conditions}: {MEASURE_TITLES[str(measure)]} delivery", " ".join(_sentences(rows)))
        for (conditions, measure), rows in comparisons.groupby(
            ["conditions", "measure"], sort=False
        )
    ]


def _sentences(rows: pd.DataFrame) -> Iterator[str]:
    firm: dict[str, list[str]] = {}
    others = []
    for (first, second), pair in rows.groupby(["first", "second"], sort=False):
        under = {order: list(pair["assumption"][pair["order"] == order]) for order in Order}
        if len(under[Order.AHEAD]) == len(pair):
            firm.setdefault(str(first), []).append(str(second))
        else:
            others.append(_changing(str(first), str(second), under))
    for first, behind in firm.items():
        yield f"Under every assumption, {first} is ahead of {listed(behind, 12)}."
    yield from others


def _changing(first: str, second: str, under: dict[Order, list[str]]) -> str:
    given = next(order for order, assumptions in under.items() if AS_GIVEN in assumptions)
    start = {
        Order.AHEAD: f"{first} is ahead of {second} as given",
        Order.BEHIND: f"{second} is ahead of {first} as given",
        Order.TOO_CLOSE: f"{first} and {second} are too close to call as given",
        Order.UNSTEADY: f"{first} and {second} cannot be ranked as given, as runs were not steady",
    }[given]
    changes = {
        Order.BEHIND: "the ranking flips" if given == Order.AHEAD else f"{second} leads",
        Order.AHEAD: f"{first} leads",
        Order.TOO_CLOSE: "they are too close to call",
        Order.UNSTEADY: "runs were not steady",
    }
    clauses = [
        f"{change} with {listed(under[order], 8)}"
        for order, change in changes.items()
        if order != given and under[order]
    ]
    return "; ".join([start, *clauses]) + ("." if clauses else ", and under every assumption.")
