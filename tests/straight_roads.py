"""SUMO scenarios in which every vehicle keeps exactly its speed, for values worked out by hand."""

import subprocess

from pqv2x.traffic import sumo_binary

CAR = 'sigma="0" speedDev="0" maxSpeed="{speed}" tau="{step}" minGap="0"'


def write_roads(folder, roads, cars, step=0.1):
    """Each road is a lane between two points, and meets no other, even where they cross.

    Each car is its road's number, its distance along that road, and its speed.
    """
    nodes = [
        f'<node id="{number}{end}" x="{x}" y="{y}"/>'
        for number, ends in enumerate(roads)
        for end, (x, y) in zip("ab", ends, strict=True)
    ]
    edges = [
        f'<edge id="{n}" from="{n}a" to="{n}b" speed="50" spreadType="center"/>'
        for n in range(len(roads))
    ]
    vehicles = [
        f'<vType id="t{n}" {CAR.format(speed=speed, step=step)}/>'
        f'<vehicle id="{n:02}" type="t{n}" depart="0" departPos="{along_m}" departSpeed="{speed}">'
        f'<route edges="{road}"/></vehicle>'
        for n, (road, along_m, speed) in enumerate(cars)
    ]
    (folder / "n.xml").write_text(f"<nodes>{''.join(nodes)}</nodes>")
    (folder / "e.xml").write_text(f"<edges>{''.join(edges)}</edges>")
    (folder / "cars.rou.xml").write_text(f"<routes>{''.join(vehicles)}</routes>")
    options = ["-n", "n.xml", "-e", "e.xml", "-o", "roads.net.xml", "--no-warnings"]
    options += ["--offset.disable-normalization"]
    subprocess.run([sumo_binary("netconvert"), *options], cwd=folder, check=True)
    config = folder / "roads.sumocfg"
    config.write_text(
        '<configuration><net-file value="roads.net.xml"/><route-files value="cars.rou.xml"/>'
        f'<step-length value="{step}"/></configuration>'
    )
    return str(config)


def write_abreast(folder, speeds, step=0.1):
    """One car on each of some long roads, 5 m apart."""
    roads = [((0, 5 * n), (20_000, 5 * n)) for n in range(len(speeds))]
    return write_roads(folder, roads, [(n, 10, speed) for n, speed in enumerate(speeds)], step)
