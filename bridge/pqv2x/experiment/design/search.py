"""Chooses which designs to run: a coordinate search for each scheme, and races between them.

Each scheme starts from its defaults, and changes one at a time for as long as that pays. So
no change is made without a gain, and searches that share a scheme share its stored runs.
"""

from collections.abc import Callable, Generator, Iterator, Sequence
from typing import NamedTuple, TypeVar

from pqv2x.experiment.design.dimensions import Dimension
from pqv2x.experiment.design.space import Candidate, Space
from pqv2x.tables import Cell

SEARCH_SEEDS = 3
"""One screens the designs, and the others decide the close calls."""
COST_OF_A_CHANGE = 0.002
"""The score that a setting must gain to leave the value that it has in today's standards."""
_CLOSE = 0.01  # a smaller gain may be one seed's luck, and is not worth a further pass
_SCHEMES_TUNED = 2
_SHORTFALL_FACTOR = 2  # a scheme that loses this many times as much as its group's leader is out
_RACED = 3

Scores = Callable[[Sequence[Candidate], range], list[float]]
"""Each design's mean score over these of the search's seeds, which are numbered from 0."""


class _Needs(NamedTuple):
    """The runs without which a search cannot go on."""

    screened: Sequence[Candidate] = ()
    raced: Sequence[Candidate] = ()


_Result = TypeVar("_Result")
_Steps = Generator[_Needs, None, _Result]


class _Worth:
    """Designs' scores, less the cost of their changes."""

    def __init__(self, scores: Scores) -> None:
        self._scores = scores
        self.screened: dict[Candidate, float] = {}
        self.raced: dict[Candidate, float] = {}
        """Over all the search's seeds."""

    def measure(self, needs: _Needs) -> None:
        self.screened |= self._of(needs.screened, range(1))
        for design, later in self._of(needs.raced, range(1, SEARCH_SEEDS)).items():
            self.raced[design] = (self.screened[design] + (SEARCH_SEEDS - 1) * later) / SEARCH_SEEDS

    def _of(self, designs: Sequence[Candidate], seeds: range) -> dict[Candidate, float]:
        scores = zip(designs, self._scores(designs, seeds), strict=True)
        return {design: score - COST_OF_A_CHANGE * design.changes for design, score in scores}


def search(groups: Sequence[Sequence[Space]], scores: Scores) -> list[tuple[Candidate, float]]:
    """Each group's best design, and its worth: its score less the cost of its changes."""
    worth = _Worth(scores)
    races = [_Race([_Climb(space, worth) for space in group], worth) for group in groups]
    for needs in _together([race.steps() for race in races]):
        worth.measure(needs)
    return [(race.leader.design, worth.raced[race.leader.design]) for race in races]


def best_of(designs: Sequence[Candidate], scores: Scores) -> Candidate:
    """Over all the search's seeds."""
    worth = _Worth(scores)
    worth.measure(_Needs(designs, designs))
    return max(designs, key=worth.raced.__getitem__)


def _together(searches: Sequence[_Steps[None]]) -> _Steps[None]:
    """In step, so that each round has runs for several cores."""
    while steps := [step for each in searches if (step := next(each, None)) is not None]:
        yield _Needs(*([each for own in kind for each in own] for kind in zip(*steps, strict=True)))


class _Point(NamedTuple):
    """A design, with a value for each dimension of its space, also those that do nothing in it."""

    space: Space
    choice: dict[str, Cell]
    design: Candidate

    def moved(self, key: str, value: Cell) -> "_Point | None":
        """None if that is no design, or the same one."""
        design = self.space.candidate(choice := self.choice | {key: value})
        return _Point(self.space, choice, design) if design and design is not self.design else None


class _Climb:
    """One scheme's search, under one seed."""

    def __init__(self, space: Space, worth: _Worth) -> None:
        self._screened = worth.screened
        self.point = _Point(space, {each.key: each.start for each in space.dimensions}, space.start)
        self.tried = {space.start: self.point}

    @property
    def worth(self) -> float:
        return self._screened[self.point.design]

    def one_pass(self, main: bool) -> _Steps[None]:
        """Over its main dimensions, or over the others."""
        for dimension in self.point.space.dimensions:
            while dimension.is_main == main and (yield from self._step(dimension)):
                pass

    def _step(self, dimension: Dimension) -> _Steps[bool]:
        """Returns whether it moved."""
        values = _next_to(self.point.choice[dimension.key], dimension.values)
        moves = {p.design: p for value in values if (p := self.point.moved(dimension.key, value))}
        if not moves:
            return False
        self.tried |= moves
        yield _Needs(screened=list(moves))
        best = max(moves, key=self._screened.__getitem__)
        if has_moved := self._screened[best] > self.worth:
            self.point = moves[best]
        return has_moved


def _next_to(value: Cell, values: Sequence[Cell]) -> Iterator[Cell]:
    """Among numbers the two beside it, and all of any other values."""
    place = values.index(value)
    for index, other in enumerate(values):
        are_numbers = isinstance(value, int | float) and isinstance(other, int | float)
        if index != place and not (are_numbers and abs(index - place) > 1):
            yield other


class _Race:
    """Finds the best design of several schemes."""

    def __init__(self, climbs: list[_Climb], worth: _Worth) -> None:
        self._climbs, self._worth = climbs, worth
        self.leader = climbs[0].point

    def steps(self) -> _Steps[None]:
        yield from self._tune()
        yield from self._decide()
        yield from self._undo_needless_changes()

    def _tune(self) -> _Steps[None]:
        """All get their main settings, the leading ones a whole pass, and the best any more."""
        climbs = self._climbs
        yield _Needs(screened=[climb.point.design for climb in climbs])
        yield from _together([climb.one_pass(main=True) for climb in climbs])
        worths = {climb: climb.worth for climb in climbs}
        ranked = sorted(climbs, key=lambda climb: -climb.worth)
        most_shortfall = _SHORTFALL_FACTOR * (1 - ranked[0].worth)
        leaders = [each for each in ranked[:_SCHEMES_TUNED] if 1 - each.worth <= most_shortfall]
        yield from _together([climb.one_pass(main=False) for climb in leaders])
        best = max(climbs, key=lambda climb: climb.worth)
        before = worths[best]
        while best.worth > before + _CLOSE:
            yield from best.one_pass(main=True)
            before = best.worth
            yield from best.one_pass(main=False)

    def _decide(self) -> _Steps[None]:
        screened = self._worth.screened
        tried = {design: point for climb in self._climbs for design, point in climb.tried.items()}
        ranked = sorted(tried, key=lambda design: -screened[design])[:_RACED]
        close = [each for each in ranked if screened[each] >= screened[ranked[0]] - 2 * _CLOSE]
        yield _Needs(raced=close)
        self.leader = tried[max(close, key=self._worth.raced.__getitem__)]

    def _undo_needless_changes(self) -> _Steps[None]:
        """A change may have won by luck, or have been made needless by a later one."""
        screened, raced = self._worth.screened, self._worth.raced
        for key, values, _, usual, _ in self.leader.space.dimensions:
            allowed = [value for value in usual if value in values]
            if not allowed or self.leader.choice[key] in allowed:
                continue
            if plainer := self.leader.moved(key, allowed[0]):
                yield _Needs(screened=[plainer.design])
                if screened[plainer.design] > screened[self.leader.design] - _CLOSE:
                    yield _Needs(raced=[plainer.design])
                    if raced[plainer.design] > raced[self.leader.design]:
                        self.leader = plainer
