"""A second receiver of `stride`, written from docs/stride.md without sight of the scheme's code.

It imports nothing of pqv2x, so that it fails when the page and the scheme part ways. It leaves
out the limits on hashing under load, and asks for no tickets: neither makes a message true.
"""

import ctypes
import hashlib
import hmac
import math
from dataclasses import dataclass, field
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

SECOND_NS, SLOT_NS, WINDOW_NS, HOLD_NS = 10**9, 10**8, 300 * 10**9, 3_600_000_000
KEYS_PER_SLOT, KEYS_PER_LEAF, ALERT_LEAF = 5, 1005, 15
REACH_SLOTS = {1: 0, 2: 5, 3: 11, 4: 23, 5: 35}
ALERT_ALGORITHM, ALERT_KEY_BYTES, ALERT_SIGNATURE_BYTES = "Falcon-padded-512", 897, 666
PATH_BYTES = 64
ALERT_TRAILER_BYTES = ALERT_KEY_BYTES + PATH_BYTES + ALERT_SIGNATURE_BYTES
TOP_SPEED_M_S, TOLERANCE_M = 120, 1


def sha256(*parts):
    return hashlib.sha256(b"".join(parts)).digest()


@cache
def _liboqs(algorithm):
    """The library that the package bundles, called without the package."""
    folder = Path(find_spec("pqv2x").origin).parent
    library = ctypes.CDLL(str(folder / "_liboqs" / "lib" / "liboqs.so"))
    library.OQS_SIG_new.restype = ctypes.c_void_p
    sized = [ctypes.c_char_p, ctypes.c_size_t]
    library.OQS_SIG_verify.argtypes = [ctypes.c_void_p, *sized, *sized, ctypes.c_char_p]
    return library.OQS_SIG_verify, library.OQS_SIG_new(algorithm.encode())


def signature_holds(algorithm, key, signed, signature):
    verify, mechanism = _liboqs(algorithm)
    return verify(mechanism, signed, len(signed), signature, len(signature), key) == 0


class Ticket(NamedTuple):
    hash: bytes
    start_ns: int
    anchor: bytes
    ca_signed: bytes
    ca_signature: bytes


class Stated(NamedTuple):
    """What a CAM or BSM says. `place` has `metres_from(other)`, as east + north * 1j."""

    place: object
    speed_m_s: float
    heading_deg: float


class Message(NamedTuple):
    """One message, in any encoding."""

    m: bytes
    time_ns: int
    digest: bytes
    ticket: Ticket | None
    trailer: bytes
    is_alert: bool
    stated: Stated | None


class Motion(NamedTuple):
    """A stated motion, made `lag_s` after its slot's start."""

    slot: int
    lag_s: float
    stated: Stated

    @property
    def velocity(self):
        heading = math.radians(self.stated.heading_deg)
        return self.stated.speed_m_s * complex(math.sin(heading), math.cos(heading))

    @property
    def levels(self):
        _, speed, heading = self.stated
        a, b = (round(8 * speed * math.cos(math.radians(heading - axis))) for axis in (0, 120))
        middle = 1000 + 10 * self.slot
        return middle + a, middle + b, middle - a - b

    def metres_from(self, other):
        """p - p', each as of its own slot's start."""
        apart = self.stated.place.metres_from(other.stated.place)
        return apart - self.velocity * self.lag_s + other.velocity * other.lag_s

    def follows(self, base):
        seconds = (self.slot - base.slot) * SLOT_NS / SECOND_NS
        driven = (self.velocity + base.velocity) * seconds / 2
        return abs(self.metres_from(base) - driven) <= TOLERANCE_M


class Tagged(NamedTuple):
    message: Message
    arrival_ns: int
    slot: int
    form: int
    tag: bytes
    values: bytes
    motion: Motion | None


@dataclass
class Sender:
    """What a receiver keeps for one ticket."""

    ticket: Ticket
    trusted: tuple[int, bytes] | None = None
    base: Tagged | None = None
    held: tuple[Tagged, ...] = ()
    slots_passed_on: frozenset[int] = frozenset()

    def due_ns(self, slot):
        phase_us = int.from_bytes(self.ticket.anchor[:4]) % 100_000
        return self.ticket.start_ns - 1000 * phase_us + slot * SLOT_NS

    def hashed(self, prefix, place, *values):
        return sha256(bytes([prefix]), self.ticket.anchor[:16], place, *values)

    def hash_down(self, prefix, value, start, end):
        for place in range(start, end, -1):
            value = self.hashed(prefix, place.to_bytes(2), value)[:16]
        return value

    def is_under_root(self, leaf, content, path):
        node, value = 16 + leaf, self.hashed(2, bytes([leaf]), content)[:16]
        for at in range(0, PATH_BYTES, 16):
            sibling = path[at : at + 16]
            pair = (sibling, value) if node % 2 else (value, sibling)
            node //= 2
            value = self.hashed(3, bytes([node]), *pair)[:16]
        return value == self.ticket.anchor[16:]

    def key_is_true(self, index, key, path):
        if self.trusted and index <= self.trusted[0] + KEYS_PER_LEAF:
            (low, earlier), (high, later) = sorted([self.trusted, (index, key)])
            return self.hash_down(0, later, high, low) == earlier
        leaf = index // KEYS_PER_LEAF
        checkpoint = self.hash_down(0, key, index, leaf * KEYS_PER_LEAF)
        return bool(path) and self.is_under_root(leaf, checkpoint, path)

    def tag_is_right(self, held):
        index = KEYS_PER_SLOT * (held.slot + 1)
        key = self.hash_down(0, self.trusted[1], self.trusted[0], index)
        covered = self.ticket.hash + bytes([held.form]) + held.values + held.message.m
        return (
            hmac.digest(self.hashed(1, index.to_bytes(2), key), covered, "sha256")[:8] == held.tag
        )

    def knows_key_after(self, slot):
        return self.trusted[0] >= KEYS_PER_SLOT * (slot + 1)

    def proves_motion(self, new):
        """The receiver's step 7."""
        base, motion = self.base, new.motion
        if not base or not motion or new.slot in self.slots_passed_on:
            return False
        if motion.stated.speed_m_s > TOP_SPEED_M_S:
            return False
        if not 1 <= new.slot - base.slot <= REACH_SLOTS[new.form]:
            return False
        for chain, (level, old) in enumerate(zip(motion.levels, base.motion.levels, strict=True)):
            value, known = (each.values[16 * chain : 16 * chain + 16] for each in (new, base))
            if level < old or self.hash_down(4 + chain, value, level, old) != known:
                return False
        return motion.follows(base.motion)


@dataclass
class Receiver:
    """`confirmed` and `at_once` gather what it passes on. Step numbers are the page's."""

    ca_algorithm: str
    ca_key: bytes
    clock_bound_ns: int
    max_age_ns: int
    senders: dict[bytes, Sender] = field(default_factory=dict)
    confirmed: list[Message] = field(default_factory=list)
    at_once: dict[Message, Motion] = field(default_factory=dict)
    _seen: set[tuple[bytes, bytes]] = field(default_factory=set)

    def receive(self, message, now_ns):
        if self._is_stale(message, now_ns) or (message.digest, message.m) in self._seen:
            return
        sender = self.senders.get(message.digest) or self._admit(message.ticket)
        if not sender or not 0 <= message.time_ns - sender.ticket.start_ns < WINDOW_NS:
            return
        if message.is_alert:
            self._receive_alert(sender, message, now_ns)
        else:
            self._receive_tagged(sender, message, now_ns)

    def _is_stale(self, message, now_ns):
        return abs(now_ns - message.time_ns) > self.max_age_ns

    def _admit(self, ticket):
        """Step 2."""
        if ticket and signature_holds(
            self.ca_algorithm, self.ca_key, ticket.ca_signed, ticket.ca_signature
        ):
            return self.senders.setdefault(ticket.hash[-8:], Sender(ticket))
        return None

    def _confirm(self, message, now_ns):
        is_new = (message.digest, message.m) not in self._seen
        self._seen.add((message.digest, message.m))
        if is_new and not self._is_stale(message, now_ns):
            self.confirmed.append(message)

    def _receive_alert(self, sender, message, now_ns):
        key, rest = message.trailer[:ALERT_KEY_BYTES], message.trailer[ALERT_KEY_BYTES:]
        signed = b"pqv2x/stride/alert" + sender.ticket.hash + message.m
        if (
            len(message.trailer) == ALERT_TRAILER_BYTES
            and sender.is_under_root(ALERT_LEAF, key, rest[:PATH_BYTES])
            and signature_holds(ALERT_ALGORITHM, key, signed, rest[PATH_BYTES:])
        ):
            self._confirm(message, now_ns)

    def _receive_tagged(self, sender, message, now_ns):
        trailer = message.trailer
        form = int.from_bytes(trailer[:1])
        path_at = 25 + (48 if form else 0)
        if form > 5 or len(trailer) not in (path_at, path_at + PATH_BYTES):
            return
        key, tag, values, path = (
            trailer[1:17],
            trailer[17:25],
            trailer[25:path_at],
            trailer[path_at:],
        )
        slot, lag_ns = divmod(message.time_ns - sender.due_ns(0), SLOT_NS)
        latest_ns = now_ns + self.clock_bound_ns  # that the sender's clock can have shown

        # Steps 3 and 4.
        index = KEYS_PER_SLOT * slot + max(form - 1, 0)
        if latest_ns < sender.due_ns(slot) or (sender.trusted and sender.knows_key_after(slot)):
            return
        if not sender.key_is_true(index, key, path):
            return

        # Step 5.
        sender.trusted = max(sender.trusted or (index, key), (index, key))
        waiting = [held for held in sender.held if now_ns - held.arrival_ns <= HOLD_NS]
        sender.held = tuple(held for held in waiting if not sender.knows_key_after(held.slot))
        for held in waiting:
            if sender.knows_key_after(held.slot) and sender.tag_is_right(held):
                self._confirm(held.message, now_ns)
                sender.base = held if held.motion else sender.base

        # Step 6.
        if latest_ns >= sender.due_ns(slot + 1):
            return
        has_motion = values and message.stated
        motion = Motion(slot, lag_ns / SECOND_NS, message.stated) if has_motion else None
        new = Tagged(message, now_ns, slot, form, tag, values, motion)
        sender.held += (new,)

        if sender.proves_motion(new):
            sender.slots_passed_on |= {slot}
            self.at_once[message] = motion
