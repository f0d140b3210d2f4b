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


class MotionBound(Struct, frozen=True):
    """Motion that is confirmed ahead of its message is this near to one that its sender stated."""

    position_m: float = 0
    velocity_m_per_s: float = 0
    time_s: float = 0  # between the dates of the two messages


class Claim(Struct, frozen=True):
    """The guarantee against each kind of attacker, and what confirmations rest on."""

    classical: Guarantee
    quantum: Guarantee
    assumptions: frozenset[Assumption] = frozenset()
    motion: MotionBound = MotionBound()
    # A jump in GNSS time moves no clock, so it cannot break the clock bound.
    steady_clock: bool = False
    # Neither its fields nor its control messages join two pseudonyms of one station.
    unlinkable: bool = False

    @property
    def strength(self) -> tuple[int, ...]:
        """For ordering schemes from the weakest up."""
        return tuple(map(list(Guarantee).index, (self.classical, self.quantum)))
