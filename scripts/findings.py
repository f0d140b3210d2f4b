"""Renew the manual's findings from their commands.

    .venv/bin/python scripts/findings.py                  # lists the findings and their commands
    .venv/bin/python scripts/findings.py europe us        # runs these two, and renews their tables
    .venv/bin/python scripts/findings.py paper=some/dir   # reads a finished folder, without running

A command runs into results/NAME/ and resumes there, so finished runs cost nothing. Each table goes
in full to scripts/findings/NAME.csv, and in short between its two markers in the manual. The prose
is left alone, so read the sentences around each table afterwards.
"""

import argparse
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import finding_tables as tables
import pandas as pd
import pqv2x
from finding_tables import Table
from pqv2x.experiment.matrix import from_assignments
from pqv2x.experiment.plan import make_plan
from pqv2x.experiment.sources import open_experiment
from pqv2x.results.integrity import read_manifest
from pqv2x.traffic.highway import VEHICLES_IN_STATE

ROOT = Path(__file__).resolve().parents[1]
PAGES = ("README.md", "docs/findings.md")
DATA = "scripts/findings"

# No command changes these from run to run, so they show if a folder is from another experiment.
_CONDITIONS = ("engine", "scenario", "traffic.length", "radio.preset", "device.profile")


class Finding(NamedTuple):
    command: str
    tables: Mapping[str, Table]
    """By the name of each table's marker and CSV file."""
    files: tuple[str, ...] = ()
    """Further tables of the result folder to keep."""
    figure: str = ""
    """The stem of a PNG file in the folder's figures/, which the manual shows."""


_STRIDE = "--set security.scheme=stride"
_LIGHTER = "--set traffic.state=free,busy,full"
_FIXED_WINDOW = "--set sidelink.delay_budget=0.09 --set traffic.state=free,busy"
_STRIDE_EXPERIMENTS = {
    "stride-europe": f"europe {_STRIDE}",
    "stride-us": f"us {_STRIDE}",
    "stride-forms-europe": f"examples/stride-forms-europe.toml {_LIGHTER}",
    "stride-forms-us": f"examples/stride-forms-us.toml {_LIGHTER}",
    "stride-town": f"europe --set scenario=urban {_STRIDE}",
    "stride-fixed-window": f"us {_STRIDE} {_FIXED_WINDOW}",
}

FINDINGS = {
    "europe": Finding("pqv2x compare europe", {"europe": tables.SHARES}, figure="comparison"),
    "us": Finding("pqv2x compare us", {"us": tables.SHARES}),
    **{
        name: Finding(f"pqv2x compare {experiment} --seeds 10", {name: tables.DIFFERENCES})
        for name, experiment in _STRIDE_EXPERIMENTS.items()
    },
    "design-europe": Finding(
        "pqv2x design europe --standard-only", {"design-europe": tables.DESIGNS}
    ),
    "migration": Finding(
        "pqv2x migrate europe",
        {"migration": tables.STRATEGIES},
        files=("timeline.csv",),
        figure="timeline",
    ),
    "paper": Finding("pqv2x run paper", {"paper": tables.BESIDE_THE_PAPER}),
    "zks-paper": Finding(
        "pqv2x run zks-paper",
        {"zks-times": tables.ZKS_TIMES, "zks-capacity": tables.CAPACITIES},
        files=("figures/paper-table-ii.csv",),
    ),
}


def perform(name: str, finding: Finding) -> Path:
    """Comparisons copy the runs that they have in common from the folders beside theirs."""
    folder = ROOT / "results" / name
    command = [sys.executable, "-m", *shlex.split(finding.command), "--out", str(folder)]
    subprocess.run(command, cwd=ROOT, check=True)
    return folder


def check(finding: Finding, folder: Path) -> None:
    """Refuse a folder that is unfinished, or whose conditions are not those of the command."""
    if not read_manifest(folder)["complete"]:
        raise pqv2x.InputError(f"{folder} does not hold a finished experiment.")
    _, verb, name, *options = shlex.split(finding.command)
    given = from_assignments([word for word in options if "=" in word])
    experiment = open_experiment(ROOT / name if name.endswith(".toml") else name)
    jobs = make_plan(experiment.with_settings(given)).jobs
    runs = pqv2x.load(folder, tables=[])["runs"]
    wrong = f"{folder} is not from `{finding.command}`"

    def planned(key: str) -> set[object]:
        return {job.stored_settings[key] for job in jobs} - {None}

    for key in _CONDITIONS:
        if others := set(runs[key].dropna()) - planned(key):
            raise pqv2x.InputError(f"{wrong}: it has {key}={others.pop()}.")
    needed = {key: planned(key) for key in ("security.scheme", "traffic.state")}
    if verb == "compare" and planned("scenario") == {"highway"} and not needed["traffic.state"]:
        needed["traffic.state"] = set(VEHICLES_IN_STATE)
    for key, values in needed.items():
        if missing := values - set(runs[key]):
            raise pqv2x.InputError(f"{wrong}: it lacks {key}={missing.pop()}.")


def store(name: str, finding: Finding, folder: Path, root: Path) -> None:
    """Copy from the result folder all that the manual shows of it."""
    for stem, table in finding.tables.items():
        rows = table.read(folder).assign(command=finding.command)
        rows.to_csv(root / DATA / f"{stem}.csv", index=False, float_format="%.10g")
    for file in map(Path, finding.files):
        shutil.copyfile(folder / file, root / DATA / f"{name}-{file.name}")
    if finding.figure:
        image = f"{finding.figure}.png"
        shutil.copyfile(folder / "figures" / image, root / "docs/images" / image)
        rewrite(root, f"figure: {finding.figure}", f"From `{finding.command}`.")


def renew_tables(root: Path) -> None:
    """Write each table into the manual, as its CSV file now has it."""
    for finding in FINDINGS.values():
        for stem, table in finding.tables.items():
            rows = pd.read_csv(root / DATA / f"{stem}.csv")
            source = f"`{rows['command'][0]}` ([CSV](../{DATA}/{stem}.csv))"
            if "outdated" in rows:  # a column added by hand, which the next renewal drops
                source += "‡"
            rewrite(root, f"finding: {stem}", f"{source}\n\n{tables.markdown(table.show(rows))}")


def rewrite(root: Path, marker: str, text: str) -> None:
    start, end, found = f"<!-- {marker} -->", "<!-- end -->", 0
    for path in (root / page for page in PAGES):
        pieces = re.split(f"{start}.*?{end}", path.read_text("utf-8"), flags=re.DOTALL)
        path.write_text(f"{start}\n{text}\n\n{end}".join(pieces), "utf-8")
        found += len(pieces) - 1
    if found != 1:
        raise pqv2x.InputError(f"The manual needs one {start}, and has {found}.")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", metavar="NAME[=DIR]")
    folders = dict(each.partition("=")[::2] for each in parser.parse_args().names)
    if unknown := folders.keys() - FINDINGS.keys():
        parser.error(f"{unknown.pop()} is none of {', '.join(FINDINGS)}")
    try:
        for name, finding in FINDINGS.items():
            if not folders:
                print(f"{name:22}{finding.command}")
            elif name in folders:
                folder = Path(folders[name]) if folders[name] else perform(name, finding)
                check(finding, folder)
                store(name, finding, folder, ROOT)
                renew_tables(ROOT)
    except (pqv2x.InputError, subprocess.CalledProcessError, FileNotFoundError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
