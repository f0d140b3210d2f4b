"""A stated motion as two vectors, so that lies can be made and measured."""

import cmath
import math
from typing import NamedTuple

from pqv2x.security import Motion
from pqv2x.units import to_seconds


class Track(NamedTuple):
    """Vectors are complex: north, and i times east."""

    made_ns: int
    position_m: complex
    velocity_m_per_s: complex

    @classmethod
    def of(cls, motion: Motion, made_ns: int) -> "Track":
        velocity = cmath.rect(motion.speed_m_per_s, math.radians(motion.heading_deg))
        return cls(made_ns, complex(motion.y_m, motion.x_m), velocity)

    @property
    def motion(self) -> Motion:
        speed_m_per_s, heading_rad = cmath.polar(self.velocity_m_per_s)
        position = self.position_m
        return Motion(position.imag, position.real, speed_m_per_s, math.degrees(heading_rad) % 360)

    def at(self, made_ns: int) -> "Track":
        """Where the same velocity puts it at another date."""
        driven_m = self.velocity_m_per_s * to_seconds(made_ns - self.made_ns)
        return Track(made_ns, self.position_m + driven_m, self.velocity_m_per_s)

    def plus(self, position_m: complex = 0, velocity_m_per_s: complex = 0) -> "Track":
        velocity = self.velocity_m_per_s + velocity_m_per_s
        return Track(self.made_ns, self.position_m + position_m, velocity)
