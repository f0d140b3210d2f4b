"""Road traffic from SUMO: scenarios, their defaults, and the simulator while it runs."""

from pqv2x.traffic.built_in import BUILT_IN
from pqv2x.traffic.cache import cache_key, open_traffic
from pqv2x.traffic.config import is_sumo_config
from pqv2x.traffic.defaults import resolve
from pqv2x.traffic.installation import SUMO_VERSION, sumo_binary, veins_root
from pqv2x.traffic.prepare import RoadMap, input_files, prepare, road_map
from pqv2x.traffic.scenario import Scenario
from pqv2x.traffic.session import reserved_port, start_sumo, sumo_complaint
from pqv2x.traffic.sumo_xml import root_tag
from pqv2x.traffic.updates import Traffic

__all__ = [
    "BUILT_IN",
    "SUMO_VERSION",
    "RoadMap",
    "Scenario",
    "Traffic",
    "cache_key",
    "input_files",
    "is_sumo_config",
    "open_traffic",
    "prepare",
    "reserved_port",
    "resolve",
    "road_map",
    "root_tag",
    "start_sumo",
    "sumo_binary",
    "sumo_complaint",
    "veins_root",
]
