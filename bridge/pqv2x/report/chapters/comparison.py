"""A comparison's opening figure and its tables, as the page shows them."""

from collections.abc import Iterator

from pqv2x.analysis.today import AgainstToday
from pqv2x.report.charts.states import tiles
from pqv2x.report.exhibit import Exhibit
from pqv2x.report.today.names import SHARE_MEANINGS, blocks, shares_shown
from pqv2x.report.today.tables import comparison_table, details, sensitivity_grid
from pqv2x.report.wording import spaced


def opening(found: AgainstToday) -> Iterator[Exhibit]:
    caption = spaced(
        *(SHARE_MEANINGS[share] for share in shares_shown(found.outcomes)),
        "A quantum-safe scheme counts only quantum-safe trust.",
    )
    data = comparison_table(found, found.outcomes)
    yield Exhibit("comparison", "Schemes by traffic", caption, data, tiles(found))


def tables(found: AgainstToday) -> Iterator[Exhibit]:
    caption = "Differences from ECDSA in paired seeds, in points, with their 95% intervals."
    for number, block in enumerate(blocks(found), 1):
        title = ": ".join(filter(None, ["Against today", block.conditions]))
        data = comparison_table(found, [each for row in block.rows for each in row])
        yield Exhibit(f"differences-{number}", title, caption, data, grid=details(found, block))


def sensitivity(found: AgainstToday) -> Iterator[Exhibit]:
    if found.varied:
        caption = "Differences from ECDSA under the same assumption, in points."
        data, grid = comparison_table(found, found.varied), sensitivity_grid(found)
        yield Exhibit("sensitivity", "Under each assumption", caption, data, grid=grid)
