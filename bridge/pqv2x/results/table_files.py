"""A stored table in today's columns. A column or table that a run lacks is empty."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

_BATCH_ROWS = 131_072


def read_batches(
    path: Path, schema: pa.Schema, batch_rows: int = _BATCH_ROWS
) -> Iterator[pa.RecordBatch]:
    if not path.exists():
        return
    with pq.ParquetFile(path) as file:
        stored = [name for name in schema.names if name in file.schema_arrow.names]
        for batch in file.iter_batches(batch_rows, columns=stored or ["run"], use_threads=False):
            columns = [
                batch[field.name] if field.name in stored else pa.nulls(len(batch), field.type)
                for field in schema
            ]
            yield pa.RecordBatch.from_arrays(columns, schema=schema)


def read_whole(paths: Sequence[Path], schema: pa.Schema) -> pa.Table:
    batches = [batch for path in paths for batch in read_batches(path, schema)]
    return pa.Table.from_batches(batches, schema)
