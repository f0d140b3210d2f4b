"""What schemes, protocols and attackers may ask of the fleet, in place of any I/O of their own."""

from collections.abc import Callable
from random import Random
from typing import Protocol

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from pqv2x._native import Agenda, Verdicts
from pqv2x.crypto import Meter, Work
from pqv2x.device.cpus import Cpus
from pqv2x.seam import Floats, Integers, Stations
from pqv2x.security.adaptive import Observation
from pqv2x.security.clock import Clocks
from pqv2x.security.message import Arrival, Journey, Message, MessageType, Motion, Pieces, Scope
from pqv2x.security.pki.certificate import Certificate
from pqv2x.security.scheme import Identity, Scheme
from pqv2x.settings import RunSettings


class Verification(Struct):
    """What receivers made of one message, as it arrived or once it was confirmed."""

    verdicts: Verdicts
    message: Message | None = None
    scheme: Scheme | None = None
    # Why PQC receivers (True), or legacy ones (False), rejected it.
    reasons: dict[bool, str] = {}
    # None as it arrives. Later: how much of it these receivers now have post-quantum proof of.
    confirms: Scope | None = None
    certificate: Certificate | None = None  # the signer's, unless no receiver has it
    # These receivers lacked the certificate as the message arrived, and have now checked it.
    was_held: bool = False


class SchemeHost(Protocol):
    """Stations are numbers, and times are nanoseconds from the start of the run."""

    settings: RunSettings
    meter: Meter

    @property
    def now_ns(self) -> int: ...

    def at(self, time_ns: int, station: int | None, action: Callable[[], object], /) -> int:
        """Run `action` then, unless the station has left. A time in the past is an error.

        Returns the timer's number.
        """

    def cancel(self, timer: int, /) -> None:
        """Cancel a timer that `at` set, and that has not yet run."""

    def every(
        self, first_ns: int, period_ns: int, station: int, action: Callable[[], object], /
    ) -> None:
        """Run `action` again and again, until the station leaves."""

    def rng(self, station: int, purpose: str, /) -> Random:
        """The station's own stream for that purpose."""

    def clock_ns(self, station: int) -> int: ...

    def clocks(self) -> Clocks: ...

    def pqc(self, stations: Stations) -> NDArray[np.bool_]: ...

    def motion(self, station: int, /) -> Motion: ...

    def distances_m(self, origin: int, stations: Stations, /) -> Floats: ...

    def cbr(self, station: int, /) -> float:
        """The channel's busy share over the last 100 ms."""

    def backlog_ns(self, station: int) -> int: ...

    def backlogs_ns(self, stations: Stations, /) -> Integers: ...

    def queued_frames(self, station: int, type: MessageType, /) -> int: ...

    def charge(self, station: int, work: Work) -> tuple[int, int]:
        """Queue a station's own work: when it is done, and the time charged."""

    def charge_checks(
        self,
        stations: Stations,
        work: Work,
        repeats: Integers | None = None,
        admitted: bool = False,
    ) -> tuple[Integers, Integers]:
        """The same for work that a reception causes. A full queue refuses it, with NEVER.

        `admitted` work is the rest of a check that the queue has taken, and is never refused.
        """

    def charge_rest(
        self, stations: Stations, work: Work, repeats: Integers, from_ns: Integers | None = None
    ) -> Integers:
        """Admitted work alone. Returns when each is done, but nothing before its `from_ns`."""

    def request_certificate(self, stations: Stations, digest: bytes, /) -> None:
        """They ask for a certificate that they already have, for the sake of what comes with it."""

    def add_certificate(self, stations: Stations, encoded: bytes, /) -> Integers:
        """The stations check a certificate that came by another way than its owner's message.

        Returns when each trusts it, or NEVER.
        """

    def revoke(self, digest: bytes, stations: Stations, from_ns: Integers, /) -> None:
        """Each station rejects whatever arrives under that certificate from its time on."""

    def when_allowed(self, station: int, type: MessageType, make: Callable[[], object], /) -> None:
        """Call `make` once congestion control and the scheme's slot allow, which may be at once.

        Types take turns. A later request of a type replaces one that is still waiting.
        """

    def send_unsecured(
        self,
        station: int,
        type: MessageType,
        pieces: Pieces,
        work: Work | None = None,
        *,
        recipient: int | None = None,
        journey: Journey | None = None,
        identity: Identity | None = None,
    ) -> int:
        """Send `pieces` as they are, once the `work` that made them is done. Returns the size.

        They go out under the address of `identity`, or else of the station's latest pseudonym.
        """


class SecurityHost(SchemeHost, Protocol):
    """What the security entity needs besides."""

    agenda: Agenda
    cpus: Cpus
    measured: set[int]
    """The stations whose messages count now: none during the warm-up."""

    def takes_message(self, station: int, type: MessageType, is_echo: bool, /) -> bool:
        """False if one more would only lengthen a queue. The message then counts as lost."""

    def delivered(self, arrival: Arrival, verification: Verification, /) -> None:
        """Tell every subscriber what receivers made of a message."""

    def is_followed(self, type: MessageType, /) -> bool:
        """Whether `delivered` must be told of such messages' confirmations."""

    def chose(self, station: int, seen: Observation, scheme: str, /) -> None: ...
