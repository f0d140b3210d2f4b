"""The designs that a search may choose from: each scheme's, within the task's rules."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from pqv2x.analysis.design import Discarded, Reason
from pqv2x.crypto import catalogue
from pqv2x.errors import InputError
from pqv2x.experiment.checks import idle_settings
from pqv2x.experiment.compare.designs import SCHEME, SIGNATURE, TODAYS_SCHEME
from pqv2x.experiment.compare.pairs import Case
from pqv2x.experiment.design.algorithms import Shortlist
from pqv2x.experiment.design.dimensions import (
    DELIVERY,
    REQUESTS,
    SPACING,
    TIMING_VALUES,
    Dimension,
    check_given,
    dimensions_of,
    given_values,
    usable_names,
)
from pqv2x.experiment.design.task import Task
from pqv2x.security.claim import Guarantee
from pqv2x.security.registry import SCHEMES
from pqv2x.security.scheme import StatefulScheme
from pqv2x.security.scheme_set import run_claim
from pqv2x.security.sizes import PacketSizes, measure_packets
from pqv2x.tables import Cell


@dataclass(frozen=True, eq=False)
class Candidate:
    """One design. A space gives the same object for all choices that come to the same runs."""

    choice: Mapping[str, Cell]
    """Its scheme, and each other setting that does something and is not the deployment's."""
    cases: Sequence[Case]
    """Under each of the task's conditions."""
    changes: int
    """How many of its settings a standard would have to change."""
    sizes: PacketSizes


@dataclass(eq=False)
class Space:
    """One scheme's designs."""

    task: Task
    scheme: str
    dimensions: list[Dimension]
    _by_choice: dict[str, Candidate | Reason] = field(default_factory=dict)

    @property
    def start(self) -> Candidate:
        """`lay_out` has seen that there is one."""
        start = self.candidate({each.key: each.start for each in self.dimensions})
        assert start
        return start

    def candidate(self, choice: Mapping[str, Cell]) -> Candidate | None:
        """None if it cannot run, or breaks one of the task's rules."""
        try:
            found = self.examine(choice)
        except InputError:
            return None
        return found if isinstance(found, Candidate) else None

    def examine(self, choice: Mapping[str, Cell]) -> Candidate | Reason:
        """The design, or the rule that it breaks. Raises InputError if it cannot run."""
        todays = self.task.todays[0].first.stored_settings
        own = {
            key: value
            for key, value in sorted(({SCHEME: self.scheme} | dict(choice)).items())
            if key in (SCHEME, SIGNATURE) or value != todays.get(key)
        }
        if repr(own) not in self._by_choice:
            self._by_choice[repr(own)] = self._examined(own)
        return self._by_choice[repr(own)]

    def _examined(self, choice: dict[str, Cell]) -> Candidate | Reason:
        first, *others = self.task.todays
        case = first.with_settings(choice)
        sizes = measure_packets(case.settings.security, case.settings.plugin)
        if needless := choice.keys() & self._needless_keys(case, sizes):
            return self.examine({key: choice[key] for key in choice.keys() - needless})
        if broken := self._broken_rule(case, sizes):
            return broken
        usual = {each.key: each.usual for each in self.dimensions}
        changes = sum(choice[key] not in usual[key] for key in choice.keys() & usual.keys())
        cases = [case, *(each.with_settings(choice) for each in others)]
        return Candidate(choice, cases, changes, sizes)

    def _needless_keys(self, case: Case, sizes: PacketSizes) -> Iterator[str]:
        """Those whose values the search could not tell apart. They get no runs of their own."""
        security, code = case.settings.security, SCHEMES.find(self.scheme).code
        yield from idle_settings(case.settings, case.matrix)
        todays = self.task.todays[0].settings.security
        is_unspaced = security.certificate_spacing == code.certificate_spacing == 1
        if is_unspaced and todays.certificate_spacing is None:
            yield SPACING
        is_whole_ecdsa = (self.scheme, security.certificate_delivery) == (TODAYS_SCHEME, "whole")
        if is_whole_ecdsa and todays.certificate_delivery is None:
            yield DELIVERY
        # Shares keep their own interval, so of the usual rules only the requests' bytes matter.
        # But those rules still time a ticket for legacy receivers, whom no run of a search has.
        if security.certificate_delivery == "shares":
            unused = TIMING_VALUES.keys() - (() if sizes.has_legacy_ticket else {REQUESTS})
            yield from (d.key for d in self.dimensions if d.key in unused and len(d.values) > 1)

    def _broken_rule(self, case: Case, sizes: PacketSizes) -> Reason | None:
        security, is_rival = case.settings.security, self.scheme != TODAYS_SCHEME
        if is_rival and not case.is_quantum_safe:
            return Reason.NOT_QUANTUM_SAFE
        if self.task.legacy and not sizes.legacy_verifies:
            return Reason.NOT_LEGACY
        if self.task.standard_only and is_rival:
            if run_claim(security).quantum is not Guarantee.ACCEPTED:
                return Reason.NOT_SIGNED
            used = [catalogue.find(name, "signature") for name in sizes.algorithms]
            if not (any(each.level for each in used) and all(each.is_standard for each in used)):
                return Reason.NOT_STANDARD
        return None


def lay_out(task: Task) -> tuple[Space, list[Space], list[Discarded]]:
    """ECDSA's designs, each allowed quantum-safe scheme's, and what was discarded without a run."""
    check_given(task)
    shortlist = Shortlist(task.todays[0].first, task.standard_only)
    named = [str(name) for name in given_values(task, SCHEME) if name != TODAYS_SCHEME]
    schemes = named or [name for name in usable_names(SCHEMES, task) if name != TODAYS_SCHEME]
    discarded = [] if SIGNATURE in task.given else list(shortlist.discarded)
    rivals = []
    for scheme in schemes:
        space = Space(task, scheme, list(dimensions_of(task, scheme, shortlist)))
        try:
            start = space.examine({each.key: each.start for each in space.dimensions})
        except InputError:
            if named:
                raise
            start = Reason.CANNOT_RUN
        if isinstance(start, Candidate):
            rivals.append(space)
        elif named:
            raise InputError(f"{task.given[SCHEME].place}: {scheme} {_REFUSALS[start]}.")
        else:
            discarded.append(Discarded(scheme, start))
    if not rivals:
        raise InputError(
            "No quantum-safe scheme is left with these settings and options. Name one with "
            "--set security.scheme to see why."
        )
    beaten = [] if named else [s for s in rivals if any(_beats(each, s) for each in rivals)]
    discarded += [Discarded(each.scheme, Reason.BEATEN) for each in beaten]
    ecdsa = Space(task, TODAYS_SCHEME, list(dimensions_of(task, TODAYS_SCHEME, shortlist)))
    return ecdsa, [each for each in rivals if each not in beaten], discarded


def _beats(first: Space, second: Space) -> bool:
    """Whether both only sign, and the second adds bytes and algorithms to the first's."""
    own, other = first.start.sizes, second.start.sizes
    return (
        not any(issubclass(SCHEMES.find(s.scheme).code, StatefulScheme) for s in (first, second))
        and set(own.algorithms) < set(other.algorithms)
        and sum(own.with_digest) < sum(other.with_digest)
        and sum(own.with_certificate) < sum(other.with_certificate)
    )


_REFUSALS = {
    Reason.NOT_QUANTUM_SAFE: "does not make messages quantum-safe in this fleet, and a search is "
    "among those that do. `pqv2x compare` takes it",
    Reason.NOT_LEGACY: "cannot be verified by today's cars, as --legacy asks",
    Reason.NOT_SIGNED: "has no post-quantum signature on each message, as --standard-only asks",
    Reason.NOT_STANDARD: "needs an algorithm that is not standard or selected, which "
    "--standard-only forbids",
}
