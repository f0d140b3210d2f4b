"""Renew the comparison's tables in README.md and docs/findings.md from two result folders.

    pqv2x compare europe && pqv2x compare us
    .venv/bin/python scripts/comparison_docs.py results/europe results/us

The cells are those that the commands print, and each command is written above its table. It may
have had --seeds, --max-seeds or --set traffic.state, and nothing else that changes a result. Only
the text between two markers is replaced, so read the sentences around each table afterwards.
"""

import argparse
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from pqv2x.analysis import analyse
from pqv2x.analysis.today import AgainstToday, CompareRecord, Stop
from pqv2x.errors import InputError
from pqv2x.experiment.checks import settings_in_effect
from pqv2x.experiment.compare import DEFAULT_MAX_SEEDS
from pqv2x.experiment.compare.grid import STATE, lay_out
from pqv2x.experiment.matrix import from_assignments
from pqv2x.experiment.sources import open_experiment
from pqv2x.report.exhibit import Grid
from pqv2x.report.today.answer import disagreement, headline
from pqv2x.report.today.names import blocks
from pqv2x.report.today.tables import designs_grid, details, overview
from pqv2x.results.integrity import whole_record
from pqv2x.settings import RunSettings
from pqv2x.traffic.highway import VEHICLES_IN_STATE

ROOT = Path(__file__).resolve().parents[1]
README, FINDINGS = "README.md", "docs/findings.md"
DEPLOYMENTS = ("europe", "us")

# A run that is not steady lengthens these itself.
_WINDOW = ("duration", "verdict.warmup")


def markdown(grid: Grid) -> str:
    def line(cells: Sequence[str]) -> str:
        texts = (cell.replace("*", r"\*").replace("\n", "<br>") for cell in cells)
        return f"| {' | '.join(texts)} |"

    rule = ["---"] * (len(grid.headings) - grid.numeric) + ["--:"] * grid.numeric
    return "\n".join([line(grid.headings), f"|{'|'.join(rule)}|", *map(line, grid.rows)])


def assignments(record: CompareRecord) -> list[str]:
    states = list(dict.fromkeys(str(pair.level.value) for pair in record.pairs))
    return [] if states == list(VEHICLES_IN_STATE) else [f"{STATE}={','.join(states)}"]


def command(deployment: str, record: CompareRecord) -> str:
    words = ["pqv2x compare", deployment, *(f"--set {each}" for each in assignments(record))]
    most = record.looks[-1]
    if len(record.looks) == 1 and not any(pair.stop is Stop.SKIPPED for pair in record.pairs):
        words.append(f"--seeds {most}")
    elif most != DEFAULT_MAX_SEEDS:
        words.append(f"--max-seeds {most}")
    return " ".join(words)


def sections(found: Mapping[str, AgainstToday]) -> Iterator[tuple[str, str, str]]:
    """Each section's page, the name in its marker, and its text."""
    standings = {}
    for deployment, comparison in found.items():
        [block] = blocks(comparison)
        given = f"`{command(deployment, comparison.record)}`"
        answer = f'{given} answers: "{headline(comparison)}" {disagreement(comparison)}'.strip()
        yield README, deployment, f"{answer}\n\n{markdown(overview(comparison, block))}"
        designs = designs_grid(comparison)
        changes = Grid(designs.headings[::2], [row[::2] for row in designs.rows if row[2]])
        tables = f"{markdown(details(comparison, block))}\n\n{markdown(changes)}"
        yield FINDINGS, deployment, f"{given}:\n\n{tables}"
        standings |= {row[0]: row[:2] for row in designs.rows}
    yield README, "standings", markdown(Grid(designs.headings[:2], list(standings.values())))


def renewed(found: Mapping[str, AgainstToday]) -> dict[str, str]:
    """The new text of each page."""
    pages = {file: (ROOT / file).read_text(encoding="utf-8") for file in (README, FINDINGS)}
    for file, name, text in sections(found):
        start, end = f"<!-- comparison: {name} -->", "<!-- end -->"
        before, *after = re.split(f"{start}.*?{end}", pages[file], flags=re.DOTALL)
        if len(after) != 1:
            raise InputError(f"{file} needs one {start}, and has {len(after)}.")
        pages[file] = f"{before}{start}\n{text}\n\n{end}{after[0]}"
    return pages


def read(folder: Path, deployment: str) -> AgainstToday:
    """Refuses a folder whose runs are not those that the stated command would make."""
    found = analyse(folder).today
    if not found or any(p.stop in (Stop.UNFINISHED, Stop.RUN_FAILED) for p in found.record.pairs):
        raise InputError(f"{folder} does not hold a finished comparison.")
    stated = open_experiment(deployment).with_settings(from_assignments(assignments(found.record)))
    entries, _ = lay_out(stated, {}, RunSettings().seed, ())
    wrong = f"{folder} is not from `{command(deployment, found.record)}`"
    for entry, outcome in zip(entries, found.outcomes, strict=False):
        if outcome.pair.runs:
            stored = whole_record(folder, outcome.pair.runs[0]).settings
            case = entry.pair.case
            planned = case.first.stored_settings | settings_in_effect(case.settings)
            for key, value in planned.items():
                # A setting that did nothing is stored empty.
                if key not in _WINDOW and stored.get(key) not in (None, value):
                    raise InputError(f"{wrong}: {key} is {stored[key]}, and not {value}.")
    if len(entries) != len(found.outcomes):
        raise InputError(f"{wrong}: it has other schemes.")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for deployment in DEPLOYMENTS:
        parser.add_argument(deployment, type=Path, help=f"from `pqv2x compare {deployment}`")
    folders = vars(parser.parse_args())
    try:
        pages = renewed({each: read(folders[each], each) for each in DEPLOYMENTS})
    except InputError as error:
        sys.exit(str(error))
    for file, page in pages.items():
        (ROOT / file).write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
