"""The codec that `security.encoding` names."""

from pqv2x import its
from pqv2x.geodesy import Geodesy
from pqv2x.security.codecs import Codec
from pqv2x.security.codecs.compact import Compact
from pqv2x.security.codecs.dot2.codec import Dot2
from pqv2x.security.codecs.dot2.senders import OneCar, World
from pqv2x.settings import RunSettings
from pqv2x.settings.stations import SecuritySettings
from pqv2x.settings.traffic import TrafficSettings


def run_codec(settings: RunSettings, world: World) -> Codec:
    security, traffic = settings.security, settings.traffic
    if security.encoding == "compact":
        return Compact()
    geodesy = geodesy_of(traffic)
    return Dot2(
        security.encoding, world, geodesy, _frame_bytes(security), bool(settings.protocol.capture)
    )


def geodesy_of(traffic: TrafficSettings) -> Geodesy:
    return Geodesy(traffic.projection, (traffic.offset_x or 0, traffic.offset_y or 0))


def measuring_codec(security: SecuritySettings) -> Codec:
    """Outside any run. Its CAMs and BSMs are as long as the payload that it is given."""
    if security.encoding == "compact":
        return Compact()
    return Dot2(security.encoding, OneCar(), Geodesy(None, (0, 0)), _frame_bytes(security), True)


def _frame_bytes(security: SecuritySettings) -> int:
    return min(security.fragment_bytes, its.FRAME_BYTES)
