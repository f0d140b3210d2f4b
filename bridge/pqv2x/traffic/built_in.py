"""The scenarios that have a name."""

import math
from pathlib import Path
from typing import NamedTuple

from pqv2x.bundled import SUMO_SCENARIOS
from pqv2x.errors import InputError
from pqv2x.settings.run import resolved
from pqv2x.settings.traffic import TrafficSettings
from pqv2x.traffic.installation import veins_root

BUILT_IN = ("rural", "urban", "highway", "erlangen")
GENERATED = ("rural", "urban", "highway")

URBAN_RSU_M = (459.0, 459.0)  # on the pavement of the central junction, in sight of both avenues
URBAN_LEVEL_S = 120.0  # about a journey's length, so from then on as many cars leave as enter

_LAST_ENTRY_MARGIN_S = 1  # so that the last car is seen by an update


class Times(NamedTuple):
    """A scenario's usual times. Rural and urban follow Gonçalves and Leithardt's Table 7."""

    duration_s: float
    update_interval_s: float
    accident_time_s: float
    accident_duration_s: float


TIMES = {
    "rural": Times(60, 0.1, 20, 3),
    "urban": Times(200, 1, 73, 20),
    "erlangen": Times(200, 1, 73, 20),
    "highway": Times(10, 0.1, 3, 5),
}


class Arrivals(NamedTuple):
    """Cars that enter one by one."""

    scenario: str
    usual_headway_s: float
    least_headway_s: float
    most: int
    """How many enter at most, unless `traffic.vehicles` is given."""
    lane: str

    def usual_vehicles(self, until_s: float) -> int:
        entering_s = max(until_s - _LAST_ENTRY_MARGIN_S, 0)
        return min(math.floor(entering_s / self.usual_headway_s) + 1, self.most)

    def headway_s(self, vehicles: int, until_s: float) -> float:
        """The usual headway, shortened if the cars would not all enter otherwise."""
        entering_s = max(until_s, TIMES[self.scenario].duration_s) - _LAST_ENTRY_MARGIN_S
        headway_s = min(self.usual_headway_s, entering_s / max(vehicles - 1, 1))
        if headway_s < self.least_headway_s:
            most = math.floor(entering_s / self.least_headway_s) + 1
            raise InputError(
                f"traffic.vehicles is {vehicles}, and at most {most} can enter {self.scenario!r} "
                "in this run. Lower it, raise duration, or use 'highway'."
            )
        return math.floor(headway_s * 1000 + 1e-6) / 1000

    def routes_xml(self, vehicles: int, until_s: float) -> str:
        return (
            '<routes>\n  <flow id="car" type="car" route="journeys" begin="0"'
            f' period="{self.headway_s(vehicles, until_s)}" number="{vehicles}"'
            f' departLane="{self.lane}" departSpeed="max"/>\n</routes>\n'
        )


ARRIVALS = {
    "rural": Arrivals("rural", usual_headway_s=5, least_headway_s=2, most=3, lane="first"),
    # 3.08 s lets exactly 65 cars in during 200 s.
    "urban": Arrivals("urban", usual_headway_s=3.08, least_headway_s=1, most=195, lane="best"),
}


def scaled_vehicles(traffic: TrafficSettings) -> int:
    """How many cars a generated scenario has."""
    return math.floor(resolved(traffic.vehicles) * traffic.scale + 0.5)


def config_path(scenario: str) -> Path:
    """The configuration of a resolved scenario."""
    if scenario in GENERATED:
        return SUMO_SCENARIOS / scenario / f"{scenario}.sumocfg"
    if scenario != "erlangen":
        return Path(scenario)
    root = veins_root()
    if root and (config := root / "examples/veins/erlangen.sumo.cfg").is_file():
        return config
    fault = f"{config} does not exist" if root else "Veins was not found"
    raise InputError(
        f"The scenario 'erlangen' is Veins' example map, and {fault}. Set PQV2X_VEINS to the "
        "folder with Veins' src and examples, or give erlangen.sumo.cfg's path as the scenario."
    )
