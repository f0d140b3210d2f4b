"""Into how many parts or shares a sender cuts its certificate."""

from functools import cached_property

from pqv2x.security import sizes
from pqv2x.security.encodings import Encoding
from pqv2x.security.message import CertificatePart, SignRequest
from pqv2x.security.pki import parts
from pqv2x.security.pki.certificate import Certificate
from pqv2x.security.scheme import Scheme

_USUAL_COUNT = 4


class Splitter:
    """For a scheme whose `delivery` is `parts` or `shares`."""

    def __init__(self, scheme: Scheme, encoding: Encoding) -> None:
        self._scheme, self._encoding = scheme, encoding

    def cut(self, certificate: Certificate, request: SignRequest) -> list[CertificatePart]:
        """To go beside messages like this one. Empty if it is to go whole after all."""
        scheme, data = self._scheme, certificate.encoded
        count = scheme.settings.certificate_parts
        # A ticket may go beside any share, but only beside the part that begins with it.
        ticket_bytes = certificate.legacy_bytes if scheme.delivery == "shares" else 0
        room_bytes = self._encoding.room_for_part(
            scheme, request, *self._signing_bytes, ticket_bytes
        )
        # Where no count would fit a frame, the message is split anyway.
        if scheme.delivery == "shares":
            counts = range(_USUAL_COUNT, parts.MAX_PARTS + 1)
            fitting = (n for n in counts if parts.share_bytes(len(data), n) <= room_bytes)
            return parts.cut_shares(data, count or next(fitting, _USUAL_COUNT))
        if count is None and len(data) <= room_bytes:
            return []
        size_bytes = room_bytes - parts.HASH_BYTES
        if count or size_bytes * parts.MAX_PARTS < len(data):
            size_bytes = -(-len(data) // (count or _USUAL_COUNT))
        return parts.cut_parts(data, size_bytes)

    @cached_property
    def _signing_bytes(self) -> tuple[int, int]:
        scheme = self._scheme
        settings = scheme.settings.model_copy(update={"scheme": scheme.name})
        return sizes.signing_bytes(settings, scheme.meter.plugin_values)
