"""The tables' Parquet files: streamed out as a run goes, joined, and read in today's columns."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from pqv2x.results.layout import TABLE_METADATA, table_file
from pqv2x.tables import OPTIONAL_TABLES, TABLES, Batch, Cell, Coded

ROW_GROUP_ROWS = 16_384
_READ_ROWS = 131_072
_TYPES = {int: pa.int64(), float: pa.float64(), str: pa.string(), bool: pa.bool_()}


def schema(table: str, names: Sequence[str] = ()) -> pa.Schema:
    """Of all the table's columns, or of those with these `names`."""
    types = {"run": pa.string()} | {each.name: _TYPES[each.type] for each in TABLES[table].columns}
    return pa.schema([(name, types[name]) for name in names or types], metadata=TABLE_METADATA)


def read_batches(
    path: Path, schema: pa.Schema, batch_rows: int = _READ_ROWS
) -> Iterator[pa.RecordBatch]:
    """A column that the file lacks is empty, and so is a table that has no file."""
    if not path.exists():
        return
    with path.open("rb") as raw, pq.ParquetFile(raw) as file:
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


def join(target: Path, table: str, parts: Sequence[Path]) -> None:
    """Write the rows of all `parts` to `target`, a row group at a time."""
    waiting: list[pa.RecordBatch] = []
    with _writing(target, table) as writer:
        for part in parts:
            for batch in read_batches(part, writer.schema, ROW_GROUP_ROWS):
                waiting.append(batch)
                if sum(map(len, waiting)) >= ROW_GROUP_ROWS:
                    writer.write_table(pa.Table.from_batches(waiting))
                    waiting.clear()
        if waiting:
            writer.write_table(pa.Table.from_batches(waiting))


class ParquetSink:
    """A TableSink that holds one row group a table in memory. Use it in a `with` block."""

    def __init__(self, folder: Path, run: str) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._run, self._folder = run, folder
        self._open_files = ExitStack()
        self._writers: dict[str, pq.ParquetWriter] = {}
        self._waiting: dict[str, list[Sequence[Cell]]] = {table: [] for table in TABLES}

    def write(self, table: str, rows: Sequence[Sequence[Cell]]) -> None:
        waiting = self._waiting[table]
        waiting.extend(rows)
        if len(waiting) >= ROW_GROUP_ROWS:
            self._flush(table)

    def write_batch(self, table: str, batch: Batch) -> None:
        self._flush(table)
        columns = zip(TABLES[table].columns, batch, strict=True)
        self._write_group(table, [_from_array(column.type, cells) for column, cells in columns])

    def append(self, file: str, data: bytes) -> None:
        path = self._folder / file
        path.parent.mkdir(exist_ok=True)
        with path.open("ab") as opened:
            opened.write(data)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        with self._open_files:
            for table in TABLES if error_type is None else ():
                self._flush(table)
                if table not in OPTIONAL_TABLES:
                    self._writer(table)  # so that even a table without rows has a file

    def _flush(self, table: str) -> None:
        if rows := self._waiting[table]:
            columns = zip(TABLES[table].columns, zip(*rows, strict=True), strict=True)
            self._write_group(table, [_from_cells(column.type, cells) for column, cells in columns])
            rows.clear()

    def _write_group(self, table: str, columns: list[pa.Array]) -> None:
        writer = self._writer(table)
        runs = _from_array(str, Coded([self._run], np.zeros(len(columns[0]), int)))
        writer.write_table(pa.Table.from_arrays([runs, *columns], schema=writer.schema))

    def _writer(self, table: str) -> pq.ParquetWriter:
        if table not in self._writers:
            writing = _writing(table_file(self._folder, table), table)
            self._writers[table] = self._open_files.enter_context(writing)
        return self._writers[table]


@contextmanager
def _writing(path: Path, table: str) -> Iterator[pq.ParquetWriter]:
    fields = schema(table)
    # Trying a dictionary on each column of numbers would be most of the time spent writing.
    texts = [field.name for field in fields if field.type == pa.string()]
    with (
        path.open("wb") as file,
        pq.ParquetWriter(file, fields, compression="zstd", use_dictionary=texts) as writer,
    ):
        yield writer


def _from_cells(kind: type, cells: Sequence[Cell]) -> pa.Array:
    present = np.ones(len(cells), bool)
    if None in cells:
        present[:] = [cell is not None for cell in cells]
        cells = [kind() if cell is None else cell for cell in cells]
    if kind is not str:
        return _array(kind, present, [_numbers(kind, cells)])
    code_of = {cell: code for code, cell in enumerate(dict.fromkeys(cells))}
    codes = np.fromiter(map(code_of.get, cells), int, len(cells))
    return _array(kind, present, _texts(Coded(list(map(str, code_of)), codes)))


def _from_array(kind: type, column: NDArray[Any] | Coded) -> pa.Array:
    if isinstance(column, Coded):
        return _array(kind, np.ones(len(column.codes), bool), _texts(column))
    return _array(kind, ~np.isnan(column), [_numbers(kind, column)])


def _array(kind: type, present: NDArray[np.bool_], buffers: Sequence[object]) -> pa.Array:
    """Made from buffers, as `pa.array` imports pandas, which takes longer than a short run."""
    in_order = [_numbers(bool, present), *buffers]
    return pa.Array.from_buffers(_TYPES[kind], len(present), list(map(pa.py_buffer, in_order)))


def _numbers(kind: type, values: Any) -> NDArray[Any]:
    numbers: NDArray[Any] = np.ascontiguousarray(values, kind)
    return np.packbits(numbers, bitorder="little") if kind is bool else numbers


def _texts(column: Coded) -> tuple[NDArray[np.int32], bytes]:
    """Where each cell's text begins and ends, and all the texts end to end."""
    texts = np.array([text.encode(errors="replace") for text in column.texts], object)
    lengths = np.array(list(map(len, texts)))[column.codes]
    return np.cumsum(np.append(0, lengths), dtype=np.int32), b"".join(texts[column.codes])
