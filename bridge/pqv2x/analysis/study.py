"""A result folder, with its runs grouped into configurations: runs that differ only in seed."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple, Self

import msgspec
import pandas as pd

from pqv2x.analysis import naming
from pqv2x.analysis.grouping import PACE, Attack, SearchRecord, group
from pqv2x.analysis.measures import JUDGED_PAIRS, PLAIN, JudgedPair, Measure
from pqv2x.analysis.statistics import over_seeds
from pqv2x.errors import InputError
from pqv2x.results.integrity import read_manifest
from pqv2x.results.reading import load_runs, run_batches, run_table
from pqv2x.tables import Cell

PROTOCOLS = ("awareness", "alert", "key-exchange")
SWEPT = "swept_value"

_NAMES = ["scheme", "conditions", "density", *PACE, "security_label", "security.backend"]
_IDS = ["scheme_id", "conditions_id", "series_id", "modelled"]


class Series(msgspec.Struct, frozen=True):
    """One scheme under one set of conditions, at each level of density or of the searched key."""

    id: str
    number: int
    protocol: str
    scheme_id: str
    conditions_id: str
    assumption_id: str
    """Blank unless it repeats the series with the same scheme and conditions, for sensitivity."""
    scheme: str
    conditions: str
    assumption: str
    security_label: str
    quantum_claim: str
    forged_by: list[Attack]
    modelled: bool
    algorithm: str
    settings: dict[str, Cell]
    """At its lowest level."""


class Sweep(NamedTuple):
    """A numeric key that a study swept, so that its results are curves over that key."""

    key: str
    points: pd.DataFrame
    """Each point's `configuration`, its `SWEPT` value, and its curve's scheme and conditions."""

    def along(self, rows: pd.DataFrame) -> pd.DataFrame:
        """`rows`, which name configurations, as points of the curves."""
        own = self.points.columns.drop(["configuration", SWEPT])
        return rows.drop(columns=own).merge(self.points, on="configuration")


@dataclass(frozen=True)
class Study:
    folder: Path
    manifest: dict[str, Any]
    runs: pd.DataFrame
    """The finished runs, each with its `configuration`."""
    configurations: pd.DataFrame
    """Indexed by `configuration`: its settings, and the columns that `grouping` adds."""
    finished: int = 0
    """The runs in the folder, before any were merged or left out."""
    search: SearchRecord | None = None

    @classmethod
    def read(cls, folder: Path) -> Self:
        runs = load_runs(folder)
        return cls.of(folder, runs, set(runs["run"]))

    @classmethod
    def of(cls, folder: Path, finished: pd.DataFrame, wanted: Collection[str]) -> Self:
        """The `wanted` of the folder's finished runs."""
        manifest = read_manifest(folder)
        runs = finished[finished["run"].isin(wanted)].reset_index(drop=True)
        if runs.empty:
            return cls(folder, manifest, runs, pd.DataFrame())
        try:
            search = msgspec.convert(manifest.get("search"), SearchRecord | None)
        except msgspec.ValidationError as error:
            raise InputError(f"The manifest's 'search' is damaged: {error}.") from None
        return cls(folder, manifest, *group(folder, runs, search), len(finished), search)

    @property
    def searched_key(self) -> str:
        """The key whose values stand in for density; blank if density is in vehicles."""
        over = self.search.over if self.search else ""
        return "" if over in naming.DENSITY_KEYS else over

    @property
    def judged(self) -> JudgedPair:
        """The measures that its first series is judged by."""
        return JUDGED_PAIRS[self.configurations["verdict.measure"].iloc[0]]

    @property
    def can_be_throttled(self) -> bool:
        return bool(self.runs["not_withheld_share"].notna().any())

    @property
    def is_tracked_among_buildings(self) -> "pd.Series[bool]":
        """For each run, whether its verdict is mostly of pairs that will never meet."""
        runs = self.runs
        is_tracked = (runs["verdict.measure"] == "tracked") & runs["tracked_share"].notna()
        return is_tracked & (runs["obstacles"] > 0)

    @property
    def protocols(self) -> list[str]:
        return [name for name in PROTOCOLS if name in set(self.runs["protocol_family"])]

    @property
    def has_density_sweep(self) -> bool:
        return bool(self.configurations["series_id"].duplicated().any())

    @property
    def plugin_measures(self) -> list[Measure]:
        """The numeric columns that a plugin's protocol added and filled."""
        own = self.runs.filter(self.manifest.get("plugin_columns", ()))
        filled = own.select_dtypes(["number", "bool"]).dropna(axis="columns", how="all")
        return [Measure(name, name, PLAIN) for name in filled.columns]

    @cached_property
    def means(self) -> pd.DataFrame:
        """Each configuration, with its results as means over seeds."""
        measured = self.runs.drop(columns=self.configurations.columns, errors="ignore")
        means = measured.groupby("configuration").mean(numeric_only=True)
        # The copy joins the columns' blocks, of which pandas would warn past a hundred.
        return (
            self.configurations.join(means)
            .copy()
            .assign(
                crypto_share=means["latency_crypto"] / means["latency"],
                handshake_share=means["handshakes_completed"] / means["handshakes_possible"],
            )
        )

    @cached_property
    def configuration_of(self) -> dict[str, int]:
        """By run."""
        if self.runs.empty:
            return {}
        return dict(zip(self.runs["run"], self.runs["configuration"].tolist(), strict=True))

    @cached_property
    def scheme_names(self) -> dict[str, str]:
        return dict(self.configurations[["scheme_id", "scheme"]].to_numpy())

    @cached_property
    def sweep(self) -> Sweep | None:
        """Over the key with the most values, if most configurations lie on a curve over it.
        Sweeps and searches of density have their own axis."""
        rows = self.configurations
        if self.search or self.has_density_sweep:
            return None
        keys = naming.varying(rows, naming.setting_keys(rows))
        for key in sorted(keys, key=lambda key: -rows[key].nunique()):
            if not all(isinstance(v, Real) and not isinstance(v, bool) for v in rows[key].dropna()):
                continue
            points = self.apart_from(key).assign(**{SWEPT: rows[key].astype(float)}).reset_index()
            valued = points.dropna(subset=SWEPT)
            if 2 * valued.duplicated(["scheme_id", "conditions_id"], keep=False).sum() > len(rows):
                # A configuration in which the key did nothing stands at every value.
                flat = points.drop(index=valued.index, columns=SWEPT)
                flat = flat.merge(valued[[SWEPT]].drop_duplicates(), how="cross")
                return Sweep(key, pd.concat([valued, flat]).sort_values(["configuration", SWEPT]))
        return None

    def apart_from(self, *keys: str) -> pd.DataFrame:
        """Each configuration's scheme and conditions, as if it did not have these settings."""
        found: dict[str, pd.Series] = {}
        for kind, name in (("scheme", naming.scheme_name), ("conditions", naming.conditions_name)):
            parts = self.configurations[f"{kind}_parts"].map(lambda p: naming.without(p, *keys))
            found |= {kind: parts.map(name), f"{kind}_id": parts.map(naming.stable_id)}
        return pd.DataFrame(found)

    def each_series(self) -> Iterator[tuple[Series, pd.DataFrame]]:
        """Each series, and its configurations' `means` from the lowest level to the highest."""
        for _, rows in self.means.groupby("series"):
            levels = rows.sort_values("level")
            [first] = naming.filled(levels.head(1))
            first |= {"id": first["series_id"], "number": first["series"]}
            first["protocol"] = first["protocol_family"]
            first["settings"] = {k: first[k] for k in naming.setting_keys(rows) if k in first}
            yield Series(*map(first.get, Series.__struct_fields__)), levels

    def as_given(self) -> Self:
        """Without the runs that repeat it under other assumptions."""
        return self if self.runs.empty else self.where(self.configurations["assumption_id"] == "")

    def attacked(self) -> Self:
        return self.where(self.configurations["attack.kind"] != "none")

    def of_protocol(self, protocol: str) -> Self:
        return self.where(self.configurations["protocol_family"] == protocol)

    def where(self, wanted: "pd.Series[bool]") -> Self:
        return self.only(self.configurations.index[wanted])

    def only(self, configurations: "pd.Series[int] | pd.Index | list[int]") -> Self:
        kept = self.configurations[self.configurations.index.isin(configurations)]
        runs = self.runs[self.runs["configuration"].isin(kept.index)]
        return replace(self, runs=runs, configurations=kept)

    def over_seeds(self, measures: Sequence[Measure]) -> pd.DataFrame:
        """A row for each configuration and each of these columns of runs.csv."""
        share = self.runs["handshakes_completed"] / self.runs["handshakes_possible"]
        return self.identified(over_seeds(self.runs.assign(handshake_share=share), measures))

    def identified(self, rows: pd.DataFrame) -> pd.DataFrame:
        """`rows` with their configuration's names put first, and its ids last."""
        if rows.empty:
            return rows
        joined = rows.join(self.configurations[[*_NAMES, *_IDS]], on="configuration")
        columns = ["configuration", *_NAMES, *rows.columns.drop("configuration"), *_IDS]
        joined = joined[columns].reset_index(drop=True)
        return joined.assign(over=self.searched_key) if self.searched_key else joined

    def table(self, name: str, columns: Sequence[str]) -> pd.DataFrame:
        """One of the small tables, of all runs, with each row's `configuration` and `run`."""
        return pd.concat(
            run_table(self.folder, run, name, columns).assign(configuration=own, run=run)
            for run, own in zip(self.runs["run"], self.runs["configuration"], strict=True)
        ).reset_index(drop=True)

    def batches(self, name: str, columns: Sequence[str]) -> Iterator[tuple[int, int, pd.DataFrame]]:
        """A table that grows with a run's length, in pieces, each with configuration and seed."""
        for run, configuration, seed in self.runs[["run", "configuration", "seed"]].to_numpy():
            for batch in run_batches(self.folder, run, name, columns):
                yield configuration, seed, batch
