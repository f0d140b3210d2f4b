"""A sample of benchmarks/validate_sidelink.py."""

import pandas as pd
import pytest
import validate_sidelink

ONE_CURVE = "density_veh_km == 100 and tx_power_dbm == 20 and subchannels == 4"


@pytest.fixture
def data(shared):
    return shared / "data" / "sidelink"


def passed(part, folder, changed=(), where=None):
    return [check.passed for check in validate_sidelink.checks(part, folder, dict(changed), where)]


def test_block_sizes_are_the_standards(data):
    assert passed("blocks", data) == [True]


def test_agrees_with_a_published_nr_curve(data):
    assert passed("nr", data, where="spacing_m == 40") == [True]


def test_sensing_agrees_with_a_bare_lte_curve_and_random_selection_does_not(data, tmp_path):
    table = pd.read_csv(data / "lte-mode4-pdr.csv").query(ONE_CURVE)
    table[["distance_m", "pdr"]].to_csv(tmp_path / "lte-mode4-pdr.csv", index=False)
    assert passed("lte", tmp_path) == [True]
    assert passed("lte", tmp_path, {"sidelink.selection": "random"}) == [False]
    assert passed("nr", tmp_path) == passed("field", tmp_path) == []


def test_both_radios_reach_as_far_as_on_the_track(data, tmp_path):
    table = pd.read_csv(data / "field-5gaa-range.csv").query("tx_power_dbm == 5")
    table.to_csv(tmp_path / "field-5gaa-range.csv", index=False)
    assert passed("field", tmp_path) == [True] * 4  # two-ray, and WINNER's two heights
