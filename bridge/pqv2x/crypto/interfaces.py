"""What every signature, key exchange and proof system offers.

Randomness comes from the caller's `rng`, so one seed gives one result. Such keys are predictable:
they are for simulation only.
"""

from abc import ABC, abstractmethod
from random import Random
from typing import Any, NamedTuple

from pqv2x.crypto.catalogue import Algorithm


class KeyPair(NamedTuple):
    public: bytes
    secret: bytes


def draw_seed(rng: Random) -> bytes:
    """Each operation draws once, so the real and modelled backends use a stream alike."""
    return rng.randbytes(32)


def require_length(what: str, given: bytes, expected_bytes: int) -> None:
    if len(given) != expected_bytes:
        raise ValueError(f"{what} has {len(given)} bytes, not {expected_bytes}")


class Signature(ABC):
    options: Any = None  # a plugin's own settings, set once it is made

    def __init__(self, algorithm: Algorithm) -> None:
        self.name = algorithm.name
        self.public_key_bytes = algorithm.public_key_bytes
        self.signature_bytes = algorithm.output_bytes
        self.varies_in_length = algorithm.varies_in_length
        self.quantum_safe = algorithm.level is not None

    @abstractmethod
    def keygen(self, rng: Random) -> KeyPair: ...

    @abstractmethod
    def sign(self, keys: KeyPair, message: bytes, rng: Random) -> bytes:
        """At most `signature_bytes` long, and exactly that unless `varies_in_length`."""

    @abstractmethod
    def verify(self, public: bytes, message: bytes, signature: bytes) -> bool:
        """Never raises on bad bytes."""


class Kem(ABC):
    options: Any = None  # a plugin's own settings, set once it is made

    def __init__(self, algorithm: Algorithm) -> None:
        self.name = algorithm.name
        self.public_key_bytes = algorithm.public_key_bytes
        self.ciphertext_bytes = algorithm.output_bytes
        self.quantum_safe = algorithm.level is not None

    @abstractmethod
    def keygen(self, rng: Random) -> KeyPair: ...

    @abstractmethod
    def encapsulate(self, public: bytes, rng: Random) -> tuple[bytes, bytes]:
        """The ciphertext and the shared secret. ValueError if the key is malformed."""

    @abstractmethod
    def decapsulate(self, keys: KeyPair, ciphertext: bytes) -> bytes:
        """The shared secret. An altered ciphertext gives another secret, or ValueError."""


class ProofSystem(ABC):
    """Shows that the prover knows a committed 32-bit value. A proof holds for one context."""

    name: str
    proof_bytes: int

    @abstractmethod
    def prove(self, value: int, context: bytes, rng: Random) -> bytes:
        """ValueError unless 0 <= value < 2**32."""

    @abstractmethod
    def verify(self, proof: bytes, context: bytes) -> bool:
        """Never raises on bad bytes."""
