"""Vehicles declare hard braking at random moments, and send their region's event messages.

The braking is only declared. SUMO's traffic goes on as before, so every scheme meets the same
events among the same vehicles.
"""

from functools import partial

import numpy as np

from pqv2x.protocols import Role
from pqv2x.protocols.alert import BRAKING_BSM, BRAKING_DENM, alert_body
from pqv2x.station.host import FleetHost
from pqv2x.units import NS_PER_MS, to_ns, to_seconds

# A real event lasts longer, but no later message could be trusted within the deadline of 300 ms.
_MESSAGES = 3
_INTERVAL_NS = 100 * NS_PER_MS
# The vehicles within this distance share `protocol.braking_rate`, so that events load the channel
# alike in light traffic and in a jam. Fewer than `_LEAST_SHARING` do not brake more often for that.
_SHARED_WITHIN_M = 300
_LEAST_SHARING = 10


class Braking:
    def __init__(self, host: FleetHost) -> None:
        self._host, settings = host, host.settings
        is_judged = host.protocol.family == "awareness"
        self._most_per_s = settings.protocol.braking_rate / _LEAST_SHARING if is_judged else 0
        if settings.security.encoding == "wave":
            self._type, self._payload_bytes = BRAKING_BSM, settings.protocol.payload
        else:
            self._type, self._payload_bytes = BRAKING_DENM, settings.protocol.denm_payload

    def joined(self, station: int) -> None:
        if self._most_per_s and self._host.role(station) is Role.VEHICLE:
            self._await_chance(station)

    def _await_chance(self, station: int) -> None:
        host = self._host
        wait_s = host.rng(station, "braking").expovariate(self._most_per_s)
        if wait_s < to_seconds(host.settings.duration_ns):
            host.at(host.now_ns + to_ns(wait_s), station, partial(self._take_chance, station))

    def _take_chance(self, station: int) -> None:
        """Thins the vehicle's Poisson process of chances to its share of the rate."""
        host = self._host
        distances_m = host.distances_m(station, host.stations.honest)
        sharing = np.count_nonzero(distances_m <= _SHARED_WITHIN_M)
        if host.rng(station, "braking").random() * sharing < _LEAST_SHARING:
            self.declare(station)
        self._await_chance(station)

    def declare(self, station: int) -> None:
        host = self._host
        host.note(station, "braked")
        host.metrics.counters.declare_braking(host.stations.positions, station, host.now_ns)
        body = alert_body(station, host.now_ns, self._payload_bytes)
        send = partial(host.send, station, self._type, body, with_certificate=True)
        for number in range(_MESSAGES):
            host.at(host.now_ns + number * _INTERVAL_NS, station, send)
