"""Every station's security services (IEEE 1609.2): secure a message, and verify one.

A message is really verified once for PQC receivers and once for legacy ones, and they share the
result. Each receiver still pays the time, and must have the certificate itself.
"""

from functools import partial

import numpy as np

from pqv2x._native import Check, DeliveryCounters, Receivers, Verdicts, Verifier
from pqv2x.crypto import Work
from pqv2x.device.cpus import Flags
from pqv2x.seam import Integers, Stations
from pqv2x.security.encodings.compact import Compact
from pqv2x.security.host import SecurityHost, Verification
from pqv2x.security.message import (
    Arrival,
    Journey,
    Message,
    MessageType,
    Pieces,
    Purpose,
    Scope,
    SignRequest,
    check_pieces,
)
from pqv2x.security.pki.certificate import NO_CERTIFICATE
from pqv2x.security.pki.management import Pki
from pqv2x.security.pki.pseudonyms import BUSY_CBR
from pqv2x.security.pki.store import StoredCertificate
from pqv2x.security.scheme import Reception, Scheme
from pqv2x.security.scheme_set import SchemeSet
from pqv2x.units import to_ns


class SecurityEntity:
    def __init__(
        self,
        host: SecurityHost,
        schemes: SchemeSet,
        pki: Pki,
        receivers: Receivers,
        counters: DeliveryCounters,
    ) -> None:
        self._host, self._schemes, self._pki = host, schemes, pki
        self._encoding, self._meter, settings = schemes.encoding, schemes.meter, schemes.settings
        for scheme in schemes.stateful.values():
            scheme.host = host
        # Its messages need no draft, as nothing is added to them.
        self._unsecured = schemes.all[0] if schemes.all[0].name == "none" else None
        max_age_ns = to_ns(settings.max_age)
        max_lead_ns = max_age_ns if settings.max_lead is None else to_ns(settings.max_lead)
        clock_error_ns = to_ns(settings.clock_error + host.settings.attack.clock_shift)
        self._verifier = Verifier(
            *(host.agenda, receivers, host.cpus.queues, counters),
            *(max_lead_ns, max_age_ns, schemes.mixed),
            # A message that is dated ahead stays fresh for that much longer.
            remembered_ns=max_lead_ns + max_age_ns + 2 * clock_error_ns,
        )
        self._nearest_first = host.settings.device.verify == "nearest"
        # A message's own confirmations wait here while it is checked, so as to follow its arrival.
        self._arriving: Arrival | None = None
        self._early_confirmations: list[Verification] = []
        self._expects_parts = False  # a run in which every certificate goes whole holds nothing
        # The CAMs that name a certificate, and those of them that carry it or a part of it.
        self.measured_cams = self.with_certificate = 0

    def encapsulate(
        self,
        station: int,
        type: MessageType,
        body: Pieces,
        *,
        recipient: int | None = None,
        journey: Journey | None = None,
        with_certificate: bool = False,
        is_short_alert: bool = False,
        is_echo: bool = False,
    ) -> int:
        """Secure and send `body`. Returns the message's size, or 0 if the station is too busy.

        Gonçalves and Leithardt's 8 B alert has no body, and only `compact` has that form.
        """
        host, pki, encoding = self._host, self._pki, self._encoding
        may_ask = type.requests_at is not None
        if not (may_ask and body):  # CAMs are too many to check
            check_pieces(body)
            body = body or [(Purpose.PAYLOAD, b"")]
        if not host.takes_message(station, type, is_echo):
            if may_ask:
                pki.requests.discard(station)
            return 0
        if pki.selector:
            pki.selector.choose_if_due(station)
        request = SignRequest(type, body, host.clock_ns(station), with_certificate, (), station)
        pseudonyms = pki.pseudonyms[station]
        pseudonym = pseudonyms.current(request.clock_ns)
        scheme, identity = pseudonym.scheme, pseudonym.identity
        if scheme.uses_certificates:
            digest = identity.certificate.digest
            request.requests, is_asked = pki.requests.take(station, digest, may_ask)
            if pki.wanted_issuers and may_ask and station in pki.wanted_issuers:
                request.requests = [pki.wanted_issuers.pop(station), *request.requests]
            if is_asked:
                for each in pseudonyms.by_scheme.values():
                    each.certificate_wanted = True
            if not with_certificate:
                pseudonym.name_signer(
                    request, pseudonym.heeds_load and host.cbr(station) >= BUSY_CBR
                )
                if request.part:
                    self._expects_parts = True
                if may_ask and station in host.measured:
                    self.measured_cams += 1
                    self.with_certificate += request.with_certificate or request.part is not None

        if scheme is self._unsecured and not is_short_alert:
            pieces = encoding.unsigned(request, identity.certificate.digest)
            return host.send_unsecured(station, type, pieces, recipient=recipient, journey=journey)

        work: Work = []
        outer, self._meter.work = self._meter.work, work  # as `measure` does, without its call
        if is_short_alert and isinstance(encoding, Compact):
            draft, finish = encoding.draft_short_alert(scheme, identity, request, pseudonym.rng)
        else:
            draft, finish = encoding.draft(scheme, identity, request, pseudonym.rng)
        if is_echo:
            draft.alert, draft.motion = False, None
        pieces = finish(scheme.sign(identity, draft), None)
        self._meter.work = outer
        self._schemes.steps.add((scheme, "signing", bool(work)))

        size_bytes = host.send_unsecured(
            station, type, pieces, work, recipient=recipient, journey=journey
        )
        if stateful := self._schemes.stateful.get(scheme.code):
            stateful.after_send(station, identity)
            if type.alert and not is_echo:
                after_ns = stateful.echo_after_ns(identity, type, request.clock_ns)
                if after_ns is not None:
                    echo = partial(self.encapsulate, station, type, body, is_echo=True)
                    host.at(host.now_ns + after_ns, station, echo)
        return size_bytes

    def decapsulate(self, arrival: Arrival) -> Verification:
        """Verify a message at all its receivers, and tell the subscribers."""
        host, pki, type, receivers = self._host, self._pki, arrival.sent.type, arrival.receivers
        self._arriving = arrival
        if type.secured:
            if (message := self._encoding.parse(arrival.data, type)) is None:
                verification = _rejected(receivers, host.now_ns, None, "it is no readable message")
            elif self._expects_parts:
                message, with_ticket = pki.collector.hear(message, receivers)
                verification = self._verify(arrival, message, with_ticket)
                pki.collector.hold(arrival, message, verification.verdicts)
            else:
                verification = self._verify(arrival, message)
            if type.requests_at is not None and (message := verification.message):
                verdicts, sender = verification.verdicts, arrival.sent.sender
                pki.requests.hear(verdicts, sender, message.digest, message.requests, host.now_ns)
            if pki.selector:
                pki.selector.heard(arrival, verification.verdicts)
        else:
            for scheme in self._schemes.stateful.values():
                if type in scheme.control_types:
                    scheme.hear_control(type, arrival.data, receivers[host.pqc(receivers)])
            verification = Verification(Verdicts(receivers, "accepted", host.now_ns))
        self._arriving = None
        host.delivered(arrival, verification)
        while self._early_confirmations:
            host.delivered(arrival, self._early_confirmations.pop(0))
        if self._expects_parts:
            self._verify_held()
        return verification

    def _verify_held(self) -> None:
        """They come after the message that completed their certificate, which is the newest."""
        for arrival, message in self._pki.collector.release():
            self._arriving = arrival
            verification = self._verify(arrival, message)
            self._arriving, verification.was_held = None, True
            self._host.delivered(arrival, verification)
            while self._early_confirmations:
                self._host.delivered(arrival, self._early_confirmations.pop(0))

    def _verify(
        self, arrival: Arrival, message: Message, with_ticket: bool = False
    ) -> Verification:
        """`with_ticket` says that it has a ticket that serves only legacy receivers."""
        schemes, store, now_ns = self._schemes, self._pki.store, self._host.now_ns
        type, receivers = arrival.sent.type, arrival.receivers
        scheme = schemes.by_code.get(message.scheme_code)
        names_signer = message.digest is not None or message.certificate is not None
        if scheme is None or scheme.uses_certificates != names_signer:
            return _rejected(receivers, now_ns, message, "it is not under a scheme of this run")
        if scheme.checks_nothing:
            return Verification(Verdicts(receivers, "accepted", now_ns), message, scheme)
        entry, is_whole = store.hear(message, now_ns)
        if names_signer and entry is None:
            return Verification(Verdicts(receivers, "no-certificate", now_ns), message, scheme)
        certificate = entry.certificate if entry else NO_CERTIFICATE
        if message.psid is not None:  # in IEEE 1609.2, only the certificate names the scheme
            if entry and (scheme := schemes.by_code.get(certificate.scheme_code)) is None:
                return _rejected(receivers, now_ns, message, "its certificate has no known issuer")
            message = self._encoding.under(scheme, message)
        if certificate.end_ns is not None:
            if not certificate.start_ns <= message.made_ns < certificate.end_ns:
                reason = "its certificate has expired, or is not yet valid"
                return _rejected(receivers, now_ns, message, reason)
            if message.psid is not None and message.psid not in certificate.psids:
                reason = "its certificate does not permit this service"
                return _rejected(receivers, now_ns, message, reason)
        if entry and (is_whole or with_ticket) and type.requests_at is not None:
            given = receivers if is_whole else receivers[~self._host.pqc(receivers)]
            self._pki.requests.hear_certificate(
                given, arrival.sent.sender, certificate.digest, entry.known, entry.rejected
            )
        return self._check(arrival, message, scheme, entry, (with_ticket or is_whole, is_whole))

    def _check(
        self,
        arrival: Arrival,
        message: Message,
        scheme: Scheme,
        entry: StoredCertificate | None,
        is_attached: tuple[bool, bool],
    ) -> Verification:
        """Ask the scheme once for PQC receivers and once for legacy ones, and charge each.

        `is_attached` says whether the message brings the certificate to legacy receivers, and to
        PQC ones. Without an `entry`, the scheme has no certificates.
        """
        schemes, store, type = self._schemes, self._pki.store, arrival.sent.type
        certificate, receivers = entry.certificate if entry else NO_CERTIFICATE, arrival.receivers
        stateful, reception = schemes.stateful.get(scheme.code), None
        if stateful:
            reception = Reception(message, certificate, receivers, type)
            if scheme.reads_motion and type.service == "awareness":
                reception.motion = self._encoding.claimed_motion(arrival.data)
        check, groups = self._verifier.screen(
            arrival.reassembled, receivers, certificate.hash, message.payload, message.made_ns,
            stateful is not None and stateful.filters_on_confirmation,
            store.revoked.get(certificate.digest),
            store.issuer_known_ns.get(certificate.scheme_code),
        )  # fmt: skip
        reasons: dict[bool, str] = {}
        meter = self._meter
        for pqc, stations in groups:
            known, trusted, certificate_work = None, True, None
            if entry:
                trusted, first_work = entry.checks.get(pqc) or self._pki.check(entry, pqc)
                # An untrusted certificate is not cached, so each receiver verifies it again.
                known = entry.known if trusted else entry.rejected
                if is_attached[pqc]:
                    certificate_work = first_work
            valid: Flags = False
            work: Work = []
            outer, meter.work = meter.work, work  # as `measure` does, without its call
            if not trusted:
                reasons[pqc] = "its certificate is not trusted"
            elif entry and certificate.scheme_code != scheme.code:
                # Without this, a hybrid certificate's ECDSA key would pass for a legacy sender's.
                reasons[pqc] = "its certificate is of another scheme"
            elif not (valid := scheme.verify(message, certificate, pqc)):
                reasons[pqc] = "its signature, proof or tag is wrong"
            elif pqc and stateful and reception:
                reception.receivers = stations
                answer = stateful.verify_at(reception)
                valid = answer if isinstance(answer, bool) else _flags(answer)
                reasons[pqc] = reception.reason or "this receiver's state does not allow it"
            meter.work = outer
            if work or valid is not False:
                schemes.steps.add((scheme, "verifying", bool(work)))
            allowances_ns = self._allowances_ns(arrival, stations) if self._nearest_first else None
            try:
                check.charge(stations, valid, work, known, certificate_work, allowances_ns)
            except LookupError:
                self._host.cpus.with_prices((certificate_work or []) + work)
                check.charge(stations, valid, work, known, certificate_work, allowances_ns)
        if not (stateful and reception):
            return Verification(check.conclude(), message, scheme, reasons, None, certificate)
        verdicts, stations, done_ns = check.hand_over(reception.pending)
        verification = Verification(verdicts, message, scheme, reasons, None, certificate)
        if len(stations):
            r, confirm = reception, check.confirm
            arrival.pending |= r.pending
            if self._host.is_followed(type):
                confirm = partial(self._confirm, arrival, verification, check)
            passed = Reception(message, certificate, stations, type, r.motion, r.reason, r.pending)
            stateful.after_accept(passed, done_ns, confirm)
        return verification

    def _allowances_ns(self, arrival: Arrival, stations: Stations) -> Integers:
        return self._host.cpus.allowances_ns(self._host.distances_m(arrival.sent.sender, stations))

    def _confirm(
        self,
        arrival: Arrival,
        first: Verification,
        check: Check,
        stations: Stations,
        times_ns: Integers,
        scope: Scope = Scope.WHOLE,
    ) -> None:
        """As `Check.confirm`, and tell the subscribers too."""
        if not len(verdicts := check.confirmed(stations, times_ns, scope)):
            return
        verification = Verification(
            verdicts, first.message, first.scheme, {}, Scope(scope), first.certificate
        )
        if arrival is self._arriving:
            self._early_confirmations.append(verification)
        else:
            self._host.delivered(arrival, verification)


def _flags(answer: Flags | list[bool]) -> Flags:
    flags = np.array(answer, bool)
    return flags if flags.ndim else bool(flags)


def _rejected(
    receivers: Stations, now_ns: int, message: Message | None, reason: str
) -> Verification:
    verdicts = Verdicts(receivers, "rejected", now_ns)
    return Verification(verdicts, message, None, dict.fromkeys((True, False), reason))
