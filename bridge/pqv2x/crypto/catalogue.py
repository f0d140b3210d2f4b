"""Every algorithm's name and sizes, known without loading any cryptographic library."""

import importlib
import re
import sys
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Any, Literal, get_args

from pqv2x.errors import InputError, unknown_choice
from pqv2x.plugins import Registry

Kind = Literal["signature", "kem"]
Stage = Literal["standard", "selected", "candidate", "set aside"]

ECDSA = "ECDSA-P256"
ECDH = "ECDH-P256"

OPERATIONS_OF_KIND = {
    "signature": ("keygen", "sign", "verify"),
    "kem": ("keygen", "encapsulate", "decapsulate"),
}
_BUILT_IN = "pqv2x.crypto.built_in"
_MAX_BYTES = 2**26
_HOUR_US = 3.6e9

# Gonçalves and Leithardt say Kyber and Dilithium-44 for what they ran as ML-KEM and ML-DSA-44. So
# every plain "Kyber" is ML-KEM here, and liboqs' round 3 Kyber512 goes by Kyber512-r3.
_RESPELLINGS = (
    (r"^crystals", ""),
    (r"(secp256r1|prime256v1|nistp256)", "p256"),
    (r"kyber(512|768|1024)$", r"mlkem\1"),
    (r"^dilithium(44|65|87)$", r"mldsa\1"),
    (r"^fndsa", "falcon"),
    (r"^uov", "ov"),
    (r"^sphincs(?:plus)?(.*?)(?:simple)?$", r"sphincs\1"),
    (r"^(?:ecdsa)?brainpool(?:p?256(?:r1)?)?$", "ecdsabrainpoolp256"),
    (r"^(ecdh|ecdsa)$", r"\1p256"),
    (r"^ecdh(x25519|p256(?=mlkem))", r"\1"),
    (r"^(mlkem\d+)(x25519|p256)$", r"\2\1"),
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Algorithm:
    name: str
    kind: Kind
    level: int | None
    """The NIST security category that its authors claim; none if it is classical."""
    public_key_bytes: int
    output_bytes: int
    """The longest signature, or the ciphertext."""
    implementation: Callable[["Algorithm"], Any] | None = None
    """A subclass of `Signature` or `Kem`. Without one it is modelled, and results say so."""
    times_us: Mapping[str, float] = field(default_factory=dict)
    """By operation, on a processor like the `default` profile's. A profile's own times win."""
    source: str = ""
    """Where its sizes and times come from."""
    varies_in_length: bool = False
    family: str = ""
    stage: Stage = "candidate"
    """How far it has come towards a standard. One that is set aside is broken or superseded."""
    status: str = "from a plugin"
    status_date: str = ""
    status_source: str = ""
    caution: str = ""
    """Why not to rely on it, as a clause. Every run that uses it says so."""
    library: str = ""
    paper_name: str = ""
    """Its name in Table II of the ZKS-PQC paper, if it is there."""

    def __post_init__(self) -> None:
        if self.kind not in OPERATIONS_OF_KIND:
            raise InputError(f"{self.name}: kind must be 'signature' or 'kem', not {self.kind!r}.")
        if self.stage not in get_args(Stage):
            raise unknown_choice(f"{self.name} stage", str(self.stage), get_args(Stage))
        for size in (self.public_key_bytes, self.output_bytes):
            if not (isinstance(size, int) and 0 < size <= _MAX_BYTES):
                raise InputError(f"{self.name}: {size!r} is no size from 1 to {_MAX_BYTES:,} B.")
        for operation, time_us in self.times_us.items():
            if operation not in OPERATIONS_OF_KIND[self.kind]:
                raise unknown_choice(
                    f"{self.name} operation", operation, OPERATIONS_OF_KIND[self.kind]
                )
            if not 0 < time_us <= _HOUR_US:
                raise InputError(f"{self.name}: {time_us!r} µs is no time for {operation}.")
        if not (self.implementation or self.source):
            raise InputError(f"{self.name} is modelled, so it needs the `source` of its figures.")

    @property
    def is_standard(self) -> bool:
        """Whether it is standardised, or selected to be."""
        return self.stage in ("standard", "selected")

    @property
    def parts(self) -> tuple[str, ...]:
        """A hybrid's classical and post-quantum halves."""
        if self.family != "hybrid":
            return ()
        return tuple(find(part, "kem").name for part in self.name.split("+"))


ALGORITHMS = Registry[Algorithm]("algorithm", "algorithm", {})
_by_folded_name: dict[str, Algorithm] = {}


def register_algorithm(algorithm: Algorithm) -> Algorithm:
    """Makes its name a value of `security.signature` or `security.kem`, and a profile's key."""
    module = sys._getframe(1).f_globals["__name__"]
    importlib.import_module(_BUILT_IN)
    if earlier := _by_folded_name.get(fold(algorithm.name)):
        if ALGORITHMS.loaded[earlier.name].module == _BUILT_IN:
            raise InputError(f"{earlier.name!r} is a built-in algorithm. Give yours another name.")
        del ALGORITHMS.loaded[earlier.name]
    ALGORITHMS.add(algorithm.name, algorithm, module)
    _by_folded_name[fold(algorithm.name)] = algorithm
    return algorithm


def algorithms() -> tuple[Algorithm, ...]:
    importlib.import_module(_BUILT_IN)
    return tuple(ALGORITHMS.loaded[name].code for name in ALGORITHMS.names())


def signatures_in_the_running() -> list[Algorithm]:
    """The post-quantum signatures that a new profile could choose."""
    signatures = (each for each in algorithms() if each.kind == "signature" and each.level)
    return [each for each in signatures if each.stage != "set aside" and not each.caution]


@lru_cache(1024)
def fold(name: str) -> str:
    """One form for all spellings of a name, to compare them by."""
    folded = re.sub(r"[\s_+/\-\u2010-\u2015\u2212]", "", unicodedata.normalize("NFKC", name))
    folded = folded.casefold()
    for pattern, replacement in _RESPELLINGS:
        folded = re.sub(pattern, replacement, folded)
    return folded


def unknown_name(what: str, name: str, choices: Iterable[str]) -> InputError:
    """Nearness is judged on every spelling, so that `kyber513` suggests ML-KEM-512."""
    name = name[:100]
    given = fold(name)

    def nearness(choice: str) -> tuple[float, int]:
        folded = fold(choice)
        in_first_paper = folded.replace("mlkem", "kyber").replace("mldsa", "dilithium")
        return max(_similarity(given, spelling) for spelling in (folded, in_first_paper))

    nearest = max(choices, key=nearness)
    return InputError(f"Unknown {what} {name!r}. The nearest valid choice is {nearest!r}.")


def _similarity(given: str, spelling: str) -> tuple[float, int]:
    """The share of the longer text that matches, then the length of the common beginning."""
    blocks = SequenceMatcher(None, given, spelling).get_matching_blocks()
    matching = sum(block.size for block in blocks)
    at_start = blocks[0].size if blocks[0].a == blocks[0].b == 0 else 0
    return matching / max(len(given), len(spelling)), at_start


def named(name: str) -> Algorithm | None:
    if (folded := fold(name)) not in _by_folded_name:
        algorithms()  # loads ours, and the installed plugins'
    return _by_folded_name.get(folded)


def find(name: str, kind: Kind) -> Algorithm:
    """The algorithm that `name` spells, or an InputError with the nearest choice."""
    on_p256 = ECDSA if kind == "signature" else ECDH
    found = named(on_p256 if fold(name) == "p256" else name)
    if found and found.kind == kind:
        return found
    what = "signature algorithm" if kind == "signature" else "key exchange"
    raise unknown_name(what, name, (each.name for each in algorithms() if each.kind == kind))
