"""Metered cryptography: each call is made, timed, and noted as work to charge."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from random import Random
from time import perf_counter_ns
from typing import TypeVar, TypeVarTuple

from pqv2x._native import Operation as Operation
from pqv2x.crypto import lookup
from pqv2x.crypto.catalogue import Kind, find
from pqv2x.crypto.interfaces import KeyPair
from pqv2x.plugins import PluginValues

_Plain = TypeVarTuple("_Plain")
_Result = TypeVar("_Result")


Work = list[Operation]
# An operation that is not timed has nothing of its own, so one object serves every message.
_untimed = cache(Operation)


@dataclass(frozen=True, slots=True)
class Key:
    """A key pair that knows whether a quantum attacker can recover it."""

    pair: KeyPair
    quantum_safe: bool
    algorithm: str = ""  # the signature algorithm whose `keygen` made it, if one did

    @property
    def public(self) -> bytes:
        return self.pair.public


class Meter:
    def __init__(self, modelled: bool = False, plugin_values: PluginValues | None = None) -> None:
        self.modelled = modelled
        self.plugin_values = plugin_values or {}
        # The algorithms asked for that exist only as sizes and times, each with its source.
        self.paper_only: dict[str, str] = {}
        # Those asked for that have a `caution`, each with its reason, date and source.
        self.cautions: dict[str, str] = {}
        # The last operation that ran outside `measure`, and so was charged to nobody.
        self._unclaimed: deque[Operation] = deque(maxlen=1)
        # Where operations are noted just now.
        self.work: Work | deque[Operation] = self._unclaimed

    @property
    def unclaimed(self) -> Operation | None:
        return self._unclaimed[0] if self._unclaimed else None

    def measure(
        self, function: Callable[[*_Plain], _Result], *args: *_Plain
    ) -> tuple[_Result, Work]:
        """What `function` returns, and the operations that it ran, for the caller to charge."""
        work: Work = []
        outer, self.work = self.work, work
        try:
            return function(*args), work
        finally:
            self.work = outer

    def run(
        self,
        algorithm: str,
        operation: str,
        function: Callable[..., _Result],
        *args: object,
        **kw: object,
    ) -> _Result:
        """Call `function`, and note it under the names that device profiles give its cost."""
        if not self.is_timed(algorithm):
            self.work.append(_untimed(algorithm, operation))
            return function(*args, **kw)
        self.work.append(noted := Operation(algorithm, operation))
        started_ns = perf_counter_ns()
        try:
            return function(*args, **kw)
        finally:
            noted.host_ns = perf_counter_ns() - started_ns

    def is_timed(self, algorithm: str) -> bool:
        """If not, signing and verifying are noted without passing through `run`."""
        return not (self.modelled or algorithm in self.paper_only)

    def signature(self, name: str) -> "MeteredSignature":
        return MeteredSignature(self, self._noted(name, "signature"))

    def kem(self, name: str) -> "MeteredKem":
        return MeteredKem(self, self._noted(name, "kem"))

    def _noted(self, name: str, kind: Kind) -> str:
        if (algorithm := find(name, kind)).implementation is None:
            self.paper_only[algorithm.name] = algorithm.source
        if algorithm.caution:
            cited = ", ".join(filter(None, (algorithm.status_source, algorithm.status_date)))
            self.cautions[algorithm.name] = algorithm.caution + (f" ({cited})" if cited else "")
        return name


class MeteredSignature:
    def __init__(self, meter: Meter, name: str) -> None:
        self._meter = meter
        self._real = lookup.signature(name, meter.modelled, meter.plugin_values)
        self.name = self._real.name
        self.public_key_bytes = self._real.public_key_bytes
        self.signature_bytes = self._real.signature_bytes
        self.varies_in_length = self._real.varies_in_length
        self.quantum_safe = self._real.quantum_safe
        self._is_timed = meter.is_timed(self.name)
        self._signing, self._verifying = _untimed(self.name, "sign"), _untimed(self.name, "verify")

    def keygen(self, rng: Random) -> Key:
        pair = self._meter.run(self.name, "keygen", self._real.keygen, rng)
        return Key(pair, self.quantum_safe, self.name)

    def sign(self, key: Key, message: bytes, rng: Random) -> bytes:
        if self._is_timed:
            return self._meter.run(self.name, "sign", self._real.sign, key.pair, message, rng)
        self._meter.work.append(self._signing)
        return self._real.sign(key.pair, message, rng)

    def verify(self, public: bytes, message: bytes, signature: bytes) -> bool:
        if self._is_timed:
            verify = self._real.verify
            return self._meter.run(self.name, "verify", verify, public, message, signature)
        self._meter.work.append(self._verifying)
        return self._real.verify(public, message, signature)


class MeteredKem:
    def __init__(self, meter: Meter, name: str) -> None:
        self._run = meter.run
        self._real = lookup.kem(name, meter.modelled, meter.plugin_values)
        self.name = self._real.name
        self.public_key_bytes = self._real.public_key_bytes
        self.ciphertext_bytes = self._real.ciphertext_bytes

    def keygen(self, rng: Random) -> KeyPair:
        return self._run(self.name, "keygen", self._real.keygen, rng)

    def encapsulate(self, public: bytes, rng: Random) -> tuple[bytes, bytes]:
        return self._run(self.name, "encapsulate", self._real.encapsulate, public, rng)

    def decapsulate(self, keys: KeyPair, ciphertext: bytes) -> bytes:
        return self._run(self.name, "decapsulate", self._real.decapsulate, keys, ciphertext)
