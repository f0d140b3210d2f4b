"""What `zks-paper` found of each of the ZKS-PQC paper's claims."""

from collections.abc import Iterator

import pandas as pd

from pqv2x.report import wording
from pqv2x.report.chapters import zks_paper
from pqv2x.report.findings import Finding, mean_results
from pqv2x.report.measures import duration, listed, percent, span
from pqv2x.report.study import Study
from pqv2x.report.wording import Verdict
from pqv2x.results.signatures import Signatures, read_signatures
from pqv2x.security.table_ii import CLAIMED_REDUCTION_PERCENT

QUESTION = "Does ZKS-PQC make post-quantum messages small, quick and safe?"


def sentences(study: Study, verdicts: pd.DataFrame) -> list[str]:
    return list(filter(None, [_size(study), _traffic(verdicts), _forgery(study)]))


def details(study: Study) -> list[Finding]:
    if not (measured := read_signatures(study.folder)):
        return []
    rows = _savings(measured)
    claimed = (rows["h_reduction_percent"] > CLAIMED_REDUCTION_PERCENT).sum()
    equal = rows["equal"].sum()
    text = (
        f"The saving is over {CLAIMED_REDUCTION_PERCENT}% for {claimed} of the {len(rows)} "
        f"signatures. Our sizes equal the paper's for {'all' if equal == len(rows) else equal} of "
        "them."
    )
    return [Finding("Size", text)]


def _savings(measured: Signatures) -> pd.DataFrame:
    return zks_paper.sizes(measured).dropna(subset="h_reduction_percent")


def _size(study: Study) -> str:
    if not (measured := read_signatures(study.folder)):
        return "This folder lacks Tables II and III: repeat pqv2x run zks-paper to measure them."
    rows = _savings(measured)
    sizes, savings = span(rows["g_zks_cam"]), span(rows["h_reduction_percent"].round(1))
    return (
        f"Its message has {sizes} B, {savings}% less than a hybrid one, and a proof takes "
        f"{duration([measured.prove_s])} on the host."
    )


def _traffic(verdicts: pd.DataFrame) -> str:
    places = list(_carried(verdicts[verdicts["densities_tried"] > 1]))
    return f"In traffic it carries {'; and '.join(places)}." if places else ""


def _carried(swept: pd.DataFrame) -> Iterator[str]:
    for conditions, rows in swept.groupby("conditions", sort=False):
        ranked = [verified for verified, _ in wording.ranked(rows)]
        if own := next((each for each in ranked if each["security.scheme"] == "zks"), None):
            others = [
                f"{_amount(each)} with {each['scheme']}" for each in ranked if each is not own
            ]
            against = f", against {listed(others)}" if others else ""
            place = str(conditions).removeprefix("highway, ")
            yield f"{_amount(own)} vehicles on {place}{against}"


def _amount(verdict: Verdict) -> str:
    return wording.capacity(verdict).replace("<", "fewer than").replace("≥", "at least")


def _forgery(study: Study) -> str:
    configurations = study.configurations
    attacked = study.where(
        (configurations["attack.kind"] == "forge") & configurations["attack.quantum"].ne(True)
    )
    if attacked.runs.empty:
        return ""
    columns = ["forgeries_accepted", "forgeries_received"]
    counts = mean_results(attacked).groupby("scheme", sort=False)[columns].sum()
    counts = counts[counts["forgeries_received"] > 0]
    shares = counts["forgeries_accepted"] / counts["forgeries_received"]
    outcomes = [f"{percent(share)} under {name}" for name, share in shares[shares > 0].items()]
    if sound := list(shares.index[shares == 0]):
        outcomes.append(f"none under {listed(sound)}")
    if not outcomes:
        return ""
    return (
        "With the proof as we read it, and no quantum computer, the share of forgeries trusted is "
        f"{', and '.join(outcomes)}."
    )
