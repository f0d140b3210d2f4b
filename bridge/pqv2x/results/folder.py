"""Writing to a result folder. Everything appears by renaming, so nothing is ever half there."""

import fcntl
import json
import os
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import msgspec

from pqv2x.errors import InputError
from pqv2x.results import layout, parquet
from pqv2x.results.integrity import DamageError, finished_records, sealed, whole_record
from pqv2x.results.manifest import LostManifestError, stored_manifest
from pqv2x.results.maps import StoredMap, read_map, write_map
from pqv2x.results.record import RunRecord, write_runs_csv
from pqv2x.results.signatures import Signatures
from pqv2x.tables import TABLES

_LOCK = ".pqv2x-lock"
_SCRATCH = ".pqv2x-unfinished"
_SUMMARIES = (layout.RUNS_CSV, layout.REPORT, layout.VERDICT_CSV)


class ResultFolder:
    """A result folder that this process alone writes to. Get one from `claim`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        # A killed sweep's workers can outlive it by a moment, so each sweep has its own scratch.
        self._scratch = path / _SCRATCH / os.urandom(4).hex()

    @classmethod
    @contextmanager
    def claim(cls, path: Path, on_wait: Callable[[], None] = lambda: None) -> Iterator[Self]:
        """Create or reopen the folder, waiting while another sweep holds it."""
        try:
            _refuse_foreign(path)
            path.mkdir(parents=True, exist_ok=True)
            lock = (path / _LOCK).open("a")
        except OSError as error:
            raise InputError(f"Cannot write results to {path}: {error.strerror}.") from None
        with lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                on_wait()
                fcntl.flock(lock, fcntl.LOCK_EX)
            folder = cls(path.absolute())
            shutil.rmtree(folder._scratch.parent, ignore_errors=True)
            folder._scratch.mkdir(parents=True)
            try:
                yield folder
            finally:
                shutil.rmtree(folder._scratch.parent, ignore_errors=True)

    def begin(self, runs: Sequence[str], description: Mapping[str, Any]) -> None:
        """Make these runs the folder's experiment. Earlier runs stay stored, but unlisted."""
        status = {"complete": False, "notes": [], "failed": {}, "runs": list(runs)}
        try:
            last = stored_manifest(self.path)
        except InputError:  # a new folder, or a lost manifest: `claim` refused any other
            last = {}
        if not (last.get("complete") and last["runs"] == list(runs)):
            # Remove the last experiment's summaries, which would be mistaken for this one's.
            for path in _summary_files(self.path):
                path.unlink(missing_ok=True)
        self._write_manifest(layout.HEADER | dict(description) | status)

    def has_run(self, run: str, on_damage: Callable[[str], None] = lambda _: None) -> bool:
        """Whether the run is stored and intact."""
        home = layout.run_folder(self.path, run)
        return home.exists() and _is_intact(lambda: whole_record(self.path, run), on_damage)

    def has_map(self, name: str, on_damage: Callable[[str], None] = lambda _: None) -> bool:
        path = layout.map_file(self.path, name)
        return path.exists() and _is_intact(lambda: read_map(path), on_damage)

    def store_map(self, name: str, road_map: StoredMap) -> None:
        with self._replacing(layout.map_file(self.path, name)) as draft:
            write_map(draft, road_map)

    def store_signatures(self, measured: Signatures) -> None:
        with self._replacing(self.path / layout.SIGNATURES) as draft:
            draft.write_bytes(msgspec.json.format(msgspec.json.encode(measured)))

    def draft(self, run: str) -> Path:
        """Where a run writes until it is stored."""
        return self._scratch / run

    def store(self, record: RunRecord) -> None:
        """Move a run's draft, with its tables closed, into place."""
        draft = self.draft(record.run)
        record = sealed(record, draft)
        (draft / layout.RECORD).write_bytes(msgspec.json.format(msgspec.json.encode(record)))
        tables = [layout.table_file(draft, table) for table in record.table_bytes]
        for path in (draft / layout.RECORD, *tables):
            _sync(path)
        self._move_draft(record.run, layout.run_folder(self.path, record.run))
        shutil.rmtree(self._failure_folder(record.run), ignore_errors=True)

    def discard(self, run: str) -> None:
        """Drop a failed run's partial tables. Its simulators' logs move to failed/."""
        draft = self.draft(run)
        for table in TABLES:
            layout.table_file(draft, table).unlink(missing_ok=True)
        try:
            if any(path.is_file() for path in draft.rglob("*")):
                self._move_draft(run, self._failure_folder(run))
        except OSError:
            shutil.rmtree(draft, ignore_errors=True)

    def publish(self, failed: Mapping[str, Mapping[str, Any]]) -> list[RunRecord]:
        """Write runs.csv, the joined tables and the final manifest from the stored runs.

        `failed` gives each failed run's `label`, `error` and `settings`.
        """
        manifest = stored_manifest(self.path) | {"failed": dict(failed)}
        self._write_manifest(manifest)
        records = finished_records(self.path)
        with self._replacing(self.path / layout.RUNS_CSV) as draft:
            write_runs_csv(draft, records)
        for table in TABLES:
            self._join(table, records)
        manifest["complete"] = len(records) == len(manifest["runs"])
        manifest["notes"] = list(dict.fromkeys(n for record in records for n in record.notes))
        self._write_manifest(manifest)
        return records

    def _join(self, table: str, records: Sequence[RunRecord]) -> None:
        target = layout.table_file(self.path, table)
        parts = [
            layout.table_file(layout.run_folder(self.path, record.run), table)
            for record in records
            if table in record.table_bytes
        ]
        if records and not parts:
            target.unlink(missing_ok=True)
            return
        with self._replacing(target) as draft:
            if len(parts) == 1:
                shutil.copyfile(parts[0], draft)
            else:
                parquet.join(draft, table, parts)

    def _failure_folder(self, run: str) -> Path:
        return self.path / "failed" / run

    def _move_draft(self, run: str, home: Path) -> None:
        home.parent.mkdir(exist_ok=True)
        if home.exists():
            home.rename(self._scratch / f"{run}.replaced")
        self.draft(run).rename(home)

    def _write_manifest(self, manifest: Mapping[str, Any]) -> None:
        with self._replacing(self.path / layout.MANIFEST) as draft:
            draft.write_text(json.dumps(manifest, indent=2) + "\n")

    @contextmanager
    def _replacing(self, path: Path) -> Iterator[Path]:
        draft = self._scratch / path.name
        yield draft
        _sync(draft)
        path.parent.mkdir(exist_ok=True)
        draft.replace(path)


def _summary_files(folder: Path) -> list[Path]:
    """The joined tables and the report's files."""
    return [
        *(folder / name for name in _SUMMARIES),
        *(layout.table_file(folder, table) for table in TABLES),
        *layout.indexed_figures(folder),
        folder / layout.FIGURES / layout.FIGURE_INDEX,
    ]


def _refuse_foreign(path: Path) -> None:
    if not path.exists() or {entry.name for entry in path.iterdir()} <= {_LOCK, _SCRATCH}:
        return
    try:
        stored_manifest(path)
    except LostManifestError:
        return
    except InputError as error:
        raise InputError(f"{error} Nothing was changed. Choose another --out.") from None


def _is_intact(read: Callable[[], object], on_damage: Callable[[str], None]) -> bool:
    try:
        read()
    except DamageError as error:
        on_damage(str(error))
        return False
    return True


def _sync(path: Path) -> None:
    with path.open("rb") as file:
        os.fsync(file.fileno())
