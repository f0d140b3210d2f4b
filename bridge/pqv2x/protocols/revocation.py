"""RSUs spread a revocation list among the CAMs, and vehicles that hold it pass it on."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice

from pydantic import Field

from pqv2x.errors import InputError
from pqv2x.plugins import PluginSettings, options_of, with_settings
from pqv2x.protocols import (
    CAM,
    Arrival,
    Cell,
    Column,
    Delivery,
    MessageType,
    PkiHost,
    Protocol,
    Role,
    Verification,
    built_in_protocol,
    register_protocol,
)
from pqv2x.protocols.awareness import Awareness
from pqv2x.protocols.spreading import scheme_with_ca, wait_s
from pqv2x.security import Pieces, Scope
from pqv2x.security.clock import clock_start_ns
from pqv2x.security.pki import crl_packets
from pqv2x.security.pki.crl_receivers import CrlReceivers, SignedList
from pqv2x.security.pki.registrar import Registrar
from pqv2x.security.pki.signer import Signer
from pqv2x.settings import RunSettings
from pqv2x.streams import stream
from pqv2x.units import NS_PER_S, period_ns, to_ns, to_seconds

# It has its own signature, which outlasts any sender's.
CRL = MessageType("crl", secured=False, auxiliary=True)
_RELAY_PERIOD_NS = NS_PER_S // 5


class CrlSettings(PluginSettings):
    entries: int = Field(10_000, ge=1, le=50_000)
    """Vehicles on the list under `wave`, and otherwise tickets."""
    issued: float = Field(2, ge=0)
    """When RSUs get the list. It names each insider that has sent a message by then."""
    rate: float = Field(20, gt=0, le=200)
    """Packets a second from each RSU."""
    relay_rate: float = Field(30, ge=0, le=400)
    """A vehicle that holds the list passes it on while it hears fewer packets a second."""


@register_protocol
@with_settings(CrlSettings)
class Revocation(Protocol):
    name = "crl"
    needs_rsu = True
    uses_settings = Awareness.uses_settings
    message_types = (CRL, CAM)
    columns = (
        Column("crl_bytes", int, "the revocation list's size, without its signatures"),
        Column("crl_holders", float, "share of vehicles that came to hold it"),
        Column("crl_wait_p50", float, "seconds from its issue until half of the vehicles held it"),
        Column("crl_wait_p95", float, "the same for 95% of them"),
        Column(
            "insider_trusted_for",
            float,
            "seconds from its issue until a listed insider's CAM was last accepted; empty while a "
            "vehicle lacks the list",
        ),
        Column("insider_accepted", int, "receptions of those CAMs accepted after its issue"),
        Column("insider_revoked", int, "receptions of those CAMs rejected as revoked"),
        Column("honest_revoked", int, "receptions of honest CAMs rejected as revoked"),
    )
    host: PkiHost

    @classmethod
    def check_settings(cls, settings: RunSettings) -> None:
        scheme_with_ca(settings)
        issued_s = options_of(cls, cls.name, settings.plugin).issued
        if to_ns(issued_s) >= settings.duration_ns:
            raise InputError(
                f"plugin.crl.issued={issued_s:g} must be before the run's end, at "
                f"{to_seconds(settings.duration_ns):g} s."
            )

    def __init__(self, host: PkiHost) -> None:
        super().__init__(host)
        schemes, settings = host.schemes, host.settings
        self._rng = stream(settings.seed, "keys", "\0crl")
        keys = (key for scheme in schemes.all for key in scheme.authority.values())
        self.signer = Signer.like(keys, host.meter, self._rng)
        self._issued_ns = to_ns(self.options.issued)
        self.companions = [built_in_protocol("awareness", host)]
        schemes.registrar = Registrar(schemes.all[0], lambda station: host.rng(station, "tickets"))
        self._registrar = schemes.registrar
        self._receivers = CrlReceivers(host, host.pki.store, self.signer, self._came_to_hold)
        self._list: SignedList | None = None
        self._listed: set[int] = set()
        self._rsus: set[int] = set()
        # Each vehicle that could get the list, and from when; and those that are still there.
        self._since_ns: dict[int, int] = {}
        self._present: set[int] = set()
        self._relayed: dict[int, SignedList] = {}  # the latest list that each vehicle holds
        self._heard: Counter[int] = Counter()  # true packets, since the vehicle's last turn
        self._last_accepted_ns = self._issued_ns
        self._counts = dict.fromkeys(("insider_accepted", "insider_revoked", "honest_revoked"), 0)
        host.at(self._issued_ns, None, self._issue)

    def joined(self, station: int) -> None:
        if self.host.role(station) is Role.VEHICLE:
            self._since_ns[station] = max(self.host.now_ns, self._issued_ns)
            self._present.add(station)
            return
        self._rsus.add(station)
        if self._list:
            self._receivers.give(station, self._list)

    def left(self, station: int) -> None:
        self._present.discard(station)
        self._rsus.discard(station)
        if self._list is None:
            self._since_ns.pop(station, None)

    def hear(self, arrival: Arrival, verification: Verification) -> None:
        if arrival.sent.type is CRL:
            if any(arrival.data in each.true_packets for each in self._receivers.lists.values()):
                self._heard.update(arrival.receivers.tolist())
            self._receivers.hear(arrival.data, arrival.receivers)
        elif arrival.sent.honest or arrival.sent.sender in self._listed:
            column = "honest_revoked" if arrival.sent.honest else "insider_revoked"
            self._counts[column] += len(verification.verdicts.stations_with("revoked"))

    def delivered(self, delivery: Delivery) -> None:
        sent = delivery.arrival.sent
        if sent.type is CAM and sent.sender in self._listed and not delivery.is_upgrade:
            if delivery.scope is Scope.WHOLE:
                self._counts["insider_accepted"] += len(delivery.receivers)
            self._last_accepted_ns = max(self._last_accepted_ns, int(delivery.times_ns.max()))

    def results(self) -> dict[str, Cell]:
        if (signed := self._list) is None or not self._since_ns:
            return {}
        since_ns, held_ns = self._since_ns, signed.held_ns
        has_ended = self._listed and self._present <= held_ns.keys()
        trusted_s = to_seconds(self._last_accepted_ns - self._issued_ns)
        return {
            "crl_bytes": sum(map(len, signed.segments.values())),
            "crl_holders": len(since_ns.keys() & held_ns.keys()) / len(since_ns),
            "crl_wait_p50": wait_s(since_ns, held_ns, 0.5),
            "crl_wait_p95": wait_s(since_ns, held_ns, 0.95),
            "insider_trusted_for": trusted_s if has_ended else None,
            **self._counts,
        }

    def _issue(self) -> None:
        settings = self.host.settings
        start_ns = clock_start_ns(settings.security)
        # An insider's clock may be ahead, and then needs the next window's ticket early.
        until_ns = start_ns + settings.duration_ns + to_ns(settings.security.clock_error)
        data = self._registrar.revocation_list(
            self.options.entries, start_ns + self._issued_ns, until_ns, self._rng
        )
        segments = crl_packets.segments_of(data)
        head = crl_packets.sign(segments, self.signer, self._rng)
        self._list = self._receivers.from_back_end(head, segments)
        self._listed = set(self._registrar.vehicles)
        for station in sorted(self._rsus):
            self._receivers.give(station, self._list)

    def _came_to_hold(self, station: int, signed: SignedList) -> None:
        host, rng = self.host, self.host.rng(station, "crl")
        host.note(station, "crl-held" if signed is self._list else "false-crl-held")
        if station in self._rsus:
            if signed is self._list:
                # RSUs start at different places, so that two in range of a vehicle both help it.
                packets = islice(cycle(signed.packets), rng.randrange(len(signed.packets)), None)
                every_ns = period_ns(self.options.rate)
                send = partial(self._send_next, station, packets)
                host.every(host.now_ns + rng.randrange(every_ns), every_ns, station, send)
        elif self.options.relay_rate:
            if station not in self._relayed:
                first_ns = host.now_ns + rng.randrange(_RELAY_PERIOD_NS)
                host.at(first_ns, station, partial(self._take_turn, station))
            self._relayed[station] = signed

    def _send_next(self, station: int, packets: Iterator[Pieces]) -> None:
        self.host.send_unsecured(station, CRL, next(packets))

    def _take_turn(self, station: int) -> None:
        """However many holders are in earshot, they together keep near to `relay_rate`.

        That must be above an RSU's rate, or none in its range would take the list further.
        """
        host, rng = self.host, self.host.rng(station, "crl")
        if self._heard.pop(station, 0) < self.options.relay_rate * to_seconds(_RELAY_PERIOD_NS):
            packet = rng.choice(self._relayed[station].packets)
            host.when_allowed(station, CRL, partial(host.send_unsecured, station, CRL, packet))
        host.at(host.now_ns + _RELAY_PERIOD_NS, station, partial(self._take_turn, station))
