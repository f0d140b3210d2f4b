"""The link layers and UDP wrappers that units, modems and test benches record in."""

import struct
from random import Random

import pytest
from capture_files import (
    ADDRESS,
    Sender,
    dot11,
    ethernet,
    ipv4,
    ipv6,
    mirrored,
    pcap,
    radiotap,
    tzsp,
    udp,
)
from hypothesis import given
from hypothesis import strategies as st
from legacy_receiver import tshark
from pqv2x import its
from pqv2x._native import ItsPacket
from pqv2x.capture.reading import Capture

VLAN = b"\0\5"
IPV4, IPV6 = b"\x08\0", b"\x86\xdd"
# Each gives a link type, and a frame from a packet and its EtherType.
WITH_ADDRESS = {
    "Ethernet": (1, lambda p, e: ethernet(p, e) + bytes(4)),
    "two VLANs": (1, lambda p, e: ethernet(VLAN + b"\x81\0" + VLAN + e.to_bytes(2) + p, 0x88A8)),
    "802.11": (105, dot11),
    "802.11 without QoS": (105, lambda p, e: dot11(p, e, qos=False)),
    "802.11 without LLC": (105, lambda p, e: dot11(p, e, llc=False)),
    "radiotap": (127, lambda p, e: radiotap(dot11(p, e) + bytes(4), 0x10)),
    "padded radiotap": (127, lambda p, e: radiotap(dot11(p, e, pad=bytes(2)), 0x20)),
    "cooked": (113, lambda p, e: b"\0\0\0\1\0\6" + ADDRESS + bytes(2) + e.to_bytes(2) + p),
    "cooked 2": (276, lambda p, e: e.to_bytes(2) + bytes(9) + b"\6" + ADDRESS + bytes(2) + p),
    "PPI": (192, lambda p, e: struct.pack("<HHI", 0, 8, 105) + dot11(p, e)),
    "Prism": (119, lambda p, e: bytes(144) + dot11(p, e, qos=False)),
    "TZSP of 802.11": (1, lambda p, e: mirrored(tzsp(dot11(p, e) + bytes(4)), 37008)),
    "TZSP of Ethernet": (1, lambda p, e: mirrored(tzsp(ethernet(p, e), 1), 37009)),
    "C2P received": (1, lambda p, e: mirrored(b"\x11" + bytes(33) + dot11(p, e), 7943)),
    "C2P sent": (1, lambda p, e: mirrored(b"\x12" + bytes(28) + dot11(p, e, llc=False), 7943)),
    "Ethernet in UDP": (1, lambda p, e: mirrored(ethernet(p, e), 8947)),
    "VXLAN": (1, lambda p, e: mirrored(b"\x08" + bytes(7) + ethernet(p, e), 4789)),
    "GRE": (101, lambda p, e: ipv4(b"\0\0\x65\x58" + ethernet(p, e), 47)),
}
WITHOUT_ADDRESS = {
    "UDP in a VLAN": (1, lambda p, _: ethernet(VLAN + IPV6 + ipv6(udp(p)), 0x8100)),
    "UDP in 802.11": (105, lambda p, _: dot11(ipv4(udp(p)), 0x0800)),
    "modem, cooked": (113, lambda p, _: bytes(14) + IPV6 + ipv6(udp(b"\1" + p, 9000))),
    "modem, cooked 2": (276, lambda p, _: IPV4 + bytes(18) + ipv4(udp(b"\3" + p, 9000))),
    "modem with metadata": (101, lambda p, _: ipv6(udp(b"\xff\2\0\x11\1\3" + p, 9000))),
    "IPv6 options": (229, lambda p, _: ipv6(b"\x11\0\1\4" + bytes(4) + udp(p), 0)),
    "IPv4 alone": (228, lambda p, _: ipv4(udp(p))),
    "BSD loopback": (0, lambda p, _: b"\x1e\0\0\0" + ipv6(udp(p))),
    "OpenBSD loopback": (108, lambda p, _: b"\0\0\0\2" + ipv4(udp(p))),
    "a user's link type": (147, lambda p, _: p),
}
WRAPPERS = WITH_ADDRESS | WITHOUT_ADDRESS
CAM, BSM = (Sender(ethertype=each) for each in (its.GEONETWORKING, its.WSMP))


@pytest.mark.parametrize("name", WRAPPERS)
def test_every_wrapping_gives_what_plain_ethernet_gives(inspect, name):
    link_type, wrap = WRAPPERS[name]
    for sender in (CAM, BSM):
        for signed in (True, False):
            packets = [sender.packet(at_ms, signed=signed) for at_ms in (0, 100)]
            plain = inspect(pcap(ethernet(packet, sender.ethertype) for packet in packets))
            found = inspect(pcap((wrap(each, sender.ethertype) for each in packets), link_type))
            assert (found["packets"], found["verified"]) == (2, 2 if signed else 0)
            assert (found["by_type"], found["senders"]) == (plain["by_type"], 1)
            if name in WITH_ADDRESS:
                assert found == plain


@pytest.mark.parametrize("name", ["TZSP of 802.11", "VXLAN", "GRE", "PPI", "cooked 2", "two VLANs"])
def test_wireshark_finds_the_cam_in_our_test_frames_too(tmp_path, name):
    link_type, wrap = WRAPPERS[name]
    (tmp_path / "a").write_bytes(pcap([wrap(CAM.packet(), its.GEONETWORKING)], link_type))
    assert tshark(tmp_path / "a", "its.messageID") == [{"its.messageID": "2"}]


@given(
    wrapper=st.binary(max_size=256), port=st.integers(1, 65_535), sender=st.sampled_from([CAM, BSM])
)
def test_a_signed_packet_is_found_behind_any_header(tmp_path_factory, wrapper, port, sender):
    path, packet = tmp_path_factory.getbasetemp() / "wrapped", sender.packet()
    path.write_bytes(pcap([mirrored(wrapper + packet, port)]))
    assert [message.packet_bytes for message in Capture(path)] == [len(packet)]


def test_a_unit_may_pass_on_the_signed_data_or_the_message_alone(inspect):
    cam, bsm = CAM.packet(), BSM.packet()
    found = inspect(pcap(map(mirrored, [cam[4:], bsm[5:]])))
    assert [(row["type"], row["verified"]) for row in found["by_type"]] == [("CAM", 1), ("BSM", 1)]
    cam, bsm = ItsPacket(its.GEONETWORKING, cam).message, ItsPacket(its.WSMP, bsm).message
    datagrams = [cam, b"\x07\xd1\0\0" + cam, bsm, bytes([3, 0x80, len(bsm)]) + bsm]
    found = inspect(pcap(map(mirrored, datagrams)))
    assert [(row["type"], row["packets"]) for row in found["by_type"]] == [("CAM", 2), ("BSM", 2)]
    assert (found["decoded"], found["signed"]) == (4, 0)


def test_ip_fragments_are_joined(inspect):
    datagram = udp(tzsp(dot11(CAM.packet(extension=bytes(1300)))))
    more_follow = 0x2000
    frames = [
        ipv4(datagram[1480:], fragment=1480 // 8),
        ipv4(datagram[:1480], fragment=more_follow),
    ]
    assert inspect(pcap(frames, 101))["verified"] == 1


def test_what_only_resembles_a_good_packet_is_not_counted(inspect):
    packet = CAM.packet()
    frames = [
        ethernet(ipv4(b"\3\3" + bytes(6) + ipv4(udp(packet)), 1), 0x0800),  # port unreachable
        mirrored(tzsp(dot11(packet), tags=b"\x11\1\1")),  # marked as damaged
        mirrored(b"\x11" + bytes(33) + dot11(packet[:-1])),
        mirrored(packet[:-70]),
    ]
    found = inspect(pcap(frames))
    assert (found["packets"], len(found["unread"])) == (0, 4)
    assert "snapshot" in str(inspect(pcap([mirrored(packet)], snap=200))["unread"])


def test_other_udp_traffic_holds_no_packets(inspect):
    rng = Random(1)
    noise = [rng.randbytes(rng.randrange(300)) for _ in range(2000)]
    assert inspect(pcap(map(mirrored, noise)))["packets"] == 0
    # The worst case for a search: nothing but the bytes that V2X headers are made of.
    header_bytes = [0] * 8 + [1, 2, 3, 4, 0x11, 0x12, 0x14, 0x20, 0x50, 0x80, 0x81]
    alike = [bytes(rng.choices(header_bytes, k=rng.randrange(16, 300))) for _ in range(2000)]
    assert inspect(pcap(map(mirrored, alike)))["packets"] <= 1
