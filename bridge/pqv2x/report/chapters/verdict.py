"""The opening figure, each scheme's capacity, what that depends on, and whom a scheme resists."""

from collections.abc import Iterator

import pandas as pd

from pqv2x.analysis import Analysis
from pqv2x.analysis import measures as m
from pqv2x.analysis.breakdowns import EXCHANGE
from pqv2x.analysis.capacity import CapacityEstimate
from pqv2x.analysis.comparison import Order, Standings
from pqv2x.analysis.crossing import Status
from pqv2x.analysis.study import Study
from pqv2x.errors import InputError
from pqv2x.report import wording
from pqv2x.report.answer import subject
from pqv2x.report.caveats import note
from pqv2x.report.chapters.costs import EXCHANGE_PARTS
from pqv2x.report.chapters.means import means
from pqv2x.report.charts.ranking import placed, ranking
from pqv2x.report.charts.rows import dots, stacks
from pqv2x.report.exchanges import with_earlier_names
from pqv2x.report.exhibit import Exhibit, Grid, Plot, measures_grid
from pqv2x.report.files import verdict_table
from pqv2x.report.wording import number, pairs_note, percent, spaced
from pqv2x.security.scheme_set import run_label
from pqv2x.settings.stations import SecuritySettings


def opening(analysis: Analysis) -> Iterator[Exhibit]:
    """The one figure for papers that shows the study's answer."""
    study, medians = analysis.study, analysis.median_exchanges
    if analysis.is_swept:
        yield _ranking(analysis) if analysis.capacities[0].is_in_vehicles else _thresholds(analysis)
    elif "awareness" in study.protocols:
        part = study.of_protocol("awareness")
        heading, caption = "Delivery in time", pairs_note(part)
        if part.judged.any_trust == m.TRACKED:
            heading, caption = "Neighbours tracked", wording.TRACKED_NOTE
        if len(part.configurations) > 1:
            yield means(part, "answer", heading, caption, list(part.judged))._replace(plot=None)
    elif len(study.protocols) == 1 and study.sweep:
        outcome = m.HANDSHAKES if study.protocols == ["key-exchange"] else m.ALERTS_ACCEPTED
        caption = "Latency is over the exchanges that completed."
        shown = [m.MEDIAN_LATENCY, m.LATENCY, outcome]
        yield means(study, "answer", "Latency and outcome", caption, shown)._replace(plot=None)
    elif not medians.empty:
        parts = medians["configuration"].map(study.configurations["scheme_parts"])
        title = medians["protocol_family"].map(wording.PROTOCOL_TITLES)
        rows = medians.assign(line=parts.map(with_earlier_names))
        rows["panel"] = title + ": " + medians["conditions"]
        caption = (
            "Each run's median handshake or accepted alert, split into its parts, as a mean over "
            "seeds. Relayed alerts count, and those sealed with an agreed key do not. The "
            "conditions are the busiest that the most schemes share."
        )
        chart = stacks(rows, EXCHANGE_PARTS, EXCHANGE.heading)
        grid = measures_grid(medians, [EXCHANGE, *EXCHANGE_PARTS])
        plot = Plot(
            "What each algorithm costs", caption, medians, [*EXCHANGE_PARTS], is_stacked=True
        )
        yield Exhibit("answer", plot.title, caption, medians, chart, grid, plot)


def _ranking(analysis: Analysis) -> Exhibit:
    estimates = analysis.capacities
    caption = (
        f"Capacity is the highest density up to which {wording.criterion(estimates)}, on a "
        "line between the densities tried either side. Beside each bar is what gave out first. "
        f"Quantum-safe capacity asks that {wording.criterion(estimates, quantum_safe=True)}. "
        "≥ marks a scheme that met the target at the highest density tried, and < one that missed "
        "it at the lowest. ~ marks a rough value: the share collapses between two densities that "
        "are far apart. * marks one that rests on runs that were not steady. The speed and the "
        "message rate at that density are beside the bar. "
        "Intervals are over seeds, and do not cover the interpolation's error."
    )
    # Conditions that ran at one density have no capacity to draw.
    chart = ranking([each for each in analysis.standings if each.is_swept])
    data = verdict_table(estimates, analysis.study)
    return Exhibit("ranking", "Schemes by capacity and security", caption, data, chart)


def _thresholds(analysis: Analysis) -> Exhibit:
    estimates, key = analysis.capacities, analysis.capacities[0].over
    found = [each for each in estimates if each.status == Status.INTERPOLATED]
    rows = placed(found).assign(measure=[each.measure for each in found])
    for column, end in (("mean", "value"), ("low", "low"), ("high", "high")):
        rows[column] = [getattr(each.value, end) for each in found]
    rows["line"] = [line + wording.mark(e) for line, e in zip(rows["line"], found, strict=True)]
    shown = [
        m.Measure(each.column, f"{key}: {each.title.lower()}", m.Unit("", ""))
        for each in wording.judged(estimates[0])
    ]
    caption = spaced(
        f"The {wording.question(estimates)}, with its 95% interval. A scheme that met or missed "
        "the target at every value is only in the table.",
        *wording.marks_explained(estimates),
    )
    data = verdict_table(estimates, analysis.study)
    return Exhibit("ranking", f"Schemes by {key}", caption, data, dots(rows, shown))


def verdict_grid(standings: Standings, study: Study) -> Grid:
    """Without the columns that it would leave empty."""
    cells = _swept if standings.is_swept else _unswept
    lines = pd.DataFrame(
        {"Scheme and security": f"{verified.series.scheme}\n{verified.series.security_label}"}
        | cells(verified, confirmed, note(verified, study))
        for verified, confirmed in standings.pairs
    )
    lines = lines.loc[:, (lines != "").any()]
    return Grid(list(lines.columns), lines.to_numpy().tolist())


def _swept(verified: CapacityEstimate, confirmed: CapacityEstimate, note: str) -> dict[str, str]:
    cells = {wording.heading(verified): wording.over_its_pace(verified)}
    if not verified.is_in_vehicles:
        cells["Vehicles"] = number(verified.vehicles.value)
    else:
        cells["Per km"] = wording.capacity(verified, verified.per_km)
        cells["Neighbours"] = wording.capacity(verified, verified.neighbours)
        if verified.over not in ("", "traffic.vehicles"):
            cells[verified.over] = wording.capacity(verified, verified.value)
    cause, evidence = "", []
    if verified.is_met:
        cause, evidence = "nothing yet", [f"Met the target at {number(verified.last_met)}."]
    if verified.gave_out_first:
        cause = verified.gave_out_first
        evidence.append(f"Missed it at {', '.join(map(number, verified.missed))}.")
        evidence.append(f"Losses at {number(verified.first_missed)}: {wording.losses(verified)}.")
    return cells | {
        "Neighbours known": percent(verified.awareness),
        "Quantum-safe": wording.over_its_pace(confirmed),
        "Gave out first": f"{cause}\n{spaced(*evidence, note)}",
    }


def _unswept(verified: CapacityEstimate, confirmed: CapacityEstimate, note: str) -> dict[str, str]:
    outcome = "met" if verified.is_met else "missed"
    if verified.status in (Status.NO_DATA, Status.UNSETTLED):
        outcome = verified.status
    any_trust, quantum_safe = wording.judged(verified)
    return {
        "Vehicles": number(verified.vehicles.value),
        "Speed": wording.pace([verified.mean_speed], ()),
        "Neighbours": number(verified.neighbours.value),
        any_trust.title: percent(verified.delivery),
        "CAM rate": wording.message_rate(verified),
        "Neighbours known": percent(verified.awareness),
        quantum_safe.title: percent(confirmed.delivery) or wording.capacity(confirmed),
        "Target": f"{outcome}\n{'. '.join(filter(None, (wording.losses(verified), note)))}",
    }


def security_grid(study: Study) -> Grid:
    runs = study.runs.drop_duplicates("configuration").set_index("configuration")
    rows = study.configurations.assign(detail=runs.apply(_detail, axis="columns"))
    names = rows.groupby(["security_label", "detail"], sort=False)["scheme"].unique().map("; ".join)
    lines = names.reset_index()[["scheme", "security_label", "detail"]].to_numpy().tolist()
    return Grid(["Scheme", "Security label", "What it means"], lines)


def _detail(run: "pd.Series") -> str:
    """The long form of a run's label. Blank unless the scheme is loaded, and has that label."""
    share = run["security.pqc_share"] if pd.notna(run["security.pqc_share"]) else 1
    mix = {"pqc_share": share, "accept_legacy": run["security.accept_legacy"] != 0}
    try:
        label = run_label(SecuritySettings(scheme=run["security.scheme"], **mix))
    except InputError:
        return ""
    return {label.short: label.detail.replace("`", "")}.get(run["security_label"], "")


def sensitivity(analysis: Analysis) -> Iterator[Exhibit]:
    """The capacities under each assumption, and the rankings that those change."""
    pairs, changes = [], []
    for index, table in enumerate(analysis.sensitivities, start=1):
        first, given = table.estimates[0], table.under[""]
        titles = table.assumptions | {"": "as given"}
        lines = [
            [titles[assumption], *(_under(assumption, row[each], given[each]) for each in given)]
            for assumption, row in table.under.items()
        ]
        caption = spaced(
            f"{wording.heading(first)} under each assumption. A scheme is not affected by a cost "
            "that it never pays.",
            *wording.marks_explained(table.estimates),
        )
        data = verdict_table(table.estimates, analysis.whole)
        data.insert(1, "assumption", [titles[e.series.assumption_id] for e in table.estimates])
        grid = Grid(["Assumption", *(e.series.scheme for e in given.values())], lines, len(given))
        if given:
            yield Exhibit(f"sensitivity-{index}", subject(table), caption, data, grid=grid)
        conditions, judged = first.series.conditions, wording.title(first)
        for assumption in table.under:
            for pair in table.rankings:
                cells = [table.names[pair.first], table.names[pair.second], titles[assumption]]
                before, after = pair.orders[""], pair.orders[assumption]
                pairs.append([conditions, first.measure, *cells, after.value])
                if after != before:
                    changes.append([conditions, judged, *cells, before, after])
    if analysis.sensitivities:
        headings = ["Conditions", "Measure", "Scheme", "Against", "Assumption", "As given", "Then"]
        changes.sort(key=lambda cells: cells[-1] != Order.BEHIND)
        grid = Grid(headings, changes or [["None changes.", *[""] * (len(headings) - 1)]])
        columns = ["conditions", "measure", "first", "second", "assumption", "order"]
        caption = "The CSV file has every pair of schemes under every assumption."
        data = pd.DataFrame(pairs, columns=columns)
        yield Exhibit("rankings", "Rankings that change", caption, data, grid=grid)


def _under(assumption_id: str, estimate: CapacityEstimate, given: CapacityEstimate) -> str:
    if estimate.series.assumption_id != assumption_id:
        return "not affected"
    text = wording.in_full(estimate)
    lengths_m = {each.series.settings.get("traffic.length") for each in (estimate, given)}
    if estimate.is_in_vehicles and len(lengths_m) > 1:
        text += f", or {wording.capacity(estimate, estimate.per_km)} per km"
    return text
