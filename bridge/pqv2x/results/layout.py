"""Where things are in a result folder."""

import csv
import json
from pathlib import Path
from typing import Any

from pqv2x.errors import InputError

FORMAT = "pqv2x-results"
FORMAT_VERSION = 1
TABLE_METADATA = {"pqv2x.format_version": str(FORMAT_VERSION)}

MANIFEST = "manifest.json"
RUNS_CSV = "runs.csv"
RECORD = "run.json"
REPORT = "report.html"
VERDICT_CSV = "verdict.csv"
FIGURES = "figures"
FIGURE_INDEX = "index.csv"


def run_folder(folder: Path, run: str) -> Path:
    return folder / "runs" / run


def table_file(folder: Path, table: str) -> Path:
    return folder / f"{table}.parquet"


def map_file(folder: Path, name: str) -> Path:
    return folder / "maps" / f"{name}.npz"


def indexed_figures(folder: Path) -> list[Path]:
    """What the last report wrote in figures/. Any other file there is the user's own."""
    index = folder / FIGURES / FIGURE_INDEX
    if not index.is_file():
        return []
    # A spreadsheet may have saved it again, with a byte order mark.
    with index.open(newline="", encoding="utf-8-sig", errors="replace") as file:
        listed = {row.get("file") for row in csv.DictReader(file)}
    return [path for path in index.parent.iterdir() if path.name in listed and path.is_file()]


def read_manifest(folder: Path | str) -> dict[str, Any]:
    """The folder's manifest. Raises InputError unless it holds results in this format."""
    path = Path(folder, MANIFEST)
    foreign = f"{folder} is not a folder of pqv2x results"
    if not path.parent.exists():
        raise InputError(f"The folder {folder} does not exist.")
    try:
        manifest = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"{foreign}: cannot read its {MANIFEST} ({error.strerror}).") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{foreign}: its {MANIFEST} is not JSON ({error}).") from None
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise InputError(f"{foreign}: its {MANIFEST} belongs to something else.")
    if manifest.get("format_version") != FORMAT_VERSION:
        raise InputError(
            f"{folder} holds results in format {manifest.get('format_version')}, and this version "
            f"of pqv2x knows only format {FORMAT_VERSION}."
        )
    if missing := {"complete", "runs", "failed"} - manifest.keys():
        raise InputError(f"{path} is damaged: it lacks {min(missing)!r}.")
    return manifest
