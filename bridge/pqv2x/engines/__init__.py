"""The simulators that carry frames. Each is imported only when a run names it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, cast

if TYPE_CHECKING:
    from pqv2x.device import DeviceProfile
    from pqv2x.settings import RunSettings
    from pqv2x.tables import Cell, Summary, TableSink
    from pqv2x.traffic import Scenario


@dataclass(frozen=True)
class EngineOptions:
    """How an engine is to run, as opposed to what it simulates."""

    work_folder: Path
    """This run's own folder. What is left in it is stored with the run's results."""
    gui: bool = False
    service_address: str | None = None
    """A running `pqv2x serve` to use in place of one started for this run."""
    plugins: tuple[Path, ...] = ()
    """Users' files of schemes, already loaded in this process."""


class Engine(Protocol):
    def check(self, settings: RunSettings, /) -> None:
        """Raise InputError, naming the setting, if the engine cannot model this run."""

    def run(
        self,
        settings: RunSettings,
        profile: DeviceProfile,
        scenario: Scenario,
        sink: TableSink,
        progress: Callable[[float], None],
        options: EngineOptions,
        /,
    ) -> Summary:
        """Simulate to the end, telling `progress` the simulated seconds. Raises RunError."""


def engine(name: str) -> Engine:
    return cast(Engine, import_module(f"{__name__}.{name}"))


def nearest_values(settings: RunSettings) -> dict[str, Cell]:
    """For each setting that the run's engine cannot model, the nearest value that it can."""
    find = getattr(engine(settings.engine), "nearest", None)
    return find(settings) if find else {}


@cache
def engine_versions(name: str) -> dict[str, str]:
    """The versions of an engine's outside simulators, for engines that have any."""
    versions: Callable[[], dict[str, str]] = getattr(engine(name), "versions", dict)
    return versions()
