"""What reached whom, where, and what became of the rest; and what an attacker achieved."""

from collections.abc import Iterator

from pqv2x.analysis import breakdowns
from pqv2x.analysis import measures as m
from pqv2x.analysis.breakdowns import BAND_M, BY_DISTANCE
from pqv2x.analysis.measures import Measure
from pqv2x.analysis.statistics import over_seeds
from pqv2x.analysis.study import Study
from pqv2x.report.chapters.means import curves, looks, means, one_scheme_for_all
from pqv2x.report.charts import style
from pqv2x.report.charts.lines import lines
from pqv2x.report.charts.maps import cell_size_m, failure_maps
from pqv2x.report.charts.rows import stacks
from pqv2x.report.exhibit import Abscissa, Exhibit, Plot, at_typical_density, measures_grid, typical
from pqv2x.report.wording import TRACKED_NOTE, number, pairs_note, seeds_note
from pqv2x.results.reading import load_map

MAX_SCENARIOS = 3
LEAST_PAIRS = 50  # with fewer, a cell's share is mostly chance
_MAX_LOSS_CURVES = 3

_OUTCOMES = {
    m.VERIFIED: style.BLUE,
    Measure("failed_sender_share", "Sender's processor", m.SHARE): style.PURPLE,
    Measure("failed_access_share", "Sender's MAC queue", m.SHARE): style.YELLOW,
    Measure("failed_on_air_share", "Lost on air", m.SHARE): style.ORANGE,
    Measure("failed_certificate_share", "Missing certificate", m.SHARE): style.SKY,
    Measure("failed_receiver_share", "Receiver's processor", m.SHARE): style.VERMILION,
    Measure("failed_check_share", "Rejected or unreadable", m.SHARE): style.INK,
}
_WAITING = Measure("failed_waiting_share", "Waiting for its key", m.SHARE)
_RECEIVERS = {"pqc": "PQC receivers", "legacy": "legacy receivers"}
_CHANNEL_NOTE = (
    "Channel busy (CBR) is a share of all station-seconds, own sending included. Collisions are "
    "receptions that only interference spoiled, over those plus the frames decoded."
)


def tracking(study: Study) -> Iterator[Exhibit]:
    if study.runs[m.TRACKED.column].notna().any():
        shown = [m.TRACKED, m.TRACKED_QUANTUM_SAFE, m.MEAN_SPEED, m.MESSAGE_RATE]
        yield means(study, "tracking", "Neighbours tracked", TRACKED_NOTE, shown)


def warnings(study: Study) -> Iterator[Exhibit]:
    if study.runs[m.WARNED.column].notna().any():
        caption = (
            "The share of receivers within range that trust a warning within 300 ms of a vehicle's "
            "hard braking. A short run has only a few such events."
        )
        yield means(study, "warnings", "Warned in time", caption, [m.WARNED, m.WARNED_QUANTUM_SAFE])
    # The highway's cars keep their lanes and speeds, so none is truly on a collision course.
    town = study.where(study.configurations["scenario"] != "highway")
    if town.runs[m.CONFLICTS.column].notna().any():
        caption = (
            "Vehicles on a collision course in a run, and the share of them that trusted the other "
            "early enough for the driver to stop."
        )
        shown = [m.CONFLICTS, m.CONFLICTS_WARNED, m.CONFLICTS_WARNED_QUANTUM_SAFE]
        yield means(town, "conflicts", "On a collision course", caption, shown)


def classes(study: Study) -> Iterator[Exhibit]:
    shown = [m.TRACKED, m.TRACKED_QUANTUM_SAFE, m.WARNED]
    rows = study.table("classes", ["sender", "receiver", *(each.column for each in shown)])
    if rows.empty:
        return
    rows = study.identified(over_seeds(rows, shown, ["configuration", "sender", "receiver"]))
    grid = measures_grid(
        at_typical_density(study, rows), shown, Sender="sender", Receiver="receiver"
    )
    yield Exhibit("classes", "Each class of sender and receiver", TRACKED_NOTE, rows, grid=grid)


def overall(study: Study) -> Iterator[Exhibit]:
    delivery, caption = [m.PDR, m.VERIFIED, m.CONFIRMED], pairs_note(study)
    if study.can_be_throttled:
        delivery.append(m.MESSAGE_RATE)
        caption += " A message that congestion control held back is in no pair, so mind the rate."
    yield means(study, "delivery", "Delivery", caption, delivery)
    mixed = study.where(study.configurations["security.pqc_share"] < 1)
    if not mixed.runs.empty:
        apart = [
            Measure("verified_pdr_pqc", "Verified by PQC receivers", m.SHARE),
            Measure("verified_pdr_legacy", "Verified by legacy receivers", m.SHARE),
        ]
        yield means(mixed, "mixed-fleet", "Delivery in mixed fleets", pairs_note(study), apart)

    outcomes = _OUTCOMES | ({_WAITING: style.GREEN} if study.runs[_WAITING.column].any() else {})
    rows = study.over_seeds(list(outcomes))
    shown = at_typical_density(study, rows)
    caption = "Each pair has one outcome; a late message counts where it waited longest. "
    caption += pairs_note(study)
    title = "What became of each message"
    plot = Plot(title, caption, rows, list(outcomes), is_stacked=True)
    if study.sweep:
        peaks = rows.groupby("measure")["mean"].max()
        losses = [each for each in outcomes if each != m.VERIFIED and peaks[each.column] > 0]
        losses.sort(key=lambda each: -peaks[each.column])
        if chart := curves(study, rows, losses[:_MAX_LOSS_CURVES]):
            caption += " The figure has the largest losses."
    else:
        chart = stacks(shown, outcomes, "Share of pairs (%)")
    grid = measures_grid(shown, list(outcomes))
    yield Exhibit("outcomes", title, caption, rows, chart, grid, plot)


def freshness(study: Study) -> Iterator[Exhibit]:
    caption = (
        "On verified messages from neighbours within range. A neighbour is known while its newest "
        "is under 1 s old: the awareness ratio. The gap is between two from one neighbour, and the "
        "age is that of the newest, over time. All three suffer when a fleet sends less."
    )
    shown = [m.AWARENESS, m.GAP, m.INFORMATION_AGE]
    yield means(study, "freshness", "Awareness, gap and age", caption, shown)


def channel(study: Study) -> Iterator[Exhibit]:
    if study.protocols == ["awareness"]:
        yield means(study, "channel", "Channel load", _CHANNEL_NOTE, [m.CBR, m.COLLISIONS])
    else:
        caption = f"{_CHANNEL_NOTE} Received is the PDR. {pairs_note(study)}"
        yield means(study, "channel", "Channel and delivery", caption, [m.CBR, m.PDR, m.COLLISIONS])


def by_distance(study: Study) -> Iterator[Exhibit]:
    rows = breakdowns.by_distance(study)
    if rows.empty:
        return
    centred = rows.assign(centre=rows["distance"] + BAND_M / 2)
    shown, axis = at_typical_density(study, centred), Abscissa("centre", "Distance (m)", unit="m")
    centred["receivers"] = centred["receivers"].map(_RECEIVERS)
    if (shown["receivers"] == "legacy").any():
        shown = shown.assign(panel=shown["panel"] + ", " + shown["receivers"].map(_RECEIVERS))
    caption = (
        f"In bands of {BAND_M} m, as shares of honest messages times intended receivers, those "
        f"behind buildings included. A band without pairs is blank. {seeds_note(study)}"
    )
    plot = Plot("Delivery by distance", caption, centred, BY_DISTANCE, "receivers", axis)
    if study.protocols != ["awareness"]:
        received = shown[shown["measure"] == "received"]
        shown, note = one_scheme_for_all(received, ["receivers", "distance"])
        caption += note
    delay = rows["measure"] == m.LATENCY.column
    chart = lines(shown, axis, BY_DISTANCE, looks(study))
    yield Exhibit("delivery-by-distance", plot.title, caption, rows[~delay], chart, plot=plot)
    caption = (
        f"From making a message to accepting it, in bands of {BAND_M} m. Only accepted "
        f"messages count, and a band without any is blank. {seeds_note(study)}"
    )
    chart = lines(shown, axis, [m.LATENCY], looks(study))
    plot = plot._replace(title="Delay by distance", caption=caption, measures=[m.LATENCY])
    yield Exhibit("delay-by-distance", plot.title, caption, rows[delay], chart, plot=plot)


def where_delivery_fails(study: Study) -> Iterator[Exhibit]:
    scenarios = typical(study).runs.groupby(["scenario", "traffic.length"], dropna=False)
    for index, (_, runs) in enumerate(list(scenarios)[:MAX_SCENARIOS], start=1):
        road_map = load_map(study.folder, runs["run"].iloc[0])
        cell_m = cell_size_m(road_map)
        there = study.only(runs["configuration"])
        cells = breakdowns.by_place(there, list(road_map.bounds[:2]), cell_m)
        if cells.empty or cells["offered"].max() < LEAST_PAIRS:
            continue
        caption = (
            "The share of pairs that were not verified in time, by where the receiver was, in "
            f"cells of {number(cell_m)} m with seeds pooled. A cell with under {LEAST_PAIRS} pairs "
            "is blank. The CSV file gives each cell's south-west corner in SUMO's coordinates."
        )
        shown = at_typical_density(study, cells[cells["offered"] >= LEAST_PAIRS])
        chart = failure_maps(road_map, shown, cell_m)
        yield Exhibit(f"failure-map-{index}", "Where delivery fails", caption, cells, chart)


def exchanges(study: Study) -> Iterator[Exhibit]:
    if keyed := study.protocols == ["key-exchange"]:
        share = Measure("handshake_share", "Completed of those possible", m.SHARE)
        caption = (
            "Distinct pairs of key owner and replier in a run. A handshake is possible if the "
            "replier heard the key, and completed if both ended with the same secret."
        )
        shown = [m.HANDSHAKES, m.HANDSHAKES_POSSIBLE, share]
        yield means(study, "handshakes", "Handshakes", caption, shown)
    counts = [m.ALERTS_ACCEPTED, m.ALERTS_REJECTED, m.LANE_CHANGES]
    if study.runs[[measure.column for measure in counts]].any(axis=None):
        caption = (
            "Counts in a run. An alert is accepted once a station; rejections include the unsigned "
            "alert where one is sent. Lane changes are those seen in SUMO."
        )
        alerts = means(study, "alerts", "Alerts and lane changes", caption, counts)
        if keyed:
            alerts = alerts._replace(chart=None, caption=f"{caption} {seeds_note(study)}")
        yield alerts


def forgeries(study: Study) -> Iterator[Exhibit]:
    shown = [
        Measure("forgeries_received", "Received", m.COUNT),
        Measure("forgeries_delivered", "Passed on at once", m.COUNT),
        m.FORGERIES._replace(title="Finally trusted"),
    ]
    caption = (
        "The attacker's messages in a run, summed over receivers. A scheme that confirms late can "
        "pass a forgery on at once, and never trust it."
    )
    if not study.attacked().runs.empty:
        yield means(study.attacked(), "forgeries", "Forgeries under attack", caption, shown)


def own_columns(study: Study) -> Iterator[Exhibit]:
    if shown := study.plugin_measures:
        meanings = study.manifest["plugin_columns"]
        caption = " ".join(f"{each.column}: {meanings[each.column]}." for each in shown)
        yield means(study, "own-columns", "The protocol's own results", caption, shown)
