"""A result folder's manifest, and what stands in for one that is lost."""

import csv
import json
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from pqv2x.errors import InputError
from pqv2x.results import layout


class _Failure(msgspec.Struct):
    label: str
    error: str


class _Shape(msgspec.Struct):
    """What readers rely on."""

    format_version: int
    experiment: str
    complete: bool
    runs: list[str]
    failed: dict[str, _Failure]
    versions: dict[str, Any] = {}


class LostManifestError(InputError):
    """The manifest is missing or damaged, in a folder that pqv2x has written to."""


def read_manifest(folder: Path | str) -> dict[str, Any]:
    """The folder's manifest. Raises InputError unless it holds results in this format.

    If the manifest is lost, this warns and gives one that lists the runs that are there.
    """
    try:
        return stored_manifest(Path(folder))
    except LostManifestError as error:
        origin = _runs_without_manifest(Path(folder))[1]
        warnings.warn(f"{error} Reading {origin}. Repeating the run restores it.", stacklevel=1)
    return manifest_or_guess(Path(folder))


def manifest_or_guess(folder: Path) -> dict[str, Any]:
    """The stored manifest, or else one of whatever runs are there, which may be none."""
    with suppress(InputError):
        return stored_manifest(folder)
    runs = _runs_without_manifest(folder)[0]
    status = {"complete": bool(runs), "notes": [], "failed": {}, "runs": runs}
    return layout.HEADER | {"experiment": "Runs whose manifest is lost"} | status


def stored_manifest(folder: Path) -> dict[str, Any]:
    path = folder / layout.MANIFEST
    if not folder.exists():
        raise InputError(f"The folder {folder} does not exist.")
    try:
        manifest = json.loads(path.read_bytes())
    except OSError as error:
        raise _unusable(folder, f"cannot be read ({error.strerror})") from None
    except (ValueError, RecursionError) as error:
        raise _unusable(folder, f"is not JSON ({error})") from None
    if not isinstance(manifest, dict) or manifest.get("format") != layout.FORMAT:
        raise _unusable(folder, "belongs to something else")
    if manifest.get("format_version", layout.FORMAT_VERSION) != layout.FORMAT_VERSION:
        raise InputError(
            f"{folder} holds results in format {manifest['format_version']}, and this version "
            f"of pqv2x knows only format {layout.FORMAT_VERSION}."
        )
    try:
        msgspec.convert(manifest, _Shape)
    except msgspec.ValidationError as error:
        raise LostManifestError(f"{path} is damaged ({error}).") from None
    return manifest


def _unusable(folder: Path, fault: str) -> InputError:
    if _stored_runs(folder):
        return LostManifestError(f"{folder / layout.MANIFEST} {fault}.")
    return InputError(f"{folder} is not a folder of pqv2x results: its {layout.MANIFEST} {fault}.")


def _stored_runs(folder: Path) -> list[str]:
    # Other programs keep a runs/*/run.json too, so ours is known by the table beside it.
    homes = (record.parent for record in layout.run_folder(folder, "").glob(f"*/{layout.RECORD}"))
    return sorted(home.name for home in homes if layout.table_file(home, "stations").is_file())


def _runs_without_manifest(folder: Path) -> tuple[list[str], str]:
    table = folder / layout.RUNS_CSV
    if table.is_file():
        with table.open(newline="", encoding="utf-8-sig", errors="replace") as file:
            if listed := [run for row in csv.DictReader(file) if (run := row.get("run"))]:
                return listed, f"the runs that {layout.RUNS_CSV} lists"
    return _stored_runs(folder), "every stored run, though they may be of several experiments"
