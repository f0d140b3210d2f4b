"""From a name to the code that runs it."""

from functools import cache

from pqv2x.crypto.catalogue import ECDH, ECDSA, find, fold, unknown_name
from pqv2x.crypto.ecdsa import Ecdsa
from pqv2x.crypto.faest import Faest
from pqv2x.crypto.interfaces import Kem, ProofSystem, Signature
from pqv2x.crypto.liboqs import LiboqsKem, LiboqsSignature
from pqv2x.crypto.modelled import ModelledKem, ModelledProofs, ModelledSignature
from pqv2x.crypto.range_proofs import Bulletproofs


@cache
def signature(name: str, modelled: bool = False) -> Signature:
    algorithm = find(name, "signature")
    if modelled:
        return ModelledSignature(algorithm)
    if algorithm.name == ECDSA:
        return Ecdsa(algorithm)
    return Faest(algorithm) if algorithm.library == "faest" else LiboqsSignature(algorithm)


@cache
def kem(name: str, modelled: bool = False) -> Kem:
    algorithm = find(name, "kem")
    if modelled:
        return ModelledKem(algorithm)
    if algorithm.library == "liboqs":
        return LiboqsKem(algorithm)
    # These load OpenSSL, which most runs can do without.
    from pqv2x.crypto.curves import X25519, EcdhP256
    from pqv2x.crypto.hybrid import HybridKem

    if algorithm.parts:
        classical, post_quantum = algorithm.parts
        return HybridKem(algorithm, kem(classical), kem(post_quantum))
    return EcdhP256(algorithm) if algorithm.name == ECDH else X25519(algorithm)


@cache
def proof_system(name: str = Bulletproofs.name, modelled: bool = False) -> ProofSystem:
    if fold(name) != fold(Bulletproofs.name):
        raise unknown_name("proof system", name, [Bulletproofs.name])
    return ModelledProofs(Bulletproofs()) if modelled else Bulletproofs()
