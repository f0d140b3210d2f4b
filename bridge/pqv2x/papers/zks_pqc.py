"""The ZKS-PQC paper's claims and its Tables II and III, beside what a study measured."""

from collections.abc import Iterator

import pandas as pd

from pqv2x.analysis import Analysis, naming
from pqv2x.analysis.notices import forgeries
from pqv2x.analysis.study import Study
from pqv2x.papers import published
from pqv2x.papers.zks_tables import CLAIMED_REDUCTION_PERCENT, Signatures, read_signatures
from pqv2x.report.answer import Answer, Paper, answer, findings, in_plain_names
from pqv2x.report.exhibit import Exhibit, Finding, Grid
from pqv2x.report.wording import duration, number, percent, plain_capacity, span

DEVICES = {"laptop-i7-6600": "laptop", "cohda-mk6c": "MK6C"}

_SIZES = {
    "a_public_key": "Key",
    "b_signature": "Signature",
    "e_hybrid_cam": "Hybrid CAM",
    "g_zks_cam": "ZKS-PQC CAM",
    "h_reduction_percent": "Saving (%)",
}
_SHOWN_TWICE = ("e_hybrid_cam", "g_zks_cam", "h_reduction_percent")


def _answer(analysis: Analysis) -> Answer:
    if not analysis.standings:
        return answer(analysis)
    found, plain = findings(analysis), in_plain_names(analysis)
    size = "Its sizes and proof times were not measured: repeat the study to measure them."
    if measured := read_signatures(analysis.study.folder):
        rows = sizes(measured).dropna(subset="h_reduction_percent")
        savings, equal = rows["h_reduction_percent"], rows["equal"].sum()
        size = (
            f"Its message has {span(rows['g_zks_cam'])} bytes, {span(savings.round(1))}% less than "
            f"a hybrid one, and a proof takes {duration([measured.prove_s])} on the computer that "
            "ran this study."
        )
        detail = (
            f"The saving is over {CLAIMED_REDUCTION_PERCENT}% for "
            f"{(savings > CLAIMED_REDUCTION_PERCENT).sum()} of the {len(rows)} signatures. Our "
            f"sizes equal the paper's for {'all' if equal == len(rows) else equal} of them."
        )
        found.insert(0, Finding("Size", detail))
    sentences = [size]
    if places := "; and ".join(_carried(plain)):
        sentences.append(f"In traffic it serves {places}.")
    if shares := ", and ".join(_trusted(plain.study)):
        sentences.append(
            "With the proof as we read it, and no quantum computer, the share of forgeries "
            f"trusted is {shares}."
        )
    question = "Does ZKS-PQC make post-quantum messages small, quick and safe?"
    return Answer(question, sentences, found)


def _headline(analysis: Analysis) -> str:
    rows = analysis.study.means
    own = rows[(rows["security.scheme"] == "zks") & rows["attack.quantum"].ne(True)]
    if not (own["forgeries_accepted"] > 0).any():
        return ""
    return "No. As we read the paper, ZKS-PQC can be forged, even without a quantum computer."


def _carried(analysis: Analysis) -> Iterator[str]:
    for standings in analysis.standings:
        swept = [each for each in standings.verified if each.densities_tried > 1]
        if own := next((e for e in swept if e.series.settings["security.scheme"] == "zks"), None):
            others = naming.listed(
                f"{plain_capacity(e)} with {e.series.scheme}" for e in swept if e is not own
            )
            text = f"{plain_capacity(own)} vehicles"
            if standings.conditions:
                text += f" ({standings.conditions})"
            yield f"{text}, against {others}" if others else text


def _trusted(study: Study) -> Iterator[str]:
    rows, names = study.configurations, study.scheme_names
    classical = study.where((rows["attack.kind"] == "forge") & rows["attack.quantum"].ne(True))
    tested = [each for each in forgeries(classical) if each.received]
    for each in tested:
        if each.accepted:
            yield f"{percent(each.accepted / each.received)} under {names[each.scheme_id]}"
    if sound := [names[each.scheme_id] for each in tested if not each.accepted]:
        yield f"none under {naming.listed(sound)}"


def exhibits(study: Study) -> Iterator[Exhibit]:
    if measured := read_signatures(study.folder):
        yield _table_ii(sizes(measured))
        yield from _table_iii(measured)


def sizes(measured: Signatures) -> pd.DataFrame:
    """Ours, the paper's in columns that end in `_paper`, and whether all of a row's are `equal`."""
    paper = published("zks-pqc-table-ii").set_index("algorithm").apply(pd.to_numeric)
    ours = pd.DataFrame.from_dict({row.algorithm: row.sizes for row in measured.rows}, "index")
    paper = paper[paper.index.isin(ours.index)]
    ours = ours.reindex_like(paper).astype(float).round(3)  # as the paper rounds its percentages
    equal = (ours.eq(paper) | (ours.isna() & paper.isna())).all(axis="columns")
    return ours.join(paper.add_suffix("_paper")).assign(equal=equal).reset_index()


def _table_ii(rows: pd.DataFrame) -> Exhibit:
    cells = {"Algorithm": rows["algorithm"]}
    for column, heading in _SIZES.items():
        written = ("{:.3f}" if "percent" in column else "{:.0f}").format
        own = f"{heading}, ours" if column in _SHOWN_TWICE else heading
        cells[own] = rows[column].map(written, na_action="ignore")
        if column in _SHOWN_TWICE:
            cells[f"{heading}, paper"] = rows[f"{column}_paper"].map(written, na_action="ignore")
    cells["All equal"] = rows["equal"].map({True: "yes", False: "no"})
    caption = (
        "Ours are of real keys, certificates and messages with a 150 B payload. Like the paper, "
        "they count Falcon at its longest. The last column compares all eight of the paper's "
        "columns, which the CSV file has."
    )
    return Exhibit("paper-table-ii", "Table II: sizes in bytes", caption, rows, grid=_grid(cells))


def _table_iii(measured: Signatures) -> Iterator[Exhibit]:
    ours_s = pd.DataFrame(
        [(row.algorithm, row.sign_s, row.verify_s) for row in measured.rows],
        columns=["algorithm", "sign", "verify"],
    ).set_index("algorithm")
    ours_s["prover"] = ours_s["sign"] + measured.prove_s
    ours_s["verifier"] = measured.verify_proof_s
    paper = published("zks-pqc-table-iii").pivot(index="algorithm", columns="device")
    ours_s = ours_s[ours_s.index.isin(paper.index)]
    paper = paper.reindex(ours_s.index)
    method = f"Ours are CPU times on {measured.processor}, {measured.method}."
    captions = {
        ("signatures", "sign", "verify"): (
            f"{method} The paper's are as printed. They look cut to whole milliseconds before "
            "averaging, so each may be up to 1 ms low, and one under 1 ms is only a bound."
        ),
        ("proofs", "prover", "verifier"): (
            f"{method} As in the paper, the prover's time includes signing. A proof's own work "
            "is the same for every signature, so we time it once."
        ),
    }
    for (what, *operations), caption in captions.items():
        cells = {"Algorithm": ours_s.index.to_series()}
        data = {}
        for operation in operations:
            cells[f"{operation.title()}, ours"] = (1e3 * ours_s[operation]).map(number)
            data[operation] = ours_s[operation]
            for device, name in DEVICES.items():
                cells[f"{operation.title()}, {name}"] = paper[operation, device]
                data[f"{operation}_paper_{device}_ms"] = paper[operation, device]
        title = f"Table III: times of {what} in ms, beside the paper's laptop and Cohda MK6C"
        rows = pd.DataFrame(data).reset_index()
        yield Exhibit(f"paper-table-iii-{what}", title, caption, rows, grid=_grid(cells))


def _grid(cells: dict[str, "pd.Series[str]"]) -> Grid:
    return Grid(list(cells), pd.DataFrame(cells).fillna("").to_numpy().tolist(), len(cells) - 1)


PAPER = Paper(
    "Beside the ZKS-PQC paper",
    "This study repeats “A Zero-Knowledge Signature Framework for Efficient Post-Quantum Message "
    "Authentication in Cooperative Automated Driving”, with its names for the algorithms. The "
    "paper does not say what is proved. Its 640 B fit a 32-bit range proof and a commitment, so "
    "that is what we make, and the forgery rests on this reading.",
    exhibits,
    _answer,
    _headline,
    attacks_apart=True,  # they show the forgery, and would only clutter the other figures
)
