"""The files beside the page: analysis.json, verdict.csv, and the figures, data and LaTeX tables."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import msgspec
import pandas as pd
from pylatexenc.latexencode import unicode_to_latex

from pqv2x.analysis import Analysis, as_json
from pqv2x.analysis.study import Study
from pqv2x.report.caveats import note
from pqv2x.report.design.tables import designs_table
from pqv2x.report.exhibit import Grid
from pqv2x.report.migration.lifecycle import budgets_table
from pqv2x.report.migration.tables import timeline_table
from pqv2x.report.today.tables import comparison_table
from pqv2x.report.wording import Estimates, losses, without_controls
from pqv2x.results import layout
from pqv2x.results.files import replacing
from pqv2x.results.record import spreadsheet_text

_INTERVALS = ("vehicles", "per_km", "neighbours", "value")
_VERDICT_COLUMNS = """
    series scheme conditions security_label scenario traffic.length security.scheme algorithm
    security.backend device.profile device.cores verdict.range verdict.deadline
    verdict.confirm_deadline verdict.target measure status rough vehicles vehicles_low vehicles_high
    per_km per_km_low per_km_high neighbours neighbours_low neighbours_high last_met first_missed
    delivery lowest_tried highest_tried densities_tried seeds gave_out_first losses note steady
    throttled message_rate awareness over value value_low value_high higher_helps unsteady_share
    series_id mean_speed missed met_again
"""
_LONGEST_UNWRAPPED = 26
_HEADING_LETTERS = 11
_WRAPPED = r">{\raggedright\arraybackslash}p{12em}"
_SHRUNK_TO_FIT = r"\noindent\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"


def write_results(analysis: Analysis) -> None:
    """Write analysis.json, and comparison.csv or verdict.csv if there are awareness runs."""
    folder = analysis.study.folder
    with replacing(folder / layout.ANALYSIS) as draft:
        draft.write_bytes(as_json(analysis))
    if found := analysis.today:
        with replacing(folder / layout.COMPARISON_CSV) as draft:
            write_csv(draft, [comparison_table(found, found.outcomes)])
    if analysis.designs:
        with replacing(folder / layout.DESIGNS_CSV) as draft:
            write_csv(draft, [designs_table(analysis.designs)])
    if analysis.migration:
        with replacing(folder / layout.TIMELINE_CSV) as draft:
            write_csv(draft, [timeline_table(analysis.migration)])
        with replacing(folder / layout.LIFECYCLE_CSV) as draft:
            write_csv(draft, [budgets_table(analysis.migration.record.budgets)])
    if analysis.capacities:
        with replacing(folder / layout.VERDICT_CSV) as draft:
            write_csv(draft, [verdict_table(analysis.capacities, analysis.study)])


def verdict_table(estimates: Estimates, study: Study) -> pd.DataFrame:
    rows = []
    for each in estimates:
        row = each.series.settings | msgspec.to_builtins(each.series) | msgspec.structs.asdict(each)
        for name in _INTERVALS:
            row[name], row[f"{name}_low"], row[f"{name}_high"] = msgspec.structs.astuple(row[name])
        row |= {"series": row["number"], "series_id": row["id"], "higher_helps": each.increasing}
        row |= {name: row[name] or None for name in ("densities_tried", "seeds")}
        row |= {name: " ".join(f"{v:g}" for v in row[name]) for name in ("missed", "met_again")}
        rows.append(row | {"losses": losses(each), "note": note(each, study)})
    return pd.DataFrame(rows).reindex(columns=_VERDICT_COLUMNS.split())


def write_csv(path: Path, pieces: Iterable[pd.DataFrame]) -> None:
    with path.open("w", encoding="utf-8", errors="replace") as file:
        for index, piece in enumerate(pieces):
            texts = piece.select_dtypes(exclude=["number", "bool"])
            texts = texts.map(spreadsheet_text)
            piece.assign(**texts).to_csv(file, header=index == 0, index=False, float_format="%.10g")


class Figures:
    """The folder figures/, and its index of titles and captions."""

    def __init__(self, result_folder: Path) -> None:
        self._folder = result_folder / layout.FIGURES
        self._written: dict[str, tuple[str, str, str]] = {}
        self._folder.mkdir(exist_ok=True)

    @contextmanager
    def adding(self, file: str, title: str, caption: str) -> Iterator[Path]:
        with replacing(self._folder / file) as draft:
            yield draft
        self._written[file] = file, title, caption

    def add_csv(self, name: str, title: str, caption: str, pieces: Iterable[pd.DataFrame]) -> str:
        with self.adding(f"{name}.csv", title, caption) as draft:
            write_csv(draft, pieces)
        return f"{name}.csv"

    def add_latex(self, name: str, title: str, caption: str, grid: Grid) -> str:
        with self.adding(f"{name}.tex", title, caption) as draft:
            draft.write_text(tabular(grid), encoding="utf-8", errors="replace")
        return f"{name}.tex"

    def close(self) -> None:
        index = pd.DataFrame(self._written.values(), columns=["file", "title", "caption"])
        with replacing(self._folder / layout.FIGURE_INDEX) as draft:
            write_csv(draft, [index])


def tabular(grid: Grid) -> str:
    """For the LaTeX packages array, booktabs and graphicx."""
    longest = [max(map(len, cells)) for cells in zip(grid.headings, *grid.rows, strict=True)]
    columns = ["l"] * (len(longest) - grid.numeric) + ["r"] * grid.numeric
    columns = [
        _WRAPPED if letters > _LONGEST_UNWRAPPED else column
        for column, letters in zip(columns, longest, strict=True)
    ]
    begin = rf"\begin{{tabular}}{{{''.join(columns)}}}"
    headings = [
        _stacked(heading) if column == "r" else _text(heading)
        for heading, column in zip(grid.headings, columns, strict=True)
    ]
    head = [_SHRUNK_TO_FIT, begin, r"\toprule", _row(headings), r"\midrule"]
    body = (_row(list(map(_text, cells))) for cells in grid.rows)
    return "\n".join([*head, *body, r"\bottomrule", r"\end{tabular}}", ""])


def _text(cell: str) -> str:
    plain = without_controls(cell.strip("\n").replace("\n", ": "))
    return str(unicode_to_latex(plain, unknown_char_warning=False))


def _stacked(heading: str) -> str:
    """On several lines, as headings over numbers would make the table wider than a page."""
    lines = textwrap.wrap(heading, _HEADING_LETTERS, break_long_words=False, break_on_hyphens=False)
    if len(lines) < 2:
        return _text(heading)
    return r"\shortstack[r]{" + r"\\{}".join(map(_text, lines)) + "}"


def _row(cells: Sequence[str]) -> str:
    row = " & ".join(cells)
    # The command that ends the row above would take these for its own options.
    return ("{}" if row.lstrip().startswith(("[", "*")) else "") + row + r" \\"
