"""Measures the ZKS-PQC paper's Tables II and III, with real keys and messages and no traffic."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import msgspec

from pqv2x.crypto import ECDSA, Algorithm, algorithms
from pqv2x.device import bench
from pqv2x.results import layout
from pqv2x.results.files import replacing
from pqv2x.security.sizes import measure

CLAIMED_REDUCTION_PERCENT = 95
_CALLS = 1000  # as in the paper
_BUDGET_S = 0.05
_METHOD = f"as means of {_CALLS} calls, or of those that fit {_BUDGET_S} s but at least 3"


class Signature(msgspec.Struct):
    algorithm: str
    """As the paper names it."""
    sizes: dict[str, float | None]
    """By the fields of `Row`."""
    sign_s: float
    verify_s: float


class Signatures(msgspec.Struct):
    """A result folder's signatures.json."""

    versions: dict[str, str]
    processor: str
    method: str
    prove_s: float
    verify_proof_s: float
    rows: list[Signature]


class Row(NamedTuple):
    """Of Table II. A field's first letter, as in `a_`, names its column in the paper."""

    algorithm: str
    library: str
    mechanism: str
    security_level: int | None
    a_public_key: int
    b_signature: int
    c_cert: int
    d_hybrid_cert: int | None = None
    e_hybrid_cam: int | None = None
    f_zks_cert: int | None = None
    g_zks_cam: int | None = None
    h_reduction_percent: float | None = None
    note: str = ""


def measure_row(entry: Algorithm) -> Row:
    classical = entry.name == ECDSA
    alone = measure("ecdsa" if classical else "pqc", entry.name)
    row = Row(
        entry.paper_name or entry.name,
        entry.library,
        "SECP256R1" if classical else entry.name.replace("FAEST-", "FAEST"),  # the library's name
        entry.level,
        entry.public_key_bytes,
        entry.output_bytes,
        alone.max_certificate_bytes,
    )
    if classical:
        return row
    hybrid, zks = measure("hybrid", entry.name), measure("zks", entry.name)
    return row._replace(
        d_hybrid_cert=hybrid.max_certificate_bytes,
        e_hybrid_cam=hybrid.max_message_bytes,
        f_zks_cert=zks.max_certificate_bytes,
        g_zks_cam=zks.max_message_bytes,
        h_reduction_percent=100 * (1 - zks.max_message_bytes / hybrid.max_message_bytes),
        note=(
            f"b is a maximum; this hybrid message took {hybrid.message_bytes} B"
            if entry.varies_in_length
            else ""
        ),
    )


def read_signatures(folder: Path) -> Signatures | None:
    """None if the file is missing or damaged. Repeating the run then measures them again."""
    try:
        return msgspec.json.decode((folder / layout.SIGNATURES).read_bytes(), type=Signatures)
    except (OSError, ValueError, msgspec.DecodeError):
        return None


def measure_missing(
    folder: Path, versions: dict[str, str], force: bool, say: Callable[[str], None]
) -> None:
    stored = read_signatures(folder)
    if stored and stored.versions == versions and not force:
        return
    entries, rows = [entry for entry in algorithms() if entry.paper_name], []
    say(f"Measuring Tables II and III: {len(entries)} signatures, about a minute.")
    with bench.pinned_core():
        proofs = _times_s("Bulletproofs")
        for entry in entries:
            row, times_s = measure_row(entry), _times_s(entry.name)
            sizes = {key: cell for key, cell in row._asdict().items() if not isinstance(cell, str)}
            rows.append(Signature(row.algorithm, sizes, times_s["sign"], times_s["verify"]))
    processor = bench.processor_name()
    found = Signatures(versions, processor, _METHOD, proofs["prove"], proofs["verify"], rows)
    with replacing(folder / layout.SIGNATURES) as draft:
        draft.write_bytes(msgspec.json.format(msgspec.json.encode(found)))


def _times_s(algorithm: str) -> dict[str, float]:
    timings = bench.measure(algorithm, _CALLS, _BUDGET_S)
    return {each.operation: each.mean_us / 1e6 for each in timings}
