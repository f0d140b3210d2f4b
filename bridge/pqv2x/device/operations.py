"""The algorithms and operations that a profile can price, and their spellings."""

from collections.abc import Iterator, Mapping

from pqv2x.crypto.catalogue import OPERATIONS_OF_KIND, algorithms, fold, named, unknown_name
from pqv2x.errors import unknown_choice

_BUILDING_BLOCKS: dict[str, tuple[str, ...]] = {
    "Bulletproofs": ("prove", "verify"),
    "Okamoto": ("keygen", "prove", "verify"),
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
_SHORT_FORMS = {
    "keypair": "keygen",
    "encap": "encapsulate",
    "encaps": "encapsulate",
    "decap": "decapsulate",
    "decaps": "decapsulate",
}

_BLOCKS_BY_FOLDED_NAME = {fold(name): name for name in _BUILDING_BLOCKS}


class _Operations(Mapping[str, tuple[str, ...]]):
    """Each algorithm's operations, read from the registry so that plugins' appear too."""

    def __getitem__(self, name: str) -> tuple[str, ...]:
        entry = named(name) if name not in _BUILDING_BLOCKS else None
        return OPERATIONS_OF_KIND[entry.kind] if entry else _BUILDING_BLOCKS[name]

    def __iter__(self) -> Iterator[str]:
        return iter([*(entry.name for entry in algorithms()), *_BUILDING_BLOCKS])

    def __len__(self) -> int:
        return len(algorithms()) + len(_BUILDING_BLOCKS)


OPERATIONS = _Operations()


def family(algorithm: str) -> str:
    entry = named(algorithm) if algorithm not in _BUILDING_BLOCKS else None
    own = (entry and entry.family) or algorithm
    return _SAME_ARITHMETIC.get(own, own)


def algorithm_name(spelling: str) -> str:
    if name := _BLOCKS_BY_FOLDED_NAME.get(fold(spelling)):
        return name
    if entry := named(spelling):
        return entry.name
    raise unknown_name("algorithm", spelling, OPERATIONS)


def operation_name(algorithm: str, spelling: str) -> str:
    name = spelling.strip().casefold()
    name = _SHORT_FORMS.get(name, name)
    if name not in OPERATIONS[algorithm]:
        raise unknown_choice(f"{algorithm} operation", spelling, OPERATIONS[algorithm])
    return name
