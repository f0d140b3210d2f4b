"""Performs the runs of a plan that its result folder lacks."""

import shutil
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from pqv2x import traffic
from pqv2x.engines import engine_versions
from pqv2x.errors import InputError, RunError
from pqv2x.experiment.checks import settings_in_effect
from pqv2x.experiment.perform import Failed, Finished, Listener, Outcome, Task, perform
from pqv2x.experiment.plan import Job, Plan
from pqv2x.experiment.provenance import versions
from pqv2x.experiment.terminal import ProgressDisplay, count, say
from pqv2x.protocols import PROTOCOLS
from pqv2x.results import ResultFolder, RunRecord, StoredMap, dotted, layout, signatures

MAX_JOBS = 1024
# With less than this free, a simulator's own error is taken to mean a full disk.
_FULL_DISK_BYTES = 2**16

Executor = Callable[[Sequence[Task], Listener], None]


@dataclass(frozen=True)
class SweepOptions:
    jobs: int | None = None
    scheduler: str | None = None
    gui: bool = False
    service_address: str | None = None
    report: bool = True
    progress: bool = True
    force: bool = False


@dataclass(frozen=True)
class SweepResult:
    records: list[RunRecord]
    failures: dict[str, dict[str, Any]]
    report: Path | None

    def raise_failures(self, folder: Path) -> None:
        if self.failures:
            first = next(iter(self.failures.values()))
            total = len(self.records) + len(self.failures)
            raise RunError(
                f"{len(self.failures):,} of {count(total, 'run')} failed, and "
                f"{folder / layout.MANIFEST} lists each. Repeating the command retries only "
                f"those. The first ({first['label']}): {first['error']}"
            )


@dataclass(frozen=True)
class OpenSweep:
    """A claimed folder, and the means to perform runs into it."""

    out: Path
    folder: ResultFolder
    execute: Executor
    options: SweepOptions
    more_to_come: bool

    def begin(self, plan: Plan, **more: object) -> None:
        """Make the plan the folder's experiment. `more` goes into its manifest."""
        self.folder.begin([job.run for job in plan.jobs], _description(plan) | more)

    def perform(self, plan: Plan) -> dict[str, dict[str, Any]]:
        """Perform the runs that are not stored, and return those that failed."""
        return _run_missing(plan, self)

    def finish(self, failures: dict[str, dict[str, Any]]) -> SweepResult:
        records = self.folder.publish(failures)
        return SweepResult(records, failures, _report(self.out) if self.options.report else None)


def sweep(plan: Plan, out: Path, options: SweepOptions) -> SweepResult:
    with open_sweep(plan, out, options) as opened:
        opened.begin(plan)
        failures = opened.perform(plan)
        if plan.experiment.name == signatures.PRESET:
            from pqv2x.experiment.signature_tables import measure_missing

            measure_missing(opened.folder, options.force, options.progress)
        return opened.finish(failures)


@contextmanager
def open_sweep(
    plan: Plan, out: Path, options: SweepOptions, more_to_come: bool = False
) -> Iterator[OpenSweep]:
    """Check the options against `plan`, claim the folder, and get ready to perform runs."""
    _check(plan, options)
    for warning in dict.fromkeys(str(each) for job in plan.jobs for each in job.warnings):
        say(f"Warning: {warning}")
    waiting = partial(say, f"Waiting for another pqv2x that is writing to {out}.")
    single = len(plan.jobs) == 1 and not more_to_come
    try:
        with _executor(options, single) as execute, ResultFolder.claim(out, waiting) as folder:
            yield OpenSweep(out, folder, execute, options, more_to_come)
    except OSError as error:
        raise writing_stopped(out, str(error)) from None


def _check(plan: Plan, options: SweepOptions) -> None:
    if options.jobs is not None and not 1 <= options.jobs <= MAX_JOBS:
        raise InputError(f"--jobs must be between 1 and {MAX_JOBS}, not {options.jobs}.")
    if options.scheduler and (options.gui or options.jobs):
        other = "--gui" if options.gui else "--jobs"
        raise InputError(f"{other} is for runs on this machine, so it cannot go with --scheduler.")
    if options.gui and len(plan.jobs) > 1:
        raise InputError(
            f"--gui shows one run, and this experiment has {len(plan.jobs)}. Name an experiment "
            "such as 'rural', or give each swept key one value."
        )
    only_embedded = not any(job.settings.abilities.in_omnetpp for job in plan.jobs)
    if only_embedded and (options.gui or options.service_address):
        option = "--gui" if options.gui else "--service"
        raise InputError(
            f"{option} needs --engine veins or inet. The embedded engine has no window and no "
            "service; its report replays a run on the map."
        )


@contextmanager
def _executor(options: SweepOptions, single: bool) -> Iterator[Executor]:
    if options.scheduler:
        from pqv2x.experiment import cluster

        with cluster.connect(options.scheduler) as client:
            yield partial(cluster.run_on_cluster, client)
    elif single:
        yield _run_here
    else:
        from pqv2x.experiment import pool

        with pool.Pool(options.jobs or pool.available_cores()) as workers:
            yield workers.run


def _run_here(tasks: Sequence[Task], listener: Listener) -> None:
    for task in tasks:
        listener.ended(task.job, perform(task, partial(listener.advanced, task.job)))


def _run_missing(plan: Plan, opened: OpenSweep) -> dict[str, dict[str, Any]]:
    folder, options = opened.folder, opened.options
    missing = plan.jobs if options.gui or options.force else missing_jobs(plan, folder)
    if options.progress:
        say(_announcement(plan, missing))
    recordings = _recordings(missing, folder, opened.more_to_come)
    tasks = [
        Task(
            job,
            folder.draft(job.run),
            options.gui,
            options.service_address,
            recordings.get(job.run),
        )
        for job in missing
    ]
    # Longest first, so that no core waits at the end for one large run.
    tasks.sort(key=lambda task: -task.job.duration_s * (task.job.settings.traffic.vehicles or 1))
    with ProgressDisplay(missing, options.progress) as display:
        writer = ResultWriter(
            folder, display, announce_failures=options.progress and len(plan.jobs) > 1
        )
        opened.execute(tasks, writer)
    return {job.run: writer.failures[job.run] for job in missing if job.run in writer.failures}


def _recordings(jobs: Sequence[Job], folder: ResultFolder, more_to_come: bool) -> dict[str, Path]:
    """Where each run that may share its traffic with another keeps it, until the sweep ends."""
    names = {job.run: traffic.cache_key(job.settings) for job in jobs}
    uses = Counter(names.values())
    return {
        run: folder.draft("traffic") / name
        for run, name in names.items()
        if name and (more_to_come or uses[name] > 1)
    }


def _announcement(plan: Plan, missing: Sequence[Job]) -> str:
    head = f"{plan.experiment.name}: {count(len(plan.jobs), 'run')}"
    if stored := len(plan.jobs) - len(missing):
        head += f", {stored:,} already stored"
    simulated_s = sum(job.duration_s for job in missing)
    return f"{head}; {simulated_s:,.10g} s to simulate." if missing else f"{head}."


def _description(plan: Plan) -> dict[str, Any]:
    files = {file for job in plan.jobs for file in job.input_files}
    profiles = {job.settings.device.profile: job.profile for job in plan.jobs}
    inputs = {str(file.path): file.sha256 for file in sorted(files)}
    code = versions()
    for name in sorted({job.settings.engine for job in plan.jobs}):
        code = code | engine_versions(name)
    return {
        "experiment": plan.experiment.name,
        "versions": code,
        "inputs": plan.experiment.files | inputs | plan.profile_files,
        "profiles": {
            name: profile.model_dump(mode="json", exclude_defaults=True)
            for name, profile in profiles.items()
        },
        "backends": sorted({job.settings.security.backend for job in plan.jobs}),
        "swept": plan.swept,
        "plugin_columns": {
            column.name: column.meaning
            for name in sorted({job.settings.protocol.name for job in plan.jobs})
            for column in PROTOCOLS.find(name).code.columns
        },
    }


def _report(folder: Path) -> Path:
    from pqv2x.report import write_report

    return write_report(folder)


def missing_jobs(plan: Plan, folder: ResultFolder) -> list[Job]:
    """The jobs without an intact run. Also redraws lost maps, which needs no run."""
    missing, stored_by_map = [], {}
    for job in plan.jobs:
        if folder.has_run(job.run, lambda damage: say(f"{damage} Performing that run again.")):
            stored_by_map[job.map_name] = job
        else:
            missing.append(job)
    for name, job in stored_by_map.items():
        if not (path := layout.map_file(folder.path, name)).exists():
            say(f"{path} is missing. Drawing it again.")
        _ensure_map(folder, job)
    return missing


def _ensure_map(folder: ResultFolder, job: Job) -> None:
    if not folder.has_map(job.map_name, lambda damage: say(f"{damage} Drawing it again.")):
        roads = traffic.road_map(job.settings)
        folder.store_map(job.map_name, StoredMap(roads.roads, roads.buildings, roads.bounds))


class ResultWriter:
    """Stores or discards each run as it ends."""

    def __init__(
        self, folder: ResultFolder, display: ProgressDisplay, announce_failures: bool
    ) -> None:
        self.failures: dict[str, dict[str, Any]] = {}
        self._folder = folder
        self._display = display
        self._maps: set[str] = set()
        self._announce_failures = announce_failures

    def advanced(self, job: Job, simulated_s: float) -> None:
        self._display.advance(job, simulated_s)

    def ended(self, job: Job, outcome: Outcome) -> None:
        if isinstance(outcome, Finished):
            try:
                self._store(job, outcome)
            except Exception as error:
                outcome = Failed.by(error)
        if isinstance(outcome, Failed):
            self._fail(job, outcome)
        self._display.end(job, failed=isinstance(outcome, Failed))

    def _store(self, job: Job, finished: Finished) -> None:
        for file in job.input_files:
            if not file.is_unchanged():
                raise RunError(f"{file.path} changed during the sweep.")
        if job.map_name not in self._maps:
            _ensure_map(self._folder, job)
            self._maps.add(job.map_name)
        settings = dotted(job.settings) | settings_in_effect(job.settings)
        self._folder.store(RunRecord(job.run, settings, *finished, job.map_name))

    def _fail(self, job: Job, failed: Failed) -> None:
        if failed.out_of_space or shutil.disk_usage(self._folder.path).free < _FULL_DISK_BYTES:
            raise writing_stopped(self._folder.path, "the disk is full")
        with suppress(OSError):
            self._folder.discard(job.run)
        self.failures[job.run] = {
            "label": job.label,
            "error": failed.error,
            "traceback": failed.traceback,
            "settings": dotted(job.settings),
        }
        if self._announce_failures:
            say(f"Failed ({job.label}): {failed.error}")


def writing_stopped(folder: Path, cause: str) -> RunError:
    return RunError(
        f"Stopped writing to {folder}: {cause}. Finished runs are kept, and repeating the command "
        "runs the rest."
    )
