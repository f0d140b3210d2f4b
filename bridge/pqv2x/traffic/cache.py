"""The traffic cache: what several runs have in common, SUMO simulates only once.

A state that SUMO saves would not do: even with its random generators, it is not continued
exactly. The cache holds each update with the commands that came before it. A run that commands
anything else starts SUMO after all, so no result depends on the cache.
"""

import contextlib
import fcntl
import hashlib
import pickle
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import BinaryIO

from msgspec.structs import replace

from pqv2x.seam import Command, Drive, Event
from pqv2x.settings import RunSettings
from pqv2x.traffic.built_in import config_path
from pqv2x.traffic.config import read_config
from pqv2x.traffic.scenario import LOG_NAME, Scenario
from pqv2x.traffic.updates import Traffic, live_traffic

_UPDATES, _OUTPUTS = "updates.pickle", "outputs"

_Start = Callable[[], AbstractContextManager[Traffic]]


def cache_key(settings: RunSettings) -> str | None:
    """Equal for runs whose traffic starts alike. None if OMNeT++ steps SUMO itself.

    The scenario counts by its name, so this says nothing of its files' content or of our code.
    """
    if settings.abilities.in_omnetpp:
        return None
    decisive = settings.model_dump_json(
        include={"scenario", "seed", "duration", "traffic", "accident"}
    )
    return hashlib.sha256(f"{decisive} {len(settings.fixed_stations)}".encode()).hexdigest()[:16]


def has_run_up(settings: RunSettings) -> bool:
    return settings.traffic.begin != read_config(config_path(settings.scenario)).begin_s


class CacheWriter:
    """Live traffic whose updates are also written to the cache."""

    def __init__(self, traffic: Traffic, file: BinaryIO) -> None:
        self._traffic = traffic
        self._file = file
        self._drives: list[Drive] = []

    def step(self) -> list[Event]:
        events = self._traffic.step()
        pickle.dump((_effects(self._drives), events), self._file)
        self._drives = []
        return events

    def drive(self, action: Drive) -> None:
        self._drives.append(action)
        self._traffic.drive(action)


class TrafficCache:
    """Cached updates for as long as the commands match, and live traffic from then on."""

    def __init__(self, file: BinaryIO, start_sumo: Callable[[], Traffic]) -> None:
        self.live: Traffic | None = None
        self._file = file
        self._start_sumo = start_sumo
        self._drives: list[list[Drive]] = [[]]  # before each update so far, and before the next

    def step(self) -> list[Event]:
        if self.live:
            return self.live.step()
        with contextlib.suppress(EOFError):
            recorded: tuple[list[Drive], list[Event]] = pickle.load(self._file)
            effects, events = recorded
            if effects == _effects(self._drives[-1]):
                self._drives.append([])
                return events
        self.live = self._start_sumo()
        for drives in self._drives:
            for action in drives:
                self.live.drive(action)
            events = self.live.step()
        return events

    def drive(self, action: Drive) -> None:
        if self.live:
            self.live.drive(action)
        else:
            self._drives[-1].append(action)


@contextlib.contextmanager
def open_traffic(
    settings: RunSettings,
    scenario: Scenario,
    progress: Callable[[float], None] = lambda _: None,
    *,
    use_libsumo: bool = True,
) -> Iterator[Traffic | CacheWriter | TrafficCache]:
    """The run's traffic at its time 0. During the run-up, `progress` gets negative seconds."""
    start = partial(live_traffic, settings, scenario, progress, use_libsumo)
    cache, folder = scenario.cache, scenario.log.parent
    if cache is None:
        with start() as traffic:
            yield traffic
        return
    cache.parent.mkdir(parents=True, exist_ok=True)
    if not settings.accident:  # no vehicle gets a command, so fill the cache now for other runs
        with cache.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not cache.exists():
                with _writing(cache, folder, start) as writer:
                    for _ in range((settings.duration_ns - 1) // settings.update_interval_ns):
                        writer.step()
    with (_reading if cache.exists() else _writing)(cache, folder, start) as shared:
        yield shared


@contextlib.contextmanager
def _writing(cache: Path, folder: Path, start: _Start) -> Iterator[CacheWriter]:
    earlier_files = set(folder.iterdir()) - {folder / LOG_NAME}
    with tempfile.TemporaryDirectory(dir=cache.parent) as scratch:
        draft = Path(scratch, "draft")
        (draft / _OUTPUTS).mkdir(parents=True)
        with (draft / _UPDATES).open("wb") as file, start() as traffic:
            yield CacheWriter(traffic, file)
        for output in filter(Path.is_file, set(folder.iterdir()) - earlier_files):
            shutil.copy(output, draft / _OUTPUTS)
        with contextlib.suppress(OSError):  # another run filled the cache first
            draft.rename(cache)


@contextlib.contextmanager
def _reading(cache: Path, folder: Path, start: _Start) -> Iterator[TrafficCache]:
    cache.touch()  # traffic that is in use is kept the longest
    with contextlib.ExitStack() as stack:
        file = stack.enter_context((cache / _UPDATES).open("rb"))
        cached = TrafficCache(file, lambda: stack.enter_context(start()))
        yield cached
    if cached.live is None:
        shutil.copytree(cache / _OUTPUTS, folder, dirs_exist_ok=True)
        with (folder / LOG_NAME).open("a", encoding="utf-8") as log:
            log.write("\nThis traffic and SUMO's outputs come from the traffic cache.\n")


def _effects(drives: list[Drive]) -> list[Drive]:
    """Commands in comparable form. Only a lane change's time matters: others act at an update."""
    return [
        each if each.command == Command.CHANGE_LANE else replace(each, time_ns=0) for each in drives
    ]
