"""Whether each captured message is its signer's, under IEEE 1609.2 and each of our schemes."""

from collections.abc import Iterable, Mapping
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from pqv2x import crypto, its
from pqv2x._native import (
    CapturedKeyChain,
    CapturedMessage,
    Dot2Certificate,
    ItsPacket,
    parse_extension,
)
from pqv2x.capture import reading
from pqv2x.capture.certificates import (
    Certificate,
    CertificateStore,
    Failed,
    Finding,
    Unchecked,
    Untrusted,
    post_quantum_algorithms,
    post_quantum_holds,
)
from pqv2x.crypto import commitment
from pqv2x.its import Algorithm, AuthorityPolicy, Record
from pqv2x.seam import Stations
from pqv2x.security.clock import station_clock_ns
from pqv2x.security.encodings.dot2.part_record import read_part
from pqv2x.security.message import CertificatePart
from pqv2x.security.pki.parts import Check, PartStore
from pqv2x.security.schemes.tesla import SHARES_NEEDED, SHARES_TOTAL
from pqv2x.security.tesla import TESLA_FIELDS_BYTES

MAX_TAGS = 2_000_000
_READER = np.zeros(1, np.uint32)  # a capture is one receiver
_PARTS_KEPT = 20_000  # of the latest, as a file of false ones must not fill the memory
_HASH_BYTES, _ROOT_BYTES, _KEY_FRAME_BYTES = 32, 36, 26
_STRIDE_ANCHOR_BYTES, _STRIDE_WINDOW_US = 32, 300_000_000
_TWICE_CERTIFIED = ("hybrid", "chasm", "partially-hybrid", "anchor-hybrid")
_WITHOUT_FIELDS = ("ecdsa", "ecdsa-brainpool", "pqc", "partially-hybrid")
_SCHEMES = (*_WITHOUT_FIELDS, *_TWICE_CERTIFIED, "zks", "zks-bound", "tesla", "anchor")


class _Signer:
    """A ticket, with the post-quantum key and certification that travel beside it."""

    def __init__(self, certificate: Certificate, store: CertificateStore) -> None:
        self.certificate, self._store = certificate, store
        store.reconstruct_key(certificate)
        self.key = certificate.key or (None, b"")
        self.policy = store.authorities.get(certificate.fields.issuer) or AuthorityPolicy()
        permissions = dict(certificate.fields.permissions)
        self.psids, self.own_ssp = set(permissions), permissions.get(its.OWN_PSID, b"")
        self.annex: tuple[bytes, bytes] | None = None
        self.annex_is_certified = self.sends_fields = self.has_credential = False

    def offer_annex(self, annex: tuple[bytes, bytes], packet: ItsPacket) -> None:
        """Keeps the first that the CA certified. Without the CA's key, that is the first of all."""
        if self.annex_is_certified or annex == self.annex or self.check_signature(packet):
            return
        key, certification = annex
        certified = self.certificate.hash + key
        if post_quantum_holds(self.policy.post_quantum_key, certified, certification):
            self.annex, self.annex_is_certified = annex, True
        self.annex = self.annex or annex

    @property
    def scheme(self) -> str:
        """The CA's word comes first: a forger could leave the post-quantum fields out."""
        if self.policy.scheme:
            return self.policy.scheme
        if not self.certificate.on_curve:
            is_anchor = self.key[0] == Algorithm.OWN and len(self.key[1]) == _ROOT_BYTES
            return "anchor" if is_anchor else "pqc"
        if self.annex:
            # Its anchor is as long as an SLH-DSA key, so only its short life tells it apart.
            life_us = self.certificate.fields.end_us - self.certificate.fields.start_us
            if len(self.annex[0]) == _STRIDE_ANCHOR_BYTES and life_us == _STRIDE_WINDOW_US:
                return "stride-hybrid"
            by_key_bytes = {0: "partially-hybrid", _ROOT_BYTES: "anchor-hybrid"}
            return by_key_bytes.get(len(self.annex[0]), "hybrid")
        if self.own_ssp:
            return "zks-bound" if len(self.own_ssp) == commitment.COMMITMENT_BYTES else "zks"
        return "tesla" if self.sends_fields else "ecdsa"

    @cached_property
    def keys(self) -> CapturedKeyChain | None:
        annexed_key = self.annex[0] if self.annex else b""
        roots = {"tesla": None, "anchor": self.key[1], "anchor-hybrid": annexed_key}
        root = roots.get(self.scheme, b"")
        is_root = root is None or len(root) == _ROOT_BYTES
        return CapturedKeyChain(root) if is_root else None

    @cached_property
    def chain(self) -> Finding:
        return self._store.check_chain(self.certificate)

    def check_signature(self, packet: ItsPacket) -> Failed | Unchecked | None:
        if self.scheme == "anchor":  # its tag stands where the signature would
            return None
        finding = self.certificate.check(packet.tbs_data, packet.signature)
        # A plugin's opaque key may merely have the length of an algorithm's.
        is_guess = self.key[0] == Algorithm.OWN and not self.policy.scheme
        return Unchecked.ALGORITHM if finding and is_guess else finding

    def fields_of(self, message: CapturedMessage) -> bytes:
        if self.scheme == "anchor" and (signature := message.packet.signature):
            return signature[1]
        return message.records.get(Record.FIELDS, b"")

    def check_certification(self, message: CapturedMessage) -> Finding:
        """The CA's post-quantum signature. `tesla`'s was checked as its root was rebuilt."""
        ca_key = self.policy.post_quantum_key
        if self.scheme in _TWICE_CERTIFIED:
            if self.annex is None:
                return Unchecked.NO_CREDENTIAL
            if _annex(message.records) not in (None, self.annex):
                return Failed.CERTIFICATE
            if ca_key and not self.annex_is_certified:
                return (
                    Failed.CERTIFICATE if post_quantum_algorithms(ca_key) else Unchecked.ALGORITHM
                )
        needs_key = self.scheme in (*_TWICE_CERTIFIED, "tesla")
        return Untrusted.NO_CA_KEY if needs_key and not ca_key else None

    def check_fields(self, message: CapturedMessage) -> Finding:
        fields, ticket_hash = self.fields_of(message), self.certificate.hash
        payload = message.packet.head + message.records.get(Record.BODY, b"")
        match self.scheme:
            case scheme if scheme in _WITHOUT_FIELDS:
                return Unchecked.ALGORITHM if fields else None
            case "hybrid" | "chasm" if self.annex and post_quantum_algorithms(self.annex[0]):
                signed = payload + message.records.get(Record.PART, b"") + ticket_hash
                holds = post_quantum_holds(self.annex[0], signed, fields)
            case "zks":
                holds = crypto.proof_system().verify(fields, payload + ticket_hash)
            case "zks-bound":
                context = ticket_hash + fields[:_HASH_BYTES] + payload
                holds = commitment.verify_opening(self.own_ssp, context, fields[_HASH_BYTES:])
            case "anchor" | "anchor-hybrid" | "tesla" if self.keys:
                if not self.keys.is_alert(fields):
                    return self._check_tag(self.keys, fields, ticket_hash + payload, message)
                holds = _alert_holds(self.keys, fields, ticket_hash + payload, message.packet)
            case _:
                return Unchecked.ALGORITHM
        return None if holds else Failed.POST_QUANTUM

    def _check_tag(
        self, keys: CapturedKeyChain, fields: bytes, covered: bytes, message: CapturedMessage
    ) -> Finding:
        clock_ns = message.time_us and station_clock_ns(message.time_us - its.EPOCH_UNIX_US)
        findings: dict[str, Finding] = {
            "holds": None,
            "wrong": Failed.POST_QUANTUM,
            "late": Unchecked.LATE_TAG,
            "no-root": Unchecked.NO_CREDENTIAL,
            "undisclosed": Unchecked.NO_KEY if self.scheme == "anchor" else Untrusted.NO_KEY,
        }
        return findings[keys.check(fields, covered, message.frame, clock_ns)]

    def adopt_credential(self, reader: Stations, credential: bytes) -> Stations:
        """What `tesla`'s shares gave, which may be false."""
        assert self.keys
        ca_key = self.policy.post_quantum_key
        root, rest = credential[:_ROOT_BYTES], credential[_ROOT_BYTES:]
        # Padding follows the signature. One that varies in length comes after its length.
        signatures = {rest[: each.output_bytes] for each in post_quantum_algorithms(ca_key)}
        signatures.add(rest[4:][: int.from_bytes(rest[:4])])
        covered = b"pqv2x/tesla" + self.certificate.hash + root
        certified = any(post_quantum_holds(ca_key, covered, each) for each in signatures)
        self.has_credential = (certified or not ca_key) and self.keys.adopt(root, certified)
        return reader


class Verifier:
    """Reads the whole capture first, as a certificate or a key may come after its messages."""

    def __init__(self, capture: reading.Capture, ca_paths: Iterable[Path]) -> None:
        self.store = CertificateStore(ca_paths)
        self.captured: dict[bytes, Certificate] = {}
        self._signers: dict[bytes, _Signer] = {}
        self._parts, self._parts_read = PartStore(), 0
        # By the digest of each signer that sends parts: whether they have given its certificate.
        self._is_rebuilt: dict[bytes, bool] = {}
        self.outside_validity = self.without_permission = 0
        if self._collect_certificates(capture):
            self._collect_keys(capture)

    def _collect_certificates(self, capture: reading.Capture) -> bool:
        """Returns whether any message has something of ours in it."""
        has_ours = False
        for message in capture:
            packet = message.packet
            for fields in filter(None, (packet.certificate, *packet.other_certificates)):
                certificate = self.store.add(fields)
                self.captured[certificate.digest] = certificate
            if Record.PART in message.records:
                self._collect_part(message)
            if max(len(self.captured), len(self._is_rebuilt)) > reading.MAX_SENDERS:
                raise capture.over_limit(f"{reading.MAX_SENDERS:,} certificates")
            if (
                packet.certificate
                and (annex := _annex(message.records))
                and (signer := self._signer(packet))
            ):
                signer.offer_annex(annex, packet)
            has_ours |= bool(message.records) or (packet.signature or (0,))[0] == Algorithm.OWN
        return has_ours

    def _collect_part(self, message: CapturedMessage) -> None:
        packet, digest = message.packet, _signer_digest(message.packet)
        self._is_rebuilt.setdefault(digest, False)
        if (signer := self._signers.get(digest)) and signer.annex_is_certified:
            return
        ticket = packet.certificate.canonical if packet.certificate else None
        if part := read_part(message.records[Record.PART], ticket):
            self._hear_part(digest, part, partial(self._adopt, packet))

    def _collect_shares(self, signer: _Signer, numbered: bytes) -> None:
        """A `tesla` message does not say how many it has, so each count is tried."""
        shares, name = numbered[1:], signer.certificate.hash
        for count in range(1, SHARES_NEEDED + 1):
            size, spare = divmod(len(shares), count)
            for n in range(count if size and not spare else 0):
                number, data = (numbered[0] + n) % SHARES_TOTAL, shares[n * size :][:size]
                share = CertificatePart(number, SHARES_TOTAL, data, SHARES_NEEDED)
                if not signer.has_credential:
                    self._hear_part(name, share, signer.adopt_credential)

    def _hear_part(self, name: bytes, part: CertificatePart, check: Check) -> None:
        self._parts_read += 1  # it stands for the time, which a file need not have
        self._parts.hear(name, part, _READER, self._parts_read, check)
        if self._parts_read % _PARTS_KEPT == 0:
            self._parts.forget_silent(self._parts_read - _PARTS_KEPT)

    def _adopt(self, packet: ItsPacket, reader: Stations, encoded: bytes) -> Stations:
        """Take a certificate that parts gave. The parts stay, as its annex may yet prove false."""
        try:
            fields = Dot2Certificate(encoded)
            annex = _annex(dict(parse_extension(encoded[fields.length :])))
        except ValueError:
            return reader[:0]
        if (digest := fields.hash[-its.HASHED_ID8_BYTES :]) == _signer_digest(packet):
            self.captured[digest], self._is_rebuilt[digest] = self.store.add(fields), True
            if annex and (signer := self._signer(packet)):
                signer.offer_annex(annex, packet)
        return reader[:0]

    def _collect_keys(self, capture: reading.Capture) -> None:
        tags = 0
        for message in capture:
            packet, body = message.packet, message.records.get(Record.BODY, b"")
            if not packet.signature and len(body) == _KEY_FRAME_BYTES:
                signer = self._signers.get(body[: its.HASHED_ID8_BYTES])
                # `keys` is cached, and `tesla` is not told from `ecdsa` before it sends fields.
                if signer and signer.sends_fields and signer.keys:
                    signer.keys.add_key_frame(body, message.frame)
                    tags += 1
            elif (signer := self._signer(packet)) and (fields := signer.fields_of(message)):
                is_signed = signer.check_signature(packet) is None
                signer.sends_fields |= is_signed
                if is_signed and signer.keys:
                    signer.keys.add_fields(fields, message.frame)
                    if signer.scheme == "tesla" and not signer.has_credential:
                        self._collect_shares(signer, fields[TESLA_FIELDS_BYTES:])
                    tags += 1
            if tags > MAX_TAGS:
                raise capture.over_limit(f"{MAX_TAGS:,} tags and key frames")
        for signer in self._signers.values():
            if signer.keys:
                signer.keys.settle()

    def _signer(self, packet: ItsPacket) -> _Signer | None:
        digest = _signer_digest(packet)
        if digest not in self._signers and (certificate := self.store.known.get(digest)):
            self._signers[digest] = _Signer(certificate, self.store)
        return self._signers.get(digest)

    def check(self, message: CapturedMessage) -> Finding:
        """The gravest finding on a signed message."""
        packet = message.packet
        if message.security_version == 2:
            return Unchecked.VERSION_2
        if (signer := self._signer(packet)) is None:
            return Unchecked.UNKNOWN_SIGNER if packet.digest else Unchecked.SELF_SIGNED
        made_us = packet.generation_time_us or (message.time_us or 0) - its.EPOCH_UNIX_US
        is_valid = signer.certificate.covers(made_us, made_us)
        self.outside_validity += not is_valid
        self.without_permission += packet.psid not in signer.psids
        if signer.policy.scheme not in ("", *_SCHEMES):
            return Unchecked.ALGORITHM
        if finding := signer.check_signature(packet):
            return finding
        awaits_annex = not (signer.annex or self._is_rebuilt.get(signer.certificate.digest, True))
        if awaits_annex and signer.certificate.on_curve and not signer.policy.scheme:
            # Its scheme would be a guess, and a wrong guess would call true fields false.
            return signer.chain if isinstance(signer.chain, Failed) else Unchecked.NO_CREDENTIAL
        findings = [
            signer.chain,
            None if is_valid else Untrusted.VALIDITY,
            None if packet.psid in signer.psids else Untrusted.PERMISSION,
            signer.check_certification(message),
            signer.check_fields(message) if message.complete else Unchecked.INCOMPLETE,
        ]
        kinds = (Failed, Unchecked, Untrusted)
        return next((each for kind in kinds for each in findings if isinstance(each, kind)), None)


def _alert_holds(keys: CapturedKeyChain, fields: bytes, covered: bytes, packet: ItsPacket) -> bool:
    made_ns = station_clock_ns(packet.generation_time_us or 0)
    for key_bytes in {each.public_key_bytes for each in post_quantum_algorithms()}:
        if alert := keys.certified_alert(fields, key_bytes, made_ns):
            return post_quantum_holds(alert[0], b"pqv2x/anchor/alert" + covered, alert[1])
    return False


def _signer_digest(packet: ItsPacket) -> bytes:
    fields = packet.certificate
    return fields.hash[-its.HASHED_ID8_BYTES :] if fields else packet.digest or b""


def _annex(records: Mapping[int, bytes]) -> tuple[bytes, bytes] | None:
    annex = (records.get(Record.PQ_KEY, b""), records.get(Record.PQ_CERTIFICATION, b""))
    return annex if any(annex) else None
