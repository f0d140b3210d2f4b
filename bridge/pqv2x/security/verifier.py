"""Checks a message for all its receivers at once.

The cryptography is really run once for PQC receivers and once for legacy ones, and the verdict is
shared. Each receiver still pays the time, and needs the certificate itself.
"""

from collections import deque
from functools import lru_cache

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from pqv2x._native import NEVER, Checks, StationMap
from pqv2x.seam import Stations
from pqv2x.security import wire
from pqv2x.security.certificate import Certificate
from pqv2x.security.clock import CLOCK_START_NS
from pqv2x.security.deferred import DeferredScheme
from pqv2x.security.directory import Directory, Entry
from pqv2x.security.meter import Work
from pqv2x.security.reception import OnConfirmed, Receivers, Status, Task
from pqv2x.security.scheme import Scheme
from pqv2x.security.suite import Suite
from pqv2x.units import to_ns

_NO_CERTIFICATE = Certificate(b"", b"", b"")


class Verdicts(Struct):
    message: wire.Message | None
    scheme: Scheme | None
    checks: Checks
    # Receivers that have just learnt the sender's certificate, if anything acts on that.
    newcomers: Stations | None = None


class _Case(Struct):
    """One message, as far as all its receivers agree on it."""

    message: wire.Message
    scheme: Scheme
    entry: Entry | None
    sender: int


class Verifier:
    def __init__(self, suite: Suite, receivers: Receivers) -> None:
        self._suite = suite
        self._meter = suite.meter
        self._receivers = receivers
        self._max_age_ns = to_ns(suite.settings.max_age)
        self._surely_fresh_ns = self._max_age_ns - to_ns(suite.settings.clock_error)
        # A message dated `max_age` ahead stays fresh for twice that.
        self._remembered_ns = 2 * (2 * self._max_age_ns - self._surely_fresh_ns)
        self.directory = Directory()
        self._accepted_by: dict[tuple[bytes, bytes], bytes] = {}  # packed stations
        self._expiries: deque[tuple[int, tuple[bytes, bytes]]] = deque()

    def check(
        self, data: bytes, sender: int, stations: Stations, on_confirmed: OnConfirmed
    ) -> Verdicts:
        """`sender` is used only for its distance, by `device.verify=nearest`."""
        now_ns = self._receivers.now_ns
        message = wire.parse(data)
        scheme = self._suite.by_code(message.scheme_code) if message else None
        if message is None or scheme is None or _is_misshapen(message, scheme):
            return Verdicts(message, None, Checks(Status.REJECTED, stations, now_ns))
        if self._suite.unsecured:
            return Verdicts(message, scheme, Checks(Status.ACCEPTED, stations, now_ns))

        entry, holders = self._find_certificate(message, stations)
        if scheme.uses_certificates and entry is None:
            unknown = Checks(Status.NO_CERTIFICATE, stations, now_ns)
            return Verdicts(message, scheme, unknown)
        newcomers = None
        if entry and holders is not None and self._suite.settings.certificate_on_new_neighbour:
            newcomers = stations[holders & (entry.known_from_ns.get(stations) == NEVER)]
        # Keyed on what is signed, so neither a fresh signature nor a forgery hides a repeat.
        replay_key = (entry.certificate.hash if entry else b"", message.payload)
        case = _Case(message, scheme, entry, sender)
        checks = self._check_fresh(case, stations, holders, replay_key)

        self._remember(replay_key, checks.pack_accepted(), now_ns)
        if entry and self._suite.deferred and isinstance(scheme, DeferredScheme):
            waiting = checks.accepted & self._receivers.pqc(stations)
            scheme.track(
                message,
                entry.certificate,
                stations[waiting],
                checks.done_ns[waiting],
                self._receivers,
                on_confirmed,
            )
        return Verdicts(message, scheme, checks, newcomers)

    def hear_follow_up(self, data: bytes, stations: Stations) -> None:
        for scheme in self._suite.deferred:
            scheme.hear_follow_up(data, stations[self._receivers.pqc(stations)], self._receivers)

    def forget_silent(self) -> None:
        self.directory.forget_silent(self._receivers.now_ns)
        for scheme in self._suite.deferred:
            scheme.forget_silent(self._receivers.now_ns)

    def _find_certificate(
        self, message: wire.Message, stations: Stations
    ) -> tuple[Entry | None, NDArray[np.bool_] | None]:
        """The sender's certificate, and which stations this message gives it to."""
        now_ns = self._receivers.now_ns
        if message.certificate:
            return self.directory.hear(message.certificate, now_ns), _everyone(len(stations))
        if not message.digest:
            return None, None
        holders = None
        if message.part:
            holders = self.directory.hear_part(message.digest, message.part, stations, now_ns)
        return self.directory.find(message.digest, now_ns), holders

    def _check_fresh(
        self,
        case: _Case,
        stations: Stations,
        holders: NDArray[np.bool_] | None,
        replay_key: tuple[bytes, bytes],
    ) -> Checks:
        """Turn away stale and repeated messages for free, and check the rest."""
        now_ns, made_ns = self._receivers.now_ns, case.message.made_ns
        earlier = self._accepted_by.get(replay_key)
        surely_fresh = abs(CLOCK_START_NS + now_ns - made_ns) <= self._surely_fresh_ns
        if surely_fresh and earlier is None and not self._suite.mixed:
            return self._check_alike(case, stations, holders, pqc=True)
        checks = Checks(Status.ACCEPTED, stations, now_ns)
        if earlier is not None:
            checks.mark(np.isin(stations, np.frombuffer(earlier, np.uint32)), Status.DUPLICATE)
        stale = np.abs(self._receivers.clocks_ns(stations) - made_ns) > self._max_age_ns
        checks.mark(stale, Status.STALE)
        fresh, is_pqc = checks.accepted, self._receivers.pqc(stations)
        for pqc, group in ((True, fresh & is_pqc), (False, fresh & ~is_pqc)):
            if group.any():
                held = None if holders is None else holders[group]
                checks.put(group, self._check_alike(case, stations[group], held, pqc))
        return checks

    def _check_alike(
        self, case: _Case, stations: Stations, holders: NDArray[np.bool_] | None, pqc: bool
    ) -> Checks:
        """Check for stations that are all PQC, or all legacy."""
        entry = case.entry
        trusted, certificate_work = self._trust(entry, pqc) if entry else (True, [])
        # An untrusted certificate is never known, so each holder pays for it again and rejects.
        valid, work = self._verify(case, pqc) if trusted else (False, [])
        known_from_ns = (entry.known_from_ns if trusted else StationMap()) if entry else None
        task = Task(valid, work, certificate_work, known_from_ns, holders)
        return self._receivers.charge_message(stations, task, case.sender)

    def _trust(self, entry: Entry, pqc: bool) -> tuple[bool, Work]:
        if pqc not in entry.verdicts:
            issuer = self._suite.by_code(entry.certificate.scheme_code)
            trusted = issuer is not None and issuer.check_certificate(entry.certificate, pqc)
            entry.verdicts[pqc] = (trusted, self._meter.take())
        return entry.verdicts[pqc]

    def _verify(self, case: _Case, pqc: bool) -> tuple[bool, Work]:
        certificate = case.entry.certificate if case.entry else _NO_CERTIFICATE
        # Without this, a hybrid certificate's ECDSA key would pass for a legacy sender's.
        if case.entry and certificate.scheme_code != case.scheme.code:
            return False, []
        return case.scheme.verify(case.message, certificate, pqc), self._meter.take()

    def _remember(self, replay_key: tuple[bytes, bytes], accepted: bytes, now_ns: int) -> None:
        accepted_by, expiries = self._accepted_by, self._expiries
        while expiries and expiries[0][0] < now_ns:
            del accepted_by[expiries.popleft()[1]]
        if replay_key in accepted_by:
            accepted_by[replay_key] += accepted
        elif accepted:
            accepted_by[replay_key] = accepted
            expiries.append((now_ns + self._remembered_ns, replay_key))


@lru_cache(1024)
def _everyone(count: int) -> NDArray[np.bool_]:
    return np.frombuffer(b"\1" * count, bool)  # read-only, as it is shared


def _is_misshapen(message: wire.Message, scheme: Scheme) -> bool:
    return scheme.uses_certificates != bool(message.certificate or message.digest)
