"""Splits messages into frames for the engine. `Flights` puts them together at the receivers."""

from pqv2x._native import Conduit, Fingerprint, Flights, Launcher, Layout, Outgoing
from pqv2x.protocols.host import AUXILIARY_KINDS, Kind
from pqv2x.seam import Action, Send
from pqv2x.settings import RunSettings
from pqv2x.station.accounts import KINDS, Accounts
from pqv2x.station.framing import Framing
from pqv2x.station.roster import Roster
from pqv2x.units import to_ns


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
        self._accounts = accounts
        self._max_age_ns = to_ns(settings.security.max_age)
        kinds = list(self.framing.categories.items())
        self.launcher = Launcher(
            self.flights, fingerprint, roster, kinds, self._lay_out, self._refuse
        )

    def _refuse(self, message: Outgoing, size_bytes: int) -> None:
        airtime_ns = self.framing.airtime_ns(size_bytes, message.kind)
        self._accounts.refuse_oversized(message, size_bytes, airtime_ns)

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
