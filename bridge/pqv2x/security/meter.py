"""Cryptography that keeps account: each call is made, timed, and noted as work to charge."""

from dataclasses import dataclass
from random import Random

from pqv2x import crypto
from pqv2x._native import Operation, Stopwatch
from pqv2x.crypto import KeyPair

Work = list[Operation]


@dataclass(frozen=True, slots=True)
class Key:
    """A key pair that knows whether a quantum attacker can recover it."""

    pair: KeyPair
    quantum_safe: bool

    @property
    def public(self) -> bytes:
        return self.pair.public


class Meter:
    """`run(algorithm, operation, function, *args)` calls `function`, and notes it under the name
    that device profiles give its cost. `take()` gives the operations since it was last called.
    """

    def __init__(self, modelled: bool = False) -> None:
        self.modelled = modelled
        self.stopwatch = Stopwatch(timed=not modelled)
        self.run, self.take = self.stopwatch.run, self.stopwatch.take

    def signature(self, name: str) -> "Signature":
        return Signature(self, name)

    def kem(self, name: str) -> "Kem":
        return Kem(self, name)


class Signature:
    def __init__(self, meter: Meter, name: str) -> None:
        self._run = meter.run
        self._real = crypto.signature(name, modelled=meter.modelled)
        self.name = self._real.name
        self.public_key_bytes = self._real.public_key_bytes
        self.signature_bytes = self._real.signature_bytes
        self.quantum_safe = self._real.quantum_safe

    def keygen(self, rng: Random) -> Key:
        return Key(self._run(self.name, "keygen", self._real.keygen, rng), self.quantum_safe)

    def sign(self, key: Key, message: bytes, rng: Random) -> bytes:
        return self._run(self.name, "sign", self._real.sign, key.pair, message, rng)

    def verify(self, public: bytes, message: bytes, signature: bytes) -> bool:
        return self._run(self.name, "verify", self._real.verify, public, message, signature)


class Kem:
    def __init__(self, meter: Meter, name: str) -> None:
        self._run = meter.run
        self._real = crypto.kem(name, modelled=meter.modelled)
        self.name = self._real.name
        self.public_key_bytes = self._real.public_key_bytes
        self.ciphertext_bytes = self._real.ciphertext_bytes

    def keygen(self, rng: Random) -> KeyPair:
        return self._run(self.name, "keygen", self._real.keygen, rng)

    def encapsulate(self, public: bytes, rng: Random) -> tuple[bytes, bytes]:
        return self._run(self.name, "encapsulate", self._real.encapsulate, public, rng)

    def decapsulate(self, keys: KeyPair, ciphertext: bytes) -> bytes:
        return self._run(self.name, "decapsulate", self._real.decapsulate, keys, ciphertext)
