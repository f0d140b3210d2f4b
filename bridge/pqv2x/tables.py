"""The result tables of one run: every column's name, type and meaning.

Times are seconds, sizes bytes and distances metres. Each stored table also has a `run` column.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

if TYPE_CHECKING:
    from numpy.typing import NDArray

Cell = int | float | str | bool | None
Summary = dict[str, Cell]


class Column(NamedTuple):
    name: str
    type: type[int | float | str | bool]
    meaning: str


class Table(NamedTuple):
    row: str
    columns: tuple[Column, ...]


class Coded(NamedTuple):
    """A column of few distinct texts: each cell is `texts[code]`."""

    texts: Sequence[str]
    codes: "NDArray[Any]"


Batch = Sequence["NDArray[Any] | Coded"]
"""Many rows, column by column. NaN is an empty cell."""

_BATCH_ROWS = 8192
RUN_FILES = r"air\.pcapng|replay\.msgpack\.gz|pki/\w[\w-]*\.(oer|json)"


class TableSink(Protocol):
    def write(self, table: str, rows: Sequence[Sequence[Cell]]) -> None:
        """Append rows, whose cells are in the order of `TABLES[table].columns`."""

    def write_batch(self, table: str, batch: Batch) -> None:
        self.write(table, list(zip(*map(_cells, batch), strict=True)))

    def append(self, file: str, data: bytes) -> None:
        """Add to one of the run's other files, whose names `RUN_FILES` matches."""
        raise NotImplementedError(f"{type(self).__name__} keeps no files")


class MemorySink(TableSink):
    def __init__(self) -> None:
        self.rows: defaultdict[str, list[Sequence[Cell]]] = defaultdict(list)
        self.files: defaultdict[str, bytes] = defaultdict(bytes)

    def append(self, file: str, data: bytes) -> None:
        self.files[file] += data

    def write(self, table: str, rows: Sequence[Sequence[Cell]]) -> None:
        self.rows[table].extend(rows)


class TableWriter:
    """Passes rows to a sink in batches of bounded size.

    Each of `sources` gives up a table's new rows, if it has any, when `collect` asks.
    """

    def __init__(self, sink: TableSink, sources: Mapping[str, Callable[[], Batch | None]]) -> None:
        self._sink = sink
        self._sources = sources
        self._rows: defaultdict[str, list[Sequence[Cell]]] = defaultdict(list)

    def add(self, table: str, row: Sequence[Cell]) -> None:
        rows = self._rows[table]
        rows.append(row)
        if len(rows) >= _BATCH_ROWS:
            self._sink.write(table, self._rows.pop(table))

    def collect(self) -> None:
        for table, take in self._sources.items():
            if batch := take():
                self._sink.write_batch(table, batch)

    def flush(self) -> None:
        self.collect()
        while self._rows:
            self._sink.write(*self._rows.popitem())


def _cells(column: "NDArray[Any] | Coded") -> list[Cell]:
    if isinstance(column, Coded):
        return [column.texts[code] for code in column.codes.tolist()]
    return [cell if cell == cell else None for cell in column.tolist()]


def _table(row: str, *columns: Column) -> Table:
    return Table(row, columns)


_TIME = Column("time", float, "simulated time since the start of the run")
_STATION = Column("station", int, "the station's number, as in every table of the run")
_RECEIVERS = Column("receivers", str, "`pqc` or `legacy` receivers")

BYTE_PURPOSES = (
    Column("payload_bytes", int, "the application's data"),
    Column("key_bytes", int, "a bare public key"),
    Column("ciphertext_bytes", int, "a KEM ciphertext"),
    Column("signature_bytes", int, "signatures on the message, at their real length"),
    Column("certificate_bytes", int, "a certificate, its digest, or parts of a credential"),
    Column("proof_bytes", int, "zero-knowledge proofs on the message"),
    Column("framing_bytes", int, "types, addresses, nonces, tags and disclosed keys"),
)

LATENCY_PARTS = (
    Column("crypto", float, "time charged for cryptography"),
    Column("queueing", float, "processor and MAC queues, back-off, reply delay and the stack"),
    Column("airtime", float, "time on air"),
    Column("propagation", float, "distance over the speed of light"),
)

# Each offered pair of message and receiver has exactly one of these, or else `WAITING`.
OUTCOMES = (
    Column("verified", int, "accepted within `verdict.deadline`"),
    Column("failed_sender", int, "the sender's processor dropped it, or delayed it most"),
    Column("failed_access", int, "the sender's MAC queue dropped it, or delayed it most"),
    Column("failed_on_air", int, "sent, and not received whole"),
    Column("failed_certificate", int, "received, but the receiver lacked the certificate"),
    Column("failed_receiver", int, "the receiver's processor dropped it, or delayed it most"),
    Column("failed_check", int, "received, and rejected or unreadable"),
)
WAITING = Column("failed_waiting", int, "held for its key, and not authenticated in time")

# Each instant in which a receiver does not track a neighbour has exactly one of these.
UNTRACKED_CAUSES = (
    Column("withheld", float, "the neighbour had made no message recently enough"),
    Column("sender", float, "the sender's processor dropped the message, or was still signing it"),
    Column("access", float, "the sender's radio dropped the message, or had yet to deliver it"),
    Column("channel", float, "the message was lost on air"),
    Column("certificate", float, "the receiver lacked the certificate"),
    Column("receiver", float, "a processor that was busy with checks dropped or delayed it"),
    Column("check", float, "the receiver rejected the message"),
    Column("waiting", float, "the message was waiting for its key"),
    Column("classical", float, "the scheme or either station gives no quantum-safe proof"),
)

TABLES: Mapping[str, Table] = {
    "stations": _table(
        "one stay of a station in the run",
        _STATION,
        Column("name", str, "its SUMO id, or a fixed station's name"),
        Column("role", str, "`vehicle`, `rsu` or `attacker`"),
        Column("pqc", bool, "whether it has post-quantum keys; if not, it is legacy"),
        Column("joined", float, "when it appeared"),
        Column("left", float, "when it went, or the end of the run"),
        Column("vehicle_class", str, "the name of its class in the fleet"),
    ),
    "messages": _table(
        "one message handed to the radio",
        _TIME,
        _STATION,
        Column("kind", str, "such as `cam`, `alert`, `unsigned-alert`, `kem-ek` or `kem-ct`"),
        Column("honest", bool, "false for an attacker's"),
        Column("bytes", int, "its size before fragment and radio headers: the next seven summed"),
        *BYTE_PURPOSES,
        Column("header_bytes", int, "fragment and radio headers, over all its frames"),
        Column("frames", int, "its frames that went on air"),
        Column("airtime", float, "their time on air"),
        Column("message", int, "its id in the run, counted from 0 in the order of making"),
        Column(
            "over_limit", str, "why it was split, if it was: `geonetworking`, `wsmp` or `frame`"
        ),
    ),
    "operations": _table(
        "one cryptographic operation, run once and charged to one station or more",
        _TIME,
        Column("algorithm", str, "the algorithm's name"),
        Column("operation", str, "such as `keygen`, `sign`, `verify` or `encapsulate`"),
        Column("host_time", float, "measured on this host; empty if modelled, or a reused verdict"),
        Column("charged_time", float, "drawn from the device profile; the mean if shared"),
        Column("times_charged", int, "stations that paid; a broadcast's check is run once"),
        Column("estimated", bool, "the profile lacks it, so its cost was scaled from the default"),
    ),
    "exchanges": _table(
        "one completed handshake or accepted alert",
        Column(
            "time",
            float,
            "when it began: a key was received, an alert was made, or a DENM's sender crashed",
        ),
        Column("kind", str, "`handshake`, `alert`, `sealed-alert` or `denm`"),
        Column("sender", int, "the station that replied, or that crashed"),
        Column("receiver", int, "the key's owner, or the station that accepted"),
        Column("hops", int, "2 if an RSU relayed it"),
        Column("latency", float, "until the receiver finished: the next four summed"),
        *LATENCY_PARTS,
    ),
    "delivery": _table(
        "one 25 m band of distance, for honest messages made after `verdict.warmup`",
        _RECEIVERS,
        Column("distance", float, "the band's near edge, as the message was made"),
        Column("offered", int, "messages times intended receivers, behind buildings too"),
        Column("received", int, "received whole"),
        Column("confirmed", int, "proof against a quantum attacker by `verdict.confirm_deadline`"),
        *OUTCOMES,
        Column("clear_offered", int, "offered by messages that shared the air with no other"),
        Column(
            "clear_received", int, "of `clear_offered`, received whole: what range alone allows"
        ),
        Column("latency", float, "mean over the band's accepted pairs"),
        WAITING,
        Column("pair_time", float, "time that pairs within `verdict.range` spent in the band"),
        Column("tracked_time", float, "the part of `pair_time` that counts for `tracked_share`"),
        Column("tracked_time_quantum_safe", float, "`tracked_time` under quantum-safe trust"),
    ),
    "classes": _table(
        "one class of sender at one class of receiver, in a mixed fleet",
        Column("sender", str, "a name from `fleet`; without that, `pqc` or `legacy`"),
        Column("receiver", str, "the receiving class, named as `sender` is"),
        Column("pair_time", float, "time within `verdict.range`, summed over such pairs"),
        Column(
            "tracked_share",
            float,
            "the share of `pair_time` in which the receiver tracked the sender",
        ),
        Column("tracked_share_quantum_safe", float, "`tracked_share` under quantum-safe trust"),
        Column("warnings", int, "events of hard braking times their receivers"),
        Column("warned_share", float, "the share of `warnings` trusted within 300 ms"),
        Column("warned_share_quantum_safe", float, "`warned_share` under quantum-safe trust"),
        Column("offered", int, "messages times their receivers within `verdict.range`"),
        Column("verified_pdr", float, "of `offered`: accepted in time, even by a queue that grows"),
        Column("confirmed_pdr", float, "of `offered`: confirmed by `verdict.confirm_deadline`"),
    ),
    "latencies": _table(
        "one 2% wide bin of a histogram, for pairs within `verdict.range`",
        _RECEIVERS,
        Column("moment", str, "`accepted`, `confirmed`, or `first-verified` after entering range"),
        Column("latency", float, "the bin's centre"),
        Column("count", int, "pairs in the bin"),
    ),
    "samples": _table(
        "one station in one second",
        _TIME,
        _STATION,
        Column("x", float, "position in SUMO's coordinates"),
        Column("y", float, "position in SUMO's coordinates"),
        Column("cbr", float, "busy share of its channel over that second"),
        Column("backlog", float, "work waiting on its processor"),
        Column("offered", int, "counted messages for it from within `verdict.range`"),
        Column("verified", int, "of `offered`, accepted within `verdict.deadline`"),
    ),
    "events": _table(
        "one thing that happened to a station",
        _TIME,
        _STATION,
        Column("event", str, "`crashed`, `key-agreed`, `alert-accepted`, `lane-changed` and so on"),
    ),
    "observations": _table(
        "one choice made by the `adaptive` scheme's policy",
        _TIME,
        _STATION,
        Column("cbr", float, "what the policy saw: the channel's busy share"),
        Column("backlog", float, "what the policy saw: work waiting on the processor"),
        Column("queued_frames", int, "what the policy saw: frames waiting in the MAC"),
        Column("previous", str, "the scheme in use before"),
        Column("chosen", str, "the scheme in use after, once the floor was applied"),
        Column("neighbours", int, "what the policy saw: stations heard since its last choice"),
        Column("speed", float, "what the policy saw: the station's speed, in metres a second"),
        Column("received", float, "what the policy saw: secured messages a second, over that time"),
        Column("failed", float, "what the policy saw: the share of those unchecked or rejected"),
    ),
    "receptions": _table(
        "one message at one receiver, with `output.trace`; a late confirmation adds another",
        Column("time", float, "when the message, or the proof that confirms it, arrived whole"),
        Column("message", int, "its id in `messages`"),
        Column("kind", str, "as in `messages`"),
        Column("sender", int, "the station that sent it"),
        Column("receiver", int, "the station that received it"),
        Column("distance", float, "between the two, at `time`"),
        Column("made", float, "when the sender began to make it"),
        Column("signed", float, "when the sender's processor had finished it"),
        Column("done", float, "when the receiver had this outcome; empty if `dropped`"),
        Column(
            "outcome",
            str,
            "`accepted`, `pending`, `confirmed`, `rejected`, `no-certificate`, `stale`, "
            "`duplicate`, `dropped`, `revoked` or `motion-confirmed`",
        ),
        Column("reason", str, "why it was not accepted"),
    ),
}
OPTIONAL_TABLES = ("classes", "receptions")
"""A run that has no rows for one of these has no file for it."""


def _by_trust(name: str, meaning: str) -> tuple[Column, Column]:
    """A measure under any trust, and under quantum-safe trust."""
    return (
        Column(name, float, meaning),
        Column(f"{name}_quantum_safe", float, f"`{name}` under quantum-safe trust"),
    )


SUMMARY_COLUMNS = (
    Column("fingerprint", str, "a hash of everything that was simulated"),
    Column("security_label", str, "whom the scheme protects against"),
    Column(
        "quantum_claim",
        str,
        "what a quantum attacker cannot forge, as the scheme claims: `nothing`, `certificates`, "
        "`confirmed` messages or `accepted` ones",
    ),
    Column("estimated_costs", str, "operations whose cost the device profile lacks"),
    Column("modelled_algorithms", str, "algorithms that exist only as published sizes and times"),
    Column("protocol_family", str, "`awareness`, `alert` or `key-exchange`: how the run is judged"),
    Column("steady", bool, "delivery, load and backlog did not drift; empty if too short to tell"),
    Column("warmup_added", float, "how much `verdict.warmup` and `duration` grew to be `steady`"),
    Column("vehicles", int, "mean number present; outside `awareness`, all that took part"),
    Column("mean_speed", float, "of the vehicles, in metres a second"),
    Column("neighbours", float, "mean intended receivers within `verdict.range` of a message"),
    Column("message_rate", float, "CAMs made a second by each vehicle"),
    Column("certificate_share", float, "the share of CAMs that carried a certificate, or a piece"),
    Column("frames_sent", int, "frames put on air, in the whole run like every count"),
    Column("frames_received", int, "frames decoded, summed over receivers"),
    Column("lost_to_collision", int, "receptions that only interference spoiled"),
    Column("lost_to_errors", int, "receptions too weak, or missed while locked on another frame"),
    Column("lost_while_sending", int, "receptions missed while sending"),
    Column("collision_probability", float, "lost to collision ÷ (decoded + lost to collision)"),
    Column("cbr", float, "busy share of the channel, own sending included, over station-seconds"),
    Column("pdr", float, "of messages × stations within `verdict.range`: received whole"),
    Column("verified_pdr", float, "as `pdr`, but accepted within `verdict.deadline`"),
    Column("verified_pdr_pqc", float, "`verified_pdr` at PQC receivers"),
    Column("verified_pdr_legacy", float, "`verified_pdr` at legacy receivers"),
    Column("confirmed_pdr", float, "as `pdr`, but confirmed within `verdict.confirm_deadline`"),
    *(
        Column(f"{o.name}_share", float, f"of the pairs that `pdr` counts: {o.meaning}")
        for o in (*OUTCOMES[1:], WAITING)
    ),
    Column("clear_pdr", float, "`pdr` of messages that shared the air with no other"),
    Column("message_bytes", float, "mean size of honest, secured messages, before headers"),
    Column("max_message_bytes", int, "the largest honest, secured message, before headers"),
    Column("message_airtime", float, "mean time on air of honest, secured messages"),
    Column("latency", float, "mean over `exchanges`; for `awareness`, over accepted pairs"),
    *(
        Column(f"latency_{part.name}", float, f"of `latency`: {part.meaning}")
        for part in LATENCY_PARTS
    ),
    *(
        Column(f"latency_p{rank}", float, f"the {rank}th percentile of `latency`")
        for rank in (50, 95, 99)
    ),
    Column("confirm_latency_p50", float, "median time to post-quantum confirmation"),
    Column("first_verified_p50", float, "median time from entering range to a verified message"),
    Column("never_verified_share", float, "of pairs that entered range: no message verified there"),
    *_by_trust(
        "tracked_share",
        "of pairs within `verdict.range` × time: the receiver trusts the neighbour's motion from a "
        "message that is fresh enough for its speed",
    ),
    *_by_trust("tracked_share_100m", "`tracked_share` of the pairs within 100 m"),
    *_by_trust("awareness", "`tracked_share` with a fixed window of 1 s"),
    *(
        column
        for cause in UNTRACKED_CAUSES
        for column in _by_trust(f"untracked_{cause.name}_share", f"untracked: {cause.meaning}")
    ),
    Column("braking_events", int, "counted events of hard braking that had a receiver in range"),
    *_by_trust(
        "warned_share", "of the receivers of `braking_events`: trusted a warning within 300 ms"
    ),
    *_by_trust("warned_share_150ms", "`warned_share` within 150 ms"),
    Column("conflicts", int, "times that a receiver was on a collision course with a vehicle"),
    *_by_trust(
        "conflict_warned_share",
        "of `conflicts`: the receiver trusted the vehicle early enough to stop",
    ),
    *_by_trust("conflict_lead_p5", "5th percentile of the time from first trust to the conflict"),
    Column("gap_p95", float, "95th percentile of the time between a neighbour's verified messages"),
    *_by_trust("information_age", "mean age of the newest trusted motion of a neighbour"),
    Column("information_age_whole", float, "`information_age` of messages trusted in every byte"),
    Column("processor_load", float, "work accepted by processors over their core-seconds"),
    Column(
        "accelerator_load", float, "`processor_load` of the hardware unit; empty if it was idle"
    ),
    Column("processor_drops", int, "jobs refused by a full processor queue"),
    Column("messages_unsent", int, "messages that a full processor or MAC queue refused"),
    Column("actions_dropped", int, "frames and commands for a station that had left"),
    Column("handshakes_possible", int, "distinct pairs in which the replier heard the key"),
    Column("handshakes_completed", int, "distinct pairs that ended with the same key"),
    Column("alerts_accepted", int, "alerts accepted, once per alert and station"),
    Column("alerts_rejected", int, "alerts rejected, the unsigned one included"),
    Column("lane_changes", int, "lane changes that alerts caused, as seen in SUMO"),
    Column("forgeries_received", int, "an attacker's messages received whole, over receivers"),
    Column(
        "forgeries_delivered",
        int,
        "of `forgeries_received`: passed on at once, even if never confirmed",
    ),
    Column(
        "forgeries_accepted",
        int,
        "forgeries finally trusted, or proved with a motion outside the scheme's bound",
    ),
    Column("forgeries_motion", int, "of `forgeries_received`: passed on as proved in motion alone"),
    Column("false_position_max", float, "the largest error of position among `forgeries_motion`"),
    Column(
        "false_velocity_max",
        float,
        "the largest error of velocity among `forgeries_motion`, in metres a second",
    ),
    Column("forgery_cost", float, "mean processor time that a forgery cost a receiver on arrival"),
    Column("forgery_cost_max", float, "the most processor time that one forgery cost one receiver"),
    *_by_trust("awareness_worst", "under attack: `awareness` of the worst-served vehicle"),
    Column("pseudonym_changes", int, "under `link`: changes that the attacker heard both sides of"),
    Column("pseudonyms_linked", int, "of `pseudonym_changes`, those that it linked rightly"),
    Column("reselections", int, "sidelink: grants selected in place of an earlier one"),
    Column("size_reselections", int, "of `reselections`, those because a message did not fit"),
    Column("one_shots", int, "sidelink: blocks sent outside any grant"),
    Column("segments", int, "sidelink: blocks that carried only a part of a message"),
    Column("padding_bytes", int, "sidelink: the empty part of all blocks"),
    Column("padding_share", float, "`padding_bytes` over the size of all blocks"),
    Column("repeats_dropped", int, "sidelink: blocks not repeated, for the occupancy limit"),
    Column(
        "messages_over_limit", int, "sidelink: of `messages_unsent`, those over the occupancy limit"
    ),
    Column("messages_too_large", int, "sidelink: of `messages_unsent`, those that no block holds"),
    Column("warnings", str, "what limited the run, in words"),
    Column("notices", str, "the warnings and notes as data: a JSON list of `code` and `values`"),
)
# The standard columns that a protocol fills, if any does.
PROTOCOL_COLUMNS = tuple(
    column
    for column in SUMMARY_COLUMNS
    if column.name.startswith(("message_rate", "handshakes_", "alerts_"))
)
