"""Registers the algorithms of algorithms.csv and modelled.csv, with their statuses.

The tests compare each row of algorithms.csv with real keys.
"""

import csv
import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Literal, cast

from pqv2x.crypto import ECDSA, Algorithm, Kem, Signature, kem, register_algorithm
from pqv2x.crypto.catalogue import OPERATIONS_OF_KIND
from pqv2x.crypto.liboqs import LiboqsKem, LiboqsSignature
from pqv2x.crypto.native import CrateSignature, Ecdsa

_STATUSES = tomllib.loads(Path(__file__).with_name("statuses.toml").read_text("ascii"))
_TIME_COLUMNS = ("keygen_us", "sign_or_encapsulate_us", "verify_or_decapsulate_us")
_PUBLISHED = {
    "signature": "PQShield's signature zoo, as timed on a Xeon Platinum 8488C on 2026-09-18",
    "kem": "PQShield's KEM comparison, as timed on a Core i7-12650H in July 2026",
}


def _from_openssl(algorithm: Algorithm) -> Signature | Kem:
    from pqv2x.crypto import openssl  # slow to load, and most runs do without it

    if algorithm.parts:
        classical, post_quantum = algorithm.parts
        return openssl.HybridKem(algorithm, kem(classical), kem(post_quantum))
    classes = {"Brainpool": openssl.Brainpool, "P-256": openssl.EcdhP256, "X25519": openssl.X25519}
    return cast(Signature | Kem, classes[algorithm.family](algorithm))


def _library(row: dict[str, str]) -> tuple[str, Callable[[Algorithm], Signature | Kem]]:
    if row["name"] == ECDSA:
        return "aws-lc", Ecdsa
    if row["family"] in ("FAEST", "SLH-DSA"):
        return row["family"].lower(), CrateSignature
    if row["family"] == "hybrid":
        return "cryptography+liboqs", _from_openssl
    if not row["level"]:
        return "cryptography", _from_openssl
    return "liboqs", LiboqsSignature if row["kind"] == "signature" else LiboqsKem


def _described(row: dict[str, str], **figures: Any) -> Algorithm:
    status = _STATUSES[row["status"]]
    return Algorithm(
        name=row["name"],
        kind=cast(Literal["signature", "kem"], row["kind"]),
        level=int(row["level"]) if row["level"] else None,
        public_key_bytes=int(row["public_key_bytes"]),
        output_bytes=int(row["output_bytes"]),
        family=row["family"],
        stage=status["stage"],
        status=status["status"],
        status_date=status["date"],
        status_source=status["source"],
        caution=status.get("caution", ""),
        **figures,
    )


def _real(row: dict[str, str]) -> Algorithm:
    library, implementation = _library(row)
    return _described(
        row,
        implementation=implementation,
        library=library,
        varies_in_length=row["name"] in ("Falcon-512", "Falcon-1024"),
        paper_name=row["paper_name"],
    )


def _modelled(row: dict[str, str]) -> Algorithm:
    columns = zip(OPERATIONS_OF_KIND[row["kind"]], _TIME_COLUMNS, strict=True)
    times_us = {operation: float(row[column]) for operation, column in columns}
    return _described(row, times_us=times_us, source=_PUBLISHED[row["kind"]])


def _rows(file: str) -> Iterator[dict[str, str]]:
    return csv.DictReader(Path(__file__).with_name(file).read_text("ascii").splitlines())


for _algorithm in (*map(_real, _rows("algorithms.csv")), *map(_modelled, _rows("modelled.csv"))):
    register_algorithm(_algorithm)
