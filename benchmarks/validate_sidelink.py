"""Compares the sidelink with the standard's block sizes, published simulations and field tests.

It runs whichever configurations the reference's data/sidelink/ holds, and skips what is absent.
Exits 1 on a miss. Most published values are under the GPL, so no table or plot here holds them.
"""

import argparse
import itertools
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import field_tests
import numpy as np
import pandas as pd
import sidelink_curves
from pqv2x import InputError
from pqv2x._native import SidelinkPool
from pqv2x.experiment import schema
from sidelink_checks import Check, read, report
from sidelink_curves import STUDIES, Curve, Keys

DATA = "data/sidelink/"
REFERENCE = f"a folder that holds {DATA}, as reference-data.csv describes"
PARTS = ["blocks", "errors", *STUDIES, "field"]
LTE_TOLERANCE = 0.035
SATURATED_CBR, SATURATED_TOLERANCE = 0.8, 0.06
NR_TOLERANCE = 0.04
CONTROL_PRBS = 2
LEAST_POOL_BYTES = 31


def block_sizes(table: pd.DataFrame) -> Iterator[Check]:
    """Each entry that a pool can reach: it and the SCI fit 100 PRBs, and it holds a segment."""
    compared = wrong = 0
    for column in table:
        if not (found := re.fullmatch(r"bits_(\d+)_prb", column)):
            continue
        for mcs, bits in table[["mcs", column]].dropna().astype(int).to_numpy().tolist():
            prbs = int(found[1]) + CONTROL_PRBS
            if prbs <= 100 and bits // 8 >= LEAST_POOL_BYTES:
                compared += 1
                wrong += 8 * SidelinkPool(None, 1, prbs, 1, [mcs]).largest_block_bytes != bits
    if compared:
        yield Check("LTE block sizes", f"{wrong} of {compared} differ", "0", wrong == 0)


def fitted_errors(table: pd.DataFrame) -> Iterator[Check]:
    """How near our fit comes to the curves that it was fitted to, at 10% loss."""
    theirs = table[(table.source == "wilab") & (table.channel == "HighwayLOS")]
    sinr_db = np.arange(30, -20, -0.05)
    for (mcs, size), points in theirs.groupby(["mcs", "size_bytes"]):
        rates = SidelinkPool(None, 5, 10, 1, [mcs]).block_error_rates(size, sinr_db.tolist())
        falling = points.sort_values("sinr_db", ascending=False)
        error_db = np.interp(0.1, rates, sinr_db) - np.interp(0.1, falling.bler, falling.sinr_db)
        yield Check(f"SINR for 10% loss, MCS {mcs}, {size} B", f"{error_db:+.1f} dB", "", None)


def tolerance(study: str, curve: Curve) -> float | None:
    if study == "nr":
        return NR_TOLERANCE
    if study == "sizes":  # too little of its set-up is published to hold us to it
        return None
    cbr = curve.cbr if curve.published_cbr is None else curve.published_cbr
    return SATURATED_TOLERANCE if cbr > SATURATED_CBR else LTE_TOLERANCE


def curves(study: str, folder: Path, changed: Keys, where: str | None) -> Iterator[Check]:
    if (table := read(folder / STUDIES[study].file, ["distance_m", "pdr"])) is None:
        return
    chosen = table.query(where) if where else table
    for curve in sidelink_curves.compare(STUDIES[study], chosen, folder, changed):
        limit = tolerance(study, curve)
        result = f"mean PDR error {curve.mean_error:.3f}, bias {np.nanmean(curve.errors):+.3f}"
        if curve.published_cbr is not None:
            result += f"; CBR {curve.cbr - curve.published_cbr:+.2f}"
        named = ", ".join(f"{name} {value}" for name, value in curve.configuration.items())
        passed = None if limit is None else curve.mean_error <= limit
        yield Check(f"{study}: {named}", result, str(limit or ""), passed)


def checks(part: str, folder: Path, changed: Keys, where: str | None = None) -> Iterator[Check]:
    if part in STUDIES:
        yield from curves(part, folder, changed, where)
    elif part == "field":
        yield from field_tests.checks(folder)
    elif part == "blocks":
        if (table := read(folder / "lte-tbs.csv", ["mcs"])) is not None:
            yield from block_sizes(table)
    else:
        columns = ["source", "channel", "mcs", "size_bytes", "sinr_db", "bler"]
        if (table := read(folder / "sidelink-bler.csv", columns)) is not None:
            yield from fitted_errors(table)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reference", type=Path, metavar="DIR", required=True, help=REFERENCE)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--where", help="only these curves, such as 'rate_hz == 10'")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="change a setting in the curves, such as sidelink.selection=random",
    )
    given = parser.parse_args()
    if not (given.reference / DATA).is_dir():
        parser.error(f"--reference must be {REFERENCE}")
    folder = given.reference / DATA
    try:
        pairs = [setting.partition("=") for setting in given.set]
        named = {schema.canonical_key(key): value for key, _, value in pairs}
        changed = {key: schema.checked_value(key, value) for key, value in named.items()}
        parts = (checks(part, folder, changed, given.where) for part in given.only)
        sys.exit(report(itertools.chain.from_iterable(parts)))
    except (InputError, pd.errors.UndefinedVariableError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
