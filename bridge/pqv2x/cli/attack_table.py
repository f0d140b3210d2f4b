"""What `pqv2x attack` prints."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from statistics import fmean
from textwrap import fill

from pqv2x.attacks.gaps import Gap
from pqv2x.experiment.attack import Fault, Trial
from pqv2x.experiment.terminal import print_table, printable
from pqv2x.measure.notices import LACKS
from pqv2x.security.claim import Guarantee, MotionBound

_WIDTH = 100
_HEADINGS = (
    *("Attack", "Scheme claims", "Result", "Received", "Passed on", "Motion", "Trusted"),
    *("Mean µs", "Most µs", "Aware", "Worst"),
)
_KEY = (
    "Counts are of false messages times receivers. One that is passed on was accepted as it "
    "arrived, and one that is trusted was accepted for good. Under Motion are those of which the "
    "motion alone was taken as proved; past the scheme's bound they count as trusted. The times "
    "are what one cost one receiver as it arrived, on the device profile {profile}. Aware is the "
    "share of the time that neighbours held a true message of the last second, and Worst is that "
    "for the worst-served vehicle. link only listens, so its row shows both without an attack."
)
_GUARANTEES = {
    Guarantee.NOTHING: "-",
    Guarantee.CERTIFICATES: "it cannot mint",
    Guarantee.CONFIRMED: "none is confirmed",
    Guarantee.ACCEPTED: "none is accepted",
}
_FAULTS = {
    Fault.CONTRADICTED: "The scheme claims more than it has",
    Fault.TRUSTS_NOTHING: "With no false message on air, no honest one was trusted",
}


def print_trials(trials: Sequence[Trial]) -> None:
    settings = trials[0].settings
    labels = dict.fromkeys(str(trial.summaries[0]["security_label"]) for trial in trials)
    _say(f"{settings.security.scheme}: {' / '.join(labels)}", end="\n\n")
    for title, group in groupby(trials, _conditions):
        print_table(printable(title), _HEADINGS, [_row(trial) for trial in group], text_columns=3)
    _say(_KEY.format(profile=settings.device.profile))
    if settings.security.backend == "modelled":
        print("Signatures were modelled, not computed.")
    print()
    _print_findings(trials)
    _print_verdict(trials)


def _say(text: str, end: str = "\n") -> None:
    print(fill(printable(text), _WIDTH, break_on_hyphens=False), end=end)


def _print_findings(trials: Sequence[Trial]) -> None:
    bound = trials[0].claim.motion
    claimed = [t for t in trials if t.guarantee is not Guarantee.NOTHING]
    if positions_m := [value for t in claimed for value in t.values("false_position_max")]:
        velocity = max(value for t in claimed for value in t.values("false_velocity_max"))
        stated = f"{bound.position_m:g} m and {bound.velocity_m_per_s:g} m/s"
        _say(
            f"False motion that was taken as proved was off by up to {max(positions_m):.2f} m and "
            f"{velocity:.2f} m/s. The scheme "
            f"{'states no motion_bound' if bound == MotionBound() else f'allows {stated}'}."
        )
    if silencing := [trial for trial in trials if trial.silences]:
        _say(f"Silenced a vehicle, which no scheme claims to prevent: {_names(silencing, trials)}.")
    for gap in Gap:
        if untested := [t for t in trials if gap in t.gaps and not t.has_succeeded]:
            _say(f"Not tested, as {LACKS[gap.value]}: {_names(untested, trials)}.")


def _print_verdict(trials: Sequence[Trial]) -> None:
    faults = {trial.fault for trial in trials} - {None}
    for fault, meaning in _FAULTS.items():
        if failed := [trial for trial in trials if trial.fault is fault]:
            _say(f"FAILED. {meaning}: {_names(failed, trials)}.")
    if faults == {Fault.NOT_TESTED}:
        _say("NOT TESTED in full. Nothing contradicted the claim, but some attacks were not tried.")
    elif not faults:
        _say("PASSED. No attack that was tried contradicted the scheme's claim. That is no proof.")


def _conditions(trial: Trial) -> str:
    return ", ".join(filter(None, (trial.deployment, trial.changes)))


def _names(some: Iterable[Trial], every: Sequence[Trial]) -> str:
    """Each attack once, with its conditions unless it is there under all of them."""
    places: dict[str, list[str]] = {}
    for trial in some:
        places.setdefault(_name(trial), []).append(_conditions(trial))
    count = len(set(map(_conditions, every)))
    return "; ".join(
        name if len(where) == count else f"{name} ({' / '.join(where)})"
        for name, where in places.items()
    )


def _name(trial: Trial) -> str:
    attack = trial.settings.attack
    parts = [
        attack.kind,
        "quantum" if trial.quantum else "",
        f"clocks {attack.clock_shift * 1000:g} ms slow" if attack.clock_shift else "",
        f"{attack.stations} + moving" if attack.share else "",
    ]
    return printable(", ".join(filter(None, parts)))


def _result(trial: Trial) -> str:
    if trial.fault:
        return trial.fault.name.replace("_", " ")
    if trial.gaps and not trial.has_succeeded:
        return "not tested"
    if trial.attacker.only_listens:
        return f"{trial.total('pseudonyms_linked')} of {trial.total('pseudonym_changes')} linked"
    if trial.has_succeeded:
        return "forged"
    if trial.silences:
        return "silenced"
    if trial.total("forgeries_motion"):
        return "within the bound"
    return "never confirmed" if trial.total("forgeries_delivered") else "blocked"


def _row(trial: Trial) -> list[str]:
    aware = [f"{share:.0%}" for share in trial.awareness] if trial.awareness else ["", ""]
    if trial.attacker.only_listens:
        claim = "none is linked" if trial.claim.unlinkable else "-"
        return [_name(trial), claim, _result(trial), *[""] * 6, *aware]
    stages = ("received", "delivered", "motion", "accepted")
    costs_s = (
        fmean(trial.values("forgery_cost") or [0]),
        max(trial.values("forgery_cost_max") or [0]),
    )
    return [
        *(_name(trial), _GUARANTEES[trial.guarantee], _result(trial)),
        *(f"{trial.total(f'forgeries_{stage}'):,}" for stage in stages),
        *(f"{cost_s * 1e6:,.0f}" for cost_s in costs_s),
        *aware,
    ]
