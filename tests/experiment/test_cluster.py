"""Sweeps on a real Dask scheduler and real worker processes, all on the loopback interface."""

import os
import shutil
import socket
import ssl
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pqv2x
import psutil
import pytest
from pqv2x import traffic
from pqv2x.experiment import cluster
from pqv2x.processes import Child
from pqv2x.settings import RunSettings
from sweep_support import is_gone, rows, sabotage, wait_until

distributed = pytest.importorskip("distributed")

QUIET = {"report": False, "progress": False}


@pytest.fixture
def scheduler():
    with distributed.LocalCluster(
        n_workers=0,
        host="127.0.0.1",
        dashboard_address=None,
        processes=True,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as local:
        yield local.scheduler_address


@pytest.fixture
def add_worker(scheduler, tmp_path):
    def add_worker():
        command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler, "--no-nanny"]
        command += ["--nthreads", "1", "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0", "--local-directory", tmp_path / "dask"]
        worker = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
        stack.callback(worker.kill)
        return psutil.Process(worker.pid)

    with ExitStack() as stack:
        yield add_worker


def test_workers_need_none_of_our_files_and_one_may_die(scheduler, add_worker, tmp_path):
    config = traffic.input_files(RunSettings(scenario="rural"))[0]
    city = Path(shutil.copytree(config.parent, tmp_path / "city"))
    own = city / config.name
    (city / "outputs").mkdir()
    text = own.read_text().replace('"rural.net.xml"', f'"{city}/rural.net.xml"')
    own.write_text(text.replace("<step", '<tripinfo-output value="outputs/trips.xml"/><step'))
    settings = {"duration": 3, "seed": [1, 2]}
    serial = pqv2x.run(own, settings, out=tmp_path / "serial", jobs=1, **QUIET)

    # The first attempt at a run kills its Dask worker. Each checks that it reads only copies.
    killed = tmp_path / "killed"
    plugin = sabotage(
        city,
        "from pqv2x.traffic import input_files",
        "paths = [Path(__file__), *input_files(settings)]",
        f"assert not any(path.is_relative_to({str(city)!r}) for path in paths)",
        f"try: Path({str(killed)!r}).touch(exist_ok=False)",
        "except FileExistsError: pass",
        "else: os.kill(os.getppid(), signal.SIGKILL); time.sleep(600)",
    )
    workers = [add_worker(), add_worker()]
    out = tmp_path / "dask-results"
    command = [sys.executable, "-m", "pqv2x", "run", own, "--no-report", "--plugin", plugin]
    command += ["--set", "duration=3", "--set", "seed=1,2", "--scheduler", scheduler, "--out", out]
    subprocess.run(command, check=True)

    wait_until(lambda: sum(map(is_gone, workers)) == 1, timeout_s=10)
    assert [row["fingerprint"] for row in rows(out)] == [row["fingerprint"] for row in rows(serial)]
    assert len(list(out.glob("runs/*/simulator/trips.xml"))) == 2
    assert pqv2x.load(out)["messages"].shape == pqv2x.load(serial)["messages"].shape


def test_a_worker_with_other_code_refuses(scheduler, add_worker, tmp_path, monkeypatch):
    add_worker()
    edited = cluster.versions() | {"source": "edited"}
    monkeypatch.setattr(cluster, "versions", lambda: edited)
    with pytest.raises(pqv2x.RunError, match="the client has edited"):
        pqv2x.run("rural", scheduler=scheduler, out=tmp_path / "out", **QUIET)


def test_no_scheduler_is_bad_input(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_TIMEOUT_S", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(pqv2x.InputError, match="no Dask scheduler"):
            pqv2x.run("rural", scheduler=address, out=tmp_path / "out", **QUIET)
    assert not (tmp_path / "out").exists()


def test_a_workers_runs_share_a_run_up_and_leave_no_traffic_cache(scheduler, add_worker, tmp_path):
    add_worker()
    settings = {"traffic.begin": 5, "traffic.vehicles": 4, "duration": 1}
    settings |= {"security.scheme": ["none", "ecdsa"]}
    out = pqv2x.run("free-space", settings, scheduler=scheduler, out=tmp_path / "out", **QUIET)
    logs = [log.read_text() for log in out.rglob("pqv2x-sumo.log")]
    assert ["come from the traffic cache" in log for log in logs] == [True, True]
    assert not list((tmp_path / "dask").rglob("*.pickle"))


def test_the_manuals_recipe_listens_on_loopback_and_admits_only_its_key(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/studies.md").read_text(encoding="utf-8")
    recipe = manual.partition("## A cluster")[2].split("```")[1].removeprefix("sh")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (tmp_path / "study.toml").write_text(
        'preset = "free-space"\nduration = 1\ntraffic.vehicles = 4'
    )
    (tmp_path / "plugin.py").write_text("import beside")
    (tmp_path / "beside.py").write_text("")
    script = recipe.replace("8786", str(port)).rstrip() + " --no-report --plugin plugin.py"
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    with Child(
        ["sh", "-c", f"{script}; touch ended; wait"], cwd=tmp_path, env=os.environ | {"PATH": path}
    ) as shell:
        wait_until((tmp_path / "ended").exists)
        assert len(rows(tmp_path / "results/study")) == 1
        family = psutil.Process(shell.pid).children(recursive=True)
        sockets = [each for process in family for each in process.net_connections()]
        listening = [each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN]
        assert len(listening) >= 5 and set(listening) == {"127.0.0.1"}
        assert (tmp_path / "cluster.key").stat().st_mode & 0o077 == 0

        keyless = ssl.create_default_context(cafile=tmp_path / "cluster.crt")
        with (
            socket.create_connection(("127.0.0.1", port), timeout=30) as plain,
            keyless.wrap_socket(plain, server_hostname="pqv2x") as secured,
            pytest.raises(ssl.SSLError, match="CERTIFICATE_REQUIRED"),
        ):
            secured.recv(1)
