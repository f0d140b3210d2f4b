"""An authority that signs with each algorithm that a run's CAs use, under keys of its own."""

from collections.abc import Iterable
from dataclasses import dataclass
from random import Random
from typing import Self

from pqv2x.crypto import Key, Meter

_LENGTH_BYTES = 4


@dataclass(frozen=True)
class Signer:
    """Receivers have its public keys on trust."""

    meter: Meter
    keys: list[Key]

    @classmethod
    def like(cls, keys: Iterable[Key], meter: Meter, rng: Random) -> Self:
        """With a new key for each algorithm among `keys`."""
        names = dict.fromkeys(key.algorithm for key in keys if key.algorithm)
        return cls(meter, [meter.measure(meter.signature(name).keygen, rng)[0] for name in names])

    def sign(self, message: bytes, rng: Random) -> bytes:
        """Each signature, after its length. It signs off the air, so no station is charged."""
        signed = b""
        for key in self.keys:
            sign = self.meter.signature(key.algorithm).sign
            signature, _ = self.meter.measure(sign, key, message, rng)
            signed += len(signature).to_bytes(_LENGTH_BYTES) + signature
        return signed

    def verify(self, message: bytes, signatures: bytes, pqc: bool) -> bool:
        """A PQC receiver needs all to be true, and a legacy one the classical ones."""
        checks = []
        for key in self.keys:
            end = _LENGTH_BYTES + int.from_bytes(signatures[:_LENGTH_BYTES])
            if end > len(signatures):
                return False
            if pqc or not key.quantum_safe:
                checks.append((key, signatures[_LENGTH_BYTES:end]))
            signatures = signatures[end:]
        if signatures or not checks:
            return False
        return all(
            self.meter.signature(key.algorithm).verify(key.public, message, signature)
            for key, signature in checks
        )
