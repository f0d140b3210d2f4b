"""Reads `stride`'s messages for the second receiver, by the manual and the standards alone.

Bytes that are no whole message raise `MalformedError`. Split messages are not joined, and those
that are padded to `protocol.payload` or go on our own port are not read.
"""

import copy
import math
import struct
from contextlib import contextmanager
from typing import NamedTuple

from pycrate_asn1dir.ITS_CAM_2 import CAM_PDU_Descriptions
from pycrate_asn1dir.ITS_IEEE1609_2 import Ieee1609Dot2
from pycrate_core.charpy import Charpy
from pycrate_core.utils import PycrateErr
from stride_verifier import ALERT_TRAILER_BYTES, SECOND_NS, Message, Stated, Ticket, sha256

# IEEE 1609.2 counts TAI from 2004, and there have been five leap seconds since.
UNIX_TO_TAI_NS = (5 - 1_072_915_200) * SECOND_NS
CAM_PSID, DENM_PSID, BSM_PSID = 36, 37, 32
OUR_TAG = 0xBE
TRAILER_RECORD, ANCHOR_RECORD, CA_SIGNATURE_RECORD = 1, 2, 3
COMMON_HEADER_BYTES, BTP_BYTES = 8, 4
EXTENDED_HEADER_BYTES = {0x50: 28, 0x40: 44}  # a single-hop broadcast, and a GeoBroadcast


class MalformedError(Exception):
    pass


class OnPlane(NamedTuple):
    east_m: float
    north_m: float

    def metres_from(self, other):
        return complex(*self) - complex(*other)


class OnEarth(NamedTuple):
    latitude_deg: float
    longitude_deg: float

    def metres_from(self, other):
        """In the plane that touches WGS 84 at `other`."""
        latitude, squared_eccentricity = math.radians(other.latitude_deg), 6.69437999014e-3
        squash = 1 - squared_eccentricity * math.sin(latitude) ** 2
        across_m = 6_378_137 / math.sqrt(squash)
        along_m = across_m * (1 - squared_eccentricity) / squash
        north, east = (math.radians(own - its) for own, its in zip(self, other, strict=True))
        return complex(east * across_m * math.cos(latitude), north * along_m)


class Reader:
    def __init__(self, data):
        self.rest = data

    def take(self, count):
        if not 0 <= count <= len(self.rest):
            raise MalformedError
        taken, self.rest = self.rest[:count], self.rest[count:]
        return taken

    def number(self, count):
        return int.from_bytes(self.take(count))

    def expect(self, *values):
        if self.take(len(values)) != bytes(values):
            raise MalformedError

    def sized(self):
        """After a length in OER."""
        first = self.number(1)
        return self.take(first if first < 0x80 else self.number(first - 0x80))

    def decoded(self, kind, rules="coer"):
        """A value of an ASN.1 type, and its bytes."""
        bits = Charpy(self.rest)
        with _as_malformed():
            getattr(kind, f"from_{rules}")(bits)
        return copy.deepcopy(kind.get_val()), self.take(len(self.rest) - bits.len_byte())


@contextmanager
def _as_malformed():
    try:
        yield
    except (PycrateErr, KeyError, IndexError, TypeError, AssertionError) as error:
        raise MalformedError from error


def read_compact(data, kind, ca_signature_bytes):
    """A message of `stride`. Its bytes do not say whether it is a "cam" or an "alert"."""
    header = Reader(data)
    _scheme, signer_form, length, time_ns = (header.number(width) for width in (1, 1, 2, 8))
    reader = Reader(data)
    m, ticket = reader.take(length), None
    if signer_form == 2:
        whole = reader.take(int.from_bytes(reader.rest[:4]))
        fields = Reader(whole[4:])
        fields.take(1 + 45)
        start_s, anchor = fields.number(4), fields.take(32)
        signed = b"pqv2x/stride" + whole[4:-ca_signature_bytes]
        ticket = Ticket(sha256(whole), start_s * SECOND_NS, anchor, signed, fields.rest)
    elif signer_form != 1:
        raise MalformedError
    digest = ticket.hash[-8:] if ticket else reader.take(8)
    stated = None
    if kind == "cam":
        x, y, speed, heading = struct.unpack(">iiHH", Reader(m[-12:]).take(12))
        stated = Stated(OnPlane(x / 100, y / 100), speed / 100, heading / 10)
    return Message(m, time_ns, digest, ticket, reader.rest, kind == "alert", stated)


def captured_packets(pcapng):
    """Each frame's time by IEEE 1609.2's clock, and its secured packet, if it has one."""
    at = 0
    while at < len(pcapng):
        kind, length = struct.unpack_from("<II", pcapng, at)
        if kind == 6:
            high, low, size = struct.unpack_from("<III", pcapng, at + 12)
            packet = _secured_packet(pcapng[at + 28 : at + 28 + size])
            if packet.startswith(b"\x03\x81"):
                yield (high << 32 | low) + UNIX_TO_TAI_NS, packet
        at += length


def _secured_packet(frame):
    if frame[12:14] == b"\x88\xdc":  # WSMP on Ethernet; the PSID and the length take 1 or 2 B each
        length_at = 17 + (frame[16] >= 0x80)
        return frame[length_at + 1 + (frame[length_at] >= 0x80) :]
    return frame[38:]  # after 802.11, LLC and GeoNetworking's basic header


def _certificate(reader):
    """Its fields, their bytes, its signature, and all of its bytes."""
    start = reader.rest
    reader.expect(0x80, 3, 0, 0x80)  # signed, version 3, explicit, and with an issuer's digest
    reader.take(8)
    fields, to_be_signed = reader.decoded(Ieee1609Dot2.ToBeSignedCertificate)
    signature = _signature(reader)
    return fields, to_be_signed, signature, start[: len(start) - len(reader.rest)]


def _signature(reader):
    """Ours, or else ECDSA's, which is for a legacy receiver to check."""
    if reader.rest[:1] != bytes([OUR_TAG]):
        reader.expect(0x80)
        return reader.take(65)
    reader.take(1)
    return reader.sized()


def _verification_key(fields):
    with _as_malformed():
        return fields["verifyKeyIndicator"][1][1]


def ca_key_in(certificate):
    return _verification_key(_certificate(Reader(certificate))[0])


def _records(extension):
    reader, records = Reader(extension), {}
    while reader.rest:
        kind = reader.number(1)
        records[kind] = reader.take(reader.number(2))
    return records


def _read_cam(reader):
    cam, _ = reader.decoded(CAM_PDU_Descriptions.CAM, "uper")
    with _as_malformed():
        parts = cam["cam"]["camParameters"]
        place, fast = (
            parts["basicContainer"]["referencePosition"],
            parts["highFrequencyContainer"][1],
        )
        return Stated(
            OnEarth(place["latitude"] / 1e7, place["longitude"] / 1e7),
            fast["speed"]["speedValue"] / 100,
            fast["heading"]["headingValue"] / 10,
        )


def _read_bsm(reader):
    """The core of SAE J2735's message 20, whose fields have fixed places in UPER."""
    reader.expect(0, 20)
    first = reader.number(1)
    body = reader.take(first if first < 0x80 else (first - 0x80) << 8 | reader.number(1))
    core = Reader(body).number(26)

    def bits(start, width):
        return core >> (8 * 26 - start - width) & (1 << width) - 1

    place = OnEarth((bits(58, 31) - 900_000_000) / 1e7, (bits(89, 32) - 1_799_999_999) / 1e7)
    # The speed starts at bit 172, and the heading at bit 185.
    return Stated(place, bits(172, 13) * 0.02, bits(185, 15) * 0.0125)


def _check_common_header(common, rest, is_denm):
    kind, traffic_class = (0x40, 0) if is_denm else (0x50, 2)
    is_roadside = Reader(rest[4 if is_denm else 0 :]).number(1) >> 2 == 15
    reader = Reader(common)
    reader.expect(0x20, kind, traffic_class, 0 if is_roadside else 0x80)
    reader.take(2)
    reader.expect(1, 0)


def read_secured(packet, ca_certificate, hybrid):
    """IEEE 1609.2 signed data, under `etsi` or `wave`. The hybrid's ECDSA is not looked at."""
    reader = Reader(packet)
    reader.expect(3, 0x81, 0, 0x40, 3, 0x80)  # signed data, by SHA-256, around unsecured data
    payload = reader.sized()
    header, header_bytes = reader.decoded(Ieee1609Dot2.HeaderInfo)
    psid = header["psid"]

    if psid != BSM_PSID:
        common = Reader(payload).take(COMMON_HEADER_BYTES)
        payload = payload[COMMON_HEADER_BYTES:]
        _check_common_header(common, payload, psid == DENM_PSID)
    content, stated = Reader(payload), None
    if psid == BSM_PSID:
        stated = _read_bsm(content)
    elif psid == CAM_PSID:
        content.take(EXTENDED_HEADER_BYTES.get(common[1], -99) + BTP_BYTES)
        stated = _read_cam(content)
    elif hybrid:
        raise MalformedError  # its alerts are split
    extension = content.rest if hybrid else b""
    records = _records(extension)
    m = payload[: len(payload) - len(extension)] + header_bytes

    ticket = None
    if reader.rest[:1] == b"\x80":
        digest = reader.take(9)[1:]
    else:
        reader.expect(0x81, 1, 1)  # a list of one certificate
        fields, to_be_signed, signature, whole = _certificate(reader)
        hashed, start_ns = sha256(whole), fields["validityPeriod"]["start"] * SECOND_NS
        if hybrid:
            anchor, signature = (records.get(n, b"") for n in (ANCHOR_RECORD, CA_SIGNATURE_RECORD))
            signed = hashed + anchor
        else:
            anchor, signed = (
                _verification_key(fields),
                sha256(to_be_signed) + sha256(ca_certificate),
            )
        if not isinstance(anchor, bytes) or len(anchor) != 32:
            raise MalformedError
        ticket, digest = Ticket(hashed, start_ns, anchor, signed, signature), hashed[-8:]

    signature = _signature(reader)
    trailer = records.get(TRAILER_RECORD) if hybrid else signature
    if reader.rest or trailer is None or "generationTime" not in header:
        raise MalformedError
    is_alert = psid == DENM_PSID or len(trailer) == ALERT_TRAILER_BYTES
    return Message(m, 1000 * header["generationTime"], digest, ticket, trailer, is_alert, stated)
