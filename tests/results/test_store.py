import csv
import errno
import json
import subprocess
import sys

import numpy as np
import pqv2x
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pqv2x.results.folder import ResultFolder
from pqv2x.results.integrity import read_manifest
from pqv2x.results.maps import StoredMap
from pqv2x.results.parquet import ROW_GROUP_ROWS, ParquetSink
from pqv2x.results.reading import load_map, table_path
from pqv2x.results.record import RunRecord, dotted
from pqv2x.settings import Rsu, RunSettings
from pqv2x.tables import OPTIONAL_TABLES, TABLES, Coded, MemorySink

ROAD = np.array([[644465.09, 5491786.25], [644500.5, 5491790.75]])
MAP = StoredMap([ROAD, ROAD[::-1]], [], (0.0, 1.0, 2.0, 3.0))


def store(folder, run, events=(), **settings):
    with ParquetSink(folder.draft(run), run) as sink:
        sink.write("events", events)
    folder.ensure_map("m", lambda: MAP)
    flat = dotted(RunSettings(**settings))
    folder.store(RunRecord(run, flat, {"cbr": 0.25}, 0, ["a note"], "m"))


@pytest.fixture
def stored(tmp_path):
    with ResultFolder.claim(tmp_path) as folder:
        folder.begin(["ra", "rb"], {"experiment": "test", "experiment_id": "ab"})
        store(folder, "rb", [(2.0, 1, "second")], rsu=(Rsu(x=-1, y=2), Rsu(x=3, y=4)))
        store(folder, "ra", [(1.0, 0, "first")], scenario='=HYPERLINK("x"),\n@y')
        folder.publish({})
    return tmp_path


def optional(values):
    return st.none() | values


_INTEGERS = optional(st.integers(-(2**63), 2**63 - 1))
_FLOATS = optional(st.floats(allow_nan=False))
_TEXTS = optional(st.text(st.characters(codec="utf-8"), max_size=8))


@given(
    st.lists(
        st.tuples(_INTEGERS, _TEXTS, _TEXTS, optional(st.booleans()), _FLOATS, _FLOATS, _TEXTS)
    )
)
def test_any_rows_come_back_as_written(tmp_path_factory, rows):
    folder = tmp_path_factory.mktemp("sink")
    with ParquetSink(folder, "r") as sink:
        sink.write("stations", rows[:1])
        sink.write("stations", rows[1:])
    stored = pq.read_table(folder / "stations.parquet").to_pylist()
    assert [tuple(row.values()) for row in stored] == [("r", *row) for row in rows]


def test_a_batch_comes_back_as_its_rows_would(tmp_path):
    kinds = Coded(["cam", "né", ""], np.array([1, 0, 2, 1], np.uint8))
    host_times = np.array([[0.5, 0], [np.nan, 0], [0, 0], [2, 0]])[:, 0]  # not contiguous
    counts, flags = np.arange(4, dtype=np.uint32), np.array([True, False, False, True])
    batch = [np.arange(4.0), kinds, kinds, host_times, host_times, counts, flags]
    in_memory = MemorySink()
    with ParquetSink(tmp_path, "r") as sink:
        for each in (sink, in_memory):
            each.write_batch("operations", batch)
    stored = pq.read_table(tmp_path / "operations.parquet").drop_columns("run").to_pylist()
    assert [tuple(row.values()) for row in stored] == in_memory.rows["operations"]


def test_rows_reach_the_disk_before_the_run_ends(tmp_path):
    with ParquetSink(tmp_path, "r") as sink:
        for start in range(0, 3 * ROW_GROUP_ROWS, 1024):
            sink.write("events", [(n / 7, n, "moved") for n in range(start, start + 1024)])
        assert (tmp_path / "events.parquet").stat().st_size > ROW_GROUP_ROWS
    assert pq.ParquetFile(tmp_path / "events.parquet").num_row_groups == 3


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("rows", [1, 3 * ROW_GROUP_ROWS], ids=["on closing", "while writing"])
def test_a_full_disk_is_reported_as_one(tmp_path, rows):
    (tmp_path / "events.parquet").symlink_to("/dev/full")
    with pytest.raises(OSError) as caught, ParquetSink(tmp_path, "r") as sink:
        sink.write("events", [(n / 7, n, "moved") for n in range(rows)])
    assert caught.value.errno == errno.ENOSPC


@pytest.mark.parametrize("table", [name for name in TABLES if name not in OPTIONAL_TABLES])
def test_a_runs_table_and_the_joined_one_have_one_schema(stored, table):
    own = pq.read_schema(table_path(stored, "ra", table))
    assert own.equals(pq.read_schema(stored / f"{table}.parquet"), check_metadata=True)
    assert own.metadata == {b"pqv2x.format_version": b"1"}


def test_a_row_of_the_wrong_width_is_refused(tmp_path):
    with pytest.raises(ValueError, match="zip"), ParquetSink(tmp_path, "r") as sink:
        sink.write("events", [(1.0, 2)])


def test_load_gives_every_table_in_the_experiments_order(stored):
    tables = pqv2x.load(stored)
    assert set(tables) == {"runs", *TABLES}
    assert tables["events"].values.tolist() == [["ra", 1, 0, "first"], ["rb", 2, 1, "second"]]
    assert pq.read_table(stored / "events.parquet").to_pandas().equals(tables["events"])
    assert tables["runs"]["pdr"].dtype == float
    assert read_manifest(stored)["notes"] == ["a note"]


def test_the_map_keeps_utm_coordinates_exactly(stored):
    road_map = load_map(stored, "ra")
    assert [road.tolist() for road in road_map.roads] == [road.tolist() for road in MAP.roads]
    assert (road_map.buildings, road_map.bounds) == ([], MAP.bounds)


def test_csv_text_is_no_formula_and_numbers_stay_numbers(stored):
    with (stored / "runs.csv").open(newline="") as file:
        first, second = csv.DictReader(file)
    assert first["scenario"] == '\'=HYPERLINK("x"),\n@y'
    assert (second["rsu.x"], second["rsu.1.y"], first["rsu.1.y"]) == ("-1.0", "4.0", "")
    assert (first["cbr"], first["pdr"]) == ("0.25", "")
    assert pqv2x.load(stored)["runs"]["scenario"][0] == '=HYPERLINK("x"),\n@y'


@pytest.mark.parametrize("damaged", ["events.parquet", "run.json"])
def test_a_damaged_run_does_not_count_as_stored(stored, damaged):
    path = stored / "runs" / "ra" / damaged
    path.write_bytes(path.read_bytes()[:-9])
    with ResultFolder.claim(stored) as folder:
        assert (folder.has_run("ra"), folder.has_run("rb")) == (False, True)


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("thesis.tex", "mine", "not a folder of pqv2x results"),
        ("runs.csv", "mine", "not a folder of pqv2x results"),
        ("manifest.json", '{"name": "a web app"}', "belongs to something else"),
        ("manifest.json", "[", "not JSON"),
        ("manifest.json", json.dumps({"format": "pqv2x-results", "format_version": 2}), "format 2"),
    ],
)
def test_a_foreign_folder_is_left_untouched(tmp_path, name, content, complaint):
    (tmp_path / name).write_text(content)
    with pytest.raises(pqv2x.InputError, match=complaint), ResultFolder.claim(tmp_path):
        pass
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: content}


def test_importing_the_package_loads_no_library():
    code = "import sys, pqv2x.cli; print({'numpy', 'pydantic', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@given(
    st.lists(
        st.tuples(st.floats(0, 9), st.integers(0, 2), st.none() | st.floats(0, 9), st.booleans()),
        min_size=1,
    )
)
def test_a_batch_is_stored_as_its_rows_would_be(tmp_path_factory, cells):
    texts = ["sign", "", "größe"]
    rows = [(time, texts[n], texts[n], host, time, n, flag) for time, n, host, flag in cells]
    times, codes, hosts, flags = zip(*cells, strict=True)
    times, codes, coded = np.array(times), np.array(codes), Coded(texts, np.array(codes))
    batch = [times, coded, coded, np.array(hosts, float), times, codes, np.array(flags)]
    folder, memory = tmp_path_factory.mktemp("sink"), MemorySink()
    with ParquetSink(folder, "r") as sink:
        sink.write("operations", rows[:1])
        sink.write_batch("operations", batch)
    stored = pq.read_table(folder / "operations.parquet").to_pylist()
    memory.write_batch("operations", batch)
    assert [tuple(row.values())[1:] for row in stored] == rows[:1] + rows
    assert memory.rows["operations"] == rows
