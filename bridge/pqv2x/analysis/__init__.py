"""All that pqv2x concludes from a result folder, as typed data. See docs/reference/files.csv."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import msgspec
import pandas as pd

from pqv2x.analysis import design, exchanges, naming
from pqv2x.analysis.capacity import CapacityEstimate, capacities
from pqv2x.analysis.comparison import Comparison, Sensitivity, Standings, comparisons, grouped
from pqv2x.analysis.costs import Cost, costs
from pqv2x.analysis.grouping import StudyNotice
from pqv2x.analysis.measures import of_column
from pqv2x.analysis.migration import MANIFEST_KEY as MIGRATION_KEY
from pqv2x.analysis.notices import Forgeries, forgeries, notices
from pqv2x.analysis.points import Points, of_comparison, of_designs, of_migration, of_study
from pqv2x.analysis.ranges import ByRange, by_range
from pqv2x.analysis.replay import Replay, choose_replay
from pqv2x.analysis.statistics import over_seeds
from pqv2x.analysis.study import Study
from pqv2x.analysis.sweeps import Curve, curves
from pqv2x.analysis.timeline import Migration, read_migration
from pqv2x.analysis.today import MANIFEST_KEY, AgainstToday, read_comparison
from pqv2x.results.integrity import read_manifest

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Analysis:
    whole: Study
    study: Study
    """Without the runs under other assumptions, which only `sensitivities` draws on."""
    notices: list[StudyNotice]
    capacities: list[CapacityEstimate] = field(default_factory=list)
    standings: list[Standings] = field(default_factory=list)
    sensitivities: list[Sensitivity] = field(default_factory=list)
    comparisons: list[Comparison] = field(default_factory=list)
    forgeries: list[Forgeries] = field(default_factory=list)
    median_exchanges: pd.DataFrame = field(default_factory=pd.DataFrame)
    exchange_costs: list[exchanges.ExchangeCost] = field(default_factory=list)
    reply_delay: exchanges.ReplyDelay | None = None
    today: AgainstToday | None = None
    """Only for `pqv2x compare`, which has this in place of capacities."""
    designs: design.FoundDesigns | None = None
    """The same, for `pqv2x design`."""
    migration: Migration | None = None
    """The same, for `pqv2x migrate`."""

    @property
    def is_swept(self) -> bool:
        return any(each.is_swept for each in self.standings)

    @cached_property
    def points(self) -> Points:
        if self.today:
            return of_comparison(self.study, self.today)
        if self.designs:
            return of_designs(self.study, self.designs)
        return of_migration(self.study, self.migration) if self.migration else of_study(self.study)

    @cached_property
    def curves(self) -> list[Curve]:
        """Only for a sweep of density, or of another numeric key."""
        if self.study.search or not (self.standings or self.exchange_costs):
            return []
        return list(curves(self.study, self.points)) if self.is_swept or self.study.sweep else []

    @cached_property
    def costs(self) -> list[Cost]:
        return list(costs(self.study, self.points, self.migration))

    @cached_property
    def by_range(self) -> ByRange | None:
        return by_range(self.study, self.capacities)

    @cached_property
    def replay(self) -> Replay | None:
        return choose_replay(self.study, self.points)


def analyse(folder: Path | str) -> Analysis:
    if MANIFEST_KEY in read_manifest(folder):
        return _analyse_comparison(Path(folder))
    if design.MANIFEST_KEY in read_manifest(folder):
        return _analyse_designs(Path(folder))
    if MIGRATION_KEY in read_manifest(folder):
        return _analyse_migration(Path(folder))
    whole = Study.read(Path(folder))
    study = whole.as_given()
    if study.runs.empty:
        return Analysis(whole, study, list(notices(study, ())))
    every = list(capacities(whole))
    given = [each for each in every if not each.series.assumption_id]
    varied = every if len(given) < len(every) else []
    medians = exchanges.median_exchanges(study)
    return Analysis(
        whole,
        study,
        list(notices(study, given)),
        given,
        list(map(Standings, grouped(given, lambda each: each.series.conditions_id))),
        list(map(Sensitivity, grouped(varied, lambda e: (e.series.conditions_id, e.measure)))),
        list(comparisons(study)),
        forgeries(study),
        medians,
        list(exchanges.exchange_costs(study, medians)),
        exchanges.reply_delay(study),
    )


def _analyse_comparison(folder: Path) -> Analysis:
    study, today = read_comparison(folder)
    forged = [] if study.runs.empty else forgeries(study)
    return Analysis(study, study, list(notices(study, ())), forgeries=forged, today=today)


def _analyse_designs(folder: Path) -> Analysis:
    study, found = design.read_designs(folder)
    forged = [] if study.runs.empty else forgeries(study)
    return Analysis(study, study, list(notices(study, ())), forgeries=forged, designs=found)


def _analyse_migration(folder: Path) -> Analysis:
    study, found = read_migration(folder)
    forged = [] if study.runs.empty else forgeries(study)
    return Analysis(study, study, list(notices(study, ())), forgeries=forged, migration=found)


def as_json(analysis: Analysis) -> bytes:
    """analysis.json. A series is given once, and elsewhere by its id. NaN becomes null."""
    whole = analysis.whole
    estimates = [each for table in analysis.sensitivities for each in table.estimates]
    document = {
        "format": "pqv2x-analysis",
        "format_version": FORMAT_VERSION,
        "title": whole.manifest.get("title"),
        "series": [] if whole.runs.empty else [series for series, _ in whole.each_series()],
        "configurations": [] if whole.runs.empty else _configurations(whole),
        "capacities": [
            msgspec.structs.asdict(each) | {"series": each.series.id}
            for each in estimates or analysis.capacities
        ],
        "standings": [
            {"share_of_ecdsa": standings.share_of_ecdsa, "rates_differ": standings.rates_differ}
            | {
                name: [each.series.id for each in getattr(standings, name)]
                for name in ("verified", "confirmed", "leaders", "quantum_safe_leaders")
            }
            for standings in analysis.standings
        ],
        "today": analysis.today,
        "designs": analysis.designs,
        "migration": analysis.migration,
        "layout": analysis.points,
        "curves": analysis.curves,
        "costs": analysis.costs,
        "by_range": analysis.by_range,
        "replay": analysis.replay,
        "rankings": [each for table in analysis.sensitivities for each in table.rankings],
        **{
            name: getattr(analysis, name)
            for name in ("comparisons", "exchange_costs", "reply_delay", "forgeries", "notices")
        },
    }
    # numpy's scalars become Python's.
    return msgspec.json.format(msgspec.json.encode(document, enc_hook=lambda each: each.item()))


def _configurations(study: Study) -> object:
    results = study.runs.drop(columns=["configuration", "seed", *naming.setting_keys(study.runs)])
    numeric = results.select_dtypes("number").dropna(axis="columns", how="all").columns
    by_column = {m.column: m for m in (*map(of_column, numeric), *study.plugin_measures)}
    rows = over_seeds(study.runs, list(by_column.values())).query("seeds > 0").drop(columns="unit")
    by_number = rows.set_index("measure").groupby("configuration")
    statistics = {n: of.drop(columns="configuration").to_dict("index") for n, of in by_number}
    described = study.configurations[["series_id", "level", "density", "vehicles"]].assign(
        runs=study.runs.groupby("configuration")["run"].agg(list),
        statistics=pd.Series(statistics),
    )
    return described.reset_index().to_dict("records")
