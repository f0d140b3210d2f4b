"""What the runs showed, in plain words. Every sentence is computed from the results."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from pqv2x.report import capacity_answer
from pqv2x.report.measures import BYTES, MILLISECONDS, Unit, listed, number, span
from pqv2x.report.naming import PROTOCOL_TITLES, file_names
from pqv2x.report.study import Study


class Finding(NamedTuple):
    subject: str
    text: str


def findings(study: Study, verdicts: pd.DataFrame) -> Iterator[Finding]:
    if not verdicts.empty:
        for conditions, rows in verdicts.groupby("conditions", sort=False):
            yield Finding(str(conditions), " ".join(capacity_answer.sentences(rows)))
    for protocol in study.protocols:
        means = mean_results(study.of_protocol(protocol))
        for situation, rows in means.groupby("situation", sort=False):
            if protocol != "awareness":
                devices = listed(list(file_names(rows["device.profile"]).unique()))
                text = _alert_size(rows) * (protocol == "alert") + outcome(protocol, rows)
                subject = f"{PROTOCOL_TITLES[protocol]}: {situation}, on {devices}"
                yield Finding(subject, text + _latency(rows))
        attacked = means[means["attack.kind"] != "none"]
        for conditions, rows in attacked.groupby("conditions", sort=False):
            yield Finding(f"Forgeries: {conditions}", _forgeries(rows))


def mean_results(study: Study) -> pd.DataFrame:
    """Each configuration, with its results as means over seeds."""
    measured = study.runs.drop(columns=study.configurations.columns, errors="ignore")
    means = measured.groupby(study.runs["configuration"]).mean(numeric_only=True)
    return study.configurations.join(means)


def outcome(protocol: str, rows: pd.DataFrame) -> str:
    """One sentence on how many alerts or handshakes succeeded."""
    return _alerts(rows) if protocol == "alert" else _handshakes(rows)


def _alert_size(rows: pd.DataFrame) -> str:
    sized = rows["message_bytes"].notna().any()
    return f"An alert takes {_extremes(rows, 'message_bytes', BYTES)}. " if sized else ""


def _alerts(rows: pd.DataFrame) -> str:
    if not rows["alerts_accepted"].any():
        return "No alert was accepted."
    return (
        f"Per run, alerts were accepted {span(rows['alerts_accepted'])} times and "
        f"caused {span(rows['lane_changes'])} lane changes."
    )


def _handshakes(rows: pd.DataFrame) -> str:
    possible = rows["handshakes_possible"]
    if not possible.any():
        return "No station heard a key, so no handshake began."
    shares = 100 * rows["handshakes_completed"] / possible
    return (
        f"Per run, {span(rows['handshakes_completed'])} handshakes completed: "
        f"{span(shares)}% of those in which the key was heard."
    )


def _latency(rows: pd.DataFrame) -> str:
    timed = rows.dropna(subset="latency")
    if timed.empty:
        return ""
    crypto = (100 * timed["latency_crypto"] / timed["latency"]).dropna()
    share = "under 1" if crypto.max() < 1 else span(crypto.round())
    part = f" Cryptography is {share}% of the mean." if share else ""
    median = ""
    if timed["latency_p50"].notna().any():
        median = f" Median latency is {_extremes(timed, 'latency_p50', MILLISECONDS)}."
    return f"{median} Mean latency is {_extremes(timed, 'latency', MILLISECONDS)}.{part}"


def _extremes(rows: pd.DataFrame, column: str, unit: Unit) -> str:
    """Such as `from 104 B (raw ECDSA-P256) to 7227 B (raw ML-DSA-87)`."""
    ordered = rows.dropna(subset=column).sort_values(column)
    ends = ordered.iloc[[0, -1]].to_dict("records")
    least, most = (f"{number(end[column] * unit.scale)} {unit.shown}" for end in ends)
    if least == most:
        return least
    if ends[0]["scheme"] == ends[1]["scheme"]:
        return f"from {least} to {most}"
    return f"from {least} ({ends[0]['scheme']}) to {most} ({ends[1]['scheme']})"


def _forgeries(rows: pd.DataFrame) -> str:
    counts = rows.groupby("scheme", sort=False)[
        ["forgeries_received", "forgeries_delivered", "forgeries_accepted"]
    ].sum()
    received, delivered, accepted = (counts[column] > 0 for column in counts)
    outcomes = {
        "Receivers trusted the attacker's messages under": accepted,
        "Some were passed on at first, and never confirmed, under": delivered & ~accepted,
        "None was accepted under": received & ~delivered & ~accepted,
        "None reached a receiver, so nothing was tested, under": ~received & ~delivered & ~accepted,
    }
    return " ".join(
        f"{text} {listed(list(counts.index[which]), 12)}."
        for text, which in outcomes.items()
        if which.any()
    )
