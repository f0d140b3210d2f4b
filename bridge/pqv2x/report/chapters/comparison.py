"""A comparison's opening figure and its tables, as the page shows them."""

from collections.abc import Iterator

from pqv2x.analysis.today import AgainstToday
from pqv2x.report import today
from pqv2x.report.charts.states import tiles
from pqv2x.report.exhibit import Exhibit
from pqv2x.report.wording import spaced


def opening(found: AgainstToday) -> Iterator[Exhibit]:
    shares = today.shares_shown(found.outcomes)
    named = " and the ".join(f"{today.SHARE_NAMES[share]} share" for share in shares)
    caption = spaced(
        f"Each tile has the verdict, the {named}, and each vehicle's message rate."
        if shares
        else "",
        "Brackets hold the difference from ECDSA in the same seeds, in points. A quantum-safe "
        "scheme counts only quantum-safe trust.",
        *(today.SHARE_MEANINGS[share] for share in shares),
    )
    data = today.comparison_table(found, found.outcomes)
    yield Exhibit("comparison", "Schemes by traffic", caption, data, tiles(found))


def tables(found: AgainstToday) -> Iterator[Exhibit]:
    caption = "Differences from ECDSA in paired seeds, in points, with their 95% intervals."
    for number, block in enumerate(today.blocks(found), 1):
        title = ": ".join(filter(None, ["Against today", block.conditions]))
        data = today.comparison_table(found, [each for row in block.rows for each in row])
        yield Exhibit(
            f"differences-{number}", title, caption, data, grid=today.details(found, block)
        )


def sensitivity(found: AgainstToday) -> Iterator[Exhibit]:
    if found.varied:
        caption = "Differences from ECDSA under the same assumption, in points."
        data, grid = today.comparison_table(found, found.varied), today.sensitivity_grid(found)
        yield Exhibit("sensitivity", "Under each assumption", caption, data, grid=grid)
