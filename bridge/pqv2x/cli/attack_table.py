"""What `pqv2x attack` prints."""

from collections.abc import Sequence
from statistics import fmean
from textwrap import fill

from pqv2x.experiment.attack import Fault, Trial
from pqv2x.experiment.terminal import print_table, printable
from pqv2x.security.claim import Guarantee

_WIDTH = 100
_HEADINGS = (
    *("Attack", "Scheme claims", "Result"),
    *("Received", "Blocked", "Passed on", "Trusted", "Mean µs", "Most µs"),
    *("Heard", "Verified", "Confirmed"),
)
_KEY = (
    "Counts are of false messages times receivers. One that is passed on was accepted as it "
    "arrived, and one that is trusted was accepted for good. The times are what one cost one "
    "receiver as it arrived, on the device profile {profile}. The last three columns are honest "
    "delivery. A pass shows only that these simulated attacks failed. It is no proof."
)
_GUARANTEES = {
    Guarantee.NOTHING: "-",
    Guarantee.CERTIFICATES: "it cannot mint",
    Guarantee.CONFIRMED: "none is confirmed",
    Guarantee.ACCEPTED: "none is accepted",
}
_FAULTS = {
    Fault.CONTRADICTED: "The scheme claims more than it has",
    Fault.NOT_TESTED: "No false message reached a receiver",
    Fault.TRUSTS_NOTHING: "Even with no attacker, no honest message was trusted",
}


def print_trials(trials: Sequence[Trial]) -> None:
    settings = trials[0].settings
    labels = dict.fromkeys(str(trial.summaries[0]["security_label"]) for trial in trials)
    title = printable(f"{settings.security.scheme}: {' / '.join(labels)}")
    print_table(title, _HEADINGS, [_row(trial) for trial in trials], text_columns=3)
    print(fill(_KEY.format(profile=printable(settings.device.profile)), _WIDTH))
    if settings.security.backend == "modelled":
        print("Signatures were modelled, not computed.")
    print()
    for fault, meaning in _FAULTS.items():
        if names := [_name(trial) for trial in trials if trial.fault is fault]:
            print(fill(f"FAILED. {meaning}: {'; '.join(names)}.", _WIDTH))
    if not any(trial.fault for trial in trials):
        print("PASSED. No attack contradicted the scheme's claim.")


def _name(trial: Trial) -> str:
    attack = trial.settings.attack
    parts = [
        attack.kind,
        "quantum" if trial.is_attack and trial.quantum else "",
        f"clocks {attack.clock_shift * 1000:g} ms slow" if attack.clock_shift else "",
        f"{attack.stations} + moving" if attack.share else "",
        trial.changes,
    ]
    return printable(", ".join(filter(None, parts)))


def _row(trial: Trial) -> list[str]:
    shares = (trial.values(column) for column in ("pdr", "verified_pdr", "confirmed_pdr"))
    honest = [f"{fmean(values):.0%}" if values else "" for values in shares]
    fault = trial.fault.name.replace("_", " ") if trial.fault else ""
    if not trial.is_attack:
        return [_name(trial), "", fault, *[""] * 6, *honest]
    received, passed_on, trusted = (
        trial.total(f"forgeries_{stage}") for stage in ("received", "delivered", "accepted")
    )
    result = "forged" if trusted else "never confirmed" if passed_on else "blocked"
    counts = (received, received - max(passed_on, trusted), passed_on, trusted)
    costs_s = (
        fmean(trial.values("forgery_cost") or [0]),
        max(trial.values("forgery_cost_max") or [0]),
    )
    return [
        *(_name(trial), _GUARANTEES[trial.guarantee], fault or result),
        *(f"{count:,}" for count in counts),
        *(f"{cost_s * 1e6:,.0f}" for cost_s in costs_s),
        *honest,
    ]
