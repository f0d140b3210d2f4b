"""The sending side of `tesla`, and the ECDSA check that comes first at receivers."""

from dataclasses import dataclass
from random import Random

from pqv2x.crypto import erasure
from pqv2x.seam import Integers, Stations
from pqv2x.security.certificate import Certificate
from pqv2x.security.deferred import DeferredScheme
from pqv2x.security.meter import Key
from pqv2x.security.reception import FORGET_AFTER_NS, OnConfirmed, Receivers
from pqv2x.security.scheme import Draft, Identity, Label
from pqv2x.security.schemes.single import SingleSignature
from pqv2x.security.schemes.tesla import chain
from pqv2x.security.schemes.tesla.chain import Root
from pqv2x.security.schemes.tesla.credential import Credential
from pqv2x.security.schemes.tesla.follower import Follower
from pqv2x.security.schemes.tesla.trailer import KEY_FRAME, Trailer
from pqv2x.security.wire import Message, Pieces, Purpose
from pqv2x.units import NS_PER_MS, to_ns

_SHARE_PERIOD_NS = 100 * NS_PER_MS


@dataclass(slots=True)
class _OwnChain:
    root: Root
    keys: bytes  # all of them, from index 0
    shares: list[bytes]
    next_share: int = 0
    last_message_ns: int | None = None

    def key(self, index: int) -> bytes:
        return chain.key_at(self.keys, index)

    def latest_due(self, clock_ns: int) -> int:
        return min((clock_ns - self.root.start_ns) // chain.INTERVAL_NS, chain.LAST_INDEX)

    def take_shares(self, clock_ns: int) -> tuple[int, bytes]:
        """One share for each 100 ms since the last message, so that any rate sends 9 a second."""
        elapsed_ns = clock_ns - (self.last_message_ns or clock_ns)
        count = min(max(round(elapsed_ns / _SHARE_PERIOD_NS), 1), chain.SHARES_NEEDED)
        first = self.next_share
        self.next_share = (first + count) % chain.SHARES_TOTAL
        self.last_message_ns = clock_ns
        return first, b"".join(self.shares[(first + n) % chain.SHARES_TOTAL] for n in range(count))


class Tesla(SingleSignature, DeferredScheme):
    name = "tesla"
    label = Label(
        "classical at once, quantum-safe once confirmed (experimental)",
        "Our own design, not reviewed. Acting before confirmation is acting on ECDSA. It needs "
        "clocks within `security.clock_bound`, and gives no post-quantum non-repudiation.",
    )
    follow_up_ns = 110 * NS_PER_MS

    def set_up(self, rng: Random) -> dict[str, Key]:
        self._pq = self.meter.signature(chain.CREDENTIAL_ALGORITHM)
        self._followers: dict[bytes, Follower] = {}
        return super().set_up(rng) | {"pq": self._pq.keygen(rng)}

    def enrol(self, clock_ns: int, rng: Random) -> Identity:
        identity = super().enrol(clock_ns, rng)
        salt = rng.randbytes(chain.SALT_BYTES)
        keys = chain.hash_down(salt, rng.randbytes(chain.KEY_BYTES), chain.LAST_INDEX, 0)
        root = Root(clock_ns - clock_ns % chain.WINDOW_NS, salt, keys[0])
        signed = root.signed_bytes(identity.certificate.hash)
        credential = root.encode() + self._pq.sign(self.authority["pq"], signed, rng)
        shares = erasure.encode(credential, chain.SHARES_NEEDED, chain.SHARES_TOTAL)
        identity.state = _OwnChain(root, b"".join(keys), shares)
        identity.expires_ns = root.start_ns + chain.WINDOW_NS
        return identity

    def sign(self, identity: Identity, draft: Draft) -> Pieces:
        own: _OwnChain = identity.state
        due = own.latest_due(draft.clock_ns)
        interval = due + chain.DELAY_INTERVALS
        tag = self._tag(own.root.salt, interval, own.key(interval), identity, draft)
        trailer = Trailer(interval, own.key(due), tag, *own.take_shares(draft.clock_ns))
        return self.sign_after(trailer.pieces(), identity, draft)

    def follow_up(self, identity: Identity, clock_ns: int) -> Pieces:
        own: _OwnChain = identity.state
        due = own.latest_due(clock_ns)
        return [(Purpose.FRAMING, KEY_FRAME.pack(identity.certificate.digest, due, own.key(due)))]

    def verify(self, message: Message, certificate: Certificate, pqc: bool) -> bool:
        return self.verify_last(message, certificate)

    def track(
        self,
        message: Message,
        certificate: Certificate,
        stations: Stations,
        accepted_ns: Integers,
        receivers: Receivers,
        on_confirmed: OnConfirmed,
    ) -> None:
        trailer = self._trailer(message)
        if trailer is None or not len(stations):
            return
        follower = self._followers.get(certificate.digest)
        if follower is None:
            credential = Credential(self.meter, self._pq, self.authority["pq"].public, certificate)
            follower = Follower(credential, self.meter, receivers, to_ns(self.settings.clock_bound))
            self._followers[certificate.digest] = follower
        if follower.credential.certificate.hash == certificate.hash:
            follower.hear_message(message, trailer, stations, accepted_ns, on_confirmed)

    def hear_follow_up(self, data: bytes, stations: Stations, receivers: Receivers) -> None:
        if len(data) == KEY_FRAME.size:
            digest, index, key = KEY_FRAME.unpack(data)
            if follower := self._followers.get(digest):
                follower.hear_key(index, key, stations)

    def forget_silent(self, now_ns: int) -> None:
        since_ns = now_ns - FORGET_AFTER_NS
        self._followers = {d: f for d, f in self._followers.items() if f.heard_ns >= since_ns}

    def forge_from(
        self, heard: Message, victim: Identity, stolen: Identity, draft: Draft
    ) -> Pieces:
        """Tag with the key that `heard` disclosed, and repeat its shares."""
        trailer = self._trailer(heard)
        if trailer is None or trailer.interval < 2 * chain.DELAY_INTERVALS:
            return self.sign_after([], stolen, draft)
        salt = victim.state.root.salt  # public: it is in the credential
        interval, key = trailer.interval - chain.DELAY_INTERVALS, trailer.disclosed_key
        earlier_key = chain.hash_down(salt, key, interval, interval - chain.DELAY_INTERVALS)[0]
        tag = self._tag(salt, interval, key, stolen, draft)
        forged = trailer._replace(interval=interval, disclosed_key=earlier_key, tag=tag)
        return self.sign_after(forged.pieces(), stolen, draft)

    def _tag(self, salt: bytes, index: int, key: bytes, identity: Identity, draft: Draft) -> bytes:
        arguments = (salt, index, key, identity.certificate.hash, draft.payload)
        return self.meter.run("HMAC-SHA-256", "tag", chain.make_tag, *arguments)

    def _trailer(self, message: Message) -> Trailer | None:
        return Trailer.decode(message.trailer[: -self.algorithm.signature_bytes])
