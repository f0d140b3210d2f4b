"""What one command leaves for the next: its runs, and SUMO's traffic.

A run's id covers its settings, inputs and code, so a run with the same id serves any command.
"""

import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec.structs import replace

from pqv2x import traffic
from pqv2x.engines.prefix import cache_folder
from pqv2x.errors import InputError
from pqv2x.experiment.plan import Job, hashed_id
from pqv2x.experiment.provenance import versions
from pqv2x.measure.notices import notice, notice_columns, read_notices
from pqv2x.results import layout
from pqv2x.results.files import files_in
from pqv2x.results.folder import ResultFolder
from pqv2x.results.integrity import DamageError, whole_record

TRAFFIC_CACHE_BYTES = 2**30
_REUSED = "run-reused"


def copy_from_sibling(folder: ResultFolder, run: str) -> str | None:
    """Store the run, if a result folder beside this one has it intact. Returns that one's name."""
    for home in sorted(folder.root.resolve().parent.glob(f"*/{layout.RUNS}/{run}")):
        sibling = home.parents[1]
        try:
            # Checksums find damage, and not forgery. In /tmp, anyone can make a folder.
            if any(path.stat().st_uid != os.getuid() for path in (sibling, home)):
                continue
            record = whole_record(sibling, run)
            # A copy and not a link, so that an edit in one folder cannot damage the other.
            shutil.copytree(home, folder.draft(run), ignore=shutil.ignore_patterns(layout.RECORD))
        except (DamageError, OSError):  # as when another command is replacing it
            shutil.rmtree(folder.draft(run), ignore_errors=True)
            continue
        notices = [each for each in read_notices(record.summary["notices"]) if each.code != _REUSED]
        name = os.fsencode(sibling.name).decode(errors="replace")
        summary = record.summary | notice_columns([*notices, notice(_REUSED, folder=name)])
        folder.store(replace(record, summary=summary))
        return name
    return None


@contextmanager
def kept_traffic() -> Iterator[Path]:
    """The user's traffic cache. The last command to leave it cuts it down to its limit."""
    root = cache_folder() / "traffic"
    try:
        root.mkdir(parents=True, exist_ok=True)
        lock = root.with_suffix(".lock").open("a")
    except OSError as error:
        raise InputError(
            f"Cannot keep SUMO's traffic in {root}: {error.strerror}. Set XDG_CACHE_HOME to a "
            "folder that you can write."
        ) from None
    with lock:
        fcntl.flock(lock, fcntl.LOCK_SH)
        try:
            yield root
        finally:
            with suppress(BlockingIOError):
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                _keep_latest(root)


def traffic_name(job: Job) -> str | None:
    """What the job's traffic is kept under. None if it cannot be cached."""
    # A file may change after it was hashed, and then change back. Its stamp shows that.
    files = [(file.sha256, file.stamp) for file in job.scenario_files]
    key = traffic.cache_key(job.settings)
    return key and hashed_id("t", key, files, versions())


def _keep_latest(root: Path) -> None:
    kept_bytes = 0
    for entry in sorted(root.iterdir(), key=lambda entry: -entry.stat().st_mtime_ns):
        kept_bytes += sum(path.stat().st_size for path in files_in(entry).values())
        if not entry.is_dir():  # the lock that its writer held
            entry.unlink()
        elif kept_bytes > TRAFFIC_CACHE_BYTES:
            # Renamed first, so that an interruption leaves no half of it under its name.
            shutil.rmtree(entry.rename(root / os.urandom(4).hex()))
