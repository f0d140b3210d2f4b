"""Studies on OMNeT++, against the service in its own container."""

import json
import shlex
import shutil
import subprocess

from docker_stack import CHECKOUT, REDUCED, TAG, docker, fingerprints, finish, owners, runs
from pqv2x.engines import inet
from veins_support import PQV2X, eventually

STUDY = "paper-omnetpp"
UP = ("up", "--exit-code-from", "experiment", "experiment")
RUN = ("run", "--rm", "-T", "experiment")


def test_the_study_has_the_fingerprints_of_the_same_study_outside(stack, work, tmp_path):
    stack.compose(*UP, PQV2X_RUN=shlex.join([STUDY, *REDUCED]))
    inside, outside = work / "results" / STUDY, tmp_path / "outside"
    subprocess.run([PQV2X, "run", STUDY, *REDUCED, "--out", outside, "--no-report"], check=True)
    assert len(fingerprints(inside)) == 5
    assert fingerprints(inside) == fingerprints(outside)
    assert {key[:2] for key in fingerprints(inside)} == {("inet", "rural"), ("veins", "urban")}
    assert (inside / "report.html").is_file() and (inside / "delivery.parquet").is_file()
    assert owners(work) == {(work.stat().st_uid, work.stat().st_gid)}
    versions = json.loads((inside / "manifest.json").read_text())["versions"]
    assert versions.items() >= inet.versions().items()
    assert all("tcp://crypto:5890" in ini.read_text() for ini in inside.rglob("run.ini"))


def test_run_takes_a_users_own_files(stack, work):
    shutil.copytree(CHECKOUT / "sumo_scenarios/rural", work / "my maps")
    shutil.copy(CHECKOUT / "examples/compact_ca.py", work)
    (work / "mine.toml").write_text('scenario = "my maps/rural.sumocfg"\nduration = 30\n')
    stack.compose(*RUN, "mine.toml", "--set", "seed=1,2", "--no-report")
    stack.compose(*RUN, "mine.toml", "--engine", "embedded", "--out", "embedded", "--no-report")
    plugin = ("--plugin", "compact_ca.py", "--set", "security.scheme=compact-ca")
    stack.compose(*RUN, "mine.toml", *plugin, "--out", "plugin", "--no-report")
    assert [run["engine"] for run in runs(work / "results/mine")] == ["veins", "veins"]
    assert [run["engine"] for run in runs(work / "embedded")] == ["embedded"]
    assert int(runs(work / "plugin")[0]["frames_received"]) > 0


def test_losing_the_service_fails_the_study_and_keeps_finished_runs(stack, work):
    arguments = "rural --set seed=1,2,3,4,5,6 --jobs 1 --no-report"
    folder = work / "results/rural"
    study = stack.start("up", "experiment", PQV2X_RUN=arguments)
    eventually(lambda: list(folder.glob("runs/r*/run.json")), seconds=300)
    docker("stop", stack.container("crypto")["Id"])
    said = study.communicate()[0]
    assert stack.container("experiment")["State"]["ExitCode"] == 1
    assert "runs failed" in said and "The pqv2x service at tcp://crypto:" in said
    kept = fingerprints(folder)
    assert 0 < len(kept) < 6

    assert f"{len(kept)} already stored" in stack.compose(*UP, PQV2X_RUN=arguments)
    assert len(fingerprints(folder)) == 6 and fingerprints(folder).items() >= kept.items()


def test_stopping_the_experiment_interrupts_it_cleanly(stack, work):
    study = stack.start(*UP, PQV2X_RUN="free-space --set duration=600")
    eventually(lambda: list(work.rglob("omnetpp.log")), seconds=300)
    docker("stop", stack.container("experiment")["Id"])
    assert "Finished runs are kept" in finish(study, status=130)


def test_a_python_edit_rebuilds_only_the_last_layers_and_a_stale_service_is_refused(
    stack, tmp_path
):
    stack.compose("up", "--detach", "crypto")
    stack.checkout = tmp_path / "edited"
    unwanted = shutil.ignore_patterns(".*venv", ".git", ".*_cache", "target", "*.parquet")
    shutil.copytree(CHECKOUT, stack.checkout, symlinks=True, ignore=unwanted)
    with (stack.checkout / "bridge/pqv2x/units.py").open("a") as source:
        source.write("# edited\n")
    stack.variables = stack.variables | {"PQV2X_TAG": "test-edited"}
    try:
        stack.compose("build", "experiment")
        before, after = (layers(f"pqv2x-experiment:{tag}") for tag in (TAG, "test-edited"))
        assert before[:-1] == after[:-1] and before[-1] != after[-1]
        said = stack.compose("run", "--rm", "-T", "--no-deps", "experiment", "rural", status=2)
        assert "built from other code" in said
    finally:
        docker("rmi", "--force", "pqv2x-experiment:test-edited")


def layers(image):
    return json.loads(docker("image", "inspect", image))[0]["RootFS"]["Layers"]
