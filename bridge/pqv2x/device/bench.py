"""Times every operation on this machine."""

import os
import platform
import statistics
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from itertools import cycle
from pathlib import Path
from random import Random
from typing import NamedTuple

from pqv2x import crypto
from pqv2x.crypto import commitment, erasure, hashes, symmetric
from pqv2x.device.operations import OPERATIONS
from pqv2x.device.profile import FORMAT_VERSION, DeviceProfile, Timing

MESSAGE_BYTES = 150
_LEAST_ITERATIONS = 3
_WARM_UP_SHARE = 0.1
_SAMPLE_MESSAGES = 64
# TESLA's credential, and how it is shared out.
_CREDENTIAL_BYTES, _SHARES_NEEDED, _SHARES = 702, 9, 255

Workload = Iterator[tuple[str, Callable[[], object]]]


class Measurement(NamedTuple):
    algorithm: str
    operation: str
    iterations: int
    mean_us: float
    sd_us: float


@contextmanager
def pinned_core() -> Iterator[int | None]:
    """Keeps this thread on one core, where the system allows it."""
    if not hasattr(os, "sched_setaffinity"):
        yield None
        return
    allowed = os.sched_getaffinity(0)
    core = max(allowed)  # core 0 tends to take the interrupts
    os.sched_setaffinity(0, {core})
    try:
        yield core
    finally:
        os.sched_setaffinity(0, allowed)


def measure(algorithm: str, iterations: int, budget_s: float) -> Iterator[Measurement]:
    """Each operation, `iterations` times or until it has used `budget_s` of CPU time."""
    clock_ns = min(_time_ns(lambda: None) for _ in range(200))
    for operation, work in _workload(algorithm, Random(algorithm)):
        _repeat(work, 1, int(iterations * _WARM_UP_SHARE), budget_s * _WARM_UP_SHARE)
        times_ns = sorted(_repeat(work, min(_LEAST_ITERATIONS, iterations), iterations, budget_s))
        # The slowest hundredth is mostly interrupts and cold caches after other work has run.
        kept_ns = times_ns[: len(times_ns) - len(times_ns) // 100]
        kept_us = [max(elapsed - clock_ns, 1) / 1000 for elapsed in kept_ns]
        sd_us = statistics.stdev(kept_us) if len(kept_us) > 1 else 0
        yield Measurement(algorithm, operation, len(times_ns), statistics.fmean(kept_us), sd_us)


def _time_ns(work: Callable[[], object]) -> int:
    start = time.thread_time_ns()
    work()
    return time.thread_time_ns() - start


def _repeat(work: Callable[[], object], least: int, most: int, budget_s: float) -> list[int]:
    times_ns: list[int] = []
    left_ns = budget_s * 1e9
    while len(times_ns) < least or (len(times_ns) < most and left_ns > 0):
        times_ns.append(_time_ns(work))
        left_ns -= times_ns[-1]
    return times_ns


def _workload(algorithm: str, rng: Random) -> Workload:
    if "sign" in OPERATIONS[algorithm]:
        return _signature_work(crypto.signature(algorithm), rng)
    if "encapsulate" in OPERATIONS[algorithm]:
        return _kem_work(crypto.kem(algorithm), rng)
    return _building_block_work(algorithm, rng)


def _signature_work(scheme: crypto.Signature, rng: Random) -> Workload:
    yield "keygen", lambda: scheme.keygen(rng)
    keys = scheme.keygen(rng)
    # Signing time depends on the message, and verification is timed on what signing made.
    messages = cycle([rng.randbytes(MESSAGE_BYTES) for _ in range(1000)])
    signed: list[tuple[bytes, bytes]] = []

    def sign() -> None:
        message = next(messages)
        signature = scheme.sign(keys, message, rng)
        if len(signed) < _SAMPLE_MESSAGES:
            signed.append((message, signature))

    yield "sign", sign
    samples = cycle(signed)
    yield "verify", lambda: scheme.verify(keys.public, *next(samples))


def _kem_work(scheme: crypto.Kem, rng: Random) -> Workload:
    keys = scheme.keygen(rng)
    ciphertext, _ = scheme.encapsulate(keys.public, rng)
    yield "keygen", lambda: scheme.keygen(rng)
    yield "encapsulate", lambda: scheme.encapsulate(keys.public, rng)
    yield "decapsulate", lambda: scheme.decapsulate(keys, ciphertext)


def _building_block_work(algorithm: str, rng: Random) -> Workload:
    message, key = rng.randbytes(MESSAGE_BYTES), rng.randbytes(symmetric.KEY_BYTES)
    match algorithm:
        case "Okamoto":
            pq_public = rng.randbytes(crypto.signature("ML-DSA-44").public_key_bytes)
            keys = commitment.commit(pq_public, rng)
            opening = commitment.prove_opening(keys, message, rng)
            yield "keygen", lambda: commitment.commit(pq_public, rng)
            yield "prove", lambda: commitment.prove_opening(keys, message, rng)
            yield "verify", lambda: commitment.verify_opening(keys.public, message, opening)
        case "AES-256-GCM":
            sealed = symmetric.seal(key, message, b"", rng)
            yield "seal", lambda: symmetric.seal(key, message, b"", rng)
            yield "open", lambda: symmetric.unseal(key, sealed, b"")
        case "HKDF-SHA-256":
            exchange = crypto.kem("ML-KEM-512")
            transcript = rng.randbytes(exchange.public_key_bytes + exchange.ciphertext_bytes)
            yield "derive", lambda: symmetric.derive_key(key, transcript)
        case "SHA-256":
            yield "hash", lambda: hashes.sha256(key)
        case "HMAC-SHA-256":
            yield "tag", lambda: hashes.hmac_sha256(key, message)
        case "Reed-Solomon":
            credential = rng.randbytes(_CREDENTIAL_BYTES)
            shares = list(enumerate(erasure.encode(credential, _SHARES_NEEDED, _SHARES)))
            heard = cycle([dict(rng.sample(shares, _SHARES_NEEDED)) for _ in range(1000)])
            yield "encode", lambda: erasure.encode(credential, _SHARES_NEEDED, _SHARES)
            yield "decode", lambda: erasure.decode(next(heard), _SHARES_NEEDED, _SHARES)
        case _:
            proofs = crypto.proof_system(algorithm)
            proof = proofs.prove(rng.getrandbits(32), message, rng)
            yield "prove", lambda: proofs.prove(rng.getrandbits(32), message, rng)
            yield "verify", lambda: proofs.verify(proof, message)


def measured_profile(name: str, measurements: Iterable[Measurement], method: str) -> DeviceProfile:
    costs: dict[str, dict[str, Timing]] = {}
    for algorithm, operation, _, mean_us, sd_us in measurements:
        timing = Timing(mean_us=float(f"{mean_us:.4g}"), sd_us=float(f"{sd_us:.2g}"))
        costs.setdefault(algorithm, {})[operation] = timing
    libraries = ", ".join(f"{library} {version}" for library, version in crypto.versions().items())
    return DeviceProfile(
        format=FORMAT_VERSION,
        name=name,
        description=f"{_processor_name()}, {platform.machine()}",
        source=f"pqv2x bench on {date.today()}: {method}. With {libraries}.",
        caveats=(
            "Thread CPU time, without the slowest 1% of calls. It includes the call from Python.",
            f"The load average was {os.getloadavg()[1]:.1f} on {os.cpu_count()} cores. Other work "
            "slows even CPU time, through shared caches and clocks.",
        ),
        costs=costs,
    )


def _processor_name() -> str:
    details = Path("/proc/cpuinfo")
    for line in details.read_text().splitlines() if details.exists() else ():
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return platform.processor() or "An unnamed processor"
