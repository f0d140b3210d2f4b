"""What 9778ca7 offered keeps working, and what was stored with it opens whole.

9778ca7/ holds an experiment file, a device profile, two plugins and their result folder, as that
commit made them. Never edit it.
"""

import shutil
from pathlib import Path

import pandas as pd
import pqv2x
import pytest
from sweep_support import pqv2x_command

RELEASED = Path(__file__).with_name("9778ca7")


def test_a_released_folder_loads_whole():
    tables = pqv2x.load(RELEASED / "results")
    for stored in (RELEASED / "results").glob("*.parquet"):
        rows = pd.read_parquet(stored)
        pd.testing.assert_frame_equal(tables[stored.stem][rows.columns], rows)
    runs = pd.read_csv(RELEASED / "results/runs.csv")
    assert set(runs.columns) <= set(tables["runs"].columns)
    assert tables["runs"]["fingerprint"].tolist() == runs["fingerprint"].tolist()
    assert [len(tables[name]) for name in ("runs", "messages", "operations")] == [6, 2112, 6020]


def test_a_released_folder_reports_without_its_plugins(tmp_path):
    folder = shutil.copytree(RELEASED / "results", tmp_path / "results")
    done = pqv2x_command("report", folder)
    assert done.returncode == 0, done.stderr
    assert "compact-ca" in (folder / "report.html").read_text()


def test_a_released_study_runs_with_its_profile_and_plugins(tmp_path):
    plugins = [RELEASED / "compact_ca.py", RELEASED / "policy.py"]
    options = {"out": tmp_path, "jobs": 1, "report": False, "progress": False}
    pqv2x.run(RELEASED / "study.toml", plugins=plugins, **options)
    then = pqv2x.load(RELEASED / "results")["runs"]
    assert (pqv2x.load(tmp_path)["runs"]["verified_pdr"] > 0).sum() == len(then)
    # The changelog's step for getting the old conditions back.
    upgraded = Path(shutil.copy(RELEASED / "unit.toml", tmp_path)).with_name("study.toml")
    upgraded.write_text((RELEASED / "study.toml").read_text().replace("highway", "free-space"))
    folder = pqv2x.run(
        upgraded, {"verdict.warmup": 0}, plugins=plugins, **options | {"out": tmp_path / "new"}
    )
    now = pqv2x.load(folder)["runs"]
    # Not fingerprints: the costs that its profile lacks are scaled from `default`, since corrected.
    same = ["seed", "security.scheme", "security_label", "vehicles", "estimated_costs"]
    assert now[same].fillna("").equals(then[same].fillna(""))
    fixed = then["security.scheme"] != "adaptive"  # whose stations all chose at the same moment
    sizes = [runs["message_bytes"][fixed].tolist() for runs in (now, then)]
    assert sizes[0] == pytest.approx(sizes[1], rel=0.05)
    assert now["verified_pdr"].tolist() == pytest.approx(then["verified_pdr"].tolist(), abs=0.05)
