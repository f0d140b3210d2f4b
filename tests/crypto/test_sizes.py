import csv
from pathlib import Path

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


def single_spaced(text):
    return " ".join(text.split())


def printed(capsys, *arguments, **options):
    """The first paragraph, and every line with single spaces."""
    command(*arguments, **options)
    text = capsys.readouterr().out
    return single_spaced(text.partition("\n\n")[0]), [*map(single_spaced, text.splitlines())]


def test_table_ii_says_what_fits(capsys):
    _, rows = printed(capsys, ["dilithium-44"], as_table_ii=True)
    assert "ML_DSA_44 2 1312 2420 3786 3882 6516 790 1644 74.770 no/no yes/no" in rows


def test_it_leads_with_the_pairs_that_fit_one_frame(capsys):
    lead, rows = printed(capsys)
    assert "Falcon-padded-512 under OV-Is" in lead and "Falcon-padded-512," not in lead
    assert "ML-DSA" not in lead and "OV-Ip" not in lead
    falcon = "Falcon-padded-512 (selected)"
    assert f"{falcon} {falcon} digest digest digest 782 / 2505 758 / 2430" in rows
    assert f"{falcon} OV-Is (candidate) yes digest yes 782 / 1827 758 / 1858" in rows
    assert "ML-DSA-44 (standard) ML-DSA-44 (standard) no no no 2642 / 6587 2552 / 6413" in rows
    assert "ecdsa ECDSA-P256 etsi 1 178 324" in rows


def test_the_ca_and_the_encoding_reach_every_scheme_and_a_plugins_too(capsys):
    plugin = Path(__file__).parents[2] / "examples/compact_ca.py"
    _, rows = printed(capsys, ["Falcon-512"], ["ov-is"], "Compact", [plugin])
    sizes = {row[0]: row[-2:] for row in map(str.split, rows) if "compact" in row[1:]}
    # A payload, a certificate's fields, the key, the CA's signature and the message's own.
    assert sizes["pqc"] == sizes["compact-ca"] == ["910", str(150 + 54 + 897 + 96 + 752)]
    assert not any("etsi" in row for row in rows)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"authorities": ["ECDSA"]}, "--ca must be post-quantum"),
        ({"encoding": "esti"}, "nearest valid choice is 'etsi'"),
        ({"encoding": "etsi", "as_csv": True}, "Leave out --ca and --encoding"),
    ],
)
def test_options_that_cannot_be_met_are_refused(options, said):
    with pytest.raises(InputError, match=said):
        command(**options)


def test_an_unknown_signature_is_refused():
    with pytest.raises(InputError, match="nearest valid choice is 'Falcon-512'"):
        command(["Falcon-513"])
