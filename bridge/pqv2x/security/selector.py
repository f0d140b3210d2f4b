"""Under `adaptive`: when each station picks its scheme, and what it has seen by then."""

from collections import defaultdict
from collections.abc import Mapping
from random import Random

import numpy as np

from pqv2x._native import StationMap, Verdicts
from pqv2x.errors import RunError
from pqv2x.security import registry
from pqv2x.security.adaptive import Observation, Policy, allowed_schemes
from pqv2x.security.host import SecurityHost
from pqv2x.security.message import Arrival, MessageType
from pqv2x.security.pki.pseudonyms import Pseudonyms
from pqv2x.security.scheme_set import SchemeSet
from pqv2x.units import NS_PER_S, to_seconds

_PERIOD_NS = NS_PER_S
FIRST_CHOICE_AFTER_NS = _PERIOD_NS // 2  # at the soonest
_ORDINARY = MessageType("any but an alert")


class SchemeSelector:
    def __init__(
        self, host: SecurityHost, schemes: SchemeSet, pseudonyms: Mapping[int, Pseudonyms]
    ) -> None:
        self._host, self._schemes, self._pseudonyms = host, schemes, pseudonyms
        self._policy = registry.policy(schemes.settings.policy, host.settings.plugin)
        self._ladder, self._floor = allowed_schemes(schemes.settings)
        self.due_ns: dict[int, int] = {}
        # By station: when it last chose, and what it has counted since.
        self._tallies = np.zeros((4, 0), np.int64)
        self._since_ns, self._neighbours, self._received, self._failed = self._tallies
        # By sender, then receiver: the receiver's `_since_ns` as it last heard that sender.
        self._heard: defaultdict[int, StationMap] = defaultdict(StationMap)

    def joined(self, station: int, pqc: bool, timers: Random) -> None:
        if station >= self._tallies.shape[1]:
            self._tallies = np.pad(self._tallies, ((0, 0), (0, station + 16)))
            self._since_ns, self._neighbours, self._received, self._failed = self._tallies
        self._start_counting(station)
        if pqc:
            # It starts at the floor, as it has not yet measured the channel.
            first_ns = FIRST_CHOICE_AFTER_NS + timers.randrange(_PERIOD_NS)
            self.due_ns[station] = self._host.now_ns + first_ns

    def left(self, station: int) -> None:
        self.due_ns.pop(station, None)
        self._heard.pop(station, None)

    def heard(self, arrival: Arrival, verdicts: Verdicts) -> None:
        receivers, heard = arrival.receivers, self._heard[arrival.sent.sender]
        rows = receivers.astype(np.intp)
        since_ns = self._since_ns[rows]
        self._neighbours[rows] += heard.get(receivers) != since_ns
        heard.set(receivers, since_ns)
        self._received[rows] += 1
        for status in ("no-certificate", "dropped", "rejected", "revoked", "stale"):
            if len(stations := verdicts.stations_with(status)):
                self._failed[stations] += 1

    def choose_if_due(self, station: int) -> None:
        if station in self.due_ns and self._host.now_ns >= self.due_ns[station]:
            self.choose(station, self._policy)

    def observe(self, station: int) -> Observation:
        host = self._host
        since_ns, neighbours, received, failed = self._tallies[:, station].tolist()
        elapsed_s = to_seconds(host.now_ns - since_ns)
        return Observation(
            host.cbr(station),
            to_seconds(host.backlog_ns(station)),
            host.queued_frames(station, _ORDINARY),
            self._pseudonyms[station].scheme.name,
            neighbours=neighbours,
            speed=host.motion(station).speed_m_per_s,
            received=received / elapsed_s if elapsed_s else 0.0,
            failed=failed / received if received else 0.0,
            ladder=self._ladder,
        )

    def choose(self, station: int, policy: Policy) -> None:
        seen = self.observe(station)
        if (wanted := policy(seen)) not in self._ladder:
            raise RunError(
                f"The policy {self._schemes.settings.policy} chose {wanted!r}. It must choose one "
                f"of {', '.join(self._ladder)}."
            )
        chosen = max(wanted, self._floor, key=self._ladder.index)
        self._host.chose(station, seen, chosen)
        self._pseudonyms[station].scheme = self._schemes.by_name[chosen]
        self.due_ns[station] = max(self.due_ns[station], self._host.now_ns) + _PERIOD_NS
        self._start_counting(station)

    def _start_counting(self, station: int) -> None:
        self._tallies[:, station] = (self._host.now_ns, 0, 0, 0)
