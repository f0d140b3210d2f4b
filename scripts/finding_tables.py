"""The kinds of table in docs/findings.md: how each is read from a result folder, and shown.

The stored rows have shares from 0 to 1, times in seconds and speeds in metres a second. A `_margin`
is half the width of a 95% interval.
"""

import itertools
import json
import statistics
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from pqv2x.analysis.naming import setting_text

Json = dict[str, Any]

_SHARES = {
    "tracked_share": "tracked",
    "warned_share": "warned",
    "conflict_warned_share": "conflicts",
}
_MEANS = ("cbr", "message_bytes", "information_age", "information_age_whole", "processor_load")
_KMH_PER_M_PER_S = 3.6
_ONE_OF_EACH_FAMILY = (
    *("ML_DSA_44", "Falcon-512", "SPHINCS_SHA2_128f_simple", "CROSS_RSDP_128_fast"),
    *("FAEST_128f", "MAYO_1", "OV_Ip"),
)


class Table(NamedTuple):
    read: Callable[[Path], pd.DataFrame]
    """All its rows, from a result folder."""
    show: Callable[[pd.DataFrame], pd.DataFrame]
    """The text that the manual has of those rows."""


def markdown(cells: pd.DataFrame) -> str:
    rows = [cells.columns, ["---"] * cells.shape[1], *cells.fillna("").to_numpy()]
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in rows)


def _analysis(folder: Path) -> Json:
    return json.loads((folder / "analysis.json").read_text("utf-8"))


def _design_cells(design: Json) -> Json:
    scheme = {"ecdsa": "ECDSA", "pqc": ""}.get(design["scheme"], design["scheme"])
    authority = design["ca_signature"] and f"({design['ca_signature']} CA)"
    words = [scheme, "today"] if design["is_today"] else [scheme, design["signature"], authority]
    changes = (f"{key}={setting_text(value)}" for key, value in design["changes"].items())
    return {"scheme": " ".join(filter(None, words)), "changes": ", ".join(changes)}


def _share_cells(differences: Iterable[Json], baseline: str = "today") -> Json:
    cells = {}
    for each in differences:
        name, gap = _SHARES[each["measure"].removesuffix("_quantum_safe")], each["difference"]
        ends = (abs(gap[end] - gap["mean"]) for end in ("low", "high") if gap[end] is not None)
        cells[name] = each["value"]["mean"]
        cells[f"{name}_from_{baseline}"] = gap["mean"]
        cells[f"{name}_from_{baseline}_margin"] = max(ends, default=None)
    return cells


def _read_comparison(folder: Path) -> pd.DataFrame:
    analysis = _analysis(folder)
    today, rows = analysis["today"], []
    of_run = {
        run: each["statistics"] for each in analysis["configurations"] for run in each["runs"]
    }
    for outcome in today["outcomes"]:
        pair = outcome["pair"]
        design = today["record"]["designs"][pair["design"]]
        row = _design_cells(design) | {
            "traffic": pair["level"]["value"],
            "verdict": "today" if design["is_today"] else outcome["verdict"] or "not run",
        }
        row |= {key: outcome[key] for key in ("gave_out", "seeds", "unsteady_runs")}
        row |= _share_cells(d for d in outcome["differences"] if d["measure"] in outcome["judged"])
        row |= {key: outcome[key] for key in ("vehicles", "mean_speed", "message_rate")}
        for column in _MEANS:
            # A run that needed a longer warm-up may be in a configuration of its own.
            means = [of_run[run][column]["mean"] for run in pair["runs"] if column in of_run[run]]
            row[column] = statistics.fmean(means) if means else None
        rows.append(row)
    return pd.DataFrame(rows)


def _percent(share: float, digits: int = 1) -> str:
    return "" if pd.isna(share) else f"{100 * share:.{digits}f}"


def _points(difference: float, margin: float | None = None) -> str:
    if pd.isna(difference):
        return ""
    text = f"{round(100 * difference, 1) + 0.0:+.1f}".replace("-", "−")
    return text if pd.isna(margin) else f"{text} ±{100 * margin:.1f}"


def _difference(row: pd.Series, share: str, baseline: str = "today") -> str:
    column = f"{share}_from_{baseline}"
    return _points(row.get(column), row.get(f"{column}_margin"))


def _by_traffic(rows: pd.DataFrame, lines: Callable[[pd.Series], list[str]]) -> pd.DataFrame:
    """A row for each scheme and a column for each traffic state. A cell begins with its verdict."""
    cells: dict[str, dict[str, str]] = {}
    for _, row in rows.iterrows():
        text = "<br>".join(filter(None, [row["verdict"], *lines(row)]))
        cells.setdefault(row["scheme"], {"Scheme": row["scheme"]})[row["traffic"]] = text
    return pd.DataFrame(cells.values())


def _show_shares(rows: pd.DataFrame) -> pd.DataFrame:
    def lines(row: pd.Series) -> list[str]:
        if pd.isna(row["tracked"]):
            return []
        shares = f"{_percent(row['tracked'])} / {_percent(row['warned'])}"
        return [shares, f"{row['message_rate']:.1f} Hz"]

    headings = {
        row["traffic"]: f"{row['traffic']}<br>{row['vehicles']:.0f} cars"
        f"<br>{_KMH_PER_M_PER_S * row['mean_speed']:.0f} km/h"
        for _, row in rows[rows["verdict"] == "today"].iterrows()
    }
    return _by_traffic(rows, lines).rename(columns=headings)


def _show_differences(rows: pd.DataFrame) -> pd.DataFrame:
    others = rows[rows["verdict"] != "today"]
    return _by_traffic(others, lambda row: [_difference(row, each) for each in _SHARES.values()])


def _read_designs(folder: Path) -> pd.DataFrame:
    found, rows = _analysis(folder)["designs"], []
    record = found["record"]
    for each in found["measured"]:
        design = record["finalists"][each["finalist"]]["design"]
        roles = {
            "today": design["is_today"],
            "best ECDSA": each["finalist"] == record["best_ecdsa"],
            "best": each["finalist"] == 0,
            "runner-up": True,
        }
        rows.append(
            {"role": next(role for role, holds in roles.items() if holds)}
            | _design_cells(design)
            | {"verdict": each["verdict"], "seeds": len(record["fresh_seeds"])}
            | _share_cells(each["against_today"])
            | _share_cells(each["against_best_ecdsa"], "best_ecdsa")
            | {"cbr": each["load"]["mean"]}
        )
    return pd.DataFrame(rows)


def _show_designs(rows: pd.DataFrame) -> pd.DataFrame:
    shown = []
    for _, row in rows[rows["role"] != "runner-up"].fillna({"changes": ""}).iterrows():
        cells = {"Design": row["scheme"], "Changes from today": row["changes"]}
        for share in ("tracked", "warned"):
            gap = "" if row["role"] == "today" else f" ({_difference(row, share)})"
            cells[f"{share.title()}, %"] = _percent(row[share]) + gap
        cells["CBR, %"] = _percent(row["cbr"], 0)
        is_winner = row["role"] == "best"
        gap = _difference(row, "tracked", "best_ecdsa") if is_winner else ""
        shown.append(cells | {"Tracked, from the best ECDSA": gap})
    return pd.DataFrame(shown)


def spans(years: Iterable[int]) -> str:
    """Such as `2029 to 2035, 2040`."""
    spans = []
    for _, numbered in itertools.groupby(enumerate(years), lambda pair: pair[1] - pair[0]):
        first, *later = (year for _, year in numbered)
        spans.append(f"{first} to {later[-1]}" if later else str(first))
    return ", ".join(spans) or "never"


def _read_strategies(folder: Path) -> pd.DataFrame:
    found, rows = _analysis(folder)["migration"], []
    for timeline in found["timelines"]:
        first_year = found["record"]["first_year"]
        # In year 0 no new car is on the road yet.
        years = {first_year + y["record"]["year"]: y for y in timeline["years"][1:]}
        row = {
            "strategy": timeline["record"]["strategy"]["name"],
            "traffic": timeline["record"]["level"]["value"],
        }
        for verdict in ("as today", "worse"):
            with_verdict = (year for year, each in years.items() if each["verdict"] == verdict)
            row[verdict.replace(" ", "_")] = spans(with_verdict)
        if timeline["worst_year"] is not None:
            row["worst_year"] = first_year + timeline["worst_year"]
            worst = years[row["worst_year"]]
            row["worst_year_basis"] = worst["basis"]
            row["tracked_from_today"] = worst["shares"]["tracked_share"]["difference"]["mean"]
        at_the_end = timeline["years"][-1]["shares"].get("tracked_share_quantum_safe")
        rows.append(row | {"quantum_safe_at_the_end": at_the_end and at_the_end["value"]["mean"]})
    return pd.DataFrame(rows)


def _show_strategies(rows: pd.DataFrame) -> pd.DataFrame:
    def worst(row: pd.Series) -> str:
        if not row.get("tracked_from_today", 0) < 0:
            return "none below today"
        mark = "†" if row["worst_year_basis"] == "interpolated" else ""
        return f"{row['worst_year']:.0f}{mark}: {_points(row['tracked_from_today'])}"

    shown = {
        "Strategy": rows["strategy"],
        "Traffic": rows["traffic"],
        "Years as today": rows["as_today"],
        "Years worse": rows["worse"],
        "Worst year: tracked, from today": rows.apply(worst, axis="columns"),
        "Quantum-safe tracked share at the end, %": [
            _percent(share, 0) for share in rows["quantum_safe_at_the_end"]
        ],
    }
    return pd.DataFrame(shown)


def _read_capacities(folder: Path) -> pd.DataFrame:
    analysis = _analysis(folder)
    settings = {each["id"]: each["settings"] for each in analysis["series"]}
    return pd.DataFrame(
        {
            "scheme": settings[each["series"]]["security.scheme"],
            "device": settings[each["series"]]["device.profile"],
            "status": each["status"],
            "vehicles": each["vehicles"]["value"],
            **{end: each["vehicles"][end] for end in ("low", "high")},
            **{key: each[key] for key in ("rough", "last_met", "first_missed", "gave_out_first")},
        }
        for each in analysis["capacities"]
        if each["measure"] == "verified_pdr" and each["densities_tried"] > 1
    )


def _show_capacities(rows: pd.DataFrame) -> pd.DataFrame:
    def capacity(row: pd.Series) -> str:
        if row["status"] == "below the lowest tried":
            return f"fewer than {row['first_missed']:.0f}"
        if row["status"] != "interpolated":
            return f"{row['status']} {row['last_met']:.0f}".removesuffix(" nan")
        if row["rough"] or pd.isna(row["low"] + row["high"]):
            return f"between {row['last_met']:.0f} and {row['first_missed']:.0f}"
        return f"{row['vehicles']:.0f} ({row['low']:.0f} to {row['high']:.0f})"

    cells = rows.assign(capacity=rows.apply(capacity, axis="columns"))
    by_device = cells.pivot(index="scheme", columns="device", values="capacity")
    return by_device.reset_index(names="Scheme")


def _read_zks_times(folder: Path) -> pd.DataFrame:
    """The paper's own times stay as it prints them, in milliseconds, since some are bounds."""
    signatures, proofs = (
        pd.read_csv(folder / f"figures/paper-table-iii-{what}.csv", dtype=str)
        for what in ("signatures", "proofs")
    )
    proofs.columns = signatures.columns
    proofs["algorithm"] = "Bulletproofs with " + proofs["algorithm"]
    return pd.concat([signatures, proofs])


def _show_zks_times(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows[rows["algorithm"].isin([*_ONE_OF_EACH_FAMILY, "Bulletproofs with Falcon-512"])]
    shown = {"Milliseconds": rows["algorithm"]}
    for operation, heading in (("sign", "Make"), ("verify", "Check")):
        shown[f"{heading}: ours"] = [f"{1e3 * time_s:.3g}" for time_s in rows[operation]]
        for device, name in (("laptop-i7-6600", "their laptop"), ("cohda-mk6c", "their MK6C")):
            shown[f"{heading}: {name}"] = rows[f"{operation}_paper_{device}_ms"].map(
                lambda cell: cell if isinstance(cell, str) else f"{cell:.3f}", na_action="ignore"
            )
    return pd.DataFrame(shown)


SHARES = Table(_read_comparison, _show_shares)
DIFFERENCES = Table(_read_comparison, _show_differences)
DESIGNS = Table(_read_designs, _show_designs)
STRATEGIES = Table(_read_strategies, _show_strategies)
CAPACITIES = Table(_read_capacities, _show_capacities)
ZKS_TIMES = Table(_read_zks_times, _show_zks_times)
BESIDE_THE_PAPER = Table(
    lambda folder: pd.read_csv(folder / "figures/paper-comparison.csv"),
    lambda rows: rows.drop(columns="command").rename(columns=str.title),
)
