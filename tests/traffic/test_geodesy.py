"""Positions on Earth, against those that plain SUMO writes with --fcd-output.geo."""

import re
import subprocess
from xml.etree import ElementTree

import pyproj
import pytest
from pqv2x.errors import InputError
from pqv2x.geodesy import Geodesy
from pqv2x.traffic import sumo_binary
from sumo_samples import settings_for

EARTH = pyproj.Geod(ellps="WGS84")
ERLANGEN, BUENOS_AIRES, DATE_LINE = (11.0, 49.57), (-58.4, -34.6), (179.998, -16.8)
GAUSS_KRUEGER = "+proj=tmerc +lon_0=12 +ellps=bessel"


def write_road(folder, options, start=ERLANGEN, step=0.004, **location):
    """A straight road to the north-east. `location` overwrites what netconvert wrote there."""
    x, y = start
    nodes = f'<node id="a" x="{x}" y="{y}"/><node id="b" x="{x + step}" y="{y + step / 2}"/>'
    (folder / "n.xml").write_text(f"<nodes>{nodes}</nodes>")
    (folder / "e.xml").write_text('<edges><edge id="road" from="a" to="b"/></edges>')
    command = [sumo_binary("netconvert"), "-n", "n.xml", "-e", "e.xml", "-o", "net.xml", *options]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    net = (folder / "net.xml").read_text()
    for name, value in location.items():
        net = re.sub(f'{name}="[^"]*"', f'{name}="{value}"', net)
    (folder / "net.xml").write_text(net)
    car = '<vehicle id="car" depart="0" departSpeed="max"><route edges="road"/></vehicle>'
    (folder / "r.xml").write_text(f"<routes>{car}</routes>")
    inputs = '<net-file value="net.xml"/><route-files value="r.xml"/><end value="20"/>'
    (folder / "run.sumocfg").write_text(f"<configuration>{inputs}</configuration>")


def sumos_track(folder, geo):
    options = ["--fcd-output", "fcd.xml", "--fcd-output.geo", str(geo), "--precision", "4"]
    command = [sumo_binary(), "-c", "run.sumocfg", *options, "--precision.geo", "9"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    cars = ElementTree.parse(folder / "fcd.xml").iter("vehicle")
    return [[float(car.get(key)) for key in ("x", "y", "angle")] for car in cars]


def geodesy_for(folder):
    security = {"encoding": "etsi"}
    traffic = settings_for(folder / "run.sumocfg", security=security, traffic={"begin": 0}).traffic
    return Geodesy(traffic.projection, (traffic.offset_x, traffic.offset_y))


ROADS = {
    "simple": (["--simple-projection"], {}),
    "simple, south": (["--simple-projection"], {"start": BUENOS_AIRES}),
    "utm": (["--proj.utm"], {}),
    "utm, south": (["--proj.utm"], {"start": BUENOS_AIRES}),
    "date line": (["--proj.utm"], {"start": DATE_LINE}),
    "offsets": (["--proj.utm", "--offset.x", "-644000", "--offset.z", "5"], {}),
    "dhdn": (["--proj.dhdn"], {}),
    "dhdn to utm": (["--proj.dhdnutm"], {"start": (4_427_000, 5_493_000), "step": 300}),
    "UTM by name": (["--proj.utm"], {"projParameter": "UTM"}),
    "DHDN by name": (["--proj.dhdn"], {"projParameter": "DHDN"}),
    "DHDN_UTM by name": (
        ["--proj.utm"],
        {"projParameter": "DHDN_UTM", "origBoundary": "4427000,5493000,4427300,5493150"},
    ),
} | {
    definition: (["--proj", definition], {})
    for definition in (
        f"{GAUSS_KRUEGER} +geoidgrids=egm96_15.gtx +vunits=m",
        f"{GAUSS_KRUEGER} +nadgrids=BETA2007.gsb",
        f"{GAUSS_KRUEGER} +towgs84=598.1,73.7,418.2,0.202,0.045,-2.455,6.7",
        f"{GAUSS_KRUEGER} +axis=wsu +pm=paris +units=us-ft",
        "+proj=tmerc +lon_0=-3 +datum=WGS84",
        "+proj=merc +a=6378137 +b=6378137 +nadgrids=@null +wktext",
        "+proj=lcc +lat_1=48 +lat_2=52 +lon_0=10 +ellps=GRS80",
        "+proj=laea +lat_0=30 +lon_0=-10 +ellps=GRS80",
    )
}


@pytest.mark.parametrize("name", ROADS)
def test_positions_and_headings_are_those_of_plain_sumo(name, tmp_path):
    options, keys = ROADS[name]
    write_road(tmp_path, options, **keys)
    geodesy = geodesy_for(tmp_path)
    on_map, on_earth = sumos_track(tmp_path, False), sumos_track(tmp_path, True)
    assert len(on_map) > 10
    bearing_deg, _, _ = EARTH.inv(*on_earth[0][:2], *on_earth[-1][:2])
    for pose, (lon, lat, _) in zip(on_map, on_earth, strict=True):
        degrees, heading_deg = geodesy.locate(*pose)
        assert degrees == pytest.approx((lat, lon), abs=1e-7)  # a CAM's resolution
        assert heading_deg == pytest.approx(bearing_deg, abs=0.02)


@pytest.mark.parametrize("name", ["!", "DHDN_UTM", "+proj=latlong +datum=WGS84"])
def test_a_map_that_sumo_cannot_place_has_its_middle_at_the_origin(name, tmp_path):
    write_road(tmp_path, [], start=(0, 0), step=400, projParameter=name)
    degrees, heading_deg = geodesy_for(tmp_path).locate(200, 100, 30)
    assert (*degrees, heading_deg) == pytest.approx((48, 11, 30), abs=1e-6)


def test_a_point_beyond_the_pole_is_refused():
    with pytest.raises(InputError, match="nowhere on Earth"):
        Geodesy("-", (0, 0)).locate(0, 2e7, 0)
