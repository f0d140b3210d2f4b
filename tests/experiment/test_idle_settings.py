"""A setting that does nothing is named in a warning, and has an empty column."""

import pqv2x
import pytest
from fleet_support import highway
from pqv2x.experiment.checks import idle_settings
from pqv2x.measure.notices import Notice, read_notices

TINY = {"traffic.vehicles": 2, "traffic.length": 100, "duration": 1, "security.backend": "modelled"}


def runs(folder, settings):
    pqv2x.run("free-space", TINY | settings, out=folder, jobs=1, report=False, progress=False)
    return pqv2x.load(folder, tables=[])["runs"].fillna({"warnings": ""})


def test_an_idle_setting_is_named_and_left_empty(tmp_path, capsys):
    idle = {"security.signature": "ML-DSA-65", "attack.rate": 5, "protocol.reply": "group"}
    (run,) = runs(tmp_path, idle).to_dict("records")
    said = capsys.readouterr().err
    assert "Warning: security.signature does nothing under security.scheme=ecdsa." in said
    for key in idle:
        assert run[key] is None or run[key] != run[key]
    assert {notice.values["key"] for notice in read_notices(run["notices"])} == set(idle)
    assert run["protocol.rate"] == 10


def test_a_setting_that_some_runs_use_is_no_mistake(tmp_path, capsys):
    schemes = {"security.scheme": ["ecdsa", "pqc", "partially-hybrid"]}
    found = runs(tmp_path, schemes | {"security.signature": "Falcon-512"}).astype(object).fillna("")
    assert found["security.signature"].tolist() == ["", "Falcon-512", ""]
    assert found["security.ca_signature"].tolist() == ["", "Falcon-512", "Falcon-padded-512"]
    assert "does nothing" not in capsys.readouterr().err + "".join(found["warnings"])


@pytest.mark.parametrize("encoding", ["etsi", "wave"])
def test_a_real_packet_has_its_own_headers_and_size(encoding, tmp_path):
    found = runs(tmp_path, {"security.encoding": encoding, "radio.header_bytes": [10, 300]})
    assert found["cbr"].nunique() == 1
    assert found[["radio.header_bytes", "protocol.payload"]].isna().all(axis=None)
    values = {"key": "radio.header_bytes", "cause": "security.encoding", "value": encoding}
    assert Notice("idle-under", values) in read_notices(found["notices"][0])


def test_an_idle_setting_is_not_searched(tmp_path):
    with pytest.raises(pqv2x.InputError, match="clock_bound does nothing under"):
        pqv2x.capacity("free-space", TINY, over="security.clock_bound", out=tmp_path)


@pytest.mark.parametrize(
    "scheme",
    [
        "none",
        "raw",
        "ecdsa",
        "pqc",
        "hybrid",
        "partially-hybrid",
        "zks",
        "zks-bound",
        "tesla",
        "anchor",
        "anchor-hybrid",
    ],
)
def test_a_scheme_uses_the_algorithms_that_it_declares(scheme):
    def run(**security):
        return highway(scheme, 2, duration=1.5, security={"backend": "modelled", **security})

    usual = run()
    idle = idle_settings(usual.fleet.host.settings)
    for name in ("signature", "ca_signature"):
        other = run(**{name: "ML-DSA-65"})
        same = all(other[each] == usual[each] for each in ("message_bytes", "processor_load"))
        assert same == (f"security.{name}" in idle)


@pytest.mark.parametrize("category", [{"category": "VO"}, {"alert_category": "BE"}])
def test_a_sidelink_has_no_categories_so_its_alerts_stay_one_shot(category):
    def run(**radio):
        given = {"radio": {"preset": "lte-v2x", **radio}, "accident": [{"time": 0.5}]}
        return highway("none", 3, **given)

    usual, changed = run(), run(**category)
    assert changed["one_shots"] == usual["one_shots"] > 0
    assert changed["fingerprint"] == usual["fingerprint"]
    assert {"radio.category", "radio.alert_category"} <= set(
        idle_settings(changed.fleet.host.settings)
    )


def test_jitter_delays_no_message_that_answers_none():
    def run(jitter):
        return highway("none", 3, accident=[{"time": 0.5}], device={"jitter": jitter})

    assert run(0)["fingerprint"] == run(0.01)["fingerprint"]
