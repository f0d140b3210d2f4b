"""A migration's opening figure and its tables, as the page shows them."""

from collections.abc import Iterator

from pqv2x.analysis.comparison import grouped
from pqv2x.analysis.paired import TRACKED
from pqv2x.analysis.timeline import Migration
from pqv2x.report.charts.years import over_the_years
from pqv2x.report.exhibit import Exhibit
from pqv2x.report.migration import lifecycle
from pqv2x.report.migration.answer import traffic_name
from pqv2x.report.migration.tables import YEARS_KEY, timeline_table, years_grid, years_title
from pqv2x.report.today.names import SHARE_MEANINGS


def opening(found: Migration) -> Iterator[Exhibit]:
    caption = (
        f"{SHARE_MEANINGS[TRACKED]} The dates are from the EU's road map of June 2025 and the "
        "draft of NIST IR 8547, which we have at second hand."
    )
    chart = over_the_years(found)
    yield Exhibit("timeline", "Strategies over the years", caption, timeline_table(found), chart)


def years(found: Migration) -> Iterator[Exhibit]:
    for number, alike in enumerate(grouped(found.timelines, traffic_name), 1):
        data, grid = timeline_table(found, alike), years_grid(found, alike)
        yield Exhibit(f"years-{number}", years_title(alike), YEARS_KEY, data, grid=grid)
    if found.record.budgets:
        yield lifecycle.exhibit(found.record.budgets)
