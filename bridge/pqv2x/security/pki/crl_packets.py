"""A revocation list as packets that anyone can pass on. No standard has this form.

The list is cut into segments, and each segment into erasure-coded shares, so a receiver needs only
enough of each, from whatever senders. A signed head has the segments' hashes.
"""

import struct
from random import Random
from typing import NamedTuple

from pqv2x.crypto.hashes import sha256
from pqv2x.security.message import CertificatePart, Pieces, Purpose
from pqv2x.security.pki.parts import HASH_BYTES, MAX_PARTS, cut_shares
from pqv2x.security.pki.signer import Signer

SHARE_BYTES = 1000  # with its path and headers, a share then fits a WSMP packet
HEAD_EVERY = 10  # packets
_HEAD, _SHARE = 0, 1
_NAME_BYTES = 8
# The packet's kind, the list's name, the segment, then the share's number, total and needed.
_SHARE_FIELDS = struct.Struct(f">B{_NAME_BYTES}sBBBB")
_CONTEXT = b"pqv2x/crl"


class Head(NamedTuple):
    hashes: bytes  # of each segment in turn
    signatures: bytes

    @property
    def name(self) -> bytes:
        return sha256(self.hashes)[:_NAME_BYTES]

    @property
    def segments(self) -> int:
        return len(self.hashes) // HASH_BYTES

    def has_segment(self, number: int, data: bytes) -> bool:
        return self.hashes[number * HASH_BYTES :][:HASH_BYTES] == sha256(data)[:HASH_BYTES]

    def is_signed_by(self, signer: Signer, pqc: bool) -> bool:
        return signer.verify(_CONTEXT + self.hashes, self.signatures, pqc)


class Share(NamedTuple):
    list_name: bytes
    segment: int
    part: CertificatePart


def segments_of(data: bytes) -> list[bytes]:
    count = -(-len(data) // (MAX_PARTS * SHARE_BYTES))
    size = -(-len(data) // count)
    return [data[at : at + size] for at in range(0, len(data), size)]


def sign(segments: list[bytes], signer: Signer, rng: Random) -> Head:
    hashes = b"".join(sha256(each)[:HASH_BYTES] for each in segments)
    return Head(hashes, signer.sign(_CONTEXT + hashes, rng))


def carousel(head: Head, segments: list[bytes]) -> list[Pieces]:
    """All of a list's packets, in the order of sending. Segments take turns."""
    needed = -(-len(segments[0]) // SHARE_BYTES)
    signed = [
        (Purpose.FRAMING, bytes([_HEAD, head.segments]) + head.hashes),
        (Purpose.SIGNATURE, head.signatures),
    ]
    packets: list[Pieces] = []
    for turn in zip(*(cut_shares(each, needed) for each in segments), strict=True):
        for segment, (number, total, data, _) in enumerate(turn):
            if len(packets) % HEAD_EVERY == 0:
                packets.append(signed)
            fields = _SHARE_FIELDS.pack(_SHARE, head.name, segment, number, total, needed)
            packets.append([(Purpose.FRAMING, fields), (Purpose.PAYLOAD, data)])
    return packets


def read(packet: bytes) -> Head | Share | None:
    if len(packet) > 1 and packet[0] == _HEAD:
        end = 2 + packet[1] * HASH_BYTES
        return Head(packet[2:end], packet[end:]) if 2 < end < len(packet) else None
    if len(packet) <= _SHARE_FIELDS.size or packet[0] != _SHARE:
        return None
    _, name, segment, number, total, needed = _SHARE_FIELDS.unpack_from(packet)
    part = CertificatePart(number, total, packet[_SHARE_FIELDS.size :], needed)
    return Share(name, segment, part) if needed else None
