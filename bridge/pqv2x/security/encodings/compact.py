"""The papers' sizes: payload | signer | trailer | signature. Integers are big-endian.

The payload (the papers' `m`) begins with a header, so the header costs no extra bytes.
"""

import struct
import sys
from functools import partial
from random import Random

from msgspec.structs import astuple

from pqv2x.its import HASHED_ID8_BYTES
from pqv2x.security.encodings import (
    HASHED_ID3_BYTES,
    LAST_NS,
    MAX_REQUESTS,
    Encoding,
    Finish,
    Fragmenter,
    Packets,
    World,
)
from pqv2x.security.message import (
    CertificatePart,
    Message,
    MessageType,
    Motion,
    Pieces,
    Purpose,
    SignRequest,
    join,
)
from pqv2x.security.pki.certificate import FIELDS_BYTES, LENGTH_BYTES, Authority, Certificate
from pqv2x.security.scheme import Draft, Identity, Scheme
from pqv2x.units import NS_PER_MS

_HEADER = struct.Struct(">BBHq")  # scheme, signer's form, payload's length, time of making
HEADER_BYTES = _HEADER.size
_MAX_PAYLOAD_BYTES = 0xFFFF
NO_SIGNER, DIGEST, CERTIFICATE, PART = range(4)

# The digest, the number, the shares needed, the count of parts or shares, and the length.
_PART = struct.Struct(f">{HASHED_ID8_BYTES}sHBBH")

# By the count that a body states. Requests past the most that a message may have are ignored.
_REQUESTS = [struct.Struct(f"{HASHED_ID3_BYTES}s" * min(n, MAX_REQUESTS)) for n in range(256)]

# For a scheme that reads motion, a CAM's padding ends with x, y and speed in cm, and 0.1 degrees.
_MOTION = struct.Struct(">iiHH")

# Gonçalves and Leithardt's alert: this mark (1), the station (3), the time in milliseconds (4).
_SHORT_MARK = 0xFF
SHORT_ALERT_BYTES = 8

_SIGNER, _SIGNATURE = Purpose.CERTIFICATE, Purpose.SIGNATURE  # enum members are slow to look up
_NO_SIGNATURE = (sys.maxsize, True)


def short_alert(station: int, clock_ns: int) -> bytes:
    return bytes([_SHORT_MARK]) + station.to_bytes(3) + (clock_ns // NS_PER_MS).to_bytes(4)


class Compact(Encoding):
    has_network_headers = False
    legacy_reads_parts = True

    def __init__(self, world: World, frame_bytes: int) -> None:
        self._world, self.fragmenter = world, Fragmenter(frame_bytes)
        # By scheme's code: where a signature begins, and whether it covers the payload alone.
        self._signatures: dict[int, tuple[int, bool]] = {}
        self._issuers: dict[int | None, Authority] = {}  # by scheme's code
        # By the code of each scheme that legacy receivers verify: its certificate's classical size.
        self._classical_bytes: dict[int, int] = {}

    def admit(self, scheme: Scheme, rng: Random) -> None:
        profile = scheme.security_profile
        scheme.pki = self._issuers[scheme.code] = Authority(scheme.code, profile, scheme.authority)
        if profile and profile.algorithm:
            self._signatures[scheme.code] = (profile.signature_at, profile.signs_payload_only)
            if profile.is_classical:
                classical_bytes = FIELDS_BYTES + profile.key_bytes + profile.ca.signature_bytes
                self._classical_bytes[scheme.code] = classical_bytes

    def draft(
        self, scheme: Scheme, identity: Identity, request: SignRequest, rng: Random
    ) -> tuple[Draft, Finish]:
        body, certificate, motion = request.body, identity.certificate, None
        if request.requests:
            body = _with_requests(request, _MOTION.size if scheme.reads_motion else 0)
        if scheme.reads_motion and request.type.service == "awareness":
            _, x_m, y_m, speed_m_per_s, heading_deg = self._world.fix(request.station)
            if request.false_motion:
                x_m, y_m, speed_m_per_s, heading_deg = astuple(request.false_motion)
            in_cm = (round(100 * each) for each in (x_m, y_m, speed_m_per_s))
            field = _MOTION.pack(*in_cm, round(10 * heading_deg) % 3600)
            at = max(len(body[0][1]) - len(field), (request.type.requests_at or 0) + 1)
            body, motion = _in_padding(body, at, field), _motion_in(field)
        if not scheme.uses_certificates:
            form, signer = NO_SIGNER, b""
        elif request.with_certificate:
            form, signer = CERTIFICATE, certificate.encoded
        elif part := request.part:
            counts = (part.number, part.needed, part.total, len(part.data))
            fields = _PART.pack(certificate.digest, *counts)
            form, signer = PART, fields + part.data
        else:
            form, signer = DIGEST, certificate.digest
        data = body[0][1] if len(body) == 1 else join(body)
        if HEADER_BYTES + len(data) > _MAX_PAYLOAD_BYTES:
            raise ValueError(f"A body has {_MAX_PAYLOAD_BYTES - HEADER_BYTES:,} B at most")
        header = _HEADER.pack(scheme.code, form, HEADER_BYTES + len(data), request.clock_ns)
        payload = header + data
        attached = form == CERTIFICATE or (form == PART and scheme.delivery != "whole")
        alert = request.type.alert
        draft = Draft(payload, payload + signer, request.clock_ns, rng, attached, alert, motion)
        # The header counts as part of whatever the body begins with.
        pieces = [(body[0][0], header), *body, (_SIGNER, signer)]
        return draft, partial(_finish, scheme, identity, draft, pieces)

    def draft_short_alert(
        self, scheme: Scheme, identity: Identity, request: SignRequest, rng: Random
    ) -> tuple[Draft, Finish]:
        """Gonçalves and Leithardt's alert is its own header, and names no signer."""
        alert = short_alert(request.station, request.clock_ns)
        draft = Draft(alert, alert, request.clock_ns, rng)
        return draft, partial(_finish, scheme, identity, draft, [(Purpose.PAYLOAD, alert)])

    def unsigned(self, request: SignRequest, digest: bytes | None = None) -> Pieces:
        body = request.body
        header = _HEADER.pack(0, NO_SIGNER, HEADER_BYTES + len(join(body)), request.clock_ns)
        return [(body[0][0], header), *body]

    def parse(self, data: bytes, type: MessageType | None = None) -> Message | None:
        digest = certificate = part = None
        if len(data) >= SHORT_ALERT_BYTES and data[0] == _SHORT_MARK:
            code, made_ns = 0, int.from_bytes(data[4:8]) * NS_PER_MS
            end = SHORT_ALERT_BYTES
            payload = body = data[:end]
        elif len(data) < HEADER_BYTES:
            return None
        else:
            code, form, at, made_ns = _HEADER.unpack_from(data)
            if form == DIGEST:
                end = at + HASHED_ID8_BYTES
                digest = data[at:end]
            elif form == CERTIFICATE:
                end = at + max(int.from_bytes(data[at : at + LENGTH_BYTES]), FIELDS_BYTES)
                certificate = data[at:end]
            elif form == PART and at + _PART.size <= len(data):
                digest, number, needed, total, length = _PART.unpack_from(data, at)
                end = at + _PART.size + length
                part = CertificatePart(number, total, data[at + _PART.size : end], needed)
            elif form == NO_SIGNER:
                end = at
            else:
                return None
            if at < HEADER_BYTES or end > len(data) or not 0 <= made_ns <= LAST_NS:
                return None
            payload, body = data[:at], data[HEADER_BYTES:at]
        requests: list[bytes] = []
        if type and (start := type.requests_at) is not None and len(body) > start and body[start]:
            layout = _REQUESTS[body[start]]
            if start + layout.size < len(body):
                requests += layout.unpack_from(body, start + 1)
        signature_at, payload_only = self._signatures.get(code, _NO_SIGNATURE)
        head, rest = data[:end], data[end:]
        trailer, signature = rest[:signature_at], rest[signature_at:]
        signed = None if payload_only else head + trailer
        return Message(
            code, made_ns, payload, body, head, trailer, digest, certificate, part, requests,
            signature, signed,
        )  # fmt: skip

    def claimed_motion(self, data: bytes) -> Motion | None:
        message = self.parse(data)
        return _motion_in(message.body) if message and len(message.body) > _MOTION.size else None

    def redated(self, data: bytes, clock_ns: int) -> Pieces | None:
        message = self.parse(data)
        if message is None or len(message.payload) < HEADER_BYTES:
            return None
        header = _HEADER.pack(message.scheme_code, data[1], len(message.payload), clock_ns)
        return [
            (Purpose.PAYLOAD, header + message.body),
            (_SIGNER, message.head[len(message.payload) :]),
            (_SIGNATURE, message.trailer + message.signature),
        ]

    def read_certificate(self, encoded: bytes) -> Certificate:
        certificate = Certificate.of(encoded)
        issuer = self._issuers.get(certificate.scheme_code)
        return issuer.dated(certificate) if issuer else certificate

    def frames_for_legacy(self, data: bytes, packets: Packets | None) -> int | None:
        """The layout gives only sizes, so the classical fields are taken to be sent first."""
        message = self.parse(data)
        if message is None or message.scheme_code not in self._classical_bytes:
            return None
        needed_bytes = len(message.head) + len(message.signature)
        if message.certificate:
            needed_bytes += self._classical_bytes[message.scheme_code] - len(message.certificate)
        return self.fragmenter.fragments_holding(needed_bytes)

    def room_for_part(
        self,
        scheme: Scheme,
        request: SignRequest,
        trailer_bytes: int,
        signature_bytes: int,
        ticket_bytes: int,
    ) -> int:
        frame_bytes = min(scheme.settings.fragment_bytes, self.fragmenter.unsplit_bytes)
        after_bytes = trailer_bytes + signature_bytes
        return frame_bytes - HEADER_BYTES - len(join(request.body)) - _PART.size - after_bytes


def _finish(
    scheme: Scheme,
    identity: Identity,
    draft: Draft,
    head: Pieces,
    trailer: Pieces,
    signature: bytes | None,
) -> Pieces:
    profile = scheme.security_profile
    if not (profile and profile.algorithm):
        return [*head, *trailer]
    if signature is None:
        signed = draft.payload
        if not profile.signs_payload_only:
            signed = draft.head
            for _, data in trailer:
                signed += data
            signed += identity.certificate.hash
        signature = profile.algorithm.sign(identity.keys["signing"], signed, draft.rng)
    return [*head, *trailer, (_SIGNATURE, signature)]


def _with_requests(request: SignRequest, reserved_bytes: int) -> Pieces:
    """The body with their count and as many as fit, before the last bytes of its padding."""
    body, at = request.body, request.type.requests_at or 0
    room = (len(body[0][1]) - at - 1 - reserved_bytes) // HASHED_ID3_BYTES
    if room < 1:
        return body
    requests = request.requests[: room if room < MAX_REQUESTS else MAX_REQUESTS]
    return _in_padding(body, at, b"%c%b" % (len(requests), b"".join(requests)))


def _in_padding(body: Pieces, at: int, field: bytes) -> Pieces:
    """The body with `field` written over its first piece."""
    purpose, data = body[0]
    return [(purpose, data[:at].ljust(at, b"\0") + field + data[at + len(field) :]), *body[1:]]


def _motion_in(body: bytes) -> Motion:
    x_cm, y_cm, speed_cm_per_s, heading = _MOTION.unpack(body[-_MOTION.size :])
    return Motion(x_cm / 100, y_cm / 100, speed_cm_per_s / 100, heading / 10)
