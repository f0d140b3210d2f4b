"""Schemes with no certificate authority."""

from collections.abc import Collection
from random import Random
from typing import ClassVar

from pqv2x.security import (
    Certificate,
    Draft,
    Identity,
    Key,
    Label,
    Message,
    Pieces,
    Purpose,
    Scheme,
    register_scheme,
)


@register_scheme
class Unsecured(Scheme):
    name = "none"
    label = Label("no authentication", "Receivers accept anything.")
    uses_settings: ClassVar[Collection[str]] = ()
    authenticates = False
    uses_certificates = False
    checks_nothing = True

    def set_up(self, rng: Random) -> dict[str, Key]:
        return {}

    def issue(self, fields: bytes, rng: Random) -> tuple[dict[str, Key], bytes]:
        return {}, b""

    def sign(self, identity: Identity, draft: Draft) -> Pieces:
        return []

    def verify(self, message: Message, certificate: Certificate, pqc: bool) -> bool:
        return True


@register_scheme
class Raw(Unsecured):
    """Payload | signature | public key, as in Gonçalves and Leithardt."""

    name = "raw"
    label = Label(
        "self-asserted key: authenticates nobody",
        "The message is checked under the key that it encloses, so anyone can sign one.",
    )
    uses_settings = ("signature",)
    checks_nothing = False

    def set_up(self, rng: Random) -> dict[str, Key]:
        self._algorithm = self.meter.signature(self.settings.signature)
        return {}

    def issue(self, fields: bytes, rng: Random) -> tuple[dict[str, Key], bytes]:
        return {"signing": self._algorithm.keygen(rng)}, b""

    def sign(self, identity: Identity, draft: Draft) -> Pieces:
        key = identity.keys["signing"]
        signature = self._algorithm.sign(key, draft.payload, draft.rng)
        return [(Purpose.SIGNATURE, signature), (Purpose.KEY, key.public)]

    def verify(self, message: Message, certificate: Certificate, pqc: bool) -> bool:
        split = len(message.trailer) - self._algorithm.public_key_bytes
        signature, public = message.trailer[:split], message.trailer[split:]
        return split > 0 and self._algorithm.verify(public, message.payload, signature)
