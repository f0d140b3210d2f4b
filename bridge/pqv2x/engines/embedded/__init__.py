"""The default engine: 802.11p in Rust, in the same process as the fleet."""

from collections.abc import Callable

from pqv2x._native import Conduit
from pqv2x.device import DeviceProfile
from pqv2x.engines.embedded.loop import simulate
from pqv2x.engines.embedded.read_ahead import ReadAhead
from pqv2x.engines.options import EngineOptions
from pqv2x.settings import RunSettings
from pqv2x.station import Fleet
from pqv2x.tables import Summary, TableSink
from pqv2x.traffic import Scenario, open_traffic

__all__ = ["check", "run"]


def check(settings: RunSettings) -> None:
    """This engine models every valid setting."""


def run(
    settings: RunSettings,
    profile: DeviceProfile,
    scenario: Scenario,
    sink: TableSink,
    progress: Callable[[float], None],
    options: EngineOptions,
) -> Summary:
    conduit = Conduit()
    fleet = Fleet(settings, profile, sink, conduit)
    with open_traffic(settings, scenario) as traffic:
        cars = traffic if fleet.reacts_to_receptions else ReadAhead(traffic, settings)
        simulate(settings, scenario.buildings, cars, fleet, progress, conduit=conduit)
    return fleet.finish(settings.duration_ns)
