"""Assembles report.html and the files beside it."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import pandas as pd

from pqv2x.report import sensitivity, verdict_file, wording
from pqv2x.report.answer import answer
from pqv2x.report.caveats import caveats, missing_runs, unsteady_verdicts
from pqv2x.report.chapters import (
    assumptions,
    choices,
    delivery,
    exchanges,
    failures,
    goncalves_leithardt,
    latency,
    opening,
    operations,
    own_columns,
    paired,
    setup,
    sizes,
    verdict,
    zks_paper,
)
from pqv2x.report.charts import style
from pqv2x.report.exhibit import MAX_TABLE_ROWS, Exhibit, Grid
from pqv2x.report.files import Figures, as_data_url
from pqv2x.report.findings import findings
from pqv2x.report.forgeries import alarm
from pqv2x.report.latex import tabular
from pqv2x.report.naming import MODELLED_NOTE
from pqv2x.report.replay import replay
from pqv2x.report.study import Study
from pqv2x.results import layout
from pqv2x.results.files import replacing

MAX_FINDINGS = 24
MAX_OPEN_ROWS = 20  # a longer table is folded away

Section = Callable[[Study], Iterator[Exhibit]]

_EXCHANGE: tuple[Section, ...] = (
    exchanges.forgeries,
    own_columns.own_columns,
    latency.median_and_mean,
    exchanges.outcome,
    latency.split,
    sizes.sizes,
    operations.operations,
    exchanges.channel,
    delivery.by_distance,
    paired.against_baseline,
)
_AWARENESS: tuple[Section, ...] = (
    exchanges.forgeries,
    own_columns.own_columns,
    delivery.overall,
    choices.choices,
    delivery.freshness,
    delivery.by_distance,
    failures.where_delivery_fails,
    delivery.load,
    latency.split,
    latency.percentiles,
    latency.distributions,
    sizes.sizes,
    operations.operations,
    exchanges.outcome,
    paired.against_baseline,
)
_CHAPTERS = {
    "awareness": ("Awareness messages", _AWARENESS),
    "alert": ("Signed alerts", _EXCHANGE),
    "key-exchange": ("Key exchange", _EXCHANGE),
}


class Shown(NamedTuple):
    """An exhibit as the page has it, once its files are written."""

    name: str
    title: str
    caption: str
    image: str | None
    grid: Grid | None
    files: list[str]


def write(whole: Study, one_column: bool = False) -> Path:
    study = whole.as_given()
    figures = Figures(study.folder)
    verdicts = verdict_file.write(study)
    content = {
        "manifest": study.manifest,
        "run_count": study.finished,
        "configuration_count": len(whole.configurations),
        "unsteady": unsteady_verdicts(verdicts),
        "forged": "" if study.runs.empty else alarm(study.runs, study.configurations),
        "missing_runs": missing_runs(study),
        "caveats": caveats(study),
        "max_rows": MAX_TABLE_ROWS,
        "max_open_rows": MAX_OPEN_ROWS,
    }
    if not study.runs.empty:
        with style.house_style():
            content |= _lead(study, verdicts, figures) | _sensitivity(whole, figures)
            content |= _body(study, figures)
            if one_column:
                with style.one_column():
                    _lead(study, verdicts, figures)
                    _sensitivity(whole, figures)
                    _body(study, figures)
    figures.close()
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    page = environment.get_template("report.html").render(content)
    path = study.folder / layout.REPORT
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8", errors="replace")
    return path


def _lead(study: Study, verdicts: pd.DataFrame, figures: Figures) -> dict[str, Any]:
    question, sentences, details, medians = answer(study, verdicts)
    answered = " ".join(sentences)
    found = [each for each in (*details, *findings(study, verdicts)) if each.text != answered]
    ranking = _publish(verdict.capacity(verdicts), figures, formats=("pdf", "png"))
    modelled = study.configurations["modelled"].any()
    verdict_grids = [] if verdicts.empty else list(verdict.verdict_grids(verdicts))
    for number, (conditions, grid) in enumerate(verdict_grids, 1):
        figures.add_text(f"verdict-{number}.tex", "Verdict", conditions, tabular(grid))
    security = verdict.security_grid(study)
    figures.add_text("security.tex", "Security", "whom each scheme resists", tabular(security))
    paper = zks_paper if zks_paper.applies(study) else goncalves_leithardt
    return {
        "criterion": "" if verdicts.empty else wording.criterion(verdicts),
        "confirmed_when": "" if verdicts.empty else wording.deadline(verdicts, confirmed=True),
        "question": question,
        "answer": answered,
        "opening": ranking or _publish(opening.figure(study, medians), figures),
        "narrow_opening": _narrow_opening(study, verdicts, medians),
        "paper": _publish(paper.exhibits(study), figures),
        "paper_title": paper.TITLE,
        "paper_introduction": paper.INTRODUCTION,
        "findings": found[:MAX_FINDINGS],
        "more_findings": max(0, len(found) - MAX_FINDINGS),
        "marks": [] if verdicts.empty else wording.marks_explained(verdicts),
        "search": study.search,
        "modelled_note": MODELLED_NOTE if modelled else "",
        "ranked": bool(ranking),
        "verdict_grids": verdict_grids,
        "security": security,
    }


def _narrow_opening(study: Study, verdicts: pd.DataFrame, medians: pd.DataFrame) -> str | None:
    """The opening figure at one column's width, for a phone."""
    with style.one_column():
        exhibits = list(verdict.capacity(verdicts)) or opening.figure(study, medians)
        return next((as_data_url(each.chart.figure) for each in exhibits if each.chart), None)


def _sensitivity(whole: Study, figures: Figures) -> dict[str, Any]:
    verdicts = sensitivity.verdicts(whole)
    comparisons = sensitivity.comparisons(verdicts)
    return {
        "conclusions": sensitivity.conclusions(comparisons),
        "sensitivity": _publish(assumptions.exhibits(verdicts, comparisons), figures),
    }


def _body(study: Study, figures: Figures) -> dict[str, Any]:
    chapters = []
    for protocol in study.protocols:
        title, sections = _CHAPTERS[protocol]
        part = study.of_protocol(protocol)
        rest = zks_paper.unattacked(part)
        exhibits = (
            exhibit
            for section in sections
            for exhibit in section(part if section is exchanges.forgeries else rest)
        )
        chapters.append((protocol, title, _publish(exhibits, figures, f"{protocol}-")))
    run = setup.run_to_replay(study)
    return {
        "chapters": chapters,
        "maps": _publish(setup.maps(study), figures),
        "replay": replay(study, run),
        "replayed": setup.describe(study, run),
        "settings": setup.settings_grids(study),
        "datasets": _datasets(study, figures),
    }


def _datasets(study: Study, figures: Figures) -> dict[str, str]:
    caption = "every setting of each configuration that the other files name"
    configurations = [study.configurations.reset_index()]
    datasets = {
        figures.add_csv("configurations", "Configurations", caption, configurations): caption
    }
    # Awareness runs hold millions of operations, which are better left in Parquet.
    small = study.where(study.configurations["protocol_family"] != "awareness")
    if not small.runs.empty:
        caption = "every operation of the alert and key exchange runs, with times in seconds"
        file = figures.add_csv("operation-times", "Operations", caption, operations.samples(small))
        datasets[file] = caption
    return datasets


def _publish(
    exhibits: Iterable[Exhibit],
    figures: Figures,
    prefix: str = "",
    formats: Iterable[str] = ("pdf",),
) -> list[Shown]:
    shown = []
    for name, title, caption, data, chart, grid in exhibits:
        if chart is None and not (grid and grid.rows):
            continue
        name, image, files = prefix + name, None, []
        caption = f"{caption} {chart.left_out}".strip() if chart else caption
        if style.narrow():
            if chart:
                figures.add_figure(f"{name}-column.pdf", title, caption, chart.figure)
            continue
        if chart:
            image = as_data_url(chart.figure)
            for kind in formats:
                files.append(figures.add_figure(f"{name}.{kind}", title, caption, chart.figure))
        files.append(figures.add_csv(name, title, caption, [data]))
        if grid and grid.rows:
            files.append(figures.add_text(f"{name}.tex", title, caption, tabular(grid)))
        shown.append(Shown(name, title, caption, image, grid, files))
    return shown
