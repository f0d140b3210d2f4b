"""The summary that ends a run in the terminal. Names go in as `Text`, so none is read as markup."""

from collections.abc import Iterator, Sequence

import pandas as pd
from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from pqv2x.report import forgeries, measures, sensitivity, wording
from pqv2x.report.answer import answer
from pqv2x.report.capacity import capacities
from pqv2x.report.caveats import UNKNOWN_STEADINESS, caveats, missing_runs, unsteady_verdicts
from pqv2x.report.chapters import own_columns
from pqv2x.report.measures import counted, listed, number
from pqv2x.report.naming import MODELLED_NOTE, PROTOCOL_TITLES, file_names, without_controls
from pqv2x.report.study import Study

MAX_ROWS = 32
MAX_WARNINGS = 3
MAX_NOTES = 8
_MAX_ROWS_FOR_ALL_DEVICES = 16

_COLUMNS = {
    "awareness": {
        "Bytes": measures.MESSAGE_BYTES,
        "Busy %": measures.CBR,
        "Received %": measures.PDR,
        "Verified %": measures.VERIFIED,
        "Q-safe %": measures.CONFIRMED,
        "Latency ms": measures.LATENCY,
    },
    "alert": {
        "Bytes": measures.MESSAGE_BYTES,
        "Airtime ms": measures.AIRTIME,
        "Median ms": measures.MEDIAN_LATENCY,
        "Mean ms": measures.LATENCY,
        "Accepted": measures.ALERTS_ACCEPTED,
        "Lane changes": measures.LANE_CHANGES,
    },
    "key-exchange": {
        "Bytes": measures.MESSAGE_BYTES,
        "Median ms": measures.MEDIAN_LATENCY,
        "Mean ms": measures.LATENCY,
        "Collisions %": measures.COLLISIONS,
        "Handshakes": measures.HANDSHAKES,
        "Possible": measures.HANDSHAKES_POSSIBLE,
    },
}

Row = tuple[str, Sequence[str]]  # its conditions, and its cells


def summary(whole: Study) -> Table:
    study = whole.as_given()
    table = Table.grid()
    table.add_column(overflow="fold")
    if not study.runs.empty:
        verdicts = capacities(study)
        for protocol in study.protocols:
            own = verdicts if protocol == "awareness" else pd.DataFrame()
            for part in _protocol(study.of_protocol(protocol), protocol, own):
                table.add_row(part)
            table.add_row("")
        if sentences := sensitivity.conclusions(
            sensitivity.comparisons(sensitivity.verdicts(whole))
        ):
            for part in _sentences("Sensitivity", sentences):
                table.add_row(part)
        # After the tables, where it is still on the screen when the command ends.
        question, answered, *_ = answer(study, verdicts)
        table.add_row(_text(question, "bold"))
        table.add_row(Padding(_text(" ".join(answered)), (0, 0, 1, 2)))
        table.add_row(Text("Security", "bold"))
        table.add_row(_security(study))
        if forged := forgeries.alarm(study.runs, study.configurations):
            table.add_row(_text(forged, "bold red"))
        for line in _footnotes(study):
            table.add_row(_text(line))
    if missing := missing_runs(study):
        table.add_row(Text(missing, "bold red"))
    return table


def _sentences(title: str, sentences: Sequence[tuple[str, str]]) -> Iterator[RenderableType]:
    yield _text(title, "bold")
    for subject, text in sentences:
        yield _text(subject, "cyan")
        yield Padding(_text(text), (0, 0, 0, 2))
    yield ""


def _protocol(study: Study, protocol: str, verdicts: pd.DataFrame) -> Iterator[RenderableType]:
    if protocol == "awareness" and study.has_density_sweep:
        yield Text(f"Capacity: {wording.question(verdicts)}", "bold")
        headings = ["Scheme", wording.heading(verdicts), "Gave out first", "Quantum-safe"]
        yield from _grouped(headings, list(_capacity_rows(verdicts)), numeric=False)
        yield from map(Text, wording.marks_explained(verdicts))
        yield from map(_text, _notes(verdicts)[:MAX_NOTES])
    else:
        columns = dict(_COLUMNS[protocol])
        if (study.configurations["attack.kind"] != "none").any():
            del columns["Bytes"]
            columns["Forged"] = measures.FORGERIES
        if protocol == "awareness" and study.can_be_throttled:
            del columns["Received %"]
            columns["CAM Hz"] = measures.MESSAGE_RATE
        columns |= {each.column: each for each in own_columns.measures(study)}
        seeds = sorted(set(study.configurations["seeds"]))
        basis = "one seed" if seeds == [1] else f"means over {_seed_range(seeds)} seeds"
        yield Text(f"{PROTOCOL_TITLES[protocol]}: {basis}", "bold")
        devices = file_names(study.configurations["device.profile"])
        first, *others = devices.unique()
        shown = study.where(devices == first) if len(devices) > _MAX_ROWS_FOR_ALL_DEVICES else study
        rows = list(_mean_rows(shown, list(columns.values())))
        yield from _grouped(["Scheme", *columns], rows, numeric=True)
        if len(rows) < len(devices):
            yield _text(f"The report also has {listed(others)}.", "dim")
    if alarm := unsteady_verdicts(verdicts):
        yield _text(alarm, "bold red")


def _notes(verdicts: pd.DataFrame) -> list[str]:
    noted = verdicts[verdicts["note"] != ""].groupby("note", sort=False)["scheme"].unique()
    return [f"{listed(list(schemes), 4)}: {note}" for note, schemes in noted.items()]


def _seed_range(seeds: Sequence[int]) -> str:
    return str(seeds[0]) if len(seeds) == 1 else f"{seeds[0]} to {seeds[-1]}"


def _capacity_rows(verdicts: pd.DataFrame) -> Iterator[Row]:
    for verified, confirmed in wording.ranked(verdicts):
        capacity = wording.capacity_with_interval(verified) or verified["status"]
        if rate := wording.message_rate(verified):
            capacity += f" at {rate}"
        cells = [capacity, verified["gave_out_first"], wording.capacity(confirmed)]
        yield verified["conditions"], [verified["scheme"], *cells]


def _mean_rows(study: Study, shown: Sequence[measures.Measure]) -> Iterator[Row]:
    means = study.runs.groupby("configuration")[[measure.column for measure in shown]].mean()
    for conditions, rows in study.configurations.join(means).groupby("conditions", sort=False):
        for row in rows.to_dict("records"):
            crowd = row["protocol_family"] == "awareness"
            heading = f"{conditions}, {number(row['density'])} vehicles" if crowd else conditions
            cells = [number(row[measure.column] * measure.unit.scale) for measure in shown]
            yield str(heading), [row["scheme"], *cells]


def _grouped(headings: list[str], rows: list[Row], numeric: bool) -> Iterator[RenderableType]:
    """A table for each set of conditions, all with the same column widths."""
    shown = rows[:MAX_ROWS]
    # Over numbers, a heading may wrap between its words.
    least = [max(heading.split(), key=len) if numeric else heading for heading in headings]
    columns = zip(least, *(cells for _, cells in shown), strict=True)
    widths = [max(len(cell) for cell in column) for column in columns]
    widths[0] = min(widths[0], max(20, 80 - sum(width + 2 for width in widths[1:]) - 2))

    def table(lines: Sequence[Sequence[str]], style: str = "") -> Table:
        grid = Table(box=None, show_header=False, padding=(0, 0, 0, 2))
        for index, width in enumerate(widths):
            right = numeric and index > 0
            grid.add_column(width=width, justify="right" if right else "left", overflow="fold")
        for cells in lines:
            grid.add_row(*(_text(cell, style) for cell in cells))
        return grid

    yield table([headings], "dim")
    for conditions in dict.fromkeys(heading for heading, _ in shown):
        yield _text(conditions, "cyan")
        yield table([cells for heading, cells in shown if heading == conditions])
    if len(rows) > len(shown):
        yield Text(f"The report has {counted(len(rows) - len(shown), 'more row')}.", "dim")


def _security(study: Study) -> Table:
    table = Table(box=None, show_header=False, padding=(0, 0, 0, 2))
    table.add_column(max_width=32, overflow="fold")
    table.add_column(overflow="fold")
    for label, rows in study.configurations.groupby("security_label", sort=False):
        table.add_row(_text(listed(list(rows["scheme"].unique()), 4)), _text(str(label)))
    return table


def _footnotes(study: Study) -> Iterator[str]:
    configurations, runs = study.configurations, study.runs
    if configurations["modelled"].any():
        yield MODELLED_NOTE
    estimated = runs[runs["estimated_costs"].fillna("") != ""]
    if not estimated.empty:
        yield f"Some costs on {listed(list(estimated['device.profile'].unique()))} are estimated."
    found = caveats(study)
    yield from (caveat.text for caveat in found if caveat.kind == "No effect")
    if study.has_density_sweep and any(caveat.kind == UNKNOWN_STEADINESS for caveat in found):
        yield "Some runs do not say whether they were steady."
    warnings = [caveat for caveat in found if caveat.kind == "Warning"]
    for _, text, applies_to in warnings[:MAX_WARNINGS]:
        yield f"Warning: {text}" + (f" ({applies_to})" if len(runs) > 1 else "")
    if len(warnings) > MAX_WARNINGS:
        yield "The report has more warnings."


def _text(words: str, style: str = "") -> Text:
    return Text(without_controls(words), style)
