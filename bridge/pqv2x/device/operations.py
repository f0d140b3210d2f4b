"""The algorithms and operations that a profile can price, and their spellings."""

from pqv2x.crypto.catalogue import OPERATIONS_OF_KIND, algorithms, fold, named, unknown_name
from pqv2x.errors import unknown_choice

_BUILDING_BLOCKS: dict[str, tuple[str, ...]] = {
    "Bulletproofs": ("prove", "verify"),
    "Okamoto": ("keygen", "prove", "verify"),
    "ECQV-P256": ("reconstruct",),
    "AES-256-GCM": ("seal", "open"),
    "HKDF-SHA-256": ("derive",),
    "SHA-256": ("hash",),
    "HMAC-SHA-256": ("tag",),
    "Reed-Solomon": ("encode", "decode"),
}
# Families that do the same arithmetic, and so speed up and slow down together.
_SAME_ARITHMETIC = {
    "Dilithium": "ML-DSA",
    "Kyber": "ML-KEM",
    "Okamoto": "Bulletproofs",
    "HKDF-SHA-256": "SHA-256",
    "HMAC-SHA-256": "SHA-256",
}
_OTHER_SPELLINGS = {
    "keypair": "keygen",
    "encap": "encapsulate",
    "encaps": "encapsulate",
    "decap": "decapsulate",
    "decaps": "decapsulate",
}

_BLOCKS_BY_FOLDED_NAME = {fold(name): name for name in _BUILDING_BLOCKS}


def algorithm_names() -> list[str]:
    """Everything that a profile can price, plugins' algorithms included."""
    return [*(entry.name for entry in algorithms()), *_BUILDING_BLOCKS]


def operations(algorithm: str) -> tuple[str, ...]:
    entry = named(algorithm) if algorithm not in _BUILDING_BLOCKS else None
    return OPERATIONS_OF_KIND[entry.kind] if entry else _BUILDING_BLOCKS[algorithm]


def family(algorithm: str) -> str:
    entry = named(algorithm) if algorithm not in _BUILDING_BLOCKS else None
    own = (entry and entry.family) or algorithm
    return _SAME_ARITHMETIC.get(own, own)


def algorithm_name(spelling: str) -> str:
    if name := _BLOCKS_BY_FOLDED_NAME.get(fold(spelling)):
        return name
    if entry := named(spelling):
        return entry.name
    raise unknown_name("algorithm", spelling, algorithm_names())


def operation_name(algorithm: str, spelling: str) -> str:
    name = spelling.strip().casefold()
    name = _OTHER_SPELLINGS.get(name, name)
    if name not in operations(algorithm):
        raise unknown_choice(f"{algorithm} operation", spelling, operations(algorithm))
    return name
