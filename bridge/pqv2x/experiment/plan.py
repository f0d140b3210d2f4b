"""An experiment expanded into runs, every one of them checked before any starts."""

import hashlib
import itertools
import json
import os
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from pqv2x import crypto, station, traffic
from pqv2x.capture.pattern import Pattern
from pqv2x.crypto.catalogue import OPERATIONS_OF_KIND
from pqv2x.crypto.lookup import self_test
from pqv2x.device import DeviceProfile, load_profile
from pqv2x.engines import engine, engine_versions
from pqv2x.errors import InputError, unknown_choice
from pqv2x.experiment import schema
from pqv2x.experiment.checks import idle_warnings
from pqv2x.experiment.matrix import Axis, Matrix, at, check_size
from pqv2x.experiment.provenance import InputFile, tracked_packages, versions
from pqv2x.experiment.sources import Experiment
from pqv2x.experiment.spelling import canonical_case
from pqv2x.measure.notices import Notice
from pqv2x.plugins import Plugin, file_module, load_plugin, loaded_plugins
from pqv2x.protocols import PROTOCOLS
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
    scenario_files: tuple[InputFile, ...]
    plugins: tuple[InputFile, ...]
    pattern: str | None = None
    """What `protocol.capture` holds, as JSON, so that no worker or service needs the file."""
    data_files: tuple[InputFile, ...] = ()
    """Those that plugins say they read."""
    warnings: tuple[Notice, ...] = ()
    """Of settings that the user gave, and that do nothing in it."""

    @property
    def input_files(self) -> tuple[InputFile, ...]:
        return self.scenario_files + self.plugins + self.data_files

    @property
    def duration_s(self) -> float:
        return self.settings.duration or 0

    @property
    def map_name(self) -> str:
        hashes = [file.sha256 for file in self.scenario_files]
        scenario = (self.settings.scenario, self.settings.traffic.length)
        return _name("m", scenario, hashes, versions()["source"])


@dataclass(frozen=True)
class Plan:
    experiment: Experiment
    jobs: list[Job]
    swept: list[str]
    """The keys that were given more than one value."""
    profile_files: dict[str, str]
    """The path and SHA-256 of each capture, and of each device profile that is a file."""


def make_plan(experiment: Experiment, plugins: Sequence[Path] = ()) -> Plan:
    with at(experiment.source):
        check_size(experiment.cases)
    plugin_files = tuple(_load_plugin(path) for path in plugins)
    profile_of, read_input = cache(load_profile), cache(InputFile.read)
    is_tracked = cache(partial(_is_tracked, files=plugin_files))
    declared = {
        path for each in loaded_plugins() if is_tracked(each.module) for path in each.data_files
    }
    data_files = tuple(map(read_input, sorted(declared)))
    profile_hash = cache(lambda name: _name("p", profile_of(name).model_dump_json()))
    pattern_of = cache(lambda capture: capture and Pattern.of(capture).json())
    cases = [canonical_case(_default_engine() | case, profile_of) for case in experiment.cases]
    swept = _swept_keys(cases)
    jobs: dict[str, Job] = {}
    chosen: dict[str, tuple[RunSettings, set[str]]] = {}
    for case, given in ((each, one) for each in cases for one in _combinations(each)):
        label = ", ".join(f"{key}={given[key]}" for key in swept if key in given)
        with at(f"{experiment.source}, with {label}" if label else experiment.source):
            settings = _checked(given)
            profile = profile_of(settings.device.profile)
            for plugin in station.plugins_in_use(settings):
                _check_plugin(plugin, is_tracked(plugin.module), settings, profile)
            files = tuple(map(read_input, traffic.input_files(settings)))
            pattern = pattern_of(settings.protocol.capture)
        hashes = [file.sha256 for file in files + plugin_files + data_files] + [pattern] * bool(
            pattern
        )
        code = versions() | engine_versions(settings.engine)
        run = _name("r", settings.model_dump(), profile_hash(settings.device.profile), hashes, code)
        job = Job(
            run,
            label or experiment.name,
            settings,
            profile,
            files,
            plugin_files,
            pattern,
            data_files,
        )
        jobs.setdefault(run, job)
        chosen.setdefault(run, (settings, {key for key in case if not case[key].inherited}))
    for run, warnings in idle_warnings(chosen, swept).items():
        jobs[run] = replace(jobs[run], warnings=warnings)
    named = [(job.settings.device.profile, job.settings.protocol.capture) for job in jobs.values()]
    profiles = sorted({Path(name) for names in named for name in names if name})
    profile_files = {str(path): read_input(path).sha256 for path in profiles if path.is_absolute()}
    return Plan(experiment, list(jobs.values()), swept, profile_files)


def _name(letter: str, *parts: object) -> str:
    """The letter keeps spreadsheets from reading a hash such as 12e345 as a number."""
    return letter + hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:15]


def _default_engine() -> Matrix:
    if not (name := os.environ.get(ENGINE_VARIABLE)):
        return {}
    with at(ENGINE_VARIABLE):
        return {"engine": Axis((schema.checked_value("engine", name),), ENGINE_VARIABLE)}


def _load_plugin(path: Path) -> InputFile:
    with at("--plugin"):
        if not os.path.isfile(path):  # noqa: PTH113 (never raises, whatever the name)
            raise unknown_choice("file", str(path), map(str, path.parent.glob("*.py")))
        file = InputFile.read(path.parent.resolve() / path.name)
        load_plugin(file.path)
    return file


def _is_tracked(module: str, files: Sequence[InputFile]) -> bool:
    """Code registered in any other way would be unknown to workers, and missing from run ids."""
    if module.partition(".")[0] in tracked_packages():
        return True
    if not module.startswith(file_module("")):  # one plugin may have imported another
        origin = getattr(sys.modules.get(module), "__file__", None)
        module = file_module(InputFile.read(Path(origin)).sha256) if origin else module
    return module in {file_module(file.sha256) for file in files}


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
        given = dict(zip(keys, values, strict=True))
        name = given.get("protocol.name")
        if name and (scheme := PROTOCOLS.find(str(name)).code.default_scheme):
            given.setdefault("security.scheme", scheme)
        yield given


def _checked(given: Mapping[str, Cell]) -> RunSettings:
    settings = schema.validated(schema.nested(given))
    engine_versions(settings.engine)  # also finds Veins' folder, which holds `erlangen`
    settings = traffic.resolve(settings)
    # Validate again, so that a default of 10 and a given 10.0 get the same run id.
    settings = schema.validated(settings.model_dump(warnings=False))
    settings = station.with_plugin_settings(settings)
    station.check(settings)
    engine(settings.engine).check(settings)
    return settings
