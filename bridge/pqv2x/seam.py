"""What an engine and the fleet say to each other.

An engine knows positions, frame ids and lengths. The fleet knows everything else. Time is integer
nanoseconds from the start of the run, and positions are metres in SUMO's coordinates.

The engine numbers stations from 0 as they first join: the fixed ones at time 0, then vehicles by
SUMO id within a step. A vehicle that leaves and returns, as in a teleport, keeps its number.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import Protocol

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from pqv2x._native import FrameReports

Stations = NDArray[np.uint32]  # always in rising order
Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

SENSING_PERIOD_NS = 100_000_000


class Category(IntEnum):
    """EDCA access categories, lowest priority first."""

    BK = 0
    BE = 1
    VI = 2
    VO = 3


class Command(IntEnum):
    STOP = 0
    RESUME = 1
    # Move one lane left, or right from the leftmost, as soon as the road has a second lane.
    CHANGE_LANE = 2
    REROUTE = 3
    COLOUR = 4


class _Record(Struct, frozen=True, tag=True, array_like=True, gc=False):
    time_ns: int


class Joined(_Record, frozen=True):
    station: int
    name: str
    fixed: bool
    x_m: float
    y_m: float


class Left(_Record, frozen=True):
    station: int


class Moved(_Record, frozen=True):
    """Every vehicle with a radio, once an update interval. Headings are SUMO's: 0 is north."""

    stations: Stations
    x_m: Floats
    y_m: Floats
    speed_m_per_s: Floats
    heading_deg: Floats


class LaneChanged(_Record, frozen=True):
    """SUMO was seen to carry out a CHANGE_LANE."""

    station: int


class Sensed(_Record, frozen=True):
    """What each station's radio counted since it last reported.

    All stations report every SENSING_PERIOD_NS and at the end; one that leaves reports as it goes.
    """

    stations: Stations
    busy_ns: Integers  # own sending included
    decoded: Integers  # frames for other recipients included
    lost_to_collision: Integers  # locked on, and would have been decoded without interference
    lost_to_errors: Integers  # too weak to decode, or the radio was locked on another frame
    lost_while_sending: Integers


class SidelinkSensed(Sensed, frozen=True):
    """A busy time counts each slot by its share of busy subchannels. This is not on the wire."""

    near_stations: Integers  # those within 100 m that were decoded in the last second


class Released(_Record, frozen=True):
    """A frame went on air at this time, or with an airtime of 0 was dropped unsent."""

    frame: int
    airtime_ns: int
    # An engine that splits or repeats a frame releases each transmission in turn.
    last: bool = True


class Received(_Record, frozen=True):
    """One for each frame that went on air, even if nobody decoded it.

    It is stamped at the frame's end plus `RadioSettings.max_propagation_ns`. A frame with a
    recipient lists that station at most.
    """

    frame: int
    receivers: Stations
    # From an engine that splits frames: how many fragments were decoded, summed over stations.
    fragments_decoded: int = 0


class Send(_Record, frozen=True):
    """Hand a frame to the MAC. Each Send gets one last Released, unless the run ends first."""

    station: int
    frame: int
    length_bytes: int  # everything but the PHY's preamble, service and tail bits
    category: Category
    recipient: int | None
    label: str  # for display, such as "kem-ct 1/2"


class Drive(_Record, frozen=True):
    """SUMO acts at its next step. For a station that has left, nothing happens."""

    station: int
    command: Command
    hold_ns: int = 0  # how long a CHANGE_LANE is tried for, and then kept
    colour: str = ""  # "#rrggbb"


class RenewGrants(_Record, frozen=True):
    """A sidelink station gives up its grants, and selects new ones. This is not on the wire."""

    station: int
    period_ns: int  # of the new ones, unless the sidelink's own period is longer


Event = Joined | Left | Moved | LaneChanged | Sensed | Released | Received
Action = Send | Drive | RenewGrants


class FleetPort(Protocol):
    reacts_to_receptions: bool
    """False in a run of beacons with no accident and no attack. Such a fleet never drives."""
    reports: FrameReports
    """An engine in this process may put its Released and Received here, and not among `events`."""

    def advance(
        self, now_ns: int, events: Sequence[Event], quiet_until_ns: int = 0
    ) -> tuple[list[Action], int | None]:
        """Take every event up to and including `now_ns`, in any order, and run timers up to it.

        Returns the actions, and when the next timer is due. An action is at least one stack
        latency after its cause. So the engine must call again less than one stack latency after
        its first undelivered event or that timer, and treat an action that is not later than
        `now_ns` as fatal. How events are split between calls does not change the result.

        A Released never leads to an action or a timer, and a Received only if the fleet reacts to
        receptions. An engine may hold the others back until its next call.

        `quiet_until_ns` promises that only those two kinds of event come before then. A fleet
        that does not react to receptions may then run its timers up to that time, and so need
        far fewer calls.
        """
