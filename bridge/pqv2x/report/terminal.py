"""The summary that ends a run in the terminal. Names go in as `Text`, so none is read as markup."""

from collections.abc import Iterable, Iterator, Sequence

from rich import box
from rich.console import Group, JustifyMethod, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from pqv2x.analysis import Analysis, measures
from pqv2x.analysis.comparison import grouped
from pqv2x.analysis.design import FoundDesigns
from pqv2x.analysis.migration import BudgetRecord
from pqv2x.analysis.naming import file_names, listed
from pqv2x.analysis.study import Study
from pqv2x.analysis.timeline import Migration
from pqv2x.analysis.today import AgainstToday
from pqv2x.report import wording
from pqv2x.report.answer import Paper, conclusions
from pqv2x.report.caveats import alarm, caveat, note
from pqv2x.report.design import answer as design_answer
from pqv2x.report.design import tables as design_tables
from pqv2x.report.exhibit import Finding, Grid
from pqv2x.report.migration import answer as migration_answer
from pqv2x.report.migration import lifecycle
from pqv2x.report.migration import tables as migration_tables
from pqv2x.report.today import answer as today
from pqv2x.report.today import tables
from pqv2x.report.today.names import blocks
from pqv2x.report.wording import counted, number

MAX_ROWS = 32
MAX_WARNINGS = 3
MAX_NOTES = 8
_MAX_BLOCKS = 6
_MAX_UNWRAPPED = 10
_NARROW_WIDTH = 80
_LONGEST_WHOLE_NAME = 20
_MAX_ROWS_FOR_ALL_DEVICES = 16

_COLUMNS = {
    "awareness": {
        "Bytes": measures.MESSAGE_BYTES,
        "Busy %": measures.CBR,
        "CAM Hz": measures.MESSAGE_RATE,
        "Verified %": measures.VERIFIED,
        "Conflicts warned %": measures.CONFLICTS_WARNED,
        "Tracked %": measures.TRACKED,
        "Q-safe %": measures.TRACKED_QUANTUM_SAFE,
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

Row = tuple[str, str, Sequence[str]]  # the id and the name of its conditions, and its cells


def summary(analysis: Analysis, paper: Paper | None = None) -> Group:
    """The main results, for a terminal of 80 columns or more."""
    parts: Iterable[RenderableType] = ()
    if analysis.designs and not analysis.study.runs.empty:
        parts = _best_designs(analysis, analysis.designs)
    elif analysis.migration and not analysis.study.runs.empty:
        parts = _over_the_years(analysis, analysis.migration)
    elif not analysis.study.runs.empty:
        found = analysis.today
        parts = _against_today(analysis, found) if found else _results(analysis, paper or Paper())
    return Group(*parts, *_alarm(analysis, "missing-runs"))


def _results(analysis: Analysis, paper: Paper) -> Iterator[RenderableType]:
    for protocol in analysis.study.protocols:
        part = analysis.study.of_protocol(protocol)
        yield from _capacities(analysis) if part.has_density_sweep else _means(part, protocol)
        if protocol == "awareness":
            yield from _alarm(analysis, "drifting")
        yield ""
    if found := conclusions(analysis):
        yield _text("Sensitivity", "bold")
        yield from _findings(found)
        yield ""
    # After the tables, where it is still on the screen when the command ends.
    question, sentences, _ = paper.answer(analysis)
    yield _text(question, "bold")
    yield Padding(_text(" ".join(sentences)), (0, 0, 1, 2), expand=False)
    if town := alarm(analysis, "buildings"):
        yield Group(_text(town), "")
    yield Group(_text("Security", "bold"), _security(analysis.study), *_alarm(analysis, "forged"))
    yield from map(_text, _footnotes(analysis))


def _against_today(analysis: Analysis, found: AgainstToday) -> Iterator[RenderableType]:
    if disagreement := today.disagreement(found):
        yield _text(disagreement, "bold red")
    yield from _alarm(analysis, "forged")
    yield _text(today.headline(found), "bold")
    yield from _findings(today.findings(found)[:MAX_ROWS])
    for block in list(blocks(found))[:_MAX_BLOCKS]:
        if block.conditions:
            yield Group("", _text(block.conditions, "bold"))
        yield Group("", _table(tables.overview(found, block), box.HORIZONTALS, show_lines=True), "")
        yield _text(tables.overview_key(found))
        yield Group("", *_under_their_names(tables.details(found, block)), "")
    designs = (
        Finding(name, f"{standing}. Other changes from today: {changes}" if changes else standing)
        for name, standing, changes in tables.designs_grid(found).rows
    )
    yield Group(*_findings(designs), "")
    if varied := today.sensitivity_findings(found):
        yield Group(_text("Sensitivity", "bold"), *_findings(varied), "")
    yield from map(_text, today.notes(found))
    yield from map(_text, _footnotes(analysis))


def _best_designs(analysis: Analysis, found: FoundDesigns) -> Iterator[RenderableType]:
    yield from _alarm(analysis, "forged")
    yield _text(design_answer.headline(found), "bold")
    yield from map(_text, design_answer.sentences(found))
    for best in found.of(0):
        yield Group("", _text(f"With {design_tables.conditions_of(found, best)}", "bold"))
        yield _table(
            design_tables.results(found, best.conditions), box.HORIZONTALS, show_lines=True
        )
    if found.measured:
        yield _text(design_tables.results_key(found))
        yield Group("", _table(design_tables.changes_grid(found)), "")
    yield from map(_text, design_answer.notes(found))
    yield from map(_text, _footnotes(analysis))


def _over_the_years(analysis: Analysis, found: Migration) -> Iterator[RenderableType]:
    yield from _alarm(analysis, "forged")
    yield _text(migration_answer.headline(found), "bold")
    yield from _findings(migration_answer.findings(found))
    for alike in grouped(found.timelines, migration_answer.traffic_name)[:_MAX_BLOCKS]:
        yield Group("", _text(migration_tables.years_title(alike), "bold"))
        yield _table(migration_tables.years_grid(found, alike))
    yield Group(_text(migration_tables.YEARS_KEY), "")
    yield Group(_table(migration_tables.strategies_grid(found)), "")
    yield from map(_text, migration_answer.notes(found))
    if in_use := [each for each in found.record.budgets if each.is_in_strategy]:
        yield Group("", budgets(in_use), "")
    yield from map(_text, _footnotes(analysis))


def budgets(records: Sequence[BudgetRecord]) -> Group:
    table, key = _table(lifecycle.budgets_grid(records)), lifecycle.budgets_key(records)
    return Group(
        _text(lifecycle.TITLE, "bold"), table, _text(key), _text(lifecycle.algorithms_note(records))
    )


def _findings(found: Iterable[Finding]) -> Iterator[RenderableType]:
    for subject, text in found:
        yield Group(_text(subject, "cyan"), Padding(_text(text), (0, 0, 0, 2), expand=False))


def _table(grid: Grid, rules: box.Box | None = None, show_lines: bool = False) -> Table:
    """A cell may have several lines."""

    table = Table(box=rules, show_lines=show_lines, show_edge=False, pad_edge=False)
    table.padding = 0, 0 if rules else 1, 0, 0
    for index, cells in enumerate(zip(grid.headings, *grid.rows, strict=True)):
        is_number = index >= len(grid.headings) - grid.numeric
        justify: JustifyMethod = "right" if is_number else "left"
        # Only columns of several words give way in a narrow terminal.
        is_kept = is_number or max(map(len, cells)) <= _MAX_UNWRAPPED
        table.add_column(_lines(cells[0]), justify=justify, no_wrap=is_kept, overflow="fold")
    for row in grid.rows:
        table.add_row(*map(_lines, row))
    return table


def _under_their_names(grid: Grid) -> Iterator[RenderableType]:
    """The first column becomes headings, which leaves the others the whole width."""
    rows: list[Row] = [(name, name, cells) for name, *cells in grid.rows]
    return _grouped(list(grid.headings[1:]), rows, grid.numeric)


def _alarm(analysis: Analysis, code: str) -> Iterator[Text]:
    if text := alarm(analysis, code):
        yield _text(text, "bold red")


def _capacities(analysis: Analysis) -> Iterator[RenderableType]:
    estimates = analysis.capacities
    rows: list[Row] = []
    for verified, confirmed in (pair for each in analysis.standings for pair in each.pairs):
        series, cause = verified.series, verified.gave_out_first or ""
        any_trust, quantum_safe = map(wording.over_its_pace, (verified, confirmed))
        cells = [series.scheme, any_trust, cause, quantum_safe]
        rows.append((series.conditions_id, series.conditions, cells))
    yield _text(f"Capacity: {wording.question(estimates)}", "bold")
    headings = ["Scheme", wording.heading(estimates[0]), "Gave out first", "Quantum-safe"]
    yield from _grouped(headings, rows)
    yield from map(_text, wording.marks_explained(estimates))
    noted = grouped((each for each in estimates if each.notices), lambda each: repr(each.notices))
    for alike in noted[:MAX_NOTES]:
        schemes = listed((each.series.scheme for each in alike), 4)
        yield _text(f"{schemes}: {note(alike[0], analysis.study)}")


def _means(study: Study, protocol: str) -> Iterator[RenderableType]:
    columns = _COLUMNS[protocol].copy()
    if not study.attacked().runs.empty:
        del columns["Bytes"]
        columns["Forged"] = measures.FORGERIES
    if protocol == "awareness":  # there is room for only one of these
        del columns[
            "Verified %" if study.is_tracked_among_buildings.any() else "Conflicts warned %"
        ]
    if protocol == "awareness" and study.judged.any_trust != measures.TRACKED:
        del columns["Tracked %"]
        columns["Q-safe %"] = study.judged.quantum_safe
    columns |= {each.column: each for each in study.plugin_measures}
    seeds = study.configurations["seeds"]
    basis = "one seed" if seeds.max() == 1 else f"means over {wording.span(seeds)} seeds"
    yield _text(f"{wording.PROTOCOL_TITLES[protocol]}: {basis}", "bold")
    devices = study.configurations["device.profile"]
    shown = study.means
    if len(devices) > _MAX_ROWS_FOR_ALL_DEVICES:
        shown = shown[devices == devices.iloc[0]]
    rows: list[Row] = []
    for _, alike in shown.groupby("conditions_id", sort=False):
        there = study.only(alike.index)
        for row in alike.to_dict("records"):
            crowd = f", {wording.level(there, row['density'])}" if protocol == "awareness" else ""
            cells = [number(row[each.column] * each.unit.scale) for each in columns.values()]
            place = f"{row['conditions_id']} {row['density'] if crowd else ''}"
            rows.append((place, row["conditions"] + crowd, [row["scheme"], *cells]))
    yield from _grouped(["Scheme", *columns], rows, len(columns))
    if len(rows) < len(devices):
        yield _text(f"The report also has {listed(file_names(devices).unique()[1:])}.", "dim")


def _grouped(headings: list[str], rows: list[Row], numeric: int = 0) -> Iterator[RenderableType]:
    """A table under each name, all with the same widths. The last `numeric` columns are numbers."""
    shown = rows[:MAX_ROWS]
    first_number = len(headings) - numeric
    widths = _widths(headings, [cells for _, _, cells in shown], first_number)
    gap = 2 if sum(widths) + 2 * len(widths) <= _NARROW_WIDTH else 1

    def table(lines: Sequence[Sequence[str]], style: str = "") -> Table:
        grid = Table(box=None, show_header=False, padding=(0, 0, 0, gap))
        for index, width in enumerate(widths):
            right = index >= first_number
            grid.add_column(width=width, justify="right" if right else "left", overflow="fold")
        for cells in lines:
            grid.add_row(_text(cells[0], style), *(_lines(cell, style) for cell in cells[1:]))
        return grid

    yield table([headings], "dim")
    for alike in grouped(shown, lambda row: row[0]):
        yield Group(_text(alike[0][1], "cyan"), table([cells for _, _, cells in alike]))
    if len(rows) > len(shown):
        yield Text(f"The report has {counted(len(rows) - len(shown), 'more row')}.", "dim")


def _widths(headings: list[str], rows: list[Sequence[str]], first_number: int) -> list[int]:
    """To fit a narrow terminal, the widest columns wrap between words. No number is cut."""
    # Over numbers, a heading always wraps.
    heads = [*headings[:first_number], *(h.replace(" ", "\n") for h in headings[first_number:])]
    columns = ["\n".join(cells) for cells in zip(heads, *rows, strict=True)]
    widths = [max(map(len, column.split("\n"))) for column in columns]
    least = [max(map(len, column.split())) for column in columns]
    least[0], least[first_number:] = min(least[0], _LONGEST_WHOLE_NAME), widths[first_number:]
    for _ in range(sum(width + 2 for width in widths) - _NARROW_WIDTH):
        if loose := [index for index, width in enumerate(widths) if width > least[index]]:
            widths[max(loose, key=widths.__getitem__)] -= 1
    return widths


def _security(study: Study) -> Table:
    table = Table(box=None, show_header=False, padding=(0, 0, 0, 2))
    table.add_column(max_width=32, overflow="fold")
    table.add_column(overflow="fold")
    for label, rows in study.configurations.groupby("security_label", sort=False):
        table.add_row(_text(listed(rows["scheme"], 4)), _text(str(label)))
    return table


def _footnotes(analysis: Analysis) -> Iterator[str]:
    study, notices = analysis.study, analysis.notices
    if study.configurations["modelled"].any():
        yield wording.MODELLED_NOTE
    if profiles := [each.values["profile"] for each in notices if each.code == "estimated-costs"]:
        yield f"Some costs on {listed(profiles)} are estimated."
    if study.has_density_sweep and any(each.code == "steadiness-unknown" for each in notices):
        yield "Some runs do not say whether they were steady."
    warnings = [each for each in notices if each.code == "warning"]
    for _, text, extent in (caveat(each, study) for each in warnings[:MAX_WARNINGS]):
        yield f"Warning: {text} ({extent})" if len(study.runs) > 1 else f"Warning: {text}"
    if len(warnings) > MAX_WARNINGS:
        yield "The report has more warnings."


def _lines(cell: str, style: str = "") -> Text:
    return Text("\n").join(_text(line, style) for line in cell.split("\n"))


def _text(words: str, style: str = "") -> Text:
    return Text(wording.without_controls(words), style, overflow="fold")
