"""The embedded engine's radio alone, on a straight road: no SUMO, cryptography or result folder."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from pqv2x._native import FrameReports
from pqv2x.engines.embedded.radio import make_radio
from pqv2x.experiment import schema
from pqv2x.seam import SENSING_PERIOD_NS, Category, Floats
from pqv2x.settings import RunSettings
from pqv2x.tables import Cell
from pqv2x.units import NS_PER_S, to_ns

LANE_M = 4


class Road(NamedTuple):
    """A vehicle that drives off one end comes back at the other."""

    length_m: float
    x_m: Floats
    y_m: Floats
    speed_m_per_s: Floats
    margin_m: float = 0
    """Receivers this near an end are not counted."""

    @classmethod
    def highway(
        cls, length_m: float, vehicles_a_km: float, lanes: int, km_per_h: float, margin_m: float
    ) -> "Road":
        count = round(vehicles_a_km * length_m / 1000)
        lane = np.arange(count) % lanes
        x_m = (np.arange(count) + np.random.default_rng(0).random(count)) * length_m / count
        speed = np.where(lane < lanes / 2, km_per_h, -km_per_h) / 3.6
        return cls(length_m, x_m, lane * float(LANE_M), speed, margin_m)

    @classmethod
    def parked(cls, x_m: Floats, lanes: int = 1, margin_m: float = 0) -> "Road":
        y_m = np.repeat(np.arange(lanes, dtype=float) * LANE_M, len(x_m))
        return cls(x_m.max() + 1, np.tile(x_m, lanes), y_m, np.zeros_like(y_m), margin_m)


class Beacons(NamedTuple):
    interval_s: float
    sizes_bytes: Sequence[int]
    """Each vehicle goes round these. They include every header."""
    warmup_s: float
    measured_s: float
    senders: int | None = None
    """Only the first so many send."""


class Measured(NamedTuple):
    pdr: Floats
    """At each distance asked for. NaN where there was no pair."""
    cbr: float
    overall_pdr: float


def settings_of(keys: Mapping[str, Cell]) -> RunSettings:
    return schema.validated(schema.nested({"protocol.name": "awareness", **keys}))


def measure(settings: RunSettings, road: Road, beacons: Beacons, distances_m: Floats) -> Measured:
    """A pair counts for the nearest of `distances_m`, which rise, if it lies within the last."""
    rng = np.random.default_rng(settings.seed)
    radio, stations = make_radio(settings), np.arange(len(road.x_m), dtype=np.uint32)
    height_m = settings.radio.vehicle_antenna_height
    for station, seeds in enumerate(rng.integers(2**63, size=(len(stations), 3)).tolist()):
        radio.join(station, (road.x_m[station], road.y_m[station], height_m), seeds)

    interval_ns, start_ns = to_ns(beacons.interval_s), to_ns(beacons.warmup_s)
    stop_ns = start_ns + to_ns(beacons.measured_s)
    senders = len(stations[: beacons.senders])
    phases_ns = rng.integers(1, interval_ns, senders)
    rounds = np.arange(stop_ns // interval_ns + 1)[:, None]
    times_ns = (phases_ns + rounds * interval_ns).ravel()  # a frame's id is its place here
    turns = (rounds + rng.integers(len(beacons.sizes_bytes), size=senders)).ravel()
    sizes = np.take(beacons.sizes_bytes, turns, mode="wrap")
    category = Category[settings.radio.category]

    half_step_m = np.diff(distances_m).min(initial=np.inf) / 2
    edges_m = np.column_stack([distances_m - half_step_m, distances_m + half_step_m]).ravel()
    edges_m[-1] = distances_m[-1] + min(half_step_m, 1)
    offered, received = np.zeros((2, len(edges_m) + 1))
    bins_of: dict[int, np.ndarray] = {}
    busy_ns = station_ns = 0
    for now_ns in range(0, stop_ns + 2 * SENSING_PERIOD_NS, SENSING_PERIOD_NS):
        x_m = (road.x_m + road.speed_m_per_s * now_ns / NS_PER_S) % road.length_m
        radio.place(stations, x_m, road.y_m)
        counted = (x_m >= road.margin_m) & (x_m <= road.length_m - road.margin_m)
        until_ns = now_ns + SENSING_PERIOD_NS
        frames = np.flatnonzero((now_ns < times_ns) & (times_ns <= until_ns)).tolist()
        for frame in frames:
            radio.send(times_ns[frame], frame % senders, frame, sizes[frame], category, None)
        measuring = start_ns <= now_ns < stop_ns
        if measuring:
            apart_m = np.hypot(x_m[:senders, None] - x_m, road.y_m[:senders, None] - road.y_m)
            # Odd bins lie around the distances, and the last takes what is not counted.
            bins = np.where(counted, edges_m.searchsorted(apart_m), len(edges_m) + 1)
            np.fill_diagonal(bins, len(edges_m) + 1)
            bins_of |= {frame: bins[frame % senders] for frame in frames}
            offered += _count([bins_of[frame] for frame in frames], len(offered))
        radio.run(reports := FrameReports(), until_ns, 0, True)
        _, deliveries = reports.take()
        heard = [bins_of.pop(frame)[who] for _, frame, who in deliveries if frame in bins_of]
        received += _count(heard, len(received))
        busy = radio.sense(stations)[0]
        if measuring:
            busy_ns += busy[counted].sum()
            station_ns += counted.sum() * SENSING_PERIOD_NS
    with np.errstate(invalid="ignore"):
        pdr = (received / offered)[1::2]
    return Measured(pdr, busy_ns / station_ns, received.sum() / offered.sum())


def _count(bins: list[np.ndarray], length: int) -> np.ndarray:
    return np.bincount(np.concatenate([np.empty(0, int), *bins]), minlength=length)[:length]
