"""Which part of a user's scenario a run covers, where the settings leave that open."""

import dataclasses
import math
import tempfile
from pathlib import Path

from pqv2x.errors import RunError
from pqv2x.settings import RunSettings
from pqv2x.settings.section import MAX_DURATION_S
from pqv2x.settings.traffic import LATEST_BEGIN_S, TrafficSettings
from pqv2x.traffic.config import SumoConfig, read_config
from pqv2x.traffic.demand import stated_departure_s
from pqv2x.traffic.scenario import Scenario, launchable
from pqv2x.traffic.session import LONGEST_SLICE_STEPS, Session, in_slices, open_session
from pqv2x.traffic.sumo_xml import cached_until_changed

LONGEST_OWN_DURATION_S = 300
EXCERPT_S = 120.0
ACCIDENT_DURATION_S = 20

_QUICK_TO_LOAD_BYTES = 2**23  # larger inputs load in another process, as libsumo delays Ctrl-C


def own_window(settings: RunSettings, config: SumoConfig, interval_s: float) -> tuple[float, float]:
    """The values of `traffic.begin` and `duration`."""
    begin_s = settings.traffic.begin
    duration_s = settings.duration or _duration_s(settings, config)
    if begin_s is None:
        begin_s = _begin_s(settings, config, duration_s, interval_s)
    if settings.duration is None and config.end_s is not None and begin_s < config.end_s:
        duration_s = min(duration_s, round(config.end_s - begin_s, 3))
    return begin_s, duration_s


def _duration_s(settings: RunSettings, config: SumoConfig) -> float:
    """To the file's end if that is near, or else an excerpt that takes in the user's accidents."""
    left_s = math.inf
    if config.end_s is not None:
        begin_s = config.begin_s if settings.traffic.begin is None else settings.traffic.begin
        left_s = round(config.end_s - begin_s, 3)
    if 0 < left_s <= LONGEST_OWN_DURATION_S:
        return left_s
    ends_s = [
        (each.time or 0) + (each.duration or ACCIDENT_DURATION_S)
        for each in settings.accident or ()
    ]
    return float(min(max([EXCERPT_S, *ends_s]), MAX_DURATION_S))


def _begin_s(
    settings: RunSettings, config: SumoConfig, duration_s: float, interval_s: float
) -> float:
    """The file's begin, or the first departure if the roads are long empty before it."""
    end_s = math.inf if config.end_s is None else config.end_s
    if config.begin_s + duration_s >= end_s or "load-state" in config.options:
        return config.begin_s
    first_s = _first_departure_s(tuple(config.files()), settings.traffic.radios)
    if first_s is None or first_s - config.begin_s < min(
        max(duration_s, EXCERPT_S) / 2, duration_s
    ):
        return config.begin_s
    # A random flow starts a little after its `begin`, which is the rounder time.
    stated_s = stated_departure_s(config)
    if stated_s is not None and 0 <= first_s - stated_s < duration_s / 2:
        first_s = stated_s
    empty_s = max(min(first_s, end_s - 2 * interval_s, LATEST_BEGIN_S) - config.begin_s, 0)
    return round(config.begin_s + math.floor(round(empty_s / config.step_s, 6)) * config.step_s, 3)


@cached_until_changed
def _first_departure_s(files: tuple[Path, ...], radios: str) -> float | None:
    """When SUMO first puts a radio on the road. One seed and scale serve every run of a sweep."""
    config = read_config(files[0])
    traffic = TrafficSettings.model_validate({"begin": config.begin_s, "radios": radios})
    loaded_bytes = sum(file.stat().st_size for file in (config.net, *config.additionals))
    # The run itself checks the files against their schemas, which are slow to load.
    unchecked = dict.fromkeys(("xml-validation", "xml-validation.routes"), "never")
    config = dataclasses.replace(config, options={**config.options, **unchecked})
    with tempfile.TemporaryDirectory(prefix="pqv2x-departure-") as folder:
        scenario = launchable(
            RunSettings(scenario=str(config.path), traffic=traffic), config, Path(folder)
        )
        keep = ["--keep-after-arrival", str(math.ceil(LONGEST_SLICE_STEPS * config.step_s))]
        scenario = dataclasses.replace(scenario, sumo_command=scenario.sumo_command + keep)
        try:
            with open_session(scenario, loaded_bytes < _QUICK_TO_LOAD_BYTES) as session:
                return _await_departure(session, scenario, config.end_s, radios == "everyone")
        except RunError:
            return stated_departure_s(config)  # the run will meet the same fault, and name it


def _await_departure(
    session: Session, scenario: Scenario, end_s: float | None, with_pedestrians: bool
) -> float | None:
    most_steps = 1 if with_pedestrians else LONGEST_SLICE_STEPS  # persons have no departure time
    for now_s in in_slices(session, scenario, end_s or LATEST_BEGIN_S, most_steps):
        with session.guarded() as sumo:
            times_s: list[float] = [
                sumo.vehicle.getDeparture(vehicle)
                for vehicle in sumo.simulation.getDepartedIDList()
                if sumo.vehicle.getVehicleClass(vehicle) not in scenario.silent_classes
            ]
            if with_pedestrians and sumo.simulation.getDepartedPersonNumber():
                times_s.append(now_s - scenario.step_s)
            if times_s or (end_s is None and not sumo.simulation.getMinExpectedNumber()):
                return min(times_s, default=None)
    return None
