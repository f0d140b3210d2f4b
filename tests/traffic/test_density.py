"""traffic.state, traffic.scale and traffic.equipped."""

import pytest
from pqv2x.errors import InputError
from pqv2x.measure.notices import Notice
from pqv2x.seam import Joined, Moved
from pqv2x.traffic import prepare, resolve
from pqv2x.traffic.scenario import Equipment
from sumo_samples import of_kind, play, settings_for, write_scenario

TEN_CARS = "".join(f'<vehicle id="v{n}" route="r" depart="{8 * n}"/>' for n in range(10))
TEN_IN_A_FLOW = '<flow id="f" route="r" begin="0" end="80" period="8"/>'


def names(settings, folder):
    return {event.name for event in of_kind(Joined, play(settings, folder))}


@pytest.mark.parametrize("demand", [TEN_CARS, TEN_IN_A_FLOW], ids=["vehicles", "flow"])
@pytest.mark.parametrize(
    ("own", "scale", "cars"), [(1, 0.5, 5), (1, 2, 20), (2, 1, 20), (4, 0.5, 20)]
)
def test_scale_multiplies_the_files_demand(demand, own, scale, cars, tmp_path):
    config = write_scenario(tmp_path / "in", demand, scale=own)
    settings = settings_for(config, duration=120, traffic={"scale": scale, "begin": 0})
    assert len(names(settings, tmp_path)) == cars


def test_scale_multiplies_a_built_in_scenarios_vehicles(tmp_path):
    settings = settings_for("highway", duration=1, traffic={"vehicles": 20, "scale": 1.5})
    assert resolve(settings) == settings
    assert len(names(settings, tmp_path)) == 30
    assert (
        Notice("vehicles-scaled", {"vehicles": 20, "scaled": 30})
        in prepare(settings, tmp_path).notes
    )
    for scale in (0.001, 20):
        with pytest.raises(InputError, match=r"After traffic\.scale"):
            settings_for("highway", traffic={"scale": scale})


@pytest.mark.parametrize(
    ("state", "length", "vehicles", "speed"),
    [
        ("free", 6000, 246, 30),
        ("busy", None, 194, 30),
        ("full", None, 336, 22.6),
        ("slow", 1000, 250, 13.2),
        ("jam", 500, 219, 5),
    ],
)
def test_a_state_has_its_density_and_speed_on_any_length(state, length, vehicles, speed, tmp_path):
    settings = settings_for("highway", duration=0.2, traffic={"state": state, "length": length})
    assert resolve(settings) == settings
    speeds = of_kind(Moved, play(settings, tmp_path))[-1].speed_m_per_s
    assert len(speeds) == settings.traffic.vehicles == vehicles
    assert speeds.mean() == pytest.approx(speed, abs=0.1)


def test_a_state_goes_with_no_other_count_or_road():
    with pytest.raises(InputError, match=r"traffic\.state=free puts 82 .* is 10\."):
        settings_for("highway", traffic={"state": "free", "vehicles": 10})
    with pytest.raises(InputError, match=r"traffic\.state applies to 'highway' only"):
        settings_for("urban", traffic={"state": "free"})


def test_a_larger_share_adds_radios_to_the_same_traffic(tmp_path):
    def places(share, **keys):
        settings = settings_for("highway", duration=0.2, traffic={"equipped": share}, **keys)
        return {(e.name, e.x_m) for e in of_kind(Joined, play(settings, tmp_path))}

    few, half, everyone = places(0.2), places(0.5), places(1)
    assert few < half < everyone
    assert (len(few), len(half)) == pytest.approx((20, 50), abs=12)
    name, x_m = min(everyone - half)
    assert places(0.2, accident=[{"vehicle": name}]) == few | {(name, x_m)}


def test_draws_are_even_and_differ_between_seeds():
    def equipped(seed):
        equipment = Equipment.of(settings_for("rural", seed=seed, traffic={"equipped": 0.3}))
        return {n for n in range(10_000) if equipment.includes(f"car.{n}")}

    one, other = equipped(1), equipped(2)
    assert len(one) == pytest.approx(3000, abs=140)  # three standard deviations
    assert len(one & other) == pytest.approx(900, abs=90)
    assert len(one & {n + 1 for n in one}) == pytest.approx(900, abs=110)
