"""`pqv2x compare`."""

from typing import Annotated

from typer import Argument, Option

from pqv2x.cli import sweeps
from pqv2x.experiment.compare import DEFAULT_MAX_SEEDS


def command(
    experiment: Annotated[
        str,
        Argument(metavar="[EXPERIMENT]", help="europe, us, a .toml file or a .sumocfg."),
    ] = "europe",
    seeds: Annotated[
        int | None,
        Option(metavar="N", help="Use exactly this many paired seeds, in every traffic state."),
    ] = None,
    max_seeds: Annotated[
        int | None,
        Option(metavar="N", help=f"Add seeds up to this many. [default: {DEFAULT_MAX_SEEDS}]"),
    ] = None,
    sensitivity: sweeps.Sensitivity = False,
    assignments: sweeps.Assignments = None,
    baseline: Annotated[
        list[str] | None,
        Option(metavar="KEY=VALUE", help="Change today's ECDSA, such as its protocol.rate."),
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
    """Say which schemes keep traffic as safe as today's ECDSA. Stored runs are not repeated."""
    from pqv2x.experiment.matrix import from_assignments
    from pqv2x.experiment.sources import open_experiment

    chosen = open_experiment(experiment).with_settings(sweeps.overrides_from(assignments, engine))
    todays = from_assignments(baseline or (), option="--baseline")

    from pqv2x.cli.summary import print_summary
    from pqv2x.experiment.compare.command import CompareOptions, compare
    from pqv2x.experiment.sweep import SweepOptions

    options = CompareOptions(seeds, max_seeds, sensitivity, todays)
    sweep_options = SweepOptions(out, jobs, scheduler, False, service, not no_report, force=force)
    result = compare(chosen, plugins or (), options, sweep_options)
    if result.records:
        print_summary(result.folder, has_page=not no_report)
    result.raise_failures()
