"""A straight six-lane highway whose density never changes.

Each lane runs on into the same lane of the other carriageway, so a car that reaches one end
comes back along the other side. No car enters or leaves, and all in a lane share one speed, so
no jam or gap forms by itself.
"""

import math

from pqv2x.errors import InputError
from pqv2x.streams import stream

USUAL_LENGTH_M = 2000.0
USUAL_VEHICLES = 100
HALF_WIDTH_M = 12
# On USUAL_LENGTH_M. The first three are the Highway Capacity Manual's 11, 26 and 45 cars a mile and
# lane: the tops of its levels of service A, C and E. `jam` is the mean of `full` and a standstill.
VEHICLES_IN_STATE = {"free": 82, "busy": 194, "full": 336, "slow": 500, "jam": 876}

_LANE_SPEEDS_M_PER_S = (25, 30, 35)  # from the right
_LANE_OFFSETS_M = (10, 6, 2)
_LANES = len(_LANE_SPEEDS_M_PER_S)
_CAR_AND_GAP_M = 7.5  # SUMO's default length and minGap
_HEADWAY_S = 1.25  # SUMO's drivers keep 1 s; the rest is room for random placement
_CRAWL_M_PER_S = 0.01
_DECISION_PERIOD_S = 0.5  # cars still move at every step, and SUMO runs about four times as fast


def vehicles_in(state: str, length_m: float) -> int:
    return round(VEHICLES_IN_STATE[state] * length_m / USUAL_LENGTH_M)


def most_vehicles(length_m: float) -> int:
    return _LANES * math.floor(2 * length_m / _CAR_AND_GAP_M)


def top_speed_m_per_s(vehicles: float, length_m: float) -> float:
    """In the fastest lane."""
    gap_m = 2 * length_m * _LANES / vehicles - _CAR_AND_GAP_M
    return min(gap_m / _HEADWAY_S, max(_LANE_SPEEDS_M_PER_S))


def check_fit(vehicles: int, length_m: float) -> None:
    if vehicles > (capacity := most_vehicles(length_m)):
        raise InputError(
            f"traffic.vehicles is {vehicles}, and {length_m:g} m of highway holds {capacity} "
            "bumper to bumper. Lower it, or raise traffic.length."
        )


def network_xml(length_m: float, west_m: int = 0) -> str:
    east_m = west_m + length_m
    extent = f"{west_m},{-HALF_WIDTH_M},{east_m},{HALF_WIDTH_M}"
    lines = [
        '<net version="1.20">',
        f'  <location netOffset="0,0" convBoundary="{extent}" origBoundary="{extent}"'
        ' projParameter="!"/>',
    ]
    sides = [
        ("east", "west", float(west_m), east_m, -1),
        ("west", "east", east_m, float(west_m), 1),
    ]
    for edge, other, start_m, end_m, side in sides:
        lines.append(f'  <edge id="{edge}" from="{other}-end" to="{edge}-end">')
        lines += [
            f'    <lane id="{edge}_{lane}" index="{lane}" speed="{max(_LANE_SPEEDS_M_PER_S)}"'
            f' length="{length_m}" width="4" shape="{start_m},{side * y} {end_m},{side * y}"/>'
            for lane, y in enumerate(_LANE_OFFSETS_M)
        ]
        lines.append("  </edge>")
    for edge, _, _, end_m, _ in sides:
        incoming = " ".join(f"{edge}_{lane}" for lane in range(_LANES))
        lines.append(
            f'  <junction id="{edge}-end" type="unregulated" x="{end_m}" y="0"'
            f' incLanes="{incoming}" intLanes=""/>'
        )
    lines += [
        f'  <connection from="{edge}" to="{other}" fromLane="{lane}" toLane="{lane}"'
        ' dir="s" state="M"/>'
        for edge, other, *_ in sides
        for lane in range(_LANES)
    ]
    return "\n".join([*lines, "</net>\n"])


def routes_xml(vehicles: int, length_m: float, seed: int, until_s: float) -> str:
    rng = stream(seed, "traffic")
    loop_m = 2 * length_m
    laps = math.ceil(until_s * max(_LANE_SPEEDS_M_PER_S) / loop_m) + 2
    lines = [
        "<routes>",
        f'  <route id="east" edges="east west" repeat="{laps}"/>',
        f'  <route id="west" edges="west east" repeat="{laps}"/>',
    ]
    for lane, free_speed in enumerate(_LANE_SPEEDS_M_PER_S):
        numbers = range(lane, vehicles, _LANES)
        if not numbers:
            continue
        spacing_m = loop_m / len(numbers)
        gap_m = spacing_m - _CAR_AND_GAP_M
        speed = round(max(min(free_speed, gap_m / _HEADWAY_S), _CRAWL_M_PER_S), 3)
        spare_m = max(gap_m - speed, 0)
        lines.append(
            f'  <vType id="lane{lane}" maxSpeed="{speed}" sigma="0" speedDev="0"'
            ' lcStrategic="-1" lcCooperative="0" lcSpeedGain="0" lcKeepRight="0"'
            f' lcOvertakeRight="1" actionStepLength="{_DECISION_PERIOD_S}"/>'
        )
        phase_m = rng.uniform(0, loop_m)
        for slot, number in enumerate(numbers):
            along_m = (phase_m + slot * spacing_m + rng.uniform(0, spare_m)) % loop_m
            lines.append(
                f'  <vehicle id="car.{number}" type="lane{lane}"'
                f' route="{"east" if along_m < length_m else "west"}" depart="0"'
                f' departLane="{lane}" departPos="{math.floor(along_m % length_m * 1e3) / 1e3}"'
                f' departSpeed="{speed}" insertionChecks="none"/>'
            )
    return "\n".join([*lines, "</routes>\n"])
