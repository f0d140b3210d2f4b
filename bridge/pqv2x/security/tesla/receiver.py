"""What receivers do with one sender's keys, and with the messages that wait for them.

Each check that security rests on is a method of its own, so that a test can remove it.
"""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from pqv2x.crypto import Operation
from pqv2x.security import (
    NEVER,
    Certificate,
    Clocks,
    Confirm,
    Flags,
    Integers,
    KeyWait,
    SchemeHost,
    Stations,
    when_both,
)
from pqv2x.security.tesla.chain import CheckpointTree, Root, Timetable
from pqv2x.units import NS_PER_MS, to_ns

ONE_HASH = [Operation("SHA-256", "hash")]
_ONE_TAG = [*ONE_HASH, Operation("HMAC-SHA-256", "tag")]  # the hash makes the tag's key
# `trust` discards old messages first. This only bounds the buffer while no true key comes.
_SWEPT_FROM = 16
_LONG_WALK_HASHES = 250
_MOST_BACKLOG_NS = 10 * NS_PER_MS


class BufferedMessage(Struct):
    """A message that waits for the key at `index`."""

    payload: bytes  # all that the tag covers after the certificate's hash
    index: int
    tag: bytes
    arrived_ns: int
    confirm: Confirm
    # It is worked out once. Each receiver still pays for the work.
    has_true_tag: bool | None = None


class TeslaReceiver:
    """All the receivers of one sender's chain. It keeps the latest key that any has proved."""

    def __init__(
        self, host: SchemeHost, timetable: Timetable, certificate: Certificate, root: Root
    ) -> None:
        self.certificate, self.root = certificate, root
        self.heard_ns = host.now_ns
        self.host, self.timetable, self._interval_ns = host, timetable, timetable.interval_ns
        # When the first key falls due, on a clock that is as far behind as the bound allows.
        self._earliest_ns = root.start_ns - to_ns(host.settings.security.clock_bound)
        self._wait = KeyWait()
        self.steps, self.forget_at = self._wait.steps, self._wait.forget
        self._buffer: dict[int, BufferedMessage] = {}
        self._messages = 0
        self._kept_until_ns = 0  # no buffered message is too old until then
        self._proved_index, self._proved_key = -1, b""

    def where_due(self, index: int, stations: Stations, clocks: Clocks) -> Stations:
        """The stations by whose clocks the key is due. This bounds what a false key can cost."""
        due = clocks.have_reached(self._earliest_ns + index * self._interval_ns, stations)
        return stations if due is True else stations[:0] if due is False else stations[due]

    def is_secret(self, index: int, stations: Stations, clocks: Clocks) -> Flags:
        """TESLA's safety condition: no clock within the bound has reached the key's time."""
        return clocks.have_reached(self._earliest_ns + index * self._interval_ns, stations) ^ True

    def is_unheard(self, index: int, stations: Stations) -> Flags:
        """A receiver that already trusts a key knows that it is public, whatever its clock says."""
        return self.steps(stations, index, 1)[0] > 0

    def is_on_chain(self, index: int, key: bytes) -> bool:
        if index <= self._proved_index:
            return key == self.root.key_below(self._proved_key, self._proved_index, index)
        if self._proved_index < 0:
            return False
        return self._proved_key == self.root.key_below(key, index, self._proved_index)

    def has_true_tag(self, message: BufferedMessage) -> bool:
        root, key, covered = self.root, self._proved_key, self.certificate.hash + message.payload
        if message.index < self._proved_index:
            key = root.key_below(key, self._proved_index, message.index)
        return message.tag == root.tag(None, message.index, key, covered)

    def buffer(
        self, message: BufferedMessage, stations: Stations, clocks: Clocks, ready_ns: Integers
    ) -> tuple[Stations, Integers]:
        """Hold the message where its tag's key is still secret. Returns who holds it, from when.

        `clocks` are those of its arrival at the radio, before any queue.
        """
        safe = self.is_secret(message.index, stations, clocks)
        if message.index <= self._proved_index:
            safe = safe & self.is_unheard(message.index, stations)
        if safe is not True:
            kept = slice(0) if safe is False else safe
            stations, ready_ns = stations[kept], ready_ns[kept]
        if len(stations):
            self._buffer[self._messages] = message
            self._wait.hold(self._messages, message.index, stations, ready_ns)
            self._messages += 1
            if (until_ns := message.arrived_ns + self.timetable.buffer_ns) < self._kept_until_ns:
                self._kept_until_ns = until_ns
            if len(self._buffer) > _SWEPT_FROM and self.host.now_ns > self._kept_until_ns:
                self._discard_old()
        return stations, ready_ns

    def trust(self, index: int, key: bytes, stations: Stations, from_ns: Integers) -> Integers:
        """These stations found the key to be true, and check its tags. Returns when they are done.

        The tags belong to the key's own check, so a full queue cannot refuse them. Otherwise false
        messages whose checks fall together would crowd out the true one. No time may be NEVER.
        """
        if index > self._proved_index:
            self._proved_index, self._proved_key = index, key
        if self.host.now_ns > self._kept_until_ns:
            self._discard_old()
        tags = self._wait.opened_by(stations, index)
        done_ns = self.host.charge_rest(stations, _ONE_TAG, tags, from_ns)
        for number, holders, ready_ns, last in self._wait.trust(index, stations, done_ns):
            message = self._buffer.pop(number) if last else self._buffer[number]
            if message.has_true_tag is None:
                message.has_true_tag = self.has_true_tag(message)
            if message.has_true_tag:
                message.confirm(holders, ready_ns)
        return done_ns

    def _discard_old(self) -> None:
        buffer, oldest_ns = self._buffer, self.host.now_ns - self.timetable.buffer_ns
        while buffer and buffer[number := next(iter(buffer))].arrived_ns < oldest_ns:
            del buffer[number]
            self._wait.discard_before(number + 1)
        first_ns = buffer[number].arrived_ns if buffer else self.host.now_ns
        self._kept_until_ns = first_ns + self.timetable.buffer_ns


class AnchoredReceiver(TeslaReceiver):
    """The receivers of an `AnchoredChain`. One that is far behind goes by the tree."""

    _true_path = (-1, b"")  # the latest leaf that was proved, and its path

    def has_time_for(self, hashes: Integers, stations: Stations) -> NDArray[np.bool_]:
        """A busy processor starts no long walk, so that strangers cannot hold up known neighbours.

        A false key earns no further pause, as an attacker could use that to keep true ones out.
        """
        is_free: NDArray[np.bool_] = self.host.backlogs_ns(stations) <= _MOST_BACKLOG_NS
        return is_free | (hashes <= _LONG_WALK_HASHES)

    def is_far(self, hashes: Integers) -> NDArray[np.bool_]:
        """A key that is this far past the trusted one needs a path, which bounds its cost."""
        return hashes > self.timetable.checkpoint_intervals

    def is_checkpoint(self, leaf: int, key: bytes, path: bytes) -> bool:
        return CheckpointTree.climb(self.root.salt, leaf, key, path) == self.root.commitment

    def hear_key(
        self, index: int, key: bytes, path: bytes, stations: Stations, in_message: bool = True
    ) -> tuple[Stations, Integers]:
        """Check a key that is due at these stations. Returns who found it true, and when.

        A message has had its place in each processor's queue, and a key frame needs one.
        """
        host = self.host
        hashes, most = self.steps(stations, index, NEVER)
        goes_by_tree: Flags = False
        if most > self.timetable.checkpoint_intervals:
            is_far = self.is_far(hashes)
            if path:
                climb = index % self.timetable.checkpoint_intervals + 1 + self.timetable.tree_depth
                goes_by_tree, hashes[is_far] = is_far, climb
            else:
                host.request_certificate(stations[is_far], self.certificate.digest)
                is_near = ~is_far
                stations, hashes = stations[is_near], hashes[is_near]
            most = hashes.max(initial=0)
        if most > _LONG_WALK_HASHES:
            kept = self.has_time_for(hashes, stations)
            stations, hashes = stations[kept], hashes[kept]
            goes_by_tree = goes_by_tree if isinstance(goes_by_tree, bool) else goes_by_tree[kept]
        if not len(stations):
            return stations, hashes
        if in_message:
            done_ns = host.charge_rest(stations, ONE_HASH, hashes)
        else:
            done_ns, _ = host.charge_checks(stations, ONE_HASH, hashes)
        is_true: Flags = True
        if goes_by_tree is False:
            is_true = self.is_on_chain(index, key)
        elif not self._is_under_root(index, key, path):
            is_true = ~np.asarray(goes_by_tree) & self.is_on_chain(index, key)
        if is_true is not True:
            true_at = np.broadcast_to(is_true, len(stations))
            stations, done_ns = stations[true_at], done_ns[true_at]
        if not in_message:
            stations, done_ns = when_both(stations, done_ns, done_ns)
        return stations, self.trust(index, key, stations, done_ns) if len(stations) else done_ns

    def _is_under_root(self, index: int, key: bytes, path: bytes) -> bool:
        leaf, above = divmod(index, self.timetable.checkpoint_intervals)
        if self._true_path == (leaf, path):  # the same answer, without the simulator's own walk
            return self.is_on_chain(index, key)
        if is_true := self.is_checkpoint(
            leaf, self.root.key_below(key, index, index - above), path
        ):
            self._true_path = (leaf, path)
        return is_true
