"""One run on the embedded engine, which the caller advances step by step."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pqv2x import traffic
from pqv2x.engines import embedded
from pqv2x.errors import InputError
from pqv2x.experiment.perform import with_setup_notices
from pqv2x.experiment.plan import Job
from pqv2x.protocols import Host, Role
from pqv2x.security.adaptive import Observation
from pqv2x.security.selector import FIRST_CHOICE_AFTER_NS, SchemeSelector
from pqv2x.station import Fleet
from pqv2x.tables import TABLES, MemorySink
from pqv2x.units import to_ns, to_seconds

if TYPE_CHECKING:
    from pandas import DataFrame


class Turn(NamedTuple):
    """A vehicle that is about to pick its scheme, and what it sees."""

    station: int
    seen: Observation


class Pairs(NamedTuple):
    """Of message and receiver within `verdict.range`, as `delivery` counts them."""

    offered: int
    received: int
    verified: int
    confirmed: int


class SteppedRun:
    """Times are seconds. Where it pauses does not change its result."""

    def __init__(self, job: Job, stack: ExitStack) -> None:
        """SUMO and its folder last as long as `stack`."""
        self._job, self._sink, settings = job, MemorySink(), job.portable_settings
        self._fleet = fleet = Fleet(settings, job.profile, self._sink)
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="pqv2x-"))
        self._scenario = traffic.prepare(settings, Path(folder))
        starting = embedded.start(settings, self._scenario, fleet, lambda _: None)
        self._simulation = stack.enter_context(starting)
        self._tables: dict[str, DataFrame] | None = None
        self.duration = job.duration_s
        self.measured = tuple(map(to_seconds, fleet.host.metrics.measured_ns))
        """Messages count if they are made between these two times."""
        self.host: Host = fleet.host
        """Tells each station's motion, channel load and backlog, as it does to a protocol."""

    @property
    def now(self) -> float:
        return to_seconds(self._simulation.now_ns)

    @property
    def stations(self) -> list[int]:
        """Those that are in the run now."""
        return sorted(self._fleet.host.stations.present)

    def run_until(self, time: float) -> None:
        if not self._simulation.now_ns <= to_ns(time) <= to_ns(self.duration):
            raise InputError(
                f"Cannot run until {time:g} s: it is {self.now:g} s now, and the run ends at "
                f"{self.duration:g} s."
            )
        if self._tables is None:
            self._simulation.run_until(to_ns(time))

    def pairs(self) -> Pairs:
        """The pairs counted up to now."""
        counters = self._fleet.host.metrics.counters
        legacy, pqc = counters.within_range(False), counters.within_range(True)
        return Pairs(*(legacy[name] + pqc[name] for name in Pairs._fields))

    def next_turn(self) -> Turn | None:
        """Run until just before the next vehicle would ask its policy, or else to the end."""
        selector, simulation, end_ns = self._selector, self._simulation, to_ns(self.duration)
        while simulation.now_ns < end_ns:
            # A vehicle that has not joined yet may be due first, so look no further than this.
            due_ns, station = simulation.now_ns + FIRST_CHOICE_AFTER_NS, None
            for number, own_ns in selector.due_ns.items():
                if own_ns < due_ns and self.host.role(number) is Role.VEHICLE:
                    due_ns, station = own_ns, number
            if station is not None and due_ns - 1 <= simulation.now_ns:
                return Turn(station, selector.observe(station))
            simulation.run_until(min(due_ns - 1, end_ns))
        return None

    def choose(self, station: int, scheme: str) -> None:
        """Take a vehicle's turn in place of its policy."""
        if station not in self._selector.due_ns:
            raise InputError(f"Station {station!r} is not in the run, or is legacy.")
        self._selector.choose(station, lambda _: scheme)

    @property
    def _selector(self) -> SchemeSelector:
        if selector := self._fleet.host.pki.selector:
            return selector
        raise InputError("Vehicles take turns to choose only under security.scheme=adaptive.")

    def finish(self) -> "dict[str, DataFrame]":
        """Run to the end, and return `runs` and the other tables. Nothing is stored."""
        from pandas import DataFrame

        if self._tables is None:
            self.run_until(self.duration)
            summary = self._fleet.finish(self._simulation.now_ns)
            summary = self._simulation.with_radio_results(summary)
            row = self._job.stored_settings | with_setup_notices(summary, self._job, self._scenario)
            self._tables = {"runs": DataFrame([row])} | {
                name: DataFrame(self._sink.rows[name], columns=[c.name for c in table.columns])
                for name, table in TABLES.items()
            }
        return self._tables


@contextmanager
def start(job: Job) -> Iterator[SteppedRun]:
    if job.settings.abilities.in_omnetpp:
        engine = job.settings.engine
        raise InputError(f"Only the embedded engine can be stepped, not engine={engine}.")
    with ExitStack() as stack:
        yield SteppedRun(job, stack)
