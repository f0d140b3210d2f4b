"""What a capture holds, as the plain data that `pqv2x inspect --json` prints."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pqv2x._native import CapturedMessage
from pqv2x.capture.certificates import Failed, Finding, Unchecked, Untrusted
from pqv2x.capture.reading import Capture, message_type
from pqv2x.capture.verification import Verifier
from pqv2x.errors import InputError

_MAX_TYPES = 100


@dataclass(slots=True)
class _Spread:
    count: int = 0
    total: int = 0
    least: int = 0
    most: int = 0

    def add(self, value: int) -> None:
        self.least = min(self.least, value) if self.count else value
        self.most = max(self.most, value)
        self.count += 1
        self.total += value

    def row(self) -> dict[str, float | None]:
        if not self.count:
            return dict.fromkeys(("min", "mean", "max"))
        return {"min": self.least, "mean": self.total / self.count, "max": self.most}


@dataclass(slots=True)
class _Traffic:
    """The messages of one sender and type, or all of one type."""

    packet_bytes: _Spread = field(default_factory=_Spread)
    message_bytes: _Spread = field(default_factory=_Spread)
    interval_us: _Spread = field(default_factory=_Spread)
    findings: Counter[Finding] = field(default_factory=Counter)
    with_certificate: int = 0

    def add(self, message: CapturedMessage, finding: Finding) -> None:
        self.packet_bytes.add(message.packet_bytes)
        self.message_bytes.add(message.message_bytes)
        if message.interval_us:
            self.interval_us.add(message.interval_us)
        if message.security_version:
            self.findings[finding] += 1
        self.with_certificate += message.with_certificate

    def row(self) -> dict[str, Any]:
        intervals = self.interval_us
        return {
            "packets": self.packet_bytes.count,
            **_totals(self.findings),
            "with_certificate": self.with_certificate,
            "rate_hz": 1e6 * intervals.count / intervals.total if intervals.count else None,
            "message_bytes": self.message_bytes.row(),
            "packet_bytes": self.packet_bytes.row(),
        }


def survey(path: Path, ca_paths: Sequence[Path] = ()) -> dict[str, Any]:
    """Without `ca_paths`, the CAs are those in any folder `pki` beside the capture."""
    capture, beside = Capture(path), path.parent / "pki"
    verifier = Verifier(capture, ca_paths or ([beside] if beside.is_dir() else []))
    if ca_paths and not verifier.store.authorities:
        raise InputError("--ca names no certificate. In a folder they end in .oer, .coer or .cert.")
    types: defaultdict[str, _Traffic] = defaultdict(_Traffic)
    senders: defaultdict[tuple[str, str], _Traffic] = defaultdict(_Traffic)
    undecoded: Counter[str] = Counter()
    decoded = with_requests = 0
    for message in capture:
        packet, kind = message.packet, message_type(message)
        if kind not in types and len(types) >= _MAX_TYPES:
            kind = "others"
        finding = verifier.check(message) if message.security_version else None
        for traffic in (types[kind], senders[message.sender, kind]):
            traffic.add(message, finding)
        if packet.message_fault:
            undecoded[f"{kind}: {packet.message_fault}"] += 1
        decoded += packet.position is not None
        with_requests += bool(packet.requests)

    file, findings = capture.file, sum((each.findings for each in types.values()), Counter())
    by_packets = sorted(senders.items(), key=lambda item: -item[1].packet_bytes.count)
    return {
        "frames": file.frames,
        "packets": sum(each.packet_bytes.count for each in types.values()),
        "copies": file.copies,
        "fragments": file.fragments,
        **_totals(findings),
        "decoded": decoded,
        "senders": len({sender for sender, _ in senders}),
        "duration_s": file.duration_us / 1e6,
        "file_fault": file.fault,
        "unread": dict(Counter(file.unread).most_common()),
        "unverified": _reasons(findings, Failed, Unchecked),
        "failed": _reasons(findings, Failed),
        "unchecked": _reasons(findings, Unchecked),
        "untrusted": _reasons(findings, Untrusted),
        "undecoded": dict(undecoded.most_common()),
        "outside_validity": verifier.outside_validity,
        "without_permission": verifier.without_permission,
        "with_requests": with_requests,
        "ca_certificates": len(verifier.store.authorities),
        "certificates": _certificates(verifier),
        "by_type": [{"type": kind, **each.row()} for kind, each in types.items()],
        "by_sender": [
            {"sender": sender, "type": kind, **each.row()} for (sender, kind), each in by_packets
        ],
    }


def _reasons(
    findings: Counter[Finding], *kinds: type[Failed | Unchecked | Untrusted]
) -> dict[str, int]:
    return {each.value: count for each, count in findings.most_common() if isinstance(each, kinds)}


def _totals(findings: Counter[Finding]) -> dict[str, int]:
    verified = findings[None] + sum(_reasons(findings, Untrusted).values())
    return {"signed": findings.total(), "verified": verified, "trusted": findings[None]}


def _certificates(verifier: Verifier) -> dict[str, Any]:
    lengths, issued = _Spread(), Counter[Finding]()
    for fields in (certificate.fields for certificate in verifier.captured.values()):
        lengths.add(fields.length)
        if issuer := verifier.store.known.get(fields.issuer or b""):
            issued[issuer.check(fields.to_be_signed, fields.signature)] += 1
    return {
        "count": lengths.count,
        "bytes": lengths.row(),
        "issuer_verified": issued[None],
        "issuer_wrong": issued[Failed.SIGNATURE],
    }
