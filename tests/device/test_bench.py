import os
import timeit

import pytest
from pqv2x.cli.cryptography import algorithms
from pqv2x.cli.cryptography import bench as command
from pqv2x.crypto import hashes
from pqv2x.device import bench, load_profile
from pqv2x.device.operations import algorithm_names, operations
from pqv2x.errors import InputError


@pytest.mark.parametrize("name", ["ECDSA-P256", "X25519+ML-KEM-768", *algorithm_names()[-7:]])
def test_every_operation_of_an_algorithm_is_timed(name):
    measurements = list(bench.measure(name, iterations=5, budget_s=60))
    assert tuple(entry.operation for entry in measurements) == operations(name)
    assert all(entry.iterations == 5 and entry.mean_us > 0 for entry in measurements)


def test_a_spent_budget_stops_after_three_calls():
    assert {entry.iterations for entry in bench.measure("ML-KEM-512", 1000, budget_s=0)} == {3}


def test_the_call_from_python_is_not_charged_to_a_hash():
    [block] = bench.measure("SHA-256", 50, budget_s=1)
    whole_call_us = min(timeit.repeat(lambda: hashes.sha256(b""), number=1, repeat=200)) * 1e6
    assert 0 < block.mean_us < whole_call_us


def test_each_operation_keeps_its_quickest_round():
    rounds = [bench.Measurement("X25519", "keygen", 9, mean_us, 1) for mean_us in (40, 25, 31)]
    assert bench.quickest(rounds) == [rounds[1]]


def test_the_core_is_pinned_and_then_let_go():
    before = os.sched_getaffinity(0)
    with bench.pinned_core() as core:
        assert os.sched_getaffinity(0) == {core}
    assert os.sched_getaffinity(0) == before


def test_the_command_prints_table_iii_and_writes_a_new_profile(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "device.toml").write_text("mine")
    command(["dilithium-44"], iterations=5)
    profile = load_profile("device-2.toml")
    assert profile.costs.keys() == {"ML-DSA-44", "Bulletproofs"}
    assert (tmp_path / "device.toml").read_text() == "mine"
    row = next(line for line in capsys.readouterr().out.splitlines() if "ML-DSA-44" in line)
    prover_s = (
        profile.cost("ML-DSA-44", "sign").mean_s + profile.cost("Bulletproofs", "prove").mean_s
    )
    assert float(row.split()[-3]) == pytest.approx(prover_s * 1000, rel=0.01)


@pytest.mark.parametrize(
    ("out", "complaint"),
    [("study.toml", "left as it is"), (".", "a folder"), ("no/unit.toml", "does not exist")],
)
def test_a_bad_destination_is_refused_before_measuring(tmp_path, out, complaint):
    (tmp_path / "study.toml").write_text("seed = 1")
    with pytest.raises(InputError, match=complaint):
        command(out=tmp_path / out)
    assert (tmp_path / "study.toml").read_text() == "seed = 1"


def test_the_list_of_algorithms_gives_sizes_and_status(capsys):
    algorithms()
    rows = [line.split() for line in capsys.readouterr().out.splitlines()]
    listed = [row[:3] + row[-3:] for row in rows]
    assert ["ML-DSA-44", "FIPS", "204", "2", "1312", "2420"] in listed
    assert ["ML-KEM-768", "FIPS", "203", "3", "1184", "1088"] in listed
