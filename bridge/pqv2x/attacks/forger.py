"""How a simulated attacker makes messages, with real bytes, against any scheme.

It runs the scheme's own code with whatever keys it has. A classical attacker has only its own. A
quantum attacker also has every key that is not quantum-safe, the authority's included.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from random import Random

from msgspec import structs

from pqv2x.attacks.gaps import states_motion
from pqv2x.attacks.kinematics import Track
from pqv2x.crypto import Key, Meter
from pqv2x.security.encodings import Encoding
from pqv2x.security.message import (
    Arrival,
    CertificatePart,
    Message,
    MessageType,
    Motion,
    Pieces,
    Purpose,
    SignRequest,
)
from pqv2x.security.pki.parts import HASH_BYTES
from pqv2x.security.scheme import Draft, Identity, Scheme, StatefulScheme
from pqv2x.security.scheme_set import SchemeSet

_FALSE_PART_BYTES = 256


def pseudonym_of(encoding: Encoding, message: Message) -> bytes | None:
    """The digest of its signer's certificate, if it names one."""
    if message.certificate is None:
        return message.digest
    return encoding.read_certificate(message.certificate).digest


def track_of(encoding: Encoding, arrival: Arrival, message: Message) -> Track | None:
    """What a CAM or BSM states, in a run whose CAMs state a motion."""
    is_cam = arrival.sent.type.service == "awareness"
    motion = encoding.claimed_motion(arrival.data) if is_cam else None
    return Track.of(motion, message.made_ns) if motion else None


@dataclass(frozen=True)
class Posing:
    """Each way to send one false body under the certificate of a message that was heard.

    Of `victim`, only what is public is used. `stolen` has the attacker's own state and keys.
    """

    scheme: Scheme
    encoding: Encoding
    heard: Message
    victim: Identity
    stolen: Identity
    request: SignRequest
    rng: Random

    def claiming(self, motion: Motion) -> "Posing":
        """The same ways, for a CAM or BSM that states this motion and not the attacker's own."""
        return replace(self, request=structs.replace(self.request, false_motion=motion))

    def with_digest(self) -> "Posing":
        """The same ways, without the certificate."""
        return replace(self, request=structs.replace(self.request, with_certificate=False))

    def signed(self) -> Pieces:
        return self.encoding.secure(self.scheme, self.stolen, self.request, self.rng)

    def with_heard_trailer(self) -> Pieces:
        trailer, signature = self.heard.trailer + self.heard.signature, None
        if (profile := self.scheme.security_profile) and profile.algorithm:
            # It may have been heard under another of the run's schemes, and so be too short.
            trailer = trailer.rjust(-profile.signature_at, b"\0")
            trailer, signature = trailer[: profile.signature_at], trailer[profile.signature_at :]
        return self._with_trailer(lambda _: [(Purpose.SIGNATURE, trailer)], signature)

    def with_heard_fields(self) -> Pieces:
        """The heard trailer, under a new signature if the scheme's profile has one."""
        return self._with_trailer(lambda _: [(Purpose.SIGNATURE, self.heard.trailer)])

    def with_disclosed(self) -> Pieces:
        """A forgery made with the secrets that the heard message disclosed."""
        if not isinstance(scheme := self.scheme, StatefulScheme):
            return self.signed()
        return self._with_trailer(partial(scheme.forge_from, self.heard, self.victim, self.stolen))

    def with_false_fields(self) -> Pieces:
        if not isinstance(scheme := self.scheme, StatefulScheme):
            return self.signed()
        return self._with_trailer(partial(scheme.falsify, self.heard, self.victim, self.stolen))

    def with_false_certificate(self) -> Pieces:
        """A message under the victim's certificate, with one bit of its last signature flipped."""
        if not (self.scheme.uses_certificates and self.victim.certificate.subject):
            return self.signed()
        encoded = self.victim.certificate.encoded
        false = self.encoding.read_certificate(encoded[:-1] + bytes([encoded[-1] ^ 1]))
        return replace(self, stolen=replace(self.stolen, certificate=false)).signed()

    def with_false_part(self) -> Pieces:
        """A part or share that claims to be of the victim's certificate.

        One like the heard part keeps its hashes, and so leads on to the true parts.
        """
        rng, part = self.rng, self.heard.part
        if part:
            at = rng.randrange(max(len(part.data) - HASH_BYTES, 1))
            part = part._replace(data=part.data[:at] + rng.randbytes(1) + part.data[at + 1 :])
        else:
            made_up = CertificatePart(rng.randrange(3), 2, rng.randbytes(_FALSE_PART_BYTES))
            part = None if self.encoding.has_network_headers else made_up
        request = structs.replace(self.request, with_certificate=False, part=part)
        return replace(self, request=request).signed()

    def false_control(self) -> tuple[MessageType, Pieces] | None:
        if not isinstance(self.scheme, StatefulScheme):
            return None
        return self.scheme.false_control(self.victim, self.request.clock_ns, self.rng)

    def _with_trailer(
        self, make: Callable[[Draft], Pieces], signature: bytes | None = None
    ) -> Pieces:
        draft, finish = self.encoding.draft(self.scheme, self.stolen, self.request, self.rng)
        # Sign first and drop the result, so that the attacker's chain and random stream advance.
        finish(self.scheme.sign(self.stolen, draft), None)
        return finish(make(draft), signature)


class Forger:
    def __init__(
        self, honest: SchemeSet, seed: int, rng: Random, quantum: bool, station: int = 0
    ) -> None:
        self._station = station
        self._rng = rng
        self._quantum = quantum
        self._honest = honest
        meter = Meter(honest.meter.modelled, honest.meter.plugin_values)
        self._own = SchemeSet(honest.settings, seed, meter, "attacker", fleet=honest.fleet)
        for own, real in zip(self._own.all, honest.all, strict=True):
            own.authority = self._with_broken(own.authority, real.authority)
            # It issues in the real authority's name, which is public, with the keys that it has.
            own.pki = replace(real.pki, profile=own.security_profile, keys=own.authority)
        self._identities: dict[Scheme, Identity] = {}  # by issuer
        self._encoding = honest.encoding
        self.parse = honest.encoding.parse
        self.pseudonym = partial(pseudonym_of, honest.encoding)

    def track(self, arrival: Arrival) -> Track | None:
        """The date and motion that a CAM or BSM states."""
        is_readable = arrival.sent.type.secured and states_motion(self._honest)
        message = self.parse(arrival.data) if is_readable else None
        return track_of(self._encoding, arrival, message) if message else None

    def minted(
        self, type: MessageType, body: Pieces, clock_ns: int, scheme_code: int = 0
    ) -> Pieces:
        """A message under a certificate of the attacker's own making."""
        scheme = self._own.all[scheme_code]
        identity, request = self._issued_by(scheme, clock_ns), self._request(type, body, clock_ns)
        return self._encoding.secure(scheme, identity, request, self._rng)

    def enrolled(self, type: MessageType, body: Pieces, clock_ns: int) -> Pieces:
        """A message under a certificate that the real authority issued to the attacker."""
        identity, request = self._enrolled(clock_ns), self._request(type, body, clock_ns)
        return self._encoding.secure(self._own.all[0], identity, request, self._rng)

    def wait_for_slot_ns(self, type: MessageType, clock_ns: int) -> int:
        """An insider keeps to its scheme's slots, as honest stations do.

        Otherwise receivers might drop its messages as late, and the scheme would get the credit.
        """
        scheme = self._honest.all[0]
        if not isinstance(scheme, StatefulScheme) or not scheme.has_slots():
            return 0
        return scheme.wait_for_slot_ns(self._enrolled(clock_ns), type, clock_ns)

    def posing(
        self,
        heard: bytes,
        victim: Identity,
        type: MessageType,
        body: Pieces,
        clock_ns: int,
        enrolled: bool = False,
    ) -> Posing | None:
        """Ways to pose as `victim`, with self-made keys or, if `enrolled`, truly issued ones."""
        if (message := self.parse(heard)) is None:
            return None
        code = message.scheme_code
        if message.psid is not None:  # in IEEE 1609.2, only the certificate names the scheme
            code = victim.certificate.scheme_code or 0
            message = self._encoding.under(self._honest.all[code], message)
        if type.service == "awareness" and self._own.all[code].reads_motion:
            message = structs.replace(message, motion=self._encoding.claimed_motion(heard))
        own = self._issued_by((self._honest if enrolled else self._own).all[code], clock_ns)
        keys = self._with_broken(own.keys, victim.keys)
        stolen = replace(own, certificate=victim.certificate, keys=keys)
        scheme, request = self._own.all[code], self._request(type, body, clock_ns)
        return Posing(scheme, self._encoding, message, victim, stolen, request, self._rng)

    def attempts(
        self, heard: bytes, victim: Identity, type: MessageType, body: Pieces, clock_ns: int
    ) -> list[Callable[[], Pieces]]:
        """Each way to pass `body` off, given an honest message and its sender."""
        if (posing := self.posing(heard, victim, type, body, clock_ns)) is None:
            return [partial(self.minted, type, body, clock_ns)]
        minted = partial(self.minted, type, body, clock_ns, posing.scheme.code)
        ways: list[Callable[[], Pieces]] = [posing.signed, minted, posing.with_heard_trailer]
        return [*ways, posing.with_disclosed] if isinstance(posing.scheme, StatefulScheme) else ways

    def noise(self, heard: bytes, clock_ns: int) -> Pieces | None:
        """A heard message with a new date: its signature is well-formed, and costs a full check."""
        return self._encoding.redated(heard, clock_ns)

    def _enrolled(self, clock_ns: int) -> Identity:
        if registrar := self._honest.registrar:
            return registrar.identity(self._station, clock_ns)
        return self._issued_by(self._honest.all[0], clock_ns)

    def _issued_by(self, issuer: Scheme, clock_ns: int) -> Identity:
        identity = self._identities.get(issuer)
        if identity is None or (identity.expires_ns and clock_ns >= identity.expires_ns):
            identity, _ = issuer.meter.measure(issuer.enrol, clock_ns, self._rng)
            self._identities[issuer] = identity
        return identity

    def _with_broken(self, own: dict[str, Key], real: dict[str, Key]) -> dict[str, Key]:
        broken = {name: key for name, key in real.items() if self._quantum and not key.quantum_safe}
        return own | broken

    def _request(self, type: MessageType, body: Pieces, clock_ns: int) -> SignRequest:
        return SignRequest(type, body, clock_ns, with_certificate=True, station=self._station)
