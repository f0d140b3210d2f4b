"""What the fleet and the traffic must know of each engine. Its `check` refuses what it lacks."""

from typing import NamedTuple

_UDP_PAYLOAD_BYTES = 65_507  # the most that IPv4 carries


class Abilities(NamedTuple):
    in_omnetpp: bool = False
    """It steps SUMO itself, reaches the fleet through the service, and can show a window."""
    datagram_bytes: int | None = None
    """Its own stack splits a message of up to this size, so `fragment_bytes` does not apply."""
    extrapolates: bool = True
    """It can move stations between traffic updates."""
    unsplit_bytes: int | None = None
    """The longest datagram that its stack sends as one frame."""
    stack_header_bytes: int = 0
    """What its stack adds to each frame."""


ABILITIES = {
    "embedded": Abilities(),
    "veins": Abilities(in_omnetpp=True),
    "inet": Abilities(
        in_omnetpp=True,
        datagram_bytes=_UDP_PAYLOAD_BYTES,
        extrapolates=False,
        unsplit_bytes=1442,
        stack_header_bytes=58,  # UDP, IP, LLC and MAC
    ),
}
