"""The receiving side of a suite. The checks on each message are in rust/src/security."""

from collections.abc import Callable

from msgspec import Struct

from pqv2x._native import Checker, Processors, Stopwatch
from pqv2x.seam import Integers, Stations
from pqv2x.security.clock import CLOCK_START_NS
from pqv2x.security.reception import FORGET_AFTER_NS, Receivers
from pqv2x.security.suite import Suite
from pqv2x.units import to_ns


class Rules(Struct, kw_only=True):
    receivers: Receivers
    processors: Processors
    stopwatch: Stopwatch
    allowances_ns: Callable[[int, Stations], Integers] | None
    clock_start_ns: int
    max_age_ns: int
    clock_error_ns: int
    unsecured: bool
    mixed: bool
    lists_newcomers: bool


class Verifier:
    def __init__(self, suite: Suite, receivers: Receivers) -> None:
        self._suite = suite
        self._receivers = receivers
        rules = Rules(
            receivers=receivers,
            processors=receivers.processors,
            stopwatch=suite.meter.stopwatch,
            allowances_ns=receivers.allowances_ns,
            clock_start_ns=CLOCK_START_NS,
            max_age_ns=to_ns(suite.settings.max_age),
            clock_error_ns=to_ns(suite.settings.clock_error),
            unsecured=suite.unsecured,
            mixed=suite.mixed,
            lists_newcomers=suite.settings.certificate_on_new_neighbour,
        )
        schemes = [
            (each, each.uses_certificates, each in suite.deferred, each.quantum_safe)
            for each in suite.schemes
        ]
        self.checker = Checker(rules, schemes)

    def hear_follow_up(self, data: bytes, stations: Stations) -> None:
        for scheme in self._suite.deferred:
            scheme.hear_follow_up(data, stations[self._receivers.pqc(stations)], self._receivers)

    def forget_silent(self) -> None:
        self.checker.forget_silent(self._receivers.now_ns - FORGET_AFTER_NS)
        for scheme in self._suite.deferred:
            scheme.forget_silent(self._receivers.now_ns)
