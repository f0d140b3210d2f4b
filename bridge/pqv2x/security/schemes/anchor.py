"""Post-quantum authentication at ECDSA's cost, 100 ms late. Ours, and experimental.

docs/anchor.md specifies `anchor`, for a fleet that has migrated, and `anchor-hybrid`, which legacy
receivers can verify.
"""

from abc import abstractmethod
from random import Random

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
    ROOT_BYTES,
    TESLA_FIELDS_BYTES,
    AlertSettings,
    AnchoredChain,
    AnchoredReceiver,
    BufferedMessage,
    Root,
    SignedAlerts,
    TeslaFields,
    TeslaSender,
    Timetable,
    read_key_frame,
)

TIMETABLE = Timetable()
PATH_BYTES = TIMETABLE.path_bytes
_FRAMING = Purpose.FRAMING  # enum members are slow to look up


class HybridSettings(AlertSettings):
    lazy: bool = False
    """PQC receivers check ECDSA only on alerts and certificates, and wait for the key."""


class Anchored(StatefulScheme):
    """Trailer: index | key | tag, then a path if the certificate goes too.

    An alert's trailer: its key | the key's path | a signature.
    """

    default_ca_signature = "OV-Is"
    confirms_late = True
    filters_on_confirmation = True
    assumes_clock_bound = True
    uses_steady_clock = True
    confirms_alerts_at_once = True
    reacts_to_receptions = False
    control_types = (KEY_FRAMES,)
    _waits_for_key = True  # nothing authenticates a tagged message as it arrives

    @abstractmethod
    def root_of(self, certificate: Certificate) -> Root: ...

    def set_up(self, rng: Random) -> dict[str, Key]:
        self._pq_ca = self.meter.signature(self.ca_signature)
        algorithm = self.options.alert_signature
        self._alerts = SignedAlerts(self.meter, algorithm, TIMETABLE, b"pqv2x/anchor/alert")
        self._sender = TeslaSender(self, TIMETABLE)
        self._receivers: dict[bytes, AnchoredReceiver] = {}  # by the sender's digest
        return {}

    def enrol(self, clock_ns: int, rng: Random) -> Identity:
        """The chain's root ends the certificate's subject."""
        fields = self.pki.new_fields(clock_ns, rng)
        keys, subject = self.issue(fields, rng)
        chain = AnchoredChain(TIMETABLE, clock_ns, keys["alert"].public, rng)
        certificate = self.pki.certify(fields, subject + chain.root.encode(), clock_ns, rng)
        return Identity(certificate, keys, chain, chain.end_ns)

    def sign(self, identity: Identity, draft: Draft) -> Pieces:
        if draft.alert:
            return self._alerts.sign(identity, draft)
        trailer = [(_FRAMING, self._sender.fields(identity, draft))]
        if draft.with_certificate:
            chain: AnchoredChain = identity.state
            trailer.append((Purpose.CERTIFICATE, chain.path(chain.latest_due(draft.clock_ns))))
        return trailer

    def after_send(self, station: int, identity: Identity) -> None:
        self._sender.after_send(station, identity)

    def station_left(self, station: int) -> None:
        self._sender.station_left(station)

    def verify_at(self, reception: Reception) -> Flags:
        trailer = reception.message.trailer
        if reception.type.alert:
            reception.reason = "its alert key or signature is wrong"
            root = self.root_of(reception.certificate)
            return self._alerts.verify(reception.message, reception.certificate, root)
        reception.pending, reception.reason = self._waits_for_key, "it has no tag"
        has_length = len(trailer) - TESLA_FIELDS_BYTES in (0, PATH_BYTES)
        return has_length and TeslaFields.decode(trailer, TIMETABLE) is not None

    def after_accept(self, reception: Reception, done_ns: Integers, confirm: Confirm) -> None:
        message, certificate = reception.message, reception.certificate
        stations = reception.receivers
        if reception.type.alert:
            confirm(stations, done_ns)
            return
        host, fields = self.host, TeslaFields.decode(message.trailer, TIMETABLE)
        if (receiver := self._receivers.get(certificate.digest)) is None:
            root = self.root_of(certificate)
            receiver = AnchoredReceiver(host, TIMETABLE, certificate, root)
            self._receivers[certificate.digest] = receiver
        if fields is None or receiver.certificate.hash != certificate.hash:
            return
        receiver.heard_ns, clocks, index = host.now_ns, host.clocks(), fields.tag_index
        disclosed, path = index - TIMETABLE.delay_intervals, message.trailer[TESLA_FIELDS_BYTES:]
        due = receiver.where_due(disclosed, stations, clocks)
        # Only a message whose own key is true and due is held, so none can be planted ahead.
        holders, _ = receiver.hear_key(disclosed, fields.disclosed_key, path, due)
        if len(holders) < len(stations):
            done_ns = done_ns[stations.searchsorted(holders)]
        buffered = BufferedMessage(message.payload, index, fields.tag, host.now_ns, confirm)
        receiver.buffer(buffered, holders, clocks, done_ns)

    def hear_control(self, type: MessageType, data: bytes, receivers: Stations) -> None:
        if (frame := read_key_frame(data, TIMETABLE)) and (known := self._receivers.get(frame[0])):
            _, index, key = frame
            due = known.where_due(index, receivers, self.host.clocks())
            known.hear_key(index, key, b"", due, in_message=False)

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
            return self._alerts.forge_from(heard, stolen, draft)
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
@with_settings(AlertSettings)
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
            self._pq_ca,
            None,
            extension_bytes=ROOT_BYTES,
            lifetime_s=TIMETABLE.window_s,
            context=b"pqv2x/anchor",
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
            ecdsa,
            ecdsa,
            pq_ca=self._pq_ca,
            annex_bytes=ROOT_BYTES,
            lifetime_s=TIMETABLE.window_s,
            context=b"pqv2x/anchor-hybrid",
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
