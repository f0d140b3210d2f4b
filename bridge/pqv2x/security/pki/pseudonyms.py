"""One station's pseudonyms, and when it sends a certificate, a part, or only a HashedId8."""

import math
from collections.abc import Mapping
from random import Random

from msgspec import Struct

from pqv2x.crypto import Work
from pqv2x.security.message import CertificatePart, SignRequest
from pqv2x.security.pki.splitter import Splitter
from pqv2x.security.scheme import Identity, Scheme
from pqv2x.units import NS_PER_S, to_ns

BUSY_CBR = 0.1  # from this load on, certificates keep their spacing, and shares their interval
_LULL_NS = 5 * NS_PER_S  # congestion control leaves shorter ones on a busy channel
# By default, enough shares for a certificate go in so many of the intervals of a whole one.
_INTERVALS_FOR_SHARES = 2


class Pseudonym(Struct):
    scheme: Scheme
    rng: Random
    identity: Identity
    enrolment: Work
    # The nanoseconds, and the messages, after either of which the certificate is due again.
    interval: tuple[float, float]
    # The first certificate interval is shorter by this share. Without that, stations that enrol
    # together would always send their certificates together.
    head_start: float = 0
    spacing: int = 1  # on a busy channel, one message in this many has the certificate at most
    # Its first few messages are exempt from that, as every neighbour then lacks the certificate.
    exempt_messages: int = 0
    heeds_load: bool = False  # `name_signer` must be told whether the channel is busy
    certificate_wanted: bool = True
    _certificate_sent_ns: int = 0
    _messages_since: int = 0
    splitter: Splitter | None = None
    _parts: list[CertificatePart] | None = None  # cut for its first message
    _next_part: int = 0
    _parts_owed: int = 0  # that go in successive messages
    _share_due_ns: int = 0
    _quiet_from_ns: int = 0

    def name_signer(self, request: SignRequest, is_busy: bool = False) -> None:
        """Add the certificate to `request`, or its next part or share, if that is due."""
        self._messages_since += 1
        self.exempt_messages -= 1
        is_too_soon = is_busy and self._messages_since < self.spacing and self.exempt_messages < 0
        elapsed_ns, messages = request.clock_ns - self._certificate_sent_ns, self._messages_since
        if self.head_start:
            left = 1 - self.head_start
            elapsed_ns, messages = int(elapsed_ns / left), int(messages / left)
        is_due = elapsed_ns >= self.interval[0] or messages >= self.interval[1]
        is_first = self._parts is None
        if self._parts is None:
            certificate = self.identity.certificate
            self._parts = self.splitter.cut(certificate, request) if self.splitter else []
        parts, is_wanted = self._parts, self.certificate_wanted
        is_amid_parts = self._parts_owed and not parts[0].needed
        if starts := (is_wanted or is_due) and not (is_too_soon or is_amid_parts):
            if not is_wanted:
                self.head_start = 0
            self.certificate_wanted = False
            self._certificate_sent_ns, self._messages_since = request.clock_ns, 0
        if not parts:
            request.with_certificate = starts
            return
        request.with_ticket = starts and self.identity.certificate.legacy_bytes > 0
        if needed := parts[0].needed:
            # On a busy road somebody always wants them, so there they keep to their interval.
            if is_busy:
                self._quiet_from_ns = request.clock_ns + _LULL_NS
            if is_first or (starts and is_wanted and request.clock_ns >= self._quiet_from_ns):
                self._parts_owed = needed
            if self._is_share_due(request.clock_ns, needed, is_first):
                self._parts_owed = max(self._parts_owed, 1)
        elif starts:
            self._parts_owed = len(parts)
        if self._parts_owed:
            request.part = parts[self._next_part]
            self._next_part = (self._next_part + 1) % len(parts)
            self._parts_owed -= 1

    def _is_share_due(self, clock_ns: int, needed: int, is_first: bool) -> bool:
        whole_ns = NS_PER_S if self.interval[0] == math.inf else self.interval[0]
        interval_ns = int(_INTERVALS_FOR_SHARES * whole_ns / needed)
        if (users_s := self.scheme.settings.share_interval) is not None:
            interval_ns = to_ns(users_s)
        if is_first:
            self._share_due_ns = clock_ns + int(self.head_start * interval_ns)
        # A clock that is set back must not stop them.
        self._share_due_ns = min(self._share_due_ns, clock_ns + interval_ns)
        if clock_ns < self._share_due_ns:
            return False
        # It keeps the mean interval, whatever the messages' own, and saves up one share at most.
        self._share_due_ns = max(self._share_due_ns + interval_ns, clock_ns)
        return True


class Pseudonyms:
    def __init__(
        self,
        scheme: Scheme,
        rng: Random,
        timers: Random | None = None,
        splitters: Mapping[int, Splitter] | None = None,
    ) -> None:
        self._splitters = splitters or {}  # by the code of each scheme whose certificates are cut
        self.scheme = scheme
        self._rng, self._timers = rng, timers
        self.by_scheme: dict[int, Pseudonym] = {}
        self._interval_s = scheme.settings.pseudonym_interval
        self._change_at_ns: int | None = None
        self.rules = scheme.settings  # for sending certificates; a class may have its own

    def current(self, clock_ns: int) -> Pseudonym:
        """Enrols if need be. That is free, as pseudonyms are provisioned ahead of time."""
        if self._interval_s is not None:
            if self._change_at_ns is None:  # vehicles that start together must not change together
                self._change_at_ns = clock_ns + to_ns(self._rng.uniform(0, self._interval_s))
            elif clock_ns >= self._change_at_ns:
                self.by_scheme.clear()
                self._change_at_ns = clock_ns + to_ns(self._interval_s)
        scheme = self.scheme
        if pseudonym := self.by_scheme.get(scheme.code):
            expires_ns = pseudonym.identity.expires_ns
            if expires_ns is None or clock_ns < expires_ns:
                return pseudonym
        enrolled = scheme.meter.measure(scheme.enrol, clock_ns, self._rng)
        head_start = self._timers.random() if self._timers else 0
        interval = (scheme.certificate_interval_s * NS_PER_S, scheme.certificate_interval_messages)
        if (users_s := self.rules.certificate_interval) is not None:
            interval = (users_s * NS_PER_S, math.inf)
        spacing = self.rules.certificate_spacing or scheme.certificate_spacing
        exempt = 3 + int(head_start * spacing)  # it varies, or the whole fleet would keep in step
        pseudonym = Pseudonym(scheme, self._rng, *enrolled, interval, head_start, spacing, exempt)
        pseudonym.heeds_load = spacing > 1 or scheme.delivery == "shares"
        pseudonym.splitter = self._splitters.get(scheme.code)
        self.by_scheme[scheme.code] = pseudonym
        return pseudonym
