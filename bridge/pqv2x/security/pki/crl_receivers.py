"""What receivers do with a revocation list's packets, and with the list once they hold it."""

from collections import Counter
from collections.abc import Callable
from functools import partial

import numpy as np

from pqv2x._native import NEVER, StationMap
from pqv2x.crypto import Operation, Work
from pqv2x.seam import Stations
from pqv2x.security.host import SchemeHost
from pqv2x.security.message import Pieces, join
from pqv2x.security.pki import crl, crl_packets
from pqv2x.security.pki.certificate import Certificate
from pqv2x.security.pki.crl_packets import Head, Share
from pqv2x.security.pki.parts import PartStore
from pqv2x.security.pki.signer import Signer
from pqv2x.security.pki.store import CertificateStore

_HASH, _ENCODE = [Operation("SHA-256", "hash")], [Operation("Reed-Solomon", "encode")]
# No profile has a time for one AES block. In software it takes about a quarter of a hash's 64 B.
_AES_BLOCKS_A_HASH = 4
# Linkage values are worked out in slices, with a pause after each, so that messages can pass.
_HASHES_A_SLICE = 1000


class SignedList:
    """One list whose head is truly signed, at all the receivers that have some of it."""

    def __init__(self, head: Head, store: CertificateStore) -> None:
        self.head, self._store = head, store
        self.head_known_ns = StationMap()
        self.segment_known = [StationMap() for _ in range(head.segments)]
        self.segment_counts: Counter[int] = Counter()  # by station
        self.held_ns: dict[int, int] = {}  # by station
        # The rest is known once any station has every segment.
        self.segments: dict[int, bytes] = {}
        self.crl: crl.Crl | None = None
        self.packets: list[Pieces] = []
        self.true_packets: frozenset[bytes] = frozenset()
        self._named: set[bytes] = set()  # the digests of the tickets on it that anyone has heard

    def open(self) -> None:
        """Raises ValueError if the signed bytes are no list."""
        if self.crl is None:
            segments = [self.segments[number] for number in range(self.head.segments)]
            self.crl = crl.decode(b"".join(segments))
            self.packets = crl_packets.carousel(self.head, segments)
            self.true_packets = frozenset(map(join, self.packets))
            self._store.watch(self._look_up)

    def hold(self, station: int, now_ns: int) -> None:
        self.held_ns[station] = now_ns
        for digest in self._named:
            self._store.revoke(digest, _only(station), np.array([now_ns]))

    def _look_up(self, certificate: Certificate) -> None:
        if self.crl and self.crl.names(certificate):
            self._named.add(certificate.digest)
            holders = np.fromiter(self.held_ns, np.uint32)
            times_ns = np.fromiter(self.held_ns.values(), np.int64)
            self._store.revoke(certificate.digest, holders, times_ns)


class CrlReceivers:
    """One object serves all receivers. Each has only what it heard itself."""

    def __init__(
        self,
        host: SchemeHost,
        store: CertificateStore,
        signer: Signer,
        on_held: Callable[[int, SignedList], object],
    ) -> None:
        self._host, self._store, self._signer, self._on_held = host, store, signer, on_held
        self._parts = PartStore(host.charge_checks)
        self._checks: dict[tuple[Head, bool], tuple[bool, Work]] = {}
        self.lists: dict[bytes, SignedList] = {}  # by name

    def from_back_end(self, head: Head, segments: list[bytes]) -> SignedList:
        signed = self.lists[head.name] = SignedList(head, self._store)
        signed.segments = dict(enumerate(segments))
        signed.open()
        return signed

    def give(self, station: int, signed: SignedList) -> None:
        """To a station that has a link to the back end."""
        for known in (signed.head_known_ns, *signed.segment_known):
            known.set(_only(station), np.array([self._host.now_ns]))
        self._hold(station, signed)

    def hear(self, data: bytes, receivers: Stations) -> None:
        packet = crl_packets.read(data)
        if isinstance(packet, Head):
            is_pqc = self._host.pqc(receivers)
            self._hear_head(packet, receivers[is_pqc], True)
            self._hear_head(packet, receivers[~is_pqc], False)
        elif packet and (signed := self.lists.get(packet.list_name)):
            self._hear_share(signed, packet, receivers)

    def _hear_head(self, head: Head, stations: Stations, pqc: bool) -> None:
        if signed := self.lists.get(head.name):
            stations = signed.head_known_ns.absent(stations)
        if not len(stations):
            return
        if (head, pqc) not in self._checks:
            self._checks[head, pqc] = self._host.meter.measure(head.is_signed_by, self._signer, pqc)
        is_true, work = self._checks[head, pqc]
        done_ns, _ = self._host.charge_checks(stations, work)
        if is_true:
            signed = self.lists.setdefault(head.name, signed or SignedList(head, self._store))
            checked = done_ns != NEVER
            signed.head_known_ns.set(stations[checked], done_ns[checked])

    def _hear_share(self, signed: SignedList, share: Share, stations: Stations) -> None:
        """Without the head nothing could be checked, so a receiver keeps no share until then."""
        if share.segment >= signed.head.segments:
            return
        now_ns, name = self._host.now_ns, share.list_name + bytes([share.segment])
        stations = signed.segment_known[share.segment].absent(stations)
        stations = stations[signed.head_known_ns.get(stations) <= now_ns]
        check = partial(self._check_segment, signed, share.segment)
        self._parts.hear(name, share.part, stations, now_ns, check)

    def _check_segment(
        self, signed: SignedList, number: int, stations: Stations, data: bytes
    ) -> Stations:
        if not signed.head.has_segment(number, data):
            return stations[:0]
        signed.segments[number] = data
        # Each codes the segment again, so that it can pass any share on.
        done_ns, _ = self._host.charge_checks(stations, _ENCODE, None, True)
        signed.segment_known[number].set(stations, done_ns)
        for station, ready_ns in zip(stations.tolist(), done_ns.tolist(), strict=True):
            signed.segment_counts[station] += 1
            if signed.segment_counts[station] == signed.head.segments:
                self._host.at(ready_ns, station, partial(self._read_list, station, signed))
        return stations

    def _read_list(self, station: int, signed: SignedList) -> None:
        try:
            signed.open()
        except ValueError:
            return
        blocks = 0
        if isinstance(listed := signed.crl, crl.LinkedCrl):
            blocks = 2 * len(listed.vehicles) * max(listed.jmax, 1)
        self._expand(station, signed, -(-blocks // _AES_BLOCKS_A_HASH))

    def _expand(self, station: int, signed: SignedList, hashes_left: int) -> None:
        if not hashes_left:
            self._hold(station, signed)
            return
        hashes = min(hashes_left, _HASHES_A_SLICE)
        charge = self._host.charge_checks(_only(station), _HASH, np.array([hashes]), True)
        done_ns, charged_ns = (each.item() for each in charge)
        go_on = partial(self._expand, station, signed, hashes_left - hashes)
        self._host.at(done_ns + charged_ns, station, go_on)

    def _hold(self, station: int, signed: SignedList) -> None:
        signed.hold(station, self._host.now_ns)
        self._on_held(station, signed)


def _only(station: int) -> Stations:
    return np.array([station], np.uint32)
