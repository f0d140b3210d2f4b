"""Lays a message out in a packet, and reads it back."""

from collections.abc import Callable
from functools import lru_cache, partial
from random import Random

from pqv2x import its
from pqv2x._native import ItsDraft, ItsPacket, encode_tail, parse_tail
from pqv2x.crypto.hashes import sha256
from pqv2x.geodesy import Geodesy
from pqv2x.its import Algorithm, Record
from pqv2x.security.certificate import Certificate
from pqv2x.security.clock import its_time_us, station_clock_ns
from pqv2x.security.codecs import PacketCodec, Packets, SignRequest
from pqv2x.security.codecs.compact import HEADER_BYTES
from pqv2x.security.codecs.dot2.packets import Cutter
from pqv2x.security.codecs.dot2.senders import Senders, World
from pqv2x.security.message import CertificatePart, Message, MessageType, Pieces, Purpose, join
from pqv2x.security.p2pcd import MAX_REQUESTS
from pqv2x.security.pki import Pki, Ticket
from pqv2x.security.scheme import Draft, Identity, Scheme

ETHERTYPES = {"etsi": its.GEONETWORKING, "wave": its.WSMP}
# An SSP's first byte is its version. These allow an ordinary car's CAMs, and any DENM.
_PERMISSIONS = {
    its.GEONETWORKING: {its.CAM_PSID: b"\1\0\0", its.DENM_PSID: b"\1\xff\xff\xff"},
    its.WSMP: {its.BSM_PSID: b""},
}
_PSIDS_BY_PORT = {
    its.CAM_PORT: its.CAM_PSID,
    its.DENM_PORT: its.DENM_PSID,
    its.OWN_PORT: its.OWN_PSID,
}
_ECDSA_BYTES = 64
_HASH_BYTES = 32
_CONTINUED_BYTES = 3 + _HASH_BYTES
_LAST_NS = 2**62 - 1  # differences between later times could overflow
_TICKETS_KEPT = 1024
# An enum's members are slow to look up.
_FIELDS, _BODY, _CONTINUED = Record.FIELDS.value, Record.BODY.value, Record.CONTINUED.value
_PAYLOAD, _SIGNER, _SIGNATURE = Purpose.PAYLOAD, Purpose.CERTIFICATE, Purpose.SIGNATURE
_FRAMING, _ECDSA = Purpose.FRAMING, Algorithm.NIST_P256.value


class _Envelope:
    """One message's `tbsData`, which is settled once the scheme has made its fields."""

    __slots__ = ("annex", "draft", "fields", "inner", "rest", "room", "to_be_signed")

    def __init__(
        self, draft: ItsDraft, inner: bytes, annex: bytes, room: Callable[[], int]
    ) -> None:
        self.draft, self.inner, self.annex, self.room = draft, inner, annex, room
        self.fields: Pieces = []
        self.to_be_signed = self.rest = b""

    def seal(self, fields: Pieces) -> bytes:
        self.fields, self.rest = fields, b""
        tail = encode_tail([(_FIELDS, join(fields))]) + self.annex if fields else self.annex
        if len(tail) > _CONTINUED_BYTES and len(tail) > (room := self.room() - len(self.inner)):
            # A legacy receiver can verify only a whole envelope, so the tail is what splits.
            kept = max(room - _CONTINUED_BYTES, 0)
            self.rest = tail[kept:]
            tail = encode_tail([(_CONTINUED, sha256(self.rest) + tail[:kept])])
        self.to_be_signed = self.draft.to_be_signed(self.inner + tail)
        return sha256(self.to_be_signed)


class Dot2(PacketCodec):
    def __init__(
        self, encoding: str, world: World, geodesy: Geodesy, frame_bytes: int, pads: bool
    ) -> None:
        """If it `pads`, a CAM or a BSM has the size of the protocol's payload, and no path."""
        self._pads = pads
        self.ethertype = ethertype = ETHERTYPES[encoding]
        self._is_wave = ethertype == its.WSMP
        self._senders = Senders(ethertype, world, geodesy)
        self._cutter = Cutter(ethertype, self._senders, frame_bytes)
        self._issuers: dict[bytes | None, Pki] = {}
        self._tags: set[int] = set()
        self._tickets = lru_cache(_TICKETS_KEPT)(partial(Ticket.read, issuers=self._issuers))

    def admit(self, scheme: Scheme, rng: Random) -> None:
        if not scheme.takes_tickets:
            return
        aa_key, permissions = scheme.authority["signing"], _PERMISSIONS[self.ethertype]
        signs_with = scheme.name if scheme.has_own_keys else scheme.algorithm.name
        pki = Pki(scheme.code, scheme.ca_algorithm, aa_key, permissions, rng, signs_with)
        scheme.pki = pki
        self._tags.add(pki.tag)
        self._issuers[pki.aa_digest] = pki

    def forget(self, station: int) -> None:
        self._senders.forget(station)

    def secure(
        self,
        scheme: Scheme,
        identity: Identity,
        request: SignRequest,
        rng: Random,
        sign: Callable[[Draft], Pieces] | None = None,
    ) -> Pieces:
        ticket = identity.certificate
        if not (isinstance(ticket, Ticket) and scheme.pki):
            return self.unsigned(request, ticket.digest)
        packet, message_bytes, inner, body = self._draft(request, ticket.digest)
        signer, annex = ticket.digest, b""
        if request.with_certificate:
            encoded, length = ticket.encoded, ticket.certificate_bytes
            signer, annex = encoded[:length], encoded[length:]
        head = packet.head + body
        room = partial(
            self._cutter.room_for_tail, message_bytes, len(head) - len(body), len(signer)
        )
        envelope, tag = _Envelope(packet, inner, annex, room), scheme.pki.tag
        draft = Draft(
            head,
            head,
            request.clock_ns,
            rng,
            envelope.seal,
            request.with_certificate,
            request.type.alert,
        )
        trailer = sign(draft) if sign else scheme.sign(identity, draft)
        signature = trailer[-1][1]
        if trailer[:-1] != envelope.fields or (tag == _ECDSA and len(signature) != _ECDSA_BYTES):
            # A forger's trailer, which need not come from the envelope.
            whole = join(trailer).rjust(_ECDSA_BYTES, b"\0")
            signature = whole[-_ECDSA_BYTES:] if tag == _ECDSA else whole
            envelope.seal([(_SIGNATURE, whole[: -len(signature)])])
        elif not envelope.to_be_signed:
            envelope.seal([])
        data = packet.signed(envelope.to_be_signed, signer, (tag, signature)) + envelope.rest
        sizes = self._body_sizes(request, message_bytes, inner, body)
        sizes += [(purpose, len(field)) for purpose, field in envelope.fields]
        sizes += ((_SIGNER, len(signer) + len(annex)), (_SIGNATURE, len(signature)))
        return _apportion(data, sizes)

    def unsigned(self, request: SignRequest, digest: bytes | None = None) -> Pieces:
        digest = digest or self._senders.digest(request.station)
        packet, message_bytes, inner, body = self._draft(request, digest)
        sizes = self._body_sizes(request, message_bytes, inner, body)
        return _apportion(packet.unsigned(inner), sizes)

    def _draft(self, request: SignRequest, digest: bytes) -> tuple[ItsDraft, int, bytes, bytes]:
        """The packet; its message's length; the tail's start; and a body that is in that."""
        sender = self._senders.signing_as(request.station, digest)
        service, inner, body = request.type.service, b"", b""
        if service == "awareness":
            if self._is_wave:
                psid, message = its.BSM_PSID, sender.its.bsm()
            else:
                psid = its.CAM_PSID
                message = sender.its.cam(False) if self._pads else sender.cam(request.clock_ns)
            if self._pads:
                inner = bytes(max(HEADER_BYTES + len(join(request.body)) - len(message), 0))
        elif service == "hazard" and not self._is_wave:
            psid, message = its.DENM_PSID, self._senders.denm(sender, join(request.body))
        else:
            psid, message, body = its.OWN_PSID, b"", join(request.body)
            inner = encode_tail([(_BODY, body)])
        packet = sender.its.draft(psid, message, its_time_us(request.clock_ns), request.requests)
        return packet, len(message), inner, body

    def _body_sizes(
        self, request: SignRequest, message_bytes: int, inner: bytes, body: bytes
    ) -> list[tuple[Purpose, int]]:
        if body:
            return [(purpose, len(piece)) for purpose, piece in request.body]
        return [(_PAYLOAD, message_bytes + len(inner))]

    def parse(self, data: bytes) -> Message | None:
        try:
            packet = ItsPacket(self.ethertype, data)
            tail, rest = packet.tail, data[packet.length :]
            records, annex = _read_tail(tail, rest) if tail or rest else ({}, b"")
        except ValueError:
            return None
        head, service, body = packet.head, packet.service or 0, packet.message
        psid = service if self._is_wave else _PSIDS_BY_PORT.get(service)
        if psid == its.OWN_PSID:
            body = records.get(_BODY, b"")
            head += body
        elif packet.station_id is None:
            return None
        elif psid == its.DENM_PSID:
            body = self._senders.accidents.get(body, body)
        if (signature := packet.signature) is None:
            return Message(0, 0, head, body, head, b"")
        made_ns = station_clock_ns(packet.generation_time_us or 0)
        if signature[0] not in self._tags or packet.psid != psid or not 0 <= made_ns <= _LAST_NS:
            return None
        certificate = packet.certificate
        return Message(
            *(0, made_ns, head, body, head, records.get(_FIELDS, b"") + signature[1]),
            digest=packet.digest,
            certificate=certificate and certificate.canonical + annex,
            envelope_hash=sha256(packet.to_be_signed),
            psid=psid,
            requests=packet.requests,
        )

    def read_certificate(self, encoded: bytes) -> Certificate:
        return self._tickets(encoded)

    def redated(self, data: bytes, clock_ns: int) -> Pieces | None:
        if (message := self.parse(data)) is None:
            return None
        old, new = (its_time_us(ns).to_bytes(8) for ns in (message.made_ns, clock_ns))
        return [(_PAYLOAD, data.replace(old, new, 1))]

    def split(self, certificate: Certificate, body: Pieces, limit: int) -> list[CertificatePart]:
        return []  # a ticket's annex goes on in further packets, as any tail does

    def room_for_requests(self, type: MessageType, body: Pieces) -> int:
        return MAX_REQUESTS

    def requests_in(self, type: MessageType, message: Message) -> list[bytes]:
        return list(message.requests[:MAX_REQUESTS])

    def fit_frames(self, frame_bytes: int) -> None:
        self._cutter = Cutter(self.ethertype, self._senders, frame_bytes)

    def packets(self, station: int, data: bytes, secured: bool, digest: bytes | None) -> Packets:
        return self._cutter.cut(station, data, secured, digest)

    def packet_sizes(self, data_bytes: int, secured: bool) -> list[int]:
        return self._cutter.estimate(data_bytes, secured)


def _read_tail(tail: bytes, rest: bytes) -> tuple[dict[int, bytes], bytes]:
    """Its records, with those that later packets complete; and those of the ticket's annex."""
    records = dict(parse_tail(tail))
    if (continued := records.get(_CONTINUED)) is not None:
        if continued[:_HASH_BYTES] != sha256(rest):
            raise ValueError("the rest of the tail is not what was signed")
        records.update(parse_tail(continued[_HASH_BYTES:] + rest))
    elif rest:
        raise ValueError("bytes follow the packet")
    kinds = (Record.PQ_KEY, Record.PQ_CERTIFICATION)
    return records, encode_tail([(kind, records[kind]) for kind in kinds if kind in records])


def _apportion(data: bytes, sizes: list[tuple[Purpose, int]]) -> Pieces:
    """Pieces that are as long as each purpose's bytes, wherever those lie. The rest is framing."""
    pieces, at = [], 0
    for purpose, size in sizes:
        pieces.append((purpose, data[at : (at := at + size)]))
    pieces.append((_FRAMING, data[at:]))
    return pieces
