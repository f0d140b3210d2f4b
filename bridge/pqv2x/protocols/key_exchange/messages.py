"""The bytes of a key exchange, type 1 | sender 4 | peer 4 | body, and how they are sent."""

import struct
from collections.abc import Callable
from enum import IntEnum
from functools import partial
from random import Random
from typing import NamedTuple

import numpy as np

from pqv2x.crypto import Meter, Work, symmetric
from pqv2x.protocols import Host, Journey, MessageType
from pqv2x.security import NEVER, Pieces, Purpose

HELLO = MessageType("kem-hello", secured=False, auxiliary=True)
GROUP_KEY = MessageType("group-key", secured=False)
SEALED_ALERT = MessageType("sealed-alert", secured=False, alert=True)

EVERYONE = 0xFFFF_FFFF
_FRAMING = struct.Struct(">BII")
FRAMING_BYTES = _FRAMING.size
_SCHEDULE = struct.Struct(">IHH")  # a slot's length in microseconds, then the two lists' lengths
_STATION_BYTES = 4


class Type(IntEnum):
    HELLO = 1
    OFFER = 2
    REPLY = 3
    SEALED = 4


class Frame(NamedTuple):
    type: int
    sender: int
    peer: int
    body: bytes

    @classmethod
    def decode(cls, data: bytes) -> "Frame | None":
        if len(data) < FRAMING_BYTES:
            return None
        kind, sender, peer = _FRAMING.unpack_from(data)
        return cls(kind, sender, peer, data[FRAMING_BYTES:])


def framing(kind: Type, sender: int, peer: int = EVERYONE) -> bytes:
    return _FRAMING.pack(kind, sender, peer)


class Offer(NamedTuple):
    public_key: bytes
    # Stations whose replies arrived since the last offer. They stop replying.
    served: tuple[int, ...] = ()
    # With slots: the stations to reply, in order.
    called: tuple[int, ...] = ()
    slot_us: int = 0

    def pieces(self, sender: int) -> Pieces:
        schedule = _SCHEDULE.pack(self.slot_us, len(self.served), len(self.called))
        stations = b"".join(n.to_bytes(_STATION_BYTES) for n in (*self.served, *self.called))
        return [
            (Purpose.FRAMING, framing(Type.OFFER, sender)),
            (Purpose.KEY, self.public_key),
            (Purpose.FRAMING, schedule + stations),
        ]

    @classmethod
    def decode(cls, body: bytes, key_bytes: int) -> "Offer | None":
        start = key_bytes + _SCHEDULE.size
        if len(body) < start:
            return None
        slot_us, served, called = _SCHEDULE.unpack_from(body, key_bytes)
        if len(body) != start + _STATION_BYTES * (served + called):
            return None
        stations = struct.unpack_from(f">{served + called}I", body, start)
        return cls(body[:key_bytes], stations[:served], stations[served:], slot_us)


def reply_pieces(sender: int, owner: int, ciphertext: bytes) -> Pieces:
    return [(Purpose.FRAMING, framing(Type.REPLY, sender, owner)), (Purpose.CIPHERTEXT, ciphertext)]


def session_key(
    meter: Meter, secret: bytes, owner: int, replier: int, public_key: bytes, ciphertext: bytes
) -> bytes:
    info = (
        owner.to_bytes(_STATION_BYTES) + replier.to_bytes(_STATION_BYTES) + public_key + ciphertext
    )
    return meter.run("HKDF-SHA-256", "derive", symmetric.derive_key, secret, info)


def seal(meter: Meter, key: bytes, sender: int, peer: int, plaintext: bytes, rng: Random) -> Pieces:
    head = framing(Type.SEALED, sender, peer)
    sealed = meter.run("AES-256-GCM", "seal", symmetric.seal, key, plaintext, head, rng)
    end = symmetric.NONCE_BYTES + len(plaintext)
    return [
        (Purpose.FRAMING, head + sealed[: symmetric.NONCE_BYTES]),
        (Purpose.PAYLOAD, sealed[symmetric.NONCE_BYTES : end]),
        (Purpose.FRAMING, sealed[end:]),
    ]


def unseal(meter: Meter, key: bytes, frame: Frame) -> bytes | None:
    head = framing(Type.SEALED, frame.sender, frame.peer)
    return meter.run("AES-256-GCM", "open", symmetric.unseal, key, frame.body, head)


class Channel:
    """Carries handshake messages: bare under the scheme `none`, and signed under any other."""

    def __init__(self, host: Host) -> None:
        self.host, self.kem = host, host.meter.kem(host.settings.security.kem)
        self.offer = MessageType("kem-ek", secured=not host.checks_nothing)
        self.reply = MessageType("kem-ct", secured=not host.checks_nothing)

    def send(
        self,
        station: int,
        type: MessageType,
        pieces: Pieces,
        recipient: int | None = None,
        journey: Journey | None = None,
    ) -> None:
        send: Callable[..., int] = self.host.send_unsecured
        if type.secured:
            send = partial(self.host.send, with_certificate=True)
        send(station, type, pieces, recipient=recipient, journey=journey)

    def compute(
        self, station: int, work: Work, journey: Journey, then: Callable[[Journey], None]
    ) -> bool:
        """Queue the work that a reception caused, and go on after it unless the queue is full."""
        checks = self.host.charge_checks(np.array([station], np.uint32), work)
        done_ns, charged_ns = (int(each[0]) for each in checks)
        if done_ns != NEVER:
            self.host.at(done_ns, station, partial(then, journey.plus_crypto(charged_ns)))
        return done_ns != NEVER
