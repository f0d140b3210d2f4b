"""Groups runs into configurations, and those into series along which a capacity is judged."""

from pathlib import Path
from typing import Any

import msgspec
import pandas as pd

from pqv2x.analysis import naming
from pqv2x.results.reading import run_batches, run_table
from pqv2x.tables import Cell

MIN_SEEDS = 4
"""A value with fewer seeds only showed a search where to look, and is not judged."""

PACE = ["mean_speed", "message_rate"]

_SHARE = "security.pqc_share"
_AS_GIVEN: dict[str, Any] = {"assumption": "", "assumption_id": ""}
# Beside a scheme's own settings, these decide whom it claims to resist.
_CLAIM_KEYS = ["security.scheme", "security.floor", "quantum_claim"]


class StudyNotice(msgspec.Struct, frozen=True):
    """Something that a reader must know. The report has a sentence for each code."""

    code: str
    values: dict[str, Any] = {}
    runs: list[str] = []
    """The runs that it concerns, if it is about some and not about the study or a series."""


class SearchedSeries(msgspec.Struct, frozen=True):
    runs: list[str]
    given: dict[str, Cell]
    """The settings that the search changed from run to run, as they were before."""
    increasing: dict[str, bool] = {}
    """For each measure, whether the key's easy end is its highest value."""
    notices: dict[str, list[StudyNotice]] = {}
    """For each measure, what the search chose, and why it stopped short if it did."""
    assumption: str = ""
    assumption_id: str = ""
    varies: int | None = None
    """The index of the series that this one repeats under its assumption."""


class SearchRecord(msgspec.Struct, frozen=True):
    """What `pqv2x capacity` leaves in the manifest, as `search`."""

    over: str
    width: float
    simulated_s: float
    """Of all runs that it asked for, those that a longer warm-up replaced included."""
    series: list[SearchedSeries]


class Attack(msgspec.Struct, frozen=True):
    kind: str
    quantum: bool
    shifted_clocks: bool

    def __str__(self) -> str:
        name = f"quantum {self.kind}" if self.quantum and self.kind != "quantum" else self.kind
        return f"{name} with shifted clocks" if self.shifted_clocks else name


def group(
    folder: Path, runs: pd.DataFrame, search: SearchRecord | None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The runs with their `configuration`, and the configurations.

    A configuration's `level` is its place in its series: its vehicles, or the searched key's value.
    Its `density` is its vehicles too, unless the searched key leaves those as they are.
    """
    if search is None:
        # The share of post-quantum cars changes nothing that a classical scheme sends or checks.
        classical, shares = runs["security.scheme"].isin(["none", "ecdsa"]), runs[_SHARE]
        if shares[classical].nunique() > 1:
            runs = runs.assign(**{_SHARE: shares.mask(classical)})
        runs, found = _configurations(folder, runs, [])
        found = _with_series_id(naming.with_identity(found).assign(**_AS_GIVEN))
        found["level"] = found["density"] = found["vehicles"]
    else:
        members = [(run, index) for index, each in enumerate(search.series) for run in each.runs]
        runs = runs.merge(pd.DataFrame(members, columns=["run", "searched"]))
        series = _searched_series(folder, runs, search)
        # Series that differ only in settings that did nothing have one id, and become one.
        runs = runs.join(series["series_id"], on="searched", how="inner")
        runs, found = _configurations(folder, runs, ["series_id"])
        found["searched"] = runs.groupby("configuration")["searched"].first()
        found = found.join(series, on="searched")
        found["level"] = found[search.over].astype(float)
        found["density"] = found["vehicles" if search.over in naming.DENSITY_KEYS else "level"]
        runs = runs.drop(columns=["searched", "series_id"])
    return runs, found.assign(series=naming.group_numbers(found, ["series_id"]))


def _searched_series(folder: Path, runs: pd.DataFrame, search: SearchRecord) -> pd.DataFrame:
    """By index in the search. One under an assumption has the scheme and conditions it repeats."""
    firsts = _described(folder, runs).set_index(runs["searched"]).groupby("searched").head(1)
    given = {
        index: firsts.loc[index].to_dict() | each.given
        for index, each in enumerate(search.series)
        if each.varies is None and index in firsts.index
    }
    identities = naming.with_identity(pd.DataFrame.from_dict(given, orient="index"), along=[])
    own = pd.DataFrame(map(msgspec.structs.asdict, search.series))
    repeated = [index if s.varies is None else s.varies for index, s in enumerate(search.series)]
    names = identities.drop(columns=firsts.columns).reindex(repeated).set_index(own.index)
    return _with_series_id(own[list(_AS_GIVEN)].join(names).dropna(subset="scheme_id"))


def _with_series_id(rows: pd.DataFrame) -> pd.DataFrame:
    ids = naming.filled(rows[["scheme_id", "conditions_id", "assumption_id"]])
    return rows.assign(series_id=ids.map(naming.stable_id))


def _configurations(
    folder: Path, runs: pd.DataFrame, also_by: list[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    keys = [*naming.setting_keys(runs), *also_by]
    runs = runs.assign(configuration=naming.group_numbers(_as_planned(runs), keys))
    # Runs that differed only in settings that did nothing must not count as two seeds.
    runs = runs.drop_duplicates(["configuration", "seed"]).reset_index(drop=True)
    firsts = _as_planned(runs).drop_duplicates("configuration").set_index("configuration")
    found = _described(folder, firsts)
    found["forged_by"] = _forged_by(runs, found)
    found["security_label"] += [
        f"; FORGED here under {naming.listed(map(str, attacks), 3)}" if attacks else ""
        for attacks in found["forged_by"]
    ]
    return runs, found.assign(
        seeds=runs.groupby("configuration").size(),
        # A density means little without these, so they go wherever it does.
        **runs.groupby("configuration")[PACE].mean(),
        vehicles=_vehicles(folder, runs).groupby(runs["configuration"]).mean(),
    )


def _as_planned(runs: pd.DataFrame) -> pd.DataFrame:
    """Seeds are of one configuration even if some needed a longer warm-up than others."""
    added_s = runs["warmup_added"].astype(float).fillna(0)
    times = runs[["duration", "verdict.warmup"]].astype(float)
    return runs.assign(**times.sub(added_s, axis="index").round(9))


def _described(folder: Path, runs: pd.DataFrame) -> pd.DataFrame:
    """Each run's settings, its scheme's claim, and the signature algorithms that it really used."""
    described = runs[naming.setting_keys(runs)].assign(
        security_label=runs["security_label"].fillna(""),
        quantum_claim=runs["quantum_claim"],
        protocol_family=runs["protocol_family"],
        modelled=(runs["security.backend"] == "modelled")
        | (runs["modelled_algorithms"].fillna("") != ""),
        algorithm="",
        ca_algorithm="",
    )
    # Many schemes ignore these settings, and a user's own may not be loaded: operations decide.
    keys = ["protocol.name", "security.scheme", "security.signature", "security.ca_signature"]
    for (_, scheme, *signatures), alike in runs.groupby(keys, dropna=False):
        if scheme in ("none", "ecdsa"):
            continue
        used = {
            algorithm
            for run in alike.sort_values(_SHARE, kind="stable")["run"].iloc[-3:]
            for batch in run_batches(folder, run, "operations", ["algorithm"])
            for algorithm in batch["algorithm"].unique()
        }
        in_use = dict.fromkeys(str(name) for name in signatures if name in used)
        described.loc[alike.index, ["algorithm", "ca_algorithm"]] = [*in_use, "", ""][:2]
    return described


def _forged_by(runs: pd.DataFrame, configurations: pd.DataFrame) -> "pd.Series":
    """For each configuration, the attacks that beat its scheme's claim anywhere in the study."""
    own = [key for key in naming.security_keys(configurations) if key.startswith("plugin.")]
    claims = naming.group_numbers(configurations, [*_CLAIM_KEYS, *own])
    attacks: dict[int, dict[Attack, None]] = {}
    for run in runs[runs["forgeries_accepted"] > 0].to_dict("records"):
        shifted = (run["attack.clock_shift"] or 0) > 0
        attack = Attack(run["attack.kind"], run["attack.quantum"] is True, shifted)
        attacks.setdefault(claims[run["configuration"]], {})[attack] = None
    return claims.map(lambda claim: list(attacks.get(claim, ())))


def _vehicles(folder: Path, runs: pd.DataFrame) -> "pd.Series[float]":
    """The mean number with a radio at any one time. An exchange keeps the number it was given."""
    altered = runs[["traffic.scale", "traffic.equipped"]].astype(float).fillna(1).ne(1)
    # Only on the highway are all of `traffic.vehicles` on the road together.
    passing = (runs["protocol_family"] == "awareness") & (runs["scenario"] != "highway")
    vehicles = pd.to_numeric(runs["traffic.vehicles"]).astype(float)
    vehicles = vehicles.mask(altered.any(axis=1) | passing)
    # The highway's own count leaves out the road that is added beyond its ends.
    vehicles = vehicles.fillna(runs["vehicles"].astype(float).where(runs["scenario"] == "highway"))
    for index in vehicles.index[vehicles.isna()]:
        vehicles[index] = _mean_present(folder, runs.loc[index])
    return vehicles


def _mean_present(folder: Path, run: "pd.Series[float]") -> float:
    """The column `vehicles` is rounded, and in older results it counts all that took part."""
    stays = run_table(folder, str(run["run"]), "stations", ["role", "joined", "left"])
    stays = stays[stays["role"] == "vehicle"]
    if stays.empty:
        return float(run["vehicles"])
    warmup_s = run["verdict.warmup"] if pd.notna(run["verdict.warmup"]) else 0
    from_s = max(stays["joined"].min(), warmup_s if warmup_s < run["duration"] else 0)
    present_s = (stays["left"].clip(lower=from_s) - stays["joined"].clip(lower=from_s)).sum()
    return float(present_s / (run["duration"] - from_s))
