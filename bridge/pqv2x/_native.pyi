"""The private Rust module. Its crates in bridge/rust document the behaviour."""

from collections.abc import Callable, Sequence
from typing import Any, ParamSpec, TypeVar

import numpy as np
from numpy.typing import NDArray

class Conduit:
    """Carries Send, Released and Received between one fleet and one radio, in place of objects."""

# crypto

CARGO_LOCK: str

def range_prove(value: int, context: bytes, seed: bytes) -> bytes: ...
def range_verify(proof: bytes, context: bytes) -> bool: ...
def opening_commit(key: bytes, seed: bytes) -> tuple[bytes, bytes]: ...
def opening_prove(commitment: bytes, secret: bytes, context: bytes, seed: bytes) -> bytes: ...
def opening_verify(commitment: bytes, context: bytes, proof: bytes) -> bool: ...
def seed_liboqs(seed: bytes | None) -> None: ...
def liboqs_random_address() -> int: ...

class EcdsaSigningKey:
    def __init__(self, secret: bytes) -> None: ...
    def public_point(self) -> tuple[bytes, bool]:
        """Its x, and whether its y is odd."""
    def sign(self, message: bytes) -> bytes: ...

class EcdsaVerifyingKey:
    def __init__(self, x: bytes) -> None: ...
    def verify(self, message: bytes, signature: bytes) -> bool: ...

class Faest:
    def __init__(self, name: str) -> None: ...
    def keygen(self, seed: bytes) -> tuple[bytes, bytes]: ...
    def sign(self, secret: bytes, message: bytes, seed: bytes) -> bytes: ...
    def verify(self, public: bytes, message: bytes, signature: bytes) -> bool: ...

class ErasureCode:
    def __init__(self, needed: int, total: int) -> None: ...
    def encode(self, data: bytes) -> list[bytes]: ...
    def decode(self, shares: list[tuple[int, bytes]]) -> bytes: ...

# meter

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

class Operation:
    algorithm: str
    name: str
    host_ns: int | None
    def __init__(self, algorithm: str, name: str, host_ns: int | None) -> None: ...

class Stopwatch:
    def __init__(self, timed: bool) -> None: ...
    def run(
        self,
        algorithm: str,
        operation: str,
        function: Callable[_Arguments, _Result],
        *args: _Arguments.args,
        **kwargs: _Arguments.kwargs,
    ) -> _Result: ...
    def take(self) -> list[Operation]: ...

# radio
class Radio:
    def __init__(
        self,
        settings: object,  # a RadioSettings
        buildings: list[list[list[float]]],
        released: type,  # called to make each event of its kind
        received: type,
        conduit: Conduit | None,
    ) -> None: ...
    def join(
        self, station: int, position: tuple[float, float, float], seeds: list[int]
    ) -> None: ...
    def leave(self, station: int) -> list[int]:
        """Returns the frames left unsent."""
    def place(
        self, stations: NDArray[np.uint32], x_m: NDArray[np.float64], y_m: NDArray[np.float64]
    ) -> None: ...
    def present(self) -> NDArray[np.uint32]: ...
    def sense(self, stations: NDArray[np.uint32]) -> list[NDArray[np.int64]]:
        """Returns the counters of a Sensed, in its order, and clears them."""
    def send(
        self,
        time_ns: int,
        station: int,
        frame: int,
        length_bytes: int,
        category: int,
        recipient: int | None,
    ) -> None: ...
    def run(self, until_ns: int, window_ns: int, hold_received: bool) -> tuple[int, list[Any]]:
        """Stops early, `window_ns` after the first Received, unless those are held."""

# station

NEVER: int

class Timers:
    def admit(self, station: int) -> None: ...
    def dismiss(self, station: int) -> None: ...
    def at(self, time_ns: int, station: int | None, action: Callable[[], None]) -> None: ...

class Dispatcher:
    def __init__(
        self,
        parts: tuple[Timers, Flights, Tallies],
        clock: object,  # its `now_ns` is set before each call
        reactions: Sequence[tuple[type, object]],
        arrive: Callable[[Any, bytes, NDArray[np.uint32], int, Scene], tuple[Checks | None, bool]],
        passive_kinds: list[int],  # these are settled without `arrive`
        /,
    ) -> None: ...
    def advance(self, now_ns: int, events: Sequence[object], ahead_until_ns: int) -> int: ...
    def receptions_digest(self) -> bytes: ...

class Fingerprint:
    def update(self, data: bytes) -> None: ...
    def update_metres(self, metres: NDArray[np.float64]) -> None: ...
    def digest(self) -> bytes: ...

class Layout:
    def __init__(
        self,
        kind: int,
        auxiliary: bool,
        category: int,
        frames: list[tuple[int, str]],
        header_bytes: int,
    ) -> None: ...

class Flights:
    frames_sent: int
    frames_received: int
    frames_dropped: int
    def __init__(
        self,
        queue_limit: int,
        stack_latency_ns: int,
        send: type,  # called to make each action
        actions: list[Any],
        conduit: Conduit | None,
    ) -> None: ...
    def queued_frames(self, station: int, category: int) -> int: ...
    def launch(self, outgoing: object, data: bytes, layout: Layout, scene: Scene) -> None: ...
    def abandon(self, tallies: Tallies, now_ns: int) -> None: ...

class Processors:
    core_busy_ns: int
    drops: int
    def __init__(
        self,
        cores: int,
        queue_limit: int,
        # Mean and standard deviation in nanoseconds, and whether an accelerator does it.
        ask_price: Callable[[str, str], tuple[float, float, bool]],
    ) -> None: ...
    def add(self, station: int, seed: int) -> None: ...
    def remove(self, station: int) -> None: ...
    def backlog_ns(self, station: int, now_ns: int) -> int: ...
    def run_own(self, station: int, now_ns: int, work: list[Operation]) -> tuple[int, int]: ...
    def run_checks(
        self,
        stations: NDArray[np.uint32],
        now_ns: int,
        work: list[Operation],
        repeats: NDArray[np.int64] | None,
    ) -> tuple[NDArray[np.int64], NDArray[np.int64]]: ...
    def check_message(
        self,
        stations: NDArray[np.uint32],
        now_ns: int,
        task: object,
        allowances_ns: NDArray[np.int64] | None,
    ) -> Checks: ...
    def take_rows(self, least: int) -> NDArray[np.int64]: ...

class Checks:
    """One entry for each receiver of a message. The arrays are copies."""

    done_ns: NDArray[np.int64]
    accepted: NDArray[np.bool_]
    def __init__(self, status: int, stations: NDArray[np.uint32], now_ns: int) -> None: ...
    def rows(self) -> list[tuple[int, int, int, int]]:
        """Each receiver, its status, when it was done, and the time charged."""
    def includes(self, station: int) -> bool: ...
    def stations_with(self, status: int) -> list[int]: ...
    def pack_accepted(self) -> bytes:
        """The stations that accepted, as the bytes of an array."""
    def mark(self, mask: NDArray[np.bool_], status: int) -> None: ...
    def put(self, mask: NDArray[np.bool_], checks: Checks) -> None: ...

class StationMap:
    def get(self, stations: NDArray[np.uint32]) -> NDArray[np.int64]: ...
    def latest(self, stations: NDArray[np.uint32]) -> int: ...
    def set(self, stations: NDArray[np.uint32], values: NDArray[np.int64]) -> None: ...
    def __contains__(self, station: int) -> bool: ...

class Scene:
    def __init__(
        self,
        stations: NDArray[np.uint32],
        x_m: NDArray[np.float64],
        y_m: NDArray[np.float64],
        pqc: NDArray[np.bool_],
    ) -> None: ...

class Tallies:
    messages_counted: int
    def __init__(
        self, range_m: float, deadlines_ns: tuple[int, int], counted_ns: tuple[int, int]
    ) -> None: ...
    def forget_sender(self, sender: int) -> None: ...
    def settle_unsent(
        self, scene: Scene, addresses: tuple[int, int | None], made_ns: int, outcome: str
    ) -> None: ...
    def take_rows(self, least: int) -> NDArray[np.int64]: ...
    def sizes(self) -> tuple[int, int, int, int]:
        """Messages sent whole, their bytes and airtime, and the largest message of all."""
    def confirm(
        self,
        scene: Scene,
        sender: int,
        made_ns: int,
        receivers: NDArray[np.uint32],
        times_ns: NDArray[np.int64],
    ) -> None: ...
    def bands(self, pqc: bool) -> list[tuple[float, list[int], float | None]]: ...
    def within_range(self, pqc: bool) -> list[int]: ...
    def histograms(self, pqc: bool) -> list[list[tuple[float, int]]]: ...
    def latency_sums(self) -> tuple[int, float, float, float, float]: ...
