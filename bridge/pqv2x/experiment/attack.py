"""`pqv2x attack`: every attacker against one scheme, and each result beside the scheme's claim."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from statistics import fmean

from pqv2x.attacks import ATTACKERS, Attacker
from pqv2x.attacks.gaps import Gap
from pqv2x.errors import InputError
from pqv2x.experiment.matrix import Axis, Matrix
from pqv2x.experiment.plan import Plan, make_plan
from pqv2x.experiment.sources import DEPLOYMENTS, open_experiment, preset_values
from pqv2x.measure.notices import read_notices
from pqv2x.results.record import RunRecord
from pqv2x.security.claim import Assumption, Claim, Guarantee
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
_RADIO = "radio.preset"
_OF_MESSAGES = (Guarantee.CONFIRMED, Guarantee.ACCEPTED)
_LATEST_CHANGE_S = 150
_SILENCED_SHARE = 0.5  # of what the worst-served vehicle had without an attack


class Fault(Enum):
    """Why a scheme does not pass."""

    CONTRADICTED = auto()
    NOT_TESTED = auto()
    TRUSTS_NOTHING = auto()


@dataclass
class Trial:
    """One attack, over its seeds."""

    settings: RunSettings
    changes: str  # the values of any other keys that were swept
    summaries: list[Summary]
    # Under the same conditions: the attacker that only listens, and the one that should succeed.
    calm: "Trial | None" = None
    control: "Trial | None" = None

    def values(self, column: str) -> list[float]:
        cells = (summary.get(column) for summary in self.summaries)
        return [cell for cell in cells if isinstance(cell, int | float)]

    def total(self, column: str) -> int:
        return int(sum(self.values(column)))

    @cached_property
    def attacker(self) -> type[Attacker]:
        return ATTACKERS.find(self.settings.attack.kind).code

    @cached_property
    def claim(self) -> Claim:
        return run_claim(self.settings.security, self.settings.fleet)

    @property
    def quantum(self) -> bool:
        return self.settings.attack.quantum or self.attacker.quantum

    @property
    def beyond_clock_bound(self) -> bool:
        """Whether the attack breaks an assumption that the scheme makes of the clocks."""
        security, shift_s = self.settings.security, self.settings.attack.clock_shift
        is_shifted = to_ns(2 * security.clock_error + shift_s) > to_ns(security.clock_bound)
        has_jumped = self.attacker.parts_clocks and not self.claim.steady_clock
        return Assumption.CLOCK_BOUND in self.claim.assumptions and (is_shifted or has_jumped)

    @property
    def guarantee(self) -> Guarantee:
        """What the scheme promises of this attacker's messages."""
        attacker = self.attacker
        guarantee = self.claim.quantum if self.quantum else self.claim.classical
        is_out_of_scope = guarantee is Guarantee.CERTIFICATES and not attacker.only_mints
        if attacker.uses_own_certificate or attacker.only_listens or is_out_of_scope:
            return Guarantee.NOTHING
        # Only an immediate check, such as ECDSA, does not depend on the clocks.
        if self.beyond_clock_bound and (self.quantum or not self.total("forgeries_delivered")):
            return Guarantee.NOTHING
        return guarantee

    @property
    def has_succeeded(self) -> bool:
        return bool(self.total("forgeries_accepted") or self.total("pseudonyms_linked"))

    @property
    def gaps(self) -> list[Gap]:
        """What the attack could not try in any seed."""
        noticed = [
            {n.values["lack"] for n in read_notices(s["notices"]) if n.code == "attack-untested"}
            for s in self.summaries
        ]
        gaps = [gap for gap in Gap if all(gap.value in each for each in noticed)]
        if gaps:
            return gaps
        if self.attacker.only_listens:
            return [] if self.total("pseudonym_changes") else [Gap.NO_CHANGE]
        if not self.total("forgeries_received"):
            return [Gap.UNHEARD]
        needs_secrets = Gap.NO_SECRET in self.attacker.possible_gaps
        if needs_secrets and self.control and not self.control.has_succeeded:
            return [Gap.NEVER_WINS]
        return []

    @property
    def fault(self) -> Fault | None:
        guarantee, forged = self.guarantee, self.total("forgeries_accepted")
        if guarantee is not Guarantee.CONFIRMED:
            forged = max(forged, self.total("forgeries_delivered"))
        is_linked = self.claim.unlinkable and self.total("pseudonyms_linked")
        if is_linked or (guarantee is not Guarantee.NOTHING and forged):
            return Fault.CONTRADICTED
        if self.attacker.only_listens:
            # A scheme that turns everything away would withstand every attack.
            quantum = scheme_types(self.settings.security)[0].security_claim().quantum
            column = "confirmed_pdr" if quantum is Guarantee.CONFIRMED else "latency"
            if not any(self.values(column)):
                return Fault.TRUSTS_NOTHING
        is_claimed = guarantee is not Guarantee.NOTHING
        is_claimed |= self.attacker.only_listens and self.claim.unlinkable
        is_open = is_claimed and any(gap.leaves_claim_open for gap in self.gaps)
        return Fault.NOT_TESTED if is_open else None

    @property
    def awareness(self) -> tuple[float, float] | None:
        """Under the best trust that the scheme gives: the mean, and the worst-served vehicle's."""
        ending = "_quantum_safe" if self.claim.quantum in _OF_MESSAGES else ""
        means, worst = self.values(f"awareness{ending}"), self.values(f"awareness_worst{ending}")
        # The worst is sampled and the mean is exact, so the two can cross by a hair.
        return (fmean(means), min(*worst, *means)) if means and worst else None

    @property
    def silences(self) -> bool:
        attacked, calm = self.awareness, self.calm and self.calm.awareness
        return bool(attacked and calm and attacked[1] < _SILENCED_SHARE * calm[1])

    @property
    def deployment(self) -> str:
        """The preset that it ran on, or else the radio."""
        radio = self.settings.radio.preset
        return _deployments().get(radio, radio)


def _deployments() -> dict[str, str]:
    """The deployed presets, by their radios."""
    return {str(preset_values(name)[_RADIO]): name for name in DEPLOYMENTS}


def plan_attacks(scheme: str, overrides: Matrix, plugins: Sequence[Path]) -> Plan:
    if taken := [key for key in _OWN_KEYS if key in overrides]:
        raise InputError(
            f"`pqv2x attack` sets {taken[0]} itself. For one attack, use `pqv2x run highway`."
        )
    # Another deployment's radio brings all of that deployment's rules with it.
    suited = {_RADIO: Axis(tuple(_deployments()), "pqv2x attack")}
    if durations_s := [v for v in overrides.get("duration", Axis((), "")).values if v]:
        halfway_s = min(min(map(float, durations_s)) / 2, _LATEST_CHANGE_S)
        suited["security.pseudonym_change"] = Axis((halfway_s,), overrides["duration"].place)
    chosen = open_experiment(PRESET).with_settings(suited | overrides)
    cases = [case | {"security.scheme": Axis((scheme,), "SCHEME")} for case in chosen.cases]
    first = make_plan(replace(chosen, cases=cases[:1]), plugins)  # which loads the plugins
    claims = (run_claim(job.settings.security, job.settings.fleet) for job in first.jobs)
    if all(claim.quantum not in _OF_MESSAGES for claim in claims):
        cases = [_without_quantum_alone(case) for case in cases]
    tried = {kind for case in cases for kind in case["attack.kind"].values} | {"quantum"}
    attackers, is_loaded = map(ATTACKERS.find, ATTACKERS.names()), first.jobs[0].plugins.covers
    general = (a.name for a in attackers if is_loaded(a.module) and not a.code.needs_protocol)
    if others := tuple(name for name in general if name not in tried):
        own = {"attack.kind": others, "attack.quantum": (False, True)}
        cases.append(cases[0] | {key: Axis(values, "--plugin") for key, values in own.items()})
    plan = make_plan(replace(chosen, cases=cases), plugins)
    # A trial counts forgeries, for which delivery need not be steady.
    return replace(plan, jobs=[replace(job, lengthenings_s=()) for job in plan.jobs])


def _without_quantum_alone(case: Matrix) -> Matrix:
    """Against a classical scheme a quantum attacker would only show the same forgery again."""
    axis = case.get("attack.quantum")
    if axis and axis.values == (True,):
        return case | {"attack.quantum": axis._replace(values=(False,))}
    return case


def trials(plan: Plan, records: Iterable[RunRecord], overrides: Matrix) -> list[Trial]:
    by_run = {record.run: record for record in records}
    swept = [key for key in plan.swept if key in overrides and key not in ("seed", _RADIO)]
    alike: dict[tuple[str, str], dict[str, Trial]] = {}
    for job in plan.jobs:
        record = by_run[job.run]
        changes = ", ".join(f"{key}={record.settings.get(key)}" for key in swept)
        found = alike.setdefault((job.settings.radio.preset, changes), {})
        key = repr([record.settings[key] for key in _OWN_KEYS])
        found.setdefault(key, Trial(job.settings, changes, [])).summaries.append(record.summary)
    for found in alike.values():
        calm = next(trial for trial in found.values() if trial.attacker.only_listens)
        slowest = max(found.values(), key=lambda trial: trial.settings.attack.clock_shift)
        for trial in found.values():
            trial.calm, trial.control = calm, slowest if slowest.beyond_clock_bound else None
    return [trial for found in alike.values() for trial in found.values()]
