"""A result folder's tables as CSV files."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import pyarrow as pa
from pyarrow.csv import CSVWriter

from pqv2x.errors import InputError
from pqv2x.results.files import Ledger, replacing
from pqv2x.results.integrity import finished_records
from pqv2x.results.layout import EXPORT_LEDGER
from pqv2x.results.parquet import read_batches, schema
from pqv2x.results.reading import table_path
from pqv2x.results.record import RunRecord, spreadsheet_text, write_runs_csv
from pqv2x.tables import TABLES


def export(folder: Path, target: Path, force: bool = False) -> dict[Path, int]:
    """Write every table into `target`, or none. Returns each file's number of rows."""
    records = finished_records(folder)
    target.mkdir(parents=True, exist_ok=True)
    ledger, drafts, rows = Ledger(target / EXPORT_LEDGER), {}, {}
    with ExitStack() as renamings:
        for table in ("runs", *TABLES):
            path = target / f"{table}.csv"
            drafts[path.name] = draft = renamings.enter_context(replacing(path))
            rows[path] = _write(draft, folder, table, records)
            if path.is_dir() or (not force and ledger.would_lose(path.name, draft)):
                raise InputError(
                    f"{path} is not as pqv2x exported it, so nothing was written. Choose another "
                    "--out, or add --force to overwrite it."
                )
        ledger.add(drafts)
    return rows


def _write(path: Path, folder: Path, table: str, records: Sequence[RunRecord]) -> int:
    if table == "runs":
        write_runs_csv(path, records)
        return len(records)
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
