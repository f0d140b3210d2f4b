"""What a scheme is: the one class to write for a new way of authenticating messages.

A scheme makes and checks fields, and never knows the encoding that carries them. It does all its
cryptography through `self.meter`, so that the time is charged. Digests, certificate requests,
caching, freshness and replay are handled for it.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Protocol

import numpy as np
from msgspec import Struct

from pqv2x.crypto import Key, Meter
from pqv2x.device.cpus import Flags
from pqv2x.errors import RunError
from pqv2x.plugins import FLAG, WHOLE_NUMBER, Returns, check_returns, options_of
from pqv2x.seam import Integers, Stations
from pqv2x.security.claim import Assumption, Claim, Guarantee, MotionBound
from pqv2x.security.message import Message, MessageType, Motion, Pieces, Scope, is_pieces
from pqv2x.security.pki.certificate import Authority, Certificate, SecurityProfile
from pqv2x.settings.stations import CertificateDelivery, SecuritySettings

if TYPE_CHECKING:
    from pqv2x.security.host import SchemeHost


class Label(NamedTuple):
    """A scheme's security in words, for readers. Programs read its `Claim`."""

    short: str
    detail: str


@dataclass(slots=True)
class Identity:
    """One pseudonym of one station."""

    certificate: Certificate
    keys: dict[str, Key]
    # The scheme's own, for anything that is not a key pair. No attacker is given it.
    state: Any = None
    expires_ns: int | None = None


class Draft(Struct, gc=False):
    """A message about to be signed."""

    payload: bytes
    head: bytes  # the payload, and whatever else the encoding wants signed
    clock_ns: int
    rng: Random
    with_certificate: bool = False  # or with a part or share, which may complete it somewhere
    alert: bool = False
    # For a scheme that `reads_motion`: what receivers will find in `Reception.motion`.
    motion: Motion | None = None


class Scheme(ABC):
    name: ClassVar[str]
    label: ClassVar[Label]
    # A PQC receiver that accepts a message has proof against a quantum attacker.
    quantum_safe: ClassVar[bool] = False
    # Its certificates hold against a quantum attacker, though its messages may not.
    quantum_safe_certificates: ClassVar[bool] = False
    # A PQC receiver accepts nothing from a classical attacker.
    authenticates: ClassVar[bool] = True
    # Nothing that it sends joins two pseudonyms of one station.
    unlinkable: ClassVar[bool] = True
    # `security.signature` must name a post-quantum algorithm.
    needs_pq_signature: ClassVar[bool] = False
    # Its post-quantum CA's algorithm, unless the user names one. None is `security.signature`.
    default_ca_signature: ClassVar[str | None] = "Falcon-padded-512"
    # Which of `signature`, `ca_signature` and `clock_bound` change its results. It is not
    # inherited: a class that does not say so itself is taken to use them all.
    uses_settings: ClassVar[Collection[str]]
    uses_certificates: ClassVar[bool] = True
    # Unless the user sets an interval, the certificate goes after this long or this many messages.
    certificate_interval_s: ClassVar[float] = 1.0
    certificate_interval_messages: ClassVar[float] = math.inf
    # On a busy channel, at most one message in this many has the certificate, whoever wants it.
    certificate_spacing: ClassVar[int] = 1
    # Its certificates go in `parts` by default, if they are too large for a frame.
    splits_certificates: ClassVar[bool] = False
    # Receivers accept whatever they can read, even a stale message or a repeat.
    checks_nothing: ClassVar[bool] = False
    # Drafts and receptions of CAMs and BSMs give it the motion that the message claims.
    reads_motion: ClassVar[bool] = False

    # Set it in `set_up` to have standard certificates and signatures made for the scheme.
    security_profile: SecurityProfile | None = None
    # Its authority, in the run's encoding. It is there once `set_up` has returned.
    pki: Authority

    def __init__(self, settings: SecuritySettings, meter: Meter, code: int, rng: Random) -> None:
        self.ca_signature = self.ca_signature_under(settings)
        self.settings = settings.model_copy(update={"ca_signature": self.ca_signature})
        self.delivery = self.delivery_under(settings)
        self.meter = meter
        self.code = code
        # Its own settings, if it declares any with `with_settings`.
        self.options = options_of(type(self), self.name, meter.plugin_values)
        check_returns(self, f"scheme {self.name}", _RETURNS)
        self.authority = self.set_up(rng)
        profile = self.security_profile
        if profile and profile.algorithm and profile.algorithm.varies_in_length:
            check_returns(self, f"scheme {self.name}", {"sign": _NO_TRAILER})

    @abstractmethod
    def set_up(self, rng: Random) -> dict[str, Key]:
        """Choose algorithms, and return the certificate authority's keys."""

    # A scheme writes the next four itself, unless the defaults for its `security_profile` will do.

    def issue(self, fields: bytes, rng: Random) -> tuple[dict[str, Key], bytes]:
        """A station's new keys, and what follows `fields` in its certificate."""
        if not (algorithm := self.security_profile and self.security_profile.algorithm):
            raise self._lacks("issue")
        key = algorithm.keygen(rng)
        return {"signing": key}, key.public

    def check_certificate(self, certificate: Certificate, pqc: bool) -> bool:
        """Whether a PQC receiver, or a legacy one, trusts it."""
        if (profile := self.security_profile) is None:
            raise self._lacks("check_certificate")
        if not pqc:
            return profile.is_classical and self.pki.verify(certificate)
        return self.pki.verify(certificate) and (
            not profile.pq_ca or self.pki.verify_pq(certificate)
        )

    def sign(self, identity: Identity, draft: Draft) -> Pieces:
        """The message's trailer."""
        if self.security_profile is None:
            raise self._lacks("sign")
        return []

    def verify(self, message: Message, certificate: Certificate, pqc: bool) -> bool:
        """Whether a PQC receiver, or a legacy one, accepts it under a trusted certificate."""
        return self.verify_signature(message, certificate)

    def use_profile(self, profile: SecurityProfile, rng: Random) -> dict[str, Key]:
        """For `set_up`: set the `security_profile`, and make the CA's keys for it."""
        self.security_profile = profile
        authorities = {"signing": profile.ca, "pq": profile.pq_ca}
        return {name: ca.keygen(rng) for name, ca in authorities.items() if ca}

    def enrol(self, clock_ns: int, rng: Random) -> Identity:
        """A new pseudonym. Override it if a certificate's content depends on the time."""
        fields = self.pki.new_fields(clock_ns, rng)
        keys, content = self.issue(fields, rng)
        if (profile := self.security_profile) and len(content) != profile.subject_bytes:
            raise RunError(
                f"The scheme {self.name}: issue must return the {profile.subject_bytes} B that its "
                f"security_profile declares, not {len(content)} B."
            )
        certificate, keys = self.pki.enrol(fields, keys, content, clock_ns, rng)
        return Identity(certificate, keys, expires_ns=certificate.end_ns)

    def verify_signature(self, message: Message, certificate: Certificate) -> bool:
        """Check the signature that the algorithm of `security_profile` put on the message."""
        if not (algorithm := self.security_profile and self.security_profile.algorithm):
            raise self._lacks("verify")
        tbs_data = message.tbs_data
        signed = message.payload if tbs_data is None else tbs_data + certificate.hash
        key = certificate.subject[: algorithm.public_key_bytes]
        return algorithm.verify(key, signed, message.signature)

    def _lacks(self, method: str) -> RunError:
        return RunError(f"The scheme {self.name} needs its own {method}, or a security_profile.")

    @classmethod
    def ca_signature_under(cls, settings: SecuritySettings) -> str:
        return settings.ca_signature or cls.default_ca_signature or settings.signature

    @classmethod
    def delivery_under(cls, settings: SecuritySettings) -> CertificateDelivery:
        return settings.certificate_delivery or cls.default_delivery(settings)

    @classmethod
    def default_delivery(cls, settings: SecuritySettings) -> CertificateDelivery:
        """How its certificates travel, unless `security.certificate_delivery` is set."""
        return "parts" if cls.splits_certificates else "whole"

    @classmethod
    def label_under(cls, options: Any) -> Label:
        """For a scheme whose own settings change what it protects against."""
        return cls.label

    @classmethod
    def security_claim(cls) -> Claim:
        """What its class attributes promise, in the one form that the rest of pqv2x reads."""
        stateful = cls if issubclass(cls, StatefulScheme) else StatefulScheme
        if cls.quantum_safe:
            quantum = Guarantee.ACCEPTED
        elif stateful.confirms_late:
            quantum = Guarantee.CONFIRMED
        else:
            quantum = Guarantee.CERTIFICATES if cls.quantum_safe_certificates else Guarantee.NOTHING
        authenticates = cls.authenticates or quantum is not Guarantee.NOTHING
        return Claim(
            Guarantee.ACCEPTED if authenticates else Guarantee.NOTHING,
            quantum,
            frozenset([Assumption.CLOCK_BOUND] if stateful.assumes_clock_bound else []),
            stateful.motion_bound,
            stateful.uses_steady_clock,
            cls.unlinkable and cls.uses_certificates,
        )


class Confirm(Protocol):
    def __call__(self, stations: Stations, times_ns: Integers, scope: Scope = ..., /) -> None:
        """These receivers have post-quantum proof of the message, or of its motion, from then."""


class Reception(Struct):
    """One message at some of its PQC receivers. Legacy receivers run `verify` alone."""

    message: Message
    certificate: Certificate
    receivers: Stations
    type: MessageType
    # For a scheme that `reads_motion`: what a CAM or BSM claims, which may be false.
    motion: Motion | None = None
    # Set it in `verify_at` to tell the trace why some of them reject the message.
    reason: str = ""
    # Set it in `verify_at` if nothing has authenticated the message yet. Its receivers then only
    # hold it, and it counts as accepted when it is confirmed.
    pending: bool = False


class StatefulScheme(Scheme):
    """A scheme whose receivers remember, that sends control messages, or that confirms late.

    One object serves the whole fleet, so it keeps its state by receiver and certificate.
    """

    # Post-quantum proof comes after acceptance, through `after_accept`'s `confirm`.
    confirms_late: ClassVar[bool] = False
    # Only a confirmed message makes its copies duplicates, so a false one cannot mask a true one.
    filters_on_confirmation: ClassVar[bool] = False
    # Its confirmations hold only while two clocks differ by at most `security.clock_bound`.
    assumes_clock_bound: ClassVar[bool] = False
    # Its stations' clocks never step: GNSS only slews them. While GNSS time is further off than
    # `security.clock_bound`, a station keeps its own time and sends only alerts.
    uses_steady_clock: ClassVar[bool] = False
    # How false a motion that it confirms with `Scope.MOTION` can be. By default, not at all.
    motion_bound: ClassVar[MotionBound] = MotionBound()
    # An alert is confirmed as it is accepted, so a protocol of alerts alone can use the scheme.
    confirms_alerts_at_once: ClassVar[bool] = False
    # False promises that no reception leads to a timer or a message, which makes runs faster.
    reacts_to_receptions: ClassVar[bool] = True
    # The types that it sends with `host.send_unsecured`, and hears in `hear_control`.
    control_types: ClassVar[tuple[MessageType, ...]] = ()

    # Only a run has a host. Signing and enrolling must do without, as sizes are measured so too.
    host: "SchemeHost"

    def station_joined(self, station: int) -> None:
        """An honest station that has post-quantum code appeared."""

    def station_left(self, station: int) -> None:
        """Such a station went."""

    def wait_for_slot_ns(self, identity: Identity, type: MessageType, clock_ns: int) -> int:
        """How long a periodic message that is due must wait before it is made. 0 is not at all."""
        return 0

    @classmethod
    def has_slots(cls) -> bool:
        return cls.wait_for_slot_ns is not StatefulScheme.wait_for_slot_ns

    def echo_after_ns(self, identity: Identity, type: MessageType, clock_ns: int) -> int | None:
        """When to send an alert's body once more, secured as an ordinary message. None is never."""
        return None

    def after_send(self, station: int, identity: Identity) -> None:
        """The station has sent a message under this pseudonym."""

    def verify_at(self, reception: Reception) -> Flags | list[bool]:
        """Which of the receivers accept a message that passed `verify`.

        Some may yet lack the certificate or the time, so change state in `after_accept`.
        """
        return True

    def after_accept(self, reception: Reception, done_ns: Integers, confirm: Confirm) -> None:
        """These receivers accept the message, each at its `done_ns`."""

    def hear_control(self, type: MessageType, data: bytes, receivers: Stations) -> None:
        """PQC stations received bytes of one of `control_types`, which anyone may have sent."""

    def forget_silent(self, since_ns: int) -> None:
        """Drop what is kept on senders that have not been heard since then."""

    def forget_at(self, digest: bytes, receivers: Stations) -> None:
        """These receivers have forgotten the certificate, which others still hear."""

    def forge_from(
        self, heard: Message, victim: Identity, stolen: Identity, draft: Draft
    ) -> Pieces:
        """The best trailer that an attacker can make from the secrets that `heard` disclosed."""
        return self.sign(stolen, draft)

    def falsify(self, heard: Message, victim: Identity, stolen: Identity, draft: Draft) -> Pieces:
        """A trailer with which an attacker would waste receivers' time, or spoil their state."""
        return self.sign(stolen, draft)

    def false_control(
        self, victim: Identity, clock_ns: int, rng: Random
    ) -> tuple[MessageType, Pieces] | None:
        """A control message with the same aim, made from what is public of `victim`."""
        return None


def _is_keys(value: object, *_: object) -> bool:
    return isinstance(value, dict) and all(isinstance(key, Key) for key in value.values())


def _is_issued(value: Any, *_: object) -> bool:
    return _is_pair(value) and _is_keys(value[0]) and isinstance(value[1], bytes)


def _is_control(value: Any, *_: object) -> bool:
    if value is None:
        return True
    return _is_pair(value) and isinstance(value[0], MessageType) and is_pieces(value[1])


def _is_pair(value: object) -> bool:
    return isinstance(value, tuple | list) and len(value) == 2


def _is_flags(value: object, reception: Reception) -> bool:
    if isinstance(value, list | tuple | np.ndarray):
        return len(value) == len(reception.receivers) and np.asarray(value).dtype == bool
    return FLAG.holds(value)


_PIECES = Returns("a list of (Purpose, bytes)", is_pieces)
# Receivers could not tell where a trailer ends and such a signature begins.
_NO_TRAILER = Returns("[], as its profile's signatures vary in length", lambda value, *_: not value)
_RETURNS = {
    "set_up": Returns("a dict of the CA's keys", _is_keys),
    "issue": Returns("a dict of keys, and bytes", _is_issued),
    "enrol": Returns("an Identity", lambda value, *_: isinstance(value, Identity)),
    "verify_at": Returns("True or False, or one of those for each receiver", _is_flags),
    "wait_for_slot_ns": WHOLE_NUMBER,
    "false_control": Returns("None, or a MessageType and its pieces", _is_control),
    **dict.fromkeys(("check_certificate", "verify"), FLAG),
    **dict.fromkeys(("sign", "forge_from", "falsify"), _PIECES),
}
