"""The commands that read a result folder: `report` and `export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pqv2x.errors import RunError
from pqv2x.experiment.terminal import count, printable, say

_SPREADSHEET_ROWS = 2**20

Folder = Annotated[Path, Argument(metavar="DIR", help="A result folder of `pqv2x run`.")]
Force = Annotated[bool, Option("--force", help="Overwrite files that you wrote or changed.")]


def report(
    folder: Folder,
    one_column: Annotated[
        bool, Option("--one-column", help="Also draw each figure 3.4 inches wide.")
    ] = False,
    force: Force = False,
) -> None:
    """Write a result folder's report again. It needs nothing but the folder."""
    from pqv2x.results.folder import ResultFolder
    from pqv2x.results.integrity import read_manifest

    planned = len(read_manifest(folder := folder.expanduser())["runs"])

    from pqv2x.cli.summary import print_summary
    from pqv2x.experiment.sweep import write_report

    try:
        with ResultFolder.claim(folder, say, overwrite=force) as claimed:
            if (finished := len(claimed.reopen())) < planned:
                say(f"Only {finished} of {planned} runs finished.")
            write_report(claimed.path, one_column=one_column)
    except OSError as error:
        raise RunError(f"Cannot write the report: {error}.") from None
    print_summary(folder)


def export(
    folder: Folder,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Where to write. By default, DIR/csv.")
    ] = None,
    force: Force = False,
) -> None:
    """Write every table of a result folder as CSV, for R and spreadsheets."""
    from pqv2x.results import layout, reading

    folder = folder.expanduser()
    try:
        written = reading.export(folder, out.expanduser() if out else folder / layout.CSV, force)
    except OSError as error:
        raise RunError(f"Cannot write the tables: {error}.") from None
    for path, rows in written.items():
        too_long = ", more than a spreadsheet opens" if rows >= _SPREADSHEET_ROWS else ""
        print(printable(f"{path}: {count(rows, 'row')}{too_long}"))
