"""Carry out Drive actions in SUMO, and watch for the lane changes that they ask for."""

import contextlib
from typing import Any

from msgspec import Struct

from pqv2x.seam import Command, Drive
from pqv2x.traffic.session import Session
from pqv2x.units import to_seconds

_OWN_SPEED = -1
_ROUTE_BY_CURRENT_SPEEDS = 1  # TraCI's ROUTING_MODE_AGGREGATED


class _LaneChange(Struct):
    hold_ns: int
    give_up_ns: int
    edge: str | None = None
    target_lane: int | None = None


class Driver:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._vehicle: Any = session.sumo.vehicle
        self._lane_changes: dict[str, _LaneChange] = {}
        # The mesoscopic model has queues in place of lanes, and reports those as lanes.
        self._has_lanes = session.sumo.simulation.getOption("mesosim") != "true"

    def drive(self, sumo_id: str, action: Drive) -> None:
        with self._session.guarded():
            match action.command:
                case Command.STOP:
                    self._vehicle.setSpeed(sumo_id, 0)
                case Command.RESUME:
                    self._vehicle.setSpeed(sumo_id, _OWN_SPEED)
                case Command.CHANGE_LANE if self._has_lanes and sumo_id not in self._lane_changes:
                    change = _LaneChange(action.hold_ns, action.time_ns + action.hold_ns)
                    self._lane_changes[sumo_id] = change
                    self._aim(sumo_id, change, action.time_ns)
                case Command.REROUTE:
                    self._reroute(sumo_id)
                case Command.COLOUR:
                    self._vehicle.setColor(sumo_id, (*bytes.fromhex(action.colour[1:]), 255))

    def forget(self, sumo_id: str) -> None:
        self._lane_changes.pop(sumo_id, None)

    def changed_lane(self, now_ns: int) -> list[str]:
        """The vehicles that are now in the lane they were sent to."""
        done = []
        for sumo_id, change in list(self._lane_changes.items()):
            if self._vehicle.getRoadID(sumo_id) != change.edge:
                if now_ns < change.give_up_ns:
                    self._aim(sumo_id, change, now_ns)  # lane numbers differ from road to road
            elif self._vehicle.getLaneIndex(sumo_id) == change.target_lane:
                self._vehicle.changeLane(sumo_id, change.target_lane, to_seconds(change.hold_ns))
                done.append(sumo_id)
                self.forget(sumo_id)
            if now_ns >= change.give_up_ns:
                self.forget(sumo_id)
        return done

    def _aim(self, sumo_id: str, change: _LaneChange, now_ns: int) -> None:
        edge = self._vehicle.getRoadID(sumo_id)
        lane = self._vehicle.getLaneIndex(sumo_id)
        if edge.startswith(":") or lane < 0:  # inside a junction, or parked off the road
            return
        sumo = self._session.sumo
        vehicle_class = self._vehicle.getVehicleClass(sumo_id)
        open_lanes = (
            other
            for other in (lane + 1, lane - 1)
            if 0 <= other < sumo.edge.getLaneNumber(edge)
            and vehicle_class not in sumo.lane.getDisallowed(f"{edge}_{other}")
        )
        change.edge, change.target_lane = edge, next(open_lanes, None)
        if change.target_lane is not None:
            left_s = to_seconds(change.give_up_ns - now_ns)
            self._vehicle.changeLane(sumo_id, change.target_lane, left_s)

    def _reroute(self, sumo_id: str) -> None:
        route = self._vehicle.getRoute(sumo_id)
        if len(set(route)) < len(route):
            return  # the fastest way to the end of a circular route is to skip its laps
        mode = self._vehicle.getRoutingMode(sumo_id)
        self._vehicle.setRoutingMode(sumo_id, _ROUTE_BY_CURRENT_SPEEDS)
        with contextlib.suppress(self._session.refusal):  # without another route, keep this one
            self._vehicle.rerouteTraveltime(sumo_id, False)
        self._vehicle.setRoutingMode(sumo_id, mode)
