"""Runs and traffic that one command leaves for the next."""

import os
import shutil

import pqv2x
import pytest
from pqv2x.experiment import reuse
from pqv2x.measure.notices import read_notices
from sumo_samples import write_scenario

QUIET = {"report": False, "progress": False, "jobs": 1}
WINDOW = {"duration": 2.5, "verdict.warmup": 1}
ROAD = WINDOW | {"traffic.length": 100, "traffic.state": "busy"}
TODAY = {"security.scheme": "ecdsa", "security.backend": "real"}


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    home = tmp_path_factory.mktemp("reuse")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(home / "cache"))
        pqv2x.compare("europe", ROAD | TODAY, seeds=2, out=home / "results/first", **QUIET)
    return home


@pytest.fixture
def home(first, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return shutil.copytree(first, tmp_path, dirs_exist_ok=True)


def compared(home, **options):
    out = home / "results/second"
    return pqv2x.compare("europe", ROAD | TODAY, seeds=2, out=out, **QUIET | options)


def sources(folder):
    """By run, the folders that it says it was copied from."""
    runs = pqv2x.load(folder, [])["runs"].set_index("run")
    return {
        run: [each.values["folder"] for each in read_notices(cell) if each.code == "run-reused"]
        for run, cell in runs["notices"].items()
    }


def kept(home):
    return {path.name: path.stat().st_ino for path in home.glob("cache/pqv2x/traffic/*")}


def test_a_comparison_copies_runs_from_the_folder_beside_it_and_says_so(home, capsys):
    second = compared(home, progress=True)
    assert "2 runs, 2 copied from first." in capsys.readouterr().err
    assert list(sources(second).values()) == [["first"], ["first"]]
    before = pqv2x.load(home / "results/first")
    for table in home.glob("results/first/runs/*/messages.parquet"):
        table.write_bytes(b"damaged in place")
    after = pqv2x.load(second)
    assert after["messages"].equals(before["messages"])
    assert after["runs"].drop(columns="notices").equals(before["runs"].drop(columns="notices"))


def test_a_damaged_run_is_made_again_on_the_kept_traffic(home):
    before, traffic = pqv2x.load(home / "results/first", [])["runs"], kept(home)
    damaged, intact = before["run"]
    (home / "results/first/runs" / damaged / "messages.parquet").write_bytes(b"")
    second = compared(home)
    assert sources(second) == {damaged: [], intact: ["first"]}
    assert pqv2x.load(second, [])["runs"]["fingerprint"].equals(before["fingerprint"])
    assert kept(home) == traffic and len(traffic) == 2


def test_force_reuses_nothing_and_gives_the_same_runs(home):
    for updates in home.glob("cache/pqv2x/traffic/*/updates.pickle"):
        updates.write_bytes(b"not traffic")
    before, second = pqv2x.load(home / "results/first", [])["runs"], compared(home, force=True)
    assert pqv2x.load(second, [])["runs"].equals(before)


def test_another_users_folder_is_not_trusted(home, monkeypatch):
    own = os.getuid()
    monkeypatch.setattr(os, "getuid", lambda: own + 1)
    assert not any(sources(compared(home)).values())


def test_a_migration_takes_todays_runs_from_a_comparison(home):
    strategies = [{"name": "stay", "scheme": "ecdsa"}]
    settings, out = ROAD | {"security.backend": "real"}, home / "results/migration"
    pqv2x.migrate("europe", settings, strategies=strategies, years=1, seeds=2, out=out, **QUIET)
    assert list(sources(out).values()) == [["first"], ["first"]]


def test_an_edited_scenario_gets_new_traffic(home):
    def vehicles(count):
        cars = "".join(
            f'<vehicle id="v{n}" route="r" depart="0" departPos="{20 * n}"/>' for n in range(count)
        )
        city = write_scenario(home / "city", cars, end=10, step_length=0.1)
        folder = pqv2x.compare(city, WINDOW | TODAY, seeds=2, out=home / "results/city", **QUIET)
        return set(pqv2x.load(folder, [])["runs"]["vehicles"])

    assert (vehicles(2), vehicles(3)) == ({2}, {3})


def test_the_last_command_to_leave_keeps_only_the_latest_traffic(home, monkeypatch):
    older, newer = sorted(home.glob("cache/pqv2x/traffic/*"))
    os.utime(older, (0, 0))
    one_bytes = sum(path.stat().st_size for path in newer.rglob("*") if path.is_file())
    monkeypatch.setattr(reuse, "TRAFFIC_CACHE_BYTES", one_bytes)
    with reuse.kept_traffic():
        with reuse.kept_traffic():
            pass
        assert len(kept(home)) == 2
    assert list(kept(home)) == [newer.name]
