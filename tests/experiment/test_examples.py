"""The example studies and the example scheme, in a small form."""

import runpy
import sys
from pathlib import Path

import pqv2x
import pytest
from pqv2x.engines import engine
from pqv2x.experiment.plan import make_plan
from pqv2x.experiment.sources import open_experiment
from pqv2x.settings import RunSettings

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
PLUGIN = EXAMPLES / "compact_ca.py"
SMALL = {"seed": 1, "duration": 2, "traffic.vehicles": 10}


@pytest.fixture
def run(tmp_path):
    def run(experiment, settings, **options):
        pqv2x.run(experiment, settings, out=tmp_path, report=False, progress=False, **options)
        return pqv2x.load(tmp_path)

    return run


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.toml")), ids=lambda path: path.name)
def test_every_experiment_file_is_valid_at_full_size(path):
    assert make_plan(open_experiment(path)).jobs


def test_capacity(run):
    runs = run(EXAMPLES / "capacity.toml", SMALL | {"device.profile": "cortex-a72"})["runs"]
    by_load = runs.sort_values("cbr")["security.scheme"].tolist()
    assert (len(by_load), by_load[0]) == (5, "ecdsa")


def test_reply_burst(run):
    settings = SMALL | {"traffic.vehicles": 60, "security.kem": "ML-KEM-768"}
    runs = run(EXAMPLES / "reply-burst.toml", settings)["runs"]
    completed = runs.set_index("protocol.reply")["handshakes_completed"]
    assert completed["random"] > completed["immediate"]


def test_certificate_interval(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["study", "--small", "--out", str(tmp_path)])
    table = runpy.run_path(str(EXAMPLES / "certificate_interval.py"))["table"]
    assert table["message_bytes"][0] > 2 * table["message_bytes"][1]
    runs = pqv2x.load(tmp_path, tables=[])["runs"]
    means = runs.groupby("security.certificate_interval")["verified_pdr"].mean()
    assert table["gain"][0] == pytest.approx(means[0] - means[1])
    assert table["gain"][0] != 0


def test_the_example_scheme_saves_what_the_tutorial_says(run):
    tables = run("free-space", SMALL | {"security.scheme": ["pqc", "compact-ca"]}, plugins=[PLUGIN])
    largest = tables["messages"].groupby("run")["certificate_bytes"].max()[tables["runs"]["run"]]
    assert largest.iloc[0] - largest.iloc[1] == 2324
    assert tables["runs"]["verified_pdr"].min() > 0.5


@pytest.mark.parametrize("kind", ["forge", "replay", "quantum"])
def test_the_example_scheme_accepts_no_forgery(run, kind):
    settings = SMALL | {"security.scheme": "compact-ca", "attack.kind": kind, "duration": 4}
    result = run("free-space", settings, plugins=[PLUGIN])["runs"].iloc[0]
    assert result["forgeries_received"] > result["forgeries_accepted"] == 0


def test_the_example_scheme_runs_in_veins(run):
    try:
        engine("veins").check(RunSettings())
    except pqv2x.InputError as missing:
        pytest.skip(str(missing))
    settings = SMALL | {"security.scheme": "compact-ca"}
    result = run("free-space", settings, engine="veins", plugins=[PLUGIN])["runs"].iloc[0]
    assert result["verified_pdr"] > 0.5


def test_a_scheme_left_over_from_an_earlier_call_is_refused(run):
    make_plan(open_experiment("free-space"), [PLUGIN])
    with pytest.raises(pqv2x.InputError, match="give that file as a plugin"):
        run("free-space", {"security.scheme": "compact-ca"})
