"""What a scheme promises, as data that an attack can contradict."""

from enum import StrEnum

from msgspec import Struct


class Guarantee(StrEnum):
    """What one kind of attacker cannot achieve at a PQC receiver."""

    NOTHING = "nothing"
    CERTIFICATES = "certificates"  # it cannot mint a certificate, though it may forge messages
    CONFIRMED = "confirmed"  # no false message is confirmed, though one may be accepted first
    ACCEPTED = "accepted"  # no false message is accepted


class Assumption(StrEnum):
    CLOCK_BOUND = "clock-bound"  # two clocks differ by at most `security.clock_bound`


class Claim(Struct, frozen=True):
    """The guarantee against each kind of attacker, and what confirmations rest on."""

    classical: Guarantee
    quantum: Guarantee
    assumptions: frozenset[Assumption] = frozenset()

    @property
    def strength(self) -> tuple[int, ...]:
        """For ordering schemes from the weakest up."""
        return tuple(map(list(Guarantee).index, (self.classical, self.quantum)))
