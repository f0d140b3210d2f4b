"""What a reader must know before quoting a number: failures, forgeries, models and warnings."""

from collections.abc import Iterable, Iterator

import msgspec
import pandas as pd

from pqv2x.analysis.capacity import CapacityEstimate
from pqv2x.analysis.comparison import grouped
from pqv2x.analysis.grouping import StudyNotice
from pqv2x.analysis.study import Study
from pqv2x.measure.notices import read_notices
from pqv2x.security.claim import Guarantee


class Forgeries(msgspec.Struct, frozen=True):
    """An attacker's messages under one scheme: means over seeds, summed over configurations."""

    scheme_id: str
    received: float
    delivered: float
    accepted: float

    @property
    def stage(self) -> int:
        """How far any got: 0 unheard, 1 received, 2 passed on at once, 3 finally trusted."""
        return 3 if self.accepted else 2 if self.delivered else 1 if self.received else 0


def forgeries(study: Study) -> list[Forgeries]:
    columns = ["forgeries_received", "forgeries_delivered", "forgeries_accepted"]
    sums = study.attacked().means.groupby("scheme_id", sort=False)[columns].sum()
    return [Forgeries(*row) for row in sums.itertuples()]


def notices(study: Study, estimates: Iterable[CapacityEstimate]) -> Iterator[StudyNotice]:
    failed, planned = study.manifest["failed"], len(study.manifest["runs"])
    if missing := planned - study.finished:
        counts = {"missing": missing, "failed": len(failed), "of": planned}
        yield StudyNotice("missing-runs", counts)
    for names in grouped(failed, lambda run: failed[run]["error"]):
        yield StudyNotice("failed", {"error": failed[names[0]]["error"]}, names)
    if study.runs.empty:
        return
    means = study.means
    called_safe = (means["quantum_claim"] != Guarantee.NOTHING) | (means["confirmed_pdr"] > 0)
    schemes = {
        "drifting": [each.series.scheme_id for each in estimates if each.is_drifting],
        "forged": list(means["scheme_id"][called_safe & means["forged_by"].map(bool)]),
    }
    for code in filter(schemes.get, schemes):
        yield StudyNotice(code, {"scheme_ids": list(dict.fromkeys(schemes[code]))})
    yield from _about_runs(study)


def _about_runs(study: Study) -> Iterator[StudyNotice]:
    runs = study.runs.set_index("run")
    periodic = (runs["protocol_family"] == "awareness") & runs["verified_pdr"].notna()
    concerned = {
        "modelled": runs["security.backend"] == "modelled",
        "own-extension": runs["security.encoding"].isin(["etsi", "wave"]),
        "buildings": study.is_tracked_among_buildings.set_axis(runs.index),
        "unsteady": periodic & runs["steady"].eq(False),
        "steadiness-unknown": periodic & runs["steady"].isna(),
        "one-seed": ~runs["configuration"].duplicated(keep=False) & (study.search is None),
    }
    yield from (
        StudyNotice(code, {}, list(of.index[of])) for code, of in concerned.items() if of.any()
    )
    estimated = runs[runs["estimated_costs"].fillna("") != ""]
    devices = estimated.filter(regex=r"^(device\.profile|fleet\.(\d+\.)?device)$").to_numpy()
    names = [" or ".join(dict.fromkeys(n for n in row if isinstance(n, str))) for row in devices]
    for profile, rows in estimated.groupby(pd.Series(names, estimated.index), sort=False):
        costs = sorted(set(rows["estimated_costs"].str.split("; ").explode()))
        yield StudyNotice("estimated-costs", {"profile": profile, "costs": costs}, list(rows.index))
    # The runs' own notices become one if they differ only in their numbers.
    own = [(str(run), each) for run, cell in runs["notices"].items() for each in read_notices(cell)]
    own.sort(key=lambda pair: not pair[1].is_warning)
    for alike in grouped(own, lambda pair: pair[1].subject):
        code = "warning" if alike[0][1].is_warning else "note"
        names = list(dict.fromkeys(run for run, _ in alike))
        yield StudyNotice(code, {"notices": [each for _, each in alike]}, names)
