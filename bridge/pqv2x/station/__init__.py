"""The fleet: every station's protocols, processor and metrics, behind the seam's one call."""

from pqv2x.station.feasibility import check, plugins_in_use, with_plugin_settings
from pqv2x.station.fleet import Fleet

__all__ = ["Fleet", "check", "plugins_in_use", "with_plugin_settings"]
