"""Stored results as DataFrames, and as CSV files."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa

from pqv2x import recording
from pqv2x.errors import InputError, unknown_choice
from pqv2x.results.files import Ledger, replacing
from pqv2x.results.integrity import DamageError, finished_records, read_manifest, read_record
from pqv2x.results.layout import EXPORT_LEDGER, map_file, run_folder, table_file
from pqv2x.results.maps import StoredMap, read_map
from pqv2x.results.parquet import read_batches, read_whole, schema
from pqv2x.results.record import (
    JUDGED_COLUMNS,
    RunRecord,
    column_names,
    spreadsheet_text,
    write_runs_csv,
)
from pqv2x.results.upgrade import without_stored_paths
from pqv2x.tables import SUMMARY_COLUMNS, TABLES

if TYPE_CHECKING:
    from pandas import DataFrame


def load(
    folder: Path | str, tables: Iterable[str] = TABLES, *, skip_damaged: bool = False
) -> dict[str, DataFrame]:
    """`runs` and each of `tables`, for every finished run of the folder's latest experiment.

    A damaged run raises InputError, or with `skip_damaged` is left out with a warning.
    """
    records = finished_records(folder, skip_damaged)
    frames = {"runs": _runs_frame(records)}
    for table in [tables] if isinstance(tables, str) else tables:
        if table in TABLES:
            files = [table_path(folder, record.run, table) for record in records]
            frames[table] = read_whole(files, schema(table)).to_pandas()
        elif table != "runs":
            raise unknown_choice("table", table, TABLES)
    return frames


def load_runs(folder: Path) -> DataFrame:
    """The table `runs` for a report, which must not show the paths in an old folder."""
    return _runs_frame(without_stored_paths(finished_records(folder)))


def _runs_frame(records: Sequence[RunRecord]) -> DataFrame:
    import pandas as pd

    runs = pd.DataFrame([record.row() for record in records], columns=column_names(records))
    # A measure that applies to no run is still a column of numbers.
    numeric = [c.name for c in SUMMARY_COLUMNS + JUDGED_COLUMNS if c.type in (int, float)]
    runs = runs.astype({name: float for name in numeric if runs[name].dtype == object})
    return runs.copy()  # `astype` leaves a block for each column, which is slow to use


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


def recording_bytes(folder: Path, run: str) -> int:
    """The size of the run's recording for the replay, or 0 if it has none."""
    path = run_folder(folder, run) / recording.FILE
    return path.stat().st_size if path.exists() else 0


def load_recording(folder: Path, run: str) -> recording.Recording:
    """Of a run that has one, and that `load` has found intact."""
    return recording.Recording.unpacked((run_folder(folder, run) / recording.FILE).read_bytes())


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


def export(folder: Path, target: Path, force: bool = False) -> dict[Path, int]:
    """Write every table into `target`, or none. Returns each file's number of rows."""
    records = without_stored_paths(finished_records(folder))
    target.mkdir(parents=True, exist_ok=True)
    ledger, drafts, rows = Ledger(target / EXPORT_LEDGER), {}, {}
    with ExitStack() as renamings:
        for table in ("runs", *TABLES):
            path = target / f"{table}.csv"
            drafts[path.name] = draft = renamings.enter_context(replacing(path))
            rows[path] = _write_csv(draft, folder, table, records)
            if path.is_dir() or (not force and ledger.would_lose(path.name, draft)):
                raise InputError(
                    f"{path} is not as pqv2x exported it, so nothing was written. Choose another "
                    "--out, or add --force to overwrite it."
                )
        ledger.add(drafts)
    return rows


def _write_csv(path: Path, folder: Path, table: str, records: Sequence[RunRecord]) -> int:
    if table == "runs":
        write_runs_csv(path, records)
        return len(records)
    from pyarrow.csv import CSVWriter

    rows = 0
    with path.open("wb") as file, CSVWriter(file, schema(table)) as writer:
        for record in records:
            for batch in read_batches(table_path(folder, record.run, table), schema(table)):
                writer.write(pa.record_batch([*map(_as_text, batch.columns)], batch.schema))
                rows += len(batch)
    return rows


def _as_text(column: pa.Array) -> pa.Array:
    if not pa.types.is_string(column.type):
        return column
    coded = column.dictionary_encode()
    texts = [spreadsheet_text(text) for text in coded.dictionary.to_pylist()]
    return pa.array(texts, pa.string()).take(coded.indices)
