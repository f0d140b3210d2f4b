"""Every algorithm's name and sizes, known without loading any cryptographic library.

The tests hold each row of algorithms.csv against real keys and signatures.
"""

import csv
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path
from typing import Literal

from pqv2x.errors import InputError

Kind = Literal["signature", "kem"]

ECDSA = "ECDSA-P256"
ECDH = "ECDH-P256"

_STATUS = {
    "P-256": "deployed; classical",
    "X25519": "RFC 7748; classical",
    "ML-DSA": "FIPS 204",
    "ML-KEM": "FIPS 203",
    "Dilithium": "superseded by ML-DSA",
    "Kyber": "superseded by ML-KEM",
    "Falcon": "selected, as FN-DSA",
    "SPHINCS+": "basis of FIPS 205",
    "HQC": "selected",
    "CROSS": "round 2 candidate",
    "FAEST": "round 2 candidate",
    "MAYO": "round 2 candidate",
    "UOV": "round 2 candidate",
    "hybrid": "our combination",
}

# The first paper says Kyber and Dilithium-44 for what it ran as ML-KEM and ML-DSA-44. So every
# plain "Kyber" is ML-KEM here, and liboqs' round 3 Kyber512 goes by Kyber512-r3.
_RESPELLINGS = (
    (r"^crystals", ""),
    (r"(secp256r1|prime256v1|nistp256)", "p256"),
    (r"kyber(512|768|1024)$", r"mlkem\1"),
    (r"^dilithium(44|65|87)$", r"mldsa\1"),
    (r"^fndsa", "falcon"),
    (r"^uov", "ov"),
    (r"^sphincs(?:plus)?(.*?)(?:simple)?$", r"sphincs\1"),
    (r"^(ecdh|ecdsa)$", r"\1p256"),
    (r"^ecdh(x25519|p256(?=mlkem))", r"\1"),
    (r"^(mlkem\d+)(x25519|p256)$", r"\2\1"),
)


@dataclass(frozen=True)
class Algorithm:
    name: str
    kind: str
    family: str
    level: int | None
    """The NIST security category that its authors claim; none if it is classical."""
    public_key_bytes: int
    output_bytes: int
    """The longest signature, or the ciphertext."""
    paper_name: str
    """Its name in Table II of the ZKS-PQC paper, if it is there."""

    @property
    def status(self) -> str:
        return _STATUS[self.family]

    @property
    def varies_in_length(self) -> bool:
        return self.name in ("Falcon-512", "Falcon-1024")

    @property
    def library(self) -> str:
        if self.family == "hybrid":
            return "cryptography+liboqs"
        if self.level is None:
            return "aws-lc" if self.name == ECDSA else "cryptography"
        return "faest" if self.family == "FAEST" else "liboqs"

    @property
    def parts(self) -> tuple[str, ...]:
        """A hybrid's classical and post-quantum halves."""
        if self.family != "hybrid":
            return ()
        return tuple(find(part, "kem").name for part in self.name.split("+"))


@cache
def algorithms() -> tuple[Algorithm, ...]:
    lines = Path(__file__).with_name("algorithms.csv").read_text("ascii").splitlines()
    return tuple(
        Algorithm(name, kind, family, int(level) if level else None, int(key), int(output), paper)
        for name, kind, family, level, key, output, paper in csv.reader(lines[1:])
    )


def fold(name: str) -> str:
    """What all the spellings of a name have in common."""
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


@cache
def find(name: str, kind: Kind) -> Algorithm:
    """The algorithm that `name` spells, or an InputError with the nearest choice."""
    of_kind = _by_folded_name(kind)
    if found := of_kind.get(fold(name)):
        return found
    what = "signature algorithm" if kind == "signature" else "key exchange"
    raise unknown_name(what, name, (algorithm.name for algorithm in of_kind.values()))


@cache
def _by_folded_name(kind: Kind) -> dict[str, Algorithm]:
    of_kind = [entry for entry in algorithms() if entry.kind == kind]
    on_p256 = next(entry for entry in of_kind if entry.family == "P-256")
    return {fold(entry.name): entry for entry in of_kind} | {"p256": on_p256}
