"""Runs in which an RSU, an attacker or an accident played no part say so."""

import pytest
from fleet_support import highway, run
from pqv2x.measure.notices import read_notices
from sumo_samples import write_scenario

NEAR, FAR = {"x": 100, "y": 0}, {"x": 100, "y": 9000}
ROAD = {"vehicles": 3, "security": {"backend": "modelled"}}


@pytest.mark.parametrize("protocol", ["awareness", "alert", "key-exchange"])
def test_only_the_rsus_that_no_vehicle_heard_are_named(protocol):
    rsus = [NEAR, FAR, FAR | {"x": 150}]  # the last two hear each other
    said = highway("none", protocol={"name": protocol}, rsu=rsus, **ROAD)["notices"]
    unheard = [each.values for each in read_notices(said) if each.code == "rsu-unheard"]
    assert unheard == [{"x": 100, "y": 9000}, {"x": 150, "y": 9000}]


@pytest.mark.parametrize("kind", ["forge", "replay", "flood"])
def test_an_attacker_that_nobody_heard(kind):
    def warnings(place):
        attack = {"kind": kind, "rate": 10, **place}
        return highway("ecdsa", duration=3, attack=attack, **ROAD)["warnings"]

    assert warnings(NEAR) == ""
    assert "ever heard the attacker at (100, 9000)" in warnings(FAR)


@pytest.mark.parametrize(("teleport_s", "is_cut"), [(10, True), (300, False)])
def test_an_accident_that_sumo_cuts_short(teleport_s, is_cut, tmp_path):
    config = write_scenario(tmp_path, time_to_teleport=teleport_s, end=90)
    outcome = run(
        scenario=str(config),
        accident=[{"time": 10, "duration": 20}],
        protocol={"name": "awareness", "rate": 1},
        security={"scheme": "none"},
    )
    left_s = outcome["stations"].left[0]
    assert (left_s < 30) == is_cut
    cut = f"accident at 10 s was cut short at {left_s:g} s, not 30 s, as SUMO took 'car' off"
    assert (cut in outcome["warnings"]) == ("cut short" in outcome["warnings"]) == is_cut
