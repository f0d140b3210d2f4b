"""One message as it lands, for the protocol that hears it."""

from msgspec import Struct

from pqv2x._native import Outgoing, Scene
from pqv2x.protocols.host import Trace
from pqv2x.seam import Integers, Stations
from pqv2x.station.services import Services
from pqv2x.units import LIGHT_M_PER_S, NS_PER_S


class Flight(Struct):
    """Implements `protocols.host.Arrival`."""

    message: Outgoing
    data: bytes
    receivers: Stations
    airtime_ns: int
    scene: Scene  # as the message was made
    services: Services

    def on_confirmed(self, stations: Stations, times_ns: Integers) -> None:
        self.services.accounts.confirm(self.message, self.scene, stations, times_ns)

    def trace_at(self, receiver: int, charged_ns: int) -> Trace:
        message = self.message
        before = message.trace or Trace(message.made_ns)
        distance_m = self.services.roster.distance_m(message.sender, receiver)
        return Trace(
            before.start_ns,
            before.crypto_ns + message.signing_ns + charged_ns,
            before.airtime_ns + self.airtime_ns,
            before.propagation_ns + distance_m / LIGHT_M_PER_S * NS_PER_S,
            before.hops + 1,
        )
