"""ECDSA at once, and post-quantum confirmation about 100 ms later. Ours, and experimental.

A post-quantum CA signs each chain's root. That credential travels in erasure-coded shares.
"""

from collections import deque
from functools import cached_property
from random import Random

import numpy as np

from pqv2x.crypto import ECDSA, MeteredSignature, Work
from pqv2x.security import (
    NEVER,
    Certificate,
    CertificatePart,
    Clocks,
    Confirm,
    Draft,
    Identity,
    Integers,
    Key,
    Label,
    Message,
    MessageType,
    PartStore,
    Pieces,
    Purpose,
    Reception,
    SchemeHost,
    SecurityProfile,
    StatefulScheme,
    StationMap,
    Stations,
    cut_shares,
    register_scheme,
    share_bytes,
    when_both,
)
from pqv2x.security.tesla import (
    KEY_FRAMES,
    ONE_HASH,
    ROOT_BYTES,
    TESLA_FIELDS_BYTES,
    BufferedMessage,
    KeyChain,
    Root,
    TeslaFields,
    TeslaReceiver,
    TeslaSender,
    Timetable,
    read_key_frame,
)
from pqv2x.units import NS_PER_MS, NS_PER_S

TIMETABLE = Timetable()
SHARES_NEEDED = 4
SHARES_TOTAL = 16
_SHARE_PERIOD_NS = 300 * NS_PER_MS
_LENGTH_BYTES = 4
_EARLY_MESSAGES = 32
# A longer walk down the chain needs a signed message, and this long since the last that failed.
_SHORT_WALK_HASHES = TIMETABLE.checkpoint_intervals
_LONG_WALK_PAUSE_NS = NS_PER_S
_FRAMING, _CERTIFICATE = Purpose.FRAMING, Purpose.CERTIFICATE  # enum members are slow to look up


class _CredentialAuthority:
    """A credential is root | signature. One that varies in length is padded, after its length."""

    def __init__(self, algorithm: MeteredSignature) -> None:
        self._algorithm = algorithm
        self._length_bytes = _LENGTH_BYTES if algorithm.varies_in_length else 0
        self._longest_bytes = ROOT_BYTES + self._length_bytes + algorithm.signature_bytes
        self.share_bytes = share_bytes(self._longest_bytes, SHARES_NEEDED)

    def issue(self, key: Key, root: Root, certificate: Certificate, rng: Random) -> list[bytes]:
        """The credential's shares."""
        signature = self._algorithm.sign(key, self._signed(root, certificate), rng)
        length = len(signature).to_bytes(_LENGTH_BYTES) if self._length_bytes else b""
        data = (root.encode() + length + signature).ljust(self._longest_bytes, b"\0")
        return [share.data for share in cut_shares(data, SHARES_NEEDED)]

    def check(self, key: Key, data: bytes, certificate: Certificate) -> bool:
        if len(data) != self._longest_bytes:
            return False
        root, at = Root.decode(data), ROOT_BYTES + self._length_bytes
        length = int.from_bytes(data[ROOT_BYTES:at]) or self._algorithm.signature_bytes
        signature = data[at : at + length]
        return self._algorithm.verify(key.public, self._signed(root, certificate), signature)

    def _signed(self, root: Root, certificate: Certificate) -> bytes:
        return b"pqv2x/tesla" + certificate.hash + root.encode()


class _SharedChain(KeyChain):
    shares: list[bytes]  # of its credential
    _next_share = 0
    _share_due_ns: int | None = None

    def take_shares(self, clock_ns: int) -> tuple[int, bytes]:
        """Those that have fallen due since the last message, so that any rate sends as many."""
        if (due_ns := self._share_due_ns) is None:  # each sender has a phase of its own
            due_ns = clock_ns - self.root.salt[0] * _SHARE_PERIOD_NS // 256
        due_ns = min(due_ns, clock_ns + _SHARE_PERIOD_NS)  # the clock may have been set back
        count = (clock_ns - due_ns) // _SHARE_PERIOD_NS + 1
        self._share_due_ns = due_ns + count * _SHARE_PERIOD_NS
        first, count = self._next_share, min(count, SHARES_NEEDED)
        self._next_share = (first + count) % SHARES_TOTAL
        return first, b"".join([self.shares[(first + n) % SHARES_TOTAL] for n in range(count)])


class _Credential:
    """Which receivers have rebuilt and checked one sender's credential."""

    def __init__(
        self, host: SchemeHost, authority: _CredentialAuthority, key: Key, certificate: Certificate
    ) -> None:
        self._host, self._authority, self._key = host, authority, key
        self.certificate = certificate
        self.root: Root | None = None
        self.known_from_ns = StationMap()
        self._true: tuple[bytes, Work] | None = None  # checked once, and paid for by each

    def collect(self, store: PartStore, first: int, shares: bytes, stations: Stations) -> None:
        size, digest = self._authority.share_bytes, self.certificate.digest
        for number, at in enumerate(range(0, len(shares), size), first):
            data, lacking = shares[at : at + size], self.known_from_ns.absent(stations)
            share = CertificatePart(number % SHARES_TOTAL, SHARES_TOTAL, data, SHARES_NEEDED)
            store.hear(digest, share, lacking, self._host.now_ns, self._check)

    def _check(self, stations: Stations, data: bytes) -> Stations:
        host = self._host
        if not (self._true and self._true[0] == data):
            check = self._authority.check
            is_true, work = host.meter.measure(check, self._key, data, self.certificate)
            if not is_true:
                host.charge_checks(stations, work)
                return stations[:0]
            self.root, self._true = Root.decode(data), (data, work)
        self.known_from_ns.set(stations, host.charge_checks(stations, self._true[1])[0])
        return stations


class _Receivers:
    """What receivers do with one sender's keys and messages, once they have its credential."""

    def __init__(self, host: SchemeHost, credential: _Credential) -> None:
        self._host, self.credential = host, credential
        self.heard_ns = 0
        self._receiver: TeslaReceiver | None = None
        # Until the credential gives the timetable: messages, receivers, clocks and times.
        self._early: deque[tuple[BufferedMessage, Stations, Clocks, Integers]] = deque(
            maxlen=_EARLY_MESSAGES
        )
        self._misled_ns = StationMap()  # when each last made a long walk for a false key

    def hear_message(
        self, message: BufferedMessage, disclosed_key: bytes, stations: Stations, ready_ns: Integers
    ) -> None:
        host, credential = self._host, self.credential
        self.heard_ns = host.now_ns
        if self._receiver is None and (root := credential.root):
            certificate = credential.certificate
            self._receiver = TeslaReceiver(host, TIMETABLE, certificate, root)
            self._receiver.trust(0, root.commitment, stations[:0], ready_ns[:0])
            while self._early:
                self._receiver.buffer(*self._early.popleft())
        clocks = host.clocks()
        if self._receiver is None:
            self._early.append((message, stations, clocks, ready_ns))
            return
        # A message whose own key is false, or not yet due, is not held: none can be planted ahead.
        index = message.index - TIMETABLE.delay_intervals
        due = self._receiver.where_due(index, stations, clocks)
        if len(misled := self.hear_key(index, disclosed_key, due, signed=True)):
            due = np.setdiff1d(due, misled)
        if len(due) < len(stations):
            ready_ns = ready_ns[stations.searchsorted(due)]
        self._receiver.buffer(message, due, clocks, ready_ns)

    def hear_key_frame(self, index: int, key: bytes, stations: Stations) -> None:
        if self._receiver:
            due = self._receiver.where_due(index, stations, self._host.clocks())
            self.hear_key(index, key, due, signed=False)

    def hear_key(self, index: int, key: bytes, due: Stations, signed: bool) -> Stations:
        """Returns the stations that found it false. Those without the credential cannot tell."""
        receiver, now_ns = self._receiver, self._host.now_ns
        assert receiver
        stations, ready_ns = self.credential.known_from_ns.among(due)
        hashes, most = receiver.steps(stations, index, index)
        if most > _SHORT_WALK_HASHES:
            misled_ns = self._misled_ns.get(stations)
            rested = (misled_ns <= now_ns - _LONG_WALK_PAUSE_NS) | (misled_ns == NEVER)
            walks = (hashes <= _SHORT_WALK_HASHES) | (signed & rested)
            stations, hashes, ready_ns = stations[walks], hashes[walks], ready_ns[walks]
        if not len(stations):
            return stations
        done_ns, _ = self._host.charge_checks(stations, ONE_HASH, hashes, admitted=signed)
        if receiver.is_on_chain(index, key):
            receiver.trust(index, key, *when_both(stations, done_ns, ready_ns))
            return stations[:0]
        if most > _SHORT_WALK_HASHES:
            misled = stations[hashes > _SHORT_WALK_HASHES]
            self._misled_ns.set(misled, np.full(len(misled), now_ns))
        return stations

    def forget_at(self, stations: Stations) -> None:
        self.credential.known_from_ns.set(stations, np.full(len(stations), NEVER))
        if self._receiver:
            self._receiver.forget_at(stations)


@register_scheme
class Tesla(StatefulScheme):
    """Trailer: index | disclosed key | tag | the first share's number | shares."""

    name = "tesla"
    label = Label(
        "classical at once, quantum-safe once confirmed (experimental)",
        "Our own design, not reviewed. Acting before confirmation is acting on ECDSA. It needs "
        "clocks within `security.clock_bound`, and gives no post-quantum non-repudiation.",
    )
    uses_settings = ("ca_signature", "clock_bound")
    confirms_late = True
    assumes_clock_bound = True
    uses_steady_clock = True
    reacts_to_receptions = False
    control_types = (KEY_FRAMES,)

    def set_up(self, rng: Random) -> dict[str, Key]:
        ecdsa, pq = self.meter.signature(ECDSA), self.meter.signature(self.ca_signature)
        self.security_profile = SecurityProfile(ecdsa, ecdsa, lifetime_s=TIMETABLE.window_s)
        self._credentials, self._sender = _CredentialAuthority(pq), TeslaSender(self, TIMETABLE)
        self._receivers: dict[bytes, _Receivers] = {}  # by the sender's digest
        return {"signing": ecdsa.keygen(rng), "pq": pq.keygen(rng)}

    @cached_property
    def _shares(self) -> PartStore:
        return PartStore(self.host.charge_checks)

    def enrol(self, clock_ns: int, rng: Random) -> Identity:
        identity = super().enrol(clock_ns, rng)
        chain = identity.state = _SharedChain(TIMETABLE, clock_ns, rng)
        key, identity.expires_ns = self.authority["pq"], chain.end_ns
        chain.shares = self._credentials.issue(key, chain.root, identity.certificate, rng)
        return identity

    def sign(self, identity: Identity, draft: Draft) -> Pieces:
        fields = self._sender.fields(identity, draft)
        return _trailer(fields, *identity.state.take_shares(draft.clock_ns))

    def after_send(self, station: int, identity: Identity) -> None:
        self._sender.after_send(station, identity)

    def station_left(self, station: int) -> None:
        self._sender.station_left(station)

    def after_accept(self, reception: Reception, done_ns: Integers, confirm: Confirm) -> None:
        message, certificate, host = reception.message, reception.certificate, self.host
        if (trailer := self._read(message.trailer)) is None:
            return
        if (receivers := self._receivers.get(certificate.digest)) is None:
            credential = _Credential(host, self._credentials, self.authority["pq"], certificate)
            receivers = self._receivers[certificate.digest] = _Receivers(host, credential)
        if receivers.credential.certificate.hash != certificate.hash:
            return
        (fields, first, shares), stations = trailer, reception.receivers
        receivers.credential.collect(self._shares, first, shares, stations)
        buffered = BufferedMessage(
            message.payload, fields.tag_index, fields.tag, host.now_ns, confirm
        )
        receivers.hear_message(buffered, fields.disclosed_key, stations, done_ns)

    def hear_control(self, type: MessageType, data: bytes, receivers: Stations) -> None:
        if (frame := read_key_frame(data, TIMETABLE)) and (known := self._receivers.get(frame[0])):
            known.hear_key_frame(*frame[1:], receivers)

    def forget_silent(self, since_ns: int) -> None:
        self._receivers = {d: r for d, r in self._receivers.items() if r.heard_ns >= since_ns}
        self._shares.forget_silent(since_ns)

    def forget_at(self, digest: bytes, receivers: Stations) -> None:
        if known := self._receivers.get(digest):
            known.forget_at(receivers)

    def forge_from(
        self, heard: Message, victim: Identity, stolen: Identity, draft: Draft
    ) -> Pieces:
        """Tag with the key that `heard` disclosed, and repeat its shares."""
        trailer = self._read(heard.trailer)
        fields = trailer and self._sender.fields_under_disclosed(heard.trailer, victim, draft)
        return _trailer(fields, *trailer[1:]) if trailer and fields else []

    def falsify(self, heard: Message, victim: Identity, stolen: Identity, draft: Draft) -> Pieces:
        """A false key, beside the heard shares or a false one."""
        rng, trailer = draft.rng, self._read(heard.trailer)
        if trailer and rng.getrandbits(1):
            shares = trailer[1:]
        else:
            shares = rng.randrange(SHARES_TOTAL), rng.randbytes(self._credentials.share_bytes)
        return _trailer(self._sender.false_fields(victim, stolen, draft), *shares)

    def false_control(
        self, victim: Identity, clock_ns: int, rng: Random
    ) -> tuple[MessageType, Pieces]:
        return self._sender.false_key_frame(victim, clock_ns, rng)

    def _read(self, trailer: bytes) -> tuple[TeslaFields, int, bytes] | None:
        """Its fields, the first share's number, and the shares."""
        shares = trailer[TESLA_FIELDS_BYTES + 1 :]
        count, spare = divmod(len(shares), self._credentials.share_bytes)
        if spare or count > SHARES_NEEDED or len(trailer) <= TESLA_FIELDS_BYTES:
            return None
        fields = TeslaFields.decode(trailer, TIMETABLE)
        return (fields, trailer[TESLA_FIELDS_BYTES], shares) if fields else None


def _trailer(fields: bytes, first_share: int, shares: bytes) -> Pieces:
    return [(_FRAMING, fields + bytes([first_share])), (_CERTIFICATE, shares)]
