"""Times every operation on this machine."""

import math
import os
import platform
import statistics
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from random import Random
from typing import NamedTuple

from pqv2x import crypto
from pqv2x.crypto import commitment, ecqv, erasure, hashes, symmetric
from pqv2x.crypto.liboqs import LiboqsKem, LiboqsSignature
from pqv2x.device.operations import operations
from pqv2x.device.profile import FORMAT_VERSION, DeviceProfile, Timing

PASSES = 5
_LEAST_ITERATIONS = 3
_EMPTY_CALLS = 200
MESSAGE_BYTES = 150
_SAMPLES = 64
# The stored profiles timed this code. The smaller ones in use are charged the same.
_CREDENTIAL_BYTES, _SHARES_NEEDED, _SHARES = 702, 9, 255
_BULK_BYTES = 2**16
_BLOCK_BYTES, _PADDING_BYTES = 64, 9  # FIPS 180-4, 5.1.1

Call = Callable[[int], object]
"""Takes the call's number. With the same random state, it repeats the same work."""


def _nothing(_: int) -> None:
    pass


class Trial(NamedTuple):
    operation: str
    call: Call
    empty_call: Call = _nothing
    """A call into the library that does no work. Its time is subtracted."""
    share: float = 1
    """The part of `call` that one operation is."""


class Measurement(NamedTuple):
    algorithm: str
    operation: str
    iterations: int
    mean_us: float
    sd_us: float


@contextmanager
def pinned_core() -> Iterator[int]:
    """Keeps this thread on one core."""
    allowed = os.sched_getaffinity(0)
    core = max(allowed)  # core 0 tends to take the interrupts
    os.sched_setaffinity(0, {core})
    try:
        yield core
    finally:
        os.sched_setaffinity(0, allowed)


def measure(algorithm: str, iterations: int, budget_s: float) -> Iterator[Measurement]:
    """Each operation, `iterations` times or until it has used `budget_s` of CPU time.

    Interrupts, cold caches and other work only ever add time. So the same calls are made in
    several passes, and each counts at its quickest. The spread that is left is the algorithm's.
    """
    rng = Random(algorithm)
    for operation, call, empty_call, share in _trials(algorithm, rng):
        state = rng.getstate()
        times_ns = _first_pass(call, iterations, budget_s / PASSES)
        # An operation that overran its whole budget is too long for such noise to matter much.
        for _ in range(min(PASSES - 1, int(budget_s * 1e9 / max(sum(times_ns), 1)))):
            rng.setstate(state)
            times_ns = [min(least, _time_ns(call, n)) for n, least in enumerate(times_ns)]
        overhead_ns = min(_time_ns(empty_call, 0) for _ in range(_EMPTY_CALLS))
        times_us = [share * max(elapsed - overhead_ns, 1) / 1000 for elapsed in times_ns]
        sd_us = statistics.stdev(times_us) if len(times_us) > 1 else 0
        yield Measurement(algorithm, operation, len(times_us), statistics.fmean(times_us), sd_us)


def quickest(measurements: Iterable[Measurement]) -> list[Measurement]:
    """Each operation once, from the round in which the machine was quietest."""
    best: dict[tuple[str, str], Measurement] = {}
    for entry in measurements:
        key = entry.algorithm, entry.operation
        best[key] = min(best.get(key, entry), entry, key=lambda each: each.mean_us)
    return list(best.values())


def _time_ns(call: Call, number: int) -> int:
    start = time.thread_time_ns()
    call(number)
    return time.thread_time_ns() - start


def _first_pass(call: Call, most: int, budget_s: float) -> list[int]:
    times_ns: list[int] = []
    left_ns = budget_s * 1e9
    while len(times_ns) < most and (len(times_ns) < _LEAST_ITERATIONS or left_ns > 0):
        times_ns.append(_time_ns(call, len(times_ns)))
        left_ns -= times_ns[-1]
    return times_ns


def measured_profile(name: str, measurements: Iterable[Measurement], method: str) -> DeviceProfile:
    costs: dict[str, dict[str, Timing]] = {}
    for algorithm, operation, _, mean_us, sd_us in measurements:
        timing = Timing(mean_us=float(f"{mean_us:.4g}"), sd_us=float(f"{sd_us:.2g}"))
        costs.setdefault(algorithm, {})[operation] = timing
    libraries = ", ".join(f"{library} {version}" for library, version in crypto.versions().items())
    return DeviceProfile(
        format=FORMAT_VERSION,
        name=name,
        description=f"{processor_name()}, {platform.machine()}",
        source=f"pqv2x bench on {date.today()}: {method}. With {libraries}.",
        caveats=(
            f"Thread CPU time. Each call was repeated in up to {PASSES} passes and counts at its "
            "quickest, less the time of an empty call into the library.",
            "SHA-256, HMAC and HKDF are their blocks' share of a long input. Other operations keep "
            "the microseconds that Python takes to prepare buffers, keys and random seeds.",
            f"The load average was {os.getloadavg()[1]:.1f} on {os.cpu_count()} cores. Other work "
            "slows even CPU time, through shared caches and clocks.",
        ),
        costs=costs,
    )


def processor_name() -> str:
    for line in Path("/proc/cpuinfo").read_text().splitlines():
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return platform.processor() or "An unnamed processor"


def _trials(algorithm: str, rng: Random) -> Iterator[Trial]:
    if "sign" in operations(algorithm):
        return _signature_work(crypto.signature(algorithm), rng)
    if "encapsulate" in operations(algorithm):
        return _kem_work(crypto.kem(algorithm), rng)
    return _building_block_work(algorithm, rng)


def _empty_call(scheme: object) -> Call:
    if not isinstance(scheme, LiboqsSignature | LiboqsKem):
        return _nothing
    falcon = crypto.signature("Falcon-512")
    public = bytes(falcon.public_key_bytes)
    return lambda _: falcon.verify(public, b"", b"\0")  # liboqs refuses it at the first byte


def _signature_work(scheme: crypto.Signature, rng: Random) -> Iterator[Trial]:
    empty = _empty_call(scheme)
    yield Trial("keygen", lambda _: scheme.keygen(rng), empty)
    keys = scheme.keygen(rng)
    # Signing time depends on the message, and verification is timed on what signing made.
    messages = [rng.randbytes(MESSAGE_BYTES) for _ in range(1000)]
    signatures: dict[int, bytes] = {}

    def sign(number: int) -> None:
        signature = scheme.sign(keys, messages[number % len(messages)], rng)
        if number < _SAMPLES:
            signatures[number] = signature

    yield Trial("sign", sign, empty)
    signed = [(messages[number], signature) for number, signature in signatures.items()]
    yield Trial("verify", lambda n: scheme.verify(keys.public, *signed[n % len(signed)]), empty)


def _kem_work(scheme: crypto.Kem, rng: Random) -> Iterator[Trial]:
    keys, empty = scheme.keygen(rng), _empty_call(scheme)
    ciphertext, _ = scheme.encapsulate(keys.public, rng)
    yield Trial("keygen", lambda _: scheme.keygen(rng), empty)
    yield Trial("encapsulate", lambda _: scheme.encapsulate(keys.public, rng), empty)
    yield Trial("decapsulate", lambda _: scheme.decapsulate(keys, ciphertext), empty)


def _building_block_work(algorithm: str, rng: Random) -> Iterator[Trial]:
    message, key = rng.randbytes(MESSAGE_BYTES), rng.randbytes(symmetric.KEY_BYTES)
    match algorithm:
        case "Okamoto":
            pq_public = rng.randbytes(crypto.signature("ML-DSA-44").public_key_bytes)
            keys = commitment.commit(pq_public, rng)
            proof = commitment.prove_opening(keys, message, rng)
            yield Trial("keygen", lambda _: commitment.commit(pq_public, rng))
            yield Trial("prove", lambda _: commitment.prove_opening(keys, message, rng))
            yield Trial("verify", lambda _: commitment.verify_opening(keys.public, message, proof))
        case ecqv.NAME:
            ca, holder = (crypto.signature(crypto.ECDSA).keygen(rng).public for _ in range(2))
            yield Trial("reconstruct", lambda _: ecqv.Ecqv().reconstruct(key, b"\2" + holder, ca))
        case "AES-256-GCM":
            sealed = symmetric.seal(key, message, b"", rng)
            yield Trial("seal", lambda _: symmetric.seal(key, message, b"", rng))
            yield Trial("open", lambda _: symmetric.unseal(key, sealed, b""))
        case "HKDF-SHA-256":
            exchange = crypto.kem("ML-KEM-512")
            transcript_bytes = exchange.public_key_bytes + exchange.ciphertext_bytes
            yield _hashing("derive", _hmac_blocks(len(key)) + _hmac_blocks(transcript_bytes + 1))
        case "SHA-256":
            yield _hashing("hash", 1)
        case "HMAC-SHA-256":
            yield _hashing("tag", _hmac_blocks(MESSAGE_BYTES))
        case "Reed-Solomon":
            credential = rng.randbytes(_CREDENTIAL_BYTES)
            shares = list(enumerate(erasure.encode(credential, _SHARES_NEEDED, _SHARES)))
            heard = [dict(rng.sample(shares, _SHARES_NEEDED)) for _ in range(1000)]
            code = _SHARES_NEEDED, _SHARES
            yield Trial("encode", lambda _: erasure.encode(credential, *code))
            yield Trial("decode", lambda n: erasure.decode(heard[n % len(heard)], *code))
        case _:
            proofs = crypto.proof_system(algorithm)
            proof = proofs.prove(rng.getrandbits(32), message, rng)
            yield Trial("prove", lambda _: proofs.prove(rng.getrandbits(32), message, rng))
            yield Trial("verify", lambda _: proofs.verify(proof, message))


def _hashing(operation: str, blocks: int) -> Trial:
    """Times `blocks` as a share of one long hash, as a call from Python outlasts a block."""
    bulk, share = bytes(_BULK_BYTES), blocks * _BLOCK_BYTES / _BULK_BYTES
    return Trial(operation, lambda _: hashes.sha256(bulk), lambda _: hashes.sha256(b""), share)


def _hmac_blocks(message_bytes: int) -> int:
    """RFC 2104: two blocks of key, the message, and the inner hash."""
    return 3 + math.ceil((message_bytes + _PADDING_BYTES) / _BLOCK_BYTES)
