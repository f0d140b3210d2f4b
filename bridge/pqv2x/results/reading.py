"""Stored results as DataFrames."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pqv2x.errors import InputError, unknown_choice
from pqv2x.results.integrity import DamageError, finished_records, read_record
from pqv2x.results.layout import map_file, run_folder, table_file
from pqv2x.results.manifest import read_manifest
from pqv2x.results.maps import StoredMap, read_map
from pqv2x.results.parquet import read_batches, read_whole, schema
from pqv2x.results.record import column_names
from pqv2x.tables import SUMMARY_COLUMNS, TABLES

if TYPE_CHECKING:
    from pandas import DataFrame


def load(
    folder: Path | str, tables: Iterable[str] = TABLES, *, skip_damaged: bool = False
) -> dict[str, DataFrame]:
    """`runs` and each of `tables`, for every finished run of the folder's latest experiment.

    A damaged run raises InputError, or with `skip_damaged` is left out with a warning.
    """
    import pandas as pd

    records = finished_records(folder, skip_damaged)
    runs = pd.DataFrame([record.row() for record in records], columns=column_names(records))
    # A measure that applies to no run is still a column of numbers.
    numeric = [column.name for column in SUMMARY_COLUMNS if column.type in (int, float)]
    runs = runs.astype({name: float for name in numeric if runs[name].dtype == object})
    frames = {"runs": runs.copy()}  # `astype` leaves a block for each column, which is slow to use
    for table in [tables] if isinstance(tables, str) else tables:
        if table == "runs":
            continue
        if table not in TABLES:
            raise unknown_choice("table", table, TABLES)
        files = [table_path(folder, record.run, table) for record in records]
        frames[table] = read_whole(files, schema(table)).to_pandas()
    return frames


def table_path(folder: Path | str, run: str, table: str) -> Path:
    """The Parquet file of one table of one run. An older run may lack it."""
    return table_file(run_folder(Path(folder), run), table)


def run_table(folder: Path, run: str, table: str, columns: Sequence[str]) -> DataFrame:
    """Some columns of one table of a run that `load` has found intact."""
    whole = read_whole([table_path(folder, run, table)], schema(table, columns))
    frame: DataFrame = whole.to_pandas(use_threads=False)
    return frame


def run_batches(folder: Path, run: str, table: str, columns: Sequence[str]) -> Iterator[DataFrame]:
    """As `run_table`, a piece at a time."""
    for batch in read_batches(table_path(folder, run, table), schema(table, columns)):
        yield batch.to_pandas(use_threads=False)


def load_map(folder: Path | str, run: str) -> StoredMap:
    if not run_folder(Path(folder), run).exists():
        planned = read_manifest(folder)["runs"]
        if run in planned:
            raise InputError(f"Run {run} in {folder} has not finished.")
        raise unknown_choice("run", run, planned)
    path = map_file(Path(folder), read_record(Path(folder), run).map)
    try:
        return read_map(path)
    except DamageError as error:
        raise DamageError(f"{error} Repeating the run draws the map again.") from None
