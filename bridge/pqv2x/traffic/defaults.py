"""Give each setting that was left open the value that suits the scenario."""

import math
import os
import sys
from pathlib import Path
from typing import TypeVar

from pqv2x.errors import InputError, unknown_choice
from pqv2x.protocols import PROTOCOLS
from pqv2x.settings import Accident, Rsu, RunSettings
from pqv2x.settings.run import resolved
from pqv2x.settings.section import Section
from pqv2x.settings.traffic import MAX_VEHICLES, TrafficSettings
from pqv2x.traffic import built_in, highway
from pqv2x.traffic.built_in import ARRIVALS, BUILT_IN, GENERATED, TIMES, Times, config_path
from pqv2x.traffic.config import SumoConfig, read_config
from pqv2x.traffic.demand import busiest_place
from pqv2x.traffic.excerpt import ACCIDENT_DURATION_S, excerpt_s
from pqv2x.traffic.network import read_bounds, read_projection
from pqv2x.units import NS_PER_MS, to_ns

_Section = TypeVar("_Section", bound=Section)
_FINE_UPDATE_S = 0.1
_ATTACKER_OFFSET_M = 5  # off the lane, and never on top of an RSU
_RURAL_MIDDLE_M = (400.0, 30.0)
_VEINS_RSU_M = 2000  # both coordinates, in Veins' example
_VEINS_MARGIN_M = 25


def resolve(settings: RunSettings) -> RunSettings:
    """The settings with no gaps left. Resolving them again changes nothing."""
    name = _scenario_name(settings.scenario)
    config = read_config(config_path(name))
    usual = TIMES.get(name)
    has_real_positions = settings.security.encoding != "compact"
    own_interval_s = round(config.step_s * math.ceil(round(_FINE_UPDATE_S / config.step_s, 6)), 3)
    if usual and not has_real_positions:  # a real station learns its position ten times a second
        own_interval_s = usual.update_interval_s
    interval_s = float(settings.traffic.update_interval or own_interval_s)
    protocol = PROTOCOLS.find(settings.protocol.name).code
    is_awareness = protocol.family == "awareness"
    begin_s, duration_s = excerpt_s(settings, name, config, interval_s, is_awareness)
    usual = usual or Times(duration_s, own_interval_s, duration_s / 2, ACCIDENT_DURATION_S)
    _check_times(config, begin_s, interval_s, duration_s)

    extrapolate = is_awareness and interval_s > _FINE_UPDATE_S
    traffic = _with_size(name, settings.traffic, begin_s + duration_s)
    traffic = _filled(traffic, begin=begin_s, update_interval=interval_s, extrapolate=extrapolate)
    if has_real_positions:
        projection, x_m, y_m = read_projection(config.net)
        traffic = _filled(traffic, projection=projection, offset_x=x_m, offset_y=y_m)

    def middle() -> Rsu:
        x_m, y_m = _middle_m(name, traffic) or busiest_place(config, begin_s, begin_s + duration_s)
        return Rsu(x=x_m, y=y_m)

    rsus = settings.rsu
    if rsus is None and name == "erlangen":
        rsus = (_veins_rsu(config),)
    elif rsus is None:
        is_usual = name == "urban" or (name != "rural" and not is_awareness)
        rsus = (middle(),) if is_usual or protocol.needs_rsu else ()
    accidents = settings.accident
    if accidents is None:
        accidents = () if is_awareness else (Accident(),)
    attack = settings.attack
    if attack.kind != "none" and (attack.x is None or attack.y is None):
        place = middle()
        attack = _filled(attack, x=place.x + _ATTACKER_OFFSET_M, y=place.y)
    return settings.model_copy(
        update={
            "scenario": name,
            "duration": duration_s,
            "traffic": traffic,
            "rsu": rsus,
            "accident": tuple(_timed(accident, usual, duration_s) for accident in accidents),
            "attack": attack,
        }
    )


def _filled(section: _Section, **usual: object) -> _Section:
    """The section with these values for the keys that it leaves open."""
    gaps = {key: value for key, value in usual.items() if getattr(section, key) is None}
    return section.model_copy(update=gaps)


def _scenario_name(given: str) -> str:
    """A built-in name, or an absolute path."""
    if (name := given.strip().casefold()) in BUILT_IN:
        return name
    path = Path(os.path.expanduser(given))  # noqa: PTH111 (pathlib raises on an unknown ~user)
    if not os.path.isfile(path):  # noqa: PTH113 (never raises, whatever the name)
        unknown = unknown_choice("scenario", given, BUILT_IN)
        raise InputError(f"{unknown} The file {given} does not exist.")
    try:
        return str(path.parent.resolve() / path.name).encode().decode()
    except UnicodeEncodeError as error:
        raise InputError(
            f"The path {error.object!r} is not {sys.getfilesystemencoding().upper()}, this "
            "locale's encoding, so results cannot record it. Rename it, or change the locale."
        ) from None


def _check_times(config: SumoConfig, begin_s: float, interval_s: float, duration_s: float) -> None:
    step_ns = to_ns(config.step_s)
    step = f"SUMO's step, which is {config.step_s:g} s in {config.path.name}"
    if to_ns(interval_s) < NS_PER_MS or to_ns(interval_s) % step_ns:
        raise InputError(f"traffic.update_interval is {interval_s:g} s: not a multiple of {step}.")
    if begin_s < config.begin_s:
        raise InputError(
            f"traffic.begin is {begin_s:g} s, before {config.path.name} begins "
            f"at {config.begin_s:g} s."
        )
    if to_ns(round(begin_s - config.begin_s, 6)) % step_ns:
        raise InputError(f"traffic.begin is {begin_s:g} s, which does not fall on {step}.")
    if duration_s <= interval_s:
        raise InputError(
            f"duration is {duration_s:g} s, and vehicles first appear after one "
            f"traffic.update_interval, which is {interval_s:g} s."
        )


def _with_size(name: str, traffic: TrafficSettings, until_s: float) -> TrafficSettings:
    for key in ("length", "state"):
        if name != "highway" and getattr(traffic, key) is not None:
            raise InputError(f"traffic.{key} applies to 'highway' only, not to {name}.")
    if name not in GENERATED:
        if traffic.vehicles is not None:
            raise InputError(
                f"traffic.vehicles applies to {', '.join(GENERATED)}. "
                f"The vehicles of {name} come from its route files."
            )
        return traffic
    if name == "highway":
        traffic = _filled(traffic, length=highway.USUAL_LENGTH_M)
        traffic = _filled(traffic, vehicles=_highway_vehicles(traffic))
    else:
        traffic = _filled(traffic, vehicles=ARRIVALS[name].usual_vehicles(until_s))
    vehicles = built_in.scaled_vehicles(traffic)
    try:
        if not 1 <= vehicles <= MAX_VEHICLES:
            raise InputError(f"traffic.vehicles is {vehicles}, not from 1 to {MAX_VEHICLES:,}.")
        if traffic.length:
            highway.check_fit(vehicles, traffic.length)
        else:
            ARRIVALS[name].headway_s(vehicles, until_s)  # raises if they cannot all enter
    except InputError as error:
        if traffic.scale == 1:
            raise
        raise InputError(f"After traffic.scale of {traffic.scale:g}, {error}") from None
    return traffic


def _highway_vehicles(traffic: TrafficSettings) -> int:
    if traffic.state is None:
        return highway.USUAL_VEHICLES
    vehicles = highway.vehicles_in(traffic.state, resolved(traffic.length))
    if traffic.vehicles not in (None, vehicles):
        raise InputError(
            f"traffic.state={traffic.state} puts {vehicles} vehicles on {traffic.length:g} m, and "
            f"traffic.vehicles is {traffic.vehicles}. Give only one of them."
        )
    return vehicles


def _middle_m(name: str, traffic: TrafficSettings) -> tuple[float, float] | None:
    if traffic.length is not None:
        return traffic.length / 2, 0.0  # the central reservation
    return {"rural": _RURAL_MIDDLE_M, "urban": built_in.URBAN_RSU_M}.get(name)


def _veins_rsu(config: SumoConfig) -> Rsu:
    if (bounds := read_bounds(config.net)) is None:
        raise InputError(f"{config.net} is not a SUMO network: it has no boundary.")
    # Veins' y axis points down, from a margin above the network's top left corner.
    inset_m = _VEINS_RSU_M - _VEINS_MARGIN_M
    return Rsu(x=round(bounds.x_min_m + inset_m, 2), y=round(bounds.y_max_m - inset_m, 2))


def _timed(accident: Accident, usual: Times, duration_s: float) -> Accident:
    time_s = usual.accident_time_s
    if time_s + usual.update_interval_s >= duration_s:  # scale it to a shortened run
        time_s = round(time_s * duration_s / usual.duration_s, 3)
    return _filled(accident, time=float(time_s), duration=float(usual.accident_duration_s))
