"""The commands that read a result folder: `report` and `export`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from pqv2x.errors import RunError
from pqv2x.experiment.terminal import printable

_SPREADSHEET_ROWS = 2**20


def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A result folder of `pqv2x run`.")],
    one_column: Annotated[
        bool, typer.Option("--one-column", help="Also draw each figure 3.4 inches wide.")
    ] = False,
) -> None:
    """Write a result folder's report again. It needs nothing but the folder."""
    from pqv2x.results import ResultFolder, read_manifest

    read_manifest(folder)

    from pqv2x.cli.summary import print_summary
    from pqv2x.report import write_report

    def on_wait() -> None:
        print("Waiting for the pqv2x that is writing to this folder.", file=sys.stderr)

    try:
        with ResultFolder.claim(folder, on_wait) as claimed:
            manifest = read_manifest(folder)
            if not manifest["complete"]:
                finished = len(claimed.publish(manifest["failed"]))
                print(f"Only {finished} of {len(manifest['runs'])} runs finished.", file=sys.stderr)
            print_summary(folder, write_report(folder, one_column=one_column))
    except OSError as error:
        raise RunError(f"Cannot write the report: {error}.") from None


def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A result folder of `pqv2x run`.")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where to write. By default, DIR/csv.")
    ] = None,
) -> None:
    """Write every table of a result folder as CSV, for R and spreadsheets."""
    from pqv2x.results.export import export as write_tables

    try:
        for path, rows in write_tables(folder, out or folder / "csv"):
            too_long = ", more than a spreadsheet opens" if rows >= _SPREADSHEET_ROWS else ""
            print(f"{printable(str(path))}: {rows:,} row{'' if rows == 1 else 's'}{too_long}")
    except OSError as error:
        raise RunError(f"Cannot write the tables: {error}.") from None
