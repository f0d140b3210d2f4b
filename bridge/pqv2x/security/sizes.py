"""A scheme's sizes, from real keys and a really encoded message."""

from random import Random
from typing import NamedTuple

from pqv2x._native import ItsPacket
from pqv2x.crypto import Key, Meter, MeteredSignature
from pqv2x.its import Algorithm
from pqv2x.plugins import PluginValues
from pqv2x.security import registry
from pqv2x.security.clock import CLOCK_START_NS
from pqv2x.security.encodings import Encoding
from pqv2x.security.encodings.compact import HEADER_BYTES
from pqv2x.security.encodings.dot2 import ETHERTYPES
from pqv2x.security.message import MessageType, Pieces, Purpose, SignRequest, join
from pqv2x.security.scheme import Identity, Scheme
from pqv2x.security.scheme_set import measuring_encoding, scheme_types
from pqv2x.settings.fleet import Classes
from pqv2x.settings.stations import SecuritySettings

PAPERS_PAYLOAD_BYTES = 150
_SPREAD_BYTES = 12
_AWARENESS = MessageType("any", service="awareness")


class Sizes(NamedTuple):
    """Of a message that carries its certificate. The maxima count Falcon at its longest."""

    certificate_bytes: int
    message_bytes: int
    max_certificate_bytes: int
    max_message_bytes: int


class PacketSizes(NamedTuple):
    """Of the shortest CAM or BSM, or under `compact` of the papers' payload."""

    with_digest: list[int]
    with_certificate: list[int]
    """Both are the lengths of the message's packets."""
    over_limit: str
    """The limit that a message with the certificate passes."""
    ours: str
    """The parts of it that no standard has."""
    algorithms: list[str]
    """The signature algorithms that the scheme uses."""
    legacy_verifies: bool
    """Whether a receiver that knows only ECDSA can check it."""
    has_legacy_ticket: bool
    """Whether its certificate begins with a standard one, which goes whole beside any parts."""


class _PaddingMeter(Meter):
    """Models every signature, at its algorithm's maximum length."""

    def __init__(self, values: PluginValues | None = None) -> None:
        super().__init__(True, values)
        self.algorithms: list[str] = []

    def signature(self, name: str) -> MeteredSignature:
        signature = _PaddedSignature(self, name)
        self.algorithms.append(signature.name)
        return signature


class _PaddedSignature(MeteredSignature):
    def sign(self, key: Key, message: bytes, rng: Random) -> bytes:
        return super().sign(key, message, rng).ljust(self.signature_bytes, b"\0")


def payload_of(size_bytes: int) -> Pieces:
    """The body of a payload of that size, which counts a header."""
    return [(Purpose.PAYLOAD, bytes(max(size_bytes - HEADER_BYTES, 0)))]


def measure(scheme: str, signature: str, payload_bytes: int = PAPERS_PAYLOAD_BYTES) -> Sizes:
    return measure_settings(SecuritySettings(scheme=scheme, signature=signature), payload_bytes)


def measure_settings(
    settings: SecuritySettings, payload_bytes: int, values: PluginValues | None = None
) -> Sizes:
    real = _encode(settings, Meter(settings.backend == "modelled", values), payload_bytes)
    longest = _encode(settings, _PaddingMeter(values), payload_bytes)
    return Sizes(*real, *map(max, real, longest))


def most_overhead_bytes(settings: SecuritySettings, values: PluginValues, fleet: Classes) -> int:
    """The most that any scheme that a station may send adds to an empty body."""
    kinds = scheme_types(settings, fleet)
    each = (settings.model_copy(update={"scheme": kind.name}) for kind in kinds)
    return max(measure_settings(one, HEADER_BYTES, values).max_message_bytes for one in each)


def measure_packets(settings: SecuritySettings, values: PluginValues | None = None) -> PacketSizes:
    """With modelled signatures, each at its algorithm's longest, and the certificate whole."""
    rng, meter = Random(0), _PaddingMeter(values)
    encoding, scheme, identity = _enrolled(settings, meter, rng)
    payload = payload_of(0 if encoding.has_network_headers else PAPERS_PAYLOAD_BYTES)
    sent = []
    for with_certificate in (False, True):
        request = SignRequest(_AWARENESS, payload, CLOCK_START_NS, with_certificate)
        data = join(encoding.secure(scheme, identity, request, rng))
        sent.append(encoding.fragmenter.packets(0, data, True, None))
    short, long = ([len(packet) for packet in each.packets] for each in sent)
    ours = _in_no_standard(settings.encoding, data) if encoding.has_network_headers else ""
    profile = scheme.security_profile
    has_ticket = identity.certificate.legacy_bytes > 0
    is_classical = bool(profile and profile.algorithm and profile.is_classical)
    is_legacy = is_classical and (has_ticket or scheme.delivery == "whole")
    algorithms = list(dict.fromkeys(meter.algorithms))
    return PacketSizes(short, long, sent[1].over_limit, ours, algorithms, is_legacy, has_ticket)


def _in_no_standard(encoding: str, data: bytes) -> str:
    packet = ItsPacket(ETHERTYPES[encoding], data)
    is_tagged = packet.signature is not None and packet.signature[0] > Algorithm.SM2
    parts = (("algorithm tag", is_tagged), ("extension", packet.extension))
    return ", ".join(name for name, has in parts if has)


def signing_bytes(settings: SecuritySettings, values: PluginValues) -> tuple[int, int]:
    """The room to leave for the trailer, and the signature, of a message with a certificate."""
    lengths = []
    for meter in (Meter(True, values), _PaddingMeter(values)):
        rng = Random(0)
        encoding, scheme, identity = _enrolled(settings, meter, rng)
        request = SignRequest(_AWARENESS, payload_of(0), CLOCK_START_NS, with_certificate=True)
        trailer = scheme.sign(identity, encoding.draft(scheme, identity, request, rng)[0])
        algorithm = scheme.security_profile and scheme.security_profile.algorithm
        signature = algorithm.sign(identity.keys["signing"], b"", rng) if algorithm else b""
        lengths.append((len(join(trailer)), len(signature)))
    # Falcon's length varies by a few bytes, and never comes near its maximum.
    trailer_bytes, signature_bytes = (
        min(usual + _SPREAD_BYTES, longest) for usual, longest in zip(*lengths, strict=True)
    )
    return trailer_bytes, signature_bytes


def _enrolled(
    settings: SecuritySettings, meter: Meter, rng: Random
) -> tuple[Encoding, Scheme, Identity]:
    scheme = registry.scheme_type(settings.scheme)(settings, meter, 0, rng)
    encoding = measuring_encoding(settings)
    encoding.admit(scheme, rng)
    return encoding, scheme, scheme.enrol(CLOCK_START_NS, rng)


def _encode(settings: SecuritySettings, meter: Meter, payload_bytes: int) -> tuple[int, int]:
    rng = Random(0)
    encoding, scheme, identity = _enrolled(settings, meter, rng)
    request = SignRequest(
        MessageType("any"), payload_of(payload_bytes), CLOCK_START_NS, with_certificate=True
    )
    certificate = identity.certificate.encoded if scheme.uses_certificates else b""
    return len(certificate), len(join(encoding.secure(scheme, identity, request, rng)))
