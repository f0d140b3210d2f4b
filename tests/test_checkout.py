"""What a clone holds, on any system."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[1]


@pytest.mark.skipif(not (CHECKOUT / ".git").exists(), reason="needs a git clone")
def test_git_for_windows_checks_out_the_same_files(tmp_path):
    def checked_out(folder, *settings):
        options = [word for setting in settings for word in ("-c", setting)]
        command = ["git", *options, "checkout-index", "--all", f"--prefix={folder}/"]
        subprocess.run(command, cwd=CHECKOUT, check=True)
        files = (path for path in folder.rglob("*") if not path.is_dir())
        return {path.relative_to(folder): path.read_bytes() for path in files}

    linux = checked_out(tmp_path / "linux", "core.symlinks=true", "core.autocrlf=false")
    windows = checked_out(tmp_path / "windows", "core.symlinks=false", "core.autocrlf=true")
    assert linux and [path for path in windows if windows[path] != linux.get(path)] == []


def test_every_benchmark_finds_what_it_imports():
    names = sorted(path.stem for path in (CHECKOUT / "benchmarks").glob("*.py"))
    command = [sys.executable, "-c", f"import {', '.join(names)}"]
    done = subprocess.run(
        command, cwd=CHECKOUT / "benchmarks", capture_output=True, text=True, check=False
    )
    assert names and done.returncode == 0, done.stderr


def test_the_release_has_one_version_everywhere():
    root = Path(__file__).parents[1]
    version = tomllib.loads((root / "pyproject.toml").read_text())["project"]["version"]
    crates = tomllib.loads((root / "bridge/rust/Cargo.lock").read_text())["package"]
    assert {each["version"] for each in crates if each["name"].startswith("pqv2x")} == {version}
    assert f"version: {version}" in (root / "CITATION.cff").read_text().splitlines()
    assert f"## {version}" in (root / "CHANGELOG.md").read_text().splitlines()
