"""What messages cost in time, bytes and processing, and what a policy chose to spend."""

from collections.abc import Iterator
from itertools import cycle

import pandas as pd

from pqv2x.analysis import breakdowns
from pqv2x.analysis import measures as m
from pqv2x.analysis.measures import Measure
from pqv2x.analysis.study import Study
from pqv2x.report.chapters.means import curves, looks, means
from pqv2x.report.charts import style
from pqv2x.report.charts.lines import lines
from pqv2x.report.charts.rows import dots, stacks
from pqv2x.report.exhibit import (
    Abscissa,
    Exhibit,
    Plot,
    arranged,
    at_typical_density,
    measures_grid,
    typical,
)
from pqv2x.report.wording import level, seeds_note
from pqv2x.security.adaptive import ADAPTIVE, LADDER, ladder_names

_COLOURS = (style.BLUE, style.ORANGE, style.GREEN, style.INK)
EXCHANGE_PARTS = dict(zip(breakdowns.EXCHANGE_PARTS, _COLOURS, strict=True))
_LATENCY_PARTS = {p._replace(column=f"latency_{p.column}"): c for p, c in EXCHANGE_PARTS.items()}
_MOMENTS = (
    Measure("accepted", "Accepted by then", m.SHARE),
    Measure("confirmed", "Confirmed by then", m.SHARE),
    Measure("first-verified", "New neighbours verified by then", m.SHARE),
)
_SPANS = {
    "awareness": "From making a message to accepting it, over accepted pairs within range.",
    "alert": "From making an alert to accepting it, relayed alerts included.",
    "key-exchange": "Over completed handshakes, from first hearing a key until its owner has the "
    "secret, retries included; and over alerts where there are any.",
}
_PURPOSES = {
    Measure("payload_bytes", "Payload", m.BYTES): style.INK,
    Measure("key_bytes", "Public key", m.BYTES): style.SKY,
    Measure("ciphertext_bytes", "Ciphertext", m.BYTES): style.VERMILION,
    Measure("signature_bytes", "Signatures", m.BYTES): style.BLUE,
    Measure("certificate_bytes", "Certificate", m.BYTES): style.ORANGE,
    Measure("proof_bytes", "Proofs", m.BYTES): style.PURPLE,
    Measure("framing_bytes", "Framing", m.BYTES): style.GREEN,
    Measure("header_bytes", "Radio and fragment headers", m.BYTES): style.GREY,
}
_TOTALS = [
    Measure("bytes", "Message before headers", m.BYTES),
    Measure("airtime", "Airtime", m.MILLISECONDS),
]
_CLOCKS = {"charged": "Charged to the device (mean)", "host": "Measured on the host (median)"}
_CLOCKS_NOTE = (
    "Charged times are drawn from the device profile, and are what the simulation uses. Host "
    "times are of the real operation on the machine that ran it, under whatever load it had."
)
_STEPS = [
    Measure("keygen", "Key generation", m.MICROSECONDS),
    Measure("sign", "Signing", m.MICROSECONDS),
    Measure("verify", "Verifying", m.MICROSECONDS),
    Measure("encapsulate", "Encapsulating", m.MICROSECONDS),
    Measure("decapsulate", "Decapsulating", m.MICROSECONDS),
]


def latency_split(study: Study) -> Iterator[Exhibit]:
    measures = [m.LATENCY, *_LATENCY_PARTS, m.MEDIAN_LATENCY]
    rows = study.over_seeds(measures)
    shown = at_typical_density(study, rows)
    if study.sweep:
        chart = curves(study, rows, list(_LATENCY_PARTS)[:-1])  # propagation takes a microsecond
    else:
        chart = stacks(shown, _LATENCY_PARTS, "Share of it (%)", m.LATENCY)
    caption = (
        f"{_SPANS[study.protocols[0]]} The four parts add up to the whole. Queueing covers the "
        f"processor, the MAC, any reply delay and the stack. {seeds_note(study)}"
    )
    if chart:
        title, grid = "Latency and its parts", measures_grid(shown, measures)
        plot = Plot(title, caption, rows, list(_LATENCY_PARTS), is_stacked=True)
        yield Exhibit("latency-split", title, caption, rows, chart, grid, plot)


def exchange_latency(study: Study) -> Iterator[Exhibit]:
    caption = (
        f"{_SPANS[study.protocols[0]]} A mean far above its median comes from a few slow "
        "exchanges, such as retries."
    )
    shown = [m.MEDIAN_LATENCY, m.LATENCY, Measure("latency_p95", "95th percentile", m.MILLISECONDS)]
    yield means(study, "latency", "Latency", caption, shown)


def awareness_latency(study: Study) -> Iterator[Exhibit]:
    ranks = {50: "Median", 95: "95th percentile", 99: "99th percentile"}
    shown = [Measure(f"latency_p{rank}", title, m.MILLISECONDS) for rank, title in ranks.items()]
    caption = f"{_SPANS['awareness']} A message that was lost or dropped has no latency."
    yield means(study, "latency-percentiles", "Latency percentiles", caption, shown)
    shown = [
        Measure("first_verified_p50", "First verified message", m.MILLISECONDS),
        Measure("never_verified_share", "Never verified", m.SHARE),
        Measure("confirm_latency_p50", "Quantum-safe confirmation", m.MILLISECONDS),
    ]
    caption = (
        "The median time from a neighbour's entering range to its first verified message, and from "
        "making a message until it is proof against a quantum attacker. Those that never got there "
        "do not count, so the share of neighbours that left range unverified is beside them."
    )
    yield means(study, "time-to-trust", "Time to trust", caption, shown)
    rows = breakdowns.latency_distribution(typical(study))
    if rows.empty:
        return
    points = rows[rows["latency"] > 0].rename(columns={"moment": "measure", "share": "mean"})
    axis = Abscissa("latency", "Time (ms, log)", 1000, logarithmic=True, unit="ms")
    caption = (
        "Cumulative shares of the pairs within range that ever reached each moment, with seeds and "
        "both kinds of receiver pooled. The CSV file has the histograms of these configurations."
    )
    chart = lines(at_typical_density(study, points), axis, _MOMENTS, looks(study))
    plot = Plot("Distribution of latency", caption, points, _MOMENTS, along=axis)
    yield Exhibit("latency-distribution", plot.title, caption, rows, chart, plot=plot)


def sizes(study: Study) -> Iterator[Exhibit]:
    rows = breakdowns.message_sizes(study, [*_PURPOSES, *_TOTALS])
    if rows.empty:
        return
    tabled = at_typical_density(study, rows)
    shown = tabled[tabled["kind"] != "unsigned-alert"]
    caption = (
        "The mean honest message that went on air, by kind. The parts sum to its size on air. "
        "Signatures count at their real length, which for Falcon is less than the maximum."
    )
    plot = Plot("Bytes by purpose", caption, rows, list(_PURPOSES), "kind", is_stacked=True)
    if study.sweep:
        chart = curves(study, shown, _TOTALS)
    else:
        first = shown.groupby(["scheme_id", "kind"])["configuration"].transform("min")
        if study.protocols != ["awareness"] and (shown["configuration"] != first).any():
            caption += " The figure shows each scheme under its first conditions only."
            shown = shown[shown["configuration"] == first]
        if shown["kind"].nunique() > 1:
            shown = shown.assign(line=shown["line"] + ": " + shown["kind"])
        chart = stacks(shown, _PURPOSES, "Bytes on air")
    caption += (
        " In the table, medians and standard deviations are over messages, and the mean and its "
        "interval over seeds."
    )
    grid = measures_grid(tabled, [*_PURPOSES, *_TOTALS], Message="kind")
    yield Exhibit("bytes", "Bytes by purpose, and airtime", caption, rows, chart, grid, plot)


def processor(study: Study) -> Iterator[Exhibit]:
    caption = (
        "Load is the work that processors accepted, over their core-seconds; it passes 100% if "
        "their queues outlast the run. A hardware unit has its own queue and load. Drops are jobs "
        "that a full processor queue refused; unsent messages were refused by the sender's "
        "processor or MAC queue. Both are counts in a run, over all stations."
    )
    shown = [
        m.PROCESSOR_LOAD,
        *([m.ACCELERATOR_LOAD] if study.runs[m.ACCELERATOR_LOAD.column].any() else []),
        Measure("processor_drops", "Jobs dropped", m.COUNT),
        Measure("messages_unsent", "Messages unsent", m.COUNT),
    ]
    yield means(study, "processor", "Processor load and drops", caption, shown)


def operations(study: Study) -> Iterator[Exhibit]:
    rows = breakdowns.operation_times(study)
    if rows.empty:
        return
    tabled, chart, plot = at_typical_density(study, rows), None, None
    if study.protocols != ["awareness"]:
        shown = tabled[tabled["algorithm"] == tabled["configuration"].map(main_algorithms(study))]
        shown = with_host_medians(shown).assign(measure=shown["operation"])
        named = shown.assign(clock=shown["clock"].map(_CLOCKS))
        plot = Plot("Time of each operation", _CLOCKS_NOTE, named, _STEPS, "clock")
        if study.sweep:
            chart = curves(study, shown[shown["clock"] == "charged"], _STEPS)
        else:
            chart = dots(named, _STEPS, "clock")
    tabled["work"] = tabled["algorithm"] + " " + tabled["operation"]
    tabled["measure"] = tabled["clock"].mask(tabled["estimated"], "charged, estimated")
    clocks = [Measure(name, name, m.MICROSECONDS) for name in tabled["measure"].unique()]
    caption = (
        f"{_CLOCKS_NOTE} "
        "The mean and its interval are over seeds; the median and standard deviation are over "
        "operations. A broadcast's check counts once on the host, and once a receiver as charged, "
        "at the receivers' mean time."
    )
    grid = measures_grid(tabled, clocks, Operation="work")
    yield Exhibit("operations", "Time of each operation", caption, rows, chart, grid, plot)


def main_algorithms(study: Study) -> "pd.Series[str]":
    """Each configuration's KEM in a key exchange, and otherwise its signature."""
    rows = study.configurations
    return rows["security.kem"].where(rows["protocol_family"] == "key-exchange", rows["algorithm"])


def with_host_medians(rows: pd.DataFrame) -> pd.DataFrame:
    """For a figure: one pause of a busy host would swamp the mean of its few operations."""
    on_host = rows["clock"] == "host"
    ends = {end: rows[end].mask(on_host) for end in ("low", "high")}
    return rows.assign(mean=rows["mean"].mask(on_host, rows["median"]), **ends)


def choices(study: Study) -> Iterator[Exhibit]:
    study = study.where(study.configurations["security.scheme"] == ADAPTIVE)
    allowed = study.configurations["security.ladder"].astype(object).fillna("+".join(LADDER))
    in_order = [name for names in allowed for name in ladder_names(names)]
    rows, parts = breakdowns.policy_choices(study, in_order)
    if rows.empty:
        return
    drawn = arranged(rows).sort_values(["line", "density"])
    drawn["line"] += drawn["density"].map(lambda density: f", {level(study, density)}")
    caption = (
        "Shares of all choices, the warm-up's included. Each station chooses once a second, and "
        "sends with the floor until it first does. Whatever it chooses, receivers accept the "
        f"floor, so the run is no safer from forgery than its label says. {seeds_note(study)}"
    )
    chart = stacks(drawn, dict(zip(parts, cycle(style.PALETTE))), "Choices (%)")
    plot = Plot("What the policy chose", caption, rows, parts, is_stacked=True)
    grid = measures_grid(rows, [*parts, breakdowns.CHANGED])
    yield Exhibit("choices", plot.title, caption, rows, chart, grid, plot)
