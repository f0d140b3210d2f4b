"""When receivers may use a message's motion before its key has come.

Each check that security rests on is a method of its own, so that a test can remove it.
"""

import numpy as np

from pqv2x.crypto.hashes import descend_chain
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
    chain_prefixes,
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
        self._prefixes = chain_prefixes(root.salt)
        self._bases: dict[int, State] = {}  # by slot
        self._base_slots, self._passed_slots = StationMap(), StationMap()

    def reach_slots(self, form: int) -> int:
        return REACH_SLOTS[form - 1]

    def is_first(self, state: State, stations: Stations) -> Flags:
        return self._passed_slots.differs(stations, state.slot)

    def is_near(self, state: State, base: State) -> bool:
        return state.follows(base)

    def has_true_values(self, state: State, base: State) -> bool:
        if state.origin is base.origin:  # both lie on the same chains
            return True
        lowered = b""
        for chain, prefix in enumerate(self._prefixes):
            value = state.values[chain * VALUE_BYTES : (chain + 1) * VALUE_BYTES]
            below = descend_chain(prefix, value, state.levels[chain], base.levels[chain])
            lowered += below[:VALUE_BYTES]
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
        self._base_slots.fill(stations, state.slot)
        confirm(stations, times_ns)

    def check_motion(
        self, state: State, form: int, stations: Stations, ready_ns: Integers
    ) -> tuple[Stations, Integers]:
        """Which of the stations that hold a message may use its motion at once, and from when."""
        if (is_first := self.is_first(state, stations)) is not True:
            stations, ready_ns = stations[is_first], ready_ns[is_first]
        slot, base_slots = state.slot, self._base_slots
        hashes_by_base, false_bases = {}, []
        for base_slot in reversed(
            base_slots.distinct(stations, slot - self.reach_slots(form), slot - 1)
        ):
            base = self._bases.get(base_slot)
            if base and state.rises_from(base) and self.is_near(state, base):
                hashes_by_base[base_slot] = 3 * RISE * (slot - base_slot)
                if not self.has_true_values(state, base):
                    false_bases.append(base_slot)
        stations, ready_ns, hashes = base_slots.translate(hashes_by_base, stations, ready_ns)
        done_ns = self.host.charge_rest(stations, ONE_HASH, hashes, ready_ns)
        if false_bases:
            is_true = ~np.isin(base_slots.get(stations), false_bases)
            stations, done_ns = stations[is_true], done_ns[is_true]
        self._passed_slots.fill(stations, slot)
        return stations, done_ns
