"""A scenario that is ready to launch: SUMO's command line, the map, and who has a radio."""

from pathlib import Path

from msgspec import Struct, field

from pqv2x.measure.notices import Notice
from pqv2x.measure.stretch import added_road_m, own_share
from pqv2x.seam import Floats
from pqv2x.settings import RunSettings
from pqv2x.settings.run import resolved
from pqv2x.streams import stream_seed
from pqv2x.traffic import highway
from pqv2x.traffic.built_in import ARRIVALS, GENERATED, scaled_vehicles
from pqv2x.traffic.config import SumoConfig
from pqv2x.traffic.installation import sumo_binary
from pqv2x.traffic.network import Bounds, read_bounds, survey
from pqv2x.traffic.outputs import plain_folder, redirecting_options

LOG_NAME = "pqv2x-sumo.log"

_WORD = 2**64
_UNMOTORISED = frozenset({"bicycle", "scooter", "wheelchair", "pedestrian"})
_LOGGED_STEPS = 5000  # log entries in a run-up; many, as SUMO flushes about 45 at a time
_SHORTEST_LOG_PERIOD = 5


class Equipment(Struct, frozen=True):
    """Which vehicles have a radio. Each id is drawn once, so a larger share only adds radios."""

    share: float = 1.0
    key: int = 0
    always: frozenset[str] = frozenset()
    """The vehicles that accidents name."""

    @classmethod
    def of(cls, settings: RunSettings) -> "Equipment":
        named = frozenset(each.vehicle for each in settings.accident or () if each.vehicle)
        key = stream_seed(settings.seed, "equipment") >> 1  # OMNeT++'s integers are signed
        return cls(settings.traffic.equipped, key, named)

    def includes(self, name: str) -> bool:
        return self.share == 1 or name in self.always or _draw(self.key, name) < self.share


def _draw(state: int, name: str) -> float:
    """SplitMix64 over the id's bytes. Traffic.cc draws the same, so all engines agree."""
    for byte in name.encode(errors="surrogateescape"):
        state = ((state ^ byte) + 0x9E3779B97F4A7C15) % _WORD
        state = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 % _WORD
        state = (state ^ state >> 27) * 0x94D049BB133111EB % _WORD
        state ^= state >> 31
    return (state >> 11) / 2**53


class Scenario(Struct, frozen=True):
    sumo_command: list[str]
    """Complete but for `--remote-port`."""
    log: Path
    """Where SUMO's messages go."""
    step_s: float
    begin_s: float
    """SUMO's time at the run's time 0. SUMO may start earlier, and is then stepped up to it."""
    bounds: Bounds
    """The network's own `convBoundary`, or where it has none, that of its roads."""
    buildings: list[Floats] = field(default_factory=list)
    """(n, 2) corners in SUMO's coordinates. The wall from the last to the first is implied."""
    silent_classes: frozenset[str] = frozenset()
    """SUMO's vehicle classes that carry no radio."""
    equipment: Equipment = field(default_factory=Equipment)
    """Which vehicles of the other classes have a radio."""
    notes: list[Notice] = field(default_factory=list)
    """What a reader of the results should know."""
    warnings: list[Notice] = field(default_factory=list)
    """What may make the results meaningless."""
    start_s: float = 0
    """SUMO's time as it starts."""
    net: Path | None = None
    extent: Bounds | None = None
    """Where vehicles can be, if `bounds` may be out of date."""
    cache: Path | None = None
    """The traffic cache's folder, if several runs have this traffic."""


def launchable(settings: RunSettings, config: SumoConfig, folder: Path) -> Scenario:
    """The scenario, buildings not yet read. Its outputs and generated files go to `folder`."""
    begin_s = resolved(settings.traffic.begin)
    options = _options(settings, config, plain_folder(folder))
    run_up_steps = round((begin_s - config.begin_s) / config.step_s)
    if run_up_steps and settings.abilities.in_omnetpp:  # progress is read from this log
        options["no-step-log"] = "false"
        options["step-log.period"] = str(max(run_up_steps // _LOGGED_STEPS, _SHORTEST_LOG_PERIOD))
    else:
        options["no-step-log"] = "true"
    words = [word for option, value in options.items() for word in (f"--{option}", value)]
    net = Path(options.get("net-file", config.net))
    return Scenario(
        sumo_command=[str(sumo_binary()), *words],
        log=folder / LOG_NAME,
        step_s=config.step_s,
        start_s=config.begin_s,
        begin_s=begin_s,
        net=net,
        bounds=read_bounds(net) or survey(net).extent or Bounds(0, 0, 0, 0),
        silent_classes=_UNMOTORISED if settings.traffic.radios == "motorised" else frozenset(),
        equipment=Equipment.of(settings),
    )


def _options(settings: RunSettings, config: SumoConfig, folder: Path) -> dict[str, str]:
    options = {"seed": str(settings.seed), "random": "false", "num-clients": "1"}
    if settings.scenario in GENERATED:
        options["configuration-file"] = str(plain_folder(config.path.parent) / config.path.name)
        return options | _generate_files(settings, folder)
    options |= redirecting_options(config, folder)
    # These are plain SUMO's defaults. libsumo checks files against schemas only when told to.
    options["xml-validation"] = validation = config.options.get("xml-validation", "local")
    options["xml-validation.routes"] = config.options.get("xml-validation.routes", validation)
    if settings.traffic.scale != 1:
        options["scale"] = repr(config.scale * settings.traffic.scale)
    return options


def _generate_files(settings: RunSettings, folder: Path) -> dict[str, str]:
    """Write the routes, and the highway's network. Returns the options that name them."""
    name, traffic, vehicles = settings.scenario, settings.traffic, scaled_vehicles(settings.traffic)
    until_s = resolved(traffic.begin) + resolved(settings.duration)
    net, routes = folder / f"{name}.net.xml", folder / f"{name}.rou.xml"
    if traffic.length is None:
        routes.write_text(ARRIVALS[name].routes_xml(vehicles, until_s))
        return {"route-files": str(routes)}
    added_m = added_road_m(traffic)
    length_m = traffic.length + 2 * added_m
    vehicles = min(round(vehicles / own_share(traffic)), highway.most_vehicles(length_m))
    net.write_text(highway.network_xml(length_m, -added_m))
    routes.write_text(highway.routes_xml(vehicles, length_m, settings.seed, until_s))
    return {"net-file": str(net), "route-files": str(routes)}
