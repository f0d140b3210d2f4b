"""The PKI of a run: every station's pseudonyms, what each receiver trusts, and its requests."""

from functools import partial

import numpy as np

from pqv2x._native import CertificateRequests, StationMap
from pqv2x.crypto import Work
from pqv2x.errors import RunError
from pqv2x.seam import Integers, Stations
from pqv2x.security.clock import WINDOW_END_NS
from pqv2x.security.host import SecurityHost
from pqv2x.security.pki.collector import Collector
from pqv2x.security.pki.pseudonyms import Pseudonyms
from pqv2x.security.pki.splitter import Splitter
from pqv2x.security.pki.store import CertificateStore, StoredCertificate
from pqv2x.security.scheme import Identity
from pqv2x.security.scheme_set import SchemeSet
from pqv2x.security.selector import SchemeSelector
from pqv2x.settings.fleet import VehicleClass
from pqv2x.units import NS_PER_S

# Each receiver drops what it keeps on a sender that it has not heard for this long.
FORGET_AFTER_NS = 120 * NS_PER_S
FORGET_PERIOD_NS = 30 * NS_PER_S


class Pki:
    def __init__(self, host: SecurityHost, schemes: SchemeSet) -> None:
        self._host, self._schemes = host, schemes
        settings = schemes.settings
        self.requests = CertificateRequests(
            asks=schemes.uses_certificates and settings.certificate_requests,
            greets=any(
                c.rules(settings).certificate_on_new_neighbour for c in host.settings.classes
            ),
        )
        self.store = CertificateStore(schemes.encoding.read_certificate, self.requests)
        self.pseudonyms: dict[int, Pseudonyms] = {}
        self._splitters = {
            scheme.code: Splitter(scheme, schemes.encoding)
            for scheme in schemes.all
            if scheme.delivery != "whole"
        }
        self.collector = Collector(host, schemes, self)
        self.selector = SchemeSelector(host, schemes, self.pseudonyms) if schemes.adapts else None
        self.wanted_issuers: dict[int, bytes] = {}  # the HashedId3 of a CA that a station lacks
        # The work of checking the authorities' certificates, at PQC stations and at legacy ones.
        self._chain_checks: dict[bool, Work] = {True: [], False: []}
        for scheme in schemes.all:
            valid, work = scheme.meter.measure(scheme.pki.verify_chain)
            if not valid:
                raise RunError(f"The root did not certify the authority of {scheme.name}.")
            self._chain_checks[True] += work
            if scheme.security_profile and not scheme.security_profile.ca.quantum_safe:
                self._chain_checks[False] += work

    def joined(self, station: int, pqc: bool, vehicle_class: VehicleClass) -> None:
        host = self._host
        timers = host.rng(station, "security-timers")
        scheme = self._schemes.first_choice(vehicle_class)
        splitters = self._splitters if pqc else None
        self.pseudonyms[station] = Pseudonyms(scheme, host.rng(station, "keys"), timers, splitters)
        self.pseudonyms[station].rules = rules = vehicle_class.rules(scheme.settings)
        self.requests.join(station, rules.certificate_on_new_neighbour)
        until_change_ns = WINDOW_END_NS - host.clock_ns(station)
        if self._schemes.settings.pseudonym_change and until_change_ns > 0:
            host.at(host.now_ns + until_change_ns, station, partial(self._end_window, station))
        if work := self._chain_checks[pqc]:
            host.charge(station, work)
        if self.selector:
            self.selector.joined(station, pqc, timers)
        for stateful in self._schemes.stateful.values() if pqc else ():
            stateful.station_joined(station)

    def left(self, station: int, pqc: bool) -> None:
        del self.pseudonyms[station]
        if self.selector:
            self.selector.left(station)
        self.requests.leave(station)
        self._schemes.encoding.forget(station)
        for stateful in self._schemes.stateful.values() if pqc else ():
            stateful.station_left(station)

    def change_pseudonym(self, station: int) -> None:
        if own := self.pseudonyms.get(station):  # an attacker has none
            own.by_scheme.clear()

    def _end_window(self, station: int) -> None:
        """A certificate that lasts only for a window is changed by the station's own clock."""
        identity = self.identity(station)
        if identity and identity.expires_ns not in (WINDOW_END_NS, 2 * WINDOW_END_NS):
            self.change_pseudonym(station)

    def identity(self, station: int) -> Identity | None:
        """What the station last signed as, if it is there and has enrolled."""
        own = self.pseudonyms.get(station)
        pseudonym = own.by_scheme.get(own.scheme.code) if own else None
        return pseudonym.identity if pseudonym else None

    def any_identity(self) -> Identity | None:
        """One under the run's first scheme, whose keys show what that scheme rests on."""
        pseudonyms = (own.by_scheme.get(0) for own in self.pseudonyms.values())
        return next((pseudonym.identity for pseudonym in pseudonyms if pseudonym), None)

    def check(self, entry: StoredCertificate, pqc: bool) -> tuple[bool, Work]:
        """Whether such receivers trust the certificate, and the work that each does to find out."""
        if pqc not in entry.checks:
            entry.checks[pqc] = (False, [])
            issuer = self._schemes.by_code.get(entry.certificate.scheme_code)
            if issuer and not (pqc and issuer is self._schemes.refused):
                check = issuer.check_certificate
                entry.checks[pqc] = issuer.meter.measure(check, entry.certificate, pqc)
        return entry.checks[pqc]

    def add_certificate(self, stations: Stations, encoded: bytes) -> Integers:
        host, stations = self._host, np.asarray(stations, np.uint32)
        trusted_ns = StationMap()
        try:
            entry = self.store.add(self.store.read(bytes(encoded)), host.now_ns)
        except ValueError:
            return trusted_ns.get(stations)
        can_check = self.store.knows_issuer(entry.certificate, stations, host.now_ns)
        for pqc in (True, False):
            if len(group := stations[(host.pqc(stations) == pqc) & can_check]):
                trusted, work = self.check(entry, pqc)
                known = entry.known if trusted else entry.rejected
                verdicts = host.cpus.check_certificate(group, trusted, work, known)
                trusted_ns.set(verdicts.stations_with("accepted"), verdicts.accepted_ns())
        self.collector.learned(entry.certificate.digest, stations)
        return trusted_ns.get(stations)

    def forget_silent(self) -> None:
        since_ns = self._host.now_ns - FORGET_AFTER_NS
        self.collector.parts.forget_silent(since_ns)
        forgotten = self.store.forget_silent(since_ns, FORGET_AFTER_NS // FORGET_PERIOD_NS)
        for scheme in self._schemes.stateful.values():
            scheme.forget_silent(since_ns)
            for digest, stations in forgotten.items():
                scheme.forget_at(digest, stations)
