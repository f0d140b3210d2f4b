"""What a scheme costs a vehicle off the air: tickets to make, fetch and store, and the lists.

The figures come from one real enrolment, so a plugin's scheme needs to declare nothing.
"""

from collections.abc import Callable, Iterator
from enum import StrEnum
from random import Random
from typing import NamedTuple, TypeVar

from msgspec import Struct

from pqv2x.crypto import ECDSA, Key, Meter
from pqv2x.device import DeviceProfile
from pqv2x.device.charging import charged_cost
from pqv2x.errors import InputError
from pqv2x.plugins import PluginValues
from pqv2x.security import registry
from pqv2x.security.clock import CLOCK_START_NS
from pqv2x.security.encodings import Encoding
from pqv2x.security.message import MessageType, SignRequest, join
from pqv2x.security.pki import crl, linkage
from pqv2x.security.scheme import Identity, Scheme
from pqv2x.security.scheme_set import measuring_encoding
from pqv2x.security.sizes import PAPERS_PAYLOAD_BYTES, payload_of
from pqv2x.security.tesla import AnchoredChain, KeyChain
from pqv2x.settings import RunSettings
from pqv2x.units import NS_PER_MS, NS_PER_S

REVOKED_VEHICLES = 10_000  # what the SCMS's designers planned for, at second hand
LEAN_WEEKS = 4
SEED_BYTES = 32  # from which a vehicle derives all its keys
# Europe's trust list of the test level, of 14 March 2025: 29 roots, and its manager's certificate.
_TRUST_LIST_BYTES, _TRUST_LIST_CERTIFICATES = 11_962, 30
_POINT_BYTES = 33
_LINKAGE_BYTES = 2 * linkage.VALUE_BYTES + 4  # the vehicle's value, and its group's with an index
_AWARENESS = MessageType("any", service="awareness")
_ALERT = MessageType("any", alert=True, service="hazard")
_MESSAGES_TRIED = 20  # as a scheme may sign only some
_MESSAGE_GAP_NS = 100 * NS_PER_MS
_SIGNATURE_END_BYTES = 16  # an encoding may put its own bytes before a signature's parts

_Result = TypeVar("_Result")


class System(NamedTuple):
    """How a region provisions its vehicles. The values are from its policy, at second hand."""

    name: str
    tickets_a_week: int
    weeks_ahead: int
    # Butterfly keys spare a vehicle the upload of ECDSA keys, and linkage values revoke it.
    is_scms: bool


US = System("us", linkage.TICKETS_A_WEEK, 156, True)
EUROPE = System("europe", 100, 13, False)


class Evidence(StrEnum):
    """Against whom a recorded message proves its sender to a third party, from the weakest up."""

    NONE = "none"
    CLASSICAL = "classical"
    QUANTUM_SAFE = "quantum-safe"


_strength = list(Evidence).index


class Budget(Struct, frozen=True):
    """One vehicle's. docs/reference/files.csv defines each field, as a column of lifecycle.csv."""

    scheme: str
    algorithms: str
    system: str
    is_lean: bool
    weeks_ahead: int
    ticket_bytes: int
    tickets_a_week: int
    download_bytes_a_week: int
    upload_bytes_a_week: int
    key_time_s_a_week: float | None  # None if the device has no time for one of the algorithms
    key_time_is_estimated: bool
    storage_bytes: int
    trust_list_bytes: int
    crl_bytes: int
    crl_is_standard: bool
    message_evidence: Evidence
    alert_evidence: Evidence


class _Step(NamedTuple):
    algorithm: str
    operation: str
    first_argument: object
    result: object


class _RecordingMeter(Meter):
    def __init__(self, values: PluginValues) -> None:
        super().__init__(True, values)
        self.steps: list[_Step] = []

    def is_timed(self, algorithm: str) -> bool:
        return True  # so that `run` sees every signature

    def run(
        self,
        algorithm: str,
        operation: str,
        function: Callable[..., _Result],
        *args: object,
        **kw: object,
    ) -> _Result:
        result = super().run(algorithm, operation, function, *args, **kw)
        self.steps.append(_Step(algorithm, operation, args[0] if args else None, result))
        return result

    def take(self) -> list[_Step]:
        steps, self.steps = self.steps, []
        return steps


def budgets(settings: RunSettings, profile: DeviceProfile) -> list[Budget]:
    """Of `security.scheme`: as its region provisions today, then lean. Empty without certificates.

    A lean vehicle loads `LEAN_WEEKS` ahead, and fetches only what the CA adds to each ticket.
    """
    security, rng, meter = settings.security, Random(0), _RecordingMeter(settings.plugin)
    kind = registry.scheme_type(security.scheme)
    if not kind.uses_certificates:
        return []
    system = US if security.encoding == "wave" else EUROPE
    scheme, encoding = kind(security, meter, 0, rng), measuring_encoding(security)
    encoding.admit(scheme, rng)
    meter.take()
    identity = scheme.enrol(CLOCK_START_NS, rng)
    steps, ticket = meter.take(), identity.certificate.encoded

    tickets = _tickets_a_week(identity, system)
    issued = [s.result for s in steps if s.operation != "keygen" and isinstance(s.result, bytes)]
    beside_ticket = [each for each in issued if not _is_in(each, ticket)]
    whole_bytes = len(ticket) + sum(map(len, beside_ticket))
    lean_bytes = min(sum(map(len, issued)) + _scms_bytes(identity, system), whole_bytes)
    work = [(s.algorithm, s.operation, 1) for s in steps if s.operation == "keygen"]
    if isinstance(identity.state, KeyChain):
        work.append(("SHA-256", "hash", _hashes(identity.state)))
    key_time_s, is_estimated = _time_s(work, settings, profile)
    signers = [meter.signature(key.algorithm) for key in _signing_keys(scheme.authority)]
    signature_bytes = sum(each.signature_bytes for each in signers)
    ecdsa = meter.signature(ECDSA)
    signature_growth = signature_bytes - ecdsa.signature_bytes
    key_growth = sum(each.public_key_bytes for each in signers) - ecdsa.public_key_bytes
    trust_list_growth = _TRUST_LIST_CERTIFICATES * (key_growth + signature_growth)
    keys = _signing_keys(identity.keys), _signing_keys(scheme.authority)
    evidence = [
        min(_evidence(scheme, encoding, identity, meter, type, rng), key=_strength)
        for type in (_AWARENESS, _ALERT)
    ]

    def budget(is_lean: bool, weeks: int, download_bytes: int) -> Budget:
        return Budget(
            scheme=scheme.name,
            algorithms=" under ".join(" + ".join(k.algorithm for k in each) for each in keys),
            system=system.name,
            is_lean=is_lean,
            weeks_ahead=weeks,
            ticket_bytes=len(ticket),
            tickets_a_week=tickets,
            download_bytes_a_week=tickets * download_bytes,
            upload_bytes_a_week=tickets * _upload_bytes(identity, system),
            key_time_s_a_week=key_time_s and tickets * key_time_s,
            key_time_is_estimated=is_estimated,
            storage_bytes=weeks * tickets * download_bytes + SEED_BYTES,
            trust_list_bytes=_TRUST_LIST_BYTES + trust_list_growth + signature_growth,
            crl_bytes=_crl_bytes(system, weeks * tickets) + signature_bytes,
            crl_is_standard=system.is_scms and tickets <= linkage.MAX_TICKETS_A_WEEK,
            message_evidence=evidence[0],
            alert_evidence=evidence[1],
        )

    return [budget(False, system.weeks_ahead, whole_bytes), budget(True, LEAN_WEEKS, lean_bytes)]


def _time_s(
    work: list[tuple[str, str, int]], settings: RunSettings, profile: DeviceProfile
) -> tuple[float | None, bool]:
    """Of each algorithm and operation, so many times; and whether any cost is an estimate."""
    try:
        costs = [(charged_cost(profile, settings.device, name, op), n) for name, op, n in work]
    except InputError:  # a plugin's algorithm may lack this time, as no run charges for it
        return None, False
    return sum(cost.mean_s * n for cost, n in costs), any(cost.estimated for cost, _ in costs)


def _signing_keys(keys: dict[str, Key]) -> list[Key]:
    return [key for key in keys.values() if key.algorithm]


def _is_ecdsa(key: Key) -> bool:
    return key.algorithm.startswith("ECDSA")


def _is_in(signature: bytes, data: bytes) -> bool:
    return signature[-_SIGNATURE_END_BYTES:] in data


def _tickets_a_week(identity: Identity, system: System) -> int:
    """Nobody knows when a vehicle will be driven, so it needs a ticket for every window."""
    if identity.expires_ns is None:
        return system.tickets_a_week
    lifetime_ns = identity.expires_ns - identity.certificate.start_ns
    return max(-(-linkage.WEEK_S * NS_PER_S // lifetime_ns), system.tickets_a_week)


def _upload_bytes(identity: Identity, system: System) -> int:
    keys, chain_bytes = dict(identity.keys), 0
    if isinstance(chain := identity.state, KeyChain):
        chain_bytes = len(chain.root.salt + chain.root.commitment)
    if isinstance(chain, AnchoredChain):
        keys.pop("alert", None)  # the chain's tree certifies it, so the CA never sees it
    point_bytes = 0 if system.is_scms else _POINT_BYTES
    return chain_bytes + sum(point_bytes if _is_ecdsa(k) else len(k.public) for k in keys.values())


def _scms_bytes(identity: Identity, system: System) -> int:
    """The fields of a US ticket, besides its signatures, that its holder cannot work out."""
    if not system.is_scms:
        return 0
    return _LINKAGE_BYTES + _POINT_BYTES * sum(map(_is_ecdsa, identity.keys.values()))


def _hashes(chain: KeyChain) -> int:
    tree_nodes = 2 * (len(chain.checkpoints) + 1) - 1 if isinstance(chain, AnchoredChain) else 0
    return chain.timetable.last_index + tree_nodes


def _crl_bytes(system: System, tickets_held: int) -> int:
    """Without linkage values, a list must name every ticket that a vehicle has loaded."""
    if system.is_scms:
        entries, entry_bytes = REVOKED_VEHICLES, crl.LINKED_ENTRY_BYTES
        empty = crl.encode_linked([], system.tickets_a_week, CLOCK_START_NS)
    else:
        entries, entry_bytes = REVOKED_VEHICLES * tickets_held, crl.HASHED_ENTRY_BYTES
        empty = crl.encode_hashed([], CLOCK_START_NS)
    more_count_bytes = (entries.bit_length() - 1) // 8
    return len(empty) + more_count_bytes + entries * entry_bytes


def _evidence(
    scheme: Scheme,
    encoding: Encoding,
    identity: Identity,
    meter: _RecordingMeter,
    type: MessageType,
    rng: Random,
) -> Iterator[Evidence]:
    """For each of some messages, the strongest signature of its sender's that it carries.

    A tag is no evidence, as anyone can make it once its key is public.
    """
    has_pq_ca = any(key.quantum_safe for key in scheme.authority.values())
    start_ns = CLOCK_START_NS + (_MESSAGES_TRIED * _MESSAGE_GAP_NS if type.alert else 0)
    for number in range(_MESSAGES_TRIED):
        clock_ns = start_ns + number * _MESSAGE_GAP_NS
        request = SignRequest(type, payload_of(PAPERS_PAYLOAD_BYTES), clock_ns, True)
        data = join(encoding.secure(scheme, identity, request, rng))
        signers = [
            step.first_argument
            for step in meter.take()
            if step.operation == "sign" and isinstance(step.result, bytes)
            if _is_in(step.result, data)
        ]
        levels = [
            Evidence.QUANTUM_SAFE if key.quantum_safe and has_pq_ca else Evidence.CLASSICAL
            for key in identity.keys.values()
            if key.pair in signers
        ]
        yield max(levels, key=_strength, default=Evidence.NONE)
