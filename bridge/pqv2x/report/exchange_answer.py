"""What each algorithm costs in a handshake or an alert, in words."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import pandas as pd

from pqv2x.crypto.catalogue import named
from pqv2x.report import costs
from pqv2x.report.chapters import goncalves_leithardt
from pqv2x.report.findings import Finding, mean_results, outcome
from pqv2x.report.measures import duration, listed, number, span
from pqv2x.report.study import Study


class _Replies(NamedTuple):
    """One scheme's mean results with each kind of reply, all else being equal."""

    where: str
    immediate: Mapping[Any, Any]
    random: Mapping[Any, Any]


def outcomes(study: Study) -> list[str]:
    return [outcome(name, mean_results(study.of_protocol(name))) for name in study.protocols]


def sentences(study: Study, medians: pd.DataFrame) -> list[str]:
    """The most telling first."""
    if medians.empty:
        return outcomes(study)
    table = _by_configuration(study, medians)
    first, *others = (
        f"{costs.EXCHANGES[str(protocol)]} takes {_times(rows)}"
        for protocol, rows in table.groupby("protocol_family", sort=False)
    )
    cost = "; the median ".join([f"The median {first}", *others])
    time = "; ".join(filter(None, [_dominant_part(table), _delay_gain(_replies(study))]))
    found = [f"{cost}.", f"{time[0].upper()}{time[1:]}.", _secrecy(table), *outcomes(study)]
    return list(filter(None, found))


def findings(study: Study, medians: pd.DataFrame) -> Iterator[Finding]:
    """The figures behind `sentences`."""
    if medians.empty:
        return
    table = _by_configuration(study, medians)
    shares = (100 * table["crypto"] / table["latency"]).round()
    parts = [
        f"{'under 1' if alike.max() < 1 else span(alike)}% with {family}"
        for family, alike in shares.groupby(table["family"], sort=False)
    ]
    yield Finding("Where the time goes", f"Of the median, cryptography is {listed(parts, 12)}.")
    if replies := _replies(study):
        yield Finding("What a random delay buys", _delay_in_full(study, replies))


def _by_configuration(study: Study, medians: pd.DataFrame) -> pd.DataFrame:
    table = medians.pivot(index="configuration", columns="measure", values="mean")
    table = study.configurations.join(table, how="inner")
    return table.assign(family=table["scheme"].map(costs.family))


def _times(rows: pd.DataFrame) -> str:
    times = {
        str(name): f"{duration(alike['latency'])} with {costs.with_earlier_name(str(name))}"
        for name, alike in rows.groupby("family", sort=False)
    }
    baselines = [name for name in times if name.rstrip("†") in ("ECDH", "ECDSA", "ecdsa")]
    against = f", against {times.pop(baselines[0])}" if baselines and len(times) > 1 else ""
    return listed(list(times.values())) + against


def _secrecy(table: pd.DataFrame) -> str:
    names = table.loc[table["protocol_family"] == "key-exchange", "security.kem"].unique()
    # A user's own key exchange may not be loaded, and then nothing is claimed for it.
    safe = {costs.family(name): known.level is not None for name in names if (known := named(name))}
    keeping = [name for name in safe if safe[name]]
    losing = [name for name in safe if not safe[name]]
    claim = "the secret from a quantum attacker"
    fails = f"{listed(losing)} {'does' if len(losing) == 1 else 'do'} not"
    if not keeping:
        return f"{fails} keep {claim}." if losing else ""
    keeps = f"{listed(keeping)} keep{'s' * (len(keeping) == 1)} {claim}"
    return f"{keeps}, and {fails}." if losing else f"{keeps}."


def _dominant_part(table: pd.DataFrame) -> str:
    computing = table["crypto"] > table["latency"] / 2
    if computing.nunique() == 1:
        leader, other = ("cryptography", "the network")[:: 1 if computing.all() else -1]
        return f"{leader} takes more of that time than {other}"
    # A family whose parameter sets fall on both sides is named set by set.
    split = computing.groupby(table["family"]).transform("nunique") > 1
    names = table["family"].mask(split, table["scheme"])
    return f"the network dominates, except with {listed(list(names[computing].unique()))}"


def _replies(study: Study) -> _Replies | None:
    """For the first scheme that ran with both kinds of reply."""
    if "key-exchange" not in study.protocols:
        return None
    means = mean_results(study.of_protocol("key-exchange")).dropna(subset="latency")
    place = means["conditions"].str.replace(r", protocol\.reply(_window)?=[^,]+", "", regex=True)
    for (scheme, where), rows in means.groupby([means["scheme"], place], sort=False):
        by_reply = rows.drop_duplicates("protocol.reply").set_index("protocol.reply")
        if {"immediate", "random"} <= set(by_reply.index):
            immediate, random = (by_reply.loc[reply].to_dict() for reply in ("immediate", "random"))
            return _Replies(f"{scheme}, {where}", immediate, random)
    return None


def _delay_gain(replies: _Replies | None) -> str:
    if replies is None:
        return ""
    _, before, after = replies
    return (
        f"a random reply delay completes {number(after['handshakes_completed'])} handshakes "
        f"instead of {number(before['handshakes_completed'])}, and takes their mean time, retries "
        f"included, from {duration([before['latency']])} to {duration([after['latency']])}"
    )


def _delay_in_full(study: Study, replies: _Replies) -> str:
    where, before, after = replies
    mean, median = (
        f"from {duration([before[column]])} to {duration([after[column]])}"
        for column in ("latency", "latency_p50")
    )
    completed, possible = (
        number(after[column]) for column in ("handshakes_completed", "handshakes_possible")
    )
    share = "all" if completed == possible else f"{completed} of"
    text = (
        f"If replies wait up to {duration([after['protocol.reply_window']])} ({where}), {share} "
        f"{possible} possible handshakes a run complete, against "
        f"{number(before['handshakes_completed'])} with immediate replies. "
        f"The mean latency goes {mean}, and the median {median}."
    )
    if goncalves_leithardt.applies(study) and after["scenario"] in ("urban", "erlangen"):
        theirs = goncalves_leithardt.HANDSHAKES_OF_65
        text += (
            f" {goncalves_leithardt.AUTHORS} report {theirs['random']} handshakes against "
            f"{theirs['immediate']}, of 65 vehicles."
        )
    return text
