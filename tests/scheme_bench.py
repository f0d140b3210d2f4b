"""A real fleet whose engine is the test: it steps the time, and says who receives what."""

import struct
from itertools import count
from random import Random

import numpy as np
from fleet_support import MemorySink
from pqv2x.attacks.forger import Forger
from pqv2x.device import load_profile
from pqv2x.protocols import CAM, HEADER_BYTES, MessageType, Protocol, register_protocol
from pqv2x.seam import Joined, Left, Received, Released
from pqv2x.security import Purpose
from pqv2x.security.message import SignRequest, join
from pqv2x.security.scheme_set import measuring_encoding
from pqv2x.settings import RunSettings
from pqv2x.settings.stations import SecuritySettings
from pqv2x.station import Fleet

SENDER, PQC, LEGACY = 0, 1, 2
MS = 1_000_000
BEACON = MessageType("beacon")
ALERT = MessageType("alert", alert=True)
# It has admitted no scheme, so a parsed message's trailer still ends with any signature.
COMPACT = measuring_encoding(SecuritySettings())
parse = COMPACT.parse


@register_protocol
class Listener(Protocol):
    name = "bench"
    message_types = (BEACON, ALERT, CAM)
    status = None

    def hear(self, arrival, verification):
        if not verification.confirms:
            ((_, self.status, _, _),) = verification.verdicts.rows()


def header(scheme_code, form, body_bytes, clock_ns):
    return struct.pack(">BBHq", scheme_code, form, HEADER_BYTES + body_bytes, clock_ns)


def body(text=b"honest", payload_bytes=150):
    return [(Purpose.PAYLOAD, text.ljust(payload_bytes - HEADER_BYTES, b"\0"))]


def secured(scheme, identity, text, clock_ns):
    """A message that no station of the fleet sent."""
    request = SignRequest(BEACON, body(text), clock_ns, with_certificate=True)
    return join(COMPACT.secure(scheme, identity, request, Random(9)))


class Bench:
    """Station LEGACY is a legacy one if `pqc_share` allows any."""

    def __init__(self, scheme, profile="ideal", radio=None, **security):
        security = {"scheme": scheme, "signature": "Falcon-512", "clock_error": 0, **security}
        settings = RunSettings(
            duration=1000,
            traffic={"update_interval": 0.1},
            protocol={"name": "bench"},
            security=security,
            radio=radio or {},
        )
        self.sink = MemorySink()
        self.fleet = Fleet(settings, load_profile(profile), self.sink)
        self.host = self.fleet.host
        self.schemes = self.host.schemes
        self.scheme = self.schemes.all[0]
        self.now_ns = 0
        self.confirmed = []
        self.host.delivered, self.host.is_followed = self._delivered, lambda _: True
        self.control_frames = []
        self.fleet.advance(
            0, [Joined(0, n, f"rsu{n}", True, 0, 0) for n in range(10) if n != LEGACY]
        )
        for name in count():
            self.fleet.advance(0, [Joined(0, LEGACY, str(name), False, 0, 0)])
            if not (self.schemes.mixed and self.host.stations.pqc[LEGACY]):
                break
            self.fleet.advance(0, [Left(0, LEGACY)])

    @property
    def clock_ns(self):
        return self.host.clock_ns(SENDER) + self.now_ns - self.host.now_ns

    @property
    def identity(self):
        return self.host.identity(SENDER)

    def make(self, text=b"honest", with_certificate=False, station=SENDER, type=BEACON):
        self.catch_up()
        self.host.pki.pseudonyms[station].current(self.host.clock_ns(station)).head_start = 0
        self.host.send(station, type, body(text), with_certificate=with_certificate)
        return self._carry([])[0]

    def hear(self, data, station=PQC, type=BEACON):
        self.catch_up()
        self.host.send_unsecured(SENDER, type, [(Purpose.PAYLOAD, data)])
        self._carry([station])
        return self.host.protocol.status

    def catch_up(self):
        """Run timers up to now. What they send is kept, and reaches nobody."""
        self.control_frames += self._carry([])

    def take_charged(self):
        """Each check that a receiver has paid for since the last call."""
        self.host.tables.flush()
        rows = self.sink.rows.pop("operations", [])
        return [(row[1], row[2]) for row in rows for _ in range(row[5]) if row[2] == "verify"]

    def forgeries(self, heard, quantum):
        """By way: a stolen certificate, a minted one, a moved trailer, and the scheme's own."""
        forger = Forger(self.schemes, 1, Random(3), quantum)

        def ways(text):
            return forger.attempts(heard, self.identity, BEACON, body(text), self.clock_ns)

        return [join(ways(b"forged %d" % n)[n]()) for n in range(len(ways(b"")))]

    def _delivered(self, arrival, verification):
        if verification.confirms:
            self.confirmed.append((arrival.data, self.now_ns))
        self.host.deliveries.delivered(arrival, verification)

    def _carry(self, receivers):
        now_ns, stations = self.now_ns, np.array(receivers, np.uint32)
        sends, _ = self.fleet.advance(now_ns, [])
        messages = [data for _, data in self.host.link.in_flight.values()]
        events = [Released(now_ns, send.frame, 1) for send in sends]
        self.fleet.advance(now_ns, events + [Received(now_ns, s.frame, stations) for s in sends])
        return messages
