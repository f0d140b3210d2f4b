"""The ZKS-PQC paper's Table II, from real keys. Like the paper, it counts Falcon at its longest."""

import csv
import os
import sys
from concurrent.futures import ThreadPoolExecutor

from pqv2x.crypto import Algorithm
from pqv2x.experiment.terminal import print_table, with_progress
from pqv2x.its import GEONETWORKING_BYTES
from pqv2x.papers.zks_tables import CLAIMED_REDUCTION_PERCENT, Row, measure_row

FRAME_BYTES = 2304  # IEEE 802.11's largest MSDU


def measured(signatures: list[Algorithm]) -> list[Row]:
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
