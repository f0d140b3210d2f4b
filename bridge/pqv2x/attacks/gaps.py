"""What an attack could not try. Its failure then says nothing about the scheme."""

from collections.abc import Collection, Iterator
from enum import StrEnum

from pqv2x.security.message import MessageType
from pqv2x.security.scheme import StatefulScheme
from pqv2x.security.scheme_set import SchemeSet


class Gap(StrEnum):
    """The values are stored in notices, so they stay."""

    # The run has nothing of the kind that the attack aims at.
    NO_SECRET = "no-secret"
    NO_MOTION = "no-motion"
    NO_PSEUDONYM = "no-pseudonym"
    # The scheme does not tell attackers how to make these.
    FORGE_FROM = "forge_from"
    FALSIFY = "falsify"
    FALSE_CONTROL = "false_control"
    # The run did not put the attack to the test.
    UNHEARD = "unheard"
    UNCHECKED = "unchecked"
    NO_CHANGE = "no-change"
    NEVER_WINS = "never-wins"

    @property
    def leaves_claim_open(self) -> bool:
        return self not in (Gap.NO_SECRET, Gap.NO_MOTION, Gap.NO_PSEUDONYM)


def gaps_against(
    schemes: SchemeSet, sends_cams: bool, forged_types: Collection[MessageType]
) -> Iterator[Gap]:
    """All that an attacker could lack in this run. Each has only those in its `possible_gaps`."""
    stateful = schemes.stateful.values()
    if not stateful:
        yield Gap.NO_SECRET
    if not (sends_cams and states_motion(schemes)):
        yield Gap.NO_MOTION
    if not schemes.uses_certificates:
        yield Gap.NO_PSEUDONYM
    for hook in (Gap.FORGE_FROM, Gap.FALSIFY):
        if any(getattr(type(each), hook) is getattr(StatefulScheme, hook) for each in stateful):
            yield hook
    if any(type not in forged_types for each in stateful for type in each.control_types):
        yield Gap.FALSE_CONTROL


def states_motion(schemes: SchemeSet) -> bool:
    """The standards' CAMs and BSMs always do, and `compact`'s only for a scheme that reads it."""
    return schemes.encoding.has_network_headers or schemes.all[0].reads_motion
