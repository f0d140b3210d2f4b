"""Reads a folder's manifest and its runs' records, and says which stored file is damaged."""

import csv
import hashlib
import json
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec

from pqv2x.errors import InputError
from pqv2x.results import layout
from pqv2x.results.files import files_in, sha256
from pqv2x.results.record import RunRecord
from pqv2x.results.upgrade import check_by_decoding, upgraded, upgraded_manifest
from pqv2x.tables import TABLES

_MAX_NAMED = 5


class DamageError(InputError):
    """A stored file is not as it was written."""


class _Failure(msgspec.Struct):
    label: str
    error: str


class _Manifest(msgspec.Struct):
    """The keys that readers rely on."""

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
        return upgraded_manifest(stored_manifest(Path(folder)))
    except LostManifestError as error:
        origin = _runs_without_manifest(Path(folder))[1]
        warnings.warn(f"{error} Reading {origin}. Repeating the run restores it.", stacklevel=1)
    return upgraded_manifest(manifest_or_guess(Path(folder)))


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
        msgspec.convert(manifest, _Manifest)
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


def with_checksums(record: RunRecord, home: Path) -> RunRecord:
    """The record with checksums of itself and of the files in `home`, except the simulators'."""
    files = _tables_in(home)
    others = files_in(home, but=(layout.SIMULATOR, *(path.name for path in files.values())))
    return msgspec.structs.replace(
        record,
        table_bytes={table: path.stat().st_size for table, path in files.items()},
        table_sha256={table: sha256(path) for table, path in files.items()},
        file_sha256={name: sha256(path) for name, path in others.items()},
        checksum=_checksum(record),
    )


def read_record(folder: Path, run: str) -> RunRecord:
    """A run's record, whatever the state of its tables."""
    path = layout.run_folder(folder, run) / layout.RECORD
    with as_damage(path):
        record = msgspec.json.decode(path.read_bytes(), type=RunRecord)
    if record.format_version != layout.FORMAT_VERSION:
        raise DamageError(
            f"{path} has format {record.format_version}, not {layout.FORMAT_VERSION}."
        )
    if record.run != run:
        raise DamageError(f"{path} belongs to another run, {record.run}.")
    if record.checksum not in (None, _checksum(record)):
        raise DamageError(f"{path} is damaged: its content does not match its checksum.")
    if not record.table_bytes or _tables_in(path.parent).keys() - record.table_bytes.keys():
        raise DamageError(f"{path} is damaged: it does not list the run's tables.")
    return upgraded(record)


def whole_record(folder: Path, run: str) -> RunRecord:
    """A run's record, once every file that it lists is found to be intact."""
    record, home = read_record(folder, run), layout.run_folder(folder, run)
    for table, size in record.table_bytes.items():
        _check(layout.table_file(home, table), run, record.table_sha256.get(table), size)
    for name, checksum in record.file_sha256.items():
        _check(home / name, run, checksum)
    return record


def finished_records(folder: Path | str, skip_damaged: bool = False) -> list[RunRecord]:
    """The finished runs of the folder's latest experiment, in its order."""
    manifest = read_manifest(folder)
    # Failures are listed only once a sweep has ended, and by then it has stored all the rest.
    has_ended = manifest["complete"] or manifest["failed"]
    records, damage = [], []
    for run in manifest["runs"]:
        is_stored = has_ended or layout.run_folder(Path(folder), run).exists()
        if is_stored and run not in manifest["failed"]:
            try:
                records.append(whole_record(Path(folder), run))
            except DamageError as error:
                damage.append(str(error))
    if damage:
        more = [f"So are {len(damage) - _MAX_NAMED:,} more."] if len(damage) > _MAX_NAMED else []
        named = " ".join([*damage[:_MAX_NAMED], *more])
        if not skip_damaged:
            raise DamageError(
                f"{named} Repeating the run performs only the damaged runs again, and "
                "pqv2x.load(folder, skip_damaged=True) reads the others."
            )
        warnings.warn(f"Left out {len(damage):,} of the runs. {named}", stacklevel=3)
    return records


@contextmanager
def as_damage(path: Path) -> Iterator[None]:
    """Any failure to read or decode this file becomes a DamageError that names it."""
    try:
        yield
    except FileNotFoundError:
        raise DamageError(f"{path} is missing.") from None
    except OSError as error:
        raise DamageError(f"{path} cannot be read ({error.strerror or error}).") from None
    except Exception as error:  # the decoders raise a dozen kinds for a changed byte
        fault = " ".join(str(error).split()).rstrip(".")
        raise DamageError(f"{path} is damaged: {fault}.") from None


def _check(path: Path, run: str, checksum: str | None, written_bytes: int | None = None) -> None:
    with as_damage(path):
        if written_bytes not in (None, size := path.stat().st_size):
            raise ValueError(f"it has {size:,} bytes, and {written_bytes:,} were written")
        if not checksum:
            check_by_decoding(path, run)
        elif sha256(path) != checksum:
            raise ValueError("its content does not match its checksum")


def _tables_in(home: Path) -> dict[str, Path]:
    return {table: path for table in TABLES if (path := layout.table_file(home, table)).exists()}


def _checksum(record: RunRecord) -> str:
    """Leaves out notes and any text with a slash, so that authors can edit those."""
    cells = [
        {key: cell for key, cell in part.items() if not (isinstance(cell, str) and "/" in cell)}
        for part in (record.settings, record.summary)
    ]
    content = msgspec.json.encode([record.run, cells, record.obstacles, record.map], order="sorted")
    return hashlib.sha256(content).hexdigest()
