"""A search's tables: those that are shown, and designs.csv."""

import pandas as pd

from pqv2x.analysis.design import LOAD, FoundDesigns, Measured
from pqv2x.analysis.naming import conditions_name, setting_text
from pqv2x.analysis.paired import QUANTUM_SAFE, SHARES, Difference, Estimate
from pqv2x.analysis.today import Level
from pqv2x.report.design.standards import changes
from pqv2x.report.exhibit import Grid
from pqv2x.report.today import names

_DELIVERY = "security.certificate_delivery"


def label(found: FoundDesigns, finalist: int) -> str:
    """A quantum-safe design's number, or which ECDSA it is."""
    design = found.design(finalist)
    if design.quantum_safe:
        return str(finalist + 1)
    return "ECDSA today" if design.is_today else "best ECDSA"


def name(found: FoundDesigns, finalist: int) -> str:
    """Such as `Falcon-512 (OV-Is CA) with certificates in shares`."""
    design = found.design(finalist)
    if not design.quantum_safe:
        return label(found, finalist)
    delivery = design.changes.get(_DELIVERY)
    return names.name_by(design, ()) + (f" with certificates in {delivery}" if delivery else "")


def full_name(found: FoundDesigns, finalist: int) -> str:
    """With its number, and with what tells it from a better design of the same name."""
    design, own = found.design(finalist), name(found, finalist)
    if not design.quantum_safe:
        return own
    namesake = found.design(next(n for n in range(finalist + 1) if name(found, n) == own))
    values = {key: found.record.todays.get(key) for key in namesake.changes} | design.changes
    apart = (f"{k}={setting_text(v)}" for k, v in values.items() if namesake.changes.get(k) != v)
    return ", ".join([f"{finalist + 1}. {own}", *apart])


def conditions_of(found: FoundDesigns, measured: Measured) -> str:
    (key, value), *others = found.record.conditions[measured.conditions].items()
    traffic = names.level_name(Level(key, value)) + (" traffic" if key == names.STATE else "")
    rest = conditions_name({key: setting_text(value) for key, value in others})
    return ", ".join(filter(None, [traffic, rest]))


def shares_shown(found: FoundDesigns) -> list[str]:
    return [s for s in SHARES if any(share_of(each.against_today, s) for each in found.measured)]


def share_of(judged: list[Difference], share: str) -> Difference | None:
    return next((each for each in judged if each.measure.removesuffix(QUANTUM_SAFE) == share), None)


def results(found: FoundDesigns, conditions: int) -> Grid:
    """Under each share stand its differences from today's ECDSA and from the best ECDSA."""
    shares, rows = shares_shown(found), []
    for each in (each for each in found.measured if each.conditions == conditions):
        design, cells = found.design(each.finalist), []
        baselines = [] if design.is_today else [each.against_today]
        if design.quantum_safe and not found.design(found.record.best_ecdsa).is_today:
            baselines.append(each.against_best_ecdsa)
        for share in shares:
            differences = (names.with_margin(share_of(judged, share)) for judged in baselines)
            value = names.in_percent(share_of(each.against_today, share))
            cells.append("\n".join([value, *differences]))
        verdict = "today" if design.is_today else str(each.verdict)
        rows.append(
            [
                full_name(found, each.finalist)
                + (" (beaten)" if each.finalist in found.beaten else ""),
                verdict + ("*" if each.unsteady_runs else ""),
                *cells,
                f"{100 * each.load.mean:.0f}",
                f"{each.message_rate:.1f}",
            ]
        )
    numbers = [*(f"{names.SHARE_NAMES[share].capitalize()} %" for share in shares), "Busy %", "Hz"]
    return Grid(["Design", "Verdict", *numbers], rows, len(numbers))


def results_key(found: FoundDesigns) -> str:
    is_tuned = not found.design(found.record.best_ecdsa).is_today
    return (
        "Under each share: points from today's ECDSA"
        + (", and then from the best ECDSA" if is_tuned else "")
        + ". A quantum-safe design counts only quantum-safe trust."
    )


def changes_grid(found: FoundDesigns) -> Grid:
    rows = [
        [label(found, finalist) if index == 0 else "", *change]
        for finalist in range(len(found.record.finalists))
        for index, change in enumerate(changes(found, finalist))
    ]
    return Grid(["Design", "Standard", "What must change"], rows)


def designs_table(found: FoundDesigns) -> pd.DataFrame:
    """A row for each finalist under each set of conditions."""
    rows = []
    for each in found.measured:
        design = found.design(each.finalist)
        row: dict[str, object] = {
            "design": label(found, each.finalist),
            "name": name(found, each.finalist),
            "best": each.finalist == 0,
            "unbeaten": design.quantum_safe and each.finalist not in found.beaten,
            "quantum_safe": design.quantum_safe,
            "security.scheme": design.scheme,
            "security.signature": design.signature,
            "security.ca_signature": design.ca_signature,
            "changes": names.assignments(design, design.changes),
            **found.record.conditions[each.conditions],
        }
        for share in shares_shown(found):
            today, ecdsa = (
                share_of(s, share) for s in (each.against_today, each.against_best_ecdsa)
            )
            if today and ecdsa:
                row |= _cells(share, today.value)
                row |= _cells(f"{share}_from_today", today.difference)
                row |= _cells(f"{share}_from_best_ecdsa", ecdsa.difference)
        standards = (f"{standard}: {what}." for standard, what in changes(found, each.finalist))
        rows.append(
            row
            | _cells(LOAD, each.load)
            | {
                "message_rate": each.message_rate,
                "verdict": each.verdict,
                "seeds": len(found.record.fresh_seeds),
                "unsteady_runs": each.unsteady_runs,
                "standing": names.standing(design),
                "standards": " ".join(standards),
            }
        )
    return pd.DataFrame(rows, columns=None if rows else ["design", "security.scheme"])


def _cells(column: str, estimate: Estimate) -> dict[str, object]:
    return {column: estimate.mean, f"{column}_low": estimate.low, f"{column}_high": estimate.high}
