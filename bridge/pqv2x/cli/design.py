"""`pqv2x design`."""

from typing import Annotated

from typer import Argument, Option

from pqv2x.cli import sweeps
from pqv2x.experiment.design import DEFAULT_SEEDS


def command(
    experiment: Annotated[
        str,
        Argument(metavar="[EXPERIMENT]", help="europe, us, a .toml file or a .sumocfg."),
    ] = "europe",
    standard_only: Annotated[
        bool,
        Option("--standard-only", help="Only a standard or selected signature on every message."),
    ] = False,
    legacy: Annotated[bool, Option("--legacy", help="Only what today's cars verify.")] = False,
    seeds: Annotated[
        int, Option(metavar="N", help="Measure the winners on this many fresh seeds.")
    ] = DEFAULT_SEEDS,
    assignments: Annotated[
        list[str] | None,
        Option(
            "--set",
            metavar="KEY=VALUE",
            help="Set a key. For a design's key, a list gives the values to choose from.",
        ),
    ] = None,
    baseline: Annotated[
        list[str] | None,
        Option(metavar="KEY=VALUE", help="Change today's ECDSA, from which the search starts."),
    ] = None,
    engine: sweeps.Engine = None,
    out: sweeps.Out = None,
    jobs: sweeps.Jobs = None,
    scheduler: sweeps.Scheduler = None,
    plugins: sweeps.Plugins = None,
    service: sweeps.Service = None,
    no_report: sweeps.NoReport = False,
    force: sweeps.Force = False,
) -> None:
    """Search for a deployment's best quantum-safe design. Stored runs are not repeated."""
    from pqv2x.experiment.matrix import from_assignments
    from pqv2x.experiment.sources import open_experiment

    chosen = open_experiment(experiment).with_settings(sweeps.overrides_from(assignments, engine))
    todays = from_assignments(baseline or (), option="--baseline")

    from pqv2x.cli.summary import print_summary
    from pqv2x.experiment.design.command import DesignOptions, design
    from pqv2x.experiment.sweep import SweepOptions

    options = DesignOptions(standard_only, legacy, seeds, todays)
    sweep_options = SweepOptions(out, jobs, scheduler, False, service, not no_report, force=force)
    result = design(chosen, plugins or (), options, sweep_options)
    if result.records:
        print_summary(result.folder, has_page=not no_report)
    result.raise_failures()
