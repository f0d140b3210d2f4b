"""The part of a scenario's time that a run covers, where the user has not said."""

import math

from pqv2x.settings import RunSettings
from pqv2x.settings.run import resolved
from pqv2x.settings.section import MAX_DURATION_S
from pqv2x.settings.traffic import LATEST_BEGIN_S
from pqv2x.traffic.built_in import GENERATED, TIMES, URBAN_LEVEL_S, config_path
from pqv2x.traffic.config import SumoConfig, read_config
from pqv2x.traffic.demand import stated_departure_s
from pqv2x.traffic.rehearsal import first_departure_s, levelling_off

ACCIDENT_DURATION_S = 20
SHORTEST_MEASURED_S = 20

_LONGEST_OWN_DURATION_S = 300
_EXCERPT_S = 120.0
# Heavy traffic gives as many messages to judge in a shorter time, and costs more to simulate.
_ENOUGH_VEHICLE_S = 10_000


def excerpt_s(
    settings: RunSettings, name: str, config: SumoConfig, interval_s: float, is_periodic: bool
) -> tuple[float, float]:
    """`traffic.begin` and `duration`.

    Periodic messages are judged once the traffic has levelled off, as nearly empty roads carry any
    scheme. An accident keeps the scenario's start, since its time and vehicle count from there.
    """
    begin_s, end_s = settings.traffic.begin, _end_s(name, config)
    if name in TIMES:
        duration_s = settings.duration or float(TIMES[name].duration_s)
        begin_s = config.begin_s if begin_s is None else begin_s
    else:
        duration_s = settings.duration or _duration_s(settings, config)
        if begin_s is None:
            begin_s = _first_traffic_s(settings, config, duration_s, interval_s)
    if is_periodic and settings.traffic.begin is None and not settings.accident:
        begin_s, duration_s = _levelled_s(settings, name, config, begin_s, duration_s)
    is_users_begin = name in TIMES and settings.traffic.begin is not None
    if settings.duration is None and begin_s < end_s and not is_users_begin:
        duration_s = min(duration_s, round(end_s - begin_s, 3))
    return begin_s, duration_s


def longest_duration_s(settings: RunSettings) -> float:
    """How long a resolved run could last before its scenario ends."""
    end_s = _end_s(settings.scenario, read_config(config_path(settings.scenario)))
    return float(min(round(end_s - resolved(settings.traffic.begin), 3), MAX_DURATION_S))


def _end_s(name: str, config: SumoConfig) -> float:
    if name in GENERATED:
        return math.inf if name == "highway" else float(TIMES[name].duration_s)
    return math.inf if config.end_s is None else config.end_s


def _levelled_s(
    settings: RunSettings, name: str, config: SumoConfig, start_s: float, duration_s: float
) -> tuple[float, float]:
    """The excerpt moved from `start_s`, where traffic starts, to where it has levelled off."""
    shortest_s = settings.duration or (settings.verdict.warmup or 0) + SHORTEST_MEASURED_S
    latest_s = _end_s(name, config) - shortest_s
    # The highway starts full, `rural` has three cars, and a saved state is its author's choice.
    if name in ("highway", "rural") or "load-state" in config.options or latest_s <= start_s:
        return start_s, duration_s
    level_s, enough_s = URBAN_LEVEL_S, duration_s
    if name != "urban":
        level_s, until_s, vehicles = levelling_off(tuple(config.files()), settings.traffic.radios)
        enough_s = min(round(_ENOUGH_VEHICLE_S / max(vehicles, 1)), round(until_s - level_s, 3))
    if settings.duration is None:
        duration_s = float(min(duration_s, max(enough_s, shortest_s)))
    elif start_s + settings.duration >= level_s:
        return start_s, duration_s  # a run this long takes in the filling of the roads on purpose
    return max(start_s, _on_a_step(config, min(level_s, latest_s))), duration_s


def _on_a_step(config: SumoConfig, time_s: float) -> float:
    """SUMO's last step up to that time."""
    steps = math.floor(round(max(time_s - config.begin_s, 0) / config.step_s, 6))
    return round(config.begin_s + steps * config.step_s, 3)


def _duration_s(settings: RunSettings, config: SumoConfig) -> float:
    """To the file's end if that is near, or else an excerpt that takes in the user's accidents."""
    left_s = math.inf
    if config.end_s is not None:
        begin_s = config.begin_s if settings.traffic.begin is None else settings.traffic.begin
        left_s = round(config.end_s - begin_s, 3)
    if 0 < left_s <= _LONGEST_OWN_DURATION_S:
        return left_s
    ends_s = [
        (each.time or 0) + (each.duration or ACCIDENT_DURATION_S)
        for each in settings.accident or ()
    ]
    return float(min(max([_EXCERPT_S, *ends_s]), MAX_DURATION_S))


def _first_traffic_s(
    settings: RunSettings, config: SumoConfig, duration_s: float, interval_s: float
) -> float:
    """The file's begin, or the first departure if the roads are long empty before it."""
    end_s = math.inf if config.end_s is None else config.end_s
    if config.begin_s + duration_s >= end_s or "load-state" in config.options:
        return config.begin_s
    first_s = first_departure_s(tuple(config.files()), settings.traffic.radios)
    tolerated_s = min(max(duration_s, _EXCERPT_S) / 2, duration_s)
    if first_s is None or first_s - config.begin_s < tolerated_s:
        return config.begin_s
    # A random flow starts a little after its `begin`, which is the rounder time.
    stated_s = stated_departure_s(config)
    if stated_s is not None and 0 <= first_s - stated_s < duration_s / 2:
        first_s = stated_s
    return _on_a_step(config, min(first_s, end_s - 2 * interval_s, LATEST_BEGIN_S))
