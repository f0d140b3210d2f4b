import csv

import pytest
from pqv2x.cli.cryptography import sizes as command
from pqv2x.errors import InputError
from pqv2x.papers import zks_tables
from pqv2x.security.sizes import measure_settings
from pqv2x.settings.stations import SecuritySettings


def measure_quickly(scheme, signature):
    """Models the slow "s" sets, whose real sizes test_signatures.py checks with one signature."""
    slow = signature.startswith(("SPHINCS", "FAEST")) and signature.endswith(("s-simple", "s"))
    backend = "modelled" if slow else "real"
    return measure_settings(
        SecuritySettings(scheme=scheme, signature=signature, backend=backend), 150
    )


def test_every_row_of_table_ii_matches_the_paper(shared, capsys, monkeypatch):
    monkeypatch.setattr(zks_tables, "measure", measure_quickly)
    command(as_csv=True)
    ours = list(csv.DictReader(capsys.readouterr().out.splitlines()))
    papers = list(csv.DictReader((shared / "data/zks-sizes.csv").read_text().splitlines()))
    differences = [
        (our["algorithm"], column, our[column])
        for our, paper in zip(ours, papers, strict=True)
        for column in paper
        if column != "note" and our[column] != paper[column]
    ]
    assert list(ours[0]) == list(papers[0])
    assert differences == [
        ("ECDSA", "library", "aws-lc"),
        ("MAYO_2", "security_level", "1"),  # as liboqs 0.13 claims
    ]
    assert sum(float(row["h_reduction_percent"] or 0) > 95 for row in ours) == 35


def test_the_tables_say_what_fits(capsys):
    command(["dilithium-44", "Falcon-512"])
    rows = [line.split() for line in capsys.readouterr().out.splitlines()]
    ml_dsa = "ML_DSA_44 2 1312 2420 3786 3882 6516 790 1644 74.770 no/no yes/no"
    assert ml_dsa.split() in rows
    schemes = {(row[0], row[1]): row[-3:] for row in rows if len(row) > 4}
    assert schemes["ecdsa", "(the"] == ["150", "364", "yes/yes"]
    assert schemes["zks", "(the"] == ["790", "1644", "yes/no"]
    assert schemes["hybrid", "Falcon-512"] == ["1799", "2765", "no/no"]
    packets = {tuple(row[:3]): row[3:] for row in rows}
    assert packets["etsi", "ecdsa", "(the"][-4:] == ["1", "178", "324", "364"]
    assert packets["etsi", "hybrid", "Falcon-512"][:3] == ["extension", "geonetworking", "2"]
    assert packets["wave", "pqc", "ML-DSA-44"][:4] == ["algorithm", "tag", "wsmp", "5"]


def test_an_unknown_signature_is_refused():
    with pytest.raises(InputError, match="nearest valid choice is 'Falcon-512'"):
        command(["Falcon-513"])
