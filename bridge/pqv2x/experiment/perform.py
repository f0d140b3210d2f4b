"""One run, in this process."""

import errno
import shutil
import sys
import traceback
from collections.abc import Callable, Generator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pqv2x import traffic
from pqv2x.engines import EngineOptions, engine
from pqv2x.errors import InputError, RunError
from pqv2x.experiment.plan import Job
from pqv2x.experiment.window import lengthened
from pqv2x.garbage import seldom_collected
from pqv2x.measure.notices import notice, notice_columns, read_notices
from pqv2x.plugins import load_plugin, place_in_plugin
from pqv2x.results import layout
from pqv2x.results.parquet import ParquetSink
from pqv2x.results.paths import remove_paths
from pqv2x.settings.run import resolved
from pqv2x.settings.stations import VerdictSettings
from pqv2x.tables import Summary


class Task(NamedTuple):
    job: Job
    folder: Path
    """Where the run writes its tables and its simulators' files."""
    gui: bool = False
    service_address: str | None = None
    traffic_cache: Path | None = None
    """Where SUMO's traffic is cached, if other runs have the same."""
    records_replay: bool = False
    """Unless `output.replay` says otherwise."""


class Finished(NamedTuple):
    summary: Summary
    obstacles: int
    notes: list[str]


class Failed(NamedTuple):
    error: str
    out_of_space: bool = False
    traceback: str = ""
    """Only for a fault in code, ours or a plugin's."""

    @classmethod
    def by(cls, error: BaseException) -> "Failed":
        if isinstance(error, InputError | RunError):
            return cls(f"{error}{place_in_plugin(error)}")
        if isinstance(error, OSError):
            return cls(str(error), error.errno in (errno.ENOSPC, errno.EDQUOT))
        frames = traceback.extract_tb(error.__traceback__)
        place = f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames else ""
        trace = "".join(traceback.format_exception(error))
        place = place_in_plugin(error) or place
        return cls(f"{type(error).__name__}: {error}{place}", traceback=trace)


Outcome = Finished | Failed
Progress = Callable[[Job, float], None]
"""Is told how many seconds a run has simulated. It can stop the runs by raising."""
Outcomes = Generator[tuple[Task, Outcome], None, None]
"""Each run as it ends. Closing this stops the others."""


def perform(task: Task, progress: Callable[[float], None]) -> Outcome:
    try:
        with seldom_collected():
            return _simulate_until_steady(task, progress)
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # a Rust panic or a plugin's sys.exit is no Exception
        return Failed.by(error)


def _simulate_until_steady(task: Task, progress: Callable[[float], None]) -> Finished:
    """Repeat an unsteady run with each longer warm-up that its job allows, and keep the last."""
    finished, added_s = _simulate(task, progress), 0.0
    lengthenings_s = () if task.gui else task.job.lengthenings_s
    for longer_s in filter(None, lengthenings_s):
        if finished.summary["steady"] is not False:
            break
        shutil.rmtree(task.folder)
        added_s, cache = longer_s, task.traffic_cache
        job = replace(task.job, settings=lengthened(task.job.settings, added_s))
        cache = cache and cache.with_name(f"{cache.name}+{added_s:g}")
        again = task._replace(job=job, traffic_cache=cache)
        finished = _simulate(again, _slowed(progress, task.job.duration_s / job.duration_s))
    notices = read_notices(finished.summary["notices"])
    if lengthenings_s and not _is_conclusive(finished.summary, task.job.settings.verdict):
        notices.append(notice("never-settled", added=added_s))
    elif added_s:
        notices.append(notice("warmup-lengthened", added=added_s))
    summary = finished.summary | notice_columns(notices) | {"warmup_added": added_s}
    return finished._replace(summary=summary)


def _is_conclusive(summary: Summary, verdict: VerdictSettings) -> bool:
    """Whether it is steady, or misses the target already with a backlog that still grows."""
    is_growing = any(each.code == "backlogs-growing" for each in read_notices(summary["notices"]))
    share = summary["tracked_share" if verdict.measure == "tracked" else "verified_pdr"]
    is_lost = is_growing and float(share or 0) < resolved(verdict.target)
    return is_lost or summary["steady"] is not False


def _slowed(progress: Callable[[float], None], factor: float) -> Callable[[float], None]:
    """Progress is shown against the planned duration. Times before 0 are SUMO's run-up."""
    return lambda simulated_s: progress(simulated_s * factor if simulated_s > 0 else simulated_s)


def _simulate(task: Task, progress: Callable[[float], None]) -> Finished:
    settings = task.job.portable_settings
    if settings.output.replay is None and task.records_replay:
        output = settings.output.model_copy(update={"replay": True})
        settings = settings.model_copy(update={"output": output})
    folders = map(str, task.job.plugins.import_folders)
    sys.path[:0] = [folder for folder in folders if folder not in sys.path]
    plugins = tuple(plugin.path for plugin in task.job.plugins.files)
    for plugin in plugins:
        load_plugin(plugin)
    options = EngineOptions(task.folder / layout.SIMULATOR, task.gui, task.service_address, plugins)
    options.work_folder.mkdir(parents=True, exist_ok=True)
    scenario = traffic.prepare(settings, options.work_folder, task.traffic_cache)
    with ParquetSink(task.folder, task.job.run) as sink:
        summary = engine(settings.engine).run(
            settings, task.job.profile, scenario, sink, progress, options
        )
    remove_paths(options.work_folder)
    summary = with_setup_notices(summary, task.job, scenario)
    obstacles = len(scenario.buildings) if settings.radio.buildings else 0
    return Finished(summary, obstacles, list(map(str, scenario.notes)))


def with_setup_notices(summary: Summary, job: Job, scenario: traffic.Scenario) -> Summary:
    """The engine's summary, with the notices on the run's settings and scenario too."""
    own = read_notices(summary["notices"])
    return summary | notice_columns([*job.warnings, *scenario.warnings, *own, *scenario.notes])
