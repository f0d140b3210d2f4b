"""`pqv2x attack`: every attacker against one scheme, and each result beside the scheme's claim."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import Path

from pqv2x.attacks import ATTACKERS
from pqv2x.errors import InputError
from pqv2x.experiment.matrix import Axis, Matrix
from pqv2x.experiment.plan import Plan, make_plan
from pqv2x.experiment.sources import open_experiment
from pqv2x.results.record import RunRecord
from pqv2x.security.claim import Assumption, Guarantee
from pqv2x.security.scheme_set import run_claim, scheme_types
from pqv2x.settings import RunSettings
from pqv2x.tables import Summary
from pqv2x.units import to_ns

PRESET = "attack"
# The preset's cases differ in these, and a row's name says how.
_OWN_KEYS = (
    *("attack.kind", "attack.quantum", "attack.clock_shift", "attack.stations", "attack.share"),
    "security.scheme",
)


class Fault(Enum):
    """Why a scheme does not pass."""

    CONTRADICTED = auto()
    NOT_TESTED = auto()
    TRUSTS_NOTHING = auto()


@dataclass(frozen=True)
class Trial:
    """One attack, over its seeds."""

    settings: RunSettings
    changes: str  # the values of any other keys that were swept
    summaries: list[Summary]

    def values(self, column: str) -> list[float]:
        cells = (summary.get(column) for summary in self.summaries)
        return [cell for cell in cells if isinstance(cell, int | float)]

    def total(self, column: str) -> int:
        return int(sum(self.values(column)))

    @property
    def is_attack(self) -> bool:
        return self.settings.attack.kind != "none"

    @property
    def quantum(self) -> bool:
        attack = self.settings.attack
        return attack.quantum or ATTACKERS.find(attack.kind).code.quantum

    @property
    def beyond_clock_bound(self) -> bool:
        security, shift_s = self.settings.security, self.settings.attack.clock_shift
        return to_ns(2 * security.clock_error + shift_s) > to_ns(security.clock_bound)

    @property
    def guarantee(self) -> Guarantee:
        """What the scheme promises against this attacker."""
        claim = run_claim(self.settings.security, self.settings.fleet)
        attacker = ATTACKERS.find(self.settings.attack.kind).code
        guarantee = claim.quantum if self.quantum else claim.classical
        is_out_of_scope = guarantee is Guarantee.CERTIFICATES and not attacker.only_mints
        if attacker.uses_own_certificate or is_out_of_scope:
            return Guarantee.NOTHING
        if Assumption.CLOCK_BOUND in claim.assumptions and self.beyond_clock_bound:
            # Only an immediate check, such as ECDSA, does not depend on the clocks.
            rests_on_clocks = self.quantum or not self.total("forgeries_delivered")
            if rests_on_clocks and self.total("forgeries_accepted"):
                return Guarantee.NOTHING
        return guarantee

    @property
    def fault(self) -> Fault | None:
        if not self.is_attack:
            # A scheme that turns everything away would withstand every attack.
            quantum = scheme_types(self.settings.security)[0].security_claim().quantum
            column = "confirmed_pdr" if quantum is Guarantee.CONFIRMED else "latency"
            return None if any(self.values(column)) else Fault.TRUSTS_NOTHING
        guarantee, forged = self.guarantee, self.total("forgeries_accepted")
        if guarantee is not Guarantee.CONFIRMED:
            forged = max(forged, self.total("forgeries_delivered"))
        if guarantee is not Guarantee.NOTHING and forged:
            return Fault.CONTRADICTED
        return None if self.total("forgeries_received") else Fault.NOT_TESTED


def plan_attacks(scheme: str, overrides: Matrix, plugins: Sequence[Path]) -> Plan:
    if taken := [key for key in _OWN_KEYS if key in overrides]:
        raise InputError(
            f"`pqv2x attack` sets {taken[0]} itself. For one attack, use `pqv2x run highway`."
        )
    chosen = open_experiment(PRESET).with_settings(overrides)
    cases = [case | {"security.scheme": Axis((scheme,), "SCHEME")} for case in chosen.cases]
    plan = make_plan(replace(chosen, cases=cases), plugins)  # which loads the plugins' attackers
    tried = {job.settings.attack.kind for job in plan.jobs} | {"quantum"}
    general = (name for name in ATTACKERS.names() if not ATTACKERS.find(name).code.needs_protocol)
    if others := tuple(name for name in general if name not in tried):
        cases.append(cases[0] | {"attack.kind": Axis(others, "--plugin")})
        plan = make_plan(replace(chosen, cases=cases), plugins)
    # A trial counts forgeries, for which delivery need not be steady.
    return replace(plan, jobs=[replace(job, lengthenings_s=()) for job in plan.jobs])


def trials(plan: Plan, records: Iterable[RunRecord], overrides: Matrix) -> list[Trial]:
    by_run = {record.run: record for record in records}
    swept = [key for key in plan.swept if key in overrides and key != "seed"]
    found: dict[str, Trial] = {}
    for job in plan.jobs:
        record = by_run[job.run]
        changes = ", ".join(f"{key}={record.settings.get(key)}" for key in swept)
        key = repr([changes, *(record.settings[key] for key in _OWN_KEYS)])
        found.setdefault(key, Trial(job.settings, changes, [])).summaries.append(record.summary)
    return list(found.values())
