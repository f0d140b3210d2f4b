"""What chapters are made of, and which configurations a figure shows. Its CSV file has all."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from pqv2x.analysis.grouping import PACE
from pqv2x.analysis.measures import Measure
from pqv2x.analysis.study import Study
from pqv2x.report.wording import level, number, pace

if TYPE_CHECKING:  # matplotlib is slow to import, and the terminal needs none
    from matplotlib.figure import Figure


class Finding(NamedTuple):
    subject: str
    text: str


class Chart(NamedTuple):
    figure: "Figure"
    left_out: str = ""
    """A sentence on what did not fit, and is only in the CSV file."""


class Abscissa(NamedTuple):
    column: str
    title: str
    scale: float = 1
    logarithmic: bool = False
    from_zero: bool = True
    unit: str = ""


class Plot(NamedTuple):
    """What the page draws of an exhibit, for the schemes and levels that its reader picks."""

    title: str
    caption: str
    rows: pd.DataFrame
    """Each has a `configuration` or a `point`, a `measure`, and a `mean`, `low` and `high`."""
    measures: Sequence[Measure]
    split: str = ""
    """A column whose values the reader picks between, as between measures."""
    along: Abscissa | None = None
    """With this, each configuration has a curve."""
    is_stacked: bool = False
    """Whether the measures are the parts of a whole."""


class Grid(NamedTuple):
    """A table of text. Its last `numeric` columns align to the right."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    numeric: int = 0


class Exhibit(NamedTuple):
    name: str
    """The stem of its files in figures/."""
    title: str
    caption: str
    data: pd.DataFrame
    chart: Chart | None = None
    grid: Grid | None = None
    plot: Plot | None = None
    """With this, `chart` and `grid` are only for papers."""
    image: str = ""
    """A chart without a plot, as the page embeds it. The page fills in this and `files`."""
    files: Sequence[str] = ()


def measures_grid(rows: pd.DataFrame, measures: Sequence[Measure], **labels: str) -> Grid:
    """Mean with its interval, median and standard deviation, without columns that say nothing.

    `labels` are further headings, each with its column of `rows`.
    """
    by_column, rows = {measure.column: measure for measure in measures}, rows[rows["seeds"] > 0]
    of_row = [by_column[column] for column in rows["measure"]]
    names = {
        heading: list(rows[heading.lower()])
        for heading in ("Conditions", "Scheme")
        if rows[f"{heading.lower()}_id"].nunique() > 1
    }
    if rows.groupby("conditions_id")["density"].nunique().max() > 1:
        heading = rows["over"].iloc[0] if "over" in rows else "Vehicles"
        names[heading] = [number(density) for density in rows["density"]]
        paces = rows[PACE].to_numpy()
        names["Speed and rate"] = [pace([speed], [rate]) for speed, rate in paces]
    names |= {heading: list(rows[column]) for heading, column in labels.items()}
    names["Measure"] = [measure.heading for measure in of_row]
    scales = [measure.unit.scale for measure in of_row]
    shown = rows[["mean", "low", "high", "median", "sd"]].mul(scales, axis="index")
    several = (rows["seeds"] > 1).any()
    numbers = {
        "Mean (95% interval)" if several else "Mean": [
            number(mean) + ("" if math.isnan(low) else f" ({number(low)} to {number(high)})")
            for mean, low, high, _, _ in shown.to_numpy()
        ]
    }
    if rows["sd"].notna().any():
        numbers |= {"Median": [*map(number, shown["median"])], "SD": [*map(number, shown["sd"])]}
    if several:
        numbers["Seeds"] = [str(seeds) for seeds in rows["seeds"]]
    lines = list(zip(*names.values(), *numbers.values(), strict=True))
    by_conditions = np.argsort(pd.factorize(rows["conditions_id"])[0], kind="stable")
    return Grid([*names, *numbers], [lines[index] for index in by_conditions], len(numbers))


def arranged(rows: pd.DataFrame) -> pd.DataFrame:
    """Add each row's `panel` and `line`: schemes side by side, or conditions if there is just one
    scheme. Lines with the same `look` have one colour in every figure."""
    panel, line = "conditions", "scheme"
    if rows["scheme_id"].nunique() == 1 and rows["conditions_id"].nunique() > 1:
        panel, line = line, panel
    return rows.assign(panel=rows[panel], line=rows[line], look=rows[f"{line}_id"])


def typical(study: Study) -> Study:
    """One density for each series: the middle one of those that most series share, or after
    a search the one with most seeds, which is next to its capacity."""
    if study.search:
        return study.only(list(study.configurations.groupby("series")["seeds"].idxmax()))
    chosen = []
    for _, rows in study.configurations.groupby("conditions_id"):
        shared = rows["density"].value_counts()
        widest = shared.index[shared == shared.max()].sort_values()
        distance = (rows["density"] - widest[len(widest) // 2]).abs()
        chosen += list(distance.groupby(rows["series"]).idxmin())
    return study.only(chosen)


def at_typical_density(study: Study, rows: pd.DataFrame) -> pd.DataFrame:
    """The rows of `typical` configurations, with a `panel` and `line` that name the density."""
    rows = arranged(rows[rows["configuration"].isin(typical(study).configurations.index)])
    if study.protocols != ["awareness"] or rows.empty:
        return rows
    suffix = rows["density"].map(lambda density: f", {level(study, density)}")
    alike = rows.groupby("panel")["density"].transform("nunique") == 1
    return rows.assign(
        panel=rows["panel"] + suffix.where(alike, ""), line=rows["line"] + suffix.where(~alike, "")
    )
