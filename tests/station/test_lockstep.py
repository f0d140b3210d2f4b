"""Stations' timers are independent of each other, and of SUMO's step."""

import numpy as np
import pytest
from fleet_support import highway, run

MODELLED = {"backend": "modelled"}


def by_tenth(times_s):
    return np.bincount((times_s * 10).astype(int) % 10, minlength=10) / len(times_s)


@pytest.mark.parametrize("payload", [2000, 3000])
@pytest.mark.parametrize(("scales", "most"), [(True, 2), (False, 6)])
def test_reactive_control_does_not_make_stations_send_in_step(payload, scales, most):
    radio = {"preset": "etsi", "congestion_control": "reactive", "reactive_scales_wait": scales}
    outcome = highway("none", 40, 500, 8, protocol={"payload": payload}, radio=radio)
    counts = np.histogram(outcome["messages"].time, np.arange(3, 7.01, 0.1))[0]
    # Independent senders would vary no more than a Poisson count does. Counting from the last frame
    # bunches them somewhat, and a fleet in step varies 10 to 20 times as much.
    assert counts.var() < most * counts.mean()


def test_sumos_step_does_not_show_on_the_air():
    outcome = run(
        scenario="highway",
        duration=6,
        traffic={"vehicles": 60, "update_interval": 1, "extrapolate": False},
        protocol={"name": "awareness", "rate": "etsi"},
        security={"scheme": "none"},
    )
    assert len(outcome["messages"]) > 1000
    assert by_tenth(outcome["messages"].query("time > 2").time).max() < 0.13


@pytest.mark.parametrize("scheme", ["ecdsa", "partially-hybrid"])
def test_certificates_are_not_repeated_in_step(scheme):
    security = {"certificate_requests": False, **MODELLED}
    messages = highway(scheme, 60, 1000, 3, security=security)["messages"]
    assert by_tenth(messages.query("time > 1 and certificate_bytes > 100").time).max() < 0.22


def test_a_sample_holds_the_load_of_its_whole_second():
    outcome = highway("none", 2, 1000, 4, protocol={"rate": 1}, radio={})
    samples = outcome["samples"].query("time > 1")
    assert samples.cbr.to_numpy() == pytest.approx(2 * outcome["message_airtime"], rel=0.01)
