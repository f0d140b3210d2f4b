import pytest
from pqv2x import InputError
from pqv2x.engines import embedded, engine
from pqv2x.engines.embedded.radio import period_ns
from pqv2x.experiment import schema
from pqv2x.settings import RadioSettings, RunSettings


def settings(preset, **keys):
    given = {"radio.preset": preset} | {key.replace("__", "."): v for key, v in keys.items()}
    return schema.validated(schema.nested(given))


def test_a_preset_gives_its_values_and_each_can_be_set():
    given = settings("j3161", sidelink__repeat=False)
    assert (given.sidelink.subchannels, given.sidelink.repeat) == (10, False)
    assert given.radio.tx_power_dbm == 20
    assert RunSettings(**given.model_dump()) == given
    assert RunSettings(radio=RadioSettings(preset="j3161")) == settings("j3161")


@pytest.mark.parametrize("typed", ["5 6 7 11", "11, 5 - 7", "5\N{EN DASH}7 7\xa011"])
def test_the_allowed_mcs_are_the_same_however_they_are_typed(typed):
    assert settings("lte-v2x", sidelink__mcs=typed).sidelink.mcs == "5-7 11"


def test_error_curves_are_the_same_however_they_are_spaced():
    sidelink = settings(
        "lte-v2x", sidelink__block_error_curves="9 =2:1,9:0; 7=-1 : 1 6:.1"
    ).sidelink
    assert sidelink.block_error_curves == "7= -1:1 6:0.1 9= 2:1 9:0"


@pytest.mark.parametrize(
    ("preset", "keys", "complaint"),
    [
        ("etsi", {"sidelink__repeat": True}, "sidelink.repeat would do nothing"),
        ("j3161", {"radio__bitrate_mbps": 12}, "belongs to 802.11p"),
        ("j3161", {"radio__congestion_control": "reactive"}, "belongs to 802.11p"),
        ("j3161", {"sidelink__subchannels": 1}, "least_subchannels"),
        ("j3161", {"sidelink__subchannels": 11}, "100 PRBs at most"),
        ("j3161", {"sidelink__mcs": "21"}, "highest MCS is 20"),
        ("j3161", {"sidelink__mcs": "7-5"}, "span such as 5-7"),
        ("j3161", {"sidelink__subcarrier_khz": 30}, "is 15 in LTE"),
        ("j3161", {"sidelink__period": 0.0255}, "whole number of milliseconds"),
        ("j3161", {"sidelink__block_error_curves": "0:1 5:0"}, "its own MCS"),
        ("j3161", {"sidelink__block_error_curves": "9= 0:1 5:0"}, "curve for MCS 9"),
        ("nr-v2x", {"sidelink__rssi_floor_dbm": -100}, "does not rank"),
    ],
)
def test_a_sidelink_that_cannot_work_is_refused_with_the_cause(preset, keys, complaint):
    with pytest.raises(InputError, match=complaint):
        embedded.check(settings(preset, **keys))


@pytest.mark.parametrize("name", ["veins", "inet"])
@pytest.mark.parametrize("preset", ["lte-v2x", "j3161", "nr-v2x"])
def test_omnetpp_refuses_the_sidelink_by_name(name, preset):
    with pytest.raises(InputError, match=f"radio.preset \\({preset} is a sidelink"):
        engine(name).check(settings(preset, engine=name))


@pytest.mark.parametrize(
    ("preset", "rate", "period_ms"),
    [
        ("j3161", 10, 100),
        ("j3161", "etsi", 100),
        ("j3161", 25, 20),
        ("j3161", 100, 20),
        ("j3161", 0.1, 1000),
        ("nr-v2x", 25, 40),
    ],
)
def test_the_period_is_the_longest_allowed_that_serves_the_rate(preset, rate, period_ms):
    given = settings(preset, protocol__name="awareness", protocol__rate=rate)
    assert period_ns(given) == period_ms * 1_000_000
