"""What a protocol asks of the fleet, and what the fleet hands it. Protocols do no I/O."""

from collections.abc import Callable, Mapping
from enum import StrEnum
from random import Random
from typing import NamedTuple, Protocol

from msgspec import Struct

from pqv2x._native import Arrival, Launcher, Outgoing, Verdicts
from pqv2x.seam import Command
from pqv2x.security.meter import Meter, Work
from pqv2x.security.reception import Receivers
from pqv2x.settings import RunSettings


class Role(StrEnum):
    VEHICLE = "vehicle"
    RSU = "rsu"
    ATTACKER = "attacker"


class Kind(StrEnum):
    """Which protocol a message is for, as a port number would say."""

    CAM = "cam"
    CPM = "cpm"
    DENM = "denm"
    KEY_FRAME = "key-frame"
    ALERT = "alert"
    UNSIGNED_ALERT = "unsigned-alert"
    SEALED_ALERT = "sealed-alert"
    HELLO = "kem-hello"
    OFFER = "kem-ek"
    REPLY = "kem-ct"
    GROUP_KEY = "group-key"


ALERT_KINDS = frozenset({Kind.DENM, Kind.ALERT, Kind.UNSIGNED_ALERT, Kind.SEALED_ALERT})
# These serve other messages, and count towards load but not towards delivery or sizes.
AUXILIARY_KINDS = frozenset({Kind.KEY_FRAME, Kind.UNSIGNED_ALERT, Kind.HELLO})


class Trace(NamedTuple):
    """Where an exchange's time has gone so far. The rest of it was spent waiting."""

    start_ns: int
    crypto_ns: int = 0
    airtime_ns: int = 0
    propagation_ns: float = 0
    hops: int = 0

    def plus_crypto(self, charged_ns: int) -> "Trace":
        return self._replace(crypto_ns=self.crypto_ns + charged_ns)


class Motion(Struct, frozen=True):
    x_m: float
    y_m: float
    speed_m_per_s: float
    heading_deg: float


Handler = Callable[[Arrival], Verdicts]


class Host(Receivers, Protocol):
    settings: RunSettings
    meter: Meter
    launcher: Launcher

    def at(self, time_ns: int, station: int, action: Callable[[], None], /) -> None:
        """Run `action` then, unless the station has left."""

    def every(
        self, first_ns: int, period_ns: int, station: int, action: Callable[[], object], /
    ) -> None:
        """Run `action` again and again, until the station leaves."""

    def role(self, station: int) -> Role: ...

    def rng(self, station: int, purpose: str) -> Random: ...

    def clock_ns(self, station: int) -> int: ...

    def motion(self, station: int) -> Motion: ...

    def cbr(self, station: int) -> float:
        """The channel's busy share over the last 100 ms."""

    def backlog_ns(self, station: int) -> int: ...

    def queued_frames(self, station: int, kind: Kind) -> int: ...

    def airtime_ns(self, message_bytes: int, kind: Kind) -> int:
        """A station's own estimate, for planning."""

    def charge(self, station: int, work: Work) -> tuple[int, int]:
        """Queue a station's own work: when it is done, and the time charged."""

    def send(self, message: Outgoing, /) -> int:
        """Returns the message's size."""

    def skip(self, station: int, kind: Kind, outcome: str) -> None:
        """Count a message that was due and could not be made, under one of `tables.OUTCOMES`."""

    def trace_at(self, arrival: Arrival, receiver: int, charged_ns: int) -> Trace:
        """The message's trace with this hop, and the receiver's own charge, added."""

    def drive(self, station: int, command: Command, hold_ns: int = 0) -> None: ...

    def note(self, station: int, event: str) -> None:
        """Add a row to `events`."""

    def complete(self, kind: str, sender: int, receiver: int, trace: Trace) -> None:
        """Add a row to `exchanges`, ending now."""

    def record(self, table: str, *cells: int | float | str) -> None:
        """Add a row that begins with the time."""


class Application:
    """One protocol, for the whole fleet."""

    def handlers(self) -> Mapping[Kind, Handler]:
        return {}

    def joined(self, station: int) -> None:
        """An honest station appeared."""

    def left(self, station: int) -> None:
        """An honest station went."""

    def crashed(self, station: int, until_ns: int) -> None:
        """A vehicle stopped in an accident."""

    def counts(self) -> dict[str, int]:
        """Its part of the run's summary."""
        return {}
