"""The tables of `pqv2x sizes`. Like the ZKS-PQC paper, they count Falcon at its longest."""

import csv
import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from pqv2x.crypto import Algorithm
from pqv2x.experiment.terminal import print_table, with_progress
from pqv2x.its import GEONETWORKING_BYTES
from pqv2x.papers.zks_tables import CLAIMED_REDUCTION_PERCENT, Row, measure_row
from pqv2x.security import scheme_label, scheme_names
from pqv2x.security.adaptive import ADAPTIVE
from pqv2x.security.sizes import measure, measure_packets, measure_settings
from pqv2x.settings.stations import SecuritySettings

FRAME_BYTES = 2304  # IEEE 802.11's largest MSDU


def table_ii(signatures: list[Algorithm]) -> list[Row]:
    # Threads help: the SPHINCS+ sets take seconds to sign, and release the GIL.
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        return list(with_progress(pool.map(measure_row, signatures), "Signing", len(signatures)))
    finally:
        pool.shutdown(cancel_futures=True)


def _cell(value: object) -> str:
    if value is None:
        return ""
    return f"{value:.3f}" if isinstance(value, float) else str(value)


def _fits(message_bytes: int | None) -> str:
    if message_bytes is None:
        return ""
    limits = (FRAME_BYTES, GEONETWORKING_BYTES)
    return "/".join("yes" if message_bytes <= limit else "no" for limit in limits)


def print_csv(rows: list[Row]) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(Row._fields)
    writer.writerows(map(_cell, row) for row in rows)


def print_table_ii(rows: list[Row]) -> None:
    print_table(
        "Table II, in bytes, for a 150 B payload",
        ("Algorithm", "Level", *"abcdefg", "h %", "e fits", "g fits"),
        [
            (row.algorithm, *map(_cell, row[3:-1]), _fits(row.e_hybrid_cam), _fits(row.g_zks_cam))
            for row in rows
        ],
    )
    print(
        "a public key, b signature, c certificate, d hybrid certificate, e hybrid message,\n"
        "f ZKS-PQC certificate, g ZKS-PQC message, h = 1 - g/e.\n"
        f"Fits: one {FRAME_BYTES} B frame / GeoNetworking's {GEONETWORKING_BYTES} B."
    )
    for row in rows:
        if row.note:
            print(f"{row.algorithm}: {row.note}.")
    reductions = [row.h_reduction_percent for row in rows if row.h_reduction_percent is not None]
    passing = sum(reduction > CLAIMED_REDUCTION_PERCENT for reduction in reductions)
    print(f"h is over {CLAIMED_REDUCTION_PERCENT}% in {passing} of {len(reductions)} rows.\n")


def _scheme_rows(
    signatures: list[str], cells: Callable[[str, str], tuple[str, ...]]
) -> Iterator[tuple[str, ...]]:
    """Each scheme with each signature, or only once if the signature changes none of its cells."""
    for scheme in scheme_names():
        if scheme != ADAPTIVE:  # it sends the other schemes' messages
            by_signature = {name: cells(scheme, name) for name in signatures}
            if len(by_signature) > 1 and len(set(by_signature.values())) == 1:
                by_signature = {"(the same for each)": by_signature[signatures[0]]}
            yield from ((scheme, name, *own) for name, own in by_signature.items())


def _message_cells(scheme: str, signature: str) -> tuple[str, ...]:
    sizes = measure(scheme, signature)
    certificate, message = sizes.max_certificate_bytes, sizes.max_message_bytes
    return scheme_label(scheme).short, str(certificate), str(message), _fits(message)


def print_schemes(signatures: list[str]) -> None:
    print_table(
        "Schemes: a station's first message, with its certificate and a 150 B payload",
        ("Scheme", "security.signature", "Security", "Certificate", "Message", "Fits"),
        list(_scheme_rows(signatures, _message_cells)),
        text_columns=3,
    )


def print_packets(signatures: list[str]) -> None:
    rows = [
        (encoding, *row)
        for encoding in ("etsi", "wave")
        for row in _scheme_rows(signatures, partial(_packet_cells, encoding))
    ]
    print_table(
        "Real packets, with their network headers, around a 41 B CAM or a 40 B BSM",
        (
            *("Encoding", "Scheme", "security.signature", "In no standard", "Over the limit of"),
            *("Packets", "With digest", "With certificate", "Paper's"),
        ),
        rows,
        text_columns=5,
    )
    print(
        "The limit, the packets and the paper's size are for a message with its certificate.\n"
        "The paper's has a 150 B payload and no network headers."
    )


def _packet_cells(encoding: str, scheme: str, signature: str) -> tuple[str, ...]:
    compact = SecuritySettings(scheme=scheme, signature=signature, backend="modelled")
    real = measure_packets(compact.model_copy(update={"encoding": encoding}))
    papers = measure_settings(compact, 150).max_message_bytes
    sizes = (real.packets, real.digest_bytes, real.certificate_bytes, papers)
    return (real.ours, real.over_limit, *map(str, sizes))
