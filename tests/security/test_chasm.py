"""CHASM as published: its fragments, its cycle, and what accepting either signature means."""

import pytest
from crypto_bits import flipped
from pqv2x.security.pki.parts import HASH_BYTES
from scheme_bench import LEGACY, MS, PQC, Bench, parse

PRBS, FIXED_BYTES = 106, 850
FALCON = {"signature": "Falcon-padded-512", "backend": "modelled"}


def cycle(bench, count):
    for _ in range(count):
        bench.now_ns += 100 * MS
        yield bench.make(b"%d" % bench.now_ns)


@pytest.mark.parametrize(
    ("bits_a_symbol", "code_rate", "fragments"),
    [(2, 0.30, 21), (2, 0.50, 3), (2, 0.66, 2), (4, 0.36, 2)],
)
def test_falcons_fragments_are_those_of_the_papers_table_i(bits_a_symbol, code_rate, fragments):
    block_bytes = int(15 * bits_a_symbol * code_rate * (PRBS - 2))
    # The bench's payload of 150 B is 60 B more than leaves the stated fixed content.
    bench = Bench("chasm", **FALCON, fragment_bytes=block_bytes + 60)
    first = next(cycle(bench, 1))
    part = parse(first).part
    assert len(bench.identity.certificate.encoded) == 1755
    assert len(first) - 60 == block_bytes == FIXED_BYTES + len(part.data) - HASH_BYTES
    assert part.total == fragments


@pytest.mark.parametrize("encoding", ["compact", "wave"])
def test_the_first_bsms_of_each_five_carry_the_fragments(encoding):
    bench = Bench("chasm", **FALCON, encoding=encoding, certificate_parts=3)
    parts = [bench.schemes.encoding.parse(data).part for data in cycle(bench, 10)]
    assert [part and part.number for part in parts] == [0, 1, 2, None, None] * 2


@pytest.mark.parametrize(("scheme", "status"), [("chasm", "accepted"), ("hybrid", "rejected")])
def test_either_signature_is_enough_for_chasm_and_not_for_hybrid(scheme, status):
    bench = Bench(scheme, **FALCON, pqc_share=0.5)
    true = bench.make(with_certificate=True)
    only_falcon = flipped(true, 8 * (len(true) - 10))
    assert [bench.hear(only_falcon, each) for each in (PQC, LEGACY)] == [status, "rejected"]
    only_ecdsa = bench.forgeries(true, quantum=True)[0]
    assert [bench.hear(only_ecdsa, each) for each in (PQC, LEGACY)] == [status, "accepted"]
