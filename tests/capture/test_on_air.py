"""What a run puts on air under `etsi` and `wave`, as tools that are not ours read it."""

import math
from collections import Counter
from xml.etree import ElementTree

import pqv2x
import pytest
from crypto_bits import flipped
from fleet_support import highway, run
from legacy_receiver import LegacyReceiver, frames_of, tshark
from pqv2x.capture.survey import survey
from pqv2x.security.clock import START_UNIX_S

SCHEMES = ["ecdsa", "hybrid", "partially-hybrid", "zks", "zks-bound", "tesla", "anchor-hybrid"]
LINK_BYTES, CHECKSUM_BYTES = 34, 4


def captured(scheme, encoding="etsi", security=(), **settings):
    settings = {"vehicles": 2, "duration": 0.8, "output": {"pcap": True}} | settings
    return highway(scheme, security={"encoding": encoding, **dict(security)}, **settings)


def dissected(tmp_path, outcomes, *fields):
    path = tmp_path / "air.pcapng"
    path.write_bytes(b"".join(outcome.sink.files["air.pcapng"] for outcome in outcomes))
    return tshark(path, *fields)


def secured_part(frame):
    packet = frame[LINK_BYTES:]
    if frame[LINK_BYTES - 2 : LINK_BYTES] == b"\x89\x47":
        return packet[4:] if packet[0] == 0x12 else None
    length_at = 3 + (packet[2] >= 0x80)
    return packet[length_at + 1 + (packet[length_at] >= 0x80) :]


@pytest.fixture(scope="module")
def outcomes():
    return {
        (scheme, encoding): captured(scheme, encoding, duration=0.35 if scheme == "zks" else 0.8)
        for scheme in SCHEMES
        for encoding in ("etsi", "wave")
    }


@pytest.mark.parametrize("encoding", ["etsi", "wave"])
@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_legacy_receiver_verifies_every_message_and_its_chain(outcomes, scheme, encoding):
    outcome = outcomes[scheme, encoding]
    files = outcome.sink.files
    receiver = LegacyReceiver(files["pki/root.oer"], files["pki/aa.oer"])
    parts = [part for frame in frames_of(files["air.pcapng"]) if (part := secured_part(frame))]
    verdicts = Counter(map(receiver.verify, parts))
    assert verdicts[True] == (outcome["messages"].frames > 0).sum() > 2
    assert not verdicts[False]
    assert not receiver.verify(flipped(parts[0], 8 * 30))
    assert not LegacyReceiver(files["pki/root.oer"]).verify(parts[0])


def test_tshark_finds_nothing_malformed_and_every_frame_at_its_length(outcomes, tmp_path):
    others = [
        captured("tesla", protocol={"rate": 2, "cpm_rate": 2}, security={"pseudonym_interval": 1}),
        run(
            duration=1.5,
            accident=[{"time": 1}],
            security={"scheme": "hybrid", "encoding": "etsi"},
            output={"pcap": True},
        ),
    ]
    everything = [*outcomes.values(), *others]
    frames = dissected(tmp_path, everything, "_ws.malformed", "frame.len", "its.messageID")
    assert not any(frame["_ws.malformed"] for frame in frames)
    assert len(frames) == sum(outcome["frames_sent"] for outcome in everything)
    assert {frame["its.messageID"] for frame in frames} == {"1", "2", ""}  # DENMs, CAMs and ours
    on_air = sum(int(frame["frame.len"]) + CHECKSUM_BYTES for frame in frames)
    sent = [outcome["messages"].query("frames > 0") for outcome in everything]
    assert on_air == sum((each.bytes + each.header_bytes).sum() for each in sent)


def test_cams_vary_as_real_ones_and_change_every_name_with_the_pseudonym(tmp_path):
    outcome = captured("ecdsa", vehicles=1, duration=3, security={"pseudonym_interval": 2})
    names = ("wlan.sa", "geonw.src_pos.addr.mid", "its.stationID")
    frames = dissected(tmp_path, [outcome], "frame.time_epoch", "cam.pathHistory", *names)
    changes = len({tuple(frame[name] for name in names) for frame in frames}) - 1
    assert changes in (1, 2)
    assert all(len({frame[name] for frame in frames}) == changes + 1 for name in names)
    paths = [frame["cam.pathHistory"] for frame in frames]
    assert int(paths[0]) in (10, 11)
    assert paths.count("0") >= changes
    assert 6 <= len(paths) - paths.count("") <= 6 + changes

    messages = outcome["messages"]
    assert (messages.bytes.min(), messages.payload_bytes.min()) == (178, 41)
    waits_s = [float(f["frame.time_epoch"]) - START_UNIX_S for f in frames] - messages.time
    assert waits_s.between(1e-5, 0.01).all()


def test_positions_on_erlangen_are_those_that_sumo_gives(shared, tmp_path):
    erlangen = shared / "scenarios/erlangen"
    (tmp_path / "a.sumocfg").write_text(
        f"""<configuration><net-file value="{erlangen}/erlangen.net.xml"/>
        <route-files value="{erlangen}/erlangen.rou.xml"/><step-length value="0.1"/>
        <fcd-output value="fcd.xml"/><fcd-output.geo value="true"/><precision.geo value="8"/>
        </configuration>"""
    )
    settings = {"duration": 20, "protocol.rate": 3, "protocol.braking_rate": 0}
    settings |= {"security.scheme": "ecdsa", "security.encoding": "etsi", "output.pcap": True}
    # With no run-up and no gate, a frame goes as it is made, and SUMO's time is the run's.
    settings |= {"traffic.begin": 0, "radio.congestion_control": "off", "radio.duty_limit": False}
    folder = pqv2x.run(tmp_path / "a.sumocfg", settings, out=tmp_path / "out", report=False)
    (stored,) = (folder / "runs").iterdir()
    assert sorted(path.name for path in (stored / "pki").iterdir()) == ["aa.oer", "root.oer"]
    (fcd,) = stored.rglob("*fcd.xml")
    # SUMO files each state under the time at which its step began.
    steps = {round(float(s.get("time")) * 10) + 1: s for s in ElementTree.parse(fcd).getroot()}
    fields = ("its.latitude", "its.longitude", "its.speedValue", "frame.time_epoch")
    frames = tshark(stored / "air.pcapng", *fields)
    assert len(frames) > 100
    for frame in frames:
        latitude, longitude, speed, time_s = (float(frame[field]) for field in fields)
        made = [steps[int((time_s - START_UNIX_S - wait_s) * 10)] for wait_s in (0, 0.01)]
        errors = [
            math.hypot(
                (float(car.get("y")) - latitude / 1e7) * 111_200,
                (float(car.get("x")) - longitude / 1e7) * 72_200,
                float(car.get("speed")) - speed / 100,
            )
            for step in made
            for car in step
        ]
        assert min(errors) < 0.05
    assert survey(stored / "air.pcapng")["trusted"] == len(frames)


def test_a_compact_run_is_captured_too_and_capturing_changes_nothing():
    outcome = captured("hybrid", "compact")
    frames = list(frames_of(outcome.sink.files["air.pcapng"]))
    messages = outcome["messages"]
    assert len(frames) == outcome["frames_sent"] == 2 * len(messages)
    assert sum(len(frame) - LINK_BYTES - 6 for frame in frames) == messages.bytes.sum()
    assert outcome["fingerprint"] == captured("hybrid", "compact", output={})["fingerprint"]
