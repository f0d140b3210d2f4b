"""Write the rural, urban and highway scenarios: `python sumo_scenarios/generate.py [FOLDER]`.

Each opens in SUMO as it is. A run replaces the route file, and the highway's network, with ones
made for its own settings.
"""

import itertools
import math
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from pqv2x.traffic import highway, sumo_binary
from pqv2x.traffic.built_in import ARRIVALS
from pqv2x.traffic.installation import sumo_home

Point = tuple[float, float]
Crossing = tuple[int, int]

# Acceleration, deceleration, sigma and top speed are from Gonçalves and Leithardt's Table 7.
CAR = 'id="car" accel="2.6" decel="4.5" sigma="0.5" maxSpeed="14"'
SPEED_LIMIT_M_PER_S = 14

RURAL_LENGTH_M = 1500
RURAL_BEND_M = 40

# Street centre lines. The first and last are the town's edge, where cars enter and leave.
STREETS_X_M = (0, 160, 300, 450, 610, 740, 900)
STREETS_Y_M = (0, 150, 310, 450, 590, 750, 900)
EDGE = len(STREETS_X_M) - 1
AVENUE = EDGE // 2
CENTRE = (AVENUE, AVENUE)
GATES = [(0, 3), (6, 3), (3, 0), (3, 6), (0, 5), (6, 1), (1, 0), (5, 6)]
PARK = (4, 4)
SETBACK_M = 14
SHARE_THROUGH_CENTRE = 0.85


def write_rural(folder: Path) -> None:
    shape = " ".join(
        f"{x},{RURAL_BEND_M * (1 - math.cos(4 * math.pi * x / RURAL_LENGTH_M)) / 2:.2f}"
        for x in range(0, RURAL_LENGTH_M + 1, 25)
    )
    nodes = ['<node id="start" x="0" y="0"/>', f'<node id="end" x="{RURAL_LENGTH_M}" y="0"/>']
    road = (
        f'<edge id="road" from="start" to="end" numLanes="2" speed="{SPEED_LIMIT_M_PER_S}"'
        f' shape="{shape}"/>'
    )
    convert_network(folder / "rural.net.xml", nodes, [road])
    keeps_lane = 'speedDev="0" lcStrategic="-1" lcCooperative="0" lcSpeedGain="0" lcKeepRight="0"'
    journeys = [f"<vType {CAR} {keeps_lane}/>", '<route id="journeys" edges="road"/>']
    write_xml(folder / "rural.add.xml", "additional", journeys)

    (folder / "rural.rou.xml").write_text(ARRIVALS["rural"].routes_xml(3, 60))
    write_config(folder, {"additional-files": "rural.add.xml"})


def write_urban(folder: Path) -> None:
    crossings = [*itertools.product(range(1, EDGE), range(1, EDGE)), *GATES]
    nodes = [
        f'<node id="{name(at)}" x="{STREETS_X_M[at[0]]}" y="{STREETS_Y_M[at[1]]}"'
        f' type="{"traffic_light" if at == CENTRE else "priority"}"/>'
        for at in crossings
    ]
    streets = [
        f'<edge id="{name(a)}{name(b)}" from="{name(a)}" to="{name(b)}" numLanes="2"'
        f' speed="{SPEED_LIMIT_M_PER_S}" priority="{street_priority(a, b)}"/>'
        for a, b in itertools.permutations(crossings, 2)
        if math.dist(a, b) == 1
    ]
    convert_network(folder / "urban.net.xml", nodes, streets)
    journeys = ['<routeDistribution id="journeys">', *urban_routes(), "</routeDistribution>"]
    write_xml(folder / "urban.add.xml", "additional", [f"<vType {CAR}/>", *journeys])
    buildings = [
        f'<poly id="building{number}" type="building" color="200,170,150" fill="1" layer="-1"'
        f' shape="{" ".join(f"{x:.1f},{y:.1f}" for x, y in [*corners, corners[0]])}"/>'
        for number, corners in enumerate(urban_buildings())
    ]
    write_xml(folder / "urban.poly.xml", "additional", buildings)
    (folder / "urban.rou.xml").write_text(ARRIVALS["urban"].routes_xml(195, 600))
    write_config(folder, {"additional-files": "urban.add.xml,urban.poly.xml"})


def name(crossing: Crossing) -> str:
    return f"{chr(ord('A') + crossing[0])}{crossing[1]}"


def street_priority(a: Crossing, b: Crossing) -> int:
    if AVENUE == a[0] == b[0] or AVENUE == a[1] == b[1]:
        return 3
    return 2 if a[1] == b[1] else 1


def urban_routes() -> Iterator[str]:
    """From gate to gate: by the central junction, or round it where the streets allow."""
    pairs = list(itertools.permutations(GATES, 2))
    central = [[*way_in(a), *reversed(way_in(b)[:-1])] for a, b in pairs]
    central = [path for path in central if len(set(path)) == len(path)]
    direct = [[a, *walk(inside(a), inside(b)), b] for a, b in pairs]
    direct = [path for path in direct if CENTRE not in path]
    numbers = itertools.count()
    for paths, share in ((central, SHARE_THROUGH_CENTRE), (direct, 1 - SHARE_THROUGH_CENTRE)):
        for path in paths:
            edges = " ".join(name(a) + name(b) for a, b in itertools.pairwise(path))
            yield (
                f'  <route id="journey{next(numbers)}" probability="{share / len(paths):.5f}"'
                f' edges="{edges}"/>'
            )


def inside(gate: Crossing) -> Crossing:
    return min(max(gate[0], 1), EDGE - 1), min(max(gate[1], 1), EDGE - 1)


def way_in(gate: Crossing) -> list[Crossing]:
    return [gate, *walk(inside(gate), CENTRE, across_first=gate[0] in (0, EDGE))]


def walk(start: Crossing, end: Crossing, across_first: bool = True) -> list[Crossing]:
    """The crossings on the way, with one turn at most."""
    here, path = list(start), [start]
    for axis in (0, 1) if across_first else (1, 0):
        while here[axis] != end[axis]:
            here[axis] += 1 if end[axis] > here[axis] else -1
            path.append((here[0], here[1]))
    return path


def urban_buildings() -> Iterator[list[Point]]:
    """Up to four to a block, each in one of its corners."""
    rng = random.Random(1)
    for column, row in itertools.product(range(EDGE), repeat=2):
        if (column, row) == PARK:
            continue
        west, east = STREETS_X_M[column] + SETBACK_M, STREETS_X_M[column + 1] - SETBACK_M
        south, north = STREETS_Y_M[row] + SETBACK_M, STREETS_Y_M[row + 1] - SETBACK_M
        is_outskirts = bool({column, row} & {0, EDGE - 1})
        for (x, far_x), (y, far_y) in itertools.product(
            [(west, east), (east, west)], [(south, north), (north, south)]
        ):
            if is_outskirts and rng.random() < 0.5:
                continue
            inner_x = x + (far_x - x) * (0.28 + 0.19 * rng.random())
            inner_y = y + (far_y - y) * (0.28 + 0.19 * rng.random())
            yield [(x, y), (inner_x, y), (inner_x, inner_y), (x, inner_y)]


def write_highway(folder: Path) -> None:
    length_m = highway.USUAL_LENGTH_M
    (folder / "highway.net.xml").write_text(highway.network_xml(length_m))
    routes = highway.routes_xml(highway.USUAL_VEHICLES, length_m, seed=1, until_s=3600)
    (folder / "highway.rou.xml").write_text(routes)
    write_config(folder, {"end": "3600", "step-method.ballistic": "true"})


def write_config(folder: Path, own_options: dict[str, str]) -> None:
    options = {
        "net-file": f"{folder.name}.net.xml",
        "route-files": f"{folder.name}.rou.xml",
        **own_options,
        "step-length": 0.1,
        "collision.action": "warn",
        "time-to-teleport": -1,  # a car behind an accident waits, however long it takes
    }
    lines = [f'<{option} value="{value}"/>' for option, value in options.items()]
    write_xml(folder / f"{folder.name}.sumocfg", "configuration", lines)


def convert_network(target: Path, nodes: list[str], edges: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        write_xml(Path(scratch, "nodes.xml"), "nodes", nodes)
        write_xml(Path(scratch, "edges.xml"), "edges", edges)
        options = "-n nodes.xml -e edges.xml -o net.xml --no-turnarounds --tls.cycle.time 60"
        command = [str(sumo_binary("netconvert")), *options.split()]
        environment = {"SUMO_HOME": str(sumo_home())}
        subprocess.run(command, cwd=scratch, env=environment, check=True, stdout=subprocess.DEVNULL)
        network = Path(scratch, "net.xml").read_text()
    # The header holds the date, and the schema would be checked at every start.
    target.write_text(re.sub(r'<!--.*?-->\s*| xmlns:xsi=".*?\.xsd"', "", network, flags=re.DOTALL))


def write_xml(path: Path, root: str, lines: list[str]) -> None:
    path.write_text("\n".join([f"<{root}>", *(f"  {line}" for line in lines), f"</{root}>\n"]))


def main() -> None:
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent
    writers = {"rural": write_rural, "urban": write_urban, "highway": write_highway}
    for scenario, write in writers.items():
        (root / scenario).mkdir(parents=True, exist_ok=True)
        write(root / scenario)


if __name__ == "__main__":
    main()
