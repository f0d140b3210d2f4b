"""Captures made for tests: signed packets, link-layer headers, and the two file formats."""

import hashlib
import struct
from ipaddress import ip_address

from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, utils
from pqv2x import _native, its
from pqv2x.its import Algorithm

NOW_S = 700_000_000
ADDRESS = bytes.fromhex("02aabbccddee")
BROADCAST = b"\xff" * 6
CURVES = {
    Algorithm.NIST_P256: (ec.SECP256R1(), hashes.SHA256()),
    Algorithm.BRAINPOOL_P256: (ec.BrainpoolP256R1(), hashes.SHA256()),
    Algorithm.BRAINPOOL_P384: (ec.BrainpoolP384R1(), hashes.SHA384()),
    Algorithm.NIST_P384: (ec.SECP384R1(), hashes.SHA384()),
}


class Sender:
    """A vehicle or a CA. Its certificate lasts an hour, and without an `issuer` is self-signed."""

    low_frequency = False
    denm = None

    def __init__(
        self,
        number=1,
        algorithm=Algorithm.NIST_P256,
        ethertype=its.GEONETWORKING,
        *,
        issuer=None,
        chain_length=0,
        start_s=NOW_S,
        address=ADDRESS,
    ):
        self.algorithm, self.ethertype = algorithm, ethertype
        curve, self.hash = CURVES[algorithm]
        self.key = ec.derive_private_key(1000 + number, curve)
        point = self.key.public_key().public_bytes(
            serialization.Encoding.X962, serialization.PublicFormat.CompressedPoint
        )
        self.psid = its.CAM_PSID if ethertype == its.GEONETWORKING else its.BSM_PSID
        fields = _native.certificate_to_be_signed(
            None, start_s, 3600, [(self.psid, b"\1\0\0", False)], chain_length, (algorithm, point)
        )
        signature = issuer._sign(fields, issuer.certificate) if issuer else self._sign(fields, b"")
        self.certificate = _native.assemble_certificate(issuer and issuer.digest, fields, signature)
        self.digest = self._digest(self.certificate)[-8:]
        self.station = _native.ItsStation(ethertype, address, False)

    def _digest(self, data):
        return hashlib.new(self.hash.name, data).digest()

    def _sign(self, data, certificate):
        covered = self._digest(data) + self._digest(certificate)
        signature = self.key.sign(covered, ec.ECDSA(self.hash, deterministic_signing=True))
        parts = utils.decode_dss_signature(signature)
        return self.algorithm, b"".join(part.to_bytes(self.hash.digest_size) for part in parts)

    def packet(self, at_ms=0, certificate=True, extension=b"", requests=(), psid=None, signed=True):
        time_ms = NOW_S * 1000 + at_ms
        self.station.locate(time_ms, (49.6, 11.0), 14, 90)
        message = (
            self.station.bsm()
            if self.ethertype == its.WSMP
            else self.station.cam(self.low_frequency)
        )
        if psid == its.DENM_PSID:
            self.denm = message = self.denm or self.station.denm(1)
        draft = self.station.draft(psid or self.psid, message, time_ms * 1000, requests)
        if not signed:
            return draft.unsigned(extension)
        signed = draft.tbs_data(extension)
        signer = self.certificate if certificate else self.digest
        return draft.signed(signed, signer, self._sign(signed, self.certificate))


def ethernet(packet, ethertype=its.GEONETWORKING, source=ADDRESS):
    return BROADCAST + source + ethertype.to_bytes(2) + packet


def dot11(packet, ethertype=its.GEONETWORKING, qos=True, llc=True, pad=b""):
    header = bytes([0x88 if qos else 0x08, 0, 0, 0]) + BROADCAST + ADDRESS + BROADCAST + bytes(2)
    snap = bytes.fromhex("aaaa03000000") * llc
    return header + bytes(2 * qos) + pad + snap + ethertype.to_bytes(2) + packet


def radiotap(frame, flags):
    """Two words of fields present, so the timer is aligned by four bytes of padding."""
    return struct.pack("<BBHII4xQB", 0, 0, 25, 0x80000003, 0, 12345, flags) + frame


def udp(data, port=4000):
    return struct.pack(">4H", 40_000, port, 8 + len(data), 0) + data


def ipv4(payload, protocol=17, fragment=0):
    header = struct.pack(">BxHHHBBxx", 0x45, 20 + len(payload), 7, fragment, 64, protocol)
    return header + ip_address("192.0.2.1").packed + ip_address("192.0.2.2").packed + payload


def ipv6(payload, protocol=17, source="fe80::1"):
    header = struct.pack(">IHBB", 6 << 28, len(payload), protocol, 1)
    return header + ip_address(source).packed + ip_address("ff02::1").packed + payload


def mirrored(data, port=4000):
    """A datagram from a unit, whose own Ethernet address is no sender's."""
    return ethernet(ipv4(udp(data, port)), 0x0800, bytes.fromhex("020000000001"))


def tzsp(frame, encapsulation=18, tags=b"\0\x0a\1\xbe"):
    return struct.pack(">BBH", 1, 0, encapsulation) + tags + b"\1" + frame


def secured_v2(packet, time_us, number=1, signer="digest"):
    """An unsigned GeoNetworking packet, in the envelope of ETSI TS 103 097 V1.2.1."""

    def vector(data):
        length = len(data)
        return (bytes([length]) if length < 128 else (0x8000 | length).to_bytes(2)) + data

    def certificate(number, r_form):
        attributes, validity = vector(bytes([0, 0, 2]) + bytes([number]) * 32), vector(bytes(5))
        return b"\2\1" + bytes(8) + b"\1\0" + attributes + validity + bytes([0, r_form]) + bytes(64)

    signers = {
        "digest": b"\1" + hashlib.sha256(certificate(number, 0)).digest()[-8:],
        "certificate": b"\2" + certificate(number, 3),
        "chain": b"\3" + vector(certificate(0, 0) + certificate(number, 0)),
    }
    headers = b"\x80" + signers[signer] + b"\0" + time_us.to_bytes(8) + b"\5\x24"
    envelope = b"\2" + vector(headers) + b"\1" + vector(packet[4:]) + vector(b"\1" + bytes(66))
    return b"\x12" + packet[1:4] + envelope


def pcap(frames, link_type=1, order="<", nanoseconds=False, snap=65535):
    """The frames are 100 ms apart, unless each is a pair of milliseconds and bytes."""
    magic, ticks = (0xA1B23C4D, 10**6) if nanoseconds else (0xA1B2C3D4, 10**3)
    data = struct.pack(order + "IHHiIII", magic, 2, 4, 0, 0, snap, link_type)
    for number, frame in enumerate(frames):
        at_ms, frame = frame if isinstance(frame, tuple) else (100 * number, frame)
        times = (at_ms // 1000, at_ms % 1000 * ticks)
        data += struct.pack(order + "4I", *times, len(frame[:snap]), len(frame)) + frame[:snap]
    return data


def pcapng(frames, link_types=(1,), order="<", obsolete=False, offset_s=0):
    """The frames are 125 ms apart, in ticks of 1/1024 s, and take the interfaces in turn."""

    def block(kind, body):
        body += bytes(-len(body) % 4)
        length = struct.pack(order + "I", len(body) + 12)
        return struct.pack(order + "I", kind) + length + body + length

    data = block(0x0A0D0D0A, struct.pack(order + "IHHq", 0x1A2B3C4D, 1, 0, -1))
    for link_type in link_types:
        data += block(
            1, struct.pack(order + "HHIHHB3xHHq4x", link_type, 0, 0, 9, 1, 0x8A, 14, 8, offset_s)
        )
    for number, frame in enumerate(frames):
        fields = (number % len(link_types), 0, number * 128, len(frame), len(frame))
        kind, layout = (2, "Hxx4I") if obsolete else (6, "5I")
        data += block(kind, struct.pack(order + layout, *fields) + frame)
    return data
