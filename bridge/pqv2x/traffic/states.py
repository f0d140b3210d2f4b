"""Positions, speeds and headings of many vehicles or pedestrians, read the fastest way."""

from collections.abc import Sequence

import numpy as np

from pqv2x.seam import Floats
from pqv2x.traffic import library
from pqv2x.traffic.session import Session

# TraCI's variable numbers. Importing its constants would load the whole client.
_SPEED, _POSITION, _ANGLE = 0x40, 0x42, 0x43


class StateReader:
    """Reads one of SUMO's domains: `vehicle` or `person`."""

    def __init__(self, session: Session, domain: str) -> None:
        self._domain = getattr(session.sumo, domain)
        self._in_process = session.in_process
        if session.in_process:
            names = ("getPosition", "getSpeed", "getAngle")
            self._getters = [library.bare_call(domain, name) for name in names]

    def follow(self, sumo_id: str) -> None:
        # Over a socket, a subscription saves three round trips an update. In process it costs
        # several times as much as the plain calls.
        if not self._in_process:
            self._domain.subscribe(sumo_id, (_POSITION, _SPEED, _ANGLE))

    def read(self, ids: Sequence[str]) -> Floats:
        """Four rows: x, y, speed and heading."""
        if not ids:
            return np.empty((4, 0))
        if self._in_process:
            positions, speeds, angles = [list(map(get, ids)) for get in self._getters]
        else:
            by_id = self._domain.getAllSubscriptionResults()
            positions, speeds, angles = (
                [by_id[sumo_id][variable] for sumo_id in ids]
                for variable in (_POSITION, _SPEED, _ANGLE)
            )
        xs, ys = zip(*positions, strict=True)
        return np.fromiter([*xs, *ys, *speeds, *angles], np.float64).reshape(4, -1)
