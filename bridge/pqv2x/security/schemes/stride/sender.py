"""A sender's chains, and the rules for what it may release of them."""

from collections import deque
from random import Random

import numpy as np

from pqv2x.crypto.hashes import descend_chain
from pqv2x.security.schemes.stride.motion import (
    FIRST_LEVEL,
    KEYS_PER_SLOT,
    LAST_SLOT,
    REACH_SLOTS,
    RISE,
    SLOT_NS,
    TIMETABLE,
    TOP_SPEED_M_PER_S,
    VALUE_BYTES,
    State,
    chain_prefixes,
    timetable_root,
)
from pqv2x.security.tesla import (
    AnchoredChain,
)


class _MotionChains:
    """A sender's three chains. No authority certifies them: a confirmed message does."""

    _KEPT_EVERY = 16

    def __init__(self, salt: bytes, first: State, last_slot: int, rng: Random) -> None:
        """Levels do not fall, so it keeps no value below those of the `first` state."""
        self.last_slot, self._top = last_slot, 2 * FIRST_LEVEL + RISE * last_slot
        self._chains = []  # each one's prefix, and the values that are kept, from the top down
        for prefix, lowest in zip(chain_prefixes(salt), first.levels, strict=True):
            values = descend_chain(prefix, rng.randbytes(VALUE_BYTES), self._top, lowest)
            kept = np.frombuffer(values, "V16")[:: -self._KEPT_EVERY].tobytes()
            self._chains.append((prefix, kept))

    def values(self, levels: tuple[int, int, int]) -> bytes:
        values = b""
        for chain, (prefix, kept) in enumerate(self._chains):
            level = levels[chain]
            number = min((self._top - level) // self._KEPT_EVERY, len(kept) // VALUE_BYTES - 1)
            value = kept[number * VALUE_BYTES : (number + 1) * VALUE_BYTES]
            kept_level = self._top - number * self._KEPT_EVERY
            values += descend_chain(prefix, value, kept_level, level)[:VALUE_BYTES]
        return values


class StrideSender(AnchoredChain):
    """One pseudonym's chains, and what it has released of them."""

    def __init__(self, clock_ns: int, alert_key: bytes, slots: int, rng: Random) -> None:
        """Its motion chains last for `slots`, or until the window ends."""
        super().__init__(TIMETABLE, clock_ns, alert_key, rng)
        self.anchor = self.root.salt + self.root.commitment
        self.root = timetable_root(self.root.start_ns, self.anchor)
        self.charged_slot = self.slot(clock_ns)
        self.motion_slot = -1  # of the latest CAM or BSM
        self._slots = slots
        self._chains: _MotionChains | None = None
        self._released: deque[State] = deque(maxlen=REACH_SLOTS[-1])  # the latest first

    def slot(self, clock_ns: int) -> int:
        slot = (clock_ns - self.root.start_ns) // SLOT_NS
        return 0 if slot < 0 else slot if slot < LAST_SLOT else LAST_SLOT

    def may_release(self, state: State) -> bool:
        """If a level fell, the values of two messages would combine into a false velocity."""
        if not self._released:
            return True
        return state.slot > self._released[0].slot and state.rises_from(self._released[0])

    def reach(self, state: State) -> int:
        """The place in `REACH_SLOTS` of the longest within which it follows from every base."""
        oldest_slot = state.slot - REACH_SLOTS[-1]
        for base in self._released:
            if base.slot < oldest_slot:
                break
            if not state.follows(base):
                return sum(slots < state.slot - base.slot for slots in REACH_SLOTS[1:])
        return KEYS_PER_SLOT - 1

    def release(self, state: State, rng: Random) -> tuple[int, bytes]:
        """A message's form and motion values. It has none if they could not be given safely."""
        self.motion_slot = slot = state.slot
        is_on_chains = abs(state.velocity_m_per_s) <= TOP_SPEED_M_PER_S
        if not (is_on_chains and 0 <= slot <= LAST_SLOT and self.may_release(state)):
            return 0, b""
        if self._chains is None or slot > self._chains.last_slot:
            last_slot = min(slot + self._slots, LAST_SLOT)
            self._chains = _MotionChains(self.root.salt, state, last_slot, rng)
        form = 1 + self.reach(state)
        self._released.appendleft(state)
        return form, self._chains.values(state.levels)
