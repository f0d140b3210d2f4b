"""The codecs of rust/its: against real bytes, against pycrate, and under damage."""

import contextlib
import gzip
import math

import pytest
from capture_files import (
    ADDRESS,
    NOW_S,
    Sender,
    dot11,
    ethernet,
    ipv6,
    mirrored,
    pcap,
    pcapng,
    radiotap,
    secured_v2,
    tzsp,
    udp,
)
from hypothesis import given, settings
from hypothesis import strategies as st
from pqv2x import _native, its
from pqv2x._native import Dot2Certificate, ItsPacket, ItsStation
from pqv2x.capture.reading import Capture
from pqv2x.capture.survey import survey
from pqv2x.errors import InputError
from pycrate_asn1dir.ITS_CAM_2 import CAM_PDU_Descriptions
from pycrate_asn1dir.ITS_DENM_3 import DENM_PDU_Descriptions
from pycrate_asn1dir.ITS_IEEE1609_2 import Ieee1609Dot2

ETHERTYPES = st.sampled_from([its.GEONETWORKING, its.WSMP])
PLACES = st.tuples(st.floats(-85, 85), st.floats(-179.9, 179.9))
EDITS = st.lists(st.tuples(st.integers(0, 2000), st.binary(max_size=3)), min_size=1, max_size=4)
UNIT_M = 0.0111319


def edited(data, edits):
    data = bytearray(data)
    for at, replacement in edits:
        data[at % len(data) : at % len(data) + 1] = replacement
    return bytes(data)


def decoded(kind, data):
    kind.from_uper(data)
    return kind.get_val()


def path_of(station):
    cam = decoded(CAM_PDU_Descriptions.CAM, station.cam(True))["cam"]["camParameters"]
    return cam["lowFrequencyContainer"][1]["pathHistory"]


@given(st.dictionaries(st.integers(1, 255), st.binary(min_size=1)), st.integers(0, 3))
def test_an_extension_gives_back_its_records(records, padding):
    extension = _native.encode_extension(list(records.items()))
    assert len(extension) == sum(3 + len(value) for value in records.values())
    assert dict(_native.parse_extension(bytes(padding) + extension + bytes(padding))) == records
    if records:
        with pytest.raises(ValueError, match="shorter"):
            _native.parse_extension(extension[:-1])


def test_a_value_may_outgrow_a_records_length():
    records = [(1, bytes(range(256)) * 600)]
    assert _native.parse_extension(_native.encode_extension(records)) == records


@given(ETHERTYPES, PLACES, st.binary(max_size=300), st.lists(st.binary(min_size=3, max_size=3)))
def test_a_packet_gives_back_what_was_put_in(ethertype, place, extension, requests):
    station = ItsStation(ethertype, ADDRESS, False)
    station.locate(NOW_S * 1000, place, 30, 359.99)
    choices = [(its.CAM_PSID, station.cam(True)), (its.DENM_PSID, station.denm(1))]
    if ethertype == its.WSMP:
        choices = [(its.BSM_PSID, station.bsm())]
    for psid, message in [*choices, (its.OWN_PSID, b"")]:
        draft = station.draft(psid, message, 5, requests)
        signed = draft.tbs_data(extension)
        data = draft.signed(signed, bytes(8), (0, bytes(64)))
        packet = ItsPacket(ethertype, data + bytes(4))
        assert (packet.message, packet.extension, packet.requests) == (message, extension, requests)
        assert (packet.tbs_data, packet.head, packet.length) == (signed, draft.head, len(data))
        assert (packet.psid, packet.generation_time_us) == (psid, 5)
        if message:
            assert packet.position == pytest.approx([degrees * 1e7 for degrees in place], abs=0.6)
            assert packet.station_id == int.from_bytes(ADDRESS[2:])
        unsigned = ItsPacket(ethertype, draft.unsigned(extension))
        assert (unsigned.message, unsigned.extension, unsigned.signature) == (
            message,
            extension,
            None,
        )


@given(st.sampled_from([0, 127, 128, 16_511, 16_512, 2_113_663, 2_113_664]) | st.integers(0, 2**28))
def test_any_psid_survives_wsmp(psid):
    draft = ItsStation(its.WSMP, ADDRESS, False).draft(psid, b"x", 0, [])
    assert ItsPacket(its.WSMP, draft.unsigned(b"")).service == psid


PACKETS = [
    (ethertype, Sender(1, algorithm, ethertype).packet(extension=b"\1\0\1x", requests=[b"abc"]))
    for ethertype in (its.GEONETWORKING, its.WSMP)
    for algorithm in (its.Algorithm.NIST_P256, its.Algorithm.BRAINPOOL_P384)
]


@settings(max_examples=500)
@given(st.sampled_from(PACKETS), EDITS)
def test_a_damaged_packet_is_read_or_refused(sample, edits):
    ethertype, data = sample
    with contextlib.suppress(ValueError):  # a panic is no ValueError
        packet = ItsPacket(ethertype, edited(data, edits))
        assert packet.tbs_data in edited(data, edits)
        _native.parse_extension(packet.extension)


CAM = Sender().packet(signed=False)
FRAMES = [
    *(radiotap(dot11(data, ethertype), 0) for ethertype, data in PACKETS[::2]),
    mirrored(tzsp(dot11(secured_v2(CAM, 5, signer="chain")))),
    ethernet(ipv6(udp(b"\3" + CAM)), 0x86DD),
]
FILES = [
    pcap(FRAMES[:2], 127),
    pcap(FRAMES[2:]),
    pcapng(FRAMES, (127, 127, 1, 1)),
    pcapng(FRAMES[2:], order=">", obsolete=True),
    gzip.compress(pcap(FRAMES[2:]), mtime=0),
]


@settings(max_examples=400)
@given(file=st.sampled_from(FILES), edits=EDITS)
def test_a_damaged_file_is_counted_or_refused(tmp_path_factory, file, edits):
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(edited(file, edits))
    with contextlib.suppress(InputError):
        found = survey(path)
        assert found["packets"] + found["copies"] + sum(found["unread"].values()) == found["frames"]


def test_a_false_count_of_permissions_reserves_no_memory():
    certificate = Sender().certificate
    false = certificate.replace(b"\1\1\x80\1\x24", b"\4\xff\xff\xff\xff\x80\1\x24")
    assert false != certificate
    with pytest.raises(ValueError, match="1609"):
        Dot2Certificate(false)


def test_a_certificate_is_hashed_compressed_whatever_it_holds():
    """pycrate writes the optional fields that no certificate of ours has."""
    kind, sender = Ieee1609Dot2.Certificate, Sender()
    kind.from_coer(sender.certificate)
    value, point = kind.get_val(), sender.key.public_key().public_numbers()
    fields, corner = value["toBeSigned"], {"latitude": 1, "longitude": 2}
    compressed = fields["verifyKeyIndicator"][1][1]
    uncompressed = ("uncompressedP256", {"x": point.x.to_bytes(32), "y": point.y.to_bytes(32)})
    ranges = [{"psid": 36, "sspRange": ("opaque", [b"a"])}, {"psid": 37}]
    fields["certIssuePermissions"] = [
        {"subjectPermissions": ("explicit", ranges), "minChainLength": 2, "eeType": (192, 8)}
    ]

    def encoded(form, r_form):
        fields["verifyKeyIndicator"] = ("verificationKey", ("ecdsaNistP256", form))
        fields["encryptionKey"] = {
            "supportedSymmAlg": "aes128Ccm",
            "publicKey": ("eciesNistP256", form),
        }
        value["signature"][1]["rSig"] = (r_form, bytes(32))
        return kind.to_coer(value)

    for region in [
        ("circularRegion", {"center": corner, "radius": 3}),
        ("rectangularRegion", [{"northWest": corner, "southEast": corner}]),
        ("polygonalRegion", [corner] * 3),
        ("identifiedRegion", [("countryAndRegions", {"countryOnly": 1, "regions": [1, 2]})]),
    ]:
        fields["region"] = region
        received = encoded(uncompressed, "compressed-y-1")
        read = Dot2Certificate(received)
        assert (read.canonical, read.length) == (encoded(compressed, "x-only"), len(received))
        assert read.may_issue


def test_pycrate_reads_our_cam_and_denm():
    station = ItsStation(its.GEONETWORKING, ADDRESS, False)
    station.locate(65_536 + 7, (-33.5, 151.25), 13.89, 271.5)
    assert len(station.cam(False)) == 41
    cam = decoded(CAM_PDU_Descriptions.CAM, station.cam(False))["cam"]
    place = cam["camParameters"]["basicContainer"]["referencePosition"]
    motion = cam["camParameters"]["highFrequencyContainer"][1]
    assert (place["latitude"], place["longitude"]) == (-335_000_000, 1_512_500_000)
    assert (motion["speed"]["speedValue"], motion["heading"]["headingValue"]) == (1389, 2715)
    assert cam["generationDeltaTime"] == 7
    denm = decoded(DENM_PDU_Descriptions.DENM, station.denm(3))["denm"]
    assert denm["management"]["actionID"]["sequenceNumber"] == 3
    assert denm["situation"]["eventType"]["causeCode"] == 2


@pytest.mark.parametrize(("radius_m", "points"), [(1e6, (10, 11)), (40, (17, 23))])
def test_the_path_history_lies_on_the_road_and_is_denser_in_a_bend(radius_m, points):
    station = ItsStation(its.GEONETWORKING, ADDRESS, False)
    for step in range(200):  # clockwise from the circle's western point, at 15 m/s
        angle = 1.5 * step / radius_m
        north, east = radius_m * math.sin(angle), radius_m * (1 - math.cos(angle))
        place = (north / UNIT_M / 1e7, east / UNIT_M / 1e7)
        station.locate(NOW_S * 1000 + 100 * step, place, 15, math.degrees(angle))
        if step == 0:
            assert len(path_of(station)) == 10
    path = path_of(station)
    assert points[0] <= len(path) <= points[1]
    for point in path:
        north += point["pathPosition"]["deltaLatitude"] * UNIT_M
        east += point["pathPosition"]["deltaLongitude"] * UNIT_M
        assert math.hypot(north, east - radius_m) == pytest.approx(radius_m, abs=0.05)
    assert 200 <= sum(point["pathDeltaTime"] for point in path) * 0.15 <= 225
    station.change_address(bytes(6))
    assert path_of(station) == []


def test_our_bsm_has_a_real_ones_layout(shared):
    real = next(iter(Capture(shared / "captures/jpo-ode/signed-bsms-rewrapped.pcap"))).packet
    station = ItsStation(its.WSMP, bytes(2) + real.station_id.to_bytes(4), False)
    station.locate(real.generation_time_us // 1000, tuple(n / 1e7 for n in real.position), 0, 0)
    ours, theirs = (f"{int.from_bytes(bsm[3:40]):0296b}" for bsm in (station.bsm(), real.message))
    # Its id; its position; and steering, acceleration and brakes, all unavailable.
    for field in (slice(10, 42), slice(58, 121), slice(200, 271)):
        assert ours[field] == theirs[field]
    # The second mark is that of the position, which is a little older than the message.
    assert 0 <= int(ours[42:58], 2) - int(theirs[42:58], 2) < 150


def test_an_unsigned_frame_is_padded_by_ethernet_alone(tmp_path):
    packet = ItsStation(its.WSMP, ADDRESS, False).draft(its.OWN_PSID, b"", 0, []).unsigned(b"")
    (tmp_path / "a").write_bytes(pcap([ethernet(packet, its.WSMP).ljust(60, b"\0")]))
    assert [message.packet_bytes for message in Capture(tmp_path / "a")] == [len(packet)]
