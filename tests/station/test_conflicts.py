"""Vehicles on a collision course, against values worked out by hand."""

import pytest
from fleet_support import run
from straight_roads import write_roads

# Cars send a message each 10 ms, which times their first contact to within that.
EAST, NORTH = ((-200, 0), (200, 0)), ((0, -200), (0, 200))


def drive(scenario, scheme="ecdsa", reach_m=2600, duration=9, **settings):
    return run(
        scenario=scenario,
        duration=duration,
        verdict={"warmup": 1},
        protocol={"name": "awareness", "rate": 100},
        security={"scheme": scheme, "signature": "Falcon-512", "backend": "modelled"}
        | {"certificate_interval": 0},
        radio={"interference_range": reach_m},
        **settings,
    )


@pytest.fixture(scope="module")
def junction(tmp_path_factory):
    """Two cars at 14 m/s reach the crossing together, after 7 s."""
    cars = [(0, 102, 14), (1, 102, 14)]
    return write_roads(tmp_path_factory.mktemp("junction"), [EAST, NORTH], cars)


@pytest.mark.parametrize(("lead_s", "warned"), [(5, 1), (3.1, 1), (3, 0), (1, 0)])
def test_a_junction(junction, lead_s, warned):
    """The cars first hear each other so long before. To stop takes 1.25 + 14 / 7.85 = 3.03 s."""
    outcome = drive(junction, reach_m=2**0.5 * 14 * lead_s + 0.5)
    assert outcome["conflicts"] == 2
    assert outcome["conflict_lead_p5"] == pytest.approx(lead_s - 0.01, abs=0.011)
    assert outcome["conflict_warned_share"] == warned
    assert outcome["conflict_warned_share_quantum_safe"] == 0
    assert outcome["conflict_lead_p5_quantum_safe"] == 0


def test_a_quantum_safe_scheme_warns_under_both_kinds_of_trust(junction):
    outcome = drive(junction, "pqc")
    assert outcome["conflict_warned_share_quantum_safe"] == 1
    assert outcome["conflict_lead_p5_quantum_safe"] == pytest.approx(7, abs=0.03)


@pytest.mark.parametrize(
    ("roads", "cars"),
    [
        ([EAST, NORTH], [(0, 102, 14), (1, 124, 14)]),  # they cross 1.57 s apart
        ([EAST, NORTH], [(0, 160, 14), (1, 160, 14)]),  # they appear too late to be known
        ([EAST, ((-200, 3.2), (200, 3.2))], [(0, 10, 30), (1, 155, 10)]),  # one overtakes
        ([EAST, ((200, 3.2), (-200, 3.2))], [(0, 102, 14), (1, 102, 14)]),  # they pass
    ],
)
def test_what_is_no_conflict(tmp_path, roads, cars):
    assert drive(write_roads(tmp_path, roads, cars))["conflicts"] is None


@pytest.mark.parametrize(("lead_s", "warned"), [(3.9, 1), (3.7, 0)])
def test_one_lane(tmp_path, lead_s, warned):
    """30 m/s behind 10 m/s closes a gap of 140 m in 7 s. To shed 20 m/s takes 3.8 s."""
    scenario = write_roads(tmp_path, [EAST, EAST], [(0, 10, 30), (1, 155, 10)])
    outcome = drive(scenario, reach_m=5 + 20 * lead_s + 0.5)
    assert outcome["conflicts"] == 2
    assert outcome["conflict_lead_p5"] == pytest.approx(lead_s - 0.01, abs=0.011)
    assert outcome["conflict_warned_share"] == warned
