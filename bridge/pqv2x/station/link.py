"""Cuts messages into frames for the engine. A `FrameQueue` reassembles them at the receivers."""

import math
from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import count
from typing import TYPE_CHECKING

from pqv2x import its
from pqv2x._native import (
    FrameQueue,
    FrameReports,
    Layout,
    SidelinkPool,
    dot11p_airtime_ns,
    lay_end_to_end,
)
from pqv2x.crypto import Work
from pqv2x.errors import InputError
from pqv2x.protocols.congestion import MAX_FRAME_NS
from pqv2x.seam import Action, Category, Integers, Send, Stations
from pqv2x.security.encodings import Encoding
from pqv2x.security.message import Journey, MessageType, Pieces, Purpose, Transmission, check_pieces
from pqv2x.security.scheme import Identity
from pqv2x.settings import RunSettings
from pqv2x.settings.stations import SecuritySettings
from pqv2x.station.gate import Gate
from pqv2x.station.rate_gate import RateGate
from pqv2x.station.tap import Tap
from pqv2x.tables import TableSink
from pqv2x.units import to_ns

if TYPE_CHECKING:
    from pqv2x.station.host import FleetHost

_DOT11_BYTES = 26 + 8 + 4  # a QoS data frame's header, LLC and SNAP, and the checksum
SIDELINK_HEADER_BYTES = 15  # MAC, RLC and PDCP, roughly
# A sidelink has no access categories. These only tell what may use a grant from an alert.
SIDELINK_CATEGORIES = (Category.BE, Category.VO)


def sidelink_pool(settings: RunSettings) -> SidelinkPool:
    sidelink, is_nr = settings.sidelink, settings.radio.preset == "nr-v2x"
    try:
        return SidelinkPool(
            nr_numerology=round(math.log2(sidelink.subcarrier_khz / 15)) if is_nr else None,
            subchannels=sidelink.subchannels,
            subchannel_prbs=sidelink.subchannel_prbs,
            least_subchannels=sidelink.least_subchannels,
            mcs=sidelink.allowed_mcs,
        )
    except ValueError as error:
        raise InputError(
            f"radio.preset={settings.radio.preset} cannot have sidelink.mcs={sidelink.mcs} with "
            f"sidelink.subchannels={sidelink.subchannels} of sidelink.subchannel_prbs="
            f"{sidelink.subchannel_prbs}: {error}."
        ) from None


class Framing:
    """Frames' sizes and times. Each pair has a value for ordinary messages, then one for alerts."""

    def __init__(self, settings: RunSettings, encoding: Encoding, gated: bool) -> None:
        self._fragmenter = encoding.fragmenter
        radio = settings.radio
        self._bitrate_mbps = radio.bitrate_mbps
        self._pool = sidelink_pool(settings) if radio.is_sidelink else None
        self._copies = 1 + settings.sidelink.repeat
        alert_header = radio.alert_header_bytes
        self._header_bytes = (
            radio.header_bytes,
            radio.header_bytes if alert_header is None else alert_header,
        )
        abilities = settings.abilities
        # A gate must see each frame, so then nothing is left for the engine's stack to split.
        datagram_bytes = abilities.unsplit_bytes if gated else abilities.datagram_bytes
        # An engine that takes datagrams adds the link's headers itself.
        self.is_dot11 = not datagram_bytes and not self._pool
        if encoding.has_network_headers:
            dot11_bytes = _DOT11_BYTES if self.is_dot11 else 0
            link_bytes = SIDELINK_HEADER_BYTES if self._pool else dot11_bytes
            self._header_bytes = (link_bytes, link_bytes)
        self.categories = SIDELINK_CATEGORIES
        if not radio.is_sidelink:
            self.categories = (Category[radio.category], Category[radio.alert_category])
        limit_bytes = settings.security.fragment_bytes
        if datagram_bytes:
            limit_bytes = datagram_bytes - max(self._header_bytes)
        # The default is 802.11's limit. A sidelink takes far more, and cuts its own segments.
        if self._pool and limit_bytes == SecuritySettings().fragment_bytes:
            limit_bytes = self._pool.largest_packet_bytes
        if self._pool:
            most_bytes = self._pool.largest_packet_bytes - max(self._header_bytes)
            limit_bytes = min(limit_bytes, most_bytes)
        elif gated:
            empty_bytes = max(self._header_bytes) + abilities.stack_header_bytes
            sizes = range(empty_bytes, empty_bytes + limit_bytes + 1)
            limit_bytes = bisect(sizes, MAX_FRAME_NS, key=self.frame_airtime_ns) - 1
        if encoding.has_network_headers and self.is_dot11:
            limit_bytes = min(limit_bytes, its.FRAME_BYTES)
        encoding.fragmenter.fit_frames(limit_bytes)

    def frame_lengths(self, packet_sizes: Sequence[int], type: MessageType) -> list[int]:
        return [size + self._header_bytes[type.alert] for size in packet_sizes]

    def airtime_ns(self, message_bytes: int, type: MessageType) -> int:
        lengths = self.frame_lengths(
            self._fragmenter.packet_sizes(message_bytes, type.secured), type
        )
        if pool := self._pool:
            return sum(len(pool.blocks(n)) for n in lengths) * self._copies * pool.slot_ns
        return sum(map(self.frame_airtime_ns, lengths))

    def frame_airtime_ns(self, length_bytes: int) -> int:
        return dot11p_airtime_ns(self._bitrate_mbps, length_bytes)


# Real processors drift apart, so a wait behind other work is lengthened by up to this share.
_WAIT_SPREAD = 0.1
_LAYOUTS_KEPT = 1024
_PURPOSES = len(Purpose)


# How all messages of one type and size become frames: their category, each one's length and
# label, and what the queue counts.
_Frames = tuple[Category, list[tuple[int, str]], Layout]


class Link:
    def __init__(self, host: "FleetHost", sink: TableSink, gated: bool) -> None:
        settings, schemes = host.settings, host.schemes
        self._timers, self._stations = host, host.stations
        self._cpus, self._metrics = host.cpus, host.metrics
        self._encoding, self._has_legacy = schemes.encoding, schemes.mixed
        self._has_headers = schemes.encoding.has_network_headers
        self.framing = Framing(settings, schemes.encoding, gated)
        is_dot11 = self.framing.is_dot11
        self.tap = Tap(settings, schemes, sink, is_dot11) if settings.output.pcap else None
        self.over_limit: Counter[str] = Counter()
        self.reports = FrameReports()
        self.frames = FrameQueue(self.reports, settings.radio.queue_frames, self.tap is not None)
        self.actions: list[Action] = []
        self.in_flight: dict[int, tuple[Transmission, bytes]] = {}  # by the message's id
        self.gates: dict[int, Gate | RateGate] = {}  # of the stations under congestion control
        # While a replay records: when a message's latest frame passed its gate, by its station and
        # the time of its `Send`.
        self.passed_gate: dict[tuple[int, int], int] | None = None
        self._stack_latency_ns = to_ns(settings.radio.stack_latency)
        self._jitter_ns = to_ns(settings.device.jitter)
        self._max_age_ns = to_ns(settings.security.max_age)
        self._queue_frames = settings.radio.queue_frames
        self._ids = count()
        self._layout = lru_cache(_LAYOUTS_KEPT)(self._lay_out)

    def queued_frames(self, station: int, type: MessageType) -> int:
        return self.frames.queued_frames(station, self.framing.categories[type.alert])

    def queue_lengths(self, stations: Stations) -> Integers:
        """Of frames other than alerts."""
        return self.frames.queue_lengths(stations, self.framing.categories[False])

    def takes_message(self, station: int, type: MessageType, is_echo: bool) -> bool:
        now_ns, category = self._timers.now_ns, self.framing.categories[type.alert]
        sender = self._stations.present[station]
        lacks_time = sender.holds_over and (is_echo or not type.alert)  # these disclose keys
        if sender.signed_by_ns.get(type, 0) > now_ns or lacks_time:
            outcome = "failed_sender"
        elif self._cpus.queues.backlog_ns(station, now_ns) > self._max_age_ns:
            outcome = "failed_receiver"
        elif self.frames.queued_frames(station, category) >= self._queue_frames or (
            type.alert and (gate := self.gates.get(station)) and not gate.takes_alert()
        ):
            outcome = "failed_access"
        else:
            return True
        self._metrics.skip(station, type, now_ns, outcome)
        return False

    def send_unsecured(
        self,
        station: int,
        type: MessageType,
        pieces: Pieces,
        work: Work | None = None,
        *,
        recipient: int | None = None,
        journey: Journey | None = None,
        identity: Identity | None = None,
    ) -> int:
        now_ns, sender = self._timers.now_ns, self._stations.present[station]
        message = Transmission(type, station, pieces, now_ns, now_ns, 0, recipient, journey)
        if identity:
            message.digest = identity.certificate.digest
        if work:
            message.ready_ns, message.signing_ns = self._cpus.charge(station, work)
            # Otherwise all receivers of a frame would check it, reply at one instant and collide.
            if (waited_ns := message.ready_ns - now_ns - message.signing_ns) > 0:
                spread = self._stations.rng(station, "wait").random() * _WAIT_SPREAD
                message.ready_ns += int(spread * waited_ns)
            # Replies to different stations are separate jobs, not one stream falling behind.
            if recipient is None:
                signers = self._cpus.signers_of_class[sender.vehicle_class]
                sender.signed_by_ns[type] = now_ns + message.signing_ns // signers
        return self.transmit(message)

    def transmit(self, message: Transmission) -> int:
        """Returns the message's size, even if it is too long to send."""
        try:
            data, by_purpose = lay_end_to_end(message.pieces, _PURPOSES)
        except (TypeError, ValueError):
            check_pieces(message.pieces)
            raise
        encoding, type, packets = self._encoding, message.type, None
        if self.tap or (
            self._has_headers and not encoding.fragmenter.is_packet(data, type.secured)
        ):
            packets = encoding.fragmenter.packets(
                message.sender, data, type.secured, message.digest
            )
        if packets and self._has_headers:
            sizes = tuple(map(len, packets.packets))
            layout = self._layout(len(data), type, sizes, packets.over_limit)
        else:
            layout = self._layout(len(data), type)
        if layout is None:
            airtime_ns = self.framing.airtime_ns(len(data), type)
            self._metrics.refuse_oversized(message, len(data), airtime_ns)
            return len(data)
        self._metrics.fingerprint.update(data)
        number, positions = next(self._ids), self._stations.positions
        self.in_flight[number] = (message, data)
        sender, recipient, ready_ns = message.sender, message.recipient, message.ready_ns
        category, frames, for_queue = layout
        frame = self.frames.send(
            number, positions, sender, recipient, message.made_ns, message.signing_ns, ready_ns,
            message.honest, by_purpose, for_queue,
        )  # fmt: skip
        if packets and packets.over_limit:
            self.over_limit[packets.over_limit] += message.honest
        # Legacy stations do not wait for frames that hold only post-quantum fields.
        if self._has_legacy and len(frames) > 1 and type.secured:
            needed = encoding.frames_for_legacy(data, packets)
            if needed and needed < len(frames):
                self.frames.shorten_for_legacy(frame, needed)
        if packets and self.tap:
            address = encoding.fragmenter.address(sender, message.digest)
            self.tap.queue(frame, packets, address, category, message.honest)
        time_ns = ready_ns + self._stack_latency_ns
        # Without this, equal processors would all answer one frame at the same instant.
        if message.journey and (recipient is not None or message.journey.hops) and self._jitter_ns:
            time_ns += self._stations.rng(sender, "stack").randrange(self._jitter_ns)
        sends: list[Send] = []
        for length, label in frames:
            sends.append(Send(time_ns, sender, frame, length, category, recipient, label))
            frame += 1
        if self.gates and (gate := self.gates.get(sender)):
            gate.hold(type, sends, ready_ns - message.made_ns)
        else:
            self.actions += sends
        return len(data)

    def emit(self, action: Action) -> None:
        self.actions.append(action)

    def _lay_out(
        self, message_bytes: int, type: MessageType, sizes: Sequence[int] = (), over_limit: str = ""
    ) -> _Frames | None:
        """None if the message would be stale on arrival. `sizes` are its packets', if known."""
        framing_bytes = sum(sizes) - message_bytes if sizes else 0
        message_bytes += framing_bytes
        sizes = sizes or self._encoding.fragmenter.packet_sizes(message_bytes, type.secured)
        lengths = self.framing.frame_lengths(sizes, type)
        total, category = len(lengths), self.framing.categories[type.alert]
        if total > 1 and self.framing.airtime_ns(message_bytes, type) > self._max_age_ns:
            return None
        labels = [f"{type.name} {n + 1}/{total}" if total > 1 else type.name for n in range(total)]
        kind = self._metrics.kind_number(type, over_limit or ("frame" if total > 1 else ""))
        header_bytes = sum(lengths) - message_bytes
        for_queue = Layout(kind, type.auxiliary, category, total, framing_bytes, header_bytes)
        return category, list(zip(lengths, labels, strict=True)), for_queue
