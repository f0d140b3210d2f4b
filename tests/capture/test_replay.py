"""`protocol.capture`, and what a capture would weigh."""

import pqv2x
import pytest
from capture_files import Sender, ethernet, pcap
from fleet_support import highway
from pqv2x import its
from pqv2x.analysis import analyse
from pqv2x.capture import pattern
from pqv2x.capture.pattern import Pattern
from pqv2x.capture.weights import weights
from pqv2x.errors import InputError
from pqv2x.measure.notices import read_notices
from pqv2x.service.simulation import read_settings
from pqv2x.settings import RunSettings


@pytest.fixture
def capture(tmp_path):
    """A 41 B CAM, then a longer one 100 ms later, then 300 ms of silence, and so on."""
    sender, packets = Sender(), []
    for number in range(9):
        sender.low_frequency = bool(number % 2)
        packets.append(sender.packet(number // 2 * 400 + number % 2 * 100, number == 0))
    (tmp_path / "drive.pcap").write_bytes(pcap(map(ethernet, packets)))
    return tmp_path / "drive.pcap"


@pytest.mark.parametrize("encoding", ["compact", "etsi", "wave"])
def test_vehicles_repeat_its_sizes_and_timing_each_from_its_own_moment(capture, encoding):
    protocol, security = {"capture": str(capture)}, {"encoding": encoding}
    messages = highway("ecdsa", 3, protocol=protocol, security=security)["messages"]
    (long_bytes,) = {beat.message_bytes for beat in Pattern.of(str(capture)).senders[0]} - {41}
    for _, own in messages.groupby("station"):
        beats = zip(own.time.diff().round(6)[1:], own.payload_bytes[1:], strict=True)
        assert set(beats) == {(0.1, long_bytes), (0.3, 56 if encoding == "wave" else 41)}
    assert messages.time.is_unique


def test_a_run_is_named_by_the_captures_content(capture, tmp_path):
    def runs():
        settings = {"protocol.capture": capture, "traffic.vehicles": 2, "duration": 1}
        folder = pqv2x.run("free-space", settings, out=tmp_path / "out", report=False)
        return pqv2x.load(folder)["runs"]

    assert runs()["protocol.capture"].tolist() == [capture.name]
    capture.write_bytes(pcap(ethernet(Sender().packet(at_ms)) for at_ms in (0, 200)))
    assert runs().message_rate[0] == pytest.approx(5, abs=0.7)
    assert len(list((tmp_path / "out/runs").iterdir())) == 2


def test_padding_is_repeated_and_a_schemes_fields_are_not(capture):
    extension = bytes(9) + b"\1\0\2ab"
    capture.write_bytes(
        pcap(ethernet(Sender().packet(at_ms, extension=extension)) for at_ms in (0, 200))
    )
    assert Pattern.of(str(capture)).json() == '{"senders":[[[200000,50]]]}'


def test_a_run_says_what_it_left_out_and_sends_no_copy(capture):
    cams = [ethernet(Sender().packet(at_ms)) for at_ms in range(0, 500, 100)]
    denm, lone = Sender().packet(psid=its.DENM_PSID), Sender(2).packet()
    others = [ethernet(denm), ethernet(lone), ethernet(b"", 0x0806), ethernet(b"", 0x0806)]
    capture.write_bytes(pcap(cams + cams[:3] + others)[:-1])
    outcome = highway("ecdsa", 2, protocol={"capture": Pattern.of(str(capture)).json()})
    notices = {each.code: each.values for each in read_notices(outcome["notices"])}
    counts = {"copies": 3, "unread": 1, "other-types": 1, "isolated": 1, "broken": 11}
    assert {why: notices[f"capture-{why}"]["count"] for why in counts} == counts
    assert outcome["message_rate"] == pytest.approx(10, abs=0.5)


def test_a_pattern_says_where_it_reached_its_limit(capture, monkeypatch):
    monkeypatch.setattr(pattern, "MAX_MESSAGES", 8)
    assert Pattern.of(str(capture)).left_out == {}
    monkeypatch.setattr(pattern, "MAX_MESSAGES", 3)
    assert Pattern.of(str(capture)).left_out == {"over-limit": 4}


def test_what_cannot_be_repeated_is_refused(capture):
    with pytest.raises(InputError, match="opens no capture"):
        read_settings(RunSettings(protocol={"capture": str(capture)}).model_dump_json())
    with pytest.raises(InputError, match=r"protocol.capture"):
        Pattern.of('{"senders": [[[0, 41]]]}')
    with pytest.raises(InputError, match="awareness"):
        highway("ecdsa", protocol={"name": "alert", "capture": str(capture)})
    capture.write_bytes(pcap([ethernet(Sender().packet())]))
    with pytest.raises(InputError, match="no sender with two"):
        Pattern.of(str(capture))


def test_a_runs_own_capture_weighs_what_a_run_under_each_scheme_sends(tmp_path):
    def sent(scheme, **settings):
        security = {"encoding": "etsi", "backend": "modelled", "certificate_delivery": "whole"}
        return highway(scheme, 2, duration=3, protocol={"rate": 5}, security=security, **settings)

    (tmp_path / "a").write_bytes(sent("ecdsa", output={"pcap": True}).sink.files["air.pcapng"])
    by_scheme = {w.scheme: w for w in weights(tmp_path / "a") if w.signature != "ML-DSA-44"}
    assert by_scheme["ecdsa"].times_captured == 1
    assert (by_scheme["hybrid"].split_share, by_scheme["zks"].split_share) == (1, 0)
    for scheme in (
        "hybrid",
        "partially-hybrid",
        "pqc",
        "tesla",
        "zks-bound",
        "anchor",
        "anchor-hybrid",
    ):
        messages = sent(scheme)["messages"]
        mean_bytes = messages.bytes.sum() / (messages.kind == "cam").sum()
        assert by_scheme[scheme].mean_bytes == pytest.approx(mean_bytes, rel=0.02)


def test_a_report_sets_the_encodings_side_by_side(tmp_path):
    settings = {"security.encoding": ["compact", "etsi"], "traffic.vehicles": 2, "duration": 1}
    analysis = analyse(pqv2x.run("free-space", settings, out=tmp_path, jobs=1, report=False))
    assert analysis.study.configurations[["scheme_id", "conditions_id"]].nunique().tolist() == [
        2,
        1,
    ]
    assert "own-extension" in [notice.code for notice in analysis.notices]
