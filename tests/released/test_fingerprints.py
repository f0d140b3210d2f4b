"""Small runs give the results that are recorded for them."""

import fingerprints
import pytest

RECORDED = fingerprints.recorded()


@pytest.mark.parametrize("name", fingerprints.CASES)
def test_a_run_gives_its_recorded_result(name, tmp_path):
    moved = fingerprints.moved(RECORDED[name], fingerprints.measure(name, tmp_path))
    assert not moved, "\n".join(moved)
