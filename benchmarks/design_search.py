"""Sets the search of `pqv2x design` against every design of a small space.

It runs each design under each seed once, and keeps the scores in a CSV file. Each repeat of the
search then reads its runs from that file.
"""

import argparse
import csv
import itertools
import statistics
from collections.abc import Sequence
from pathlib import Path
from random import Random

from pqv2x.experiment.compare.pairs import PairedRuns
from pqv2x.experiment.design.search import SEARCH_SEEDS, search
from pqv2x.experiment.design.space import Candidate, Space, lay_out
from pqv2x.experiment.design.task import read_task
from pqv2x.experiment.design.trials import Trials
from pqv2x.experiment.matrix import from_assignments
from pqv2x.experiment.sources import open_experiment
from pqv2x.experiment.sweep import SweepOptions, open_sweep

SPACE = (
    *("traffic.state=free", "traffic.ends=closed", "duration=5.25", "verdict.warmup=2"),
    "security.scheme=pqc",
    "radio.bitrate_mbps=4.5,6,12,24",
    "security.certificate_delivery=whole,parts,shares",
    "security.certificate_interval=0.95,2,5",
    "security.share_interval=0.1,0.2,0.4,0.8",
    "security.certificate_spacing=1",
    "security.certificate_parts=none",
    "radio.congestion_control=reactive",
    "radio.reactive_table=A.2",
)
SEEDS = range(1, SEARCH_SEEDS + 1)

Table = dict[Candidate, list[float]]
"""Each design's score under each seed."""


def every_design(space: Space) -> list[Candidate]:
    keys = [each.key for each in space.dimensions]
    choices = itertools.product(*(each.values for each in space.dimensions))
    designs = (space.candidate(dict(zip(keys, values, strict=True))) for values in choices)
    return list(dict.fromkeys(filter(None, designs)))


def name(design: Candidate) -> str:
    return " ".join(f"{key}={value}" for key, value in design.choice.items())


def enumerate_into(file: Path, space: Space, options: SweepOptions) -> None:
    designs = every_design(space)
    with open_sweep(space.task.plan, options, search=SPACE) as opened:
        runs = PairedRuns(opened, space.task.plan, (), ())
        trials = Trials(runs, lambda: opened.begin(runs.plan_of(list(trials.jobs.values()))))
        by_seed = [trials.scores(designs, [seed], is_quick=True) for seed in SEEDS]
    with file.open("w", newline="") as out:
        csv.writer(out).writerows(zip(map(name, designs), *by_seed, strict=True))


def read_table(file: Path, space: Space) -> Table:
    rows = {row[0]: [*map(float, row[1:])] for row in csv.reader(file.read_text().splitlines())}
    return {design: rows[name(design)] for design in every_design(space)}


def repeat(space: Space, table: Table, rng: Random) -> tuple[Candidate, int]:
    """The design that one search finds, and its runs.

    Each design meets the seeds in an order of its own, so no two repeats see the same noise.
    That is harder than a real search, in which all designs meet the same traffic.
    """
    shuffled = {design: rng.sample(scores, len(scores)) for design, scores in table.items()}
    runs = set()

    def scores(designs: Sequence[Candidate], seeds: range) -> list[float]:
        runs.update(itertools.product(designs, seeds))
        return [statistics.fmean(shuffled[design][seed] for seed in seeds) for design in designs]

    return search([[space]], scores)[0][0], len(runs)


def within(gaps_points: Sequence[float]) -> str:
    near, nearer = (sum(gap <= points for gap in gaps_points) for points in (1, 0.1))
    return f"{near} of {len(gaps_points)} are within a point of it, and {nearer} within 0.1."


def small_space() -> Space:
    experiment = open_experiment("europe").with_settings(from_assignments(SPACE))
    return lay_out(read_task(experiment, (), {}, standard_only=True))[1][0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("results/design-search"))
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--repeats", type=int, default=10)
    given = parser.parse_args()
    space, file = small_space(), given.out.with_suffix(".csv")
    if not file.exists():
        enumerate_into(file, space, SweepOptions(given.out, given.jobs, report=False))
    table = read_table(file, space)
    means = {design: statistics.fmean(scores) for design, scores in table.items()}
    best = max(means.values())
    gaps = {design: 100 * (best - mean) for design, mean in means.items()}
    print(f"{len(table)} designs in {len(table) * len(SEEDS)} runs. The best scores {best:.4f}.")
    print(f"Of all designs, {within(list(gaps.values()))}")
    found = [repeat(space, table, Random(number)) for number in range(given.repeats)]
    for design, runs in found:
        print(f"{gaps[design]:.2f} points behind after {runs} runs: {name(design)}")
    print(f"Of the searches, {within([gaps[design] for design, _ in found])}")


if __name__ == "__main__":
    main()
