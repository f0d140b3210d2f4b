"""Performs the runs of a plan that its result folder lacks."""

import os
import shutil
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from pqv2x import papers, traffic
from pqv2x.engines import engine_versions
from pqv2x.errors import InputError, RunError
from pqv2x.experiment.checks import settings_in_effect
from pqv2x.experiment.perform import Failed, Finished, Outcomes, Progress, Task, perform
from pqv2x.experiment.plan import Job, Plan, hashed_id
from pqv2x.experiment.provenance import versions
from pqv2x.experiment.reuse import copy_from_sibling, kept_traffic, traffic_name
from pqv2x.experiment.terminal import ProgressDisplay, count, say
from pqv2x.experiment.window import lengthened
from pqv2x.protocols import PROTOCOLS
from pqv2x.results import layout
from pqv2x.results.folder import ResultFolder
from pqv2x.results.maps import StoredMap
from pqv2x.results.paths import portable_names
from pqv2x.results.record import RunRecord

MAX_JOBS = 1024
# With less than this free, a simulator's own error is taken to mean a full disk.
_FULL_DISK_BYTES = 2**16

Executor = Callable[[Sequence[Task], Progress], Outcomes]


@dataclass(frozen=True)
class SweepOptions:
    out: str | os.PathLike[str] | None = None
    jobs: int | None = None
    scheduler: str | None = None
    gui: bool = False
    service: str | None = None
    report: bool = True
    progress: bool = True
    force: bool = False


@dataclass(frozen=True)
class SweepResult:
    folder: Path
    """Where the results are: the folder that was asked for, or after a failure its unfinished/."""
    records: list[RunRecord]
    failures: dict[str, dict[str, Any]]

    def raise_failures(self, is_kept: bool = True) -> None:
        if not self.failures:
            return
        first = next(iter(self.failures.values()))
        total = count(len(self.records) + len(self.failures), "run")
        advice = (
            f"{self.folder / layout.MANIFEST} lists each. Repeating the command retries only those"
            if is_kept
            else "nothing was kept. Add --out DIR to keep each one's error and logs"
        )
        raise RunError(
            f"{len(self.failures):,} of {total} failed, and {advice}. "
            f"The first ({first['label']}): {first['error']}"
        )


@dataclass(frozen=True)
class OpenSweep:
    """A claimed folder, and the means to perform runs into it."""

    folder: ResultFolder
    execute: Executor
    options: SweepOptions
    experiment_id: str
    is_search: bool
    kept_traffic: Path | None
    """The user's traffic cache, if this command reuses what others have simulated."""
    replay_seed: int
    """The runs of this seed record a replay."""

    def begin(self, plan: Plan, **more: object) -> None:
        """Stage the plan as the folder's next experiment. `more` goes into its manifest."""
        described = _description(plan) | {layout.EXPERIMENT_ID: self.experiment_id} | more
        self.folder.begin([job.run for job in plan.jobs], described)

    def perform(self, plan: Plan) -> dict[str, dict[str, Any]]:
        """Perform the runs that are not stored, and return those that failed."""
        folder, options, missing = self.folder, self.options, []
        copied: Counter[str] = Counter()
        for job in plan.jobs:
            if not (options.gui or options.force) and folder.has_run(job.run):
                _ensure_map(folder, job)
            elif self.kept_traffic and (sibling := copy_from_sibling(folder, job.run)):
                _ensure_map(folder, job)
                copied[sibling] += 1
            else:
                missing.append(job)
        if options.progress:
            say(_announcement(plan, missing, copied))
        shared = self._traffic_caches(missing)
        tasks = [
            Task(
                job,
                folder.draft(job.run),
                options.gui,
                options.service,
                shared.get(job.run),
                records_replay=job.settings.seed == self.replay_seed,
            )
            for job in missing
        ]
        # Longest first, so that no core waits at the end for one large run.
        tasks.sort(key=lambda it: -it.job.duration_s * (it.job.settings.traffic.vehicles or 1))
        failures = {}
        with (
            ProgressDisplay(missing, options.progress) as display,
            closing(self.execute(tasks, display.advance)) as outcomes,
        ):
            for (job, *_), outcome in outcomes:
                failed = _store(folder, job, outcome) if isinstance(outcome, Finished) else outcome
                if failed:
                    failures[job.run] = _discard(folder, job, failed)
                    if options.progress and len(plan.jobs) > 1:
                        say(f"Failed ({job.label}): {failed.error}")
                display.end(job, failed=failed is not None)
        return {job.run: failures[job.run] for job in missing if job.run in failures}

    def finish(self, failures: dict[str, dict[str, Any]]) -> SweepResult:
        """Stage the tables and the report. They are installed when `open_sweep`'s block ends."""
        records = self.folder.publish(failures)
        if self.options.report:
            write_report(self.folder.path)
        elif self.is_search:
            write_analysis(self.folder.path)
        return SweepResult(self.folder.destination, records, failures)

    def _traffic_caches(self, jobs: Sequence[Job]) -> dict[str, Path]:
        """Where each run that may share its traffic with another keeps it."""
        root = self.kept_traffic or self.folder.draft("traffic")
        worthwhile = (job for job in jobs if self.kept_traffic or traffic.has_run_up(job.settings))
        names = {job.run: traffic_name(job) for job in worthwhile}
        uses = Counter(names.values())
        return {
            run: root / name
            for run, name in names.items()
            if name and (self.is_search or uses[name] > 1)
        }


def sweep(plan: Plan, options: SweepOptions) -> SweepResult:
    with open_sweep(plan, options) as opened:
        opened.begin(plan)
        failures = opened.perform(plan)
        if plan.experiment.paper == papers.ZKS_PQC:
            from pqv2x.papers.zks_tables import measure_missing

            announce = say if options.progress else lambda _: None
            measure_missing(opened.folder.path, versions(), options.force, announce)
        return opened.finish(failures)


@contextmanager
def open_sweep(
    plan: Plan, options: SweepOptions, search: object = None, *, reuses: bool = False
) -> Iterator[OpenSweep]:
    """Check the options against `plan`, claim the folder, and get ready to perform runs.

    For a search, `plan` has its first runs, and `search` all else that decides the later ones.
    One that `reuses` takes runs from the folders beside its own, and keeps SUMO's traffic.
    """
    _check(plan, options)
    for warning in dict.fromkeys(str(each) for job in plan.jobs for each in job.warnings):
        say(f"Warning: {warning}")
    runs = [job.run for job in plan.jobs]
    experiment_id = hashed_id("e", plan.experiment.name, plan.experiment.paper, runs, repr(search))
    default = Path("results", plan.experiment.name)
    out = default if options.out is None else Path(options.out).expanduser()
    single = len(runs) == 1 and search is None
    try:
        with (
            kept_traffic() if reuses and not options.force else nullcontext() as kept,
            _executor(options, single) as execute,
            ResultFolder.claim(out, say) as folder,
        ):
            is_search, first_seed = search is not None, plan.jobs[0].settings.seed
            yield OpenSweep(folder, execute, options, experiment_id, is_search, kept, first_seed)
    except OSError as error:
        raise _writing_stopped(out, str(error)) from None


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
    if only_embedded and (options.gui or options.service):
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
        from pqv2x.experiment.pool import Pool

        with closing(Pool(options.jobs)) as workers:
            yield workers.run


def _run_here(tasks: Sequence[Task], progress: Progress) -> Outcomes:
    return ((task, perform(task, partial(progress, task.job))) for task in tasks)


def _announcement(plan: Plan, missing: Sequence[Job], copied: Counter[str]) -> str:
    head = f"{plan.experiment.name}: {count(len(plan.jobs), 'run')}"
    if stored := len(plan.jobs) - len(missing) - copied.total():
        head += f", {stored:,} already stored"
    head += "".join(f", {runs:,} copied from {sibling}" for sibling, runs in copied.items())
    simulated_s = sum(job.duration_s for job in missing)
    return f"{head}; {simulated_s:,.10g} s to simulate." if missing else f"{head}."


def _description(plan: Plan) -> dict[str, Any]:
    files = {*plan.files, *(file for job in plan.jobs for file in job.input_files)}
    names = portable_names(str(file.path) for file in files)
    profiles = {job.stored_settings["device.profile"]: job.profile for job in plan.jobs}
    for job in plan.jobs:
        own = job.class_profiles.items()
        profiles |= {plan.experiment.file_names.get(name, name): each for name, each in own}
    code = versions()
    for name in sorted({job.settings.engine for job in plan.jobs}):
        code = code | engine_versions(name)
    return {
        "experiment": plan.experiment.name,
        "paper": plan.experiment.paper,
        "title": plan.experiment.title,
        "case_names": {job.run: job.case_name for job in plan.jobs if job.case_name},
        "versions": code,
        "inputs": {names[str(file.path)]: file.sha256 for file in sorted(files)},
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


def write_report(folder: Path, one_column: bool = False) -> Path:
    from pqv2x.analysis import analyse  # pandas and matplotlib are slow to import
    from pqv2x.report.page import write_page

    analysis = analyse(folder)
    return write_page(analysis, papers.of(analysis), one_column)


def write_analysis(folder: Path) -> None:
    from pqv2x.analysis import analyse
    from pqv2x.report.files import write_results

    write_results(analyse(folder))


def _ensure_map(folder: ResultFolder, job: Job) -> None:
    folder.ensure_map(job.map_name, lambda: StoredMap(*traffic.road_map(job.settings)))


def _store(folder: ResultFolder, job: Job, finished: Finished) -> Failed | None:
    try:
        for file in job.input_files:
            if not file.is_unchanged():
                raise RunError(f"{file.path} changed during the sweep.")
        _ensure_map(folder, job)
        used = lengthened(job.settings, float(finished.summary["warmup_added"] or 0))
        settings = replace(job, settings=used).stored_settings | settings_in_effect(used)
        folder.store(RunRecord(job.run, settings, *finished, job.map_name))
    except Exception as error:
        return Failed.by(error)
    return None


def _discard(folder: ResultFolder, job: Job, failed: Failed) -> dict[str, Any]:
    """Returns what the manifest says of the failed run."""
    if failed.out_of_space or shutil.disk_usage(folder.path).free < _FULL_DISK_BYTES:
        raise _writing_stopped(folder.root, "the disk is full")
    with suppress(OSError):
        folder.discard(job.run)
    cause = {"error": failed.error, "traceback": failed.traceback}
    return {"label": job.label, **cause, "settings": job.stored_settings}


def _writing_stopped(folder: Path, cause: str) -> RunError:
    return RunError(
        f"Stopped writing to {folder}: {cause}. Finished runs are kept, and repeating the command "
        "runs the rest."
    )
