"""A result folder's tables as CSV files."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
from pyarrow.csv import CSVWriter

from pqv2x.results.integrity import finished_records
from pqv2x.results.layout import RUNS_CSV
from pqv2x.results.parquet import read_batches, schema
from pqv2x.results.reading import table_path
from pqv2x.results.record import spreadsheet_text, write_runs_csv
from pqv2x.tables import TABLES


def export(folder: Path, target: Path) -> Iterator[tuple[Path, int]]:
    """Write each table into `target`, and yield its file and its number of rows."""
    records = finished_records(folder)
    target.mkdir(parents=True, exist_ok=True)
    write_runs_csv(target / RUNS_CSV, records)
    yield target / RUNS_CSV, len(records)
    for table in TABLES:
        path, rows = target / f"{table}.csv", 0
        with path.open("wb") as file, CSVWriter(file, schema(table)) as writer:
            for record in records:
                for batch in read_batches(table_path(folder, record.run, table), schema(table)):
                    writer.write(pa.record_batch([*map(_as_text, batch.columns)], batch.schema))
                    rows += len(batch)
        yield path, rows


def _as_text(column: pa.Array) -> pa.Array:
    if not pa.types.is_string(column.type):
        return column
    coded = column.dictionary_encode()
    texts = [spreadsheet_text(text) for text in coded.dictionary.to_pylist()]
    return pa.array(texts, pa.string()).take(coded.indices)
