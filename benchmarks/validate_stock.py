"""Compares an engine with recorded runs of unmodified Veins. Exits with 1 on a mismatch."""

import argparse
import sys
import tempfile
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pqv2x
from scipy import stats

STOCK = Path(__file__).resolve().with_name("stock")
CBR_TOLERANCE = 0.02
RECEIVED_TOLERANCE = 0.03
PLAIN_BEACONS = {
    "protocol.name": "awareness",
    "protocol.rate": 10,
    "security.scheme": "none",
    "radio.preset": "veins",
    # The recordings cover their scenarios from the start, with no warm-up.
    "traffic.begin": 0,
    "verdict.warmup": 0,
}
MEASURES = {
    "cbr": "Channel busy ratio",
    "frames_received": "Frames received",
    "lost_bit_errors": "Lost to errors and collisions",
    "lost_while_sending": "Lost while sending",
}


def scenario_file(reference: Path | None, name: str) -> Path:
    if name != "erlangen":
        return STOCK / f"{name}.sumocfg"
    if reference is None:
        raise pqv2x.InputError("Erlangen is Veins' own scenario: give --reference.")
    return reference / "scenarios/erlangen/erlangen.sumo.cfg"


def interval(values: pd.Series) -> float:
    """Half the width of the mean's 95% interval."""
    return float(stats.t.ppf(0.975, len(values) - 1) * values.sem())


def compare(
    engine: str,
    reference: Path | None,
    out: Path,
    only: Collection[str] = (),
    seeds: Sequence[int] = (),
    jobs: int | None = None,
) -> pd.DataFrame:
    """One row for each configuration, named as in `highway-50/300`, with the verdict in `agrees`.

    Without `seeds`, the recorded ones are run. Runs already in `out` are not repeated.
    """
    stock = pd.read_csv(STOCK / "veins-stock.csv")
    stock["configuration"] = stock.scenario + "/" + stock.payload.astype(str)
    if unknown := set(only) - set(stock.configuration):
        choices = ", ".join(stock.configuration.unique())
        raise pqv2x.InputError(f"No record of {', '.join(sorted(unknown))}. There are: {choices}.")
    rows = {}
    for name, theirs in stock.sort_values(["seconds", "vehicles"]).groupby(
        "configuration", sort=False
    ):
        first = theirs.iloc[0]
        if only and name not in only:
            continue
        if first.scenario == "erlangen" and not (only or reference):
            print(f"{name} is left out, as it needs --reference.", file=sys.stderr)
            continue
        settings = PLAIN_BEACONS | {
            "scenario": scenario_file(reference, first.scenario),
            "protocol.payload": first.payload,
            "duration": first.seconds,
            "seed": list(seeds or theirs.seed),
        }
        folder = pqv2x.run(
            "free-space",
            settings,
            engine=engine,
            out=out / engine / f"{first.scenario}-{first.payload}",
            jobs=jobs,
            report=False,
            progress=False,
        )
        ours = pd.read_csv(folder / "runs.csv")
        ours = ours[ours.seed.isin(settings["seed"])]
        lost = ours.lost_to_errors + ours.lost_to_collision
        ours = ours.filter(["frames_sent", *MEASURES]).assign(lost_bit_errors=lost)
        rows[name] = _judge(ours, theirs)
    return pd.DataFrame.from_dict(rows, orient="index")


def _judge(ours: pd.DataFrame, theirs: pd.DataFrame) -> dict[str, float | bool]:
    row: dict[str, float | bool] = {}
    for measure in ("frames_sent", *MEASURES):
        for prefix, runs in (("", ours), ("veins_", theirs)):
            row[f"{prefix}{measure}"] = runs[measure].mean()
            row[f"{prefix}{measure}_interval"] = interval(runs[measure])
    received = row["veins_frames_received"]
    row["cbr_error"] = row["cbr"] - row["veins_cbr"]
    row["cbr_allowed"] = max(CBR_TOLERANCE, row["veins_cbr_interval"])
    row["received_error"] = row["frames_received"] / received - 1
    row["received_allowed"] = max(
        RECEIVED_TOLERANCE, row["veins_frames_received_interval"] / received
    )
    row["agrees"] = all(abs(row[f"{n}_error"]) <= row[f"{n}_allowed"] for n in ("cbr", "received"))
    return row


def markdown(table: pd.DataFrame) -> str:
    lines = [
        "| scenario/payload | CBR | Veins | difference | allowed "
        "| frames received | Veins | difference | allowed | agrees |",
        "|---|" + "--:|" * 8 + "---|",
    ]
    lines += [
        f"| {row.Index} | {row.cbr:.3f} | {row.veins_cbr:.3f} | {row.cbr_error:+.3f} "
        f"| {row.cbr_allowed:.3f} | {row.frames_received:,.0f} | {row.veins_frames_received:,.0f} "
        f"| {row.received_error:+.1%} | {row.received_allowed:.1%} "
        f"| {'yes' if row.agrees else 'NO'} |"
        for row in table.itertuples()
    ]
    return "\n".join(lines)


def plot(table: pd.DataFrame, engine: str, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(11, 3.4), layout="constrained")
    places = np.arange(len(table))
    panels = figure.subplots(1, len(MEASURES), sharey=True)
    for axes, (measure, title) in zip(panels, MEASURES.items(), strict=True):
        scale, unit = (1, "share of time") if measure == "cbr" else (1000, "thousands")
        for prefix, label, shift in (("veins_", "unmodified Veins", -0.2), ("", engine, 0.2)):
            means, errors = (
                table[f"{prefix}{measure}{part}"] / scale for part in ("", "_interval")
            )
            axes.barh(places + shift, means, 0.38, xerr=errors, label=label)
        axes.set_title(title, fontsize=10)
        axes.set(xlabel=unit, xlim=(0, None))
    panels[0].set_yticks(places, [f"{name.replace('/', ', ')} B" for name in table.index])
    panels[0].invert_yaxis()
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=2)
    figure.supxlabel("Means over the seeds, with 95% intervals", fontsize=10)
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="configurations, such as highway-50/300")
    parser.add_argument("--engine", default="embedded")
    parser.add_argument("--reference", type=Path, help="a folder with scenarios/erlangen")
    parser.add_argument("--seeds", type=int, default=0, help="run seeds 1 to this")
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--out", type=Path, help="keep the runs here")
    parser.add_argument("--plot", type=Path, help="write an image here")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        out, seeds = given.out or Path(scratch), range(1, given.seeds + 1)
        try:
            table = compare(given.engine, given.reference, out, given.only, seeds, given.jobs)
        except (pqv2x.InputError, FileNotFoundError) as error:
            parser.error(str(error))
    print(markdown(table))
    if given.plot:
        plot(table, given.engine, given.plot)
    sys.exit(0 if table.agrees.all() else 1)


if __name__ == "__main__":
    main()
