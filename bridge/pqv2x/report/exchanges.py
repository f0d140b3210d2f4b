"""What alerts and handshakes achieved, and what each algorithm costs in one, in words."""

from collections.abc import Iterator

import pandas as pd

from pqv2x.analysis import Analysis, naming
from pqv2x.analysis.comparison import grouped
from pqv2x.analysis.exchanges import ExchangeCost
from pqv2x.analysis.measures import BYTES, MILLISECONDS, Unit
from pqv2x.analysis.naming import listed
from pqv2x.analysis.study import Study
from pqv2x.report.exhibit import Finding
from pqv2x.report.wording import PROTOCOL_TITLES, duration, number, percent_span, spaced, span

EARLIER_NAMES = {"ML-KEM": "Kyber", "ML-DSA": "Dilithium"}
"""Much of the literature predates the standards' names."""

NOUNS = {"key-exchange": "handshake", "alert": "alert"}


def with_earlier_names(parts: naming.Parts) -> str:
    """Such as `ML-KEM-512 (Kyber)`."""

    def spell(algorithm: str) -> str:
        earlier = EARLIER_NAMES.get(naming.family(algorithm))
        return f"{algorithm} ({earlier})" if earlier else algorithm

    return naming.scheme_name(naming.respelt(parts, spell))


def sentences(analysis: Analysis) -> list[str]:
    """In plain names, the most telling first."""
    study, costs = analysis.study, analysis.exchange_costs
    if not costs:
        return outcomes(study)
    times = [
        f"{NOUNS[alike[0].protocol]} takes {_times(analysis, alike)}"
        for alike in grouped(costs, lambda cost: cost.protocol)
    ]
    where = _dominant_part(analysis, costs)
    if delay := analysis.reply_delay:
        before, after = study.means.loc[[delay.immediate, delay.random]].to_dict("records")
        with_delay, without = (number(each["handshakes_completed"]) for each in (after, before))
        against = "either way" if with_delay == without else f"instead of {without}"
        where += (
            f". If replies wait a random time, {with_delay} handshakes are completed {against}, "
            f"and their mean time with retries goes from {duration([before['latency']])} to "
            f"{duration([after['latency']])}"
        )
    cost = f"The median {'. The median '.join(times)}."
    return [cost, f"{where}.", *_secrecy(study, costs), *outcomes(study)]


def details(analysis: Analysis) -> Iterator[Finding]:
    """The figures behind `sentences`."""
    study = analysis.study
    if parts := [
        f"{percent_span(cost.crypto_share for cost in alike)} with "
        + naming.scheme_name(_family(study, alike[0]))
        for alike in grouped(analysis.exchange_costs, lambda cost: cost.family_id)
    ]:
        yield Finding("Where the time goes", f"Of the median, cryptography is {listed(parts, 12)}.")
    if not (delay := analysis.reply_delay):
        return
    before, after = study.means.loc[[delay.immediate, delay.random]].to_dict("records")
    mean, median = (
        f"from {duration([before[column]])} to {duration([after[column]])}"
        for column in ("latency", "latency_p50")
    )
    rest = study.apart_from("protocol.reply", "protocol.reply_window").loc[delay.random]
    share = f"{number(after['handshakes_completed'])} of"
    yield Finding(
        "What a random delay buys",
        f"If replies wait up to {duration([after['protocol.reply_window']])} ({rest['scheme']}, "
        f"{rest['conditions']}), {'all' if after['handshake_share'] == 1 else share} "
        f"{number(after['handshakes_possible'])} possible handshakes a run complete, against "
        f"{number(before['handshakes_completed'])} with immediate replies. "
        f"The mean latency goes {mean}, and the median {median}.",
    )


def _family(study: Study, cost: ExchangeCost) -> naming.Parts:
    return naming.respelt(study.configurations["scheme_parts"][cost.configuration], naming.family)


def _plain_name(analysis: Analysis, cost: ExchangeCost, as_family: bool = True) -> str:
    """Such as `ML-KEM (Kyber)`, or for one parameter set `ML-KEM-512`."""
    point = analysis.points.of(cost.configuration)
    if point is None or point.name or not as_family:
        return analysis.points.label(point) if point else ""
    family = analysis.points.schemes[point.scheme].family
    return f"{family} ({EARLIER_NAMES[family]})" if family in EARLIER_NAMES else family


def _times(analysis: Analysis, costs: list[ExchangeCost]) -> str:
    families = grouped(costs, lambda cost: _plain_name(analysis, cost))
    times = [
        f"{duration(cost.latency for cost in alike)} with {_plain_name(analysis, alike[0])}"
        for alike in families
    ]
    classical = [index for index, alike in enumerate(families) if alike[0].classical]
    against = f", against {times.pop(classical[0])}" if classical and len(times) > 1 else ""
    return listed(times) + against


def _dominant_part(analysis: Analysis, costs: list[ExchangeCost]) -> str:
    computing = [cost for cost in costs if cost.is_mostly_crypto]
    if not computing:
        return "The network takes more of that time than cryptography"
    if computing == costs:
        return "Cryptography takes more of that time than the network"
    # A family whose parameter sets fall on both sides is named set by set.
    split = {cost.family_id for cost in costs if not cost.is_mostly_crypto}
    names = [_plain_name(analysis, cost, cost.family_id not in split) for cost in computing]
    return f"The network takes most of that time, except with {listed(names)}"


def _secrecy(study: Study, costs: list[ExchangeCost]) -> list[str]:
    keeping, losing = (
        {_family(study, cost)["kem"]: None for cost in costs if cost.keeps_secret is safe}
        for safe in (True, False)
    )
    claim = "the secret from a quantum attacker"
    fails = f"{listed(losing)} {'does' if len(losing) == 1 else 'do'} not"
    if not keeping:
        return [f"{fails} keep {claim}."] if losing else []
    keeps = f"{listed(keeping)} {'keeps' if len(keeping) == 1 else 'keep'} {claim}"
    return [f"{keeps}, and {fails}." if losing else f"{keeps}."]


def outcomes(study: Study) -> list[str]:
    return [_outcome(name, study.of_protocol(name).means) for name in study.protocols]


def by_situation(study: Study) -> Iterator[Finding]:
    [protocol] = study.protocols
    for _, rows in study.means.groupby("situation_id", sort=False):
        size = _extremes("An alert takes", rows, "message_bytes", BYTES)
        crypto = rows["crypto_share"].dropna()
        text = spaced(
            size if protocol == "alert" else "",
            _outcome(protocol, rows),
            _extremes("Median latency is", rows, "latency_p50", MILLISECONDS),
            _extremes("Mean latency is", rows, "latency", MILLISECONDS),
            "" if crypto.empty else f"Cryptography is {percent_span(crypto)} of the mean.",
        )
        devices = listed(naming.file_names(rows["device.profile"]))
        place = f"{rows['situation'].iloc[0]}, on {devices}"
        yield Finding(f"{PROTOCOL_TITLES[protocol]}: {place}", text)


def _outcome(protocol: str, rows: pd.DataFrame) -> str:
    """One sentence on how many alerts or handshakes succeeded."""
    if protocol == "alert":
        if not rows["alerts_accepted"].any():
            return "No alert was accepted."
        return (
            f"Per run, alerts were accepted {span(rows['alerts_accepted'])} times and "
            f"caused {span(rows['lane_changes'])} lane changes."
        )
    if not rows["handshakes_possible"].any():
        return "No station heard a key, so no handshake began."
    return (
        f"Per run, {span(rows['handshakes_completed'])} handshakes completed: "
        f"{span(100 * rows['handshake_share'])}% of those in which the key was heard."
    )


def _extremes(start: str, rows: pd.DataFrame, column: str, unit: Unit) -> str:
    """A sentence that ends `from 104 B (raw ECDSA-P256) to 7227 B (raw ML-DSA-87).`"""
    ordered = rows.dropna(subset=column).sort_values(column)
    if ordered.empty:
        return ""
    first, last = ordered.iloc[[0, -1]].to_dict("records")
    least, most = (f"{number(end[column] * unit.scale)} {unit.shown}" for end in (first, last))
    if least == most:
        return f"{start} {least}."
    if first["scheme_id"] == last["scheme_id"]:
        return f"{start} from {least} to {most}."
    return f"{start} from {least} ({first['scheme']}) to {most} ({last['scheme']})."
