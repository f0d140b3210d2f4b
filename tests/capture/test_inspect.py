import gzip
import json
import lzma
import subprocess
import sys

import pytest
from capture_files import (
    ADDRESS,
    CURVES,
    NOW_S,
    Sender,
    dot11,
    ethernet,
    ipv4,
    ipv6,
    pcap,
    pcapng,
    radiotap,
    secured_v2,
    udp,
)
from legacy_receiver import tshark
from pqv2x import its
from pqv2x.capture import reading
from pqv2x.capture.certificates import Failed, Unchecked
from pqv2x.capture.survey import survey
from pqv2x.errors import InputError


def cams(count):
    return [Sender().packet(100 * number) for number in range(count)]


def counts(found):
    return found["frames"], found["signed"], found["verified"]


def command(*arguments):
    program = [sys.executable, "-c", "from pqv2x.cli import main; main()", "inspect"]
    return subprocess.run([*program, *map(str, arguments)], capture_output=True, text=True)


def test_the_real_european_packets_all_verify(shared):
    done = command(shared / "captures/geonetworking/signed-frames.pcap", "--json")
    found = json.loads(done.stdout)
    assert counts(found) == (8, 8, 8)
    assert {row["type"]: row["packets"] for row in found["by_type"]} == {
        "CAM": 6,
        "DENM": 1,
        "SPATEM": 1,
    }
    assert (found["decoded"], found["with_requests"]) == (7, 2)


def test_the_real_bsms_are_read_and_their_implicit_certificates_named(shared):
    found = survey(shared / "captures/jpo-ode/signed-bsms-rewrapped.pcap")
    assert (*counts(found), found["decoded"]) == (787, 787, 0, 787)
    assert found["unverified"] == {Unchecked.IMPLICIT: 787}
    (bsms,) = found["by_type"]
    assert found["by_sender"][0]["rate_hz"] == pytest.approx(10, abs=0.2)
    assert bsms["with_certificate"] / 787 == pytest.approx(0.2, abs=0.03)


@pytest.mark.parametrize("algorithm", CURVES)
@pytest.mark.parametrize("ethertype", [its.GEONETWORKING, its.WSMP])
def test_each_curve_verifies_even_before_its_certificate_and_a_flipped_bit_fails(
    inspect, algorithm, ethertype
):
    sender = Sender(1, algorithm, ethertype)
    forged = bytearray(sender.packet(200, certificate=False))
    forged[30] ^= 1
    packets = [sender.packet(0, certificate=False), sender.packet(100), bytes(forged)]
    found = inspect(pcap(ethernet(packet, ethertype) for packet in packets))
    assert counts(found) == (3, 3, 2)
    assert found["unverified"] == {Failed.SIGNATURE: 1}


@pytest.mark.parametrize("order", "<>")
def test_both_formats_are_read_in_either_byte_order(inspect, order):
    first, second = cams(2)
    frames, mixed = [ethernet(first), ethernet(second)], [ethernet(first), dot11(second)]
    for data, duration_s in (
        (pcap(frames, order=order), 0.1),
        (pcap(frames, order=order, nanoseconds=True), 0.1),
        (pcapng(mixed, (1, 105), order), 0.125),
        (pcapng(mixed, (1, 105), order, obsolete=True), 0.125),
        (pcapng(mixed[:1], (1,), order) + pcapng(mixed[1:], (105,), order, offset_s=7), 7),
    ):
        found = inspect(data)
        assert (*counts(found), found["duration_s"]) == (2, 2, 2, duration_s)


@pytest.mark.parametrize("write", [pcap, pcapng])
def test_gzip_changes_nothing_and_a_cut_one_keeps_its_start(inspect, write):
    data = write(map(ethernet, cams(40)))
    packed = gzip.compress(data)
    assert (
        inspect(packed)
        == inspect(gzip.compress(data[:9]) + gzip.compress(data[9:]))
        == inspect(data)
    )
    found = inspect(packed[: len(packed) // 2])
    assert 10 < found["frames"] == found["verified"] < 30
    assert found["file_fault"] == "is cut short"
    assert inspect(packed[:-8] + bytes(8))["file_fault"] == "is damaged"


@pytest.mark.parametrize("write", [pcap, pcapng])
@pytest.mark.parametrize("zeros", [3, 16, 4096, 3_000_000])
def test_a_zero_filled_tail_is_no_frames(inspect, write, zeros):
    data = write(map(ethernet, cams(3)))
    assert inspect(data + bytes(zeros)) == inspect(data) | {"file_fault": "is filled with zeros"}


def test_security_version_2_gives_senders_sizes_and_rates_and_is_not_verified(inspect, tmp_path):
    frames = []
    for step, signer in enumerate(["digest", "certificate", "digest", "chain"]):
        for number in (1, 2):
            cam = Sender().packet(200 * step, signed=False)
            frames.append(ethernet(secured_v2(cam, NOW_S * 10**6 + 200_000 * step, number, signer)))
    found = inspect(pcap(frames))
    assert (*counts(found), found["senders"], found["decoded"]) == (8, 8, 0, 2, 8)
    assert found["unchecked"] == {Unchecked.VERSION_2: 8}
    (row,) = found["by_type"]
    assert (row["rate_hz"], row["with_certificate"], row["message_bytes"]["max"]) == (5, 4, 41)
    assert row["packet_bytes"]["mean"] == sum(len(frame) - 14 for frame in frames) / 8
    theirs = tshark(tmp_path / "capture", "_ws.malformed", "geonw.sec.hashedid8", "its.messageID")
    assert {(frame["_ws.malformed"], frame["its.messageID"]) for frame in theirs} == {("", "2")}
    assert theirs[0]["geonw.sec.hashedid8"] == found["by_sender"][0]["sender"]


@pytest.mark.parametrize("ethertype", [its.GEONETWORKING, its.WSMP])
@pytest.mark.parametrize("source", [bytes(6), b"\xff" * 6, ADDRESS])
def test_unsigned_senders_behind_one_link_address_are_told_apart(inspect, ethertype, source):
    senders = [Sender(ethertype=ethertype, address=bytes([2] + [n] * 5)) for n in range(4)]
    frames = [
        (at_ms + 20 * n, ethernet(sender.packet(at_ms, signed=False), ethertype, source))
        for at_ms in range(0, 500, 100)
        for n, sender in enumerate(senders)
    ]
    found = inspect(pcap(frames))
    assert [(row["packets"], row["rate_hz"]) for row in found["by_sender"]] == [(5, 10)] * 4


def test_a_message_that_names_nobody_is_known_by_its_ip_source(inspect):
    spat = b"\1\3\0\x80\2\5\0\x13\2ab"
    found = inspect(pcap([ipv6(udp(spat), source=f"fe80::{n % 2 + 1}") for n in range(4)], 101))
    rows = [(row["sender"], row["type"], row["rate_hz"]) for row in found["by_sender"]]
    assert rows == [("fe80::1", "PSID 130", 5), ("fe80::2", "PSID 130", 5)]


@pytest.mark.parametrize("ethertype", [its.GEONETWORKING, its.WSMP])
@pytest.mark.parametrize(
    ("signed", "shift_ms"), [(True, 8), (True, 90), (True, 5000), (False, 8), (False, 350)]
)
def test_a_capture_merged_with_itself_holds_each_message_once(inspect, ethertype, signed, shift_ms):
    sender = Sender(ethertype=ethertype)
    frames = [
        (at, ethernet(sender.packet(at, signed=signed), ethertype)) for at in range(0, 900, 100)
    ]
    # The last message's late copy looks like a repetition if nothing is signed.
    copies = [(at_ms + shift_ms, frame) for at_ms, frame in frames[:-1]]
    found = inspect(pcap(sorted(frames + copies)))
    assert found["by_sender"] == inspect(pcap(frames))["by_sender"]
    assert (found["packets"], found["copies"]) == (9, 8)


@pytest.mark.parametrize("signed", [True, False])
def test_a_forwarded_denm_is_a_copy_and_a_repeated_one_is_not(inspect, signed):
    sender, frames = Sender(), []
    for at_ms in range(0, 3000, 1000):
        denm = sender.packet(at_ms, psid=its.DENM_PSID, signed=signed)
        for hop in range(3):
            forwarded = denm[:3] + bytes([10 - hop]) + denm[4:]
            frames.append((at_ms + 90 * hop, ethernet(forwarded, source=bytes([2] + [hop] * 5))))
    found = inspect(pcap(frames))
    assert (found["packets"], found["copies"], found["senders"]) == (3, 6, 1)
    assert found["by_type"][0]["rate_hz"] == 1


def test_the_same_bytes_sent_again_are_repetitions_where_nothing_dates_them(inspect):
    bench_cam = ethernet(Sender().packet(signed=False))
    tim = ethernet(Sender(ethertype=its.WSMP).packet(psid=131), its.WSMP)
    for frame in (bench_cam, tim):
        found = inspect(pcap([(at_ms, frame) for at_ms in (0, 3, 100, 103, 200)]))
        assert (found["packets"], found["copies"], found["by_type"][0]["rate_hz"]) == (3, 2, 10)


def test_rates_come_from_the_senders_clocks_and_leave_out_absences(inspect):
    fast, slow = Sender(1), Sender(2)
    packets = [fast.packet(at_ms, at_ms == 0) for at_ms in (0, 50, 100, 150, 9000)]
    packets += [slow.packet(at_ms) for at_ms in (0, 500)]
    found = inspect(pcap(map(ethernet, packets)))
    assert [
        (row["sender"], row["rate_hz"], row["with_certificate"]) for row in found["by_sender"]
    ] == [
        (fast.digest.hex(), 20, 1),
        (slow.digest.hex(), 2, 2),
    ]
    assert found["by_sender"][0]["packet_bytes"]["min"] == 178


def test_a_sender_whose_clock_counts_milliseconds_is_timed_by_the_capture(inspect):
    found = inspect(pcap(ethernet(Sender().packet(at_ms)) for at_ms in range(3)))
    assert found["by_type"][0]["rate_hz"] == 10


def test_what_cannot_be_read_or_verified_is_counted_and_named(inspect):
    sender = Sender()
    good, old_cam = sender.packet(), bytearray(sender.packet())
    old_cam[good.index(b"\x07\xd1\0\0\2\2") + 4] = 1
    found = inspect(
        pcap(
            [
                ethernet(ipv4(bytes(40), 6), 0x0800),
                ethernet(bytes(40), 0x1234),
                ethernet(b"\x02\0\5\1\1" + bytes(40)),
                ethernet(b"\x02\x20" + bytes(40), its.WSMP),
                ethernet(b"\x12\0\5\1\3\x82" + bytes(40)),
                ethernet(good[:-1]),
                ethernet(bytes(old_cam)),
                ethernet(Sender(2).packet(certificate=False)),
                ethernet(sender.packet(at_ms=3_600_001)),
                ethernet(sender.packet(psid=its.OWN_PSID)),
            ]
        )
    )
    assert set(found["unread"]) == {
        "TCP",
        "EtherType 0x1234",
        "older security format",
        "older WSMP (version 1 or 2)",
        "encrypted",
        "shorter than its headers say",
    }
    assert found["undecoded"] == {"CAM: older version": 1}
    assert found["unverified"] == {Failed.SIGNATURE: 1, Unchecked.UNKNOWN_SIGNER: 1}
    assert (found["outside_validity"], found["without_permission"]) == (1, 1)
    assert inspect(pcap([bytes(9)], 147))["unread"] == {"link type 147 without V2X": 1}
    assert "snapshot" in str(inspect(pcap([ethernet(good)], snap=96))["unread"])
    assert "checksum" in str(inspect(pcap([radiotap(dot11(good), 0x40)], 127))["unread"])


@pytest.mark.parametrize("write", [pcap, pcapng])
def test_a_file_cut_short_keeps_its_whole_frames(inspect, write):
    data = write(map(ethernet, cams(3)))
    assert inspect(data)["file_fault"] is None
    found = inspect(data[:-10])
    assert (*counts(found), found["file_fault"]) == (2, 2, 2, "is cut short")


def test_a_file_larger_than_the_buffer_is_read_whole_and_a_false_length_ends_it(inspect):
    data = pcap([ethernet(bytes(60_000), 0x0800)] * 50)
    assert (inspect(data)["frames"], inspect(data)["file_fault"]) == (50, None)
    assert inspect(data[:32] + b"\xff" * 4 + data[36:])["file_fault"] == "is damaged"


def test_limits_are_refused_by_name(inspect, monkeypatch):
    data = pcap(ethernet(Sender(number).packet()) for number in range(3))
    monkeypatch.setattr(reading, "MAX_SENDERS", 2)
    with pytest.raises(InputError, match="limit of 2 senders"):
        inspect(data)
    monkeypatch.setattr(reading, "MAX_FILE_BYTES", 10_000)
    for large in (data + bytes(10_000), gzip.compress(data + bytes(10_000))):
        with pytest.raises(InputError, match="limit of 1 GiB"):
            inspect(large)


def test_what_is_no_capture_is_bad_input(tmp_path):
    (tmp_path / "empty").touch()
    (tmp_path / "a.pcap.xz").write_bytes(lzma.compress(pcap([])))
    for name, words in [
        ("empty", "is empty"),
        ("a.pcap.xz", "Unpack"),
        ("no", "No such"),
        ("", "regular"),
    ]:
        with pytest.raises(InputError, match=words):
            survey(tmp_path / name)


def test_the_command_prints_counts_reasons_and_tables(tmp_path):
    path = tmp_path / "a.pcap"
    path.write_bytes(pcap([*map(ethernet, cams(2)), *[ethernet(ipv6(b"", 58), 0x86DD)] * 2])[:-1])
    done = command(path)
    assert done.returncode == 0
    for words in (
        "3 frames",
        "2 verified",
        "0 trusted",
        "1 unread: IPv6",
        "cut short",
        Sender().digest.hex(),
    ):
        assert words in done.stdout
