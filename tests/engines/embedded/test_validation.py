"""The engine against unmodified Veins and published curves. benchmarks/ runs both in full."""

import pytest
import validate_curves
import validate_stock

# Phases never change, so a few rounds of beacons tell nearly as much as many.
SHORT = {"duration": 0.4}


@pytest.mark.parametrize("name", ["highway-50/300", "highway-50/1644", "highway-100/1644"])
def test_agrees_with_unmodified_veins(name, tmp_path):
    table = validate_stock.compare("embedded", None, tmp_path, only=[name], jobs=1)
    assert table.agrees[name], validate_stock.markdown(table)


def test_erlangen_is_compared_over_the_time_that_veins_recorded(shared, tmp_path):
    table = validate_stock.compare("embedded", shared, tmp_path, ["erlangen/300"], [1], jobs=1)
    assert table.agrees.all(), validate_stock.markdown(table)


def test_agrees_with_all_twenty_published_curves(shared, tmp_path):
    curves = validate_curves.compare(shared, tmp_path, SHORT, jobs=1)
    assert [curve.agrees for curve in curves] == [True] * 20, validate_curves.markdown(curves)
