"""`pqv2x migrate`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pqv2x.cli import sweeps
from pqv2x.errors import InputError
from pqv2x.experiment.migrate import DEFAULT_FIRST_YEAR, DEFAULT_MAX_SEEDS, DEFAULT_YEARS


def command(
    experiment: Annotated[
        str,
        Argument(metavar="[EXPERIMENT]", help="europe, us, a .toml file or a .sumocfg."),
    ] = "europe",
    strategies: Annotated[
        Path | None,
        Option(metavar="FILE", help="Your own [[strategy]] tables, in place of the default ones."),
    ] = None,
    survival: Annotated[
        str | None,
        Option(
            metavar="CURVE",
            help="How long cars last: europe, eastern-europe, us, a mean life in years, or a CSV "
            "file of age and the share that survives. [default: the deployment's]",
        ),
    ] = None,
    years: Annotated[int, Option(metavar="N", help="Years after the first sale.")] = DEFAULT_YEARS,
    first_year: Annotated[
        int, Option(metavar="YEAR", help="When the first new car is sold.")
    ] = DEFAULT_FIRST_YEAR,
    seeds: Annotated[
        int | None, Option(metavar="N", help="Use exactly this many paired seeds.")
    ] = None,
    max_seeds: Annotated[
        int | None,
        Option(metavar="N", help=f"Add seeds up to this many. [default: {DEFAULT_MAX_SEEDS}]"),
    ] = None,
    budget_only: Annotated[
        bool,
        Option("--budget-only", help="Print what each scheme costs off the air, and run nothing."),
    ] = False,
    assignments: sweeps.Assignments = None,
    engine: sweeps.Engine = None,
    out: sweeps.Out = None,
    jobs: sweeps.Jobs = None,
    scheduler: sweeps.Scheduler = None,
    plugins: sweeps.Plugins = None,
    service: sweeps.Service = None,
    no_report: sweeps.NoReport = False,
    force: sweeps.Force = False,
) -> None:
    """Follow a fleet as it goes post-quantum, and set each year against today."""
    from pqv2x.experiment.sources import open_experiment

    chosen = open_experiment(experiment).with_settings(sweeps.overrides_from(assignments, engine))

    from pqv2x.cli.summary import print_budgets, print_summary
    from pqv2x.experiment.migrate.command import MigrateOptions, budgets, migrate
    from pqv2x.experiment.sweep import SweepOptions

    options = MigrateOptions(strategies, survival, years, first_year, seeds, max_seeds)
    if budget_only:
        if out:
            raise InputError("--budget-only writes no folder, so it cannot go with --out.")
        print_budgets(budgets(chosen, plugins or (), options))
        return
    sweep_options = SweepOptions(out, jobs, scheduler, False, service, not no_report, force=force)
    result = migrate(chosen, plugins or (), options, sweep_options)
    if result.records:
        print_summary(result.folder, has_page=not no_report)
    result.raise_failures()
