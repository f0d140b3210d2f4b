import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pqv2x.security import Clocks
from scheme_bench import MS, Bench


@given(st.lists(st.integers(-9, 9), min_size=1, max_size=5), st.integers(88, 112))
def test_one_answer_for_the_fleet_is_that_of_each_clock(ahead_ns, clock_ns):
    clocks = Clocks(100, np.array(ahead_ns), (min(ahead_ns), max(ahead_ns)))
    stations = np.arange(len(ahead_ns), dtype=np.uint32)
    expected = [100 + each >= clock_ns for each in ahead_ns]
    assert np.all(clocks.have_reached(clock_ns, stations) == np.array(expected))


def test_a_reading_outlasts_a_later_shift():
    host, station = Bench("tesla").host, np.array([1], np.uint32)
    before, clock_ns = host.clocks(), host.clock_ns(1)
    host.stations.shift_clock(1, -500 * MS)
    assert before.read_ns(station).tolist() == [clock_ns]
    assert not np.any(host.clocks().have_reached(clock_ns - 499 * MS, station))
