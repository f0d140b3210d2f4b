"""The commands `run`, `compare`, `design` and `capacity` from Python, and `pqv2x.simulate`."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from pqv2x.errors import InputError
from pqv2x.experiment import stepping
from pqv2x.experiment.design import DEFAULT_SEEDS
from pqv2x.experiment.matrix import from_table
from pqv2x.experiment.migrate import DEFAULT_FIRST_YEAR, DEFAULT_YEARS
from pqv2x.experiment.plan import make_plan
from pqv2x.experiment.search import DEFAULT_MAX_SEEDS, DEFAULT_WIDTH
from pqv2x.experiment.sources import Experiment, open_experiment
from pqv2x.experiment.sweep import SweepOptions, sweep
from pqv2x.toml_file import Document

AnyPath = str | os.PathLike[str]


def run(
    experiment: AnyPath = "paper",
    settings: Mapping[str, object] | None = None,
    *,
    engine: str | None = None,
    out: AnyPath | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    plugins: Iterable[AnyPath] = (),
    gui: bool = False,
    service: str | None = None,
    report: bool = True,
    progress: bool = True,
    force: bool = False,
) -> Path:
    """Perform an experiment's missing runs, and return the result folder for `pqv2x.load`.

    `experiment` is a preset, a .toml file or a SUMO configuration. `settings` maps dotted keys to
    values, or to lists of them for a sweep. The other arguments are the command line's options.

    Raises InputError before any run starts, or RunError once every run that could finish is stored.
    """
    plan = make_plan(_chosen(experiment, settings, engine), _paths(plugins))
    result = sweep(plan, SweepOptions(out, jobs, scheduler, gui, service, report, progress, force))
    result.raise_failures()
    return result.folder


def compare(
    experiment: AnyPath = "europe",
    settings: Mapping[str, object] | None = None,
    *,
    seeds: int | None = None,
    max_seeds: int | None = None,
    sensitivity: bool = False,
    baseline: Mapping[str, object] | None = None,
    engine: str | None = None,
    out: AnyPath | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    plugins: Iterable[AnyPath] = (),
    service: str | None = None,
    report: bool = True,
    progress: bool = True,
    force: bool = False,
) -> Path:
    """Set each scheme against today's ECDSA, and return the result folder with comparison.csv.

    The arguments and errors are those of `run`, and the options of `pqv2x compare`.
    """
    from pqv2x.experiment.compare import command  # it imports pandas

    todays = from_table(baseline or {}, Document("baseline", {}, {}), (), Path())
    options = command.CompareOptions(seeds, max_seeds, sensitivity, todays)
    sweep_options = SweepOptions(out, jobs, scheduler, False, service, report, progress, force)
    chosen = _chosen(experiment, settings, engine)
    result = command.compare(chosen, _paths(plugins), options, sweep_options)
    result.raise_failures()
    return result.folder


def design(
    experiment: AnyPath = "europe",
    settings: Mapping[str, object] | None = None,
    *,
    standard_only: bool = False,
    legacy: bool = False,
    seeds: int = DEFAULT_SEEDS,
    baseline: Mapping[str, object] | None = None,
    engine: str | None = None,
    out: AnyPath | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    plugins: Iterable[AnyPath] = (),
    service: str | None = None,
    report: bool = True,
    progress: bool = True,
    force: bool = False,
) -> Path:
    """Search for the best design, and return the result folder with designs.csv and best.toml.

    The arguments and errors are those of `run`, and the options of `pqv2x design`.
    """
    from pqv2x.experiment.design import command  # it imports pandas

    todays = from_table(baseline or {}, Document("baseline", {}, {}), (), Path())
    options = command.DesignOptions(standard_only, legacy, seeds, todays)
    sweep_options = SweepOptions(out, jobs, scheduler, False, service, report, progress, force)
    chosen = _chosen(experiment, settings, engine)
    result = command.design(chosen, _paths(plugins), options, sweep_options)
    result.raise_failures()
    return result.folder


def migrate(
    experiment: AnyPath = "europe",
    settings: Mapping[str, object] | None = None,
    *,
    strategies: AnyPath | Sequence[Mapping[str, object]] | None = None,
    survival: AnyPath | float | None = None,
    years: int = DEFAULT_YEARS,
    first_year: int = DEFAULT_FIRST_YEAR,
    seeds: int | None = None,
    max_seeds: int | None = None,
    engine: str | None = None,
    out: AnyPath | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    plugins: Iterable[AnyPath] = (),
    service: str | None = None,
    report: bool = True,
    progress: bool = True,
    force: bool = False,
) -> Path:
    """Set each year of each strategy against today, and return the folder with timeline.csv.

    `strategies` is a file of `[[strategy]]` tables, or a mapping for each. The other arguments and
    the errors are those of `run`, and the options of `pqv2x migrate`.
    """
    from pqv2x.experiment.migrate import command  # it imports pandas

    options = command.MigrateOptions(strategies, survival, years, first_year, seeds, max_seeds)
    sweep_options = SweepOptions(out, jobs, scheduler, False, service, report, progress, force)
    chosen = _chosen(experiment, settings, engine)
    result = command.migrate(chosen, _paths(plugins), options, sweep_options)
    result.raise_failures()
    return result.folder


def capacity(
    experiment: AnyPath = "highway",
    settings: Mapping[str, object] | None = None,
    *,
    over: str | None = None,
    sensitivity: bool = False,
    width: float = DEFAULT_WIDTH,
    max_seeds: int = DEFAULT_MAX_SEEDS,
    engine: str | None = None,
    out: AnyPath | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    plugins: Iterable[AnyPath] = (),
    service: str | None = None,
    report: bool = True,
    progress: bool = True,
    force: bool = False,
) -> Path:
    """Search for each scheme's capacity, and return the result folder. It holds verdict.csv.

    The arguments and errors are those of `run`, and the options of `pqv2x capacity`.
    """
    from pqv2x.experiment.search.rounds import SearchOptions, search  # it imports pandas

    options = SearchOptions(over, sensitivity, width, max_seeds)
    sweep_options = SweepOptions(out, jobs, scheduler, False, service, report, progress, force)
    result = search(_chosen(experiment, settings, engine), _paths(plugins), options, sweep_options)
    result.raise_failures()
    return result.folder


def simulate(
    experiment: AnyPath,
    settings: Mapping[str, object] | None = None,
    *,
    plugins: Iterable[AnyPath] = (),
) -> AbstractContextManager[stepping.SteppedRun]:
    """One run at time 0, to step with `run_until` inside a `with` block."""
    jobs = make_plan(_chosen(experiment, settings, None), _paths(plugins)).jobs
    if len(jobs) > 1:
        raise InputError(
            f"simulate steps one run, and this experiment has {len(jobs)}. Give each swept key, "
            "`seed` included, one value."
        )
    return stepping.start(jobs[0])


def _chosen(
    experiment: AnyPath, settings: Mapping[str, object] | None, engine: str | None
) -> Experiment:
    given = {**(settings or {}), **({"engine": engine} if engine else {})}
    overrides = from_table(given, Document("settings", {}, {}), (), Path())
    return open_experiment(experiment).with_settings(overrides)


def _paths(plugins: Iterable[AnyPath]) -> list[Path]:
    files = [plugins] if isinstance(plugins, str | os.PathLike) else plugins
    return [Path(file) for file in files]
