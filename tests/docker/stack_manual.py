"""The README and Getting started as written, and both other installs, in a clean container.

The container has only what the README asks for, and a clone of HEAD, so commit first. Every result
folder is copied to results/manual/ in this checkout, even if a step fails.
"""

import re
import shutil
import subprocess

import pytest
from docker_stack import docker, finish, runs
from manual_pages import CHECKOUT, prose, script

KEPT = CHECKOUT / "results/manual"
FOLDERS = ("clone", "wheel", "git")

# All three installs share cargo's build folder. They share liboqs through the home folder.
_VARIABLES = ("CARGO_TARGET_DIR=/target", "DEBIAN_FRONTEND=noninteractive")
# The stand-in base image tells pip which certificates to trust, and uv reads another variable.
_TRUST = 'if [ -n "$PIP_CERT" ]; then export SSL_CERT_FILE="$PIP_CERT"; fi\n'


@pytest.fixture(scope="module")
def shell(base, tmp_path_factory):
    """Runs commands in one container until one fails, and returns their output."""
    variables = (f"--env={each}" for each in _VARIABLES)
    image = base["PQV2X_BASE_IMAGE"]
    container = docker("run", "--detach", "--init", *variables, image, "sleep", "infinity").strip()

    def shell(folder, commands, status=0):
        command = ["bash", "-exo", "pipefail", "-c", f"{_TRUST}cd /{folder}\n{commands}"]
        process = subprocess.Popen(
            ["docker", "exec", container, *command],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        return finish(process, status)

    def keep(folder):
        shutil.rmtree(KEPT / folder, ignore_errors=True)
        KEPT.mkdir(parents=True, exist_ok=True)
        subprocess.run(["docker", "cp", f"{container}:/{folder}/results", KEPT / folder])
        return KEPT / folder

    shell.keep = keep
    try:
        clone = tmp_path_factory.mktemp("manual") / "clone"
        subprocess.run(["git", "clone", "--quiet", CHECKOUT, clone], check=True)
        docker("cp", str(clone), f"{container}:/clone")
        [packages] = re.findall(r"`apt-get install ([^`]+)`", prose("README.md"))
        shell("", f"apt-get update\napt-get install --yes {' '.join(packages.split())}")
        shell("", "mkdir wheel git")
        yield shell
    finally:
        for folder in FOLDERS:
            keep(folder)
        docker("rm", "--force", container)


def test_the_readme(shell):
    shell("clone", script("README.md"))
    results = shell.keep("clone")
    assert len(runs(results / "paper")) == 240
    assert (results / "paper/report.html").is_file()
    assert (results / "europe/comparison.csv").is_file()


def test_getting_started(shell):
    said = shell("clone", script("docs/getting-started.md"))
    assert "PASSED" in said
    results = shell.keep("clone")
    assert [run["lane_changes"] for run in runs(results / "rural")] == ["2"]
    assert len(runs(results / "first")) == 8
    assert {run["security.scheme"] for run in runs(results / "mine")} == {"ecdsa", "my-scheme"}


def test_getting_starteds_last_exercise(shell):
    [attack] = re.findall(r"^pqv2x attack .*", script("docs/getting-started.md"), re.MULTILINE)
    edit = "sed --in-place s/MAYO-1/ECDSA-P256/ my_scheme.py"
    assert "CONTRADICTED" in shell("clone", f". .venv/bin/activate\n{edit}\n{attack}", status=1)


@pytest.mark.parametrize(
    ("folder", "source"), [("wheel", "/clone/dist/*.whl"), ("git", "git+file:///clone")]
)
def test_an_install_outside_the_clone(shell, folder, source):
    if folder == "wheel":
        shell("clone", "make wheel")
    small = "--set security.scheme=stride --set traffic.state=free --set traffic.length=300"
    commands = [
        "python3 -m venv venv",
        f"venv/bin/pip install --no-compile {source}",
        "venv/bin/pqv2x run rural",
        f"venv/bin/pqv2x compare europe {small} --seeds 2",
    ]
    shell(folder, "\n".join(commands))
    results = shell.keep(folder)
    assert [run["lane_changes"] for run in runs(results / "rural")] == ["2"]
    assert {run["security.scheme"] for run in runs(results / "europe")} == {"ecdsa", "stride"}
    assert (results / "europe/report.html").is_file()
