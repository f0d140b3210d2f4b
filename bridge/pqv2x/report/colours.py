"""Each scheme's one colour in report.html."""

import colorsys
import itertools
from collections.abc import Iterator

from pqv2x.analysis.points import Points

TODAY = "#4b535c"
# The first six are Okabe and Ito's, which are told apart with any common colour blindness.
_PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6a3d9a", "#8c6d31")
PART_COLOURS = (
    *("#c5d3df", "#f2c4a0", "#b9dca8", "#e9a3a3"),
    *("#cdb9e6", "#ecdf8f", "#9bd8d3", "#b5aa9c"),
)
"""For the parts of a whole. They are pale, so that none passes for a scheme."""
_GOLDEN_TURN = 0.381966  # hues this far apart never repeat, and stay evenly spread


def scheme_colours(points: Points) -> list[str]:
    colours = itertools.chain(_PALETTE, _further_colours())
    return [TODAY if each.is_today else next(colours) for each in points.schemes]


def _further_colours() -> Iterator[str]:
    for step in itertools.count():
        channels = colorsys.hls_to_rgb((0.2 + step * _GOLDEN_TURN) % 1, 0.42, 0.7)
        yield "#" + bytes(round(255 * each) for each in channels).hex()
