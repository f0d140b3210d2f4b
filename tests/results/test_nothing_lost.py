"""No order of commands, failure, interruption or edit loses a result or a user's file."""

import itertools
import os
import shutil
from pathlib import Path

import pqv2x
import pytest
from pqv2x.cli import cryptography, folders
from pqv2x.device import load_profile
from pqv2x.engines import embedded
from pqv2x.experiment import sweep
from pqv2x.experiment.pool import Pool
from pqv2x.results import reading
from pqv2x.results.integrity import read_manifest
from pqv2x.service.keys import service_keys
from sweep_support import pqv2x_command, rows, sabotage, stored_runs

SMALL = {"traffic.vehicles": 4, "traffic.length": 300, "duration": 1}
SMALL |= {"security.backend": "modelled"}


def run(out, seed, report=False, **options):
    """One run for each seed."""
    settings = SMALL | {"seed": seed} | options.pop("settings", {})
    return pqv2x.run("free-space", settings, out=out, jobs=1, report=report, **options)


def seeds_in(folder):
    return pqv2x.load(folder, ())["runs"]["seed"].tolist()


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = run(tmp_path_factory.mktemp("original"), 1, report=True)
    folders.export(folder)
    return folder


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "results")


def test_a_replaced_experiment_moves_whole_and_opens_anywhere(original, folder, tmp_path, capsys):
    for name in ("notes.txt", "figures/mine.pdf", "csv/mine.csv"):
        (folder / name).write_text("mine")
    run(folder, [1, 2])
    said = capsys.readouterr().err
    assert str(folder / "earlier/001") in said and "1 already stored" in said
    assert contents(folder / "earlier/001") | {".pqv2x-lock": b""} == contents(original)
    assert seeds_in(folder) == [1, 2]
    assert not (folder / "report.html").exists()
    left = [*contents(folder / "figures"), *contents(folder / "csv")]
    assert (left, (folder / "notes.txt").read_text()) == (["mine.pdf", "mine.csv"], "mine")

    alone = (folder / "earlier/001").rename(tmp_path / "alone")
    shutil.rmtree(folder)
    (alone / "report.html").unlink()
    shutil.rmtree(alone / "csv")
    folders.report(alone)
    folders.export(alone)
    assert contents(alone)["csv/messages.csv"] == contents(original)["csv/messages.csv"]
    assert (alone / "report.html").exists() and not (alone / "earlier").exists()


def test_a_repeat_keeps_the_report_and_the_export_and_archives_nothing(original, folder):
    assert contents(run(folder, 1)) == contents(original)
    run(folder, 1, force=True)
    assert (folder / "report.html").exists() and not (folder / "earlier").exists()


def test_a_run_after_a_search_keeps_its_verdict_and_the_search_resumes(tmp_path):
    def search():
        options = {"width": 1, "max_seeds": 4, "jobs": 1, "report": False, "progress": False}
        settings = SMALL | {"traffic.vehicles": 2, "security.scheme": "pqc"}
        return pqv2x.capacity("free-space", settings, out=tmp_path, **options)

    verdict, record = (search() / "verdict.csv").read_bytes(), read_manifest(tmp_path)["search"]
    assert not (search() / "earlier").exists()
    run(tmp_path, 1)
    assert (tmp_path / "earlier/001/verdict.csv").read_bytes() == verdict
    assert read_manifest(tmp_path / "earlier/001")["search"] == record
    before = stored_runs(tmp_path)
    assert (search() / "verdict.csv").read_bytes() == verdict
    assert (stored_runs(tmp_path), seeds_in(tmp_path / "earlier/002")) == (before, [1])


def test_a_command_that_fails_replaces_nothing_and_its_runs_open(original, folder, tmp_path):
    plugin = sabotage(tmp_path, "if settings.seed == 3: pirnt('a typo')")
    small = [part for key, value in SMALL.items() for part in ("--set", f"{key}={value}")]
    arguments = ("--set", "seed=2,3", "--plugin", plugin, "--no-report", "--jobs", 1)
    done = pqv2x_command("run", "free-space", *small, *arguments, "--out", folder)
    assert done.returncode == 1 and str(folder / "unfinished/manifest.json") in done.stderr
    assert contents(original).items() <= contents(folder).items()
    assert seeds_in(folder / "unfinished") == [2] and not (folder / "earlier").exists()

    run(folder, 4)
    assert [seeds_in(folder / "earlier" / name) for name in ("001", "002")] == [[1], [2]]
    assert not (folder / "unfinished").exists()


def test_a_report_that_fails_replaces_nothing(original, folder, monkeypatch):
    def fail(stage, **_):
        (stage / "verdict.csv").write_text("half a report")
        raise ZeroDivisionError

    monkeypatch.setattr("pqv2x.experiment.sweep.write_report", fail)
    for command in (lambda: folders.report(folder), lambda: run(folder, 2, report=True)):
        with pytest.raises(ZeroDivisionError):
            command()
        assert contents(original).items() <= contents(folder).items()
    assert seeds_in(folder / "unfinished") == [2]
    assert seeds_in(run(folder, 2)) == [2]
    assert [path.name for path in folder.glob("earlier/*")] == ["001"]
    assert not (folder / "unfinished").exists()


def test_a_file_added_to_an_unfinished_run_is_kept(folder, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("pqv2x.experiment.sweep.write_report", lambda _: 1 / 0)
        run(folder, 2, report=True)
    (next(folder.glob("unfinished/runs/*")) / "notes.txt").write_text("mine")
    run(folder, 2)
    assert [path.read_text() for path in folder.rglob("notes.txt")] == ["mine"]


def test_an_interrupted_repeat_of_a_search_with_a_failure_keeps_its_record(tmp_path, monkeypatch):
    simulate, fault = embedded.run, pqv2x.RunError

    def failing(settings, *rest):
        if settings.security.scheme == "none":
            raise fault
        return simulate(settings, *rest)

    def search():
        settings = SMALL | {"traffic.vehicles": 2, "security.scheme": ["none", "pqc"]}
        options = {"width": 1, "max_seeds": 4, "report": False, "progress": False}
        with pytest.raises(fault):
            pqv2x.capacity("free-space", settings, out=tmp_path, **options)
        return read_manifest(tmp_path)

    monkeypatch.setattr(embedded, "run", failing)
    monkeypatch.setattr(Pool, "run", lambda _, *rest: sweep._run_here(*rest))
    ended, fault = search(), KeyboardInterrupt
    assert ended["failed"] and search() == ended


def test_ctrl_c_at_any_change_to_the_folder_loses_nothing(tmp_path, monkeypatch):
    start = run(run(tmp_path / "start", 2), 1)
    shutil.rmtree(start / "earlier")
    summaries = {n: content for n, content in contents(start).items() if "/" not in n}
    del summaries[".pqv2x-lock"]
    for stop_at in itertools.count():
        folder, changes = shutil.copytree(start, tmp_path / str(stop_at)), itertools.count()

        def stopping(change, folder=folder, changes=changes, stop_at=stop_at):
            def call(*paths, **options):
                target = Path(paths[-1])
                is_visible = target.is_relative_to(folder) and ".pqv2x-un" not in str(target)
                if is_visible and next(changes) == stop_at:
                    raise KeyboardInterrupt
                return change(*paths, **options)

            return call

        with monkeypatch.context() as patch:
            for name in ("rename", "replace", "link", "unlink"):
                patch.setattr(os, name, stopping(getattr(os, name)))
            try:
                run(folder, 2, progress=False)
                break
            except KeyboardInterrupt:
                pass
        kept = [
            each
            for each in (folder, folder / "earlier/001")
            if summaries.items() <= contents(each).items()
        ]
        assert kept and seeds_in(kept[0]) == [1]
        if (folder / "runs.csv").exists():
            assert [row["run"] for row in rows(folder)] == read_manifest(folder)["runs"]
        assert rows(run(folder, 2, progress=False))[0]["seed"] == "2"
    assert stop_at > 20


@pytest.mark.parametrize("name", ["runs.csv", "manifest.json"])
def test_an_edited_file_is_kept_when_a_repeat_writes_it_again(original, folder, name):
    edited = (folder / name).read_bytes() + b"\n\n"
    (folder / name).write_bytes(edited)
    run(folder, 1)
    assert (folder / "earlier/001" / name).read_bytes() == edited
    assert (folder / name).read_bytes() == (original / name).read_bytes()


def test_a_new_report_keeps_the_users_version_of_a_file(folder):
    (folder / "figures/security.tex").write_text("mine")
    folders.report(folder)
    assert (folder / "earlier/001/figures/security.tex").read_text() == "mine"
    assert "tabular" in (folder / "figures/security.tex").read_text()


def test_a_released_folder_moves_whole(tmp_path):
    released = Path(__file__).parents[1] / "released/9778ca7/results"
    folder = run(shutil.copytree(released, tmp_path / "results"), 1)
    moved = contents(folder / "earlier/001")
    assert contents(released).items() <= (moved | {".pqv2x-lock": b""}).items()
    assert len(seeds_in(folder / "earlier/001")) == 6


def test_a_folder_works_without_hard_links(folder, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError

    monkeypatch.setattr(os, "link", refuse)
    assert (seeds_in(run(folder, 2)), seeds_in(folder / "earlier/001")) == ([2], [1])


@pytest.mark.parametrize("name", ["air.pcapng", "pki/root.oer"])
def test_a_capture_and_certificates_are_checked_and_restored(tmp_path, name):
    settings = {"output.pcap": True, "security.encoding": "etsi", "security.backend": "real"}
    run(run(tmp_path, 1, settings=settings), [1, 2], settings=settings)
    path = tmp_path / "runs" / rows(tmp_path)[0]["run"] / name
    whole = path.read_bytes()
    for harm, complaint in ((lambda: os.truncate(path, 20), "damaged"), (path.unlink, "missing")):
        harm()
        with pytest.raises(pqv2x.InputError, match=f"{name} is {complaint}"):
            pqv2x.load(tmp_path)
        run(tmp_path, [1, 2], settings=settings)
        assert path.read_bytes() == whole
    assert (tmp_path / "damaged/001" / name).read_bytes() == whole[:20]
    assert seeds_in(tmp_path / "earlier/001") == [1]


def test_export_overwrites_only_its_own_files(original, folder, tmp_path):
    mine = tmp_path / "mine"
    mine.mkdir()
    (mine / "messages.csv").write_text("mine")
    with pytest.raises(pqv2x.InputError, match=r"messages\.csv.*--force"):
        folders.export(folder, mine)
    assert contents(mine) == {"messages.csv": b"mine"}
    folders.export(folder, mine, force=True)
    assert contents(mine) == contents(original / "csv")
    folders.export(run(folder, 2), mine)
    assert rows(mine)[0]["seed"] == "2"
    with pytest.raises(pqv2x.InputError, match=r"runs\.csv"):
        folders.export(original, folder)


def test_an_interrupted_export_leaves_no_short_table(folder, tmp_path, monkeypatch):
    read = reading.read_batches

    def interrupted(path, *rest):
        yield from read(path, *rest)
        if path.stem == "messages":
            raise KeyboardInterrupt

    monkeypatch.setattr(reading, "read_batches", interrupted)
    with pytest.raises(KeyboardInterrupt):
        folders.export(folder, tmp_path / "new")
    assert contents(tmp_path / "new") == {}


def test_bench_overwrites_only_a_profile_that_is_as_it_wrote_it(tmp_path):
    path = tmp_path / "my-unit.toml"
    for _ in range(2):
        cryptography.bench(["X25519"], path, iterations=3)
    edited = path.read_text() + "# measured at 40 C\n"
    for text in (edited, 'format = 1\nname = "unit"\ncosts.ECDSA-P256.verify.mean_us = 9\n'):
        path.write_text(text)
        with pytest.raises(pqv2x.InputError, match="--force"):
            cryptography.bench(["X25519"], path, iterations=3)
        assert path.read_text() == text
    cryptography.bench(["X25519"], path, iterations=3, force=True)
    assert list(load_profile(path).costs) == ["X25519"]


def test_serve_writes_both_key_files_or_neither_and_overwrites_none(tmp_path):
    (tmp_path / "service.keys").symlink_to(tmp_path / "unmounted/service.keys")
    with pytest.raises(pqv2x.InputError):
        service_keys(tmp_path)
    assert contents(tmp_path) == {}
    (tmp_path / "service.keys").unlink()
    (tmp_path / "client.keys").write_text("mine")
    with pytest.raises(pqv2x.InputError):
        service_keys(tmp_path)
    assert contents(tmp_path) == {"client.keys": b"mine"}
