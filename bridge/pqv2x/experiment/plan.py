"""An experiment expanded into runs, every one of them checked before any starts."""

import hashlib
import itertools
import json
import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from pqv2x import crypto, station, traffic
from pqv2x.capture.pattern import Pattern
from pqv2x.crypto.catalogue import OPERATIONS_OF_KIND
from pqv2x.crypto.lookup import self_test
from pqv2x.device import DeviceProfile, load_profile
from pqv2x.engines import engine, engine_versions
from pqv2x.errors import InputError
from pqv2x.experiment import schema
from pqv2x.experiment.checks import idle_warnings
from pqv2x.experiment.deployments import with_stack_of_radio
from pqv2x.experiment.matrix import Axis, Matrix, at, check_size
from pqv2x.experiment.nearest import with_nearest_models
from pqv2x.experiment.provenance import InputFile, LoadedPlugins, load_plugins, versions
from pqv2x.experiment.sources import CASE_NAME, Experiment
from pqv2x.experiment.spelling import canonical_case
from pqv2x.experiment.window import lengthenings_s, with_window
from pqv2x.measure.notices import Notice
from pqv2x.measure.stretch import added_road_m
from pqv2x.plugins import Plugin
from pqv2x.protocols import PROTOCOLS
from pqv2x.results.paths import portable_names
from pqv2x.results.record import dotted
from pqv2x.settings import RunSettings
from pqv2x.tables import Cell

ENGINE_VARIABLE = "PQV2X_ENGINE"


@dataclass(frozen=True)
class Job:
    """One run, with all that another process needs to perform it."""

    run: str
    """A hash of its settings, inputs and code: equal ids have equal results."""
    label: str
    settings: RunSettings
    profile: DeviceProfile
    file_names: Mapping[str, str]
    """What results call each setting that is a path, by its key."""
    scenario_files: tuple[InputFile, ...]
    plugins: LoadedPlugins
    pattern: str | None
    """What `protocol.capture` holds, as JSON, so that no worker or service needs the file."""
    warnings: tuple[Notice, ...] = ()
    """One for each setting that the user gave and that does nothing in this run, and for each
    default that the engine cannot model."""
    lengthenings_s: tuple[float, ...] = ()
    """What is added to its warm-up, in turn, until it is steady. It keeps its id all the same."""
    class_profiles: Mapping[str, DeviceProfile] = field(default_factory=dict)
    """Those of the fleet's classes that are not `profile`, by name or path."""
    case_name: str | None = None
    """What the user calls its case. That changes no result, and so is no part of its id."""

    @property
    def portable_settings(self) -> RunSettings:
        """With the capture and the classes' profiles as JSON, in place of their names."""
        settings = self.settings
        texts = {name: profile.model_dump_json() for name, profile in self.class_profiles.items()}
        fleet = tuple(
            each.model_copy(update={"device": texts.get(str(each.device), each.device)})
            for each in settings.fleet
        )
        protocol = settings.protocol.model_copy(update={"capture": self.pattern})
        return settings.model_copy(update={"fleet": fleet, "protocol": protocol})

    @property
    def input_files(self) -> tuple[InputFile, ...]:
        return self.scenario_files + self.plugins.all_files

    @property
    def stored_settings(self) -> dict[str, Cell]:
        return {**dotted(self.settings), **self.file_names}

    @property
    def duration_s(self) -> float:
        return self.settings.duration or 0

    @property
    def map_name(self) -> str:
        hashes = [file.sha256 for file in self.scenario_files]
        name = self.file_names.get("scenario", self.settings.scenario)
        road = (self.settings.traffic.length, added_road_m(self.settings.traffic))
        return hashed_id("m", name, road, hashes, versions()["source"])


@dataclass(frozen=True)
class Plan:
    experiment: Experiment
    jobs: list[Job]
    swept: list[str]
    """The keys that were given more than one value."""
    files: list[InputFile]
    """The inputs that no worker needs: the experiment file, device profiles and captures."""


def make_plan(experiment: Experiment, plugin_paths: Sequence[Path] = ()) -> Plan:
    with at(experiment.source):
        check_size(experiment.cases)
    with at("--plugin"):
        plugins = load_plugins(plugin_paths)
    profile_of, read_input = cache(load_profile), cache(InputFile.read)
    is_tracked = cache(plugins.covers)
    profile_hash = cache(lambda name: hashed_id("p", profile_of(name).model_dump_json()))
    pattern_of = cache(lambda capture: capture and Pattern.of(capture).json())
    cases = [canonical_case(_default_engine() | case, profile_of) for case in experiment.cases]
    case_names = [str(c.pop(CASE_NAME).values[0]) if CASE_NAME in c else None for c in cases]
    swept = _swept_keys(cases)
    values = (value for case in cases for axis in case.values() for value in axis.values)
    names = portable_names(values) | dict(experiment.file_names)
    jobs: dict[str, Job] = {}
    chosen: dict[str, tuple[RunSettings, set[str]]] = {}
    named = zip(cases, case_names, strict=True)
    for case, case_name, given in ((c, n, one) for c, n in named for one in _combinations(c)):
        file_names = {key: names[value] for key, value in given.items() if value in names}
        label = ", ".join(f"{key}={(given | file_names)[key]}" for key in swept if key in given)
        users_keys = {key for key in case if not case[key].inherited}
        with at(f"{experiment.source}, with {label}" if label else experiment.source):
            settings, nearest = _checked(given, users_keys)
            profiles = {str(each.device): profile_of(str(each.device)) for each in settings.classes}
            for plugin in station.plugins_in_use(settings):
                for profile in profiles.values():
                    _check_plugin(plugin, is_tracked(plugin.module), settings, profile)
            files = tuple(map(read_input, traffic.input_files(settings)))
            pattern = pattern_of(settings.protocol.capture)
        if settings.fleet:  # a class may take its device from `device.profile`, or give it to that
            file_names = {key: names[v] for key, v in dotted(settings).items() if v in names}
        label, profile_hashes = label or experiment.name, list(map(profile_hash, profiles))
        profile = profiles.pop(settings.device.profile)
        job = Job("", label, settings, profile, file_names, files, plugins, pattern, nearest)
        job = replace(job, class_profiles=profiles, case_name=case_name)
        if not experiment.paper:  # whose windows are part of what is repeated
            job = replace(job, lengthenings_s=lengthenings_s(settings, users_keys))
        run = _run_id(job, profile_hashes)
        jobs.setdefault(run, replace(job, run=run))
        chosen.setdefault(run, (settings, users_keys))
    for run, warnings in idle_warnings(chosen, swept).items():
        jobs[run] = replace(jobs[run], warnings=jobs[run].warnings + warnings)
    in_use = {each.device for job in jobs.values() for each in job.settings.classes}
    in_use |= {job.settings.protocol.capture for job in jobs.values()}
    paths = sorted({Path(name) for name in in_use if name})
    others = [read_input(path) for path in paths if path.is_absolute()]
    others += [experiment.file] if experiment.file else []
    return Plan(replace(experiment, file_names=names), list(jobs.values()), swept, others)


def _run_id(job: Job, profile_hashes: Sequence[str]) -> str:
    """Files count by name and content, and not by place, so that a moved study resumes."""
    hashed_files: Any = {"scenario": True, "device": {"profile"}, "protocol": {"capture"}}
    rest = job.settings.model_dump(exclude=hashed_files | {"fleet": True})
    hashes = [*profile_hashes, job.pattern, *(file.sha256 for file in job.input_files)]
    code = versions() | engine_versions(job.settings.engine)
    return hashed_id("r", job.stored_settings, rest, job.lengthenings_s, hashes, code)


def hashed_id(letter: str, *parts: object) -> str:
    """The letter keeps spreadsheets from reading a hash such as 12e345 as a number."""
    return letter + hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:15]


def _default_engine() -> Matrix:
    if not (name := os.environ.get(ENGINE_VARIABLE)):
        return {}
    with at(ENGINE_VARIABLE):
        return {"engine": Axis((schema.checked_value("engine", name),), ENGINE_VARIABLE)}


def _check_plugin(
    plugin: Plugin[Any], is_tracked: bool, settings: RunSettings, profile: DeviceProfile
) -> None:
    if not is_tracked:
        raise InputError(
            f"{plugin.name!r} is not defined in one of this experiment's plugins. Put it in a file "
            "of its own, and give that file as a plugin."
        )
    if isinstance(plugin.code, crypto.Algorithm) and not plugin.module.startswith("pqv2x."):
        find = crypto.signature if plugin.code.kind == "signature" else crypto.kem
        self_test(find(plugin.name, values=settings.plugin))
        for operation in OPERATIONS_OF_KIND[plugin.code.kind]:
            # Few protocols charge for a signature's keys, and tables often omit that time.
            if (plugin.code.kind, operation) != ("signature", "keygen"):
                profile.cost(plugin.name, operation)


def _swept_keys(cases: Sequence[Matrix]) -> list[str]:
    values: dict[str, set[Cell]] = defaultdict(set)
    for case in cases:
        for key, axis in case.items():
            values[key].update(axis.values)
    order = {key: number for number, key in enumerate(schema.FIELDS)}
    varying = [
        key
        for key in values
        if len(values[key]) > 1 or not all(key in case for case in cases)
        if key not in schema.REPEATED
    ]
    return sorted(varying, key=lambda key: order.get(schema.split_number(key)[0], len(order)))


def _combinations(case: Matrix) -> Iterator[dict[str, Cell]]:
    keys = sorted(case, key=lambda key: key == "seed")
    for values in itertools.product(*(case[key].values for key in keys)):
        given = with_stack_of_radio(case, dict(zip(keys, values, strict=True)))
        name = given.get("protocol.name")
        if name and (scheme := PROTOCOLS.find(str(name)).code.default_scheme):
            given.setdefault("security.scheme", scheme)
        yield given


def _check_fleet(
    given: Mapping[str, Cell], users_keys: Collection[str], settings: RunSettings
) -> None:
    """A sweep over a key that no class follows would pass for one in which nothing mattered."""
    followed = {"security.scheme": "scheme", "device.profile": "device"}
    for key, name in followed.items() if settings.fleet else ():
        if key in users_keys and all(getattr(each, name) != given[key] for each in settings.fleet):
            raise InputError(
                f"No vehicle would use {key}, as each class of the fleet has its own `{name}`. "
                f"Set fleet.{name} for the first class, fleet.1.{name} for the second, and so on."
            )


def _checked(
    given: Mapping[str, Cell], users_keys: Collection[str]
) -> tuple[RunSettings, tuple[Notice, ...]]:
    settings = schema.validated(schema.nested(given))
    _check_fleet(given, users_keys, settings)
    engine_versions(settings.engine)  # also finds Veins' folder, which holds `erlangen`
    settings = with_window(settings, users_keys)
    # Validate again, so that a default of 10 and a given 10.0 get the same run id.
    settings = schema.validated(settings.model_dump(warnings=False))
    settings, nearest = with_nearest_models(settings, users_keys)
    settings = station.with_plugin_settings(settings)
    station.check(settings)
    engine(settings.engine).check(settings)
    return settings, nearest
