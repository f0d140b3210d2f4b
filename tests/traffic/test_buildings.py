import subprocess

import numpy as np
import pytest
import shapely
from pqv2x.measure.notices import Notice
from pqv2x.traffic import prepare, sumo_binary
from pqv2x.traffic.installation import sumo_home
from pqv2x.traffic.sumo_xml import parse_shape
from sumo_samples import settings_for, write_scenario

SQUARE = "0,20 10,20 10,30 0,30"
TYPE_MAP = ["--type-file", sumo_home() / "data" / "typemap" / "osmPolyconvert.typ.xml"]
WIZARD = [*TYPE_MAP, "--osm.keep-full-type", "--osm.merge-relations", "1"]


def prepared(tmp_path, polygons):
    return prepare(settings_for(write_scenario(tmp_path / "in", additional=polygons)), tmp_path)


@pytest.mark.parametrize(
    "polygon",
    [
        f'<poly id="closed" type="building" shape="{SQUARE} 0,20"/>',
        f'<poly id="open" type="building.house" shape="{SQUARE}"/>',
        '<poly id="3d" type="Building" shape="0,20,5 10,20,5 10,20,9 10,30,5 0,30,5"/>',
        f'<poly id="s" type="amenity" shape="{SQUARE}"><param key="building" value="yes"/></poly>',
    ],
)
def test_one_outline_counts_once_however_it_is_drawn_again(polygon, tmp_path):
    others = f"""
      <poly id="backwards" type="building" shape="10,30 10,20 0,20 0,30"/>
      <poly id="rounded" type="building" shape="0,20.01 5,20 10,20 10,30 0,30"/>
      <poly id="line" type="building" shape="0,0 5,5 0,0"/>
      <poly id="park" type="landuse" shape="{SQUARE} -50,0"/>
      <poi id="sign" x="0" y="0"><param key="building" value="yes"/></poi>"""
    scenario = prepared(tmp_path, polygon + others)
    assert [each.tolist() for each in scenario.buildings] == [parse_shape(SQUARE).tolist()]
    assert Notice("buildings", {"buildings": 1, "polygons": 5}) in scenario.notes


def test_neighbours_drawn_courtyards_and_geographic_shapes(tmp_path):
    polygons = f"""
      <poly id="yard" type="building" shape="{SQUARE} 0,20 2,22 2,28 8,28 8,22 2,22 0,20"/>
      <poly id="shed" type="building.shed" shape="4,24 6,24 6,26"/>
      <poly id="next" type="building.yes" shape="10,20 20,20 20,30 10,30"/>
      <poly id="geo" type="building" geo="1" shape="11.000,49.570 11.004,49.570 11.004,49.571"/>"""
    yard, shed, neighbour, geo = prepared(tmp_path, polygons).buildings
    assert (len(yard), len(shed), len(neighbour)) == (10, 3, 4)
    # Its first corner is the network's origin. 0.004 degrees east is 289 m, 0.001 north 111 m.
    assert geo[0] == pytest.approx([0, 0], abs=0.01)
    assert np.hypot(*np.diff(geo, axis=0).T) == pytest.approx([289.2, 111.2], abs=0.2)


def town():
    """OpenStreetMap data with four buildings: two of one square unit, and two of nine."""
    nodes, ways = [], []

    def tagged(tags):
        return "".join(f'<tag k="{key}" v="{value}"/>' for key, value in tags.items())

    def square(way, east, north, side, pieces=((0, 1, 2, 3, 0),), **tags):
        for n, (x, y) in enumerate([(0, 0), (side, 0), (side, side), (0, side)]):
            lon, lat = 11 + (east + x) * 2e-4, 49.57 + (north + y) * 2e-4
            nodes.append(f'<node id="{way}{n}" lon="{lon:.6f}" lat="{lat:.6f}"/>')
        for n, piece in enumerate(pieces):
            references = "".join(f'<nd ref="{way}{corner}"/>' for corner in piece)
            ways.append(f'<way id="{way + n}">{references}{tagged(tags)}</way>')

    def block(number, outers, inner):
        members = [*((way, "outer") for way in outers), (inner, "inner")]
        listed = "".join(f'<member type="way" ref="{way}" role="{r}"/>' for way, r in members)
        tags = tagged({"type": "multipolygon", "building": "yes"})
        return f'<relation id="{number}">{listed}{tags}</relation>'

    square(1, 0, 0, 1, building="house", height="8")
    square(2, 2, 0, 1, building="church", amenity="place_of_worship", historic="yes")
    square(3, 4, 0, 1, amenity="school")
    square(4, 6, 0, 1, building="no", amenity="parking")
    square(5, 8, 0, 1, building="roof", amenity="fuel")
    square(6, 10, 0, 3)
    square(7, 11, 1, 1, leisure="garden")
    square(20, 14, 0, 3, pieces=[(0, 1), (1, 2, 3), (0, 3)])
    square(30, 15, 1, 1)
    relations = block(100, [6], 7) + block(200, [20, 21, 22], 30)
    return f'<osm version="0.6">{"".join(nodes + ways)}{relations}</osm>'


@pytest.mark.parametrize(
    ("options", "units"),
    [
        (WIZARD, [1, 1, 9, 9]),
        ([*TYPE_MAP, "--osm.keep-full-type"], [1, 1, 9, 9]),
        ([*TYPE_MAP, "--all-attributes"], [1, 1, 9, 9]),
        ([*WIZARD, "--all-attributes"], [1, 1, 9, 9]),
        # The plain type says nothing of `no` and `roof`.
        ([], [1, 1, 1, 1, 9, 9]),
    ],
    ids=["osmWebWizard", "osmBuild", "all-attributes", "both", "bare"],
)
def test_buildings_as_polyconvert_writes_them(options, units, tmp_path):
    config = write_scenario(tmp_path / "in")
    (config.parent / "town.osm").write_text(town())
    files = ["--osm-files", "town.osm", "-n", "town.net.xml", "-o", "town.add.xml"]
    command = [sumo_binary("polyconvert"), *files, *options, "-X", "never"]
    subprocess.run(command, cwd=config.parent, check=True, capture_output=True)
    scenario = prepare(settings_for(config), tmp_path)
    areas_m2 = sorted(shapely.Polygon(corners).area for corners in scenario.buildings)
    assert areas_m2 == pytest.approx([14.46 * 22.24 * unit for unit in units], rel=0.01)
    assert (Notice("building-heights-ignored") in scenario.notes) == ("--all-attributes" in options)


def test_veins_example_keeps_the_buildings_that_veins_counts(shared, tmp_path):
    (config,) = shared.glob("scenarios/*/erlangen.sumo.cfg")
    assert len(prepare(settings_for(config), tmp_path).buildings) == 743
