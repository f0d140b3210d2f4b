"""`output.pcap`: each frame as it goes on air, and the authorities' certificates."""

from collections.abc import Iterator

import msgspec

from pqv2x._native import link_header, pcapng_record, pcapng_start
from pqv2x.its import AuthorityPolicy
from pqv2x.seam import Category
from pqv2x.security.clock import CLOCK_START_NS, START_UNIX_S, clock_start_ns
from pqv2x.security.encodings import Packets
from pqv2x.security.encodings.dot2 import ETHERTYPES
from pqv2x.security.scheme_set import SchemeSet
from pqv2x.settings import RunSettings
from pqv2x.tables import TableSink
from pqv2x.units import NS_PER_S, to_seconds

CAPTURE_FILE = "air.pcapng"
_EXPERIMENTAL_ETHERTYPE = 0x88B5  # IEEE 802, for local use
_BUFFER_BYTES = 1 << 18
_PRIORITIES = {Category.BK: 1, Category.BE: 0, Category.VI: 5, Category.VO: 6}  # IEEE 802.1D


class Tap:
    def __init__(
        self, settings: RunSettings, schemes: SchemeSet, sink: TableSink, dot11: bool
    ) -> None:
        self._sink = sink
        self._ethertype = ETHERTYPES.get(settings.security.encoding, _EXPERIMENTAL_ETHERTYPE)
        self._dot11 = dot11
        late_ns = clock_start_ns(settings.security) - CLOCK_START_NS
        self._start_ns = START_UNIX_S * NS_PER_S + late_ns
        self._queued: dict[int, tuple[bytes, str]] = {}
        self._buffer = bytearray(pcapng_start(dot11, " ".join(_remarks(settings))))
        for scheme in schemes.all:
            prefix = f"{scheme.name}-" if scheme.code else ""
            for name, certificate in scheme.pki.chain.items():
                sink.append(f"pki/{prefix}{name}.oer", certificate)
            if scheme.pki.chain and scheme.name != "ecdsa":
                key = scheme.pki.keys.get("pq")
                policy = AuthorityPolicy(scheme.name, key.public if key else b"")
                sink.append(f"pki/{prefix}aa.json", msgspec.json.encode(policy))

    def queue(
        self, first_frame: int, packets: Packets, address: bytes, category: Category, honest: bool
    ) -> None:
        header = link_header(self._dot11, address, _PRIORITIES[category], self._ethertype)
        remarks = [] if honest else ["From the attacker."]
        if packets.over_limit:
            remarks.append(f"Its message is over the {packets.over_limit} limit, and is split.")
        for frame, packet in enumerate(packets.packets, first_frame):
            self._queued[frame] = (header + packet, " ".join(remarks))

    def write(self, releases: list[tuple[int, int, int]]) -> None:
        """An engine that splits a frame releases it in parts. It is written whole, at the first."""
        for frame, time_ns, airtime_ns in releases:
            if (queued := self._queued.pop(frame, None)) and airtime_ns:
                self._buffer += pcapng_record(self._start_ns + time_ns, *queued)
        if len(self._buffer) >= _BUFFER_BYTES:
            self.flush()

    def flush(self) -> None:
        self._sink.append(CAPTURE_FILE, bytes(self._buffer))
        self._buffer.clear()


def _remarks(settings: RunSettings) -> Iterator[str]:
    security = settings.security
    yield f"Simulated by pqv2x: scheme {security.scheme}, encoding {security.encoding}."
    late_s = to_seconds(clock_start_ns(security) - CLOCK_START_NS)
    yield f"The run's time 0 is 2026-01-01 00:00 UTC{f' {late_s:+g} s' if late_s else ''}."
    if security.encoding == "compact":
        yield "The layout is pqv2x's own, and radio.header_bytes are left out."
    else:
        yield "Bytes after a CAM, DENM or BSM, BTP port 60000 and PSID 16000 are in no standard."
    if security.backend == "modelled":
        yield "The cryptography is modelled, so no signature verifies."
