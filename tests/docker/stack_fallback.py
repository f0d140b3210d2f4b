"""`pqv2x run --engine veins` on a machine that has the image and no OMNeT++."""

import os
import signal
import subprocess

import pytest
from docker_stack import TAG, docker, fingerprints
from pqv2x.engines.veins.container import IMAGE_VARIABLE, LABEL
from veins_support import PQV2X, eventually


@pytest.fixture(scope="module")
def bare(omnetpp_images, tmp_path_factory):
    kept = {
        name: value for name, value in os.environ.items() if name.startswith(("DOCKER_", "PYTHON"))
    }
    home = tmp_path_factory.mktemp("home")
    return kept | {"PATH": os.defpath, "HOME": str(home), IMAGE_VARIABLE: f"pqv2x-experiment:{TAG}"}


def containers():
    return docker("ps", "--all", "--quiet", f"--filter=label={LABEL}").split()


def test_it_runs_in_the_image_with_the_same_results(bare, tmp_path):
    command = [PQV2X, "run", "rural", "--set", "engine=veins,inet", "--no-report"]
    inside, outside = tmp_path / "in: the image", tmp_path / "outside"
    subprocess.run([*command, "--out", inside], env=bare, check=True)
    assert not containers()
    subprocess.run([*command, "--out", outside], check=True)
    assert len(fingerprints(inside)) == 2 and fingerprints(inside) == fingerprints(outside)
    assert "Image    found" in subprocess.check_output([PQV2X, "doctor"], env=bare, text=True)


@pytest.mark.parametrize(
    ("seeds", "ending"), [("1", signal.SIGINT), ("1,2", signal.SIGINT), ("1", signal.SIGKILL)]
)
def test_it_shows_progress_and_leaves_no_container(bare, tmp_path, seeds, ending):
    command = [PQV2X, "run", "free-space", "--engine", "veins", "--out", tmp_path / "out"]
    command += ["--set", "duration=600", "--set", "traffic.vehicles=20", "--set", f"seed={seeds}"]
    with subprocess.Popen(
        command, env=bare, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as run:
        try:
            next(line for line in run.stderr if " s simulated" in line and ", 0 of" not in line)
            assert containers()
        finally:
            os.killpg(run.pid, ending)  # as a terminal sends Ctrl-C
        run.communicate()
    if ending == signal.SIGINT:
        assert run.returncode == 130
    eventually(lambda: not containers())
