"""All that reading a folder from an earlier release needs. Stored files are never rewritten.

9778ca7 stored no checksums, `protocol_family` or `failed_waiting_share`. Both it and a10b8b7
stored warnings and notes only as sentences, a claim only as a label, files by their absolute paths,
and no `paper` in the manifest. Both judged delivery, at its last fall below the target.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
import pyarrow.parquet as pq

from pqv2x.measure.notices import OLD_NOTE, OLD_WARNING, Notice, notice_columns
from pqv2x.results.paths import portable_names, without_paths
from pqv2x.results.record import RunRecord
from pqv2x.tables import Cell

_SENTENCE_BREAK = re.compile(r"(?<=\.) (?=[A-Z\d])")
_NUMBER = re.compile(r"(?<!\S)((?:0|[1-9]\d{0,2}(?:,\d{3})*)(?:\.\d+)?)(?= )")
_CLAIMS = {
    "nothing": re.compile("legacy senders accepted"),
    "confirmed": re.compile("quantum-safe once confirmed"),
    "certificates": re.compile("quantum-safe certificates"),
    "accepted": re.compile(
        r"^(?![^;]*classical)[^;]*(?<!not )quantum.(safe|secure|resistant|proof)", re.I
    ),
}
_DELIVERY_MEASURES = ("verified_pdr", "confirmed_pdr")
_PAPERS = dict.fromkeys(("paper", "paper-omnetpp"), "goncalves-leithardt") | {
    "zks-paper": "zks-pqc"
}


def upgraded_manifest(manifest: dict[str, Any]) -> dict[str, Any]:
    if "paper" not in manifest:
        # A user's file of a preset's name is among the inputs, and a preset is not.
        name, inputs = manifest["experiment"], manifest.get("inputs", ())
        is_own = any(Path(file).name.partition(".")[0] == name for file in inputs)
        manifest["paper"] = None if is_own else _PAPERS.get(name)
        manifest["judged_at_last_fall"] = True
    with suppress(KeyError, TypeError, AttributeError):  # no search, or one that is damaged
        for series in manifest["search"]["series"]:
            series.setdefault("assumption_id", series.get("assumption", ""))
            if "rising" in series:
                series["increasing"] = dict.fromkeys(_DELIVERY_MEASURES, series.pop("rising"))
            notes = {m: text for m, text in series.pop("notes", {}).items() if text}
            old = {m: [{"code": OLD_NOTE, "values": {"text": text}}] for m, text in notes.items()}
            series.setdefault("notices", old)
    return manifest


def upgraded(record: RunRecord) -> RunRecord:
    """The record as this release would have stored it. Its checksum is still the stored one."""
    summary = dict(record.summary)
    if summary.get("protocol_family") is None:  # there were only the built-in protocols
        summary["protocol_family"] = record.settings.get("protocol.name")
    if summary.get("failed_waiting_share") is None and summary.get("pdr") is not None:
        summary["failed_waiting_share"] = 0.0  # no scheme held a message back
    if summary.get("quantum_claim") is None:
        label = str(summary.get("security_label"))
        claims = (claim for claim, words in _CLAIMS.items() if words.search(label))
        summary["quantum_claim"] = next(claims, "nothing")
    if summary.get("notices") is None:
        warnings = filter(None, _SENTENCE_BREAK.split(str(summary.get("warnings") or "")))
        notices = [_from_sentence(OLD_WARNING, sentence) for sentence in warnings]
        notices += [_from_sentence(OLD_NOTE, sentence) for sentence in record.notes]
        summary["notices"] = notice_columns(notices)["notices"]
    settings = {"verdict.measure": "delivery"} | record.settings
    return msgspec.structs.replace(record, settings=settings, summary=summary)


def without_stored_paths(records: Sequence[RunRecord]) -> list[RunRecord]:
    """The records with each file by the name that this release would give it."""
    names = portable_names(cell for each in records for cell in each.settings.values())
    return [
        msgspec.structs.replace(
            record,
            settings={key: names.get(cell, cell) for key, cell in record.settings.items()},
            summary=without_paths(record.summary),
            notes=without_paths(record.notes),
        )
        for record in records
    ]


def _from_sentence(code: str, sentence: str) -> Notice:
    """Its values are text and numbers in turn, so that it merges with those of other runs."""
    pieces: list[Cell] = list(_NUMBER.split(sentence))
    pieces[1::2] = [msgspec.json.decode(str(number).replace(",", "")) for number in pieces[1::2]]
    return Notice(code, {str(place): piece for place, piece in enumerate(pieces)})


def check_by_decoding(path: Path, run: str) -> None:
    """Raises on what can be found wrong with a table that was stored without a checksum."""
    try:
        with path.open("rb") as raw, pq.ParquetFile(raw) as file:
            for batch in file.iter_batches(use_threads=False):
                batch.validate(full=True)
                if batch["run"].unique().to_pylist() != [run]:
                    raise ValueError("it has rows of another run")
    except OSError as error:  # Arrow's error for a page that it cannot decode
        raise ValueError(error) from None
