"""Runs on a Dask cluster. Inputs travel out and tables come back, so no disk is shared."""

import copy
import io
import logging
import os
import queue
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any
from uuid import uuid4

from pqv2x import traffic
from pqv2x.engines import engine_versions
from pqv2x.errors import InputError, RunError
from pqv2x.experiment.perform import Failed, Outcome, Outcomes, Progress, Task
from pqv2x.experiment.plan import Job
from pqv2x.experiment.pool import Pool
from pqv2x.experiment.provenance import InputFile, LoadedPlugins, versions
from pqv2x.experiment.terminal import say, throttled
from pqv2x.results import layout
from pqv2x.results.files import files_in
from pqv2x.results.paths import remove_paths, without_paths

CONNECT_TIMEOUT_S = 10
_PROGRESS_INTERVAL_S = 1
_LOST = "Lost the Dask scheduler. Finished runs are kept, and repeating the command runs the rest."
# These must match on every worker. Compiled code and Python's version may differ by platform.
_SHARED_VERSIONS = ("pqv2x", "source", "eclipse-sumo")
# The folder part of a path in an XML attribute, which may be a list.
_NAMED_FOLDER = re.compile(rb"""(?<=["',]) *([^"',<>=\n\0]+/)(?=[^"',<>/\n]+["',])""")


class PackedFile:
    """An input file on its way to a worker."""

    def __init__(self, path: Path, is_sumo_input: bool) -> None:
        content = path.read_bytes()
        named = set(_NAMED_FOLDER.findall(content)) if is_sumo_input else set()
        self._path = path
        self._compressed = zlib.compress(content, 1)
        # SUMO needs the folders that a file names, even those that hold only its outputs.
        self._folders = {
            name
            for name in named
            if os.path.isdir(path.parent / os.fsdecode(name))  # noqa: PTH112 (never raises)
        }

    def unpack(self, root: Path) -> None:
        """Write the file to its own path under `root`, and move its absolute paths there too."""

        def rooted(match: re.Match[bytes]) -> bytes:
            is_absolute = match[1].startswith(b"/") and match[1] in self._folders
            return bytes(root) + match[1] if is_absolute else match[0]

        for name in [b".", *self._folders]:
            folder = os.path.normpath(self._path.parent / os.fsdecode(name))
            _under(root, Path(folder)).mkdir(parents=True, exist_ok=True)
        content = zlib.decompress(self._compressed)
        if self._folders:
            content = _NAMED_FOLDER.sub(rooted, content)
        _under(root, self._path).write_bytes(content)


def _relocated(job: Job, files: Sequence[PackedFile], root: Path) -> Job:
    """The job, pointed at copies of its files under `root`."""
    for file in files:
        file.unpack(root)
    settings, scenario = job.settings, Path(job.settings.scenario)
    if scenario.is_absolute():
        settings = settings.model_copy(update={"scenario": str(_under(root, scenario))})
    plugins = LoadedPlugins(
        tuple(file._replace(path=_under(root, file.path)) for file in job.plugins.files),
        import_folders=tuple(_under(root, folder) for folder in job.plugins.import_folders),
    )
    return replace(job, settings=settings, plugins=plugins)


def _pack_folder(folder: Path) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", strict_timestamps=False) as archive:
        for name, path in files_in(folder).items():
            archive.write(path, name)
    return packed.getvalue()


def _under(root: Path, path: Path) -> Path:
    return root / path.relative_to(path.anchor)


@contextmanager
def connect(address: str) -> Iterator[Any]:
    try:
        import distributed
    except ImportError:
        raise InputError("--scheduler needs Dask: install pqv2x[cluster].") from None
    client_type: Any = distributed.Client
    try:
        client = client_type(address, timeout=CONNECT_TIMEOUT_S, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"--scheduler: no Dask scheduler at {address!r} ({error}).") from None
    try:
        yield client
    finally:
        # Closing a client that has lost its scheduler logs a traceback of no use to anyone.
        with distributed.utils.silence_logging_cmgr(logging.CRITICAL):
            client.close()


def run_on_cluster(client: Any, tasks: Sequence[Task], progress: Progress) -> Outcomes:
    if tasks and not client.nthreads():
        say("The scheduler has no workers yet. Waiting for some.")
    # Dask calls back on its own threads, but results are stored and shown on this one.
    inbox: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
    topic = f"pqv2x-{uuid4().hex}"
    client.subscribe_topic(topic, lambda event: inbox.put(tuple(event[1])))
    # Each file is a task's result, so that Dask sends it again if the worker that holds it dies.
    scenario_files = {file for task in tasks for file in task.job.scenario_files}
    packed = {
        file: client.submit(copy.copy, PackedFile(file.path, file in scenario_files), pure=False)
        for file in {file for task in tasks for file in task.job.input_files}
    }
    pending = {task.job.run: task for task in tasks}
    futures = {}
    for run, task in pending.items():
        files = [packed[file] for file in task.job.input_files]
        futures[run] = client.submit(
            _perform_remotely, _Request(task, versions(), topic), *files, key=f"{topic}-{run}"
        )
        futures[run].add_done_callback(lambda _, run=run: inbox.put((run, None)))
    while pending:
        try:
            run, simulated_s = inbox.get(timeout=_PROGRESS_INTERVAL_S)
        except queue.Empty:
            if client.status != "running":
                raise RunError(_LOST) from None
            continue
        if run in pending and simulated_s is not None:
            progress(pending[run].job, simulated_s)
        elif run in pending:
            task = pending.pop(run)
            yield task, _collect(client, futures.pop(run), task.folder)
    if any(task.traffic_cache for task in tasks):
        client.run(_drop_traffic_caches, topic, on_error="ignore")


def _collect(client: Any, future: Any, folder: Path) -> Outcome:
    try:
        reply: tuple[Outcome, bytes] = future.result()
    except Exception as error:
        if client.status != "running":
            raise RunError(_LOST) from None
        return Failed(f"Dask could not perform it: {type(error).__name__}: {error}")
    finally:
        future.release()
    # Unlike a tar archive, a zip archive cannot make links or write outside `folder`.
    with zipfile.ZipFile(io.BytesIO(reply[1])) as archive:
        archive.extractall(folder)
    return reply[0]


class _Request:
    """What a worker is sent. Dask would search a tuple or a dataclass for futures, and copy it."""

    def __init__(self, task: Task, client_versions: Mapping[str, str], topic: str) -> None:
        self.task = task
        self.versions = client_versions
        self.topic = topic


def _perform_remotely(request: _Request, *files: PackedFile) -> tuple[Outcome, bytes]:
    """The run's outcome, and its folder as a zip archive."""
    import distributed

    worker: Any = distributed.get_worker()
    key, task = worker.get_current_task(), request.task
    report = throttled(
        lambda now_s: worker.log_event(request.topic, (task.job.run, now_s)), _PROGRESS_INTERVAL_S
    )

    def relay(_: Job, simulated_s: float) -> None:
        own = worker.state.tasks.get(key)
        if own is None or own.state == "cancelled":  # Dask cannot stop a running task itself
            raise RunError("The client has gone.")
        report(simulated_s)

    _check_worker(request.versions, task.job)
    if cache := task.traffic_cache:  # Dask clears its own folder when the worker closes
        task = task._replace(traffic_cache=Path(worker.local_directory, request.topic, cache.name))
    with tempfile.TemporaryDirectory(prefix="pqv2x-", ignore_cleanup_errors=True) as root:
        job = _relocated(task.job, files, Path(root, "inputs"))
        task = task._replace(job=job, folder=Path(root, "run"))
        # In a process of its own: a Dask worker has many threads, and libsumo allows one run.
        with closing(Pool(1)) as pool:
            [(_, outcome)] = pool.run([task], relay)
        if isinstance(outcome, Failed):  # only this machine can recognise its own paths
            remove_paths(task.folder / layout.SIMULATOR)
            outcome = Failed(*without_paths(outcome))
        return outcome, _pack_folder(task.folder)


def _drop_traffic_caches(topic: str, dask_worker: Any) -> None:
    shutil.rmtree(Path(dask_worker.local_directory, topic), ignore_errors=True)


def _check_worker(client_versions: Mapping[str, str], job: Job) -> None:
    for name, wanted in client_versions.items():
        found = versions().get(name)
        if found != wanted and (name in _SHARED_VERSIONS or name.startswith("plugin")):
            raise RunError(
                f"this worker has {name} {found}, and the client has {wanted}. "
                "Install the same pqv2x on both."
            )
    engine_versions(job.settings.engine)  # finds OMNeT++, and Veins' `erlangen`
    # A worker runs its own copy of a built-in scenario, which must be the client's too.
    if job.settings.scenario in traffic.BUILT_IN:
        ours = [InputFile.read(path).sha256 for path in traffic.input_files(job.settings)]
        if ours != [file.sha256 for file in job.scenario_files]:
            raise RunError(f"this worker's {job.settings.scenario} is not the client's.")
