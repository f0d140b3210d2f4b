"""Whether a stored run is still what was written, and if not, which file is damaged."""

import hashlib
import warnings
from pathlib import Path

import msgspec

from pqv2x.errors import InputError
from pqv2x.results.files import files_in, sha256
from pqv2x.results.layout import FORMAT_VERSION, RECORD, SIMULATOR, run_folder, table_file
from pqv2x.results.manifest import read_manifest
from pqv2x.results.record import RunRecord
from pqv2x.results.upgrade import decoding_fault, upgraded
from pqv2x.tables import TABLES

_MAX_NAMED = 5


class DamageError(InputError):
    """A stored file is not as it was written."""


def sealed(record: RunRecord, home: Path) -> RunRecord:
    """The record with checksums of itself and of the files in `home`, except the simulators'."""
    files = _tables_in(home)
    others = files_in(home, but=(SIMULATOR, *(path.name for path in files.values())))
    return msgspec.structs.replace(
        record,
        table_bytes={table: path.stat().st_size for table, path in files.items()},
        table_sha256={table: sha256(path) for table, path in files.items()},
        file_sha256={name: sha256(path) for name, path in others.items()},
        checksum=_checksum(record),
    )


def read_record(folder: Path, run: str) -> RunRecord:
    """A run's record, whatever the state of its tables."""
    path = run_folder(folder, run) / RECORD
    try:
        record = msgspec.json.decode(path.read_bytes(), type=RunRecord)
    except OSError as error:
        raise unreadable(path, error) from None
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise DamageError(f"{path} is damaged ({error}).") from None
    if record.format_version != FORMAT_VERSION:
        raise DamageError(f"{path} has format {record.format_version}, not {FORMAT_VERSION}.")
    if record.run != run:
        raise DamageError(f"{path} belongs to another run, {record.run}.")
    if record.checksum not in (None, _checksum(record)):
        raise DamageError(f"{path} is damaged: its content does not match its checksum.")
    if not record.table_bytes or _tables_in(path.parent).keys() - record.table_bytes.keys():
        raise DamageError(f"{path} is damaged: it does not list the run's tables.")
    return upgraded(record)


def whole_record(folder: Path, run: str) -> RunRecord:
    """A run's record, once every file that it lists is found to be intact."""
    record, home = read_record(folder, run), run_folder(folder, run)
    try:
        for table, size in record.table_bytes.items():
            _check(path := table_file(home, table), run, record.table_sha256.get(table), size)
        for name, checksum in record.file_sha256.items():
            _check(path := home / name, run, checksum)
    except OSError as error:
        raise unreadable(path, error) from None
    return record


def finished_records(folder: Path | str, skip_damaged: bool = False) -> list[RunRecord]:
    """The finished runs of the folder's latest experiment, in its order."""
    manifest = read_manifest(folder)
    # Failures are listed only once a sweep has ended, and by then it has stored all the rest.
    has_ended = manifest["complete"] or manifest["failed"]
    records, damage = [], []
    for run in manifest["runs"]:
        if run not in manifest["failed"] and (has_ended or run_folder(Path(folder), run).exists()):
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


def unreadable(path: Path, error: OSError) -> DamageError:
    if isinstance(error, FileNotFoundError):
        return DamageError(f"{path} is missing.")
    return DamageError(f"{path} cannot be read ({error.strerror or error}).")


def _check(path: Path, run: str, checksum: str | None, written_bytes: int | None = None) -> None:
    if written_bytes not in (None, size := path.stat().st_size):
        fault: str | None = f"it has {size:,} bytes, and {written_bytes:,} were written"
    elif checksum:
        fault = None if sha256(path) == checksum else "its content does not match its checksum"
    else:
        fault = decoding_fault(path, run)
    if fault:
        raise DamageError(f"{path} is damaged: {fault}.")


def _tables_in(home: Path) -> dict[str, Path]:
    return {table: path for table in TABLES if (path := table_file(home, table)).exists()}


def _checksum(record: RunRecord) -> str:
    """Leaves out notes and any text with a slash, so that authors can edit those."""
    cells = [
        {key: cell for key, cell in part.items() if not (isinstance(cell, str) and "/" in cell)}
        for part in (record.settings, record.summary)
    ]
    content = msgspec.json.encode([record.run, cells, record.obstacles, record.map], order="sorted")
    return hashlib.sha256(content).hexdigest()
