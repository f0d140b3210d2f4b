"""Stored results as DataFrames."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from pqv2x.errors import InputError, unknown_choice
from pqv2x.results.layout import map_file, read_manifest, run_folder, table_file
from pqv2x.results.maps import StoredMap, read_map
from pqv2x.results.record import RunRecord, column_names, finished_records, read_record
from pqv2x.tables import SUMMARY_COLUMNS, TABLES

if TYPE_CHECKING:
    from pandas import DataFrame


def load(folder: Path | str, tables: Iterable[str] = TABLES) -> dict[str, DataFrame]:
    """`runs` and each of `tables`, for every finished run of the folder's latest experiment."""
    import pandas as pd
    import pyarrow.dataset

    from pqv2x.results.arrow import schema

    records = finished_records(folder)
    runs = pd.DataFrame([record.row() for record in records], columns=column_names(records))
    # A measure that applies to no run is still a column of numbers.
    numeric = [column.name for column in SUMMARY_COLUMNS if column.type in (int, float)]
    frames = {"runs": runs.astype({name: float for name in numeric if runs[name].dtype == object})}
    for table in [tables] if isinstance(tables, str) else tables:
        if table == "runs":
            continue
        if table not in TABLES:
            raise unknown_choice("table", table, TABLES)
        files = [str(table_path(folder, record.run, table).absolute()) for record in records]
        frames[table] = pyarrow.dataset.dataset(files, schema(table)).to_table().to_pandas()
    return frames


def table_path(folder: Path | str, run: str, table: str) -> Path:
    """The Parquet file of one table of one run."""
    return table_file(run_folder(Path(folder), run), table)


def load_map(folder: Path | str, run: str) -> StoredMap:
    return read_map(map_file(Path(folder), _record(Path(folder), run).map))


def _record(folder: Path, run: str) -> RunRecord:
    if record := read_record(folder, run):
        return record
    if run in read_manifest(folder)["runs"]:
        raise InputError(f"Run {run} in {folder} has not finished.")
    raise unknown_choice("run", run, read_manifest(folder)["runs"])
