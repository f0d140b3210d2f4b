"""What a capture's messages would weigh under each scheme, by encoding them again."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from pqv2x import its
from pqv2x.capture.reading import Capture
from pqv2x.crypto import Meter
from pqv2x.security.clock import CLOCK_START_NS
from pqv2x.security.message import MessageType, SignRequest, join
from pqv2x.security.pki.pseudonyms import Pseudonyms
from pqv2x.security.scheme_set import SchemeSet, measuring_encoding
from pqv2x.security.sizes import payload_of
from pqv2x.security.tesla import KEY_FRAMES, Timetable
from pqv2x.security.tesla.sender import KEY_FRAME
from pqv2x.settings.stations import SecuritySettings

MAX_MESSAGES = 2000
_MAX_SENDERS = 50  # `tesla` must make a hash chain for each, which is slow
_MAX_MESSAGE_BYTES = 60_000
_USUAL_INTERVAL_US = 100_000
_MESSAGE = MessageType("any", service="awareness")
_FALCON, _ML_DSA = "Falcon-512", "ML-DSA-44"
_CASES = (
    ("ecdsa", None),
    ("partially-hybrid", None),
    ("zks-bound", None),
    ("tesla", None),
    ("anchor", None),
    ("anchor-hybrid", None),
    ("zks", None),
    ("pqc", _FALCON),
    ("pqc", _ML_DSA),
    ("hybrid", _FALCON),
    ("hybrid", _ML_DSA),
)


class Heard(NamedTuple):
    after_ns: int
    message_bytes: int
    packet_bytes: int
    with_certificate: bool | None  # None if it was unsigned


class Weight(NamedTuple):
    encoding: str
    scheme: str
    signature: str | None
    messages: int
    mean_bytes: float
    """Of a message, with all its fragments and key frames."""
    times_captured: float
    split_share: float


def weights(path: Path) -> Iterator[Weight]:
    for encoding, by_sender in _sample(path).items():
        senders = list(by_sender.values())
        captured = [heard.packet_bytes for messages in senders for heard in messages]
        count = len(captured)
        for scheme, signature in _CASES:
            settings = SecuritySettings.model_validate(
                {"scheme": scheme, "signature": signature or _FALCON, "encoding": encoding}
            )
            sent = list(_encode(settings, senders))
            total, split = (sum(column) for column in zip(*sent, strict=True))
            ratio = total / sum(captured)
            yield Weight(encoding, scheme, signature, count, total / count, ratio, split / count)


def _sample(path: Path) -> dict[str, dict[str, list[Heard]]]:
    """The first messages of the first senders, by encoding and sender."""
    sample: dict[str, dict[str, list[Heard]]] = {}
    count = 0
    for message in Capture(path):
        if not message.packet.message or message.payload_bytes > _MAX_MESSAGE_BYTES:
            continue
        senders = sample.setdefault("wave" if message.ethertype == its.WSMP else "etsi", {})
        if message.sender in senders or len(senders) < _MAX_SENDERS:
            after_ns = 1000 * (message.interval_us or _USUAL_INTERVAL_US)
            certified = message.with_certificate if message.security_version else None
            heard = Heard(after_ns, message.payload_bytes, message.packet_bytes, certified)
            senders.setdefault(message.sender, []).append(heard)
            if (count := count + 1) == MAX_MESSAGES:
                break
    return sample


def _encode(
    settings: SecuritySettings, senders: Sequence[list[Heard]]
) -> Iterator[tuple[int, bool]]:
    """Each message's bytes, and whether it is split. The cryptography is modelled."""
    encoding = measuring_encoding(settings)
    scheme = SchemeSet(settings, 1, Meter(modelled=True), encoding=encoding).all[0]
    (key_frame_bytes,) = encoding.fragmenter.packet_sizes(KEY_FRAME.size, secured=False)
    sends_key_frames = KEY_FRAMES in getattr(scheme, "control_types", ())
    rng = Random(0)
    for messages in senders:
        pseudonyms, clock_ns, since = Pseudonyms(scheme, rng), CLOCK_START_NS, 0
        for heard in messages:
            clock_ns, since = clock_ns + heard.after_ns, since + 1
            pseudonym = pseudonyms.current(clock_ns)
            request = SignRequest(_MESSAGE, payload_of(heard.message_bytes), clock_ns)
            if heard.with_certificate is None:
                pseudonym.name_signer(request)
            elif (
                heard.with_certificate
                or not pseudonym.interval[0]
                or since >= pseudonym.interval[1]
            ):
                request.with_certificate, since = True, 0
            data = join(encoding.secure(scheme, pseudonym.identity, request, rng))
            packets = encoding.fragmenter.packets(0, data, True, None).packets
            size = sum(map(len, packets))
            if sends_key_frames and heard.after_ns > Timetable.key_frame_after_ns:
                size += key_frame_bytes
            yield size, len(packets) > 1
