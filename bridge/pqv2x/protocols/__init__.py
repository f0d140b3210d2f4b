"""What stations say, and when: what a protocol is, and what it may ask of the fleet."""

import struct
import typing
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import IntEnum, StrEnum
from numbers import Real
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np
from msgspec import Struct

from pqv2x.errors import InputError
from pqv2x.plugins import Registry, Returns, check_returns, options_of
from pqv2x.seam import Command, Integers, Stations
from pqv2x.security.encodings.compact import HEADER_BYTES, SHORT_ALERT_BYTES, short_alert
from pqv2x.security.host import SchemeHost, Verification
from pqv2x.security.message import Arrival, Journey, MessageType, Motion, Pieces, Scope
from pqv2x.security.pki.management import Pki
from pqv2x.security.scheme_set import SchemeSet
from pqv2x.settings import RunSettings
from pqv2x.tables import SUMMARY_COLUMNS, Cell, Column

__all__ = [
    "CAM",
    "CPM",
    "DENM",
    "HEADER_BYTES",
    "SHORT_ALERT_BYTES",
    "Arrival",
    "Cell",
    "Column",
    "Command",
    "CongestionControl",
    "Delivery",
    "Host",
    "Journey",
    "Level",
    "Load",
    "MessageType",
    "Motion",
    "Neighbours",
    "Protocol",
    "Role",
    "Verification",
    "built_in_protocol",
    "register_congestion_control",
    "register_protocol",
    "short_alert",
]

# In the `compact` encoding, a CAM's or CPM's body begins with this: its stream's number, x and y.
# The rest is padding.
STATE = struct.Struct(">Bff")
CAM = MessageType("cam", requests_at=STATE.size, service="awareness")
CPM = MessageType("cpm", requests_at=STATE.size)
DENM = MessageType("denm", alert=True, service="hazard")


class Role(StrEnum):
    VEHICLE = "vehicle"
    RSU = "rsu"
    ATTACKER = "attacker"


class Level(IntEnum):
    """Against which attackers a receiver knows a message to be its sender's."""

    NONE = 0
    CLASSICAL = 1
    QUANTUM_SAFE = 2


class Delivery(Struct):
    """Some receivers may now use a message. Each may do so from its own time, which lies ahead."""

    arrival: Arrival
    body: bytes
    receivers: Stations
    times_ns: Integers
    level: Level
    scope: Scope
    # These receivers were given the whole message before, at a lower level.
    is_upgrade: bool


class Neighbours(NamedTuple):
    """A row for each receiver and vehicle near it from which it trusts a message."""

    receivers: Stations
    senders: Stations
    made_ns: Integers  # of the newest such message


class Host(SchemeHost, typing.Protocol):
    checks_nothing: bool
    """The run's scheme is `none`."""
    uses_certificates: bool
    gated: bool
    """Periodic messages may have to wait, so they must be made through `when_allowed`."""
    measured: set[int]
    """The stations whose messages count now: none during the warm-up."""

    @property
    def signing_overhead_bytes(self) -> int:
        """The most that `send` adds to a body."""

    @property
    def measured_vehicle_ns(self) -> int:
        """The time that vehicles have spent among the `measured` so far, summed."""

    def role(self, station: int, /) -> Role: ...

    def neighbours(self, quantum_safe: bool = False) -> Neighbours:
        """The neighbour table as it is now, under any trust or under quantum-safe trust alone."""

    def captured_messages(self, station: int, /) -> Iterator[tuple[int, int]]:
        """From `protocol.capture`, without end: the wait before each message, and its payload."""

    def airtime_ns(self, message_bytes: int, type: MessageType, /) -> int:
        """A station's own estimate, for planning."""

    def send(
        self,
        station: int,
        type: MessageType,
        body: Pieces,
        *,
        recipient: int | None = None,
        journey: Journey | None = None,
        with_certificate: bool = False,
    ) -> int:
        """Secure and send `body`. Returns the message's size, or 0 if the station is too busy."""

    def unsigned(self, station: int, type: MessageType, body: Pieces) -> Pieces:
        """A whole message with no signature, in the run's encoding, for `send_unsecured`."""

    def send_short_alert(self, station: int, type: MessageType, /) -> int:
        """Send Gonçalves and Leithardt's 8 B alert, under a scheme without certificates."""

    def relay(self, station: int, arrival: Arrival, journey: Journey) -> None:
        """Send a received message on, unchanged."""

    def generate_keys(self, station: int) -> None:
        """Enrol now, and charge the station for making its keys."""

    def journey_to(self, arrival: Arrival, receiver: int, charged_ns: int) -> Journey:
        """The message's journey with this hop, and the receiver's own charge, added."""

    def drive(self, station: int, command: Command, hold_ns: int = 0) -> None: ...

    def note(self, station: int, event: str) -> None:
        """Add a row to `events`."""

    def complete(self, kind: str, sender: int, receiver: int, journey: Journey) -> None:
        """Add a row to `exchanges`, ending now."""


class PkiHost(Host, typing.Protocol):
    """For our own protocols that manage trust."""

    schemes: SchemeSet
    pki: Pki


class Protocol:
    """What stations say, and when. One object serves the whole fleet."""

    name: ClassVar[str] = ""
    # What `results` adds to runs.csv and the report, its companions' included.
    columns: ClassVar[Sequence[Column]] = ()
    # If the experiment places no RSU, one stands in the middle of the traffic.
    needs_rsu: ClassVar[bool] = False
    # `awareness` is judged over pairs of message and receiver after a warm-up, and has a capacity.
    # `alert` and `key-exchange` are judged by their `exchanges`, and have an accident by default.
    family: ClassVar[Literal["awareness", "alert", "key-exchange"]] = "awareness"
    # `security.scheme`, if the experiment names none.
    default_scheme: ClassVar[str | None] = None
    # Only exchanges of this kind count towards `latency`. Without a value, all do.
    timed_exchange: ClassVar[str | None] = None
    # The keys of `protocol` and `security.kem` that change its results. It is not inherited: a
    # class that does not say so itself is taken to use them all.
    uses_settings: ClassVar[Collection[str]]

    # False promises that it reads no reception, even through `host.neighbours`, and never drives.
    # If that holds for all protocols, an engine can make far fewer calls.
    reacts_to_receptions: ClassVar[bool] = True

    # The messages that `hear` and `delivered` are given.
    message_types: Sequence[MessageType] = ()
    # Those that an attacker should go for. Without any, all that are not auxiliary.
    targets: Sequence[MessageType] = ()
    # Protocols that run beside this one, and are told of each event first.
    companions: Sequence["Protocol"] = ()

    def __init__(self, host: Host) -> None:
        self.host = host
        # Its own settings, if it declares any with `with_settings`.
        self.options = options_of(type(self), self.name, host.settings.plugin)
        check_returns(self, f"protocol {self.name or type(self).__name__}", {"results": _CELLS})

    @classmethod
    def check_settings(cls, settings: RunSettings) -> None:
        """Raise InputError, before any run starts, if it cannot work under them."""

    def joined(self, station: int) -> None:
        """An honest station appeared."""

    def left(self, station: int) -> None:
        """An honest station went."""

    def crashed(self, station: int, until_ns: int) -> None:
        """A vehicle stopped in an accident."""

    def hear(self, arrival: Arrival, verification: Verification) -> None:
        """A message arrived, or receivers that held it as `pending` have now accepted it.

        Each receiver has its verdict at a later time: act on it with `at`.
        """

    def delivered(self, delivery: Delivery) -> None:
        """Receivers accepted a message, or have stronger proof of one."""

    def results(self) -> Mapping[str, Cell]:
        """Its `columns`, or standard ones such as `alerts_accepted`. None is an empty cell."""
        return {}


def _is_cells(value: object) -> bool:
    kinds = (str, Real, np.bool_, type(None))
    return isinstance(value, Mapping) and all(isinstance(cell, kinds) for cell in value.values())


_CELLS = Returns("a dict of numbers, texts or None, by column", _is_cells)


class Load(Struct, frozen=True, gc=False):
    """What a vehicle sensed in the last 100 ms."""

    cbr: float
    near_stations: int  # on a sidelink: those within 100 m that it decoded in the last second


class CongestionControl(ABC):
    """How long a vehicle waits between periodic frames. Each vehicle has an object of its own."""

    name: ClassVar[str]
    options: Any  # its own settings, if it declares any; set just after `__init__`

    @abstractmethod
    def measure(self, load: Load) -> None:
        """Called every 100 ms."""

    @abstractmethod
    def gap_ns(self, airtime_ns: int) -> int:
        """The least time from the start of a frame of this length to the start of the next."""


_BUILT_IN = {
    "alert": "pqv2x.protocols.alert",
    "key-exchange": "pqv2x.protocols.key_exchange",
    "awareness": "pqv2x.protocols.awareness",
    "crl": "pqv2x.protocols.revocation",
    "p2pcd": "pqv2x.protocols.unknown_ca",
}
# Names that runs.csv and the report already use, so a plugin's column may not.
_OTHER_COLUMNS = ("run", "obstacles", "notes", "configuration", "scheme", "conditions", "density")
PROTOCOLS = Registry[type[Protocol]]("protocol", "protocol.name", _BUILT_IN)
CONGESTION_CONTROLS = Registry[type[CongestionControl]](
    "congestion control",
    "radio.congestion_control",
    dict.fromkeys(("reactive", "adaptive"), "pqv2x.protocols.congestion"),
    reserved="off",
)
register_congestion_control = CONGESTION_CONTROLS.register


def built_in_protocol(name: str, host: Host) -> Protocol:
    """One of ours, such as `awareness`, to run as a companion."""
    return PROTOCOLS.find(name).code(host)


def register_protocol(protocol: type[Protocol]) -> type[Protocol]:
    """A class decorator that makes `protocol.name` a value of the setting `protocol.name`."""
    taken = {*_OTHER_COLUMNS, *RunSettings.model_fields, *(each.name for each in SUMMARY_COLUMNS)}
    for column in protocol.columns:
        if column.name in taken or not column.name.isidentifier():
            raise InputError(
                f"{column.name!r} cannot be a column of {protocol.name}: it needs a name of its "
                "own, of letters, digits and _."
            )
    return PROTOCOLS.register(protocol)
