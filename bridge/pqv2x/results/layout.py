"""Where things are in a result folder."""

import csv
from pathlib import Path

from pqv2x.tables import TABLES

FORMAT = "pqv2x-results"
FORMAT_VERSION = 1
HEADER = {"format": FORMAT, "format_version": FORMAT_VERSION}
TABLE_METADATA = {"pqv2x.format_version": str(FORMAT_VERSION)}

MANIFEST = "manifest.json"
RUNS_CSV = "runs.csv"
RECORD = "run.json"
REPORT = "report.html"
ANALYSIS = "analysis.json"
VERDICT_CSV = "verdict.csv"
COMPARISON_CSV = "comparison.csv"
DESIGNS_CSV = "designs.csv"
TIMELINE_CSV = "timeline.csv"
LIFECYCLE_CSV = "lifecycle.csv"
BEST_TOML = "best.toml"
SIGNATURES = "signatures.json"
FIGURES = "figures"
FIGURE_INDEX = "index.csv"
RUNS = "runs"
SIMULATOR = "simulator"
MAPS = "maps"
FAILED = "failed"
DAMAGED = "damaged"
EARLIER = "earlier"
UNFINISHED = "unfinished"
CSV = "csv"
EXPORT_LEDGER = ".pqv2x-exported"

EXPERIMENT_ID = "experiment_id"
"""The manifest's key for a hash of what the command was asked to do."""


def run_folder(folder: Path, run: str) -> Path:
    return folder / RUNS / run


def table_file(folder: Path, table: str) -> Path:
    return folder / f"{table}.parquet"


def map_file(folder: Path, name: str) -> Path:
    return folder / MAPS / f"{name}.npz"


def summaries(folder: Path) -> list[str]:
    """The files that describe the folder's experiment, as far as their names tell."""
    exported = (RUNS_CSV, EXPORT_LEDGER, *(f"{table}.csv" for table in TABLES))
    paths = [
        *(folder / name for name in (MANIFEST, RUNS_CSV, REPORT, ANALYSIS, SIGNATURES)),
        *(folder / name for name in (VERDICT_CSV, COMPARISON_CSV, TIMELINE_CSV, LIFECYCLE_CSV)),
        *(folder / name for name in (DESIGNS_CSV, BEST_TOML)),
        *(table_file(folder, table) for table in TABLES),
        *(folder / CSV / name for name in exported),
        *(folder / FIGURES / FIGURE_INDEX, *indexed_figures(folder)),
        *folder.glob(f"{FAILED}/*/{SIMULATOR}/**/*"),
    ]
    return [str(path.relative_to(folder)) for path in paths]


def indexed_figures(folder: Path) -> list[Path]:
    """What the last report wrote in figures/. Any other file there is the user's own."""
    index = folder / FIGURES / FIGURE_INDEX
    if not index.is_file():
        return []
    # A spreadsheet may have saved it again, with a byte order mark.
    with index.open(newline="", encoding="utf-8-sig", errors="replace") as file:
        listed = {row.get("file") for row in csv.DictReader(file)}
    return [path for path in index.parent.iterdir() if path.name in listed and path.is_file()]
