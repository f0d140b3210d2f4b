"""When receivers may use a message's motion before its key has come.

Each check that security rests on is a method of its own, so that a test can remove it.
"""

import numpy as np

from pqv2x.security import (
    Certificate,
    Confirm,
    Flags,
    Integers,
    SchemeHost,
    StationMap,
    Stations,
)
from pqv2x.security.schemes.stride.motion import (
    REACH_SLOTS,
    RISE,
    TIMETABLE,
    VALUE_BYTES,
    State,
    value_below,
)
from pqv2x.security.tesla import (
    ONE_HASH,
    AnchoredReceiver,
    Root,
)


class StrideReceiver(AnchoredReceiver):
    """All the receivers of one sender. Each has a base: its latest confirmed motion."""

    def __init__(self, host: SchemeHost, certificate: Certificate, root: Root) -> None:
        super().__init__(host, TIMETABLE, certificate, root)
        self._bases: dict[int, State] = {}  # by slot
        self._base_slots, self._passed_slots = StationMap(), StationMap()

    def reach_slots(self, form: int) -> int:
        return REACH_SLOTS[form - 1]

    def is_first(self, state: State, stations: Stations) -> Flags:
        return np.not_equal(self._passed_slots.get(stations), state.slot)

    def is_near(self, state: State, base: State) -> bool:
        return state.first_not_followed((base,)) is None

    def has_true_values(self, state: State, base: State) -> bool:
        if state.origin is base.origin:  # both lie on the same chains
            return True
        salt, lowered = self.root.salt, b""
        for chain in range(3):
            value = state.values[chain * VALUE_BYTES : (chain + 1) * VALUE_BYTES]
            lowered += value_below(salt, chain, value, state.levels[chain], base.levels[chain])
        if is_true := lowered == base.values:
            state.origin = base.origin
        return is_true

    def confirm_base(
        self, state: State, confirm: Confirm, stations: Stations, times_ns: Integers
    ) -> None:
        """These stations have found the tag of a message with motion values to be true."""
        if state.slot not in self._bases and len(self._bases) > 2 * REACH_SLOTS[-1]:
            oldest = state.slot - REACH_SLOTS[-1]
            self._bases = {slot: base for slot, base in self._bases.items() if slot >= oldest}
        self._bases[state.slot] = state
        self._base_slots.set(stations, np.full(len(stations), state.slot))
        confirm(stations, times_ns)

    def check_motion(
        self, state: State, form: int, stations: Stations, ready_ns: Integers
    ) -> tuple[Stations, Integers]:
        """Which of the stations that hold a message may use its motion at once, and from when."""
        ages = state.slot - self._base_slots.get(stations)  # negative without a base
        tried = (ages > 0) & (ages <= self.reach_slots(form)) & self.is_first(state, stations)
        false_ages = []
        for age in sorted(set(ages[tried].tolist())):
            base = self._bases.get(state.slot - age)
            if not (base and state.rises_from(base) and self.is_near(state, base)):
                tried &= ages != age
            elif not self.has_true_values(state, base):
                false_ages.append(age)
        stations, ages = stations[tried], ages[tried]
        done_ns, _ = self.host.charge_checks(stations, ONE_HASH, 3 * RISE * ages, True)
        done_ns = np.maximum(done_ns, ready_ns[tried])
        if false_ages:
            is_true = ~np.isin(ages, false_ages)
            stations, done_ns = stations[is_true], done_ns[is_true]
        self._passed_slots.set(stations, np.full(len(stations), state.slot))
        return stations, done_ns
