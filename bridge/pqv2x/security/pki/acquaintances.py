"""Which cars on an open highway would have met before the run began.

A station sends its certificate when it first hears another. Distant ones are heard so seldom that a
fleet that started as strangers would go on meeting, and sending too many certificates, for 15 s.
"""

from collections.abc import Iterable

from pqv2x.seam import Moved

_EARSHOT_M = 1200


class Acquaintances:
    """They only spare a greeting. Every certificate must still be received and checked."""

    def __init__(self, start: Moved) -> None:
        self._start_x_m = dict(zip(start.stations.tolist(), start.x_m.tolist(), strict=True))
        self._first_digests: dict[int, bytes] = {}

    def strangers_among(self, hearers: Iterable[int], sender: int, digest: bytes) -> Iterable[int]:
        """Leaves out those that began the run near the sender, under its first pseudonym."""
        start_x_m = self._start_x_m
        if sender not in start_x_m or self._first_digests.setdefault(sender, digest) != digest:
            return hearers
        return [
            each
            for each in hearers
            if each not in start_x_m or abs(start_x_m[each] - start_x_m[sender]) > _EARSHOT_M
        ]
