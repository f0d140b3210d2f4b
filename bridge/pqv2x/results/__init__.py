"""The result folder: how runs are stored in it, and read back."""

from pqv2x.results.folder import ResultFolder
from pqv2x.results.integrity import read_manifest
from pqv2x.results.layout import FORMAT_VERSION
from pqv2x.results.maps import StoredMap
from pqv2x.results.parquet import ParquetSink
from pqv2x.results.reading import load, load_map, load_runs, run_batches, run_table, table_path
from pqv2x.results.record import RunRecord, dotted, spreadsheet_text

__all__ = [
    "FORMAT_VERSION",
    "ParquetSink",
    "ResultFolder",
    "RunRecord",
    "StoredMap",
    "dotted",
    "load",
    "load_map",
    "load_runs",
    "read_manifest",
    "run_batches",
    "run_table",
    "spreadsheet_text",
    "table_path",
]
