"""Our range proof from Python, against the bulletproofs crate as its own benchmark calls it.

    .venv/bin/python benchmarks/proof_cost.py

The two take turns on one core, so that both meet the same load. Needs cargo. Exits with 1 if
the median CPU time of proving or verifying is over 10% more than the crate's.
"""

import statistics
import subprocess
import sys
import time
from pathlib import Path
from random import Random

from pqv2x import crypto
from pqv2x.device.bench import MESSAGE_BYTES, pinned_core

ROUNDS = 300
ALLOWED_RATIO = 1.10
CRATE = Path(__file__).resolve().parents[1] / "bridge/rust/crypto/Cargo.toml"
EXAMPLE = ["--quiet", "--locked", "--release", f"--manifest-path={CRATE}", "--example=proof_cost"]


def our_round_ns(rng: Random) -> tuple[int, int]:
    proofs, context = crypto.proof_system(), rng.randbytes(MESSAGE_BYTES)
    start = time.thread_time_ns()
    proof = proofs.prove(rng.getrandbits(32), context, rng)
    proved = time.thread_time_ns()
    if not proofs.verify(proof, context):
        raise RuntimeError("an honest proof did not verify")
    return proved - start, time.thread_time_ns() - proved


def main() -> int:
    subprocess.run(["cargo", "build", *EXAMPLE], check=True)
    rng, ours, theirs = Random(1), [], []
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with pinned_core(), subprocess.Popen(["cargo", "run", *EXAMPLE], **pipes) as reference:
        for _ in range(ROUNDS):
            print(file=reference.stdin, flush=True)
            theirs.append(tuple(map(int, reference.stdout.readline().split())))
            ours.append(our_round_ns(rng))
    worst = 0.0
    for column, operation in enumerate(("prove", "verify")):
        our_ms = statistics.median(times[column] for times in ours) / 1e6
        crate_ms = statistics.median(times[column] for times in theirs) / 1e6
        worst = max(worst, our_ms / crate_ms)
        print(f"{operation}: {our_ms:.3f} ms, crate {crate_ms:.3f} ms, x{our_ms / crate_ms:.3f}")
    return int(worst > ALLOWED_RATIO)


if __name__ == "__main__":
    sys.exit(main())
