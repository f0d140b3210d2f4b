"""A sender and two receivers, one PQC and one legacy, with time stepped by hand."""

from random import Random

import numpy as np
from fleet_support import MemorySink
from pqv2x._native import Arrival, Outgoing, Scene, Signer
from pqv2x.device import load_profile
from pqv2x.protocols.host import Kind
from pqv2x.security import wire
from pqv2x.security.clock import CLOCK_START_NS
from pqv2x.security.forger import Forger
from pqv2x.security.meter import Meter
from pqv2x.security.reception import Status
from pqv2x.security.suite import Suite
from pqv2x.security.verifier import Verifier
from pqv2x.security.wire import Purpose
from pqv2x.settings import RunSettings
from pqv2x.settings.stations import SecuritySettings
from pqv2x.station.devices import Devices

PQC, LEGACY = 1, 2
MS = 1_000_000
NOWHERE = Scene(np.zeros(0, np.uint32), np.zeros(0), np.zeros(0), np.zeros(0, bool))


def body(text=b"honest", payload_bytes=150):
    return [(Purpose.PAYLOAD, text.ljust(payload_bytes - wire.HEADER_BYTES, b"\0"))]


class Bench:
    def __init__(self, scheme, **settings):
        settings = SecuritySettings(**{"scheme": scheme, "signature": "Falcon-512", **settings})
        self.suite = Suite(settings, 1, Meter(settings.backend == "modelled"))
        self.scheme = self.suite.schemes[0]
        self.signer = Signer(self.scheme, Random(2))
        self.devices = Devices(RunSettings(), load_profile("ideal"))
        self.processors, self.allowances_ns = self.devices.processors, None
        self.verifier = Verifier(self.suite, self)
        for station in range(10):
            self.processors.add(station, seed=station)
        self.now_ns = 0
        self.receiver_ahead_ns = 0
        self.confirmed = []

    @property
    def clock_ns(self):
        return CLOCK_START_NS + self.now_ns

    def pqc(self, stations):
        return stations != LEGACY

    def clocks_ns(self, stations):
        return np.full(len(stations), self.clock_ns + self.receiver_ahead_ns)

    def charge_checks(self, stations, work, repeats=None):
        return self.processors.run_checks(stations, self.now_ns, work, repeats)

    def take_charged(self):
        """Each operation that a receiver has paid for since the last call."""
        sink = MemorySink()
        sink.write_batch("operations", self.devices.take_operations(1) or [])
        return [(row[1], row[2]) for row in sink.rows["operations"] for _ in range(row[5])]

    def make(self, text=b"honest", with_certificate=False):
        self.signer.renew(self.clock_ns)
        pieces = self.signer.protect(body(text), self.clock_ns, with_certificate)
        self.suite.meter.take()
        return wire.join(pieces)

    def confirmation_of(self, arrival):
        def confirm(stations, times_ns):
            self.confirmed += [(arrival.data, self.now_ns)] * len(stations)

        return confirm

    def hear(self, data, station=PQC):
        message = Outgoing(Kind.CAM, 0, [(Purpose.PAYLOAD, data)], 0, 0)
        arrival = Arrival(message, np.array([station], np.uint32), 0, NOWHERE)
        verdicts = self.verifier.checker.check(arrival)
        ((_, status, _, _),) = verdicts.checks.rows()
        return Status(status)

    def forgeries(self, heard, quantum):
        """By way: a stolen certificate, a minted one, a moved trailer, and the scheme's own."""
        forger = Forger(self.suite, 1, Random(3), quantum)
        bodies = (body(b"forged %d" % n) for n in range(9))
        ways = len(forger.attempts(heard, self.signer.identity, body(), self.clock_ns))
        return [
            wire.join(forger.attempts(heard, self.signer.identity, each, self.clock_ns)[way]())
            for way, each in zip(range(ways), bodies, strict=False)
        ]
