"""What each station says of itself: its address, and its CAMs, DENMs or BSMs."""

from dataclasses import dataclass

from pqv2x._native import ItsStation
from pqv2x.crypto.hashes import sha256
from pqv2x.geodesy import Geodesy
from pqv2x.security.clock import ITS_ZERO_US
from pqv2x.security.encodings import World

_LOCAL_UNICAST = b"\2"


def address_of(digest: bytes) -> bytes:
    """As on real stations, the address is the end of the ticket's digest, and changes with it."""
    return _LOCAL_UNICAST + digest[-5:]


@dataclass(slots=True)
class Sender:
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
