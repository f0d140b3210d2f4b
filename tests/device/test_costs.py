import csv

import pytest
from pqv2x import crypto
from pqv2x.device import DeviceProfile, built_in_profiles, load_profile
from pqv2x.device.operations import algorithm_names, operations
from pqv2x.errors import InputError

EVERYTHING = [(name, operation) for name in algorithm_names() for operation in operations(name)]
DEFAULT = load_profile("default")


def slower_by(factors, **more):
    """A device that takes the given multiples of the default's time."""
    costs = dict(more)
    for (name, operation), factor in factors.items():
        mean_us = DEFAULT.cost(name, operation).mean_s * 1e6 * factor
        costs.setdefault(name, {})[operation] = {"mean_us": mean_us}
    return DeviceProfile(format=1, name="test", costs=costs)


def slowdown(profile, name, operation):
    return profile.cost(name, operation).mean_s / DEFAULT.cost(name, operation).mean_s


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_the_default_profile_measures_everything_that_has_code():
    modelled = {entry.name for entry in crypto.algorithms() if not entry.implementation}
    real = {pair for pair in EVERYTHING if pair[0] not in modelled}
    assert {(name, work) for name in DEFAULT.costs for work in DEFAULT.costs[name]} == real
    assert {pair for pair in EVERYTHING if not DEFAULT.cost(*pair).estimated} == real


@pytest.mark.parametrize("name", built_in_profiles())
def test_only_the_ideal_device_is_free_and_each_profile_survives_json(name):
    profile = load_profile(name)
    assert {profile.cost(*pair).mean_s == 0 for pair in EVERYTHING} == {name == "ideal"}
    assert profile.name == name and profile.source and profile.caveats
    assert DeviceProfile.model_validate_json(profile.model_dump_json()) == profile
    assert DeviceProfile.model_validate(profile.model_dump(mode="json")) == profile


def test_a_missing_operation_is_scaled_by_the_most_similar_work():
    profile = slower_by(
        {
            ("Falcon-512", "sign"): 30,
            ("Falcon-512", "verify"): 2,
            ("ML-DSA-44", "sign"): 4,
            ("ML-DSA-65", "sign"): 4,
            ("ML-DSA-87", "sign"): 4,
            ("MAYO-1", "sign"): 5,
        }
    )
    assert slowdown(profile, "Falcon-1024", "sign") == pytest.approx(30)
    assert slowdown(profile, "Falcon-1024", "keygen") == pytest.approx(16)
    assert slowdown(profile, "Dilithium2", "verify") == pytest.approx(4)
    assert slowdown(profile, "HQC-128", "keygen") == pytest.approx(5)  # of 4, 5 and 16
    assert profile.cost("Falcon-1024", "sign").estimated
    assert not profile.cost("Falcon-512", "sign").estimated


def test_bounds_hold_an_estimate():
    profile = slower_by(
        {("ML-DSA-44", "sign"): 3},
        **{
            "MAYO-1": {"sign": {"between_us": [0, 1]}, "verify": {"between_us": [1e6, 2e6]}},
            "MAYO-2": {"sign": {"between_us": [0, 1e6]}},
        },
    )
    assert profile.cost("MAYO-1", "sign").mean_s == pytest.approx(1e-6)
    assert profile.cost("MAYO-1", "verify").mean_s == pytest.approx(1)
    assert slowdown(profile, "MAYO-2", "sign") == pytest.approx(3)
    assert profile.cost("MAYO-2", "sign").estimated


def test_a_hybrid_costs_its_two_halves():
    cost = load_profile("i5-8400").cost("P256+ML-KEM-768", "decapsulate")
    assert cost.mean_s == pytest.approx((103.8 + 92.11) * 1e-6)
    assert not cost.estimated


def test_the_hardware_verifier_changes_nothing_else():
    plain, equipped = load_profile("cohda-mk6c"), load_profile("cohda-mk6c-hw-ecdsa")
    differing = [pair for pair in EVERYTHING if plain.cost(*pair) != equipped.cost(*pair)]
    assert differing == [(crypto.ECDSA, "verify"), ("ECQV-P256", "reconstruct")]
    assert equipped.cost(crypto.ECDSA, "verify") == (pytest.approx(500e-6), 0, True, "accelerator")


def test_an_operation_that_the_algorithm_lacks_is_an_error():
    with pytest.raises(InputError, match="ML-KEM-512 operation 'sign'"):
        DEFAULT.cost("Kyber-512", "sign")


def test_profiles_carry_the_first_papers_rural_figures(shared):
    checked = 0
    for row in rows(shared / "data/v2x-timings.csv"):
        if row["scenario"] == "rural":
            operation = row["operation"].replace("shared_secret", "decapsulate")
            unstated = row["hardware"] == "unstated"
            for name in ("i5-8400", "ryzen5-5500u") if unstated else (row["hardware"],):
                cost = load_profile(name).cost(row["algorithm"], operation)
                assert cost.mean_s == pytest.approx(float(row["us"]) * 1e-6)
                checked += 1
    assert checked == 56


def test_the_first_papers_computer_carries_its_spreads(shared):
    spreads = rows(shared / "data/first-paper-spreads.csv")
    assert spreads
    for row in spreads:
        cost = load_profile("i5-8400").cost(row["algorithm"], row["operation"])
        assert cost.sd_s == pytest.approx(float(row["sd_us"]) * 1e-6)


@pytest.mark.parametrize("name", ["cohda-mk6c", "cortex-a53", "cortex-a72"])
def test_a_hash_takes_what_small_arm_cores_were_measured_to_take(name):
    assert 0.6e-6 <= load_profile(name).cost("SHA-256", "hash").mean_s <= 7.5e-6


def test_profiles_carry_table_iii(shared):
    checked = 0
    for row in rows(shared / "data/zks-timings.csv"):
        below_resolution = row["below_resolution"] == "true"
        if row["operation"] in ("sign", "verify") and (row["ms"] or below_resolution):
            cost = load_profile(row["platform"]).cost(row["algorithm"], row["operation"])
            published_s = float(row["ms"] or 0) / 1000
            assert cost.estimated == below_resolution
            if below_resolution:
                assert 0 < cost.mean_s <= published_s + 1.000001e-3
                assert cost.mean_s >= published_s - 1e-9
            else:
                assert cost.mean_s == pytest.approx(published_s)
            checked += 1
    assert checked == 2 * (57 + 51)


def test_proving_excludes_the_signing_that_the_paper_includes():
    unit = load_profile("cohda-mk6c")
    prover_s = unit.cost("Bulletproofs", "prove").mean_s + unit.cost("ML-DSA-87", "sign").mean_s
    assert prover_s == pytest.approx(87.327e-3, abs=1e-3)


def test_profiles_carry_the_arm_figures(shared):
    kept = [
        r for r in rows(shared / "data/obu-timings.csv") if r["implementation"] != "reference C"
    ]
    assert kept
    for row in kept:
        cost = load_profile(row["platform"].split()[0]).cost(row["algorithm"], row["operation"])
        assert cost.mean_s == pytest.approx(float(row["us"]) * 1e-6)
