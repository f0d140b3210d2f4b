"""Vehicles declare hard braking at random moments, and send their region's event messages.

The braking is only declared. SUMO's traffic goes on as before, so every scheme meets the same
events among the same vehicles.
"""

from functools import partial

from pqv2x.protocols import Role
from pqv2x.protocols.alert import BRAKING_BSM, BRAKING_DENM, alert_body
from pqv2x.station.host import FleetHost
from pqv2x.streams import stream
from pqv2x.units import NS_PER_MS, NS_PER_S, period_ns

# A real event lasts longer, but no later message could be trusted within the deadline of 300 ms.
_MESSAGES = 3
_INTERVAL_NS = 100 * NS_PER_MS
# Europe allows a vehicle one burst of alerts in 10 s. Real events are too rare to meet that limit.
_REST_NS = 10 * NS_PER_S


class Braking:
    """Each period has one event, so that a short run has as many as the load allows."""

    def __init__(self, host: FleetHost) -> None:
        self._host, settings = host, host.settings
        self._rng = stream(settings.seed, "braking")
        self._rested_ns: dict[int, int] = {}  # by vehicle: from when it may brake again
        if settings.security.encoding == "wave":
            self._type, self._payload_bytes = BRAKING_BSM, settings.protocol.payload
        else:
            self._type, self._payload_bytes = BRAKING_DENM, settings.protocol.denm_payload
        if settings.protocol.braking_rate and host.protocol.family == "awareness":
            self._period_ns = period_ns(settings.protocol.braking_rate)
            host.every(0, self._period_ns, None, self._begin_period)

    def joined(self, station: int) -> None:
        if self._host.role(station) is Role.VEHICLE:
            self._rested_ns.setdefault(station, 0)

    def _begin_period(self) -> None:
        time_ns = self._host.now_ns + self._rng.randrange(self._period_ns)
        self._host.at(time_ns, None, partial(self._choose_vehicle, self._rng.random()))

    def _choose_vehicle(self, draw: float) -> None:
        host = self._host
        vehicles = sorted(host.measured & self._rested_ns.keys())
        if rested := [each for each in vehicles if self._rested_ns[each] <= host.now_ns]:
            self._brake(rested[int(draw * len(rested))])

    def _brake(self, station: int) -> None:
        host = self._host
        self._rested_ns[station] = host.now_ns + _MESSAGES * _INTERVAL_NS + _REST_NS
        host.note(station, "braked")
        host.metrics.counters.declare_braking(host.stations.positions, station, host.now_ns)
        body = alert_body(station, host.now_ns, self._payload_bytes)
        send = partial(host.send, station, self._type, body, with_certificate=True)
        for number in range(_MESSAGES):
            host.at(host.now_ns + number * _INTERVAL_NS, station, send)
