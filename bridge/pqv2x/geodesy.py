"""From SUMO's plane to latitude, longitude and true north, as SUMO itself converts them."""

import math
import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from pqv2x.errors import InputError

SIMPLE = "-"
"""SUMO's name for the sinusoidal projection that `netconvert --simple-projection` applies."""
ORIGIN = (48.0, 11.0)
"""The latitude and longitude at which a network without a projection is put."""

_PLANE = f"+proj=tmerc +lat_0={ORIGIN[0]} +lon_0={ORIGIN[1]} +ellps=WGS84"
# The pinned SUMO has PROJ 4, and calls only its projection step. That step reads none of these
# parameters, whereas today's PROJ would shift the datum or look for the grid files.
_IGNORED_BY_SUMO = re.compile(r"\+(geoidgrids|nadgrids|towgs84|axis|pm|vunits|vto_meter)=\S*")
# PROJ 4 sums a shorter series for these, which differs far from the central meridian.
_TRANSVERSE_MERCATOR = re.compile(r"\+proj=(tmerc|utm)\b")

# Within a tile the projection is taken as linear, which is true to a few millimetres.
_TILE_M = 100.0
_MAX_TILES = 100_000
_CONFORMAL = 1e-4  # distortion below this turns a heading by less than 0.01°

_ToDegrees = Callable[[float, float], tuple[float, float]]


class _Tile(NamedTuple):
    lat: float
    lat_per_x: float
    lat_per_y: float
    lon: float
    lon_per_x: float
    lon_per_y: float
    north_deg: float
    """The true bearing of the map's y axis."""
    x_axis: tuple[float, float] | None
    """Where the map distorts angles: the x axis on the ground, across and along the y axis."""


class Geodesy:
    def __init__(self, projection: str | None, offset_m: tuple[float, float]) -> None:
        """The two are a SUMO network's `projParameter` and `netOffset`."""
        import pyproj  # it takes a tenth of a second, which runs on `compact` need not wait

        self._to_degrees = _simple_to_degrees if projection == SIMPLE else _inverse(projection)
        self._ellipsoid = pyproj.Geod(ellps="WGS84")
        self._offset_m = offset_m
        self._tile = lru_cache(_MAX_TILES)(self._new_tile)

    def locate(
        self, x_m: float, y_m: float, heading_deg: float
    ) -> tuple[tuple[float, float], float]:
        """Latitude and longitude, and the heading from true north, all in degrees."""
        east_m, north_m = x_m % _TILE_M, y_m % _TILE_M
        tile = self._tile((x_m - east_m, y_m - north_m))
        lat, lat_per_x, lat_per_y, lon, lon_per_x, lon_per_y, north_deg, x_axis = tile
        if x_axis:
            sin, cos = math.sin(math.radians(heading_deg)), math.cos(math.radians(heading_deg))
            heading_deg = math.degrees(math.atan2(sin * x_axis[0], sin * x_axis[1] + cos)) % 360
        latitude = lat + lat_per_x * east_m + lat_per_y * north_m
        longitude = lon + lon_per_x * east_m + lon_per_y * north_m
        if not -180 <= longitude <= 180:
            longitude = math.remainder(longitude, 360)
        return (latitude, longitude), heading_deg + north_deg

    def _new_tile(self, corner: tuple[float, float]) -> _Tile:
        x_m, y_m = corner[0] - self._offset_m[0], corner[1] - self._offset_m[1]
        lon, lat = self._to_degrees(x_m, y_m)
        lon_x, lat_x = self._to_degrees(x_m + _TILE_M, y_m)
        lon_y, lat_y = self._to_degrees(x_m, y_m + _TILE_M)
        if not all(abs(each) < 90 for each in (lat, lat_x, lat_y)):
            raise InputError(f"traffic.projection puts the point {corner} nowhere on Earth.")
        east_deg, _, x_side_m = self._ellipsoid.inv(lon, lat, lon_x, lat_x)
        north_deg, _, y_side_m = self._ellipsoid.inv(lon, lat, lon_y, lat_y)
        angle, stretch = math.radians(east_deg - north_deg), x_side_m / y_side_m
        x_axis = (stretch * math.sin(angle), stretch * math.cos(angle))
        return _Tile(
            lat=lat,
            lat_per_x=(lat_x - lat) / _TILE_M,
            lat_per_y=(lat_y - lat) / _TILE_M,
            lon=lon,
            lon_per_x=math.remainder(lon_x - lon, 360) / _TILE_M,
            lon_per_y=math.remainder(lon_y - lon, 360) / _TILE_M,
            north_deg=north_deg,
            x_axis=x_axis if math.dist(x_axis, (1, 0)) > _CONFORMAL else None,
        )


def _inverse(projection: str | None) -> _ToDegrees:
    import pyproj

    definition = _IGNORED_BY_SUMO.sub("", projection or "")
    definition = _TRANSVERSE_MERCATOR.sub(r"\g<0> +approx", definition)
    try:
        project = pyproj.Proj(definition if projection else _PLANE)
    except pyproj.exceptions.ProjError as error:
        raise InputError(f"traffic.projection is not one that PROJ knows: {error}") from error
    return lambda x_m, y_m: project(x_m, y_m, inverse=True)


def _simple_to_degrees(x_m: float, y_m: float) -> tuple[float, float]:
    """The lengths of a degree are SUMO's."""
    latitude = y_m / 111_136
    return x_m / 111_320 / math.cos(math.radians(latitude)), latitude
