"""Writing to a result folder, so that no order of commands, failure or interruption loses a result.

A command builds its experiment in a hidden result folder, the stage, and installs that at the end.
`runs/` and `maps/` get each run as it finishes, for any experiment to reuse. The stage,
`unfinished/` and each `earlier/NNN/` hold hard links to those, so each opens alone.
"""

import fcntl
import json
import os
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import msgspec

from pqv2x.errors import InputError
from pqv2x.results import layout, parquet
from pqv2x.results.files import Ledger, files_in, link_all, replacing, sync
from pqv2x.results.integrity import (
    DamageError,
    LostManifestError,
    finished_records,
    manifest_or_guess,
    stored_manifest,
    whole_record,
    with_checksums,
)
from pqv2x.results.maps import StoredMap, read_map, write_map
from pqv2x.results.paths import remove_paths, without_paths
from pqv2x.results.reading import load_map, table_path
from pqv2x.results.record import RunRecord, write_runs_csv
from pqv2x.tables import TABLES

_LOCK = ".pqv2x-lock"
_SCRATCH = ".pqv2x-unfinished"
_LEDGER = ".pqv2x-written"
_NOT_SUMMARIES = (layout.RUNS, layout.MAPS, _LEDGER, _LOCK)


class ResultFolder:
    """A result folder that this process alone writes to. Get one from `claim`."""

    def __init__(self, root: Path, say: Callable[[str], None], overwrite: bool) -> None:
        self.root, self._say, self._overwrite = root, say, overwrite
        # A killed sweep's workers can outlive it by a moment, so each sweep has its own scratch.
        self._scratch = root.absolute() / _SCRATCH / os.urandom(4).hex()
        self.path = self._scratch / "stage"
        """The stage. Read runs from here, and write the report here."""
        self._previous = manifest_or_guess(root)
        self._has_previous_results = bool(_stored_runs(root) or self._previous["complete"])
        self._manifest: dict[str, Any] = {}
        self._is_reopened = False
        self._repeated: list[str] = []

    @classmethod
    @contextmanager
    def claim(
        cls, root: Path, say: Callable[[str], None] = lambda _: None, overwrite: bool = False
    ) -> Iterator[Self]:
        """Create or reopen the folder, waiting while another command holds it.

        With `overwrite`, no copy is kept of a file that the user changed.
        """
        try:
            _refuse_foreign(root)
            root.mkdir(parents=True, exist_ok=True)
            lock = (root / _LOCK).open("a")
        except OSError as error:
            raise InputError(f"Cannot write results to {root}: {error.strerror}.") from None
        with lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                say(f"Waiting for another pqv2x that is writing to {root}.")
                fcntl.flock(lock, fcntl.LOCK_EX)
            folder = cls(root, say, overwrite)
            shutil.rmtree(root / _SCRATCH, ignore_errors=True)
            folder.path.mkdir(parents=True)
            try:
                yield folder
            except BaseException:
                with suppress(OSError):  # as on a full disk; the first error says more
                    folder._close(interrupted=True)
                raise
            else:
                folder._close(interrupted=False)
            finally:
                shutil.rmtree(root / _SCRATCH, ignore_errors=True)

    @property
    def destination(self) -> Path:
        """Where the stage goes if the command ends now."""
        is_kept_apart = self._manifest["failed"] and not self._is_in_place
        return self.root / layout.UNFINISHED if is_kept_apart else self.root

    def begin(self, runs: Sequence[str], description: Mapping[str, Any]) -> None:
        """Stage an experiment of these runs. A search calls this again as its list grows."""
        status = {"complete": False, "notes": [], "failed": {}, "runs": list(runs)}
        self._write_manifest(layout.HEADER | dict(description) | status)
        if self._is_staged(self._previous):
            link_all(_existing(self.root, layout.SIGNATURES), self.path)
        if self._is_in_place:
            self._install()

    def reopen(self) -> list[RunRecord]:
        """Stage the folder's own experiment, for a new report. Returns its finished runs."""
        records = finished_records(self.root)
        for run in {record.map: record.run for record in records}.values():
            load_map(self.root, run)  # so that an error names the user's file, and not our link
        link_all(_run_files(self.root) | _existing(self.root, layout.SIGNATURES), self.path)
        self._is_reopened = True
        self._write_manifest(self._previous)
        return records if self._previous["complete"] else self.publish(self._previous["failed"])

    def has_run(self, run: str) -> bool:
        """Whether the run is stored and intact. If so, it is staged."""
        home = layout.run_folder(self.root, run)
        if not home.exists():
            return False
        if damage := _damage(whole_record, self.root, run):
            self._say(f"{damage} Performing that run again.")
            return False
        link_all(files_in(home), layout.run_folder(self.path, run))
        return True

    def ensure_map(self, name: str, draw: Callable[[], StoredMap]) -> None:
        stored, staged = (layout.map_file(folder, name) for folder in (self.root, self.path))
        if staged.exists():
            return
        if damage := _damage(read_map, stored):
            if stored.exists():
                self._say(f"{damage} Drawing it again.")
            stored.parent.mkdir(exist_ok=True)
            with replacing(stored) as draft:
                write_map(draft, name, draw())
            for folder in self._sharing(staged):
                link_all({stored.name: stored}, folder / layout.MAPS)
        link_all({stored.name: stored}, staged.parent)

    def draft(self, run: str) -> Path:
        """Where a run writes until it is stored."""
        return self._scratch / run

    def store(self, record: RunRecord) -> None:
        """Move a run's draft, with its tables closed, into place."""
        run, draft = record.run, self.draft(record.run)
        record = msgspec.convert(without_paths(msgspec.to_builtins(record)), RunRecord)
        encoded = msgspec.json.encode(with_checksums(record, draft))
        (draft / layout.RECORD).write_bytes(msgspec.json.format(encoded))
        for path in files_in(draft, but=(layout.SIMULATOR,)).values():
            sync(path)
        staged, stored = (layout.run_folder(folder, run) for folder in (self.path, self.root))
        _move(draft, staged)
        if stored.exists() and _damage(whole_record, self.root, run):
            # The damage may be the user's work, such as comments added to a capture.
            _move(stored, kept := _unused(self.root / layout.DAMAGED))
            self._say(f"The damaged copy of run {run} is now in {kept}.")
            for folder in self._sharing(staged):
                if _damage(whole_record, folder, run):
                    self._copy_run(run, folder)
        if stored.exists():
            self._repeated.append(run)  # replaced only if the command succeeds
        else:
            self._copy_run(run, self.root)

    def discard(self, run: str) -> None:
        """Drop a failed run's partial tables, and keep its simulators' logs in failed/."""
        logs = self.draft(run) / layout.SIMULATOR
        remove_paths(logs)
        link_all(files_in(logs), self.path / layout.FAILED / run / layout.SIMULATOR)
        shutil.rmtree(self.draft(run), ignore_errors=True)

    def publish(self, failed: Mapping[str, Mapping[str, Any]]) -> list[RunRecord]:
        """Stage runs.csv, the joined tables and the final manifest.

        `failed` gives each failed run's `label`, `error` and `settings`.
        """
        if failed != self._manifest.get("failed"):
            self._write_manifest(self._manifest | {"failed": dict(failed)})
        records = finished_records(self.path)
        with replacing(self.path / layout.RUNS_CSV) as draft:
            write_runs_csv(draft, records)
        for table in TABLES:
            self._join(table, records)
        notes = list(dict.fromkeys(note for record in records for note in record.notes))
        complete = len(records) == len(self._manifest["runs"])
        self._write_manifest(self._manifest | {"complete": complete, "notes": notes})
        return records

    def _join(self, table: str, records: Sequence[RunRecord]) -> None:
        parts = [
            table_path(self.path, each.run, table) for each in records if table in each.table_bytes
        ]
        if records and not parts:
            return
        with replacing(layout.table_file(self.path, table)) as draft:
            if len(parts) == 1:
                shutil.copyfile(parts[0], draft)
            else:
                parquet.join(draft, table, parts)

    def _write_manifest(self, manifest: Mapping[str, Any]) -> None:
        with replacing(self.path / layout.MANIFEST) as draft:
            draft.write_text(json.dumps(without_paths(manifest), indent=2) + "\n")
        self._manifest = dict(manifest)

    def _is_staged(self, manifest: Mapping[str, Any]) -> bool:
        return manifest.get(layout.EXPERIMENT_ID) == self._manifest.get(layout.EXPERIMENT_ID)

    @property
    def _is_in_place(self) -> bool:
        """Whether the stage replaces no result, and so is installed however the command ends."""
        is_resumed = self._is_staged(self._previous) and not self._previous["complete"]
        # A search lists its runs round by round, so its repeat at first has fewer than were stored.
        has_ended = (self.path / layout.RUNS_CSV).exists()
        has_caught_up = has_ended or set(self._previous["runs"]) <= set(self._manifest["runs"])
        return (is_resumed and has_caught_up) or not self._has_previous_results

    def _close(self, interrupted: bool) -> None:
        if not self._manifest:
            return
        unfinished, failed = self.root / layout.UNFINISHED, self._manifest["failed"]
        if self._is_in_place or not (interrupted or failed):
            self._install()
            if (unfinished / _LEDGER).exists() and not self._is_reopened:
                self._retire(unfinished)
        elif failed or (_stored_runs(self.path) and not self._is_staged(self._previous)):
            if unfinished.exists():
                self._retire(unfinished)
            Ledger(self.path / _LEDGER).add(files_in(self.path, but=_NOT_SUMMARIES))
            self.path.rename(unfinished)
            self._say(f"{self.root} keeps its results. This experiment's are in {unfinished}.")

    def _install(self) -> None:
        """Replace the folder's summaries by the stage's. What that would lose goes to earlier/."""
        ledger, staged = Ledger(self.root / _LEDGER), files_in(self.path, but=_NOT_SUMMARIES)
        if self._is_reopened and self._previous["complete"]:
            del staged[layout.MANIFEST]
        is_installed = self._is_staged(manifest_or_guess(self.root))
        runs_csv = staged.get(layout.RUNS_CSV)
        is_new = not is_installed or bool(runs_csv and not ledger.lists(layout.RUNS_CSV, runs_csv))
        old = _existing(self.root, *ledger.names(), *layout.summaries(self.root), *staged)
        rewritten = {Path(name).parts[0] for name in staged}
        outgoing = [name for name in old if is_new or Path(name).parts[0] in rewritten]
        if is_new and not self._is_in_place:
            self._say(f"The experiment that {self.root} held is now in {self._archive(old)}.")
        elif not self._overwrite and (
            changed := [name for name in outgoing if ledger.would_lose(name, staged.get(name))]
        ):
            kept = self._archive(old)
            self._say(f"{changed[0]} is not as this pqv2x wrote it, so it is kept in {kept}.")
        ledger.add(staged, forget_others=is_new)  # the last step that a full disk can stop
        for name in outgoing:
            if name != layout.MANIFEST:
                _remove(self.root, name)
        for run in self._repeated:
            self._copy_run(run, self.root)
        self._repeated.clear()
        # The manifest goes first: an interruption then leaves no table under another's name.
        link_all(dict(sorted(staged.items(), key=lambda it: it[0] != layout.MANIFEST)), self.root)

    def _archive(self, summaries: Mapping[str, Path]) -> Path:
        draft, target = self._scratch / "archive", _unused(self.root / layout.EARLIER)
        link_all({**summaries, **_run_files(self.root), **_existing(self.root, _LEDGER)}, draft)
        _move(draft, target)
        return target

    def _retire(self, unfinished: Path) -> None:
        """Delete unfinished/, unless it has another experiment's results or the user's files."""
        ledger = Ledger(unfinished / _LEDGER)
        is_other = _stored_runs(unfinished) and not self._is_staged(manifest_or_guess(unfinished))
        is_changed = any(map(ledger.would_lose, files_in(unfinished, but=_NOT_SUMMARIES)))
        has_more = not all((self.root / name).exists() for name in _run_files(unfinished))
        if is_other or is_changed or has_more:
            _move(unfinished, kept := _unused(self.root / layout.EARLIER))
            self._say(f"What {unfinished} held is now in {kept}.")
        else:
            unfinished.rename(self._scratch / "retired")

    def _copy_run(self, run: str, folder: Path) -> None:
        """Put the staged run in `folder`. Files that the user added to an older copy stay."""
        draft, home = self.draft(run), layout.run_folder(folder, run)
        link_all(files_in(home) | files_in(layout.run_folder(self.path, run)), draft)
        if home.exists():
            home.rename(self._scratch / os.urandom(4).hex())
        _move(draft, home)

    def _sharing(self, staged: Path) -> list[Path]:
        """The other experiments that link to this run or map, and so share any damage to it."""
        folders = [*self.root.glob(f"{layout.EARLIER}/*"), self.root / layout.UNFINISHED]
        return [folder for folder in folders if (folder / staged.relative_to(self.path)).exists()]


def _stored_runs(folder: Path) -> list[Path]:
    """The folders of those of its experiment's runs that have finished."""
    manifest = manifest_or_guess(folder)
    runs = set(manifest["runs"]) - set(manifest["failed"])
    return [home for home in folder.glob(f"{layout.RUNS}/*") if home.name in runs]


def _run_files(folder: Path) -> dict[str, Path]:
    homes = (*_stored_runs(folder), folder / layout.MAPS)
    return {str(p.relative_to(folder)): p for home in homes for p in files_in(home).values()}


def _existing(folder: Path, *names: str) -> dict[str, Path]:
    return {name: folder / name for name in sorted(names) if (folder / name).is_file()}


def _unused(parent: Path) -> Path:
    """The next numbered folder. A higher number is always a later one."""
    taken = [int(entry.name) for entry in parent.glob("*") if entry.name.isdecimal()]
    return parent / f"{max(taken, default=0) + 1:03}"


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(exist_ok=True)
    source.rename(target)


def _remove(folder: Path, name: str) -> None:
    """Remove a file, and the folders that this leaves empty."""
    (folder / name).unlink()
    with suppress(OSError):
        for parent in Path(name).parents[:-1]:
            (folder / parent).rmdir()


def _refuse_foreign(path: Path) -> None:
    if path.exists() and not all(entry.name.startswith(".pqv2x-") for entry in path.iterdir()):
        try:
            with suppress(LostManifestError):
                stored_manifest(path)
        except InputError as error:
            raise InputError(f"{error} Nothing was changed. Choose another --out.") from None


def _damage(read: Callable[..., object], *arguments: object) -> DamageError | None:
    try:
        read(*arguments)
    except DamageError as error:
        return error
    return None
