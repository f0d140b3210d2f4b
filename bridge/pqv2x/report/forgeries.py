"""Keeps a label, or quantum-safe delivery, from standing beside accepted forgeries unexplained."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import pandas as pd

from pqv2x.report.measures import listed

_MARK = "; FORGED here under "


def marked_labels(runs: pd.DataFrame, configurations: pd.DataFrame) -> "pd.Series[str]":
    """Each configuration's label, with any attack that beat its scheme anywhere in the study."""
    keys = ["security.scheme", "security_label"]
    forged = runs.loc[runs["forgeries_accepted"].astype(float) > 0, "configuration"].unique()
    attacks: dict[tuple[str, ...], dict[str, None]] = {}
    for row in configurations.loc[forged].to_dict("records"):
        attacks.setdefault(tuple(row[key] for key in keys), {})[_attack(row)] = None
    labels = [
        f"{label}{_MARK}{listed(list(attacks[scheme, label]), 3)}"
        if (scheme, label) in attacks
        else label
        for scheme, label in configurations[keys].itertuples(index=False)
    ]
    return pd.Series(labels, configurations.index)


def _attack(row: dict[Hashable, Any]) -> str:
    # An older folder's cells for these settings are empty.
    quantum = row["attack.quantum"] is True and row["attack.kind"] != "quantum"
    shifted = pd.notna(row["attack.clock_shift"]) and row["attack.clock_shift"] > 0
    return f"{'quantum ' * quantum}{row['attack.kind']}{' with shifted clocks' * bool(shifted)}"


def although_forged(verdicts: Iterable[Mapping[str, Any]]) -> str:
    """What must end a sentence that names these as quantum-safe. Mostly blank."""
    names = dict.fromkeys(each["scheme"] for each in verdicts if _MARK in each["security_label"])
    return f", but receivers trusted forgeries under {listed(list(names))}" if names else ""


def alarm(runs: pd.DataFrame, configurations: pd.DataFrame) -> str:
    """A sentence on the schemes that count as quantum-safe and were forged; blank if none."""
    labels = configurations["security_label"]
    confirming = runs.loc[runs["confirmed_pdr"].astype(float) > 0, "configuration"]
    called_safe = labels.str.contains("quantum-safe") | configurations.index.isin(confirming)
    names = configurations.loc[called_safe & labels.str.contains(_MARK), "scheme"].unique()
    if not len(names):
        return ""
    return (
        f"Forged: receivers trusted an attacker's messages under {listed(list(names))}. There, "
        '"quantum-safe" is only what the scheme claims, and does not hold against that attacker. '
        "pqv2x attack shows which attacks a label covers."
    )
