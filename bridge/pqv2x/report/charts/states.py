"""The figure of a comparison: a row of tiles for each scheme, and a column for each state."""

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from pqv2x.analysis.paired import Verdict
from pqv2x.analysis.today import AgainstToday, Outcome
from pqv2x.report.charts import style
from pqv2x.report.exhibit import Chart
from pqv2x.report.today import names

_MAX_ROWS, _MAX_COLUMNS = 24, 6
_LINE_IN = 0.135
_GAP_IN = 0.04
_NAMES_IN = 1.55
# Tints of the palette's blue, yellow and vermilion. The verdict is also written on each tile.
_FILLS = {Verdict.AS_TODAY: "#bfe0f2", Verdict.UNDECIDED: "#faf3b8", Verdict.WORSE: "#f6cdb0"}


def tiles(found: AgainstToday) -> Chart:
    """Drawn in inches from the top left, and then given the height that it took."""
    figure = style.new_figure(1)
    figure.set_layout_engine(None)
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    depth_in, room, is_cut = _GAP_IN, _MAX_ROWS, False
    for block in names.blocks(found):
        is_cut |= len(block.rows) > room or len(block.levels) > _MAX_COLUMNS
        shown = block._replace(rows=block.rows[:room], levels=block.levels[:_MAX_COLUMNS])
        room -= len(shown.rows)
        if shown.rows:
            depth_in = _draw_block(axes, found, shown, depth_in)
    shares = (f"{names.SHARE_NAMES[share]} share" for share in names.shares_shown(found.outcomes))
    key = f"From the top: {', '.join(['verdict', *shares, 'message rate'])}."
    if not style.narrow():
        key += " In brackets: points from ECDSA."
    key = style.wrapped(key, style.letters(130))
    axes.text(0.02, depth_in, key, va="top", size=6.5, color=style.MUTED)
    depth_in += _LINE_IN * style.line_count(key)
    axes.set(xlim=(0, style.width_in()), ylim=(depth_in, 0))
    figure.set_figheight(depth_in)
    return Chart(figure, "The tables have the rest." if is_cut else "")


def _draw_block(axes: Axes, found: AgainstToday, block: names.Block, top_in: float) -> float:
    """Returns where it ends. In a narrow figure, each name stands above its row."""
    left_in = 0 if style.narrow() else _NAMES_IN
    width_in = min((style.width_in() - left_in) / len(block.levels), 2)
    size = 6 if style.narrow() else 7.5
    if block.conditions:
        heading = style.wrapped(block.conditions, style.letters(100))
        axes.text(0, top_in, heading, va="top", weight="bold")
        top_in += _LINE_IN * (style.line_count(heading) + 0.5)
    for column, level in enumerate(block.levels):
        first, *rest = names.level_heading(level).split("\n")
        lines = [style.wrapped(first, 40).replace("\n", " "), *rest]
        _write(axes, left_in + (column + 0.5) * width_in, top_in, lines, size)
    top_in += 3 * _LINE_IN + _GAP_IN
    shares = names.shares_shown(found.outcomes)
    tile_in = (len(shares) + 2) * _LINE_IN + 3 * _GAP_IN
    for row in block.rows:
        name = names.name(found, found.design(row[0]))
        if style.narrow():
            name = style.wrapped(name, 56)
            axes.text(0, top_in + _GAP_IN, name, va="top", size=7)
            top_in += _LINE_IN * style.line_count(name) + _GAP_IN
        else:
            parts = name.replace(" (", "\n(", 1).split("\n", 1)
            name = "\n".join(style.wrapped(part, 22) for part in parts)
            axes.text(0.02, top_in + tile_in / 2, name, va="center", size=size)
        for column, level in enumerate(block.levels):
            if outcome := names.at_level(row, level):
                corner = left_in + column * width_in + _GAP_IN / 2, top_in
                axes.add_patch(_tile(found, outcome, corner, width_in - _GAP_IN, tile_in - _GAP_IN))
                lines = _lines(found, outcome, shares)
                start_in = top_in + (tile_in - _GAP_IN - len(lines) * _LINE_IN) / 2
                _write(axes, left_in + (column + 0.5) * width_in, start_in, lines, size)
        top_in += tile_in
    return top_in + _GAP_IN


def _tile(
    found: AgainstToday, outcome: Outcome, corner: tuple[float, float], width: float, height: float
) -> Rectangle:
    fill = _FILLS.get(outcome.verdict) if outcome.verdict else None
    if found.design(outcome).is_today:
        fill = style.BAND
    return Rectangle(corner, width, height, fc=fill or "white", ec=fill or "#dde1e6", lw=0.6)


def _lines(found: AgainstToday, outcome: Outcome, shares: list[str]) -> list[str]:
    lines = [names.verdict_word(found, outcome)]
    if not outcome.judged:
        return lines
    for share in map(outcome.of, shares):
        text = f"{names.in_percent(share)}%" if share else "-"
        if share and not (found.design(outcome).is_today or style.narrow()):
            text += f" ({names.in_points(share.difference.mean)})"
        lines.append(text)
    return [*lines, names.rate(outcome)]


def _write(axes: Axes, x_in: float, top_in: float, lines: list[str], size: float) -> None:
    """Centred, with the first line in bold unless it is alone."""
    for index, line in enumerate(lines):
        weight = "bold" if index == 0 and lines[1:] else "normal"
        y_in = top_in + (index + 0.5) * _LINE_IN
        axes.text(x_in, y_in, line, ha="center", va="center_baseline", size=size, weight=weight)
