"""The sending side of delayed key disclosure: tags, key frames, and an attacker's tries at both."""

import struct
from functools import partial
from random import Random

from msgspec import Struct

from pqv2x.security import (
    HASHED_ID8_BYTES,
    Draft,
    Identity,
    MessageType,
    Pieces,
    Purpose,
    StatefulScheme,
)
from pqv2x.security.tesla.chain import KEY_BYTES, TAG_BYTES, KeyChain, Timetable

KEY_FRAMES = MessageType("key-frame", secured=False, auxiliary=True)
KEY_FRAME = struct.Struct(f">{HASHED_ID8_BYTES}sH{KEY_BYTES}s")  # digest, index, key
_FIELDS = struct.Struct(f">H{KEY_BYTES}s{TAG_BYTES}s")
TESLA_FIELDS_BYTES = _FIELDS.size


class TeslaFields(Struct, frozen=True, gc=False):
    """How a tagged message's trailer begins."""

    tag_index: int  # of the key that made the tag
    disclosed_key: bytes  # the key `delay_intervals` before that
    tag: bytes

    @classmethod
    def decode(cls, trailer: bytes, timetable: Timetable) -> "TeslaFields | None":
        if len(trailer) < TESLA_FIELDS_BYTES:
            return None
        fields = cls(*_FIELDS.unpack_from(trailer))
        is_on_chain = timetable.delay_intervals <= fields.tag_index <= timetable.last_index
        return fields if is_on_chain else None


def read_key_frame(data: bytes, timetable: Timetable) -> tuple[bytes, int, bytes] | None:
    """The sender's digest, an index, and the key that it claims for that index."""
    if len(data) != KEY_FRAME.size:
        return None
    digest, index, key = KEY_FRAME.unpack(data)
    return (digest, index, key) if index <= timetable.last_index else None


class TeslaSender:
    """One serves all of a scheme's senders. Each identity's `state` must be a `KeyChain`."""

    def __init__(self, scheme: StatefulScheme, timetable: Timetable) -> None:
        self._scheme, self._timetable = scheme, timetable

    def fields(self, identity: Identity, draft: Draft) -> bytes:
        chain: KeyChain = identity.state
        chain.just_tagged, due = True, chain.latest_due(draft.clock_ns)
        (disclosed, secret), index = chain.keys(due), due + self._timetable.delay_intervals
        covered = identity.certificate.hash + draft.payload
        tag = chain.root.tag(self._scheme.meter, index, secret, covered)
        return _FIELDS.pack(index, disclosed, tag)

    def after_send(self, station: int, identity: Identity) -> None:
        """Plan a key frame, in case no further message discloses the key."""
        chain: KeyChain = identity.state
        if chain.just_tagged:  # any other message discloses no key, so the earlier plan stands
            host, offer = self._scheme.host, partial(self._offer_key_frame, station, identity)
            if chain.key_frame_timer is not None:
                host.cancel(chain.key_frame_timer)
            chain.just_tagged = False
            chain.key_frame_ns = host.now_ns + self._timetable.key_frame_after_ns
            chain.key_frame_timer = host.at(chain.key_frame_ns, station, offer)

    def _offer_key_frame(self, station: int, identity: Identity) -> None:
        host, identity.state.key_frame_timer = self._scheme.host, None
        send = partial(self._send_key_frame, station, identity, host.now_ns)
        host.when_allowed(station, KEY_FRAMES, send)

    def _send_key_frame(self, station: int, identity: Identity, planned_ns: int) -> None:
        host, chain = self._scheme.host, identity.state
        if chain.key_frame_ns == planned_ns:  # no message has overtaken it at the gate
            chain.key_frame_ns, due = None, chain.latest_due(host.clock_ns(station))
            frame = _key_frame(identity, due, chain.keys(due)[0])
            host.send_unsecured(station, KEY_FRAMES, frame, identity=identity)

    # Attackers use only the victim's root and timetable, which they could read off the air.

    def false_key_frame(
        self, victim: Identity, clock_ns: int, rng: Random
    ) -> tuple[MessageType, Pieces]:
        """A false key: the latest that is due, or one from far ahead."""
        due, timetable = victim.state.latest_due(clock_ns), self._timetable
        far = min(due + timetable.checkpoint_intervals // 2, timetable.last_index)
        return KEY_FRAMES, _key_frame(victim, rng.choice((due, due, far)), rng.randbytes(KEY_BYTES))

    def false_fields(self, victim: Identity, stolen: Identity, draft: Draft) -> bytes:
        """Fields that are on time, from a chain that the attacker made with the victim's salt."""
        checkpoints, timetable = stolen.state.checkpoints, self._timetable
        top = (len(checkpoints) - 1) * timetable.checkpoint_intervals
        index = min(victim.state.latest_due(draft.clock_ns) + timetable.delay_intervals, top)
        key = victim.state.root.key_below(checkpoints[-1], top, index)
        return self._fields_under(key, index, victim, draft)

    def fields_under_disclosed(self, heard: bytes, victim: Identity, draft: Draft) -> bytes | None:
        """A true tag on `draft`, under the key that the trailer `heard` disclosed."""
        fields, delay = TeslaFields.decode(heard, self._timetable), self._timetable.delay_intervals
        if fields is None or fields.tag_index < 2 * delay:
            return None
        return self._fields_under(fields.disclosed_key, fields.tag_index - delay, victim, draft)

    def _fields_under(self, key: bytes, index: int, victim: Identity, draft: Draft) -> bytes:
        root, covered = victim.state.root, victim.certificate.hash + draft.payload
        earlier_key = root.key_below(key, index, index - self._timetable.delay_intervals)
        return _FIELDS.pack(index, earlier_key, root.tag(self._scheme.meter, index, key, covered))


def _key_frame(identity: Identity, index: int, key: bytes) -> Pieces:
    return [(Purpose.FRAMING, KEY_FRAME.pack(identity.certificate.digest, index, key))]
