"""What each station says of itself: its address, and its CAMs, DENMs or BSMs."""

from dataclasses import dataclass
from typing import Protocol

from pqv2x._native import ItsStation
from pqv2x.crypto.hashes import sha256
from pqv2x.geodesy import Geodesy
from pqv2x.security.clock import CLOCK_START_NS, its_time_us
from pqv2x.units import NS_PER_MS

_LOW_FREQUENCY_NS = 500 * NS_PER_MS  # ETSI EN 302 637-2, 6.1.3
_LOCAL_UNICAST = b"\2"


class World(Protocol):
    def fix(self, station: int, /) -> tuple[int, float, float, float, float]:
        """When it last learnt its place, by its own clock; then x, y, speed and heading."""

    def is_roadside(self, station: int, /) -> bool: ...


class OneCar:
    """The world of a codec that only measures sizes."""

    def fix(self, station: int, /) -> tuple[int, float, float, float, float]:
        return CLOCK_START_NS, 0, 0, 30, 90

    def is_roadside(self, station: int, /) -> bool:
        return False


def address_of(digest: bytes) -> bytes:
    """Real stations also take it from the end of their ticket's digest, so it changes with that."""
    return _LOCAL_UNICAST + digest[-5:]


@dataclass(slots=True)
class Sender:
    its: ItsStation
    digest: bytes
    fix_ns: int | None = None
    low_frequency_due_ns: int = 0
    denms: int = 0

    def cam(self, clock_ns: int) -> bytes:
        if low_frequency := clock_ns >= self.low_frequency_due_ns:
            self.low_frequency_due_ns = clock_ns + _LOW_FREQUENCY_NS
        return self.its.cam(low_frequency)


class Senders:
    def __init__(self, ethertype: int, world: World, geodesy: Geodesy) -> None:
        self._ethertype, self._world, self._geodesy = ethertype, world, geodesy
        self._senders: dict[int, Sender] = {}
        # A protocol's record of an accident, and the DENM that tells of it, by each other.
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
        roadside = self._world.is_roadside(station)
        return Sender(ItsStation(self._ethertype, address_of(digest), roadside), digest)

    def _located(self, station: int, sender: Sender) -> Sender:
        fix_ns, x_m, y_m, speed_m_per_s, heading_deg = self._world.fix(station)
        if fix_ns != sender.fix_ns:
            sender.fix_ns = fix_ns
            degrees, heading_deg = self._geodesy.locate(x_m, y_m, heading_deg)
            time_ms = its_time_us(fix_ns) // 1000
            sender.its.locate(time_ms, degrees, speed_m_per_s, heading_deg)
        return sender
