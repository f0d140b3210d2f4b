"""How receivers follow one sender's chain, and confirm the messages that they have buffered."""

from msgspec import Struct

from pqv2x.crypto import Operation, Work
from pqv2x.security import (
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
from pqv2x.security.tesla.chain import Root, Timetable
from pqv2x.units import NS_PER_S, to_ns

BUFFER_NS = 3 * NS_PER_S
# `trust` discards old messages first. This only bounds the buffer while no true key comes.
_SWEPT_FROM = 16
ONE_HASH = [Operation("SHA-256", "hash")]


class BufferedMessage(Struct):
    """A message that waits for the key at `index`."""

    payload: bytes
    index: int
    tag: bytes
    arrived_ns: int
    confirm: Confirm
    # Whether the tag is right is worked out once. Each receiver still pays for the work.
    check: tuple[bool, Work] | None = None


class TeslaReceiver:
    """One serves all of a sender's receivers. It knows the latest key that any has proved."""

    def __init__(
        self,
        host: SchemeHost,
        timetable: Timetable,
        certificate: Certificate,
        root: Root,
        capacity: int | None = None,
    ) -> None:
        self.certificate, self.root = certificate, root
        self.heard_ns = host.now_ns
        self._host, self._interval_ns, self._capacity = host, timetable.interval_ns, capacity
        # When the first key falls due, on a clock that is as far behind as the bound allows.
        self._earliest_ns = root.start_ns - to_ns(host.settings.security.clock_bound)
        self._wait = KeyWait()
        self.steps, self.forget_at = self._wait.steps, self._wait.forget
        self._buffer: dict[int, BufferedMessage] = {}
        self._messages = 0
        self._proved_index, self._proved_key = -1, b""

    def where_due(self, index: int, stations: Stations, clocks: Clocks) -> Stations:
        """The others drop the key, so a false one costs at most the intervals that have passed."""
        due = clocks.have_reached(self._earliest_ns + index * self._interval_ns, stations)
        return stations if due is True else stations[:0] if due is False else stations[due]

    def is_secret(self, index: int, stations: Stations, clocks: Clocks) -> Flags:
        """TESLA's safety condition: no clock within the bound has reached the key's time."""
        return clocks.have_reached(self._earliest_ns + index * self._interval_ns, stations) ^ True

    def buffer(
        self, message: BufferedMessage, stations: Stations, clocks: Clocks, ready_ns: Integers
    ) -> None:
        """`clocks` are those of its arrival at the radio, before any queue."""
        if (safe := self.is_secret(message.index, stations, clocks)) is not True:
            kept = slice(0) if safe is False else safe
            stations, ready_ns = stations[kept], ready_ns[kept]
        if len(stations):
            self._buffer[self._messages] = message
            self._wait.hold(self._messages, message.index, stations, ready_ns)
        self._messages += 1
        if len(self._buffer) > _SWEPT_FROM:
            self._discard_old()

    def is_on_chain(self, index: int, key: bytes) -> bool:
        if index <= self._proved_index:
            return key == self.root.key_below(self._proved_key, self._proved_index, index)
        if self._proved_index < 0:
            return False
        return self._proved_key == self.root.key_below(key, index, self._proved_index)

    def trust(self, index: int, key: bytes, stations: Stations, from_ns: Integers) -> None:
        """These stations have found the key to be true, and check the tags that it opens."""
        host = self._host
        if index > self._proved_index:
            self._proved_index, self._proved_key = index, key
        self._discard_old()
        for number, holders, ready_ns, last in self._wait.trust(index, stations, from_ns):
            message = self._buffer.pop(number) if last else self._buffer[number]
            if message.check is None:
                message.check = host.meter.measure(self._has_true_tag, message)
            valid, work = message.check
            done_ns, _ = host.charge_checks(holders, work)
            if valid:  # on several cores, earlier checks may end later than this one
                message.confirm(*when_both(holders, done_ns, ready_ns))

    def _has_true_tag(self, message: BufferedMessage) -> bool:
        root, key, covered = self.root, self._proved_key, self.certificate.hash + message.payload
        if message.index < self._proved_index:
            key = root.key_below(key, self._proved_index, message.index)
        return message.tag == root.tag(self._host.meter, message.index, key, covered)

    def _discard_old(self) -> None:
        buffer, oldest_ns = self._buffer, self._host.now_ns - BUFFER_NS
        first = self._messages - self._capacity if self._capacity else 0
        while buffer and (
            (number := next(iter(buffer))) < first or buffer[number].arrived_ns < oldest_ns
        ):
            del buffer[number]
            self._wait.discard_before(number + 1)
