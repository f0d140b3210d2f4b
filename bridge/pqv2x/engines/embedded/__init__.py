"""The default engine: 802.11p or the sidelink in Rust, in the same process as the fleet."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pqv2x.device import DeviceProfile
from pqv2x.engines import EngineOptions
from pqv2x.engines.embedded.simulation import Simulation
from pqv2x.engines.embedded.world import ReadAhead
from pqv2x.settings import RunSettings
from pqv2x.station import Fleet
from pqv2x.station.link import sidelink_pool
from pqv2x.tables import Summary, TableSink
from pqv2x.traffic import Scenario, open_traffic


def check(settings: RunSettings) -> None:
    """This engine models every valid setting, if a sidelink's blocks exist."""
    if settings.radio.is_sidelink:
        sidelink_pool(settings)


@contextmanager
def start(
    settings: RunSettings, scenario: Scenario, fleet: Fleet, progress: Callable[[float], None]
) -> Iterator[Simulation]:
    """The run at time 0, with SUMO open."""
    with open_traffic(settings, scenario, progress) as traffic:
        cars = traffic if fleet.reacts_to_receptions else ReadAhead(traffic, settings)
        yield Simulation(settings, scenario.buildings, cars, fleet, progress)


def run(
    settings: RunSettings,
    profile: DeviceProfile,
    scenario: Scenario,
    sink: TableSink,
    progress: Callable[[float], None],
    options: EngineOptions,
) -> Summary:
    fleet = Fleet(settings, profile, sink)
    with start(settings, scenario, fleet, progress) as simulation:
        simulation.run_until(settings.duration_ns)
    return simulation.with_radio_results(fleet.finish(settings.duration_ns))
