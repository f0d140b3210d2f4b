"""The commands that perform experiments: `run`, `capacity` and `attack`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from pqv2x.experiment.search import DEFAULT_MAX_SEEDS, DEFAULT_WIDTH
from pqv2x.garbage import uncollected_imports

if TYPE_CHECKING:
    from pqv2x.experiment.matrix import Matrix

Assignments = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Set a key. A list, as in seed=1,2,3, sweeps it."),
]
Engine = Annotated[
    str | None, Option(metavar="embedded|veins|inet", help="What carries the frames.")
]
Out = Annotated[
    Path | None, Option(metavar="DIR", help="The result folder. [default: results/NAME]")
]
Jobs = Annotated[int | None, Option(metavar="N", help="Runs at a time. [default: one a core]")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
]
Plugins = Annotated[
    list[Path] | None,
    Option("--plugin", metavar="FILE", help="Load a Python file of your own plugins."),
]
Service = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="A running `pqv2x serve` for the OMNeT++ engines."),
]
Sensitivity = Annotated[
    bool,
    Option(
        "--sensitivity",
        help="Repeat it with each estimated cost halved and doubled, and on other channels.",
    ),
]
NoReport = Annotated[bool, Option("--no-report", help="Write no report.html.")]
Force = Annotated[bool, Option("--force", help="Perform stored runs again, and replace them.")]


def run(
    experiment: Annotated[
        str,
        Argument(
            metavar="[EXPERIMENT]",
            help="A .toml file, a .sumocfg, or a preset such as paper, rural, urban or highway.",
        ),
    ] = "paper",
    assignments: Assignments = None,
    engine: Engine = None,
    gui: Annotated[bool, Option("--gui", help="Watch a single run in a window.")] = False,
    out: Out = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    plugins: Plugins = None,
    service: Service = None,
    no_report: NoReport = False,
    force: Force = False,
) -> None:
    """Run an experiment and write its report. Runs that are already stored are not repeated."""
    from pqv2x.service import private

    if engine in ("veins", "inet") and not (service or plugins or scheduler):
        private.start_spare()
    with uncollected_imports():
        from pqv2x.experiment.sources import open_experiment

    chosen = open_experiment(experiment).with_settings(overrides_from(assignments, engine))

    # After reading the input, so that a slip in it is reported at once.
    with uncollected_imports():
        from pqv2x.cli.summary import print_plain_summary, print_summary
        from pqv2x.experiment.plan import make_plan
        from pqv2x.experiment.sweep import SweepOptions, sweep

    options = SweepOptions(out, jobs, scheduler, gui, service, not no_report, force=force)
    plan = make_plan(chosen, plugins or ())
    if len(plan.jobs) > 1:  # workers start their own
        private.end_spares()
    result = sweep(plan, options)
    if result.records and options.report:
        print_summary(result.folder)
    elif result.records:
        print_plain_summary(result.folder, result.records, plan.swept)
    result.raise_failures()


def capacity(
    experiment: Annotated[
        str,
        Argument(
            metavar="[EXPERIMENT]",
            help="A .toml file, a .sumocfg, or a preset such as highway or ranking.",
        ),
    ] = "highway",
    over: Annotated[
        str | None,
        Option(
            metavar="KEY",
            help="The numeric key to search, such as device.speed. "
            "[default: traffic.vehicles, or traffic.scale in your own scenario]",
        ),
    ] = None,
    sensitivity: Sensitivity = False,
    width: Annotated[
        float,
        Option(metavar="SHARE", help="The widest 95% interval, as a share of the capacity."),
    ] = DEFAULT_WIDTH,
    max_seeds: Annotated[
        int, Option(metavar="N", help="The most seeds at one value.")
    ] = DEFAULT_MAX_SEEDS,
    assignments: Assignments = None,
    engine: Engine = None,
    out: Out = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    plugins: Plugins = None,
    service: Service = None,
    no_report: NoReport = False,
    force: Force = False,
) -> None:
    """Search for each scheme's capacity, and write a report. Stored runs are not repeated."""
    from pqv2x.experiment.sources import open_experiment

    chosen = open_experiment(experiment).with_settings(overrides_from(assignments, engine))

    from pqv2x.cli.summary import print_summary
    from pqv2x.experiment.search.rounds import SearchOptions, search
    from pqv2x.experiment.sweep import SweepOptions

    options = SearchOptions(over, sensitivity, width, max_seeds)
    sweep_options = SweepOptions(out, jobs, scheduler, False, service, not no_report, force=force)
    result = search(chosen, plugins or (), options, sweep_options)
    if result.records:
        print_summary(result.folder, has_page=not no_report)
    result.raise_failures()


def attack(
    scheme: Annotated[str, Argument(metavar="SCHEME", help="A built-in scheme, or a plugin's.")],
    assignments: Assignments = None,
    plugins: Plugins = None,
    engine: Engine = None,
    jobs: Jobs = None,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="Keep the runs, and a report, in this result folder."),
    ] = None,
) -> None:
    """Run every simulated attacker against a scheme. Exits with 1 unless its claim stands up."""
    from tempfile import TemporaryDirectory

    from pqv2x.cli.attack_table import print_trials
    from pqv2x.experiment.attack import plan_attacks, trials
    from pqv2x.experiment.sweep import SweepOptions, sweep

    overrides = overrides_from(assignments, engine)
    plan = plan_attacks(scheme, overrides, plugins or ())
    with TemporaryDirectory() as scratch:
        result = sweep(plan, SweepOptions(out or scratch, jobs, report=out is not None))
        result.raise_failures(is_kept=out is not None)
    found = trials(plan, result.records, overrides)
    print_trials(found)
    if any(trial.fault for trial in found):
        raise Exit(1)


def overrides_from(assignments: list[str] | None, engine: str | None) -> "Matrix":
    from pqv2x.experiment.matrix import from_assignments

    return from_assignments([*(assignments or ()), *([f"engine={engine}"] if engine else ())])
