"""Statistics from the runs' own tables: by distance, place, kind of message, operation and part.

Each is a DataFrame with its configurations' names and ids, and is empty if there is no data.
"""

from collections import Counter, defaultdict
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from pqv2x.analysis import measures as m
from pqv2x.analysis.measures import Measure
from pqv2x.analysis.statistics import Spread, over_seeds
from pqv2x.analysis.study import Study

BAND_M = 25
BY_DISTANCE = (
    Measure("received", m.PDR.title, m.SHARE),
    Measure("verified", m.VERIFIED.title, m.SHARE),
    Measure("confirmed", m.CONFIRMED.title, m.SHARE),
)
EXCHANGE = Measure("latency", "Median latency", m.MILLISECONDS)
EXCHANGE_PARTS = (
    Measure("crypto", "Cryptography", m.MILLISECONDS),
    Measure("queueing", "Queueing and back-off", m.MILLISECONDS),
    Measure("airtime", "Airtime", m.MILLISECONDS),
    Measure("propagation", "Propagation", m.MILLISECONDS),
)
OPERATIONS = ["algorithm", "operation", "host_time", "charged_time", "times_charged", "estimated"]
CHANGED = Measure("changed", "Changed its scheme", m.SHARE)


def by_distance(study: Study) -> pd.DataFrame:
    """Delivery and latency in each band, with a blank row for a band without pairs."""
    by, counts = ["configuration", "receivers", "distance"], [each.column for each in BY_DISTANCE]
    bands = study.table("delivery", [*by[1:], "offered", *counts, m.LATENCY.column])
    bands = bands[bands["offered"] > 0]
    if bands.empty:
        return bands
    bands = bands.assign(**{count: bands[count] / bands["offered"] for count in counts})
    edges = pd.DataFrame({"distance": np.arange(0.0, bands["distance"].max() + 1, BAND_M)})
    bands = bands[by[:2]].drop_duplicates().merge(edges, how="cross").merge(bands, how="left")
    pairs = bands.groupby(by)["offered"].sum().astype(int).rename("pairs")
    return study.identified(over_seeds(bands, [*BY_DISTANCE, m.LATENCY], by).join(pairs, on=by))


def by_place(study: Study, origin_m: list[float], cell_m: float) -> pd.DataFrame:
    """The share of pairs that `failed` at receivers in each square cell, with seeds pooled."""
    by, columns = ["configuration", "x", "y"], ["x", "y", "offered", "verified"]
    parts = []
    for configuration, _, samples in study.batches("samples", columns):
        samples = samples.astype(float).query("offered > 0")
        corners = origin_m + (samples[["x", "y"]] - origin_m) // cell_m * cell_m
        parts.append(samples.assign(configuration=configuration, **corners).groupby(by).sum())
    if not parts:
        return pd.DataFrame()
    cells = pd.concat(parts).groupby(by).sum().reset_index()
    return study.identified(cells.assign(failed=1 - cells["verified"] / cells["offered"]))


def latency_distribution(study: Study) -> pd.DataFrame:
    """The cumulative `share` of pairs at each latency, with seeds pooled."""
    bins = study.table("latencies", ["moment", "latency", "count"])
    rows = bins.groupby(["configuration", "moment", "latency"], as_index=False)[["count"]].sum()
    counts = rows.groupby(["configuration", "moment"])["count"]
    return study.identified(rows.assign(share=counts.cumsum() / counts.transform("sum")))


def median_exchange(study: Study) -> pd.DataFrame:
    """Each run's median handshake or alert and its parts, for a study of one protocol. A few
    retries of a second each would swamp a mean, and the parts' own medians would not add up."""
    measures = [EXCHANGE, *EXCHANGE_PARTS]
    rows = study.table("exchanges", ["kind", *(measure.column for measure in measures)])
    rows = rows[(rows["kind"] == "handshake") == (study.protocols == ["key-exchange"])]
    rows = rows.sort_values(EXCHANGE.column, kind="stable")
    of_run = rows.groupby("run")["run"]
    middle = of_run.cumcount() == (of_run.transform("size") - 1) // 2
    return study.identified(over_seeds(rows[middle], measures))


def message_sizes(study: Study, measures: list[Measure]) -> pd.DataFrame:
    """Those columns of `messages` that are not always 0, for each kind of honest message sent."""
    spreads: dict[tuple[int, str, Measure], Spread] = defaultdict(Spread)
    columns = ["kind", "honest", "frames", *(measure.column for measure in measures)]
    for configuration, seed, batch in study.batches("messages", columns):
        sent = batch[batch["honest"] & (batch["frames"] > 0)]
        for (kind, own), measure in product(sent.groupby("kind", sort=False), measures):
            spreads[configuration, str(kind), measure].add(seed, own[measure.column].to_numpy())
    in_order = sorted(spreads.items(), key=lambda item: item[0][0])
    rows = [
        {"configuration": configuration, "kind": kind, "measure": column, "unit": unit.stored}
        | described
        for (configuration, kind, (column, _, unit)), spread in in_order
        if (described := spread.describe())["mean"] > 0
    ]
    return study.identified(pd.DataFrame(rows))


def operation_times(study: Study) -> pd.DataFrame:
    """Each operation's time on two clocks: as `charged` to the device, and on the `host`."""
    spreads: dict[tuple[object, ...], Spread] = defaultdict(Spread)
    estimated = set()
    for configuration, seed, batch in study.batches("operations", OPERATIONS):
        host, charged, payers, guessed = (batch[name].to_numpy(float) for name in OPERATIONS[2:])
        rows_of: dict[Any, Any] = batch.groupby(["algorithm", "operation"]).indices
        for work, own in rows_of.items():
            if len(paid := own[payers[own] > 0]):
                spreads[configuration, *work, "charged"].add(seed, charged[paid], payers[paid])
            if len(timed := own[~np.isnan(host[own])]):
                spreads[configuration, *work, "host"].add(seed, host[timed])
            if guessed[paid].any():
                estimated.add((configuration, *work, "charged"))
    rows = pd.DataFrame(
        dict(zip(("configuration", "algorithm", "operation", "clock"), key, strict=True))
        | {"estimated": key in estimated, "unit": m.MICROSECONDS.stored}
        | spreads[key].describe()
        for key in sorted(spreads)
    )
    return study.identified(rows)


def policy_choices(study: Study, in_order: list[str]) -> tuple[pd.DataFrame, list[Measure]]:
    """The share of an adaptive policy's choices that went to each scheme, and that `CHANGED` the
    scheme; and a measure for each scheme that was chosen."""
    chosen: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
    changes: Counter[tuple[int, int]] = Counter()
    for configuration, seed, batch in study.batches("observations", ["previous", "chosen"]):
        chosen[configuration, seed].update(batch["chosen"])
        changes[configuration, seed] += int((batch["previous"] != batch["chosen"]).sum())
    names = dict.fromkeys(name for counts in chosen.values() for name in counts)
    if not names:
        return pd.DataFrame(), []
    ordered = [name for name in dict.fromkeys([*in_order, *names]) if name in names]
    parts = [Measure(f"chose_{name}", f"Chose {name}", m.SHARE) for name in ordered]
    per_seed = pd.DataFrame(
        {"configuration": run[0], CHANGED.column: changes[run] / counts.total()}
        | {f"chose_{name}": counts[name] / counts.total() for name in ordered}
        for run, counts in chosen.items()
        if counts
    )
    return study.identified(over_seeds(per_seed, [*parts, CHANGED])), parts
