"""The validated description of one run. Times are in seconds, sizes in bytes."""

from pqv2x.settings.fleet import VehicleClass
from pqv2x.settings.radio import RadioSettings
from pqv2x.settings.run import RunSettings
from pqv2x.settings.traffic import Accident, Rsu

__all__ = ["Accident", "RadioSettings", "Rsu", "RunSettings", "VehicleClass"]
