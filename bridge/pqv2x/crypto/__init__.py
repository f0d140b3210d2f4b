"""Signatures, key exchanges and proofs, by name, as functions of bytes.

Looking an algorithm up and reading its sizes never loads liboqs: that waits for the first key.
"""

from pqv2x.crypto.catalogue import ECDSA, Algorithm, algorithms, register_algorithm
from pqv2x.crypto.interfaces import Kem, KeyPair, ProofSystem, Signature
from pqv2x.crypto.lookup import kem, proof_system, signature, versions
from pqv2x.crypto.meter import Key, Meter, MeteredKem, MeteredSignature, Operation, Work

__all__ = [
    "ECDSA",
    "Algorithm",
    "Kem",
    "Key",
    "KeyPair",
    "Meter",
    "MeteredKem",
    "MeteredSignature",
    "Operation",
    "ProofSystem",
    "Signature",
    "Work",
    "algorithms",
    "kem",
    "proof_system",
    "register_algorithm",
    "signature",
    "versions",
]
