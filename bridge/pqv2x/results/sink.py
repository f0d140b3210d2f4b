"""One run's tables, streamed to Parquet files."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from types import TracebackType
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from pqv2x.results.layout import FORMAT_VERSION, table_file
from pqv2x.tables import TABLES, Batch, Cell, Coded

ROW_GROUP_ROWS = 16_384

_ARROW_TYPES = {int: pa.int64(), float: pa.float64(), str: pa.string(), bool: pa.bool_()}


@cache
def schema(table: str) -> pa.Schema:
    columns = [(column.name, _ARROW_TYPES[column.type]) for column in TABLES[table].columns]
    return pa.schema(
        [("run", pa.string()), *columns], metadata={"pqv2x.format_version": str(FORMAT_VERSION)}
    )


def open_writer(path: Path, table: str) -> pq.ParquetWriter:
    # Trying a dictionary on each column of numbers would be most of the time spent writing.
    texts = [field.name for field in schema(table) if field.type == pa.string()]
    return pq.ParquetWriter(path, schema(table), compression="zstd", use_dictionary=texts)


class ParquetSink:
    """A TableSink that holds one row group a table in memory. Close it, or use `with`."""

    def __init__(self, folder: Path, run: str) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._run = run
        self._writers = {table: open_writer(table_file(folder, table), table) for table in TABLES}
        self._waiting: dict[str, list[Sequence[Cell]]] = {table: [] for table in TABLES}

    def write(self, table: str, rows: Sequence[Sequence[Cell]]) -> None:
        waiting = self._waiting[table]
        waiting.extend(rows)
        if len(waiting) >= ROW_GROUP_ROWS:
            self._flush(table)

    def write_batch(self, table: str, batch: Batch) -> None:
        self._flush(table)
        self._write_arrays(table, [_batch_array(column) for column in batch])

    def close(self) -> None:
        for table, writer in self._writers.items():
            self._flush(table)
            writer.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, _: object, __: TracebackType | None
    ) -> None:
        if kind is None:
            self.close()

    def _flush(self, table: str) -> None:
        rows = self._waiting[table]
        if not rows:
            return
        columns = zip(TABLES[table].columns, zip(*rows, strict=True), strict=True)
        self._write_arrays(table, [_array(column.type, cells) for column, cells in columns])
        rows.clear()

    def _write_arrays(self, table: str, arrays: list[pa.Array]) -> None:
        runs = _batch_array(Coded([self._run], np.zeros(len(arrays[0]), np.intp)))
        batch = pa.RecordBatch.from_arrays([runs, *arrays], schema=schema(table))
        self._writers[table].write_batch(batch)


# Arrays are built from buffers, because `pyarrow.array` imports pandas, which outlasts a short run.
def _array(kind: type, cells: Sequence[Cell]) -> pa.Array:
    present = None
    if None in cells:
        present = _bits(np.array([cell is not None for cell in cells]))
        cells = [kind() if cell is None else cell for cell in cells]
    if kind is str:
        texts = [str(cell).encode(errors="replace") for cell in cells]
        return _texts(texts, np.array([len(text) for text in texts]), present)
    return _numbers(np.array(cells, kind), present)


def _batch_array(column: NDArray[Any] | Coded) -> pa.Array:
    if isinstance(column, Coded):
        texts = np.array([text.encode(errors="replace") for text in column.texts], object)
        lengths = np.array([len(text) for text in texts])
        return _texts(texts[column.codes].tolist(), lengths[column.codes], None)
    return _numbers(column, _bits(~np.isnan(column)) if column.dtype == float else None)


def _texts(texts: list[bytes], lengths: NDArray[np.int64], present: pa.Buffer | None) -> pa.Array:
    offsets = np.concatenate([[0], lengths]).cumsum(dtype=np.int32)
    buffers = [present, pa.py_buffer(offsets), pa.py_buffer(b"".join(texts))]
    return pa.Array.from_buffers(pa.string(), len(texts), buffers)


def _numbers(values: NDArray[Any], present: pa.Buffer | None) -> pa.Array:
    data = _bits(values) if values.dtype == bool else pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [present, data])


def _bits(flags: NDArray[np.bool_]) -> pa.Buffer:
    return pa.py_buffer(np.packbits(flags, bitorder="little"))
