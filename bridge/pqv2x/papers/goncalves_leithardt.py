"""Our figures beside those of the study that the `paper` presets repeat."""

import math
from collections.abc import Iterator

import pandas as pd

from pqv2x.analysis import Analysis
from pqv2x.analysis import measures as m
from pqv2x.analysis.breakdowns import operation_times
from pqv2x.analysis.measures import Measure
from pqv2x.analysis.naming import family, file_names
from pqv2x.analysis.study import Study
from pqv2x.papers import published
from pqv2x.report.answer import Answer, Paper, answer
from pqv2x.report.chapters.costs import main_algorithms, with_host_medians
from pqv2x.report.charts.rows import dots
from pqv2x.report.exchanges import EARLIER_NAMES
from pqv2x.report.exhibit import Exhibit, Finding, Grid
from pqv2x.report.wording import duration, number, span

# The paper's own figures, from its sections 3.4, 3.6, 4.2 and 4.3, and its Table 6.
_ALERT_BYTES = {
    "ML-DSA-44": 3740,
    "ML-DSA-65": 5269,
    "ML-DSA-87": 7227,
    "Falcon-512": 1561,
    "Falcon-1024": 3074,
}
_HANDSHAKES_OF_65 = {"immediate": 15, "random": 41}
_HANDSHAKE_LATENCY_S = (9.87, 11.04)
_ALERT_LATENCY_S = {"ML-DSA": (2.0062, 2.12), "Falcon": (2.0127, 2.08)}
_CHANNEL_PERCENT = {
    "rural": {m.CBR: 4.8, m.PDR: 98.6, m.COLLISIONS: 0.9},
    "urban": {m.CBR: 37.4, m.PDR: 81.3, m.COLLISIONS: 11.7},
}
_FIGURES = {"rural": 5, "urban": 6}

_STEPS = {
    Measure("keygen", "Key generation", m.MICROSECONDS): ("keygen",),
    Measure("make", "Encaps. or sign", m.MICROSECONDS): ("encapsulate", "sign"),
    Measure("check", "Decaps. or verify", m.MICROSECONDS): ("decapsulate", "verify"),
}
_MAX_DEVICES = 2
_HOST = "Host, median"

Line = tuple[str, str, str]  # what is compared, the paper's figure, and ours


def _answer(analysis: Analysis) -> Answer:
    found, delay = answer(analysis), analysis.reply_delay
    if delay and _places(analysis.study.configurations)[delay.random] == "urban":
        text = "They report {random} handshakes against {immediate}, of 65 vehicles."
        subject = "The random delay in Gonçalves and Leithardt"
        found.findings.insert(2, Finding(subject, text.format_map(_HANDSHAKES_OF_65)))
    return found


def exhibits(study: Study) -> Iterator[Exhibit]:
    study = study.where(study.configurations["protocol_family"] != "awareness")
    if study.runs.empty:
        return
    yield _comparison(study)
    for place, figure in _FIGURES.items():
        there = study.where(_places(study.configurations) == place)
        if not there.runs.empty:
            yield from _operation_times(there, place, figure)


def _their_name(algorithm: str) -> str:
    """Such as `Kyber-512`, for ML-KEM-512."""
    ours = family(algorithm)
    return EARLIER_NAMES.get(ours, ours) + algorithm.removeprefix(ours)


def _places(configurations: pd.DataFrame) -> "pd.Series[str]":
    return configurations["scenario"].replace("erlangen", "urban")  # the paper's own map


def _comparison(study: Study) -> Exhibit:
    means = study.means.assign(place=_places(study.configurations))
    alerts = means[means["protocol_family"] == "alert"]
    keyed = means[means["protocol_family"] == "key-exchange"]
    lines = [*_sizes(alerts), *_handshakes(keyed), *_alert_latency(study, alerts), *_load(keyed)]
    headings = ["Measure", "Paper", "Ours"]
    caption = (
        "Ours are means over seeds; a range spans the parameter sets, computers and any other "
        "settings that were run. Nothing is tuned to the paper. It gives no period, window or "
        "retry rule for the handshake, and no traffic load, so those rows rest on our choices. "
        "Its own operation times and airtimes add up to milliseconds, so we read its 2 s for an "
        "alert as an application timer."
    )
    data = pd.DataFrame(lines, columns=[heading.lower() for heading in headings])
    grid = Grid(headings, lines, numeric=2)
    return Exhibit("paper-comparison", "Our figures and the paper's", caption, data, grid=grid)


def _sizes(alerts: pd.DataFrame) -> Iterator[Line]:
    for algorithm, size in _ALERT_BYTES.items():
        if ours := span(alerts.loc[alerts["algorithm"] == algorithm, "message_bytes"]):
            yield f"Signed alert, {_their_name(algorithm)}", f"{size} B", f"{ours} B"


def _handshakes(keyed: pd.DataFrame) -> Iterator[Line]:
    urban = keyed[(keyed["place"] == "urban") & keyed["security.kem"].str.startswith("ML-KEM")]
    for reply, completed in _HANDSHAKES_OF_65.items():
        rows = urban[urban["protocol.reply"] == reply]
        if ours := span(rows["handshakes_completed"]):
            what = f"Urban Kyber handshakes completed, {reply} replies"
            yield what, f"{completed} of 65", f"{ours} of {span(rows['vehicles'])}"
    if ours := duration(urban.loc[urban["protocol.reply"] == "random", "latency"]):
        yield "Urban handshake latency, random replies", duration(_HANDSHAKE_LATENCY_S), ours


def _alert_latency(study: Study, alerts: pd.DataFrame) -> Iterator[Line]:
    for name, paper_s in _ALERT_LATENCY_S.items():
        wanted = alerts[(alerts["place"] == "urban") & (alerts["algorithm"].map(family) == name)]
        if not wanted.empty and (ours := duration(_at_the_rsu(study.only(wanted.index)))):
            yield f"Alert latency to the RSU, {_their_name(name)}", duration(paper_s), ours


def _at_the_rsu(study: Study) -> "pd.Series[float]":
    """Each configuration's latency to the RSU, as a mean of its runs' means."""
    rsus = study.table("stations", ["station", "role"]).query("role == 'rsu'")
    exchanges = study.table("exchanges", ["receiver", "latency"])
    at_rsu = exchanges.rename(columns={"receiver": "station"}).merge(rsus)
    of_runs = at_rsu.groupby(["configuration", "run"])["latency"].mean()
    return of_runs.groupby("configuration").mean()


def _load(keyed: pd.DataFrame) -> Iterator[Line]:
    names = {m.CBR: "channel busy ratio", m.PDR: "delivery ratio", m.COLLISIONS: "collisions"}
    for place, figures in _CHANNEL_PERCENT.items():
        for measure, paper in figures.items():
            if ours := span(100 * keyed.loc[keyed["place"] == place, measure.column]):
                yield f"{place.title()} key exchange, {names[measure]}", f"{paper}%", f"{ours}%"


def _operation_times(study: Study, place: str, figure: int) -> Iterator[Exhibit]:
    configurations = study.configurations
    keyed = configurations["protocol_family"] == "key-exchange"
    main, device = main_algorithms(study), file_names(configurations["device.profile"])
    devices = list(device.unique()[:_MAX_DEVICES])
    once = ~pd.concat([main, device], axis="columns").duplicated() & device.isin(devices)
    rows = operation_times(study.where(once))
    if rows.empty:
        return
    rows = rows.assign(device=rows["configuration"].map(device))
    charged = rows["clock"] == "charged"
    rows = rows.assign(
        computer=rows["device"].where(charged, _HOST),
        measure=rows["operation"].map({op: s.column for s, ops in _STEPS.items() for op in ops}),
    )
    own = rows["algorithm"] == rows["configuration"].map(main)
    rows = rows[own & rows["measure"].notna() & (charged | (rows["device"] == devices[0]))]
    rows = rows.assign(published=_published_s(rows, place)).sort_values("clock", kind="stable")
    shown = with_host_medians(rows).assign(
        panel=rows["configuration"].map(keyed).map({True: "Key exchange", False: "Signatures"}),
        line=rows["algorithm"].map(_their_name),
    )
    caption = (
        "Dots on the paper's two computers are the mean times that our runs charged, with 95% "
        "intervals over seeds. Rings are the paper's means, from its Tables 6 and 8 to 13; for "
        "ECDSA and ECDH it names no computer. The profiles hold its rural times, so ours agree "
        "with those by construction, and do not rise in town as its wall-clock times did. Only "
        "the times on the host, which ran this study, are a new measurement."
    )
    title = f"The paper's Figure {figure}, from our runs: operation times, {place}"
    chart = dots(shown, list(_STEPS), "computer")
    yield Exhibit(f"paper-figure-{figure}", title, caption, rows, chart, _side_by_side(shown))


def _published_s(rows: pd.DataFrame, place: str) -> list[float]:
    """The paper's mean for each of our charged times, where it has one."""
    paper = published("goncalves-leithardt-times").replace("shared_secret", "decapsulate")
    paper = paper[paper["place"] == place].set_index(["algorithm", "operation", "device"])
    means_s = (paper["mean_us"].astype(float) / 1e6).to_dict()
    computers = set(paper.index.get_level_values("device"))
    return [
        means_s.get((*work, device), means_s.get((*work, ""), math.nan))
        if device in computers
        else math.nan
        for *work, device in rows[["algorithm", "operation", "computer"]].to_numpy()
    ]


def _side_by_side(shown: pd.DataFrame) -> Grid:
    names = {"line": "Algorithm", "operation": "Operation"}
    times_s = {}
    for computer, rows in shown.set_index(list(names)).groupby("computer", sort=False):
        if rows["published"].notna().any():
            times_s[f"{computer}, paper (µs)"] = rows["published"]
        whose = ", ours" if rows["clock"].iloc[0] == "charged" else ""
        times_s[f"{computer}{whose} (µs)"] = rows["mean"]
    cells = (1e6 * pd.DataFrame(times_s)).map(number).reset_index()
    return Grid([*names.values(), *times_s], cells.to_numpy().tolist(), len(times_s))


PAPER = Paper(
    "Beside Gonçalves and Leithardt",
    "This study repeats “The use of post-quantum cryptography in the automotive context”, by "
    "Mariana Gonçalves and Valderi R. Q. Leithardt. This section has their names: Kyber is "
    "ML-KEM, and Dilithium is ML-DSA.",
    exhibits,
    _answer,
)
