"""A result folder, with its runs grouped into configurations: runs that differ only in seed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import pandas as pd

from pqv2x import results
from pqv2x.report import naming
from pqv2x.report.crossing import can_be_throttled, share_not_withheld
from pqv2x.report.grouping import group_search, group_sweep
from pqv2x.report.measures import CONFIRMED, VERIFIED, number
from pqv2x.report.search_record import SearchRecord, read_search

_IDENTITY = ["scheme", "conditions", "density", "security_label", "security.backend"]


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
        manifest = results.read_manifest(folder)
        stored = results.load_runs(folder)
        if stored.empty:
            return cls(folder, manifest, stored, pd.DataFrame())
        search = read_search(manifest)
        grouped = group_search(folder, stored, search) if search else group_sweep(folder, stored)
        return cls(folder, manifest, *grouped, len(stored), search)

    @property
    def searched_key(self) -> str:
        """The key whose values stand in for density; blank if density is in vehicles."""
        return self.search.over if self.search and not self.search.is_over_density else ""

    @property
    def can_be_throttled(self) -> bool:
        return any(map(can_be_throttled, self.configurations.to_dict("records")))

    def level_text(self, density: float) -> str:
        key = self.searched_key
        return f"{key}={number(density)}" if key else f"{number(density)} vehicles"

    def as_given(self) -> Self:
        """Without the runs that repeat it under other assumptions."""
        return self if self.runs.empty else self.where(self.configurations["assumption"] == "")

    def judged_runs(self) -> pd.DataFrame:
        """The runs, with delivery as the verdict counts it."""
        shares = [share_not_withheld(run) for run in self.runs.to_dict("records")]
        columns = (VERIFIED.column, CONFIRMED.column)
        return self.runs.assign(**{column: self.runs[column] * shares for column in columns})

    @property
    def protocols(self) -> list[str]:
        present = set(self.configurations["protocol_family"])
        return [name for name in naming.PROTOCOL_TITLES if name in present]

    @property
    def has_density_sweep(self) -> bool:
        return bool(self.configurations["series"].duplicated().any())

    def of_protocol(self, protocol: str) -> Self:
        return self.where(self.configurations["protocol_family"] == protocol)

    def where(self, wanted: "pd.Series[bool]") -> Self:
        """The same study, with only the configurations that are `wanted`."""
        kept = self.configurations[wanted]
        runs = self.runs[self.runs["configuration"].isin(kept.index)]
        return replace(self, runs=runs, configurations=kept)

    def with_runs(self, runs: pd.DataFrame) -> Self:
        return replace(self, runs=runs)

    def run_names(self, configuration: int) -> list[str]:
        return list(self.runs["run"][self.runs["configuration"] == configuration])

    def each_run(self) -> Iterator[tuple[str, int, int]]:
        """Each run's name, configuration and seed."""
        return zip(self.runs["run"], self.runs["configuration"], self.runs["seed"], strict=True)

    def identified(self, rows: pd.DataFrame) -> pd.DataFrame:
        """`rows` with what names their configuration put first."""
        joined = rows.join(self.configurations[_IDENTITY], on="configuration")
        first = ["configuration", *_IDENTITY]
        joined = joined[[*first, *rows.columns.drop(first, errors="ignore")]].reset_index(drop=True)
        return joined.assign(over=self.searched_key) if self.searched_key else joined

    def table(self, run: str, name: str, columns: Sequence[str]) -> pd.DataFrame:
        """One of a run's small tables."""
        return results.run_table(self.folder, run, name, columns)

    def batches(self, run: str, name: str, columns: Sequence[str]) -> Iterator[pd.DataFrame]:
        """One of the tables that grow with a run's length, a piece at a time."""
        return results.run_batches(self.folder, run, name, columns)
