"""One station's sending side: its pseudonyms, and when it sends a certificate or only a digest."""

from dataclasses import dataclass, field
from random import Random

from pqv2x.security import wire
from pqv2x.security.scheme import Draft, Identity, Scheme
from pqv2x.security.wire import Part, Pieces, Purpose, SignerForm
from pqv2x.units import to_ns

# Room kept for the trailer beside a part of a certificate, and the least that a part carries.
_TRAILER_ROOM_BYTES = 64
_MIN_PART_BYTES = 256
# An enum's members are slow to look up.
_UNNAMED, _BY_DIGEST, _CERTIFICATE = SignerForm.NONE, SignerForm.DIGEST, Purpose.CERTIFICATE


@dataclass(slots=True)
class _Pseudonym:
    identity: Identity
    certificate_sent_ns: int = 0
    messages_since: int = 0
    certificate_wanted: bool = True
    unsent_parts: list[Part] = field(default_factory=list)


class Signer:
    def __init__(self, scheme: Scheme, rng: Random) -> None:
        self.scheme = scheme
        self._rng = rng
        self._pseudonyms: dict[str, _Pseudonym] = {}
        self._change_interval_s = scheme.settings.pseudonym_interval
        self._change_at_ns: int | None = None

    @property
    def is_enrolled(self) -> bool:
        return self.scheme.name in self._pseudonyms

    @property
    def identity(self) -> Identity:
        return self._pseudonyms[self.scheme.name].identity

    def renew(self, clock_ns: int) -> bool:
        """Enrol if the scheme in use has no live pseudonym, and say so."""
        if (interval_s := self._change_interval_s) is not None:
            if self._change_at_ns is None:
                # Vehicles that start together must not all change together.
                self._change_at_ns = clock_ns + to_ns(self._rng.uniform(0, interval_s))
            elif clock_ns >= self._change_at_ns:
                self._change_at_ns = clock_ns + to_ns(interval_s)
                self._pseudonyms.clear()
        if pseudonym := self._pseudonyms.get(self.scheme.name):
            expires_ns = pseudonym.identity.expires_ns
            if expires_ns is None or clock_ns < expires_ns:
                return False
        self._pseudonyms[self.scheme.name] = _Pseudonym(self.scheme.enrol(clock_ns, self._rng))
        return True

    def want_certificate(self) -> None:
        """Send the certificate with the next message."""
        for pseudonym in self._pseudonyms.values():
            pseudonym.certificate_wanted = True

    def protect(self, body: Pieces, clock_ns: int, with_certificate: bool = False) -> Pieces:
        """The whole message. With `with_certificate`, it can be checked with no other."""
        pseudonym = self._pseudonyms[self.scheme.name]
        if not self.scheme.uses_certificates:
            form, signer = _UNNAMED, b""
        elif with_certificate:
            form, signer = SignerForm.CERTIFICATE, pseudonym.identity.certificate.encoded
        else:
            form, signer = self._next_signer(pseudonym, body, clock_ns)
        return secure(self.scheme, pseudonym.identity, body, form, signer, clock_ns, self._rng)

    def protect_short(self, alert: bytes, clock_ns: int) -> Pieces:
        """The first paper's alert, which is its own header."""
        trailer = self.scheme.sign(self.identity, Draft(alert, alert, clock_ns, self._rng))
        return [(Purpose.PAYLOAD, alert), *trailer]

    def _next_signer(
        self, pseudonym: _Pseudonym, body: Pieces, clock_ns: int
    ) -> tuple[SignerForm, bytes]:
        certificate = pseudonym.identity.certificate
        pseudonym.messages_since += 1
        elapsed_ns = clock_ns - pseudonym.certificate_sent_ns
        if not pseudonym.unsent_parts and (
            pseudonym.certificate_wanted
            or self.scheme.certificate_due(elapsed_ns, pseudonym.messages_since)
        ):
            pseudonym.certificate_wanted = False
            pseudonym.certificate_sent_ns, pseudonym.messages_since = clock_ns, 0
            pseudonym.unsent_parts = self._split(certificate.encoded, body)
            if not pseudonym.unsent_parts:
                return SignerForm.CERTIFICATE, certificate.encoded
        if pseudonym.unsent_parts:
            part = pseudonym.unsent_parts.pop(0)
            return SignerForm.PART, wire.part_signer(certificate.digest, part)
        return _BY_DIGEST, certificate.digest

    def _split(self, certificate: bytes, body: Pieces) -> list[Part]:
        """The certificate in parts, or none if it goes whole."""
        if not self.scheme.splits_certificates:
            return []
        used = wire.HEADER_BYTES + len(wire.join(body)) + _TRAILER_ROOM_BYTES
        room = self.scheme.settings.fragment_bytes - used
        if len(certificate) <= room:
            return []
        size = max(room - wire.PART_OVERHEAD_BYTES, _MIN_PART_BYTES)
        starts = range(0, len(certificate), size)
        return [Part(n, len(starts), certificate[at : at + size]) for n, at in enumerate(starts)]


def secure(
    scheme: Scheme,
    identity: Identity,
    body: Pieces,
    form: SignerForm,
    signer: bytes,
    clock_ns: int,
    rng: Random,
) -> Pieces:
    data = wire.join(body)
    header = wire.header(scheme.code, form, len(data), clock_ns)
    payload = header + data
    trailer = scheme.sign(identity, Draft(payload, payload + signer, clock_ns, rng))
    # The header counts as part of whatever the body begins with.
    return [(body[0][0], header), *body, (_CERTIFICATE, signer), *trailer]
