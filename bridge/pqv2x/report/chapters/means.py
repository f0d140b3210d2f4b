"""Columns of runs.csv as means over seeds, and as differences from the classical baseline."""

from collections.abc import Iterator, Mapping, Sequence

import msgspec
import pandas as pd

from pqv2x.analysis import measures as m
from pqv2x.analysis.comparison import COMPARED, Comparison
from pqv2x.analysis.measures import Measure
from pqv2x.analysis.naming import listed
from pqv2x.analysis.statistics import are_alike
from pqv2x.analysis.study import SWEPT, Study
from pqv2x.report.charts.lines import lines
from pqv2x.report.charts.rows import dots
from pqv2x.report.exhibit import (
    Abscissa,
    Chart,
    Exhibit,
    Plot,
    arranged,
    at_typical_density,
    measures_grid,
)
from pqv2x.report.wording import seeds_note

_LOG_ABOVE_RATIO = 20
_PART_OF = dict.fromkeys(("verified_pdr_pqc", "verified_pdr_legacy"), m.VERIFIED)


def means(study: Study, name: str, title: str, caption: str, shown: list[Measure]) -> Exhibit:
    """As lines over density or another numeric key if one was swept, and as dots if not."""
    rows, chart = study.over_seeds(shown), None
    plot = Plot(title, f"{caption} {seeds_note(study)}", rows, shown)
    if study.has_density_sweep or study.sweep:
        target, *others = study.configurations["verdict.target"].unique()
        have_target = () if others else study.judged
        judged = [each.column for each in shown if _PART_OF.get(each.column, each) in have_target]
        chart = curves(study, rows, shown, dict.fromkeys(judged, target))
        title += f" by {study.sweep.key if study.sweep else study.searched_key or 'density'}"
        if judged:
            caption += " The dotted line is the target."
    elif len(study.configurations) > 1:
        chart, note = _dots_that_differ(study, rows, shown)
        caption += note
    caption = f"{caption} {seeds_note(study)}"
    return Exhibit(name, title, caption, rows, chart, measures_grid(rows, shown), plot)


def curves(
    study: Study,
    rows: pd.DataFrame,
    shown: Sequence[Measure],
    targets: Mapping[str, float] | None = None,
) -> Chart | None:
    """Over the swept key, or else density. Each `kind` of message in `rows` has its own curve."""
    configurations = study.configurations
    if study.sweep:
        rows, values = arranged(study.sweep.along(rows)), study.sweep.points[SWEPT]
        axis = Abscissa(SWEPT, study.sweep.key, from_zero=False)
    else:
        rows, values = arranged(rows), configurations["density"]
        counted = (configurations["vehicles"] != configurations["traffic.vehicles"]).any()
        title = study.searched_key or ("Mean vehicles with a radio" if counted else "Vehicles")
        axis = Abscissa("density", title)
    if study.sweep or study.searched_key:
        axis = axis._replace(logarithmic=0 < _LOG_ABOVE_RATIO * values.min() < values.max())
    if "kind" in rows and rows["kind"].nunique() > 1:
        rows["line"] += ": " + rows["kind"]
        rows["look"] += rows["kind"]
    return lines(rows, axis, shown, () if study.sweep else looks(study), targets)


def looks(study: Study) -> list[str]:
    return list(arranged(study.configurations)["look"].unique())


def one_scheme_for_all(rows: pd.DataFrame, by: list[str]) -> tuple[pd.DataFrame, str]:
    """Only the first scheme's rows and a sentence on that, if the others would repeat them."""
    own = rows[rows["scheme_id"] == rows["scheme_id"].iloc[0]]
    covers_all = set(own["conditions_id"]) == set(rows["conditions_id"])
    if len(own) < len(rows) and covers_all and are_alike(rows, ["conditions_id", *by]):
        name = own["scheme"].iloc[0]
        return own, f" The schemes do not differ here, so the figure shows only {name}."
    return rows, ""


def _dots_that_differ(
    study: Study, rows: pd.DataFrame, shown: list[Measure]
) -> tuple[Chart | None, str]:
    """The chart without what would only repeat itself, and a sentence on what that was."""
    if rows["mean"].isna().all():
        return None, ""
    level = rows.groupby("measure").filter(
        lambda own: own["mean"].count() > 1 and are_alike(own, ["measure"])
    )
    rows = rows.drop(level.index)
    if rows["mean"].isna().all():
        return None, " There is no figure, as it would show no difference."
    rows, note = one_scheme_for_all(rows, ["measure"])
    if titles := [f"“{each.title}”" for each in shown if each.column in set(level["measure"])]:
        note += f" The figure leaves out {listed(titles)}, which would show no difference."
    return dots(at_typical_density(study, rows), shown), note


def against_baseline(study: Study, comparisons: list[Comparison]) -> Iterator[Exhibit]:
    own = [each for each in comparisons if each.configuration in study.configurations.index]
    if not own:
        return
    rows = study.identified(pd.DataFrame(map(msgspec.structs.asdict, own)))
    rows["baseline"] = rows["baseline"].map(study.configurations["scheme"])
    compared = [measure.as_difference() for measure in COMPARED[study.protocols[0]]]
    caption = (
        f"Each scheme minus its baseline ({listed(rows['baseline'])}), under the same seed, "
        f"density and conditions. Points are percentage points. {seeds_note(study)}"
    )
    title = "Difference from " + ("ECDH" if study.protocols == ["key-exchange"] else "ECDSA")
    plot = Plot(title, caption, rows, compared)
    paired = study.only(rows["configuration"])
    if paired.has_density_sweep or study.sweep:
        chart = curves(study, rows, compared)
    else:
        changes = rows.dropna(subset="mean").groupby("measure")["mean"].any()
        moved = [each for each in compared if changes.get(each.column, True)]
        chart = dots(at_typical_density(paired, rows), moved)
        if level := [f"“{each.title}”" for each in compared if each not in moved]:
            caption += f" Left out, as 0 throughout: {listed(level)}."
    grid = measures_grid(rows, compared)
    yield Exhibit("against-classical", title, caption, rows, chart, grid, plot)
