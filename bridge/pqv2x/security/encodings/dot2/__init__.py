"""The encodings `etsi` and `wave`: IEEE 1609.2 around a CAM, a DENM or a BSM.

If a scheme's profile has an algorithm, that signs the envelope, and the scheme's trailer goes in
an extension of our own, after the message and under the signature. Any other scheme's trailer
stands where the signature would.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from random import Random

from msgspec import Struct
from msgspec.structs import astuple

from pqv2x import its
from pqv2x._native import ItsDraft, PacketReader, encode_extension
from pqv2x.crypto.hashes import sha256
from pqv2x.errors import RunError
from pqv2x.geodesy import Geodesy
from pqv2x.its import Record
from pqv2x.security.clock import ITS_ZERO_US, its_time_us
from pqv2x.security.encodings import LAST_NS, MAX_REQUESTS, Encoding, Finish, World
from pqv2x.security.encodings.compact import HEADER_BYTES
from pqv2x.security.encodings.dot2.part_record import PART_RECORD_BYTES, read_part, write_part
from pqv2x.security.encodings.dot2.senders import Dot2Fragmenter, Senders
from pqv2x.security.message import Message, MessageType, Motion, Pieces, Purpose, SignRequest, join
from pqv2x.security.pki.certificate import Authority, Certificate
from pqv2x.security.pki.implicit import ImplicitAuthority
from pqv2x.security.pki.tickets import Ticket, TicketAuthority
from pqv2x.security.scheme import Draft, Identity, Scheme
from pqv2x.units import NS_PER_MS

ETHERTYPES = {"etsi": its.GEONETWORKING, "wave": its.WSMP}
# An SSP's first byte is its version. These allow an ordinary car's CAMs, and any DENM.
_PERMISSIONS = {
    its.GEONETWORKING: {its.CAM_PSID: b"\1\0\0", its.DENM_PSID: b"\1\xff\xff\xff"},
    its.WSMP: {its.BSM_PSID: b""},
}
_LOW_FREQUENCY_NS = 500 * NS_PER_MS  # ETSI EN 302 637-2, 6.1.3
_UNITS_PER_DEGREE = 1e7
_HASH_BYTES = 32
_CONTINUED_BYTES = 3 + _HASH_BYTES
_TICKETS_KEPT = _MOTIONS_KEPT = 1024
_RECORD_BYTES, _ECDSA_BYTES = 3, 64
# Parts are cut to fit beside a CAM with its whole path history, or the longest BSM in USDOT's logs,
# and beside the most that the signed headers take with requests.
_LONG_MESSAGE_BYTES = {its.GEONETWORKING: 260, its.WSMP: 104}
_LONG_HEADER_BYTES = {its.GEONETWORKING: 85, its.WSMP: 45}
# Enum members are slow to look up.
_FIELDS, _BODY, _CONTINUED = Record.FIELDS.value, Record.BODY.value, Record.CONTINUED.value
_PAYLOAD, _SIGNER, _SIGNATURE = Purpose.PAYLOAD, Purpose.CERTIFICATE, Purpose.SIGNATURE
_FRAMING, _PART = Purpose.FRAMING, Record.PART.value


class Padding(Struct, frozen=True):
    """Which real messages are padded to the size of the protocol's payload."""

    cams: bool  # and BSMs. These then have no path history, so that any size can be met
    denms: bool


class CamContent(Struct, frozen=True):
    """What the standard leaves to a CAM's maker. These defaults give the least that conforms."""

    path_history_m: float = 200
    optional_fields: bool = False


class _Unsigned(Struct, gc=False):
    """A packet before its security."""

    packet: ItsDraft
    message: bytes  # the CAM, DENM or BSM
    extension: bytes  # our extension so far: padding, or a body that has no standard form
    own_body: bytes  # that body
    sizes: list[tuple[Purpose, int]]


class Dot2(Encoding):
    has_network_headers = True
    legacy_reads_parts = False

    def __init__(
        self,
        encoding: str,
        world: World,
        geodesy: Geodesy,
        frame_bytes: int,
        pads: Padding,
        cams: CamContent,
    ) -> None:
        self._cams = CamContent() if pads.cams else cams
        self._pads, self._pads_denms = pads.cams, pads.denms
        self.ethertype = ethertype = ETHERTYPES[encoding]
        self._is_wave = ethertype == its.WSMP
        self._senders = Senders(ethertype, world, geodesy)
        self.fragmenter: Dot2Fragmenter = Dot2Fragmenter(ethertype, self._senders, frame_bytes)
        self._issuers: dict[bytes | None, TicketAuthority] = {}
        self._tags: dict[int, int] = {}  # of each scheme's signatures, by its code
        self._tickets = lru_cache(_TICKETS_KEPT)(partial(Ticket.read, issuers=self._issuers))
        self._to_metres: Callable[..., tuple[float, float]] | None = None
        # Projecting is slow, and each motion is wanted as it is sent and again as it arrives.
        self._in_plane = lru_cache(_MOTIONS_KEPT)(self._project)
        self._reader, self._latest_read = PacketReader(ethertype), b""

    def admit(self, scheme: Scheme, rng: Random) -> None:
        profile, permissions = scheme.security_profile, _PERMISSIONS[self.ethertype]
        pki = TicketAuthority(scheme.code, profile, scheme.authority, permissions)
        if self._is_wave and profile and profile.implicit:
            pki = ImplicitAuthority(scheme.code, profile, pki.keys, permissions, meter=scheme.meter)
        self._tags[scheme.code] = pki.tag
        if scheme.uses_certificates:
            scheme.pki = pki = pki.with_chain(rng)
            self._issuers[pki.aa_digest] = pki
        else:  # its stations need a certificate only for the address that comes from its digest
            scheme.pki = Authority(scheme.code, profile, scheme.authority)

    def forget(self, station: int) -> None:
        self._senders.forget(station)

    def draft(
        self, scheme: Scheme, identity: Identity, request: SignRequest, rng: Random
    ) -> tuple[Draft, Finish]:
        unsigned, motion = self._unsigned(request, identity.certificate.digest), None
        head = unsigned.packet.head + unsigned.own_body
        if scheme.reads_motion and request.type.service == "awareness":
            motion = self._in_plane(self._reader.claim_in(unsigned.message))
        part = write_part(request, identity.certificate) if request.part else b""
        attached = (request.with_certificate or bool(part)) and scheme.uses_certificates
        made_ns = request.clock_ns // 1000 * 1000  # as receivers read it, in whole microseconds
        draft = Draft(head, head + part, made_ns, rng, attached, request.type.alert, motion)
        return draft, partial(self._finish, scheme, identity, request, draft, unsigned, part)

    def _finish(
        self,
        scheme: Scheme,
        identity: Identity,
        request: SignRequest,
        draft: Draft,
        unsigned: _Unsigned,
        part: bytes,
        trailer: Pieces,
        signature: bytes | None,
    ) -> Pieces:
        packet, extension, ticket = unsigned.packet, unsigned.extension, identity.certificate
        if scheme.checks_nothing:
            return _apportion(packet.unsigned(extension), unsigned.sizes)
        signer = annex = b""
        if isinstance(ticket, Ticket):
            signer, at = ticket.digest, ticket.standard_bytes
            if request.with_certificate:
                signer, annex = ticket.encoded[:at], ticket.encoded[at:]
            elif request.with_ticket:
                signer = ticket.encoded[:at]
            if part:
                annex = encode_extension([(_PART, part)])
        elif scheme.uses_certificates:
            raise RunError(f"The scheme {scheme.name} must enrol through self.pki.certify.")
        algorithm = scheme.security_profile and scheme.security_profile.algorithm
        if not algorithm:
            signature, trailer = trailer[0][1] if len(trailer) == 1 else join(trailer), []
        added = encode_extension([(_FIELDS, join(trailer))]) + annex if trailer else annex
        rest = b""
        if len(added) > _CONTINUED_BYTES:
            sizes = (len(unsigned.message), len(packet.head), len(signer))
            room = self.fragmenter.room_for_extension(*sizes) - len(extension)
            if len(added) > room:
                # A legacy receiver can verify only a whole envelope, so only our records split.
                kept = max(room - _CONTINUED_BYTES, 0)
                rest = added[kept:]
                added = encode_extension([(_CONTINUED, sha256(rest) + added[:kept])])
        tbs_data = packet.tbs_data(extension + added)
        if signature is None:
            assert algorithm
            signed = sha256(tbs_data) + ticket.hash  # IEEE 1609.2, 5.3.1
            signature = algorithm.sign(identity.keys["signing"], signed, draft.rng)
        data = packet.signed(tbs_data, signer, (self._tags[scheme.code], signature)) + rest
        by_purpose = [*unsigned.sizes, (_SIGNER, len(signer) + len(annex))]
        for purpose, field in (*trailer, (_SIGNATURE, signature)):
            by_purpose.append((purpose, len(field)))
        return _apportion(data, by_purpose)

    def unsigned(self, request: SignRequest, digest: bytes | None = None) -> Pieces:
        unsigned = self._unsigned(request, digest or self._senders.digest(request.station))
        return _apportion(unsigned.packet.unsigned(unsigned.extension), unsigned.sizes)

    def _unsigned(self, request: SignRequest, digest: bytes) -> _Unsigned:
        sender, clock_ns = self._senders.signing_as(request.station, digest), request.clock_ns
        service, extension, body = request.type.service, b"", b""
        if service == "awareness":
            if (false := request.false_motion) and self._to_metres:
                longitude, latitude = self._to_metres(false.x_m, false.y_m, inverse=True)
                time_ms, velocity = its_time_us(clock_ns) // 1000, astuple(false)[2:]
                sender.its.locate(time_ms, (latitude, longitude), *velocity)
                sender.fix_ns = None
            if self._is_wave:
                psid, message = its.BSM_PSID, sender.its.bsm(not self._pads, request.type.alert)
            else:
                if low_frequency := not self._pads and clock_ns >= sender.low_frequency_due_ns:
                    sender.low_frequency_due_ns = clock_ns + _LOW_FREQUENCY_NS
                path_m, optional_fields = self._cams.path_history_m, self._cams.optional_fields
                message = sender.its.cam(low_frequency, path_m, optional_fields, self._reader)
                psid = its.CAM_PSID
            if self._pads:
                extension = _padding(request.body, message)
        elif service == "hazard" and not self._is_wave:
            psid, message = its.DENM_PSID, self._senders.denm(sender, join(request.body))
            if self._pads_denms:
                extension = _padding(request.body, message)
        else:
            psid, message, body = its.OWN_PSID, b"", join(request.body)
            extension = encode_extension([(_BODY, body)])
        sizes = [(_PAYLOAD, len(message) + len(extension))]
        if body:
            sizes = [(purpose, len(piece)) for purpose, piece in request.body]
        time_us, requests = ITS_ZERO_US + clock_ns // 1000, request.requests[:MAX_REQUESTS]
        packet = sender.its.draft(psid, message, time_us, requests)
        return _Unsigned(packet, message, extension, body, sizes)

    def parse(self, data: bytes, type: MessageType | None = None) -> Message | None:
        self._latest_read = data
        if (read := self._reader.read(data)) is None:
            return None
        psid, head, body, envelope = read
        if psid == its.DENM_PSID:
            body = self._senders.accidents.get(body, body)
        if envelope is None:
            return Message(0, 0, head, body, head, b"")
        time_us, trailer, digest, certificate, record, requests, tag, signature, tbs_data = envelope
        made_ns = (time_us - ITS_ZERO_US) * 1000
        if tag not in self._tags.values() or not 0 <= made_ns <= LAST_NS:
            return None
        part = read_part(record, certificate) if record else None
        return Message(
            0, made_ns, head, body, head + record, trailer, digest, certificate, part,
            requests[:MAX_REQUESTS], signature, tbs_data, psid,
        )  # fmt: skip

    def under(self, scheme: Scheme, message: Message) -> Message:
        trailer, signature, tbs_data = message.trailer, message.signature, message.tbs_data
        if not (scheme.security_profile and scheme.security_profile.algorithm):
            trailer, signature, tbs_data = trailer + signature, b"", None
        return Message(
            scheme.code, message.made_ns, message.payload, message.body, message.head, trailer,
            message.digest, message.certificate, message.part, message.requests, signature,
            tbs_data and sha256(tbs_data), message.psid,
        )  # fmt: skip

    def room_for_part(
        self,
        scheme: Scheme,
        request: SignRequest,
        trailer_bytes: int,
        signature_bytes: int,
        ticket_bytes: int,
    ) -> int:
        message_bytes = _LONG_MESSAGE_BYTES[self.ethertype]
        if self._pads or request.type.service != "awareness":
            message_bytes = HEADER_BYTES + len(join(request.body))
        if not signature_bytes:  # the trailer stands in its place
            trailer_bytes, signature_bytes = 0, trailer_bytes
        fields_bytes = _RECORD_BYTES + trailer_bytes if trailer_bytes else 0
        room_bytes = self.fragmenter.room_for_extension(
            message_bytes,
            message_bytes + _LONG_HEADER_BYTES[self.ethertype],
            (ticket_bytes or its.HASHED_ID8_BYTES) + signature_bytes - _ECDSA_BYTES,
        )
        return room_bytes - fields_bytes - _RECORD_BYTES - PART_RECORD_BYTES

    def claimed_motion(self, data: bytes) -> Motion | None:
        """Its x and y are east and north of the first position that the run claimed."""
        if data is not self._latest_read:
            self.parse(data)
        return self._in_plane(self._reader.latest_claim())

    def _project(self, claim: tuple[int, int, float, float] | None) -> Motion | None:
        if claim is None:
            return None
        latitude, longitude = claim[0] / _UNITS_PER_DEGREE, claim[1] / _UNITS_PER_DEGREE
        if abs(latitude) > 90:  # the standards' "unavailable"
            return None
        if self._to_metres is None:
            import pyproj

            self._to_metres = pyproj.Proj(proj="tmerc", lat_0=latitude, lon_0=longitude)
        x_m, y_m = self._to_metres(longitude, latitude)
        return Motion(x_m, y_m, claim[2], claim[3])

    def read_certificate(self, encoded: bytes) -> Certificate:
        return self._tickets(encoded)

    def redated(self, data: bytes, clock_ns: int) -> Pieces | None:
        if (message := self.parse(data)) is None:
            return None
        old, new = (its_time_us(ns).to_bytes(8) for ns in (message.made_ns, clock_ns))
        return [(_PAYLOAD, data.replace(old, new, 1))]


def _padding(body: Pieces, message: bytes) -> bytes:
    return bytes(max(HEADER_BYTES + len(join(body)) - len(message), 0))


def _apportion(data: bytes, sizes: list[tuple[Purpose, int]]) -> Pieces:
    """Pieces that are as long as each purpose's bytes, wherever those lie. The rest is framing."""
    pieces, at = [], 0
    for purpose, size in sizes:
        pieces.append((purpose, data[at : (at := at + size)]))
    pieces.append((_FRAMING, data[at:]))
    return pieces
