"""What receivers do while a certificate comes in parts or shares: collect those, and wait."""

from collections import deque
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from pqv2x._native import NEVER, Verdicts
from pqv2x.seam import Stations
from pqv2x.security.host import SecurityHost
from pqv2x.security.message import Arrival, Message
from pqv2x.security.pki.parts import ITEM_BYTES, PartStore
from pqv2x.security.scheme_set import SchemeSet
from pqv2x.units import NS_PER_S

if TYPE_CHECKING:
    from pqv2x.security.pki.management import Pki

HOLD_NS = NS_PER_S  # an older message tracks no neighbour
# For each signer. All are checked at once, so false ones must not be able to fill a processor.
MAX_HELD = 10


class _HeldMessage(Struct):
    item: int  # its number in the receivers' buffers
    arrived_ns: int
    arrival: Arrival
    message: Message


class Collector:
    def __init__(self, host: SecurityHost, schemes: SchemeSet, pki: "Pki") -> None:
        self._host, self._schemes, self._pki = host, schemes, pki
        self.parts = PartStore(host.charge_checks)
        self._by_digest: dict[bytes | None, deque[_HeldMessage]] = {}
        self._by_age: deque[_HeldMessage] = deque()
        self._learners: deque[tuple[bytes, Stations]] = deque()

    def hear(self, message: Message, receivers: Stations) -> tuple[Message, bool]:
        """Returns the message to verify, and whether it brings legacy receivers a ticket."""
        host, store, mixed = self._host, self._pki.store, self._schemes.mixed
        with_ticket = False
        if message.certificate is not None:
            certificate = store.read(message.certificate)
            if len(certificate.encoded) != certificate.legacy_bytes:
                self.learned(certificate.digest, receivers)
                return message, False
            message = replace(message, certificate=None, digest=certificate.digest)
            if mixed:
                store.add_for_legacy(certificate, host.now_ns)
                with_ticket = True
        if message.part and (digest := message.digest):
            if mixed and not self._schemes.encoding.legacy_reads_parts:
                receivers = receivers[host.pqc(receivers)]
            lacking, check = store.lacking(digest, receivers), partial(self._check, digest)
            self.parts.hear(digest, message.part, lacking, host.now_ns, check)
        return message, with_ticket

    def hold(self, arrival: Arrival, message: Message, verdicts: Verdicts) -> None:
        """At the receivers that lack its certificate."""
        item, now_ns = next(self.parts.items), self._host.now_ns
        self._expire()
        if self.parts.buffers.hold(verdicts, item, ITEM_BYTES + len(arrival.data), now_ns):
            held = _HeldMessage(item, now_ns, arrival, message)
            self._by_digest.setdefault(message.digest, deque(maxlen=MAX_HELD)).append(held)
            self._by_age.append(held)

    def learned(self, digest: bytes, stations: Stations) -> None:
        """They have been given a certificate, which they may or may not come to trust."""
        if digest in self._by_digest:
            self._learners.append((digest, stations))

    def release(self) -> Iterator[tuple[Arrival, Message]]:
        """Each held message, oldest first, at the receivers that can now check it."""
        buffers = self.parts.buffers
        while self._learners:
            self._expire()
            digest, stations = self._learners.popleft()
            if len(lacking := self._pki.store.lacking(digest, stations)):
                stations = np.setdiff1d(stations, lacking)
            stations = stations[self._host.pqc(stations)]  # today's receivers hold nothing
            for held in list(self._by_digest.get(digest, ())):
                if len(holders := buffers.having(stations, [held.item], 1)):
                    buffers.remove(holders, [held.item])
                    yield replace(held.arrival, receivers=holders, pending=False), held.message

    def _check(self, digest: bytes, stations: Stations, encoded: bytes) -> Stations:
        try:
            is_signers = self._pki.store.read(encoded).digest == digest
        except ValueError:
            is_signers = False
        if not is_signers:
            return stations[:0]
        trusting: Stations = stations[self._pki.add_certificate(stations, encoded) != NEVER]
        return trusting

    def _expire(self) -> None:
        oldest_ns = self._host.now_ns - HOLD_NS
        while self._by_age and self._by_age[0].arrived_ns < oldest_ns:
            held = self._by_age.popleft()
            self.parts.buffers.remove(held.arrival.receivers, [held.item])
            signers = self._by_digest[held.message.digest]
            if signers[0] is held:
                signers.popleft()
            if not signers:
                del self._by_digest[held.message.digest]
