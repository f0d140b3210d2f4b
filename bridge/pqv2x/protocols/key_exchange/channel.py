"""Carries handshake messages: bare under the scheme `none`, and signed under any other."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from pqv2x._native import NEVER, Arrival, Outgoing, Verdicts
from pqv2x.protocols.host import Host, Kind, Trace
from pqv2x.protocols.key_exchange.messages import Frame
from pqv2x.protocols.messenger import Messenger, unchecked
from pqv2x.security import sizes
from pqv2x.security.reception import Status
from pqv2x.security.wire import HEADER_BYTES, Pieces

Delivery = Callable[[int, Frame, Trace], None]


class Channel:
    def __init__(self, host: Host, messenger: Messenger) -> None:
        self._host = host
        self._messenger = messenger
        self._signed = not messenger.suite.unsecured

    @cached_property
    def overhead_bytes(self) -> int:
        """The most that signing adds to a message."""
        if not self._signed:
            return 0
        return sizes.measure_settings(
            self._messenger.suite.settings, HEADER_BYTES
        ).max_message_bytes

    def send(
        self,
        station: int,
        kind: Kind,
        pieces: Pieces,
        recipient: int | None = None,
        trace: Trace | None = None,
    ) -> int:
        """Returns the size on air, or 0 if the station could not send."""
        if not self._signed:
            return self.send_bare(station, kind, pieces, recipient, trace)
        return self._messenger.send(
            station, kind, pieces, recipient=recipient, trace=trace, with_certificate=True
        )

    def send_bare(
        self,
        station: int,
        kind: Kind,
        pieces: Pieces,
        recipient: int | None = None,
        trace: Trace | None = None,
    ) -> int:
        """Send unsigned, once the work that made `pieces` is done."""
        host = self._host
        ready_ns, charged_ns = host.charge(station, host.meter.take())
        return host.send(
            Outgoing(kind, station, pieces, host.now_ns, ready_ns, charged_ns, recipient, trace)
        )

    def hear(self, deliver: Delivery, arrival: Arrival) -> Verdicts:
        """Call `deliver` at each receiver as it finishes checking the message."""
        if not self._signed:
            return self.hear_bare(deliver, arrival)
        verdicts = self._messenger.check(arrival)
        self._deliver(
            deliver, arrival, verdicts, verdicts.message.body if verdicts.message else b""
        )
        return verdicts

    def hear_bare(self, deliver: Delivery, arrival: Arrival) -> Verdicts:
        verdicts = unchecked(arrival, self._host.now_ns)
        self._deliver(deliver, arrival, verdicts, arrival.data)
        return verdicts

    def compute(self, station: int, trace: Trace, then: Callable[[Trace], None]) -> bool:
        """Queue the work that a reception caused, and go on after it unless the queue is full."""
        host = self._host
        done_ns, charged_ns = host.charge_checks(np.array([station], np.uint32), host.meter.take())
        if done_ns[0] != NEVER:
            host.at(int(done_ns[0]), station, partial(then, trace.plus_crypto(int(charged_ns[0]))))
        return bool(done_ns[0] != NEVER)

    def _deliver(
        self, deliver: Delivery, arrival: Arrival, verdicts: Verdicts, data: bytes
    ) -> None:
        if (frame := Frame.decode(data)) is None:
            return
        for station, status, done_ns, charged_ns in verdicts.checks.rows():
            if status == Status.ACCEPTED:
                trace = self._host.trace_at(arrival, station, charged_ns)
                self._host.at(done_ns, station, partial(deliver, station, frame, trace))
