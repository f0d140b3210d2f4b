"""What is kept of a finished run beside its tables, and its row in runs.csv."""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from pqv2x.results.layout import FORMAT_VERSION
from pqv2x.settings import Accident, Rsu, RunSettings, VehicleClass
from pqv2x.tables import SUMMARY_COLUMNS, Cell, Column, Summary

LEAST_CAM_RATE_HZ = 1  # ETSI EN 302 637-2, 6.1.3: T_GenCamMax

JUDGED_COLUMNS = (
    Column(
        "not_withheld_share",
        float,
        "the share made of the one CAM a second that is owed; empty without congestion control",
    ),
    Column("judged_verified_pdr", float, "`verified_pdr` times that: a capacity is judged on it"),
    Column("judged_confirmed_pdr", float, "the same for `confirmed_pdr` and quantum-safe capacity"),
)
SCENARIO_COLUMNS = (
    Column("obstacles", int, "buildings that attenuated the radio"),
    Column("notes", str, "what was assumed or changed to run the scenario, joined by ` | `"),
)

_REPEATED_KEYS = {
    "rsu": tuple(Rsu.model_fields),
    "accident": tuple(Accident.model_fields),
    "fleet": tuple(VehicleClass.model_fields),
}


class RunRecord(msgspec.Struct, frozen=True):
    run: str
    settings: dict[str, Cell]
    summary: Summary
    obstacles: int
    notes: list[str]
    map: str
    table_bytes: dict[str, int] = {}
    format_version: int = FORMAT_VERSION
    # Runs stored by 9778ca7 lack these two.
    table_sha256: dict[str, str] = {}
    checksum: str | None = None
    file_sha256: dict[str, str] = {}
    """Of what the run wrote beside its tables: its capture and certificates."""

    def row(self) -> dict[str, Cell]:
        measured = dict.fromkeys(column.name for column in SUMMARY_COLUMNS) | self.summary
        scenario: dict[str, Cell] = {"obstacles": self.obstacles, "notes": " | ".join(self.notes)}
        row = {"run": self.run} | self.settings | measured
        return row | _judged(row) | scenario


def _judged(row: Mapping[str, Any]) -> Summary:
    """Delivery with withheld CAMs counted as lost, or a fleet would do best by falling silent."""
    gated = row.get("radio.congestion_control") not in (None, "off")
    throttled = gated or row.get("radio.duty_limit") or row.get("sidelink.rate_control")
    made_hz, asked_hz, share = row["message_rate"], row.get("protocol.rate"), 1.0
    if throttled and made_hz is not None:
        fixed_hz = asked_hz if isinstance(asked_hz, int | float) else LEAST_CAM_RATE_HZ
        share = min(share, made_hz / min(LEAST_CAM_RATE_HZ, fixed_hz))
    return {"not_withheld_share": share if throttled else None} | {
        f"judged_{name}": None if row[name] is None else row[name] * share
        for name in ("verified_pdr", "confirmed_pdr")
    }


def dotted(settings: RunSettings) -> dict[str, Cell]:
    """Every setting by its key. The first RSU is `rsu.x`, and the second `rsu.1.x`."""
    flat: dict[str, Any] = {}
    for name, value in settings.model_dump(warnings=False).items():
        if name in _REPEATED_KEYS:
            for number, item in enumerate(value or [dict.fromkeys(_REPEATED_KEYS[name])]):
                prefix = f"{name}.{number}" if number else name
                flat |= {f"{prefix}.{key}": cell for key, cell in item.items()}
        elif name == "plugin":
            for plugin, own in value.items():
                flat |= {f"plugin.{plugin}.{key}": cell for key, cell in own.items()}
        elif isinstance(value, dict):
            flat |= {f"{name}.{key}": cell for key, cell in value.items()}
        else:
            flat[name] = value
    return flat


def column_names(records: Iterable[RunRecord]) -> list[str]:
    """Today's columns, and any others that these runs have, such as a plugin's."""
    keys = dict.fromkeys(dotted(RunSettings()))
    measures = dict.fromkeys(column.name for column in SUMMARY_COLUMNS)
    for record in records:
        keys |= dict.fromkeys(record.settings)
        measures |= dict.fromkeys(record.summary)
    return ["run", *keys, *measures, *(column.name for column in JUDGED_COLUMNS + SCENARIO_COLUMNS)]


def write_runs_csv(path: Path, records: Sequence[RunRecord]) -> None:
    with path.open("w", newline="", encoding="utf-8", errors="replace") as file:
        writer = csv.DictWriter(file, column_names(records))
        writer.writeheader()
        for record in records:
            writer.writerow({key: spreadsheet_text(cell) for key, cell in record.row().items()})


def spreadsheet_text(cell: Cell) -> Cell:
    """A cell that a spreadsheet will not evaluate: a leading apostrophe disarms a formula."""
    is_risky = isinstance(cell, str) and re.match(r"[\t\r]|\s*[=+@-]", cell)
    return f"'{cell}" if is_risky else cell
