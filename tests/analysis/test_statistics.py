import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pqv2x.analysis.measures import LATENCY, PDR
from pqv2x.analysis.statistics import Spread, over_seeds
from pqv2x.report.wording import number
from scipy import stats


def described(measure, values):
    runs = pd.DataFrame({"configuration": 0, measure.column: values})
    return over_seeds(runs, [measure]).iloc[0]


def test_the_interval_is_students_over_the_seeds_that_have_a_value():
    values = [0.010, 0.012, 0.011, 0.015]
    row = described(LATENCY, [*values, math.nan])
    expected = stats.ttest_1samp(values, 0).confidence_interval(0.95)
    assert (row["low"], row["high"]) == pytest.approx(tuple(expected))
    assert (row["seeds"], row["median"]) == pytest.approx((4, 0.0115))


def test_one_seed_has_no_interval():
    row = described(LATENCY, [0.01])
    assert row["mean"] == 0.01
    assert math.isnan(row["low"]) and math.isnan(row["high"])


def test_a_share_stays_within_its_bounds_and_a_difference_need_not():
    assert list(described(PDR, [0.1, 0.9])[["low", "high"]]) == [0, 1]
    assert described(PDR.as_difference(), [0.1, 0.9])["low"] < 0


@given(
    st.lists(st.tuples(st.integers(1, 3), st.lists(st.integers(0, 9000), min_size=2)), min_size=1)
)
def test_a_spread_built_in_batches_equals_one_of_all_the_values(batches):
    spread = Spread()
    for seed, values in batches:
        spread.add(seed, np.array(values))
    every = pd.DataFrame([(s, v) for s, values in batches for v in values], columns=["seed", "v"])
    found = spread.describe()
    assert found["mean"] == pytest.approx(every.groupby("seed")["v"].mean().mean())
    assert found["median"] == every["v"].median()
    assert found["sd"] == pytest.approx(every["v"].std(), abs=1e-6)


def test_a_spread_of_many_messages_in_one_seed_has_no_interval():
    spread = Spread()
    spread.add(1, np.arange(1000))
    spread.add(1, np.arange(1000))
    assert math.isnan(spread.describe()["low"])


def test_weights_count_as_repeats_and_times_keep_a_tenth_of_a_percent():
    times, payers = np.array([1.2345e-4, 7.891e-4, 3.3e-3]), np.array([1.0, 5, 2])
    spread = Spread()
    spread.add(1, times, payers)
    repeated = np.repeat(times, payers.astype(int))
    found = spread.describe()
    assert found["median"] == pytest.approx(np.median(repeated), rel=1e-3)
    assert found["sd"] == pytest.approx(repeated.std(ddof=1))


@pytest.mark.parametrize(
    ("value", "text"),
    [(3740, "3740"), (99.96, "100"), (10, "10"), (0.012345, "0.0123"), (-2.5, "−2.5"), (0, "0")],
)
def test_numbers_keep_three_digits_and_every_whole_one(value, text):
    assert number(value) == text
