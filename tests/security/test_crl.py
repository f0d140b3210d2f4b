"""Linkage values against CAMP's vectors, and the bytes of a revocation list."""

from random import Random

import pytest
from pqv2x.security.clock import CLOCK_START_NS
from pqv2x.security.pki import crl
from pqv2x.security.pki.linkage import LinkageSeed, linkage_values, week_of

SEEDS = [
    LinkageSeed(bytes.fromhex("8E09"), bytes.fromhex("4840ED221502D9AB6786BF68FBA9F210")),
    LinkageSeed(bytes.fromhex("59CE"), bytes.fromhex("6B71A7EB5755F16E89981D2189A6DAEA")),
]


def test_linkage_values_equal_camps_vectors():
    later = [seed.after(1) for seed in SEEDS]
    assert later[0].seed == bytes.fromhex("BD8F57949B4B60800CC97DBC6CD73EDF")
    values = linkage_values([SEEDS, later], range(20))
    assert values[8] == bytes.fromhex("688ACF70E25EC01F32")
    assert values[20 + 6] == bytes.fromhex("38479FDA0B161A5357")


def test_weeks_count_as_in_a_real_certificate():
    assert (week_of(470_998_803), week_of(470_998_802)) == (204, 203)


@pytest.mark.parametrize("count", [0, 1, 255, 256])
def test_a_list_is_read_back_whole_and_never_when_cut_short(count):
    rng = Random(count)
    vehicles = [
        tuple(LinkageSeed(name, rng.randbytes(16)) for name in crl.AUTHORITY_IDS)
        for _ in range(count)
    ]
    linked = crl.encode_linked([*map(crl.linked_entry, vehicles)], 20, CLOCK_START_NS)
    assert (crl.decode(linked).vehicles, crl.decode(linked).jmax) == (vehicles, 20)
    entries = [b"\0" + rng.randbytes(14) for _ in range(count)]
    hashed = crl.encode_hashed(entries, CLOCK_START_NS)
    assert crl.decode(hashed).ids == {entry[1:11] for entry in entries}
    for data in (linked, hashed):
        for length in {*range(min(len(data), 50)), len(data) - 1}:
            with pytest.raises(ValueError):
                crl.decode(data[:length])
        with pytest.raises(ValueError):
            crl.decode(data + b"\0")


def test_a_list_starts_with_the_bytes_that_rasn_its_reads_and_writes_again():
    linked = crl.encode_linked([bytes(33)] * 300, 20, CLOCK_START_NS)
    assert linked[:44].hex() == (
        "010000000000000000000029625605296b9085008240023d00010100140101000001000201010002d902012c"
    )
    hashed = crl.encode_hashed([bytes(15)] * 2, CLOCK_START_NS)
    assert hashed[:28].hex() == "010000000000000000000029625605296b9085008000000000010102"
