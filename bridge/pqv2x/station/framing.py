"""How a message becomes frames."""

import math
from bisect import bisect
from collections.abc import Sequence
from typing import Any

from pqv2x import its
from pqv2x._native import SidelinkPool, dot11p_airtime_ns
from pqv2x.errors import InputError
from pqv2x.protocols.congestion import MAX_FRAME_NS
from pqv2x.seam import Category
from pqv2x.security.encodings import Encoding
from pqv2x.security.message import MessageType
from pqv2x.settings import RunSettings
from pqv2x.settings.stations import SecuritySettings

_DOT11_BYTES = 26 + 8 + 4  # a QoS data frame's header, LLC and SNAP, and the checksum
SIDELINK_HEADER_BYTES = 15  # MAC, RLC and PDCP, roughly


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
    """Each pair here has the value for ordinary messages, then the value for alerts."""

    def __init__(self, settings: RunSettings, encoding: Encoding[Any], gated: bool) -> None:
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
            link_bytes = SIDELINK_HEADER_BYTES if self._pool else _DOT11_BYTES * self.is_dot11
            self._header_bytes = (link_bytes, link_bytes)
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
