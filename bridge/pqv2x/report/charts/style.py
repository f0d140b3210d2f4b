"""What all figures share: colours, type, axes, and how names are laid out."""

import math
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator
from matplotlib.transforms import ScaledTranslation

from pqv2x.report.wording import MODELLED_NOTE, number, without_controls

_PAGE_IN, _COLUMN_IN = 7.2, 3.4
LINE_IN = 0.17
INK, MUTED, BAND = "#1b1f24", "#57606a", "#eef1f4"

# Okabe and Ito, "Color Universal Design": told apart with any common colour blindness.
BLUE, ORANGE, GREEN, VERMILION = "#0072b2", "#e69f00", "#009e73", "#d55e00"
SKY, PURPLE, YELLOW, GREY = "#56b4e9", "#cc79a7", "#f0e442", "#999999"
PALETTE = (BLUE, ORANGE, GREEN, VERMILION, SKY, PURPLE, INK, GREY)

_MAX_NAME_LINES = 4
_LEGEND_LETTERS = 116
_NOTE_LETTERS = 136
_KEY_LETTERS = 8  # the width of a sample and the gap after it

_STYLE_SHEET = Path(__file__).with_name("house.mplstyle")
_ONE_COLUMN = ContextVar("one_column", default=False)


@contextmanager
def house_style() -> Iterator[None]:
    """Draw and save inside this. It ignores the user's own matplotlib settings."""
    with matplotlib.style.context(_STYLE_SHEET, after_reset=True), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


@contextmanager
def one_column() -> Iterator[None]:
    """Figures drawn inside this fit one column of a two-column page, with type of the same size."""
    token = _ONE_COLUMN.set(True)
    try:
        yield
    finally:
        _ONE_COLUMN.reset(token)


def narrow() -> bool:
    return _ONE_COLUMN.get()


def width_in() -> float:
    return _COLUMN_IN if narrow() else _PAGE_IN


def letters(on_a_page: int) -> int:
    """How many fit in the same share of the figure's width."""
    return int(on_a_page * width_in() / _PAGE_IN)


def names_panels(count: int) -> bool:
    """In a paper, the name of a lone panel would be a title, which belongs in the caption."""
    return count > 1 or not narrow()


def new_figure(height_in: float) -> Figure:
    return Figure(figsize=(width_in(), height_in), layout="constrained")


def wrapped(name: str, width: int) -> str:
    return textwrap.fill(
        without_controls(name),
        width,
        break_on_hyphens=False,
        max_lines=_MAX_NAME_LINES * (1 + narrow()),
        placeholder=" …",
    )


def line_count(text: str) -> int:
    return text.count("\n") + 1


def write_beside(axes: Axes, x: float, y: float, text: str, colour: str = MUTED) -> None:
    """Small text just to the right of a point."""
    shifted = axes.transData + ScaledTranslation(0.055, 0, axes.figure.dpi_scale_trans)
    label = axes.text(x, y, text, transform=shifted, va="center_baseline", size=6.5, color=colour)
    label.set_in_layout(False)


def round_ticks(most: int, whole: bool = False) -> MaxNLocator:
    return MaxNLocator(most, steps=[1, 2, 2.5, 5, 10], integer=whole)


def use_log_scale(axis: Axis, least: float, most: float) -> None:
    """Plain numbers on the ticks. Call it after setting the scale."""
    narrow = most / least < 12
    axis.set_major_locator(LogLocator(subs=(1, 3) if narrow else (1,), numticks=5))
    axis.set_major_formatter(FuncFormatter(lambda value, _: _short(value)))
    axis.set_minor_locator(NullLocator())


def _short(value: float) -> str:
    return f"{number(value / 1000)}k" if value >= 1000 else number(value)


def add_legend(
    figure: Figure,
    handles: Sequence[Artist],
    labels: Sequence[str],
    modelled: bool | np.bool = False,
    notes: Sequence[str] = (),
) -> None:
    """Put a key and `notes` under the figure, and make room for them."""
    if modelled:
        notes = [MODELLED_NOTE, *notes]
    if not labels and not notes:
        return
    labels = [wrapped(label, 48) for label in labels]
    notes = [wrapped(note, letters(_NOTE_LETTERS)) for note in notes]
    columns = _legend_columns(labels)
    lines = math.ceil(sum(map(line_count, labels)) / columns) + sum(map(line_count, notes))
    figure.set_figheight(figure.get_figheight() + 0.1 + LINE_IN * lines)
    if not labels:
        figure.supxlabel("\n".join(notes), fontsize=7, color=MUTED)
        return
    legend = figure.legend(
        handles, labels, loc="outside lower center", ncols=columns, title="\n".join(notes)
    )
    legend.get_title().set(color=MUTED, size=7, multialignment="center")


def _legend_columns(labels: Sequence[str]) -> int:
    """The fewest columns that give the fewest rows, within the figure's width."""
    widths = [max(map(len, label.split("\n"))) + _KEY_LETTERS for label in labels]
    for rows in range(1, len(labels)):
        columns = math.ceil(len(labels) / rows)
        if sum(part.max() for part in np.array_split(widths, columns)) <= letters(_LEGEND_LETTERS):
            return columns
    return 1
