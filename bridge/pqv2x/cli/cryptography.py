"""The commands that describe the cryptography without traffic: `algorithms`, `sizes`, `bench`."""

import hashlib
import os
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from pqv2x.cli.folders import Force
from pqv2x.cli.sweeps import Plugins
from pqv2x.errors import InputError, RunError
from pqv2x.experiment.terminal import print_table, with_progress

if TYPE_CHECKING:
    from pqv2x.device.bench import Measurement

_PROOFS = "Bulletproofs"


def algorithms(plugins: Plugins = None) -> None:
    """List the signatures and key exchanges, with their sizes and standardisation status."""
    from pqv2x import crypto

    load_plugins(plugins)
    for kind, title, output in (
        ("signature", "Signatures, for security.signature", "Signature"),
        ("kem", "Key exchanges, for security.kem", "Ciphertext"),
    ):
        rows = [
            (
                entry.name,
                entry.status + ("" if entry.implementation else "; modelled"),
                entry.status_date,
                entry.status_source,
                str(entry.level or "-"),
                str(entry.public_key_bytes),
                f"{'<=' if entry.varies_in_length else ''}{entry.output_bytes}",
            )
            for entry in crypto.algorithms()
            if entry.kind == kind
        ]
        headings = ("Name", "Status", "Date", "Source", "Level", "Public key", output)
        print_table(title, headings, rows, text_columns=4)
    print(
        "Sizes are in bytes. Level is the claimed NIST category. A modelled algorithm has\n"
        "published sizes and times, and no code. Statuses were checked in December 2026.\n"
        "Case, spaces, - and _ do not matter. Kyber-512 means ML-KEM-512, and Dilithium-44\n"
        "means ML-DSA-44. Round 3 Kyber is Kyber512-r3."
    )


def sizes(
    signatures: Annotated[
        list[str] | None,
        Argument(metavar="SIGNATURE", help="Which to measure. Without any, each family's best."),
    ] = None,
    authorities: Annotated[
        list[str] | None,
        Option("--ca", metavar="SIGNATURE", help="The CA's algorithm. It may be repeated."),
    ] = None,
    encoding: Annotated[
        str | None, Option(metavar="etsi|wave|compact", help="[default: etsi and wave]")
    ] = None,
    plugins: Plugins = None,
    as_table_ii: Annotated[
        bool, Option("--table-ii", help="Print ZKS-PQC's Table II instead, from real keys.")
    ] = False,
    as_csv: Annotated[bool, Option("--csv", help="Print that table as CSV.")] = False,
) -> None:
    """Say which signatures and CAs fit one frame or block, and measure every scheme's messages."""
    from pqv2x.crypto.catalogue import algorithms, find

    load_plugins(plugins)
    chosen, cas = (
        list(dict.fromkeys(find(name, "signature") for name in names or ()))
        for names in (signatures, authorities)
    )
    if not (as_table_ii or as_csv):
        from pqv2x.cli.size_tables import print_sizes

        print_sizes(chosen, cas, encoding)
        return
    if cas or encoding:
        raise InputError(
            "Table II has the paper's own CA and bytes. Leave out --ca and --encoding."
        )
    from pqv2x.cli import table_ii

    rows = table_ii.measured(chosen or [entry for entry in algorithms() if entry.paper_name])
    (table_ii.print_csv if as_csv else table_ii.print_table_ii)(rows)


def bench(
    algorithms: Annotated[
        list[str] | None,
        Argument(metavar="ALGORITHM", help="What to time. Without any, everything."),
    ] = None,
    out: Annotated[
        Path | None,
        Option(metavar="FILE", help="The profile to write. Without it, a new device*.toml."),
    ] = None,
    iterations: Annotated[
        int, Option(min=1, max=1_000_000, help="Calls of each operation.")
    ] = 1000,
    budget: Annotated[
        float,
        Option(min=0, metavar="SECONDS", help="CPU time for an operation, after its third call."),
    ] = 0.5,
    rounds: Annotated[
        int, Option(min=1, max=100, help="Times to do it all, keeping each quickest result.")
    ] = 1,
    plugins: Plugins = None,
    force: Force = False,
) -> None:
    """Time the cryptography on this machine, and write the result as a device profile."""
    from pqv2x import crypto
    from pqv2x.device import bench
    from pqv2x.device.files import profile_text
    from pqv2x.device.operations import algorithm_name, algorithm_names, operations
    from pqv2x.results.files import replacing

    load_plugins(plugins)
    modelled = {entry.name for entry in crypto.algorithms() if not entry.implementation}
    names = [algorithm_name(name) for name in algorithms or ()]
    if asked := sorted(modelled.intersection(names)):
        raise InputError(
            f"{asked[0]} is modelled from published figures: there is no code to time."
        )
    names = names or [name for name in algorithm_names() if name not in modelled]
    if any("sign" in operations(name) for name in names):
        names.append(_PROOFS)
    path = out.expanduser() if out else _unused_path()
    _check_destination(path, force)
    with bench.pinned_core():
        turns = list(dict.fromkeys(names)) * rounds
        measurements = bench.quickest(
            measurement
            for name in with_progress(turns, "Timing", len(turns))
            for measurement in bench.measure(name, iterations, budget)
        )
    _print_tables(measurements)
    method = f"{iterations} calls or {budget:g} s an operation, pinned to one core"
    method += f", the quickest of {rounds} rounds" if rounds > 1 else ""
    profile = bench.measured_profile(path.stem, measurements, method)
    _check_destination(path, force)  # again, as the measuring took minutes
    try:
        with replacing(path.resolve()) as draft:
            draft.write_bytes(_with_checksum(profile_text(profile).encode(errors="replace")))
    except OSError as error:
        raise RunError(f"Cannot write {path}: {error.strerror}.") from None
    print(profile.description, profile.source, *profile.caveats, sep="\n")
    print(f"Wrote {path}. To use it: pqv2x run --set device.profile={path}")


def load_plugins(paths: list[Path] | None) -> None:
    from pqv2x.plugins import load_plugin

    for path in paths or ():
        load_plugin(path)


def _unused_path() -> Path:
    names = chain(["device.toml"], (f"device-{number}.toml" for number in count(2)))
    return Path(next(name for name in names if not os.path.lexists(name)))


def _with_checksum(text: bytes) -> bytes:
    """The first line shows that `bench` wrote the file, and that nobody has edited it."""
    return f"# pqv2x bench, SHA-256 {hashlib.sha256(text).hexdigest()}\n".encode() + text


def _check_destination(path: Path, force: bool) -> None:
    if path.exists() and not path.is_file():
        raise InputError(f"--out names a folder or a device, {path}. Name a file, as device.toml.")
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: the folder {path.parent} does not exist.")
    if not all(os.access(each, os.W_OK) for each in (path, path.parent) if each.exists()):
        raise InputError(f"Cannot write {path}: permission denied.")
    held = path.read_bytes() if path.exists() and not force else b""
    if held and held != _with_checksum(held.partition(b"\n")[2]):
        raise InputError(
            f"{path} is not as `pqv2x bench` wrote it, so it is left as it is. Choose another "
            "--out, or add --force to overwrite it."
        )


def _print_tables(measurements: "list[Measurement]") -> None:
    timed = {(entry.algorithm, entry.operation): entry for entry in measurements}
    signing = [entry for entry in measurements if entry.operation == "sign"]
    rows = []
    for sign in signing:
        keygen, verify = timed[sign.algorithm, "keygen"], timed[sign.algorithm, "verify"]
        prover_us = sign.mean_us + timed[_PROOFS, "prove"].mean_us
        rows.append(
            (
                sign.algorithm,
                *map(_milliseconds, (keygen, sign, verify)),
                f"{prover_us / 1000:.3f}",
                f"{timed[_PROOFS, 'verify'].mean_us / 1000:.3f}",
                str(min(keygen.iterations, sign.iterations, verify.iterations)),
            )
        )
    if rows:
        title = "Table III: mean (sd) in ms. As in the paper, the prover's time includes signing."
        headings = ("Signature", "Keygen", "Sign", "Verify", "Prover", "Verifier", "Fewest calls")
        print_table(title, headings, rows)
    others = [
        (name, operation, f"{mean_us:.2f}", f"{sd_us:.2f}", str(calls))
        for name, operation, calls, mean_us, sd_us in measurements
        if (name, "sign") not in timed
    ]
    headings_us = ("Algorithm", "Operation", "Mean", "sd", "Calls")
    print_table("Other operations, in microseconds", headings_us, others, text_columns=2)


def _milliseconds(measurement: "Measurement") -> str:
    return f"{measurement.mean_us / 1000:.3f} ({measurement.sd_us / 1000:.3f})"
