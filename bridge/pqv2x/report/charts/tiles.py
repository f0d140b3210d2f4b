"""The figure of a comparison's brief as a picture, for slides and READMEs."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from pqv2x.report.brief.parts import TileBlock, Tiles
from pqv2x.report.charts import style

_NAMES_IN, _ROW_IN, _GAP_IN, _LINE_IN = 1.9, 0.44, 0.04, 0.15
_WIDEST_TILE_IN = 1.6
# As in brief.css.
_FILLS = {"today": "#e9ecef", "good": "#d5eddd", "open": "#fcf3cf", "bad": "#f8d7d0"}


def picture(title: str, tiles: Tiles, colours: Sequence[str]) -> Figure:
    """Drawn in inches from the top left, and then given the height that it took."""
    figure = Figure(figsize=(style.width_in(), 1))
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    axes.text(_GAP_IN, 2 * _GAP_IN, title, va="top", size=9, weight="bold")
    depth_in = 2 * _LINE_IN + _GAP_IN
    for block in tiles.blocks:
        depth_in = _draw(axes, block, colours, depth_in)
    axes.set(xlim=(0, style.width_in()), ylim=(depth_in, 0))
    figure.set_figheight(depth_in)
    return figure


def _draw(axes: Axes, block: TileBlock, colours: Sequence[str], top_in: float) -> float:
    """Returns where it ends."""
    width_in = min((style.width_in() - _NAMES_IN) / len(block.columns), _WIDEST_TILE_IN)
    lefts_in = [_NAMES_IN + column * width_in for column in range(len(block.columns))]
    axes.text(_GAP_IN, top_in, style.wrapped(block.heading, 28), va="top", size=7, weight="bold")
    for left_in, (name, detail) in zip(lefts_in, block.columns, strict=True):
        middle_in = left_in + width_in / 2
        axes.text(middle_in, top_in, style.wrapped(name, 60), ha="center", va="top", weight="bold")
        axes.text(
            middle_in, top_in + _LINE_IN, detail, ha="center", va="top", size=7, color=style.MUTED
        )
    top_in += 3 * _LINE_IN
    for scheme, label, tiles in block.rows:
        y_in = top_in + (_ROW_IN - _GAP_IN) / 2
        axes.plot(2 * _GAP_IN, y_in, "o", color=colours[scheme], markersize=5)
        pieces = label.replace(" (", "\n(", 1).split("\n") if label[24:] else [label]
        name = "\n".join(style.wrapped(piece, 24) for piece in pieces)
        axes.text(5 * _GAP_IN, y_in, name, va="center", weight="bold", size=7.5)
        for left_in, tile in zip(lefts_in, tiles, strict=True):
            if tile is None:
                continue
            fill, x_in = _FILLS.get(tile.kind), left_in + (width_in - _GAP_IN) / 2
            size_in = width_in - _GAP_IN, _ROW_IN - _GAP_IN
            edge = fill or "#dde1e6"
            axes.add_patch(Rectangle((left_in, top_in), *size_in, fc=fill or "white", ec=edge))
            if not tile.values:
                axes.text(x_in, y_in, tile.verdict, ha="center", va="center", color=style.MUTED)
                continue
            axes.text(x_in, y_in - 0.02, tile.verdict, ha="center", va="baseline", weight="bold")
            axes.text(x_in, y_in + 0.04, " / ".join(tile.values), ha="center", va="top", size=7)
        top_in += _ROW_IN
    return top_in + _GAP_IN
