"""Post-quantum proof of motion at once, and of every byte with the next message. Experimental.

docs/stride.md specifies `stride`, for a fleet that has migrated, and `stride-hybrid`, which legacy
receivers can verify. Both are our own designs, and nobody has reviewed them.
"""

import struct
from abc import abstractmethod
from functools import cached_property, partial
from random import Random
from typing import ClassVar

import numpy as np

from pqv2x.crypto import ECDSA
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
    MotionBound,
    Pieces,
    Purpose,
    Reception,
    Scope,
    SecurityProfile,
    StatefulScheme,
    Stations,
    register_scheme,
)
from pqv2x.security.schemes.stride.motion import (
    ANCHOR_BYTES,
    KEYS_PER_SLOT,
    LAST_SLOT,
    RISE,
    SLOT_NS,
    TIMETABLE,
    TOP_SPEED_M_PER_S,
    VALUE_BYTES,
    VALUES_BYTES,
    State,
    timetable_root,
    value_below,
)
from pqv2x.security.schemes.stride.receiver import StrideReceiver
from pqv2x.security.schemes.stride.sender import StrideSender
from pqv2x.security.tesla import (
    ONE_HASH,
    AlertSettings,
    BufferedMessage,
    Root,
    SignedAlerts,
)
from pqv2x.units import NS_PER_MS, NS_PER_S, to_ns

# The form is 0 without motion values. With them it is 1 more than the key's place in its slot.
_FIELDS = struct.Struct(">B16s8s")  # form, key, tag
_ACCESS_NS = 10 * NS_PER_MS  # left in a slot for 802.11p's access to the channel
_SIDELINK_START_NS = NS_PER_MS
# For each slot a sender makes the next window's chains, and remakes its own from checkpoints.
_SENDER_HASHES_PER_SLOT = 2 * (KEYS_PER_SLOT + 3 * RISE)
_CHARGED_EVERY_SLOTS = 10
_SIGNATURE, _MOTION = Purpose.SIGNATURE, Scope.MOTION  # enum members are slow to look up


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
        self._chain_slots = LAST_SLOT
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
        is_taken = type.service == "awareness" and slot == sender.motion_slot
        return SLOT_NS - into_ns if is_taken or into_ns > self._latest_ns else 0

    @cached_property
    def _latest_ns(self) -> int:
        """How far into its slot a message may be made."""
        if self.host.settings.radio.is_sidelink:  # it may wait most of a slot for its grant
            return _SIDELINK_START_NS
        return SLOT_NS - 2 * to_ns(self.settings.clock_bound) - _ACCESS_NS

    def _has_echo(self, alert: MessageType) -> bool:
        """A busy sidelink loses many frames as long as a signed BSM's, and few short ones."""
        return alert.service == "awareness" and self.host.settings.radio.is_sidelink

    def echo_after_ns(self, identity: Identity, type: MessageType, clock_ns: int) -> int | None:
        if not self._has_echo(type):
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
            host.charge_rest(np.array([station], np.uint32), ONE_HASH, hashes)

    def _needs_signature(self, reception: Reception) -> bool:
        """Every alert does, except the echo of a BSM on a sidelink, which has form 0."""
        type = reception.type
        return type.alert and not (
            self._has_echo(type)
            and _is_readable(trailer := reception.message.trailer)
            and trailer[0] == 0
        )

    def verify_at(self, reception: Reception) -> Flags:
        message, certificate = reception.message, reception.certificate
        if self._needs_signature(reception):
            reception.reason = "its alert key or signature is wrong"
            return self._alerts.verify(message, certificate, self.root_of(certificate))
        reception.pending, reception.reason = not self.is_signed, "it has no tag"
        return _is_readable(message.trailer)

    def after_accept(self, reception: Reception, done_ns: Integers, confirm: Confirm) -> None:
        message, certificate, host = reception.message, reception.certificate, self.host
        stations = reception.receivers
        if self._needs_signature(reception):
            confirm(stations, done_ns)
            return
        if (receiver := self._receivers.get(certificate.digest)) is None:
            receiver = self.receiver_type(host, certificate, self.root_of(certificate))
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
    return slot * KEYS_PER_SLOT + (form and form - 1)


def _is_readable(trailer: bytes) -> bool:
    if not trailer or trailer[0] > KEYS_PER_SLOT:
        return False
    path_bytes = len(trailer) - _FIELDS.size - (VALUES_BYTES if trailer[0] else 0)
    return path_bytes in (0, TIMETABLE.path_bytes)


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
