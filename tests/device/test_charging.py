import pqv2x
import pytest


def charged(tmp_path, settings):
    tiny = {"traffic.vehicles": 4, "traffic.length": 100, "duration": 1}
    settings = tiny | {"device.profile": "cortex-a53"} | settings
    folder = pqv2x.run("free-space", settings, out=tmp_path, report=False, progress=False)
    times = pqv2x.load(folder)["operations"].groupby("operation")["charged_time"].mean()
    return times["sign"] * 1e6, times["verify"] * 1e6


def test_speed_scales_every_cost_and_a_factor_only_its_own(tmp_path):
    settings = {"device.speed": 2, "device.cost": "ecdsa p256 Verify", "device.cost_factor": 3}
    assert charged(tmp_path, settings) == pytest.approx((587.5 / 2, 1438.8 * 3 / 2), rel=1e-4)


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"device.cost_factor": 2}, "needs device.cost"),
        ({"device.cost": "verify"}, "an algorithm and an operation"),
        ({"device.cost": "SHA-256 verify"}, "nearest valid choice is 'hash'"),
    ],
)
def test_a_cost_that_does_not_exist_is_refused(tmp_path, settings, complaint):
    with pytest.raises(pqv2x.InputError, match=complaint):
        charged(tmp_path, settings)
