"""A row of the capacity verdict, in words."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from pqv2x.report.crossing import Status
from pqv2x.report.measures import CONFIRMED, VERIFIED, number, percent
from pqv2x.report.search_record import DENSITY_KEYS

Verdict = Mapping[Any, Any]

ROUGH_NOTE = "~ Rough: delivery collapses between two densities that are far apart."
UNSTEADY_MARK = "*"
DRIFTING_NOTE = f"{UNSTEADY_MARK} Rests on runs that were not steady, so do not quote it."
UNSTEADY_NOTE = f"{UNSTEADY_MARK} Up to one in eight of the runs behind it was not steady."
UNSTEADY_BY_CHANCE = 1 / 8
"""The test of steadiness flags a few settled runs in 100, so many seeds will often hold one."""

_BOUNDS = {Status.AT_LEAST: "≥ ", Status.BELOW: "< ", Status.AT_MOST: "≤ ", Status.ABOVE: "> "}


def ranked(verdicts: pd.DataFrame) -> list[tuple[Verdict, Verdict]]:
    """Each series' verified and confirmed verdicts: by conditions, then the best first."""
    rows = verdicts.to_dict("records")
    confirmed = {row["series"]: row for row in rows if row["measure"] == CONFIRMED.column}
    verified = [row for row in rows if row["measure"] == VERIFIED.column]
    conditions = list(verdicts["conditions"].unique())
    verified.sort(key=lambda row: (conditions.index(row["conditions"]), *rank(row)))
    return [(row, confirmed[row["series"]]) for row in verified]


def rank(verdict: Verdict) -> tuple[float, float]:
    """Lowest for the best."""
    sign = 1 if verdict["higher_helps"] else -1
    place = sign * verdict[headline(verdict)] if is_met(verdict) else math.inf
    return place, -0.0 if math.isnan(verdict["delivery"]) else -verdict["delivery"]


def headline(verdict: Verdict) -> str:
    """The column that holds the answer."""
    return "vehicles" if verdict["over"] in ("", *DENSITY_KEYS) else "value"


def is_met(verdict: Verdict) -> bool:
    return verdict["status"] in (Status.INTERPOLATED, Status.AT_LEAST, Status.AT_MOST)


def is_unsteady(verdict: Verdict) -> bool:
    return verdict["steady"] is not None and not verdict["steady"]


def is_drifting(verdict: Verdict) -> bool:
    """Whether more of its runs were unsteady than chance explains."""
    return bool(verdict["unsteady_share"] > UNSTEADY_BY_CHANCE)


def carried(verdict: Verdict) -> float:
    """The vehicles that it was shown to carry: 0 if it never met the target."""
    return float(verdict["vehicles"]) if is_met(verdict) else 0.0


def capacity(verdict: Verdict, scale: str = "") -> str:
    """Such as `118`, `~58`, `61*`, `≥ 200`, `< 10` or `none`."""
    # "< 2" would suggest that something less might do.
    hopeless = verdict["status"] == Status.BELOW and (
        verdict["value"] == 0 or (verdict["over"] and verdict["delivery"] == 0)
    )
    if verdict["status"] == Status.NEVER or hopeless:
        return "none"
    scale = scale or headline(verdict)
    if math.isnan(verdict[scale]):
        return ""
    prefix = "~" if verdict["rough"] else _BOUNDS.get(verdict["status"], "")
    mark = UNSTEADY_MARK if is_unsteady(verdict) and scale == headline(verdict) else ""
    return prefix + _rounded(verdict[scale], scale) + mark


def interval(verdict: Verdict) -> str:
    """The 95% interval; blank if it would say no more than `capacity` does."""
    scale = headline(verdict)
    centre, low, high = (verdict[scale + end] for end in ("", "_low", "_high"))
    if not verdict["seeds"] > 1 or capacity(verdict) == "none":
        return ""
    if verdict["status"] != Status.INTERPOLATED and centre in (low, high):
        return ""
    below, above = ("≤", ">") if verdict["higher_helps"] else ("<", "≥")
    lowest, highest = (_rounded(verdict[f"{end}_tried"], scale) for end in ("lowest", "highest"))
    start = f"{below} {lowest}" if math.isnan(low) else _rounded(low, scale)
    end = f"{above} {highest}" if math.isnan(high) else _rounded(high, scale)
    return f"{start} to {end}"


def capacity_with_interval(verdict: Verdict) -> str:
    span = interval(verdict)
    return capacity(verdict) + (f" ({span})" if span else "")


def message_rate(verdict: Verdict) -> str:
    """Such as `4.2 Hz`, wherever congestion control could have lowered it."""
    known = verdict["throttled"] and not math.isnan(verdict["message_rate"])
    return f"{round(verdict['message_rate'], 1):g} Hz" if known else ""


def question(verdicts: pd.DataFrame) -> str:
    """Such as `most vehicles at which 90% of messages within 300 m are verified within 100 ms`."""
    first = verdicts.iloc[0].to_dict()
    if headline(first) == "vehicles":
        return f"most vehicles at which {criterion(verdicts)}"
    ways = {"lowest" if helps else "highest" for helps in verdicts["higher_helps"]}
    return f"{' or '.join(sorted(ways))} {first['over']} at which {criterion(verdicts)}"


def heading(verdicts: pd.DataFrame) -> str:
    first = verdicts.iloc[0].to_dict()
    return f"{'Vehicles' if headline(first) == 'vehicles' else first['over']} (95%)"


def marks_explained(verdicts: pd.DataFrame) -> list[str]:
    rough, unsteady = verdicts["rough"].any(), verdicts["steady"].eq(False).any()
    drifting = any(map(is_drifting, verdicts.to_dict("records")))
    notes = {ROUGH_NOTE: rough, DRIFTING_NOTE if drifting else UNSTEADY_NOTE: unsteady}
    return [note for note, used in notes.items() if used]


def criterion(verdicts: pd.DataFrame, confirmed: bool = False) -> str:
    """Such as `90% of messages within 300 m are verified within 100 ms`."""
    share, range_m = _shared(verdicts, "target"), _shared(verdicts, "range")
    return " ".join(
        [
            "the target share" if share is None else percent(share),
            "of messages within",
            "range" if range_m is None else f"{number(range_m)} m",
            "are proof against a quantum attacker" if confirmed else "are verified",
            deadline(verdicts, confirmed),
        ]
    )


def deadline(verdicts: pd.DataFrame, confirmed: bool) -> str:
    limit_s = _shared(verdicts, "confirm_deadline" if confirmed else "deadline")
    return "in time" if limit_s is None else f"within {number(limit_s * 1000)} ms"


def _shared(verdicts: pd.DataFrame, key: str) -> float | None:
    values = verdicts[f"verdict.{key}"].unique()
    return float(values[0]) if len(values) == 1 else None


def _rounded(value: float, scale: str) -> str:
    if scale == "value":
        return number(value)
    return f"{value:.0f}" if value >= 10 else f"{round(value, 1):g}"
