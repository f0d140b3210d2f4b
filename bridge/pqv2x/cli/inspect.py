"""`pqv2x inspect`, and its findings as a terminal shows them."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from pqv2x.experiment.terminal import count, print_table

_SENDERS_SHOWN = 10
_HEADINGS = (
    *("Packets", "Signed", "Verified", "Trusted"),
    *("With certificate", "Hz", "Message B", "Packet B"),
)
_REASONS = {
    "untrusted": "verified, but not trusted",
    "failed": "FAILED",
    "unchecked": "unchecked",
    "unread": "unread",
    "undecoded": "undecoded",
}


def command(
    capture: Annotated[
        Path, Argument(help="A pcap or pcapng file, gzipped or not, of up to 1 GiB.")
    ],
    ca: Annotated[
        list[Path] | None,
        Option(
            help="A trusted CA's certificate, or a folder of them. Repeatable.",
            metavar="PATH",
            show_default="pki/ beside the capture",
        ),
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Read a capture of ETSI or WAVE traffic: verify it, and weigh it under each scheme."""
    from pqv2x.capture.survey import survey
    from pqv2x.capture.weights import weights

    found = survey(capture, ca or ())
    found["by_scheme"] = [weight._asdict() for weight in weights(capture)]
    if as_json:
        print(json.dumps(found, indent=2))
    else:
        _print_findings(found)


def _print_findings(found: Mapping[str, Any]) -> None:
    print(
        f"{count(found['frames'], 'frame')} over {found['duration_s']:,.1f} s: "
        f"{count(found['packets'], 'packet')} of ETSI or WAVE from "
        f"{count(found['senders'], 'sender')}, {found['signed']:,} signed."
    )
    for line in _remarks(found):
        print(line)
    print()
    if not found["packets"]:
        return
    print_table(
        "By type. Hz is one sender's, and sizes are least / mean / most.",
        ("Type", *_HEADINGS),
        [(row["type"], *_cells(row)) for row in found["by_type"]],
    )
    rows = found["by_sender"]
    shown = ""
    if len(rows) > _SENDERS_SHOWN:
        shown = f": {_SENDERS_SHOWN} of {len(rows):,}. --json has all"
    print_table(
        f"By sender, which is a certificate, or else an address or a station id{shown}.",
        ("Sender", "Type", *_HEADINGS),
        [(row["sender"], row["type"], *_cells(row)) for row in rows[:_SENDERS_SHOWN]],
        text_columns=2,
    )
    for encoding in dict.fromkeys(row["encoding"] for row in found["by_scheme"]):
        _print_weights([row for row in found["by_scheme"] if row["encoding"] == encoding])


def _print_weights(rows: list[Mapping[str, Any]]) -> None:
    print_table(
        f"{count(rows[0]['messages'], 'message')} encoded again as {rows[0]['encoding']} under "
        "each scheme, with modelled cryptography.",
        ("Scheme", "Signature", "Mean B", "Times the capture's", "Split"),
        [
            (
                *(row["scheme"], row["signature"] or ""),
                *(f"{row['mean_bytes']:,.0f}", f"{row['times_captured']:.2f}"),
                f"{row['split_share']:.0%}",
            )
            for row in rows
        ],
        text_columns=2,
    )


def _remarks(found: Mapping[str, Any]) -> Iterator[str]:
    if found["signed"]:
        yield f"{found['verified']:,} verified, which means that every signature holds."
        if found["ca_certificates"]:
            yield f"{found['trusted']:,} trusted, which adds a valid chain to a given CA."
        else:
            yield "0 trusted: no CA was given with --ca, or found in pki/ beside the capture."
    for key, title in _REASONS.items():
        yield from (f"{number:,} {title}: {why}." for why, number in found[key].items())
    if found["file_fault"]:
        yield f"The file {found['file_fault']} after frame {found['frames']:,}."
    for key, noun, words in (
        ("copies", "frame", "left out as copies: forwarded, replayed or recorded twice"),
        ("fragments", "frame", "joined to the messages that they are fragments of"),
        ("outside_validity", "message", "made outside the certificate's validity"),
        ("without_permission", "message", "for a service that the certificate does not permit"),
        ("with_requests", "message", "asking for a certificate"),
    ):
        if found[key]:
            yield f"{count(found[key], noun)} {words}."
    if (certificates := found["certificates"])["count"]:
        yield f"{count(certificates['count'], 'certificate')} of {_range(certificates['bytes'])} B."


def _range(spread: Mapping[str, float]) -> str:
    if spread["min"] == spread["max"]:
        return f"{spread['min']:.0f}"
    return " / ".join(f"{spread[key]:.0f}" for key in ("min", "mean", "max"))


def _cells(row: Mapping[str, Any]) -> tuple[str, ...]:
    return (
        *(f"{row[key]:,}" for key in ("packets", "signed", "verified", "trusted")),
        f"{row['with_certificate'] / row['signed']:.0%}" if row["signed"] else "",
        f"{row['rate_hz']:.1f}" if row["rate_hz"] else "",
        _range(row["message_bytes"]),
        _range(row["packet_bytes"]),
    )
