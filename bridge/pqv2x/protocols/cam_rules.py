"""When a CAM is due under ETSI EN 302 637-2: from 1 to 10 Hz, as the vehicle's motion changes."""

import math

from pqv2x.protocols import Motion
from pqv2x.units import NS_PER_MS, NS_PER_S

CHECK_PERIOD_NS = 100 * NS_PER_MS
_LONGEST_INTERVAL_NS = NS_PER_S
_MOVE_M, _TURN_DEG, _SPEED_CHANGE_M_PER_S = 4, 4, 0.5
_REPEATS = 3  # CAMs that keep a shortened interval


class CamRules:
    def __init__(self, extra_ns: int | None = None) -> None:
        """An extra CAM at `extra_ns` puts it out of step with vehicles that started with it."""
        self._extra_ns = extra_ns
        self._last: tuple[int, Motion] | None = None
        self._interval_ns = _LONGEST_INTERVAL_NS
        self._repeats = 0

    def due(self, now_ns: int, motion: Motion) -> bool:
        """Asked every CHECK_PERIOD_NS, or as the gate opens. A yes counts as a CAM sent."""
        if self._last:
            sent_ns, sent = self._last
            if now_ns - sent_ns < CHECK_PERIOD_NS:
                return False
            if self._extra_ns is not None and now_ns >= self._extra_ns:
                self._extra_ns = None
            elif _has_changed(sent, motion):
                self._interval_ns = min(now_ns - sent_ns, _LONGEST_INTERVAL_NS)
                self._repeats = 0
            elif now_ns - sent_ns >= self._interval_ns:
                self._repeats += 1
                if self._repeats >= _REPEATS:
                    self._interval_ns = _LONGEST_INTERVAL_NS
            else:
                return False
        self._last = (now_ns, motion)
        return True


class Sensors:
    """A vehicle's motion without the jumps of SUMO's step, at which all would send together.

    It takes up SUMO's speed and heading once a step, at a phase of its own, and moves to them
    evenly over the next. The position follows from these, and is good only for distances driven.
    """

    def __init__(self, step_ns: int, phase: float) -> None:
        self._step_ns, self._phase_ns = step_ns, round(phase * step_ns)
        self._last: tuple[int, Motion] | None = None

    def read(self, now_ns: int, reported: Motion) -> Motion:
        if self._step_ns <= CHECK_PERIOD_NS:
            return reported
        step, into_ns = divmod(now_ns - self._phase_ns, self._step_ns)
        if self._last is None:
            self._step, self._from, self._to = step, reported, reported
        elif step != self._step:
            self._step, self._from, self._to = step, self._to, reported
        before, after, along = self._from, self._to, into_ns / self._step_ns
        speed = before.speed_m_per_s + along * (after.speed_m_per_s - before.speed_m_per_s)
        heading_deg = before.heading_deg + along * _turn_deg(before, after)
        read_ns, last = self._last or (now_ns, reported)
        driven_m, heading_rad = speed * (now_ns - read_ns) / NS_PER_S, math.radians(heading_deg)
        x_m = last.x_m + driven_m * math.sin(heading_rad)
        y_m = last.y_m + driven_m * math.cos(heading_rad)
        self._last = (now_ns, Motion(x_m, y_m, speed, heading_deg))
        return self._last[1]


def _turn_deg(before: Motion, after: Motion) -> float:
    return (after.heading_deg - before.heading_deg + 180) % 360 - 180


def _has_changed(before: Motion, after: Motion) -> bool:
    return (
        math.dist((before.x_m, before.y_m), (after.x_m, after.y_m)) > _MOVE_M
        or abs(_turn_deg(before, after)) > _TURN_DEG
        or abs(after.speed_m_per_s - before.speed_m_per_s) > _SPEED_CHANGE_M_PER_S
    )
