"""examples/learning, in a small form, and what the report says of a policy."""

import json
import runpy
import shutil
from pathlib import Path

import pqv2x
import pytest
from pqv2x.analysis.study import Study
from pqv2x.experiment.plan import make_plan
from pqv2x.experiment.sources import open_experiment
from pqv2x.report.chapters.costs import choices
from report_folders import MadeUpRun, write_folder

EXAMPLE = Path(__file__).resolve().parents[2] / "examples/learning"
LEARNED = {
    "seed": 1,
    "duration": 3,
    "traffic.vehicles": 6,
    "security.scheme": "adaptive",
    "security.policy": "learned",
    "security.ladder": "ECDSA + tesla + hybrid",
    "security.backend": "modelled",
}


def test_a_trained_model_runs_as_a_plugin_and_another_gives_new_runs(tmp_path):
    plugin, model = shutil.copy(EXAMPLE / "learned.py", tmp_path), tmp_path / "tree.json"

    def chosen():
        options = {"plugins": [plugin], "report": False, "progress": False}
        folder = pqv2x.run("free-space", LEARNED, out=tmp_path / "results", **options)
        return set(pqv2x.load(folder, ["observations"])["observations"].chosen)

    runpy.run_path(str(EXAMPLE / "train.py"))["train"](model, (6,))
    assert chosen() <= {"tesla", "hybrid"}  # on a quiet road, `ecdsa` earns half as much
    by_rung = {"feature": 7, "limit": 0.5, "below": "hybrid", "above": "ecdsa"}
    model.write_text(json.dumps(json.loads(model.read_text()) | {"tree": by_rung}))
    assert chosen() == {"hybrid", "ecdsa"}


def test_training_follows_the_reward(tmp_path):
    train, model = runpy.run_path(str(EXAMPLE / "train.py"))["train"], tmp_path / "tree.json"
    train(model, (4,), reward=lambda outcomes: -outcomes.confirmed)
    assert json.loads(model.read_text())["tree"] == "ecdsa"


def test_the_comparison_shares_no_seed_with_the_training():
    plan = make_plan(open_experiment(EXAMPLE / "comparison.toml"), [EXAMPLE / "learned.py"])
    assert {job.settings.seed for job in plan.jobs} == set(range(1, 11))


def test_the_report_gives_each_schemes_share_of_the_choices(tmp_path):
    def choosing(seed, *pairs):
        rows = [{"previous": previous, "chosen": chosen} for previous, chosen in pairs]
        settings = {"seed": seed, "security.scheme": "adaptive", "security.ladder": "zks+pqc"}
        return MadeUpRun(settings, tables={"observations": rows})

    one = choosing(1, ("zks", "zks"), ("zks", "pqc"), ("pqc", "pqc"), ("pqc", "pqc"))
    runs = [one, choosing(2, ("zks", "zks")), MadeUpRun()]
    (exhibit,) = choices(Study.read(write_folder(tmp_path / "some", runs)))
    means = exhibit.data.set_index("measure")["mean"].to_dict()
    assert means == pytest.approx({"chose_zks": 0.625, "chose_pqc": 0.375, "changed": 0.125})
    assert exhibit.chart
    assert not list(choices(Study.read(write_folder(tmp_path / "none", [MadeUpRun()]))))
