"""Every station's security services (IEEE 1609.2): secure a message, and verify one.

A message is really verified once for PQC receivers and once for legacy ones, and they share the
result. Each receiver still pays the time, and must have the certificate itself.
"""

from functools import partial

import numpy as np
from msgspec import Struct

from pqv2x._native import ReplayFilter, Verdicts
from pqv2x.crypto import Work
from pqv2x.device.cpus import Flags
from pqv2x.seam import Integers, Stations
from pqv2x.security.clock import clock_start_ns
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
from pqv2x.security.scheme import Reception, Scheme, StatefulScheme
from pqv2x.security.scheme_set import SchemeSet
from pqv2x.units import to_ns

_NO_STATIONS = np.zeros(0, np.uint32)
_WHOLE = Scope.WHOLE  # enum members are slow to look up


class _Signed(Struct, gc=False):
    """A message whose scheme and certificate have been found."""

    arrival: Arrival
    reception: Reception
    scheme: Scheme
    entry: StoredCertificate | None  # None if the scheme has no certificates
    # The certificate's hash and the payload, so that a repeat with a new signature is still found.
    replay_key: bytes
    reasons: dict[bool, str]


class SecurityEntity:
    def __init__(self, host: SecurityHost, schemes: SchemeSet, pki: Pki) -> None:
        self._host, self._schemes, self._pki = host, schemes, pki
        self._encoding, self._meter, settings = schemes.encoding, schemes.meter, schemes.settings
        for scheme in schemes.stateful.values():
            scheme.host = host
        self._clock_start_ns = clock_start_ns(settings)
        self._max_age_ns = to_ns(settings.max_age)
        self._max_lead_ns = (
            self._max_age_ns if settings.max_lead is None else to_ns(settings.max_lead)
        )
        self._clock_error_ns = to_ns(settings.clock_error + host.settings.attack.clock_shift)
        self._answers_newcomers = any(
            each.rules(settings).certificate_on_new_neighbour for each in host.settings.classes
        )
        self._nearest_first = host.settings.device.verify == "nearest"
        # A message that is dated ahead stays fresh for that much longer.
        remembered_ns = self._max_lead_ns + self._max_age_ns + 2 * self._clock_error_ns
        self._accepted, self._confirmed = ReplayFilter(remembered_ns), ReplayFilter(remembered_ns)
        # A message's own confirmations wait here while it is checked, so as to follow its arrival.
        self._arriving: Arrival | None = None
        self._early_confirmations: list[Verification] = []
        self._expects_parts = False  # a run in which every certificate goes whole holds nothing
        # The CAMs that name a certificate, and those of them that carry it or a part of it.
        self.measured_cams = self.with_certificate = 0

    def allow_for_clock(self, ahead_ns: int) -> None:
        """A clock was moved. Freshness is judged for all at once only if every clock must agree."""
        self._clock_error_ns = max(self._clock_error_ns, abs(ahead_ns - self._clock_start_ns))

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
        if type.requests_at is None or not body:  # CAMs are too many to check
            check_pieces(body)
            body = body or [(Purpose.PAYLOAD, b"")]
        asks = pki.asks and type.requests_at is not None
        wanted = pki.wanted.take(station) if asks else []
        if not host.takes_message(station, type, is_echo):
            return 0
        if pki.selector:
            pki.selector.choose_if_due(station)
        request = SignRequest(type, body, host.clock_ns(station), with_certificate, (), station)
        pseudonyms = pki.pseudonyms[station]
        pseudonym = pseudonyms.current(request.clock_ns)
        scheme, identity = pseudonym.scheme, pseudonym.identity
        if wanted:
            room = encoding.room_for_requests(scheme, type, request.body)
            request.requests = pki.store.requests(station, wanted, room)
        if pki.wanted_issuers and type.requests_at is not None and station in pki.wanted_issuers:
            room = encoding.room_for_requests(scheme, type, request.body)
            request.requests = [pki.wanted_issuers.pop(station), *request.requests][:room]
        if station in pki.asked:
            pki.asked.remove(station)
            for each in pseudonyms.by_scheme.values():
                each.certificate_wanted = True
        if scheme.uses_certificates and not with_certificate:
            heeds_load = pseudonym.spacing > 1 or scheme.delivery == "shares"
            pseudonym.name_signer(request, heeds_load and host.cbr(station) >= BUSY_CBR)
            if request.part:
                self._expects_parts = True
            if type.requests_at is not None and station in host.measured:
                self.measured_cams += 1
                self.with_certificate += request.with_certificate or request.part is not None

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
        if asks and pki.answers_for.get(station) != identity.certificate.digest:
            pki.answer_for(station, identity.certificate.digest)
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
            if (message := verification.message) and pki.asks and type.requests_at is not None:
                if message.digest:
                    pki.wanted.add(verification.verdicts, message.digest)
                if message.requests:
                    pki.hear_requests(message.requests, verification.verdicts)
            greets = self._answers_newcomers and type.requests_at is not None
            if greets and message and message.digest:
                pki.hear_digest(arrival.sent.sender, message.digest, verification.verdicts)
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
        self, arrival: Arrival, message: Message, with_ticket: Flags = False
    ) -> Verification:
        """`with_ticket` marks the legacy receivers, if it has a ticket that serves only them."""
        schemes, store, now_ns = self._schemes, self._pki.store, self._host.now_ns
        type, receivers = arrival.sent.type, arrival.receivers
        scheme = schemes.by_code.get(message.scheme_code)
        names_signer = message.digest is not None or message.certificate is not None
        if scheme is None or scheme.uses_certificates != names_signer:
            return _rejected(receivers, now_ns, message, "it is not under a scheme of this run")
        if scheme.checks_nothing:
            return Verification(Verdicts(receivers, "accepted", now_ns), message, scheme)
        entry, is_whole = store.hear(message, now_ns)
        attached = is_whole or with_ticket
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
        greets = self._answers_newcomers and type.requests_at is not None
        if greets and entry and attached is not False:
            given = receivers if attached is True else receivers[attached]
            if strangers := entry.strangers_among(given):
                self._pki.greet(arrival.sent.sender, certificate.digest, strangers)

        reception = Reception(message, certificate, receivers, type)
        if scheme.reads_motion and type.service == "awareness":
            reception.motion = self._encoding.claimed_motion(arrival.data)
        key = certificate.hash + message.payload
        signed = _Signed(arrival, reception, scheme, entry, key, {})
        accepted_before, stateful = self._accepted.stations(key), schemes.stateful.get(scheme.code)
        repeated_at = accepted_before
        if stateful and stateful.filters_on_confirmation:
            repeated_at = self._confirmed.stations(key)
            if schemes.mixed and accepted_before is not None:  # legacy receivers never confirm
                legacy = accepted_before[~self._host.pqc(accepted_before)]
                repeated_at = np.union1d(
                    legacy, _NO_STATIONS if repeated_at is None else repeated_at
                )
        if repeated_at is not None and set(receivers.tolist()).isdisjoint(repeated_at.tolist()):
            repeated_at = None  # as with a held message, which only others have accepted
        age_ns = self._clock_start_ns + now_ns - message.made_ns
        margin_ns = self._clock_error_ns
        is_fresh_by_every_clock = (
            margin_ns - self._max_lead_ns <= age_ns <= self._max_age_ns - margin_ns
        )
        trust_differs = store.issuer_known_ns or certificate.digest in store.revoked
        if is_fresh_by_every_clock and repeated_at is None and not (schemes.mixed or trust_differs):
            verdicts = self._check(signed, receivers, attached, True)
        else:
            verdicts = self._check_in_groups(signed, attached, repeated_at)
        verification = Verification(verdicts, message, scheme, signed.reasons, None, certificate)
        if stateful:
            self._hand_over(stateful, signed, verification, accepted_before)
        self._accepted.add(key, verdicts, now_ns)
        return verification

    def _check_in_groups(
        self, signed: _Signed, attached: Flags, repeated_at: Stations | None
    ) -> Verdicts:
        """Stale messages, repeats and revoked senders are turned away at no cost."""
        host, receivers, now_ns = self._host, signed.arrival.receivers, self._host.now_ns
        verdicts = Verdicts(receivers, "stale", now_ns)
        age_ns = host.clocks().read_ns(receivers) - signed.reception.message.made_ns
        remaining = (age_ns >= -self._max_lead_ns) & (age_ns <= self._max_age_ns)
        if repeated_at is not None:
            repeats = remaining & np.isin(receivers, repeated_at)
            verdicts.restate(receivers[repeats], "duplicate")
            remaining &= ~repeats
        if revoked_ns := self._pki.store.revoked.get(signed.reception.certificate.digest):
            revoked = remaining & (revoked_ns.get(receivers) <= now_ns)
            verdicts.restate(receivers[revoked], "revoked")
            remaining &= ~revoked
        if self._pki.store.issuer_known_ns:
            knows = self._pki.store.knows_issuer(signed.reception.certificate, receivers, now_ns)
            verdicts.restate(receivers[remaining & np.logical_not(knows)], "no-certificate")
            remaining &= knows
        is_pqc = host.pqc(receivers)
        for pqc, group in ((True, remaining & is_pqc), (False, remaining & ~is_pqc)):
            if len(stations := receivers[group]):
                attached_there = attached if isinstance(attached, bool) else attached[group]
                verdicts.update(self._check(signed, stations, attached_there, pqc))
        return verdicts

    def _check(self, signed: _Signed, stations: Stations, attached: Flags, pqc: bool) -> Verdicts:
        """Ask the scheme once, and charge stations that are all PQC or all legacy."""
        host, entry, scheme, reception = self._host, signed.entry, signed.scheme, signed.reception
        known, trusted = None, True
        certificate_work: Work = []
        if entry:
            trusted, certificate_work = entry.checks.get(pqc) or self._pki.check(entry, pqc)
            # An untrusted certificate is not cached, so each receiver verifies it again.
            known = entry.known if trusted else entry.rejected
        valid: Flags = False
        work: Work = []
        outer, self._meter.work = self._meter.work, work  # as `measure` does, without its call
        if not trusted:
            signed.reasons[pqc] = "its certificate is not trusted"
        elif entry and entry.certificate.scheme_code != scheme.code:
            # Without this, a hybrid certificate's ECDSA key would pass for a legacy sender's.
            signed.reasons[pqc] = "its certificate is of another scheme"
        elif not (valid := scheme.verify(reception.message, reception.certificate, pqc)):
            signed.reasons[pqc] = "its signature, proof or tag is wrong"
        elif pqc and (stateful := self._schemes.stateful.get(scheme.code)):
            reception.receivers = stations
            if not isinstance(answer := stateful.verify_at(reception), bool):
                answer = np.array(answer, bool)
                answer = answer if answer.ndim else bool(answer)
            valid = answer
            signed.reasons[pqc] = reception.reason or "this receiver's state does not allow it"
        self._meter.work = outer
        if work or valid is not False:
            self._schemes.steps.add((scheme, "verifying", bool(work)))
        sender = signed.arrival.sent.sender
        distances_m = host.distances_m(sender, stations) if self._nearest_first else None
        return host.cpus.verify(
            stations, valid, work, known, attached, certificate_work, distances_m
        )

    def _hand_over(
        self,
        scheme: StatefulScheme,
        signed: _Signed,
        verification: Verification,
        accepted_before: Stations | None,
    ) -> None:
        """Give the scheme the PQC receivers that passed the message, and a way to confirm it."""
        verdicts, reception = verification.verdicts, signed.reception
        stations, done_ns = verdicts.stations_with("accepted"), verdicts.accepted_ns()
        if self._schemes.mixed:
            is_pqc = self._host.pqc(stations)
            stations, done_ns = stations[is_pqc], done_ns[is_pqc]
        if not len(stations):
            return
        if reception.pending:
            verdicts.restate(stations, "pending")
            signed.arrival.pending = True
        elif accepted_before is not None:
            # A receiver accepts a message only once, but the scheme may yet confirm this copy.
            verdicts.restate(np.intersect1d(stations, accepted_before), "duplicate")
        key = signed.replay_key if scheme.filters_on_confirmation else None
        confirm = partial(self._confirm, signed.arrival, verification, key)
        r = reception
        passed = Reception(
            r.message, r.certificate, stations, r.type, r.motion, r.reason, r.pending
        )
        scheme.after_accept(passed, done_ns, confirm)

    def _confirm(
        self,
        arrival: Arrival,
        first: Verification,
        replay_key: bytes | None,
        stations: Stations,
        times_ns: Integers,
        scope: Scope = Scope.WHOLE,
    ) -> None:
        is_whole, host = scope == _WHOLE, self._host
        assert first.message
        # A message that was fresh as it arrived may have grown stale while it waited for its proof.
        oldest_ns = first.message.made_ns + self._max_age_ns
        if self._clock_start_ns + host.now_ns + self._clock_error_ns > oldest_ns:
            is_fresh = host.clocks().read_ns(stations) <= oldest_ns
            stations, times_ns = stations[is_fresh], times_ns[is_fresh]
        verdicts = first.verdicts.confirm(stations, times_ns, is_whole)
        if replay_key is not None and is_whole:
            self._confirmed.add_new(replay_key, verdicts, self._host.now_ns)
        if not len(verdicts):
            return
        confirms = _WHOLE if is_whole else Scope(scope)
        verification = Verification(
            verdicts, first.message, first.scheme, {}, confirms, first.certificate
        )
        if arrival is self._arriving:
            self._early_confirmations.append(verification)
        else:
            self._host.delivered(arrival, verification)


def _rejected(
    receivers: Stations, now_ns: int, message: Message | None, reason: str
) -> Verification:
    verdicts = Verdicts(receivers, "rejected", now_ns)
    return Verification(verdicts, message, None, dict.fromkeys((True, False), reason))
