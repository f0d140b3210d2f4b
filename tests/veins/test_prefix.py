"""Commands behind the user's prefix. None of this needs OMNeT++."""

import json
import os
import shlex
import subprocess
import sys

import pqv2x
import pytest
from pqv2x.engines import prefix
from pqv2x.engines.veins.installation import PREFIX_VARIABLE, Installation
from sweep_support import sabotage
from veins_support import nix_prefix

SHOW = [sys.executable, "-c", "import json, os; print(json.dumps(dict(os.environ)))"]


@pytest.fixture
def calls(tmp_path, monkeypatch):
    """Sets a prefix like opp_env's, and counts its calls."""
    variables = {"PATH": os.defpath, "NIX_FLAGS": "-L/nix 'two\nlines'"}
    monkeypatch.setenv(PREFIX_VARIABLE, nix_prefix(tmp_path, **variables))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return lambda: len((tmp_path / "calls").read_text().splitlines())


def test_parallel_commands_keep_their_own_words_and_get_the_environment(
    calls, tmp_path, monkeypatch
):
    monkeypatch.setenv("MY_SECRET", "not for simulators")
    given = [{"MAKEFLAGS": "", "RUN": f"it's ${{{number}}}"} for number in range(3)]
    commands = [Installation().command(tmp_path, SHOW, **variables) for variables in given]
    running = [subprocess.Popen(command, stdout=subprocess.PIPE) for command in commands]
    for variables, process in zip(given, running, strict=True):
        seen = json.loads(process.communicate()[0])
        assert seen.items() >= variables.items() and "MY_SECRET" not in seen
        assert seen["NIX_FLAGS"] == "-L/nix 'two\nlines'"
        assert [seen.get(n) for n in ("HOME", "TMPDIR")] == [os.getenv("HOME"), os.getenv("TMPDIR")]
    assert calls() == 1


def test_a_sweeps_workers_do_not_ask_the_prefix_again(calls, tmp_path):
    plugin = sabotage(
        tmp_path,
        "from pqv2x.engines.prefix import behind_prefix",
        "subprocess.run(behind_prefix('test -n \"$NIX_FLAGS\"'), check=True)",
    )
    script = (
        "import pqv2x, sys; from pqv2x.engines.prefix import behind_prefix; behind_prefix('');"
        "pqv2x.run('free-space', {'traffic.vehicles': 2, 'duration': 1, 'seed': [1, 2]}, jobs=1,"
        " out=sys.argv[1], plugins=sys.argv[2], report=False)"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "out", plugin], check=True)
    assert (calls(), len(pqv2x.load(tmp_path / "out")["runs"])) == (1, 2)


def test_a_prefix_that_leads_to_other_files_still_runs_each_command(tmp_path, monkeypatch):
    """As into a container, where the root folder is another."""
    (tmp_path / "stat").write_text("#!/bin/sh\necho 0:0\n")
    (tmp_path / "stat").chmod(0o755)
    words = ["env", f"PATH={tmp_path}:{os.defpath}", "sh", "-c"]
    monkeypatch.setenv(PREFIX_VARIABLE, shlex.join(words))
    command = prefix.behind_prefix("echo inside")
    assert (command[:4], subprocess.check_output(command)) == (words, b"inside\n")
