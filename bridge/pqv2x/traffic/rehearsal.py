"""Runs a scenario's traffic ahead of any run, to find when it starts and when it levels off.

One seed and scale serve every run of a sweep, so that all cover the same time.
"""

import contextlib
import math
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from msgspec.structs import replace

from pqv2x.errors import RunError
from pqv2x.settings import RunSettings
from pqv2x.settings.traffic import LATEST_BEGIN_S, TrafficSettings
from pqv2x.traffic.config import SumoConfig, read_config
from pqv2x.traffic.demand import stated_departure_s
from pqv2x.traffic.scenario import Scenario, launchable
from pqv2x.traffic.session import LONGEST_SLICE_STEPS, Session, in_slices, open_session
from pqv2x.traffic.sumo_xml import cached_until_changed

_QUICK_TO_LOAD_BYTES = 2**23  # larger inputs load in another process, as libsumo delays Ctrl-C
_CENSUS_PERIOD_S = 5
_SMOOTHED_CENSUSES = 12  # a minute, which evens out traffic lights
_NEAR_PEAK = 0.02
_LEAST_WATCHED_CENSUSES = 24
_LONGEST_FILLING_S = 3600  # a day's demand can rise for hours, and its user must choose the hour


class Level(NamedTuple):
    time_s: float
    until_s: float
    """When it ebbs again. Infinite if it was not seen to."""
    vehicles: float


@cached_until_changed
def first_departure_s(files: tuple[Path, ...], radios: str) -> float | None:
    """When SUMO first puts a radio on the road."""
    config = read_config(files[0])
    try:
        with _rehearsal(config, radios) as (session, scenario):
            return _await_departure(session, scenario, config.end_s, radios == "everyone")
    except RunError:
        return stated_departure_s(config)  # the run will meet the same fault, and name it


@cached_until_changed
def levelling_off(files: tuple[Path, ...], radios: str) -> Level:
    """When the number on the road first comes near its peak, and that peak.

    The traffic is watched until it has stayed there for half as long as it took to get there.
    """
    config = read_config(files[0])
    times_s: list[float] = []
    counts: list[int] = []
    smoothed: list[float] = []
    peak, enough, reached = 0.0, 0.0, 0
    # The run will meet the same fault, and name it.
    with contextlib.suppress(RunError), _rehearsal(config, radios) as (session, scenario):
        for time_s, count in _censuses(session, scenario, config.end_s, radios == "everyone"):
            times_s.append(time_s)
            counts.append(count)
            smoothed.append(fmean(counts[-_SMOOTHED_CENSUSES:]))
            peak = max(peak, smoothed[-1])
            # Random arrivals alone move a count by about its square root.
            enough = peak - max(_NEAR_PEAK * peak, math.sqrt(peak) / 2)
            both = zip(counts, smoothed, strict=True)
            reached = next((n for n, pair in enumerate(both) if min(pair) >= enough), reached)
            has_stayed = len(counts) - reached > max(reached / 2, _LEAST_WATCHED_CENSUSES)
            if has_stayed or time_s - times_s[0] >= _LONGEST_FILLING_S:
                break
    until_s = math.inf
    if counts and counts[-1] < enough / 2:
        until_s = max(at_s for at_s, count in zip(times_s, counts, strict=True) if count >= enough)
    return Level(times_s[reached] if reached else config.begin_s, until_s, peak)


@contextlib.contextmanager
def _rehearsal(config: SumoConfig, radios: str) -> Iterator[tuple[Session, Scenario]]:
    traffic = TrafficSettings.model_validate({"begin": config.begin_s, "radios": radios})
    loaded_bytes = sum(file.stat().st_size for file in (config.net, *config.additionals))
    # The run itself checks the files against their schemas, which are slow to load.
    unchecked = dict.fromkeys(("xml-validation", "xml-validation.routes"), "never")
    config = replace(config, options={**config.options, **unchecked})
    settings = RunSettings(scenario=str(config.path), traffic=traffic)
    with tempfile.TemporaryDirectory(prefix="pqv2x-rehearsal-") as folder:
        scenario = launchable(settings, config, Path(folder))
        keep = ["--keep-after-arrival", str(math.ceil(LONGEST_SLICE_STEPS * config.step_s))]
        scenario = replace(scenario, sumo_command=scenario.sumo_command + keep)
        with open_session(scenario, loaded_bytes < _QUICK_TO_LOAD_BYTES) as session:
            yield session, scenario


def _censuses(
    session: Session, scenario: Scenario, end_s: float | None, with_pedestrians: bool
) -> Iterator[tuple[float, int]]:
    """Times, and how many were on the road: from the first traffic until the last has left."""
    period_s = scenario.step_s * math.ceil(round(_CENSUS_PERIOD_S / scenario.step_s, 6))
    has_started = False
    for number in range(1, int(((end_s or LATEST_BEGIN_S) - scenario.start_s) / period_s) + 1):
        time_s = round(scenario.start_s + number * period_s, 3)
        with session.guarded() as sumo:
            sumo.simulation.step(time_s)
            count, is_last = _census(sumo, with_pedestrians)
        if has_started := has_started or count > 0:
            yield time_s, count
        if is_last and (number == 1 or not count):  # if all start together, nothing can build up
            return


def _census(sumo: Any, with_pedestrians: bool) -> tuple[int, bool]:
    """How many are on the road, and whether none is still to enter."""
    vehicles, persons = sumo.vehicle.getIDCount(), sumo.person.getIDCount()
    count = vehicles + persons if with_pedestrians else vehicles
    return count, sumo.simulation.getMinExpectedNumber() <= vehicles + persons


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
