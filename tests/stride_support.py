"""A car that sends CAMs under `stride` on a `Bench`, and edits of its bytes under `compact`."""

import math
import struct

import numpy as np
from pqv2x.protocols import CAM
from pqv2x.seam import Moved
from pqv2x.security import Motion, Scope
from pqv2x.security.schemes.stride import SLOT_NS, State, value_below
from scheme_bench import PQC, SENDER, Bench, parse

MOTION = struct.Struct(">iiHH")
MOTION_AT, PAYLOAD_BYTES = 138, 150


class Drive(Bench):
    """The sender drives east at 20 m/s. `proved` has what its receiver was told, in order."""

    def __init__(self, scheme="stride", **security):
        super().__init__(scheme, **{"backend": "modelled", **security})
        self.x_m, self.y_m, self.speed_m_per_s, self.heading_deg = 0.0, 0.0, 20.0, 90.0
        self.proved = []
        self.catch_up()
        self.host.pki.pseudonyms[SENDER].current(self.clock_ns)
        self.now_ns = (self.root.start_ns - self.clock_ns) % SLOT_NS

    @property
    def root(self):
        return self.identity.state.root

    def cam(self, slots=1, lost=False, faster_m_per_s=0.0, **options):
        """Drive on evenly for some slots, and send."""
        self.now_ns += slots * SLOT_NS
        driven_m = (self.speed_m_per_s + faster_m_per_s / 2) * slots / 10
        self.x_m += driven_m * math.sin(math.radians(self.heading_deg))
        self.y_m += driven_m * math.cos(math.radians(self.heading_deg))
        self.speed_m_per_s += faster_m_per_s
        self.catch_up()
        columns = (self.x_m, self.y_m, self.speed_m_per_s, self.heading_deg)
        moved = Moved(self.now_ns, np.array([SENDER], np.uint32), *(np.array([c]) for c in columns))
        self.host.stations.move(moved)
        data = self.make(type=CAM, **options)
        if not lost:
            self.hear(data)
        return data

    def cams(self, count, **options):
        return [self.cam(**options) for _ in range(count)]

    def hear(self, data, station=PQC, type=CAM):
        return super().hear(data, station, type)

    def has_motion(self, data):
        return (data, Scope.MOTION) in self.proved

    def has_whole(self, data):
        return (data, Scope.WHOLE) in self.proved

    def state(self, data):
        x_cm, y_cm, speed, heading = MOTION.unpack_from(data, MOTION_AT)
        motion = Motion(x_cm / 100, y_cm / 100, speed / 100, heading / 10)
        return State.of(motion, parse(data).made_ns, self.root, parse(data).trailer[25:73])

    def with_best_values(self, false, *heard):
        """`false` with each motion value hashed down from any that was heard at a higher level."""
        values = b""
        for chain, level in enumerate(self.state(false).levels):
            best = max(map(self.state, heard), key=lambda state: state.levels[chain])
            value = best.values[16 * chain : 16 * chain + 16]
            values += value_below(self.root.salt, chain, value, best.levels[chain], level)
        return false.replace(self.state(false).values, values)

    def _delivered(self, arrival, verification):
        if verification.confirms:
            self.proved.append((arrival.data, verification.confirms))
        super()._delivered(arrival, verification)


def edited(data, north_m=0.0, east_m=0.0, faster_m_per_s=0.0):
    x_cm, y_cm, speed, heading = MOTION.unpack_from(data, MOTION_AT)
    changes = (round(100 * each) for each in (east_m, north_m, faster_m_per_s))
    motion = MOTION.pack(*map(sum, zip((x_cm, y_cm, speed), changes, strict=True)), heading)
    return data[:MOTION_AT] + motion + data[PAYLOAD_BYTES:]
