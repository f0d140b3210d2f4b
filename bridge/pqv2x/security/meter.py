"""Cryptography that keeps account: each call is made, timed, and noted as work to charge."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from time import perf_counter_ns
from typing import ParamSpec, TypeVar

from msgspec import Struct

from pqv2x import crypto
from pqv2x.crypto import KeyPair

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class Operation(Struct):
    algorithm: str
    name: str
    host_ns: int | None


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
    def __init__(self, modelled: bool = False) -> None:
        self.modelled = modelled
        self._work: Work = []

    def run(
        self,
        algorithm: str,
        operation: str,
        function: Callable[_Arguments, _Result],
        *args: _Arguments.args,
        **kwargs: _Arguments.kwargs,
    ) -> _Result:
        """Call `function`, and note it under the name that device profiles give its cost."""
        start_ns = perf_counter_ns()
        try:
            return function(*args, **kwargs)
        finally:
            host_ns = None if self.modelled else perf_counter_ns() - start_ns
            self._work.append(Operation(algorithm, operation, host_ns))

    def take(self) -> Work:
        """The operations since the last call."""
        work, self._work = self._work, []
        return work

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
