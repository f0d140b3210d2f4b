"""Tags and key frames, as `tesla` and `anchor` send them."""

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


class _Plan(Struct):
    """A key frame that a station will send, unless a message discloses the key first."""

    identity: Identity
    timer: int | None = None


class TeslaSender:
    """Makes all senders' tags and key frames. Each identity's `state` must be a `KeyChain`."""

    def __init__(self, scheme: StatefulScheme, timetable: Timetable) -> None:
        self._scheme, self._timetable = scheme, timetable
        self._tagged: Identity | None = None  # if the latest message has a tag, its pseudonym
        self._plans: dict[int, _Plan] = {}  # by station

    def fields(self, identity: Identity, draft: Draft) -> bytes:
        chain: KeyChain = identity.state
        self._tagged, due = identity, chain.latest_due(draft.clock_ns)
        (disclosed, secret), index = chain.keys(due), due + self._timetable.delay_intervals
        covered = identity.certificate.hash + draft.payload
        tag = chain.root.tag(self._scheme.meter, index, secret, covered)
        return _FIELDS.pack(index, disclosed, tag)

    def after_send(self, station: int, identity: Identity) -> None:
        """Plan a key frame, in case no further message discloses the key."""
        host, plan = self._scheme.host, self._plans.get(station)
        is_tagged, self._tagged = self._tagged is identity, None
        # A message without a tag discloses no key, so the plan stands, unless the pseudonym is new.
        if plan and (is_tagged or plan.identity is not identity):
            del self._plans[station]
            if plan.timer is not None:
                host.cancel(plan.timer)
        if is_tagged:
            plan = self._plans[station] = _Plan(identity)
            due_ns = host.now_ns + self._timetable.key_frame_after_ns
            plan.timer = host.at(due_ns, station, partial(self._offer_key_frame, station, plan))

    def station_left(self, station: int) -> None:
        self._plans.pop(station, None)

    def may_send_under(self, station: int, plan: _Plan) -> bool:
        """A frame under an old pseudonym would link it to the new one, by the position in both."""
        clock_ns, chain = self._scheme.host.clock_ns(station), plan.identity.state
        return self._plans.get(station) is plan and clock_ns < chain.end_ns

    def _offer_key_frame(self, station: int, plan: _Plan) -> None:
        plan.timer, send = None, partial(self._send_key_frame, station, plan)
        self._scheme.host.when_allowed(station, KEY_FRAMES, send)

    def _send_key_frame(self, station: int, plan: _Plan) -> None:
        if self.may_send_under(station, plan):  # a message may have overtaken it at the gate
            host, identity = self._scheme.host, plan.identity
            due = identity.state.latest_due(host.clock_ns(station))
            frame = _key_frame(identity, due, identity.state.keys(due)[0])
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
        timetable, top = self._timetable, self._timetable.last_index
        index = min(victim.state.latest_due(draft.clock_ns) + timetable.delay_intervals, top)
        key = victim.state.root.key_below(stolen.state.last_key, top, index)
        return self._fields_under(key, index, victim, draft)

    def fields_under_disclosed(self, heard: bytes, victim: Identity, draft: Draft) -> bytes | None:
        """A true tag on `draft`, under the key that the trailer `heard` disclosed.

        If that key was released early, it is hashed down to the one that the draft's date needs.
        """
        fields, delay = TeslaFields.decode(heard, self._timetable), self._timetable.delay_intervals
        if fields is None or fields.tag_index < 2 * delay:
            return None
        disclosed = fields.tag_index - delay
        index = min(disclosed, victim.state.latest_due(draft.clock_ns) + delay)
        key = victim.state.root.key_below(fields.disclosed_key, disclosed, index)
        return self._fields_under(key, index, victim, draft)

    def _fields_under(self, key: bytes, index: int, victim: Identity, draft: Draft) -> bytes:
        root, covered = victim.state.root, victim.certificate.hash + draft.payload
        earlier_key = root.key_below(key, index, index - self._timetable.delay_intervals)
        return _FIELDS.pack(index, earlier_key, root.tag(self._scheme.meter, index, key, covered))


def _key_frame(identity: Identity, index: int, key: bytes) -> Pieces:
    return [(Purpose.FRAMING, KEY_FRAME.pack(identity.certificate.digest, index, key))]
