"""Which cars on an open highway would have met before the run began.

A station sends its certificate when it first hears another. Distant ones are heard so seldom that a
fleet that started as strangers would go on meeting, and sending too many certificates, for 15 s.

Cars that drive towards each other do start as strangers, however near. How far they are heard
depends on the load, and they close in so fast that those in earshot have met within the warm-up.
"""

from collections.abc import Iterable
from typing import NamedTuple

from pqv2x.seam import Moved


class _Start(NamedTuple):
    x_m: float
    drives_east: bool


class Acquaintances:
    """They only spare a greeting. Every certificate must still be received and checked."""

    def __init__(self, start: Moved) -> None:
        starts = map(_Start, start.x_m.tolist(), (start.heading_deg % 360 < 180).tolist())
        self._starts = dict(zip(start.stations.tolist(), starts, strict=True))
        self._first_digests: dict[int, bytes] = {}

    def strangers_among(self, hearers: Iterable[int], sender: int, digest: bytes) -> Iterable[int]:
        """Leaves out those that had met the sender, under its first pseudonym."""
        if sender not in self._starts or self._first_digests.setdefault(sender, digest) != digest:
            return hearers
        return [each for each in hearers if self._were_strangers(each, sender)]

    def _were_strangers(self, hearer: int, sender: int) -> bool:
        """Cars that had passed each other, or drove the same way, were not."""
        if hearer not in self._starts:
            return True
        western, eastern = sorted((self._starts[hearer], self._starts[sender]))
        return western.drives_east and not eastern.drives_east
