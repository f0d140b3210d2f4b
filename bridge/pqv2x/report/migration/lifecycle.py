"""The life-cycle budgets of a migration: the table that is shown, and lifecycle.csv."""

from collections.abc import Iterator, Sequence

import pandas as pd

from pqv2x.analysis.comparison import grouped
from pqv2x.analysis.migration import BudgetRecord
from pqv2x.report.exhibit import Exhibit, Grid
from pqv2x.report.wording import number
from pqv2x.security.lifecycle import LEAN_WEEKS, REVOKED_VEHICLES, US

TITLE = "What each scheme costs a vehicle off the air"
_BYTES_PER_KB = 1000


def budgets_grid(records: Sequence[BudgetRecord], in_full: bool = False) -> Grid:
    """`in_full` adds the columns for which a terminal has no room."""
    has_lists = any(each.today.system == US.name for each in records)
    rows = []
    for name, record in zip(_names(records, in_full), records, strict=True):
        today, lean = record.today, record.lean
        texts = {"Scheme": name}
        if in_full:
            texts |= {"Algorithms": today.algorithms, "Security": record.security}
        texts["Evidence"] = today.message_evidence.value
        if in_full:
            texts["In an alert"] = today.alert_evidence.value
        numbers = {
            "Tickets": str(today.tickets_a_week),
            "Down": _kb(today.download_bytes_a_week),
            "Up": _kb(today.upload_bytes_a_week),
            "Keys": "" if today.key_time_s_a_week is None else _seconds(today.key_time_s_a_week),
            "Store": _kb(today.storage_bytes),
            "Lean": _kb(lean.storage_bytes),
            "Trust": _kb(today.trust_list_bytes),
        }
        if has_lists:
            mark = "" if today.crl_is_standard else "*"
            numbers["CRL"] = mark + _kb(today.crl_bytes) if today.system == US.name else ""
        rows.append([*texts.values(), *numbers.values()])
    return Grid([*texts, *numbers], rows, len(numbers))


def budgets_key(records: Sequence[BudgetRecord]) -> str:
    today = [each.today for each in records]
    weeks = " or ".join(dict.fromkeys(str(each.weeks_ahead) for each in today))
    devices = " or ".join(dict.fromkeys(each.device for each in records))
    estimated = ", estimated" if any(each.key_time_is_estimated for each in today) else ""
    sentences = [
        "Sizes are kB, without encryption or envelopes. Evidence is what a CAM or BSM proves in a "
        "misbehaviour report. Each week a vehicle needs Tickets, fetches Down, sends Up, and makes "
        f"Keys for so many seconds (on {devices}{estimated}). Store holds {weeks} weeks of "
        f"tickets, and Lean only the CA's part of {LEAN_WEEKS} weeks. Trust lists 29 root CAs."
    ]
    if us := [each for each in today if each.system == US.name]:
        sentences.append(f"The CRL revokes {REVOKED_VEHICLES:,} vehicles.")
        if not all(each.crl_is_standard for each in us):
            sentences.append("* Its linkage values need an index that no standard has.")
    if ours := dict.fromkeys(each.today.scheme for each in records if each.is_unreviewed):
        sentences.append(f"Our own, and not reviewed: {', '.join(ours)}.")
    return " ".join(sentences)


def algorithms_note(records: Sequence[BudgetRecord]) -> str:
    """For a table that has no column for them."""
    alike = grouped(records, lambda each: each.today.algorithms)
    return "Vehicles' and CAs' algorithms: {}.".format(
        "; ".join(
            f"{group[0].today.algorithms} ({', '.join(each.today.scheme for each in group)})"
            for group in alike
        )
    )


def budgets_table(records: Sequence[BudgetRecord]) -> pd.DataFrame:
    """Two rows for each design: as its region provisions today, and lean."""
    return pd.DataFrame(
        {
            "security.scheme": budget.scheme,
            "algorithms": budget.algorithms,
            "device": record.device,
            "security_label": record.security,
            "in_strategy": record.is_in_strategy,
            "system": budget.system,
            "provisioning": "lean" if budget.is_lean else "today",
            "weeks_ahead": budget.weeks_ahead,
            "ticket_bytes": budget.ticket_bytes,
            "tickets_a_week": budget.tickets_a_week,
            "download_bytes_a_week": budget.download_bytes_a_week,
            "upload_bytes_a_week": budget.upload_bytes_a_week,
            "key_time_a_week": budget.key_time_s_a_week,
            "key_time_estimated": budget.key_time_is_estimated,
            "storage_bytes": budget.storage_bytes,
            "trust_list_bytes": budget.trust_list_bytes,
            "crl_bytes": budget.crl_bytes,
            "crl_is_standard": budget.crl_is_standard,
            "message_evidence": budget.message_evidence.value,
            "alert_evidence": budget.alert_evidence.value,
        }
        for record in records
        for budget in (record.today, record.lean)
    )


def exhibit(records: Sequence[BudgetRecord]) -> Exhibit:
    grid = budgets_grid(records, in_full=True)
    return Exhibit("lifecycle", TITLE, budgets_key(records), budgets_table(records), grid=grid)


def _names(records: Sequence[BudgetRecord], has_algorithms: bool) -> Iterator[str]:
    """Each scheme's name, with whatever tells its rows apart."""
    for record in records:
        alike = [each for each in records if each.today.scheme == record.today.scheme]
        details = []
        if len({each.today.algorithms for each in alike}) > 1 and not has_algorithms:
            details.append(record.today.algorithms)
        if len({each.device for each in alike}) > 1:
            details.append(record.device)
        if len({each.today.system for each in alike}) > 1:
            details.append(record.today.system)
        yield ", ".join([record.today.scheme, *details])


def _kb(size_bytes: int) -> str:
    return number(size_bytes / _BYTES_PER_KB)


def _seconds(time_s: float) -> str:
    return number(round(time_s, 3))
