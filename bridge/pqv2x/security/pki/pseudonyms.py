"""One station's pseudonyms, and when it sends a certificate or only its HashedId8."""

import math
from dataclasses import dataclass, field
from random import Random

from pqv2x.crypto import Work
from pqv2x.security.encodings import Encoding
from pqv2x.security.message import CertificatePart, SignRequest
from pqv2x.security.scheme import Identity, Scheme
from pqv2x.units import NS_PER_S, to_ns

BUSY_CBR = 0.1  # from this load on, certificates keep their spacing


@dataclass(slots=True)
class Pseudonym:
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
    certificate_wanted: bool = True
    _certificate_sent_ns: int = 0
    _messages_since: int = 0
    _unsent_parts: list[CertificatePart] = field(default_factory=list)

    def name_signer(self, request: SignRequest, encoding: Encoding, is_busy: bool = False) -> None:
        """Add the certificate to `request`, or its next part, if that is due."""
        self._messages_since += 1
        self.exempt_messages -= 1
        is_too_soon = is_busy and self._messages_since < self.spacing and self.exempt_messages < 0
        elapsed_ns, messages = request.clock_ns - self._certificate_sent_ns, self._messages_since
        if self.head_start:
            left = 1 - self.head_start
            elapsed_ns, messages = int(elapsed_ns / left), int(messages / left)
        is_due = elapsed_ns >= self.interval[0] or messages >= self.interval[1]
        parts = self._unsent_parts
        if not (parts or is_too_soon) and (self.certificate_wanted or is_due):
            if not self.certificate_wanted:
                self.head_start = 0
            self.certificate_wanted = False
            self._certificate_sent_ns, self._messages_since = request.clock_ns, 0
            if self.scheme.splits_certificates:
                limit_bytes = self.scheme.settings.fragment_bytes
                parts += encoding.split(self.identity.certificate, request.body, limit_bytes)
            request.with_certificate = not parts
        if parts:
            request.part = parts.pop(0)


class Pseudonyms:
    def __init__(self, scheme: Scheme, rng: Random, timers: Random | None = None) -> None:
        self.scheme = scheme
        self._rng, self._timers = rng, timers
        self.by_scheme: dict[int, Pseudonym] = {}
        self._interval_s = scheme.settings.pseudonym_interval
        self._change_at_ns: int | None = None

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
        if (users_s := scheme.settings.certificate_interval) is not None:
            interval = (users_s * NS_PER_S, math.inf)
        spacing = scheme.settings.certificate_spacing or scheme.certificate_spacing
        exempt = 3 + int(head_start * spacing)  # it varies, or the whole fleet would keep in step
        pseudonym = Pseudonym(scheme, self._rng, *enrolled, interval, head_start, spacing, exempt)
        self.by_scheme[scheme.code] = pseudonym
        return pseudonym
