"""The limits on a packet, and how a message that passes them is fragmented.

Neither GeoNetworking nor WSMP fragments, so the rest of a message goes on our own port.
"""

from pqv2x import its
from pqv2x._native import ItsPacket, encode_tail
from pqv2x.its import Record
from pqv2x.security.encodings.dot2.senders import Senders, address_of
from pqv2x.security.encodings.fragmenter import Fragmenter, Packets

_RECORD_BYTES = 3
_BTP_BYTES = 4
# The most that headers take in an unsigned packet, and beside a signed one's head and signer.
_UNSIGNED_BYTES = {its.GEONETWORKING: 44, its.WSMP: 11}
_SIGNED_BYTES = {its.GEONETWORKING: 12 + 12 + 66, its.WSMP: 6 + 12 + 66}
_FIRST_BYTES = {its.GEONETWORKING: (b"\x11", b"\x12"), its.WSMP: (b"\3",)}


class Dot2Fragmenter(Fragmenter):
    def __init__(self, ethertype: int, senders: Senders, frame_bytes: int) -> None:
        self._ethertype, self._senders = ethertype, senders
        self._is_wsmp = ethertype == its.WSMP
        self._first_bytes = _FIRST_BYTES[ethertype]
        self._overhead_bytes = _UNSIGNED_BYTES[ethertype] + _RECORD_BYTES
        super().__init__(frame_bytes)

    def fit_frames(self, frame_bytes: int) -> None:
        self._packet_bytes = min(frame_bytes, its.WSMP_BYTES) if self._is_wsmp else frame_bytes
        self._always_fits_bytes = min(self._packet_bytes, its.GEONETWORKING_BYTES)
        most_bytes = its.GEONETWORKING_BYTES - _BTP_BYTES - _RECORD_BYTES
        super().fit_frames(min(self._packet_bytes - self._overhead_bytes, most_bytes))

    def address(self, station: int, digest: bytes | None) -> bytes:
        return address_of(digest or self._senders.digest(station))

    def room_for_extension(self, message_bytes: int, head_bytes: int, signer_bytes: int) -> int:
        """The bytes left for our extension, in a packet that is signed with ECDSA."""
        room = self._packet_bytes - _SIGNED_BYTES[self._ethertype] - head_bytes - signer_bytes
        if self._is_wsmp:
            return room
        return min(room, its.GEONETWORKING_BYTES - _BTP_BYTES - message_bytes)

    def packet_sizes(self, data_bytes: int, secured: bool) -> list[int]:
        if secured and data_bytes <= self._packet_bytes:
            return [data_bytes]
        return [size + self._overhead_bytes for size in super().packet_sizes(data_bytes, secured)]

    def packets(self, station: int, data: bytes, secured: bool, digest: bytes | None) -> Packets:
        """A secured message is a packet, then any of its extension that did not fit in that."""
        is_packet = secured and data.startswith(self._first_bytes)
        if is_packet and len(data) <= self._always_fits_bytes:
            return Packets([data])
        if not is_packet and len(data) <= self._fragment_bytes:
            return Packets(self._on_our_port(station, digest, Record.BODY, [data]))
        first_bytes, payload_bytes = self._measure(data) if is_packet else (0, len(data))
        if first_bytes == len(data):
            return Packets([data])
        if self._is_wsmp:
            limit = "wsmp" if self._packet_bytes == its.WSMP_BYTES else "frame"
        else:
            limit = "geonetworking" if payload_bytes > its.GEONETWORKING_BYTES else "frame"
        rest = self._fragments(data[first_bytes:])
        later = self._on_our_port(station, digest, Record.FRAGMENT, rest)
        if first_bytes:
            return Packets([data[:first_bytes], *later], limit, True)
        return Packets(later, limit)

    def _measure(self, data: bytes) -> tuple[int, int]:
        """The first packet's length, or 0 if it is too long; and the whole payload's."""
        try:
            packet = ItsPacket(self._ethertype, data)
        except ValueError:
            return 0, len(data)
        payload_bytes = _BTP_BYTES + len(packet.message) + len(packet.tail)
        fits = packet.length <= self._packet_bytes and (
            self._is_wsmp or payload_bytes <= its.GEONETWORKING_BYTES
        )
        return packet.length if fits else 0, payload_bytes + len(data) - packet.length

    def _on_our_port(
        self, station: int, digest: bytes | None, kind: Record, values: list[bytes]
    ) -> list[bytes]:
        draft = self._senders.unsigned(station, digest).its.draft(its.OWN_PSID, b"", 0, ())
        return [draft.unsigned(encode_tail([(kind, value)])) for value in values]
