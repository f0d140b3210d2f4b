"""The private Rust module. Its crates in bridge/rust document the behaviour."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, Self, final

import numpy as np
from numpy.typing import NDArray

_Stations = NDArray[np.uint32]
_Integers = NDArray[np.int64]
_Floats = NDArray[np.float64]

def exit_after_signal(signals: bytes, delay_ms: int, status: int, last_words: str) -> int: ...

# its: a ValueError says why bytes were not read

_Tagged = tuple[int, bytes]  # a key or a signature: its algorithm, and its value

@final
class Dot2Certificate:
    length: int
    canonical: bytes
    hash: bytes
    to_be_signed: bytes
    issuer: bytes | None
    start_us: int
    end_us: int
    permissions: list[tuple[int, bytes]]
    may_issue: bool
    key: _Tagged | None
    signature: _Tagged | None
    reconstruction_value: bytes | None
    def __new__(cls, data: bytes) -> Self: ...

@final
class ItsPacket:
    length: int
    service: int | None
    message: bytes
    extension: bytes
    head: bytes
    message_fault: str | None
    station_id: int | None
    position: tuple[int, int] | None
    velocity: tuple[float, float] | None  # m/s, and degrees from north
    detection_time_ms: int | None
    psid: int | None
    generation_time_us: int | None
    requests: list[bytes]
    digest: bytes | None
    certificate: Dot2Certificate | None
    other_certificates: list[Dot2Certificate]
    tbs_data: bytes
    signature: _Tagged | None
    def __new__(cls, ethertype: int, data: bytes) -> Self: ...

# Latitude and longitude in 0.1 microdegrees, speed in m/s, and heading in degrees.
_Claim = tuple[int, int, float, float]
# The time in microseconds; the scheme's fields; the signer's digest, or its certificate; the record
# of a part; requests; the signature's algorithm and value; and the bytes that it covers.
_Envelope = tuple[int, bytes, bytes | None, bytes | None, bytes, list[bytes], int, bytes, bytes]

@final
class PacketReader:
    """Reads packets as a run's receivers do."""

    def __new__(cls, ethertype: int) -> Self: ...
    def read(self, data: bytes) -> tuple[int, bytes, bytes, _Envelope | None] | None:
        """The PSID, the head, the body, and what a signed one has. None if it is no message."""
    def latest_claim(self) -> _Claim | None:
        """Of the packet that was read last."""
    def claim_in(self, message: bytes) -> _Claim | None:
        """Of a CAM or BSM alone."""

@final
class CapturedMessage:
    frame: int
    time_us: int | None
    sender: str
    interval_us: int | None
    ethertype: int
    is_awareness: bool
    security_version: int | None
    with_certificate: bool
    packet_bytes: int
    message_bytes: int
    payload_bytes: int
    records: dict[int, bytes]
    complete: bool
    packet: ItsPacket

@final
class CaptureFile:
    """Its counts are of what has been read so far. OverflowError if it is over `max_bytes`."""

    frames: int
    copies: int
    fragments: int
    unread: dict[str, int]
    duration_us: int
    fault: str | None
    streams: int
    def __new__(cls, path: Path, max_bytes: int) -> Self: ...
    def read(self) -> CapturedMessage | None: ...

@final
class CapturedKeyChain:
    """rust/its/src/capture/tesla.rs describes it."""

    def __new__(cls, tree_root: bytes | None) -> Self: ...
    def add_key_frame(self, body: bytes, frame: int) -> None: ...
    def add_fields(self, fields: bytes, frame: int) -> None: ...
    def adopt(self, root: bytes, certified: bool) -> bool: ...
    def settle(self) -> None: ...
    def check(self, fields: bytes, covered: bytes, frame: int, clock_ns: int | None) -> str: ...
    def is_alert(self, fields: bytes) -> bool: ...
    def certified_alert(
        self, fields: bytes, key_bytes: int, made_ns: int
    ) -> tuple[bytes, bytes] | None: ...

@final
class ItsDraft:
    head: bytes
    def tbs_data(self, extension: bytes) -> bytes: ...
    def signed(self, tbs_data: bytes, signer: bytes, signature: _Tagged) -> bytes: ...
    def unsigned(self, extension: bytes) -> bytes: ...

@final
class ItsStation:
    def __new__(cls, ethertype: int, address: bytes, roadside: bool) -> Self: ...
    def change_address(self, address: bytes) -> None: ...
    def locate(
        self, time_ms: int, degrees: tuple[float, float], speed_m_per_s: float, heading_deg: float
    ) -> None: ...
    def cam(
        self,
        low_frequency: bool,
        path_m: float = 200.0,
        optional_fields: bool = False,
        reader: PacketReader | None = None,
    ) -> bytes:
        """The `reader` is told what it says, and so need not decode these same bytes."""
    def denm(self, sequence: int) -> bytes: ...
    def bsm(self, with_path: bool = True, hard_braking: bool = False) -> bytes: ...
    def draft(
        self, psid: int, message: bytes, time_us: int, requests: Sequence[bytes]
    ) -> ItsDraft: ...

def pcapng_start(dot11: bool, comment: str) -> bytes: ...
def pcapng_record(unix_ns: int, frame: bytes, comment: str) -> bytes: ...
def link_header(dot11: bool, source: bytes, priority: int, ethertype: int) -> bytes: ...
def encode_extension(records: Sequence[tuple[int, bytes]]) -> bytes: ...
def parse_extension(data: bytes) -> list[tuple[int, bytes]]: ...
def certificate_to_be_signed(
    name: str | None,
    start_s: int,
    duration_s: int,
    permissions: Sequence[tuple[int, bytes, bool]],
    chain_length: int,
    key: _Tagged,
    linkage: tuple[int, bytes, bytes, bytes] | None = None,
    implicit: bool = False,
) -> bytes: ...
def assemble_certificate(
    issuer: bytes | None, to_be_signed: bytes, signature: _Tagged | None
) -> bytes: ...

# crypto

CARGO_LOCK: str

def range_prove(value: int, context: bytes, seed: bytes) -> bytes: ...
def range_verify(proof: bytes, context: bytes) -> bool: ...
def opening_commit(key: bytes, seed: bytes) -> tuple[bytes, bytes]: ...
def opening_prove(commitment: bytes, secret: bytes, context: bytes, seed: bytes) -> bytes: ...
def opening_verify(commitment: bytes, context: bytes, proof: bytes) -> bool: ...
def p256_multiply_and_add(factor: bytes, point: bytes, addend: bytes) -> bytes | None: ...
def descend_chain(prefix: bytes, key: bytes, index: int, lowest: int) -> bytes:
    """The 16 B keys from `lowest` up to `key`, which is at `index`, joined.

    The key below position j is the start of SHA-256(`prefix` | j in 2 B | the key at j).
    """

def seed_liboqs(seed: bytes | None) -> None: ...
def liboqs_random_address() -> int: ...

@final
class EcdsaSigningKey:
    def __new__(cls, secret: bytes) -> Self: ...
    def public_point(self) -> tuple[bytes, bool]:
        """Its x, and whether its y is odd."""
    def sign(self, message: bytes) -> bytes: ...

@final
class EcdsaVerifyingKey:
    def __new__(cls, x: bytes) -> Self: ...
    def verify(self, message: bytes, signature: bytes) -> bool: ...

@final
class ParameterSet:
    """Of FAEST or SLH-DSA."""

    def __new__(cls, name: str) -> Self: ...
    def keygen(self, seed: bytes) -> tuple[bytes, bytes]: ...
    def sign(self, secret: bytes, message: bytes, seed: bytes) -> bytes: ...
    def verify(self, public: bytes, message: bytes, signature: bytes) -> bool: ...

@final
class ErasureCode:
    def __new__(cls, needed: int, total: int) -> Self: ...
    def encode(self, data: bytes) -> list[bytes]: ...
    def decode(self, shares: list[tuple[int, bytes]]) -> bytes: ...

def sha256(data: bytes) -> bytes: ...
def hmac_sha256(key: bytes, data: bytes) -> bytes: ...

@final
class RunningHash:
    """SHA-256."""

    def update(self, data: bytes) -> None: ...
    def digest(self) -> bytes: ...

# radio

def dot11p_airtime_ns(bitrate_mbps: float, length_bytes: int) -> int: ...

@final
class Medium:
    def __new__(
        cls,
        range_m: float,
        max_propagation_ns: int,
        receive_antennas: int,
        path_loss: str,
        ground_permittivity: float,
        winner_height_m: float,
        shadowing_db: float,
        shadowing_hold_ns: int,
        fading: str,
        nakagami_m: float | None,
        vehicle_blockage: bool,
        buildings: list[list[list[float]]],
        wall_loss_db: float,
        indoor_loss_db_per_m: float,
    ) -> Self: ...

@final
class SidelinkPool:
    def __new__(
        cls,
        nr_numerology: int | None,  # None for LTE
        subchannels: int,
        subchannel_prbs: int,
        least_subchannels: int,
        mcs: list[int],
    ) -> Self: ...
    @property
    def slot_ns(self) -> int: ...
    @property
    def largest_block_bytes(self) -> int: ...
    @property
    def largest_packet_bytes(self) -> int: ...
    def blocks(self, packet_bytes: int) -> list[tuple[int, int, int, int]]:
        """The MCS, subchannels, data PRBs and size of each block that a packet needs."""
    def block_error_rates(self, block_bytes: int, sinr_db: list[float]) -> list[float]:
        """By our fit, for the narrowest block that holds so much."""

@final
class SidelinkScheduling:
    def __new__(
        cls,
        period_slots: int | None,
        longer_periods_slots: list[int],
        periodic_category: int,
        grants: int,
        window_slots: tuple[int, int],
        window_ends: list[tuple[float, int]],
        sensing: bool,
        rsrp_threshold_dbm: float,
        candidate_share: float,
        keep_probability: float,
        one_shot_every: tuple[int, int] | None,
        repeat: bool,
        oversize: str,
        fill_grant: bool,
        segmentation: bool,
        occupancy_limits: list[tuple[float, float]],
    ) -> Self: ...

@final
class Radio:
    @staticmethod
    def dot11p(
        medium: Medium,
        bitrate_mbps: float,
        tx_power_dbm: float,
        noise_dbm: float,
        sensitivity_dbm: float,
        cca_dbm: float,
        cbr_dbm: float | None,
        frame_error_points: list[tuple[float, float]],
    ) -> Radio: ...
    @staticmethod
    def sidelink(
        medium: Medium,
        pool: SidelinkPool,
        scheduling: SidelinkScheduling,
        tx_power_dbm: float,
        noise_dbm_a_hz: float,
        sensitivity_dbm: float,
        busy_dbm: float,
        rssi_floor_dbm: float | None,
        emission_margin_db: float | None,  # None for no emission
        block_error_points: dict[int, list[tuple[float, float]]],
    ) -> Radio: ...
    def renew_grants(self, time_ns: int, station: int, period_ns: int) -> None: ...
    def scheduling_totals(self) -> dict[str, int] | None:
        """What the sidelink's schedulers have done. None for 802.11p."""
    def join(
        self, station: int, position: tuple[float, float, float], seeds: list[int]
    ) -> None: ...
    def leave(self, station: int) -> list[int]:
        """Returns the frames left unsent."""
    def place(self, stations: _Stations, x_m: _Floats, y_m: _Floats) -> None: ...
    def present(self) -> _Stations: ...
    def sense(self, stations: _Stations) -> list[_Integers]:
        """Returns the counters of a SidelinkSensed, in its order, and clears them."""
    def send(
        self,
        time_ns: int,
        station: int,
        frame: int,
        length_bytes: int,
        category: int,
        recipient: int | None,
    ) -> None: ...
    def run(self, reports: FrameReports, until_ns: int, window_ns: int, hold_received: bool) -> int:
        """Adds each Released and Received to `reports`, and returns where it stopped.

        It stops early, `window_ns` after the first Received, unless those are held.
        """

# station

NEVER: int
_Status = Literal[
    "accepted", "no-certificate", "dropped", "rejected", "stale", "duplicate", "pending", "revoked"
]
_Flags = bool | NDArray[np.bool_]

@final
class Operation:
    """One cryptographic call, under the names that device profiles give its cost."""

    def __new__(cls, algorithm: str, name: str, host_ns: int = ...) -> Self: ...
    @property
    def algorithm(self) -> str: ...
    @property
    def name(self) -> str: ...
    host_ns: int  # negative if it was not run, or has been charged before

_Work = list[Operation]

@final
class Positions:
    """The arrays are indexed by station number."""

    def __new__(
        cls,
        stations: _Stations,
        x_m: _Floats,
        y_m: _Floats,
        speed_m_per_s: _Floats,
        heading_deg: _Floats,
        pqc: NDArray[np.bool_],
        classes: NDArray[np.uint8],
        counted: NDArray[np.bool_],  # whether the measures count it as a receiver
    ) -> Self: ...

@final
class BytesByPurpose: ...

def lay_end_to_end(
    pieces: Sequence[tuple[int, bytes]], purposes: int
) -> tuple[bytes, BytesByPurpose]: ...

@final
class Layout:
    """How all messages of one type and size become frames."""

    def __new__(
        cls,
        kind: int,
        auxiliary: bool,
        category: int,
        frames: int,
        framing_bytes: int,  # what its packets add to it, which counts under the last purpose
        header_bytes: int,
    ) -> Self: ...

@final
class Reassembled:
    @property
    def id(self) -> int: ...
    @property
    def airtime_ns(self) -> int: ...
    @property
    def lands_again(self) -> bool:
        """It has all the frames that legacy receivers need, and the others wait for more."""
    @property
    def receivers(self) -> _Stations: ...

@final
class FrameReports:
    """The fields of `seam.Released` and `seam.Received`, added in any order."""

    def released(self, time_ns: int, frame: int, airtime_ns: int, last: bool) -> None: ...
    def received(
        self, time_ns: int, frame: int, receivers: _Stations, fragments_decoded: int
    ) -> None: ...
    def take(self) -> tuple[list[tuple[int, int, int, bool]], list[tuple[int, int, _Stations]]]:
        """All of each kind, for studying a radio without a fleet."""

@final
class Agenda:
    """The stations' timers, and the fleet's time."""

    def admit(self, station: int) -> None: ...
    def dismiss(self, station: int) -> None:
        """Its timers are void, even if it returns."""
    def add(self, time_ns: int, station: int | None, period_ns: int) -> tuple[int, int]:
        """The timer's number, and a slot for its action that no other waiting timer has."""
    def cancel(self, timer: int) -> None: ...
    def first_timer_ns(self) -> int | None: ...
    def take(
        self, frames: FrameQueue, reports_until_ns: int, timers_until_ns: int
    ) -> tuple[int, Reassembled | int | None]:
        """The time, and the next message to arrive or the next timer's slot. Messages win a tie.

        Timers run ahead of the reports only while no MAC queue is full. ValueError if a report
        names a frame that is not in flight.
        """

@final
class FrameQueue:
    def __new__(cls, reports: FrameReports, queue_limit: int, keeps_releases: bool) -> Self: ...
    def set_present(self, station: int, is_present: bool) -> None: ...
    def queued_frames(self, station: int, category: int) -> int: ...
    def queue_lengths(self, stations: _Stations, category: int) -> _Integers: ...
    def send(
        self,
        id: int,
        positions: Positions,
        sender: int,
        recipient: int | None,
        made_ns: int,
        signing_ns: int,
        ready_ns: int,
        honest: bool,
        sizes: BytesByPurpose,
        layout: Layout,
    ) -> int:
        """Returns the id of the first frame."""
    def carry(
        self, time_ns: int, frame: int, airtime_ns: int, receivers: _Stations
    ) -> list[Reassembled]:
        """Releases and receives a frame at once. Returns the messages that this completes."""
    def shorten_for_legacy(self, first_frame: int, frames: int) -> None:
        """Legacy stations need only so many frames of the message that was just sent."""
    def take_releases(self) -> list[tuple[int, int, int]]:
        """Each one's frame, time and airtime since the last call, if it keeps them."""
    def receptions_digest(self) -> bytes: ...
    def frame_counts(self) -> tuple[int, int, int]:
        """Sent, received and dropped."""

@final
class KnownFrom:
    """The stations that know a certificate, or will once they have finished checking it."""

    def __new__(cls, rejected: bool = False, implicit: bool = False) -> Self:
        """With `rejected`, they know it to be bad, and check it again whenever it comes.

        An `implicit` one becomes known only with a valid message.
        """
    def __contains__(self, station: int, /) -> bool: ...
    def forget_silent(self, periods: int) -> _Stations:
        """Ends a period. Returns those who forget it, having heard nothing in so many."""
    def strangers_among(self, stations: _Stations) -> _Stations: ...

def when_both(
    stations: _Stations, one_ns: _Integers, other_ns: _Integers
) -> tuple[_Stations, _Integers]:
    """The stations at which neither time is NEVER, and the later of each one's two."""

@final
class LatestParts:
    """The last `needed` parts of one whole that each receiver has heard.

    A part is its number and its version. A later version of a number replaces the earlier.
    """

    def __new__(cls, needed: int) -> Self: ...
    def add(
        self, stations: _Stations, parts: list[tuple[int, int]]
    ) -> tuple[_Stations, list[tuple[int, list[tuple[int, int]]]]]:
        """Who now has enough: with only versions vouched for, and the rest with their parts."""
    def vouch_for(self, versions: list[int]) -> None: ...
    def clear(self, stations: _Stations) -> None: ...

@final
class StationMap:
    """An integer for some of the stations. The rest read as NEVER."""

    def get(self, stations: _Stations) -> _Integers: ...
    def among(self, stations: _Stations) -> tuple[_Stations, _Integers]:
        """Those that have one, and theirs."""
    def absent(self, stations: _Stations) -> _Stations: ...
    def set(self, stations: _Stations, values: _Integers) -> None: ...
    def fill(self, stations: _Stations, value: int) -> None: ...
    def differs(self, stations: _Stations, value: int) -> _Flags:
        """Whether each has another value than this. It is True if all do."""
    def distinct(self, stations: _Stations, least: int, most: int) -> list[int]:
        """The values that they have within these bounds, in rising order."""
    def translate(
        self, table: dict[int, int], stations: _Stations, times_ns: _Integers
    ) -> tuple[_Stations, _Integers, _Integers]:
        """Those whose value is a key of `table`, their times, and what the table gives for each."""

@final
class KeyWait:
    """Which receivers trust which of one sender's keys, and hold messages that wait for one."""

    def steps(self, stations: _Stations, index: int, from_nothing: int) -> tuple[_Integers, int]:
        """How far `index` is past each one's trusted key, or else `from_nothing`; and the most."""
    def opened_by(self, stations: _Stations, index: int) -> _Integers:
        """How many of each one's messages the key at `index` would open."""
    def hold(self, number: int, key_index: int, stations: _Stations, ready_ns: _Integers) -> None:
        """Numbers must rise."""
    def forget(self, stations: _Stations) -> None:
        """They trust no key any more."""
    def discard_before(self, number: int) -> None: ...
    def trust(
        self, index: int, stations: _Stations, from_ns: _Integers
    ) -> list[tuple[int, _Stations, _Integers, bool]]:
        """They trust that key from then, unless it is NEVER. Returns the waits that this ends.

        Each has a message's number, stations, their times, and whether they were its last.
        """

@final
class Verdicts:
    def __new__(cls, stations: _Stations, status: _Status, now_ns: int) -> Self: ...
    def __contains__(self, station: int, /) -> bool: ...
    def __len__(self) -> int: ...
    def stations_with(self, status: _Status) -> _Stations: ...
    def accepted_ns(self) -> _Integers: ...
    def rows(self) -> list[tuple[int, _Status, int, int]]:
        """Each receiver, its status, when it is done, and the time charged."""

@final
class Receivers:
    def set(self, station: int, pqc: bool, clock_ahead_ns: int) -> None: ...

@final
class Verifier:
    """What every receiver checks of a secured message, whatever its scheme."""

    def __new__(
        cls,
        agenda: Agenda,
        receivers: Receivers,
        cpus: CpuQueues,
        counters: DeliveryCounters,
        max_lead_ns: int,
        max_age_ns: int,
        mixed: bool,
        remembered_ns: int,  # for so long after its first acceptance, a copy is a duplicate
    ) -> Self: ...
    def screen(
        self,
        message: Reassembled,
        stations: _Stations,
        certificate_hash: bytes,
        payload: bytes,
        made_ns: int,
        filters_on_confirmation: bool,
        revoked_ns: StationMap | None,
        issuer_known_ns: StationMap | None,
    ) -> tuple[Check, list[tuple[bool, _Stations]]]:
        """Turns away stale messages, copies, and revoked or unknown signers, at no cost.

        The other stations must be charged, in these groups: PQC ones (True), and legacy ones.
        """

@final
class Check:
    """One message at its receivers."""

    def charge(
        self,
        stations: _Stations,
        valid: _Flags,
        work: _Work,
        known: KnownFrom | None,
        certificate_work: _Work | None,  # None unless the message brings them its certificate
        allowances_ns: _Integers | None,  # the longest backlog at which each takes the check
    ) -> None: ...
    def conclude(self) -> Verdicts: ...
    def hand_over(self, pending: bool) -> tuple[Verdicts, _Stations, _Integers]:
        """Concludes it, with the PQC receivers that passed the message and when each is done."""
    def confirm(
        self, stations: _Stations, times_ns: _Integers, scope: str | None = None, /
    ) -> None:
        """Counts their proof, unless its time is NEVER, or the message is stale or a copy there.

        ValueError unless each was handed over, and has not yet confirmed it whole.
        """
    def confirmed(self, stations: _Stations, times_ns: _Integers, scope: str) -> Verdicts:
        """As `confirm`, and returns those that it counted."""

@final
class UncheckedBuffers:
    """The items that each receiver cannot yet check. Past the limit it drops its oldest."""

    def __new__(cls, limit_bytes: int) -> Self: ...
    def keep(self, stations: _Stations, item: int, bytes: int, now_ns: int) -> None: ...
    def hold(self, verdicts: Verdicts, item: int, bytes: int, now_ns: int) -> bool:
        """Keep a message at those to whom its certificate has not come. False if there are none."""
    def having(self, stations: _Stations, items: list[int], needed: int) -> _Stations:
        """Those that have so many of the items."""
    def remove(self, stations: _Stations, items: list[int]) -> None: ...
    def forget_before(self, since_ns: int) -> None: ...
    def used_bytes(self, station: int) -> int: ...

@final
class CertificateRequests:
    """Who wants which certificate, and who must send its own next."""

    def __new__(cls, asks: bool, greets: bool) -> Self:
        """If it `greets`, some stations send their certificates on hearing a new signer."""
    def join(self, station: int, greets: bool) -> None: ...
    def leave(self, station: int) -> None: ...
    def acquaint(self, stations: _Stations, x_m: _Floats, heading_deg: _Floats) -> None:
        """The cars on an open highway as the run begins. Most have met, and so do not greet."""
    def follow(self, digest: bytes, known: KnownFrom, rejected: KnownFrom) -> None:
        """Nobody in these two will ask for that certificate."""
    def forget_silent(self, since_ns: int, digests: list[bytes]) -> None: ...
    def take(self, station: int, digest: bytes, has_room: bool) -> tuple[list[bytes], bool]:
        """For a message under that certificate: the HashedId3s to ask for, if its type has room
        for any, and whether the station must send its own."""
    def discard(self, station: int) -> None:
        """The message that would have held its requests was not made."""
    def want_again(self, stations: _Stations, digest: bytes) -> None: ...
    def hear(
        self,
        verdicts: Verdicts,
        sender: int,
        digest: bytes | None,
        requests: Sequence[bytes],
        now_ns: int,
    ) -> None:
        """Requests in unverified messages count too, or two new neighbours would wait for ever."""
    def hear_certificate(
        self, stations: _Stations, sender: int, digest: bytes, known: KnownFrom, rejected: KnownFrom
    ) -> None: ...

@final
class CpuQueues:
    def __new__(cls, cores: int, queue_limit: int, devices: int = 1) -> Self: ...
    @property
    def core_busy_ns(self) -> int: ...
    def busy_ns(self, station: int) -> tuple[int, int]:
        """The work that its cores, and its accelerator, have accepted so far."""
    @property
    def drops(self) -> int: ...
    def add_price(self, names: tuple[str, str], by_device: list[tuple[float, float, str]]) -> None:
        """Each device has a mean and a standard deviation in nanoseconds, and a unit."""
    def charged_on(self) -> list[int]:
        """For each price, a bit for each device that has been charged it."""
    def add(self, station: int, seed: int, device: int = 0) -> None: ...
    def remove(self, station: int) -> None: ...
    def backlog_ns(self, station: int, now_ns: int) -> int: ...
    def backlogs_ns(self, stations: _Stations, now_ns: int) -> _Integers: ...
    def full_backlog_ns(self, station: int, since_ns: int, now_ns: int) -> int:
        """Of a full queue of such checks as it holds now. 0 if it was idle after `since_ns`."""
    def charged_ns(self, stations: _Stations) -> _Integers:
        """For all the work of each so far."""
    def run_own(self, station: int, now_ns: int, work: _Work) -> tuple[int, int]: ...
    def run_checks(
        self,
        stations: _Stations,
        now_ns: int,
        work: _Work,
        repeats: _Integers | None,
        admitted: bool = False,
    ) -> tuple[_Integers, _Integers]: ...
    def run_rest(
        self,
        stations: _Stations,
        now_ns: int,
        work: _Work,
        repeats: _Integers,
        from_ns: _Integers | None,
    ) -> _Integers: ...
    def verify(
        self,
        stations: _Stations,
        now_ns: int,
        valid: _Flags,
        work: _Work,
        known: KnownFrom | None,
        certificate_work: _Work | None,
        allowances_ns: _Integers | None,
    ) -> Verdicts:
        """As `Check.charge`."""
    def take_cells(self) -> _Integers: ...

@final
class DeliveryCounters:
    def __new__(
        cls, range_m: float, deadlines_ns: tuple[int, int], counted_ns: tuple[int, int]
    ) -> Self: ...
    @property
    def messages_counted(self) -> int: ...
    def expect_proof(self) -> None:
        """Some scheme of the run gives quantum-safe proof."""
    def add_warning_kind(self, kind: int) -> None:
        """Messages of this kind report hard braking, and are left out of delivery and sizes."""
    def declare_braking(self, positions: Positions, sender: int, now_ns: int) -> None: ...
    def survey(
        self, positions: Positions, first_vehicle: int, frames: FrameQueue, now_ns: int
    ) -> None:
        """Sum the time since the last survey, and note ranges, speeds and collision courses."""
    def close(self, positions: Positions, first_vehicle: int, now_ns: int) -> None: ...
    def write_off(self, pqc: bool, share: float, outcome: str) -> None:
        """Turn a share of the verified pairs, and of the confirmed ones, into misses."""
    def settle(
        self,
        message: Reassembled,
        verdicts: Verdicts | None = None,
        quantum_safe: bool = False,
        confirms_late: bool = False,
    ) -> None:
        """Without `verdicts`, every receiver accepted it as it arrived."""
    def settle_held(
        self, message: Reassembled, now_ns: int, verdicts: Verdicts, quantum_safe: bool
    ) -> None:
        """The check of a settled message, at receivers that held it for its certificate."""
    def neighbours(self, now_ns: int, quantum_safe: bool) -> tuple[_Stations, _Stations, _Integers]:
        """Receivers, senders, and when the newest message that each trusts was made."""
    def abandon(self, frames: FrameQueue, now_ns: int) -> None:
        """The run is over for the messages that are still in flight."""
    def settle_unsent(
        self, positions: Positions, addresses: tuple[int, int | None], made_ns: int, outcome: str
    ) -> None: ...
    def take_cells(self) -> _Integers: ...
    def sizes(self) -> tuple[int, int, int, int]:
        """Messages sent whole, their bytes and airtime, and the largest message of all."""
    def bands(self, pqc: bool) -> list[tuple[float, dict[str, int], float | None]]:
        """Each band's near edge, counts, and mean latency of accepted pairs."""
    def tracking_by_band(self, pqc: bool) -> list[list[float]]:
        """For each of `bands`, over pairs: ns in range, tracked, and tracked quantum-safe."""
    def within_range(self, pqc: bool) -> dict[str, int]: ...
    def histograms(self, pqc: bool) -> list[list[tuple[float, int]]]:
        """Of acceptance, confirmation and first contact."""
    def neighbour_sums(self) -> tuple[list[float], list[float]]:
        """Over pairs: ns in range beyond and within 100 m; and the integrals of age in ns², of
        motion, quantum-safe motion and whole messages."""
    def tracking(self, quantum_safe: bool) -> tuple[list[float], float, dict[str, float]]:
        """Over pairs: ns tracked beyond and within 100 m, ns aware, and ns untracked by cause."""
    def warnings(self) -> tuple[int, int, list[list[int]]]:
        """Events, their receivers, and those warned: by kind of trust, within 300 and 150 ms."""
    def between_classes(
        self, sender: int, receiver: int
    ) -> tuple[list[float], list[int], list[int]]:
        """Of time in range, of warnings and of messages: all, trusted, and quantum-safe."""
    def conflicts(self) -> list[tuple[int, list[int]]]:
        """For each one's receiver: the lead in ns that it needed, and had by kind of trust."""
    def receivers_within(self, positions: Positions, receivers: _Stations, most_pairs: int) -> int:
        """How many of them, from the first on, have at most so many neighbours in all."""
    def pair_states(self, receivers: _Stations, senders: _Stations) -> bytes:
        """As of the last survey, in the form of `recording.Frame.states`."""
    def junction_conflicts(self, counted: bool) -> list[tuple[int, int, int, int, list[int]]]:
        """Those counted, or else those to come: the receiver, the sender, when it is due, the lead
        that it needs, and the lead that it had by kind of trust."""
    def take_settled_warnings(self) -> list[tuple[int, int, list[tuple[int, list[int]]]]]:
        """Those that the last survey counted: the sender, when it began to brake, and each
        receiver with the time at which it was warned by kind of trust."""
    def follow(self, warnings_made_ns: tuple[int, int], pairs: list[tuple[int, int]]) -> None:
        """Keep the journeys of those warnings, and of each sender's messages to its receiver."""
    def journeys(
        self,
    ) -> list[
        tuple[int, int, bool, int, int, list[int], bool, list[tuple[int, int, str, list[int]]]]
    ]:
        """Each message's id, its sender, whether it warns, its bytes and frames; when it was made,
        signed, on air and ended; whether it was dropped; and each receiver, the end of its check,
        the cause that this left, and when it trusted the message by kind of trust."""
    def gaps(self) -> list[tuple[float, int]]: ...
    def encounters(self) -> tuple[int, int]:
        """Pairs that entered the range, and those that then verified a message."""
    def slices(self) -> list[tuple[int, int, int]]:
        """Pairs offered, verified and confirmed, in equal parts of the measured window."""
    def station_pairs(self, station: int) -> tuple[int, int, int]:
        """Pairs offered to it and verified by it, and those of its own that others verified."""
    def latency_sums(self) -> tuple[int, list[float]]:
        """Accepted pairs, and their summed latency, crypto, airtime and propagation."""
