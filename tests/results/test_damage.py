"""Folders that are damaged, or older than today's tables."""

import json
import shutil

import pqv2x
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pqv2x.results.folder import ResultFolder
from pqv2x.results.integrity import read_manifest
from pqv2x.results.maps import read_map
from pqv2x.results.reading import load_map, run_table
from sweep_support import stored_runs

SETTINGS = {"traffic.vehicles": 4, "duration": 1, "seed": [1, 2]}


def repeat(folder, **options):
    return pqv2x.run("free-space", SETTINGS, out=folder, jobs=1, report=False, **options)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return repeat(tmp_path_factory.mktemp("original"))


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "results")


def homes(folder):
    return [folder / "runs" / run for run in read_manifest(folder)["runs"]]


def flip(path, at=None):
    content = bytearray(path.read_bytes())
    content[(len(content) // 2 if at is None else at) % len(content)] ^= 0x10
    path.write_bytes(content)


def edit(path, change):
    content = json.loads(path.read_text())
    change(content)
    path.write_text(json.dumps(content))


def drop_checksums(home):
    edit(home / "run.json", lambda record: [record.pop("checksum"), record.pop("table_sha256")])


def copy_from(other):
    return lambda path: shutil.copyfile(other / path.name, path)


@pytest.mark.parametrize(
    ("name", "harm", "complaint"),
    [
        ("messages.parquet", lambda path, _: flip(path), "checksum"),
        ("events.parquet", lambda path, _: path.unlink(), "is missing"),
        ("samples.parquet", lambda path, _: path.write_bytes(b""), "has 0 bytes"),
        ("stations.parquet", lambda path, other: copy_from(other)(path), "is damaged"),
        ("run.json", lambda path, _: path.unlink(), "is missing"),
        ("run.json", lambda path, _: shutil.rmtree(path.parent), "is missing"),
        ("run.json", lambda path, _: path.write_bytes(b'{"run": "\xff"}'), "is damaged"),
        ("run.json", lambda path, other: copy_from(other)(path), "belongs to another run"),
        ("run.json", lambda path, _: edit(path, lambda r: r.update(format_version=2)), "format 2"),
        ("run.json", lambda path, _: edit(path, lambda r: r["summary"].update(cbr=1)), "checksum"),
        ("run.json", lambda path, _: edit(path, lambda r: r.pop("table_bytes")), "list"),
    ],
)
def test_damage_is_named_and_costs_only_its_run(folder, name, harm, complaint):
    damaged, intact = homes(folder)
    harm(damaged / name, intact)
    with pytest.raises(pqv2x.InputError, match=f"{damaged / name} .*{complaint}"):
        pqv2x.load(folder)
    with pytest.warns(UserWarning, match=name):
        assert list(pqv2x.load(folder, skip_damaged=True)["runs"]["run"]) == [intact.name]
    with ResultFolder.claim(folder) as claimed:
        assert (claimed.has_run(damaged.name), claimed.has_run(intact.name)) == (False, True)


def test_a_repeat_mends_a_table_a_map_and_the_manifest(original, folder, capsys):
    damaged, intact = homes(folder)
    before = stored_runs(folder)
    flip(damaged / "messages.parquet")
    (road_map,) = (folder / "maps").iterdir()
    road_map.write_bytes(road_map.read_bytes()[:-30])
    (folder / "manifest.json").unlink()
    with pytest.raises(pqv2x.InputError, match=f"{road_map} is damaged"):
        load_map(folder, intact.name)

    repeat(folder)
    said, after = capsys.readouterr().err, stored_runs(folder)
    assert f"{damaged / 'messages.parquet'} is damaged" in said and str(road_map) in said
    assert [run for run in before if before[run] != after[run]] == [damaged.name]
    assert pqv2x.load(folder)["messages"].equals(pqv2x.load(original)["messages"])
    assert load_map(folder, intact.name).roads


@given(st.integers(0, 2**16))
def test_a_map_with_a_changed_byte_is_refused_or_reads_the_same(original, tmp_path_factory, at):
    (source,) = (original / "maps").iterdir()
    path = shutil.copyfile(source, tmp_path_factory.mktemp("map") / source.name)
    flip(path, at)
    try:
        assert repr(read_map(path)) == repr(read_map(source))
    except pqv2x.InputError as error:
        assert str(path) in str(error)


@pytest.mark.parametrize("content", [None, "", "[]", '{"format": "pqv2x-results", "runs": 3}'])
@pytest.mark.parametrize("has_csv", [True, False])
def test_runs_are_read_without_their_manifest(folder, content, has_csv):
    names = {home.name for home in homes(folder)}
    (folder / "manifest.json").unlink()
    if content is not None:
        (folder / "manifest.json").write_text(content)
    if not has_csv:
        (folder / "runs.csv").unlink()
    with pytest.warns(UserWarning, match="manifest.json"):
        assert set(pqv2x.load(folder)["runs"]["run"]) == names


@pytest.mark.parametrize("change", [{"experiment": None}, {"failed": {"r": {}}}, {"versions": 3}])
def test_a_manifest_that_a_report_could_not_use_counts_as_lost(folder, change):
    edit(folder / "manifest.json", lambda manifest: manifest.update(change))
    with pytest.warns(UserWarning, match=f"manifest.json is damaged.*{next(iter(change))}"):
        assert len(pqv2x.load(folder)["runs"]) == 2


def test_force_performs_stored_runs_again(folder):
    before = stored_runs(folder)
    after = stored_runs(repeat(folder, force=True))
    assert before.keys() == after.keys() and not before.items() & after.items()


def test_a_table_without_a_checksum_is_checked_by_decoding_it(folder):
    damaged, _ = homes(folder)
    drop_checksums(damaged)
    assert len(pqv2x.load(folder)["runs"]) == 2
    flip(damaged / "messages.parquet", -1)
    with pytest.raises(pqv2x.InputError, match=r"messages\.parquet is damaged"):
        pqv2x.load(folder)


def test_what_an_older_run_lacks_is_empty(original, folder):
    older, newer = homes(folder)
    drop_checksums(older)
    (older / "samples.parquet").unlink()
    messages = older / "messages.parquet"
    pq.write_table(pq.read_table(messages).drop_columns("frames"), messages)

    def age(record):
        del record["table_bytes"]["samples"], record["summary"]["cbr"]
        record["table_bytes"]["messages"] = messages.stat().st_size
        record["summary"]["a_plugins_own"] = 7

    edit(older / "run.json", age)
    with ResultFolder.claim(folder) as claimed:
        claimed.reopen()
        claimed.publish({})
    tables, whole = pqv2x.load(folder), pqv2x.load(original)
    assert set(tables["samples"]["run"]) == {newer.name}
    assert tables["messages"]["bytes"].equals(whole["messages"]["bytes"])
    assert tables["messages"]["frames"].isna().equals(tables["messages"]["run"] == older.name)
    assert pq.read_table(folder / "messages.parquet").to_pandas().equals(tables["messages"])
    assert tables["runs"]["cbr"].isna().tolist() == [True, False]
    assert tables["runs"]["a_plugins_own"][0] == 7
    assert run_table(folder, older.name, "samples", ["x"]).shape == (0, 1)
