"""The tables of `pqv2x sizes`: which pairs of signature and CA fit, and each scheme's sizes."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from pqv2x.crypto import ECDSA, Algorithm
from pqv2x.crypto.catalogue import find, signatures_in_the_running
from pqv2x.errors import InputError
from pqv2x.experiment import schema
from pqv2x.experiment.terminal import print_table, printable
from pqv2x.its import FRAME_BYTES, WSMP_BYTES
from pqv2x.security import scheme_label, scheme_names
from pqv2x.security.adaptive import ADAPTIVE
from pqv2x.security.sizes import PAPERS_PAYLOAD_BYTES, PacketSizes, measure_packets
from pqv2x.settings import RunSettings
from pqv2x.settings.stations import SecuritySettings
from pqv2x.station.link import SIDELINK_HEADER_BYTES, sidelink_pool

_USUAL_SIGNATURE = "Falcon-padded-512"
_PAYLOADS = {
    "etsi": "the shortest CAM, of 41 B",
    "wave": "the shortest BSM, of 40 B",
    "compact": f"a payload of {PAPERS_PAYLOAD_BYTES} B",
}
_LINE_LETTERS = 100


class _Limit(NamedTuple):
    encoding: str
    name: str
    holds: Callable[[list[int]], bool]
    """Takes the lengths of a message's packets."""


class _Pair(NamedTuple):
    signature: Algorithm
    ca: Algorithm

    @property
    def name(self) -> str:
        is_own = self.ca is self.signature
        return self.ca.name if is_own else f"{self.signature.name} under {self.ca.name}"

    def sizes(self, encoding: str) -> PacketSizes:
        scheme = "pqc" if self.signature.level else "ecdsa"
        return _sizes(encoding, scheme, self.signature.name, self.ca.name)


def print_sizes(
    signatures: Sequence[Algorithm], cas: Sequence[Algorithm], encoding: str | None
) -> None:
    """What is not given has its usual values."""
    encodings = ["etsi", "wave"]
    if encoding is not None:
        encodings = [str(schema.checked_value("security.encoding", encoding))]
    if classical := [ca.name for ca in cas if not ca.level]:
        raise InputError(f"--ca must be post-quantum, not {classical[0]}.")
    limits = [limit for limit in _limits() if limit.encoding in encodings]
    post_quantum = [each for each in signatures if each.level]
    pairs = _pairs(post_quantum or _smallest_of_each_family(), cas)
    pairs.sort(key=lambda pair: sum(pair.sizes(encodings[0]).with_certificate))
    for limit in limits:
        print(_paragraph(_what_fits(pairs, limit)), end="\n\n")
    _print_pairs([_Pair(*[find(ECDSA, "signature")] * 2), *pairs], encodings, limits)
    names = [each.name for each in post_quantum] or [_USUAL_SIGNATURE]
    _print_schemes(names, [ca.name for ca in cas] or [None], encodings)
    payloads = " and ".join(f"{_PAYLOADS[each]} ({each})" for each in encodings)
    notes = (
        f"Sizes are bytes on air around {payloads}, with Falcon at its longest and the certificate "
        "whole. A moving vehicle's CAM or BSM is longer. `pqv2x design` finds out how well a "
        "design works, and --table-ii prints the ZKS-PQC paper's table."
    )
    print(_paragraph(notes))


def _paragraph(text: str) -> str:
    return textwrap.fill(printable(text), _LINE_LETTERS, break_on_hyphens=False)


def _limits() -> list[_Limit]:
    pool = sidelink_pool(RunSettings.model_validate({"radio": {"preset": "j3161"}}))
    block_bytes = pool.largest_block_bytes - SIDELINK_HEADER_BYTES

    def is_one_packet(packets: list[int]) -> bool:
        return len(packets) == 1

    return [
        _Limit("etsi", f"ITS-G5 frame ({FRAME_BYTES} B)", is_one_packet),
        _Limit("wave", f"WSMP packet ({WSMP_BYTES} B)", is_one_packet),
        _Limit("wave", f"J3161 block ({block_bytes} B)", lambda each: sum(each) <= block_bytes),
        _Limit("compact", f"802.11 frame ({SecuritySettings().fragment_bytes} B)", is_one_packet),
    ]


def _smallest_of_each_family() -> list[Algorithm]:
    """Each family's set with the shortest signature, and that with the least bytes in all."""
    chosen = []
    families: dict[str, list[Algorithm]] = {}
    for each in signatures_in_the_running():
        families.setdefault(each.family or each.name, []).append(each)
    for sets in families.values():
        chosen.append(min(sets, key=lambda it: (it.output_bytes, it.public_key_bytes)))
        chosen.append(min(sets, key=lambda it: it.output_bytes + it.public_key_bytes))
    return list(dict.fromkeys(chosen))


def _pairs(signatures: Sequence[Algorithm], cas: Sequence[Algorithm]) -> list[_Pair]:
    """Without `cas`, each under its own algorithm, and under the shortest signature of all."""
    shortest = min(signatures_in_the_running(), key=lambda each: each.output_bytes)
    pairs = (_Pair(own, ca) for own in signatures for ca in cas or (own, shortest))
    return list(dict.fromkeys(pairs))


@cache
def _sizes(encoding: str, scheme: str, signature: str, ca: str | None) -> PacketSizes:
    given = {"encoding": encoding, "scheme": scheme, "signature": signature, "ca_signature": ca}
    return measure_packets(SecuritySettings.model_validate(given))


def _what_fits(pairs: Sequence[_Pair], limit: _Limit) -> str:
    fitting = [each for each in pairs if limit.holds(each.sizes(limit.encoding).with_certificate)]
    head = f"A message with its certificate fits one {limit.name} with"
    if not fitting:
        return f"{head} none of these pairs."
    is_standard = any(each.signature.is_standard and each.ca.is_standard for each in fitting)
    names = ", ".join(each.name for each in fitting)
    doubt = "" if is_standard else " Each needs an algorithm that is not standard or selected."
    return f"{head}: {names}.{doubt}"


def _print_pairs(pairs: Sequence[_Pair], encodings: list[str], limits: list[_Limit]) -> None:
    def fit(sizes: PacketSizes, limit: _Limit) -> str:
        if limit.holds(sizes.with_certificate):
            return "yes"
        return "digest" if limit.holds(sizes.with_digest) else "no"

    rows = [
        [
            *(f"{each.name} ({each.stage})" for each in pair),
            *(fit(pair.sizes(limit.encoding), limit) for limit in limits),
            *(_both_sizes(pair.sizes(encoding)) for encoding in encodings),
        ]
        for pair in pairs
    ]
    print_table(
        "A signature on every message. `digest` fits only without the certificate. Sizes are with "
        "a digest / a certificate.",
        ["Signature", "CA", *(limit.name.partition(" (")[0] for limit in limits), *encodings],
        rows,
        text_columns=2 + len(limits),
    )


def _both_sizes(sizes: PacketSizes) -> str:
    return f"{sum(sizes.with_digest)} / {sum(sizes.with_certificate)}"


def _print_schemes(signatures: list[str], cas: Sequence[str | None], encodings: list[str]) -> None:
    headings = ["Scheme", "Algorithms", "Encoding", "In no standard", "Over the limit of"]
    rows = [
        row
        for scheme in scheme_names()
        if scheme != ADAPTIVE  # it sends the other schemes' messages
        for row in _scheme_rows(scheme, signatures, cas, encodings)
    ]
    print_table(
        "Every scheme. The limit and the packets are for a message with its certificate.",
        [*headings, "Packets", "With digest", "With certificate"],
        list(dict.fromkeys(rows)),  # most schemes ignore the signature or the CA
        text_columns=len(headings),
    )
    labels = [(scheme, scheme_label(scheme).short) for scheme in dict.fromkeys(r[0] for r in rows)]
    print_table("What each protects", ("Scheme", "Security"), labels, text_columns=2)


def _scheme_rows(
    scheme: str, signatures: list[str], cas: Sequence[str | None], encodings: list[str]
) -> Iterator[tuple[str, ...]]:
    for signature, ca, encoding in ((s, c, e) for s in signatures for c in cas for e in encodings):
        sizes = _sizes(encoding, scheme, signature, ca)
        lengths = len(sizes.with_certificate), sum(sizes.with_digest), sum(sizes.with_certificate)
        used = ", ".join(sizes.algorithms)
        yield scheme, used, encoding, sizes.ours, sizes.over_limit, *map(str, lengths)
