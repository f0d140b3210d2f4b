"""The report's first page, for whoever decides. It has no setting key, file name or mark."""

from typing import NamedTuple

from pqv2x.analysis import Analysis
from pqv2x.report.answer import Paper
from pqv2x.report.brief import basis, design, migration, study, today
from pqv2x.report.brief.cost import CostTable, cost_table
from pqv2x.report.brief.parts import Argument


class Brief(NamedTuple):
    title: str | None
    alarms: list[str]
    argument: Argument
    cost: CostTable
    rests_on: list[str]


def brief(analysis: Analysis, paper: Paper) -> Brief:
    """Of a study in which some run finished."""
    if analysis.today:
        argument = today.argument(analysis.today, analysis.points)
    elif analysis.designs:
        argument = design.argument(analysis.designs, analysis.points)
    elif analysis.migration:
        argument = migration.argument(analysis.migration, analysis.points)
    else:
        argument = study.argument(analysis, paper)
    alarms, rests_on = basis.alarms(analysis), basis.rests_on(analysis, argument.assumes)
    title = analysis.study.manifest.get("title")
    return Brief(title, list(alarms), argument, cost_table(analysis), list(rests_on))
