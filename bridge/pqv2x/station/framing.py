"""How a message becomes frames."""

import math
from bisect import bisect
from collections.abc import Sequence

from pqv2x import its
from pqv2x._native import SidelinkPool, dot11p_airtime_ns
from pqv2x.errors import InputError
from pqv2x.protocols.dcc import MAX_FRAME_NS
from pqv2x.seam import Category
from pqv2x.security.codecs import PacketCodec
from pqv2x.security.message import MessageType
from pqv2x.settings import RunSettings
from pqv2x.settings.stations import SecuritySettings

FRAGMENT_HEADER_BYTES = 6  # message, index and count, 2 B each
_DOT11_BYTES = 26 + 8 + 4  # a QoS data frame's header, LLC and SNAP, and the checksum
SIDELINK_HEADER_BYTES = 15  # MAC, RLC and PDCP, roughly


def fragment_sizes(message_bytes: int, limit_bytes: int) -> list[int]:
    """Each fragment's size with its own header, which a message that fits does not need."""
    if message_bytes <= limit_bytes:
        return [message_bytes]
    whole, rest = divmod(message_bytes, limit_bytes - FRAGMENT_HEADER_BYTES)
    return [limit_bytes] * whole + ([rest + FRAGMENT_HEADER_BYTES] if rest else [])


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
    """The pairs here are for other messages, then for alerts."""

    def __init__(
        self, settings: RunSettings, codec: PacketCodec | None = None, gated: bool = False
    ) -> None:
        self._codec = codec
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
        if codec:
            link_bytes = SIDELINK_HEADER_BYTES if self._pool else _DOT11_BYTES * self.is_dot11
            self._header_bytes = (link_bytes, link_bytes)
        self.categories = (Category[radio.category], Category[radio.alert_category])
        self._limit_bytes = settings.security.fragment_bytes
        if datagram_bytes:
            self._limit_bytes = datagram_bytes - max(self._header_bytes)
        # The default is 802.11's limit. A sidelink takes far more, and cuts its own segments.
        if self._pool and self._limit_bytes == SecuritySettings().fragment_bytes:
            self._limit_bytes = self._pool.largest_packet_bytes
        if self._pool:
            most_bytes = self._pool.largest_packet_bytes - max(self._header_bytes)
            self._limit_bytes = min(self._limit_bytes, most_bytes)
        elif gated:
            empty_bytes = max(self._header_bytes) + abilities.stack_header_bytes
            sizes = range(empty_bytes, empty_bytes + self._limit_bytes + 1)
            self._limit_bytes = bisect(sizes, MAX_FRAME_NS, key=self.frame_airtime_ns) - 1
        if codec:
            codec.fit_frames(
                min(self._limit_bytes, its.FRAME_BYTES) if self.is_dot11 else self._limit_bytes
            )

    def packet_sizes(self, message_bytes: int, type: MessageType) -> list[int]:
        if self._codec:
            return self._codec.packet_sizes(message_bytes, type.secured)
        return fragment_sizes(message_bytes, self._limit_bytes)

    def frame_lengths(self, packet_sizes: Sequence[int], type: MessageType) -> list[int]:
        return [size + self._header_bytes[type.alert] for size in packet_sizes]

    def airtime_ns(self, message_bytes: int, type: MessageType) -> int:
        lengths = self.frame_lengths(self.packet_sizes(message_bytes, type), type)
        if pool := self._pool:
            return sum(len(pool.blocks(n)) for n in lengths) * self._copies * pool.slot_ns
        return sum(map(self.frame_airtime_ns, lengths))

    def frame_airtime_ns(self, length_bytes: int) -> int:
        return dot11p_airtime_ns(self._bitrate_mbps, length_bytes)
