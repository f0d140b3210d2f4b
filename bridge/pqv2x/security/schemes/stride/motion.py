"""What senders and receivers share: the timetable, and how a velocity becomes three levels."""

import cmath
import math

from msgspec import Struct

from pqv2x.crypto.hashes import descend_chain
from pqv2x.security import (
    Motion,
)
from pqv2x.security.tesla import (
    Root,
    Timetable,
)
from pqv2x.units import NS_PER_MS, NS_PER_S

SLOT_NS = 100 * NS_PER_MS
LAST_SLOT = 3000
# A slot has one key for each of these. The one that a message discloses says how many slots older
# a base may be. An attacker can hash a key down, which shortens that reach, and never up.
REACH_SLOTS = (0, 5, 11, 23, 35)
KEYS_PER_SLOT = len(REACH_SLOTS)
TIMETABLE = Timetable(
    interval_ns=SLOT_NS // KEYS_PER_SLOT,
    delay_intervals=KEYS_PER_SLOT,
    checkpoint_intervals=201 * KEYS_PER_SLOT,
    lead_intervals=KEYS_PER_SLOT,
    buffer_ns=(REACH_SLOTS[-1] + 1) * SLOT_NS,
)
SALT_BYTES = VALUE_BYTES = 16
ANCHOR_BYTES = SALT_BYTES + 16  # then the tree's root
VALUES_BYTES = 3 * VALUE_BYTES
STEPS_PER_M_PER_S = 8
RISE = 10  # levels a slot, on each chain: an acceleration of 12.5 m/s² would keep one level
FIRST_LEVEL = 1000  # of a vehicle at rest in slot 0, so that no level is negative
TOP_SPEED_M_PER_S = 120
TOLERANCE_M = 1.0

_THIRD_TURN = cmath.rect(1, -2 * math.pi / 3)
_HALF_SLOT_S = SLOT_NS / NS_PER_S / 2


class State(Struct, gc=False):
    """A vehicle's motion as of its slot's start. Vectors are complex: north, and i times east."""

    slot: int
    position_m: complex
    velocity_m_per_s: complex
    levels: tuple[int, int, int]
    values: bytes  # each motion chain's, at its level
    # The earliest values that these are known to hash down to. It spares the simulator work.
    origin: bytes

    @classmethod
    def of(cls, motion: Motion, made_ns: int, root: Root, values: bytes = b"") -> "State":
        slot, into_ns = divmod(made_ns - root.start_ns, SLOT_NS)
        velocity = cmath.rect(motion.speed_m_per_s, math.radians(motion.heading_deg))
        position = motion.y_m + motion.x_m * 1j - velocity * (into_ns / NS_PER_S)
        a = round(STEPS_PER_M_PER_S * velocity.real)
        b = round(STEPS_PER_M_PER_S * (velocity * _THIRD_TURN).real)
        rest = FIRST_LEVEL + RISE * slot
        return cls(slot, position, velocity, (rest + a, rest + b, rest - a - b), values, values)

    def follows(self, base: "State") -> bool:
        """Whether the mean of the two velocities would have brought it here from the base."""
        half_s = (self.slot - base.slot) * _HALF_SLOT_S
        driven_m = (self.velocity_m_per_s + base.velocity_m_per_s) * half_s
        return abs(self.position_m - base.position_m - driven_m) <= TOLERANCE_M

    def rises_from(self, base: "State") -> bool:
        (a, b, c), (base_a, base_b, base_c) = self.levels, base.levels
        return a >= base_a and b >= base_b and c >= base_c


def chain_prefixes(salt: bytes) -> tuple[bytes, bytes, bytes]:
    return b"\4" + salt, b"\5" + salt, b"\6" + salt


def value_below(salt: bytes, chain: int, value: bytes, level: int, lower: int) -> bytes:
    """A motion chain's value at `lower`, from the one at `level`."""
    return descend_chain(chain_prefixes(salt)[chain], value, level, lower)[:VALUE_BYTES]


def timetable_root(window_start_ns: int, anchor: bytes) -> Root:
    """Each pseudonym's slots have a phase of their own, so that stations do not send together."""
    lead_ns = int.from_bytes(anchor[:4]) % (SLOT_NS // 1000) * 1000
    return Root(window_start_ns - lead_ns, anchor[:SALT_BYTES], anchor[SALT_BYTES:])
