"""`adaptive`: each station picks its scheme by a policy, and never goes below the user's floor."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from pqv2x.settings.stations import SecuritySettings

ADAPTIVE = "adaptive"
LADDER = ("ecdsa", "tesla", "hybrid")  # weakest and lightest first


@dataclass(frozen=True)
class Observation:
    """What a station knows as it picks. It unpacks into its first four fields."""

    cbr: float
    backlog: float  # seconds of work waiting on its processor
    queued_frames: int
    previous: str
    neighbours: int = 0  # the stations that it has heard since it last picked
    speed: float = 0.0  # m/s
    received: float = 0.0  # secured messages a second, over that time
    failed: float = 0.0  # the share of those that it could not check, or rejected
    ladder: tuple[str, ...] = LADDER

    def __iter__(self) -> Iterator[Any]:
        return iter((self.cbr, self.backlog, self.queued_frames, self.previous))

    def vector(self) -> list[float]:
        """Its numbers, for a model. The last is the place of `previous` on the ladder."""
        load, rung = (self.cbr, self.backlog, self.queued_frames), self.ladder.index(self.previous)
        return [*load, self.neighbours, self.speed, self.received, self.failed, rung]


Policy = Callable[..., str]
"""Takes an Observation, and then its own settings if it declares any."""


def ladder_names(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\s+,]+", text))


def allowed_schemes(settings: SecuritySettings) -> tuple[tuple[str, ...], str]:
    """The schemes on the ladder, weakest first, and the weakest that may be picked."""
    if settings.ladder is None:
        return LADDER, settings.floor
    names = ladder_names(settings.ladder)
    return names, names[0] if names else ""
