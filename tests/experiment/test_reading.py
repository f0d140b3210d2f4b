"""Experiment files and --set options, as far as the list of checked runs."""

import codecs
import csv
import json
import re
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pqv2x import InputError, traffic
from pqv2x.experiment import schema
from pqv2x.experiment.matrix import from_assignments, from_table
from pqv2x.experiment.plan import make_plan
from pqv2x.experiment.sources import PRESETS, open_experiment
from pqv2x.results.record import dotted
from pqv2x.settings import RunSettings
from pqv2x.toml_file import MAX_FILE_BYTES, Document, parse

CLEAN = """\
# Übung
format = 1
preset = "urban"
seed = [1, 2]

[security]
signature = "ML-DSA-44"
kem = "ML-KEM-512"

[radio]
buildings = false
noise_dbm = -95
"""


def jobs(source, *assignments):
    return make_plan(open_experiment(source).with_settings(from_assignments(assignments))).jobs


def values(source, keys, *assignments):
    flats = [dotted(job.settings) for job in jobs(source, *assignments)]
    return [tuple(flat[key] for key in keys.split()) for flat in flats]


@pytest.fixture
def write(tmp_path):
    def write(content):
        path = tmp_path / "study.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def city(tmp_path):
    config = traffic.input_files(RunSettings(scenario="rural"))[0]
    return Path(shutil.copytree(config.parent, tmp_path / "my city, 2")) / config.name


def test_paper_is_the_whole_matrix():
    runs = values("paper", "scenario protocol.name security.scheme")
    assert Counter(runs) == {
        ("rural", "key-exchange", "none"): 40,
        ("urban", "key-exchange", "none"): 80,
        ("rural", "alert", "raw"): 60,
        ("urban", "alert", "raw"): 60,
    }


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_is_valid(preset):
    # Planning a run on another engine needs OMNeT++ to be installed.
    assert jobs(preset, "seed=1", "engine=embedded")


def test_single_run_presets_and_a_bare_configuration(city):
    keys = "protocol.name security.scheme radio.preset"
    assert values("rural", keys) == values("URBAN", keys) == [("alert", "raw", "veins")]
    assert values("highway", keys) == values(city, keys) == [("awareness", "ecdsa", "etsi")]


@pytest.mark.parametrize(
    ("assignments", "count"),
    [
        (["seed=1"], 48),
        (["seed=1,1,1"], 48),
        (["seed=1", "scenario=rural"], 20),
        (["seed=1", "protocol.name=alert"], 24),
        (["seed=1", "protocol.name=alert", "security.scheme=ecdsa"], 4),
        (["seed=1", "protocol.reply=slotted"], 40),
        (["seed=1", "security.signature=Falcon-512,falcon512"], 28),
        (["seed=1", "protocol.name=key-exchange", "security.kem=kyber512"], 6),
    ],
)
def test_setting_a_key_of_paper_makes_no_duplicates(assignments, count):
    assert len(jobs("paper", *assignments)) == count


@pytest.mark.parametrize("preset", ["paper", "rural", "highway"])
def test_a_key_exchange_is_unsigned_unless_a_scheme_is_named(preset):
    exchange = ("protocol.name=key-exchange", "seed=1")
    assert set(values(preset, "security.scheme", *exchange)) == {("none",)}
    assert set(values(preset, "security.scheme", *exchange, "security.scheme=raw")) == {("raw",)}


def test_a_sweep_over_protocols_gives_each_its_scheme():
    swept = values("rural", "protocol.name security.scheme", "protocol.name=alert,key-exchange")
    assert swept == [("alert", "raw"), ("key-exchange", "none")]


def test_cases_share_the_top_and_may_have_their_own_preset(write):
    path = write("""
        preset = "highway"
        traffic.vehicles = [10, 20]
        [[case]]
        security.scheme = "none"
        [[case]]
        preset = "rural"
        traffic.vehicles = 2
    """)
    keys = "scenario traffic.vehicles security.scheme"
    assert values(path, keys) == [
        ("highway", 10, "none"),
        ("highway", 20, "none"),
        ("rural", 2, "raw"),
    ]
    assert values(path, "traffic.vehicles", "traffic.vehicles=2") == [(2,), (2,)]


def test_one_or_several_rsus_and_accidents(write):
    path = write("""
        preset = "urban"
        rsu = { x = 1, y = 2 }
        [[accident]]
        time = 10
        [[accident]]
        time = 20
        vehicle = 7
    """)
    keys = "rsu.x accident.time accident.1.time accident.1.vehicle"
    assert values(path, keys, "accident.time=5") == [(1, 5, 20, "7")]
    assert values(path, keys, "rsu=none", "accident.1.time=30") == [(None, 10, 30, "7")]


def test_paths_are_relative_to_the_file(write, city, monkeypatch):
    path = write(f"scenario = 'my city, 2\\{city.name}'")
    monkeypatch.chdir("/")
    assert values(path, "scenario protocol.name") == [(str(city), "awareness")]
    assert values("rural", "scenario", f"scenario={city}") == [(str(city),)]


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + CLEAN.encode(),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        CLEAN.encode("utf-32"),
        CLEAN.encode("cp1252"),
        CLEAN.upper(),
        f"```toml\n{CLEAN}```",
        CLEAN.replace("ML-DSA-44", "ML–DSA–44\u200b"),
        CLEAN.replace('"urban"', "“urban”").replace("-95", "−95").replace(" = ", "\u00a0= "),
        CLEAN.replace("ML-DSA-44", "Dilithium-44").replace("ML-KEM-512", "kyber512"),
        CLEAN.replace("noise_dbm = -95", 'noise-dbm = "-95.0"').replace("false", "False"),
        CLEAN.replace("format = 1\n", ""),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_runs(write, saved):
    clean = [job.run for job in jobs(write(CLEAN))]
    assert [job.run for job in jobs(write(saved))] == clean


@pytest.mark.parametrize("text", ["1,2", " 1 , 2, ", "[1, 2]", '["1", "2"]', "1.0,2"])
def test_lists_as_people_type_them(text):
    assert values("rural", "seed", f"seed={text}") == [(1,), (2,)]


def test_python_values_may_be_ranges_arrays_and_nested():
    settings = {"seed": range(2), "traffic": {"vehicles": np.array([2, 3])}, "rsu": []}
    matrix = from_table(settings, Document("settings", {}, {}), (), Path())
    assert {key: axis.values for key, axis in matrix.items()} == {
        "seed": (0, 1),
        "traffic.vehicles": (2, 3),
        "rsu": (0,),
    }


@pytest.mark.parametrize(
    ("content", "parts"),
    [
        ('seed = 1\n[security]\nsignatur = "x"', ["line 3", "'security.signature'"]),
        ('seed = 1\n\nscheme = "pqc"', ["line 3", "'security.scheme'"]),
        ("[[case]]\nseed = 1\n[[case]]\nsede = 1", ["line 4", "'seed'"]),
        ('[security]\nsignature = "Falcon-513"', ["line 2", "Falcon-513", "Falcon-512"]),
        ('security.scheme = "hybird"', ["line 1", "'hybrid'"]),
        ('protocol.name = "alret"', ["line 1", "'alert'"]),
        ('device.profile = "i5-8500"', ["line 1", "'i5-8400'"]),
        ('device.profile = "gone.toml"', ["line 1", "gone.toml"]),
        ('scenario = "rurall"', ["line 1", "'rural'"]),
        ('scenario = "maps/gone.sumocfg"', ["line 1", "gone.sumocfg"]),
        ('preset = "papr"', ["line 1", "'paper'"]),
        ("format = 2", ["line 1", "format 1"]),
        ("duration = -1", ["line 1", "greater than 0"]),
        ("duration = nan", ["line 1", "duration"]),
        ("duration = 1e9", ["line 1", "86400"]),
        ("duration = 60s", ["line 1", "no unit"]),
        ("duration = 1,5", ["line 1", "needs a point"]),
        ("accident.vehicle = 7.10", ["line 1", "needs quotes"]),
        ("seed = true", ["line 1", "cannot be true"]),
        ("seed = []", ["line 1", "no value"]),
        ("seed = [[1]]", ["line 1", "flat list"]),
        ("seed = 1\nSEED = 2", ["line 2", "twice", "line 1"]),
        ("scenario = rural", ["line 1", "needs quotes"]),
        ("traffic.vehicles = 1000000", ["line 1", "10000"]),
        ('radio = "etsi"', ["line 1", "radio.preset"]),
        ("[rsu]\nx = 1", ["rsu.y is missing"]),
        ("case = 3", ["line 1", "[[case]]"]),
        ("# nothing", ["sets nothing"]),
        (f"seed = {list(range(300))}\nduration = {list(range(1, 300))}", ["89,700", "50,000"]),
        ("seed = " + "[" * 5000, ["nested too deeply"]),
        ("#" * (MAX_FILE_BYTES + 1), ["1 MiB"]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_names_the_place_and_the_cause(write, content, parts):
    with pytest.raises(InputError) as caught:
        jobs(write(content))
    for part in ["study.toml", *parts]:
        assert part in str(caught.value)


def test_a_missing_file_suggests_its_neighbour(write):
    path = write(CLEAN)
    with pytest.raises(InputError, match=f"nearest valid choice is '{path}'"):
        jobs(path.with_name("stduy.toml"))


def test_the_environment_gives_only_a_default_engine(monkeypatch):
    monkeypatch.setenv("PQV2X_ENGINE", "vein")
    with pytest.raises(InputError, match=r"PQV2X_ENGINE: .* 'veins'"):
        jobs("rural")
    monkeypatch.setenv("PQV2X_ENGINE", "veins")
    assert values("rural", "engine", "engine=embedded") == [("embedded",)]


def test_an_input_is_part_of_a_runs_identity(city):
    before = jobs(city)[0].run
    assert jobs(city)[0].run == before
    with city.with_name("rural.rou.xml").open("a") as routes:
        routes.write("<!-- edited -->")
    assert jobs(city)[0].run != before


@given(st.binary(max_size=60) | st.text("a.=[]{}\"'“,1 \n\\#", max_size=30).map(str.encode))
def test_any_bytes_are_settings_or_an_input_error(raw):
    try:
        document = parse(raw, "study.toml")
        matrix = from_table(document.data, document, (), Path())
    except InputError as error:
        assert "study.toml" in str(error)
    else:
        assert set(matrix) <= set(schema.FIELDS)


@given(st.sampled_from(list(schema.FIELDS)), st.text(max_size=12))
def test_any_assignment_is_values_or_an_input_error(key, text):
    try:
        matrix = from_assignments([f"{key}={text}"])
    except InputError as error:
        assert key in str(error)
    else:
        assert matrix[key].values


def test_a_path_that_leads_nowhere_is_not_taken_for_a_misspelt_preset(tmp_path):
    with pytest.raises(InputError, match="neither a file nor a preset") as refusal:
        open_experiment(str(tmp_path / "nowhere/city.sumocfg"))
    assert "nearest" not in str(refusal.value)


def documented_values():
    """Each key's default, words and closed bounds, as the manual's list has them."""
    path = Path(__file__).parents[2] / "docs/reference/settings.csv"
    for key, default, allowed, _ in csv.reader(path.read_text("utf-8").splitlines()):
        words = re.findall(r"`([^`]+)`", allowed)
        words += ["true", "false"] if "true or false" in allowed else []
        numbers = re.findall(r"[≥≤] (-?\d[\d,.e+-]*?)(?:, |\s*$)", allowed)
        if re.fullmatch(r"-?\d[\d.]*(e[+-]\d+)?", default):
            numbers.append(default)
        elif default not in ("", "required"):
            words.append(default)
        if key in schema.FIELDS:
            yield key, words, [number.replace(",", "") for number in numbers]


def test_every_documented_value_of_every_key_is_accepted():
    documented = list(documented_values())
    assert {key for key, *_ in documented} == set(schema.FIELDS)
    for key, words, numbers in documented:
        for text in words + numbers:
            wanted = {"true": True, "false": False}.get(text, text)
            wanted = float(text) if text in numbers or re.fullmatch(r"[\d.]+", text) else wanted
            typed = from_assignments([f"{key}={text}"])
            document = parse(f"{key} = {json.dumps(wanted)}", "study.toml")
            written = from_table(document.data, document, (), Path())
            assert typed[key].values == written[key].values == (wanted,), key


def test_choices_in_any_case_reach_the_run():
    swept = values("rural", "radio.category radio.alert_category", "radio.category=VI,bk")
    assert swept == [("VI", "VO"), ("BK", "VO")]
    curves = values("rural", "radio.frame_error_curve", "radio.frame_error_curve=none,−5:1 9:0")
    assert curves == [(None,), ("-5:1 9:0",)]


def test_a_slip_elsewhere_leaves_a_path_alone(write, city):
    dashed = city.rename(city.with_name("A–B.sumocfg"))
    shutil.copy(dashed, city.with_name("A-B.sumocfg"))
    path = write(f'scenario = "{dashed}"\nradio.buildings = False')
    assert values(path, "scenario radio.buildings") == [(str(dashed), False)]
