"""Assembles report.html, and writes the figures for papers."""

import base64
import io
from collections.abc import Iterable, Iterator
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import jinja2
from matplotlib.figure import Figure

from pqv2x.analysis import Analysis
from pqv2x.analysis.breakdowns import OPERATIONS
from pqv2x.analysis.study import Study
from pqv2x.report import explorer, wording
from pqv2x.report.answer import Paper, conclusions
from pqv2x.report.brief import brief
from pqv2x.report.brief.parts import Tiles
from pqv2x.report.caveats import alarm, caveats
from pqv2x.report.chapters import comparison, costs, delivery, means, setup, verdict
from pqv2x.report.charts import style, tiles
from pqv2x.report.colours import scheme_colours
from pqv2x.report.design import answer as design_answer
from pqv2x.report.design import exhibits as design_exhibits
from pqv2x.report.exhibit import Exhibit
from pqv2x.report.files import Figures, write_results
from pqv2x.report.migration import answer as migration_answer
from pqv2x.report.migration import exhibits as migration_exhibits
from pqv2x.report.migration.tables import strategies_grid
from pqv2x.report.replay import replay_content
from pqv2x.report.today import answer as today
from pqv2x.report.today.tables import designs_grid
from pqv2x.results import layout
from pqv2x.results.files import replacing

_DPI = 220
_ALSO_AS_PNG = ("ranking", "designs", "timeline")
_TITLES = wording.PROTOCOL_TITLES | {"awareness": "Awareness messages", "alert": "Signed alerts"}
# The page builds its plots from this core bundle alone. Importing Bokeh would take a second.
_BOKEH_JS = "bokeh/server/static/js/bokeh.min.js"
_EXCHANGE = (
    delivery.own_columns,
    costs.exchange_latency,
    delivery.exchanges,
    costs.latency_split,
    costs.sizes,
    costs.operations,
    delivery.channel,
    delivery.by_distance,
)
_AWARENESS = (
    delivery.own_columns,
    delivery.tracking,
    delivery.warnings,
    delivery.classes,
    delivery.overall,
    costs.choices,
    delivery.freshness,
    delivery.by_distance,
    delivery.where_delivery_fails,
    delivery.channel,
    costs.processor,
    costs.latency_split,
    costs.awareness_latency,
    costs.sizes,
    costs.operations,
    delivery.exchanges,
)


def write_page(analysis: Analysis, paper: Paper | None = None, one_column: bool = False) -> Path:
    """Write report.html, which is returned, and the files beside it.

    `one_column` adds each figure at the width of a paper's column.
    """
    study, paper = analysis.study, paper or Paper()
    write_results(analysis)
    figures = Figures(study.folder)
    content: dict[str, Any] = {"analysis": analysis, "paper": paper, "caveats": caveats(analysis)}
    if not study.runs.empty:
        with style.house_style():
            content |= _texts(analysis, paper, figures) | _exhibits(analysis, paper, figures)
            if one_column:
                with style.one_column():
                    _exhibits(analysis, paper, figures)
        shown = (each for _, own in content["chapters"] for each in own)
        content["explorer"] = explorer.page_data(analysis, shown)
        content["bokeh"] = Path(str(distribution("bokeh").locate_file(_BOKEH_JS))).read_text(
            "utf-8"
        )
    figures.close()
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    page = environment.get_template("report.html").render(
        content,
        wording=wording,
        today=today,
        design_answer=design_answer,
        migration_answer=migration_answer,
        alarm=alarm,
    )
    with replacing(study.folder / layout.REPORT) as draft:
        draft.write_text(page, encoding="utf-8", errors="replace")
    return study.folder / layout.REPORT


def _texts(analysis: Analysis, paper: Paper, figures: Figures) -> dict[str, Any]:
    study = analysis.study
    grids = [(each.conditions, verdict.verdict_grid(each, study)) for each in analysis.standings]
    for number, (conditions, grid) in enumerate(grids, 1):
        figures.add_latex(f"verdict-{number}", "Verdict", conditions, grid)
    security = verdict.security_grid(study)
    figures.add_latex("security", "Security", "whom each scheme resists", security)
    summary, colours = brief(analysis, paper), scheme_colours(analysis.points)
    title, figure = summary.argument.figure_title, summary.argument.figure
    if isinstance(figure, Tiles):
        with figures.adding("comparison.png", title, summary.argument.caption) as draft:
            tiles.picture(title, figure, colours).savefig(draft, format="png", dpi=_DPI)
    return {
        "brief": summary,
        "colours": colours,
        "verdict_grids": grids,
        "conclusions": today.sensitivity_findings(analysis.today)
        if analysis.today
        else conclusions(analysis),
        "designs": analysis.today and designs_grid(analysis.today),
        "strategies": analysis.migration and strategies_grid(analysis.migration),
        "security": security,
        "table_names": explorer.table_names(analysis),
        "replay": replay_content(analysis),
        "settings": setup.settings_grids(study),
        "datasets": dict(_datasets(study, figures)),
    }


def _exhibits(analysis: Analysis, paper: Paper, figures: Figures) -> dict[str, Any]:
    study, found = analysis.study, analysis.today
    varied = comparison.sensitivity(found) if found else verdict.sensitivity(analysis)
    differences = comparison.tables(found) if found else iter(())
    if analysis.designs:
        differences = design_exhibits.results(analysis.designs)
    if analysis.migration:
        differences = migration_exhibits.years(analysis.migration)
    # The brief has a figure of its own, so this one is only for papers.
    opening = _publish(_opening(analysis), figures, has_images=False)
    return {
        "opening": opening,
        "paper_exhibits": _publish(paper.exhibits(study), figures),
        "differences": _publish(differences, figures),
        "sensitivity": _publish(varied, figures),
        "chapters": [
            ("The answer", [each for each in opening if each.plot]),
            *(
                (_TITLES[name], _publish(_chapter(analysis, name, paper), figures, f"{name}-"))
                for name in study.protocols
            ),
        ],
        "maps": _publish(setup.maps(study), figures),
    }


def _opening(analysis: Analysis) -> Iterator[Exhibit]:
    if analysis.migration:
        return migration_exhibits.opening(analysis.migration)
    if analysis.designs:
        return design_exhibits.opening(analysis.designs)
    return comparison.opening(analysis.today) if analysis.today else verdict.opening(analysis)


def _chapter(analysis: Analysis, protocol: str, paper: Paper) -> Iterator[Exhibit]:
    study = analysis.study.of_protocol(protocol)
    yield from delivery.forgeries(study)
    quiet = study.configurations["attack.kind"] == "none"
    if paper.attacks_apart and quiet.any():
        study = study.where(quiet)
    for section in _AWARENESS if protocol == "awareness" else _EXCHANGE:
        yield from section(study)
    yield from means.against_baseline(study, analysis.comparisons)


def _datasets(study: Study, figures: Figures) -> Iterator[tuple[str, str]]:
    caption = "every setting of each configuration that the other files name"
    lists = ["scheme_parts", "conditions_parts", "situation_parts", "forged_by"]
    rows = study.configurations.drop(columns=lists).reset_index()
    rows["changes_with_density"] = rows["changes_with_density"].map(", ".join)
    yield figures.add_csv("configurations", "Configurations", caption, [rows]), caption
    # Awareness runs hold millions of operations, which are better left in Parquet.
    small = study.where(study.configurations["protocol_family"] != "awareness")
    if not small.runs.empty:
        caption = "every operation of the alert and key exchange runs, with times in seconds"
        batches = (batch for *_, batch in small.batches("operations", ["run", "time", *OPERATIONS]))
        yield figures.add_csv("operation-times", "Operations", caption, batches), caption


def _publish(
    exhibits: Iterable[Exhibit], figures: Figures, prefix: str = "", has_images: bool = True
) -> list[Exhibit]:
    """Write each one's files, and return it as the page shows it."""
    shown = []
    for name, title, caption, data, chart, grid, plot, *_ in exhibits:
        name, image, files = prefix + name, "", []
        if chart:
            caption = wording.spaced(caption, chart.left_out)
            if style.narrow():
                files = [f"{name}-column.pdf"]
            else:
                image = _data_url(chart.figure) if has_images and not plot else ""
                files = [f"{name}.pdf", f"{name}.png"] if name in _ALSO_AS_PNG else [f"{name}.pdf"]
            for file in files:
                kind = Path(file).suffix[1:]
                undated = {"CreationDate": None} if kind == "pdf" else {}
                with figures.adding(file, title, caption) as draft:
                    chart.figure.savefig(draft, format=kind, dpi=_DPI, metadata=undated)
                chart.figure.set_layout_engine(None)
        if style.narrow() or not (chart or (grid and grid.rows)):
            continue
        files.append(figures.add_csv(name, title, caption, [data]))
        if grid and grid.rows:
            files.append(figures.add_latex(name, title, caption, grid))
        shown.append(Exhibit(name, title, caption, data, None, grid, plot, image, files))
    return shown


def _data_url(figure: Figure) -> str:
    """The figure as SVG for an `img`, where nothing in it can run."""
    image = io.BytesIO()
    figure.savefig(image, format="svg", dpi=_DPI, metadata={"Date": None})
    figure.set_layout_engine(None)  # the layout is done, so later formats need not repeat it
    return "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode()
