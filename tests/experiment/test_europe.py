"""The preset `europe` does what deployed units do."""

import numpy as np
import pqv2x
import pytest
from pqv2x._native import FrameReports
from pqv2x.engines.embedded.radio import make_radio
from pqv2x.experiment.assumptions import assumptions
from pqv2x.experiment.plan import make_plan
from pqv2x.experiment.sources import open_experiment
from pqv2x.seam import Category
from two_stations import TwoStations

MS = 1_000_000


def preset(name="europe"):
    return make_plan(open_experiment(name)).jobs[0].settings


def changed(settings, section, **values):
    return settings.model_copy(
        update={section: getattr(settings, section).model_copy(update=values)}
    )


def decoded_and_busy(settings, distance_m):
    """Of 100 lone frames of 193 B: the share decoded, and the share of their airtime in the CBR."""
    radio = make_radio(settings)
    for station, x_m in enumerate((0, distance_m)):
        radio.join(station, (x_m, 0, 1.5), [3 * station, 3 * station + 1, 3 * station + 2])
    for frame in range(100):
        radio.send((1 + 100 * frame) * MS, 0, frame, 193, Category.BE, None)
    radio.run(reports := FrameReports(), 10_000 * MS, 0, True)
    _, deliveries = reports.take()
    sent_ns, heard_ns = radio.sense(np.arange(2, dtype=np.uint32))[0]
    return sum(len(receivers) for *_, receivers in deliveries) / 100, heard_ns / sent_ns


@pytest.mark.parametrize(
    ("power_dbm", "decoded", "counted"), [(-84, 1, 1), (-86, 1, 0), (-94, 1, 0), (-96, 0, 0)]
)
def test_frames_are_decoded_to_about_minus_95_dbm_and_counted_from_minus_85(
    power_dbm, decoded, counted
):
    cabled = {"path_loss": "free-space", "shadowing_db": 0, "fading": "none", "antenna_gain_dbi": 0}
    settings = changed(preset(), "radio", tx_power_dbm=power_dbm + 87.85, **cabled)
    assert decoded_and_busy(settings, 100) == pytest.approx((decoded, counted), abs=0.05)


def test_a_lone_sender_reaches_300_m_as_in_the_field_and_not_at_the_lower_height():
    assert decoded_and_busy(preset(), 300)[0] >= 0.97
    assert decoded_and_busy(changed(preset(), "radio", winner_height=0.5), 300)[0] < 0.9


def test_sensitivity_tries_the_values_that_the_presets_do_not_take():
    europe, us, free_space = (
        [settings for _, settings in assumptions(preset(name), set())]
        for name in ("europe", "us", "free-space")
    )
    lower = {"radio.winner_height": 0.5}
    assert (lower in europe, lower in us, lower in free_space) == (True, True, False)
    for other in (
        {"radio.sensitivity_dbm": -92},
        {"protocol.path_history": 200},
        {"radio.reactive_table": "A.1"},
        {"radio.reactive_scales_wait": True},
    ):
        assert (other in europe, other in us, other in free_space) == (True, False, False)
    for other in ({"sidelink.emission_margin_db": 0}, {"sidelink.delay_budget": 0.09}):
        assert (other in europe, other in us, other in free_space) == (False, True, False)


def test_cams_have_the_fields_sizes_and_are_not_sent_in_step(tmp_path):
    given = {"traffic.vehicles": 194, "duration": 4, "verdict.warmup": 2}
    given |= {"security.backend": "modelled"}
    pqv2x.run("europe", given, out=tmp_path, jobs=1, report=False, progress=False)
    cams = pqv2x.load(tmp_path)["messages"].query("kind == 'cam'")
    late = cams.query("time > 2")
    # A production car's shortest CAM has 46 B. TR 2052's drives have means of 297 to 406 B.
    assert (late.payload_bytes.min(), late.payload_bytes.max()) == (46, 246)
    assert 297 <= late.bytes.mean() <= 406
    by_tenth = np.histogram(cams.time, np.arange(0.1, 3.11, 0.1))[0]
    assert by_tenth.max() < 1.3 * by_tenth.mean()


def pair_under(name="europe", security=(), **given):
    """Two vehicles under the preset's rules for certificates and freshness."""
    rules = preset(name).security.model_dump() | {"backend": "modelled", "signature": "Falcon-512"}
    return TwoStations(security=rules | dict(security), **given)


def certified(outcome, station):
    """The numbers of the station's messages that had its certificate."""
    sent = outcome["messages"].query(f"station == {station} and kind == 'cam'")
    # A digest has 8 B, and each of `tesla`'s shares 241 B.
    return np.flatnonzero(sent.certificate_bytes % 241 != 8).tolist()


@pytest.mark.parametrize("scheme", ["ecdsa", "pqc", "hybrid", "zks", "tesla"])
def test_every_scheme_sends_its_certificate_once_a_second(scheme):
    security = {"scheme": scheme, "certificate_delivery": "whole"}
    numbers = certified(pair_under(security=security).run(6), 0)
    assert np.diff(numbers[-4:]).tolist() == [10, 10, 10]


def test_an_unknown_digest_is_answered_with_the_certificate_and_only_once():
    # Station 0 hears nothing for 2 s, and then digests alone, as no request is sent.
    def lost(send, number):
        return send.station == 0 or number < 20

    quiet = {"certificate_interval": 1000, "certificate_requests": False}
    first, answer = certified(pair_under(security=quiet, lost=lost).run(5), 0)
    assert (first, answer in (20, 21)) == (0, True)


@pytest.mark.parametrize(
    ("name", "fresh_ms", "stale_ms"),
    [
        ("europe", 200, 240),
        ("europe", -1900, -2100),
        ("us", 29_000, 31_000),
        ("us", -29_000, -31_000),
    ],
)
def test_the_freshness_limits(name, fresh_ms, stale_ms):
    def is_verified(ahead_ms):
        def lost(send, number):
            if (send.station, number) == (1, 0):
                pair.fleet.host.stations.shift_clock(1, ahead_ms * MS)
            return send.station == 0

        pair = pair_under(name, lost=lost, security={"encoding": "compact"})
        return pair.run(4)["verified_pdr"] > 0

    assert (is_verified(fresh_ms), is_verified(stale_ms)) == (True, False)
