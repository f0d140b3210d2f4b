"""Post-quantum proof of motion at once, and of every byte with the next message. Experimental.

docs/stride.md specifies `stride`, for a fleet that has migrated, and `stride-hybrid`, which legacy
receivers can verify. Both are our own designs, and nobody has reviewed them.
"""

import cmath
import math
import struct
from abc import abstractmethod
from collections import deque
from collections.abc import Iterable
from functools import partial
from random import Random
from typing import ClassVar

import numpy as np
from msgspec import Struct

from pqv2x.crypto import ECDSA
from pqv2x.crypto.hashes import descend_chain
from pqv2x.plugins import with_settings
from pqv2x.security import (
    Certificate,
    Confirm,
    Draft,
    Flags,
    Identity,
    Integers,
    Key,
    Label,
    Message,
    MessageType,
    Motion,
    MotionBound,
    Pieces,
    Purpose,
    Reception,
    SchemeHost,
    Scope,
    SecurityProfile,
    StatefulScheme,
    StationMap,
    Stations,
    register_scheme,
)
from pqv2x.security.tesla import (
    ONE_HASH,
    AlertSettings,
    AnchoredChain,
    AnchoredReceiver,
    BufferedMessage,
    Root,
    SignedAlerts,
    Timetable,
    WalkBudget,
)
from pqv2x.units import NS_PER_MS, NS_PER_S, to_ns

SLOT_NS = 100 * NS_PER_MS
LAST_SLOT = 3000
# A slot has one key for each of these. The one that a message discloses says how many slots older
# a base may be. An attacker can hash a key down, which shortens that reach, and never up.
REACH_SLOTS = (0, 5, 11, 23, 35)
KEYS_PER_SLOT = len(REACH_SLOTS)
TIMETABLE = Timetable(
    interval_ns=SLOT_NS // KEYS_PER_SLOT,
    delay_intervals=KEYS_PER_SLOT,
    checkpoint_intervals=201 * KEYS_PER_SLOT,
    lead_intervals=KEYS_PER_SLOT,
    buffer_ns=(REACH_SLOTS[-1] + 1) * SLOT_NS,
)
SALT_BYTES = VALUE_BYTES = 16
ANCHOR_BYTES = SALT_BYTES + 16  # then the tree's root
VALUES_BYTES = 3 * VALUE_BYTES
STEPS_PER_M_PER_S = 8
RISE = 10  # levels a slot, on each chain: an acceleration of 12.5 m/s² would keep one level
FIRST_LEVEL = 1000  # of a vehicle at rest in slot 0, so that no level is negative
TOP_SPEED_M_PER_S = 120
TOLERANCE_M = 1.0

# The form is 0 without motion values. With them it is 1 more than the key's place in its slot.
_FIELDS = struct.Struct(">B16s8s")  # form, key, tag
_THIRD_TURN = cmath.rect(1, -2 * math.pi / 3)
_HALF_SLOT_S = SLOT_NS / NS_PER_S / 2
_ACCESS_NS = 10 * NS_PER_MS  # left in a slot for 802.11p's access to the channel
_SIDELINK_START_NS = NS_PER_MS
# For each slot a sender makes the next window's chains, and remakes its own from checkpoints.
_SENDER_HASHES_PER_SLOT = 2 * (KEYS_PER_SLOT + 3 * RISE)
_CHARGED_EVERY_SLOTS = 10
_SIGNATURE, _MOTION = Purpose.SIGNATURE, Scope.MOTION  # enum members are slow to look up


class State(Struct, gc=False):
    """A vehicle's motion as of its slot's start. Vectors are complex: north, and i times east."""

    slot: int
    position_m: complex
    velocity_m_per_s: complex
    levels: tuple[int, int, int]
    values: bytes  # each motion chain's, at its level
    # The earliest values that these are known to hash down to. It spares the simulator work.
    origin: bytes

    @classmethod
    def of(cls, motion: Motion, made_ns: int, root: Root, values: bytes = b"") -> "State":
        slot, into_ns = divmod(made_ns - root.start_ns, SLOT_NS)
        velocity = cmath.rect(motion.speed_m_per_s, math.radians(motion.heading_deg))
        position = complex(motion.y_m, motion.x_m) - velocity * (into_ns / NS_PER_S)
        a = round(STEPS_PER_M_PER_S * velocity.real)
        b = round(STEPS_PER_M_PER_S * (velocity * _THIRD_TURN).real)
        rest = FIRST_LEVEL + RISE * slot
        return cls(slot, position, velocity, (rest + a, rest + b, rest - a - b), values, values)

    def first_not_followed(self, bases: Iterable["State"]) -> "State | None":
        """The first base that the mean of the two velocities would not have brought here."""
        slot, position, velocity = self.slot, self.position_m, self.velocity_m_per_s
        for base in bases:
            driven = (velocity + base.velocity_m_per_s) * ((slot - base.slot) * _HALF_SLOT_S)
            if abs(position - base.position_m - driven) > TOLERANCE_M:
                return base
        return None

    def rises_from(self, base: "State") -> bool:
        (a, b, c), (base_a, base_b, base_c) = self.levels, base.levels
        return a >= base_a and b >= base_b and c >= base_c


def value_below(salt: bytes, chain: int, value: bytes, level: int, lower: int) -> bytes:
    """A motion chain's value at `lower`, from the one at `level`."""
    return descend_chain(b"%c%b" % (4 + chain, salt), value, level, lower)[:VALUE_BYTES]


def timetable_root(window_start_ns: int, anchor: bytes) -> Root:
    """Each pseudonym's slots have a phase of their own, so that stations do not send together."""
    lead_ns = int.from_bytes(anchor[:4]) % (SLOT_NS // 1000) * 1000
    return Root(window_start_ns - lead_ns, anchor[:SALT_BYTES], anchor[SALT_BYTES:])


class _MotionChains:
    """A sender's three chains. No authority certifies them: a confirmed message does."""

    _KEPT_EVERY = 16

    def __init__(self, salt: bytes, first_slot: int, last_slot: int, rng: Random) -> None:
        self._salt, self.last_slot, lowest = salt, last_slot, RISE * first_slot
        self._top = 2 * FIRST_LEVEL + RISE * last_slot
        self._kept = []  # from the top down
        for chain in range(3):
            prefix, top = b"%c%b" % (4 + chain, salt), rng.randbytes(VALUE_BYTES)
            values = np.frombuffer(descend_chain(prefix, top, self._top, lowest), "V16")
            self._kept.append(values[:: -self._KEPT_EVERY].tobytes())

    def values(self, levels: tuple[int, int, int]) -> bytes:
        values = b""
        for chain, level in enumerate(levels):
            number, above = divmod(self._top - level, self._KEPT_EVERY)
            kept = self._kept[chain][number * VALUE_BYTES : (number + 1) * VALUE_BYTES]
            values += value_below(self._salt, chain, kept, level + above, level)
        return values


class StrideSender(AnchoredChain):
    """One pseudonym's chains, and what it has released of them."""

    def __init__(self, clock_ns: int, alert_key: bytes, slots: int, rng: Random) -> None:
        """Its motion chains last for `slots`, or until the window ends."""
        super().__init__(TIMETABLE, clock_ns, alert_key, rng)
        self.anchor = self.root.salt + self.root.commitment
        self.root = timetable_root(self.root.start_ns, self.anchor)
        self.charged_slot = self.slot(clock_ns)
        self.motion_slot = -1  # of the latest CAM or BSM
        self._slots = slots
        self._chains: _MotionChains | None = None
        self._released: deque[State] = deque(maxlen=REACH_SLOTS[-1])  # the latest first

    def slot(self, clock_ns: int) -> int:
        return min(max((clock_ns - self.root.start_ns) // SLOT_NS, 0), LAST_SLOT)

    def may_release(self, state: State) -> bool:
        """If a level fell, the values of two messages would combine into a false velocity."""
        if not self._released:
            return True
        return state.slot > self._released[0].slot and state.rises_from(self._released[0])

    def reach(self, state: State) -> int:
        """The place in `REACH_SLOTS` of the longest within which it follows from every base."""
        if (base := state.first_not_followed(self._released)) is None:
            return KEYS_PER_SLOT - 1
        return sum(slots < state.slot - base.slot for slots in REACH_SLOTS[1:])

    def release(self, state: State, rng: Random) -> tuple[int, bytes]:
        """A message's form and motion values. It has none if they could not be given safely."""
        self.motion_slot = slot = state.slot
        is_on_chains = abs(state.velocity_m_per_s) <= TOP_SPEED_M_PER_S
        if not (is_on_chains and 0 <= slot <= LAST_SLOT and self.may_release(state)):
            return 0, b""
        if self._chains is None or slot > self._chains.last_slot:
            last_slot = min(slot + self._slots, LAST_SLOT)
            self._chains = _MotionChains(self.root.salt, slot, last_slot, rng)
        form = 1 + self.reach(state)
        self._released.appendleft(state)
        return form, self._chains.values(state.levels)


class StrideReceiver(AnchoredReceiver):
    """All the receivers of one sender. Each has a base: its latest confirmed motion."""

    def __init__(
        self, host: SchemeHost, certificate: Certificate, root: Root, budget: WalkBudget
    ) -> None:
        super().__init__(host, TIMETABLE, certificate, root, budget)
        self._bases: dict[int, State] = {}  # by slot
        self._base_slots, self._passed_slots = StationMap(), StationMap()

    def reach_slots(self, form: int) -> int:
        return REACH_SLOTS[form - 1]

    def is_first(self, state: State, stations: Stations) -> Flags:
        return np.not_equal(self._passed_slots.get(stations), state.slot)

    def is_near(self, state: State, base: State) -> bool:
        return state.first_not_followed((base,)) is None

    def has_true_values(self, state: State, base: State) -> bool:
        if state.origin is base.origin:  # both lie on the same chains
            return True
        salt, lowered = self.root.salt, b""
        for chain in range(3):
            value = state.values[chain * VALUE_BYTES : (chain + 1) * VALUE_BYTES]
            lowered += value_below(salt, chain, value, state.levels[chain], base.levels[chain])
        if is_true := lowered == base.values:
            state.origin = base.origin
        return is_true

    def confirm_base(
        self, state: State, confirm: Confirm, stations: Stations, times_ns: Integers
    ) -> None:
        """These stations have found the tag of a message with motion values to be true."""
        if state.slot not in self._bases and len(self._bases) > 2 * REACH_SLOTS[-1]:
            oldest = state.slot - REACH_SLOTS[-1]
            self._bases = {slot: base for slot, base in self._bases.items() if slot >= oldest}
        self._bases[state.slot] = state
        self._base_slots.set(stations, np.full(len(stations), state.slot))
        confirm(stations, times_ns)

    def check_motion(
        self, state: State, form: int, stations: Stations, ready_ns: Integers
    ) -> tuple[Stations, Integers]:
        """Which of the stations that hold a message may use its motion at once, and from when."""
        ages = state.slot - self._base_slots.get(stations)  # negative without a base
        tried = (ages > 0) & (ages <= self.reach_slots(form)) & self.is_first(state, stations)
        false_ages = []
        for age in sorted(set(ages[tried].tolist())):
            base = self._bases.get(state.slot - age)
            if not (base and state.rises_from(base) and self.is_near(state, base)):
                tried &= ages != age
            elif not self.has_true_values(state, base):
                false_ages.append(age)
        stations, ages = stations[tried], ages[tried]
        done_ns, _ = self.host.charge_checks(stations, ONE_HASH, 3 * RISE * ages, True)
        done_ns = np.maximum(done_ns, ready_ns[tried])
        if false_ages:
            is_true = ~np.isin(ages, false_ages)
            stations, done_ns = stations[is_true], done_ns[is_true]
        self._passed_slots.set(stations, np.full(len(stations), state.slot))
        return stations, done_ns


class Strided(StatefulScheme):
    """Trailer: form | key | tag, then motion values if the form is not 0, then any path."""

    default_ca_signature = "OV-Is"
    certificate_spacing = 3
    reads_motion = True
    confirms_late = True
    filters_on_confirmation = True
    assumes_clock_bound = True
    uses_steady_clock = True
    motion_bound = MotionBound(position_m=2.5, velocity_m_per_s=0.25, time_s=SLOT_NS / NS_PER_S)
    confirms_alerts_at_once = True
    reacts_to_receptions = False
    is_signed: ClassVar[bool]  # ECDSA authenticates each message as it arrives
    sender_type, receiver_type, alerts_type = StrideSender, StrideReceiver, SignedAlerts

    @abstractmethod
    def anchor_of(self, certificate: Certificate) -> bytes: ...

    def root_of(self, certificate: Certificate) -> Root:
        return timetable_root(certificate.start_ns, self.anchor_of(certificate))

    def set_up(self, rng: Random) -> dict[str, Key]:
        self._pq_ca = self.meter.signature(self.ca_signature)
        algorithm = self.options.alert_signature
        self._alerts = self.alerts_type(self.meter, algorithm, TIMETABLE, b"pqv2x/stride/alert")
        self._receivers: dict[bytes, StrideReceiver] = {}  # by the sender's digest
        self._budget, self._chain_slots = WalkBudget(), LAST_SLOT
        return {}

    def station_joined(self, station: int) -> None:
        # No receiver can tell where a motion chain ends, so a short run need not make it all.
        self._chain_slots = self.host.settings.duration_ns // SLOT_NS + 1

    def enrol(self, clock_ns: int, rng: Random) -> Identity:
        fields = self.pki.new_fields(clock_ns, rng)
        keys, subject = self.issue(fields, rng)
        sender = self.sender_type(clock_ns, keys["alert"].public, self._chain_slots, rng)
        certificate = self.pki.certify(fields, subject + sender.anchor, clock_ns, rng)
        return Identity(certificate, keys, sender, sender.end_ns)

    def wait_for_slot_ns(self, identity: Identity, type: MessageType, clock_ns: int) -> int:
        """A message must arrive before its slot ends, by every clock within the bound."""
        if type.alert:
            return 0
        sender: StrideSender = identity.state
        slot, into_ns = divmod(clock_ns - sender.root.start_ns, SLOT_NS)
        if self.host.settings.radio.is_sidelink:  # it may wait most of a slot for its grant
            latest_ns = _SIDELINK_START_NS
        else:
            latest_ns = SLOT_NS - 2 * to_ns(self.settings.clock_bound) - _ACCESS_NS
        is_taken = type.service == "awareness" and slot == sender.motion_slot
        return SLOT_NS - into_ns if is_taken or into_ns > latest_ns else 0

    def echo_after_ns(self, identity: Identity, type: MessageType, clock_ns: int) -> int | None:
        """A busy sidelink loses many frames as long as a signed BSM's, and few short ones."""
        if type.service != "awareness" or not self.host.settings.radio.is_sidelink:
            return None
        return int(identity.state.root.start_ns - clock_ns) % SLOT_NS

    def sign(self, identity: Identity, draft: Draft) -> Pieces:
        if draft.alert:
            return self._alerts.sign(identity, draft)
        sender: StrideSender = identity.state
        root, form, values = sender.root, 0, b""
        if draft.motion:
            form, values = sender.release(State.of(draft.motion, draft.clock_ns, root), draft.rng)
        slot = sender.slot(draft.clock_ns)
        _, secret = sender.keys(slot * KEYS_PER_SLOT)
        fields = self._fields(identity.certificate, root, slot, secret, form, values, draft)
        if draft.with_certificate:
            return [(_SIGNATURE, fields), (Purpose.CERTIFICATE, sender.path(slot * KEYS_PER_SLOT))]
        return [(_SIGNATURE, fields)]

    def _fields(
        self,
        certificate: Certificate,
        root: Root,
        slot: int,
        secret: bytes,
        form: int,
        values: bytes,
        draft: Draft,
    ) -> bytes:
        """`secret` is the first key of the next slot."""
        index = (slot + 1) * KEYS_PER_SLOT
        key = root.key_below(secret, index, _key_index(slot, form))
        covered = b"%b%c%b%b" % (certificate.hash, form, values, draft.payload)
        return _FIELDS.pack(form, key, root.tag(self.meter, index, secret, covered)) + values

    def after_send(self, station: int, identity: Identity) -> None:
        """Charge for the chains, which a sender works on between its messages."""
        host, sender = self.host, identity.state
        slots = sender.slot(host.clock_ns(station)) - sender.charged_slot
        if slots >= _CHARGED_EVERY_SLOTS:
            sender.charged_slot += slots
            hashes = np.array([slots * _SENDER_HASHES_PER_SLOT])
            host.charge_checks(np.array([station], np.uint32), ONE_HASH, hashes, True)

    def verify_at(self, reception: Reception) -> Flags:
        message, certificate = reception.message, reception.certificate
        if _needs_signature(reception):
            reception.reason = "its alert key or signature is wrong"
            return self._alerts.verify(message, certificate, self.root_of(certificate))
        reception.pending, reception.reason = not self.is_signed, "it has no tag"
        return _is_readable(message.trailer)

    def after_accept(self, reception: Reception, done_ns: Integers, confirm: Confirm) -> None:
        message, certificate, host = reception.message, reception.certificate, self.host
        stations = reception.receivers
        if _needs_signature(reception):
            confirm(stations, done_ns)
            return
        if (receiver := self._receivers.get(certificate.digest)) is None:
            receiver = self.receiver_type(
                host, certificate, self.root_of(certificate), self._budget
            )
            self._receivers[certificate.digest] = receiver
        slot = (message.made_ns - receiver.root.start_ns) // SLOT_NS
        if receiver.certificate.hash != certificate.hash or not 0 <= slot <= LAST_SLOT:
            return
        receiver.heard_ns, clocks = host.now_ns, host.clocks()
        form, key, tag = _FIELDS.unpack_from(message.trailer)
        path_at = _FIELDS.size + (VALUES_BYTES if form else 0)
        values, path = message.trailer[_FIELDS.size : path_at], message.trailer[path_at:]

        due = receiver.where_due(slot * KEYS_PER_SLOT, stations, clocks)
        holders, ready_ns = receiver.hear_key(_key_index(slot, form), key, path, due)
        if self.is_signed:  # an accelerator may still be checking ECDSA
            ready_ns = np.maximum(ready_ns, done_ns[stations.searchsorted(holders)])
        state, confirm_whole = None, confirm
        if form and reception.motion and reception.motion.speed_m_per_s <= TOP_SPEED_M_PER_S:
            state = State.of(reception.motion, message.made_ns, receiver.root, values)
            confirm_whole = partial(receiver.confirm_base, state, confirm)
        covered, index = b"%c%b%b" % (form, values, message.payload), (slot + 1) * KEYS_PER_SLOT
        buffered = BufferedMessage(covered, index, tag, host.now_ns, confirm_whole)
        holders, ready_ns = receiver.buffer(buffered, holders, clocks, ready_ns)
        if state and len(holders):
            confirm(*receiver.check_motion(state, form, holders, ready_ns), _MOTION)

    def forget_silent(self, since_ns: int) -> None:
        self._receivers = {d: r for d, r in self._receivers.items() if r.heard_ns >= since_ns}

    def forget_at(self, digest: bytes, receivers: Stations) -> None:
        if known := self._receivers.get(digest):
            known.forget_at(receivers)

    def forge_from(
        self, heard: Message, victim: Identity, stolen: Identity, draft: Draft
    ) -> Pieces:
        """The heard key and path, and the heard values hashed down to the draft's levels.

        A draft that is dated in an earlier slot also gets a true tag, and the longest reach.
        """
        if draft.alert:
            return self._alerts.forge_from(heard, stolen, draft)
        root, trailer = self.root_of(victim.certificate), heard.trailer
        if not _is_readable(trailer):
            return [(_SIGNATURE, trailer)]
        form, key, _ = _FIELDS.unpack_from(trailer)
        path_at, values = _FIELDS.size + (VALUES_BYTES if form else 0), b""
        if form and heard.motion and draft.motion:
            true = State.of(heard.motion, heard.made_ns, root, trailer[_FIELDS.size : path_at])
            for chain, level in enumerate(State.of(draft.motion, draft.clock_ns, root).levels):
                value = true.values[chain * VALUE_BYTES : (chain + 1) * VALUE_BYTES]
                top = true.levels[chain]
                values += value_below(root.salt, chain, value, top, min(max(level, 0), top))
        slot, heard_slot = map(victim.state.slot, (draft.clock_ns, heard.made_ns))
        if slot < heard_slot:
            secret = root.key_below(key, _key_index(heard_slot, form), (slot + 1) * KEYS_PER_SLOT)
            form = KEYS_PER_SLOT if values else 0
            fields = self._fields(victim.certificate, root, slot, secret, form, values, draft)
        else:
            fields = trailer[: _FIELDS.size] + (values or trailer[_FIELDS.size : path_at])
        return [(_SIGNATURE, fields + trailer[path_at:])]

    def falsify(self, heard: Message, victim: Identity, stolen: Identity, draft: Draft) -> Pieces:
        """A key and tag from a chain that the attacker made with the victim's salt, and a path."""
        root, slot = self.root_of(victim.certificate), victim.state.slot(draft.clock_ns)
        top, index = TIMETABLE.last_index, (slot + 1) * KEYS_PER_SLOT
        secret = root.key_below(stolen.state.last_key, top, index)
        fields = self._fields(victim.certificate, root, slot, secret, 0, b"", draft)
        return [(_SIGNATURE, fields + draft.rng.randbytes(TIMETABLE.path_bytes))]


def _key_index(slot: int, form: int) -> int:
    return slot * KEYS_PER_SLOT + max(form - 1, 0)


def _is_readable(trailer: bytes) -> bool:
    if not trailer or trailer[0] > KEYS_PER_SLOT:
        return False
    path_bytes = len(trailer) - _FIELDS.size - (VALUES_BYTES if trailer[0] else 0)
    return path_bytes in (0, TIMETABLE.path_bytes)


def _needs_signature(reception: Reception) -> bool:
    """Every alert does, except the tagged echo of a BSM."""
    type = reception.type
    return type.alert and not (
        type.service == "awareness" and _is_readable(reception.message.trailer)
    )


@register_scheme
@with_settings(AlertSettings)
class Stride(Strided):
    """Its certificate's subject is the anchor alone."""

    name = "stride"
    label = Label(
        "quantum-safe motion at once, the rest with the next message (experimental)",
        "Our own design, not reviewed. Velocity is proved on arrival to 0.25 m/s, and position to "
        "2.5 m. Other fields wait for the next message, except in alerts, which are signed. With "
        "clocks beyond `security.clock_bound` even a classical attacker forges. Legacy receivers "
        "can verify nothing, and only alerts cannot be denied.",
    )
    uses_settings = ("ca_signature", "clock_bound")
    is_signed = False

    def set_up(self, rng: Random) -> dict[str, Key]:
        super().set_up(rng)
        profile = SecurityProfile(
            self._pq_ca,
            None,
            extension_bytes=ANCHOR_BYTES,
            lifetime_s=TIMETABLE.window_s,
            context=b"pqv2x/stride",
        )
        return self.use_profile(profile, rng)

    def issue(self, fields: bytes, rng: Random) -> tuple[dict[str, Key], bytes]:
        return {"alert": self._alerts.keygen(rng)}, b""

    def anchor_of(self, certificate: Certificate) -> bytes:
        return certificate.content(0, ANCHOR_BYTES)

    def verify(self, message: Message, certificate: Certificate, pqc: bool) -> bool:
        return pqc


@register_scheme
@with_settings(AlertSettings)
class StrideHybrid(Strided):
    """Its certificate is `ecdsa`'s, with the anchor for an annex. ECDSA signs each message too."""

    name = "stride-hybrid"
    label = Label(
        "classical and quantum-safe motion at once, the rest with the next message (experimental)",
        "Our own design, not reviewed. It is `stride` under an ECDSA signature, which is all that "
        "legacy receivers check. The other proofs need clocks within `security.clock_bound`.",
    )
    uses_settings = ("ca_signature", "clock_bound")
    is_signed = True

    def set_up(self, rng: Random) -> dict[str, Key]:
        super().set_up(rng)
        self._ecdsa = ecdsa = self.meter.signature(ECDSA)
        profile = SecurityProfile(
            ecdsa,
            ecdsa,
            pq_ca=self._pq_ca,
            annex_bytes=ANCHOR_BYTES,
            lifetime_s=TIMETABLE.window_s,
            context=b"pqv2x/stride-hybrid",
        )
        return self.use_profile(profile, rng)

    def issue(self, fields: bytes, rng: Random) -> tuple[dict[str, Key], bytes]:
        key = self._ecdsa.keygen(rng)
        return {"signing": key, "alert": self._alerts.keygen(rng)}, key.public

    def check_certificate(self, certificate: Certificate, pqc: bool) -> bool:
        # A quantum attacker can forge only ECDSA, so this order turns it away after one check.
        return (not pqc or self.pki.verify_pq(certificate)) and self.pki.verify(certificate)

    def anchor_of(self, certificate: Certificate) -> bytes:
        return self.pki.annex(certificate)
