"""One step is one vehicle's choice of scheme, so a learned model can be a policy unchanged."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from numpy.typing import NDArray

from pqv2x.errors import InputError
from pqv2x.experiment.api import AnyPath, simulate
from pqv2x.experiment.stepping import SteppedRun, Turn
from pqv2x.security.adaptive import ADAPTIVE, LADDER, ladder_names

_WINDOW_S = 1.0


class Outcomes(NamedTuple):
    """Shares of all pairs of message and receiver within `verdict.range`, in the last second."""

    received: float
    verified: float
    """Accepted within `verdict.deadline`."""
    confirmed: float
    """Proof against a quantum attacker within `verdict.confirm_deadline`."""


Reward = Callable[[Outcomes], float]
"""What one second of such outcomes is worth."""


def delivery_and_protection(outcomes: Outcomes) -> float:
    return (outcomes.verified + outcomes.confirmed) / 2


class Earnings:
    """Turns a run's running totals into the reward for each stretch of time."""

    def __init__(self, reward: Reward, run: SteppedRun) -> None:
        self._reward, self._run = reward, run
        from_s, self._to_s = run.measured
        # A window that is not yet full would lack the confirmations that come late.
        self._paid_until_s = from_s + _WINDOW_S
        if self._paid_until_s >= self._to_s:
            raise InputError(
                f"This episode could earn no reward: that begins at {self._paid_until_s:g} s, a "
                f"second after the warm-up, and ends at {self._to_s:g} s. Lengthen duration."
            )
        self._totals = deque([(run.now, run.pairs())])

    def collect(self) -> float:
        """What the time since the last call was worth."""
        now_s, totals = self._run.now, self._run.pairs()
        self._totals.append((now_s, totals))
        while self._totals[1][0] <= now_s - _WINDOW_S:
            self._totals.popleft()
        _, before = self._totals[0]
        offered, *counts = (now - then for now, then in zip(totals, before, strict=True))
        unpaid_s = max(min(now_s, self._to_s) - self._paid_until_s, 0)
        self._paid_until_s += unpaid_s
        if not (offered and unpaid_s):
            return 0.0
        # A late confirmation may belong to a message from before the window.
        outcomes = Outcomes(*(min(count / offered, 1.0) for count in counts))
        return float(self._reward(outcomes)) * unpaid_s


Vector = NDArray[np.float32]
Info = dict[str, Any]

_ANY = np.finfo(np.float32).max
# Far above the seeds that people type, so that a study does not meet one that was trained on.
_DRAWN_SEEDS = (2**20, 2**31)
_OWN_KEYS = {
    "seed": "pass it to reset",
    "security.scheme": "pass `schemes`",
    "security.ladder": "pass `schemes`",
    "security.policy": "the agent is the policy",
}


class SchemeChoice(gymnasium.Env[Vector, np.int64]):
    """Vehicles take turns, each once a second, and all share the fleet's reward.

    `experiment`, `settings` and `plugins` are as for `pqv2x.simulate`. An action is an index in
    `schemes`, which go from the weakest up. An observation is `Observation.vector()`.
    """

    def __init__(
        self,
        experiment: AnyPath = "highway",
        settings: Mapping[str, object] | None = None,
        *,
        schemes: Sequence[str] = LADDER,
        reward: Reward = delivery_and_protection,
        plugins: Iterable[AnyPath] = (),
        render_mode: str | None = None,
    ) -> None:
        if render_mode is not None:
            raise InputError(f"render_mode is {render_mode!r}, and this environment draws nothing.")
        self._ladder = schemes if isinstance(schemes, str) else "+".join(schemes)
        self._experiment, self._settings, self._reward = experiment, dict(settings or {}), reward
        self._plugins = [plugins] if isinstance(plugins, str | os.PathLike) else list(plugins)
        self._simulation(0, {})  # refuses bad settings now, and starts nothing
        self.schemes = ladder_names(self._ladder)
        self.action_space = gymnasium.spaces.Discrete(len(self.schemes))
        most = np.array([1, _ANY, _ANY, _ANY, _ANY, _ANY, 1, len(self.schemes) - 1], np.float32)
        self.observation_space = gymnasium.spaces.Box(0, most)
        self._open = ExitStack()
        self._run: SteppedRun
        self._earnings: Earnings
        self._turn: Turn | None = None

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Vector, Info]:
        """`seed` is the run's. `options` are further settings, for this episode alone."""
        super().reset(seed=seed)
        self.close()
        seed = int(self.np_random.integers(*_DRAWN_SEEDS)) if seed is None else seed
        self._run = self._open.enter_context(self._simulation(seed, options or {}))
        self._earnings = Earnings(self._reward, self._run)
        self._turn = turn = self._run.next_turn()
        if turn is None:
            self.close()
            raise InputError(
                "The run ended before any vehicle had a choice to make. Check that vehicles "
                "drive, and that security.pqc_share is above 0."
            )
        return _vector(turn), {"time": self._run.now, "station": turn.station}

    def step(self, action: int | np.int64) -> tuple[Vector, float, bool, bool, Info]:
        if (turn := self._turn) is None:
            raise gymnasium.error.ResetNeeded("No episode is under way. Call reset.")
        if not self.action_space.contains(action):
            raise InputError(
                f"{action!r} is no action. Give a whole number from 0 to {len(self.schemes) - 1}, "
                f"for {', '.join(self.schemes)}."
            )
        run = self._run
        run.choose(turn.station, turn.seen.ladder[action])
        self._turn = following = run.next_turn()
        reward = self._earnings.collect()
        if following:
            info = {"time": run.now, "station": following.station}
            return _vector(following), reward, False, False, info
        tables = run.finish()
        tables["runs"]["security.policy"] = None  # no named policy chose
        self.close()
        return _vector(turn), reward, False, True, {"time": run.now, "tables": tables}

    def close(self) -> None:
        self._turn = None
        self._open.close()

    def _simulation(self, seed: int, options: Info) -> AbstractContextManager[SteppedRun]:
        given = self._settings | options
        if key := min(given.keys() & _OWN_KEYS, default=None):
            raise InputError(f"The environment sets {key} itself: {_OWN_KEYS[key]}.")
        own = {"seed": seed, "security.scheme": ADAPTIVE, "security.ladder": self._ladder}
        return simulate(self._experiment, given | own, plugins=self._plugins)


def _vector(turn: Turn) -> Vector:
    return np.array(turn.seen.vector(), np.float32)
