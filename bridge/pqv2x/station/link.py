"""Splits messages into frames for the engine. `Flights` puts them together at the receivers."""

from functools import lru_cache

from pqv2x._native import Conduit, Fingerprint, Flights, Layout
from pqv2x.protocols.host import AUXILIARY_KINDS, Kind, Outgoing
from pqv2x.seam import Action, Send
from pqv2x.security import wire
from pqv2x.settings import RunSettings
from pqv2x.station.accounts import KINDS, Accounts
from pqv2x.station.framing import Framing
from pqv2x.station.roster import Roster
from pqv2x.units import to_ns

_SIZES_KEPT = 1024


class Link:
    def __init__(
        self,
        settings: RunSettings,
        roster: Roster,
        accounts: Accounts,
        fingerprint: Fingerprint,
        actions: list[Action],
        conduit: Conduit | None,
    ) -> None:
        self.framing = Framing(settings)
        radio = settings.radio
        self.flights = Flights(
            radio.queue_frames, to_ns(radio.stack_latency), Send, actions, conduit
        )
        self._roster = roster
        self._accounts = accounts
        self._fingerprint = fingerprint
        self._max_age_ns = to_ns(settings.security.max_age)
        self._layout = lru_cache(_SIZES_KEPT)(self._lay_out)

    def queued_frames(self, station: int, kind: Kind) -> int:
        return self.flights.queued_frames(station, self.framing.categories[kind])

    def send(self, message: Outgoing) -> int:
        """Returns the message's size, even if it is too long to send."""
        data = wire.join(message.pieces)
        if layout := self._layout(len(data), message.kind):
            self.flights.launch(message, data, layout, self._roster.scene)
            self._fingerprint.update(data)
        else:
            airtime_ns = self.framing.airtime_ns(len(data), message.kind)
            self._accounts.refuse_oversized(message, len(data), airtime_ns)
        return len(data)

    def _lay_out(self, message_bytes: int, kind: Kind) -> Layout | None:
        """None if the message would be stale on arrival."""
        lengths = self.framing.frame_lengths(message_bytes, kind)
        count = len(lengths)
        if count > 1 and self.framing.airtime_ns(message_bytes, kind) > self._max_age_ns:
            return None
        labels = [f"{kind} {n + 1}/{count}" if count > 1 else kind.value for n in range(count)]
        return Layout(
            KINDS.index(kind),
            kind in AUXILIARY_KINDS,
            self.framing.categories[kind],
            list(zip(lengths, labels, strict=True)),
            sum(lengths) - message_bytes,
        )
