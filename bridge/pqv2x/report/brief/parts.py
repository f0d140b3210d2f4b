"""What a brief is made of. Its figure is HTML, so that it prints sharply and fits a phone."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from matplotlib.ticker import MaxNLocator

from pqv2x.analysis import measures as m
from pqv2x.analysis.comparison import grouped
from pqv2x.analysis.naming import listed
from pqv2x.analysis.paired import CONFLICTS, TRACKED, WARNED, Difference
from pqv2x.analysis.points import Point, Points
from pqv2x.analysis.words import capitalised
from pqv2x.report.exhibit import Finding
from pqv2x.report.wording import counted, in_percent

MAX_STATEMENTS = 5
MAX_BAR_ROWS = 12
MAX_LINES = 8

SHARE_TITLES = {TRACKED: "Tracked", WARNED: "Warned", CONFLICTS: "Warned of a collision"}
MEANINGS = {
    TRACKED: "Tracked: the share of time in which a car has fresh, trusted news of each neighbour.",
    WARNED: "Warned: the share of neighbours that get a trusted warning of hard braking in time.",
    CONFLICTS: "Warned of a collision: the share of cars on a collision course that know in time.",
    m.VERIFIED.column: "Verified in time: the share of messages that nearby cars check in time.",
}
ONLY_QUANTUM_SAFE = "For a post-quantum scheme, only what a quantum computer cannot forge counts."


class Statement(NamedTuple):
    text: str
    subject: str = ""
    scheme: int | None = None


class Tile(NamedTuple):
    kind: str
    """Its class in the style sheet."""
    verdict: str
    values: list[str]


class TileBlock(NamedTuple):
    heading: str
    columns: list[tuple[str, str]]
    rows: list[tuple[int, str, list[Tile | None]]]
    """Each one's scheme, its label, and a tile for each column."""


class Tiles(NamedTuple):
    blocks: list[TileBlock]
    kind: str = "tiles"


class Bar(NamedTuple):
    value: float
    text: str
    low: float = math.nan
    high: float = math.nan


class Column(NamedTuple):
    title: str
    full: float
    """The value that fills it."""
    rule: float = math.nan


class Bars(NamedTuple):
    columns: list[Column]
    groups: list[tuple[str, list[tuple[int, str, list[Bar]]]]]
    """Under each heading, each row's scheme, its label, and a bar for each column."""
    kind: str = "bars"

    @property
    def cells(self) -> list[Bar]:
        return [bar for _, rows in self.groups for *_, own in rows for bar in own]

    @property
    def longest_text(self) -> int:
        """Of those that stand beside a bar."""
        return max((len(bar.text) for bar in self.cells if bar.value), default=0)


class Scale(NamedTuple):
    ticks: list[tuple[float, str]]
    least: float
    most: float
    is_logarithmic: bool = False

    def percent(self, value: float) -> float:
        """How far along the axis a value lies."""
        least, at, most = (
            math.log(each) if self.is_logarithmic else each
            for each in (self.least, value, self.most)
        )
        return round(100 * (at - least) / (most - least), 2)


class Panel(NamedTuple):
    title: str
    y: Scale
    lines: dict[int, list[tuple[float, float, str]]]
    """By scheme: each point's x and y, and its value in words if it is marked."""
    rule: float = math.nan


class Curves(NamedTuple):
    x_title: str
    x: Scale
    panels: list[Panel]
    kind: str = "curves"


class Argument(NamedTuple):
    """All of a brief that depends on the kind of study."""

    question: str
    headline: str
    statements: Sequence[Statement] = ()
    advice: str = ""
    figure_title: str = ""
    figure: Tiles | Bars | Curves | None = None
    caption: str = ""
    assumes: Sequence[str] = ()
    findings: Sequence[Finding] = ()
    """What stands behind the statements. Only the full report shows these."""


def round_scale(least: float, most: float, unit: str = "", whole: bool = False) -> Scale:
    """It spans exactly the values given, and has round ticks between them."""
    most = most if most > least else least + 1
    ticks = MaxNLocator(5, steps=[1, 2, 2.5, 5, 10], integer=whole).tick_values(least, most)
    margin = 1e-9 * (most - least)
    inside = [float(each) for each in ticks if least - margin <= each <= most + margin]
    return Scale([(each, f"{each:.6g}{unit}") for each in inside], least, most)


def bars(
    points: Points, columns: list[Column], rows: Sequence[tuple[str, Point, list[Bar]]]
) -> tuple[Bars, str]:
    """The rows under their headings, today's first, and a sentence on any that did not fit."""
    ordered = [
        row
        for alike in grouped(rows, lambda row: row[0])
        for row in sorted(alike, key=lambda row: not points.schemes[row[1].scheme].is_today)
    ]
    groups = [
        (capitalised(own[0][0]), [(p.scheme, points.label(p), cells) for _, p, cells in own])
        for own in grouped(ordered[:MAX_BAR_ROWS], lambda row: row[0])
    ]
    return Bars(columns, groups), left_out(len(rows) - MAX_BAR_ROWS, "more row")


def left_out(count: int, noun: str) -> str:
    return f"The full report has {counted(count, noun)}." if count > 0 else ""


def where(points: Points, own: Sequence[Point], of: int) -> str:
    """Such as `in free and busy traffic`, for some `of` a scheme's points. It may be blank."""
    names = [points.place(each) for each in own]
    if len(own) == of and (of > 2 or not names[0]):
        return "in all the traffic tried" if of > 1 else ""
    if len(points.conditions) > 1 and own[1:]:
        return f"in {len(own)} of the {of} cases tried"
    if all(name.endswith(" traffic") and "," not in name for name in names):
        return f"in {listed(name.removesuffix(' traffic') for name in names)} traffic"
    if len(points.conditions) == 1 and all(name.endswith(" vehicles") for name in names):
        return f"with {listed(name.removesuffix(' vehicles') for name in names)} vehicles"
    return f"in the {'cases' if own[1:] else 'case'} {listed(f'“{name}”' for name in names)}"


def against_today(share: str, found: Difference) -> str:
    """Such as `cars track their neighbours 34.0% of the time, against 92.8% today`."""
    value, todays = in_percent(found.value.mean), in_percent(found.baseline)
    own = {
        TRACKED: f"cars track their neighbours {value} of the time",
        WARNED: f"{value} of neighbours are warned of hard braking in time",
        CONFLICTS: f"{value} of cars on a collision course are warned in time",
    }
    return f"{own[share]}, against {todays} today"


def meanings(shares: Iterable[str]) -> str:
    return " ".join(MEANINGS[each] for each in shares)
