"""The warm-up and the duration that a run gets."""

import pytest
from pqv2x.errors import InputError
from pqv2x.experiment.api import _chosen
from pqv2x.experiment.plan import make_plan


def planned(preset, settings):
    return make_plan(_chosen(preset, settings, None)).jobs[0]


@pytest.mark.parametrize(
    ("preset", "settings", "warmup", "duration"),
    [
        ("europe", {}, 4, 8),
        ("europe", {"duration": 60}, 4, 60),
        ("europe", {"duration": 3}, 1.4, 3),
        ("us", {"duration": 5}, 3, 5),
        ("us", {"duration": 0.3}, 0, 0.3),
        ("us", {"scenario": "urban"}, 7, 80),
        ("europe", {"verdict.warmup": 20}, 20, 24),
        ("europe", {"verdict.confirm_deadline": 5}, 4, 12.75),
        ("europe", {"radio.congestion_control": "adaptive"}, 40, 44),
        ("europe", {"radio.congestion_control": "adaptive", "duration": 10}, 8, 10),
        ("europe", {"radio.congestion_control": "adaptive", "verdict.warmup": 1}, 1, 8),
        ("free-space", {}, 2, 10),
        ("free-space", {"duration": 4}, 0.8, 4),
        ("rural", {}, 0, 60),
    ],
)
def test_a_presets_window_gives_way_to_the_users(preset, settings, warmup, duration):
    chosen = planned(preset, settings).settings
    assert (chosen.verdict.warmup, chosen.duration) == (warmup, duration)


@pytest.mark.parametrize("settings", [{"duration": 5, "verdict.warmup": 7}, {"duration": 0.2}])
def test_a_window_with_nothing_in_it_is_refused(settings):
    with pytest.raises(InputError, match="leaves nothing to measure"):
        planned("us", settings)
