"""Takes the engine's events and the stations' timers in their one fixed order."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from pqv2x._native import Reassembled
from pqv2x.attacks import ATTACKERS, Attacker
from pqv2x.device import DeviceProfile
from pqv2x.errors import RunError
from pqv2x.measure.channel import ChannelStats
from pqv2x.measure.summary import CoverageCheck, summarise
from pqv2x.protocols import Protocol, Role
from pqv2x.seam import (
    Action,
    Event,
    Joined,
    LaneChanged,
    Left,
    Moved,
    Received,
    Released,
    Send,
    Sensed,
    SidelinkSensed,
    Stations,
)
from pqv2x.security.message import Arrival, MessageType, Transmission
from pqv2x.security.pki.management import FORGET_PERIOD_NS
from pqv2x.settings import RunSettings
from pqv2x.station.accidents import Accidents
from pqv2x.station.braking import Braking
from pqv2x.station.host import FleetHost
from pqv2x.streams import stream_seed
from pqv2x.tables import Summary, TableSink
from pqv2x.units import to_ns

# At one instant, reports on frames come first, then these events in this order, then timers. So a
# teleport's Left comes before its Joined.
_ORDER = (LaneChanged, Left, Joined, Moved, Sensed, SidelinkSensed)
_RANKS: dict[type, int] = {kind: rank for rank, kind in enumerate(_ORDER)}
_PLANTED_AIRTIME_NS = 1  # none at all would mean that the frame was dropped


def _with_companions(protocol: Protocol) -> Iterator[Protocol]:
    for companion in protocol.companions:
        yield from _with_companions(companion)
    yield protocol


def _place_in_order(event: Event) -> tuple[int, int, int]:
    return event.time_ns, _RANKS[type(event)], getattr(event, "station", 0)


class Fleet:
    """Implements `seam.FleetPort`."""

    def __init__(self, settings: RunSettings, profile: DeviceProfile, sink: TableSink) -> None:
        self.host = host = FleetHost(settings, profile, sink)
        self._frames, self._counters = host.link.frames, host.metrics.counters
        self.reports, self._link, self._agenda = host.link.reports, host.link, host.agenda
        self._has_legacy = host.schemes.mixed
        self.protocols = list(_with_companions(host.protocol))
        for protocol in self.protocols:
            host.deliveries.subscribe(protocol)
        reacts = [each.reacts_to_receptions for each in self.protocols]
        reacts += [each.reacts_to_receptions for each in host.schemes.stateful.values()]
        disturbed = bool(settings.accident) or settings.attack.kind != "none"
        self.reacts_to_receptions = disturbed or any(reacts)
        # Plain beacons change nothing at a receiver, and are most of what large runs carry.
        self._ignores_receptions = host.checks_nothing and not (
            self.reacts_to_receptions or settings.output.trace
        )
        # Timers may then run ahead of the radio. Not so if a message is too long to send, as
        # that is counted when it is made, which would be out of order.
        longest_bytes = max(settings.protocol.payload, settings.protocol.cpm_payload)
        longest_ns = host.airtime_ns(longest_bytes, MessageType("beacon"))
        is_sendable = longest_ns <= to_ns(settings.security.max_age)
        self._runs_ahead = self._ignores_receptions and is_sendable
        self._stats, self._sink = ChannelStats(host), sink
        self._accidents = Accidents(host, self._crashed)
        self.braking = Braking(host)
        self._coverage = CoverageCheck(settings)
        self.attackers: dict[int, Attacker] = {}
        host.carry_at_once = self._carry_at_once
        self._reactions: dict[type, Callable[[Any], None]] = {
            LaneChanged: self._stats.lane_changed,
            Left: self._left,
            Joined: self._joined,
            Moved: self._moved,
            Sensed: self._stats.sensed,
            SidelinkSensed: self._stats.sensed,
        }
        self._heard_ns, self._has_moved = 0, False
        host.every(FORGET_PERIOD_NS, FORGET_PERIOD_NS, None, host.pki.forget_silent)

    def advance(
        self, now_ns: int, events: Sequence[Event], quiet_until_ns: int = 0
    ) -> tuple[list[Action], int | None]:
        if events:
            self._take(events, now_ns)
        runs_ahead = self._runs_ahead and quiet_until_ns > now_ns
        self._work_until(now_ns, quiet_until_ns - 1 if runs_ahead else now_ns)
        self._heard_ns, link = now_ns, self._link
        if link.tap:
            link.tap.write(self._frames.take_releases())
        actions, link.actions = link.actions, []
        return actions, self._agenda.first_timer_ns()

    def _take(self, events: Sequence[Event], now_ns: int) -> None:
        times_ns = [event.time_ns for event in events]
        if min(times_ns) < self._heard_ns or max(times_ns) > now_ns:
            raise RunError(
                f"The engine delivered events of {min(times_ns)} to {max(times_ns)} ns out of "
                f"order, at {now_ns} ns."
            )
        others: list[Event] = []
        try:
            for event in events:
                if isinstance(event, Released):
                    self.reports.released(event.time_ns, event.frame, event.airtime_ns, event.last)
                elif isinstance(event, Received):
                    decoded = event.fragments_decoded
                    self.reports.received(event.time_ns, event.frame, event.receivers, decoded)
                else:
                    others.append(event)
        except ValueError as error:
            raise RunError(f"The engine reported {error}.") from None
        for event in sorted(others, key=_place_in_order):
            self._work_until(event.time_ns, event.time_ns - 1)
            self._reactions[type(event)](event)

    def _work_until(self, reports_ns: int, timers_ns: int) -> None:
        """Take the messages that arrive, and run the timers that fall due, up to these times."""
        host, agenda, frames, actions = self.host, self._agenda, self._frames, self.host.actions
        while True:
            try:
                host.now_ns, due = agenda.take(frames, reports_ns, timers_ns)
            except ValueError as error:
                raise RunError(f"The engine reported {error}.") from None
            if due is None:
                return
            if isinstance(due, int):
                actions[due]()
            else:
                self._arrive(due)

    def finish(self, now_ns: int) -> Summary:
        host = self.host
        host.now_ns = now_ns
        self._counters.abandon(self._frames, now_ns)
        self._counters.close(host.stations.positions, len(host.settings.fixed_stations), now_ns)
        for station in host.stations.present.values():
            self._stats.close(station)
        # Receptions are hashed on their own, because timers may have run ahead of them.
        host.metrics.fingerprint.update(self._frames.receptions_digest())
        notices = [*self._accidents.notices, *self._coverage.notices()]
        summary = summarise(host, self._stats, self.protocols, self._accidents.missed(), notices)
        host.tables.flush()
        if self._stats.replay:
            self._stats.replay.write(self._sink)
        if self._link.tap:
            self._link.tap.flush()
        return summary

    def _arrive(self, message: Reassembled) -> None:
        host, in_flight, number = self.host, self._link.in_flight, message.id
        lands_again = self._has_legacy and message.lands_again
        sent, data = in_flight[number] if lands_again else in_flight.pop(number)
        if self._coverage.fixed:
            self._coverage.arrived(sent.sender, message.receivers)
        if self._ignores_receptions or not len(receivers := message.receivers):
            self._counters.settle(message)
            return
        arrival = Arrival(number, sent, data, receivers, message.airtime_ns, message)
        if self.attackers and not self._overhear(arrival):
            self._counters.settle(message)
            return
        if sent.honest:
            verification = host.security.decapsulate(arrival)
        else:
            before_ns = host.cpus.queues.charged_ns(arrival.receivers)
            verification = host.security.decapsulate(arrival)
            costs_ns = host.cpus.queues.charged_ns(arrival.receivers) - before_ns
            assert host.judge
            host.judge.count_arrival(arrival, verification, costs_ns)
        if arrival.accepted_by is not None:
            having = verification.verdicts.stations_with
            arrival.accepted_by = np.union1d(having("accepted"), having("pending"))

    def _overhear(self, arrival: Arrival) -> bool:
        """Gives it to the attackers among its receivers. Returns whether any others are left."""
        receivers = arrival.receivers
        hearers = [each for each in receivers.tolist() if each in self.attackers]
        if arrival.sent.honest and self.host.judge:
            self.host.judge.note_honest(arrival, bool(hearers))
        if hearers:
            arrival.receivers = np.setdiff1d(receivers, np.array(hearers, np.uint32), True)
            arrival.accepted_by = receivers[:0]
            for station in hearers:
                self.attackers[station].hear(arrival)
        return len(arrival.receivers) > 0

    def _carry_at_once(self, forgery: Transmission, receivers: Stations) -> None:
        """Do the engine's part for an attacker's message, with no wait and no loss."""
        link, frames, now_ns = self.host.link, self._frames, self.host.now_ns
        waiting, link.actions = link.actions, []
        link.transmit(forgery)
        sends, link.actions = link.actions, waiting
        for send in sends:
            assert isinstance(send, Send)
            for message in frames.carry(now_ns, send.frame, _PLANTED_AIRTIME_NS, receivers):
                self._arrive(message)

    def _joined(self, event: Joined) -> None:
        host, number = self.host, event.station
        station = host.stations.join(event)
        host.admit(number)
        self._frames.set_present(number, True)
        self._stats.survey_soon()
        host.metrics.fingerprint.update(repr((event.time_ns, number, event.name)).encode())
        seed = stream_seed(host.settings.seed, "device", host.stations.stream_name(number))
        host.cpus.queues.add(number, seed, host.cpus.device_of_class[station.vehicle_class])
        host.loads.joined(number)
        if station.role is Role.ATTACKER:
            self.attackers[number] = ATTACKERS.find(host.settings.attack.kind).code(host, number)
            return
        host.pki.joined(number, station.pqc, host.stations.classes[station.vehicle_class])
        for protocol in self.protocols:
            protocol.joined(number)
        self.braking.joined(number)

    def _left(self, event: Left) -> None:
        host, number = self.host, event.station
        self._accidents.left(number, host.stations.present[number].name, event.time_ns)
        host.loads.leaves(number)
        station = host.stations.leave(number, event.time_ns)
        self._stats.close(station)
        host.cpus.queues.remove(number)
        self._frames.set_present(number, False)
        host.dismiss(number)
        if self.attackers.pop(number, None):
            return
        host.pki.left(number, station.pqc)
        for protocol in self.protocols:
            protocol.left(number)

    def _moved(self, event: Moved) -> None:
        if self.host.stations.stretch and not self._has_moved:
            self.host.pki.requests.acquaint(event.stations, event.x_m, event.heading_deg)
        self._has_moved = True
        for station in self.host.stations.turning(event):
            # On a real road nobody has met the oncoming cars before.
            self.host.pki.change_pseudonym(station)
        self.host.stations.move(event)
        self.host.loads.moved(event)
        # To the millimetre: engines that convert coordinates differ in the last bits.
        millimetres = np.rint(np.concatenate((event.x_m, event.y_m)) * 1000).astype("<i8")
        self.host.metrics.fingerprint.update(millimetres.tobytes())

    def _crashed(self, station: int, until_ns: int) -> None:
        for protocol in self.protocols:
            protocol.crashed(station, until_ns)
