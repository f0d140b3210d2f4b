"""What `inspect` calls verified and trusted, against a run's own attackers and receivers."""

import json
import struct
from pathlib import Path

import pytest
from capture_files import NOW_S, Sender, ethernet, pcap
from fleet_support import highway
from pqv2x import its
from pqv2x.capture.certificates import Failed, Unchecked, Untrusted
from pqv2x.capture.reading import Capture
from pqv2x.capture.survey import survey
from pqv2x.capture.verification import Verifier
from pqv2x.errors import InputError
from pqv2x.plugins import load_plugin

AT_ONCE = ["ecdsa", "ecdsa-brainpool", "partially-hybrid", "hybrid", "pqc", "zks", "zks-bound"]
TAGGED = ["tesla", "anchor", "anchor-hybrid"]
QUANTUM_SAFE = ["hybrid", "pqc", *TAGGED]


def recorded(folder, scheme, encoding="etsi", security=(), **settings):
    """The capture of a short run, with its `pki/` beside it."""
    security = {"encoding": encoding, "ca_signature": "Falcon-padded-512", **dict(security)}
    settings = {"vehicles": 2, "duration": 0.4 if scheme == "zks" else 1.5} | settings
    outcome = highway(scheme, security=security, output={"pcap": True}, **settings)
    (folder / "pki").mkdir(exist_ok=True)
    for name, data in outcome.sink.files.items():
        (folder / name).write_bytes(data)
    return folder / "air.pcapng", outcome


def blocks_of(path):
    """The file's start, and the block of each frame."""
    data, blocks = path.read_bytes(), []
    while data:
        (length,) = struct.unpack_from("<I", data, 4)
        blocks.append(data[:length])
        data = data[length:]
    return b"".join(blocks[:2]), blocks[2:]


def findings(path, *ca_paths):
    """On the honest messages, and on the attacker's, whose frames the capture marks."""
    capture, blocks = Capture(path), blocks_of(path)[1]
    verifier, honest, forged = Verifier(capture, ca_paths), [], []
    for message in filter(lambda message: message.security_version, capture):
        is_forged = b"From the attacker" in blocks[message.frame - 1]
        (forged if is_forged else honest).append(verifier.check(message))
    return honest, forged


def is_verified(finding):
    return not isinstance(finding, Failed | Unchecked)


@pytest.mark.parametrize("encoding", ["etsi", "wave"])
@pytest.mark.parametrize("scheme", AT_ONCE + TAGGED)
def test_honest_messages_are_trusted_with_the_cas_and_only_verified_without(
    tmp_path, scheme, encoding
):
    path, outcome = recorded(tmp_path, scheme, encoding)
    found, sent = survey(path), outcome["messages"].query("frames > 0 and kind == 'cam'")
    # The run ends before each of the two vehicles discloses its last tag's key.
    undisclosed = 2 if scheme in TAGGED else 0
    assert (found["signed"], found["trusted"]) == (len(sent), len(sent) - undisclosed)
    assert found["verified"] == len(sent) - (undisclosed if scheme == "anchor" else 0)
    assert found["by_type"][0]["packet_bytes"]["mean"] == pytest.approx(sent.bytes.mean())
    assert (found["senders"], found["unread"], found["failed"]) == (2, {}, {})
    (tmp_path / "pki").rename(tmp_path / "elsewhere")
    is_implicit = (scheme, encoding) == ("ecdsa", "wave")  # its key needs the CA's
    verified = 0 if is_implicit else found["verified"]
    assert (survey(path)["verified"], survey(path)["trusted"]) == (verified, 0)
    assert survey(path, [tmp_path / "elsewhere"]) == found


@pytest.mark.parametrize(
    ("scheme", "kind", "quantum"),
    [(scheme, "combined", False) for scheme in AT_ONCE + TAGGED]
    + [(scheme, "combined", True) for scheme in QUANTUM_SAFE]
    + [("partially-hybrid", "mint", True), ("hybrid", "mint", False), ("anchor", "flood", False)],
)
def test_no_forgery_is_verified(tmp_path, scheme, kind, quantum):
    attack = {"kind": kind, "quantum": quantum, "rate": 10}
    path, _ = recorded(tmp_path, scheme, attack=attack)
    honest, forged = findings(path, tmp_path / "pki")
    assert len(forged) > 5
    assert not any(map(is_verified, forged))
    assert not any(isinstance(finding, Failed) for finding in honest)
    assert honest.count(None) >= len(honest) - 4


@pytest.mark.parametrize(
    ("scheme", "encoding", "delivery"),
    [
        ("pqc", "wave", "shares"),
        ("hybrid", "etsi", "shares"),
        ("hybrid", "wave", "parts"),
        ("chasm", "wave", "parts"),
        ("anchor", "etsi", "parts"),
    ],
)
def test_certificates_are_rebuilt_from_true_parts_among_false(tmp_path, scheme, encoding, delivery):
    security = {"certificate_delivery": delivery, "certificate_parts": 3}
    attack = {"kind": "combined", "quantum": True, "rate": 10}
    path, _ = recorded(tmp_path, scheme, encoding, security, attack=attack, duration=1)
    honest, forged = findings(path, tmp_path / "pki")
    assert forged and not any(map(is_verified, forged))
    assert honest.count(None) >= len(honest) - 2 * (scheme in TAGGED) > 10
    start, blocks = blocks_of(path)
    honest_blocks = [block for block in blocks if b"From the attacker" not in block]
    path.write_bytes(start + b"".join(honest_blocks[:2]))  # too few for any certificate
    for ca_paths in ([], [tmp_path / "pki"]):
        assert {type(finding) for finding in findings(path, *ca_paths)[0]} == {Unchecked}


@pytest.mark.parametrize("scheme", ["tesla", "anchor", "anchor-hybrid"])
def test_key_frames_confirm_slow_senders_and_alerts_are_signed(tmp_path, scheme):
    path, _ = recorded(
        tmp_path, scheme, protocol={"rate": 2}, accident=[{"time": 0.5}], duration=2.5
    )
    found = survey(path)
    assert {row["type"] for row in found["by_type"]} == {"CAM", "DENM", "pqv2x's own"}
    assert found["trusted"] >= found["signed"] - 2 > 8
    assert (found["senders"], found["failed"]) == (2, {})


def test_a_tag_that_comes_after_its_key_proves_nothing(tmp_path):
    path, _ = recorded(tmp_path, "anchor", vehicles=1)
    start, blocks = blocks_of(path)
    path.write_bytes(start + b"".join([*blocks[:4], blocks[5], blocks[4], *blocks[6:]]))
    assert survey(path)["unchecked"][Unchecked.LATE_TAG] == 1
    late = blocks[4][:12] + blocks[5][12:20] + blocks[4][20:]
    path.write_bytes(start + b"".join([*blocks[:4], late, *blocks[6:]]))
    assert survey(path)["unchecked"][Unchecked.LATE_TAG] == 1


@pytest.mark.parametrize("scheme", ["hybrid", "pqc"])
def test_fragments_are_joined_once_and_a_message_that_lacks_one_is_not_verified(tmp_path, scheme):
    path, _ = recorded(
        tmp_path, scheme, security={"signature": "ML-DSA-44"}, vehicles=1, duration=0.4
    )
    whole, (start, blocks) = survey(path), blocks_of(path)
    assert (whole["packets"], whole["trusted"], whole["fragments"]) == (3, 3, len(blocks) - 3)
    path.write_bytes(start + b"".join(2 * block for block in blocks))
    assert survey(path) == whole | {"frames": 2 * len(blocks), "copies": len(blocks)}
    path.write_bytes(start + b"".join(reversed(blocks)))
    assert (survey(path)["trusted"], survey(path)["unread"]) == (3, {})
    path.write_bytes(start + b"".join(blocks[:-1]))
    assert (survey(path)["verified"], survey(path)["failed"]) == (2, {})


def test_the_cas_scheme_decides_what_a_message_must_hold(tmp_path):
    path, _ = recorded(tmp_path, "ecdsa", duration=0.4)
    for scheme, finding in [("hybrid", Unchecked.NO_CREDENTIAL), ("mine", Unchecked.ALGORITHM)]:
        (tmp_path / "pki/aa.json").write_text(json.dumps({"scheme": scheme}))
        assert survey(path)["unverified"] == {finding: 6}


@pytest.mark.parametrize("scheme", ["compact-ca", "raw"])
def test_a_scheme_that_travels_as_opaque_fields_is_unchecked(tmp_path, scheme):
    load_plugin(Path(__file__).parents[2] / "examples/compact_ca.py")
    found = survey(recorded(tmp_path, scheme, duration=0.4)[0])
    assert sum(found["unchecked"].values()) == found["signed"] == 6


def test_the_modelled_backend_verifies_nothing(tmp_path):
    for scheme in ("pqc", "anchor"):
        found = survey(recorded(tmp_path, scheme, security={"backend": "modelled"})[0])
        assert found["signed"] > found["verified"] == 0


ROOT = Sender(10, chain_length=2)
AA = Sender(11, issuer=ROOT, chain_length=1)
TICKET = Sender(issuer=AA)
FALSE_AA = Sender(12, chain_length=1)
FALSE_AA.certificate, FALSE_AA.digest = AA.certificate, AA.digest


@pytest.mark.parametrize(
    ("packet", "given", "finding"),
    [
        (TICKET.packet(), [ROOT, AA], None),
        (TICKET.packet(), [AA], None),
        (TICKET.packet(), [ROOT], Untrusted.UNKNOWN_CA),
        (Sender().packet(), [ROOT, AA], Untrusted.UNKNOWN_CA),
        (TICKET.packet(3_600_001), [AA], Untrusted.VALIDITY),
        (TICKET.packet(-1), [AA], Untrusted.VALIDITY),
        (Sender(issuer=AA, start_s=NOW_S - 1).packet(), [AA], Untrusted.VALIDITY),
        (TICKET.packet(psid=its.DENM_PSID), [AA], Untrusted.PERMISSION),
        (Sender(issuer=FALSE_AA).packet(), [AA], Failed.CERTIFICATE),
        (Sender(2, issuer=TICKET).packet(), [AA, TICKET], Failed.CERTIFICATE),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_trust_needs_a_valid_chain_to_a_given_ca(inspect, tmp_path, packet, given, finding):
    paths = [tmp_path / f"{number}.oer" for number in range(len(given))]
    for path, authority in zip(paths, given, strict=True):
        path.write_bytes(authority.certificate)
    found = inspect(pcap([ethernet(packet)]), *paths)
    assert (found["verified"], found["trusted"]) == (is_verified(finding), finding is None)
    assert found["untrusted"] | found["unverified"] == ({finding: 1} if finding else {})


def test_a_ca_in_the_capture_is_a_link_of_the_chain_and_never_its_end(inspect, tmp_path):
    data = pcap(ethernet(sender.packet()) for sender in (TICKET, AA, ROOT))
    assert (inspect(data)["verified"], inspect(data)["trusted"]) == (3, 0)
    (tmp_path / "root.oer").write_bytes(ROOT.certificate)
    assert inspect(data, tmp_path / "root.oer")["trusted"] == 3


def test_a_ca_file_that_cannot_be_used_is_named(inspect, tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "cut.oer").write_bytes(AA.certificate[:-1])
    for name, words in [("cut.oer", "cut.oer"), ("no.oer", "No such"), ("empty", "no certificate")]:
        with pytest.raises(InputError, match=words):
            inspect(pcap([]), tmp_path / name)


@pytest.mark.parametrize("scheme", ["stride", "stride-hybrid"])
def test_stride_is_neither_verified_nor_called_false(tmp_path, scheme):
    path, _ = recorded(tmp_path, scheme, duration=0.5)
    for ca_paths in ([tmp_path / "pki"], []):
        if not ca_paths:
            (tmp_path / "pki").rename(tmp_path / "moved")
        assert set(findings(path, *ca_paths)[0]) == {Unchecked.ALGORITHM}
