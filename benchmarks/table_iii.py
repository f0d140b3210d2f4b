"""Rewrites the excerpt of Table III in docs/zks-pqc.md from a result folder of `zks-paper`."""

import argparse
from pathlib import Path

from pqv2x.analysis.study import Study
from pqv2x.papers import zks_pqc

PAGE = Path(__file__).resolve().parents[1] / "docs/zks-pqc.md"
START, END = "<!-- benchmarks/table_iii.py -->\n", "<!-- end of benchmarks/table_iii.py -->"
ONE_OF_EACH_FAMILY = (
    *("ML_DSA_44", "Falcon-512", "SPHINCS_SHA2_128f_simple", "CROSS_RSDP_128_fast"),
    *("FAEST_128f", "MAYO_1", "OV_Ip"),
)


def table(folder: Path) -> str:
    _, signatures, proofs = (each.grid for each in zks_pqc.exhibits(Study.read(folder)))
    rows = [row for row in signatures.rows if row[0] in ONE_OF_EACH_FAMILY]
    rows += [["Bulletproofs, with Falcon-512", *r[1:]] for r in proofs.rows if r[0] == "Falcon-512"]
    lines = [
        "| ms | Make: ours | laptop | MK6C | Check: ours | laptop | MK6C |",
        "|---|--:|--:|--:|--:|--:|--:|",
        *(f"| {' | '.join(row)} |" for row in rows),
    ]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=Path("results/zks-paper"))
    excerpt = table(parser.parse_args().folder)
    before, rest = PAGE.read_text("utf-8").split(START)
    PAGE.write_text(before + START + excerpt + rest[rest.index(END) :], "utf-8")
