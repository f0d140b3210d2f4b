"""What each station puts on air: its address, its CAMs, DENMs or BSMs, and their packets."""

from msgspec import Struct

from pqv2x import its
from pqv2x._native import ItsPacket, ItsStation, encode_extension
from pqv2x.crypto.hashes import sha256
from pqv2x.geodesy import Geodesy
from pqv2x.its import Record
from pqv2x.security.clock import ITS_ZERO_US
from pqv2x.security.encodings import Fragmenter, Packets, World

_LOCAL_UNICAST = b"\2"


def address_of(digest: bytes) -> bytes:
    """As on real stations, the address is the end of the ticket's digest, and changes with it."""
    return _LOCAL_UNICAST + digest[-5:]


class Sender(Struct):
    its: ItsStation
    digest: bytes
    fix_ns: int | None = None
    low_frequency_due_ns: int = 0
    denms: int = 0


class Senders:
    def __init__(self, ethertype: int, world: World, geodesy: Geodesy) -> None:
        self._ethertype, self._world, self._geodesy = ethertype, world, geodesy
        self._senders: dict[int, Sender] = {}
        # The DENM for each pseudonym and protocol's record of an accident, and the way back.
        self._denms: dict[tuple[bytes, bytes], bytes] = {}
        self.accidents: dict[bytes, bytes] = {}

    def forget(self, station: int) -> None:
        self._senders.pop(station, None)

    def signing_as(self, station: int, digest: bytes) -> Sender:
        """The station from now on, under the pseudonym with that digest."""
        sender = self._senders.get(station)
        if sender is None:
            sender = self._senders[station] = self._new(station, digest)
        elif sender.digest != digest:
            sender.its.change_address(address_of(digest))
            sender.digest, sender.low_frequency_due_ns, sender.denms = digest, 0, 0
        return self._located(station, sender)

    def unsigned(self, station: int, digest: bytes | None) -> Sender:
        """The station for one packet: as it last signed, unless `digest` names a pseudonym."""
        sender = self._senders.get(station)
        if sender is None or digest not in (None, sender.digest):
            sender = self._new(station, digest or self.digest(station))
        return self._located(station, sender)

    def digest(self, station: int) -> bytes:
        """A station that has signed nothing has a made-up one."""
        sender = self._senders.get(station)
        return sender.digest if sender else sha256(station.to_bytes(4))

    def denm(self, sender: Sender, accident: bytes) -> bytes:
        key = (sender.digest, accident)
        if (denm := self._denms.get(key)) is None:
            sender.denms += 1
            denm = self._denms[key] = sender.its.denm(sender.denms % 2**16)
            self.accidents[denm] = accident
        return denm

    def _new(self, station: int, digest: bytes) -> Sender:
        roadside, address = self._world.is_roadside(station), address_of(digest)
        return Sender(ItsStation(self._ethertype, address, roadside), digest)

    def _located(self, station: int, sender: Sender) -> Sender:
        fix_ns, x_m, y_m, speed_m_per_s, heading_deg = self._world.fix(station)
        if fix_ns != sender.fix_ns:
            sender.fix_ns = fix_ns
            degrees, heading_deg = self._geodesy.locate(x_m, y_m, heading_deg)
            time_ms = (ITS_ZERO_US + fix_ns // 1000) // 1000
            sender.its.locate(time_ms, degrees, speed_m_per_s, heading_deg)
        return sender


_RECORD_BYTES = 3
_BTP_BYTES = 4
# The most that headers take in an unsigned packet, and beside a signed one's head and signer.
_UNSIGNED_BYTES = {its.GEONETWORKING: 44, its.WSMP: 11}
_SIGNED_BYTES = {its.GEONETWORKING: 12 + 12 + 66, its.WSMP: 6 + 12 + 66}
_FIRST_BYTES = {its.GEONETWORKING: (b"\x11", b"\x12"), its.WSMP: (b"\3",)}


class Dot2Fragmenter(Fragmenter):
    """Neither GeoNetworking nor WSMP fragments, so the rest of a message goes on our own port."""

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

    def room_for_extension(self, message_bytes: int, head_bytes: int, more_bytes: int) -> int:
        """The bytes left for our extension. `more_bytes` are the signer's, and any past ECDSA's."""
        room = self._packet_bytes - _SIGNED_BYTES[self._ethertype] - head_bytes - more_bytes
        if self._is_wsmp:
            return room
        return min(room, its.GEONETWORKING_BYTES - _BTP_BYTES - message_bytes)

    def packet_sizes(self, data_bytes: int, secured: bool) -> list[int]:
        if secured and data_bytes <= self._packet_bytes:
            return [data_bytes]
        return [size + self._overhead_bytes for size in super().packet_sizes(data_bytes, secured)]

    def is_packet(self, data: bytes, secured: bool) -> bool:
        return (
            secured and len(data) <= self._always_fits_bytes and data.startswith(self._first_bytes)
        )

    def packets(self, station: int, data: bytes, secured: bool, digest: bytes | None) -> Packets:
        """A secured message is a packet, then any of its extension that did not fit in that."""
        if self.is_packet(data, secured):
            return Packets([data])
        has_headers = secured and data.startswith(self._first_bytes)
        if not has_headers and len(data) <= self._fragment_bytes:
            return Packets(self._on_our_port(station, digest, Record.BODY, [data]))
        first_bytes, payload_bytes = self._measure(data) if has_headers else (0, len(data))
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
        payload_bytes = _BTP_BYTES + len(packet.message) + len(packet.extension)
        fits = packet.length <= self._packet_bytes and (
            self._is_wsmp or payload_bytes <= its.GEONETWORKING_BYTES
        )
        return packet.length if fits else 0, payload_bytes + len(data) - packet.length

    def _on_our_port(
        self, station: int, digest: bytes | None, kind: Record, values: list[bytes]
    ) -> list[bytes]:
        draft = self._senders.unsigned(station, digest).its.draft(its.OWN_PSID, b"", 0, ())
        return [draft.unsigned(encode_extension([(kind, value)])) for value in values]
