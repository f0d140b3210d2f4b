"""All that only the repeat of a paper needs. An experiment's key `paper` picks one."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # these are slow to import, and reading an experiment needs only the names
    from pandas import DataFrame

    from pqv2x.analysis import Analysis
    from pqv2x.report.answer import Paper

ZKS_PQC = "zks-pqc"
MODULES = {"goncalves-leithardt": "goncalves_leithardt", ZKS_PQC: "zks_pqc"}


def of(analysis: "Analysis") -> "Paper | None":
    """The paper that a study repeats, if any."""
    module = MODULES.get(analysis.study.manifest.get("paper", ""))
    return import_module(f"{__name__}.{module}").PAPER if module else None


def published(name: str) -> "DataFrame":
    """A paper's table, each cell as printed, so that `<0.001` stays a bound."""
    from pandas import read_csv

    path = Path(__file__).with_name(f"{name}.csv")
    return read_csv(path, comment="#", dtype=str, keep_default_na=False)
