"""Where stations are and how they move. `None` stands for the scenario's own value."""

from typing import Literal

from pydantic import Field

from pqv2x.settings.section import MAX_DURATION_S, Section

MAX_VEHICLES = 10_000
LATEST_BEGIN_S = 366 * MAX_DURATION_S


class TrafficSettings(Section):
    vehicles: int | None = Field(None, ge=1, le=MAX_VEHICLES)
    """How many vehicles, in a built-in scenario."""
    state: Literal["free", "busy", "full", "slow", "jam"] | None = None
    """In place of `vehicles`, on the highway: 82, 194, 336, 500 or 876 for each 2 km."""
    length: float | None = Field(None, ge=100, le=100_000)
    """The built-in highway's length in metres."""
    ends: Literal["closed", "open"] = "closed"
    """An `open` highway is a part of a longer one: only its middle counts, more road and cars
    surround that, and a car that turns at an end comes back as a stranger."""
    begin: float | None = Field(None, ge=0, le=LATEST_BEGIN_S)
    """SUMO's time at the start of `duration`."""
    update_interval: float | None = Field(None, gt=0, le=60)
    """Time between position updates; a multiple of SUMO's step."""
    extrapolate: bool | None = None
    """Move stations in straight lines between updates. Not on `inet`."""
    radios: Literal["vehicles", "motorised", "everyone"] = "vehicles"
    """Who carries a radio. `motorised` leaves out cyclists, and `everyone` adds pedestrians."""
    scale: float = Field(1, gt=0, le=100)
    """A factor on the scenario's demand: 2 sends twice as many vehicles along the same routes."""
    equipped: float = Field(1, gt=0, le=1)
    """The share of those in `traffic.radios` that have a radio. The rest only drive."""
    projection: str | None = Field(None, max_length=1000)
    """Under `etsi` and `wave`, the map's PROJ string. Without any, it lies at 48° N, 11° E."""
    offset_x: float | None = None
    """Metres that SUMO has added to projected coordinates, as in a network's `netOffset`."""
    offset_y: float | None = None
    """Metres that SUMO has added to projected coordinates."""


class Rsu(Section):
    x: float
    """Metres, in SUMO's coordinates."""
    y: float
    """Metres, in SUMO's coordinates."""


class Accident(Section):
    time: float | None = Field(None, ge=0, le=MAX_DURATION_S)
    """When the vehicle stops, from the start of the run."""
    duration: float | None = Field(None, gt=0, le=MAX_DURATION_S)
    """How long it stands."""
    vehicle: str | None = None
    """Its SUMO id. Without one: one about 80 m from the first RSU, or else the first to enter."""
