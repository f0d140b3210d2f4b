"""Road traffic from SUMO: scenarios, their defaults, and the simulator while it runs."""

from pqv2x.traffic.built_in import BUILT_IN
from pqv2x.traffic.cache import cache_key, has_run_up, open_traffic
from pqv2x.traffic.config import is_sumo_config
from pqv2x.traffic.defaults import resolve
from pqv2x.traffic.excerpt import longest_duration_s
from pqv2x.traffic.installation import SUMO_VERSION, sumo_binary
from pqv2x.traffic.prepare import input_files, prepare, road_map
from pqv2x.traffic.scenario import Scenario
from pqv2x.traffic.sumo_xml import root_tag

__all__ = [
    "BUILT_IN",
    "SUMO_VERSION",
    "Scenario",
    "cache_key",
    "has_run_up",
    "input_files",
    "is_sumo_config",
    "longest_duration_s",
    "open_traffic",
    "prepare",
    "resolve",
    "road_map",
    "root_tag",
    "sumo_binary",
]
