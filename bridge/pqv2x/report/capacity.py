"""The highest density at which delivery meets its target, and what gave out first.

After a search over another key, that key's value takes the place of density.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from pqv2x.report.causes import what_gave_out
from pqv2x.report.crossing import CLIFF, Crossing, Status, can_be_throttled, crossing, interval
from pqv2x.report.measures import CONFIRMED, VERIFIED, Measure, counted, number
from pqv2x.report.search_record import FIRM_SEEDS
from pqv2x.report.statistics import over_seeds
from pqv2x.report.study import Study

ROUGH_GAP = 1.25  # as a ratio of densities
ROUGH_FALL = 0.3  # as a share of pairs

_SERIES_COLUMNS = [
    "scheme",
    "conditions",
    "security_label",
    "scenario",
    "traffic.length",
    "security.scheme",
    "algorithm",
    "security.backend",
    "device.profile",
    "device.cores",
    "verdict.range",
    "verdict.deadline",
    "verdict.confirm_deadline",
    "verdict.target",
]
_ENDS = ("", "_low", "_high")
_NUMBERS = [
    *(name + end for name in ("vehicles", "per_km", "neighbours") for end in _ENDS),
    "last_met",
    "first_missed",
    "delivery",
    "lowest_tried",
    "highest_tried",
    "densities_tried",
    "seeds",
]
_AT_CAPACITY = ["message_rate", "awareness"]
_MIRRORED = {Status.AT_LEAST: Status.AT_MOST, Status.BELOW: Status.ABOVE}


def capacities(study: Study) -> pd.DataFrame:
    """verdict.csv: for each series of densities, a row for verified and for confirmed delivery."""
    return pd.DataFrame(list(_rows(study)))


def _rows(study: Study) -> Iterator[dict[str, Any]]:
    awareness = study.of_protocol("awareness")
    means = awareness.runs.groupby("configuration")[["neighbours", *_AT_CAPACITY]].mean()
    curves = over_seeds(awareness.judged_runs(), [VERIFIED, CONFIRMED]).set_index("configuration")
    for series, levels in awareness.configurations.groupby("series"):
        levels = levels.join(means).sort_values("level", ascending=not levels["rising"].iloc[0])
        identity = {"series": series} | {key: levels[key].iloc[0] for key in _SERIES_COLUMNS}
        for measure in (VERIFIED, CONFIRMED):
            curve = curves[curves["measure"] == measure.column]
            measured = levels.join(curve[["mean", "low", "high"]]).dropna(subset="mean")
            verdict = _no_verdict(study, levels) | _verdict(awareness, measured, measure)
            yield identity | {"measure": measure.column} | verdict


def _no_verdict(study: Study, levels: pd.DataFrame) -> dict[str, Any]:
    """Every column, in its order."""
    return {
        "status": Status.NO_DATA.value,
        "rough": False,
        **dict.fromkeys(_NUMBERS, math.nan),
        **dict.fromkeys(("gave_out_first", "losses", "note"), ""),
        "steady": None,
        "throttled": can_be_throttled(levels.iloc[0].to_dict()),
        **dict.fromkeys(_AT_CAPACITY, math.nan),
        "over": study.search.over if study.search else "",
        **{f"value{end}": math.nan for end in _ENDS},
        "higher_helps": bool(levels["rising"].iloc[0]),
        "unsteady_share": math.nan,
    }


def _verdict(study: Study, tried: pd.DataFrame, measure: Measure) -> dict[str, Any]:
    """`tried` goes from the easiest level to the hardest."""
    if tried.empty:
        return {}
    # On a road so empty that only one seed had a pair in range, delivery has no interval.
    firm = (tried["seeds"] >= FIRM_SEEDS) & tried["low"].notna()
    levels = tried[firm] if study.search and firm.any() else tried
    verdict: dict[str, Any] = {
        "lowest_tried": tried["density"].min(),
        "highest_tried": tried["density"].max(),
        "densities_tried": len(tried),
        "seeds": levels["seeds"].min(),
    }
    if measure == CONFIRMED and not tried["mean"].any():
        return verdict | {"status": Status.NEVER.value}

    target, rising = float(levels["verdict.target"].iloc[0]), levels["rising"].iloc[0]
    along, delivery, low, high = levels[["level", "mean", "low", "high"]].to_numpy(float).T
    found = crossing(along, delivery, target)
    easier, harder = interval(along, low, high, target)
    miss = found.first_miss
    if study.search and miss and delivery[miss - 1] - delivery[miss] > CLIFF:
        # The search found no value left between these two, and the cliff may be anywhere there.
        pick_easier, pick_harder = (max, min) if rising else (min, max)
        easier = None if easier is None else pick_easier(easier, along[miss - 1])
        harder = None if harder is None else pick_harder(harder, along[miss])
    ends = (harder, easier) if rising else (easier, harder)
    for end, level in zip(_ENDS, (found.density, *ends), strict=True):
        if level is not None:
            verdict |= _at_level(levels, level, end)
            verdict |= {f"value{end}": level} if study.search else {}

    deciding = levels.iloc[-1:] if miss is None else levels.iloc[max(miss - 1, 0) : miss + 1]
    verdict["delivery"] = deciding["mean"].iloc[-1]
    if miss != 0:
        verdict["last_met"] = deciding["density"].iloc[0]
    if miss is not None:
        easier_levels = tried.loc[: deciding.index[0]].iloc[:-1]
        cause = what_gave_out(study, pd.concat([easier_levels, deciding]), measure, target)
        verdict |= {"first_missed": deciding["density"].iloc[-1], "gave_out_first": cause.name}
        verdict["losses"] = cause.losses
    if study.search:
        verdict["seeds"] = deciding["seeds"].min()
    steadiness = _steadiness(study, deciding)
    rough = not study.search and _is_rough(deciding)
    notes = [steadiness.pop("note", ""), *_notes(study, levels, found, measure, rough)]
    verdict |= steadiness
    return verdict | {
        "status": (_MIRRORED.get(found.status, found.status) if rising else found.status).value,
        "rough": rough,
        "note": " ".join(filter(None, notes)),
    }


def _at_level(levels: pd.DataFrame, level: float, end: str) -> dict[str, float]:
    """The other quantities there, on the same straight lines."""
    ordered = levels.sort_values("level")
    names = ["vehicles", "neighbours", *(() if end else _AT_CAPACITY)]
    found = {
        name + end: float(np.interp(level, ordered["level"], ordered[name].astype(float)))
        for name in names
    }
    lengths_m = pd.to_numeric(ordered["traffic.length"]).astype(float)
    road_km = float(np.interp(level, ordered["level"], lengths_m)) / 1000
    return found | {f"per_km{end}": found[f"vehicles{end}"] / road_km}


def _steadiness(study: Study, deciding: pd.DataFrame) -> dict[str, Any]:
    """The columns on the runs either side of the capacity; none if those runs do not say."""
    steady = study.runs["steady"][study.runs["configuration"].isin(deciding.index)]
    if unsteady := int(steady.eq(False).sum()):
        note = f"Not steady: {unsteady} of the {counted(len(steady), 'run')} it rests on."
        return {"steady": False, "unsteady_share": unsteady / len(steady), "note": note}
    return {"steady": True, "unsteady_share": 0.0} if steady.notna().all() else {}


def _is_rough(deciding: pd.DataFrame) -> bool:
    """Whether delivery falls off a cliff somewhere in a wide gap, where a straight line says
    little about the cliff's place however well the seeds agree."""
    met, missed = deciding.iloc[0], deciding.iloc[-1]
    wide = missed["density"] > ROUGH_GAP * met["density"]
    return bool(wide and met["mean"] - missed["mean"] > ROUGH_FALL)


def _notes(
    study: Study, levels: pd.DataFrame, found: Crossing, measure: Measure, rough: bool
) -> Iterator[str]:
    if rough:
        yield "Delivery collapses between these densities: try more in the gap."
    easier = levels.iloc[: found.first_miss]
    dips = easier["density"][easier["mean"] < easier["verdict.target"]]
    if not dips.empty:
        yield f"It also missed the target at {study.level_text(dips.iloc[0])}."
    if followers := levels["changes_with_density"].iloc[0]:
        yield f"Changed along with density: {followers}."
    if study.search:
        series = study.search.series[levels["searched"].iloc[0]]
        added_s = levels["duration"].max() - float(series.given["duration"] or 0)
        if added_s > 1e-9:
            yield f"The warm-up was lengthened by up to {number(added_s)} s."
        yield series.notes.get(measure.column, "")
