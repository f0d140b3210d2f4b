"""A migration's opening figure and its tables, as the page shows them."""

from collections.abc import Iterator

import pandas as pd

from pqv2x.analysis.comparison import grouped
from pqv2x.analysis.measures import SHARE, Measure
from pqv2x.analysis.paired import TRACKED, WARNED
from pqv2x.analysis.timeline import Migration
from pqv2x.report.charts.years import PANELS, over_the_years
from pqv2x.report.exhibit import Exhibit, Plot
from pqv2x.report.migration import lifecycle
from pqv2x.report.migration.answer import traffic_name
from pqv2x.report.migration.tables import YEARS_KEY, timeline_table, years_grid, years_title
from pqv2x.report.today.names import SHARE_MEANINGS


def opening(found: Migration) -> Iterator[Exhibit]:
    caption = (
        f"{SHARE_MEANINGS[TRACKED]} The dates are from the EU's road map of June 2025 and the "
        "draft of NIST IR 8547, which we have at second hand."
    )
    data, plot = timeline_table(found), _plot(found)
    yield Exhibit("timeline", plot.title, caption, data, over_the_years(found), plot=plot)


def _plot(found: Migration) -> Plot:
    """Every year, as the analysis weighted or interpolated it."""
    titles = PANELS | {WARNED: "Warned"}
    every = (year for each in found.timelines for year in each.years)
    rows = [
        (point, measure, share.value.mean, share.value.low, share.value.high)
        for point, year in enumerate(every)
        for measure, share in year.shares.items()
    ]
    table = pd.DataFrame(rows, columns=["point", "measure", "mean", "low", "high"])
    caption = f"{SHARE_MEANINGS[TRACKED]} A year without an interval is interpolated."
    measures = [Measure(column, title, SHARE) for column, title in titles.items()]
    return Plot("Strategies over the years", caption, table, measures)


def years(found: Migration) -> Iterator[Exhibit]:
    for number, alike in enumerate(grouped(found.timelines, traffic_name), 1):
        data, grid = timeline_table(found, alike), years_grid(found, alike)
        yield Exhibit(f"years-{number}", years_title(alike), YEARS_KEY, data, grid=grid)
    if found.record.budgets:
        yield lifecycle.exhibit(found.record.budgets)
