"""From a name to the code that runs it, a first trial of that code, and its versions."""

import re
from functools import cache, lru_cache
from random import Random
from typing import Any, cast

from pqv2x import _native
from pqv2x.crypto import liboqs
from pqv2x.crypto.catalogue import Algorithm, find, fold, unknown_name
from pqv2x.crypto.interfaces import Kem, KeyPair, ProofSystem, Signature
from pqv2x.crypto.modelled import ModelledKem, ModelledProofs, ModelledSignature
from pqv2x.crypto.native import Bulletproofs
from pqv2x.errors import InputError
from pqv2x.plugins import FLAG, PluginValues, Returns, check_returns, options_of

_KEPT = 256  # a plugin's algorithms are new each time that its file is loaded
_CRATES = "aws-lc-sys|bulletproofs|curve25519-dalek|faest|reed-solomon-erasure|rfc6979|slh-dsa"
_BYTES = Returns("bytes", lambda value, *_: isinstance(value, bytes))
_RETURNS = {
    "keygen": Returns("a KeyPair", lambda value, *_: isinstance(value, KeyPair)),
    "sign": _BYTES,
    "verify": FLAG,
    "encapsulate": Returns(
        "a ciphertext and a secret, as bytes",
        lambda value, *_: isinstance(value, tuple) and [*map(type, value)] == [bytes, bytes],
    ),
    "decapsulate": _BYTES,
}


def signature(name: str, modelled: bool = False, values: PluginValues | None = None) -> Signature:
    return cast(Signature, _instance(find(name, "signature"), modelled, values))


def kem(name: str, modelled: bool = False, values: PluginValues | None = None) -> Kem:
    return cast(Kem, _instance(find(name, "kem"), modelled, values))


def _instance(algorithm: Algorithm, modelled: bool, values: PluginValues | None) -> Signature | Kem:
    options = options_of(algorithm.implementation, algorithm.name, values or {})
    return _built(algorithm, modelled, options)


@lru_cache(_KEPT)
def _built(algorithm: Algorithm, modelled: bool, options: Any) -> Signature | Kem:
    if modelled or algorithm.implementation is None:
        return (ModelledSignature if algorithm.kind == "signature" else ModelledKem)(algorithm)
    built: Signature | Kem = algorithm.implementation(algorithm)
    built.options = options
    check_returns(built, f"algorithm {algorithm.name}", _RETURNS)
    return built


@cache
def proof_system(name: str = Bulletproofs.name, modelled: bool = False) -> ProofSystem:
    if fold(name) != fold(Bulletproofs.name):
        raise unknown_name("proof system", name, [Bulletproofs.name])
    return ModelledProofs(Bulletproofs()) if modelled else Bulletproofs()


@lru_cache(_KEPT)
def self_test(algorithm: Signature | Kem) -> None:
    """Try a user's algorithm once, as a wrong size would otherwise look like a radio loss."""
    try:
        fault = _first_fault(algorithm)
    except Exception as error:
        fault = f"it raised {type(error).__name__}: {error}"
    if fault:
        raise InputError(f"The algorithm {algorithm.name} fails a first trial: {fault}.")


def _first_fault(algorithm: Signature | Kem) -> str:
    keys, rng = algorithm.keygen(Random(1)), Random(2)
    if (size := len(keys.public)) != algorithm.public_key_bytes:
        return f"its public key has {size} B, not the {algorithm.public_key_bytes} B declared"
    if algorithm.keygen(Random(1)).public != keys.public:
        return "its keys do not come from the `rng` that it is given, so no run would repeat"
    if isinstance(algorithm, Kem):
        ciphertext, secret = algorithm.encapsulate(keys.public, rng)
        if (size := len(ciphertext)) != algorithm.ciphertext_bytes:
            return f"its ciphertext has {size} B, not the {algorithm.ciphertext_bytes} B declared"
        agreed = algorithm.decapsulate(keys, ciphertext) == secret
        return "" if agreed else "the two sides get different secrets"
    signature, most = algorithm.sign(keys, b"one", rng), algorithm.signature_bytes
    if len(signature) > most or (len(signature) < most and not algorithm.varies_in_length):
        return f"its signature has {len(signature)} B, not the {most} B declared"
    if not algorithm.verify(keys.public, b"one", signature):
        return "it rejects its own signature"
    forged = algorithm.verify(keys.public, b"two", signature)
    return "it accepts a signature on another message" if forged else ""


def versions() -> dict[str, str]:
    """Each library's version, for manifests and measured profiles."""
    from importlib.metadata import version

    crates = re.findall(f'name = "({_CRATES})"\nversion = "(.*)"', _native.CARGO_LOCK)
    return {
        "liboqs": liboqs.version(),
        "liboqs-python": version("liboqs-python"),
        "cryptography": version("cryptography"),  # its wheel holds OpenSSL
    } | dict(crates)
