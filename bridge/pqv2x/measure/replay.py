"""Records a few seconds of a run for the report's replay. It only reads what the measures keep.

When and where it records depends on the traffic alone, so schemes on one seed get the same scene.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from msgspec import Struct, field

from pqv2x import recording
from pqv2x._native import NEVER
from pqv2x.recording import BrakingWarning, ByTrust, Frame, Journey, JunctionConflict, Reception
from pqv2x.seam import SENSING_PERIOD_NS, Floats, Stations
from pqv2x.tables import TableSink
from pqv2x.units import NS_PER_MS, NS_PER_S, to_ns, to_seconds

if TYPE_CHECKING:
    from pqv2x.station.host import FleetHost

WARNING_DEADLINE_NS = 300 * NS_PER_MS
_LENGTH_NS = recording.MOST_SECONDS * NS_PER_S
# A followed message may wait this long at the gate after the last frame.
_STRAGGLING_NS = 3 * NS_PER_S
_CROWD_CELL_M = 200


class _Conflict(NamedTuple):
    receiver: int
    sender: int
    due_ns: int
    needed_ns: int


class _Scene(Struct):
    began_ns: int
    centre_m: tuple[float, float]
    frames: list[Frame] = field(default_factory=list)
    warnings: list[tuple[int, int, list[tuple[int, list[int]]]]] = field(default_factory=list)
    found_ns: dict[_Conflict, int] = field(default_factory=dict)

    @property
    def ends_ns(self) -> int:
        return self.began_ns + _LENGTH_NS


def _interest(conflict: _Conflict, found_ns: int) -> int:
    """A conflict shows most if it is followed from before the driver had to know."""
    return 2 if conflict.due_ns - found_ns >= conflict.needed_ns else 1


class ReplayRecorder:
    """The scene opens with the measured window. A junction conflict moves it there and then."""

    def __init__(self, host: FleetHost) -> None:
        self._host, self._counters = host, host.metrics.counters
        self._next_frame_ns, self._last_ns = host.metrics.measured_ns
        self._range_m = host.settings.verdict.range
        self._scene: _Scene | None = None
        self._interest = 0
        self._passed_gate: dict[tuple[int, int], int] = {}
        self._refused: list[tuple[int, int, bool, str]] = []

    def observe(self) -> None:
        """Called after each survey of the neighbour table."""
        host, scene = self._host, self._scene
        if scene and scene.frames:
            self._keep_warnings(scene)
        if host.now_ns < self._next_frame_ns or host.now_ns >= self._last_ns:
            return
        self._next_frame_ns = (host.now_ns // SENSING_PERIOD_NS + 1) * SENSING_PERIOD_NS
        coming = [_Conflict(*row[:4]) for row in self._counters.junction_conflicts(counted=False)]
        coming.sort(key=lambda each: -_interest(each, host.now_ns))
        if coming and _interest(coming[0], host.now_ns) > self._interest:
            self._interest = _interest(coming[0], host.now_ns)
            scene = self._open(self._middle(np.array(coming[0][:2], np.uint32)))
        elif not scene and len(crowd := self._crowd()):
            scene = self._open(self._middle(crowd))
        if scene and host.now_ns < scene.ends_ns:
            scene.frames.append(self._frame(scene.centre_m))
            self._follow(scene, coming)
        elif scene and host.now_ns > scene.ends_ns + _STRAGGLING_NS:
            self._counters.follow((0, 0), [])
            host.link.passed_gate = host.metrics.refused = None

    def write(self, sink: TableSink) -> None:
        """Called once the counters are closed."""
        if not (scene := self._scene):
            return
        self._keep_warnings(scene)
        journeys = sorted(self._journeys(), key=lambda each: each[2].made)
        whole = recording.Recording(
            scene.centre_m,
            scene.frames,
            list(_warnings(scene, journeys)),
            list(self._conflicts(scene, journeys)),
        )
        sink.append(recording.FILE, whole.packed())

    def _open(self, centre_m: tuple[float, float]) -> _Scene:
        host = self._host
        self._passed_gate, self._refused = {}, []
        host.link.passed_gate, host.metrics.refused = self._passed_gate, self._refused
        self._scene = _Scene(host.now_ns, centre_m)
        return self._scene

    def _crowd(self) -> Stations:
        """The counted stations of a highway. On a map, those of its fullest square."""
        table = self._host.stations
        counted = table.honest[table.are_counted(table.honest)]
        if self._host.settings.traffic.length or not len(counted):
            return counted
        cells = np.floor_divide([table.x_m[counted], table.y_m[counted]], _CROWD_CELL_M)
        _, cell_of, counts = np.unique(cells, axis=1, return_inverse=True, return_counts=True)
        fullest: Stations = counted[cell_of.ravel() == counts.argmax()]
        return fullest

    def _middle(self, stations: Stations) -> tuple[float, float]:
        table = self._host.stations
        return round(table.x_m[stations].mean()), round(table.y_m[stations].mean())

    def _frame(self, centre_m: tuple[float, float]) -> Frame:
        table = self._host.stations
        stations = table.honest[np.argsort(table.x_m[table.honest], kind="stable")]
        x_m, y_m = table.x_m[stations] - centre_m[0], table.y_m[stations] - centre_m[1]
        distances_m = np.hypot(x_m, y_m)
        counted = np.flatnonzero(table.are_counted(stations))
        nearest = counted[np.argsort(distances_m[counted], kind="stable")]
        fitting = self._counters.receivers_within(
            table.positions, stations[nearest], recording.MOST_PAIRS_A_FRAME
        )
        kept = np.sort(nearest[: max(fitting, 1)])
        # The extra metre keeps rounding from dropping a sender at exactly the range.
        shown = distances_m <= distances_m[kept].max(initial=0) + self._range_m + 1
        return Frame(
            to_seconds(self._host.now_ns),
            stations[shown].tolist(),
            _whole(10 * x_m[shown]),
            _whole(10 * y_m[shown]),
            _whole(table.heading_deg[stations[shown]]),
            stations[kept].tolist(),
            len(counted) - len(kept),
            self._counters.pair_states(stations[kept], stations[shown]),
        )

    def _follow(self, scene: _Scene, coming: list[_Conflict]) -> None:
        for each in coming:
            is_in_scene = (
                each.due_ns <= scene.ends_ns and each.receiver in scene.frames[-1].receivers
            )
            if is_in_scene and len(scene.found_ns) < recording.MOST_CONFLICTS:
                scene.found_ns.setdefault(each, self._host.now_ns)
        pairs = [(each.sender, each.receiver) for each in scene.found_ns]
        self._counters.follow((scene.began_ns, scene.ends_ns + WARNING_DEADLINE_NS), pairs)

    def _keep_warnings(self, scene: _Scene) -> None:
        for warning in self._counters.take_settled_warnings():
            sender, began_ns, _ = warning
            is_in_scene = scene.began_ns < began_ns < scene.ends_ns
            has_room = len(scene.warnings) < recording.MOST_WARNINGS
            if is_in_scene and has_room and sender in scene.frames[-1].stations:
                scene.warnings.append(warning)

    def _journeys(self) -> Iterator[tuple[int, bool, Journey]]:
        """Each with its sender, and whether it warns of braking."""
        stack_ns = to_ns(self._host.settings.radio.stack_latency)
        for row in self._counters.journeys():
            message, sender, warns, size_bytes, frames, times_ns, dropped, heard = row
            made_ns, ready_ns, aired_ns, ended_ns = times_ns
            # A frame that no gate held went on as soon as it was signed.
            gated_ns = self._passed_gate.get((sender, ready_ns + stack_ns), ready_ns)
            arrived_ns = NEVER if dropped else ended_ns
            stages_ns = (ready_ns, NEVER if ended_ns == NEVER else gated_ns, aired_ns, arrived_ns)
            signed, gated, on_air, arrived = map(_moment, stages_ns)
            receptions = [
                Reception(receiver, to_seconds(checked_ns), cause, _by_trust(trusted_ns))
                for receiver, checked_ns, cause, trusted_ns in heard
            ]
            missed_as = "access" if arrived is None else "channel"
            described = (to_seconds(made_ns), message, size_bytes, frames)
            journey = Journey(*described, signed, gated, on_air, arrived, missed_as, receptions)
            yield sender, warns, journey
        for sender, made_ns, warns, outcome in self._refused:
            cause = outcome.removeprefix("failed_")
            yield sender, warns, Journey(to_seconds(made_ns), missed_as=cause)

    def _conflicts(
        self, scene: _Scene, journeys: list[tuple[int, bool, Journey]]
    ) -> Iterator[JunctionConflict]:
        counted = self._counters.junction_conflicts(counted=True)
        leads_ns = {_Conflict(*row[:4]): row[4] for row in counted}
        for each, found_ns in scene.found_ns.items():
            if each in leads_ns:  # it is not counted if a vehicle left the run first
                found, due, needed, lead, quantum_safe_lead = map(
                    to_seconds, (found_ns, each.due_ns, each.needed_ns, *leads_ns[each])
                )
                own = [j for sender, _, j in journeys if sender == each.sender]
                own = [journey for journey in own if found <= journey.made < due]
                leads = (lead, quantum_safe_lead)
                yield JunctionConflict(each.receiver, each.sender, found, due, needed, leads, own)


def _warnings(scene: _Scene, journeys: list[tuple[int, bool, Journey]]) -> Iterator[BrakingWarning]:
    for braking, began_ns, receivers in scene.warnings:
        deadline_ns = began_ns + WARNING_DEADLINE_NS
        warned = [
            (receiver, _by_trust([ns if ns <= deadline_ns else NEVER for ns in warned_ns]))
            for receiver, warned_ns in receivers
        ]
        began, deadline = to_seconds(began_ns), to_seconds(deadline_ns)
        own = [journey for sender, warns, journey in journeys if warns and sender == braking]
        yield BrakingWarning(braking, began, warned, [j for j in own if began <= j.made < deadline])


def _whole(values: Floats) -> list[int]:
    rounded: list[int] = np.rint(values).astype(int).tolist()
    return rounded


def _moment(time_ns: int) -> float | None:
    return None if time_ns == NEVER else to_seconds(time_ns)


def _by_trust(times_ns: list[int]) -> ByTrust:
    return _moment(times_ns[0]), _moment(times_ns[1])
