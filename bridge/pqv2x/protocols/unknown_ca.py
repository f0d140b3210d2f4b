"""Vehicles learn an unknown CA's certificate from their neighbours: IEEE 1609.2's P2PCD."""

from dataclasses import replace
from functools import partial

import numpy as np
from pydantic import Field

from pqv2x._native import NEVER, StationMap
from pqv2x.crypto.hashes import sha256
from pqv2x.errors import InputError
from pqv2x.plugins import PluginSettings, with_settings
from pqv2x.protocols import (
    CAM,
    Arrival,
    Cell,
    Column,
    MessageType,
    PkiHost,
    Protocol,
    Role,
    Verification,
    built_in_protocol,
    register_protocol,
)
from pqv2x.protocols.awareness import Awareness
from pqv2x.protocols.spreading import scheme_with_ca, wait_s
from pqv2x.security import Purpose, Scheme, Stations
from pqv2x.security.encodings import HASHED_ID3_BYTES
from pqv2x.security.pki.signer import Signer
from pqv2x.security.pki.tickets import TicketAuthority
from pqv2x.settings import RunSettings
from pqv2x.streams import stream
from pqv2x.units import NS_PER_MS

ANSWER = MessageType("p2pcd", secured=False, auxiliary=True)
# SAE J2945/1, table 10, at second hand.
_LONGEST_BACKOFF_NS = 250 * NS_PER_MS
_ENOUGH_ANSWERS = 3
_LONGEST_ANSWER_BYTES = 65_535


class UnknownCaSettings(PluginSettings):
    share: float = Field(0.1, gt=0, le=1)
    """The share of the scheme's vehicles that enter without their neighbours' CA's certificate."""


class CaCertificate:
    """The AA's certificate, if the encoding has one. The root signs the CA's other keys apart."""

    def __init__(self, scheme: Scheme, seed: int) -> None:
        authority, rng = scheme.pki, stream(seed, "keys", "\0p2pcd")
        self._authority = authority if isinstance(authority, TicketAuthority) else None
        self._standard = authority.chain.get("aa", b"")
        keys = [
            k for name, k in scheme.authority.items() if name != "signing" or not self._standard
        ]
        self._root = Signer.like(keys, scheme.meter, rng)
        self._signed = self._standard + b"".join(key.public for key in keys)
        self.encoded = self._signed + self._root.sign(self._signed, rng)
        self.hashed_id3 = sha256(self._standard or self._signed)[-HASHED_ID3_BYTES:]

    def is_certified(self, data: bytes) -> bool:
        """Whether the root, which every receiver has, certified these bytes."""
        signed, signatures = data[: len(self._signed)], data[len(self._signed) :]
        if self._authority and self._standard:
            try:
                if not replace(self._authority, aa=data[: len(self._standard)]).verify_chain():
                    return False
            except ValueError:
                return False
        return self._root.verify(signed, signatures, True) if self._root.keys else not signatures


@register_protocol
@with_settings(UnknownCaSettings)
class UnknownCa(Protocol):
    name = "p2pcd"
    uses_settings = Awareness.uses_settings
    message_types = (ANSWER, CAM)
    columns = (
        Column("ca_bytes", int, "an answer's size: the CA's certificate"),
        Column("ca_learned", float, "share of the vehicles that lacked it and learned it"),
        Column("ca_wait_p50", float, "seconds from their entry until half of them had"),
        Column("ca_wait_p95", float, "the same for 95% of them"),
        Column("ca_answers", int, "answers sent"),
    )
    host: PkiHost

    @classmethod
    def check_settings(cls, settings: RunSettings) -> None:
        scheme = scheme_with_ca(settings)
        if (size := len(CaCertificate(scheme, settings.seed).encoded)) > _LONGEST_ANSWER_BYTES:
            raise InputError(
                f"Under {scheme.name} the CA's certificate has {size:,} B, and an answer can have "
                f"{_LONGEST_ANSWER_BYTES:,}: vehicles must get it from a trust list. Try "
                "security.ca_signature=Falcon-padded-512."
            )

    def __init__(self, host: PkiHost) -> None:
        super().__init__(host)
        self._scheme = scheme = host.schemes.all[0]
        self._certificate = CaCertificate(scheme, host.settings.seed)
        self.companions = [built_in_protocol("awareness", host)]
        self._known_ns = host.pki.store.issuer_known_ns[scheme.code] = StationMap()
        self._entered_ns: dict[int, int] = {}  # of those that lacked it
        self._learned_ns: dict[int, int] = {}
        self._answers_heard: dict[int, int] = {}  # by each holder that is waiting to answer
        self._answers = 0

    def joined(self, station: int) -> None:
        host, one = self.host, np.array([station], np.uint32)
        may_lack = host.role(station) is Role.VEHICLE and host.pqc(one).item()
        if may_lack and host.rng(station, "p2pcd").random() < self.options.share:
            self._entered_ns[station] = host.now_ns
        else:
            self._known_ns.set(one, np.array([host.now_ns]))

    def left(self, station: int) -> None:
        self._answers_heard.pop(station, None)
        self.host.pki.wanted_issuers.pop(station, None)

    def hear(self, arrival: Arrival, verification: Verification) -> None:
        if arrival.sent.type is ANSWER:
            self._hear_answer(arrival.data, arrival.receivers)
        elif (message := verification.message) and verification.confirms is None:
            receivers, wanted = arrival.receivers, self._certificate.hashed_id3
            # Only a ticket says who issued it. Its digest does not.
            if (message.certificate or message.part) and verification.scheme is self._scheme:
                lacking = self._known_ns.absent(receivers).tolist()
                self.host.pki.wanted_issuers.update(dict.fromkeys(lacking, wanted))
            if wanted in message.requests:
                self._hear_request(receivers)

    def results(self) -> dict[str, Cell]:
        entered_ns = self._entered_ns
        learned_ns = {each: ns for each, ns in self._learned_ns.items() if ns <= self.host.now_ns}
        return {
            "ca_bytes": len(self._certificate.encoded),
            "ca_learned": len(learned_ns) / len(entered_ns) if entered_ns else None,
            "ca_wait_p50": wait_s(entered_ns, learned_ns, 0.5),
            "ca_wait_p95": wait_s(entered_ns, learned_ns, 0.95),
            "ca_answers": self._answers,
        }

    def _hear_request(self, receivers: Stations) -> None:
        host = self.host
        holders = receivers[(self._known_ns.get(receivers) <= host.now_ns) & host.pqc(receivers)]
        for station in holders.tolist():
            if station not in self._answers_heard:
                self._answers_heard[station] = 0
                due_ns = host.now_ns + host.rng(station, "p2pcd").randrange(_LONGEST_BACKOFF_NS)
                answer = partial(host.when_allowed, station, ANSWER, partial(self._answer, station))
                host.at(due_ns, station, answer)

    def _answer(self, station: int) -> None:
        if self._answers_heard.pop(station) < _ENOUGH_ANSWERS:
            self._answers += 1
            pieces = [(Purpose.CERTIFICATE, self._certificate.encoded)]
            self.host.send_unsecured(station, ANSWER, pieces)

    def _hear_answer(self, data: bytes, receivers: Stations) -> None:
        host = self.host
        if data == self._certificate.encoded:
            for station in self._answers_heard.keys() & receivers.tolist():
                self._answers_heard[station] += 1
        if not len(lacking := self._known_ns.absent(receivers)):
            return
        is_true, work = host.meter.measure(self._certificate.is_certified, data)
        done_ns, _ = host.charge_checks(lacking, work)
        if is_true:
            learners, done_ns = lacking[done_ns != NEVER], done_ns[done_ns != NEVER]
            self._known_ns.set(learners, done_ns)
            self._learned_ns.update(zip(learners.tolist(), done_ns.tolist(), strict=True))
            for station in learners.tolist():
                host.pki.wanted_issuers.pop(station, None)
