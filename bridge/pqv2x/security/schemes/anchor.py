"""Post-quantum authentication at ECDSA's cost, 100 ms late. Ours, and experimental.

docs/anchor.md specifies `anchor`, for a fleet that has migrated, and `anchor-hybrid`, which legacy
receivers can verify.
"""

from abc import abstractmethod
from random import Random

import numpy as np
from pydantic import field_validator

from pqv2x.crypto import ECDSA, signature
from pqv2x.crypto.hashes import sha256
from pqv2x.plugins import PluginSettings, with_settings
from pqv2x.security import (
    NEVER,
    Certificate,
    Clocks,
    Confirm,
    Draft,
    Flags,
    Identity,
    Integers,
    Key,
    Label,
    Message,
    MessageType,
    Pieces,
    Purpose,
    Reception,
    SecurityProfile,
    StatefulScheme,
    Stations,
    register_scheme,
)
from pqv2x.security.tesla import (
    KEY_FRAMES,
    ONE_HASH,
    ROOT_BYTES,
    TESLA_FIELDS_BYTES,
    BufferedMessage,
    CheckpointTree,
    KeyChain,
    Root,
    TeslaFields,
    TeslaReceiver,
    TeslaSender,
    Timetable,
    read_key_frame,
)

TIMETABLE = Timetable()
_DEPTH = 5
_ALERT_LEAF = 2**_DEPTH - 1  # the leaves before it are the chain's checkpoints
PATH_BYTES = _DEPTH * CheckpointTree.NODE_BYTES
# A receiver that is further behind than this goes by the tree, which bounds what a key costs it.
NEAR_INTERVALS = TIMETABLE.checkpoint_intervals
_ALERT_CONTEXT = b"pqv2x/anchor/alert"
_FRAMING = Purpose.FRAMING  # enum members are slow to look up


class AnchorSettings(PluginSettings):
    alert_signature: str = "Falcon-padded-512"
    """The post-quantum algorithm that signs alerts."""

    @field_validator("alert_signature")
    @classmethod
    def _is_post_quantum(cls, name: str) -> str:
        if not (algorithm := signature(name)).quantum_safe:
            raise ValueError(f"it must be post-quantum, not {name}")
        return algorithm.name


class HybridSettings(AnchorSettings):
    lazy: bool = False
    """PQC receivers check ECDSA only on alerts and certificates, and wait for the key."""


class _AnchoredChain(KeyChain):
    def __init__(self, clock_ns: int, alert_key: bytes, rng: Random) -> None:
        super().__init__(TIMETABLE, clock_ns, rng)
        self.tree = CheckpointTree(self.root.salt, [*self.checkpoints, alert_key])
        self.root = Root(self.root.start_ns, self.root.salt, self.tree.root)


class Anchored(StatefulScheme):
    """Trailer: index | key | tag, then a path if the certificate goes too.

    An alert's trailer: its key | the key's path | a signature.
    """

    default_ca_signature = "OV-Is"
    confirms_late = True
    filters_on_confirmation = True
    assumes_clock_bound = True
    confirms_alerts_at_once = True
    reacts_to_receptions = False
    control_types = (KEY_FRAMES,)
    _waits_for_key = True  # nothing authenticates a tagged message as it arrives

    @abstractmethod
    def root_of(self, certificate: Certificate) -> Root: ...

    def set_up(self, rng: Random) -> dict[str, Key]:
        self._pq_ca = self.meter.signature(self.ca_signature)
        self._alerts = self.meter.signature(self.options.alert_signature)
        self._sender = TeslaSender(self, TIMETABLE)
        self._receivers: dict[bytes, TeslaReceiver] = {}  # by the sender's digest
        return {}

    def enrol(self, clock_ns: int, rng: Random) -> Identity:
        """The chain's root ends the certificate's subject."""
        fields = self.pki.new_fields(clock_ns, rng)
        keys, subject = self.issue(fields, rng)
        chain = _AnchoredChain(clock_ns, keys["alert"].public, rng)
        certificate = self.pki.certify(fields, subject + chain.root.encode(), clock_ns, rng)
        return Identity(certificate, keys, chain, chain.end_ns)

    def sign(self, identity: Identity, draft: Draft) -> Pieces:
        if draft.alert:
            key, signed = identity.keys["alert"], identity.certificate.hash + draft.payload
            return [
                (Purpose.KEY, key.public),
                (Purpose.CERTIFICATE, identity.state.tree.path(_ALERT_LEAF)),
                (Purpose.SIGNATURE, self._alerts.sign(key, _ALERT_CONTEXT + signed, draft.rng)),
            ]
        trailer = [(_FRAMING, self._sender.fields(identity, draft))]
        if draft.with_certificate:
            leaf = identity.state.latest_due(draft.clock_ns) // TIMETABLE.checkpoint_intervals
            trailer.append((Purpose.CERTIFICATE, identity.state.tree.path(leaf)))
        return trailer

    def after_send(self, station: int, identity: Identity) -> None:
        self._sender.after_send(station, identity)

    def verify_at(self, reception: Reception) -> Flags:
        trailer = reception.message.trailer
        if reception.type.alert:
            reception.reason = "its alert key or signature is wrong"
            return self._is_true_alert(reception.message, reception.certificate)
        reception.pending, reception.reason = self._waits_for_key, "it has no tag"
        has_length = len(trailer) - TESLA_FIELDS_BYTES in (0, PATH_BYTES)
        return has_length and TeslaFields.decode(trailer, TIMETABLE) is not None

    def _is_true_alert(self, message: Message, certificate: Certificate) -> bool:
        root, trailer = self.root_of(certificate), message.trailer
        at = self._alerts.public_key_bytes
        key, path = trailer[:at], trailer[at : at + PATH_BYTES]
        signed = _ALERT_CONTEXT + certificate.hash + message.payload
        return (
            self.is_in_window(root, message.made_ns)
            and len(path) == PATH_BYTES
            and self.is_alert_key(root, key, path)
            and self.is_alert_signature(key, signed, trailer[at + PATH_BYTES :])
        )

    def is_in_window(self, root: Root, made_ns: int) -> bool:
        return 0 <= made_ns - root.start_ns < TIMETABLE.window_ns

    def is_alert_key(self, root: Root, key: bytes, path: bytes) -> bool:
        return (
            CheckpointTree.climb(root.salt, _ALERT_LEAF, key, path, self._hash) == root.commitment
        )

    def is_alert_signature(self, key: bytes, signed: bytes, signature: bytes) -> bool:
        return self._alerts.verify(key, signed, signature)

    def is_checkpoint(self, root: Root, leaf: int, key: bytes, path: bytes) -> bool:
        return CheckpointTree.climb(root.salt, leaf, key, path) == root.commitment

    def _hash(self, data: bytes) -> bytes:
        return self.meter.run("SHA-256", "hash", sha256, data)

    def after_accept(self, reception: Reception, done_ns: Integers, confirm: Confirm) -> None:
        message, certificate = reception.message, reception.certificate
        stations = reception.receivers
        if reception.type.alert:
            confirm(stations, done_ns)
            return
        host, fields = self.host, TeslaFields.decode(message.trailer, TIMETABLE)
        if (receiver := self._receivers.get(certificate.digest)) is None:
            receiver = TeslaReceiver(host, TIMETABLE, certificate, self.root_of(certificate))
            self._receivers[certificate.digest] = receiver
        if fields is None or receiver.certificate.hash != certificate.hash:
            return
        receiver.heard_ns, clocks, index = host.now_ns, host.clocks(), fields.tag_index
        key = (index - TIMETABLE.delay_intervals, fields.disclosed_key)
        self._hear_key(receiver, *key, message.trailer[TESLA_FIELDS_BYTES:], stations, clocks)
        buffered = BufferedMessage(message.payload, index, fields.tag, host.now_ns, confirm)
        receiver.buffer(buffered, stations, clocks, done_ns)

    def hear_control(self, type: MessageType, data: bytes, receivers: Stations) -> None:
        if (frame := read_key_frame(data, TIMETABLE)) and (known := self._receivers.get(frame[0])):
            self._hear_key(known, *frame[1:], b"", receivers, self.host.clocks())

    def _hear_key(
        self,
        receiver: TeslaReceiver,
        index: int,
        key: bytes,
        path: bytes,
        stations: Stations,
        clocks: Clocks,
    ) -> None:
        stations, root = receiver.where_due(index, stations, clocks), receiver.root
        hashes, most = receiver.steps(stations, index, NEVER)
        if most > NEAR_INTERVALS:
            is_far = hashes > NEAR_INTERVALS
            far, stations, hashes = stations[is_far], stations[~is_far], hashes[~is_far]
            if path:
                leaf, above = divmod(index, TIMETABLE.checkpoint_intervals)
                climb_hashes = np.full(len(far), above + 1 + _DEPTH)
                done_ns, _ = self.host.charge_checks(far, ONE_HASH, climb_hashes)
                if self.is_checkpoint(root, leaf, root.key_below(key, index, index - above), path):
                    receiver.trust(index, key, far, done_ns)
        if len(stations):
            done_ns, _ = self.host.charge_checks(stations, ONE_HASH, hashes)
            if receiver.is_on_chain(index, key):
                receiver.trust(index, key, stations, done_ns)

    def forget_silent(self, since_ns: int) -> None:
        self._receivers = {d: r for d, r in self._receivers.items() if r.heard_ns >= since_ns}

    def forget_at(self, digest: bytes, receivers: Stations) -> None:
        if known := self._receivers.get(digest):
            known.forget_at(receivers)

    def forge_from(
        self, heard: Message, victim: Identity, stolen: Identity, draft: Draft
    ) -> Pieces:
        """Tag with the key that `heard` disclosed. An alert gets the heard key and path."""
        trailer = heard.trailer
        if draft.alert:
            certified = trailer[: self._alerts.public_key_bytes + PATH_BYTES]
            return [(Purpose.KEY, certified), self.sign(stolen, draft)[-1]]
        if fields := self._sender.fields_under_disclosed(trailer, victim, draft):
            trailer = fields + trailer[TESLA_FIELDS_BYTES:]
        return [(_FRAMING, trailer)]

    def falsify(self, heard: Message, victim: Identity, stolen: Identity, draft: Draft) -> Pieces:
        """A false key, with a false path."""
        fields = self._sender.false_fields(victim, stolen, draft)
        return [(_FRAMING, fields + draft.rng.randbytes(PATH_BYTES))]

    def false_control(
        self, victim: Identity, clock_ns: int, rng: Random
    ) -> tuple[MessageType, Pieces]:
        return self._sender.false_key_frame(victim, clock_ns, rng)


@register_scheme
@with_settings(AnchorSettings)
class Anchor(Anchored):
    """Its certificate's subject is the root alone."""

    name = "anchor"
    label = Label(
        "nothing at once, quantum-safe once confirmed (experimental)",
        "Our own design, not reviewed. Nothing is authenticated for about 100 ms, except alerts, "
        "which are signed. With clocks beyond `security.clock_bound` even a classical attacker "
        "forges. Legacy receivers can verify nothing, and only alerts cannot be denied.",
    )
    uses_settings = ("ca_signature", "clock_bound")

    def set_up(self, rng: Random) -> dict[str, Key]:
        super().set_up(rng)
        profile = SecurityProfile(
            self._pq_ca, None, extension_bytes=ROOT_BYTES, context=b"pqv2x/anchor"
        )
        return self.use_profile(profile, rng)

    def issue(self, fields: bytes, rng: Random) -> tuple[dict[str, Key], bytes]:
        return {"alert": self._alerts.keygen(rng)}, b""

    def root_of(self, certificate: Certificate) -> Root:
        return Root.decode(certificate.content(0, ROOT_BYTES))

    def verify(self, message: Message, certificate: Certificate, pqc: bool) -> bool:
        return pqc


@register_scheme
@with_settings(HybridSettings)
class AnchorHybrid(Anchored):
    """Its certificate is `ecdsa`'s, with the root for an annex. ECDSA signs each message too."""

    name = "anchor-hybrid"
    label = Label(
        "classical at once, quantum-safe once confirmed (experimental)",
        "Our own design, not reviewed. Acting before confirmation is acting on ECDSA, except on "
        "alerts, which are signed. It needs clocks within `security.clock_bound`.",
    )
    uses_settings = ("ca_signature", "clock_bound")

    @classmethod
    def label_under(cls, options: HybridSettings) -> Label:
        lazy = Label(
            Anchor.label.short,
            "Our own design, not reviewed. PQC receivers check ECDSA only on alerts, so they have "
            "`anchor`'s security, and legacy receivers have ECDSA's.",
        )
        return lazy if options.lazy else cls.label

    def set_up(self, rng: Random) -> dict[str, Key]:
        super().set_up(rng)
        self._ecdsa = ecdsa = self.meter.signature(ECDSA)
        self._waits_for_key = self.options.lazy
        profile = SecurityProfile(
            ecdsa, ecdsa, pq_ca=self._pq_ca, annex_bytes=ROOT_BYTES, context=b"pqv2x/anchor-hybrid"
        )
        return self.use_profile(profile, rng)

    def issue(self, fields: bytes, rng: Random) -> tuple[dict[str, Key], bytes]:
        key = self._ecdsa.keygen(rng)
        return {"signing": key, "alert": self._alerts.keygen(rng)}, key.public

    def check_certificate(self, certificate: Certificate, pqc: bool) -> bool:
        # A quantum attacker can forge only ECDSA, so this order turns it away after one check.
        return (not pqc or self.pki.verify_pq(certificate)) and self.pki.verify(certificate)

    def root_of(self, certificate: Certificate) -> Root:
        return Root.decode(self.pki.annex(certificate))

    def verify(self, message: Message, certificate: Certificate, pqc: bool) -> bool:
        return (pqc and self._waits_for_key) or self.verify_signature(message, certificate)

    def verify_at(self, reception: Reception) -> Flags:
        unchecked = self._waits_for_key and reception.type.alert
        if unchecked and not self.verify_signature(reception.message, reception.certificate):
            return False
        return super().verify_at(reception)
