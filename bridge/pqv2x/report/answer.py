"""The question that a study asks, and its answer in at most three computed sentences."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import pandas as pd

from pqv2x.report import capacity_answer, costs, curves, exchange_answer, wording, zks_answer
from pqv2x.report import measures as m
from pqv2x.report.chapters import zks_paper
from pqv2x.report.findings import Finding, mean_results
from pqv2x.report.measures import Measure, counted, listed, number
from pqv2x.report.study import Study

MAX_SENTENCES = 3

_SUBJECTS = {"key-exchange": "a handshake", "alert": "a signed alert"}
_MAX_CURVES = 4


class Answer(NamedTuple):
    question: str
    sentences: list[str]
    details: list[Finding]
    """What stands behind those sentences, and is in no other finding."""
    costs: pd.DataFrame
    """The median exchanges that it quotes. Empty if the study has awareness messages."""


def answer(study: Study, verdicts: pd.DataFrame) -> Answer:
    if zks_paper.applies(study) and "awareness" in study.protocols:
        sentences = zks_answer.sentences(study, verdicts)
        return Answer(zks_answer.QUESTION, sentences, zks_answer.details(study), pd.DataFrame())
    forged = list(_forgeries(study))
    room = MAX_SENTENCES - len(forged)
    if "awareness" in study.protocols:
        sweeps = dict(_sweep(study.of_protocol("awareness"), m.VERIFIED))
        sentences = _by_conditions(sweeps, room) or _capacities(verdicts, room)
        return Answer(_awareness_question(verdicts), sentences + forged, [], pd.DataFrame())
    subjects = [text for protocol, text in _SUBJECTS.items() if protocol in study.protocols]
    medians = costs.median_exchanges(study)
    if len(study.protocols) == 1 and (sweeps := dict(_sweep(study, m.MEDIAN_LATENCY))):
        sentences = _by_conditions(sweeps, room) + exchange_answer.outcomes(study)
    else:
        sentences = exchange_answer.sentences(study, medians)
    details = list(exchange_answer.findings(study, medians))
    question = f"What does each algorithm cost in {listed(subjects)}?"
    return Answer(question, sentences[:room] + forged, details, medians)


def _awareness_question(verdicts: pd.DataFrame) -> str:
    if not verdicts["densities_tried"].max() > 1:
        return "Which schemes get their messages verified in time?"
    first = verdicts.iloc[0].to_dict()
    if wording.headline(first) == "vehicles":
        return "How many vehicles can each scheme serve?"
    return f"At what {first['over']} does each scheme meet the target?"


def _capacities(verdicts: pd.DataFrame, room: int) -> list[str]:
    groups = {str(name): rows for name, rows in verdicts.groupby("conditions", sort=False)}
    if len(groups) == 1:
        sentences = capacity_answer.sentences(verdicts)
        # A search over another key has a sentence for each scheme, and none may be dropped.
        if len(sentences) <= room or wording.headline(verdicts.iloc[0].to_dict()) == "vehicles":
            return sentences[:room]
    clauses = {name: capacity_answer.clause(rows) for name, rows in groups.items()}
    return _by_conditions(clauses, room)


def _by_conditions(clauses: Mapping[str, str], room: int) -> list[str]:
    shown = [f"On {conditions}, {clause}" for conditions, clause in clauses.items()][:room]
    if left_out := len(clauses) - len(shown):
        shown[-1] += f"; the report has {counted(left_out, 'more set')} of conditions"
    return [f"{text}." for text in shown]


def _sweep(study: Study, measure: Measure) -> Iterator[tuple[str, str]]:
    """Each set of conditions, and a clause on the two ends of its curves."""
    if not (sweep := curves.numeric_sweep(study)):
        return
    points = sweep.along(mean_results(study).reset_index()).dropna(subset=measure.column)
    for conditions, rows in points.groupby("conditions", sort=False):
        changes = []
        for scheme, curve in rows.groupby("scheme", sort=False):
            ends = curve.sort_values(curves.VALUE).iloc[[0, -1]]
            first, last = (
                f"{number(value * measure.unit.scale)} {measure.unit.shown}".replace(" %", "%")
                for value in ends[measure.column]
            )
            least, most = ends[curves.VALUE]
            other_end = f" and {f'{last} ' * (last != first)}at {most:g}" * (most != least)
            changes.append(f"{first} at {least:g}{other_end} with {scheme}")
        more = "; the figure has more" * (len(changes) > _MAX_CURVES)
        subject = "the share verified in time" if measure == m.VERIFIED else "the median latency"
        yield (
            str(conditions),
            f"by {sweep.key}, {subject} is {'; '.join(changes[:_MAX_CURVES])}{more}",
        )


def _forgeries(study: Study) -> Iterator[str]:
    attacked = study.where(study.configurations["attack.kind"] != "none")
    if attacked.runs.empty:
        return
    columns = ["forgeries_accepted", "forgeries_received"]
    counts = mean_results(attacked).groupby("scheme", sort=False)[columns].sum()
    trusted, received = (counts[column] > 0 for column in columns)
    outcomes = {
        "trusted some under": trusted,
        "trusted none under": received & ~trusted,
        "heard none under": ~received & ~trusted,
    }
    parts = [
        f"{text} {listed(list(counts.index[of]))}" for text, of in outcomes.items() if of.any()
    ]
    kinds = listed(list(attacked.configurations["attack.kind"].unique()))
    yield f"Of the attacker's messages ({kinds}), receivers {', and '.join(parts)}."
