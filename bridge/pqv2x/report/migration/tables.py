"""A migration's tables: those that are shown, and timeline.csv."""

import math
from collections.abc import Iterator

import pandas as pd

from pqv2x.analysis.migration import Strategy
from pqv2x.analysis.naming import setting_text
from pqv2x.analysis.paired import CONFLICTS, QUANTUM_SAFE, TRACKED, WARNED, Difference
from pqv2x.analysis.timeline import AT_NEW, AT_OLD, MEASURES, Basis, Migration, Timeline, Year
from pqv2x.report.exhibit import Grid
from pqv2x.report.migration.answer import by_strategy, traffic_name
from pqv2x.report.today.names import STATE, in_percent, with_margin
from pqv2x.report.wording import percent

YEARS_KEY = (
    "Shares of time tracked and of neighbours warned, as points from today with their 95% "
    "intervals. The quantum-safe tracked share is in percent of all pairs. ~ Partly interpolated."
)
_SHOWN = {"Old track": TRACKED + AT_OLD, "New track": TRACKED + AT_NEW, "All warned": WARNED}


def years_grid(found: Migration, timelines: list[Timeline]) -> Grid:
    """The simulated years."""
    rows = []
    for timeline in timelines:
        shown = [y for y in timeline.years if y.basis in (Basis.SIMULATED, Basis.PARTLY)]
        # Of years that have the very same runs, the first stands for all.
        shown = [
            y for n, y in enumerate(shown) if not n or y.record.runs != shown[n - 1].record.runs
        ]
        for number, year in enumerate(shown):
            rows.append(
                [
                    "" if number else timeline.record.strategy.name,
                    f"{year.verdict}{'~' if year.basis is Basis.PARTLY else ''}",
                    str(found.record.first_year + year.record.year),
                    f"{100 * year.record.new_share:.0f}",
                    *(with_margin(year.shares.get(measure)) for measure in _SHOWN.values()),
                    in_percent(year.shares.get(TRACKED + QUANTUM_SAFE)),
                    str(year.seeds),
                ]
            )
    numbers = ["Year", "New %", *_SHOWN, "Q-safe", "Seeds"]
    return Grid(["Strategy", "Verdict", *numbers], rows, len(numbers))


def years_title(timelines: list[Timeline]) -> str:
    today = timelines[0].years[0].shares
    named = {"tracked": TRACKED, "warned": WARNED}
    shares = [f"{percent(today[s].value.mean)} {word}" for word, s in named.items() if s in today]
    return f"Simulated years: {traffic_name(timelines[0])}" + (
        f" (today {', '.join(shares)})" if shares else ""
    )


def strategies_grid(found: Migration) -> Grid:
    strategies = (own[0].record.strategy for own in by_strategy(found))
    rows = [[each.name, "; ".join(_rules(each, found.record.first_year))] for each in strategies]
    return Grid(["Strategy", "New cars"], rows)


def _rules(strategy: Strategy, first_year: int) -> Iterator[str]:
    schemes = (f"{name} from {first_year + year}" for year, name in strategy.schemes.items())
    yield f"send {', '.join(schemes)}"
    if strategy.ecdsa_refused_from is not None:
        yield f"refuse ECDSA from {first_year + strategy.ecdsa_refused_from}"
    if strategy.updated_share:
        yield f"include {percent(strategy.updated_share)} of the old cars, updated"
    if strategy.device:
        yield f"are sold with {strategy.device}"
    yield from (f"{key}={setting_text(value)}" for key, value in strategy.settings.items())


def timeline_table(found: Migration, timelines: list[Timeline] | None = None) -> pd.DataFrame:
    """A row for each year of each strategy, at each density."""
    measures = list(MEASURES)
    if any(CONFLICTS in year.shares for each in found.timelines for year in each.years):
        measures += [CONFLICTS, CONFLICTS + QUANTUM_SAFE]
    return pd.DataFrame(
        _row(found, timeline, year, measures)
        for timeline in timelines or found.timelines
        for year in timeline.years
    )


def _row(
    found: Migration, timeline: Timeline, year: Year, measures: list[str]
) -> dict[str, object]:
    record, level = year.record, timeline.record.level
    row: dict[str, object] = {
        "strategy": timeline.record.strategy.name,
        STATE: None,
        **timeline.record.conditions,
        level.key: level.value,
        "year": record.year,
        "calendar_year": found.record.first_year + record.year,
        "new_share": record.new_share,
        "scheme": record.scheme,
        "can_pose_as_legacy": record.accepts_ecdsa,
        "quantum_claim": record.quantum_claim.value,
        "basis": year.basis.value,
        "seeds": year.seeds,
        "verdict": year.verdict,
        "worst_year": record.year == timeline.worst_year,
    }
    shares = {measure: _cells(year.shares.get(measure)) for measure in measures}
    row |= {measure: cells[0] for measure, cells in shares.items()}
    row |= {f"{measure}_today": shares[measure][1] for measure in (TRACKED, WARNED)}
    for measure, cells in shares.items():
        ends = ("difference", "difference_low", "difference_high")
        row |= {f"{measure}_{end}": cell for end, cell in zip(ends, cells[2:], strict=True)}
    return row


def _cells(share: Difference | None) -> list[float]:
    if share is None:
        return [math.nan] * 5
    gap = share.difference
    return [share.value.mean, share.baseline, gap.mean, gap.low, gap.high]
